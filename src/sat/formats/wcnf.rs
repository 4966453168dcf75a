//! Weighted CNF for MaxSAT: the rules are hard, and each option with a value is a soft unit clause.
//!
//! A solver's cost is the sum of the values that it leaves out.

use std::io::{self, Write};

use super::Notes;
use crate::sat::{Cnf, Lit};
use crate::support::{Result, Watch};

pub(crate) struct Weighted {
    pub(crate) hard: Cnf,
    pub(crate) soft: Vec<(Lit, u32)>,
    /// Whether it has a `p` line, as before 2022.
    pub(crate) is_counted: bool,
}

impl Weighted {
    /// `values` are those of the first variables.
    pub(crate) fn new(hard: Cnf, values: &[u32], is_counted: bool) -> Self {
        let soft = (0..).map(Lit::positive).zip(values.iter().copied());
        Self { hard, soft: soft.filter(|&(_, value)| value > 0).collect(), is_counted }
    }

    /// Returns the new number of each variable.
    pub(crate) fn shuffle(&mut self, seed: u64, watch: &Watch) -> Result<Vec<u32>> {
        let numbers = super::shuffle(&mut self.hard, seed, watch)?;
        self.soft.iter_mut().for_each(|(lit, _)| *lit = super::renumbered(*lit, &numbers));
        self.soft.sort_unstable();
        Ok(numbers)
    }

    pub(crate) fn total(&self) -> u64 {
        self.soft.iter().map(|&(_, value)| u64::from(value)).sum()
    }

    pub(crate) fn clause_count(&self) -> usize {
        self.hard.clause_count() + self.soft.len()
    }

    pub(crate) fn write(&self, notes: &Notes, out: &mut dyn Write) -> io::Result<()> {
        let mut hard = "h ".to_string();
        if self.is_counted {
            let (variables, top) = (self.hard.variable_count(), self.total() + 1);
            writeln!(out, "p wcnf {variables} {} {top}", self.clause_count())?;
            hard = format!("{top} ");
        }
        notes.write_clauses(&self.hard, &hard, out)?;
        self.soft.iter().try_for_each(|(lit, value)| writeln!(out, "{value} {lit} 0"))
    }
}
