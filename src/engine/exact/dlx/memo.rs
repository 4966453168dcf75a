//! Counts by remembering each subproblem, and by multiplying over those that fall apart.
//!
//! Every option has a required item, and no item is used twice. So the open options alone say what
//! is left to do, and are the key.

use multiversion::multiversion;
use num_bigint::BigUint;
use rustc_hash::FxHashMap;

use super::bits::{meet, members, remove, shared, size};
use super::incidence::{Incidence, Keys};
use crate::cover::Cover;
use crate::support::{Error, Result, Watch, Work};

const MAX_OPTIONS: usize = 8192;
/// It recurses once or twice for each.
const MAX_ITEMS: usize = 1500;
/// The table is emptied when it gets this large.
const MAX_BYTES: usize = 400 << 20;

pub(crate) struct Memo {
    incidence: Incidence,
    known: FxHashMap<Box<[u64]>, BigUint>,
    /// After a stop: about what share of the tree was done.
    pub(crate) progress: f64,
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
            Self { incidence, known: FxHashMap::default(), progress: 0.0, unspent_steps: 0 }
        })
    }

    /// The number of solutions. After a stop, the next call goes on from what is remembered.
    pub(crate) fn count(&mut self, watch: &Watch) -> Result<BigUint> {
        self.progress = 0.0;
        let (open, ties) = (self.incidence.everything(), self.incidence.ties());
        product(self, open, ties, watch)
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

/// Splits `open` where its options share none of `ties`, each of which has some of them.
#[multiversion(targets("x86_64+avx2+bmi1+popcnt"))]
fn product(
    memo: &mut Memo,
    mut open: Vec<u64>,
    mut ties: Vec<u32>,
    watch: &Watch,
) -> Result<BigUint> {
    let mut regions = Vec::new();
    while let Some(first) = ties.pop() {
        let (mut reached, mut own) = (memo.incidence.set(first).to_vec(), vec![first]);
        reached.iter_mut().zip(&open).for_each(|(word, open)| *word &= open);
        let mut found = 0;
        while std::mem::replace(&mut found, own.len()) < own.len() {
            memo.unspent_steps += ties.len() * (2 + open.len() / 2);
            ties.retain(|&tie| {
                let set = memo.incidence.set(tie);
                let joins = meet(set, &reached);
                if joins {
                    reached
                        .iter_mut()
                        .zip(set)
                        .zip(&open)
                        .for_each(|((word, set), open)| *word |= set & open);
                    own.push(tie);
                }
                !joins
            });
        }
        remove(&mut open, &reached);
        regions.push((reached, own));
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
fn sum(memo: &mut Memo, open: Vec<u64>, ties: &[u32], watch: &Watch) -> Result<BigUint> {
    if let Some(known) = memo.known.get(&open[..]) {
        return Ok(known.clone());
    }
    if memo.unspent_steps > 1 << 14 {
        watch.spend(Work::steps(std::mem::take(&mut memo.unspent_steps)));
        watch.check()?;
    }
    let required = ties.iter().copied().filter(|&tie| memo.incidence.is_required(tie));
    let tightest = required.min_by_key(|&tie| (shared(memo.incidence.set(tie), &open), tie));
    let choices: Vec<usize> = tightest
        .into_iter()
        .flat_map(|tie| members(memo.incidence.set(tie)))
        .filter(|&bit| open[bit / 64] >> (bit % 64) & 1 == 1)
        .collect();
    let mut all = BigUint::ZERO;
    'choices: for (index, &bit) in choices.iter().enumerate() {
        memo.unspent_steps += 60 + ties.len() * (2 + open.len() / 2);
        let (mut still, mut left) = (open.clone(), Vec::with_capacity(ties.len()));
        memo.incidence.rule_out(bit, &mut still);
        for &tie in ties {
            let set = memo.incidence.set(tie);
            if meet(set, &still) {
                left.push(tie);
            } else if memo.incidence.is_required(tie) && set[bit / 64] >> (bit % 64) & 1 == 0 {
                continue 'choices;
            }
        }
        all += match memo.known.get(&still[..]) {
            Some(known) => known.clone(),
            None => product(memo, still, left, watch)
                .map_err(|stop| memo.stopped_in(index, choices.len(), stop))?,
        };
    }
    memo.remember(open, &all, watch);
    Ok(all)
}
