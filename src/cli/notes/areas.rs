//! What counting cells says about a puzzle. Nothing here takes more than a few passes over a board.

use std::collections::BTreeSet;

use polycover::{Board, Cell, Grid, Piece, Puzzle, Spot, Verified};

/// A larger board was not drawn by hand.
const MAX_DRAWN_CELLS: usize = 10_000;

#[derive(Default)]
pub struct Areas {
    pub open: u64,
    pub blocked: u64,
    /// The cells drawn `!`.
    pub required: u64,
    /// The cells that every answer covers.
    pub to_cover: u64,
    /// The fewest and the most cells that the pieces' copies add up to.
    pub least: u64,
    pub most: Option<u64>,
    /// Whether the cells are only `.` and `#`.
    is_plain: bool,
}

impl Areas {
    pub fn of(puzzle: &Puzzle) -> Self {
        let mut areas = Self { most: Some(0), is_plain: true, ..Self::default() };
        let (board, is_tiling) = (puzzle.board(), puzzle.goal().needs_tiling());
        for spot in board.cells().map(|cell| board.spot(cell)) {
            areas.blocked += u64::from(spot == Spot::Blocked);
            areas.open += u64::from(spot != Spot::Blocked);
            areas.required += u64::from(spot == Spot::Required);
            areas.to_cover += u64::from(spot == Spot::Required || spot == Spot::Free && is_tiling);
            areas.is_plain &= matches!(spot, Spot::Blocked | Spot::Free);
        }
        for piece in puzzle.pieces() {
            let plus = |sum: u64, copies| sum.saturating_add(u64::from(copies) * size(piece));
            areas.least = plus(areas.least, piece.copies.min);
            areas.most = areas.most.zip(piece.copies.max).map(|(sum, max)| plus(sum, max));
        }
        areas
    }

    /// Whether the pieces are neither too few nor too many.
    pub fn add_up(&self) -> bool {
        self.least <= self.open && self.most.is_none_or(|most| most >= self.to_cover)
    }
}

fn size(piece: &Piece) -> u64 {
    piece.shape.cells().len() as u64
}

/// Whether a packing is empty, or leaves out a piece of a limited set, with cells to spare for it.
/// Gaps between any number of copies surprise no one.
pub fn leaves_out_what_has_room(puzzle: &Puzzle, packing: &Verified) -> bool {
    let (pieces, placed) = (puzzle.pieces(), packing.placements());
    let is_a_set = pieces.iter().all(|piece| piece.copies.max.is_some());
    if puzzle.goal().needs_tiling() || !(is_a_set || placed.is_empty()) {
        return false;
    }
    let (mut used, mut spare) = (vec![0; pieces.len()], Areas::of(puzzle).open);
    for placement in placed {
        used[placement.piece] += 1;
        spare -= placement.cells.len() as u64;
    }
    let mut left = pieces.iter().zip(used).filter(|(piece, used)| piece.copies.max != Some(*used));
    left.any(|(piece, _)| size(piece) <= spare)
}

/// The areas of a board whose `#` cells look more like the board than its `.` cells do.
pub fn seems_drawn_in_hashes(puzzle: &Puzzle, has_no_solution: bool) -> Option<Areas> {
    let board = puzzle.board();
    // Other grids are padded with blocked cells. Whoever letters or names cells knows the marks.
    let is_plain =
        puzzle.grid() == Grid::Square && puzzle.placed().is_empty() && puzzle.names().len() == 0;
    if !is_plain || board.extent().iter().product::<usize>() > MAX_DRAWN_CELLS {
        return None;
    }
    let areas = Areas::of(puzzle);
    let Areas { open, blocked, most, is_plain, .. } = areas;
    // A tiling that works out shows that the board was read as meant.
    let is_in_doubt = is_plain && blocked > 0 && (has_no_solution || !puzzle.goal().needs_tiling());
    let is_mismatch = blocked > open || puzzle.goal().needs_tiling() && blocked < open;
    let pieces_fill_the_hashes = most == Some(blocked) && is_mismatch;
    let seems_so = open == 0
        || is_in_doubt && (pieces_fill_the_hashes || blocked > open && dots_are_padding(board));
    seems_so.then_some(areas)
}

/// Whether the open cells lie as padding does: scattered, or in a part of the drawing only. A wall
/// one cell thick around them is a usual way to draw a board.
fn dots_are_padding(board: &Board) -> bool {
    let mut open: BTreeSet<[i32; 3]> =
        board.open_cells().map(|Cell { layer, row, column }| [layer, row, column]).collect();
    let margins = |axis: usize| {
        let (along, last) = (open.iter().map(|cell| cell[axis]), board.extent()[axis] as i32 - 1);
        [along.clone().min().unwrap_or(0), last - along.max().unwrap_or(last)]
    };
    let margins = [margins(1), margins(2)];
    if margins != [[0; 2]; 2] {
        return margins != [[1; 2]; 2];
    }
    let mut reached = Vec::from_iter(open.pop_first());
    while let Some(cell) = reached.pop() {
        for (axis, step) in (0..3).flat_map(|axis| [(axis, -1), (axis, 1)]) {
            let mut beside = cell;
            beside[axis] += step;
            reached.extend(open.take(&beside));
        }
    }
    !open.is_empty()
}
