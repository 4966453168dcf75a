//! The linear relaxation, solved roughly by a first-order method and tightened with cliques.
//!
//! The method is an augmented Lagrangian with one sweep of coordinate steps per update. It needs
//! only row lists, so cliques come and go freely, and a sweep is linear in the cover's size.

use super::Weights;
use super::cliques::Separator;
use crate::cover::{Cover, Item, Lists, conflicts};
use crate::support::{Result, Watch};

/// Keeps a diverging weight, as an impossible tiling has, from overflowing its sums.
const MAX_WEIGHT: f32 = 32.0;
/// How far a change of weight moves the options' shares.
const STRIDE: f32 = 2.5;
/// Stands in for options that a step is about to wake, which would make it overshoot.
const DAMPING: f32 = 3.0;
/// How much of the way to its new value a share goes in one update.
const RELAXATION: f32 = 0.6;
/// A clique without weight is kept while its shares add up to this.
const TIGHT_LOAD: f32 = 0.98;

pub(crate) struct Relaxation<'a> {
    cover: &'a Cover,
    /// The value that counts as 1 here.
    unit: f32,
    item_weights: Vec<f32>,
    cliques: Lists,
    clique_weights: Vec<f32>,
    /// Each option's share at the last update.
    shares: Vec<f32>,
    /// `share + STRIDE * (value - weight)`. Its positive part is the next share.
    drives: Vec<f32>,
    /// The conflict graph once it was asked for, unless it is too large.
    graph: Option<Option<Lists>>,
    sweeps: usize,
}

impl<'a> Relaxation<'a> {
    /// Starts from `weights`, cliques included.
    pub(crate) fn new(cover: &'a Cover, weights: &Weights) -> Self {
        let unit = cover.values.iter().copied().max().unwrap_or(0).max(1) as f32;
        let real = |weight: i64| weight as f32 / (weights.scale() as f32 * unit);
        let (cliques, clique_weights) =
            weights.cliques().map(|(it, y)| (it.iter().copied(), real(y))).unzip();
        let users = cover.users();
        let share = |items: &[u32]| {
            1.0 / items.iter().map(|&item| users[item].len()).max().unwrap_or(1) as f32
        };
        let shares: Vec<f32> = cover.options.iter().map(share).collect();
        let drive = |(share, &excess): (&f32, &i64)| share - STRIDE * real(excess);
        Self {
            cover,
            unit,
            item_weights: weights.items().iter().map(|&weight| real(weight)).collect(),
            cliques,
            clique_weights,
            drives: shares.iter().zip(weights.excess()).map(drive).collect(),
            shares,
            graph: None,
            sweeps: 0,
        }
    }

    /// The steps in one sweep.
    pub(crate) fn sweep_cost(&self) -> usize {
        self.cover.options.size() + self.cliques.size()
    }

    pub(crate) fn sweep(&mut self, sweeps: usize, watch: &Watch) -> Result<()> {
        let per_check = (200_000 / (self.sweep_cost() + 1)).max(1);
        for _ in 0..sweeps {
            if self.sweeps.is_multiple_of(per_check) {
                watch.check()?;
            }
            self.sweeps += 1;
            let items = self.cover.users().iter().zip(&mut self.item_weights);
            for ((members, weight), &item) in items.zip(&self.cover.items) {
                step(members, item, weight, &mut self.drives);
            }
            for (members, weight) in self.cliques.iter().zip(&mut self.clique_weights) {
                step(members, Item::cell(false), weight, &mut self.drives);
            }
            for (share, drive) in self.shares.iter_mut().zip(&mut self.drives) {
                let change = (drive.max(0.0) - *share) * RELAXATION;
                *drive += change;
                *share += change;
            }
        }
        Ok(())
    }

    /// Swaps idle cliques for violated ones, and returns the steps that it took.
    pub(crate) fn separate(&mut self, watch: &Watch) -> Result<usize> {
        if self.graph.is_none() {
            self.graph = Some(conflicts(self.cover, watch)?);
        }
        let Some(Some(graph)) = &self.graph else { return Ok(0) };
        let load =
            |members: &[u32]| members.iter().map(|&it| self.shares[it as usize]).sum::<f32>();
        let (mut cliques, mut weights): (Lists, Vec<f32>) =
            (self.cliques.iter().zip(&self.clique_weights))
                .filter(|&(members, &weight)| weight > 0.0 || load(members) > TIGHT_LOAD)
                .map(|(members, weight)| (members.iter().copied(), weight))
                .unzip();
        let Ok(_claim) = watch.claim(8 * graph.size(), "the cliques") else { return Ok(0) };
        let work = Separator::new(graph, &self.shares, &self.drives).extend(&mut cliques, watch)?;
        weights.resize(cliques.len(), 0.0);
        (self.cliques, self.clique_weights) = (cliques, weights);
        Ok(work)
    }

    /// The present weights, made exact.
    pub(crate) fn weights(&self) -> Weights {
        let scale = Weights::scale_for(self.cover);
        let factor = scale as f64 * f64::from(self.unit);
        let exact = |weight: &f32| (f64::from(*weight) * factor).round() as i64;
        let cliques = self.cliques.iter().map(|members| members.iter().copied());
        let (cliques, clique_weights) =
            cliques.zip(self.clique_weights.iter().map(exact)).filter(|it| it.1 > 0).unzip();
        let items = self.item_weights.iter().map(exact).collect();
        Weights::repaired(self.cover, scale, items, cliques, clique_weights).lowered(self.cover)
    }

    /// Roughly the relaxation's optimum, which tells when more sweeps are wasted. Proves nothing.
    pub(crate) fn estimate(&self) -> f64 {
        let worth = |(&share, &value): (&f32, &u32)| f64::from(share) * f64::from(value);
        self.shares.iter().zip(&self.cover.values).map(worth).sum()
    }

    /// How much of each option the relaxation uses.
    pub(crate) fn shares(&self) -> &[f32] {
        &self.shares
    }
}

/// Moves one weight by a damped Newton step towards a load within the item's range.
#[inline]
fn step(members: &[u32], item: Item, weight: &mut f32, drives: &mut [f32]) {
    let (mut load, mut active) = (0.0, 0_u32);
    for &option in members {
        let drive = drives[option as usize];
        load += if drive > 0.0 { drive } else { 0.0 };
        // Options are numbered in 32 bits, and a check here would slow the whole method.
        active = active.wrapping_add(u32::from(drive > 0.0));
    }
    let slope = STRIDE * (active as f32 + DAMPING);
    let above = *weight + (load - item.max as f32) / slope;
    let below = if item.min == 0 { 0.0 } else { *weight + (load - item.min as f32) / slope };
    let next = if above > 0.0 { above.min(MAX_WEIGHT) } else { below.clamp(-MAX_WEIGHT, 0.0) };
    let shift = STRIDE * (next - *weight);
    if shift != 0.0 {
        *weight = next;
        members.iter().for_each(|&option| drives[option as usize] -= shift);
    }
}
