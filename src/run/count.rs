//! Counts and lists tilings, or the optimal packings.

use std::fmt;
use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use num_bigint::BigUint;

use super::first::{First, first};
use super::prelude::{Optima, Prelude, Purpose, prelude};
use super::query::Query;
use super::recount::cross_check;
use super::terms::{Counter, Terms};
use super::{CrossCheck, finished};
use crate::checker::Verified;
use crate::engine::{Census, Engine, Method, Settings, Standing};
use crate::puzzle::{Goal, Placement, Problem};
use crate::reduce::Reduction;
use crate::reference::Next;
use crate::support::{Error, Limits, Result};

/// Which solutions count as different. Copies of one piece are never told apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Distinct {
    /// All of them.
    All,
    /// One for each class under the turns and reflections that map the puzzle to itself.
    UpToSymmetry,
}

/// The result of [`count`]. It displays as its decimal digits, which are exact at any size.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Count {
    pub(crate) solutions: BigUint,
    /// If not, the run was stopped and the number is a lower bound.
    pub is_complete: bool,
    /// The value of each counted packing, once it is known. Tilings have none.
    pub value: Option<u64>,
    /// The engine that counted the largest region.
    pub engine: Engine,
    /// Why there is no solution, where a simple reason exists.
    pub reason: Option<String>,
    /// Whether it is incomplete, and was stopped or held back by the memory limit.
    pub lacked_memory: bool,
    /// Whether [`count_up_to`](crate::count_up_to) ended at its limit, which is then the number.
    pub reached_limit: bool,
    /// What the reference made of the number of all solutions. It knows no symmetries.
    pub cross_check: CrossCheck,
    /// How long it took.
    pub time: Duration,
}

impl Count {
    /// What is known before any work.
    pub(super) fn unknown(settings: &Settings) -> Self {
        Self {
            solutions: BigUint::ZERO,
            is_complete: false,
            value: None,
            engine: settings.chosen_engine(),
            reason: None,
            lacked_memory: false,
            reached_limit: false,
            cross_check: CrossCheck::Skipped,
            time: Duration::ZERO,
        }
    }

    /// The number, at any size. It is a lower bound unless the count [is complete](Self::is_complete).
    pub fn solutions(&self) -> &BigUint {
        &self.solutions
    }

    /// The number, if it fits.
    pub fn to_u64(&self) -> Option<u64> {
        u64::try_from(&self.solutions).ok()
    }
}

impl fmt::Display for Count {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.solutions.fmt(out)
    }
}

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

/// Counts the tilings, or under any other goal the optimal packings.
///
/// ```
/// use polycover::{Distinct, Goal, Limits, Puzzle, Settings, input};
///
/// let dominoes = Puzzle::new(input::board("8x8")?, input::pieces(&["##".into()])?)?;
/// let problem = dominoes.with_goal(Goal::Tile).into();
/// let count = polycover::count(&problem, Distinct::All, &Settings::default(), &Limits::default())?;
/// assert_eq!(count.to_string(), "12988816");
/// # Ok::<(), polycover::Error>(())
/// ```
pub fn count(
    problem: &Problem,
    distinct: Distinct,
    settings: &Settings,
    limits: &Limits,
) -> Result<Count> {
    answer(Query::new(problem, settings, &limits.start()), distinct)
}

pub(super) fn answer(query: Query, distinct: Distinct) -> Result<Count> {
    answer_by(query, distinct, &mut |method, census| method.count(census))
}

pub(super) fn answer_by(query: Query, distinct: Distinct, counter: Counter) -> Result<Count> {
    let (started, mut count) = (Instant::now(), Count::unknown(query.settings));
    check_countable(query, distinct)?;
    let ended = match query.settings.method() {
        None => each_by_reference(query, &mut |_, value| {
            count.solutions += 1_u8;
            count.value = Some(query.problem.value_for(value));
            Ok(())
        })
        .map(|()| count.solutions.clone()),
        Some(_) => Terms::new(query, distinct).and_then(|terms| match terms {
            Ok(terms) => terms.count_into(&mut count, counter),
            Err(reason) => {
                count.reason = reason;
                Ok(BigUint::ZERO)
            }
        }),
    };
    conclude(query, count, ended, started)
}

/// `ended` holds the number of all solutions, if the count ran to its end.
pub(super) fn conclude(
    query: Query,
    mut count: Count,
    ended: Result<BigUint>,
    started: Instant,
) -> Result<Count> {
    count.value = count.value.filter(|_| query.problem.goal() != Goal::Tile);
    count.time = started.elapsed();
    count.is_complete =
        finished(ended.map(|all| count.cross_check = cross_check(query, &all, count.value)))?;
    count.lacked_memory = !count.is_complete && query.watch.ran_short();
    Ok(count)
}

/// Shows `visit` each solution that [`count`] counts, verified, until it breaks.
pub fn list(
    problem: &Problem,
    distinct: Distinct,
    settings: &Settings,
    limits: &Limits,
    visit: impl FnMut(Verified) -> ControlFlow<()>,
) -> Result<Listing> {
    each(Query::new(problem, settings, &limits.start()), distinct, visit)
}

