//! Solving: the best answer of the engines or the reference, verified and cross-checked.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use web_time::Instant;

use super::prelude::{Optima, Purpose, prelude};
use super::query::Query;
use super::{CrossCheck, Solution, symmetric};
use crate::checker::Verified;
use crate::engine::{Engine, Proof, Settings, Stats};
use crate::prover::{Weighed, confirm};
use crate::puzzle::{Goal, Placement, Problem, Status};
use crate::reduce::{Reason, Shortcut, obstruction};
use crate::reference;
use crate::support::{Error, Limits, Progress, Result, Watch};

/// The reference's steps in a cross-check. It usually finishes on small boards and rarely on
/// others, so those get less.
const SMALL_BOARD_CELLS: usize = 56;
const STEPS_ON_SMALL_BOARDS: u64 = 5_000_000;
const STEPS_ON_LARGE_BOARDS: u64 = 10_000;
/// A verified exact cover leaves it nothing to refute, and past this size it would take longer than
/// finding that often does.
const SMALL_MATRIX_OPTIONS: usize = 100;

/// Finds the best packing, or a tiling.
///
/// A run that is stopped still returns its best packing and bound, and says so in its status.
///
/// ```
/// use polycover::{Limits, Puzzle, Settings, Status, input};
///
/// let puzzle = Puzzle::new(input::board("6x6")?, input::pieces(&["T4".into()])?)?;
/// let solution = polycover::solve(&puzzle.into(), &Settings::default(), &Limits::default())?;
/// assert_eq!((solution.status, solution.value()), (Status::Optimal, Some(8)));
/// # Ok::<(), polycover::Error>(())
/// ```
pub fn solve(problem: &Problem, settings: &Settings, limits: &Limits) -> Result<Solution> {
    solve_within(problem, settings, &limits.start())
}

pub(crate) fn solve_within(
    problem: &Problem,
    settings: &Settings,
    watch: &Watch,
) -> Result<Solution> {
    solve_with_weights(problem, settings, watch).map(|(solution, _)| solution)
}

pub(crate) fn solve_with_weights(
    problem: &Problem,
    settings: &Settings,
    watch: &Watch,
) -> Result<(Solution, Option<Weighed>)> {
    answer(Query::new(problem, settings, watch))
}

/// The best of all solutions is the best of those that are good enough, if it is one of them.
pub(super) fn best(query: Query) -> Result<Solution> {
    let (mut solution, _) = answer(Query { to_reach: None, ..query })?;
    if solution.packing.take_if(|best| query.falls_short(best.value())).is_some() {
        solution.status = Status::Unknown;
    }
    if solution.bound().is_some_and(|bound| query.falls_short(bound)) {
        (solution.status, solution.upper_bound, solution.lower_bound) =
            (Status::Infeasible, None, None);
    }
    Ok(solution)
}

fn answer(query: Query) -> Result<(Solution, Option<Weighed>)> {
    let (started, engine) = (Instant::now(), query.settings.chosen_engine());
    let first_seen = Arc::new(Mutex::new(HashMap::new()));
    let seen = Arc::clone(&first_seen);
    let watch = &query.watch.until(move |news| {
        if let Progress::Bounds { best, .. } = news
            && let Ok(mut seen) = seen.lock()
        {
            seen.entry(best).or_insert_with(|| started.elapsed());
        }
        false
    });
    let mut claim = match query.is_for_reference() {
        true => by_reference(query)?,
        false => by_engines(Query { watch, ..query })?,
    };
    let weighed = claim.weighed.take();
    let mut solution = claim.verified(query)?;
    solution.stats.time = started.elapsed();
    solution.stats.best_time = solution.value().and_then(|it| first_seen.lock().ok()?.remove(&it));
    solution.lacked_memory = !solution.status.is_final() && query.watch.ran_short();
    if query.settings.cross_check && engine != Engine::Backtrack && solution.status.is_final() {
        cross_check(query, &mut solution)?;
        // The checker knows only the problem, and a tiling needs no bound.
        let has_bound = solution.packing.is_none() || query.problem.goal() != Goal::Tile;
        if has_bound && !query.is_sifted() && solution.cross_check != CrossCheck::Disagreed {
            let packing = solution.packing.as_ref();
            solution.bound_confirmed =
                confirm(query.problem, packing, weighed.as_ref(), query.watch)?;
        }
    }
    Ok((solution, weighed))
}

