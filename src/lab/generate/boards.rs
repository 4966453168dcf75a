//! Ways to block the cells of an empty board.

use super::shapes::shifted;
use crate::checker::geometry::forms;
use crate::puzzle::{Board, Cell, Moves, Piece, Spot};
use crate::support::{Random, Result};

/// Blocks each cell with the chance `density`.
pub(super) fn scatter(board: &mut Board, density: f64, random: &mut Random) -> Result<()> {
    let mut chosen = board.cells().filter(|_| random.chance(density));
    chosen.try_for_each(|cell| board.set(cell, Spot::Blocked))
}

/// Blocks the share `density` of the rim of a flat board, and at least two cells of it.
pub(super) fn mutilate(board: &mut Board, density: f64, random: &mut Random) -> Result<()> {
    let [_, bottom, right] = board.extent().map(|side| side as i32 - 1);
    let on_rim = |cell: &Cell| [0, bottom].contains(&cell.row) || [0, right].contains(&cell.column);
    let mut rim: Vec<Cell> = board.cells().filter(on_rim).collect();
    random.shuffle(&mut rim);
    let count = ((rim.len() as f64 * density).round() as usize).max(2);
    rim.into_iter().take(count).try_for_each(|cell| board.set(cell, Spot::Blocked))
}

/// Lays pieces in reading order and blocks what stays bare, so that the pieces tile the rest.
/// A cell is left bare on purpose with the chance `density`.
///
/// Returns the copies laid of each piece. They never pass its most, but may miss its fewest.
pub(super) fn plant(
    board: &mut Board,
    pieces: &[Piece],
    moves: Moves,
    density: f64,
    random: &mut Random,
) -> Result<Vec<u32>> {
    let mut choices: Vec<(usize, Vec<Cell>)> = Vec::new();
    for (index, piece) in pieces.iter().enumerate() {
        let turned = forms(piece.shape.cells(), moves, board.is_solid());
        choices.extend(turned.into_iter().map(|form| (index, form)));
    }
    let mut bare = board.clone();
    let mut laid = vec![0; pieces.len()];
    for anchor in board.cells() {
        if !bare.is_open(anchor) {
            continue;
        }
        let fits = |(piece, form): &&(usize, Vec<Cell>)| {
            pieces[*piece].copies.max.is_none_or(|max| laid[*piece] < max)
                && form.iter().all(|&cell| bare.is_open(shifted(anchor, cell)))
        };
        let mut fitting: Vec<_> = choices.iter().filter(fits).collect();
        let is_owed = |choice: &&(usize, _)| laid[choice.0] < pieces[choice.0].copies.min;
        if fitting.iter().any(is_owed) {
            fitting.retain(is_owed);
        }
        if fitting.is_empty() || random.chance(density) {
            board.set(anchor, Spot::Blocked)?;
            continue;
        }
        let (piece, form) = random.pick(&fitting);
        form.iter().try_for_each(|&cell| bare.set(shifted(anchor, cell), Spot::Blocked))?;
        laid[*piece] += 1;
    }
    Ok(laid)
}
