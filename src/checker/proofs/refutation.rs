//! Checks a DRAT refutation. Propagation finds the reasons that DRAT leaves out, and the judge
//! confirms them. Only the judge's word counts.
//!
//! Both see the same clauses in the same order. One that a fixed literal satisfies goes to neither:
//! that literal stays fixed for good and stands in for it, under the RAT rule too.

use std::io::BufRead;

use super::clauses::{Clauses, Lit};
use super::drat::{Reader, Step};
pub(crate) use super::judge::Rule;
use super::judge::{Id, Judge};
use super::propagator::Propagator;
use crate::support::{Error, Result, Watch};

/// What the check does with a proof. Clauses are told by their order of arrival.
pub(crate) enum Event<'a> {
    /// A clause of the formula arrives.
    Given,
    Derived(&'a [Lit], Rule),
    /// It has fixed a literal, which stays fixed if it is deleted.
    Reason(Id),
    Deleted(Id),
}

/// Returns the number of steps that it took to reach a contradiction.
pub(crate) fn check_refutation(cnf: &Clauses, proof: impl BufRead, watch: &Watch) -> Result<u64> {
    follow_refutation(cnf, proof, watch, &mut |_| Ok(()))
}

/// The same check, which tells `listener` of each event.
pub(crate) fn follow_refutation(
    cnf: &Clauses,
    proof: impl BufRead,
    watch: &Watch,
    listener: &mut Listener,
) -> Result<u64> {
    let mut reader = Reader::new(proof, cnf.variable_count())
        .map_err(|error| Error::io("the refutation", error))?;
    drop(
        watch.claim(
            200 * (cnf.clause_count() + cnf.variable_count()),
            "the check of the refutation",
        )?,
    );
    let mut replay = Replay::default();
    replay.grow(cnf.variable_count());
    for (step, clause) in cnf.clauses().enumerate() {
        watch.check_at(step)?;
        if !replay.propagator.is_satisfied(clause) {
            replay.judge.give(clause);
            listener(Event::Given)?;
            if replay.propagate(clause, listener)? {
                return Ok(0);
            }
        }
    }
    let (mut clause, mut sorted, mut steps, mut turns) = (Vec::new(), Vec::new(), 0_u64, 0_u32);
    let mut look = || {
        turns = (turns + 1) % 64;
        if turns == 0 { watch.check() } else { Ok(()) }
    };
    loop {
        look()?;
        let number = steps + 1;
        let blame =
            |fault: &str| Error::Rejected(format!("step {number} of the refutation: {fault}"));
        let is_deletion = match reader.next(&mut clause).map_err(|fault| blame(&fault))? {
            Some(Step::Comment) => continue,
            Some(step) => matches!(step, Step::Delete),
            None => break,
        };
        steps = number;
        replay.grow(reader.variables());
        sorted.clone_from(&clause);
        sorted.sort_unstable();
        sorted.dedup();
        let Replay { propagator, judge } = &mut replay;
        if is_deletion {
            if let Some(id) = propagator.delete(&sorted) {
                judge.delete(id);
                listener(Event::Deleted(id))?;
            }
        } else if !propagator.is_satisfied(&sorted)
            && sorted.windows(2).all(|pair| pair[0] != !pair[1])
        {
            // The pivot is written first, so it is tried first.
            let pivot = clause.first().copied();
            clause.truncate(1);
            clause.extend(sorted.iter().filter(|&&lit| Some(lit) != pivot));
            let explain = |implied: &[Lit], reasons: &mut Vec<Id>| {
                look().map(|()| propagator.explain(implied, reasons))
            };
            let Some(rule) = judge.admit(&clause, explain)? else {
                return Err(blame("it does not follow by unit propagation or the RAT rule"));
            };
            listener(Event::Derived(&clause, rule))?;
            if replay.propagate(&sorted, listener)? {
                return Ok(steps);
            }
        }
    }
    Err(Error::Rejected("the refutation ends before it reaches a contradiction".into()))
}

type Listener<'a> = dyn FnMut(Event) -> Result<()> + 'a;

#[derive(Default)]
struct Replay {
    propagator: Propagator,
    judge: Judge,
}

impl Replay {
    fn grow(&mut self, variables: usize) {
        self.propagator.grow(variables);
        self.judge.grow(variables);
    }

    /// Follows up the sorted clause that the judge took last. Is there a contradiction now?
    fn propagate(&mut self, clause: &[Lit], listener: &mut Listener) -> Result<bool> {
        let (fixed, conflict) = self.propagator.add(clause)?;
        fixed
            .iter()
            .filter_map(|&(_, reason)| reason)
            .try_for_each(|id| listener(Event::Reason(id)))?;
        let is_confirmed = (fixed.iter())
            .all(|&(lit, reason)| reason.is_some_and(|id| self.judge.fix(lit, id)))
            && conflict.is_none_or(|id| self.judge.follows(&[], &[id]));
        let doubt = || Error::Rejected("propagation named a reason that does not hold".into());
        is_confirmed.then_some(conflict.is_some()).ok_or_else(doubt)
    }
}

#[cfg(test)]
mod tests;
