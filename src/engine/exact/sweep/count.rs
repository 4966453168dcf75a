//! The main loop of a sweep that counts.
//!
//! Once a layer is wide, all frontiers are spread over shards by their hash. Each thread takes one
//! shard of the present layer after another, and posts the children to theirs in batches. Sums and
//! minima do not depend on the order, so neither does the count or the work.

use std::hint::black_box;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use multiversion::multiversion;
use num_bigint::BigUint;
use rustc_hash::FxHashMap;

use super::Sweep;
use super::allowance::{Allowance, STEP_BYTES};
use super::bits::{Bits, hash};
use super::choices::{Choices, State};
use super::table::{Layout, Table};
use crate::support::{Error, Result, Watch, Work, parallel};

/// A narrower layer takes less time than starting threads.
const WIDE: usize = 1 << 13;
const SHARDS_PER_THREAD: usize = 8;
const MAX_SHARDS: usize = 256;
const BATCH_WORDS: usize = 1 << 11;

/// A table for each layer that has frontiers, by its first option.
type Shard = FxHashMap<usize, Table>;

struct Waiting<'a> {
    sweep: &'a Sweep<'a>,
    budget: i64,
    layout: Layout,
    /// The word of a record that holds its waste, if any is allowed.
    waste_at: usize,
    watch: &'a Watch,
    /// A power of two of them.
    shards: Vec<Mutex<Shard>>,
    /// What all tables take, those of the present layer too.
    bytes: AtomicUsize,
    allowance: Mutex<Allowance>,
}

pub(super) fn count<B: Bits>(
    sweep: &Sweep,
    budget: i64,
    only_best: bool,
    width: usize,
    watch: &Watch,
) -> Result<Result<BigUint, Work>> {
    let key = sweep.words() + usize::from(sweep.cover.items.len() > sweep.cover.cells);
    let head = key + usize::from(budget > 0);
    // As a part of the key, the waste keeps lesser solutions apart from the best.
    let layout = Layout { key: if only_best { key } else { head }, head };
    let (bytes, allowance) = Default::default();
    let shards = vec![Mutex::default()];
    let mut waiting =
        Waiting { sweep, budget, layout, waste_at: key, watch, shards, bytes, allowance };
    let (root, mut outbox) = (sweep.root::<B>(), vec![Vec::new()]);
    if root.waste <= budget {
        waiting.post(&mut outbox, &root, 0, &[1]);
        waiting.deliver(0, &mut outbox[0], layout.head + 1)?;
    }

    let (mut choices, mut work) = (Choices::<B>::new(sweep), Work(0));
    let end = sweep.layer_of.len();
    for start in (0..end).filter(|&start| sweep.layer_of[start] as usize == start) {
        let mut layer = waiting.take(start);
        let size: usize = layer.iter().map(Table::len).sum();
        if size == 0 {
            continue;
        } else if size > width {
            return Ok(Err(work));
        }
        work.0 += size as u64;
        watch.check()?;
        if size >= WIDE && waiting.shards.len() == 1 {
            lock(&waiting.shards[0]).insert(start, layer.swap_remove(0));
            waiting.spread();
            layer = waiting.take(start);
            outbox.resize_with(waiting.shards.len(), Vec::new);
        }
        choices.prepare(start, extremes(sweep, &layer));
        watch.spend(cost(&waiting, &choices, &layer));
        watch.check()?;
        let threads = watch.threads.min(layer.len()).min(2 * size / WIDE);
        let parents = Mutex::new(layer);
        let serve = |outbox: &mut [Vec<u64>]| {
            let mut tables = std::iter::from_fn(|| lock(&parents).pop());
            tables
                .try_for_each(|table| expand(&waiting, &choices, table, outbox))
                .inspect_err(|_| lock(&parents).clear())
        };
        if threads <= 1 {
            serve(&mut outbox)?;
        } else {
            let ends = parallel::on_threads(threads, |_| serve(&mut outbox.clone()));
            ends.into_iter().collect::<Result<()>>()?;
        }
    }

    let (mut least, mut solutions) = (budget, BigUint::ZERO);
    for record in waiting.take(end).iter().flat_map(Table::records) {
        let state = waiting.state::<B>(record);
        let Some(waste) = sweep.idle_weight(state.tallies).map(|idle| idle + state.waste) else {
            continue;
        };
        if waste < least && only_best {
            (least, solutions) = (waste, BigUint::ZERO);
        }
        if waste <= least {
            let halves = record[layout.head..].iter().flat_map(|&w| [w as u32, (w >> 32) as u32]);
            solutions += BigUint::new(halves.collect());
        }
    }
    Ok(Ok(solutions))
}

/// About the work of expanding a layer, from the children of a few of its frontiers.
fn cost<B: Bits>(waiting: &Waiting, choices: &Choices<B>, layer: &[Table]) -> Work {
    let (Waiting { sweep, budget, .. }, size) =
        (waiting, layer.iter().map(Table::len).sum::<usize>());
    let children = |record: &[u64]| {
        let parent = waiting.state::<B>(record);
        let follow = |choice| choices.follow(&parent, choice, &sweep.tallies, *budget);
        choices.choices.iter().filter_map(follow).count()
    };
    let sample = layer.iter().flat_map(Table::records).take(size.div_ceil(64).min(64));
    let (parents, children) = sample.map(children).fold((0, 0), |(n, all), own| (n + 1, all + own));
    let per_child = 8 * (sweep.words() + 4);
    Work::steps(size * (choices.choices.len() + (children + parents) * per_child / parents))
}

