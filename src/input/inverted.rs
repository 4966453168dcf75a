//! Boards that seem to be drawn in `#`, as shapes are, though on a board it blocks a cell.

use crate::checker::geometry::groups;
use crate::puzzle::{Areas, Cell, Grid, Puzzle, Spot};

/// A larger board was not drawn by hand.
const MAX_DRAWN_CELLS: usize = 10_000;

pub(super) const ADVICE: &str = "on a board `.` is a cell and `#` is blocked, unlike in a shape; \
    swap them, or add `version = 3` if the board is meant as it stands";

/// Whether the `#` cells look more like the board than the `.` cells do.
pub(super) fn is_likely(puzzle: &Puzzle) -> bool {
    let (board, areas) = (puzzle.board(), Areas::of(puzzle));
    let (open, blocked) = (areas.open, board.cell_count() as u64 - areas.open);
    let is_plain = |cell| matches!(board.spot(cell), Spot::Free | Spot::Blocked);
    // Other grids are padded with blocked cells. A tiling whose areas add up shows what was meant.
    if open == 0 || blocked == 0 {
        return open == 0;
    } else if puzzle.grid() != Grid::Square
        || board.is_solid()
        || board.cell_count() > MAX_DRAWN_CELLS
        || !board.cells().all(is_plain)
        || puzzle.goal().needs_tiling() && areas.add_up()
    {
        return false;
    }
    let ([_, rows, columns], dots) = (board.extent().map(|side| side as i32), groups(board));
    let is_on_rim =
        |it: &Cell| [0, rows - 1].contains(&it.row) || [0, columns - 1].contains(&it.column);
    let smallest = puzzle.pieces().iter().map(|piece| piece.shape.cells().len()).min();
    let has_no_room = dots.iter().all(|group| Some(group.len()) < smallest);
    let dots_are_padding = blocked > open
        && (blocked > 2 * open || has_no_room)
        && dots.iter().all(|group| group.iter().any(is_on_rim));
    let pieces_fill_the_hashes = puzzle.goal().needs_tiling() && areas.most == Some(blocked);
    (dots_are_padding || pieces_fill_the_hashes) && groups(&board.inverted()).len() == 1
}
