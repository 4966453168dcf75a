//! Spare cells as an item: where few cells can stay empty, a packing is a tiling with gaps.
//!
//! Every solution that is worth the target is, with its gaps, a solution of the new cover. The
//! new cover may also have solutions that are worth less.

use crate::cover::{Cover, Item};
use crate::support::Watch;

/// With more than one cell in this many to spare, branching on cells gains nothing.
const CELLS_PER_GAP: i64 = 4;

/// A cover whose cells are all required. Its last tally counts the gaps.
pub(crate) struct Gapped {
    pub(crate) cover: Cover,
    /// The parent's index of each option; `None` for a gap.
    origins: Vec<Option<u32>>,
}

/// The options that have the same first tally, or none, at their most favourable.
#[derive(Clone, Copy)]
struct Kind {
    min: i64,
    max: i64,
    value: i64,
    size: i64,
}

impl Gapped {
    /// `None` if `target` leaves many cells to spare.
    pub(crate) fn new(parent: &Cover, target: i64) -> Option<Self> {
        let (kinds, mut tallies) = needed(parent, target);
        let cells = &parent.items[..parent.cells];
        let optional = cells.iter().filter(|cell| cell.min == 0).count() as i64;
        let gaps = (cells.len() as i64 - least_area(kinds, target)).clamp(0, optional);
        if gaps * CELLS_PER_GAP > cells.len() as i64 {
            return None;
        }
        tallies.push(Item { min: 0, max: gaps as u32 });
        let mut cover = Cover::new(vec![Item::cell(true); cells.len()], tallies);
        (cover.sites, cover.surface) = (parent.sites.clone(), parent.surface);
        let mut origins = Vec::new();
        for (cell, options) in parent.anchored().into_iter().enumerate() {
            for option in options {
                let items = parent.options[option].iter().copied();
                cover.add_option(items, parent.values[option as usize]);
                origins.push(Some(option));
            }
            if gaps > 0 && cells[cell].min == 0 {
                cover.add_option([cell as u32, parent.items.len() as u32], 0);
                origins.push(None);
            }
        }
        Some(Self { cover, origins })
    }

    pub(crate) fn lift(&self, chosen: &[u32]) -> Vec<u32> {
        chosen.iter().filter_map(|&option| self.origins[option as usize]).collect()
    }
}

/// The same solutions as tilings, for which there are faster counts, if every option is worth the
/// same per cell and `target` takes all cells. The options keep their numbers.
pub(crate) fn as_tiling(cover: &Cover, target: i64, watch: &Watch) -> Option<Cover> {
    let is_even = |(value, size): (i64, i64)| {
        i128::from(target) * i128::from(size) == cover.cells as i128 * i128::from(value)
    };
    let is_full = target > 0 && cover.all_options().map(|option| cover.rate(option)).all(is_even);
    let fits = || watch.claim(3 * cover.bytes(), "the tilings").is_ok();
    (is_full && cover.cells > 0 && fits()).then(|| {
        let mut tiling = cover.clone();
        tiling.items = [vec![Item::cell(true); cover.cells], needed(cover, target).1].concat();
        tiling.values.fill(0);
        tiling
    })
}

/// The kinds and the tallies, with the copies that `target` cannot do without as their minimum.
fn needed(cover: &Cover, target: i64) -> (Vec<Kind>, Vec<Item>) {
    let (mut kinds, mut tallies) = (kinds(cover), cover.items[cover.cells..].to_vec());
    let total: i64 = kinds.iter().map(|kind| kind.max * kind.value).sum();
    for (kind, tally) in kinds.iter_mut().zip(&mut tallies).filter(|(kind, _)| kind.value > 0) {
        kind.min = kind.min.max(kind.max - (total - target).max(0) / kind.value);
        tally.min = tally.min.max(kind.min as u32);
    }
    (kinds, tallies)
}

/// One for each tally, and a last one for the options without any.
fn kinds(cover: &Cover) -> Vec<Kind> {
    let cells = cover.cells as i64;
    let unlimited = Item { min: 0, max: cells as u32 };
    let kind = |item: &Item| Kind {
        min: item.min.into(),
        max: cells.min(item.max.into()),
        value: 0,
        size: cells,
    };
    let mut kinds: Vec<Kind> =
        cover.items[cover.cells..].iter().chain([&unlimited]).map(kind).collect();
    let mut is_shared = vec![false; kinds.len()];
    for option in cover.all_options() {
        let (own, tallies) = cover.split(option);
        let first = tallies.first().map_or(cover.items.len(), |&tally| tally as usize);
        let kind = &mut kinds[first - cover.cells];
        kind.value = kind.value.max(cover.values[option as usize].into());
        kind.size = kind.size.min(own.len() as i64);
        tallies.iter().skip(1).for_each(|&tally| is_shared[tally as usize - cover.cells] = true);
    }
    // Options of other kinds may meet the minimum of such a tally.
    for (kind, _) in kinds.iter_mut().zip(is_shared).filter(|(_, is_shared)| *is_shared) {
        kind.min = 0;
    }
    kinds
}

/// No solution that is worth `target` covers fewer cells: a knapsack that may cut its last piece.
fn least_area(mut kinds: Vec<Kind>, target: i64) -> i64 {
    let mut area: i64 = kinds.iter().map(|kind| kind.min * kind.size).sum();
    let mut missing = target - kinds.iter().map(|kind| kind.min * kind.value).sum::<i64>();
    kinds.retain(|kind| kind.value > 0);
    kinds.sort_by(|a, b| (b.value * a.size).cmp(&(a.value * b.size)));
    for kind in kinds {
        let gain = missing.min((kind.max - kind.min) * kind.value).max(0);
        area += (gain as u128 * kind.size as u128).div_ceil(kind.value as u128) as i64;
        missing -= gain;
    }
    area
}
