//! A sweep that counts.
//!
//! Once a layer is wide, all frontiers are spread over shards by their hash. Each thread takes one
//! shard of the present layer after another, and posts the children to theirs in batches. Sums and
//! minima do not depend on the order, so neither does the count or the work.

use std::hint::black_box;
use std::ops::Range;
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
use crate::engine::census::Census;
use crate::engine::counting::{Boxed, Counting, Pace};
use crate::support::{Error, Result, Watch, Work, parallel};

/// A narrower layer takes less time than starting threads.
const WIDE: usize = 1 << 13;
const SHARDS_PER_THREAD: usize = 8;
const MAX_SHARDS: usize = 256;
const BATCH_WORDS: usize = 1 << 11;
const MOST_GROWTH: f64 = 4.0;
/// To prepare a choice.
const STEPS_PER_WORD: usize = 16;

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
    allowance: Mutex<Allowance<'a>>,
}

struct Sweeping<'a, B> {
    waiting: Waiting<'a>,
    choices: Choices<'a, B>,
    outbox: Vec<Vec<u64>>,
    /// The first option of each layer that is still to come, the next one last.
    starts: Vec<usize>,
    /// The tables of the present layer, each with the records that are still to be expanded.
    parents: Vec<(Table, Range<usize>)>,
    threads: usize,
    steps_per_parent: usize,
    /// For each thread, and a little higher where the layers before took more.
    work_per_layer: f64,
    /// How many times more that is than for the layer before, if that is likely to go on.
    growth: f64,
}

pub(super) fn start<'a, B: Bits + 'a>(sweep: &'a Sweep, census: Census<'a>) -> Result<Boxed<'a>> {
    Ok(Box::new(sweeping::<B>(sweep, census)?))
}

pub(super) fn at_stops<B: Bits>(
    sweep: &Sweep,
    census: Census,
    mut stops: &[usize],
    counts: &mut Vec<BigUint>,
) -> Result<()> {
    let mut sweeping = sweeping::<B>(sweep, census)?;
    while let Some(start) = sweeping.starts.pop() {
        sweeping.open(start)?;
        while let Some(later) = stops.strip_prefix(&[start]) {
            let records = sweeping.parents.iter().flat_map(|(table, _)| table.records());
            let open = records.filter(|record| record[0] & 1 == 0);
            counts.push(open.map(|record| sweeping.waiting.count_of(record)).sum());
            stops = later;
        }
        while !sweeping.parents.is_empty() {
            sweeping.step(Work::ENDLESS)?;
        }
    }
    counts.push(sweeping.total());
    Ok(())
}

fn sweeping<'a, B: Bits>(sweep: &'a Sweep, census: Census<'a>) -> Result<Sweeping<'a, B>> {
    let Census { target, watch, .. } = census;
    let budget = sweep.weights.budget(target);
    let key = sweep.words() + usize::from(sweep.cover.items.len() > sweep.cover.cells);
    let head = key + usize::from(budget > 0);
    // As a part of the key, the waste keeps lesser solutions apart from the best.
    let layout = Layout { key: if census.is_floor { head } else { key }, head };
    let (bytes, allowance) = (AtomicUsize::new(0), Mutex::new(Allowance::new(watch)));
    let shards = vec![Mutex::default()];
    let waiting = Waiting { sweep, budget, layout, waste_at: key, watch, shards, bytes, allowance };
    let (root, mut outbox) = (sweep.root::<B>(), vec![Vec::new()]);
    if root.waste <= budget {
        waiting.post(&mut outbox, &root, 0, &[1]);
        waiting.deliver(0, &mut outbox[0], layout.head + 1)?;
    }
    let starts = (0..sweep.layer_of.len()).filter(|&at| sweep.layer_of[at] as usize == at);
    Ok(Sweeping {
        waiting,
        choices: Choices::<B>::new(sweep),
        outbox,
        starts: starts.rev().collect(),
        parents: Vec::new(),
        threads: 1,
        steps_per_parent: 0,
        work_per_layer: 0.0,
        growth: 1.0,
    })
}

