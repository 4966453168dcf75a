//! The trusted part of proof checking. It searches for nothing: like a checker of LRAT, it is told
//! the clauses behind each step, and reads them.
//!
//! Its formula is the live clauses and a unit clause for each fixed literal. That stays satisfiable
//! if the given clauses are, whatever is deleted and whatever reasons are named.

use super::clauses::Lit;
use crate::support::Result;

/// A clause's position in the order of arrival.
pub(super) type Id = u32;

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

    /// Takes a clause of the formula, unchecked.
    pub(super) fn give(&mut self, clause: &[Lit]) {
        self.clauses.push(Some(clause.into()));
    }

    /// What the clause has fixed stays fixed.
    pub(super) fn delete(&mut self, id: Id) {
        self.clauses[id as usize] = None;
    }

    /// Fixes `lit`, if the clause `reason` forces it.
    pub(super) fn fix(&mut self, lit: Lit, reason: Id) -> bool {
        let is_forced = self.follows(&[lit], &[reason]);
        self.is_true[lit.code()] |= is_forced;
        is_forced
    }

    /// Takes `clause` if it follows by unit propagation, or by the RAT rule on one of its literals.
    /// `explain` is asked for the reasons of each clause that has to follow.
    pub(super) fn admit(
        &mut self,
        clause: &[Lit],
        mut explain: impl FnMut(&[Lit], &mut Vec<Id>) -> Result<()>,
    ) -> Result<Option<Rule>> {
        let mut reasons = Vec::new();
        let mut is_implied = |judge: &mut Self, clause: &[Lit]| {
            explain(clause, &mut reasons).map(|()| judge.follows(clause, &reasons))
        };
        let mut rule = is_implied(self, clause)?.then_some(Rule::Propagation);
        for &pivot in clause {
            if rule.is_none() && self.is_rat(clause, pivot, &mut is_implied)? {
                rule = Some(Rule::Rat(pivot));
            }
        }
        if rule.is_some() {
            self.give(clause);
        }
        Ok(rule)
    }

    /// Whether a model that breaks `clause` is mended by making `pivot` true. It is if each
    /// resolvent on the pivot is implied, for then no other clause needs the pivot false.
    fn is_rat(
        &mut self,
        clause: &[Lit],
        pivot: Lit,
        is_implied: &mut impl FnMut(&mut Self, &[Lit]) -> Result<bool>,
    ) -> Result<bool> {
        // The unit clause of a fixed literal needs it, even if its reason is long deleted.
        if self.is_true[(!pivot).code()] {
            return Ok(false);
        }
        for id in self.holders_of(!pivot) {
            let others = self.clauses[id as usize].iter().flatten().filter(|&&lit| lit != !pivot);
            let resolvent: Vec<Lit> = clause.iter().chain(others).copied().collect();
            if !is_implied(self, &resolvent)? {
                return Ok(false);
            }
        }
        Ok(true)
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

    /// Whether, with `clause` false, each of `reasons` forces a literal until one of them is false.
    pub(super) fn follows(&mut self, clause: &[Lit], reasons: &[Id]) -> bool {
        let is_conflict = clause.iter().any(|&lit| !self.assume(!lit)) || self.ends_false(reasons);
        self.assumed.drain(..).for_each(|lit| self.is_true[lit.code()] = false);
        is_conflict
    }

    fn ends_false(&mut self, reasons: &[Id]) -> bool {
        for &id in reasons {
            let Some(Some(reason)) = self.clauses.get(id as usize) else { return false };
            let mut open = reason.iter().filter(|&&lit| !self.is_true[(!lit).code()]);
            match (open.next(), open.next()) {
                (None, _) => return true,
                (Some(&only), None) => self.assume(only),
                _ => return false,
            };
        }
        false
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