/// What an engine says, before the verifier has seen it.
pub(super) struct Claim {
    pub(super) placements: Option<Vec<Placement>>,
    /// On the worth. `None` when there is no solution.
    pub(super) bound: Option<u64>,
    engine: &'static str,
    proof: Proof,
    pub(super) reason: Option<Reason>,
    stats: Stats,
    weighed: Option<Weighed>,
}

impl Claim {
    fn none(engine: &'static str, proof: Proof) -> Self {
        let (placements, bound, reason, stats, weighed) = Default::default();
        Self { placements, bound, engine, proof, reason, stats, weighed }
    }

    /// What is known without any search.
    fn open(query: Query, engine: &'static str) -> Self {
        let start = query.added.start.as_ref().map(|(_, placements)| placements.clone());
        let placements = start.or_else(|| query.verify(Vec::new()).is_ok().then(Vec::new));
        let bound = Some(reference::ceiling(query.problem));
        Self { placements, bound, ..Self::none(engine, Proof::Area) }
    }

    fn worth(&self, query: Query) -> Option<u64> {
        self.placements.as_ref().map(|found| query.problem.worth_of(found))
    }

    /// Whether it has a tiling, or a packing that reaches the value that is asked for.
    pub(super) fn is_enough(&self, query: Query) -> bool {
        let floor = query.floor().or((query.problem.goal() == Goal::Tile).then_some(0));
        self.worth(query).zip(floor).is_some_and(|(worth, floor)| worth >= floor as u64)
    }

    fn verified(self, query: Query) -> Result<Solution> {
        let packing = self.placements.map(|claimed| query.verify(claimed)).transpose()?;
        let mut solution =
            Solution::new(query.problem, packing, self.bound, self.engine, self.proof)?;
        (solution.reason, solution.stats) = (self.reason, self.stats);
        solution.symmetry = query.symmetry;
        Ok(solution)
    }
}

fn by_reference(query: Query) -> Result<Claim> {
    let open = Claim::open(query, Engine::Backtrack.name());
    let (placements, finished) = query.best_by_reference(None)?;
    let worth = |found: &Vec<Placement>| query.problem.worth_of(found);
    if !finished {
        let placements =
            std::cmp::max_by_key(open.placements, placements, |found| found.as_ref().map(worth));
        return Ok(Claim { placements, ..open });
    }
    Ok(Claim { bound: placements.as_ref().map(worth), placements, proof: Proof::Search, ..open })
}

/// With a symmetry, the best of the solutions that each motion keeps, and the weakest of their bounds.
pub(super) fn by_engines(query: Query) -> Result<Claim> {
    let motions = match symmetric::motions(query) {
        Err(Error::Stopped) => {
            return Ok(Claim::open(query, query.settings.chosen_engine().name()));
        }
        motions => motions?,
    };
    let mut all: Option<Claim> = None;
    for (done, fold) in symmetric::folds(&motions).enumerate() {
        let watch = &query.watch.share(1.0 / (motions.len().max(1) - done) as f64);
        let own = of_fold(Query { fold, watch, ..query })?;
        if own.is_enough(query) {
            return Ok(own);
        }
        let Some(all) = &mut all else {
            all = Some(own);
            continue;
        };
        all.stats += own.stats;
        all.bound = all.bound.max(own.bound);
        all.proof = std::cmp::max_by_key(all.proof, own.proof, |proof| proof.trust());
        all.reason.take_if(|reason| Some(&*reason) != own.reason.as_ref());
        if own.worth(query) > all.worth(query) {
            (all.placements, all.engine) = (own.placements, own.engine);
        }
    }
    Ok(all.expect("there is a fold"))
}

