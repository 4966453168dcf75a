//! What solving, counting and listing share: reduce, look for a simple reason, split, and find
//! each part's optimum.

use std::time::Duration;

use itertools::Itertools;

use super::parts::solve_parts;
use super::query::Query;
use crate::cover::{Cover, Part};
use crate::engine::{self, Census, Engine, Found, Method, Proof, Standing, Via};
use crate::puzzle::{Goal, Placement, Problem, Symmetry};
use crate::reduce::{
    Folded, Motion, Parts, Reason, ReasonKind, Reduction, Shortcut, Shortcuts, imperfection,
    legend, obstruction,
};
use crate::support::{Error, Progress, Result, Watch};

/// Kept back from a time limit for verifying and printing a large answer.
const WRAP_UP_PER_OPTION: Duration = Duration::from_nanos(600);
/// That work cannot be stopped, so a board on which it would take well past the limit is not begun.
const WRAP_UP_PER_CELL: Duration = Duration::from_nanos(300);
const TOLERATED_OVERRUN: Duration = Duration::from_millis(300);
/// What verifying and printing take.
const ANSWER_BYTES_PER_PIECE: usize = 200;
const ANSWER_BYTES_PER_CELL: usize = 30;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Purpose {
    Solve,
    Count,
    /// A list interleaves all regions, so they stay one part.
    List,
}

pub(super) struct Optima {
    pub(super) whole: Reduction,
    /// What the parts are cut from in its place, if solutions are to be symmetric.
    folded: Option<Folded>,
    /// Smallest first.
    pub(super) parts: Vec<Part>,
    /// How far each part got. For a count or a list of tilings, no search has been made. Under a
    /// floor there is one part, whose bound is the floor unless nothing reaches that.
    pub(super) standings: Vec<Standing>,
    /// The options outside all parts, which every best solution holds.
    pub(super) settled: Vec<u32>,
    /// Why the bound from the area is out of reach, where that is known.
    pub(super) reason: Option<Reason>,
}

impl Optima {
    /// The first part that has no solution.
    pub(super) fn hopeless(&self) -> Option<&Standing> {
        self.standings.iter().find(|standing| standing.bound < 0)
    }

    fn is_closed(&self) -> bool {
        self.standings.iter().all(Standing::is_closed)
    }

    /// No solution is worth more.
    pub(super) fn bound(&self) -> i64 {
        self.cover().value_of(&self.settled)
            + self.standings.iter().map(|standing| standing.bound).sum::<i64>()
    }

    /// What is to be counted in each part.
    pub(super) fn regions<'a>(
        &'a self,
        query: Query<'a>,
    ) -> impl ExactSizeIterator<Item = Census<'a>> {
        let (Query { settings, watch, .. }, is_floor) = (query, query.floor().is_some());
        self.parts.iter().zip(&self.standings).map(move |(part, standing)| {
            let (cover, weights) = (&part.cover, &*standing.weights);
            Census { cover, weights, target: standing.bound, is_floor, settings, watch }
        })
    }

    fn cover(&self) -> &Cover {
        self.folded.as_ref().map_or(&self.whole.cover, |folded| &folded.reduction.cover)
    }

    /// The sorted options of the whole that are the settled ones, and those chosen in each part.
    pub(super) fn lift<'a>(&self, chosen: impl IntoIterator<Item = &'a [u32]>) -> Vec<u32> {
        let mut options = self.settled.clone();
        self.parts.iter().zip(chosen).for_each(|(part, own)| options.extend(part.lift(own)));
        if let Some(Folded { members, .. }) = &self.folded {
            options = options.iter().flat_map(|&orbit| &members[orbit]).copied().collect();
        }
        options.sort_unstable();
        options
    }

    /// The best solution, once each part has one.
    pub(super) fn best(&self) -> Option<Vec<Placement>> {
        let found = self.standings.iter().map(|it| Some(&it.best.as_ref()?.options[..]));
        Some(self.whole.placements(self.lift(found.collect::<Option<Vec<_>>>()?)))
    }
}

