//! `polycover list`.

use std::num::NonZeroU64;
use std::ops::ControlFlow;

use polycover::{Goal, Result, Verified};
use serde::Serialize;

use super::count::distinct;
use super::method::{Method, on_interrupt};
use super::notes::{Notes, Outcome};
use super::present::{Presenter, Style, check_room_to_draw, drawing};
use super::progress::Job;
use super::source::{Case, Source};
use super::{Exit, output, record};

/// Draw the tilings, or the optimal packings, as they are found
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  polycover list --board 3x20 --set pentominoes --moves flip --unique"
)]
pub struct Args {
    /// Show one of each set of solutions that are turned or mirrored copies of each other
    #[arg(long)]
    unique: bool,
    /// End each case after this many solutions
    #[arg(long, value_name = "N")]
    limit: Option<NonZeroU64>,
    #[command(flatten)]
    source: Source,
    #[command(flatten)]
    style: Style,
    #[command(flatten)]
    method: Method,
}

#[derive(Serialize)]
struct Record<'a> {
    schema: u32,
    case: usize,
    solution: u64,
    value: u64,
    pieces: record::Pieces<'a>,
}

pub fn run(args: &Args) -> Result<Exit> {
    let settings = args.method.settings()?;
    let (format, cases) = args.source.read(Goal::Tile)?;
    let limits = args.method.resources.limits(&on_interrupt());
    let mut presenter = Presenter::new(&args.style)?;
    let mut notes = Notes::new(&args.source.details, format);
    for case in &cases {
        if !presenter.has_audience() {
            break;
        }
        let (job, limits) = Job::for_case(case.number, &limits);
        let (mut number, mut printed, mut goes_on) = (0, Ok(()), true);
        let visit = |answer: Verified| {
            number += 1;
            job.update(|| format!("case {}: {number} solutions", case.number));
            printed = show(&mut presenter, case, cases.len() > 1, number, &answer);
            goes_on = printed.is_ok()
                && presenter.has_audience()
                && args.limit.is_none_or(|limit| number < limit.get());
            if goes_on { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        };
        let listing =
            polycover::list(&case.problem, distinct(args.unique), &settings, &limits, visit);
        printed?;
        let listing = listing.map_err(|error| case.blame(error))?;
        let note = |news: &str| output::note(format_args!("case {}: {news}", case.number));
        if listing.was_stopped {
            presenter.end_with(Exit::Stopped);
            note(&format!("stopped after {} solutions; there may be more", listing.shown));
        } else if listing.shown == 0 {
            note(
                &listing
                    .reason
                    .as_ref()
                    .map_or("no solution".into(), |why| format!("no solution: {why}")),
            );
        }
        let is_complete = goes_on && !listing.was_stopped;
        notes.after(
            case,
            Outcome::of_census(is_complete, listing.shown == 0, listing.reason.as_deref()),
        );
    }
    presenter.finish()
}

fn show(
    presenter: &mut Presenter,
    case: &Case,
    is_one_of_many: bool,
    number: u64,
    answer: &Verified,
) -> Result<()> {
    let caption = match is_one_of_many {
        true => format!("Case {}, solution {number}", case.number),
        false => format!("Solution {number}"),
    };
    presenter.answer(&caption, &case.problem, answer)?;
    if number == 1 && !presenter.style.json {
        check_room_to_draw(&case.problem)?;
    }
    presenter.printer.print_with(|| match presenter.style.json {
        true => record::line(&Record {
            schema: record::SCHEMA,
            case: case.number,
            solution: number,
            value: answer.value(),
            pieces: record::Pieces::new(&case.problem, Some(answer)),
        }),
        false => format!("{caption}\n{}\n", drawing(&case.problem, answer)),
    })
}
