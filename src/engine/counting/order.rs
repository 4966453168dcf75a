//! An order of the cells that keeps the front narrow, whatever order they came in.
//!
//! Each cell in turn settles all options that it still has. The front is the items that have both
//! settled options and others. A trial keeps a beginning or an end of the best order, and goes on
//! with the cell that widens the front least.

use std::collections::BTreeSet;
use std::sync::Mutex;

use super::subsets::{MAX_WIDTH, words_per_work};
use super::{Boxed, Counting, Pace};
use crate::bound::Weights;
use crate::cover::{Cover, Lists, Scan};
use crate::engine::census::Census;
use crate::support::{Random, Result, Watch, Work, lock};

/// Trials may take this share of the work of a table in the best order.
const TRIALS_SHARE: f64 = 0.1;
/// They end once so many, and twice as many as came before, have not halved that work.
const PATIENCE_FOR_SWEEP: usize = 8;
const PATIENCE_FOR_TABLE: usize = 200;
/// Trials seldom take more items than this off a front.
const HOPE: usize = 6;
/// A second sweep is worth its turns if a table in its order would be this many times quicker.
const WORTHWHILE_GAIN: f64 = 8.0;

#[derive(Default)]
pub(super) struct Order {
    /// Those that settle any option.
    cells: Vec<u32>,
    /// The options that each settles.
    pub(super) layers: Lists,
    /// The most items in a front.
    pub(super) width: usize,
    /// What a table over the subsets of each front reads and writes.
    words: f64,
    /// The work of that in the cover's own order.
    first_work: f64,
}

impl Order {
    fn work(&self) -> f64 {
        self.words / words_per_work(self.width)
    }

    /// The census's cover and weights in this order, if that is much better than their own.
    pub(super) fn apply(&self, census: Census) -> Result<Option<(Cover, Weights)>> {
        let Census { cover, weights, watch, .. } = census;
        if self.first_work <= WORTHWHILE_GAIN * self.work() {
            return Ok(None);
        }
        drop(watch.claim(3 * cover.bytes(), "the sweep")?);
        let mut in_a_row = cover.clone();
        in_a_row.sites = vec![[self.cells.len() as i32, 0, 0]; cover.cells];
        (0..).zip(&self.cells).for_each(|(rank, &cell)| in_a_row.sites[cell as usize][0] = rank);
        let (part, weights) =
            weights.rescanned(&in_a_row, Scan::narrow(in_a_row.extent()), watch)?;
        Ok(Some((part.cover, weights)))
    }
}

/// Counts things in time that grows with their number alone.
struct Marks {
    counts: Vec<u32>,
    members: Vec<u32>,
}

impl Marks {
    fn add(&mut self, members: &[u32]) {
        for &member in members {
            self.members.extend((self.counts[member as usize] == 0).then_some(member));
            self.counts[member as usize] += 1;
        }
    }

    /// Each member, and how often it was added.
    fn drain(&mut self) -> Vec<(u32, u32)> {
        let counted = |it: u32| (it, std::mem::take(&mut self.counts[it as usize]));
        self.members.drain(..).map(counted).collect()
    }
}

struct Trial<'a> {
    cover: &'a Cover,
    order: Order,
    is_settled: Vec<bool>,
    /// Each item's options that are not settled.
    left: Vec<u32>,
    front: usize,
    /// Cells near the front by their score, then by when they first had one.
    candidates: BTreeSet<(i64, usize, u32)>,
    scores: Vec<Option<(i64, usize, u32)>>,
    /// Between choices, the cells of the options that were settled since the last.
    marks: Marks,
    /// No earlier cell has an option left.
    first: usize,
}

impl<'a> Trial<'a> {
    fn new(cover: &'a Cover, beginning: impl IntoIterator<Item = u32>) -> Self {
        let mut trial = Self {
            cover,
            order: Order::default(),
            is_settled: vec![false; cover.option_count()],
            left: cover.users().iter().map(|users| users.len() as u32).collect(),
            front: 0,
            candidates: BTreeSet::new(),
            scores: vec![None; cover.cells],
            marks: Marks { counts: vec![0; cover.items.len()], members: Vec::new() },
            first: 0,
        };
        beginning.into_iter().for_each(|cell| trial.settle(cell));
        trial
    }

