//! Unit propagation with two watched literals, to find out why each step of a proof holds.
//!
//! Nothing here is trusted: it only names clauses, and the judge confirms that they do
//! lead to a conflict.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::clauses::Lit;
use super::judge::Id;

/// A true literal, with the clause that forced it.
type Forced = (Lit, Option<Id>);

#[derive(Default)]
pub(super) struct Propagator {
    /// The first two literals are watched. A deleted clause is empty.
    clauses: Vec<Box<[Lit]>>,
    by_content: FxHashMap<u64, Vec<Id>>,
    /// For each literal, the clauses that watch it, each with another of its literals.
    watches: Vec<Vec<(Id, Lit)>>,
    is_true: Vec<bool>,
    /// The permanent ones first.
    trail: Vec<Forced>,
    propagated: usize,
    is_needed: Vec<bool>,
}

impl Propagator {
    pub(super) fn grow(&mut self, variables: usize) {
        self.watches.resize(2 * variables, Vec::new());
        self.is_true.resize(2 * variables, false);
        self.is_needed.resize(variables, false);
    }

    fn holds(&self, lit: Lit) -> bool {
        self.is_true[lit.code()]
    }

    pub(super) fn is_satisfied(&self, clause: &[Lit]) -> bool {
        clause.iter().any(|&lit| self.holds(lit))
    }

    fn assign(&mut self, lit: Lit, reason: Option<Id>) {
        self.is_true[lit.code()] = true;
        self.trail.push((lit, reason));
    }

    /// Adds the next clause, which is sorted and not satisfied. Returns the literals that follow for
    /// good, and a clause that they make false.
    pub(super) fn add(&mut self, id: Id, clause: &[Lit]) -> (&[Forced], Option<Id>) {
        self.by_content.entry(FxBuildHasher.hash_one(clause)).or_default().push(id);
        let mut lits: Box<[Lit]> = clause.into();
        lits.sort_by_key(|&lit| self.holds(!lit));
        let open = lits.iter().take_while(|&&lit| !self.holds(!lit)).count();
        let known = self.trail.len();
        match lits[..open] {
            [] => {}
            [only] => self.assign(only, Some(id)),
            [first, second, ..] => {
                self.watches[first.code()].push((id, second));
                self.watches[second.code()].push((id, first));
            }
        }
        self.clauses.push(lits);
        let conflict = if open == 0 { Some(id) } else { self.propagate() };
        (&self.trail[known..], conflict)
    }

    /// Forgets a sorted clause, if it is there.
    pub(super) fn delete(&mut self, clause: &[Lit]) -> Option<Id> {
        let hash = FxBuildHasher.hash_one(clause);
        let ids = self.by_content.get_mut(&hash)?;
        let is_it = |&id: &Id| {
            let stored = &self.clauses[id as usize];
            stored.len() == clause.len()
                && stored.iter().all(|lit| clause.binary_search(lit).is_ok())
        };
        let id = ids.swap_remove(ids.iter().position(is_it)?);
        if ids.is_empty() {
            self.by_content.remove(&hash);
        }
        self.clauses[id as usize] = Box::default();
        Some(id)
    }

    /// The clauses that lead from the negation of `clause` to a conflict, in order.
    /// There are none if it does not follow, or is true as it stands.
    pub(super) fn explain(&mut self, clause: &[Lit]) -> Vec<Id> {
        let (permanent, mut is_true) = (self.trail.len(), false);
        for &lit in clause {
            if self.holds(lit) {
                is_true = true;
            } else if !self.holds(!lit) {
                self.assign(!lit, None);
            }
        }
        let mut used = Vec::with_capacity(64);
        used.extend(if is_true { None } else { self.propagate() });
        let need = |is_needed: &mut [bool], lits: &[Lit]| {
            lits.iter().for_each(|lit| is_needed[lit.variable()] = true)
        };
        used.iter().for_each(|&id| need(&mut self.is_needed, &self.clauses[id as usize]));
        for (lit, reason) in self.trail.drain(permanent..).rev() {
            if let Some(id) = reason.filter(|_| self.is_needed[lit.variable()]) {
                need(&mut self.is_needed, &self.clauses[id as usize]);
                used.push(id);
            }
            (self.is_true[lit.code()], self.is_needed[lit.variable()]) = (false, false);
        }
        self.propagated = permanent;
        used.reverse();
        used
    }

    /// Returns a clause that became false.
    fn propagate(&mut self) -> Option<Id> {
        while let Some(&(lit, _)) = self.trail.get(self.propagated) {
            self.propagated += 1;
            let mut watching = std::mem::take(&mut self.watches[(!lit).code()]);
            let mut conflict = None;
            watching.retain_mut(|(id, other)| {
                if conflict.is_some() || self.is_true[other.code()] {
                    return true;
                }
                let [first, second, rest @ ..] = &mut *self.clauses[*id as usize] else {
                    return false;
                };
                if *first == !lit {
                    std::mem::swap(first, second);
                }
                *other = *first;
                if self.is_true[other.code()] {
                    return true;
                }
                if let Some(open) = rest.iter_mut().find(|open| !self.is_true[(!**open).code()]) {
                    std::mem::swap(second, open);
                    self.watches[second.code()].push((*id, *other));
                    return false;
                }
                if self.holds(!*other) {
                    conflict = Some(*id);
                } else {
                    self.assign(*other, Some(*id));
                }
                true
            });
            self.watches[(!lit).code()] = watching;
            if conflict.is_some() {
                return conflict;
            }
        }
        None
    }
}
