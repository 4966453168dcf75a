//! The covers whose counts make up that of a problem.
//!
//! All solutions are the product of the regions' counts. By Burnside's lemma, the classes are the
//! average number of solutions that a symmetry leaves in place. Symmetric solutions are a sum of
//! such terms, by inclusion and exclusion over the motions that may keep them.

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;

use super::prelude::{Optima, Purpose, best_covers};
use super::query::Query;
use super::{Count, enough, symmetric};
use crate::bound::Weights;
use crate::cover::{Cutter, Scan};
use crate::engine::{Census, Counted};
use crate::reduce::{Motion, Reason, orbits};
use crate::support::Result;

/// Counts one cover. It may leave a share to others, and then gives a lower bound.
pub(super) type Counter<'a> = &'a mut dyn FnMut(Census) -> Result<Counted>;

pub(super) struct Terms<'a> {
    query: Query<'a>,
    pub(super) all: Vec<Term<'a>>,
    /// Why there is no term, where a simple reason exists.
    reason: Option<Reason>,
}

/// The solutions that some motions keep. Their number is a lower bound on the sum.
pub(super) struct Term<'a> {
    query: Query<'a>,
    optima: Optima,
    symmetries: Vec<Vec<u32>>,
    pub(super) factor: i64,
}

impl<'a> Terms<'a> {
    pub(super) fn new(query: Query<'a>) -> Result<Self> {
        let sieve = Motion::sieve(&symmetric::motions(query)?, query.watch)?;
        let folds = sieve.iter().map(|(fold, _)| &fold[..]);
        let (covers, reason) = best_covers(query, folds, Purpose::Count)?;
        let term = |(index, optima): (usize, Optima)| {
            let symmetries = symmetric::group(query, &optima.whole)?;
            Ok(Term { query, optima, symmetries, factor: sieve[index].1 })
        };
        Ok(Self { query, reason, all: covers.into_iter().map(term).collect::<Result<_>>()? })
    }

    /// The value of each solution.
    pub(super) fn value(&self) -> Option<u64> {
        self.all.first().map(|term| self.query.problem.value_for(term.optima.bound() as u64))
    }

    /// Keeps `count` a true lower bound at every step, so that a stop can leave at any point.
    /// Once it is complete, this returns the number of all solutions, whatever their classes.
    pub(super) fn count_into(
        &self,
        count: &mut Count,
        counter: Counter,
    ) -> Result<Option<BigUint>> {
        (count.value, count.reason) = (self.value(), self.reason.clone());
        let mut sums = Some([BigInt::ZERO, BigInt::ZERO]);
        for term in &self.all {
            sums = sums.zip(term.count_into(count, counter)?).map(|([all, classes], own)| {
                let [own_all, own_classes] = own.map(|it| BigInt::from(it) * term.factor);
                [all + own_all, classes + own_classes]
            });
            if sums.is_none() && count.reaches(self.query.limit) {
                break;
            }
        }
        let Some([all, classes]) = sums else { return Ok(None) };
        (count.solutions, count.is_complete) = (classes.into_parts().1, true);
        Ok(Some(all.into_parts().1))
    }
}

impl Term<'_> {
    pub(super) fn group_size(&self) -> usize {
        self.symmetries.len() + 1
    }

    pub(super) fn regions(&self) -> impl ExactSizeIterator<Item = Census<'_>> {
        self.optima.regions(self.query)
    }

    /// Its solutions and their classes, if every cover was counted whole.
    fn count_into(&self, count: &mut Count, counter: Counter) -> Result<Option<[BigUint; 2]>> {
        let (Query { limit, watch, .. }, group) = (self.query, BigUint::from(self.group_size()));
        // No class is larger than the group.
        let wanted = limit.map(|limit| &group * (limit - 1) + 1_u8);
        let (mut all, mut is_exact) = (BigUint::from(1_u8), true);
        for (index, census) in self.regions().enumerate() {
            watch.check_at(64 * index + 63)?;
            let missing = wanted.as_ref().filter(|_| all != BigUint::ZERO);
            let counted = match missing.and_then(|it| u64::try_from(it.div_ceil(&all)).ok()) {
                Some(missing) => enough::count(self.query, census, missing, counter)?,
                None => counter(census)?,
            };
            count.engine = counted.method.name();
            if counted.is_complete && counted.solutions == BigUint::ZERO {
                return Ok(Some([BigUint::ZERO; 2]));
            }
            all *= counted.solutions;
            if index + 1 == self.regions().len() {
                count.solutions = all.div_ceil(&group).max(std::mem::take(&mut count.solutions));
            }
            if !counted.is_complete {
                is_exact = watch.check().map(|()| false)?;
            }
        }
        if count.reaches(limit) && !(is_exact && self.symmetries.is_empty()) {
            return Ok(None);
        }
        let mut fixed = all.clone();
        self.each_symmetric(|census| {
            let counted = counter(census)?;
            fixed += counted.solutions;
            is_exact &= counted.is_complete;
            if counted.is_complete { Ok(()) } else { watch.check() }
        })?;
        Ok(is_exact.then(|| [all, fixed / group]))
    }

    /// Shows the cover of the solutions that each symmetry but the identity leaves in place.
    pub(super) fn each_symmetric(&self, mut visit: impl FnMut(Census) -> Result<()>) -> Result<()> {
        let (Query { settings, watch, .. }, whole) = (self.query, &self.optima.whole.cover);
        let is_floor = self.query.floor().is_some();
        for images in &self.symmetries {
            watch.check()?;
            drop(watch.claim(3 * whole.bytes(), "the symmetric solutions")?);
            let orbits = orbits(whole, images);
            let cover = &Cutter::new(&orbits, watch).rescan(Scan::narrow(orbits.extent()))?.cover;
            self.query.driver().admit(cover)?;
            let (weights, target) = (&Weights::area(cover), self.optima.bound());
            visit(Census { cover, weights, target, is_floor, settings, watch })?;
        }
        Ok(())
    }
}
