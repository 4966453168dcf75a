//! `polycover count`.

use polycover::{Count, Distinct, Engine, Goal, Result};
use serde::Serialize;

use super::method::{Method, on_interrupt};
use super::notes::{Notes, Outcome};
use super::source::Source;
use super::{Exit, cases, output, record};

/// Count the tilings, or the optimal packings
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  polycover count --board 6x10 --set pentominoes --moves flip --unique"
)]
pub struct Args {
    /// Count solutions that are turned or mirrored copies of each other as one
    #[arg(long)]
    unique: bool,
    /// Print a JSON object per line
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    source: Source,
    #[command(flatten)]
    method: Method,
}

#[derive(Serialize)]
struct Record<'a> {
    schema: u32,
    case: usize,
    /// Digits in a string, since JSON readers round large numbers.
    count: String,
    complete: bool,
    unique: bool,
    value: Option<u64>,
    engine: Engine,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<&'a str>,
    seconds: f64,
}

pub fn distinct(unique: bool) -> Distinct {
    if unique { Distinct::UpToSymmetry } else { Distinct::All }
}

/// The plain line. A stopped count is marked as a lower bound.
pub fn verdict(count: &Count) -> String {
    if count.is_complete { count.to_string() } else { format!(">={count}") }
}

pub fn run(args: &Args) -> Result<Exit> {
    let settings = args.method.settings()?;
    let (format, cases) = args.source.read(Goal::Tile)?;
    let mut notes = Notes::new(&args.source.details, format);
    let cancel = on_interrupt();
    let mut exit = Exit::Answered;
    cases::in_order(
        &cases,
        &args.method.resources.limits(&cancel),
        |case, limits| polycover::count(&case.problem, distinct(args.unique), &settings, limits),
        |case, count| {
            if !count.is_complete {
                exit = Exit::Stopped;
            }
            if args.json {
                output::print(&record::line(&Record {
                    schema: record::SCHEMA,
                    case: case.number,
                    count: count.to_string(),
                    complete: count.is_complete,
                    unique: args.unique,
                    value: count.value,
                    engine: count.engine,
                    reason: count.reason.as_deref(),
                    seconds: record::seconds(count.time),
                }))?;
            } else {
                output::print(&(verdict(&count) + "\n"))?;
                if let Some(reason) = &count.reason {
                    output::note(format_args!("case {}: {reason}", case.number));
                }
            }
            super::memory::explain(case.number, count.lacked_memory);
            notes.after(case, Outcome::of_count(&count));
            Ok(())
        },
    )?;
    if settings.has_outside_solver() {
        output::note("note: that there are no more solutions is the solver's word");
    }
    Ok(exit)
}
