//! Which placements are still open, and what weight they can still reach.
//! Like the checker's sweep, it ignores colours.

use super::super::derivation::{Derivation, Id};
use super::super::model::{Model, mismatch};
use crate::checker::proofs::weighting::Weighting;
use crate::support::Result;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    /// An item that is used at most once.
    Item(usize),
    Clique(usize),
}

/// Placements that overlap pairwise.
pub(super) struct Slot {
    pub(super) kind: Kind,
    pub(super) members: Vec<u32>,
    /// Negative only where it is required.
    pub(super) weight: i128,
    pub(super) is_required: bool,
    /// How many of the members are open. It is dead at 0.
    pub(super) open: usize,
}

pub(super) struct Slots {
    pub(super) all: Vec<Slot>,
    /// For each placement, the slots that it is in.
    pub(super) of: Vec<Vec<u32>>,
    pub(super) is_open: Vec<bool>,
    /// The weight of the slots that are not dead.
    pub(super) potential: i128,
    /// The blocked placements and the dead slots, in the order in which they became so.
    blocked: Vec<u32>,
    pub(super) dead: Vec<u32>,
}

/// A moment to go back to.
#[derive(Clone, Copy)]
pub(super) struct Mark {
    blocked: usize,
    pub(super) dead: usize,
}

impl Slots {
    pub(super) fn new(model: &Model, weighting: &Weighting) -> Self {
        let Model { region, users, .. } = model;
        let mut all = Vec::new();
        let slot = |kind, members: &[u32], weight: i64, is_required: bool| {
            let weight = if is_required { weight } else { weight.max(0) }.into();
            Slot { kind, members: members.to_vec(), weight, is_required, open: members.len() }
        };
        for (index, (item, users)) in region.items.iter().zip(users).enumerate() {
            if item.max == 1 && !users.is_empty() {
                all.push(slot(Kind::Item(index), users, weighting.weights[index], item.min > 0));
            }
        }
        for (index, clique) in weighting.cliques.iter().enumerate() {
            if clique.weight > 0 && !clique.placements.is_empty() {
                all.push(slot(Kind::Clique(index), &clique.placements, clique.weight, false));
            }
        }
        let mut of = vec![Vec::new(); region.placements.len()];
        for (slot, number) in all.iter().zip(0..) {
            slot.members.iter().for_each(|&member| of[member as usize].push(number));
        }
        let (is_open, potential) = (vec![true; of.len()], all.iter().map(|slot| slot.weight).sum());
        Self { all, of, is_open, potential, blocked: Vec::new(), dead: Vec::new() }
    }

    pub(super) fn block(&mut self, placement: u32) {
        if std::mem::take(&mut self.is_open[placement as usize]) {
            self.blocked.push(placement);
            for &number in &self.of[placement as usize] {
                let slot = &mut self.all[number as usize];
                slot.open -= 1;
                if slot.open == 0 {
                    self.potential -= slot.weight;
                    self.dead.push(number);
                }
            }
        }
    }

    pub(super) fn kill(&mut self, slot: u32) {
        for member in 0..self.all[slot as usize].members.len() {
            self.block(self.all[slot as usize].members[member]);
        }
    }

    /// Blocks the placement and all that overlap it.
    pub(super) fn make(&mut self, placement: u32) {
        for slot in 0..self.of[placement as usize].len() {
            self.kill(self.of[placement as usize][slot]);
        }
    }

    /// Whether a required slot has died since `mark`, other than those of the placement `made`.
    pub(super) fn has_starved(&self, mark: Mark, made: Option<u32>) -> bool {
        let is_filled = |slot: &u32| made.is_some_and(|made| self.of[made as usize].contains(slot));
        self.dead[mark.dead..]
            .iter()
            .any(|slot| self.all[*slot as usize].is_required && !is_filled(slot))
    }

    pub(super) fn mark(&self) -> Mark {
        Mark { blocked: self.blocked.len(), dead: self.dead.len() }
    }

    pub(super) fn undo(&mut self, mark: Mark) {
        for placement in self.blocked.drain(mark.blocked..) {
            self.is_open[placement as usize] = true;
            self.of[placement as usize].iter().for_each(|&slot| self.all[slot as usize].open += 1);
        }
        for slot in self.dead.drain(mark.dead..) {
            self.potential += self.all[slot as usize].weight;
        }
    }

    /// For each slot that has a weight, the constraint that at most one of its members is made.
    pub(super) fn limits(
        &self,
        model: &Model,
        weighting: &Weighting,
        proof: &mut Derivation,
    ) -> Result<Vec<Option<Id>>> {
        let limit = |slot: &Slot| match slot.kind {
            Kind::Item(item) if slot.weight != 0 => {
                model.row(item, true)?.ok_or_else(mismatch).map(Some)
            }
            Kind::Clique(clique) => model.clique(&weighting.cliques[clique], proof).map(Some),
            Kind::Item(_) => Ok(None),
        };
        self.all.iter().map(limit).collect()
    }
}
