//! `polycover count`.

use std::num::NonZeroU64;
use std::path::PathBuf;

use polycover::{Count, CrossCheck, Distinct, Estimate, Forecast, Limits, Result, Shard, State};
use serde::Serialize;

use super::method::{Method, on_interrupt};
use super::notes::{Notes, Outcome};
use super::present::row;
use super::source::{Case, Source};
use super::wanted::{Asked, Wanted};
use super::{Exit, cases, output, record};

/// Count the tilings, or the optimal packings
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  polycover count --board 6x10 --set pentominoes --moves flip --unique"
)]
pub struct Args {
    #[command(flatten)]
    wanted: Wanted,
    /// Stop once this many solutions are known; 2 asks whether a solution is unique
    #[arg(long, value_name = "N", conflicts_with = "estimate")]
    limit: Option<NonZeroU64>,
    /// Predict the count and its time by sampling
    #[arg(long, conflicts_with_all = ["state", "shard"])]
    estimate: bool,
    /// Keep finished work in this folder, and go on from what it holds
    #[arg(long, value_name = "DIR")]
    state: Option<PathBuf>,
    /// Do only share I of N into the state folder; a run without this prints the total
    #[arg(long, value_name = "I/N", requires = "state")]
    shard: Option<Shard>,
    /// Do not let the reference confirm a small count
    #[arg(long)]
    no_cross_check: bool,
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
    #[serde(flatten)]
    label: record::Label<'a>,
    /// Digits in a string, since JSON readers round large numbers.
    count: String,
    complete: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    reached_limit: Option<bool>,
    unique: bool,
    #[serde(flatten)]
    asked: Asked,
    value: Option<u64>,
    engine: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    proof: Option<polycover::Proof>,
    cross_check: CrossCheck,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<&'a str>,
    seconds: f64,
}

/// A result without a `count`, which nothing but a count may have.
#[derive(Serialize)]
struct Other<'a, T> {
    case: usize,
    #[serde(flatten)]
    label: record::Label<'a>,
    unique: bool,
    #[serde(flatten)]
    asked: Asked,
    #[serde(flatten)]
    rest: T,
}

#[derive(Serialize)]
struct ShardRecord {
    schema: u32,
    shard: String,
    shard_complete: bool,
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
    let mut settings = args.method.settings()?;
    settings.cross_check = !args.no_cross_check;
    let question = args.wanted.question();
    let (format, cases) = args.wanted.read(&args.source)?;
    let mut notes = Notes::new(&args.source.details, format);
    let problems = cases.iter().map(|case| &case.problem);
    let state =
        args.state.as_ref().map(|it| State::open(it, problems, question.clone())).transpose()?;
    if let Some(damaged @ 1..) = state.as_ref().map(State::damaged_records) {
        output::note(format_args!(
            "warning: damaged lines in the state folder are ignored: {damaged}"
        ));
    }
    let question =
        question.with_state(state).with_shard(args.shard).with_limit(args.limit.map(u64::from));
    let work = |Case { problem, .. }: &Case, limits: &Limits| match args.estimate {
        true => question.estimate(problem, &settings, limits),
        false => question.count(problem, &settings, limits).map(Estimate::Counted),
    };
    let (mut exit, mut takes_its_word) = (Exit::Answered, false);
    let limits = args.method.resources.limits(&on_interrupt());
    cases::in_order(&cases, &limits, work, |case, answer| {
        exit = exit.max(match (&answer, args.shard) {
            (Estimate::Sampled(forecast), _) => show_forecast(args, case, forecast)?,
            (Estimate::Counted(count), Some(shard)) => show_share(args, case, shard, count)?,
            (Estimate::Counted(count), None) => {
                let exit = show_count(args, case, count)?;
                takes_its_word |= count.rests_on_solver;
                notes.after(case, Outcome::of_count(count));
                exit
            }
        });
        Ok(())
    })?;
    if takes_its_word {
        output::note("note: that there are no more solutions is the solver's word");
    }
    Ok(exit)
}

