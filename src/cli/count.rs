//! `polycover count`.

use std::num::NonZeroU64;
use std::path::PathBuf;

use polycover::input::Case;
use polycover::{CrossCheck, Distinct, Estimate, Limits, Record, Result, Series, Shard, State};

use super::method::{Method, on_interrupt};
use super::present::Presenter;
use super::source::Source;
use super::wanted::Wanted;
use super::words::{self, row};
use super::{Exit, cases, notes};

/// Count the tilings, or the optimal packings
#[derive(clap::Args)]
#[command(after_help = "Example:\n  polycover count --board 6x10 --set pentominoes --unique")]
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

pub fn distinct(unique: bool) -> Distinct {
    if unique { Distinct::UpToSymmetry } else { Distinct::All }
}

pub fn run(args: &Args) -> Result<Exit> {
    let mut settings = args.method.settings()?;
    settings.cross_check = !args.no_cross_check;
    let (question, notes, cases) = args.wanted.read(&args.source)?;
    let open =
        |folder| State::open(folder, cases.iter().map(|case| &case.problem), question.clone());
    let state = args.state.as_ref().map(open).transpose()?;
    notes::damaged_lines(state.as_ref().map_or(0, State::damaged_records));
    let question =
        question.with_state(state).with_shard(args.shard).with_limit(args.limit.map(u64::from));
    let Some(last) = cases.last() else { return Ok(Exit::Answered) };
    let series = Series::new(&question, &last.problem, &settings);
    let work = |Case { problem, .. }: &Case, limits: &Limits| match args.estimate {
        true => question.estimate(problem, &settings, limits),
        false => series.count(problem, limits).map(Estimate::Counted),
    };
    let mut presenter = Presenter::default();
    (presenter.style.json, presenter.notes) = (args.json, Some(notes));
    let limits = args.method.resources.limits(&on_interrupt());
    cases::in_order(&cases, &limits, work, |case, answer| {
        let count = match &answer {
            Estimate::Counted(count) => count,
            Estimate::Sampled(forecast) => {
                let record = Record::new(forecast).of(case).asking(&question);
                return presenter.print(record, || row(case, &words::forecast(forecast), false));
            }
        };
        let is_refuted = count.cross_check == CrossCheck::Disagreed;
        if let Some(shard) = args.shard.filter(|_| !args.json) {
            notes::on(case, words::shard(shard, !count.was_stopped, "", "total"));
        } else {
            let text = || row(case, &words::count(count), count.is_complete && !is_refuted);
            presenter.print(Record::new(count).of(case).asking(&question), text)?;
            presenter.tell(case, count.reason.as_ref());
        }
        notes::memory(case, count.lacked_memory);
        if is_refuted {
            presenter.refuted(case);
        }
        presenter.stopped_if(count.was_stopped);
        presenter.caveat_if(count.rests_on_solver, words::NO_MORE);
        presenter.review(case, count);
        Ok(())
    })?;
    presenter.finish()
}
