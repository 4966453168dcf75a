//! The modulo totalizer: a tree of additions whose numbers have unary digits.
//!
//! A digit's value is the highest whose literal is true, and the clauses keep each node's number
//! from falling below the sum of its children's. The tree does not depend on the bound.
//! Without weights there are two digits, the quotient and the remainder.

use std::collections::BTreeMap;

use super::{Circuit, Cnf, Lit, Sum};
use crate::support::{Result, Watch};

/// Weights fill every digit of most nodes, and a digit costs the square of the modulus.
const WEIGHTED_MODULUS: u64 = 5;

/// A literal for each value above 0 that the digit can take.
type Digit = BTreeMap<u64, Lit>;

pub(super) struct Modulo {
    terms: Vec<(Lit, u64)>,
    modulus: u64,
    /// The digits of the whole sum, the lowest first.
    root: Option<Vec<Digit>>,
}

impl Modulo {
    pub(super) fn new(sum: &Sum) -> Self {
        Self { terms: sum.terms().collect(), modulus: modulus(sum), root: None }
    }

    /// About how many clauses it takes.
    pub(super) fn clauses(sum: &Sum) -> u64 {
        let modulus = modulus(sum);
        let of_term = |(_, weight): (Lit, u64)| {
            let digits = if weight == 1 { 0 } else { u64::from(weight.ilog(modulus)) + 1 };
            2 * modulus + 8 + digits * modulus * modulus
        };
        sum.terms().map(of_term).sum()
    }

    fn digits_of(&self, number: u64) -> impl Iterator<Item = u64> {
        std::iter::successors(Some(number), |rest| Some(rest / self.modulus))
            .take_while(|&rest| rest > 0)
            .map(|rest| rest % self.modulus)
    }

    fn number(&self, terms: &[(Lit, u64)], cnf: &mut Cnf, watch: &Watch) -> Result<Vec<Digit>> {
        if let [(lit, weight)] = *terms {
            let digit = |value| Digit::from_iter((value > 0).then_some((value, lit)));
            return Ok(self.digits_of(weight).map(digit).collect());
        }
        watch.check()?;
        let (left, right) = terms.split_at(terms.len() / 2);
        let mut left = self.number(left, cnf, watch)?.into_iter();
        let mut right = self.number(right, cnf, watch)?.into_iter();
        let mut most: u64 = terms.iter().map(|(_, weight)| weight).sum();
        let (mut digits, mut carry) = (Vec::new(), Digit::new());
        while most > 0 {
            let addends =
                [left.next().unwrap_or_default(), right.next().unwrap_or_default(), carry];
            let digit;
            (digit, carry) = self.add(&addends, most, cnf);
            digits.push(digit);
            most /= self.modulus;
        }
        Ok(digits)
    }

    /// The digit and the carry of two digits and a carry, which truly add up to `most` at most.
    fn add(&self, addends: &[Digit; 3], most: u64, cnf: &mut Cnf) -> (Digit, Digit) {
        let mut cases = vec![(0, Vec::new())];
        for addend in addends {
            let with = |(sum, unless): &(u64, Vec<Lit>)| {
                let case =
                    |(value, &lit): (_, &Lit)| (sum + value, [&unless[..], &[!lit]].concat());
                addend.iter().map(case).collect::<Vec<_>>()
            };
            cases.extend(cases.iter().flat_map(with).collect::<Vec<_>>());
        }
        let overflows = |&(sum, _): &(u64, _)| (self.modulus..=most).contains(&sum);
        let carry = cases.iter().any(overflows).then(|| cnf.fresh());
        let mut digit = Digit::new();
        for (sum, unless) in cases.into_iter().skip(1) {
            if sum > most {
                cnf.add(unless);
                continue;
            }
            let (is_carried, rest) = (sum >= self.modulus, sum % self.modulus);
            if is_carried {
                cnf.add(unless.iter().copied().chain(carry));
            }
            if rest > 0 {
                let lit = *digit.entry(rest).or_insert_with(|| cnf.fresh());
                cnf.add(unless.into_iter().chain([lit]).chain(carry.filter(|_| !is_carried)));
            }
        }
        (digit, carry.map(|lit| (1, lit)).into_iter().collect())
    }
}

fn modulus(sum: &Sum) -> u64 {
    let root = sum.total().isqrt() + 1;
    if sum.terms().all(|(_, weight)| weight == 1) { root } else { root.min(WEIGHTED_MODULUS) }
}

impl Circuit for Modulo {
    fn at_most(&mut self, bound: u64, cnf: &mut Cnf, watch: &Watch) -> Result<Option<Lit>> {
        let root = self.root.take().map_or_else(|| self.number(&self.terms, cnf, watch), Ok)?;
        let limits: Vec<u64> = self.digits_of(bound).collect();
        let within = cnf.fresh();
        // No digit passes the bound's while all higher digits equal the bound's.
        let mut unless = vec![!within];
        for (place, digit) in root.iter().enumerate().rev() {
            let limit = limits.get(place).copied().unwrap_or(0);
            for (_, &lit) in digit.range(limit + 1..) {
                cnf.add(unless.iter().copied().chain([!lit]));
            }
            match digit.get(&limit) {
                Some(&lit) => unless.push(!lit),
                None if limit > 0 => break,
                None => {}
            }
        }
        self.root = Some(root);
        Ok(Some(within))
    }
}
