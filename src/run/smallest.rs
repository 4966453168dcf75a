//! Tries boards from the smallest up, and keeps account of those left undecided.

use std::fmt;

use super::boards::{Boards, area, name};
use super::{Question, find};
use crate::checker::Verified;
use crate::engine::Settings;
use crate::input::Case;
use crate::puzzle::{Copies, Goal, Problem, Status};
use crate::support::{Error, Limits, Result};

/// The result of [`Question::smallest`]. It displays as a line such as `5x10 (not refuted: 6x7)`.
///
/// ```
/// use polycover::{Boards, Goal, Limits, Puzzle, Question, Settings, input};
///
/// let tees = Puzzle::new(input::board("1x1")?, input::pieces(&["T4".into()])?)?.with_goal(Goal::Tile);
/// let boards = Boards::like(tees, None)?;
/// let smallest = Question::default().smallest(boards, &Settings::default(), &Limits::default())?;
/// assert_eq!(smallest.to_string(), "4x4");
/// # Ok::<(), polycover::Error>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Smallest {
    /// Optimal if every smaller board was refuted, and infeasible if all were.
    pub status: Status,
    /// The size of the first board that works, such as `5x10`.
    pub board: Option<String>,
    /// The problem on that board, and its solution.
    pub found: Option<(Case, Verified)>,
    /// How many boards have no solution.
    pub refuted: usize,
    /// The smaller boards on which the search was stopped.
    pub undecided: Vec<String>,
    /// If the status is unknown: every board of up to so many cells was refuted.
    pub none_up_to_area: Option<usize>,
    /// The board whose turn it was when the run was stopped.
    pub stopped_before: Option<String>,
    /// Whether an outside solver or a plug-in refuted a board.
    pub rests_on_solver: bool,
}

impl fmt::Display for Smallest {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.none_up_to_area {
            Some(area) => write!(out, "none up to area {area}")?,
            None => out.write_str(self.board.as_deref().unwrap_or("none"))?,
        }
        match &self.undecided[..] {
            [] => Ok(()),
            boards => write!(out, " (not refuted: {})", boards.join(", ")),
        }
    }
}

impl Question {
    /// The first of `boards` that has one of these solutions. Without a value to reach, a packing
    /// must hold all the pieces. The time limit is for the whole search.
    pub fn smallest(
        &self,
        boards: Boards,
        settings: &Settings,
        limits: &Limits,
    ) -> Result<Smallest> {
        let (whole, mut undecided) = (limits.start(), Vec::new());
        let (mut found, mut stopped_before, mut rests_on_solver) = (None, None, false);
        // Every board up to the area `reach` was tried.
        let (mut refuted, mut reach) = (0, 0);
        for case in boards.cases {
            let (case, question) = self.posed(case?)?;
            if whole.stopped() {
                // Another board of this area may have been refuted, but not this one.
                (stopped_before, reach) = (Some(name(&case)), area(&case).saturating_sub(1));
                break;
            }
            reach = area(&case);
            // A board that runs out of memory does not stop the next.
            let watch = whole.time_left().into_iter().fold(limits.clone(), Limits::time).start();
            let query = question.stateless(&case.problem, settings, &watch)?;
            match find::one(query) {
                Ok(Err(reason)) => {
                    rests_on_solver |= query.takes_a_word(&reason);
                    refuted += 1;
                }
                Ok(Ok(answer)) => {
                    undecided.retain(|&(cells, _)| cells < reach);
                    found = Some((case, answer));
                    break;
                }
                Err(Error::Stopped) => undecided.push((reach, name(&case))),
                Err(error) => return Err(error.within(format_args!("board {}", name(&case)))),
            }
        }
        let status = match (&found, undecided.is_empty()) {
            (Some(_), true) => Status::Optimal,
            (Some(_), false) => Status::Feasible,
            (None, true) if boards.are_all && stopped_before.is_none() => Status::Infeasible,
            (None, _) => Status::Unknown,
        };
        let reach =
            undecided.iter().map(|(area, _)| area.saturating_sub(1)).fold(reach, usize::min);
        Ok(Smallest {
            status,
            board: found.as_ref().map(|(case, _)| name(case)),
            found,
            refuted,
            undecided: undecided.into_iter().map(|(_, name)| name).collect(),
            none_up_to_area: (status == Status::Unknown).then_some(reach),
            stopped_before,
            rests_on_solver,
        })
    }

    /// Every board has some packing, so without a value to reach it must hold all the pieces.
    fn posed(&self, case: Case) -> Result<(Case, Self)> {
        self.check(&case.problem)?;
        let Problem::Board(puzzle) = &case.problem else {
            return Err(Error::Invalid("the smallest board needs a board puzzle".into()));
        };
        if puzzle.goal().needs_tiling() || self.at_least.is_some() {
            return Ok((case, self.clone()));
        }
        let mut pieces = puzzle.pieces().to_vec();
        for piece in &mut pieces {
            piece.copies = Copies::exactly(piece.copies.max.ok_or_else(|| {
                let goal = puzzle.goal();
                Error::Invalid(format!(
                    "with unlimited pieces and goal `{goal}`, the smallest board needs `at_least`"
                ))
            })?);
        }
        let problem = puzzle.clone().with_goal(Goal::Pack).with_pieces(pieces)?.into();
        Ok((Case { problem, ..case }, self.clone().with_at_least(0)))
    }
}