/// The options that some frontier of the layer blocks, and those that all do.
fn extremes<B: Bits>(sweep: &Sweep, layer: &[Table]) -> (B, B) {
    let words = sweep.words();
    let (mut ever, mut always) = (B::zero(words), B::zero(words));
    always.as_mut()[..words].fill(u64::MAX);
    for table in layer {
        for record in table.records() {
            let both = ever.as_mut().iter_mut().zip(always.as_mut());
            for ((ever, always), word) in both.zip(&record[..words]) {
                (*ever, *always) = (*ever | word, *always & word);
            }
        }
    }
    (ever, always)
}

/// Sends on the children of all `parents`. `outbox` has an empty batch for each shard.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2"))]
fn expand<B: Bits>(
    waiting: &Waiting<'_>,
    choices: &Choices<'_, B>,
    parents: Table,
    outbox: &mut [Vec<u64>],
) -> Result<()> {
    let &Waiting { sweep, budget, layout, watch, .. } = waiting;
    let mut stride = 0;
    for (index, record) in parents.records().enumerate() {
        watch.check_at((index + 1) * sweep.check_stride - 1)?;
        stride = record.len();
        let parent = waiting.state::<B>(record);
        for choice in &choices.choices {
            if let Some((child, next)) = choices.follow(&parent, choice, &sweep.tallies, budget) {
                let shard = waiting.post(outbox, &child, next, &record[layout.head..]);
                if outbox[shard].len() >= BATCH_WORDS {
                    waiting.deliver(shard, &mut outbox[shard], stride)?;
                }
            }
        }
    }
    for (shard, batch) in outbox.iter_mut().enumerate().filter(|(_, batch)| !batch.is_empty()) {
        waiting.deliver(shard, batch, stride)?;
    }
    waiting.bytes.fetch_sub(parents.bytes(), Ordering::Relaxed);
    Ok(())
}

impl Waiting<'_> {
    #[inline(always)]
    fn state<B: Bits>(&self, record: &[u64]) -> State<B> {
        let (words, key, head) = (self.sweep.words(), self.waste_at, self.layout.head);
        let mut blocked = B::zero(words);
        for (at, word) in blocked.as_mut().iter_mut().enumerate() {
            *word = if at < words { record[at] } else { 0 };
        }
        let tallies = if key > words { record[words] } else { 0 };
        State { blocked, tallies, waste: if head > key { record[key] as i64 } else { 0 } }
    }

    /// Appends a word with the layer and the hash, and the record, to the batch that it returns.
    #[inline(always)]
    fn post<B: Bits>(
        &self,
        outbox: &mut [Vec<u64>],
        state: &State<B>,
        layer: usize,
        count: &[u64],
    ) -> usize {
        let (words, key, head) = (self.sweep.words(), self.waste_at, self.layout.head);
        let (blocked, tallies) = (&state.blocked.as_ref()[..words], [state.tallies]);
        let mut hash = hash(&tallies[..key - words], hash(blocked, 0));
        if self.layout.key > key {
            hash = super::bits::hash(&[state.waste as u64], hash);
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
    fn deliver(&self, shard: usize, batch: &mut Vec<u64>, stride: usize) -> Result<()> {
        let mut shard = lock(&self.shards[shard]);
        let bytes = |shard: &Shard| shard.values().map(Table::bytes).sum::<usize>();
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
        if shard.values().any(|table| table.len() > Table::MAX_LEN) {
            return Err(Error::TooLarge("the frontiers are too many to number".into()));
        }
        // A table that widens can give back its spare room, so the change may be negative.
        let growth = bytes(&shard).wrapping_sub(before);
        let earlier = self.bytes.fetch_add(growth, Ordering::Relaxed);
        let all = earlier.wrapping_add(growth);
        if all / STEP_BYTES > earlier / STEP_BYTES {
            let largest = shard.values().map(Table::bytes).max().unwrap_or(0);
            let growing = self.watch.threads.min(self.shards.len());
            lock(&self.allowance).resize(all, growing * largest, self.watch)?;
        }
        Ok(())
    }

    /// The tables of the layer that starts at option `start`.
    fn take(&self, start: usize) -> Vec<Table> {
        let close = |mut table: Table| {
            let before = table.bytes();
            table.close();
            self.bytes.fetch_sub(before - table.bytes(), Ordering::Relaxed);
            table
        };
        self.shards.iter().filter_map(|shard| lock(shard).remove(&start)).map(close).collect()
    }

    /// Turns the one shard into many. That helps one thread too: it frees a layer bit by bit.
    fn spread(&mut self) {
        let only = std::mem::take(&mut *lock(&self.shards[0]));
        let shards = (SHARDS_PER_THREAD * self.watch.threads.min(MAX_SHARDS)).min(MAX_SHARDS);
        self.shards.resize_with(shards.next_power_of_two(), Mutex::default);
        for (layer, table) in only {
            for record in table.records() {
                let hash = hash(&record[..self.layout.key], 0);
                let mut shard = lock(&self.shards[self.shard_of(hash)]);
                let table = shard.entry(layer).or_insert_with(|| Table::new(self.layout));
                table.add(record, hash as u32);
            }
        }
        let bytes = |shard| lock::<Shard>(shard).values().map(Table::bytes).sum::<usize>();
        self.bytes = AtomicUsize::new(self.shards.iter().map(bytes).sum());
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
