//! The SAT engine: asks a solver "is this value reachable?" until the gap is closed.
//!
//! Every packing that it enters in the ledger is read from a model, or is marked as greedy.

use std::cell::Cell;
use std::sync::Arc;

use itertools::Itertools;
use web_time::Instant;

use super::trivial;
use crate::bound::Weights;
use crate::cover::Cover;
use crate::engine::census::{Census, Counted, Cursor, Fraction};
use crate::engine::classes::Classes;
use crate::engine::heuristic::greedy::greedy;
use crate::engine::relax::Relaxer;
use crate::engine::schedule::{Job, Turn};
use crate::engine::{Driver, Method, Proof, Search, Shortcut, Task};
use crate::sat::backend::Backend;
use crate::sat::encode::Encoder;
use crate::sat::{Lit, MAX_CLAUSES};
use crate::support::{Error, Result, Work, finished};

/// Past this many open values the automatic search bisects.
const NARROW_GAP: i64 = 3;
/// The clauses that a formula among other methods may have at first. Larger ones are paid for ahead.
const FIRST_CLAUSES: u64 = 100_000;

pub(crate) struct Sat;

impl Driver for Sat {
    fn optimise(&self, task: Task) -> Result<()> {
        let session = Session::new(task, None)?;
        if task.settings.has_outside_solver() {
            trivial::settle(task);
        }
        close_gap(session, prepare(task)?)
    }

    fn count(&self, census: Census) -> Result<Counted> {
        let (classes, so_far) = (Classes::new(census)?, 0.into());
        let mut sum = Fraction::default();
        let ended = (0..classes.len()).try_for_each(|class| {
            classes.tally(class, &mut sum, &so_far, |census, visit| cursor(census)?(visit))
        });
        let (solutions, is_complete) = (sum.to_integer(), finished(ended)?);
        Ok(Counted { solutions, is_complete, method: Method::Sat })
    }
}

/// Blocks each model on its placement variables.
pub(crate) fn cursor(census: Census<'_>) -> Result<Cursor<'_>> {
    let Census { cover, weights, target, settings, watch, .. } = census;
    let mut encoder = Encoder::new(cover, settings, watch)?;
    for unit in encoder.at_least(target, settings.uses(Shortcut::Lp).then_some(weights))? {
        encoder.cnf.add([unit]);
    }
    let mut solver = settings.open_backend(watch)?;
    let mut only =
        settings.has_outside_solver().then(|| trivial::only_solution(cover, target)).flatten();
    let mut has_more = only.is_none();
    Ok(Box::new(move |visit| {
        while has_more && let Some(model) = solver.solve(&encoder.cnf, &[])? {
            let chosen = checked(cover, encoder.chosen(&model), target)?;
            let blocking = differs_from(cover, &chosen);
            has_more = !blocking.is_empty();
            encoder.cnf.add(blocking);
            visit(&chosen)?;
        }
        only.take().map_or(Ok(()), |all| visit(&all))
    }))
}

/// Counted solutions never reach the verifier, and a plug-in's clauses may be too weak. With a wrong
/// counter, a search would ask the same for ever.
fn checked(cover: &Cover, chosen: Vec<u32>, target: i64) -> Result<Vec<u32>> {
    let why = match cover.value_of(&chosen) {
        _ if broken_rule(cover, &chosen).is_some() => {
            "the encoding let an illegal answer pass".into()
        }
        value if value < target => {
            format!("the counter let a value of {value} pass for at least {target}")
        }
        _ => return Ok(chosen),
    };
    Err(Error::Rejected(why))
}

/// Why `chosen` is no solution, in the words of the JSON model.
pub(super) fn broken_rule(cover: &Cover, chosen: &[u32]) -> Option<String> {
    let mut uses = cover.items.iter().zip(cover.uses(chosen));
    if let Some(item) = uses.position(|(item, used)| !(item.min..=item.max).contains(&used)) {
        let name = cover.legend.as_ref().map_or("", |legend| &legend.items[item]);
        return Some(format!("it uses `{name}` too often or too seldom"));
    }
    let tints = chosen.iter().flat_map(|&option| cover.tints_of(option));
    let mut colours =
        tints.map(|tint| (tint.palette, tint.colour)).sorted_unstable().tuple_windows();
    colours.any(|(a, b)| a.0 == b.0 && a != b).then(|| "it gives a name two colours".into())
}

/// Another solution lacks one of `chosen`, or adds an option that overlaps none of them. Helper
/// variables stay out of it, or one solution would count once for each of their values.
fn differs_from(cover: &Cover, chosen: &[u32]) -> Vec<Lit> {
    let uses = cover.uses(chosen);
    let fits = |&option: &u32| cover.cells_of(option).iter().all(|&cell| uses[cell as usize] == 0);
    let additions = cover.all_options().filter(fits).map(Lit::positive);
    chosen.iter().map(|&option| !Lit::positive(option)).chain(additions).collect()
}

/// varisat as one method among others.
pub(crate) struct Asker<'a> {
    task: Task<'a>,
    clauses: u64,
    /// Of all formulas so far.
    work: Work,
}

