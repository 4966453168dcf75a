//! Notes on right answers that could mislead, because the question may not be the one meant.
//!
//! A note never changes a result and never solves anything.

use std::collections::HashSet;

use super::{Format, Overrides};
use crate::checker::Verified;
use crate::checker::geometry::{forms_on, is_one_sided};
use crate::puzzle::{Areas, Grid, Moves, Piece, Problem, Puzzle};

/// The cells of the shapes that are turned in a whole run. Shapes past these earn no note.
const MAX_CELLS: usize = 20_000;

/// What the notes need to know of an answer.
#[derive(Clone, Copy, Debug)]
pub enum Outcome<'a> {
    /// There is no solution.
    Impossible,
    /// The best packing, or a tiling.
    Best(&'a Verified),
    /// All solutions were counted or listed, and there are some.
    Counted,
    /// The run was stopped, or had listed enough.
    Partial,
}

/// Another question that may have been meant.
#[derive(Clone, Debug, PartialEq, Eq, derive_more::Display)]
#[non_exhaustive]
pub enum Note {
    /// A tiling was asked for by default, and the pieces have too few cells.
    #[display(
        "a tiling leaves no cell empty, and the pieces cover only {pieces} of {board}; \
         `goal = \"pack\"` lets cells stay empty"
    )]
    CellsLeftOver {
        /// The cells of all pieces.
        pieces: u64,
        /// The cells that a tiling covers.
        board: u64,
    },
    /// The other side of this piece could change the answer.
    #[display(
        "`{}` differs from its mirror image, and was turned but never flipped over; \
         `moves = \"flip\"` allows both sides",
        _0.escape_debug()
    )]
    NotFlipped(String),
}

/// Gives each kind of [`Note`] once, for the first case that earns it.
#[derive(Clone, Debug)]
pub struct Notes {
    may_tell_of_goal: bool,
    may_tell_of_moves: bool,
    turned_cells: usize,
}

impl Notes {
    /// `format` is that of the file, if there is one. The judges' formats fix their own rules, so
    /// their cases earn no note.
    pub fn new(keys: &Overrides, format: Option<Format>) -> Self {
        let is_puzzle = matches!(format, None | Some(Format::Toml | Format::Json));
        Self {
            may_tell_of_goal: is_puzzle && keys.goal.is_none(),
            may_tell_of_moves: is_puzzle && keys.moves.is_none(),
            turned_cells: 0,
        }
    }

    /// The note that this answer earns.
    pub fn after(&mut self, problem: &Problem, outcome: Outcome) -> Option<Note> {
        let Problem::Board(puzzle) = problem else { return None };
        if self.may_tell_of_goal
            && let Some(note) = left_over(puzzle, outcome)
        {
            self.may_tell_of_goal = false;
            return Some(note);
        }
        // On a solid board a flat piece turns over anyway, and no real piece can be mirrored.
        let could_change = self.may_tell_of_moves
            && !puzzle.board().is_solid()
            && match outcome {
                Outcome::Impossible | Outcome::Counted => true,
                Outcome::Best(packing) => leaves_out_what_has_room(puzzle, packing),
                Outcome::Partial => false,
            };
        let piece = could_change.then(|| self.one_sided(puzzle))??;
        self.may_tell_of_moves = !Areas::of(puzzle).add_up();
        (!self.may_tell_of_moves).then(|| Note::NotFlipped(piece.name.clone()))
    }

    /// A piece whose other side would give new placements. Whoever lists a piece together with its
    /// mirror image means the pieces to be one-sided.
    fn one_sided<'a>(&mut self, puzzle: &'a Puzzle) -> Option<&'a Piece> {
        let ([_, rows, columns], grid) = (puzzle.board().extent(), puzzle.grid());
        let is_boxed = grid == Grid::Square && puzzle.wrap().is_none();
        let (mut free_forms, mut found) = (HashSet::new(), None);
        // Beside a set that flips, the listed pieces have these moves as their own.
        let only_turns = |piece: &&Piece| puzzle.moves_of(piece) == Moves::Rotate;
        for piece in puzzle.pieces().iter().filter(only_turns) {
            let (cells, [_, height, width]) = (piece.shape.cells(), piece.shape.extent());
            self.turned_cells =
                Some(self.turned_cells + cells.len()).filter(|&it| it <= MAX_CELLS)?;
            let fits = !is_boxed
                || height.max(width) <= rows.max(columns) && height.min(width) <= rows.min(columns);
            if !fits && piece.copies.min > 0 {
                return None;
            } else if piece.copies.max != Some(0) && is_one_sided(grid, cells) {
                free_forms.insert(forms_on(grid, cells, Moves::Flip, false)).then_some(())?;
                found = found.or(fits.then_some(piece));
            }
        }
        found.filter(|piece| piece.moves.is_none() || puzzle.moves() == Moves::Flip)
    }
}

fn left_over(puzzle: &Puzzle, outcome: Outcome) -> Option<Note> {
    if !puzzle.goal().needs_tiling() || !matches!(outcome, Outcome::Impossible) {
        return None;
    }
    let Areas { most, to_cover, required, .. } = Areas::of(puzzle);
    let pieces = most.filter(|most| (required..to_cover).contains(most))?;
    Some(Note::CellsLeftOver { pieces, board: to_cover })
}

/// Whether a packing is empty, or leaves out a piece of a limited set, with cells to spare for it.
/// Gaps between any number of copies surprise no one.
fn leaves_out_what_has_room(puzzle: &Puzzle, packing: &Verified) -> bool {
    let (pieces, placed) = (puzzle.pieces(), packing.placements());
    let is_a_set = pieces.iter().all(|piece| piece.copies.max.is_some());
    if puzzle.goal().needs_tiling() || !(is_a_set || placed.is_empty()) {
        return false;
    }
    let (mut used, mut spare) = (vec![0; pieces.len()], puzzle.board().open_cells().count());
    for placement in placed {
        used[placement.piece] += 1;
        spare -= placement.cells.len();
    }
    let mut left = pieces.iter().zip(used).filter(|(piece, used)| piece.copies.max != Some(*used));
    left.any(|(piece, _)| piece.shape.cells().len() <= spare)
}
