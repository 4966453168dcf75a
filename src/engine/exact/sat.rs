//! The SAT engine: asks a solver "is this value reachable?" until the gap is closed.
//!
//! Every packing that it enters in the ledger is read from a model.

use std::time::Instant;

use crate::bound::Weights;
use crate::engine::heuristic::greedy::{self, greedy};
use crate::engine::relax::Relaxer;
use crate::engine::{Search, Shortcut, Task};
use crate::sat::backend::{self, Backend};
use crate::sat::encode::Encoder;
use crate::sat::{Lit, MAX_CLAUSES};
use crate::support::Result;

/// The relaxation's steps before the first formula: a few seconds on a large board.
const LP_WORK: usize = 2_000_000_000;
/// Past this many open values the automatic search bisects.
const NARROW_GAP: i64 = 3;

/// How much a run may do before it gives way to other engines.
#[derive(Clone, Copy)]
pub(crate) struct Effort {
    pub(crate) lp_work: usize,
    pub(crate) clauses: u64,
    pub(crate) proof_bytes: Option<u64>,
}

impl Effort {
    pub(crate) const FULL: Self =
        Self { lp_work: LP_WORK, clauses: MAX_CLAUSES, proof_bytes: None };
}

/// Without `relaxer` it goes on from the ledger as it stands.
pub(crate) fn optimise(task: Task, relaxer: Option<&mut Relaxer>, effort: Effort) -> Result<()> {
    let Task { cover, settings, ledger, .. } = task;
    let mut session = Session::new(task, effort)?;
    let hint = relaxer.map(|relaxer| prepare(task, relaxer, effort)).transpose()?.flatten();
    if let Some(chosen) = hint {
        let mut assumptions: Vec<Lit> =
            (0..cover.option_count() as u32).map(|o| !Lit::positive(o)).collect();
        chosen.iter().for_each(|&option| assumptions[option as usize] = Lit::positive(option));
        session.ask(&assumptions)?;
    }
    let weights = ledger.weights();
    let weights = settings.uses(Shortcut::Lp).then_some(&*weights);
    let mut is_first = true;
    while let Some((lowest, highest)) = ledger.open() {
        if !is_first && !settings.incremental {
            session = Session::new(task, effort)?;
        }
        if is_first || !settings.incremental {
            session.encoder.break_symmetries();
        }
        is_first = false;
        let values = (highest - lowest) / ledger.step() + 1;
        let target = match settings.search {
            Search::Upward => lowest,
            Search::Downward => highest,
            Search::Auto if values <= NARROW_GAP => highest,
            // Without any solution, the question may be whether there is one at all.
            Search::Auto if lowest == 0 => 0,
            Search::Auto | Search::Bisection => lowest + values / 2 * ledger.step(),
        };
        if !session.reach(target, weights)? {
            ledger.tighten(target - 1, session.backend.proof());
        }
    }
    Ok(())
}

/// Runs the relaxation, and returns the best greedy packing if it beats the ledger's.
fn prepare(task: Task, relaxer: &mut Relaxer, effort: Effort) -> Result<Option<Vec<u32>>> {
    let Task { cover, settings, ledger, .. } = task;
    let is_greedy = settings.uses(Shortcut::Greedy);
    let value = |chosen: &Option<Vec<u32>>| chosen.as_ref().map_or(-1, |c| cover.value_of(c));
    let mut hint = is_greedy.then(|| greedy(cover, 0..cover.option_count() as u32)).flatten();
    while ledger.open().is_some_and(|(_, highest)| value(&hint) < highest)
        && relaxer.can_go_on(effort.lp_work)
    {
        let shares = relaxer.round()?;
        if is_greedy {
            hint = std::cmp::max_by_key(greedy::round(cover, shares), hint, value);
        }
    }
    Ok(hint.filter(|chosen| ledger.open().is_some_and(|(low, _)| cover.value_of(chosen) >= low)))
}

/// A formula and the solver that holds it.
struct Session<'a> {
    task: Task<'a>,
    encoder: Encoder<'a>,
    backend: Box<dyn Backend + 'a>,
}

impl<'a> Session<'a> {
    fn new(task: Task<'a>, effort: Effort) -> Result<Self> {
        let started = Instant::now();
        let encoder = Encoder::within(effort.clauses, task.cover, task.settings, task.watch);
        task.ledger.record(|stats| stats.encode_time += started.elapsed());
        let backend = backend::open(task.settings, effort.proof_bytes, task.watch);
        Ok(Self { task, encoder: encoder?, backend })
    }

    /// Whether some solution is worth `target`.
    fn reach(&mut self, target: i64, weights: Option<&Weights>) -> Result<bool> {
        let started = Instant::now();
        let assumptions = self.encoder.at_least(target, weights);
        self.task.ledger.record(|stats| stats.encode_time += started.elapsed());
        let mut assumptions = assumptions?;
        if !self.task.settings.incremental {
            assumptions.drain(..).for_each(|unit| self.encoder.cnf.add([unit]));
        }
        self.ask(&assumptions)
    }

    fn ask(&mut self, assumptions: &[Lit]) -> Result<bool> {
        let (cnf, started) = (&self.encoder.cnf, Instant::now());
        let model = self.backend.solve(cnf, assumptions);
        self.task.ledger.record(|stats| {
            stats.solve_time += started.elapsed();
            stats.sat_calls += 1;
            stats.variables = stats.variables.max(cnf.variable_count() as u64);
            stats.clauses = stats.clauses.max(cnf.clause_count() as u64);
        });
        let Some(model) = model? else { return Ok(false) };
        self.task.ledger.offer(self.task.cover, self.encoder.chosen(&model), "sat");
        Ok(true)
    }
}