impl<'a> Asker<'a> {
    pub(crate) fn new(task: Task<'a>) -> Self {
        Self { task, clauses: FIRST_CLAUSES, work: Work(0) }
    }
}

impl Job for Asker<'_> {
    /// varisat cannot be paused, so the others take their turns from within it. It starts afresh when
    /// they have settled its question, and for better weights whenever its work has doubled.
    fn step(&mut self, turn: &Turn) -> Result<Option<Work>> {
        let Task { ledger, watch, .. } = self.task;
        let (weights, work, target) = (ledger.weights(), Cell::new(Work(0)), Cell::new(0));
        let pay = |more: Work| {
            work.set(work.get() + more);
            turn.pay(more)?;
            let is_open =
                ledger.open().is_some_and(|(low, high)| (low..=high).contains(&target.get()));
            let is_stale = work.get() > self.work && !Arc::ptr_eq(&weights, &ledger.weights());
            if is_open && !is_stale { Ok(()) } else { Err(Error::Stopped) }
        };
        // The scheduler charges the budget for what is paid.
        let task = Task { watch: &watch.with_budget(Work::ENDLESS), ..self.task };
        let guest = Guest { clauses: self.clauses, target: &target, pay: &pay };
        let ended = Session::new(task, Some(guest)).and_then(|session| close_gap(session, None));
        self.work += work.get();
        match ended {
            Err(Error::Stopped) => Ok(Some(Work(0))),
            Err(Error::TooLarge(_)) if self.clauses < MAX_CLAUSES && !watch.ran_short() => {
                self.clauses = MAX_CLAUSES.min(2 * self.clauses);
                Ok(Some(Work(self.clauses / 2)))
            }
            other => other.map(|()| None),
        }
    }
}

/// The terms of a session that shares its thread with other methods.
#[derive(Clone, Copy)]
struct Guest<'a> {
    clauses: u64,
    /// The value that is being asked for.
    target: &'a Cell<i64>,
    pay: &'a dyn Fn(Work) -> Result<()>,
}

/// Asks until the ledger closes. The solver is first made to confirm `hint`.
fn close_gap(mut session: Session, mut hint: Option<Vec<u32>>) -> Result<()> {
    let Session { task: task @ Task { cover, settings, ledger, .. }, guest, .. } = session;
    // The hint only serves a solver that remembers it for a later question.
    let is_idle = |chosen: &mut Vec<u32>| {
        let closes = ledger.open().is_some_and(|(_, highest)| cover.value_of(chosen) >= highest);
        settings.has_outside_solver()
            && if closes { trivial::is_small(cover) } else { !session.backend.is_incremental() }
    };
    if let Some(chosen) = hint.take_if(is_idle) {
        ledger.offer(cover, chosen, "greedy");
    }
    if let Some(chosen) = hint {
        let mut assumptions: Vec<Lit> = cover.all_options().map(|o| !Lit::positive(o)).collect();
        chosen.iter().for_each(|&option| assumptions[option as usize] = Lit::positive(option));
        session.ask(&assumptions, 0)?;
    }
    let weights = ledger.weights();
    let weights = settings.uses(Shortcut::Lp).then_some(&*weights);
    let mut is_first = true;
    while let Some((lowest, highest)) = ledger.open() {
        if !is_first && !session.is_incremental() {
            session = Session::new(task, guest)?;
        }
        if is_first || !session.is_incremental() {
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
            let proof = if session.backend.is_varisat() { Proof::Unsat } else { Proof::Solver };
            ledger.tighten(target - 1, proof);
        }
    }
    Ok(())
}

