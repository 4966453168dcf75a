//! Counts tilings, or the optimal packings.

use std::fmt;
use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use num_bigint::BigUint;

use super::prelude::{Optima, Prelude, Purpose, prelude};
use super::query::Query;
use super::recount::cross_check;
use super::terms::{Counter, Terms};
use super::{CrossCheck, Distinct, Selection, finished, list, symmetric};
use crate::engine::{Counted, Driver, Engine, Settings, Standing};
use crate::puzzle::{Goal, Moves, Problem};
use crate::reduce::Reduction;
use crate::support::{Error, Limits, Result};

pub(super) const DETERMINANT: &str = "determinant";

/// The result of [`count`]. It displays as its decimal digits, which are exact at any size.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Count {
    pub(crate) solutions: BigUint,
    /// If not, the run was stopped and the number is a lower bound.
    pub is_complete: bool,
    /// The value of each counted packing, once it is known. Tilings have none, and nor have
    /// those that are counted from a [floor](Selection::at_least).
    pub value: Option<u64>,
    /// The engine that counted the largest region.
    pub engine: Engine,
    /// Its name, or `determinant` for the one method that no other engine than [`Engine::Auto`] has.
    pub method: &'static str,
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
            method: settings.chosen_engine().name(),
            reason: None,
            lacked_memory: false,
            reached_limit: false,
            cross_check: CrossCheck::Skipped,
            time: Duration::ZERO,
        }
    }

    /// Notes who counted.
    pub(super) fn credit(&mut self, &Counted { engine, .. }: &Counted) {
        self.engine = engine;
        self.method = if engine == Engine::Auto { DETERMINANT } else { engine.name() };
    }

    /// What is known before a count by listing, which `auto` leaves to the search.
    pub(super) fn by_listing(settings: &Settings) -> Self {
        match settings.chosen_engine() {
            Engine::Auto => Self::unknown(&settings.clone().with_engine(Engine::Dlx)),
            _ => Self::unknown(settings),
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
    Selection::from(distinct).count(problem, settings, limits)
}

pub(super) fn answer(query: Query) -> Result<Count> {
    answer_by(query, &mut |method, census| method.count(census))
}

pub(super) fn answer_by(query: Query, counter: Counter) -> Result<Count> {
    let (started, mut count) = (Instant::now(), Count::unknown(query.settings));
    check_countable(query)?;
    let ended = match (query.method(), query.selection.symmetry) {
        (None, _) => list::each_by_reference(query, &mut |_, value| {
            count.solutions += 1_u8;
            count.value = Some(query.problem.value_for(value));
            Ok(())
        })
        .map(|()| count.solutions.clone()),
        (_, Some(_)) if query.selection.distinct != Distinct::All => return one_by_one(query),
        (_, Some(_)) => symmetric::count_into(query, &mut count, counter),
        (_, None) => Terms::new(query).and_then(|terms| match terms {
            Ok(terms) => terms.count_into(&mut count, counter),
            Err(reason) => {
                count.reason = reason;
                Ok(BigUint::ZERO)
            }
        }),
    };
    conclude(query, count, ended, started)
}

/// Symmetries do not map the solutions that one motion keeps to themselves, so Burnside's lemma
/// does not give their classes.
fn one_by_one(query: Query) -> Result<Count> {
    let (started, mut count) = (Instant::now(), Count::by_listing(query.settings));
    let listing = list::each(query, |answer| {
        count.value = Some(answer.value()).filter(|_| has_one_value(query));
        ControlFlow::Continue(())
    })?;
    Ok(Count {
        solutions: listing.shown.into(),
        is_complete: !listing.was_stopped,
        lacked_memory: listing.was_stopped && query.watch.ran_short(),
        reason: listing.reason,
        time: started.elapsed(),
        ..count
    })
}

/// Whether the solutions are the optimal ones of a goal that has a value.
pub(super) fn has_one_value(query: Query) -> bool {
    query.problem.goal() != Goal::Tile && query.selection.at_least.is_none()
}

/// `ended` holds the number of all solutions, if the count ran to its end.
pub(super) fn conclude(
    query: Query,
    mut count: Count,
    ended: Result<BigUint>,
    started: Instant,
) -> Result<Count> {
    count.value = count.value.filter(|_| has_one_value(query));
    count.time = started.elapsed();
    count.is_complete =
        finished(ended.map(|all| count.cross_check = cross_check(query, &all, count.value)))?;
    count.lacked_memory = !count.is_complete && query.watch.ran_short();
    Ok(count)
}

pub(super) fn check_countable(query: Query) -> Result<()> {
    if let Some(via) = query.settings.optimiser() {
        return Err(Error::Unsupported(format!(
            "a solver with `via = {via}` finds one best solution; to count or list, use a SAT solver"
        )));
    }
    let obstacle = if query.selection.distinct == Distinct::All {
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
pub(super) fn symmetries(query: Query, whole: &Reduction) -> Result<Vec<Vec<u32>>> {
    let (Problem::Board(puzzle), known) = (query.problem, &whole.cover.symmetries) else {
        return Ok(Vec::new());
    };
    let moves = match query.selection.distinct {
        Distinct::All => return Ok(Vec::new()),
        Distinct::UpToSymmetry if !known.is_empty() => return Ok(known.clone()),
        Distinct::UpToSymmetry => Moves::Flip,
        Distinct::UpToRotation => Moves::Rotate,
    };
    Ok(whole.symmetry_group(moves, puzzle, query.watch)?.split_off(1))
}

/// The parts, each with its optimum or the floor as its bound. Or else there is no solution, perhaps for a
/// simple reason.
pub(super) fn optima(
    query: Query,
    method: &dyn Driver,
    purpose: Purpose,
) -> Result<Result<Box<Optima>, Option<String>>> {
    match prelude(query, method, purpose)? {
        Prelude::Impossible(reason) => Ok(Err(Some(reason))),
        Prelude::Open(optima) if optima.hopeless().is_some() => Ok(Err(None)),
        Prelude::Open(optima) => {
            let is_known =
                !has_one_value(query) || optima.standings.iter().all(Standing::is_closed);
            if is_known { Ok(Ok(optima)) } else { Err(Error::Stopped) }
        }
    }
}
