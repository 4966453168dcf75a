//! Checks a DRAT refutation. Propagation finds the reasons that DRAT leaves out, and the judge
//! confirms them. Only the judge's word counts.
//!
//! Both see the same clauses in the same order. One that a fixed literal satisfies goes to neither:
//! that literal stays fixed for good and stands in for it, under the RAT rule too.

use std::io::BufRead;

use super::clauses::{Clauses, Lit};
use super::judge::{Id, Judge, Rule};
use super::propagator::Propagator;
use super::reading::Step;
use crate::support::{Result, Watch};

/// What the check does with a clause.
pub(crate) enum Event<'a> {
    Derived(&'a [Lit], Rule),
    /// It has fixed a literal, which stays fixed if it is deleted.
    Reason,
    Deleted,
}

type Listener<'a> = dyn FnMut(Id, Event) -> Result<()> + 'a;

/// Returns the number of steps that it took to reach a contradiction.
pub(crate) fn check_refutation(cnf: &Clauses, proof: impl BufRead, watch: &Watch) -> Result<u64> {
    follow_refutation(cnf, proof, watch, &mut |_, _| Ok(()))
}

/// The same check, which tells `listener` of each event.
pub(crate) fn follow_refutation(
    cnf: &Clauses,
    proof: impl BufRead,
    watch: &Watch,
    listener: &mut Listener,
) -> Result<u64> {
    let bytes = 200 * (cnf.clause_count() + cnf.variable_count());
    drop(watch.claim(bytes, "the check of the refutation")?);
    let mut check = Check { propagator: Propagator::default(), judge: Judge::default(), listener };
    check.grow(cnf.variable_count());
    for (step, clause) in cnf.clauses().enumerate() {
        watch.check_at(step)?;
        if !check.propagator.is_satisfied(clause) && check.add(clause, None)? {
            return Ok(0);
        }
    }
    Step::with_variables(cnf.variable_count())
        .follow(proof, false, watch, |it| check.take(it, watch))
}

struct Check<'a, 'b> {
    propagator: Propagator,
    judge: Judge,
    listener: &'a mut Listener<'b>,
}

impl Check<'_, '_> {
    fn grow(&mut self, variables: usize) {
        self.propagator.grow(variables);
        self.judge.grow(variables);
    }

    /// Is there a contradiction after this step?
    fn take(&mut self, step: &Step, watch: &Watch) -> Result<bool> {
        self.grow(step.variables());
        let (Self { propagator, judge, listener }, clause) = (&mut *self, &step.clause);
        if step.is_deletion {
            let Some(id) = propagator.delete(clause) else { return Ok(false) };
            judge.delete(id);
            return listener(id, Event::Deleted).map(|()| false);
        } else if propagator.is_satisfied(clause) || clause.windows(2).any(|it| it[0] == !it[1]) {
            return Ok(false);
        }
        // The pivot is written first, so it is tried first.
        let others = clause.iter().copied().filter(|&lit| Some(lit) != step.pivot);
        let rule =
            judge.rule(clause, step.pivot.into_iter().chain(others), |implied, partner| {
                partner.map_or(Ok(()), |_| watch.check()).map(|()| propagator.explain(implied))
            })?;
        ensure!(rule.is_some(), "it does not follow by unit propagation or the RAT rule");
        self.add(clause, rule)
    }

    /// Takes a clause of the formula, or one that follows by `rule`. Is there a contradiction now?
    fn add(&mut self, clause: &[Lit], rule: Option<Rule>) -> Result<bool> {
        let id = self.judge.give(clause)?;
        rule.map_or(Ok(()), |rule| (self.listener)(id, Event::Derived(clause, rule)))?;
        let (fixed, conflict) = self.propagator.add(id, clause);
        for &(lit, reason) in fixed {
            let reason = reason.filter(|&id| self.judge.fix(lit, id));
            let reason = reason.ok_or_else(|| rejected!("nothing forces {lit}"))?;
            (self.listener)(reason, Event::Reason)?;
        }
        let Some(id) = conflict else { return Ok(false) };
        ensure!(self.judge.follows(&[], &[id])?, "propagation named a conflict that is none");
        Ok(true)
    }
}