fn show_count(args: &Args, of: &Case, count: &Count) -> Result<Exit> {
    let case = of.number;
    if args.json {
        output::print(&record::line(&Record {
            schema: record::SCHEMA,
            case,
            label: record::Label::of(of),
            count: count.to_string(),
            complete: count.is_complete,
            reached_limit: args.limit.map(|_| count.reached_limit),
            unique: args.wanted.is_unique(),
            asked: args.wanted.asked(),
            value: count.value,
            engine: count.engine,
            proof: count.rests_on_solver.then_some(polycover::Proof::Solver),
            cross_check: count.cross_check,
            reason: count.reason.as_deref(),
            seconds: record::seconds(count.time),
        }))?;
    } else {
        let is_term = count.is_complete && count.cross_check != CrossCheck::Disagreed;
        output::print(&row(of, &verdict(count), is_term))?;
        if let Some(reason) = &count.reason {
            output::note(format_args!("case {case}: {reason}"));
        }
    }
    super::memory::explain(case, count.lacked_memory);
    if count.cross_check == CrossCheck::Disagreed {
        output::note(format_args!("error: case {case}: the reference disagrees"));
        return Ok(Exit::Failed);
    }
    Ok(if count.is_complete || count.reached_limit { Exit::Answered } else { Exit::Stopped })
}

fn print_other(args: &Args, case: &Case, rest: impl Serialize) -> Result<()> {
    let (label, unique, asked) =
        (record::Label::of(case), args.wanted.is_unique(), args.wanted.asked());
    output::print(&record::line(&Other { case: case.number, label, unique, asked, rest }))
}

fn show_share(args: &Args, of: &Case, shard: Shard, share: &Count) -> Result<Exit> {
    let case = of.number;
    if args.json {
        let (shard, seconds) = (shard.to_string(), record::seconds(share.time));
        print_other(
            args,
            of,
            ShardRecord {
                schema: record::SCHEMA,
                shard,
                shard_complete: !share.was_stopped,
                seconds,
            },
        )?;
    } else if !share.was_stopped {
        output::note(format_args!(
            "case {case}: shard {shard} is done; run without --shard for the total"
        ));
    } else {
        output::note(format_args!("case {case}: shard {shard} was stopped; run it again to go on"));
    }
    super::memory::explain(case, share.lacked_memory);
    Ok(if !share.was_stopped { Exit::Answered } else { Exit::Stopped })
}

fn show_forecast(args: &Args, case: &Case, forecast: &Forecast) -> Result<Exit> {
    let Forecast { solutions, solutions_error, seconds, seconds_error, samples, .. } = *forecast;
    let spread = |error: f64, value: f64| format!("+-{:.0}%", (100.0 * error / value).ceil());
    let count = match solutions {
        0.0 => "no solution was met, so their number is unknown".into(),
        ..1e4 => format!("about {solutions:.0} solutions {}", spread(solutions_error, solutions)),
        _ => format!("about {solutions:.2e} solutions {}", spread(solutions_error, solutions)),
    };
    let time = match seconds_error {
        0.0 => "an unknown time".into(),
        _ => format!("about {} {}", span(seconds), spread(seconds_error, seconds)),
    };
    if args.json {
        print_other(args, case, forecast)?;
    } else {
        let line = format!("estimate: {count}; a search takes {time} ({samples} samples)");
        output::print(&row(case, &line, false))?;
    }
    Ok(Exit::Answered)
}

fn span(seconds: f64) -> String {
    let units = [("years", 31_557_600.0), ("days", 86_400.0), ("hours", 3600.0), ("minutes", 60.0)];
    let (unit, size) =
        units.into_iter().find(|it| seconds >= 2.0 * it.1).unwrap_or(("seconds", 1.0));
    match seconds / size {
        number @ ..1e4 => format!("{number:.1} {unit}"),
        number => format!("{number:.1e} {unit}"),
    }
}
