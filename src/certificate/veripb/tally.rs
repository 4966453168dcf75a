//! A sum that grows from its last terms to its first, and variables for the limits that it meets.
//!
//! A long sum is replaced by its binary digits, so that a definition is short wherever it stands.

use super::derivation::{Condition, Derivation, Id, Sum, Term, at_least, negated};

const LONGEST: usize = 24;

pub(super) struct Tally {
    /// 1 where the sum must reach a need, and -1 where its negation must.
    pub(super) sign: i128,
    terms: Vec<Term>,
    /// How many of the terms are digits.
    digits: usize,
    /// The most that the sum can be, and a constraint that says so of the digits.
    ceiling: (i128, Id),
    /// If the latest growth brought new digits: that they meet no need unless the old terms do.
    pub(super) restated: Option<Id>,
    /// The converse, for all digits so far.
    converses: Vec<Id>,
}

impl Tally {
    pub(super) fn new(sign: i128, proof: &Derivation) -> Self {
        let (terms, converses) = (Vec::new(), Vec::new());
        Self { sign, terms, digits: 0, ceiling: (0, proof.nothing), restated: None, converses }
    }

    /// Takes more terms, whose factors are positive.
    pub(super) fn grow(&mut self, more: impl IntoIterator<Item = Term>, proof: &mut Derivation) {
        self.restated = (self.terms.len() > self.digits + LONGEST).then(|| self.digitise(proof));
        for term in more {
            self.ceiling.0 += term.0;
            self.terms.push(term);
        }
    }

    /// Each digit, from the highest, is set if what is left of the sum reaches it.
    fn digitise(&mut self, proof: &mut Derivation) -> Id {
        let (first, (most, known)) = (proof.next_id(), self.ceiling);
        let width = most.ilog2() + 1;
        let capped = proof.weaken(known, &at_least(negated(&self.terms), -most));
        proof.weaken(capped, &at_least(negated(&self.terms), 1 - (1 << width)));
        let (mut left, mut sides) = (std::mem::take(&mut self.terms), [0; 2]);
        for place in (0..width).rev().map(|power| 1 << power) {
            let digit = proof.fresh();
            self.terms.push((place, digit));
            left.push((-place, digit));
            sides = [
                proof.introduce(&at_least(left.iter().copied(), 0), !digit),
                proof.introduce(&at_least(negated(&left), 1 - place), digit),
            ];
        }
        self.digits = self.terms.len();
        self.ceiling.1 = proof.sum(Sum::of(capped).plus([sides[0]]));
        proof.delete(first..sides[0]);
        self.converses.push(sides[usize::from(self.sign > 0)]);
        sides[usize::from(self.sign < 0)]
    }

    /// A new variable for "the sum so far, times the sign, is at least `need`".
    pub(super) fn meets(&self, need: i128, proof: &mut Derivation) -> Condition {
        match self.sign {
            1 => proof.define(&self.terms, need),
            _ => !proof.define(&self.terms, 1 - need),
        }
    }

    /// Ties a condition of now to one from before the latest growth. Given the new terms' values,
    /// the result propagates from the first to the second, where that follows.
    pub(super) fn link(&self, now: Condition, before: Condition, proof: &mut Derivation) -> Id {
        proof.sum(Sum::of(now.holds).plus([before.fails]).plus(self.restated))
    }

    /// The condition's `fails`, over all the terms that were given and no digits.
    pub(super) fn unmet(&self, condition: Condition) -> Sum {
        Sum::of(condition.fails).plus(self.converses.iter().copied())
    }
}
