//! The frontiers whose first open option has one anchor: merging equals, and keeping the best.

use super::bits::Bits;

#[derive(Clone)]
pub(super) struct Frontier<B> {
    /// Bit 0 is the layer's first option.
    pub(super) blocked: B,
    pub(super) tallies: u64,
    pub(super) waste: i64,
    /// The trail up to the last choice, and that choice. It joins the trail only if this is kept.
    pub(super) trail: u32,
    pub(super) option: u32,
    /// Also orders frontiers of equal waste.
    pub(super) hash: u32,
    pub(super) is_guide: bool,
}

/// Keeps one of each set of equal frontiers: the least wasteful, and by chance among those.
pub(super) fn merge<B: Bits>(layer: &mut Vec<Frontier<B>>, slots: &mut Vec<u32>, seed: u64) {
    const EMPTY: u32 = u32::MAX;
    let mask = (2 * layer.len()).next_power_of_two() - 1;
    slots.clear();
    slots.resize(mask + 1, EMPTY);
    let mut kept = 0;
    for index in 0..layer.len() {
        let mut slot = layer[index].hash as usize & mask;
        loop {
            if slots[slot] == EMPTY {
                slots[slot] = kept as u32;
                layer.swap(kept, index);
                kept += 1;
                break;
            }
            let twin = slots[slot] as usize;
            let (old, new) = (&layer[twin], &layer[index]);
            if old.hash == new.hash && old.blocked == new.blocked && old.tallies == new.tallies {
                let is_guide = old.is_guide | new.is_guide;
                let coin = || [u64::from(new.trail)].hash(seed) & 1 == 1;
                if new.waste < old.waste || new.waste == old.waste && coin() {
                    layer.swap(twin, index);
                }
                layer[twin].is_guide = is_guide;
                break;
            }
            slot = (slot + 1) & mask;
        }
    }
    layer.truncate(kept);
}

/// Cuts the layer down to `width`, and returns the least waste that was dropped.
pub(super) fn narrow<B: Bits>(layer: &mut Vec<Frontier<B>>, width: usize) -> i64 {
    let rank = |frontier: &Frontier<B>| (!frontier.is_guide, frontier.waste, frontier.hash);
    let least_dropped = layer.select_nth_unstable_by_key(width, rank).1.waste;
    layer.truncate(width);
    least_dropped
}
