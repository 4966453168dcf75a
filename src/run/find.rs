//! One solution of those that are asked for, with no proof beyond what that takes.

use super::prelude::{Prelude, Purpose, prelude};
use super::query::Query;
use super::{CrossCheck, Distinct, list, solve, symmetric};
use crate::checker::Verified;
use crate::puzzle::Status;
use crate::reduce::Reason;
use crate::support::{Error, Result};

/// Or else there is none, perhaps for a simple reason.
pub(super) type Finding = Result<Verified, Option<Reason>>;

/// [`Error::Stopped`] unless it finds out.
pub(super) fn one(query: Query) -> Result<Finding> {
    let query = Query { distinct: Distinct::All, ..query };
    if query.to_reach.is_none() || query.settings.optimiser().is_some() {
        return best(query);
    } else if !query.is_for_reference() {
        return by_engines(query);
    }
    let mut found = None;
    let listing = list::each(query, |answer| {
        found = Some(answer);
        std::ops::ControlFlow::Break(())
    })?;
    if listing.was_stopped { Err(Error::Stopped) } else { Ok(found.ok_or(None)) }
}

fn best(query: Query) -> Result<Finding> {
    let solution = solve::best(query)?;
    if solution.cross_check == CrossCheck::Disagreed {
        return Err(Error::Rejected("the reference disagrees".into()));
    }
    match solution.packing {
        Some(answer) if solution.status == Status::Optimal || query.to_reach.is_some() => {
            Ok(Ok(answer))
        }
        None if solution.status.is_final() => Ok(Err(solution.reason)),
        _ => Err(Error::Stopped),
    }
}

fn by_engines(query: Query) -> Result<Finding> {
    let motions = match symmetric::motions(query)? {
        Ok(motions) => motions,
        Err(reason) => return Ok(Err(Some(reason))),
    };
    let mut is_settled = true;
    for (done, fold) in symmetric::folds(&motions).enumerate() {
        let watch = &query.watch.share(1.0 / (motions.len().max(1) - done) as f64);
        match prelude(Query { fold, watch, ..query }, Purpose::Solve) {
            Ok(Prelude::Impossible(why)) => return Ok(Err(Some(why))),
            Ok(Prelude::Open(optima)) if optima.hopeless().is_some() => {}
            Ok(Prelude::Open(optima)) => {
                match optima.best().filter(|_| optima.standings[0].is_closed()) {
                    Some(found) => return query.verify(found).map(Ok),
                    None => is_settled = false,
                }
            }
            Err(Error::Stopped) => is_settled = false,
            Err(error) => return Err(error),
        }
    }
    if is_settled { Ok(Err(None)) } else { Err(Error::Stopped) }
}
