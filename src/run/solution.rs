//! The result of solving: a verified packing, a bound, and what each rests on.

use crate::checker::Verified;
use crate::engine::{Proof, Stats};
use crate::puzzle::{Goal, Problem, Status, Symmetry};
use crate::reduce::Reason;
use crate::support::{Error, Result, named_enum};

named_enum! {
    /// What the reference made of a result.
    CrossCheck, "cross-check" {
        /// It finished with the same value.
        Agreed = "agreed",
        /// It did not run, or ran out of its budget.
        Skipped = "skipped",
        /// It contradicts the result. That is a bug in one of the two.
        Disagreed = "disagreed",
    }
}

/// The result of [`solve`](crate::solve).
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Solution {
    /// How far the run got.
    pub status: Status,
    /// The best answer found.
    pub packing: Option<Verified>,
    /// No answer is worth more; `None` if there is no answer. A tiling has nothing to maximise,
    /// so this repeats its value, and is `None` until one is found. A goal that minimises has none.
    pub upper_bound: Option<u64>,
    /// No tiling has fewer pieces, or costs less. `None` if there is no tiling, and under
    /// every other goal.
    pub lower_bound: Option<u64>,
    /// If only solutions with a symmetry were sought, the status and the bounds speak of those alone.
    pub symmetry: Option<Symmetry>,
    /// The method that found the packing of the largest region: an [`Engine`](crate::Engine)'s
    /// name, `strips`, `bricks`, `symmetric`, `greedy`, `start` or `solver`.
    pub engine: &'static str,
    /// The argument behind the bound; of several regions, the one that takes most trust.
    pub proof: Proof,
    /// Why there is no solution, or no better one, where a simple reason exists.
    pub reason: Option<Reason>,
    /// What the reference made of the result.
    pub cross_check: CrossCheck,
    /// Whether the checker, which shares no code with the engines, proved the optimum or the lack of
    /// a solution again. It tries briefly, and only on small problems.
    pub bound_confirmed: bool,
    /// The reference's answer, if it has one and disagrees.
    pub reference_packing: Option<Verified>,
    /// Whether it is unfinished, and was stopped or held back by the memory limit.
    pub lacked_memory: bool,
    /// The work that the run took.
    pub stats: Stats,
}

impl Solution {
    /// Derives the status, and refuses a bound on the worth that the packing itself refutes.
    pub(crate) fn new(
        problem: &Problem,
        packing: Option<Verified>,
        bound: Option<u64>,
        engine: &'static str,
        proof: Proof,
    ) -> Result<Self> {
        let value = packing.as_ref().map(Verified::value);
        let is_tiling = problem.goal() == Goal::Tile;
        let limit =
            if is_tiling { bound.and(value) } else { bound.map(|it| problem.value_for(it)) };
        let (upper_bound, lower_bound) =
            if problem.goal().minimises() { (None, limit) } else { (limit, None) };
        let status = match (value, bound) {
            (Some(value), _) if limit.is_none_or(|limit| problem.goal().prefers(value, limit)) => {
                return Err(Error::Rejected(format!(
                    "the bound from `{proof}` is wrong: there is an answer worth {value}"
                )));
            }
            (None, None) => Status::Infeasible,
            (None, Some(_)) => Status::Unknown,
            _ if value == limit => Status::Optimal,
            _ => Status::Feasible,
        };
        Ok(Self {
            status,
            packing,
            upper_bound,
            lower_bound,
            engine,
            proof,
            symmetry: None,
            reason: None,
            cross_check: CrossCheck::Skipped,
            bound_confirmed: false,
            reference_packing: None,
            lacked_memory: false,
            stats: Stats::default(),
        })
    }

    /// No answer has a better value: the upper bound, or if the goal minimises, the lower one.
    pub fn bound(&self) -> Option<u64> {
        self.upper_bound.or(self.lower_bound)
    }

    /// The value of the packing.
    pub fn value(&self) -> Option<u64> {
        self.packing.as_ref().map(Verified::value)
    }
}
