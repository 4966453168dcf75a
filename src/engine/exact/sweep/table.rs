//! Frontiers with their counts, in which equal frontiers merge as they arrive.
//!
//! A record is a run of words: the key, the waste if any is allowed, and the count from its lowest
//! word up. All counts of a table get another word when one of them needs it.

use crate::engine::exact::bits::Bits;

/// What comes before the count in a record.
#[derive(Clone, Copy)]
pub(super) struct Layout {
    /// The words of the blocked options, and one for the tallies if there are any.
    pub(super) key: usize,
    /// The same with the waste.
    pub(super) head: usize,
}

pub(super) struct Table {
    layout: Layout,
    /// The words of a record.
    pub(super) stride: usize,
    pub(super) len: usize,
    words: Vec<u64>,
    /// 0, or a record's number from 1. The bits that no number needs hold some of its hash, so that
    /// most misses never touch a record.
    slots: Vec<u32>,
}

impl Table {
    /// Slots have 32 bits, so callers stop well before they run out.
    pub(super) const MAX_LEN: usize = 1 << 30;

    pub(super) fn new(layout: Layout) -> Self {
        Self { layout, stride: layout.head + 1, len: 0, words: Vec::new(), slots: Vec::new() }
    }

    pub(super) fn bytes(&self) -> usize {
        8 * self.words.capacity() + 4 * self.slots.capacity()
    }

    pub(super) fn records(&self) -> std::slice::ChunksExact<'_, u64> {
        self.words.chunks_exact(self.stride)
    }

    /// Frees what only [`Self::add`] needs, and returns its bytes.
    pub(super) fn close(&mut self) -> usize {
        4 * std::mem::take(&mut self.slots).capacity()
    }

    /// The number of the record in the first slot for `hash`, or 0.
    #[inline(always)]
    pub(super) fn first_guess(&self, hash: u32) -> usize {
        let mask = self.slots.len().wrapping_sub(1);
        self.slots.get(hash as usize & mask).map_or(0, |&slot| slot as usize & mask)
    }

    /// Reads both ends of a record, only to bring it into the cache.
    #[inline(always)]
    pub(super) fn touch(&self, number: usize) -> u64 {
        let end = number.max(1) * self.stride;
        self.words[end - self.stride] ^ self.words[end - 1]
    }

    /// Of equal frontiers, only those that waste least are counted. `hash` is that of the key.
    #[inline(always)]
    pub(super) fn add(&mut self, record: &[u64], hash: u32) {
        if record.len() > self.stride {
            self.widen(record.len());
        }
        if 2 * self.len >= self.slots.len() {
            self.index();
        }
        let (Layout { key, head }, mask) = (self.layout, self.slots.len() - 1);
        let (mut slot, tag) = (hash as usize & mask, hash & !(mask as u32));
        while self.slots[slot] != 0 {
            let number = (self.slots[slot] ^ tag) as usize;
            slot = (slot + 1) & mask;
            if number > mask {
                continue;
            }
            let old = &mut self.words[(number - 1) * self.stride..][..self.stride];
            if !old[..key].iter().zip(record).all(|(a, b)| a == b) {
                continue;
            }
            if head > key && record[key] != old[key] {
                if (record[key] as i64) > old[key] as i64 {
                    return;
                }
                old[key] = record[key];
                old[head..].fill(0);
            }
            let mut carry = 0;
            for (at, word) in old.iter_mut().enumerate().skip(head) {
                let sum = u128::from(*word) + u128::from(*record.get(at).unwrap_or(&0)) + carry;
                (*word, carry) = (sum as u64, sum >> 64);
            }
            if carry != 0 {
                self.widen(self.stride + 1);
                self.words[number * self.stride - 1] = 1;
            }
            return;
        }
        self.len += 1;
        self.slots[slot] = tag | self.len as u32;
        if self.words.capacity() - self.words.len() < self.stride {
            self.words.reserve_exact((self.len / 2 + 16) * self.stride);
        }
        self.words.extend_from_slice(record);
        self.words.resize(self.len * self.stride, 0);
    }

    #[cold]
    fn widen(&mut self, stride: usize) {
        let mut words = vec![0; self.len * stride];
        for (new, old) in words.chunks_exact_mut(stride).zip(self.records()) {
            new[..old.len()].copy_from_slice(old);
        }
        (self.words, self.stride) = (words, stride);
    }

    #[cold]
    fn index(&mut self) {
        let growth = if self.len < 1 << 14 { 8 } else { 4 };
        let mask = (growth * self.len).next_power_of_two().max(32) - 1;
        self.close();
        let mut slots = vec![0; mask + 1];
        for (record, number) in self.records().zip(1..) {
            let hash = record[..self.layout.key].digest(0) as u32;
            let mut slot = hash as usize & mask;
            while slots[slot] != 0 {
                slot = (slot + 1) & mask;
            }
            slots[slot] = hash & !(mask as u32) | number;
        }
        self.slots = slots;
    }
}
