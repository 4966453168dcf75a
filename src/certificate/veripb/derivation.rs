//! The text of a proof as it grows. Each rule gives a constraint, which later rules name by number.
//!
//! Variables past the model's are defined before they are used, so no solution is ever lost.

use std::fmt::{self, Display, Write as _};
use std::ops::Not;

use itertools::Itertools;

use crate::checker::proofs::clauses::Lit;
use crate::support::{Error, Result, Watch};

/// A constraint's number.
pub(super) type Id = usize;
pub(super) type Term = (i128, Lit);

/// The limit for all arguments but weights, which the number of placements keeps short.
const MAX_BYTES: usize = 64 << 20;

/// A literal that is true just when a linear condition holds.
#[derive(Clone, Copy)]
pub(super) struct Condition {
    pub(super) lit: Lit,
    /// The condition, unless the literal is false.
    pub(super) holds: Id,
    /// Its opposite, unless the literal is true.
    pub(super) fails: Id,
    /// What the literal weighs in those two.
    weights: [i128; 2],
}

impl Not for Condition {
    type Output = Self;

    fn not(self) -> Self {
        let Self { lit, holds, fails, weights: [a, b] } = self;
        Self { lit: !lit, holds: fails, fails: holds, weights: [b, a] }
    }
}

/// Constraints that are added up, in VeriPB's postfix notation.
pub(super) struct Sum(String);

impl Sum {
    pub(super) fn of(first: Id) -> Self {
        Self(format!("pol {first}"))
    }

    pub(super) fn add(&mut self, factor: i128, part: impl Display) {
        match factor {
            0 => Ok(()),
            1 => write!(self.0, " {part} +"),
            _ => write!(self.0, " {part} {factor} * +"),
        }
        .expect("a string takes any text");
    }

    pub(super) fn plus(mut self, parts: impl IntoIterator<Item = Id>) -> Self {
        parts.into_iter().for_each(|part| self.add(1, part));
        self
    }

    /// Divides with rounding, and multiplies by `then`.
    pub(super) fn divided(self, by: i128, then: i128) -> Self {
        Self(format!("{} {by} d {then} *", self.0))
    }
}

#[derive(derive_more::Display)]
#[display("{}x{}", if _0.is_positive() { "" } else { "~" }, _0.variable() + 1)]
pub(super) struct Name(pub(super) Lit);

/// The constraint that the terms add up to at least `bound`.
pub(super) fn at_least(terms: impl IntoIterator<Item = Term>, bound: i128) -> String {
    let terms = terms.into_iter().map(|(factor, lit)| (factor, Name(lit)));
    let terms = terms.format_with("", |(factor, name), out| out(&format_args!("{factor} {name} ")));
    format!("{terms}>= {bound}")
}

pub(super) fn clause(lits: impl IntoIterator<Item = Lit>) -> String {
    at_least(lits.into_iter().map(|lit| (1, lit)), 1)
}

pub(super) fn negated(terms: &[Term]) -> impl Iterator<Item = Term> {
    terms.iter().map(|&(factor, lit)| (-factor, lit))
}

pub(super) struct Derivation<'a> {
    pub(super) text: String,
    /// The constraint 0 >= 0, with which a sum may start.
    pub(super) nothing: Id,
    pub(super) watch: &'a Watch,
    last: Id,
    variables: usize,
}

impl<'a> Derivation<'a> {
    pub(super) fn new(variables: usize, given: usize, watch: &'a Watch) -> Self {
        let text = format!("pseudo-Boolean proof version 3.0\nf {given};\nrup >= 0;\n");
        Self { text, nothing: given + 1, watch, last: given + 1, variables }
    }

    /// Fails once the time is up or the text is too long.
    pub(super) fn check(&self) -> Result<()> {
        if self.text.len() > MAX_BYTES {
            return Err(Error::TooLarge(format!("it would be over {} MiB", MAX_BYTES >> 20)));
        }
        self.watch.check()
    }

    pub(super) fn line(&mut self, line: fmt::Arguments) {
        writeln!(self.text, "{line}").expect("a string takes any text");
    }

    fn rule(&mut self, rule: fmt::Arguments) -> Id {
        self.line(format_args!("{rule};"));
        self.last += 1;
        self.last
    }

    pub(super) fn next_id(&self) -> Id {
        self.last + 1
    }

    pub(super) fn fresh(&mut self) -> Lit {
        self.variables += 1;
        Lit::new(self.variables - 1, true)
    }

    pub(super) fn sum(&mut self, sum: Sum) -> Id {
        self.rule(format_args!("{}", sum.0))
    }

    /// A constraint whose opposite fails by unit propagation.
    pub(super) fn propagate(&mut self, constraint: &str) -> Id {
        self.rule(format_args!("rup {constraint}"))
    }

