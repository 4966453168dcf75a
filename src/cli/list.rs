//! `polycover list`.

use std::num::NonZeroU64;
use std::ops::ControlFlow;

use polycover::{Result, Verified};
use serde::Serialize;

use super::method::{Method, on_interrupt};
use super::notes::{Notes, Outcome};
use super::present::{Presenter, Style, check_room_to_draw, drawing, title};
use super::progress::Job;
use super::source::{Case, Source};
use super::wanted::{self, Asked, Wanted};
use super::{Exit, output, record};

/// Draw the tilings, or the optimal packings, as they are found
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  polycover list --board 3x20 --set pentominoes --moves flip --unique"
)]
pub struct Args {
    #[command(flatten)]
    wanted: Wanted,
    /// End each case after this many solutions; with --at-least, they differ widely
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
    #[serde(flatten)]
    label: record::Label<'a>,
    #[serde(flatten)]
    asked: Asked,
    solution: u64,
    value: u64,
    pieces: record::Pieces<'a>,
}

pub fn run(args: &Args) -> Result<Exit> {
    let settings = args.method.settings()?;
    let question = args.wanted.question().with_limit(args.limit.map(u64::from));
    let (format, cases) = args.wanted.read(&args.source)?;
    let limits = args.method.resources.limits(&on_interrupt());
    let mut presenter = Presenter::new(&args.style)?;
    let mut notes = Notes::new(&args.source.details, format);
    let mut takes_its_word = false;
    for case in &cases {
        if !presenter.has_audience() {
            break;
        }
        let (job, limits) = Job::for_case(case.number, &limits);
        let (mut number, mut printed) = (0, Ok(()));
        let visit = |answer: Verified| {
            number += 1;
            job.update(|| format!("case {}: {number} solutions", case.number));
            printed = show(args, &mut presenter, case, cases.len() > 1, number, &answer);
            let goes_on = printed.is_ok() && presenter.has_audience();
            if goes_on { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        };
        let listing = question.list(&case.problem, &settings, &limits, visit);
        printed?;
        let listing = listing.map_err(|error| case.blame(error))?;
        let note = |news: &str| output::note(format_args!("case {}: {news}", case.number));
        if listing.was_stopped {
            presenter.end_with(Exit::Stopped);
            note(&format!("stopped after {} solutions; there may be more", listing.shown));
        } else if listing.shown == 0 {
            let why = listing.reason.as_ref().map_or(String::new(), |why| format!(": {why}"));
            note(&(wanted::no_solution(&question, case.problem.goal()) + &why));
        }
        takes_its_word |= listing.rests_on_solver;
        notes.after(
            case,
            Outcome::of_census(listing.is_complete, listing.shown == 0, listing.reason.as_deref()),
        );
    }
    if takes_its_word {
        output::note("note: that there are no more solutions is the solver's word");
    }
    presenter.finish()
}

fn show(
    args: &Args,
    presenter: &mut Presenter,
    case: &Case,
    is_one_of_many: bool,
    number: u64,
    answer: &Verified,
) -> Result<()> {
    let caption = match is_one_of_many || case.label.is_some() {
        true => format!("{}, solution {number}", title(case)),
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
            label: record::Label::of(case),
            asked: args.wanted.asked(),
            solution: number,
            value: answer.value(),
            pieces: record::Pieces::new(&case.problem, Some(answer)),
        }),
        false => format!("{caption}\n{}\n", drawing(&case.problem, answer)),
    })
}
