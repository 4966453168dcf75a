//! Independent draws, each uniform among the solutions that a list would show.
//!
//! A draw takes one of the covers of a list in proportion to its count, and a solution of each of
//! its regions by a random rank. One that the list would pass over, as a later member of its class
//! or for an earlier mirror, is drawn again.

use std::ops::ControlFlow;

use num_bigint::BigUint;

use super::list::{self, Leaders};
use super::prelude::{Purpose, best_covers};
use super::query::Query;
use super::solutions::Outlet;
use super::symmetric;
use crate::engine::Ranking;
use crate::reduce::Reason;
use crate::support::{Error, Random, Result};

/// Ends only if there is no solution.
pub(super) async fn list(
    query: Query<'_>,
    seed: u64,
    outlet: &mut Outlet<'_>,
) -> Result<Option<Reason>> {
    let random = &mut Random::new(seed);
    if query.is_for_reference() {
        return by_reference(query, random, outlet).await;
    }
    let motions = symmetric::motions(query)?;
    let (covers, reason) = best_covers(query, symmetric::folds(&motions), Purpose::Count)?;
    let Some((_, any)) = covers.first() else { return Ok(reason) };
    let leaders = Leaders::new(query, &any.whole, &motions)?;
    let (mut rankings, mut ends, mut all) = (Vec::new(), Vec::new(), BigUint::ZERO);
    for (_, optima) in &covers {
        let (mut regions, mut product) = (Vec::new(), BigUint::from(1_u8));
        for census in optima.regions(query) {
            if product != BigUint::ZERO {
                let region = Ranking::new(census, query.driver())?;
                product *= region.len();
                regions.push(region);
            }
        }
        all += product;
        ends.push(all.clone());
        rankings.push(regions);
    }
    if all == BigUint::ZERO {
        return Ok(None);
    }
    loop {
        query.watch.check()?;
        let lot = below(&all, random);
        let place = ends.partition_point(|end| *end <= lot);
        let draw = |region: &mut Ranking| region.nth(below(region.len(), random));
        let chosen = rankings[place].iter_mut().map(draw).collect::<Result<Vec<_>>>()?;
        let (motion, optima) = &covers[place];
        let own = optima.lift(chosen.iter().map(Vec::as_slice));
        if leaders.is_due(*motion, &own) {
            outlet.one(optima.whole.placements(own)).await?;
        }
    }
}

async fn by_reference(
    query: Query<'_>,
    random: &mut Random,
    outlet: &mut Outlet<'_>,
) -> Result<Option<Reason>> {
    let mut all = Vec::new();
    let listing = list::each(Query { seed: None, limit: None, ..query }, |answer| {
        all.push(answer.placements().to_vec());
        ControlFlow::Continue(())
    })?;
    if listing.was_stopped {
        return Err(Error::Stopped);
    } else if all.is_empty() {
        return Ok(listing.reason);
    }
    loop {
        outlet.one(all[random.below(all.len())].clone()).await?;
    }
}

/// Uniform in `0..bound`, which must not be empty.
fn below(bound: &BigUint, random: &mut Random) -> BigUint {
    let words = bound.bits().div_ceil(32);
    loop {
        let digits = (0..words).map(|_| random.bits() as u32).collect();
        let number = BigUint::new(digits) >> (32 * words - bound.bits());
        if number < *bound {
            return number;
        }
    }
}
