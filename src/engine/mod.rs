//! The engines. Each works on a cover and writes what it finds into a [`Ledger`].

mod auto;
mod census;
mod classes;
mod counting;
mod driver;
mod evidence;
mod exact;
mod heuristic;
mod ledger;
mod method;
mod plan;
mod ranking;
mod relax;
mod sampling;
mod schedule;
mod settings;
mod stats;
mod tilers;

pub(crate) use census::{Census, Counted, Fraction};
pub(crate) use counting::count_beginnings;
pub(crate) use driver::Driver;
pub use driver::Engine;
pub(crate) use evidence::Evidence;
pub(crate) use exact::dlx::{dead_ends, lucky_solution};
pub use ledger::Proof;
pub(crate) use ledger::{Found, Standing, Witness};
pub use method::Method;
pub(crate) use plan::{Plan, Recipe};
pub(crate) use ranking::Ranking;
pub(crate) use sampling::{Mean, Sampled, sample};
pub use settings::{Choices, Search, Settings, Via};
pub use stats::Stats;

use std::sync::Arc;

use self::exact::branch::Brancher;
use self::exact::frontier::Sweeper;
use self::exact::residues::Residues;
use self::exact::sweep::Sweep;
use self::exact::windows::Windows;
use self::ledger::Ledger;
use self::relax::Relaxer;
use self::schedule::Entry;
use crate::bound::Weights;
use crate::cover::Cover;
pub use crate::reduce::Shortcut;
pub use crate::sat::encode::Over;
use crate::sat::encode::{Encoder, Mark};
use crate::sat::{Cnf, MAX_CLAUSES};
pub use crate::sat::{at_most_one::AtMostOne, counter::Counter};
use crate::support::{Progress, Result, Watch, finished};

/// What every engine is given.
#[derive(Clone, Copy)]
pub(crate) struct Task<'a> {
    cover: &'a Cover,
    settings: &'a Settings,
    ledger: &'a Ledger<'a>,
    /// Also stops when the ledger closes.
    watch: &'a Watch,
}

impl Task<'_> {
    /// Gives turns to those of `entries` that are not switched off.
    fn run(self, mut entries: Vec<Entry>) -> Result<()> {
        entries.retain(|entry| self.settings.uses_method(entry.method()));
        schedule::run(entries, Some(self.ledger), self.watch)
    }
}

/// Lets `work` go on from `standing` until the gap closes, `watch` stops, or memory runs out.
fn work_on(
    cover: &Cover,
    settings: &Settings,
    standing: Standing,
    witness: Option<Witness>,
    watch: &Watch,
    work: impl FnOnce(Task) -> Result<()>,
) -> Result<Standing> {
    let mut ledger = Ledger::new(cover, standing, watch);
    ledger.witness = witness;
    let watch = &watch.or_cancel(ledger.closing());
    finished(work(Task { cover, settings, ledger: &ledger, watch })).map(|_| ledger.into_standing())
}

pub(crate) fn optimise(
    method: &dyn Driver,
    cover: &Cover,
    settings: &Settings,
    standing: Standing,
    witness: Option<Witness>,
    watch: &Watch,
) -> Result<Standing> {
    work_on(cover, settings, standing, witness, watch, |task| method.optimise(task))
}

/// Works until a solution is worth `floor`, or none can be. The bound that comes back says only
/// whether one can.
pub(crate) fn reach(
    method: &dyn Driver,
    cover: &Cover,
    settings: &Settings,
    mut standing: Standing,
    floor: i64,
    watch: &Watch,
) -> Result<Standing> {
    if standing.bound < floor {
        return Ok(standing);
    }
    // With this bound the engines aim no higher than they must, and it is no news.
    standing.tighten(floor + cover.value_step() - 1, cover.value_step(), Proof::Search);
    let watch = watch.map_progress(|it| (!matches!(it, Progress::Bounds { .. })).then_some(it));
    let is_missed = move |it| matches!(it, Progress::Bounds { bound, .. } if bound < floor as u64);
    optimise(method, cover, settings, standing, None, &watch.until(is_missed))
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
        && relaxer.can_go_on(Relaxer::FULL_WORK)
        && let Ok(work) = relaxer.round()
    {
        watch.spend(work);
    }
    ledger.weights()
}

/// Brings the bound down from that of `weights` to `goal` by `method` alone, as far as `watch` and the
/// memory allow, and keeps the evidence. Sweeps take windows along. A value above the goal in the
/// result belongs to a solution that was met on the way.
pub(crate) fn bring_down(
    method: Method,
    cover: &Cover,
    weights: Weights,
    goal: i64,
    watch: &Watch,
) -> Result<Standing> {
    let mut standing = Standing::new(cover);
    let value = goal.div_euclid(cover.value_step()) * cover.value_step();
    standing.best = (value >= 0).then_some(Found { options: Vec::new(), value, finder: "start" });
    work_on(cover, &Settings::default(), standing, None, &watch.map_progress(|_| None), |task| {
        task.ledger.weigh(weights);
        task.run(match method {
            Method::Branch => vec![Entry::new(method, 1.0, || Brancher::proving(task))],
            Method::Residues => vec![Entry::new(method, 1.0, || Residues::new(task))],
            _ => {
                let windows = Windows::new(task);
                let is_narrow = Sweep::is_narrow(cover, &task.ledger.weights());
                let can_sweep = Sweep::supports(cover).is_ok() && (is_narrow || windows.is_none());
                let sweeper = move || can_sweep.then(|| Sweeper::proving(task));
                vec![Entry::new(method, 2.0, sweeper), Entry::new(Method::Windows, 1.0, || windows)]
            }
        })
    })
}

/// The formula whose models are the solutions worth `floor`, with the relaxation's weights if they
/// are asked for. Each clause stands once.
pub(crate) fn formula(
    cover: &Cover,
    floor: i64,
    settings: &Settings,
    watch: &Watch,
) -> Result<Cnf> {
    labelled_formula(cover, floor, settings, None, watch)
}

/// The same, with the start of each group of clauses put in `marks`.
pub(crate) fn labelled_formula(
    cover: &Cover,
    floor: i64,
    settings: &Settings,
    marks: Option<&mut Vec<Mark>>,
    watch: &Watch,
) -> Result<Cnf> {
    let encoder = Encoder::within(MAX_CLAUSES, cover, settings, marks, watch)?;
    let wants_weights = floor > 0 && settings.uses(Shortcut::Lp);
    encoder.finish(floor, wants_weights.then(|| weigh(cover, settings, None, -1, watch)).as_deref())
}
