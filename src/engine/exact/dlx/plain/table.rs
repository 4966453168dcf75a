//! Some options of a plain cover in `W` words, and what can be read from a set of them.

use super::{Mask, Remainder};
use crate::engine::exact::bits::{Bits, Set, both, occupied, ones, transpose};

/// A wider table has large subtrees, which are worth more care, and is renumbered on the way down.
pub(super) const LEAF_WORDS: usize = 8;
/// An item that has had this few options is looked at first, as the likeliest to run out.
const FRAGILE: u32 = 24;
/// An item with this few options is scarce: the others are closed unless one of them can go along.
const SCARCE: u32 = FRAGILE;
const SCARCE_NEAR_LEAVES: u32 = 14;
/// That pays where it closes at least this share of the open options: for tilings, and not for queens.
const WORTHWHILE: f32 = 0.25;
/// Elsewhere one node in so many still tries, since the search may have moved on.
const NODES_PER_TRIAL: u32 = 64;

#[derive(Clone, Default)]
pub(crate) struct Gauge {
    /// The mean over about as many nodes of the share that was closed, less the worthwhile share.
    surplus: f32,
    asked: u32,
}

/// `R` is `W` if each option's companions are stored, and otherwise 0.
#[repr(align(64))]
pub(super) struct Table<const I: usize, const W: usize, const R: usize> {
    /// Each item's options.
    pub(super) sets: [[Set<W>; 64]; I],
    /// For each option, those that share no item with it.
    companions: [[Set<W>; 64]; R],
    /// Each option's items, a word at a time.
    masks: [[[u64; 64]; W]; I],
    /// Each option's number in the cover.
    pub(super) options: [[u32; 64]; W],
}

/// A node of the search.
#[derive(Clone, Copy)]
pub(super) struct Node<const I: usize, const W: usize> {
    pub(super) open: Set<W>,
    pub(super) uncovered: Mask<I>,
    pub(super) fragile: Mask<I>,
}

/// An item to branch on, and the number of its open options.
#[derive(Clone, Copy)]
pub(super) struct Fork {
    pub(super) item: usize,
    pub(super) among: u32,
}

impl<const I: usize, const W: usize, const R: usize> Table<I, W, R> {
    pub(super) const EMPTY: Self = Self {
        sets: [[[0; W]; 64]; I],
        companions: [[[0; W]; 64]; R],
        masks: [[[0; 64]; W]; I],
        options: [[0; 64]; W],
    };

    /// Takes in the open options of `from`, and returns the node where all of them are open.
    #[inline(always)]
    pub(super) fn fill(&mut self, from: Remainder<I>) -> Node<I, W> {
        let mut count = 0_usize;
        for (at, &word) in from.open.iter().enumerate() {
            for bit in ones(word) {
                self.options.as_flattened_mut()[count] = from.options[at << 6 | bit];
                for part in 0..I {
                    self.masks[part].as_flattened_mut()[count] = from.masks[part][at << 6 | bit];
                }
                count = count.wrapping_add(1);
            }
        }
        let mut open = [0; W];
        for word in 0..count.div_ceil(64) {
            open[word] = u64::MAX >> (64 * word + 64).saturating_sub(count);
            for part in 0..I {
                let mut square = self.masks[part][word];
                transpose(&mut square);
                for (set, row) in self.sets[part].iter_mut().zip(&square) {
                    set[word] = *row;
                }
            }
        }
        for bit in 0..count.min(64 * R) {
            self.companions.as_flattened_mut()[bit] = self.without_rivals(bit, &open);
        }
        Node { open, uncovered: from.uncovered, fragile: [0; I] }
    }

    #[inline(always)]
    pub(super) fn remainder<'a>(&'a self, node: &'a Node<I, W>) -> Remainder<'a, I> {
        Remainder {
            open: &node.open,
            options: self.options.as_flattened(),
            masks: self.masks.each_ref().map(|masks| masks.as_flattened()),
            uncovered: node.uncovered,
        }
    }

    #[inline(always)]
    fn without_rivals(&self, bit: usize, open: &Set<W>) -> Set<W> {
        let mut still = *open;
        for (sets, masks) in self.sets.iter().zip(&self.masks) {
            for item in ones(masks.as_flattened()[bit % (64 * W)]) {
                still.subtract(&sets[item % 64]);
            }
        }
        // In memory it stays whole. Otherwise the compiler splits it into words inside the loop.
        *std::hint::black_box(&still)
    }

