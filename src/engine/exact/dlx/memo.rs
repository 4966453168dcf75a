//! Counts by remembering each subproblem, and by multiplying over those that fall apart.
//!
//! Every option has a required item, and no item is used twice. So the open options alone say what
//! is left to do, and are the key. Where a tree decomposition is narrow, it says where to branch.

use multiversion::multiversion;
use num_bigint::BigUint;
use rustc_hash::FxHashMap;

use super::Tree;
use super::elimination::{Elimination, eliminate};
use super::incidence::{Incidence, Keys};
use crate::engine::census::Census;
use crate::engine::counting::{Counting, Pace};
use crate::engine::exact::bits::{Bits, below, ones};
use crate::support::{Error, Result, Watch, Work};

const MAX_OPTIONS: usize = 8192;
const MAX_ITEMS: usize = 4096;
const MAX_BYTES: usize = 350 << 20;
/// What it does before it looks for a decomposition.
const FIRST_TRY: Work = Work(1000);
/// About 10 ms, after which the clock is read.
const LONGEST_STEP: Work = Work(50_000);

/// Open options that share nothing with the others, and their required items.
type Region = (Vec<u64>, Vec<u32>);

/// A subproblem that is being counted: a product over its regions.
struct Product {
    /// The smallest last, and next.
    waiting: Vec<Region>,
    regions: usize,
    so_far: BigUint,
    present: Option<Sum>,
}

/// A region that is being counted: a sum over the options of one item.
struct Sum {
    region: Region,
    choices: Vec<usize>,
    tried: usize,
    so_far: BigUint,
}

pub(crate) struct Memo {
    watch: Watch,
    incidence: Incidence,
    /// Once it has been looked for.
    elimination: Option<Option<Elimination>>,
    /// For each set, the last flood that reached it.
    reached_by: Vec<u64>,
    floods: u64,
    known: FxHashMap<Box<[u64]>, BigUint>,
    /// The whole problem first.
    stack: Vec<Product>,
    steps: usize,
}

impl Counting for Memo {
    fn step(&mut self, work: Work) -> Result<Pace> {
        let before = Work::steps(self.steps);
        if self.elimination.is_none() && before > FIRST_TRY {
            // What was begun in another order is given up, but for what is remembered.
            if self.elimination.insert(eliminate(&self.incidence)).is_some() {
                self.stack.clear();
            }
        }
        Ok(match go_on(self, before + work.min(LONGEST_STEP))? {
            Some(count) => Pace::Counted(count),
            None => Pace::Went(Work(Work::steps(self.steps).0 - before.0)),
        })
    }

    fn forecast(&self) -> f64 {
        let done = self.stack.iter().rev().fold(0.0, |below, product| {
            let own = product.present.as_ref().map_or(1.0, |sum| {
                (sum.tried.saturating_sub(1) as f64 + below) / sum.choices.len().max(1) as f64
            });
            let earlier = (product.regions - product.waiting.len()) as f64 - 1.0;
            (earlier + own).max(0.0) / product.regions.max(1) as f64
        });
        let spent = Work::steps(self.steps).0 as f64;
        let by_width = self.elimination.iter().flatten().map(|it| it.subproblems.max(spent));
        by_width.fold(spent * (1.0 / done - 1.0).min(1e280), f64::min)
    }
}

impl Memo {
    /// `None` if the cover does not suit it.
    pub(crate) fn new(Census { cover, weights, target, watch, .. }: Census) -> Option<Self> {
        let suits = cover.option_count() <= MAX_OPTIONS
            && cover.items.len() <= MAX_ITEMS
            && target <= 0
            && super::is_exact(cover)
            && !cover.is_starved();
        let options = suits.then(|| cover.all_options().collect())?;
        let incidence =
            Incidence::new(&mut Keys::new(cover), &Tree::new(cover, weights, 0), options);
        Some(Self {
            watch: watch.clone(),
            reached_by: vec![0; incidence.set_count()],
            floods: 0,
            incidence,
            elimination: None,
            known: FxHashMap::default(),
            stack: Vec::new(),
            steps: 0,
        })
    }

