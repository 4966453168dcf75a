//! Counts in a table that is indexed by the covered items of the front, with no search or hashing.
//!
//! An item holds one bit of the index from its first option to its last. With few items that is a
//! table over all their subsets. A count is a sum of digits, each in a plane of its own, with room
//! above them. An upper bound on all entries is kept, and carries are made before it could wrap.

use std::sync::Mutex;

use multiversion::multiversion;
use num_bigint::BigUint;

use super::order::Order;
use super::{Counting, Pace};
use crate::cover::Item;
use crate::engine::census::Census;
use crate::engine::exact::sweep::allowance;
use crate::support::{Result, Watch, Work, lock, parallel};

/// One plane then takes 256 MB.
pub(super) const MAX_WIDTH: usize = 25;
const CACHED_WIDTH: usize = 22;
/// What a pass costs beside its entries.
const WORDS_PER_PASS: f64 = 16.0;
const DIGIT_BITS: usize = 48;
/// Less work for each plane takes less time than starting threads.
const WORDS_FOR_THREADS: f64 = 4e5;
/// About 20 ms, after which the clock is read.
const MOST_WORDS_AT_ONCE: f64 = 2e7;

/// A table that is past the caches is much slower.
pub(super) fn words_per_work(width: usize) -> f64 {
    if width > CACHED_WIDTH { 30.0 } else { 120.0 }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    /// Adds the entries that lack an option's items to those that have them.
    Option,
    /// Frees an item's bit, and keeps the entries that have it.
    Required,
    /// The same, and keeps the others too.
    Optional,
}

/// Pairs each index within `free` with the one that has `mask` as well.
#[derive(Clone, Copy)]
struct Pass {
    kind: Kind,
    mask: u32,
    free: u32,
    /// The bits that any entry may have before it.
    front: u32,
}

impl Pass {
    fn words(&self) -> f64 {
        WORDS_PER_PASS + f64::from(1_u32 << self.free.count_ones())
    }
}

pub(super) struct Subsets<'a> {
    watch: &'a Watch,
    passes: Vec<Pass>,
    next: usize,
    /// The words that one plane has been through, and has before it.
    words: [f64; 2],
    width: usize,
    /// The lowest digits first.
    planes: Vec<Vec<u64>>,
    /// No entry is larger; and none that the present layer reads.
    most: u64,
    most_read: u64,
}

impl<'a> Subsets<'a> {
    pub(super) fn suit(Census { cover, target, .. }: Census) -> bool {
        target <= 0
            && cover.tints.is_empty()
            && !cover.has_values()
            && cover.items.iter().all(|&item| item == Item::cell(item.min > 0))
            && !cover.has_repeats()
            && !cover.is_starved()
    }

    /// `None` if the order is too wide.
    pub(super) fn new(census: Census<'a>, order: &Order) -> Result<Option<Self>> {
        let (Census { cover, watch, .. }, Order { layers, width, .. }) = (census, order);
        if *width > MAX_WIDTH {
            return Ok(None);
        }
        let _claim = watch.claim(2 * size_of::<Pass>() * cover.option_count(), "the table")?;
        // Bits are dealt out from the end, so that those which stay longest lie lowest.
        let mut left: Vec<usize> = cover.users().iter().map(<[u32]>::len).collect();
        let (mut bits, mut front, mut passes) = (vec![0; cover.items.len()], 0_u32, Vec::new());
        for layer in (0..layers.len()).rev().map(|layer| &layers[layer]) {
            watch.check_at(64 * passes.len() + 63)?;
            let mut new = 0;
            for item in layer.iter().flat_map(|&it| &cover.options[it]).map(|&it| it as usize) {
                if bits[item] == 0 {
                    let (mask, is_required) =
                        (1 << front.trailing_ones(), cover.items[item].min > 0);
                    let kind = if is_required { Kind::Required } else { Kind::Optional };
                    passes.push(Pass { kind, mask, free: front, front: front | mask });
                    (bits[item], front) = (mask, front | mask);
                }
                left[item] -= 1;
                new |= if left[item] == 0 { bits[item] } else { 0 };
            }
            // The options of a layer exclude each other, so none reads what another has added.
            passes.extend(layer.iter().map(|&option| {
                let mask = cover.options[option].iter().map(|&item| bits[item as usize]).sum();
                Pass { kind: Kind::Option, mask, free: front & !new & !mask, front }
            }));
            front &= !new;
        }
        passes.reverse();
        let (words, planes, width) = ([0.0, passes.iter().map(Pass::words).sum()], vec![], *width);
        Ok(Some(Self { watch, passes, next: 0, words, width, planes, most: 1, most_read: 1 }))
    }

    fn add_plane(&mut self) -> Result<()> {
        let bytes = 8 << self.width;
        allowance::afford(bytes * (self.planes.len() + 1), self.watch)?;
        drop(self.watch.claim(bytes, "the table")?);
        self.planes.push(vec![0; 1 << self.width]);
        Ok(())
    }