impl Purpose {
    /// Where any best solution will do, boxes need only some of their places.
    fn reduction(self, query: Query, watch: &Watch) -> Result<Reduction> {
        let Query { problem, settings, added, .. } = query;
        if let Problem::Board(puzzle) = problem
            && self == Self::Solve
            && (added.is_empty() && query.fold.is_empty())
            && (settings.chosen_engine() == Engine::Auto || settings.uses(Shortcut::Dominance))
            && settings.uses_method(Method::Positions)
            && let Some(coarse) =
                Reduction::at_sums(puzzle, settings.uses(Shortcut::Colouring), watch)?
        {
            return Ok(coarse);
        }
        Reduction::new(problem, watch)
    }

    /// Pieces that are all different hardly ever make a symmetric tiling.
    fn tries_symmetric_tilings(self, query: Query) -> bool {
        let Problem::Board(puzzle) = query.problem else { return false };
        self != Self::Count
            && puzzle.goal() == Goal::Tile
            && query.settings.chosen_engine() == Engine::Auto
            && query.added.numbered.is_empty()
            && puzzle.pieces().iter().any(|piece| piece.copies.max.is_none_or(|max| max > 1))
    }

    /// The shortcuts that lose nothing that is asked for, or that the user added.
    fn shortcuts(self, query: Query) -> Shortcuts {
        let (mut steps, is_plain) = (Shortcuts::from(query.settings), query.added.is_empty());
        let is_floored = query.floor().is_some_and(|floor| floor > 0 || self == Self::Solve);
        // Any other scan than the fold's own would cross the seam of a turn.
        let has_seam = query.symmetry.is_some_and(|it| it != Symmetry::Mirror);
        let allowed = [
            (Shortcut::Dominance, is_plain && self == Self::Solve),
            (Shortcut::Symmetry, is_plain && self == Self::Solve),
            (Shortcut::Classes, is_plain && self == Self::Count),
            (Shortcut::Components, self != Self::List && !is_floored),
            (Shortcut::NarrowScan, !has_seam),
        ];
        for (step, is_allowed) in allowed {
            steps = steps.with(step, is_allowed && steps.uses(step));
        }
        steps
    }
}

/// The covers that hold the solutions, each with the index of its fold.
pub(super) type Covers = Vec<(usize, Optima)>;

/// Of the covers of `folds`, those whose optimum is the best, or that may reach the floor. If there
/// is none, a simple reason may say why.
pub(super) fn best_covers<'a>(
    query: Query<'a>,
    folds: impl Iterator<Item = &'a [Motion]>,
    purpose: Purpose,
) -> Result<(Covers, Option<Reason>)> {
    let (mut covers, mut reason) = (Covers::new(), None);
    for (index, fold) in folds.enumerate() {
        match prelude(Query { fold, ..query }, purpose)? {
            Err(why) => reason = Some(why),
            Ok(optima) if optima.hopeless().is_some() => {}
            Ok(optima) if query.has_one_value() && !optima.is_closed() => {
                return Err(Error::Stopped);
            }
            Ok(optima) => covers.push((index, optima)),
        }
    }
    let reason = reason.filter(|_| covers.is_empty());
    Ok((covers.into_iter().max_set_by_key(|(_, optima)| optima.bound()), reason))
}

