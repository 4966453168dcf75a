//! The main pipeline: reduce, solve each part, verify, and cross-check.

use std::sync::Arc;
use std::time::{Duration, Instant};

use crate::bound::Weights;
use crate::checker::verify_answer;
use crate::cover::Part;
use crate::engine::{self, Engine, Proof, Settings, Shortcut, Standing, Stats};
use crate::puzzle::{Goal, Placement, Problem};
use crate::reduce::{Parts, Reduction, imperfection, obstruction};
use crate::reference::{self, Budget};
use crate::run::{CrossCheck, Solution};
use crate::support::{Error, Limits, Progress, Result, Watch};

/// Kept back from a time limit for verifying and printing a large answer.
const WRAP_UP_PER_OPTION: Duration = Duration::from_nanos(600);
/// That work cannot be stopped, so a board on which it would take well past the limit is not begun.
const WRAP_UP_PER_CELL: Duration = Duration::from_nanos(300);
const TOLERATED_OVERRUN: Duration = Duration::from_millis(300);
/// What verifying and printing take for each cell, where every cell is a piece.
const ANSWER_BYTES_PER_PIECE: usize = 200;
const ANSWER_BYTES_PER_CELL: usize = 30;
/// Without a time limit, a part gives way to the next after about ten seconds' worth of checks.
const CHECKS_IN_FIRST_PASS: usize = 30_000;
/// The reference's steps in a cross-check. It usually finishes on small boards and rarely on
/// others, so those get less.
const SMALL_BOARD_CELLS: usize = 56;
const STEPS_ON_SMALL_BOARDS: u64 = 5_000_000;
const STEPS_ON_LARGE_BOARDS: u64 = 10_000;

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

/// The weights that the engines found for each part of a packing, for a certificate to start from.
pub(crate) struct Weighed {
    pub(crate) whole: Reduction,
    pub(crate) parts: Vec<(Part, Arc<Weights>)>,
}

pub(crate) fn solve_with_weights(
    problem: &Problem,
    settings: &Settings,
    watch: &Watch,
) -> Result<(Solution, Option<Weighed>)> {
    let started = Instant::now();
    let engine = settings.chosen_engine();
    let mut claim = match engine {
        Engine::Backtrack => by_reference(problem, watch)?,
        _ => match by_engines(problem, settings, watch) {
            Err(Error::Stopped) => Claim::open(problem, engine.name()),
            other => other?,
        },
    };
    let weighed = claim.weighed.take();
    let mut solution = claim.verified(problem)?;
    solution.stats.time = started.elapsed();
    solution.lacked_memory = !solution.status.is_final() && watch.ran_short();
    if settings.cross_check && engine != Engine::Backtrack && solution.status.is_final() {
        cross_check(problem, &mut solution, watch)?;
    }
    Ok((solution, weighed))
}

/// What an engine says, before the verifier has seen it.
struct Claim {
    placements: Option<Vec<Placement>>,
    /// `None` when there is no solution.
    bound: Option<u64>,
    engine: &'static str,
    proof: Proof,
    reason: Option<String>,
    stats: Stats,
    weighed: Option<Weighed>,
}

impl Claim {
    /// What is known without any search.
    fn open(problem: &Problem, engine: &'static str) -> Self {
        let placements = verify_answer(problem, Vec::new()).is_ok().then(Vec::new);
        let bound = Some(reference::ceiling(problem));
        Self {
            placements,
            bound,
            engine,
            proof: Proof::Area,
            reason: None,
            stats: Stats::default(),
            weighed: None,
        }
    }

    fn verified(self, problem: &Problem) -> Result<Solution> {
        let packing = self.placements.map(|claimed| verify_answer(problem, claimed)).transpose()?;
        let mut solution = Solution::new(problem, packing, self.bound, self.engine, self.proof)?;
        (solution.reason, solution.stats) = (self.reason, self.stats);
        Ok(solution)
    }
}

