//! One solution of those that are asked for, with no proof beyond what that takes.

use super::query::Query;
use super::{CrossCheck, Distinct, list, solve};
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
        let claim = solve::by_engines(query)?;
        return match (claim.is_enough(query), claim.placements, claim.bound) {
            (true, Some(found), _) => query.verify(found).map(Ok),
            (.., None) => Ok(Err(claim.reason)),
            _ => Err(Error::Stopped),
        };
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
