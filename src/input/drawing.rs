//! What the characters of a drawing mean, and boards and shapes drawn in them.

use super::source::quote;
use crate::puzzle::{Board, Cell, Shape, Spot};
use crate::support::Result;

/// What the characters mean. The cells of a shape are its free spots.
pub(super) type Legend = &'static [(char, Spot)];

pub(super) const BOARD: Legend = Spot::SYMBOLS;
pub(super) const JUDGE_BOARD: Legend = BOARD.split_at(2).0;
pub(super) const SHAPE: Legend = &[('#', Spot::Free), ('.', Spot::Blocked)];

/// Either digit is usual for a free cell, so such a board is refused.
pub(super) const DIGITS: &str = "this looks like a board of 0 and 1, where either could be the \
                                 cells; draw `.` for a cell and `#` for a blocked one";

/// How a printed answer shows a cell that was left open.
pub(super) const LEFT_OPEN: char = '*';

/// What a character of a puzzle's board stands for. Arrows and the cells of placed pieces are free.
pub(super) fn spot(character: char) -> Spot {
    let other = if character == LEFT_OPEN { Spot::Blocked } else { Spot::Free };
    BOARD.iter().find(|entry| entry.0 == character).map_or(other, |entry| entry.1)
}

/// The cause of an error about a character that is not in the legend.
pub(super) fn stray(character: char, row: &str, legend: Legend) -> String {
    format!("stray {character:?} in row {}; {}", quote(row), advice(legend))
}

pub(super) fn advice(legend: Legend) -> String {
    let allowed: Vec<_> = legend.iter().map(|entry| format!("`{}`", entry.0)).collect();
    format!("cells are {}", allowed.join(", "))
}

/// A board whose first cells, in reading order, are `spots`, and whose others are free.
pub(super) fn fill_board(
    extent: [usize; 3],
    solid: bool,
    spots: impl IntoIterator<Item = Spot>,
) -> Result<Board> {
    let [layers, rows, columns] = extent;
    let mut board = if solid {
        Board::cuboid(layers, rows, columns)?
    } else {
        Board::rectangle(rows, columns)?
    };
    for (cell, spot) in board.cells().zip(spots) {
        board.set(cell, spot)?;
    }
    Ok(board)
}

/// The rows of each layer of a board.
pub(super) fn draw_board(board: &Board) -> Vec<Vec<String>> {
    draw(board.extent(), |cell| board.spot(cell).symbol())
}

/// The rows of each layer of a shape.
pub(super) fn draw_shape(shape: &Shape) -> Vec<Vec<String>> {
    let cells = shape.cells();
    draw(shape.extent(), |cell| if cells.binary_search(&cell).is_ok() { '#' } else { '.' })
}

fn draw(extent: [usize; 3], character: impl Fn(Cell) -> char) -> Vec<Vec<String>> {
    let [layers, rows, columns] = extent.map(|side| side as i32);
    let line = |layer, row| (0..columns).map(|at| character(Cell::new(layer, row, at))).collect();
    (0..layers).map(|layer| (0..rows).map(|row| line(layer, row)).collect()).collect()
}
