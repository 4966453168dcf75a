//! The frontiers of a count that wait in later layers, spread over shards by their hash.

use std::hint::black_box;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};

use num_bigint::BigUint;
use rustc_hash::FxHashMap;

use super::Window;
use super::allowance::{Allowance, STEP_BYTES};
use super::choices::State;
use super::table::{Layout, Table};
use crate::engine::census::Census;
use crate::engine::exact::bits::Bits;
use crate::support::{Error, Result, Watch, lock};

/// A narrower layer takes less time than starting threads.
pub(super) const WIDE: usize = 1 << 13;
const SHARDS_PER_THREAD: usize = 8;
const MAX_SHARDS: usize = 256;

/// A table for each layer that has frontiers, by its first option.
type Shard = FxHashMap<usize, Table>;

pub(super) struct Waiting<'a> {
    /// Those of a record that hold its blocked options.
    pub(super) words: usize,
    pub(super) budget: i64,
    pub(super) layout: Layout,
    /// The word of a record that holds its waste, if any is allowed.
    pub(super) waste_at: usize,
    pub(super) watch: &'a Watch,
    /// A power of two of them.
    shards: Vec<Mutex<Shard>>,
    /// What all tables take, those of the present layer too.
    pub(super) bytes: AtomicUsize,
    allowance: Mutex<Allowance<'a>>,
}

impl<'a> Waiting<'a> {
    pub(super) fn new(words: usize, census: Census<'a>) -> Self {
        let Census { cover, weights, target, is_floor, watch, .. } = census;
        let budget = weights.budget(target);
        let key = words + usize::from(cover.items.len() > cover.cells);
        let head = key + usize::from(budget > 0);
        // As a part of the key, the waste keeps lesser solutions apart from the best.
        let layout = Layout { key: if is_floor { head } else { key }, head };
        let (bytes, allowance) = (AtomicUsize::new(0), Mutex::new(Allowance::new(watch)));
        let shards = vec![Mutex::default()];
        Self { words, budget, layout, waste_at: key, watch, shards, bytes, allowance }
    }

    #[inline(always)]
    pub(super) fn state<B: Window>(&self, record: &[u64]) -> State<B> {
        let (words, key, head) = (self.words, self.waste_at, self.layout.head);
        let mut blocked = B::zero(words);
        for (at, word) in blocked.as_mut().iter_mut().enumerate() {
            *word = if at < words { record[at] } else { 0 };
        }
        let tallies = if key > words { record[words] } else { 0 };
        State { blocked, tallies, waste: if head > key { record[key] as i64 } else { 0 } }
    }

    pub(super) fn count_of(&self, record: &[u64]) -> BigUint {
        let halves = record[self.layout.head..].iter().flat_map(|&w| [w as u32, (w >> 32) as u32]);
        BigUint::new(halves.collect())
    }

    /// Appends a word with the layer and the hash, and the record, to the batch that it returns.
    #[inline(always)]
    pub(super) fn post<B: Window>(
        &self,
        outbox: &mut [Vec<u64>],
        state: &State<B>,
        layer: usize,
        count: &[u64],
    ) -> usize {
        let (words, key, head) = (self.words, self.waste_at, self.layout.head);
        let (blocked, tallies) = (&state.blocked.as_ref()[..words], [state.tallies]);
        let mut hash = tallies[..key - words].digest(blocked.digest(0));
        if self.layout.key > key {
            hash = [state.waste as u64].digest(hash);
        }
        let shard = self.shard_of(hash);
        let batch = &mut outbox[shard];
        batch.push((layer as u64) << 32 | u64::from(hash as u32));
        // A copy of fixed length needs no call.
        let length = batch.len() + words;
        batch.extend_from_slice(state.blocked.as_ref());
        batch.truncate(length);
        if key > words {
            batch.push(state.tallies);
        }
        if head > key {
            batch.push(state.waste as u64);
        }
        match count {
            [only] => batch.push(*only),
            _ => batch.extend_from_slice(count),
        }
        shard
    }

    #[inline(always)]
    fn shard_of(&self, hash: u64) -> usize {
        (hash >> 40) as usize & (self.shards.len() - 1)
    }

    /// Empties a batch whose records have `stride` words into its shard.
    pub(super) fn deliver(&self, shard: usize, batch: &mut Vec<u64>, stride: usize) -> Result<()> {
        let mut shard = lock(&self.shards[shard]);
        let before = bytes(&shard);
        if self.shards.len() > 1 {
            // Loads that decide no branch overlap, so these two passes wait for memory only once.
            let mut guesses = Vec::with_capacity(batch.len() / (1 + stride));
            guesses.extend(batch.chunks_exact(1 + stride).filter_map(|letter| {
                let table = shard.get(&((letter[0] >> 32) as usize))?;
                Some((table, table.first_guess(letter[0] as u32)))
            }));
            black_box(guesses.iter().fold(0, |sum, &(table, number)| sum ^ table.touch(number)));
        }
        for letter in batch.chunks_exact(1 + stride) {
            let table = shard.entry((letter[0] >> 32) as usize);
            table.or_insert_with(|| Table::new(self.layout)).add(&letter[1..], letter[0] as u32);
        }
        batch.clear();
        if shard.values().any(|table| table.len > Table::MAX_LEN) {
            return Err(Error::TooLarge("the frontiers are too many to number".into()));
        }
        // A table that widens can give back its spare room, so the change may be negative.
        let growth = bytes(&shard).wrapping_sub(before);
        let earlier = self.bytes.fetch_add(growth, Ordering::Relaxed);
        let all = earlier.wrapping_add(growth);
        if all / STEP_BYTES > earlier / STEP_BYTES {
            let largest = shard.values().map(Table::bytes).max().unwrap_or(0);
            let growing = self.watch.threads.min(self.shards.len());
            lock(&self.allowance).resize(all, growing * largest)?;
        }
        Ok(())
    }

    /// The tables of the layer that starts at option `start`. The first wide layer makes many shards.
    pub(super) fn take(&mut self, start: usize) -> Vec<Table> {
        if let [only] = &self.shards[..]
            && lock(only).get(&start).is_some_and(|table| table.len >= WIDE)
        {
            self.spread();
        }
        let mut layer = Vec::from_iter(self.shards.iter().filter_map(|it| lock(it).remove(&start)));
        *self.bytes.get_mut() -= layer.iter_mut().map(Table::close).sum::<usize>();
        layer
    }

    /// An empty batch for each shard.
    pub(super) fn outbox(&self) -> Vec<Vec<u64>> {
        vec![Vec::new(); self.shards.len()]
    }

    /// Turns the one shard into many. That helps one thread too: it frees a layer bit by bit.
    fn spread(&mut self) {
        let only = std::mem::take(&mut *lock(&self.shards[0]));
        let shards = (SHARDS_PER_THREAD * self.watch.threads.min(MAX_SHARDS)).min(MAX_SHARDS);
        self.shards.resize_with(shards.next_power_of_two(), Mutex::default);
        for (layer, table) in only {
            for record in table.records() {
                let hash = record[..self.layout.key].digest(0);
                let mut shard = lock(&self.shards[self.shard_of(hash)]);
                let table = shard.entry(layer).or_insert_with(|| Table::new(self.layout));
                table.add(record, hash as u32);
            }
        }
        self.bytes = AtomicUsize::new(self.shards.iter().map(|shard| bytes(&lock(shard))).sum());
    }
}

fn bytes(shard: &Shard) -> usize {
    shard.values().map(Table::bytes).sum()
}
