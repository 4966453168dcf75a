//! A piece to place next.
//!
//! Only the pieces of one solution can be in all. Each in turn is forbidden: then either no solution
//! is left, or the one that is found rules out every candidate that it lacks.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::find;
use super::query::{Additions, Query};
use crate::checker::{Verified, verify_answer};
use crate::puzzle::{Goal, Placement, Problem};
use crate::reduce::{Reason, Reduction};
use crate::support::{Error, Result, named_enum};

named_enum! {
    /// What a [`Hint`] has proved.
    Certainty, "certainty" {
        /// Every solution has the piece.
        Forced = "forced",
        /// Some solution has the piece, and no piece is in all.
        Possible = "possible",
        /// Some solution has the piece. The run was stopped before it knew if any is in all.
        Unsettled = "unsettled",
        /// The placed pieces are a solution as they are.
        Solved = "solved",
        /// There is no solution.
        Infeasible = "infeasible",
        /// The run was stopped before it knew a solution.
        Unknown = "unknown",
    }
}

impl Certainty {
    /// Whether the run came to its end.
    pub fn is_final(self) -> bool {
        !matches!(self, Self::Unsettled | Self::Unknown)
    }
}

/// The result of [`Question::hint`](crate::Question::hint).
///
/// ```
/// use polycover::{Certainty, Goal, Limits, Puzzle, Question, Settings, input};
///
/// let strip = Puzzle::new(input::board("1x4")?, input::pieces(&["##".into()])?)?;
/// let problem = strip.with_goal(Goal::Tile).into();
/// let hint = Question::default().hint(&problem, &Settings::default(), &Limits::default())?;
/// assert_eq!((hint.certainty, hint.piece().unwrap().1.cells.len()), (Certainty::Forced, 2));
/// # Ok::<(), polycover::Error>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Hint {
    /// What is proved.
    pub certainty: Certainty,
    /// A solution that has the piece. It gives all the others away.
    pub solution: Option<Verified>,
    /// Why there is no solution, where a simple reason exists.
    pub reason: Option<Reason>,
    /// Whether an outside solver or a plug-in said that there is no other solution, or no better.
    pub rests_on_solver: bool,
    /// The piece's position in the solution.
    index: Option<usize>,
}

impl Hint {
    /// The piece and its name. It is none of those that were already placed.
    pub fn piece(&self) -> Option<(&str, &Placement)> {
        self.solution.as_ref()?.named().nth(self.index?)
    }

    /// The placed pieces and this one, to be drawn. They come as an answer to `problem` without its
    /// demands, since they do not meet those yet. An option of a matrix has no picture.
    pub fn picture(&self, problem: &Problem) -> Result<Option<(Problem, Verified)>> {
        let (puzzle, piece) = match (problem, self.piece()) {
            (Problem::Board(puzzle), Some((_, piece))) => (puzzle, piece),
            // One filled hole is an answer as it stands.
            (Problem::Holes(_), Some((_, piece))) => {
                return Ok(Some((problem.clone(), verify_answer(problem, vec![piece.clone()])?)));
            }
            _ => return Ok(None),
        };
        let eased = puzzle.without_demands()?.into();
        let answer =
            verify_answer(&eased, puzzle.placed().iter().chain([piece]).cloned().collect())?;
        Ok(Some((eased, answer)))
    }
}

pub(super) fn answer(query: Query) -> Result<Hint> {
    let mut hint = seek(query)?;
    let claims_more_than_it_found =
        matches!(hint.certainty, Certainty::Forced | Certainty::Infeasible)
            || hint.solution.is_some() && query.has_one_value();
    hint.rests_on_solver = claims_more_than_it_found && query.takes_a_word(&hint.reason);
    Ok(hint)
}

fn seek(query: Query) -> Result<Hint> {
    let bare = |certainty| Hint {
        certainty,
        solution: None,
        reason: None,
        rests_on_solver: false,
        index: None,
    };
    let solution = match find::one(query) {
        Ok(Ok(solution)) => solution,
        Ok(Err(reason)) => return Ok(Hint { reason, ..bare(Certainty::Infeasible) }),
        Err(Error::Stopped) => return Ok(bare(Certainty::Unknown)),
        Err(error) => return Err(error),
    };
    let candidates =
        solution.placements().iter().positions(|it| !query.is_placed(it)).collect_vec();
    let first = candidates.first().copied();
    let (certainty, index) = match first.map(|_| forced(query, &solution, candidates)) {
        None => (Certainty::Solved, None),
        Some(Ok(Some(index))) => (Certainty::Forced, Some(index)),
        Some(Ok(None)) => (Certainty::Possible, first),
        Some(Err(Error::Stopped)) => (Certainty::Unsettled, first),
        Some(Err(error)) => return Err(error),
    };
    Ok(Hint { solution: Some(solution), index, ..bare(certainty) })
}

/// The first of the `candidates` of `solution` that every solution has.
fn forced(query: Query, solution: &Verified, mut candidates: Vec<usize>) -> Result<Option<usize>> {
    let whole = Reduction::new(query.problem, query.watch)?;
    let own = whole.options_of(solution.placements())?;
    let optimum = Some(solution.value()).filter(|_| query.problem.goal() != Goal::Tile);
    let to_reach = query.to_reach.or(optimum);
    // The first solution was cross-checked, and the others are many.
    let settings = &query.settings.clone().unchecked();
    while let Some(&candidate) = candidates.first() {
        let added = &Additions::at_most(&whole, 0, vec![own[candidate]]);
        let Ok(rival) = find::one(Query { added, to_reach, settings, ..query })? else {
            return Ok(Some(candidate));
        };
        let theirs = FxHashSet::from_iter(whole.options_of(rival.placements())?);
        candidates.retain(|&index| theirs.contains(&own[index]));
    }
    Ok(None)
}
