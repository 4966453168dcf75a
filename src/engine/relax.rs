//! Drives the relaxation in rounds, and enters its weights in the ledger.

use super::Task;
use crate::bound::Relaxation;
use crate::error::Result;
use crate::settings::Shortcut;
use crate::tune;

pub(super) struct Relaxer<'a> {
    task: Task<'a>,
    pub(super) lp: Relaxation<'a>,
    rounds: usize,
    /// Rounds in a row that gained almost nothing.
    idle: usize,
    /// The steps spent so far.
    pub(super) work: usize,
}

impl<'a> Relaxer<'a> {
    pub(super) fn new(task: Task<'a>) -> Self {
        let lp = Relaxation::new(task.cover, &task.ledger.weights());
        Self { task, lp, rounds: 0, idle: 0, work: 0 }
    }

    /// Whether more rounds would be wasted.
    pub(super) fn is_settled(&self) -> bool {
        !self.task.settings.uses(Shortcut::Lp) || self.idle >= tune("IDLE", 6.0) as usize
    }

    /// Runs rounds until it settles or its work in all reaches `work`.
    pub(super) fn run_until(&mut self, work: usize) -> Result<()> {
        while !self.is_settled() && self.work < work {
            self.round()?;
        }
        Ok(())
    }

    pub(super) fn round(&mut self) -> Result<()> {
        let Task { settings, ledger, watch, .. } = self.task;
        watch.check()?;
        let mut found = 0;
        if self.rounds > 0 && settings.uses(Shortcut::Cliques) {
            found = self.lp.separate(watch)?;
            self.work += 20 * self.lp.sweep_cost();
        }
        let sweeps = (tune("SWEEPS", 30.0) + self.rounds as f64 * tune("GROW", 3.0)) as usize;
        self.rounds += 1;
        self.work += sweeps * self.lp.sweep_cost();
        let swept = self.lp.sweep(sweeps, watch);
        let (before, weights) = (ledger.weights().total(), self.lp.weights());
        let piece = (weights.scale() * ledger.step()) as f64;
        let gain = (before - weights.total()) as f64 / piece;
        if tune("TRACE", 0.0) > 1.0 {
            eprintln!(
                "lp round {} work {}M found {found} cost {} cliques {} est {:.3} bound {:.3}",
                self.rounds,
                self.work / 1000000,
                self.lp.sweep_cost(),
                weights.cliques().count(),
                self.lp.estimate(),
                weights.total() as f64 / piece
            );
        }
        let lag = weights.total() as f64 / piece - self.lp.estimate() / ledger.step() as f64;
        self.idle = if gain < 0.01 && (lag < 0.1 || self.rounds > 100) { self.idle + 1 } else { 0 };
        ledger.weigh(weights);
        swept
    }
}
