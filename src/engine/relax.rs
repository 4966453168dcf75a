//! Drives the relaxation in rounds, and enters its weights in the ledger.

use super::Task;
use super::schedule::Job;
use crate::bound::{Relaxation, best_colouring};
use crate::engine::Shortcut;
use crate::support::{Result, Work};

/// After this many rounds in a row that gain almost nothing, more are wasted.
const PATIENCE: usize = 5;
/// Colourings are tried after this round, by which most small covers are closed.
const COLOURING_ROUND: usize = 3;

pub(crate) struct Relaxer<'a> {
    task: Task<'a>,
    /// Made in the first round, which an easy cover never needs.
    lp: Option<Relaxation<'a>>,
    rounds: usize,
    idle_rounds: usize,
    /// Of its own weights, which a colouring in the ledger may beat for a while.
    least_total: i64,
    work: Work,
}

impl<'a> Relaxer<'a> {
    pub(super) fn new(task: Task<'a>) -> Self {
        let least_total = task.ledger.weights().total();
        Self { task, lp: None, rounds: 0, idle_rounds: 0, least_total, work: Work(0) }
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
        30 + 3 * self.rounds
    }

    /// Returns how much of each option the relaxation uses now.
    pub(super) fn round(&mut self) -> Result<&[f32]> {
        let Task { cover, settings, ledger, watch } = self.task;
        watch.check()?;
        let _claim = watch.claim(self.bytes(), "the relaxation")?;
        let sweeps = self.sweeps();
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
        Ok(lp.shares())
    }
}

impl Job for Relaxer<'_> {
    fn step(&mut self, _: usize) -> Result<Option<Work>> {
        let before = self.work;
        if !self.can_go_on(Work::ENDLESS) {
            return Ok(None);
        }
        self.round()?;
        Ok(Some(Work(self.work.0 - before.0 + 1)))
    }
}
