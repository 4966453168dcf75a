//! Plain exact cover of up to 128 items: a mask of items per option, a set of options per item.
//!
//! Choosing an option is a few masks, and nothing needs undoing. Before a large subtree, the open
//! options are numbered anew into fewer words, which takes one transposition for every 64 of them.

use multiversion::multiversion;

use super::Walk;
use super::bits::{Set, both, insert, meet, ones, remove, shared, size, transpose};
use crate::support::Result;

pub(super) const MAX_OPTIONS: usize = 64 * 64;
pub(super) const MAX_ITEMS: usize = 128;
/// Renumbering costs a dozen tries, so it waits for a node with this many alternatives.
const WIDE_NODE: u32 = 8;
/// An item that has had this few options is looked at first, as the likeliest to run out.
const FRAGILE: u32 = 20;
/// With this many options the tree is large enough to try each once beforehand.
const PROBED_OPTIONS: usize = 900;

/// A bit for each item.
type Mask<const I: usize> = [u64; I];

#[repr(align(64))]
struct Table<const I: usize, const W: usize> {
    /// Each item's options.
    sets: [[Set<W>; 64]; I],
    /// Each option's items, a word at a time.
    masks: [[[u64; 64]; W]; I],
    /// Each option's number in the cover.
    options: [[u32; 64]; W],
}

/// The open options of a table of any width, and the required items that are left.
#[derive(Clone, Copy)]
struct Remainder<'a, const I: usize> {
    open: &'a [u64],
    options: &'a [u32],
    masks: [&'a [u64]; I],
    uncovered: Mask<I>,
}

impl<const I: usize, const W: usize> Table<I, W> {
    /// What is still open and still uncovered after option `bit`.
    #[inline(always)]
    fn after(&self, bit: usize, open: &Set<W>, uncovered: Mask<I>) -> (Set<W>, Mask<I>) {
        let (mut still, mut left) = (*open, uncovered);
        for (part, sets) in self.sets.iter().enumerate() {
            let mask = self.masks[part].as_flattened()[bit % (64 * W)];
            left[part] &= !mask;
            for item in ones(mask) {
                remove(&mut still, &sets[item % 64]);
            }
        }
        (still, left)
    }

    /// The number of open options of an item that has few, and that item. `None` if one has none.
    #[inline(always)]
    fn tightest(
        &self,
        open: &Set<W>,
        uncovered: Mask<I>,
        fragile: &mut Mask<I>,
    ) -> Option<(u32, usize)> {
        // The size and the item share a word, so that few branches depend on the data.
        let mut least = u32::MAX;
        for (part, sets) in self.sets.iter().enumerate() {
            for item in ones(uncovered[part] & fragile[part]) {
                let size = shared(&sets[item % 64], open);
                if size == 0 {
                    return None;
                }
                least = least.min(size << 8 | (part << 6 | item) as u32);
            }
        }
        // A forced move needs no look at the others.
        for (part, sets) in self.sets.iter().enumerate().take(if least >> 8 > 1 { I } else { 0 }) {
            for item in ones(uncovered[part] & !fragile[part]) {
                let size = shared(&sets[item % 64], open);
                if size == 0 {
                    return None;
                }
                fragile[part] |= u64::from(size <= FRAGILE) << (item % 64);
                least = least.min(size << 8 | (part << 6 | item) as u32);
            }
        }
        Some((least >> 8, least as usize % (64 * I)))
    }
}

/// Visits every way to cover the `required` items by `options`, each with its mask of items.
pub(super) fn search(
    walk: &mut Walk,
    options: &[u32],
    masks: &[u128],
    required: u128,
) -> Result<()> {
    let mut open = vec![0; options.len().div_ceil(64)];
    (0..options.len()).for_each(|bit| insert(&mut open, bit));
    let [low, high]: [Vec<u64>; 2] =
        [0, 64].map(|shift| masks.iter().map(|mask| (mask >> shift) as u64).collect());
    let (open, uncovered) = (&open[..], [required as u64, (required >> 64) as u64]);
    match high.iter().any(|&mask| mask != 0) {
        true => renumber(walk, Remainder { open, options, masks: [&low, &high], uncovered }),
        false => {
            renumber(walk, Remainder { open, options, masks: [&low], uncovered: [uncovered[0]] })
        }
    }
}

