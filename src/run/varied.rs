//! A list whose first solutions differ widely. A search shows near copies of its first for ages.
//!
//! Each next solution is sought afresh, and may have only so many of the placements that were shown:
//! none at first, and a larger share whenever that fails. It always has fewer than any earlier
//! solution, so it is new. Once there is no such solution, the plain list supplies the rest.

use std::collections::{BTreeSet, HashSet};

use itertools::Itertools;

use super::list::{self, Leaders};
use super::query::{Additions, Query};
use super::solutions::Outlet;
use super::{find, symmetric};
use crate::puzzle::Placement;
use crate::reduce::{Reason, Reduction};
use crate::support::{Error, Result, Work};

/// The share of placements that may be kept grows in so many steps.
const STEPS: usize = 4;
/// An attempt gets this many times the work of the first solution, and about half a second more.
const PATIENCE: u64 = 4;
const LEAST_WORK: Work = Work(2_500_000);

pub(super) async fn list(query: Query<'_>, outlet: &mut Outlet<'_>) -> Result<Option<Reason>> {
    let (first, spent) =
        query.watch.metered(Work::ENDLESS, |watch| find::one(Query { watch, ..query }));
    let mut found = match first? {
        Ok(found) => found,
        Err(reason) => return Ok(reason),
    };
    let mut patience = spent.times(PATIENCE) + LEAST_WORK;
    let settings = &query.settings.clone().unchecked();

    let (whole, motions) =
        (&Reduction::new(query.problem, query.watch)?, symmetric::motions(query)?);
    let leaders = Leaders::new(query, whole, &motions)?;
    let options = |answer: &[Placement]| {
        whole.options_of(answer).map(|options| options.into_iter().sorted_unstable().collect_vec())
    };
    let is_free = |&option: &u32| !query.is_placed(&whole.placement(option));
    let (mut shown, mut used) = (HashSet::new(), BTreeSet::new());
    let (mut fewest, mut step) = (usize::MAX, 0);
    'solutions: loop {
        let own = options(found.placements())?;
        outlet.one(found.placements().to_vec()).await?;
        shown.insert(leaders.of(&own));
        used.extend(leaders.images(&own).flatten().chain(own.iter().copied()).filter(is_free));
        fewest = fewest.min(own.iter().copied().filter(is_free).count());
        found = loop {
            let Some(most) = fewest.checked_sub(1) else { break 'solutions };
            let kept = most.min(fewest * step / STEPS);
            let added = &Additions::at_most(whole, kept as u32, used.iter().copied().collect());
            let watch = &query.watch.with_budget(patience);
            match find::one(Query { added, settings, watch, ..query }) {
                Ok(Ok(next)) => break next,
                Ok(Err(_)) if kept == most => break 'solutions,
                Err(Error::Stopped) if kept == most => patience = patience.times(2),
                Ok(Err(_)) | Err(Error::Stopped) => step += 1,
                Err(Error::Unsupported(_) | Error::TooLarge(_)) => break 'solutions,
                Err(error) => return Err(error),
            }
            query.watch.check()?;
            if patience == Work::ENDLESS {
                break 'solutions;
            }
        };
    }
    list::in_order(query, outlet, |answer| Ok(!shown.contains(&options(answer)?))).await
}
