//! One run of a solver on a formula of known status. A run with the wrong answer measures nothing.

use std::cmp::Ordering;
use std::ops::RangeInclusive;
use std::time::Duration;

use cpu_time::ThreadTime;

use super::Plan;
use crate::lab::formula::Formula;
use crate::lab::outcome::{Known, Status};
use crate::sat::backend::Backend;
use crate::sat::formats::tools::Allowance;
use crate::support::child::Terms;
use crate::support::{Error, Limits, Result, Watch, refuse};

/// What a formula took a solver.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Hardness {
    /// Processor time.
    pub cpu: Duration,
    /// Conflicts, if the solver tells them.
    pub conflicts: Option<u64>,
}

impl Plan {
    /// Whether `hardness` is below the band, within it or above it.
    pub(super) fn place(&self, Hardness { cpu, conflicts }: Hardness) -> Result<Ordering> {
        fn fit<T: Ord>(band: &Option<RangeInclusive<T>>, value: T) -> Ordering {
            let Some(band) = band else { return Ordering::Equal };
            value.cmp((&value).clamp(band.start(), band.end()))
        }
        if self.conflicts.is_some() && conflicts.is_none() {
            refuse!("the solver tells no conflicts; use one that prints its statistics");
        }
        Ok(fit(&self.seconds, cpu).then(fit(&self.conflicts, conflicts.unwrap_or(0))))
    }

    /// `None` if the solver did not finish.
    pub(super) fn measure(&self, formula: &Formula, limits: &Limits) -> Result<Option<Hardness>> {
        // A busy machine takes longer by the clock than by the processor.
        let patience = self.seconds.iter().map(|band| band.end().saturating_mul(2));
        let patience = patience.map(|time| time.saturating_add(Duration::from_secs(1)));
        let watch = patience.fold(limits.clone(), Limits::time).start();
        match (self.run(formula, &watch), &formula.known) {
            (Ok((said, _)), Some(known)) if said != *known => Err(Error::Rejected(format!(
                "`{}` answers {said} on a formula that polycover proved {known}",
                self.solver_name()
            ))),
            (Err(Error::Stopped), _) => limits.without_time().start().check().map(|()| None),
            (run, _) => run.map(|(_, hardness)| Some(hardness)),
        }
    }

    fn run(&self, formula: &Formula, watch: &Watch) -> Result<(Known, Hardness)> {
        let Some(command) = &self.solver else {
            let no_clock = |error| Error::io("the processor's clock", error);
            let started = ThreadTime::try_now().map_err(no_clock)?;
            let mut solver = Backend::varisat(watch);
            let said = Known::new(solver.solve(&formula.body.cnf, &[])?.is_some(), None);
            let cpu = started.try_elapsed().map_err(no_clock)?;
            let conflicts = solver.last_call().and_then(|call| call.conflicts);
            return Ok((said, Hardness { cpu, conflicts }));
        };
        let allowance = Allowance { time: watch.time_left(), by_cpu: false };
        let (run, exit) =
            formula.put(command, None, allowance, Terms::default(), |_| watch.stopped())?;
        let hardness = Hardness { cpu: exit.cpu, conflicts: run.stats.conflicts };
        let failure = run.failure.clone().unwrap_or_default();
        match run.status {
            status if status.settles() => Ok((Known::new(run.has_answer(), run.value), hardness)),
            Status::Rejected => Err(Error::Rejected(failure)),
            Status::Crashed if run.owes_a_model => refuse!("`{}`: {failure}", exit.name),
            Status::Crashed => Err(Error::Outside(failure)),
            _ => Err(Error::Stopped),
        }
    }
}