    /// Takes the bounds past the next pass, unless an entry could then wrap.
    fn bound_next(&mut self) -> Option<()> {
        match self.passes.get(self.next)?.kind {
            Kind::Option => self.most = self.most.checked_add(self.most_read)?,
            Kind::Required => self.most_read = self.most,
            Kind::Optional => [self.most, self.most_read] = [self.most.checked_mul(2)?; 2],
        }
        Some(())
    }

    /// From the top down, so that each carry goes to a digit that has just made room.
    fn carry(&mut self, front: u32) -> Result<()> {
        let top = self.planes.len() - 1;
        if runs(front).any(|run| self.planes[top][run].iter().any(|it| it >> DIGIT_BITS != 0)) {
            self.add_plane()?;
        }
        for high in (1..self.planes.len()).rev() {
            let (lower, higher) = self.planes.split_at_mut(high);
            for run in runs(front) {
                for (low, high) in lower[high - 1][run.clone()].iter_mut().zip(&mut higher[0][run])
                {
                    *high = high.wrapping_add(*low >> DIGIT_BITS);
                    *low &= (1 << DIGIT_BITS) - 1;
                }
            }
        }
        [self.most, self.most_read] = [(1 << DIGIT_BITS) + (u64::MAX >> DIGIT_BITS); 2];
        Ok(())
    }
}

impl Counting for Subsets<'_> {
    fn step(&mut self, work: Work) -> Result<Pace> {
        if self.planes.is_empty() {
            let price = self.price();
            self.add_plane()?;
            self.planes[0][0] = 1;
            return Ok(Pace::Went(price));
        }
        let Some(&Pass { front, .. }) = self.passes.get(self.next) else {
            let add = |sum: BigUint, plane: &Vec<u64>| (sum << DIGIT_BITS) + plane[0];
            return Ok(Pace::Counted(self.planes.iter().rfold(BigUint::ZERO, add)));
        };
        let (first, count, mut words) = (self.next, self.planes.len(), 0.0);
        let quota =
            (work.0 as f64 * words_per_work(self.width)).min(MOST_WORDS_AT_ONCE) / count as f64;
        while words < quota && self.bound_next().is_some() {
            words += self.passes[self.next].words();
            self.next += 1;
        }
        self.words = [self.words[0] + words, self.words[1] - words];
        let threads = if words < WORDS_FOR_THREADS { 1 } else { self.watch.threads.min(count) };
        if self.next == first {
            self.carry(front)?;
            words = f64::from(1_u32 << front.count_ones());
        } else {
            let passes = &self.passes[first..self.next];
            let planes = Mutex::new(self.planes.iter_mut());
            let next = || lock(&planes).next();
            parallel::on_threads(threads, |_| {
                std::iter::from_fn(next).for_each(|plane| apply(passes, plane));
            });
        }
        let work = words * count.div_ceil(threads) as f64 / words_per_work(self.width);
        Ok(Pace::Went(Work(1 + work as u64)))
    }

    /// Even the first passes touch pages all over the table.
    fn price(&self) -> Work {
        if self.planes.is_empty() { Work::steps(2 << self.width) } else { Work(0) }
    }

    /// The counts are taken to grow as they have so far.
    fn forecast(&self) -> f64 {
        let ([done, left], count) = (self.words, self.planes.len().max(1) as f64);
        let planes = count + (count - 1.0) * left / (done + 1.0) / 2.0;
        left * (planes / self.watch.threads as f64).max(1.0) / words_per_work(self.width)
    }
}

/// The indices within `free`, as runs that are as long as can be.
#[inline(always)]
fn runs(free: u32) -> impl Iterator<Item = std::ops::Range<usize>> {
    let length = 1_usize << free.trailing_ones();
    subsets(free as usize & !(length - 1)).map(move |start| start..start.wrapping_add(length))
}

#[inline(always)]
fn subsets(all: usize) -> impl Iterator<Item = usize> {
    let next = move |&set: &usize| Some(set.wrapping_sub(all) & all).filter(|&next| next != 0);
    std::iter::successors(Some(0), next)
}

#[multiversion(targets("x86_64+avx2+bmi1"))]
fn apply(passes: &[Pass], plane: &mut [u64]) {
    for pass in passes {
        match pass.kind {
            Kind::Option => pair(pass, plane, |low, high| *high = high.wrapping_add(*low)),
            Kind::Required => pair(pass, plane, |low, high| *low = std::mem::take(high)),
            Kind::Optional => {
                pair(pass, plane, |low, high| *low = low.wrapping_add(std::mem::take(high)));
            }
        }
    }
}

#[inline(always)]
fn pair(pass: &Pass, plane: &mut [u64], change: impl Fn(&mut u64, &mut u64)) {
    let mask = pass.mask as usize;
    if pass.free.trailing_ones() < 3 {
        for index in subsets(pass.free as usize) {
            let [mut low, mut high] = [plane[index], plane[index | mask]];
            change(&mut low, &mut high);
            [plane[index], plane[index | mask]] = [low, high];
        }
    } else {
        for run in runs(pass.free) {
            let (lower, higher) = plane.split_at_mut(run.start | mask);
            for (low, high) in lower[run].iter_mut().zip(higher) {
                change(low, high);
            }
        }
    }
}