#[inline(always)]
fn renumber<const I: usize>(walk: &mut Walk, from: Remainder<I>) -> Result<()> {
    match size(from.open).div_ceil(64) {
        0..=2 => start::<I, 2>(walk, from),
        3..=4 => start::<I, 4>(walk, from),
        5..=8 => start::<I, 8>(walk, from),
        9..=16 => start::<I, 16>(walk, from),
        17..=32 => start::<I, 32>(walk, from),
        _ => start::<I, { MAX_OPTIONS / 64 }>(walk, from),
    }
}

#[multiversion(targets("x86_64+avx2+bmi1+popcnt"))]
#[inline(never)]
fn start<const I: usize, const W: usize>(
    walk: &mut Walk<'_>,
    from: Remainder<'_, I>,
) -> Result<()> {
    let mut table =
        Table::<I, W> { sets: [[[0; W]; 64]; I], masks: [[[0; 64]; W]; I], options: [[0; 64]; W] };
    let mut count = 0_usize;
    for (at, &word) in from.open.iter().enumerate() {
        for bit in ones(word) {
            table.options.as_flattened_mut()[count] = from.options[at << 6 | bit];
            for part in 0..I {
                table.masks[part].as_flattened_mut()[count] = from.masks[part][at << 6 | bit];
            }
            count = count.wrapping_add(1);
        }
    }
    let mut open = [0; W];
    for word in 0..count.div_ceil(64) {
        open[word] = u64::MAX >> (64 * word + 64).saturating_sub(count);
        for part in 0..I {
            let mut square = table.masks[part][word];
            transpose(&mut square);
            for (set, row) in table.sets[part].iter_mut().zip(&square) {
                set[word] = *row;
            }
        }
    }
    for bit in 0..if count >= PROBED_OPTIONS { count } else { 0 } {
        let (still, left) = table.after(bit, &open, from.uncovered);
        let mut is_dead_end = false;
        for (sets, left) in table.sets.iter().zip(left) {
            for item in ones(left) {
                is_dead_end |= !meet(&sets[item % 64], &still);
            }
        }
        open[bit / 64] &= !(u64::from(is_dead_end) << (bit % 64));
    }
    let mut fragile = [0; I];
    match table.tightest(&open, from.uncovered, &mut fragile) {
        Some((_, item)) => branch(walk, &table, &open, from.uncovered, fragile, item),
        None => Ok(()),
    }
}

/// Tries each open option of `item`.
#[multiversion(targets("x86_64+avx2+bmi1+popcnt"))]
fn branch<const I: usize, const W: usize>(
    walk: &mut Walk<'_>,
    table: &Table<I, W>,
    open: &Set<W>,
    uncovered: Mask<I>,
    fragile: Mask<I>,
    item: usize,
) -> Result<()> {
    walk.count_node()?;
    let (choices, mut words) = (both(&table.sets.as_flattened()[item], open), 0);
    for (word, &bits) in choices.iter().enumerate() {
        words |= u64::from(bits != 0) << word;
    }
    for word in ones(words) {
        for bit in ones(choices[word % W]) {
            let option = table.options[word % W][bit % 64];
            let ((still, left), mut fragile) =
                (table.after(word << 6 | bit, open, uncovered), fragile);
            if left == [0; I] {
                walk.finish_with(option)?;
                continue;
            }
            let Some((fewest, next)) = table.tightest(&still, left, &mut fragile) else { continue };
            walk.chosen.push(option);
            let is_sparse = |times: u32| size(&still) * times <= 64 * W as u32;
            if W >= 8
                && (fewest >= WIDE_NODE && is_sparse(2) || W >= 32 && fewest > 1 && is_sparse(4))
            {
                let (options, masks) = (
                    table.options.as_flattened(),
                    table.masks.each_ref().map(|masks| masks.as_flattened()),
                );
                renumber(walk, Remainder { open: &still, options, masks, uncovered: left })?;
            } else {
                branch(walk, table, &still, left, fragile, next)?;
            }
            walk.chosen.pop();
        }
    }
    Ok(())
}
