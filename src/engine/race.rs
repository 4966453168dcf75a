//! Counts by whichever of the sweep, the remembering count and the search ends first.
//!
//! The search can be estimated, and the other two cannot. So those take turns with growing budgets
//! for as long as they could still beat that estimate, and the search comes last.

use super::Engine;
use super::census::{Census, Counted};
use super::classes::Classes;
use super::exact::determinant;
use super::exact::dlx::{self, Memo};
use super::exact::sweep::Sweep;
use crate::support::{Error, Result, Watch, Work};

const FIRST_WIDTH: usize = 300;
const GROWTH: usize = 6;
/// What the remembering count gets for each unit of a sweep that failed.
const MEMO_PER_SWEEP: f64 = 0.7;
/// What it gets on trust, as a share of the search.
const MEMO_SHARE: f64 = 0.01;

pub(super) fn count(census: Census) -> Result<Counted> {
    if let Some(counted) = determinant::count(census) {
        return Ok(counted);
    }
    let mut rivals = Rivals::new(census);
    // A sweep this narrow costs less than the estimate would.
    if let Some(counted) = rivals.sweep(FIRST_WIDTH)? {
        return Ok(counted);
    }
    let classes = Classes::new(census)?;
    match classes.work().and_then(|work| rivals.race(work / census.watch.threads as f64)) {
        Ok(Some(counted)) => Ok(counted),
        Ok(None) | Err(Error::Stopped) => dlx::count(&classes),
        Err(error) => Err(error),
    }
}

struct Rivals<'a> {
    census: Census<'a>,
    /// Stopped, they have counted nothing, so they leave the search some time.
    watch: Watch,
    /// `None` once it is out of the race.
    sweep: Option<Sweep<'a>>,
    per_frontier: f64,
    /// The work of the last turn.
    turn: f64,
}

impl<'a> Rivals<'a> {
    fn new(census: Census<'a>) -> Self {
        let Census { cover, weights, watch, .. } = census;
        let sweep = watch
            .claim(2 * cover.bytes(), "the sweep")
            .and_then(|_| Sweep::new(cover, weights))
            .ok();
        let words = sweep.as_ref().map_or(0, Sweep::words);
        let per_frontier = 1.0
            + words as f64 / 8.0
            + cover.option_count() as f64 / (16 * cover.cells.max(1)) as f64;
        Self { census, watch: watch.share(0.9), sweep, per_frontier, turn: FIRST_WIDTH as f64 }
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
            Ok(Err(work)) if width < widest => self.turn = work.0 as f64 * self.per_frontier,
            Ok(Err(_)) | Err(Error::TooLarge(_) | Error::Stopped) => self.sweep = None,
            Err(error) => return Err(error),
        }
        Ok(None)
    }

    /// `None` once neither is likely to take less than `search`.
    fn race(mut self, search: f64) -> Result<Option<Counted>> {
        let cover = self.census.cover;
        // About a third of a sweep's layers are near its full width.
        let useful = (3.0 * search / (self.per_frontier * cover.cells.max(1) as f64)) as usize;
        let mut memo = (self.turn < MEMO_SHARE * search).then(|| Memo::new(cover)).flatten();
        let (mut width, mut remembered) = (FIRST_WIDTH, 0.0);
        loop {
            self.sweep.take_if(|_| width >= useful);
            if let Some(own) = &mut memo {
                let budget = (MEMO_PER_SWEEP * self.turn).max(remembered / 2.0);
                match own.count(&self.watch.with_budget(Work(budget as u64))) {
                    Ok(solutions) => {
                        return Ok(Some(Counted {
                            solutions,
                            is_complete: true,
                            engine: Engine::Dlx,
                        }));
                    }
                    Err(_) => self.watch.check()?,
                }
                remembered += budget;
                memo.take_if(|own| remembered > search * MEMO_SHARE.max(own.progress / 2.0));
            } else if self.sweep.is_none() {
                return Ok(None);
            }
            width = width.saturating_mul(GROWTH).min(useful);
            if let Some(counted) = self.sweep(width)? {
                return Ok(Some(counted));
            }
        }
    }
}
