//! Puts formulas to solvers under test. No fault ends the run.

mod evidence;
mod failure;
mod finding;
mod probe;
mod subject;
mod untidy;

pub use finding::{Finding, Report, Shelf};
pub use probe::Probe;
pub use subject::{Fault, Outcome, Subject};

use std::time::Duration;

use itertools::Itertools;

use super::{Contender, Question, Row, Verdict};
use crate::engine::{Engine, Settings};
use crate::support::parallel::in_order;
use crate::support::{Limits, Result, finished};

/// Results are handed over between batches, so that shrinking takes no time from a timed run.
const BATCH_PER_THREAD: usize = 8;

/// What the solvers made of one formula.
#[derive(Clone)]
#[non_exhaustive]
pub struct Tested {
    /// Its number, from 1.
    pub case: usize,
    /// The formula.
    pub probe: Probe,
    /// The answers of the engines, if they disagree on its problem.
    pub dispute: Option<Row>,
    /// For each solver, with its time.
    pub outcomes: Vec<(Outcome, Duration)>,
    /// The worst of all.
    pub verdict: Verdict,
}

/// Puts `count` formulas, which `make` gives for their numbers, to `solvers`, and gives the results
/// to `receive` in order. `engines` are to confirm the optimum of each formula's problem.
///
/// The time limit is for each run. A cancellation leaves out the cases that it cuts off.
pub fn test_solvers(
    solvers: &[Subject],
    engines: &[Engine],
    count: usize,
    make: impl Fn(usize, &Limits) -> Result<Probe> + Sync,
    limits: &Limits,
    mut receive: impl FnMut(Tested) -> Result<()>,
) -> Result<()> {
    let test = |&case: &usize, limits: &Limits| {
        let mut probe = make(case, limits)?;
        let by = |&it: &Engine| Contender::new(it.name(), Settings::default().with_engine(it));
        let row = probe.origin.as_ref().filter(|_| !engines.is_empty()).map(|origin| {
            let contenders = [origin.engine].iter().chain(engines).map(by).collect_vec();
            Row::new(case, &origin.problem, Question::Best, &contenders, None, limits)
        });
        let dispute = row.transpose()?.filter(|row| row.verdict == Verdict::Disagree);
        let outcomes = probe.put_to(solvers, limits)?;
        let least = dispute.as_ref().map_or(Verdict::Agree, |row| row.verdict);
        let verdict = outcomes.iter().map(|it| it.0.verdict()).fold(least, Verdict::max);
        Ok(Tested { case, probe, dispute, outcomes, verdict })
    };
    let batches = (1..=count).chunks(BATCH_PER_THREAD * limits.thread_count());
    for cases in batches.into_iter().take_while(|_| !limits.without_time().start().stopped()) {
        let mut batch = Vec::new();
        let ended = in_order(&cases.collect_vec(), limits, test, |case, tested| {
            let tested = tested.map_err(|error| error.within(format_args!("case {case}")));
            finished(tested.map(|tested| batch.push(tested))).map(drop)
        });
        batch.into_iter().try_for_each(&mut receive).and(ended)?;
    }
    Ok(())
}