    /// The same, where one other constraint is enough.
    pub(super) fn propagate_on(&mut self, constraint: &str, reason: Id) -> Id {
        self.rule(format_args!("rup {constraint} : {reason}"))
    }

    pub(super) fn weaken(&mut self, stronger: Id, constraint: &str) -> Id {
        self.rule(format_args!("ia {constraint} : {stronger}"))
    }

    /// A constraint that any solution can be made to meet by setting `witness`.
    pub(super) fn introduce(&mut self, constraint: &str, witness: Lit) -> Id {
        let variable = Name(Lit::new(witness.variable(), true));
        let value = u8::from(witness.is_positive());
        self.rule(format_args!("red {constraint} : {variable} -> {value}"))
    }

    /// A constraint whose opposite fails by propagation in each of the `cases`, and in none.
    pub(super) fn by_cases(&mut self, constraint: &str, cases: &[Lit]) -> Id {
        if cases.is_empty() {
            return self.propagate(constraint);
        }
        self.line(format_args!("pbc {constraint} : subproof"));
        self.last += 1;
        for &case in cases {
            self.propagate(&clause([!case]));
        }
        let contradiction = self.propagate(">= 1");
        self.rule(format_args!("qed : {contradiction}"))
    }

    pub(super) fn delete(&mut self, ids: impl IntoIterator<Item = Id>) {
        let list = ids.into_iter().join(" ");
        if !list.is_empty() {
            self.line(format_args!("del id {list};"));
        }
    }

    /// Deletes what is left of the constraints from `first` up to the latest, which stays.
    pub(super) fn keep_only_latest(&mut self, first: Id) {
        let last = self.last;
        if first < last {
            self.line(format_args!("del range {first} {last};"));
        }
    }

    /// A new variable for "the terms, whose factors are positive, add up to at least `bound`".
    pub(super) fn define(&mut self, terms: &[Term], bound: i128) -> Condition {
        let (lit, most) = (self.fresh(), terms.iter().map(|term| term.0).sum::<i128>());
        let weights = [bound.max(1), (most - bound + 1).max(1)];
        let holds = at_least(terms.iter().copied().chain([(weights[0], !lit)]), bound);
        let fails = at_least(negated(terms).chain([(weights[1], lit)]), 1 - bound);
        let (holds, fails) = (self.introduce(&holds, !lit), self.introduce(&fails, lit));
        Condition { lit, holds, fails, weights }
    }

    /// A new variable for "one of these is true". Its `holds` says that they add up to at least it.
    pub(super) fn any_of(&mut self, lits: &[Lit]) -> Condition {
        self.define(&Vec::from_iter(lits.iter().map(|&lit| (1, lit))), 1)
    }

    /// Derives that `lits` add up to at most their [`any_of`](Self::any_of). `at_most_one` may
    /// speak of more literals than these.
    pub(super) fn at_most_any(&mut self, lits: &[Lit], any: Condition, at_most_one: Id) -> Id {
        let count = lits.len() as i128;
        if count < 2 {
            return self.sum(Sum::of(any.fails));
        }
        let own = self.weaken(at_most_one, &at_least(lits.iter().map(|&lit| (1, !lit)), count - 1));
        let mut sum = Sum::of(any.fails);
        sum.add(count - 1, own);
        let derived = self.sum(sum.divided(count, 1));
        self.delete([own]);
        derived
    }

    /// Derives that at most one of the `members` is true. Each excludes the earlier ones by
    /// propagation, in each of its cases. That and the clique so far give the larger clique.
    pub(super) fn clique(&mut self, members: &[Lit], cases: impl Fn(usize) -> Vec<Lit>) -> Id {
        let first = self.next_id();
        let mut so_far = self.propagate(&at_least(members.first().map(|&lit| (1, !lit)), 0));
        for (index, &member) in members.iter().enumerate().skip(1) {
            let (count, earlier) = (index as i128, members[..index].iter().map(|&lit| (1, !lit)));
            let excludes = at_least(earlier.chain([(count, !member)]), count);
            let mut sum = Sum::of(self.by_cases(&excludes, &cases(index)));
            sum.add(count - 1, so_far);
            so_far = self.sum(sum.divided(count, 1));
        }
        self.keep_only_latest(first);
        so_far
    }

    /// Derives the opposite of a condition that propagation refutes. `fails` is the condition's
    /// own, with any sums that restate its terms.
    pub(super) fn rule_out(&mut self, condition: Condition, mut fails: Sum) -> Id {
        fails.add(condition.weights[1], self.propagate(&clause([!condition.lit])));
        self.sum(fails)
    }
}
