//! Counts by whichever of the sweep, the remembering count and the search ends first.
//!
//! The search can be estimated, and the other two cannot. So those take turns with growing budgets
//! for as long as they could still beat that estimate, and then the search starts. Estimates run
//! low, so it pauses for further turns whenever it has taken twice as long as was thought. Each
//! rival goes on from where it was.

mod sweeping;

use std::sync::{Arc, Mutex, PoisonError};

use num_bigint::BigUint;

use self::sweeping::{Sweeping, Terms};
use super::Engine;
use super::census::{Census, Counted};
use super::classes::Classes;
use super::exact::determinant;
use super::exact::dlx::{self, Forecast, Memo};
use super::exact::sweep::Sweep;
use crate::cover::Item;
use crate::support::{Cancel, Error, Result, Watch, Work};

const FIRST_WIDTH: usize = 200;
const FIRST_TURN: f64 = 2000.0;
/// What the remembering count gets in a turn, for each unit that the sweep has had.
const MEMO_PER_SWEEP: f64 = 0.125;
/// Where the problem falls apart it gets twice that, and this much at once, as it may win by far.
const MEMO_ONCE_SPLIT: f64 = 4e5;
/// What it gets on trust, as a share of the search.
const MEMO_SHARE: f64 = 0.01;
/// With this many pieces that are each used once, few frontiers are ever equal.
const MANY_SINGLES: usize = 6;

pub(super) fn count(census: Census) -> Result<Counted> {
    if let Some(counted) = determinant::count(census) {
        return Ok(counted);
    }
    let Census { cover, weights, target, watch, .. } = census;
    // Stopped, the rivals have counted nothing, so they leave the search some time.
    let early = watch.share(0.9);
    let claim = watch.claim(2 * cover.bytes(), "the sweep");
    let mut sweep = claim.and_then(|_| Sweep::new(cover, weights)).ok();
    let singles = cover.items[cover.cells..].iter().filter(|&&it| it == Item { min: 1, max: 1 });
    let has_many_singles = singles.count() >= MANY_SINGLES;
    let (width, trust) = if has_many_singles { (FIRST_WIDTH / 8, 0.1) } else { (FIRST_WIDTH, 2.0) };
    // A sweep this narrow costs less than the estimate would.
    match sweep.as_ref().map(|sweep| sweep.count(target, width, &early)) {
        Some(Ok(Ok(solutions))) => return Ok(won_by(Engine::Frontier, solutions)),
        Some(Ok(Err(_))) | None => {}
        Some(Err(Error::TooLarge(_) | Error::Stopped)) => sweep = None,
        Some(Err(error)) => return Err(error),
    }
    std::thread::scope(|scope| {
        let mut rivals = Rivals {
            sweep: sweep.as_ref().and_then(|sweep| Sweeping::new(scope, sweep, census, &early)),
            trust,
            memo: Memo::new(cover),
            remembered: 0.0,
            watch: early,
        };
        let threads = watch.threads as f64;
        // Choosing the classes can take longer than a sweep, and saves at most by the symmetries.
        if !cover.symmetries.is_empty() && !has_many_singles {
            let whole = Forecast::new(&Classes::on(census, None)?)?.work;
            let least = whole / (2 * (cover.symmetries.len() + 1)) as f64;
            if let Some(counted) = rivals.race(least / threads, 0.0)? {
                return Ok(counted);
            }
        }
        let classes = Classes::new(census)?;
        let forecast = Forecast::new(&classes)?;
        if let Some(counted) = rivals.race(forecast.work / threads, 0.0)? {
            return Ok(counted);
        }
        let (overtaken, due) = (Cancel::new(), 2.0 * forecast.work / threads);
        let pause = Arc::new(Mutex::new(Pause { rivals, spent: 0.0, due, winner: None }));
        let toll = Arc::clone(&pause);
        let watch = watch.or_cancel(&overtaken).with_toll(move |work| {
            let mut pause = toll.lock().unwrap_or_else(PoisonError::into_inner);
            if pause.pay(work.0 as f64 / threads) {
                overtaken.cancel();
            }
        });
        let searched = dlx::count(&classes.under(&watch), forecast);
        pause.lock().unwrap_or_else(PoisonError::into_inner).winner.take().unwrap_or(searched)
    })
}

fn won_by(engine: Engine, solutions: BigUint) -> Counted {
    Counted { solutions, is_complete: true, engine }
}

/// Its lock holds the search's threads while the rivals have a turn.
struct Pause {
    rivals: Rivals,
    spent: f64,
    due: f64,
    winner: Option<Result<Counted>>,
}

impl Pause {
    /// Returns whether the race is over.
    fn pay(&mut self, work: f64) -> bool {
        self.spent += work;
        if self.spent > self.due && self.winner.is_none() {
            self.due = 2.0 * self.spent;
            self.winner = self.rivals.race(2.0 * self.spent, self.spent).transpose();
        }
        self.winner.is_some()
    }
}

struct Rivals {
    watch: Watch,
    /// `None` once it is out of the race.
    sweep: Option<Sweeping>,
    /// How many times too high the sweep's forecast is likely to be.
    trust: f64,
    memo: Option<Memo>,
    remembered: f64,
}

impl Rivals {
    /// Takes turns until one wins, or neither is likely to take less than `search`.
    ///
    /// That forecast can be wrong too, so the sweep may also match what the search has `spent`,
    /// and a part of what it is going to.
    fn race(&mut self, search: f64, spent: f64) -> Result<Option<Counted>> {
        while !self.watch.stopped() {
            let before = self.remembered;
            if let Some(counted) = self.remember(search) {
                return Ok(Some(counted));
            }
            let (forecast, owed) =
                (self.trust * search, self.trust / 2.0 * spent.max(search / 4.0));
            let turn = |sweep: &Sweeping| (2.0 * sweep.due()).max(FIRST_TURN);
            let terms = self.sweep.as_ref().map(|it| Terms { all: turn(it), forecast, owed });
            match self.sweep.as_mut().zip(terms).filter(|(sweep, terms)| sweep.accepts(*terms)) {
                Some((sweep, terms)) => match sweep.go_on(terms) {
                    Ok(Some(solutions)) => return Ok(Some(won_by(Engine::Frontier, solutions))),
                    Ok(None) => {}
                    Err(Error::TooLarge(_) | Error::Stopped) => self.sweep = None,
                    Err(error) => return Err(error),
                },
                None if self.remembered == before => break,
                None => {}
            }
        }
        Ok(None)
    }

    /// Gives the remembering count a turn, if its progress so far could beat `search`.
    fn remember(&mut self, search: f64) -> Option<Counted> {
        let memo = self.memo.as_mut()?;
        let swept = self.sweep.as_ref().map_or(0.0, Sweeping::spent).max(FIRST_TURN);
        let mut budget = (MEMO_PER_SWEEP * swept).max(self.remembered / 2.0);
        if self.remembered + budget > search * MEMO_SHARE.max(memo.progress / 2.0) {
            return None;
        } else if memo.has_split {
            budget =
                budget.max(2.0 * MEMO_PER_SWEEP * swept).max(MEMO_ONCE_SPLIT - self.remembered);
        }
        self.remembered += budget;
        let solutions = memo.count(&self.watch.with_budget(Work(budget as u64))).ok()?;
        Some(won_by(Engine::Dlx, solutions))
    }
}
