//! `polycover solve`.

use std::path::PathBuf;

use polycover::certificate::{self, Certified};

use polycover::{Goal, Proof, Result};

use super::method::{Method, on_interrupt};
use super::notes::{self, Notes, Outcome};
use super::present::{Presenter, Style};
use super::source::{Case, Source};
use super::{Exit, cases, output};

/// Find the best packing, or a tiling
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  polycover solve --board 6x10 --set pentominoes --moves flip --show"
)]
pub struct Args {
    /// Write a proof for each case to this folder; `polycover verify` checks it
    #[arg(long, value_name = "DIR")]
    certificate: Option<PathBuf>,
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
    let (format, cases) = args.source.read(Goal::Pack)?;
    let cancel = on_interrupt();
    let limits = args.method.resources.limits(&cancel);
    let mut presenter = Presenter::new(&args.style)?;
    if args.certificate.is_some() {
        presenter.outlive_reader();
    }
    notes::judge_wants_a_count(&args.source.details, format);
    let mut notes = Notes::new(&args.source.details, format);
    let mut takes_its_word = false;
    match &args.certificate {
        None => cases::in_order(
            &cases,
            &limits,
            |case, limits| polycover::solve(&case.problem, &settings, limits),
            |case, solution| {
                takes_its_word |= solution.proof == Proof::Solver && !solution.bound_confirmed;
                presenter.solution(case, &solution)?;
                notes.after(case, Outcome::of_solution(&solution));
                Ok(())
            },
        ),
        Some(folder) => cases::in_order(
            &cases,
            &limits,
            |case, limits| {
                certificate::certify(&case.problem, case.number, folder, &settings, limits)
            },
            |case, certified| {
                present_certified(&mut presenter, case, &certified)?;
                notes.after(case, Outcome::of_solution(&certified.solution));
                Ok(())
            },
        ),
    }?;
    if takes_its_word {
        output::note(
            "note: the solver's \"unsatisfiable\" or \"optimum\" is its word; --certificate checks it",
        );
    }
    presenter.finish()
}

fn present_certified(presenter: &mut Presenter, case: &Case, certified: &Certified) -> Result<()> {
    presenter.solution(case, &certified.solution)?;
    if let Some(colouring) = &certified.colouring {
        presenter.weights(&case.problem, &colouring.caption, &colouring.weights)?;
    }
    for note in &certified.notes {
        output::note(format_args!("note: case {}: {note}", case.number));
    }
    if let Some(shortfall) = &certified.shortfall {
        presenter.end_with(Exit::Stopped);
        output::note(format_args!("case {}: {shortfall}", case.number));
    }
    Ok(())
}