/// Or else a simple reason why there is no solution.
pub(super) fn prelude(query: Query, purpose: Purpose) -> Result<Result<Optima, Reason>> {
    let (Query { problem, added, .. }, method) = (query, query.driver());
    if let (Some(symmetry), []) = (query.symmetry, query.fold) {
        let lack = format!("the board itself has no {symmetry} symmetry");
        return Ok(Err(ReasonKind::Symmetry.saying(lack)));
    }
    let steps = purpose.shortcuts(query);
    let settings = &query.settings.clone().with(Shortcut::Symmetry, steps.uses(Shortcut::Symmetry));
    let cells = problem
        .board()
        .filter(|_| purpose != Purpose::Count)
        .map_or(0, |board| board.open_cells().count());
    let watch = &query
        .watch
        .earlier_by((WRAP_UP_PER_CELL * cells as u32).saturating_sub(TOLERATED_OVERRUN));

    let mut whole = purpose.reduction(query, watch)?;
    whole.constrain(&added.numbered, watch)?;
    let seeks_reasons = steps.uses(Shortcut::Colouring);
    if seeks_reasons && let Some(reason) = obstruction(problem, &whole, watch) {
        return Ok(Err(reason));
    }
    let floor = query.floor();
    if floor == Some(0) {
        whole.cover.values.fill(0);
    }
    let board = problem.board().filter(|_| !query.fold.is_empty());
    let folded = board.map(|board| whole.folded(board, query.fold, watch)).transpose()?;
    let wants_symmetries = steps.uses(Shortcut::Symmetry)
        || steps.uses(Shortcut::Classes)
        || purpose.tries_symmetric_tilings(query);
    if wants_symmetries && folded.is_none() {
        whole.note_symmetries(problem, watch)?;
    }
    let source = folded.as_ref().map_or(&whole, |folded| &folded.reduction);
    let Parts { open: mut parts, settled } = source.parts(steps, watch)?;
    if settings.optimiser() == Some(Via::Json) {
        legend::annotate(&mut parts, problem, (&whole, folded.as_ref()), watch)?;
    }
    parts.iter().try_for_each(|part| method.admit(&part.cover))?;
    let _answer = (purpose != Purpose::Count)
        .then(|| watch.claim(answer_bytes(&whole), "the answer"))
        .transpose()?;

    let (mut standings, mut reason) = (Standing::of_parts(&parts, watch)?, None);
    if let Some((start, _)) = &added.start {
        for (part, standing) in parts.iter().zip(&mut standings) {
            standing.best = Some(share_of(start, part));
        }
    }
    let is_packing = problem.goal() != Goal::Tile && floor != Some(0);
    if let [only] = &mut standings[..]
        && seeks_reasons
        && is_packing
        && settled.is_empty()
        && let Some((bound, why)) = imperfection(problem, &whole, watch)
    {
        only.tighten(bound - 1, parts[0].cover.value_step(), Proof::Reason);
        reason = Some(why);
    }
    if let Some(floor) = floor.filter(|_| is_packing) {
        let (cover, standing) = (&parts[0].cover, &mut standings[0]);
        if purpose == Purpose::Solve {
            *standing = engine::reach(method, cover, settings, standing.clone(), floor, watch)?;
        } else if standing.bound >= floor {
            standing.weights = engine::weigh(cover, settings, None, floor - 1, watch);
            standing.tighten(standing.weights.bound(), cover.value_step(), Proof::Lp);
        }
        standing.bound = if standing.bound < floor { -1 } else { floor };
    } else if is_packing || purpose == Purpose::Solve {
        let watch = &watch.leaving(WRAP_UP_PER_OPTION * whole.cover.option_count() as u32);
        let watch = &problem.worth_and_value().map_or(watch.clone(), |sum| in_costs(sum, watch));
        let sure = source.cover.value_of(&settled) as u64;
        let show = query.show.filter(|_| folded.is_none()).map(|show| {
            let (whole, settled) = (&whole, &settled);
            move |options: Vec<u32>| {
                // A region that has no solution yet may leave a rule broken.
                let placements = whole.placements(options.iter().chain(settled).copied());
                query.verify(placements).into_iter().for_each(show);
            }
        });
        standings = solve_parts(method, &parts, standings, sure, settings, show, watch)?;
    }
    Ok(Ok(Optima { whole, folded, parts, standings, settled, reason }))
}

/// Reports what worths leave of `sum`, once there is a solution to speak of.
fn in_costs(sum: u64, watch: &Watch) -> Watch {
    watch.map_progress(move |progress| match progress {
        Progress::Bounds { best, bound } => (best > 0).then(|| Progress::Bounds {
            best: sum.saturating_sub(best),
            bound: sum.saturating_sub(bound),
        }),
        other => Some(other),
    })
}

/// What the sorted options of a solution come to in `part`.
fn share_of(solution: &[u32], part: &Part) -> Found {
    let is_chosen = |&option: &u32| solution.binary_search(&part.options[option as usize]).is_ok();
    let options: Vec<u32> = (0..part.options.len() as u32).filter(is_chosen).collect();
    Found { value: part.cover.value_of(&options), options, finder: "start" }
}

/// For the answer with the most pieces that the cover allows.
fn answer_bytes(whole: &Reduction) -> usize {
    let cover = &whole.cover;
    let smallest =
        (0..cover.option_count() as u32).map(|option| cover.cells_of(option).len()).min();
    let pieces = smallest.map_or(0, |size| cover.option_count().min(cover.cells / size));
    ANSWER_BYTES_PER_PIECE * pieces + ANSWER_BYTES_PER_CELL * cover.cells.min(cover.options.size())
}
