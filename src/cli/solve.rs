//! `polycover solve`.

use polycover::{Goal, Result};

use super::method::{Method, on_interrupt};
use super::present::{Presenter, Style};
use super::source::Source;
use super::{Exit, cases};

/// Find the best packing, or a tiling
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  polycover solve --board 6x10 --set pentominoes --moves flip --show"
)]
pub struct Args {
    /// Do not let the reference confirm the result
    #[arg(long)]
    no_cross_check: bool,
    #[command(flatten)]
    source: Source,
    #[command(flatten)]
    style: Style,
    #[command(flatten)]
    method: Method,
}

pub fn run(args: &Args) -> Result<Exit> {
    let mut settings = args.method.settings()?;
    settings.cross_check = !args.no_cross_check;
    let cases = args.source.cases(Goal::Pack)?;
    let cancel = on_interrupt();
    let mut presenter = Presenter::new(&args.style)?;
    cases::in_order(
        &cases,
        &args.method.resources.limits(&cancel),
        &cancel,
        |case, limits| polycover::solve(&case.problem, &settings, limits),
        |case, solution| presenter.solution(case, &solution),
    )?;
    presenter.finish()
}
