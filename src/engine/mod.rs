//! The engines. Each works on a cover and writes what it finds into a [`Ledger`].

mod auto;
mod census;
mod classes;
mod exact;
mod heuristic;
mod ledger;
mod method;
mod plan;
mod race;
mod relax;
mod sampling;
mod schedule;
mod settings;
mod stats;
mod tilers;

pub(crate) use census::{Census, Counted, Fraction, approximate};
pub use ledger::Proof;
pub(crate) use ledger::{Found, Standing};
pub use method::Engine;
pub(crate) use method::Method;
pub(crate) use plan::{Plan, Recipe};
pub(crate) use sampling::{Mean, Sampled, sample};
pub use settings::{Search, Settings, Via};
pub use stats::Stats;

use std::sync::Arc;

use self::exact::sat::Effort;
use self::ledger::Ledger;
use self::relax::Relaxer;
use crate::bound::Weights;
use crate::cover::Cover;
pub use crate::reduce::Shortcut;
use crate::sat::Cnf;
use crate::sat::encode::Encoder;
pub use crate::sat::encode::Over;
pub use crate::sat::{AtMostOne, Counter};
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
    method: &dyn Method,
    cover: &Cover,
    settings: &Settings,
    standing: Standing,
    watch: &Watch,
) -> Result<Standing> {
    let ledger = Ledger::new(cover, standing, watch);
    let task = Task { cover, settings, ledger: &ledger, watch: &watch.or_cancel(ledger.closing()) };
    match method.optimise(task) {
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

/// The formula whose models are the solutions worth `floor`, with the relaxation's weights if they
/// are asked for. Each clause stands once.
pub(crate) fn formula(
    cover: &Cover,
    floor: i64,
    settings: &Settings,
    watch: &Watch,
) -> Result<Cnf> {
    let mut encoder = Encoder::new(cover, settings, watch)?;
    let wants_weights = floor > 0 && settings.uses(Shortcut::Lp);
    let weights = wants_weights.then(|| weigh(cover, settings, None, -1, watch));
    encoder.require_value(floor, weights.as_deref())?;
    encoder.cnf.without_repeats(watch)
}