    /// Whether the front holds an item that has options left.
    fn holds(&self, item: u32) -> bool {
        (self.left[item as usize] as usize) < self.cover.users()[item].len()
    }

    fn settle(&mut self, cell: u32) {
        let (cover, states) = (self.cover, |items: usize| (items.min(900) as f64).exp2());
        let is_open =
            |option: &u32| !std::mem::replace(&mut self.is_settled[*option as usize], true);
        let layer = Vec::from_iter(cover.users()[cell].iter().copied().filter(is_open));
        if layer.is_empty() {
            return;
        }
        for &option in &layer {
            let known = cover.options[option].iter().filter(|&&item| self.holds(item)).count();
            self.order.words += states(self.front.saturating_sub(known));
            self.marks.add(cover.cells_of(option));
        }
        let mut gone = 0;
        for &item in layer.iter().flat_map(|&option| &cover.options[option]) {
            self.front += usize::from(!self.holds(item));
            self.left[item as usize] -= 1;
            gone += usize::from(self.left[item as usize] == 0);
        }
        let Order { cells, layers, width, words, .. } = &mut self.order;
        (*width, *words) = (self.front.max(*width), *words + states(self.front));
        cells.push(cell);
        layers.push(layer);
        self.front -= gone;
    }

    /// Marks the cells of the options that `cell` has left.
    fn gather(&mut self, cell: u32, steps: &mut usize, watch: &Watch) -> Result<()> {
        let (cover, before) = (self.cover, *steps);
        for &option in cover.users()[cell].iter().filter(|&&it| !self.is_settled[it as usize]) {
            self.marks.add(cover.cells_of(option));
            *steps += cover.options[option].len();
        }
        *steps += 8 + cover.users()[cell].len();
        if before >> 16 != *steps >> 16 { watch.check() } else { Ok(()) }
    }

    /// Settles one more cell, and returns the steps that it took. `None` if none is left. Scores are
    /// four for each item, and up to `noise` by chance.
    fn advance(
        &mut self,
        noise: usize,
        random: &mut Random,
        watch: &Watch,
    ) -> Result<Option<usize>> {
        let mut steps = 32;
        for (touched, _) in self.marks.drain() {
            self.gather(touched, &mut steps, watch)?;
        }
        for (cell, _) in self.marks.drain() {
            self.gather(cell, &mut steps, watch)?;
            let changes = self.marks.drain().into_iter().map(|(item, uses)| {
                i64::from(!self.holds(item)) - i64::from(uses == self.left[item as usize])
            });
            let score = 4 * changes.sum::<i64>() + random.below(noise + 1) as i64;
            let old = self.scores[cell as usize].and_then(|old| self.candidates.take(&old));
            let new = (score, old.map_or(self.order.cells.len(), |(_, age, _)| age), cell);
            self.candidates.insert(new);
            self.scores[cell as usize] = Some(new);
        }
        let is_open = |&cell: &u32| self.left[cell as usize] > 0;
        let Some(first) = (self.first as u32..self.cover.cells as u32).find(is_open) else {
            return Ok(None);
        };
        let best = std::iter::from_fn(|| Some(self.candidates.pop_first()?.2)).find(is_open);
        self.first = first as usize;
        self.settle(best.unwrap_or(first));
        Ok(Some(steps))
    }
}

pub(super) struct Finder<'a> {
    cover: &'a Cover,
    watch: &'a Watch,
    best: Option<Order>,
    trial: Option<Trial<'a>>,
    random: Random,
    trials: usize,
    /// The trial that last halved the work, and that work.
    milestone: (usize, f64),
    spent: Work,
}

impl<'a> Finder<'a> {
    pub(super) fn new(cover: &'a Cover, watch: &'a Watch) -> Self {
        let (best, trial, random, milestone) = (None, None, Random::new(1), (0, f64::INFINITY));
        Self { cover, watch, best, trial, random, trials: 0, milestone, spent: Work(0) }
    }

