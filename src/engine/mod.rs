//! The engines. Each works on a cover and writes what it finds into a [`Ledger`].

mod auto;
pub(crate) mod count;
mod exact;
mod heuristic;
mod ledger;
mod relax;
mod schedule;
mod settings;

pub(crate) use ledger::Standing;
pub use ledger::{Proof, Stats};
pub use settings::{AtMostOne, Counter, Engine, Over, Search, Settings, Shortcut};

use std::sync::Arc;

use self::exact::dlx;
use self::exact::frontier::Sweeper;
use self::exact::sat::{self, Effort};
use self::exact::sweep::Sweep;
use self::ledger::Ledger;
use self::relax::Relaxer;
use crate::bound::Weights;
use crate::cover::Cover;
use crate::support::{Error, Result, Watch};

/// What every engine is given.
#[derive(Clone, Copy)]
pub(crate) struct Task<'a> {
    cover: &'a Cover,
    settings: &'a Settings,
    ledger: &'a Ledger,
    /// Also stops when the ledger closes.
    watch: &'a Watch,
}

/// Works on `cover` from `standing` until the gap closes, `watch` stops, or memory runs out.
pub(crate) fn optimise(
    cover: &Cover,
    settings: &Settings,
    standing: Standing,
    watch: &Watch,
) -> Result<Standing> {
    let ledger = Ledger::new(cover, standing, watch);
    let task = Task { cover, settings, ledger: &ledger, watch: &watch.or_cancel(ledger.closing()) };
    let ended = match settings.chosen_engine() {
        Engine::Sat => sat::optimise(task, Some(&mut Relaxer::new(task)), Effort::FULL),
        Engine::Dlx => dlx::optimise(task),
        Engine::Frontier => Sweep::supports(cover).and_then(|()| {
            schedule::run(
                vec![(&mut Sweeper::new(task), 1.0), (&mut Relaxer::new(task), 1.0)],
                task.watch,
            )
        }),
        // The reference works on puzzles, not on covers, so it never gets here.
        Engine::Auto | Engine::Backtrack => auto::optimise(task),
    };
    match ended {
        Ok(()) | Err(Error::Stopped) => Ok(ledger.into_standing()),
        Err(error) => Err(error),
    }
}

/// The best weights that the relaxation finds with a fixed amount of work, from `start` if given.
/// It ends early once they prove the bound `enough`, or when `watch` stops.
pub(crate) fn weigh(
    cover: &Cover,
    settings: &Settings,
    start: Option<Weights>,
    enough: i64,
    watch: &Watch,
) -> Arc<Weights> {
    let ledger = Ledger::new(cover, Standing::new(cover), &watch.map_progress(|_| None));
    start.into_iter().for_each(|weights| ledger.weigh(weights));
    let mut relaxer = Relaxer::new(Task { cover, settings, ledger: &ledger, watch });
    while ledger.weights().bound() > enough
        && relaxer.can_go_on(Effort::FULL.lp_work)
        && relaxer.round().is_ok()
    {}
    ledger.weights()
}