fn of_fold(query: Query) -> Result<Claim> {
    let Query { problem, settings, watch, .. } = query;
    let engine = match settings.chosen_engine() {
        Engine::Auto => Engine::Sat.name(),
        chosen => chosen.name(),
    };
    let optima = match prelude(query, Purpose::Solve) {
        Ok(Ok(optima)) => optima,
        Err(Error::Stopped) => return Ok(Claim::open(query, settings.chosen_engine().name())),
        Err(error) => return Err(error),
        Ok(Err(reason)) => {
            return Ok(Claim { reason: Some(reason), ..Claim::none(engine, Proof::Reason) });
        }
    };
    let mut claim = Claim::none(engine, Proof::Area);
    optima.standings.iter().for_each(|standing| claim.stats += standing.stats);
    if let Some(hopeless) = optima.hopeless() {
        let was_sought = settings.uses(Shortcut::Colouring);
        let reason = if was_sought { None } else { obstruction(problem, &optima.whole, watch) };
        return Ok(Claim { proof: hopeless.proof, reason, ..claim });
    }
    claim.bound = Some(optima.bound() as u64);
    claim.placements = optima.best();
    let Optima { whole, parts, standings, reason, .. } = optima;
    for standing in &standings {
        claim.proof = std::cmp::max_by_key(claim.proof, standing.proof, |proof| proof.trust());
    }
    claim.reason = reason.filter(|_| claim.proof == Proof::Reason);
    if let Some(largest) = standings.last().and_then(|it| it.best.as_ref())
        && claim.placements.is_some()
    {
        claim.engine = largest.finder;
    }
    if matches!(problem, Problem::Board(_))
        && problem.goal() != Goal::Tile
        && query.fold.is_empty()
        && !whole.is_coarse()
    {
        let weights = standings.into_iter().map(|standing| standing.weights);
        claim.weighed = Some(Weighed { whole, parts: parts.into_iter().zip(weights).collect() });
    }
    Ok(claim)
}

fn cross_check(query: Query, solution: &mut Solution) -> Result<()> {
    let problem = query.problem;
    let is_small = problem.board().is_some_and(|b| b.open_cells().nth(SMALL_BOARD_CELLS).is_none());
    let is_packing = problem.goal() != Goal::Tile;
    // Each solution that is sifted costs many steps.
    let is_cheap = is_small && is_packing && !query.is_sifted();
    let steps = if is_cheap { STEPS_ON_SMALL_BOARDS } else { STEPS_ON_LARGE_BOARDS };
    let is_large =
        matches!(problem, Problem::Matrix(it) if it.option_count() > SMALL_MATRIX_OPTIONS);
    if is_large && !is_packing && solution.packing.is_some() {
        return Ok(());
    }
    // It takes a step for each piece.
    let pieces = solution.packing.as_ref().map_or(0, |found| found.placements().len());
    if pieces as u64 > steps && !matches!(problem, Problem::Holes(_)) {
        return Ok(());
    }
    let Ok((found, finished)) = query.best_by_reference(Some(steps)) else { return Ok(()) };
    let found = found.map(|placements| query.verify(placements)).transpose()?;
    let worth =
        |answer: &Verified| if is_packing { problem.worth_of(answer.placements()) } else { 0 };
    let (theirs, ours) = (found.as_ref().map(worth), solution.packing.as_ref().map(worth));
    if theirs > ours || finished && theirs < ours {
        (solution.cross_check, solution.reference_packing) = (CrossCheck::Disagreed, found);
    } else if finished {
        solution.cross_check = CrossCheck::Agreed;
    }
    Ok(())
}