    /// The best order, once more trials are not worth their work.
    fn result(&self, patience: usize) -> Option<&Order> {
        self.best.as_ref().filter(|best| {
            let patience =
                if best.width > MAX_WIDTH + HOPE { PATIENCE_FOR_SWEEP } else { patience };
            self.spent.0 as f64 > TRIALS_SHARE * best.work()
                || self.trials > patience + 3 * self.milestone.0
        })
    }

    fn advance(&mut self) -> Result<Work> {
        let Self { cover, watch, trials, ref mut random, .. } = *self;
        let mut steps = 4 * (cover.options.size() + cover.items.len());
        match (&mut self.best, self.trial.take()) {
            (None, _) => {
                drop(watch.claim(3 * cover.bytes(), "the order of the cells")?);
                let own = Trial::new(cover, 0..cover.cells as u32).order;
                self.best = Some(Order { first_work: own.work(), ..own });
            }
            (Some(best), None) => {
                let mut cells = best.cells.clone();
                match trials % 4 {
                    _ if trials == 0 => cells.sort_by_key(|&cell| cover.users()[cell].len()),
                    0 => random.shuffle(&mut cells),
                    1 | 2 => cells.reverse(),
                    _ => {}
                }
                let is_fresh = trials.is_multiple_of(4) || trials == 1;
                cells.truncate(1 + if is_fresh { 0 } else { random.below(cells.len() / 2 + 1) });
                self.trial = Some(Trial::new(cover, cells));
            }
            (Some(best), Some(mut trial)) => {
                watch.check_at(64 * trial.order.cells.len() + 63)?;
                if let Some(own) = trial.advance([0, 0, 3, 0, 5][trials % 5], random, watch)? {
                    (self.trial, steps) = (Some(trial), own);
                } else {
                    if trial.order.work() < self.milestone.1 / 2.0 {
                        self.milestone = (trials, trial.order.work());
                    }
                    if trial.order.work() <= best.work() {
                        *best = Order { first_work: best.first_work, ..trial.order };
                    }
                    self.trials += 1;
                }
            }
        }
        self.spent += Work::steps(steps);
        Ok(Work::steps(steps))
    }
}

/// A method that first takes part in the search for an order.
pub(super) struct Ordering<'a, 'b, F> {
    finder: &'a Mutex<Finder<'b>>,
    is_for_table: bool,
    start: F,
    counting: Option<Boxed<'a>>,
}

impl<'a, 'b, F: Fn(&Order) -> Result<Option<Boxed<'a>>> + Send> Ordering<'a, 'b, F> {
    pub(super) fn for_table(finder: &'a Mutex<Finder<'b>>, start: F) -> Self {
        Self { finder, is_for_table: true, start, counting: None }
    }

    pub(super) fn for_sweep(finder: &'a Mutex<Finder<'b>>, start: F) -> Self {
        Self { finder, is_for_table: false, start, counting: None }
    }
}

impl<'a, F: Fn(&Order) -> Result<Option<Boxed<'a>>> + Send> Counting for Ordering<'a, '_, F> {
    fn step(&mut self, work: Work) -> Result<Pace> {
        if let Some(counting) = &mut self.counting {
            return counting.step(work);
        }
        let (mut finder, mut done) = (lock(self.finder), Work(0));
        let patience = if self.is_for_table { PATIENCE_FOR_TABLE } else { PATIENCE_FOR_SWEEP };
        while done < work {
            if let Some(order) = finder.result(patience) {
                self.counting = (self.start)(order)?;
                return Ok(if self.counting.is_some() { Pace::Went(done) } else { Pace::Withdrew });
            }
            done += finder.advance()?;
        }
        Ok(Pace::Went(done))
    }

    fn price(&self) -> Work {
        self.counting.as_ref().map_or(Work(0), |it| it.price())
    }

    fn forecast(&self) -> f64 {
        let of_table = || {
            let finder = lock(self.finder);
            let best = finder.best.as_ref().filter(|it| self.is_for_table && it.width <= MAX_WIDTH);
            best.map_or(f64::INFINITY, Order::work)
        };
        self.counting.as_ref().map_or_else(of_table, |it| it.forecast())
    }
}