    fn remember(&mut self, open: Vec<u64>, count: BigUint) -> Result<()> {
        let bytes = self.known.len() * (8 * self.incidence.words + 160);
        if bytes > MAX_BYTES {
            return Err(Error::TooLarge("the subproblems are too many to remember".into()));
        } else if self.known.len() == self.known.capacity() {
            drop(self.watch.claim(bytes, "the remembered counts")?);
        }
        self.known.insert(open.into(), count);
        Ok(())
    }

    /// Splits `open` where no option rules out one on the other side.
    #[inline(always)]
    fn split(&mut self, mut open: Vec<u64>) -> Product {
        let (mut regions, mut reached) = (Vec::new(), Vec::new());
        self.floods += 1;
        while let Some(first) = { open.members().next() } {
            let (mut region, mut required) = (open.clone(), Vec::new());
            reached.push(first);
            while let Some(option) = reached.pop() {
                self.steps += 2 * self.incidence.rivals[option].len();
                for &place in &self.incidence.rivals[option] {
                    let last = std::mem::replace(&mut self.reached_by[place as usize], self.floods);
                    if last == self.floods {
                        continue;
                    }
                    required.extend(self.incidence.is_required(place).then_some(place));
                    self.steps += 8 + open.len();
                    let words = open.iter_mut().zip(self.incidence.set(place));
                    for (at, (open, set)) in words.enumerate() {
                        for bit in ones(*open & set) {
                            reached.push(at << 6 | bit);
                        }
                        *open &= !set;
                    }
                }
            }
            region.subtract(&open);
            regions.push((region, required));
        }
        regions.sort_by_cached_key(|(options, _)| std::cmp::Reverse(options.size()));
        Product { regions: regions.len(), waiting: regions, so_far: 1_u8.into(), present: None }
    }

    /// Branches on a forced item, or else the latest in the decomposition, or else the tightest.
    #[inline(always)]
    fn begin(&self, (open, required): Region) -> Sum {
        let mut best = (u32::MAX, u32::MAX);
        for &item in &required {
            let among = self.incidence.set(item).shared(&open);
            best = best.min(match &self.elimination {
                Some(Some(order)) if among > 1 => (u32::MAX - order.ranks[item as usize], item),
                _ => (among, item),
            });
        }
        let choices = self.incidence.set(best.1).members().filter(|&bit| open.has(bit)).collect();
        Sum { region: (open, required), choices, tried: 0, so_far: BigUint::ZERO }
    }

    /// The options that stay open after `bit`, unless an item is then left without any.
    #[inline(always)]
    fn after(&mut self, bit: usize, (open, required): &Region) -> Option<Vec<u64>> {
        self.steps += 100 + required.len() * (2 + open.len() / 4);
        let mut still = open.clone();
        self.incidence.rule_out(bit, &mut still);
        for &item in required {
            let set = self.incidence.set(item);
            if !set.meets(&still) && !set.has(bit) {
                return None;
            }
        }
        Some(still)
    }
}

/// The count, if it ends before all work comes to `end`.
#[multiversion(targets("x86_64+avx2+bmi1+popcnt"))]
fn go_on(memo: &mut Memo, end: Work) -> Result<Option<BigUint>> {
    let mut top =
        memo.stack.pop().unwrap_or_else(|| memo.split(below(memo.incidence.options.len())));
    while Work::steps(memo.steps) < end {
        if let Some(sum) = &mut top.present
            && let Some(&bit) = sum.choices.get(sum.tried)
        {
            sum.tried += 1;
            let Some(still) = memo.after(bit, &sum.region) else { continue };
            if let Some(known) = memo.known.get(&still[..]) {
                sum.so_far += known;
            } else {
                let next = memo.split(still);
                memo.stack.push(std::mem::replace(&mut top, next));
            }
        } else if let Some(sum) = top.present.take() {
            top.so_far *= &sum.so_far;
            memo.remember(sum.region.0, sum.so_far)?;
        } else if let Some(region) = top.waiting.pop().filter(|_| top.so_far != BigUint::ZERO) {
            match memo.known.get(&region.0[..]) {
                Some(known) => top.so_far *= known,
                None => top.present = Some(memo.begin(region)),
            }
        } else {
            let Some(above) = memo.stack.pop() else { return Ok(Some(top.so_far)) };
            let count = std::mem::replace(&mut top, above).so_far;
            top.present.as_mut().expect("only a sum opens a subproblem").so_far += count;
        }
    }
    memo.stack.push(top);
    Ok(None)
}
