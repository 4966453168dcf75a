//! Counts by remembering each subproblem, and by multiplying over those that fall apart.
//!
//! Every option has a required item, and no item is used twice. So the open options alone say what
//! is left to do, and are the key. Where a tree decomposition is narrow, it says where to branch.

use multiversion::multiversion;
use num_bigint::BigUint;
use rustc_hash::FxHashMap;

use super::bits::{meet, members, ones, remove, shared, size};
use super::elimination::{Elimination, eliminate};
use super::incidence::{Incidence, Keys};
use crate::engine::census::Census;
use crate::engine::counting::{Counting, Pace};
use crate::support::{Error, Result, Watch, Work};

const MAX_OPTIONS: usize = 8192;
/// It recurses once or twice for each.
const MAX_ITEMS: usize = 1500;
const MAX_BYTES: usize = 350 << 20;
/// What it does before it looks for a decomposition.
const FIRST_TRY: f64 = 1000.0;

pub(crate) struct Memo {
    watch: Watch,
    incidence: Incidence,
    /// Once it has been looked for.
    elimination: Option<Option<Elimination>>,
    /// For each set, the last flood that reached it.
    reached_by: Vec<u64>,
    floods: u64,
    known: FxHashMap<Box<[u64]>, BigUint>,
    /// After a stop: about what share of the tree was done.
    progress: f64,
    spent: f64,
    unspent_steps: usize,
}

impl Counting for Memo {
    /// Each step starts at the root, and is soon back where the last one stopped.
    fn step(&mut self, work: Work) -> Result<Pace> {
        if self.spent > FIRST_TRY {
            self.elimination.get_or_insert_with(|| eliminate(&self.incidence));
        }
        self.progress = 0.0;
        let (all, watch) = (self.incidence.everything(), self.watch.clone());
        let (ended, work) = watch.metered(work, |brief| product(self, all, brief));
        self.spent += work.0 as f64;
        match ended {
            Err(Error::Stopped) => Ok(Pace::Went(work)),
            ended => ended.map(Pace::Counted),
        }
    }

    fn forecast(&self) -> f64 {
        let by_width = self.elimination.iter().flatten().map(|it| it.subproblems.max(self.spent));
        by_width.fold(self.spent * (1.0 / self.progress - 1.0).min(1e280), f64::min)
    }
}

impl Memo {
    /// `None` if the cover does not suit it.
    pub(crate) fn new(Census { cover, target, watch, .. }: Census) -> Option<Self> {
        let suits = cover.option_count() <= MAX_OPTIONS
            && cover.items.len() <= MAX_ITEMS
            && target <= 0
            && cover.values.iter().all(|&value| value == 0)
            && cover.options.iter().all(|items| items.is_sorted_by(|a, b| a < b))
            && super::is_exact(cover)
            && !cover.is_starved();
        let options = suits.then(|| (0..cover.option_count() as u32).collect())?;
        let incidence =
            Incidence::new(&mut Keys::new(cover), options, |item| cover.items[item as usize]);
        Some(Self {
            watch: watch.clone(),
            reached_by: vec![0; incidence.set_count()],
            floods: 0,
            incidence,
            elimination: None,
            known: FxHashMap::default(),
            progress: 0.0,
            spent: 0.0,
            unspent_steps: 0,
        })
    }

    fn remember(&mut self, open: Vec<u64>, count: &BigUint) -> Result<()> {
        let bytes = self.known.len() * (8 * self.incidence.words + 160);
        if bytes > MAX_BYTES {
            return Err(Error::TooLarge("the subproblems are too many to remember".into()));
        } else if self.known.len() == self.known.capacity() {
            drop(self.watch.claim(bytes, "the remembered counts")?);
        }
        self.known.insert(open.into(), count.clone());
        Ok(())
    }