pub(super) fn each(
    query: Query,
    distinct: Distinct,
    mut visit: impl FnMut(Verified) -> ControlFlow<()>,
) -> Result<Listing> {
    check_countable(query, distinct)?;
    let verify = query.added.verifier(query.problem);
    let (mut shown, mut has_enough, mut reason) = (0, false, None);
    let mut show = |placements: Vec<Placement>| {
        shown += 1;
        has_enough = visit(verify(placements)?).is_break();
        if has_enough { Err(Error::Stopped) } else { query.watch.check() }
    };
    let ended = match query.settings.method() {
        None => each_by_reference(query, &mut |found, _| show(found)),
        Some(method) => each_by_engines(query, method, distinct, &mut show).map(|why| reason = why),
    };
    Ok(Listing { was_stopped: !finished(ended)? && !has_enough, shown, reason })
}

pub(super) fn check_countable(query: Query, distinct: Distinct) -> Result<()> {
    if let Some(via) = query.settings.optimiser() {
        return Err(Error::Unsupported(format!(
            "a solver with `via = {via}` finds one best solution; to count or list, use a SAT solver"
        )));
    }
    let obstacle = if distinct == Distinct::All {
        return Ok(());
    } else if query.settings.chosen_engine() == Engine::Backtrack {
        "the reference knows no symmetries; sat, dlx and frontier do"
    } else if !matches!(query.problem, Problem::Board(_)) {
        "`distinct = UpToSymmetry` needs a board puzzle; hole filling and DLX files name no symmetries"
    } else if !query.added.stated.is_empty() {
        "`distinct = UpToSymmetry` cannot go with added constraints, which break the symmetries"
    } else {
        return Ok(());
    };
    Err(Error::Unsupported(obstacle.into()))
}

/// The symmetries to count by, the identity left out.
pub(super) fn symmetries(
    query: Query,
    distinct: Distinct,
    whole: &Reduction,
) -> Result<Vec<Vec<u32>>> {
    match (distinct, query.problem) {
        (Distinct::UpToSymmetry, _) if !whole.cover.symmetries.is_empty() => {
            Ok(whole.cover.symmetries.clone())
        }
        (Distinct::UpToSymmetry, Problem::Board(puzzle)) => {
            Ok(whole.symmetry_group(puzzle, query.watch)?.split_off(1))
        }
        _ => Ok(Vec::new()),
    }
}

/// The parts, each with its optimum as its bound. Or else there is no solution, perhaps for a
/// simple reason.
pub(super) fn optima(
    query: Query,
    method: &dyn Method,
    purpose: Purpose,
) -> Result<Result<Box<Optima>, Option<String>>> {
    match prelude(query, method, purpose)? {
        Prelude::Impossible(reason) => Ok(Err(Some(reason))),
        Prelude::Open(optima) if optima.hopeless().is_some() => Ok(Err(None)),
        Prelude::Open(optima) => {
            let is_known = query.problem.goal() == Goal::Tile
                || optima.standings.iter().all(Standing::is_closed);
            if is_known { Ok(Ok(optima)) } else { Err(Error::Stopped) }
        }
    }
}

/// Returns the reason if one rules out all solutions.
fn each_by_engines(
    query: Query,
    method: &dyn Method,
    distinct: Distinct,
    show: &mut dyn FnMut(Vec<Placement>) -> Result<()>,
) -> Result<Option<String>> {
    let Query { settings, watch, .. } = query;
    let Optima { whole, parts, standings, .. } = match optima(query, method, Purpose::List)? {
        Ok(optima) => *optima,
        Err(reason) => return Ok(reason),
    };
    let symmetries = symmetries(query, distinct, &whole)?;
    let (part, Standing { weights, bound, .. }) = (&parts[0], &standings[0]);
    let sorted = |mut options: Vec<u32>| {
        options.sort_unstable();
        options
    };
    let census = Census { cover: &part.cover, weights, target: *bound, settings, watch };
    let own = |chosen: &[u32]| sorted(part.lift(chosen).collect());
    let image = |own: &[u32], images: &[u32]| {
        sorted(own.iter().map(|&option| images[option as usize]).collect())
    };
    let leads_its_class = |own: &[u32]| symmetries.iter().all(|by| *own <= *image(own, by));
    let shown = match first(method, census, |chosen| leads_its_class(&own(chosen)))? {
        First::NoSolution => return Ok(None),
        First::Plain => None,
        First::Found(chosen) => {
            let own = own(&chosen);
            let leader = symmetries.iter().map(|by| image(&own, by)).fold(own.clone(), Ord::min);
            show(whole.placements(leader.clone()))?;
            Some(leader)
        }
    };
    method.each(census, &mut |chosen| {
        let own = own(chosen);
        let is_new = leads_its_class(&own) && shown.as_ref() != Some(&own);
        if is_new { show(whole.placements(own)) } else { Ok(()) }
    })?;
    Ok(None)
}

fn each_by_reference(
    query: Query,
    show: &mut dyn FnMut(Vec<Placement>, u64) -> Result<()>,
) -> Result<()> {
    let mut floor = 0;
    if query.problem.goal() != Goal::Tile {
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