impl<B: Bits> Counting for Sweeping<'_, B> {
    fn step(&mut self, work: Work) -> Result<Pace> {
        if self.parents.is_empty() {
            return match self.starts.pop() {
                Some(start) => self.open(start).map(Pace::Went),
                None => Ok(Pace::Counted(self.total())),
            };
        }
        let Self { waiting, choices, outbox, .. } = self;
        let quota = (work.times(64).0 / Work::steps(64 * self.steps_per_parent).0) as usize + 1;
        let parents = Mutex::new(&mut self.parents);
        let serve = |outbox: &mut [Vec<u64>]| {
            let mut done = 0;
            while done < quota
                && let Some((table, Range { start, end })) = { lock(&parents).pop() }
            {
                let stop = end.min(start + (quota - done));
                expand(waiting, choices, &table, start..stop, outbox)
                    .inspect_err(|_| lock(&parents).clear())?;
                done += stop - start;
                if stop < end {
                    lock(&parents).push((table, stop..end));
                } else {
                    waiting.bytes.fetch_sub(table.bytes(), Ordering::Relaxed);
                }
            }
            Ok(done)
        };
        let done = match self.threads {
            1 => serve(outbox)?,
            threads => {
                let ends = parallel::on_threads(threads, |_| serve(&mut outbox.clone()));
                ends.into_iter().sum::<Result<usize>>()? / threads
            }
        };
        Ok(Pace::Went(Work::steps(done * self.steps_per_parent)))
    }

    /// Preparing a layer takes some words for each of its options.
    fn price(&self) -> Work {
        let sweep = self.waiting.sweep;
        let options = match self.starts[..] {
            _ if !self.parents.is_empty() => 0,
            [.., after, next] => after - next,
            [last] => sweep.layer_of.len() - last,
            [] => 0,
        };
        Work::steps(options * STEPS_PER_WORD * (sweep.words() + 4))
    }

    /// Layers narrow towards the end, so half of the rest count.
    fn forecast(&self) -> f64 {
        self.work_per_layer * (1.0 + self.growth.powi(2) * self.starts.len() as f64 / 2.0)
    }
}

impl<B: Bits> Sweeping<'_, B> {
    /// Makes the layer that starts at option `start` the present one.
    fn open(&mut self, start: usize) -> Result<Work> {
        let Self { waiting, choices, .. } = self;
        let Waiting { sweep, budget, watch, .. } = *waiting;
        let mut layer = waiting.take(start);
        let size: usize = layer.iter().map(Table::len).sum();
        if size == 0 {
            return Ok(Work(1));
        } else if size >= WIDE && waiting.shards.len() == 1 {
            lock(&waiting.shards[0]).insert(start, layer.swap_remove(0));
            waiting.spread();
            layer = waiting.take(start);
            self.outbox.resize_with(waiting.shards.len(), Vec::new);
        }
        choices.prepare(start, extremes(sweep, &layer), watch)?;
        let (sample, mut steps) = (size.div_ceil(64).min(64), 0);
        for record in layer.iter().flat_map(Table::records).take(sample) {
            watch.check()?;
            let parent = waiting.state::<B>(record);
            let follow = |choice| choices.follow(&parent, choice, &sweep.tallies, budget);
            let children = choices.choices.iter().filter_map(follow).count();
            steps += choices.choices.len()
                + (children + 1) * (6 * sweep.words() + 2 * record.len() + 28);
        }
        self.steps_per_parent = steps / sample;
        self.threads = watch.threads.min(layer.len()).min(2 * size / WIDE).max(1);
        let whole = |table: Table| {
            let all = 0..table.len();
            (table, all)
        };
        self.parents.extend(layer.into_iter().map(whole));
        let work = Work::steps(choices.choices.len() * STEPS_PER_WORD * (sweep.words() + 4));
        let rest = Work::steps(size * self.steps_per_parent / self.threads);
        let (own, before) = ((work + rest).0 as f64, self.work_per_layer);
        // Frontiers that differ in their pieces never merge, so only those keep up their growth.
        let may_grow = before > 0.0 && sweep.cover.items.len() > sweep.cover.cells;
        self.growth = if may_grow { (own / before).clamp(1.0, MOST_GROWTH) } else { 1.0 };
        self.work_per_layer = own.max(0.7 * before);
        Ok(work)
    }

    fn total(&self) -> BigUint {
        let Waiting { sweep, budget, layout, waste_at, .. } = self.waiting;
        let (mut least, mut solutions) = (budget, BigUint::ZERO);
        for record in self.waiting.take(sweep.layer_of.len()).iter().flat_map(Table::records) {
            let state = self.waiting.state::<B>(record);
            let Some(waste) = sweep.idle_weight(state.tallies).map(|idle| idle + state.waste)
            else {
                continue;
            };
            if waste < least && layout.key == waste_at {
                (least, solutions) = (waste, BigUint::ZERO);
            }
            if waste <= least {
                solutions += self.waiting.count_of(record);
            }
        }
        solutions
    }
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

/// Sends on the children of some of `parents`. `outbox` has an empty batch for each shard.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2"))]
fn expand<B: Bits>(
    waiting: &Waiting<'_>,
    choices: &Choices<'_, B>,
    parents: &Table,
    some: Range<usize>,
    outbox: &mut [Vec<u64>],
) -> Result<()> {
    let &Waiting { sweep, budget, layout, watch, .. } = waiting;
    let mut stride = 0;
    for (index, record) in parents.records().skip(some.start).take(some.len()).enumerate() {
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

    fn count_of(&self, record: &[u64]) -> BigUint {
        let halves = record[self.layout.head..].iter().flat_map(|&w| [w as u32, (w >> 32) as u32]);
        BigUint::new(halves.collect())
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
            lock(&self.allowance).resize(all, growing * largest)?;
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
