//! A sweep that counts.
//!
//! Once a layer is wide, all frontiers are spread over shards by their hash. Each thread takes one
//! shard of the present layer after another, and posts the children to theirs in batches. Sums and
//! minima do not depend on the order, so neither does the count or the work.

use std::ops::Range;
use std::sync::Mutex;
use std::sync::atomic::Ordering;

use multiversion::multiversion;
use num_bigint::BigUint;

use super::choices::Choices;
use super::table::Table;
use super::waiting::{WIDE, Waiting};
use super::{Sweep, Window, sized};
use crate::engine::census::Census;
use crate::engine::counting::{Boxed, Counting, Pace};
use crate::support::{Result, Work, lock, parallel};

const BATCH_WORDS: usize = 1 << 11;
/// Frontiers that differ in their pieces never merge. Others multiply until a whole window has passed.
const MOST_GROWTH_WITH_PIECES: f64 = 4.0;
const MOST_EARLY_GROWTH: f64 = 1.8;
/// To prepare a choice.
const STEPS_PER_WORD: usize = 16;

struct Sweeping<'a, B> {
    waiting: Waiting<'a>,
    choices: Choices<'a, B>,
    /// The first option of each layer that is still to come, the next one last.
    starts: Vec<usize>,
    /// The tables of the present layer, each with the records that are still to be expanded.
    parents: Vec<(Range<usize>, Table)>,
    threads: usize,
    steps_per_parent: usize,
    /// For each thread, and a little higher where the layers before took more.
    work_per_layer: f64,
    /// How many times more that is than for the layer before, if that is likely to go on.
    growth: f64,
}

impl Sweep<'_> {
    /// Starts to count the solutions of `census`.
    pub(crate) fn counting(census: Census<'_>) -> Result<Boxed<'_>> {
        drop(census.watch.claim(2 * census.cover.bytes(), "the sweep")?);
        let sweep = Sweep::new(census.cover, census.weights)?;
        sized!(boxed, sweep.words())(sweep, census)
    }

    /// Appends to `counts` the ways to reach each of `stops` with it open, and then the solutions.
    /// Each stop is the first option of its anchor.
    pub(crate) fn count_at_stops(
        self,
        census: Census,
        stops: &[usize],
        counts: &mut Vec<BigUint>,
    ) -> Result<()> {
        sized!(at_stops, self.words())(self, census, stops, counts)
    }
}

fn boxed<'a, B: Window>(sweep: Sweep<'a>, census: Census<'a>) -> Result<Boxed<'a>> {
    Ok(Box::new(Sweeping::<B>::new(sweep, census)?))
}