    /// A forced item, or else the latest in the decomposition, or without that the tightest.
    #[inline(always)]
    fn item_to_branch_on(&self, open: &[u64], required: &[u32]) -> Option<u32> {
        let mut best = None;
        for &item in required {
            let among = shared(self.incidence.set(item), open);
            let key = match &self.elimination {
                Some(Some(order)) if among > 1 => u32::MAX - order.ranks[item as usize],
                _ => among,
            };
            best = Some(best.unwrap_or((key, item)).min((key, item)));
        }
        best.map(|(_, item)| item)
    }

    /// Notes a stop in the `index`th of `count` branches.
    fn stopped_in(&mut self, index: usize, count: usize, stop: Error) -> Error {
        self.progress = (index as f64 + self.progress) / count as f64;
        stop
    }
}

/// Splits `open` where no option rules out one on the other side.
#[multiversion(targets("x86_64+avx2+bmi1+popcnt"))]
fn product(memo: &mut Memo, mut open: Vec<u64>, watch: &Watch) -> Result<BigUint> {
    let (mut regions, mut waiting) = (Vec::new(), Vec::new());
    memo.floods += 1;
    while let Some(first) = { members(&open).next() } {
        let (mut region, mut required) = (open.clone(), Vec::new());
        waiting.push(first);
        while let Some(option) = waiting.pop() {
            memo.unspent_steps += 2 * memo.incidence.rivals(option).len();
            for &tie in memo.incidence.rivals(option) {
                if std::mem::replace(&mut memo.reached_by[tie as usize], memo.floods) == memo.floods
                {
                    continue;
                }
                required.extend(memo.incidence.is_required(tie).then_some(tie));
                memo.unspent_steps += 8 + open.len();
                for (at, (open, set)) in open.iter_mut().zip(memo.incidence.set(tie)).enumerate() {
                    for bit in ones(*open & set) {
                        waiting.push(at << 6 | bit);
                    }
                    *open &= !set;
                }
            }
        }
        remove(&mut region, &open);
        regions.push((region, required));
    }
    regions.sort_by_cached_key(|(options, _)| size(options));
    let (mut all, count) = (BigUint::from(1_u8), regions.len());
    for (index, (options, own)) in regions.into_iter().enumerate() {
        all *=
            sum(memo, options, &own, watch).map_err(|stop| memo.stopped_in(index, count, stop))?;
        if all == BigUint::ZERO {
            break;
        }
    }
    Ok(all)
}

/// Adds up over the options of the tightest item of one region.
#[multiversion(targets("x86_64+avx2+bmi1+popcnt"))]
fn sum(memo: &mut Memo, open: Vec<u64>, required: &[u32], watch: &Watch) -> Result<BigUint> {
    if let Some(known) = memo.known.get(&open[..]) {
        return Ok(known.clone());
    }
    let choices: Vec<usize> = memo
        .item_to_branch_on(&open, required)
        .into_iter()
        .flat_map(|tie| members(memo.incidence.set(tie)))
        .filter(|&bit| open[bit / 64] >> (bit % 64) & 1 == 1)
        .collect();
    let mut all = BigUint::ZERO;
    'choices: for (index, &bit) in choices.iter().enumerate() {
        memo.unspent_steps += 100 + required.len() * (2 + open.len() / 4);
        let mut still = open.clone();
        memo.incidence.rule_out(bit, &mut still);
        for &item in required {
            let set = memo.incidence.set(item);
            if !meet(set, &still) && set[bit / 64] >> (bit % 64) & 1 == 0 {
                continue 'choices;
            }
        }
        all += match memo.known.get(&still[..]) {
            Some(known) => known.clone(),
            None => product(memo, still, watch)
                .map_err(|stop| memo.stopped_in(index, choices.len(), stop))?,
        };
    }
    memo.remember(open, &all)?;
    // Only now, so that every step remembers something, however long its way down.
    if memo.unspent_steps > 1 << 14 {
        watch.spend(Work::steps(std::mem::take(&mut memo.unspent_steps)));
        watch.check()?;
    }
    Ok(all)
}
