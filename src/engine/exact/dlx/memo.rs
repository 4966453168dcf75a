//! Counts by remembering each subproblem, and by multiplying over those that fall apart.
//!
//! Every option has a required item, and no item is used twice. So the open options alone say what
//! is left to do, and are the key.

use multiversion::multiversion;
use num_bigint::BigUint;
use rustc_hash::FxHashMap;

use super::bits::{meet, members, ones, remove, shared, size};
use super::incidence::{Incidence, Keys};
use crate::cover::{Cover, Lists};
use crate::support::{Error, Result, Watch, Work};

const MAX_OPTIONS: usize = 8192;
/// It recurses once or twice for each.
const MAX_ITEMS: usize = 1500;
const LARGE_REGION_ITEMS: usize = 16;
/// The table is emptied when it gets this large.
const MAX_BYTES: usize = 400 << 20;

pub(crate) struct Memo {
    incidence: Incidence,
    ties: Lists,
    /// For each set, the last flood that reached it.
    reached_by: Vec<u64>,
    floods: u64,
    known: FxHashMap<Box<[u64]>, BigUint>,
    /// After a stop: about what share of the tree was done.
    pub(crate) progress: f64,
    /// Whether a subproblem has fallen into two of some size.
    pub(crate) has_split: bool,
    unspent_steps: usize,
}

impl Memo {
    /// `None` if the cover does not suit it.
    pub(crate) fn new(cover: &Cover) -> Option<Self> {
        let suits = cover.option_count() <= MAX_OPTIONS
            && cover.items.len() <= MAX_ITEMS
            && cover.values.iter().all(|&value| value == 0)
            && super::is_exact(cover)
            && !cover.is_starved();
        suits.then(|| {
            let options = (0..cover.option_count() as u32).collect();
            let incidence =
                Incidence::new(&mut Keys::new(cover), options, |item| cover.items[item as usize]);
            Self {
                ties: incidence.ties(),
                reached_by: vec![0; incidence.set_count()],
                floods: 0,
                incidence,
                known: FxHashMap::default(),
                progress: 0.0,
                has_split: false,
                unspent_steps: 0,
            }
        })
    }

    /// The number of solutions. After a stop, the next call goes on from what is remembered.
    pub(crate) fn count(&mut self, watch: &Watch) -> Result<BigUint> {
        self.progress = 0.0;
        product(self, self.incidence.everything(), watch)
    }

    fn remember(&mut self, open: Vec<u64>, count: &BigUint, watch: &Watch) {
        let bytes = self.known.len() * (8 * self.incidence.words + 160);
        let is_full = self.known.len() == self.known.capacity();
        if bytes > MAX_BYTES || is_full && watch.claim(bytes, "the remembered counts").is_err() {
            self.known.clear();
        }
        self.known.insert(open.into(), count.clone());
    }

    /// Notes a stop in the `index`th of `count` branches.
    fn stopped_in(&mut self, index: usize, count: usize, stop: Error) -> Error {
        self.progress = (index as f64 + self.progress) / count as f64;
        stop
    }
}

/// Splits `open` where its options share no item and no palette.
#[multiversion(targets("x86_64+avx2+bmi1+popcnt"))]
fn product(memo: &mut Memo, mut open: Vec<u64>, watch: &Watch) -> Result<BigUint> {
    let (mut regions, mut waiting) = (Vec::new(), Vec::new());
    memo.floods += 1;
    while let Some(first) = { members(&open).next() } {
        let (mut region, mut required) = (open.clone(), Vec::new());
        waiting.push(first);
        while let Some(option) = waiting.pop() {
            memo.unspent_steps += 2 * memo.ties[option].len();
            for &tie in &memo.ties[option] {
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
    memo.has_split |=
        regions.iter().filter(|(_, required)| required.len() >= LARGE_REGION_ITEMS).count() > 1;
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
    if memo.unspent_steps > 1 << 14 {
        watch.spend(Work::steps(std::mem::take(&mut memo.unspent_steps)));
        watch.check()?;
    }
    let tightest =
        required.iter().copied().min_by_key(|&tie| (shared(memo.incidence.set(tie), &open), tie));
    let choices: Vec<usize> = tightest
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
    memo.remember(open, &all, watch);
    Ok(all)
}