fn by_reference(problem: &Problem, watch: &Watch) -> Result<Claim> {
    drop(watch.claim(reference::bytes(problem), "the reference")?);
    let open = Claim::open(problem, Engine::Backtrack.name());
    let (placements, finished) = reference::best(problem, Budget::new(None, watch));
    if !finished {
        return Ok(Claim { placements: placements.or(open.placements), ..open });
    }
    let worth = |found: &Vec<Placement>| found.iter().map(|piece| problem.worth(piece)).sum();
    Ok(Claim { bound: placements.as_ref().map(worth), placements, proof: Proof::Search, ..open })
}

fn by_engines(problem: &Problem, settings: &Settings, watch: &Watch) -> Result<Claim> {
    let engine = match settings.chosen_engine() {
        Engine::Auto => Engine::Sat.name(),
        chosen => chosen.name(),
    };
    let cells = problem.board().map_or(0, |board| board.open_cells().count());
    let watch =
        &watch.earlier_by((WRAP_UP_PER_CELL * cells as u32).saturating_sub(TOLERATED_OVERRUN));
    let mut whole = Reduction::new(problem, watch)?;
    let mut claim = Claim { placements: None, bound: None, ..Claim::open(problem, engine) };
    let reasons_first = settings.uses(Shortcut::Colouring);
    if reasons_first && let Some(reason) = obstruction(problem, &whole, watch) {
        return Ok(Claim { proof: Proof::Reason, reason: Some(reason), ..claim });
    }
    if settings.uses(Shortcut::Symmetry) {
        whole.note_symmetries(problem, watch)?;
    }
    let Parts { open: parts, settled } = whole.parts(settings, watch)?;
    let answer = watch.claim(answer_bytes(&whole), "the answer")?;
    let mut standings = Standing::of_parts(&parts, watch)?;
    let mut imperfect = None;
    if let [only] = &mut standings[..]
        && reasons_first
        && settled.is_empty()
        && problem.goal() != Goal::Tile
    {
        imperfect = imperfection(problem, &whole, watch).filter(|&(bound, _)| bound <= only.bound);
        imperfect.iter().for_each(|(bound, _)| {
            only.tighten(bound - 1, parts[0].cover.value_step(), Proof::Reason)
        });
    }
    let wrapping_up = WRAP_UP_PER_OPTION * whole.cover.option_count() as u32;
    let sure = whole.cover.value_of(&settled) as u64;
    let standings = solve_parts(&parts, standings, sure, settings, &watch.leaving(wrapping_up))?;
    drop(answer);

    standings.iter().for_each(|standing| claim.stats += standing.stats);
    if let Some(hopeless) = standings.iter().find(|standing| standing.bound < 0) {
        let reason = if reasons_first { None } else { obstruction(problem, &whole, watch) };
        return Ok(Claim { proof: hopeless.proof, reason, ..claim });
    }
    claim.bound = Some(sure + standings.iter().map(|standing| standing.bound as u64).sum::<u64>());
    for standing in &standings {
        claim.proof = std::cmp::max_by_key(claim.proof, standing.proof, |&proof| proof as u8);
    }
    claim.reason = imperfect.filter(|_| claim.proof == Proof::Reason).map(|(_, reason)| reason);
    let found: Option<Vec<_>> = standings.iter().map(|standing| standing.best.as_ref()).collect();
    if let Some(found) = found {
        let options = parts.iter().zip(&found).flat_map(|(part, found)| part.lift(&found.options));
        claim.placements = Some(whole.placements(options.chain(settled)));
        claim.engine = found.last().map_or(engine, |largest| largest.finder);
    }
    if matches!(problem, Problem::Board(_)) && problem.goal() != Goal::Tile {
        let weights = standings.into_iter().map(|standing| standing.weights);
        claim.weighed = Some(Weighed { whole, parts: parts.into_iter().zip(weights).collect() });
    }
    Ok(claim)
}

