//! Drives the relaxation in rounds, and enters its weights in the ledger.

use super::heuristic::greedy;
use super::schedule::{Job, Turn};
use super::{Method, Task};
use crate::bound::{Relaxation, best_colouring};
use crate::cover::Cover;
use crate::engine::Shortcut;
use crate::support::{Result, Work};

/// After this many rounds in a row that gain almost nothing, more are wasted.
const PATIENCE: usize = 5;
/// Colourings are tried after this round, by which most small covers are closed.
const COLOURING_ROUND: usize = 3;
const FIRST_SWEEPS: usize = 30;
/// Past this many options, the strips pack better than rounding does, and sooner.
const MAX_ROUNDED_OPTIONS: usize = 20_000;

pub(crate) struct Relaxer<'a> {
    task: Task<'a>,
    /// Made in the first round, which an easy cover never needs.
    lp: Option<Relaxation<'a>>,
    rounds: usize,
    idle_rounds: usize,
    /// Of its own weights, which a colouring in the ledger may beat for a while.
    least_total: i64,
    work: Work,
    offers_packings: bool,
}

impl<'a> Relaxer<'a> {
    /// What it gets where nothing takes turns with it: a few seconds on a large board.
    pub(super) const FULL_WORK: Work = Work::steps(2_000_000_000);

    pub(super) fn first_round(cover: &Cover) -> Work {
        Work::steps(cover.options.size() * FIRST_SWEEPS)
    }

    /// One that also enters the packings that its shares round to.
    pub(super) fn rounding(task: Task<'a>) -> Self {
        let is_small = task.cover.option_count() <= MAX_ROUNDED_OPTIONS;
        Self {
            offers_packings: is_small && task.settings.uses(Shortcut::Greedy),
            ..Self::new(task)
        }
    }

    pub(super) fn new(task: Task<'a>) -> Self {
        let least_total = task.ledger.weights().total();
        let (work, offers_packings) = (Work(0), false);
        Self { task, lp: None, rounds: 0, idle_rounds: 0, least_total, work, offers_packings }
    }

    /// Whether another round is worthwhile, and keeps its work in all near `work`.
    pub(super) fn can_go_on(&self, work: Work) -> bool {
        self.task.settings.uses(Shortcut::Lp)
            && self.idle_rounds < PATIENCE
            && self.work + Work::steps(self.task.cover.options.size() * self.sweeps()) < work
            && self.task.watch.claim(self.bytes(), "the relaxation").is_ok()
    }

    fn bytes(&self) -> usize {
        2 * self.task.cover.bytes()
    }

    /// Later rounds find few cliques and need more accuracy.
    fn sweeps(&self) -> usize {
        FIRST_SWEEPS + 3 * self.rounds
    }

    /// The greedy packing that takes the options with the greatest shares first.
    pub(super) fn rounded(&self) -> Option<Vec<u32>> {
        greedy::round(self.task.cover, self.lp.as_ref()?.shares())
    }

    /// Returns its work.
    pub(super) fn round(&mut self) -> Result<Work> {
        let Task { cover, settings, ledger, watch } = self.task;
        watch.check()?;
        let _claim = watch.claim(self.bytes(), "the relaxation")?;
        let (sweeps, earlier) = (self.sweeps(), self.work);
        let lp = self.lp.get_or_insert_with(|| Relaxation::new(cover, &ledger.weights()));
        if self.rounds > 0 && settings.uses(Shortcut::Cliques) {
            self.work += Work::steps(lp.separate(watch)?);
        }
        self.rounds += 1;
        self.work += Work::steps((sweeps + 5) * lp.sweep_cost());
        lp.sweep(sweeps, watch)?;

        let (before, weights) = (self.least_total, lp.weights());
        self.least_total = before.min(weights.total());
        let best_value = f64::from(cover.values.iter().copied().max().unwrap_or(0).max(1));
        let in_pieces = |total: i64| total as f64 / weights.scale() as f64 / best_value;
        let (bound, gain) = (in_pieces(weights.total()), in_pieces(before - weights.total()));
        // Weights can stand still for a while before they fall, which the shares give away.
        let is_lagging =
            bound - lp.estimate() / best_value > 0.1 + bound * 1e-3 && self.rounds < 40;
        let is_idle = gain < 0.01 + bound * 1e-4 && !is_lagging;
        self.idle_rounds = if is_idle { self.idle_rounds + 1 } else { 0 };
        ledger.weigh(weights);
        if self.rounds == COLOURING_ROUND
            && settings.uses(Shortcut::Colouring)
            && let Some(colouring) = best_colouring(cover, &ledger.weights(), watch)?
        {
            ledger.weigh(colouring);
        }
        Ok(Work(self.work.0 - earlier.0 + 1))
    }
}

impl Job for Relaxer<'_> {
    fn step(&mut self, _: &Turn) -> Result<Option<Work>> {
        if !self.can_go_on(Work::ENDLESS) {
            return Ok(None);
        }
        let work = self.round()?;
        if let Some(packing) = self.offers_packings.then(|| self.rounded()).flatten() {
            self.task.ledger.offer(self.task.cover, packing, Method::Relaxation.name());
        }
        Ok(Some(work))
    }
}
