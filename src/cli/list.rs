//! `polycover list`.

use std::num::NonZeroU64;
use std::ops::ControlFlow::{Break, Continue};

use polycover::{Record, Result, Verified};

use super::method::{Method, on_interrupt};
use super::present::{Presenter, Style, check_room_to_draw, drawing};
use super::progress::Job;
use super::source::Source;
use super::wanted::Wanted;
use super::{Exit, notes, words};

/// Draw the tilings, or the optimal packings, as they are found
#[derive(clap::Args)]
#[command(after_help = "Example:\n  polycover list --board 3x20 --set pentominoes --unique")]
pub struct Args {
    #[command(flatten)]
    wanted: Wanted,
    /// End each case after this many solutions; with --at-least, they differ widely
    #[arg(long, value_name = "N")]
    limit: Option<NonZeroU64>,
    /// Draw N solutions at random, each with the same chance every time, so that they may repeat
    #[arg(long, value_name = "N", conflicts_with = "limit")]
    random: Option<NonZeroU64>,
    /// The same seed gives the same draws [default: 1]
    #[arg(long, value_name = "S", requires = "random")]
    seed: Option<u64>,
    #[command(flatten)]
    source: Source,
    #[command(flatten)]
    style: Style,
    #[command(flatten)]
    method: Method,
}

pub fn run(args: &Args) -> Result<Exit> {
    let settings = args.method.settings()?;
    let (question, notes, cases) = args.wanted.read(&args.source)?;
    let question = question
        .with_limit(args.limit.or(args.random).map(u64::from))
        .with_random(args.random.map(|_| args.seed.unwrap_or(1)));
    let limits = args.method.resources.limits(&on_interrupt());
    let mut presenter = Presenter::new(&args.style)?;
    presenter.notes = Some(notes);
    for case in &cases {
        if !presenter.has_audience() {
            break;
        }
        let (job, limits) = Job::for_case(case.number, &limits);
        let (mut number, mut goes_on) = (0, Ok(true));
        let mut show = |answer: Verified| {
            number += 1;
            job.update(|| format!("case {}: {number} solutions", case.number));
            let caption = match cases.len() > 1 || case.label.is_some() {
                true => format!("{}, solution {number}", words::title(case)),
                false => format!("Solution {number}"),
            };
            presenter.answer(&caption, &case.problem, &answer)?;
            if number == 1 && !args.style.json {
                check_room_to_draw(&case.problem)?;
            }
            let record = Record::new(&answer).of(case).asking(&question).numbered(number);
            presenter
                .print(record, || format!("{caption}\n{}\n", drawing(&case.problem, &answer)))?;
            Result::Ok(presenter.has_audience())
        };
        let listing = question.list(&case.problem, &settings, &limits, |answer| {
            goes_on = show(answer);
            if matches!(goes_on, Ok(true)) { Continue(()) } else { Break(()) }
        });
        let listing = goes_on.and(listing.map_err(|error| case.blame(error)))?;
        let why = listing.reason.as_ref().map_or(String::new(), |why| format!(": {why}"));
        let news = match (listing.was_stopped, args.random, listing.shown) {
            (true, Some(_), 0) => "stopped before the first draw, which has to count all solutions",
            (true, Some(wanted), shown) => &format!("stopped after {shown} of {wanted} draws"),
            (true, None, shown) => &format!("stopped after {shown} solutions; there may be more"),
            _ => &format!("no {}{why}", words::solution(&case.problem, &question)),
        };
        if listing.was_stopped || listing.shown == 0 {
            notes::on(case, news);
        }
        presenter.stopped_if(listing.was_stopped);
        presenter.caveat_if(listing.rests_on_solver, words::NO_MORE);
        presenter.review(case, &listing);
    }
    presenter.finish()
}
