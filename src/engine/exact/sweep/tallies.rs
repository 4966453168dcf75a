//! The uses of every tally, packed into one word.

use std::cmp::Reverse;

use crate::cover::{Cover, Item};

#[derive(Clone, Default)]
pub(crate) struct Tallies {
    first_item: usize,
    /// Each tally's range, lowest bit and mask.
    fields: Vec<(Item, u32, u64)>,
    /// For each tally, the bits of another one and their value once that is used up. It waits for that.
    waits_for: Vec<(u64, u64)>,
}

impl Tallies {
    /// `None` if they need more than a word.
    pub(crate) fn new(cover: &Cover) -> Option<Self> {
        let mut fields = Vec::new();
        let mut used = 0;
        for &item in &cover.items[cover.cells..] {
            let bits = item.max.max(1).ilog2() + 1;
            fields.push((item, used, (1 << bits) - 1));
            used += bits;
            if used > u64::BITS {
                return None;
            }
        }
        Some(Self { first_item: cover.cells, waits_for: vec![(0, 0); fields.len()], fields })
    }

    /// The same tallies, where pieces that fit the same places are used from the most valuable
    /// down. That loses solutions, but no value.
    pub(crate) fn in_order(&self, cover: &Cover) -> Self {
        let mut kinds = Vec::new();
        for (index, &(range, ..)) in self.fields.iter().enumerate() {
            let users = &cover.users()[self.first_item + index];
            let Some(value) = users.first().map(|&option| cover.values[option as usize]) else {
                continue;
            };
            let is_plain = |&option: &u32| {
                cover.split(option).1.len() == 1 && cover.values[option as usize] == value
            };
            if users.iter().all(is_plain) && (range.min == 0 || range.min == range.max) {
                let mut places: Vec<&[u32]> =
                    users.iter().map(|&option| cover.cells_of(option)).collect();
                places.sort_unstable();
                kinds.push((places, range.min == 0, Reverse(value), index));
            }
        }
        kinds.sort_unstable();
        let mut ordered = self.clone();
        for pair in kinds.windows(2).filter(|pair| pair[0].0 == pair[1].0) {
            let (range, shift, mask) = self.fields[pair[0].3];
            ordered.waits_for[pair[1].3] = (mask << shift, u64::from(range.max) << shift);
        }
        ordered
    }

    /// The word after one more use of each of `items`, unless that is one too many.
    #[inline(always)]
    pub(crate) fn add(&self, mut word: u64, items: &[u32]) -> Option<u64> {
        for &item in items {
            let (range, shift, mask) = self.fields[item as usize - self.first_item];
            let (earlier, used_up) = self.waits_for[item as usize - self.first_item];
            if word >> shift & mask == u64::from(range.max) || word & earlier != used_up {
                return None;
            }
            word += 1 << shift;
        }
        Some(word)
    }

    /// Each tally's range and uses.
    pub(crate) fn read(&self, word: u64) -> impl Iterator<Item = (Item, u32)> {
        self.fields.iter().map(move |&(item, shift, mask)| (item, (word >> shift & mask) as u32))
    }

    pub(crate) fn are_met(&self, word: u64) -> bool {
        self.read(word).all(|(item, used)| used >= item.min)
    }
}
