//! One run of a solver on a formula of known status. A run with the wrong answer measures nothing.

use std::cmp::Ordering;
use std::ops::RangeInclusive;
use std::time::Duration;

use cpu_time::ThreadTime;

use super::{Answer, Known, Plan};
use crate::lab::formula::{Allowance, Formula};
use crate::lab::trial::{NO_MODEL, Reply};
use crate::sat::backend::Backend;
use crate::support::child::Terms;
use crate::support::{Error, Limits, Result, Watch};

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
            band.as_ref()
                .map_or(Ordering::Equal, |it| value.cmp((&value).clamp(it.start(), it.end())))
        }
        if self.conflicts.is_some() && conflicts.is_none() {
            let cause = "the solver tells no conflicts; use one that prints its statistics";
            return Err(Error::Invalid(cause.into()));
        }
        Ok(fit(&self.seconds, cpu).then(fit(&self.conflicts, conflicts.unwrap_or(0))))
    }

    /// `None` if the solver did not finish.
    pub(super) fn measure(
        &self,
        formula: &Formula,
        known: &Known,
        limits: &Limits,
    ) -> Result<Option<Hardness>> {
        // A busy machine takes longer by the clock than by the processor.
        let patience = self.seconds.iter().map(|band| band.end().saturating_mul(2));
        let patience = patience.map(|time| time.saturating_add(Duration::from_secs(1)));
        match self.run(formula, known, &patience.fold(limits.clone(), Limits::time).start()) {
            Ok((said, hardness)) if said == *known => Ok(Some(hardness)),
            Ok((said, _)) => Err(Error::Rejected(format!(
                "`{}` answers {said} on a formula that polycover proved {known}",
                self.solver_name()
            ))),
            Err(Error::Stopped) => limits.without_time().start().check().map(|()| None),
            Err(error) => Err(error),
        }
    }

    fn run(&self, formula: &Formula, known: &Known, watch: &Watch) -> Result<(Known, Hardness)> {
        if let (None, Some(cnf)) = (&self.solver, formula.cnf()) {
            let no_clock = |error| Error::io("the processor's clock", error);
            let (started, mut solver) =
                (ThreadTime::try_now().map_err(no_clock)?, Backend::varisat(watch));
            let answer = Answer::of(solver.solve(cnf, &[])?.is_some());
            let cpu = started.try_elapsed().map_err(no_clock)?;
            let conflicts = solver.last_call().and_then(|call| call.conflicts);
            return Ok((Known { answer, optimum: None }, Hardness { cpu, conflicts }));
        }
        let command = self.solver.as_deref().unwrap_or_default();
        let allowance = Allowance { time: watch.time_left(), by_cpu: false };
        let attempt = formula.put(command, allowance, Terms::default(), |_| watch.stopped())?;
        let said = Known::said_by(&attempt).filter(|it| it == known || !attempt.offer.is_doubted);
        let hardness = Hardness { cpu: attempt.exit.cpu, conflicts: attempt.effort.conflicts };
        match attempt.reply {
            Reply::FalseModel(seen) => Err(Error::Rejected(seen)),
            Reply::NoModel => Err(Error::Outside(format!("`{}`: {NO_MODEL}", attempt.exit.name))),
            Reply::Crashed(seen) => Err(Error::Outside(seen)),
            _ => Ok((said.ok_or(Error::Stopped)?, hardness)),
        }
    }
}
