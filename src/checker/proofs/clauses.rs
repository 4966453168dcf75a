//! The checker's own literals and clauses. Variables count from 0, and from 1 in DIMACS text.

use std::ops::Not;

use derive_more::Display;

/// Ordered by variable, with the positive literal first. It displays as its DIMACS number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Display)]
#[display("{}{}", if self.is_positive() { "" } else { "-" }, self.variable() + 1)]
pub(crate) struct Lit(u32);

impl Lit {
    pub(super) const MAX_VARIABLES: usize = 1 << 27;

    pub(crate) fn new(variable: usize, is_positive: bool) -> Self {
        Self(2 * variable as u32 + u32::from(!is_positive))
    }

    pub(crate) fn positive(variable: u32) -> Self {
        Self::new(variable as usize, true)
    }

    pub(crate) fn variable(self) -> usize {
        self.code() / 2
    }

    pub(crate) fn is_positive(self) -> bool {
        self.0.is_multiple_of(2)
    }

    /// Its place in a table with two entries for each variable.
    pub(super) fn code(self) -> usize {
        self.0 as usize
    }
}

impl Not for Lit {
    type Output = Self;

    fn not(self) -> Self {
        Self(self.0 ^ 1)
    }
}

/// Clauses in the order of adding. Each is sorted, and names no variable twice.
#[derive(Clone)]
pub(crate) struct Clauses {
    variables: usize,
    literals: Vec<Lit>,
    /// Where each clause starts, and then where the next one will.
    starts: Vec<usize>,
}

impl Clauses {
    pub(crate) fn with_variables(variables: usize) -> Self {
        Self { variables, literals: Vec::new(), starts: vec![0] }
    }

    pub(super) fn fresh(&mut self) -> Lit {
        self.variables += 1;
        Lit::new(self.variables - 1, true)
    }

    /// A clause that is always true is left out.
    pub(crate) fn add(&mut self, clause: impl IntoIterator<Item = Lit>) {
        let mut clause = Vec::from_iter(clause);
        clause.sort_unstable();
        clause.dedup();
        if clause.windows(2).all(|pair| pair[0] != !pair[1]) {
            self.literals.extend(clause);
            self.starts.push(self.literals.len());
        }
    }

    /// These clauses, and then one for each of `units`.
    pub(crate) fn with_units(&self, units: &[Lit]) -> Self {
        let mut longer = self.clone();
        units.iter().for_each(|&unit| longer.add([unit]));
        longer
    }

    pub(crate) fn variable_count(&self) -> usize {
        self.variables
    }

    pub(crate) fn clause_count(&self) -> usize {
        self.starts.len() - 1
    }

    pub(crate) fn clause(&self, index: usize) -> &[Lit] {
        &self.literals[self.starts[index]..self.starts[index + 1]]
    }

    pub(crate) fn clauses(&self) -> impl Iterator<Item = &[Lit]> {
        self.starts.windows(2).map(|span| &self.literals[span[0]..span[1]])
    }
}
