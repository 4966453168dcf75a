//! Where a region's placements and rules are in the OPB model.

use rustc_hash::FxHashMap;

use super::derivation::{Derivation, Id, Term};
use crate::checker::proofs::clauses::Lit;
use crate::checker::proofs::weighting::Set;
use crate::checker::regions::Region;
use crate::sat::formats::linear::Linear;
use crate::support::{Error, Result};

/// The export and the checker work apart, so this would be a fault in one of them.
pub(super) fn mismatch() -> Error {
    Error::Rejected("the export and the verifier list different placements".into())
}

pub(super) struct Rows {
    /// The number of each constraint, by its variables, whether it is an upper limit, and the limit.
    numbers: FxHashMap<(Vec<u32>, bool, i64), Id>,
    pub(super) count: usize,
}

impl Rows {
    pub(super) fn new(linear: &Linear) -> Self {
        let (mut numbers, mut count) = (FxHashMap::default(), 0);
        for row in &linear.rows {
            // VeriPB reads an equation as two constraints.
            for &is_upper in row.relation.sides() {
                count += 1;
                if row.terms.iter().all(|&(factor, _)| factor == 1) {
                    let variables = row.terms.iter().map(|&(_, variable)| variable).collect();
                    numbers.insert((variables, is_upper, row.bound), count);
                }
            }
        }
        Self { numbers, count }
    }
}

pub(super) struct Model<'a> {
    pub(super) region: &'a Region,
    /// For each item, the placements that use it.
    pub(super) users: Vec<Vec<u32>>,
    /// The model's variable for each placement.
    pub(super) variables: &'a [u32],
    pub(super) rows: &'a Rows,
}

impl Model<'_> {
    pub(super) fn lit(&self, placement: u32) -> Lit {
        Lit::positive(self.variables[placement as usize])
    }

    pub(super) fn lits(&self, placements: &[u32]) -> Vec<Lit> {
        placements.iter().map(|&placement| self.lit(placement)).collect()
    }

    /// What the region is worth.
    pub(super) fn worth(&self) -> Vec<Term> {
        let valued = self.region.placements.iter().zip(0..).filter(|(listed, _)| listed.value > 0);
        valued.map(|(listed, at)| (listed.value.into(), self.lit(at))).collect()
    }

    /// The constraint on an item's greatest or least number of uses. `None` where it goes without
    /// saying.
    pub(super) fn row(&self, item: usize, is_upper: bool) -> Result<Option<Id>> {
        let (limits, users) = (self.region.items[item], &self.users[item]);
        if users.is_empty() || !is_upper && limits.min == 0 {
            return Ok(None);
        }
        let mut variables = Vec::from_iter(users.iter().map(|&at| self.variables[at as usize]));
        variables.sort_unstable();
        let limit = if is_upper { limits.max } else { limits.min };
        let number = self.rows.numbers.get(&(variables, is_upper, limit.into()));
        number.copied().ok_or_else(mismatch).map(Some)
    }

    /// The same of an item or a clique, whose upper limit has to be derived.
    pub(super) fn limit(
        &self,
        set: &Set,
        is_upper: bool,
        proof: &mut Derivation,
    ) -> Result<Option<Id>> {
        match set.item {
            Some(item) => self.row(item, is_upper),
            None => self.clique(&set.members, proof).map(Some),
        }
    }

    pub(super) fn clique(&self, placements: &[u32], proof: &mut Derivation) -> Result<Id> {
        proof.watch.check().map(|()| proof.clique(&self.lits(placements), |_| Vec::new()))
    }
}
