//! Counts by whichever of the sweep, the remembering count and the search ends first.
//!
//! The search can be estimated, and the other two cannot. So those take turns with growing budgets
//! for as long as they could still beat that estimate, and then the search starts. Estimates run
//! low, so it pauses for further turns whenever it has taken twice as long as was thought.

use std::sync::{Mutex, PoisonError, mpsc};

use super::Engine;
use super::census::{Census, Counted};
use super::classes::Classes;
use super::exact::determinant;
use super::exact::dlx::{self, Memo};
use super::exact::sweep::Sweep;
use crate::cover::Item;
use crate::support::{Cancel, Error, Result, Watch, Work};

const FIRST_WIDTH: usize = 200;
const GROWTH: usize = 4;
/// What the remembering count gets for each unit of a sweep that failed.
const MEMO_PER_SWEEP: f64 = 0.5;
/// What it gets on trust, as a share of the search.
const MEMO_SHARE: f64 = 0.01;
/// With this many pieces that are each used once, few frontiers are ever equal.
const MANY_SINGLES: usize = 6;

pub(super) fn count(census: Census) -> Result<Counted> {
    if let Some(counted) = determinant::count(census) {
        return Ok(counted);
    }
    let mut rivals = Rivals::new(census);
    // A sweep this narrow costs less than the estimate would.
    if let Some(counted) = rivals.sweep(FIRST_WIDTH)? {
        return Ok(counted);
    }
    let (overtaken, (pauses, paused), (resumes, resumed)) =
        (Cancel::new(), mpsc::channel(), mpsc::channel());
    let pause = Mutex::new(Pause { spent: 0.0, due: 0.0, pauses, resumed });
    let watch = census.watch.or_cancel(&overtaken);
    let classes = Classes::new(census)?;
    let threads = census.watch.threads as f64;
    let estimate = match classes.work() {
        Err(Error::Stopped) => 0.0,
        other => other?,
    };
    if let Some(counted) = rivals.race(estimate / threads, 0.0)? {
        return Ok(counted);
    }
    pause.lock().unwrap_or_else(PoisonError::into_inner).due = 2.0 * estimate;
    let watch =
        watch.with_toll(move |work| pause.lock().unwrap_or_else(PoisonError::into_inner).pay(work));
    std::thread::scope(|scope| {
        // The search cannot leave its stack, so the rivals take their turns on another.
        let take_turns = move || {
            for spent in paused {
                let winner = rivals.race(4.0 * spent / threads, spent / threads);
                if !matches!(winner, Ok(None)) {
                    overtaken.cancel();
                    return winner;
                }
                let _ = resumes.send(());
            }
            Ok(None)
        };
        let turns = std::thread::Builder::new().spawn_scoped(scope, take_turns);
        let searched = dlx::count(&classes.under(&watch));
        drop(watch);
        let winner = turns.map_or(Ok(None), |turns| {
            turns.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        });
        winner?.map_or(searched, Ok)
    })
}

/// Holds the search's threads while the rivals have a turn.
struct Pause {
    spent: f64,
    due: f64,
    pauses: mpsc::Sender<f64>,
    resumed: mpsc::Receiver<()>,
}

impl Pause {
    fn pay(&mut self, work: Work) {
        self.spent += work.0 as f64;
        if self.spent > self.due {
            self.due = 2.0 * self.spent;
            // Both fail once the rivals are gone, and the search then goes on alone.
            let _ = self.pauses.send(self.spent).map(|()| self.resumed.recv());
        }
    }
}

struct Rivals<'a> {
    census: Census<'a>,
    /// Stopped, they have counted nothing, so they leave the search some time.
    watch: Watch,
    /// `None` once it is out of the race.
    sweep: Option<Sweep<'a>>,
    /// The last that was too narrow.
    width: usize,
    per_frontier: f64,
    /// The work of the last sweep.
    turn: f64,
    /// Made when it is first wanted, if it suits the cover.
    memo: Option<Option<Memo>>,
    remembered: f64,
}

impl<'a> Rivals<'a> {
    fn new(census: Census<'a>) -> Self {
        let Census { cover, weights, watch, .. } = census;
        let sweep = watch
            .claim(2 * cover.bytes(), "the sweep")
            .and_then(|_| Sweep::new(cover, weights))
            .ok();
        let words = sweep.as_ref().map_or(0, Sweep::words) as f64;
        let choices = cover.option_count() as f64 / cover.cells.max(1) as f64;
        let per_frontier = (1.0 + words / 8.0) * (1.0 + choices / 16.0);
        let (watch, turn) = (watch.share(0.9), FIRST_WIDTH as f64);
        Self { census, watch, sweep, width: 0, per_frontier, turn, memo: None, remembered: 0.0 }
    }

    /// Takes turns until one wins, or neither is likely to take less than `search`.
    ///
    /// That forecast can be wrong too, so the sweep may also match what the search has `spent`.
    fn race(&mut self, search: f64, spent: f64) -> Result<Option<Counted>> {
        let cover = self.census.cover;
        let singles =
            cover.items[cover.cells..].iter().filter(|&&item| item == Item { min: 1, max: 1 });
        // Otherwise about a third of a sweep's layers are near its full width.
        let trust = if singles.count() >= MANY_SINGLES { 0.2 } else { 3.0 };
        let useful = (trust * search / (self.per_frontier * cover.cells.max(1) as f64)) as usize;
        while !self.watch.stopped() {
            let before = self.remembered;
            if let Some(counted) = self.remember(search) {
                return Ok(Some(counted));
            }
            let is_owed = self.turn * GROWTH as f64 <= trust / 2.0 * spent;
            let useful = if is_owed { usize::MAX } else { useful };
            if self.sweep.is_none() || useful / 2 < self.width {
                if self.remembered == before {
                    break;
                }
            } else if let Some(counted) =
                self.sweep(self.width.saturating_mul(GROWTH).min(useful))?
            {
                return Ok(Some(counted));
            }
        }
        Ok(None)
    }

    fn sweep(&mut self, width: usize) -> Result<Option<Counted>> {
        let Some(sweep) = &self.sweep else { return Ok(None) };
        let widest = sweep.max_width(&self.watch);
        match sweep.count(self.census.target, width.min(widest), &self.watch) {
            Ok(Ok(solutions)) => {
                return Ok(Some(Counted {
                    solutions,
                    is_complete: true,
                    engine: Engine::Frontier,
                }));
            }
            Ok(Err(work)) if width < widest => {
                (self.width, self.turn) = (width, work.0 as f64 * self.per_frontier)
            }
            Ok(Err(_)) | Err(Error::TooLarge(_) | Error::Stopped) => self.sweep = None,
            Err(error) => return Err(error),
        }
        Ok(None)
    }

    /// Gives the remembering count a turn, if its progress so far could beat `search`.
    fn remember(&mut self, search: f64) -> Option<Counted> {
        let progress = self.memo.iter().flatten().map(|memo| memo.progress).sum::<f64>();
        let mut budget = (MEMO_PER_SWEEP * self.turn).max(self.remembered / 2.0);
        if self.remembered + budget > search * MEMO_SHARE.max(progress / 2.0) {
            return None;
        }
        let memo = self.memo.get_or_insert_with(|| Memo::new(self.census.cover)).as_mut()?;
        // Where the problem falls apart, it is likely to win by far.
        if memo.has_split {
            budget *= 4.0;
        }
        self.remembered += budget;
        let solutions = memo.count(&self.watch.with_budget(Work(budget as u64))).ok()?;
        Some(Counted { solutions, is_complete: true, engine: Engine::Dlx })
    }
}
