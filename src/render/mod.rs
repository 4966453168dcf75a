//! Answers, weights and tables for people to look at.
//!
//! Everything but a [`figure`] is a string. Names that users chose stay plain text in every format.

mod canvas;
mod colour;
pub(crate) mod escape;
mod exploded;
pub mod figure;
pub(crate) mod latex;
mod legend;
mod letters;
mod marks;
mod outline;
mod picture;
mod scene;
pub(crate) mod sheet;
mod table;
mod terminal;
mod typeset;

pub use colour::is_colour;
pub use escape::visible;
pub use picture::{Picture, svg};
pub use table::{Align, Table};
pub use terminal::{full_text, text, weights_text_on};

use crate::checker::Verified;
use crate::checker::geometry::groups;
use crate::puzzle::{Board, Cell, HoleFilling, Matrix, Piece, Puzzle, Shape};

/// One long name must not push all lines aside.
const MAX_INDENT: usize = 24;

/// The board of a hole filling with the pieces of its table, so that [`Puzzle::pose`] can say how
/// each was turned. `None` if the table is empty.
pub(crate) fn table_pieces(holes: &HoleFilling) -> Option<Puzzle> {
    let pieces = (1..).zip(groups(holes.table())).map(|(number, cells): (usize, _)| {
        Some(Piece::new(number.to_string(), Shape::new(cells).ok()?))
    });
    Puzzle::new(holes.board().clone(), pieces.collect::<Option<_>>()?).ok()
}

/// A line for each chosen option: its name or number, and its words.
fn option_lines(matrix: &Matrix, answer: &Verified) -> impl Iterator<Item = String> {
    let widest = answer.named().map(|(name, _)| escape::width(name)).max().unwrap_or(0);
    answer.named().map(move |(name, option)| {
        let indent = " ".repeat(widest.min(MAX_INDENT).saturating_sub(escape::width(name)));
        visible(&format!("{indent}{name}: {}", matrix.option_words(option.piece).join(" ")))
    })
}

/// The cells of each layer, from cells in reading order.
fn by_layer(cells: &[Cell]) -> impl Iterator<Item = &[Cell]> {
    cells.chunk_by(|a, b| a.layer == b.layer)
}

/// The weight of each cell, which is 0 unless it is open and listed; the characters in the longest;
/// and the largest size.
fn weighed(board: &Board, listed: &[(Cell, i64)]) -> (impl Fn(Cell) -> i64, usize, u64) {
    let mut all = vec![0; board.cell_count()];
    for &(cell, weight) in listed.iter().filter(|it| board.is_open(it.0)) {
        board.index(cell).into_iter().for_each(|index| all[index] = weight);
    }
    let (low, high) = all.iter().fold((0, 0), |(low, high), &it| (it.min(low), it.max(high)));
    let width = low.to_string().len().max(high.to_string().len());
    (
        move |cell| board.index(cell).map_or(0, |at| all[at]),
        width,
        low.unsigned_abs().max(high as u64),
    )
}
