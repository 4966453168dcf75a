//! Shrinks a solver's failure: first its problem, then its formula clause by clause.
//!
//! A step is kept only if a run showed the same fault on it. Its status never comes from that
//! solver: an engine solves each smaller problem, and varisat each smaller formula.

use std::time::Duration;

use itertools::Itertools;

use super::untidy::verbatim;
use super::{Fault, Outcome, Probe, Subject};
use crate::engine::Via;
use crate::lab::formula::Formula;
use crate::lab::generate::shrink;
use crate::sat::{Cnf, Lit};
use crate::support::{Limits, Watch};

/// While a hang is shrunk, a run that takes this long counts as one.
const SHORT_HANG: Duration = Duration::from_millis(200);

/// A fault, what was seen of it, and the probe on which a run showed it.
#[derive(Clone)]
pub(super) struct Failure<'a> {
    pub(super) solver: &'a Subject,
    pub(super) limits: Limits,
    pub(super) probe: Probe,
    pub(super) fault: Fault,
    pub(super) seen: String,
}

impl Failure<'_> {
    /// The smallest one that `effort` finds, if any. The run under way ends in its own time, and a
    /// shrunk hang gets one more under the whole time limit.
    pub(super) fn shrunk(&self, effort: Duration) -> Option<Self> {
        let (effort, mut least) = (self.limits.clone().time(effort).start(), self.clone());
        let is_hurried = self.fault == Fault::Hang
            && self.limits.time_limit().is_none_or(|time| time > SHORT_HANG);
        if is_hurried {
            least.limits = least.limits.time(SHORT_HANG);
        }
        if self.solver.via() == Via::Dimacs {
            least.cut_problem(&effort.share(0.5));
            least.cut_clauses(&effort);
            least.offer_formula(renumbered(least.probe.cnf()), &effort);
        } else {
            least.cut_problem(&effort);
        }
        if least.probe.problem() == self.probe.problem() && least.probe.cnf() == self.probe.cnf() {
            return None;
        }
        if is_hurried { self.again(least.probe) } else { Some(least) }
    }

    fn again(&self, mut probe: Probe) -> Option<Self> {
        match probe.put_to(std::slice::from_ref(self.solver), &self.limits).ok()?.pop()?.0 {
            Outcome::Wrong(fault, seen) if fault == self.fault => {
                Some(Self { probe, seen, limits: self.limits.clone(), ..*self })
            }
            _ => None,
        }
    }

    /// Moves to what `make` gives within the rest of the `effort`, if the fault shows there too.
    fn offer(
        &mut self,
        effort: &Watch,
        make: impl FnOnce(&Probe, &Limits) -> Option<Probe>,
    ) -> bool {
        let limits = effort.time_left().into_iter().fold(self.limits.clone(), Limits::time);
        let probe = if effort.stopped() { None } else { make(&self.probe, &limits) };
        probe.and_then(|probe| self.again(probe)).map(|failure| *self = failure).is_some()
    }

    fn offer_formula(&mut self, cnf: Cnf, effort: &Watch) -> bool {
        self.offer(effort, |probe, limits| {
            probe.with_formula(Formula::of_clauses(cnf).into(), limits).ok()
        })
    }

    fn cut_problem(&mut self, effort: &Watch) {
        let Some(problem) = self.probe.problem().cloned() else { return };
        shrink(&problem, false, &mut |smaller| {
            self.offer(effort, |probe, limits| {
                probe.with_problem(smaller, limits).filter(|it| it.cnf().clause_count() > 0)
            })
        });
    }

    /// Drops runs of clauses, ever shorter, until no single clause can go. One always stays, as
    /// solvers differ over an empty formula.
    fn cut_clauses(&mut self, effort: &Watch) {
        let mut length = usize::MAX;
        loop {
            let (before, mut start) = (self.probe.cnf().clause_count(), 0);
            length = length.min(before).div_ceil(2);
            while start < self.probe.cnf().clause_count() && !effort.stopped() {
                let all = self.probe.cnf();
                let kept = all.clauses().take(start).chain(all.clauses().skip(start + length));
                let fewer = verbatim(all.variable_count(), kept, |lit| lit);
                if fewer.clause_count() == 0 || !self.offer_formula(fewer, effort) {
                    start += length;
                }
            }
            if length <= 1 && self.probe.cnf().clause_count() == before {
                return;
            }
        }
    }
}

/// Without the variables that no clause has.
fn renumbered(formula: &Cnf) -> Cnf {
    let used = formula.clauses().flatten().map(|lit| lit.variable()).sorted().dedup().collect_vec();
    let rank = |lit: Lit| used.partition_point(|&variable| variable < lit.variable());
    verbatim(used.len(), formula.clauses(), |lit| Lit::new(rank(lit), lit.is_positive()))
}
