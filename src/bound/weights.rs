//! Integer weights on items and cliques under which no option is worth more than it weighs.
//!
//! Then `value * scale + waste = total` for every solution, where the waste adds up the weight of
//! whatever stays unused and the excess of each chosen option. So `total` bounds the value, and
//! a target leaves a budget for waste. Every constructor establishes this in exact arithmetic.
//!
//! No sum of them can wrap: their magnitude, with each weight counted as often as its item may be
//! used, stays within twice [`MAX_MAGNITUDE`].

use crate::cover::{Cover, Cutter, Item, Lists, Part, Scan};
use crate::support::{Result, Watch};

/// Above what the cells alone can weigh within the limits on boards and values, which is 2^57.
const MAX_MAGNITUDE: i128 = 1 << 59;

#[derive(Clone, Debug)]
pub(crate) struct Weights {
    scale: i64,
    items: Vec<i64>,
    cliques: Lists,
    clique_weights: Vec<i64>,
    excess: Vec<i64>,
    total: i64,
}

impl Weights {
    /// A multiple of the common piece sizes that keeps a scaled value within 32 bits.
    pub(crate) fn scale_for(cover: &Cover) -> i64 {
        if cover.values.iter().all(|&value| value <= 4096) { 720_720 } else { 2520 }
    }

    /// Each cell weighs its share of the best option that covers it; or, if that proves more,
    /// each tally weighs its best option.
    pub(crate) fn area(cover: &Cover) -> Self {
        let scale = Self::scale_for(cover);
        let mut items = vec![0; cover.items.len()];
        let mut by_cells = Self::of_items(cover, items.clone());
        // A dead cell counts too: dropping it is a presolve step, which can be off.
        let rate = by_cells.items.iter().copied().max().unwrap_or(0);
        for (cell, weight) in by_cells.items[..cover.cells].iter_mut().enumerate() {
            if *weight == 0 && cover.items[cell].min == 0 && cover.users()[cell].is_empty() {
                *weight = rate;
                by_cells.total += rate;
            }
        }
        if cover.cells == cover.items.len() {
            return by_cells;
        }
        for (option, &value) in cover.values.iter().enumerate() {
            if let Some(&tally) = cover.split(option as u32).1.first() {
                items[tally as usize] = items[tally as usize].max(i64::from(value) * scale);
            }
        }
        std::cmp::min_by_key(by_cells, Self::of_items(cover, items), |weights| weights.total)
    }

    /// [`Self::repaired`] in the usual scale, without cliques.
    pub(crate) fn of_items(cover: &Cover, items: Vec<i64>) -> Self {
        Self::repaired(cover, Self::scale_for(cover), items, Lists::default(), Vec::new())
    }

    /// Valid weights from any proposal: cells are raised wherever an option is too light.
    ///
    /// The options of each clique must overlap pairwise, and its weight must not be negative. A
    /// proposal that is too heavy to add up is dropped, and the cells bear everything.
    pub(crate) fn repaired(
        cover: &Cover,
        scale: i64,
        items: Vec<i64>,
        cliques: Lists,
        clique_weights: Vec<i64>,
    ) -> Self {
        let mut weights = Self { scale, items, cliques, clique_weights, excess: vec![], total: 0 };
        if weights.repair(cover).is_none() {
            weights.items.fill(0);
            (weights.cliques, weights.clique_weights) = Default::default();
            weights.repair(cover).expect("the limits on cells and values keep these weights light");
        }
        weights
    }

    fn repair(&mut self, cover: &Cover) -> Option<()> {
        self.recount(cover)?;
        let mut raise = vec![0; cover.cells];
        for (option, &excess) in self.excess.iter().enumerate().filter(|(_, e)| **e < 0) {
            let cells = cover.cells_of(option as u32);
            let share = excess.unsigned_abs().div_ceil(cells.len() as u64) as i64;
            for &cell in cells {
                raise[cell as usize] = share.max(raise[cell as usize]);
            }
        }
        if raise.iter().any(|&share| share > 0) {
            self.items.iter_mut().zip(raise).for_each(|(weight, share)| *weight += share);
            self.recount(cover)?;
        }
        Some(())
    }

    /// `None` if the weights are too heavy.
    fn recount(&mut self, cover: &Cover) -> Option<()> {
        for (weight, item) in self.items.iter_mut().zip(&cover.items) {
            if item.min == 0 {
                *weight = (*weight).max(0);
            }
        }
        let heavy = |(&weight, &item): (&i64, &Item)| i128::from(weight).abs() * reach(item);
        let cliques = self.clique_weights.iter().map(|&weight| weight.into());
        if self.items.iter().zip(&cover.items).map(heavy).chain(cliques).sum::<i128>()
            > MAX_MAGNITUDE
        {
            return None;
        }
        let excess = |(items, &value): (&[u32], &u32)| {
            let weight: i64 = items.iter().map(|&item| self.items[item as usize]).sum();
            weight - i64::from(value) * self.scale
        };
        self.excess = cover.options.iter().zip(&cover.values).map(excess).collect();
        for (members, &weight) in self.cliques.iter().zip(&self.clique_weights) {
            members.iter().for_each(|&option| self.excess[option as usize] += weight);
        }
        self.total = self.sum(cover);
        Some(())
    }

    fn sum(&self, cover: &Cover) -> i64 {
        let lent = |(&y, it): (&i64, &Item)| y * i64::from(if y > 0 { it.max } else { it.min });
        let items = self.items.iter().zip(&cover.items).map(lent);
        items.chain(self.clique_weights.iter().copied()).sum()
    }

