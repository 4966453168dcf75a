//! Plain exact cover of up to 128 items: a mask of items per option, a set of options per item.
//!
//! Choosing an option is a few masks, and nothing needs undoing. Before a large subtree, the open
//! options are numbered anew into fewer words, which takes one transposition for every 64 of them.
//! Where an item has few options, any option that clashes with all of them is closed.

mod table;

use multiversion::multiversion;

pub(super) use self::table::Gauge;
use self::table::{Fork, LEAF_WORDS, Node, Table};
use super::kernels::{WORDS_PER_TRY, Walk};
use crate::engine::exact::bits::{Bits, below, both, occupied, ones};
use crate::support::Result;

pub(super) const MAX_OPTIONS: usize = 64 * 64;
pub(super) const MAX_ITEMS: usize = 128;
/// Renumbering costs a dozen tries, so it waits for a node with this many alternatives.
const WIDE_NODE: u32 = 5;
/// Or with this many, once three quarters of the options are closed.
const NARROW_NODE: u32 = 3;

/// A bit for each item.
type Mask<const I: usize> = [u64; I];

/// The open options of a table of any width, and the required items that are left.
#[derive(Clone, Copy)]
struct Remainder<'a, const I: usize> {
    open: &'a [u64],
    options: &'a [u32],
    masks: [&'a [u64]; I],
    uncovered: Mask<I>,
}

/// Visits every way to cover the `required` items by `options`, each with its mask of items.
pub(super) fn search(
    walk: &mut Walk,
    options: &[u32],
    masks: &[u128],
    required: u128,
) -> Result<()> {
    let [low, high]: [Vec<u64>; 2] =
        [0, 64].map(|shift| masks.iter().map(|mask| (mask >> shift) as u64).collect());
    let (open, uncovered) = (&below(options.len()), [required as u64, (required >> 64) as u64]);
    let all = Remainder { open, options, masks: [&low, &high], uncovered };
    match high.iter().any(|&mask| mask != 0) {
        true => renumber(walk, all),
        false => all.search_in_one_word(walk, &low, uncovered[0]),
    }
}

impl<const I: usize> Remainder<'_, I> {
    fn search_in_one_word(self, walk: &mut Walk, masks: &[u64], uncovered: u64) -> Result<()> {
        let Self { open, options, .. } = self;
        renumber(walk, Remainder { open, options, masks: [masks], uncovered: [uncovered] })
    }

    /// The options' masks and the uncovered items in one word each, if so few items are left.
    fn in_one_word(&self) -> Option<(Vec<u64>, u64)> {
        let mask = |bit: usize| self.masks.map(|masks| masks[bit]);
        let mut live = self.uncovered;
        self.open.members().for_each(|bit| live.combine(&mask(bit), |a, b| a | b));
        if live.size() > 64 {
            return None;
        }
        let mut flags = [0_u64; MAX_ITEMS];
        live.members().enumerate().for_each(|(place, item)| flags[item] = 1 << place);
        let packed = |mask: Mask<I>| mask.members().fold(0, |all, item| all | flags[item]);
        let mut masks = vec![0; self.options.len()];
        self.open.members().for_each(|bit| masks[bit] = packed(mask(bit)));
        Some((masks, packed(self.uncovered)))
    }
}

fn renumber<const I: usize>(walk: &mut Walk, from: Remainder<I>) -> Result<()> {
    if I > 1
        && let Some((masks, uncovered)) = from.in_one_word()
    {
        return from.search_in_one_word(walk, &masks, uncovered);
    }
    // Past 16 words, a table of each option's companions would not stay in the cache.
    match from.open.size().div_ceil(64) {
        0..=2 => start::<I, 2, 2>(walk, from),
        3..=4 => start::<I, 4, 4>(walk, from),
        5..=8 => start::<I, 8, 8>(walk, from),
        9..=16 => start::<I, 16, 16>(walk, from),
        17..=32 => start::<I, 32, 0>(walk, from),
        _ => start::<I, { MAX_OPTIONS / 64 }, 0>(walk, from),
    }
}

#[multiversion(targets("x86_64+avx2+bmi1+popcnt"))]
#[inline(never)]
fn start<const I: usize, const W: usize, const R: usize>(
    walk: &mut Walk<'_>,
    from: Remainder<'_, I>,
) -> Result<()> {
    let mut table = Table::<I, W, R>::EMPTY;
    let mut root = table.fill(from);
    match table.settle(&mut root, walk.gauge) {
        Some(fork) => branch(walk, &table, &root, fork.item),
        None => Ok(()),
    }
}

/// Tries each open option of `item`.
#[multiversion(targets("x86_64+avx2+bmi1+popcnt"))]
fn branch<const I: usize, const W: usize, const R: usize>(
    walk: &mut Walk<'_>,
    table: &Table<I, W, R>,
    node: &Node<I, W>,
    item: usize,
) -> Result<()> {
    walk.enter()?;
    let choices = both(&table.sets.as_flattened()[item], &node.open);
    let options = table.options.as_flattened();
    for word in ones(occupied(&choices)) {
        for bit in ones(choices[word % W]) {
            walk.pay(WORDS_PER_TRY);
            let option = table.options[word % W][bit % 64];
            let mut next = table.after(word << 6 | bit, node);
            let ended = if next.uncovered == [0; I] {
                walk.chosen.push(option);
                (walk.visit)(&walk.chosen)
            } else if let Some(Fork { item, among }) = table.settle(&mut next, walk.gauge) {
                walk.chosen.push(option);
                if W > LEAF_WORDS && is_due_for_renumbering(node, &next, among) {
                    renumber(walk, table.remainder(&next))
                } else {
                    branch(walk, table, &next, item)
                }
            } else {
                continue;
            };
            ended.map_err(|error| walk.leave(error, &choices, options))?;
            walk.chosen.pop();
        }
    }
    Ok(())
}

/// `next` is a child of `node`, and has `among` alternatives.
#[inline(always)]
fn is_due_for_renumbering<const I: usize, const W: usize>(
    node: &Node<I, W>,
    next: &Node<I, W>,
    among: u32,
) -> bool {
    let is_sparse = |times: u32| next.open.size() * times <= 64 * W as u32;
    let sheds_a_word = I > 1 && next.uncovered.size() <= 64 && node.uncovered.size() > 64;
    among >= WIDE_NODE && is_sparse(2)
        || among >= NARROW_NODE && is_sparse(4)
        || among > 1 && W > 16 && sheds_a_word
}
