//! Plain exact cover in bit sets: a bit per open option, and a set per required item.
//!
//! Choosing an option is one mask, and nothing needs undoing. Renumbering the options into fewer
//! words further down costs more than it saves.

use std::ops::Range;

use multiversion::multiversion;

use crate::cover::Cover;
use crate::support::{Result, Watch};

pub(super) const MAX_OPTIONS: usize = 1024;

type Set<const W: usize> = [u64; W];
type Visitor<'a> = &'a mut dyn FnMut(&[u32]) -> Result<()>;

pub(super) struct Dense<'a> {
    cover: &'a Cover,
    watch: &'a Watch,
    /// Each item's place among the items of the options being numbered.
    places: Vec<u32>,
    nodes: usize,
}

/// One search over one numbering of options.
struct Walk<'a, const W: usize> {
    options: &'a [u32],
    conflicts: Vec<Set<W>>,
    /// Level after level, the open options of each uncovered item.
    stack: Vec<Set<W>>,
    chosen: Vec<u32>,
    nodes: &'a mut usize,
    watch: &'a Watch,
    visit: Visitor<'a>,
}

impl<'a> Dense<'a> {
    /// `None` unless every item is used at most once, every option has a required item, and
    /// neither colours nor values matter.
    pub(super) fn new(cover: &'a Cover, watch: &'a Watch) -> Option<Self> {
        let is_required = |&item: &u32| cover.items[item as usize].min == 1;
        let is_plain = cover.tints.is_empty()
            && cover.items.iter().all(|item| item.max == 1)
            && cover.values.iter().all(|&value| value == 0)
            && cover.options.iter().all(|items| items.iter().any(is_required));
        is_plain.then(|| Self { cover, watch, places: vec![u32::MAX; cover.items.len()], nodes: 0 })
    }

    /// Completes `chosen` in every way. Each required item that is left must be in `options`.
    pub(super) fn search(
        &mut self,
        options: &[u32],
        chosen: Vec<u32>,
        visit: Visitor,
    ) -> Result<()> {
        match options.len().div_ceil(64) {
            0..=2 => self.search_in::<2>(options, chosen, visit),
            3..=4 => self.search_in::<4>(options, chosen, visit),
            5..=8 => self.search_in::<8>(options, chosen, visit),
            9..=12 => self.search_in::<12>(options, chosen, visit),
            _ => self.search_in::<{ MAX_OPTIONS / 64 }>(options, chosen, visit),
        }
    }

    fn search_in<const W: usize>(
        &mut self,
        options: &[u32],
        chosen: Vec<u32>,
        visit: Visitor,
    ) -> Result<()> {
        let Self { cover, watch, places, nodes } = self;
        let (mut items, mut sets) = (Vec::new(), Vec::<Set<W>>::new());
        let mut open = [0; W];
        for (bit, &option) in options.iter().enumerate() {
            open[bit / 64] |= 1 << (bit % 64);
            for &item in &cover.options[option] {
                if places[item as usize] == u32::MAX {
                    places[item as usize] = items.len() as u32;
                    items.push(item);
                    sets.push([0; W]);
                }
                sets[places[item as usize] as usize][bit / 64] |= 1 << (bit % 64);
            }
        }
        let conflicts_of = |&option: &u32| {
            let sets =
                cover.options[option].iter().map(|&item| &sets[places[item as usize] as usize]);
            sets.fold([0; W], |all: Set<W>, set| std::array::from_fn(|word| all[word] | set[word]))
        };
        let conflicts = options.iter().map(conflicts_of).collect();
        items.iter().for_each(|&item| places[item as usize] = u32::MAX);

        let is_required = |(item, _): &(u32, Set<W>)| cover.items[*item as usize].min == 1;
        let stack: Vec<Set<W>> =
            items.into_iter().zip(sets).filter(is_required).map(|(_, set)| set).collect();
        let Some(&fewest) = stack.iter().min_by_key(|set| size(set)) else { return Ok(()) };
        let level = 0..stack.len();
        branch(
            &mut Walk { options, conflicts, stack, chosen, nodes, watch, visit },
            level,
            open,
            fewest,
        )
    }
}

#[inline(always)]
fn size<const W: usize>(set: &Set<W>) -> u32 {
    set.iter().map(|word| word.count_ones()).sum()
}

/// Tries each option of `fewest`. `level` is this node's part of the stack.
#[multiversion(targets("x86_64+avx2+bmi1+popcnt"))]
fn branch<const W: usize>(
    walk: &mut Walk<'_, W>,
    level: Range<usize>,
    open: Set<W>,
    fewest: Set<W>,
) -> Result<()> {
    *walk.nodes += 1;
    if walk.nodes.is_multiple_of(4096) {
        super::check(walk.watch)?;
    }
    if walk.stack.len() < level.end + level.len() {
        walk.stack.resize(level.end + level.len(), [0; W]);
    }
    for (word, mut untried) in fewest.into_iter().enumerate() {
        'options: while untried != 0 {
            let bit = untried.trailing_zeros() as usize;
            untried &= untried - 1;
            let conflicts = &walk.conflicts[64 * word + bit];
            let still: Set<W> = std::array::from_fn(|at| open[at] & !conflicts[at]);
            let (above, below) = walk.stack.split_at_mut(level.end);
            // The least size and its place share a word, so that few branches depend on the data.
            let (mut left, mut least) = (0, u64::MAX);
            for set in &above[level.start..] {
                let is_covered = set[word] >> bit & 1 == 1;
                let set: Set<W> = std::array::from_fn(|at| set[at] & still[at]);
                let rank =
                    if is_covered { u64::MAX } else { u64::from(size(&set)) << 32 | left as u64 };
                if rank >> 32 == 0 {
                    continue 'options;
                }
                least = least.min(rank);
                below[left] = set;
                left += usize::from(!is_covered);
            }
            walk.chosen.push(walk.options[64 * word + bit]);
            match below.get(least as u32 as usize).filter(|_| left > 0) {
                Some(&next) => branch(walk, level.end..level.end + left, still, next)?,
                None => (walk.visit)(&walk.chosen)?,
            }
            walk.chosen.pop();
        }
    }
    Ok(())
}
