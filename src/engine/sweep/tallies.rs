//! The uses of every tally, packed into one word.

use crate::cover::{Cover, Item};

pub(crate) struct Tallies {
    first_item: usize,
    /// Each tally's range, lowest bit and mask.
    fields: Vec<(Item, u32, u64)>,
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
        Some(Self { first_item: cover.cells, fields })
    }

    /// The word after one more use of each of `items`, unless that is one too many.
    #[inline]
    pub(crate) fn add(&self, mut word: u64, items: &[u32]) -> Option<u64> {
        for &item in items {
            let (range, shift, mask) = self.fields[item as usize - self.first_item];
            if word >> shift & mask == u64::from(range.max) {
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