/// Runs the relaxation, and returns the best greedy packing if it beats the ledger's.
fn prepare(task: Task) -> Result<Option<Vec<u32>>> {
    let Task { cover, settings, ledger, .. } = task;
    let mut relaxer = Relaxer::new(task);
    let is_greedy = settings.uses(Shortcut::Greedy);
    let value = |chosen: &Option<Vec<u32>>| chosen.as_ref().map_or(-1, |c| cover.value_of(c));
    let mut hint = is_greedy.then(|| greedy(cover, cover.all_options())).flatten();
    while ledger.open().is_some_and(|(_, highest)| value(&hint) < highest)
        && relaxer.can_go_on(Relaxer::FULL_WORK)
    {
        relaxer.round()?;
        if is_greedy {
            hint = std::cmp::max_by_key(relaxer.rounded(), hint, value);
        }
    }
    Ok(hint.filter(|chosen| ledger.open().is_some_and(|(low, _)| cover.value_of(chosen) >= low)))
}

/// A formula and the solver that holds it.
struct Session<'a> {
    task: Task<'a>,
    encoder: Encoder<'a>,
    backend: Backend<'a>,
    guest: Option<Guest<'a>>,
    paid_clauses: usize,
}

impl<'a> Session<'a> {
    fn new(task: Task<'a>, guest: Option<Guest<'a>>) -> Result<Self> {
        let started = Instant::now();
        let clauses = guest.map_or(MAX_CLAUSES, |guest| guest.clauses);
        let encoder = Encoder::within(clauses, task.cover, task.settings, None, task.watch);
        task.ledger.record(|stats| stats.encode_time += started.elapsed());
        let encoder = encoder?;
        let backend = match guest {
            Some(guest) => Backend::paying(guest.pay, task.watch).shuffled(task.settings.shuffle),
            None => task.settings.open_backend(task.watch)?,
        };
        Ok(Self { task, encoder, backend, guest, paid_clauses: 0 })
    }

    fn is_incremental(&self) -> bool {
        self.task.settings.incremental && self.backend.is_incremental()
    }

    /// Whether some solution is worth `target`.
    fn reach(&mut self, target: i64, weights: Option<&Weights>) -> Result<bool> {
        let started = Instant::now();
        let assumptions = self.encoder.at_least(target, weights);
        self.task.ledger.record(|stats| stats.encode_time += started.elapsed());
        let mut assumptions = assumptions?;
        if !self.is_incremental() {
            assumptions.drain(..).for_each(|unit| self.encoder.cnf.add([unit]));
        }
        if let Some(guest) = self.guest {
            guest.target.set(target);
            let clauses = self.encoder.cnf.clause_count();
            let paid = std::mem::replace(&mut self.paid_clauses, clauses);
            (guest.pay)(Work((clauses - paid) as u64))?;
        }
        self.ask(&assumptions, target)
    }

    /// Whether there is a model, which must then be worth `target`.
    fn ask(&mut self, assumptions: &[Lit], target: i64) -> Result<bool> {
        let Task { cover, ledger, .. } = self.task;
        let (cnf, started) = (&self.encoder.cnf, Instant::now());
        let model = self.backend.solve(cnf, assumptions);
        ledger.record(|stats| {
            stats.solve_time += started.elapsed();
            if let Some(call) = self.backend.last_call() {
                stats.add_call(call, self.is_incremental());
            }
            stats.variables = stats.variables.max(cnf.variable_count() as u64);
            stats.clauses = stats.clauses.max(cnf.clause_count() as u64);
        });
        let Some(model) = model? else { return Ok(false) };
        ledger.offer(cover, checked(cover, self.encoder.chosen(&model), target)?, "sat");
        Ok(true)
    }
}
