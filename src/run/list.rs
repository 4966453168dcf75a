//! Shows each solution that a count counts, once and verified.

use std::ops::ControlFlow;

use super::count::{check_countable, has_one_value, optima, symmetries};
use super::first::{First, first};
use super::prelude::{Optima, Purpose};
use super::query::Query;
use super::{Distinct, Selection, finished, symmetric};
use crate::checker::Verified;
use crate::engine::{Census, Driver, Settings, Standing};
use crate::puzzle::{Placement, Problem};
use crate::reduce::{Motion, Reduction};
use crate::reference::Next;
use crate::support::{Error, Limits, Result};

/// How [`list`] ended.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Listing {
    /// How many solutions were shown.
    pub shown: u64,
    /// Whether a limit or a cancellation cut it short.
    pub was_stopped: bool,
    /// Why there is no solution, where a simple reason exists.
    pub reason: Option<String>,
}

pub(super) type Show<'a> = &'a mut dyn FnMut(Vec<Placement>) -> Result<()>;

/// Shows `visit` each solution that [`count`](crate::count) counts, verified, until it breaks.
pub fn list(
    problem: &Problem,
    distinct: Distinct,
    settings: &Settings,
    limits: &Limits,
    visit: impl FnMut(Verified) -> ControlFlow<()>,
) -> Result<Listing> {
    Selection::from(distinct).list(problem, settings, limits, visit)
}

pub(super) fn each(
    query: Query,
    visit: impl FnMut(Verified) -> ControlFlow<()>,
) -> Result<Listing> {
    shown_by(query, visit, |show| in_order(query, show))
}

/// Verifies what `produce` shows and hands it to `visit`.
pub(super) fn shown_by(
    query: Query,
    mut visit: impl FnMut(Verified) -> ControlFlow<()>,
    produce: impl FnOnce(Show) -> Result<Option<String>>,
) -> Result<Listing> {
    check_countable(query)?;
    let verify = query.verifier();
    let (mut shown, mut has_enough, mut reason) = (0, false, None);
    let ended = produce(&mut |placements| {
        shown += 1;
        has_enough = visit(verify(placements)?).is_break();
        if has_enough { Err(Error::Stopped) } else { query.watch.check() }
    });
    let was_stopped = !finished(ended.map(|why| reason = why))? && !has_enough;
    Ok(Listing { was_stopped, shown, reason })
}

/// Returns the reason if one rules out all solutions.
pub(super) fn in_order(query: Query, show: Show) -> Result<Option<String>> {
    match query.method() {
        None => each_by_reference(query, &mut |found, _| show(found)).map(|()| None),
        Some(method) => each_by_engines(query, method, show),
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
        Ok(Self { problem: query.problem, whole, motions, symmetries: symmetries(query, whole)? })
    }

    /// The other members of the class of these options, each sorted.
    pub(super) fn images(&self, own: &[u32]) -> impl Iterator<Item = Vec<u32>> {
        self.symmetries.iter().map(move |by| {
            let mut image: Vec<u32> = own.iter().map(|&option| by[option as usize]).collect();
            image.sort_unstable();
            image
        })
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

    pub(super) fn of(&self, own: &[u32]) -> Vec<u32> {
        self.lesser(own).min().unwrap_or_else(|| own.to_vec())
    }
}

fn each_by_engines(query: Query, method: &dyn Driver, show: Show) -> Result<Option<String>> {
    let Query { settings, watch, .. } = query;
    let motions = match symmetric::motions(query)? {
        Ok(motions) => motions,
        Err(reason) => return Ok(Some(reason)),
    };
    let (mut covers, mut reason) = (Vec::new(), None);
    for (index, fold) in symmetric::folds(&motions).enumerate() {
        match optima(Query { fold, ..query }, method, Purpose::List)? {
            Ok(optima) => covers.push((index, optima)),
            Err(why) => reason = why,
        }
    }
    let Some(best) = covers.iter().map(|(_, optima)| optima.bound()).max() else {
        return Ok(reason);
    };
    covers.retain(|(_, optima)| optima.bound() == best);
    let leaders = Leaders::new(query, &covers[0].1.whole, &motions)?;
    let (mut shown_first, mut has_begun) = (None, false);
    for (index, optima) in &covers {
        let Optima { whole, parts, standings, .. } = &**optima;
        let Standing { weights, bound, .. } = &standings[0];
        let census = Census { cover: &parts[0].cover, weights, target: *bound, settings, watch };
        // A solution with several mirrors is shown with the first of them.
        let is_due = |own: &[u32]| {
            leaders.lesser(own).next().is_none() && !leaders.is_kept_by(&motions[..*index], own)
        };
        if !has_begun {
            match first(method, census, |chosen| is_due(&optima.lift([chosen])))? {
                First::NoSolution => continue,
                First::Plain => {}
                First::Found(chosen) => {
                    let leader = leaders.of(&optima.lift([&chosen[..]]));
                    show(whole.placements(leader.clone()))?;
                    (shown_first, has_begun) = (Some(leader), true);
                }
            }
        }
        method.each(census, &mut |chosen| {
            let own = optima.lift([chosen]);
            if !is_due(&own) || shown_first.as_ref() == Some(&own) {
                return Ok(());
            }
            has_begun = true;
            show(whole.placements(own))
        })?;
    }
    Ok(None)
}

pub(super) fn each_by_reference(
    query: Query,
    show: &mut dyn FnMut(Vec<Placement>, u64) -> Result<()>,
) -> Result<()> {
    let mut floor = query.floor().unwrap_or(0) as u64;
    if has_one_value(query) {
        let (best, finished) = query.best_by_reference(None)?;
        finished.then_some(()).ok_or(Error::Stopped)?;
        floor = best.map_or(0, |best| query.problem.worth_of(&best));
    }
    let mut shown = Ok(());
    query.each_by_reference(floor, None, &mut |placements, value| {
        shown = show(placements, value);
        if shown.is_ok() { Next::AtLeast(floor) } else { Next::Stop }
    })?;
    shown
}
