//! The waste budget of [`Weights`] as clauses.
//!
//! They follow from the bound on the value, but a SAT solver would take very long to see it.
//! Weights are rounded down to a coarse unit, which can only let more solutions through.

use super::{Encoder, Label};
use crate::bound::Weights;
use crate::sat::{Circuit, Group, Lit, Sequential};
use crate::support::Result;

/// The counter's size is about this many clauses at most, and it is left out if that makes it
/// coarser than `MIN_STEPS`.
const COUNTER_CLAUSES: usize = 1_000_000;
const MIN_STEPS: usize = 8;
const MAX_STEPS: usize = 40;

impl Encoder<'_> {
    pub(super) fn bound_waste(&mut self, target: i64, weights: &Weights) -> Result<Option<Lit>> {
        let Ok(budget) = u64::try_from(weights.budget(target)) else {
            self.mark(Label::Waste);
            return Ok(Some(self.cnf.falsehood()));
        };
        let mut groups = self.waste_terms(weights);
        self.mark(Label::Waste);
        let within = self.cnf.fresh();
        for group in &mut groups {
            for (lit, _) in group.extract_if(.., |(_, weight)| *weight > budget) {
                self.cnf.add([!within, !lit]);
            }
        }
        let terms = groups.iter().map(Vec::len).sum::<usize>() + groups.len();
        let room =
            COUNTER_CLAUSES.min(self.limit.saturating_sub(self.cnf.clause_count() as u64) as usize);
        let steps = (room / (terms + 1)).min(MAX_STEPS);
        if steps >= MIN_STEPS {
            let unit = budget / steps as u64 + 1;
            for group in &mut groups {
                group.iter_mut().for_each(|(_, weight)| *weight /= unit);
                group.retain(|&(_, weight)| weight > 0);
            }
            groups.retain(|group| !group.is_empty());
            let counted =
                Sequential::new(groups).at_most(budget / unit, &mut self.cnf, self.watch)?;
            counted.into_iter().for_each(|counted| self.cnf.add([!within, counted]));
        }
        Ok(Some(within))
    }

    /// In scan order: a cell's hole with the options that it anchors, then the cliques there.
    fn waste_terms(&mut self, weights: &Weights) -> Vec<Group> {
        let cover = self.cover;
        if self.unused_cliques.is_empty() {
            let unused =
                weights.cliques().map(|(all, _)| self.none_of(all, Label::NoneOfClique(all.len())));
            self.unused_cliques = unused.collect();
        }
        let of_hole = |cell: usize| Some(weights.items()[cell]).filter(|&weight| weight > 0);
        let losses = self.losses(|option| weights.excess()[option as usize], of_hole);
        let mut placed = Vec::from_iter((0..).zip(losses));
        for ((members, weight), &unused) in weights.cliques().zip(&self.unused_cliques) {
            let last_anchor = members.last().map_or(0, |&option| cover.options[option][0]);
            placed.push((last_anchor, vec![(unused, weight as u64)]));
        }
        placed.sort_by_key(|&(cell, _)| cell);
        placed.into_iter().map(|(_, group)| group).collect()
    }
}
