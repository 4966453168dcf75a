//! The rules of a board puzzle.

use std::collections::BTreeSet;

use crate::checker::geometry::{at_origin, forms};
use crate::puzzle::{Cell, Piece, Placement, Puzzle};

pub(crate) struct Rules<'a> {
    pub(crate) puzzle: &'a Puzzle,
    forms: Vec<BTreeSet<Vec<Cell>>>,
}

impl<'a> Rules<'a> {
    pub(crate) fn new(puzzle: &'a Puzzle) -> Self {
        let solid = puzzle.board().is_solid();
        let of_piece = |piece: &Piece| forms(piece.shape.cells(), puzzle.moves(), solid);
        Self { puzzle, forms: puzzle.pieces().iter().map(of_piece).collect() }
    }

    /// The answer's value, or the first rule that it breaks.
    pub(crate) fn check(&self, placements: &[Placement]) -> Result<u64, String> {
        let (board, pieces) = (self.puzzle.board(), self.puzzle.pieces());
        let mut covered = vec![false; board.cell_count()];
        let mut copies = vec![0_u32; pieces.len()];
        let mut value = 0;
        for Placement { piece: index, cells } in placements {
            let piece = pieces.get(*index).ok_or_else(|| format!("there is no piece {index}"))?;
            for &cell in cells {
                let Some(at) = board.index(cell).filter(|_| board.is_open(cell)) else {
                    return Err(format!("cell {cell} is blocked or outside the board"));
                };
                if std::mem::replace(&mut covered[at], true) {
                    return Err(format!("cell {cell} is covered twice"));
                }
            }
            if !self.forms[*index].contains(&at_origin(cells)) {
                let listed: Vec<String> = cells.iter().map(Cell::to_string).collect();
                let (listed, name) = (listed.join(", "), &piece.name);
                return Err(format!("cells [{listed}] are no allowed form of piece `{name}`"));
            }
            copies[*index] += 1;
            value += u64::from(self.puzzle.value_of(piece));
        }
        for (Piece { name, copies, .. }, used) in pieces.iter().zip(copies) {
            if used < copies.min || copies.max.is_some_and(|max| used > max) {
                return Err(format!("piece `{name}` is used {used} times, outside its range"));
            }
        }
        match board.cells().zip(covered).find(|&(cell, done)| !done && self.puzzle.must_cover(cell))
        {
            Some((cell, _)) => Err(format!("cell {cell} must be covered but is empty")),
            None => Ok(value),
        }
    }
}
