//! Permutes variables and clauses, the same way for the same seed. No sign is flipped.
//!
//! A formula may grow between calls. Its new variables are then permuted among themselves, since a
//! solver already holds the others.

use super::{Cnf, Lit};
use crate::support::{Random, Result, Watch};

pub(crate) struct Shuffle {
    random: Random,
    /// The new number of each variable.
    pub(super) images: Vec<u32>,
}

impl Shuffle {
    pub(crate) fn new(seed: u64) -> Self {
        Self { random: Random::new(seed), images: Vec::new() }
    }

    /// The clauses of `cnf` from `first` on, in a new order and with the new variables.
    pub(crate) fn apply(&mut self, cnf: &Cnf, first: usize, watch: &Watch) -> Result<Cnf> {
        let _claim = watch.claim(40 * (cnf.clause_count() - first), "the shuffled formula")?;
        let known = self.images.len();
        self.images.extend(known as u32..cnf.variable_count() as u32);
        self.random.shuffle(&mut self.images[known..]);
        let mut order: Vec<usize> = (first..cnf.clause_count()).collect();
        self.random.shuffle(&mut order);
        let mut shuffled = Cnf::with_variables(cnf.variable_count());
        for (step, index) in order.into_iter().enumerate() {
            watch.check_at(step)?;
            shuffled.add(cnf.clause(index).iter().map(|&lit| self.image(lit)));
        }
        Ok(shuffled)
    }

    /// What a literal of the formula has become.
    pub(crate) fn image(&self, lit: Lit) -> Lit {
        Lit::new(self.images[lit.variable()] as usize, lit.is_positive())
    }
}
