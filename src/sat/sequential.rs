//! The sequential counter, with weights, built only as far as a bound reaches.
//!
//! A variable says "the groups from this one on add up to at most so much". Such statements do
//! not depend on the bound, so each new bound reuses the variables of the earlier ones.

use rustc_hash::FxHashMap;

use super::{Circuit, Cnf, Group, Lit};
use crate::support::{Result, Watch};

pub(crate) struct Sequential {
    groups: Vec<Group>,
    /// The most that the groups from each one on can add up to.
    most_from: Vec<u64>,
    statements: FxHashMap<(u32, u64), Lit>,
}

impl Sequential {
    pub(crate) fn new(groups: Vec<Group>) -> Self {
        let mut most_from = vec![0; groups.len() + 1];
        for (index, group) in groups.iter().enumerate().rev() {
            let heaviest = group.iter().map(|&(_, weight)| weight).max().unwrap_or(0);
            most_from[index] = most_from[index + 1] + heaviest;
        }
        Self { groups, most_from, statements: FxHashMap::default() }
    }

    fn statement(
        &mut self,
        cnf: &mut Cnf,
        index: usize,
        room: u64,
        undefined: &mut Vec<(u64, Lit)>,
    ) -> Option<Lit> {
        (room < self.most_from[index]).then(|| {
            *self.statements.entry((index as u32, room)).or_insert_with(|| {
                let lit = cnf.fresh();
                undefined.push((room, lit));
                lit
            })
        })
    }
}

impl Circuit for Sequential {
    fn at_most(&mut self, bound: u64, cnf: &mut Cnf, watch: &Watch) -> Result<Option<Lit>> {
        let mut undefined = Vec::new();
        let root = self.statement(cnf, 0, bound, &mut undefined);
        for index in 0..self.groups.len() {
            undefined.sort_unstable();
            for (room, here) in std::mem::take(&mut undefined) {
                watch.check_at(here.variable())?;
                if let Some(next) = self.statement(cnf, index + 1, room, &mut undefined) {
                    cnf.add([!here, next]);
                }
                for member in 0..self.groups[index].len() {
                    let (lit, weight) = self.groups[index][member];
                    let Some(left) = room.checked_sub(weight) else {
                        cnf.add([!here, !lit]);
                        continue;
                    };
                    if let Some(next) = self.statement(cnf, index + 1, left, &mut undefined) {
                        cnf.add([!here, !lit, next]);
                    }
                }
            }
        }
        Ok(root)
    }
}
