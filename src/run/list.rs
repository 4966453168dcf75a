//! Shows each solution that a count counts, once and verified.

use std::ops::ControlFlow;

use super::first::{First, first};
use super::prelude::{Purpose, best_covers};
use super::query::Query;
use super::solutions::{Outlet, Visitor, go_on};
use super::{draws, symmetric, varied};
use crate::checker::Verified;
use crate::puzzle::{Placement, Problem};
use crate::reduce::{Motion, Reason, Reduction, images};
use crate::support::{Error, Result};

/// How [`list`](crate::list) ended.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Listing {
    /// How many solutions were shown.
    pub shown: u64,
    /// Whether there is no other.
    pub is_complete: bool,
    /// Whether time or memory ran out, or it was cancelled.
    pub was_stopped: bool,
    /// Why there is no solution, where a simple reason exists.
    pub reason: Option<Reason>,
    /// Whether an outside solver or a plug-in said that there is no other solution, or no better.
    pub rests_on_solver: bool,
}

pub(super) fn each(
    query: Query,
    mut visit: impl FnMut(Verified) -> ControlFlow<()>,
) -> Result<Listing> {
    let mut listing = Listing::default();
    let mut count = |answer| {
        listing.shown += 1;
        visit(answer)?;
        if query.limit == Some(listing.shown) {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    };
    let ended = go_on(std::pin::pin!(run(query, &mut count)));
    match ended {
        None => {}
        Some(Ok(reason)) => (listing.is_complete, listing.reason) = (true, reason),
        Some(Err(Error::Stopped)) => listing.was_stopped = true,
        Some(Err(error)) => return Err(error),
    }
    let claims_more_than_it_found =
        listing.is_complete || listing.shown > 0 && query.has_one_value();
    listing.rests_on_solver = claims_more_than_it_found && query.takes_a_word(&listing.reason);
    Ok(listing)
}

/// Waits whenever `visit` breaks. Returns the reason if one rules out all solutions.
pub(super) async fn run<'a>(query: Query<'a>, visit: Visitor<'a>) -> Result<Option<Reason>> {
    query.check_countable()?;
    let outlet = &mut Outlet::new(query, visit);
    if let Some(seed) = query.seed {
        draws::list(query, seed, outlet).await
    } else if query.is_for_reference() {
        by_reference(query, outlet).await.map(|()| None)
    } else if query.limit.and(query.to_reach).is_some() {
        varied::list(query, outlet).await
    } else {
        in_order(query, outlet, |_| Ok(true)).await
    }
}

/// Picks the solution that stands for each class: the least of those that are asked for.
pub(super) struct Leaders<'a> {
    problem: &'a Problem,
    whole: &'a Reduction,
    motions: &'a [Motion],
    symmetries: Vec<Vec<u32>>,
}

impl<'a> Leaders<'a> {
    pub(super) fn new(
        query: Query<'a>,
        whole: &'a Reduction,
        motions: &'a [Motion],
    ) -> Result<Self> {
        let symmetries = symmetric::group(query, whole)?;
        Ok(Self { problem: query.problem, whole, motions, symmetries })
    }

    /// The other members of the class of these options, each sorted.
    pub(super) fn images(&self, own: &[u32]) -> impl Iterator<Item = Vec<u32>> {
        self.symmetries.iter().map(|by| images(own, by))
    }

    fn is_kept_by(&self, motions: &[Motion], options: &[u32]) -> bool {
        self.problem.board().filter(|_| !motions.is_empty()).is_some_and(|board| {
            let answer = self.whole.placements(options.iter().copied());
            motions.iter().any(|motion| motion.keeps(board, &answer))
        })
    }

    /// A shift round a wrap can take a solution's symmetry off the centre.
    fn lesser(&self, own: &[u32]) -> impl Iterator<Item = Vec<u32>> {
        self.images(own).filter(move |image| {
            **image < *own && (self.motions.is_empty() || self.is_kept_by(self.motions, image))
        })
    }

    /// Whether these options are shown for the motion with this index. A solution with several
    /// mirrors is shown with the first of them.
    pub(super) fn is_due(&self, motion: usize, own: &[u32]) -> bool {
        self.lesser(own).next().is_none() && !self.is_kept_by(&self.motions[..motion], own)
    }

    pub(super) fn of(&self, own: &[u32]) -> Vec<u32> {
        self.lesser(own).min().unwrap_or_else(|| own.to_vec())
    }
}

/// Shows the solutions that `is_new` lets pass.
pub(super) async fn in_order(
    query: Query<'_>,
    outlet: &mut Outlet<'_>,
    is_new: impl Fn(&[Placement]) -> Result<bool>,
) -> Result<Option<Reason>> {
    let motions = symmetric::motions(query)?;
    let (covers, reason) = best_covers(query, symmetric::folds(&motions), Purpose::List)?;
    let Some((_, any)) = covers.first() else { return Ok(reason) };
    let leaders = Leaders::new(query, &any.whole, &motions)?;
    let (mut shown_first, mut has_begun) = (None, false);
    for (index, optima) in &covers {
        let (whole, is_due) = (&optima.whole, |own: &[u32]| leaders.is_due(*index, own));
        let census = optima.regions(query).next().expect("a list has one part");
        if !has_begun {
            match first(query, census, |chosen| is_due(&optima.lift([chosen])))? {
                First::NoSolution => continue,
                First::Plain => {}
                First::Found(chosen) => {
                    let leader = leaders.of(&optima.lift([&chosen[..]]));
                    let answer = whole.placements(leader.clone());
                    if is_new(&answer)? {
                        outlet.one(answer).await?;
                    }
                    (shown_first, has_begun) = (Some(leader), true);
                }
            }
        }
        let mut cursor = census.cursor()?;
        let search = |outlet: &mut Outlet| {
            cursor(&mut |chosen| {
                let own = optima.lift([chosen]);
                if !is_due(&own) || shown_first.as_ref() == Some(&own) {
                    return query.watch.check();
                }
                has_begun = true;
                let answer = whole.placements(own);
                if is_new(&answer)? { outlet.show(answer) } else { Ok(()) }
            })
        };
        outlet.all(search).await?;
    }
    Ok(None)
}

async fn by_reference(query: Query<'_>, outlet: &mut Outlet<'_>) -> Result<()> {
    let (mut search, mut floor) = (query.by_reference(None)?, query.floor().unwrap_or(0) as u64);
    if query.has_one_value() {
        let (best, finished) = query.best_by_reference(None)?;
        finished.then_some(()).ok_or(Error::Stopped)?;
        floor = best.map_or(0, |best| query.problem.worth_of(&best));
    }
    while let Some((found, _)) = search(floor)? {
        outlet.one(found).await?;
    }
    Ok(())
}
