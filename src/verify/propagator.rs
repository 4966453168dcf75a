//! Unit propagation with two watched literals, to find out why each step of a proof holds.
//!
//! Nothing here is trusted: it only names clauses, and varisat's checker confirms that they do
//! lead to a conflict.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::cnf::Lit;

pub(super) struct Propagator {
    /// The first two literals are watched. A deleted clause is empty.
    clauses: Vec<Box<[Lit]>>,
    by_content: FxHashMap<u64, Vec<u32>>,
    /// For each literal, the clauses that watch it, each with another of its literals.
    watches: Vec<Vec<(u32, Lit)>>,
    is_true: Vec<bool>,
    /// The true literals with the clause that forced each, the permanent ones first.
    trail: Vec<(Lit, Option<u32>)>,
    propagated: usize,
    is_needed: Vec<bool>,
}

/// A clause that follows from the clauses `because`, which are in the order of their use.
pub(super) struct Derived<'a> {
    pub(super) clause: &'a [Lit],
    pub(super) because: Vec<&'a [Lit]>,
}

impl Propagator {
    pub(super) fn new(variables: usize) -> Self {
        Self {
            clauses: Vec::new(),
            by_content: FxHashMap::default(),
            watches: vec![Vec::new(); 2 * variables],
            is_true: vec![false; 2 * variables],
            trail: Vec::new(),
            propagated: 0,
            is_needed: vec![false; variables],
        }
    }

    fn holds(&self, lit: Lit) -> bool {
        self.is_true[lit.code()]
    }

    pub(super) fn is_satisfied(&self, clause: &[Lit]) -> bool {
        clause.iter().any(|&lit| self.holds(lit))
    }

    fn assign(&mut self, lit: Lit, reason: Option<u32>) {
        self.is_true[lit.code()] = true;
        self.trail.push((lit, reason));
    }

    /// Adds a sorted clause and shows `derive` each unit that follows for good, or the empty
    /// clause. Returns whether it came to that.
    pub(super) fn add<E>(
        &mut self,
        clause: &[Lit],
        mut derive: impl FnMut(Derived) -> Result<(), E>,
    ) -> Result<bool, E> {
        if self.is_satisfied(clause) {
            return Ok(false);
        }
        let id = self.clauses.len() as u32;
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
        for (lit, reason) in &self.trail[known..] {
            let because = reason.iter().map(|&id| &*self.clauses[id as usize]).collect();
            derive(Derived { clause: std::slice::from_ref(lit), because })?;
        }
        if let Some(id) = conflict {
            derive(Derived { clause: &[], because: vec![&self.clauses[id as usize]] })?;
        }
        Ok(conflict.is_some())
    }

    /// Forgets a sorted clause, and says whether it was there.
    pub(super) fn delete(&mut self, clause: &[Lit]) -> bool {
        let Some(ids) = self.by_content.get_mut(&FxBuildHasher.hash_one(clause)) else {
            return false;
        };
        let is_it = |&id: &u32| {
            let stored = &self.clauses[id as usize];
            stored.len() == clause.len()
                && stored.iter().all(|lit| clause.binary_search(lit).is_ok())
        };
        let Some(at) = ids.iter().position(is_it) else { return false };
        self.clauses[ids.swap_remove(at) as usize] = Box::default();
        true
    }

    /// Why `clause` follows: the conflict that its negation leads to. It must not be satisfied.
    pub(super) fn explain<'a>(&'a mut self, clause: &'a [Lit]) -> Option<Derived<'a>> {
        let permanent = self.trail.len();
        for &lit in clause {
            if !self.holds(!lit) {
                self.assign(!lit, None);
            }
        }
        let conflict = self.propagate();
        let mut used = Vec::from_iter(conflict);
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
        let because = used.iter().rev().map(|&id| &*self.clauses[id as usize]).collect();
        conflict.map(|_| Derived { clause, because })
    }

    /// Returns a clause that became false.
    fn propagate(&mut self) -> Option<u32> {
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