fn at_stops<B: Window>(
    sweep: Sweep,
    census: Census,
    mut stops: &[usize],
    counts: &mut Vec<BigUint>,
) -> Result<()> {
    let mut sweeping = Sweeping::<B>::new(sweep, census)?;
    while let Some(start) = sweeping.starts.pop() {
        sweeping.open(start)?;
        while let Some(later) = stops.strip_prefix(&[start]) {
            let records = sweeping.parents.iter().flat_map(|(_, table)| table.records());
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

impl<B: Window> Counting for Sweeping<'_, B> {
    fn step(&mut self, work: Work) -> Result<Pace> {
        if self.parents.is_empty() {
            return match self.starts.pop() {
                Some(start) => self.open(start).map(Pace::Went),
                None => Ok(Pace::Counted(self.total())),
            };
        }
        let Self { waiting, choices, threads, .. } = self;
        let quota = (work.times(64).0 / Work::steps(64 * self.steps_per_parent).0) as usize + 1;
        let parents = Mutex::new(&mut self.parents);
        let serve = |_| {
            let (mut done, outbox) = (0, &mut waiting.outbox());
            while done < quota
                && let Some((Range { start, end }, table)) = { lock(&parents).pop() }
            {
                let stop = end.min(start + (quota - done));
                expand(waiting, choices, &table, start..stop, outbox)
                    .inspect_err(|_| lock(&parents).clear())?;
                done += stop - start;
                if stop < end {
                    lock(&parents).push((stop..end, table));
                } else {
                    waiting.bytes.fetch_sub(table.bytes(), Ordering::Relaxed);
                }
            }
            Ok(done)
        };
        let done =
            parallel::on_threads(*threads, serve).into_iter().sum::<Result<usize>>()? / *threads;
        Ok(Pace::Went(Work::steps(done * self.steps_per_parent)))
    }

    fn price(&self) -> Work {
        let options = match self.starts[..] {
            _ if !self.parents.is_empty() => 0,
            [.., after, next] => after - next,
            [last] => self.choices.sweep.layer_of.len() - last,
            [] => 0,
        };
        self.work_to_prepare(options)
    }

    /// Layers narrow towards the end, so half of the rest count.
    fn forecast(&self) -> f64 {
        self.work_per_layer * (1.0 + self.growth.powi(2) * self.starts.len() as f64 / 2.0)
    }
}

impl<'a, B: Window> Sweeping<'a, B> {
    fn new(sweep: Sweep<'a>, census: Census<'a>) -> Result<Self> {
        let (waiting, root) = (Waiting::new(sweep.words(), census), sweep.root::<B>());
        if root.waste <= waiting.budget {
            let outbox = &mut waiting.outbox();
            waiting.post(outbox, &root, 0, &[1]);
            waiting.deliver(0, &mut outbox[0], waiting.layout.head + 1)?;
        }
        Ok(Self {
            waiting,
            starts: sweep.starts(),
            choices: Choices::new(sweep),
            parents: Vec::new(),
            threads: 1,
            steps_per_parent: 0,
            work_per_layer: 0.0,
            growth: 1.0,
        })
    }

    fn work_to_prepare(&self, choices: usize) -> Work {
        Work::steps(choices * STEPS_PER_WORD * (self.waiting.words + 4))
    }

    /// Makes the layer that starts at option `start` the present one.
    fn open(&mut self, start: usize) -> Result<Work> {
        let Self { waiting, choices, .. } = self;
        let Waiting { words, budget, watch, .. } = *waiting;
        let layer = waiting.take(start);
        let size: usize = layer.iter().map(|table| table.len).sum();
        if size == 0 {
            return Ok(Work(1));
        }
        let records = || layer.iter().flat_map(Table::records);
        choices.prepare(start, records().map(|record| &record[..words]), watch)?;
        let (sample, mut steps) = (size.div_ceil(64).min(64), 0);
        for record in records().take(sample) {
            watch.check()?;
            let parent = waiting.state::<B>(record);
            let follow = |choice| choices.follow(&parent, choice, 0, budget);
            let children = choices.choices.iter().filter_map(follow).count();
            steps += choices.choices.len() + (children + 1) * (6 * words + 2 * record.len() + 28);
        }
        self.steps_per_parent = steps / sample;
        self.threads = watch.threads.min(layer.len()).min(2 * size / WIDE).max(1);
        self.parents.extend(layer.into_iter().map(|table| (0..table.len, table)));
        let work = self.work_to_prepare(self.choices.choices.len());
        let rest = Work::steps(size * self.steps_per_parent / self.threads);
        let (own, before) = ((work + rest).0 as f64, self.work_per_layer);
        let sweep = &self.choices.sweep;
        let most = match sweep.cover.items.len() > sweep.cover.cells {
            true => MOST_GROWTH_WITH_PIECES,
            false if start < sweep.reach => MOST_EARLY_GROWTH,
            false => 1.0,
        };
        self.growth = if before > 0.0 { (own / before).clamp(1.0, most) } else { 1.0 };
        self.work_per_layer = own.max(0.7 * before);
        Ok(work)
    }

    fn total(&mut self) -> BigUint {
        let (Self { waiting, choices, .. }, mut solutions) = (self, BigUint::ZERO);
        let mut least = waiting.budget;
        for record in waiting.take(choices.sweep.layer_of.len()).iter().flat_map(Table::records) {
            let Some(waste) = choices.sweep.final_waste(&waiting.state::<B>(record)) else {
                continue;
            };
            if waste < least && waiting.layout.key == waiting.waste_at {
                (least, solutions) = (waste, BigUint::ZERO);
            }
            if waste <= least {
                solutions += waiting.count_of(record);
            }
        }
        solutions
    }
}

/// Sends on the children of some of `parents`. `outbox` has an empty batch for each shard.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2"))]
fn expand<B: Window>(
    waiting: &Waiting<'_>,
    choices: &Choices<'_, B>,
    parents: &Table,
    some: Range<usize>,
    outbox: &mut [Vec<u64>],
) -> Result<()> {
    let &Waiting { budget, layout, watch, .. } = waiting;
    let stride = parents.stride;
    for (index, record) in parents.records().skip(some.start).take(some.len()).enumerate() {
        choices.check_at(index, watch)?;
        let parent = waiting.state::<B>(record);
        // In memory it stays whole. Otherwise the compiler splits it into words, and uses no vectors.
        let parent = std::hint::black_box(&parent);
        for choice in &choices.choices {
            if let Some((child, next)) = choices.follow(parent, choice, 0, budget) {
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
