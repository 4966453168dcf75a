//! Plain exact cover in bit sets: a bit per open option, and a set per required item.
//!
//! Choosing an option is one mask, and nothing needs undoing. As options close, the rest are
//! renumbered into fewer words.

use multiversion::multiversion;

use crate::cover::Cover;
use crate::error::Result;
use crate::limits::Watch;
use crate::tune;

pub(super) const MAX_OPTIONS: usize = 64 * WIDE;
const WIDE: usize = 16;
const MIDDLE: usize = 4;
const NARROW: usize = 1;

type Set<const W: usize> = [u64; W];
type Visitor<'a> = &'a mut dyn FnMut(&[u32]) -> Result<()>;

pub(super) struct Dense<'a> {
    cover: &'a Cover,
    watch: &'a Watch,
    /// Each item's place among the items of the options being renumbered.
    places: Vec<u32>,
    nodes: usize,
    lo: [u32; 2],
    early: u32,
}

/// What all levels of one search share.
struct Walk<'a, 'b> {
    dense: &'b mut Dense<'a>,
    chosen: Vec<u32>,
    visit: Visitor<'b>,
}

/// One numbering of options.
struct Table<'a, const W: usize> {
    options: &'a [u32],
    conflicts: Vec<Set<W>>,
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
        is_plain.then(|| Self { cover, watch, places: vec![u32::MAX; cover.items.len()], nodes: 0, lo: [tune("LO1", 24.0) as u32, tune("LO4", 80.0) as u32], early: tune("EARLY", 0.0) as u32 })
    }

    /// Completes `chosen` in every way. Each required item that is left must be in `options`.
    pub(super) fn search(&mut self, options: &[u32], chosen: Vec<u32>, visit: Visitor) -> Result<()> {
        Walk { dense: self, chosen, visit }.renumber(options)
    }
}

impl Walk<'_, '_> {
    fn renumber(&mut self, options: &[u32]) -> Result<()> {
        match options.len().div_ceil(64) {
            0 => Ok(()),
            NARROW => self.start::<NARROW>(options),
            2 => self.start::<2>(options),
            3..=MIDDLE => self.start::<MIDDLE>(options),
            _ => self.start::<WIDE>(options),
        }
    }

    fn start<const W: usize>(&mut self, options: &[u32]) -> Result<()> {
        let Dense { cover, places, .. } = &mut *self.dense;
        let (mut items, mut sets) = (Vec::with_capacity(64), Vec::<Set<W>>::with_capacity(64));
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
            let sets = cover.options[option].iter().map(|&item| &sets[places[item as usize] as usize]);
            sets.fold([0; W], |all: Set<W>, set| std::array::from_fn(|word| all[word] | set[word]))
        };
        let table = Table { options, conflicts: options.iter().map(conflicts_of).collect() };
        items.iter().for_each(|&item| places[item as usize] = u32::MAX);

        let mut kinds = items.iter().map(|&item| cover.items[item as usize].min == 1);
        sets.retain(|_| kinds.next() == Some(true));
        let required = sets.len();
        let Some(&fewest) = sets.iter().min_by_key(|set| size(set)) else { return Ok(()) };
        branch(self, &table, &mut sets, 0..required, open, fewest)
    }
}

#[inline(always)]
fn size<const W: usize>(set: &Set<W>) -> u32 {
    set.iter().map(|word| word.count_ones()).sum()
}

#[inline(always)]
fn members<const W: usize>(set: Set<W>) -> impl Iterator<Item = usize> {
    (0..W).flat_map(move |word| {
        let rests = std::iter::successors(Some(set[word]), |rest| Some(rest & rest.wrapping_sub(1)));
        rests.take_while(|&rest| rest != 0).map(move |rest| 64 * word + rest.trailing_zeros() as usize)
    })
}

/// Tries each option of `fewest`. `stack[level]` holds the open options of each uncovered item.
#[multiversion(targets("x86_64+avx2+bmi1+popcnt"))]
fn branch<const W: usize>(
    walk: &mut Walk<'_, '_>,
    table: &Table<'_, W>,
    stack: &mut Vec<Set<W>>,
    level: std::ops::Range<usize>,
    open: Set<W>,
    fewest: Set<W>,
) -> Result<()> {
    walk.dense.nodes += 1;
    walk.dense.watch.check_at(walk.dense.nodes)?;
    if stack.len() < level.end + level.len() {
        stack.resize(level.end + level.len(), [0; W]);
    }
    'options: for bit in members(fewest) {
        let still: Set<W> = std::array::from_fn(|word| open[word] & !table.conflicts[bit][word]);
        let (above, below) = stack.split_at_mut(level.end);
        // The least size and its place share a word, so that no branch depends on the data.
        let (mut left, mut least) = (0, u32::MAX);
        for set in &above[level.start..] {
            let is_covered = set[bit / 64] >> (bit % 64) & 1 == 1;
            let set: Set<W> = std::array::from_fn(|word| set[word] & still[word]);
            let rank = if is_covered { u32::MAX } else { size(&set) << 20 | left as u32 };
            if rank >> 20 == 0 {
                continue 'options;
            }
            least = least.min(rank);
            below[left] = set;
            left += usize::from(!is_covered);
        }
        walk.chosen.push(table.options[bit]);
        let count = size(&still);
        if left == 0 {
            (walk.visit)(&walk.chosen)?;
        } else if W > 2 && count <= (if W == WIDE { 256 } else { walk.dense.early }) && count >= walk.dense.lo[usize::from(W == WIDE)] {
            walk.renumber(&members(still).map(|bit| table.options[bit]).collect::<Vec<_>>())?;
        } else {
            let next = below[least as usize & 0xf_ffff];
            branch(walk, table, stack, level.end..level.end + left, still, next)?;
        }
        walk.chosen.pop();
    }
    Ok(())
}