/// For the answer with the most pieces that the cover allows.
pub(crate) fn answer_bytes(whole: &Reduction) -> usize {
    let cover = &whole.cover;
    let smallest =
        (0..cover.option_count() as u32).map(|option| cover.cells_of(option).len()).min();
    let pieces = smallest.map_or(0, |size| cover.option_count().min(cover.cells / size));
    ANSWER_BYTES_PER_PIECE * pieces + ANSWER_BYTES_PER_CELL * cover.cells.min(cover.options.size())
}

/// Each part gets time by its size, and what one leaves goes to the next. A second pass gives
/// what the last leaves to those still open. `sure` is the value that lies outside all parts.
pub(crate) fn solve_parts(
    parts: &[Part],
    mut standings: Vec<Standing>,
    sure: u64,
    settings: &Settings,
    watch: &Watch,
) -> Result<Vec<Standing>> {
    let reached = |standing: &Standing| standing.value().max(0) as u64;
    let mut best_elsewhere = sure;
    let mut bound_elsewhere = sure + standings.iter().map(|s| s.bound.max(0) as u64).sum::<u64>();
    for is_first_pass in [true, false] {
        let size = |index: usize| parts[index].cover.option_count() + 1;
        let open: Vec<usize> = (0..parts.len()).filter(|&i| !standings[i].is_closed()).collect();
        let mut size_left: usize = open.iter().map(|&index| size(index)).sum();
        for index in open.into_iter().take_while(|_| !watch.stopped()) {
            let standing = &mut standings[index];
            best_elsewhere -= reached(standing);
            bound_elsewhere -= standing.bound as u64;
            // Many tiny parts are mostly quick, so each may run well over its exact share.
            let share = (size(index) as f64 / size_left as f64).max(0.02);
            size_left -= size(index);
            let gives_way =
                is_first_pass && size_left > 0 && settings.chosen_engine() == Engine::Auto;
            let watch = match watch.time_left() {
                None if gives_way => watch.with_checks(CHECKS_IN_FIRST_PASS),
                _ => watch.share(share),
            };
            let watch = watch.map_progress(move |progress| match progress {
                Progress::Bounds { best, bound } => Some(Progress::Bounds {
                    best: best + best_elsewhere,
                    bound: bound + bound_elsewhere,
                }),
                other => Some(other),
            });
            *standing = engine::optimise(&parts[index].cover, settings, standing.clone(), &watch)?;
            if standing.bound < 0 {
                return Ok(standings);
            }
            best_elsewhere += reached(standing);
            bound_elsewhere += standing.bound as u64;
        }
    }
    for (part, standing) in parts.iter().zip(&mut standings) {
        standing.fall_back(&part.cover, settings);
    }
    Ok(standings)
}

fn cross_check(problem: &Problem, solution: &mut Solution, watch: &Watch) -> Result<()> {
    let is_small = problem.board().is_some_and(|b| b.open_cells().nth(SMALL_BOARD_CELLS).is_none());
    let is_packing = problem.goal() != Goal::Tile;
    let steps = if is_small && is_packing { STEPS_ON_SMALL_BOARDS } else { STEPS_ON_LARGE_BOARDS };
    // It takes a step for each piece, and a table for each cell.
    let is_hopeless =
        solution.packing.as_ref().is_some_and(|found| found.placements().len() as u64 > steps)
            && !matches!(problem, Problem::Holes(_));
    if is_hopeless || watch.claim(reference::bytes(problem), "the reference").is_err() {
        return Ok(());
    }
    let (found, finished) = reference::best(problem, Budget::new(Some(steps), watch));
    let found = found.map(|placements| verify_answer(problem, placements)).transpose()?;
    let worth = |answer: &crate::Verified| if is_packing { answer.value() } else { 0 };
    let (theirs, ours) = (found.as_ref().map(worth), solution.packing.as_ref().map(worth));
    if theirs > ours || finished && theirs < ours {
        (solution.cross_check, solution.reference_packing) = (CrossCheck::Disagreed, found);
    } else if finished {
        solution.cross_check = CrossCheck::Agreed;
    }
    Ok(())
}
