//! Counts by whichever method ends first, with shares of the work by what each says it has left.
//!
//! One method runs at a time, on all threads if it can use them.

mod beginnings;
mod order;
mod search;
mod subsets;

use std::sync::{Mutex, OnceLock, PoisonError};

use num_bigint::BigUint;

pub(crate) use self::beginnings::count_beginnings;
use self::order::{Finder, Ordering};
use self::search::{Scout, Searching};
use self::subsets::Subsets;
use super::Method;
use super::census::{Census, Counted};
use super::exact::determinant::Determinant;
use super::exact::dlx::Memo;
use super::exact::sweep::Sweep;
use super::schedule::{self, Entry, Job, Turn};
use crate::bound::Weights;
use crate::reduce::as_tiling;
use crate::support::{Cancel, Error, Result, Work, lock};

pub(super) const ALL: &[Method] = &[
    Method::Dlx,
    Method::Ordered,
    Method::Frontier,
    Method::Subsets,
    Method::Memo,
    Method::Determinant,
];

/// The forecast of a method that has not looked yet.
pub(crate) const UNKNOWN: f64 = 5e4;
/// Forecasts can be far too high, so none is believed past this many times the work behind it.
const BELIEF: f64 = 600.0;
const LEAST_PROMISE: f64 = 0.005;
/// Steps start at this and double, so that a method without hope is soon found out.
const FIRST_STEP: u64 = 500;
/// Stopping has a price, so a step is at least this fraction of all before it.
const STEPS_PER_DOUBLING: u64 = 4;

/// How a step of counting ended.
pub(crate) enum Pace {
    /// With this work on each thread.
    Went(Work),
    Counted(BigUint),
    /// The method does not suit the cover after all.
    Withdrew,
}

/// A method of counting at work on one cover. It keeps its place between steps.
pub(crate) trait Counting: Send {
    /// Goes on for about `work` on each thread.
    fn step(&mut self, work: Work) -> Result<Pace>;

    /// About the work that is left for each thread.
    fn forecast(&self) -> f64;

    /// What the next step takes at least, since it cannot be divided. That is paid before it is made.
    fn price(&self) -> Work {
        Work(0)
    }

    /// A lower bound on the count.
    fn so_far(&self) -> BigUint {
        BigUint::ZERO
    }
}

pub(crate) type Boxed<'a> = Box<dyn Counting + 'a>;
type Start<'a> = Box<dyn FnOnce() -> Result<Option<Boxed<'a>>> + Send + 'a>;

fn boxed<'a>(counting: Option<impl Counting + 'a>) -> Result<Option<Boxed<'a>>> {
    Ok(counting.map(|it| Box::new(it) as Boxed))
}

/// Counts by those of `methods` that are switched on. A stop before any solution is the first's.
pub(crate) fn count(census: Census, methods: &[Method]) -> Result<Counted> {
    let Census { cover, settings, watch, .. } = census;
    if let Some(cover) = &as_tiling(cover, census.target, watch) {
        return count(
            Census { cover, weights: &Weights::area(cover), target: 0, ..census },
            methods,
        );
    }
    let (scout, finder) = (&Scout::new(census), &Mutex::new(Finder::new(cover, watch)));
    let reordered = &OnceLock::new();
    let sweep_in_a_better_order = move |order: &order::Order| {
        let Some(own) = order.apply(census)? else { return Ok(None) };
        let (cover, weights): &(_, Weights) = reordered.get_or_init(|| own);
        Sweep::counting(Census { cover, weights, ..census }).map(Some)
    };
    let tabulate = move |order: &order::Order| boxed(Subsets::new(census, order)?);
    let starts: [(Method, Start); 7] = [
        (Method::Determinant, Box::new(move || boxed(Determinant::new(census)))),
        (Method::Frontier, Box::new(move || Sweep::counting(census).map(Some))),
        (Method::Dlx, Box::new(move || boxed(Searching::new(scout, Method::Dlx)))),
        (Method::Ordered, Box::new(move || boxed(Searching::new(scout, Method::Ordered)))),
        (
            Method::Subsets,
            Box::new(move || {
                boxed(Subsets::suit(census).then(|| Ordering::for_table(finder, tabulate)))
            }),
        ),
        (Method::Memo, Box::new(move || boxed(Memo::new(census)))),
        (
            Method::Frontier,
            Box::new(move || {
                Sweep::supports(cover)?;
                boxed(Some(Ordering::for_sweep(finder, sweep_in_a_better_order)))
            }),
        ),
    ];
    let is_on = |method: &Method| methods.contains(method) && settings.uses_method(*method);
    let starts: Vec<_> = starts.into_iter().filter(|(method, _)| is_on(method)).collect();
    let best = Counted { solutions: BigUint::ZERO, is_complete: false, method: methods[0] };
    let field = Mutex::new(Field { forecasts: vec![UNKNOWN; starts.len()], best, refusal: None });
    let won = Cancel::new();
    let entry = |(place, (method, start)): (usize, (Method, _))| {
        let (field, won, start) = (&field, &won, Some(start));
        let (counting, spent, credit) = (None, Work(0), Work(0));
        let rival = Rival { field, won, place, method, start, counting, spent, credit };
        Entry::new(method, 1.0, || Some(rival))
    };
    let mut alone = watch.or_cancel(&won);
    alone.threads = 1;
    let ended = schedule::run(starts.into_iter().enumerate().map(entry).collect(), None, &alone);
    let Field { best, refusal, .. } = field.into_inner().unwrap_or_else(PoisonError::into_inner);
    match ended {
        Err(Error::Stopped) => Ok(best),
        Err(error) => Err(error),
        Ok(()) => Err(refusal.unwrap_or_else(|| {
            Error::Unsupported("none of the methods that are on can count this".into())
        })),
    }
}

