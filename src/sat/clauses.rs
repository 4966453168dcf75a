//! Literals, and formulas in conjunctive normal form.

use std::fmt;
use std::io::{self, Write};
use std::ops::Not;

use itertools::Itertools;

use crate::support::{Error, Result, Watch};

/// The most clauses in a formula. varisat needs a few gigabytes for as many.
pub(crate) const MAX_CLAUSES: u64 = 30_000_000;

/// With what its counter keeps beside it.
const BYTES_PER_CLAUSE: usize = 48;

/// A variable or its negation. `!` negates it, and it displays as its DIMACS number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Lit(u32);

impl Lit {
    /// varisat takes no more variables than this.
    pub(crate) const MAX_VARIABLES: usize = 1 << 27;

    /// The literal that says `variable` is `positive`.
    ///
    /// # Panics
    /// If the variable does not fit 31 bits.
    pub fn new(variable: usize, positive: bool) -> Self {
        assert!(variable < 1 << 31, "variable {variable} is too large");
        Self((variable as u32) << 1 | u32::from(!positive))
    }

    pub(crate) fn positive(variable: u32) -> Self {
        Self(variable << 1)
    }

    /// `None` for 0, and for a variable past the limit.
    pub fn from_dimacs(number: i64) -> Option<Self> {
        let variable = usize::try_from(number.unsigned_abs()).ok()?.checked_sub(1)?;
        (variable < Self::MAX_VARIABLES).then(|| Self::new(variable, number > 0))
    }

    /// Its variable, counted from 0.
    pub fn variable(self) -> usize {
        (self.0 >> 1) as usize
    }

    /// Whether it says that its variable is true.
    pub fn is_positive(self) -> bool {
        self.0 & 1 == 0
    }

    pub(crate) fn holds_in(self, model: &[bool]) -> bool {
        model[self.variable()] == self.is_positive()
    }
}

impl Not for Lit {
    type Output = Self;

    fn not(self) -> Self {
        Self(self.0 ^ 1)
    }
}

/// The DIMACS number.
impl fmt::Display for Lit {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let number = self.variable() as i64 + 1;
        (if self.is_positive() { number } else { -number }).fmt(out)
    }
}

/// A growing list of clauses. None repeats a variable, except in a formula that tests a solver.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Cnf {
    pub(super) variables: usize,
    pub(super) literals: Vec<Lit>,
    pub(super) ends: Vec<usize>,
}

impl Cnf {
    /// No clause, and so many variables in use.
    pub fn with_variables(variables: usize) -> Self {
        Self { variables, ..Self::default() }
    }

    /// A variable that is not in use yet.
    pub fn fresh(&mut self) -> Lit {
        self.variables += 1;
        Lit::new(self.variables - 1, true)
    }

    /// A new literal that cannot be true. Unlike an empty clause, every solver reads it.
    pub(crate) fn falsehood(&mut self) -> Lit {
        let lit = self.fresh();
        self.add([!lit]);
        lit
    }

    /// Adds the clause with its literals sorted, unless it is always true.
    pub fn add(&mut self, clause: impl IntoIterator<Item = Lit>) {
        let start = self.literals.len();
        self.literals.extend(clause);
        self.literals[start..].sort_unstable();
        let highest = self.literals[start..].last().map_or(0, |lit| lit.variable() + 1);
        self.variables = self.variables.max(highest);
        if self.literals[start..].windows(2).any(|pair| pair[0].variable() == pair[1].variable()) {
            let distinct = self.literals.drain(start..).dedup().collect_vec();
            if distinct.windows(2).any(|pair| pair[0] == !pair[1]) {
                return;
            }
            self.literals.extend(distinct);
        }
        self.ends.push(self.literals.len());
    }

    /// Adds the clause just as it is. Its variables must be in use.
    pub(crate) fn add_verbatim(&mut self, clause: impl IntoIterator<Item = Lit>) {
        self.literals.extend(clause);
        self.ends.push(self.literals.len());
    }

    /// One more than the highest variable in use.
    pub fn variable_count(&self) -> usize {
        self.variables
    }

    /// The number of clauses.
    pub fn clause_count(&self) -> usize {
        self.ends.len()
    }

    /// The clauses in the order of adding.
    pub fn clauses(&self) -> impl Iterator<Item = &[Lit]> {
        self.clauses_from(0)
    }

    pub(crate) fn clauses_from(&self, first: usize) -> impl Iterator<Item = &[Lit]> {
        (first..self.ends.len()).map(|index| self.clause(index))
    }

    pub(super) fn clause(&self, index: usize) -> &[Lit] {
        let start = index.checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.literals[start..self.ends[index]]
    }

    /// Refuses to grow by `more` clauses if that passes `limit`. `advice` names a cheaper choice.
    pub(crate) fn reserve(&self, more: u64, limit: u64, advice: &str, watch: &Watch) -> Result<()> {
        let clauses = more.saturating_add(self.clause_count() as u64);
        if clauses <= limit {
            return watch.claim(BYTES_PER_CLAUSE * more as usize, "the formula").map(drop);
        }
        Err(Error::TooLarge(format!(
            "the formula would have about {clauses} clauses, past the limit of {limit}; {advice}"
        )))
    }

    /// Writes the formula as DIMACS text. Give it a buffered writer.
    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        self.write_dimacs(&[], out)
    }

    /// Writes the problem line, the clauses, and a clause for each of `units`.
    pub(crate) fn write_dimacs(&self, units: &[Lit], out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, "p cnf {} {}", self.variables, self.clause_count() + units.len())?;
        self.clauses().chain(units.chunks(1)).try_for_each(|clause| write_clause("", clause, out))
    }
}

pub(crate) fn write_clause(prefix: &str, clause: &[Lit], out: &mut dyn Write) -> io::Result<()> {
    out.write_all(prefix.as_bytes())?;
    clause.iter().try_for_each(|lit| write!(out, "{lit} "))?;
    out.write_all(b"0\n")
}

pub(super) fn no_literal(word: &str, variables: usize) -> String {
    let shown: String = word.chars().take(20).flat_map(char::escape_debug).collect();
    format!("`{shown}` is no literal of a formula with {variables} variables")
}
