//! The uses of every tally, packed into one word.

use std::cmp::Reverse;

use itertools::Itertools;

use crate::cover::{Cover, Item};
use crate::support::{Error, Result};

#[derive(Default)]
pub(super) struct Tallies {
    first_item: usize,
    /// Each tally's range, lowest bit and mask.
    fields: Vec<(Item, u32, u64)>,
    /// For each tally, the bits of another one and their value once that is used up. It waits for that.
    waits_for: Vec<(u64, u64)>,
}

impl Tallies {
    /// Refuses a cover that no sweep can express.
    pub(super) fn new(cover: &Cover) -> Result<Self> {
        let refusal = |obstacle| {
            Error::Unsupported(format!(
                "the frontier engine cannot track {obstacle}; sat and dlx can"
            ))
        };
        if !cover.tints.is_empty() {
            return Err(refusal("colours"));
        }
        let (mut fields, mut used) = (Vec::new(), 0);
        for &item in &cover.items[cover.cells..] {
            let bits = item.max.max(1).ilog2() + 1;
            fields.push((item, used, (1 << bits) - 1));
            used += bits;
            if used > u64::BITS {
                return Err(refusal("this many limited pieces"));
            }
        }
        Ok(Self { first_item: cover.cells, waits_for: vec![(0, 0); fields.len()], fields })
    }

    pub(super) fn is_empty(&self) -> bool {
        self.fields.is_empty()
    }

    /// Pieces that fit the same places are then used from the most valuable down. That loses
    /// solutions, but no value.
    pub(super) fn put_in_order(&mut self, cover: &Cover) {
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
                let places =
                    users.iter().map(|&it| cover.cells_of(it)).sorted_unstable().collect_vec();
                kinds.push((places, range.min == 0, Reverse(value), index));
            }
        }
        kinds.sort_unstable();
        for pair in kinds.windows(2).filter(|pair| pair[0].0 == pair[1].0) {
            let (range, shift, mask) = self.fields[pair[0].3];
            self.waits_for[pair[1].3] = (mask << shift, u64::from(range.max) << shift);
        }
    }

    /// The word after one more use of each of `items`, unless that is one too many.
    #[inline(always)]
    pub(super) fn add(&self, mut word: u64, items: &[u32]) -> Option<u64> {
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
    pub(super) fn read(&self, word: u64) -> impl Iterator<Item = (Item, u32)> {
        self.fields.iter().map(move |&(item, shift, mask)| (item, (word >> shift & mask) as u32))
    }
}
