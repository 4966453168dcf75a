//! The trusted part of proof checking. It searches for nothing: it is told the clauses behind each
//! step, and reads them.
//!
//! Its formula is the live clauses and a unit clause for each fixed literal. That stays satisfiable
//! if the given clauses are, whatever is deleted and whatever reasons are named.

use super::clauses::Lit;
use crate::support::{Error, Result};

/// A clause's position in the order of arrival.
pub(crate) type Id = u32;

/// Why a clause was taken.
#[derive(Clone, Copy)]
pub(crate) enum Rule {
    Propagation,
    /// With its pivot.
    Rat(Lit),
}

#[derive(Default)]
pub(super) struct Judge {
    /// `None` once deleted.
    clauses: Vec<Option<Box<[Lit]>>>,
    /// Between calls, the fixed literals.
    is_true: Vec<bool>,
    assumed: Vec<Lit>,
    /// For each literal, those of the first `indexed` clauses that hold it. Only RAT needs this.
    holders: Vec<Vec<Id>>,
    indexed: usize,
}

impl Judge {
    pub(super) fn grow(&mut self, variables: usize) {
        self.is_true.resize(2 * variables, false);
    }

    /// Takes a clause of the formula, or one that has a [`rule`](Self::rule).
    pub(super) fn give(&mut self, clause: &[Lit]) -> Result<Id> {
        self.clauses.push(Some(clause.into()));
        Id::try_from(self.clauses.len() - 1)
            .map_err(|_| Error::TooLarge(format!("the refutation is past {} clauses", Id::MAX)))
    }

    /// What the clause has fixed stays fixed.
    pub(super) fn delete(&mut self, id: Id) {
        self.clauses[id as usize] = None;
    }

    /// Fixes `lit`, if the clause `reason` forces it.
    pub(super) fn fix(&mut self, lit: Lit, reason: Id) -> bool {
        let is_forced = self.follows(&[lit], &[reason]).unwrap_or(false);
        self.is_true[lit.code()] |= is_forced;
        is_forced
    }

    /// How `clause` follows, if it does: by unit propagation, or by the RAT rule on one of `pivots`,
    /// which are its own. `explain` gives the reasons for it, or for its resolvent with a partner.
    pub(super) fn rule(
        &mut self,
        clause: &[Lit],
        pivots: impl IntoIterator<Item = Lit>,
        mut explain: impl FnMut(&[Lit], Option<Id>) -> Result<Vec<Id>>,
    ) -> Result<Option<Rule>> {
        if self.follows(clause, &explain(clause, None)?)? {
            return Ok(Some(Rule::Propagation));
        }
        // A model that breaks the clause is mended by making the pivot true, if each resolvent on it
        // is implied: then no other clause needs it false.
        'pivots: for pivot in pivots {
            // The unit clause of a fixed literal needs it, even if its reason is long deleted.
            if self.is_true[(!pivot).code()] {
                continue;
            }
            for id in self.holders_of(!pivot) {
                let others = self.clauses[id as usize].iter().flatten().filter(|&&it| it != !pivot);
                let resolvent: Vec<Lit> = clause.iter().chain(others).copied().collect();
                let is_mended = resolvent[clause.len()..].contains(&pivot);
                if !is_mended && !self.follows(&resolvent, &explain(&resolvent, Some(id))?)? {
                    continue 'pivots;
                }
            }
            return Ok(Some(Rule::Rat(pivot)));
        }
        Ok(None)
    }

    fn holders_of(&mut self, lit: Lit) -> Vec<Id> {
        self.holders.resize(self.is_true.len(), Vec::new());
        for id in self.indexed..self.clauses.len() {
            for lit in self.clauses[id].iter().flatten() {
                self.holders[lit.code()].push(id as Id);
            }
        }
        self.indexed = self.clauses.len();
        self.holders[lit.code()].retain(|&id| self.clauses[id as usize].is_some());
        self.holders[lit.code()].clone()
    }

    /// Whether, with `clause` false, one of `reasons` is false. Each before it must force a literal.
    pub(super) fn follows(&mut self, clause: &[Lit], reasons: &[Id]) -> Result<bool> {
        let is_true = clause.iter().any(|&lit| !self.assume(!lit));
        let is_conflict = if is_true { Ok(true) } else { self.ends_false(reasons) };
        self.assumed.drain(..).for_each(|lit| self.is_true[lit.code()] = false);
        is_conflict
    }

    fn ends_false(&mut self, reasons: &[Id]) -> Result<bool> {
        for (&id, number) in reasons.iter().zip(1_usize..) {
            let reason = self.clauses.get(id as usize).and_then(Option::as_ref);
            let reason = reason.ok_or_else(|| rejected!("its hint {number} names no clause"))?;
            let mut open = reason.iter().filter(|&&lit| !self.is_true[(!lit).code()]);
            let Some(&only) = open.next() else { return Ok(true) };
            ensure!(open.next().is_none(), "the clause of its hint {number} forces nothing");
            self.assume(only);
        }
        Ok(false)
    }

    /// Makes `lit` true for now, unless it is false.
    fn assume(&mut self, lit: Lit) -> bool {
        let is_possible = !self.is_true[(!lit).code()];
        if is_possible && !std::mem::replace(&mut self.is_true[lit.code()], true) {
            self.assumed.push(lit);
        }
        is_possible
    }
}