/// What the methods of one count know of each other.
struct Field {
    /// Infinite for one that has left.
    forecasts: Vec<f64>,
    /// The count, or the greatest lower bound of those that have left.
    best: Counted,
    /// Why the first that could not go on left.
    refusal: Option<Error>,
}

struct Rival<'a, 'b> {
    field: &'b Mutex<Field>,
    won: &'b Cancel,
    place: usize,
    method: Method,
    start: Option<Start<'a>>,
    counting: Option<Boxed<'a>>,
    spent: Work,
    /// The part of that which is towards the next step.
    credit: Work,
}

impl Rival<'_, '_> {
    fn pace(&mut self, turn: Work) -> Result<Pace> {
        if let Some(start) = self.start.take() {
            self.counting = start()?;
        }
        let Some(counting) = &mut self.counting else { return Ok(Pace::Withdrew) };
        let spent = self.spent.0;
        let work = turn.0.clamp(spent / STEPS_PER_DOUBLING, spent.max(FIRST_STEP)).max(1);
        let owed = counting.price().0.saturating_sub(self.credit.0);
        let pace = if owed > work {
            self.credit.0 += work;
            Pace::Went(Work(work))
        } else {
            match (counting.step(Work(work))?, std::mem::take(&mut self.credit)) {
                (Pace::Went(work), paid) => Pace::Went(Work(work.0.saturating_sub(paid.0))),
                (last, _) => last,
            }
        };
        let forecast = counting.forecast().max(counting.price().0 as f64);
        lock(self.field).forecasts[self.place] = forecast;
        Ok(pace)
    }
}

impl Job for Rival<'_, '_> {
    fn step(&mut self, turn: &Turn) -> Result<Option<Work>> {
        match self.pace(turn.work) {
            Ok(Pace::Went(work)) => {
                self.spent += work;
                return Ok(Some(work));
            }
            Ok(Pace::Counted(solutions)) => {
                lock(self.field).best =
                    Counted { solutions, is_complete: true, method: self.method };
                self.won.cancel();
            }
            Ok(Pace::Withdrew) => {}
            Err(error @ (Error::TooLarge(_) | Error::Unsupported(_))) => {
                lock(self.field).refusal.get_or_insert(error);
            }
            Err(error) => return Err(error),
        }
        Ok(None)
    }

    fn promise(&self) -> f64 {
        let forecasts = &lock(self.field).forecasts;
        let least = forecasts.iter().copied().fold(f64::MAX, f64::min).max(1.0);
        let believed = forecasts[self.place].min(BELIEF * self.spent.0 as f64);
        (least / believed.max(least)).powi(3).max(LEAST_PROMISE)
    }
}

impl Drop for Rival<'_, '_> {
    fn drop(&mut self) {
        let solutions = self.counting.as_ref().map(|it| it.so_far()).unwrap_or_default();
        let mut field = lock(self.field);
        field.forecasts[self.place] = f64::INFINITY;
        if !field.best.is_complete && solutions > field.best.solutions {
            field.best = Counted { solutions, is_complete: false, method: self.method };
        }
    }
}