    /// Those of `open` that can go with option `bit`, and perhaps some that are not open.
    #[inline(always)]
    fn companions(&self, bit: usize, open: &Set<W>) -> Set<W> {
        match R {
            0 => self.without_rivals(bit, open),
            _ => self.companions.as_flattened()[bit % (64 * W)],
        }
    }

    #[inline(always)]
    pub(super) fn after(&self, bit: usize, node: &Node<I, W>) -> Node<I, W> {
        let mut next = Node { open: both(&node.open, &self.companions(bit, &node.open)), ..*node };
        for (left, masks) in next.uncovered.iter_mut().zip(&self.masks) {
            *left &= !masks.as_flattened()[bit % (64 * W)];
        }
        next
    }

    /// Closes options that no solution below `node` holds, and says where to branch. `None` at a
    /// dead end. Some item must be uncovered.
    #[inline(always)]
    pub(super) fn settle(&self, node: &mut Node<I, W>, gauge: &mut Gauge) -> Option<Fork> {
        let (fork, scarce) = self.tightest(node, node.uncovered)?;
        let is_forced = fork.among <= if W > LEAF_WORDS { 1 } else { 2 };
        if is_forced || scarce == [0; I] {
            return Some(fork);
        }
        gauge.asked = gauge.asked.wrapping_add(1);
        if gauge.surplus < 0.0 && !gauge.asked.is_multiple_of(NODES_PER_TRIAL) {
            return Some(fork);
        }
        let before = node.open.size();
        for (sets, scarce) in self.sets.iter().zip(scarce) {
            for item in ones(scarce) {
                node.open = self.supported(&sets[item % 64], &node.open)?;
            }
        }
        let closed = 1.0 - node.open.size() as f32 / before as f32;
        gauge.surplus += (closed - WORTHWHILE - gauge.surplus) / NODES_PER_TRIAL as f32;
        // Every scarce item is fragile, so there is one to choose.
        let fragile = both(&node.uncovered, &node.fragile);
        Some(self.tightest(node, fragile)?.0)
    }

    /// The open options that are among a required item's `users`, or can go with one that is open.
    #[inline(always)]
    fn supported(&self, users: &Set<W>, open: &Set<W>) -> Option<Set<W>> {
        let mut users = both(users, open);
        let (mut kept, mut words) = (users, occupied(&users));
        if words == 0 {
            return None;
        }
        // One loop for all words, since the end of each could not be predicted.
        while words != 0 {
            let word = words.trailing_zeros() as usize % W;
            let companions =
                self.companions(word << 6 | users[word].trailing_zeros() as usize, open);
            kept.combine(&companions, |a, b| a | b);
            users[word] &= users[word].wrapping_sub(1);
            words &= words.wrapping_sub(u64::from(users[word] == 0));
        }
        Some(both(open, &kept))
    }

    /// One of `items` that has few open options, and those that are scarce. `None` if one has none.
    #[inline(always)]
    fn tightest(&self, node: &mut Node<I, W>, items: Mask<I>) -> Option<(Fork, Mask<I>)> {
        let few = if W > LEAF_WORDS { SCARCE } else { SCARCE_NEAR_LEAVES };
        // The size and the item share a word, so that few branches depend on the data.
        let (mut least, mut scarce, was_fragile) = (u32::MAX, [0; I], node.fragile);
        for (part, sets) in self.sets.iter().enumerate() {
            for item in ones(items[part] & was_fragile[part]) {
                let size = sets[item % 64].shared(&node.open);
                if size == 0 {
                    return None;
                }
                scarce[part] |= u64::from(size <= few) << (item % 64);
                least = least.min(size << 8 | (part << 6 | item) as u32);
            }
        }
        // A forced move needs no look at the others.
        for (part, sets) in self.sets.iter().enumerate().take(if least >> 8 > 1 { I } else { 0 }) {
            for item in ones(items[part] & !was_fragile[part]) {
                let size = sets[item % 64].shared(&node.open);
                if size == 0 {
                    return None;
                }
                node.fragile[part] |= u64::from(size <= FRAGILE) << (item % 64);
                scarce[part] |= u64::from(size <= few) << (item % 64);
                least = least.min(size << 8 | (part << 6 | item) as u32);
            }
        }
        Some((Fork { item: least as usize % (64 * I), among: least >> 8 }, scarce))
    }
}
