//! The solution of a given rank. A uniform rank then makes a uniform draw.
//!
//! Solutions are ordered as binary numbers whose highest digit says whether option 0 is chosen. So
//! a rank means the same solution whichever method counts, on any machine and any number of threads.
//!
//! Counting finds the first option of that solution: it is the last one from which on there are more
//! solutions than the rank. What is left is a smaller cover, and so on. As soon as the method that
//! counted a cover can also keep all its solutions, as a list or as the steps of a sweep, they are
//! looked up there. Counts and kept solutions serve later ranks too.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use num_bigint::BigUint;
use rustc_hash::FxHashMap;

use super::census::{Census, Counted};
use super::classes::Classes;
use super::exact::dlx::{Search, Tree};
use super::exact::sweep::Paths;
use super::{Driver, Method};
use crate::bound::Weights;
use crate::cover::{Cutter, Part};
use crate::support::{Error, Result};

/// For all that is kept.
const ROOM: usize = 256 << 20;
/// For a sweep of a remainder that was counted by a method which keeps no solutions.
const LITTLE_ROOM: usize = 1 << 18;
const BYTES_PER_ENTRY: usize = 150;

pub(crate) struct Ranking<'a> {
    census: Census<'a>,
    driver: &'a dyn Driver,
    all: Number,
    /// `None` until a solution is wanted.
    whole: Option<Option<Kept>>,
    memo: Memo,
    room: usize,
}

/// A count and the method that made it.
type Number = (BigUint, Method);

/// What is known of remainders. The whole is remainder 0.
#[derive(Default)]
struct Memo {
    /// The number of the remainder that an option leaves of another.
    numbers: FxHashMap<(usize, u32), usize>,
    /// The solutions of a remainder that do without so many of its first options.
    counts: FxHashMap<(usize, usize), Number>,
    /// With the whole's index of each option.
    kept: FxHashMap<usize, Option<(Kept, Vec<u32>)>>,
    bytes: usize,
}

/// All solutions of a cover, in order.
enum Kept {
    List(Vec<Vec<Reverse<u32>>>),
    Sweep(Paths),
}

/// What some chosen options leave of the cover.
struct Remainder<'a> {
    tree: Tree<'a>,
    /// The later options that fit beside them.
    open: Vec<u32>,
    target: i64,
}

impl<'a> Ranking<'a> {
    /// Counts the solutions.
    pub(crate) fn new(census: Census<'a>, driver: &'a dyn Driver) -> Result<Self> {
        let all = count(census, driver)?;
        Ok(Self { census, driver, all, whole: None, memo: Memo::default(), room: ROOM })
    }

    pub(crate) fn len(&self) -> &BigUint {
        &self.all.0
    }

    /// The options of the solution that has `rank` others before it, which must be less than all.
    pub(crate) fn nth(&mut self, mut rank: BigUint) -> Result<Vec<u32>> {
        if self.whole.is_none() {
            self.whole = Some(Kept::new(self.census, &self.all, self.room)?);
        }
        if let Some(Some(kept)) = &self.whole {
            return Ok(kept.nth(rank));
        } else if self.memo.bytes > ROOM / 2 {
            self.memo = Memo::default();
        }
        let Census { cover, weights, target, .. } = self.census;
        let (tree, open) = (Tree::new(cover, weights, target), cover.all_options().collect());
        let (mut rest, mut number, mut all) =
            (Remainder { tree, open, target }, 0, self.all.clone());
        loop {
            // The option is mostly among the first, so the probes start there and stride out.
            let (mut low, mut high, mut later) = (0, rest.open.len() + 1, BigUint::ZERO);
            while low + 1 < high {
                let probe = (2 * low + 1).min(low.midpoint(high));
                match self.count_from(number, &rest, probe)? {
                    counted if counted.0 > rank => (low, all) = (probe, counted),
                    (fewer, _) => (high, later) = (probe, fewer),
                }
            }
            let Some(&option) = rest.open.get(low) else { return Ok(rest.tree.chosen) };
            rank -= &later;
            all.0 -= later;
            rest.open[..low].iter().for_each(|&earlier| rest.tree.refuse(earlier));
            rest.tree.take(option);
            rest.open = rest.tree.open_options().unwrap_or_default();
            let has_room = |uses: &[u32]| uses.len() <= rest.tree.range(uses[0]).max as usize;
            rest.open.retain(|&it| cover.options[it].chunk_by(u32::eq).all(has_room));
            rest.target -= cover.value_of(&[option]);
            let fresh = self.memo.numbers.len() + 1;
            number = *self.memo.numbers.entry((number, option)).or_insert(fresh);
            if number == fresh {
                let keeps_none =
                    matches!(all.1, Method::Determinant | Method::Memo | Method::Subsets);
                let room = if keeps_none { self.room.min(LITTLE_ROOM) } else { self.room / 2 };
                let kept = self.on_cover(&rest, 0, |census, part| {
                    Ok(Kept::new(census, &all, room)?.map(|kept| (kept, part.options.clone())))
                })?;
                let bytes = kept.iter().flatten().map(|(kept, own)| kept.bytes() + 4 * own.len());
                self.memo.bytes += BYTES_PER_ENTRY + bytes.sum::<usize>();
                self.memo.kept.insert(number, kept.flatten());
            }
            if let Some(Some((kept, options))) = self.memo.kept.get(&number) {
                let others = kept.nth(rank).into_iter().map(|own| options[own as usize]);
                return Ok(rest.tree.chosen.into_iter().chain(others).collect());
            }
        }
    }

