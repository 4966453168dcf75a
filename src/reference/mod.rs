//! The references that every other engine is checked against.
//!
//! They have geometry of their own and stay plain: speed belongs in the other engines.

mod backtrack;
mod choices;
mod forms;
mod matcher;
mod matrix;
pub(crate) mod symmetric;

use self::backtrack::Totals;
use crate::puzzle::{Goal, Placement, Problem};
use crate::support::{Error, Result, Watch};

/// A solution and its worth.
pub(crate) type Found = (Vec<Placement>, u64);

/// Each call goes on to the next solution that is worth at least the floor that it is given.
pub(crate) type Search<'a> = Box<dyn FnMut(u64) -> Result<Option<Found>> + 'a>;

/// Looking at so many options or cells counts as a step of its own.
const LOOKS_PER_STEP: usize = 1024;
const STEPS_PER_CHECK: u64 = 4096;

/// Counts the steps of a search, so that a budget ends it at the same place on every machine.
pub(crate) struct Steps<'a> {
    steps_left: u64,
    watch: &'a Watch,
}

impl<'a> Steps<'a> {
    pub(crate) fn new(steps: Option<u64>, watch: &'a Watch) -> Self {
        Self { steps_left: steps.unwrap_or(u64::MAX), watch }
    }

    #[inline]
    fn spend(&mut self, looks: usize) -> Result<()> {
        let (before, cost) = (self.steps_left, 1 + (looks / LOOKS_PER_STEP) as u64);
        self.steps_left = before.checked_sub(cost).ok_or(Error::Stopped)?;
        let is_due = before / STEPS_PER_CHECK != self.steps_left / STEPS_PER_CHECK;
        if is_due { self.watch.check() } else { Ok(()) }
    }
}

/// The best answer found, and whether the search ran to its end.
pub(crate) fn best(problem: &Problem, steps: Steps) -> (Option<Vec<Placement>>, bool) {
    match problem {
        Problem::Holes(filling) => matcher::fill(filling, steps.watch).map(|it| (Some(it), true)),
        _ => search(problem, steps).map(|search| best_of(problem, search)),
    }
    .unwrap_or((None, false))
}

/// Likewise, of what `search` finds.
pub(crate) fn best_of(problem: &Problem, mut search: Search) -> (Option<Vec<Placement>>, bool) {
    let (mut best, mut floor) = (None, 0);
    loop {
        match search(floor) {
            Ok(Some((found, _))) if problem.goal() == Goal::Tile => return (Some(found), true),
            Ok(Some((found, worth))) => (best, floor) = (Some(found), worth + 1),
            ended => return (best, ended.is_ok()),
        }
    }
}

/// Finds each solution once.
pub(crate) fn search<'a>(problem: &'a Problem, steps: Steps<'a>) -> Result<Search<'a>> {
    problem.check_worths()?;
    match problem {
        Problem::Board(puzzle) => Ok(backtrack::search(puzzle, steps)),
        Problem::Matrix(matrix) => Ok(matrix::search(matrix, problem.worth_and_value(), steps)),
        Problem::Holes(_) => Err(Error::Unsupported(
            "the reference finds one best filling only; sat and dlx can count and list them".into(),
        )),
    }
}

/// An upper bound on the worth that takes no search: every open cell is used at the best rate, or every option.
pub(crate) fn ceiling(problem: &Problem) -> u64 {
    match problem {
        Problem::Board(puzzle) => backtrack::ceiling(puzzle)(Totals::at_start(puzzle)).unwrap_or(0),
        Problem::Holes(filling) => filling.board().open_cells().count() as u64,
        Problem::Matrix(matrix) => problem.worth_and_value().unwrap_or_else(|| {
            (0..matrix.option_count()).map(|option| u64::from(matrix.value_of(option))).sum()
        }),
    }
}

/// About the most memory that a search takes, with the answers that it holds.
pub(crate) fn bytes(problem: &Problem) -> usize {
    match problem {
        Problem::Board(puzzle) => {
            let sizes = puzzle.pieces().iter().map(|piece| piece.shape.cells().len());
            let (board, open) = (puzzle.board(), puzzle.board().open_cells().count());
            let turns = if board.is_solid() { 48 } else { 12 };
            let starts = |size: usize| if puzzle.wrap().is_some() { size } else { 1 };
            let pieces = open / sizes.clone().min().unwrap_or(1);
            let forms: usize = sizes.map(|size| turns * starts(size) * (64 + 12 * size)).sum();
            8 * board.cell_count() + 80 * open + 250 * pieces + forms
        }
        Problem::Holes(filling) => {
            250 * (filling.board().open_cells().count() + filling.table().open_cells().count())
        }
        Problem::Matrix(matrix) => matrix.options.iter().map(|option| 32 + 16 * option.len()).sum(),
    }
}
