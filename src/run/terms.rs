//! The covers whose counts make up that of a problem.
//!
//! All solutions are the product of the regions' counts. By Burnside's lemma, the classes are the
//! average number of solutions that a symmetry leaves in place.

use num_bigint::BigUint;
use num_integer::Integer;

use super::count::{Count, optima, symmetries};
use super::prelude::{Optima, Purpose};
use super::query::Query;
use crate::bound::Weights;
use crate::cover::{Cutter, Scan};
use crate::engine::{Census, Counted, Driver};
use crate::reduce::orbits;
use crate::support::{Error, Result};

/// Counts one cover, given the method that the settings name.
pub(super) type Counter<'a> = &'a mut dyn FnMut(&dyn Driver, Census) -> Result<Counted>;

pub(super) struct Terms<'a> {
    query: Query<'a>,
    pub(super) method: &'a dyn Driver,
    optima: Box<Optima>,
    symmetries: Vec<Vec<u32>>,
}

impl<'a> Terms<'a> {
    /// Or else there is no solution, perhaps for a simple reason. Not for the reference.
    pub(super) fn new(query: Query<'a>) -> Result<Result<Self, Option<String>>> {
        let method = query.method().expect("the reference counts by itself");
        let optima = match optima(query, method, Purpose::Count)? {
            Ok(optima) => optima,
            Err(reason) => return Ok(Err(reason)),
        };
        let symmetries = symmetries(query, &optima.whole)?;
        Ok(Ok(Self { query, method, optima, symmetries }))
    }

    pub(super) fn worth(&self) -> i64 {
        self.optima.bound()
    }

    /// The value of each solution.
    pub(super) fn value(&self) -> u64 {
        self.query.problem.value_for(self.optima.bound() as u64)
    }

    pub(super) fn group_size(&self) -> usize {
        self.symmetries.len() + 1
    }

    pub(super) fn regions(&self) -> impl ExactSizeIterator<Item = Census<'_>> {
        let Query { settings, watch, .. } = self.query;
        self.optima.parts.iter().zip(&self.optima.standings).map(move |(part, standing)| {
            let (cover, weights) = (&part.cover, &*standing.weights);
            Census { cover, weights, target: standing.bound, settings, watch }
        })
    }

    /// Keeps `count` a true lower bound at every step, so that a stop can leave at any point.
    /// Returns the number of all solutions, whatever their classes.
    pub(super) fn count_into(&self, count: &mut Count, counter: Counter) -> Result<BigUint> {
        count.value = Some(self.value());
        let (group_size, mut all) = (BigUint::from(self.group_size()), BigUint::from(1_u8));
        for (index, census) in self.regions().enumerate() {
            let counted = counter(self.method, census)?;
            count.credit(&counted);
            all *= counted.solutions;
            if index + 1 == self.regions().len() {
                count.solutions = all.div_ceil(&group_size);
            }
            if !counted.is_complete {
                return Err(Error::Stopped);
            } else if all == BigUint::ZERO {
                return Ok(all);
            }
        }
        let mut fixed = all.clone();
        self.each_symmetric(|census| {
            let counted = counter(self.method, census)?;
            fixed += counted.solutions;
            counted.is_complete.then_some(()).ok_or(Error::Stopped)
        })?;
        count.solutions = fixed / group_size;
        Ok(all)
    }

    /// Shows the cover of the solutions that each symmetry but the identity leaves in place.
    pub(super) fn each_symmetric(&self, mut visit: impl FnMut(Census) -> Result<()>) -> Result<()> {
        let (Query { settings, watch, .. }, whole) = (self.query, &self.optima.whole.cover);
        for images in &self.symmetries {
            drop(watch.claim(3 * whole.bytes(), "the symmetric solutions")?);
            let orbits = orbits(whole, images);
            let (options, items) = (0..orbits.option_count() as u32, 0..orbits.items.len() as u32);
            let cover = &Cutter::new(&orbits, watch)
                .cut(options.collect(), items, |sides| Some(Scan::narrow(sides)))?
                .cover;
            self.method.admit(cover)?;
            let (weights, target) = (&Weights::area(cover), self.optima.bound());
            visit(Census { cover, weights, target, settings, watch })?;
        }
        Ok(())
    }
}