    fn count_from(&mut self, number: usize, rest: &Remainder, from: usize) -> Result<Number> {
        if let Some(known) = self.memo.counts.get(&(number, from)) {
            return Ok(known.clone());
        }
        let counted = self.on_cover(rest, from, |census, _| count(census, self.driver))?;
        let is_solved = rest.target <= 0 && rest.tree.needy() == 0;
        let counted = counted.unwrap_or((is_solved.into(), Method::Dlx));
        self.memo.bytes += BYTES_PER_ENTRY + counted.0.bits() as usize / 8;
        self.memo.counts.insert((number, from), counted.clone());
        Ok(counted)
    }

    /// Runs `work` on the cover of the open options of `rest` past the first `from`, unless it is
    /// plain that no solution holds any of them.
    fn on_cover<T>(
        &self,
        rest: &Remainder,
        from: usize,
        work: impl FnOnce(Census, &Part) -> Result<T>,
    ) -> Result<Option<T>> {
        let Census { cover, weights, watch, .. } = self.census;
        watch.check()?;
        let (open, uses) = (&rest.open[from..], cover.uses(&rest.open[from..]));
        let is_starved = |(item, &uses)| uses < rest.tree.range(item).min;
        if open.is_empty() || (0..).zip(&uses).any(is_starved) {
            return Ok(None);
        }
        let mut cutter = Cutter::new(cover, watch);
        let mut part = cutter.cut(open.to_vec(), [], |_| None)?;
        part.cover.items = part.items.iter().map(|&item| rest.tree.range(item)).collect();
        part.cover.symmetries.clear();
        let weights = &if rest.target > 0 {
            weights.on_part(&part, &mut cutter, &weights.cliques_of_options())
        } else {
            part.cover.values.fill(0);
            Weights::area(&part.cover)
        };
        let (target, watch) = (rest.target.max(0), &watch.map_progress(|_| None));
        let census = Census { cover: &part.cover, weights, target, watch, ..self.census };
        (weights.bound() >= target).then(|| work(census, &part)).transpose()
    }
}

fn count(census: Census, driver: &dyn Driver) -> Result<Number> {
    let Counted { solutions, is_complete, method } = driver.count(census)?;
    if is_complete { Ok((solutions, method)) } else { Err(Error::Stopped) }
}

impl Kept {
    /// `None` if they do not fit into `room` bytes.
    fn new(census: Census, (count, method): &Number, room: usize) -> Result<Option<Self>> {
        let Census { cover, watch, .. } = census;
        let sizes = cover.all_options().map(|option| cover.cells_of(option).len());
        let each = 80 + 4 * (cover.cells / sizes.min().unwrap_or(1));
        let is_listed = matches!(method, Method::Dlx | Method::Ordered | Method::Sat)
            && usize::try_from(count * each)
                .is_ok_and(|bytes| bytes < room && watch.claim(bytes, "the solutions").is_ok());
        let (len, kept) = if is_listed {
            list(census, *method).map(|list| (list.len().into(), Self::List(list)))?
        } else {
            let Some(paths) = Paths::new(census, room)? else { return Ok(None) };
            (paths.len().clone(), Self::Sweep(paths))
        };
        if len != *count {
            return Err(Error::Rejected(format!(
                "{count} solutions were counted, but {len} found"
            )));
        }
        Ok(Some(kept))
    }

    fn nth(&self, rank: BigUint) -> Vec<u32> {
        match self {
            Self::Sweep(paths) => paths.nth(rank),
            Self::List(list) => {
                let rank = usize::try_from(rank).expect("it is less than the list's length");
                list[rank].iter().map(|option| option.0).collect()
            }
        }
    }

    fn bytes(&self) -> usize {
        match self {
            Self::Sweep(paths) => paths.bytes,
            Self::List(list) => list.iter().map(|solution| 40 + 4 * solution.len()).sum(),
        }
    }
}

/// Searches as the count did, for few of each symmetric class. The symmetries give the others.
fn list(census: Census, method: Method) -> Result<Vec<Vec<Reverse<u32>>>> {
    let (classes, mut all) = (Classes::new(census)?, BTreeSet::new());
    for class in 0..classes.len() {
        let own = classes.census(class);
        let visit = &mut |chosen: &[u32]| {
            let chosen = || chosen.iter().map(|&option| classes.lift(class, option));
            for by in census.cover.symmetries.iter().map(Some).chain([None]) {
                let image = |option: u32| Reverse(by.map_or(option, |by| by[option as usize]));
                let mut image: Vec<_> = chosen().map(image).collect();
                image.sort_unstable_by_key(|option| option.0);
                all.insert(image);
            }
            Ok(())
        };
        match method {
            Method::Sat => own.cursor()?(visit)?,
            _ => Search::start(own, method)?.run(census.watch, visit)?,
        }
    }
    Ok(all.into_iter().collect())
}

#[cfg(test)]
mod tests;
