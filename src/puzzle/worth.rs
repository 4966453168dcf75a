//! Engines maximise *worth*. It is the value under every goal but that of the fewest pieces.
//!
//! There a placement is worth the cells that it must cover, less 1. All tilings cover the same
//! such cells, so a tiling's worth and its number of pieces add up to a constant. A piece whose
//! number of copies is fixed goes into that constant and loses no 1.

use super::{Cell, Goal, Piece, Placement, Problem, Puzzle, Spot};
use crate::support::{Error, Result};

impl Piece {
    fn has_fixed_number(&self) -> bool {
        self.copies.max == Some(self.copies.min)
    }
}

impl Puzzle {
    /// `None` for a placement that no best answer holds, since it only adds to the pieces.
    pub(crate) fn worth_of(&self, piece: &Piece, cells: impl Iterator<Item = Cell>) -> Option<u32> {
        if self.goal != Goal::Fewest {
            return Some(self.value_of(piece));
        }
        let needed = cells.filter(|&cell| self.must_cover(cell)).count() as u32;
        needed.checked_sub((!piece.has_fixed_number()).into())
    }

    /// The sum of a tiling's worth and its number of pieces.
    pub(crate) fn worth_and_pieces(&self) -> u64 {
        let fixed = self.pieces.iter().filter(|piece| piece.has_fixed_number());
        self.board.cells().filter(|&cell| self.must_cover(cell)).count() as u64
            + fixed.map(|piece| u64::from(piece.copies.min)).sum::<u64>()
    }

    /// Refuses a puzzle whose best answer might need a placement that has no worth.
    pub(crate) fn check_worths(&self) -> Result<()> {
        if self.goal != Goal::Fewest {
            return Ok(());
        }
        let spare = self.board.cells().filter(|&it| self.board.spot(it) == Spot::Optional).count();
        let is_in_doubt = |piece: &&Piece| {
            piece.copies.min > 0 && !piece.has_fixed_number() && piece.shape.cells().len() <= spare
        };
        self.pieces.iter().find(is_in_doubt).map_or(Ok(()), |piece| {
            Err(Error::Unsupported(format!(
                "with `goal = fewest` on a board with optional cells, piece `{}` needs an exact \
                 number of copies, or a range that starts at 0",
                piece.name
            )))
        })
    }
}

impl Problem {
    /// The worth of a legal answer.
    pub(crate) fn worth_of(&self, answer: &[Placement]) -> u64 {
        self.worth_for(answer.iter().map(|placement| self.value_of(placement)).sum()).unwrap_or(0)
    }

    /// The value of an answer of this worth. A bound on the one becomes a bound on the other.
    pub(crate) fn value_for(&self, worth: u64) -> u64 {
        self.worth_for(worth).unwrap_or(0)
    }

    /// The worth of an answer of this value. `None` if every worth is more.
    pub(crate) fn worth_for(&self, value: u64) -> Option<u64> {
        match self {
            Self::Board(puzzle) if puzzle.goal == Goal::Fewest => {
                puzzle.worth_and_pieces().checked_sub(value)
            }
            _ => Some(value),
        }
    }
}
