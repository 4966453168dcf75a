//! What counting cells says about a puzzle. It serves advice; no answer or proof rests on it.

use num_integer::gcd;

use super::{Puzzle, Spot};

#[derive(Default)]
pub(crate) struct Areas {
    pub(crate) open: u64,
    /// The cells drawn `!`.
    pub(crate) required: u64,
    /// The cells that every answer covers.
    pub(crate) to_cover: u64,
    /// The fewest and the most cells that the pieces' copies add up to.
    least: u64,
    pub(crate) most: Option<u64>,
    /// What divides the size of every piece.
    step: u64,
}

impl Areas {
    pub(crate) fn of(puzzle: &Puzzle) -> Self {
        let mut areas = Self { most: Some(0), ..Self::default() };
        for cell in puzzle.board().open_cells() {
            areas.open += 1;
            areas.required += u64::from(puzzle.board().spot(cell) == Spot::Required);
            areas.to_cover += u64::from(puzzle.must_cover(cell));
        }
        for piece in puzzle.pieces() {
            let size = piece.shape.cells().len() as u64;
            let plus = |sum: u64, copies| sum.saturating_add(u64::from(copies) * size);
            areas.least = plus(areas.least, piece.copies.min);
            areas.most = areas.most.zip(piece.copies.max).map(|(sum, max)| plus(sum, max));
            areas.step = gcd(areas.step, size);
        }
        areas
    }

    /// Whether the pieces' cells could number as many as an answer covers.
    pub(crate) fn add_up(&self) -> bool {
        let least = self.least.max(self.to_cover.next_multiple_of(self.step));
        least <= self.open && self.most.is_none_or(|most| most >= least)
    }
}
