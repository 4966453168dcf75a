//! Hole filling. Most holes have their piece on the table, and some only its mirror image.

use super::between;
use super::shapes::{connected, mirrored, shifted};
use crate::checker::geometry::forms;
use crate::puzzle::{Board, Cell, Grid, HoleFilling, Moves, Piece, Problem, Shape, Spot};
use crate::support::{Random, Result};

/// The most cells that the judge gives a hole or a piece.
pub(super) const JUDGE_CELLS: usize = 6;

const PLACING_ATTEMPTS: usize = 12;

/// Shapes come from `pieces`, or if there are none, have up to `most_cells` cells.
/// Neither grid is left empty.
pub(super) fn filling(
    rows: usize,
    columns: usize,
    pieces: &[Piece],
    most_cells: usize,
    random: &mut Random,
) -> Result<Problem> {
    let mut board = Board::rectangle(rows, columns)?;
    board.cells().try_for_each(|cell| board.set(cell, Spot::Blocked))?;
    let mut table = board.clone();
    let new_shape = |random: &mut Random| match pieces.len() {
        0 => connected(Grid::Square, between(random, 1, most_cells), false, random),
        kinds => Ok(pieces[random.below(kinds)].shape.clone()),
    };
    let sizes = pieces.iter().map(|piece| piece.shape.cells().len());
    for _ in 0..=rows * columns / (sizes.max().unwrap_or(most_cells) + 1) {
        let hole = new_shape(random)?;
        let piece = match random.below(6) {
            0 => new_shape(random)?,
            1 => mirrored(Grid::Square, &hole)?,
            _ => hole.clone(),
        };
        carve(&mut board, &hole, random)?;
        carve(&mut table, &piece, random)?;
    }
    for grid in [&mut board, &mut table] {
        if grid.open_cells().next().is_none() {
            grid.set(Cell::default(), Spot::Free)?;
        }
    }
    Ok(HoleFilling::new(board, table)?.into())
}

/// Opens the cells of `shape`, turned, where it touches no open cell, if such a place turns up.
fn carve(grid: &mut Board, shape: &Shape, random: &mut Random) -> Result<()> {
    let turned: Vec<_> = forms(shape.cells(), Moves::Rotate, false).into_iter().collect();
    let [_, rows, columns] = grid.extent();
    for _ in 0..PLACING_ATTEMPTS {
        let anchor = Cell::flat(random.below(rows) as i32, random.below(columns) as i32);
        let mut cells = turned[random.below(turned.len())].iter().map(|&at| shifted(anchor, at));
        let is_clear = |cell| {
            grid.index(cell).is_some()
                && !Grid::Square.neighbours(cell).chain([cell]).any(|at| grid.is_open(at))
        };
        if cells.clone().all(is_clear) {
            return cells.try_for_each(|cell| grid.set(cell, Spot::Free));
        }
    }
    Ok(())
}
