//! The rules that a user added.

use super::Verified;
use crate::puzzle::{Constraint, Placement};
use crate::support::{Error, Result};

impl Verified {
    /// The answer, unless it breaks one of `constraints`, whose cells are in reading order.
    /// `is_filling` says that the cells alone tell a placement.
    pub(crate) fn obeying(self, constraints: &[Constraint], is_filling: bool) -> Result<Self> {
        fn key(placement: &Placement, is_filling: bool) -> impl Ord {
            (&placement.cells, if is_filling { 0 } else { placement.piece })
        }
        let is_made = |wanted: &Placement| {
            self.placements
                .binary_search_by_key(&key(wanted, is_filling), |made| key(made, is_filling))
                .is_ok()
        };
        let is_broken = |constraint: &Constraint| match constraint {
            Constraint::Range { among, min, max } => !(*min as usize..=*max as usize)
                .contains(&among.iter().filter(|&placement| is_made(placement)).count()),
            Constraint::Clause(choices) => {
                choices.iter().all(|(placement, wanted)| is_made(placement) != *wanted)
            }
        };
        match constraints.iter().position(is_broken) {
            Some(constraint) => Err(Error::Violated { constraint }),
            None => Ok(self),
        }
    }
}