    /// Lowers each weight in turn as far as the excess of its options allows.
    pub(crate) fn lowered(mut self, cover: &Cover) -> Self {
        let floor =
            -(MAX_MAGNITUDE / cover.items.iter().copied().map(reach).sum::<i128>().max(1)) as i64;
        let demands = cover.items.iter().map(|item| item.min > 0);
        let items = self.items.iter_mut().zip(cover.users().iter()).zip(demands);
        let cliques = self.clique_weights.iter_mut().zip(self.cliques.iter()).map(|c| (c, false));
        for ((weight, members), may_be_negative) in items.chain(cliques) {
            if *weight == 0 && !may_be_negative {
                continue;
            }
            // The orbit of a symmetry may use a tally several times.
            let share = |run: &[u32]| match run {
                [option] => self.excess[*option as usize],
                _ => self.excess[run[0] as usize] / run.len() as i64,
            };
            let slack = members.chunk_by(u32::eq).map(share).min();
            let step = match slack {
                Some(slack) if may_be_negative => slack.min(*weight - floor).max(0),
                Some(slack) => slack.min(*weight),
                None => *weight,
            };
            if step != 0 {
                *weight -= step;
                members.iter().for_each(|&option| self.excess[option as usize] -= step);
            }
        }
        self.total = self.sum(cover);
        self
    }

    /// About the same weights in a coarser scale.
    pub(crate) fn rescaled(&self, cover: &Cover, scale: i64) -> Self {
        let round =
            |&weight: &i64| (weight as f64 * scale as f64 / self.scale as f64).round() as i64;
        let (items, cliques) =
            (self.items.iter().map(round), self.clique_weights.iter().map(round));
        Self::repaired(cover, scale, items.collect(), self.cliques.clone(), cliques.collect())
    }

    /// The same weights on a part. `cliques_of` lists the cliques of each of the parent's options.
    pub(crate) fn on_part(&self, part: &Part, cutter: &mut Cutter, cliques_of: &Lists) -> Self {
        let items = part.items.iter().map(|&item| self.items[item as usize]).collect();
        let mut touched = vec![false; self.cliques.len()];
        let is_new = |&&clique: &&u32| !std::mem::replace(&mut touched[clique as usize], true);
        let kept = part.options.iter().flat_map(|&option| &cliques_of[option]).filter(is_new);
        let (mut cliques, mut clique_weights) = (Lists::default(), Vec::new());
        cutter.with_numbering(part, |new_option| {
            for &clique in kept {
                cliques.push_sorted(self.cliques[clique].iter().filter_map(|&old| new_option(old)));
                clique_weights.push(self.clique_weights[clique as usize]);
            }
        });
        Self::repaired(&part.cover, self.scale, items, cliques, clique_weights)
    }

    pub(crate) fn cliques_of_options(&self) -> Lists {
        self.cliques.transposed(self.excess.len())
    }

    /// Its `cover` in the order of `scan`, and the same weights on that.
    pub(crate) fn rescanned(
        &self,
        cover: &Cover,
        scan: Scan,
        watch: &Watch,
    ) -> Result<(Part, Self)> {
        let mut cutter = Cutter::new(cover, watch);
        let part = cutter.rescan(scan)?;
        let weights = self.on_part(&part, &mut cutter, &self.cliques_of_options());
        Ok((part, weights))
    }

    pub(crate) fn scale(&self) -> i64 {
        self.scale
    }

    pub(crate) fn total(&self) -> i64 {
        self.total
    }

    /// No solution is worth more. A negative bound means that there is none.
    pub(crate) fn bound(&self) -> i64 {
        self.total.div_euclid(self.scale)
    }

    /// The same for solutions that waste at least so much.
    pub(crate) fn bound_after(&self, waste: i64) -> i64 {
        self.total.saturating_sub(waste).div_euclid(self.scale)
    }

    /// The most waste that a solution worth `target` can have.
    pub(crate) fn budget(&self, target: i64) -> i64 {
        self.total.saturating_sub(target.saturating_mul(self.scale))
    }

    pub(crate) fn items(&self) -> &[i64] {
        &self.items
    }

    /// How much more each option weighs than it is worth. Never negative.
    pub(crate) fn excess(&self) -> &[i64] {
        &self.excess
    }

    /// The cliques that have a weight, each with its options in ascending order.
    pub(crate) fn cliques(&self) -> impl Iterator<Item = (&[u32], i64)> {
        self.cliques.iter().zip(self.clique_weights.iter().copied()).filter(|&(_, y)| y > 0)
    }

    /// The options of each cell and clique, and the waste if none is chosen. For a required cell that
    /// is `forbidden`.
    pub(crate) fn charges<'a>(
        &'a self,
        cover: &'a Cover,
        forbidden: i64,
    ) -> impl Iterator<Item = (&'a [u32], i64)> {
        let cells = cover.items[..cover.cells].iter().zip(&self.items);
        let wastes = cells.map(move |(cell, &y)| if cell.min > 0 { forbidden } else { y });
        cover.users().iter().zip(wastes).chain(self.cliques())
    }
}

/// How often an item's weight can enter a sum.
fn reach(item: Item) -> i128 {
    item.max.max(1).into()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each piece fits once, on a cell of its own, but may be used two million times.
    #[test]
    fn weights_too_heavy_to_add_up_give_way_to_the_cells() {
        let tallies = vec![Item { min: 0, max: 1_999_999 }; 1600];
        let mut cover = Cover::new(vec![Item::cell(false); 1600], tallies);
        (0..1600).for_each(|piece| cover.add_option([piece, 1600 + piece], 4096));
        assert_eq!(Weights::area(&cover).bound(), 1600 * 4096);
        for proposal in [i64::MAX, 1 << 40, -(1 << 40), i64::MIN + 1] {
            let weights = Weights::of_items(&cover, vec![proposal; 3200]);
            assert_eq!(weights.lowered(&cover).bound(), 1600 * 4096);
        }
    }
}
