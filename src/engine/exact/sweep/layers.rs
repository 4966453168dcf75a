//! The frontiers of a beam, which wait at the anchor of their first open option.

use std::collections::VecDeque;

use super::allowance::{Allowance, STEP_BYTES};
use super::choices::State;
use super::trail::Step;
use super::{Sweep, Window};
use crate::engine::exact::bits::Bits;
use crate::support::{Result, Watch};

pub(super) struct Frontier<B> {
    pub(super) state: State<B>,
    pub(super) last: Step,
    /// Also orders frontiers of equal waste.
    pub(super) hash: u32,
    pub(super) is_guide: bool,
}

impl<B: Window> Frontier<B> {
    #[inline(always)]
    pub(super) fn new(state: State<B>, last: Step, is_guide: bool, seed: u64) -> Self {
        Self { hash: state.blocked.digest(seed ^ state.tallies) as u32, state, last, is_guide }
    }

    /// Whether `other` is equal. Then it takes the way that wastes less. Chance decides a tie, so
    /// that repeated sweeps drift between packings of equal value.
    #[inline(always)]
    fn absorbs(&mut self, other: &Self, seed: u64) -> bool {
        let (own, new) = (&mut self.state, &other.state);
        if own.blocked != new.blocked || own.tallies != new.tallies {
            return false;
        }
        self.is_guide |= other.is_guide;
        let is_lucky = || [u64::from(other.last.parent)].digest(seed) & 1 == 1;
        if new.waste < own.waste || new.waste == own.waste && is_lucky() {
            (own.waste, self.last) = (new.waste, other.last);
        }
        true
    }
}

pub(super) struct Layers<'a, B> {
    /// For each option that comes after the present one.
    pub(super) waiting: VecDeque<Vec<Frontier<B>>>,
    spare: Vec<Vec<Frontier<B>>>,
    slots: Vec<u64>,
    allowance: Allowance<'a>,
    frontier_bytes: usize,
    unasked_bytes: usize,
}

impl<'a, B: Window> Layers<'a, B> {
    pub(super) fn new(sweep: &Sweep, watch: &'a Watch) -> Self {
        let waiting = (0..=64 * sweep.words()).map(|_| Vec::new()).collect();
        let boxed_words = if sweep.is_slim() { 0 } else { sweep.words() + 2 };
        let frontier_bytes = size_of::<Frontier<B>>() + 8 * boxed_words;
        let (spare, slots, allowance) = (Vec::new(), Vec::new(), Allowance::new(watch));
        Self { waiting, spare, slots, allowance, frontier_bytes, unasked_bytes: 0 }
    }

    /// Swaps an emptied `layer` for that of the next option.
    #[inline(always)]
    pub(super) fn advance(&mut self, layer: &mut Vec<Frontier<B>>) {
        let old = std::mem::replace(layer, self.waiting.pop_front().unwrap_or_default());
        self.waiting.push_back(Vec::new());
        if (1..=1 << 21).contains(&(old.capacity() * self.frontier_bytes)) {
            self.spare.push(old);
        }
    }

    /// Lets `frontier` wait so many options further on.
    #[inline(always)]
    pub(super) fn push(&mut self, distance: usize, frontier: Frontier<B>) {
        let waiting = &mut self.waiting[distance - 1];
        if waiting.capacity() == 0 {
            *waiting = self.spare.pop().unwrap_or_default();
        }
        self.unasked_bytes += self.frontier_bytes;
        waiting.push(frontier);
    }

    /// Now and then, asks for the memory that they take with a `present` layer and a `trail`.
    #[inline(always)]
    pub(super) fn ask(&mut self, present: usize, trail: usize) -> Result<()> {
        if self.unasked_bytes <= STEP_BYTES {
            return Ok(());
        }
        self.unasked_bytes = 0;
        let sizes = self.waiting.iter().map(Vec::len).chain([present]);
        let parts = sizes.map(|size| size * self.frontier_bytes).chain([trail]);
        let all = parts.clone().sum::<usize>() + 8 * self.slots.capacity();
        self.allowance.resize(all, parts.max().unwrap_or(0))
    }

    /// Keeps one of each set of equal frontiers, with a way that wastes least.
    #[inline(always)]
    pub(super) fn merge(&mut self, layer: &mut Vec<Frontier<B>>, seed: u64) {
        // A slot holds a hash and an index, so that most misses never touch a frontier.
        const EMPTY: u64 = u64::MAX;
        let (slots, mask) = (&mut self.slots, (2 * layer.len()).next_power_of_two() - 1);
        slots.clear();
        slots.resize(mask + 1, EMPTY);
        let mut kept = 0;
        'frontiers: for index in 0..layer.len() {
            let hash = layer[index].hash;
            let mut slot = hash as usize & mask;
            while slots[slot] != EMPTY {
                if (slots[slot] >> 32) as u32 == hash {
                    let (earlier, later) = layer.split_at_mut(index);
                    if earlier[slots[slot] as u32 as usize].absorbs(&later[0], seed) {
                        continue 'frontiers;
                    }
                }
                slot = (slot + 1) & mask;
            }
            slots[slot] = u64::from(hash) << 32 | kept as u64;
            layer.swap(kept, index);
            kept += 1;
        }
        layer.truncate(kept);
    }
}

/// Cuts the layer down to `width`, and returns the least waste that was dropped.
pub(super) fn narrow<B>(layer: &mut Vec<Frontier<B>>, width: usize) -> i64 {
    let rank = |frontier: &Frontier<B>| (!frontier.is_guide, frontier.state.waste, frontier.hash);
    let least_dropped = layer.select_nth_unstable_by_key(width, rank).1.state.waste;
    layer.truncate(width);
    least_dropped
}
