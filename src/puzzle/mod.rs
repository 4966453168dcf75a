//! Problems as users state them, and the answers claimed for them.
//!
//! Only data lives here. Rotations and placements are worked out separately by the reduction,
//! the references and the verifier, so that one mistake cannot fool all three.

mod answer;
mod areas;
mod board;
mod grid;
mod holes;
mod labels;
mod matrix;
mod piece;
mod pose;
mod restate;
mod rules;
mod serialize;
mod shape;
mod worth;

pub(crate) use answer::Constraint;
pub use answer::{Placement, Status, Symmetry};
pub(crate) use areas::Areas;
pub use board::{Board, Spot};
pub use grid::{Apart, Grid, Wrap};
pub(crate) use grid::{Lattice, Pair};
pub use holes::HoleFilling;
pub use matrix::Matrix;
pub(crate) use matrix::{Entry, MatrixItem};
pub use piece::{Copies, Piece};
pub use pose::Pose;
pub(crate) use serialize::Cells;
pub(crate) use shape::connected;
pub use shape::{Cell, Shape};

use crate::support::{Result, named_enum};

/// The version of puzzle files that is written.
pub(crate) const FILE_VERSION: u32 = 3;

/// Any problem that polycover solves.
///
/// It and its parts work with serde, in formats that describe themselves, such as JSON and TOML.
/// What is read is checked as the constructors check it. A puzzle's JSON is also an input file.
///
/// ```
/// use polycover::{Problem, Puzzle, input};
///
/// let problem: Problem = Puzzle::new(input::board("2x3")?, input::pieces(&["L3".into()])?)?.into();
/// let json = serde_json::to_string(&problem)?;
/// assert_eq!(serde_json::from_str::<Problem>(&json)?, problem);
/// assert_eq!(input::read(json.as_bytes(), None)?.cases, [problem]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, derive_more::From)]
#[non_exhaustive]
pub enum Problem {
    /// Pieces on a board.
    Board(Puzzle),
    /// Pieces that must fill whole holes.
    Holes(HoleFilling),
    /// Exact cover without geometry.
    Matrix(Matrix),
}

impl Problem {
    /// What is asked. Hole filling maximises cells; a matrix asks for any solution, or for the
    /// best if it has values or costs.
    pub fn goal(&self) -> Goal {
        match self {
            Self::Board(puzzle) => puzzle.goal,
            Self::Holes(_) => Goal::Cells,
            Self::Matrix(matrix) => matrix.goal(),
        }
    }

    /// What a legal placement adds to an answer's value.
    pub(crate) fn value_of(&self, placement: &Placement) -> u64 {
        match self {
            Self::Board(puzzle) => puzzle.value_of(&puzzle.pieces[placement.piece]).into(),
            Self::Holes(_) => placement.cells.len() as u64,
            Self::Matrix(matrix) => matrix.value_of(placement.piece).into(),
        }
    }

    /// The board that answers are drawn on. A matrix has none.
    pub fn board(&self) -> Option<&Board> {
        match self {
            Self::Board(puzzle) => Some(puzzle.board()),
            Self::Holes(holes) => Some(holes.board()),
            Self::Matrix(_) => None,
        }
    }
}

named_enum! {
    /// How a piece may be turned before it is placed.
    Moves, "moves" {
        /// As drawn.
        Fixed = "fixed",
        /// The 4 quarter turns; the 6 of hexagons and triangles; or the 24 on a solid board.
        Rotate = "rotate",
        /// Those, and their mirror images.
        Flip = "flip",
    }
}

named_enum! {
    /// What makes an answer best.
    Goal, "goal" {
        /// The most pieces.
        Pack = "pack",
        /// Any arrangement that covers every free cell.
        Tile = "tile",
        /// The most covered cells.
        Cells = "cells",
        /// The greatest sum of piece values.
        Value = "value",
        /// A tiling with the fewest pieces. Its value is their number, so less is better.
        Fewest = "fewest",
        /// A tiling of the least total cost, which is its value.
        Cost = "cost",
    }
}

impl Goal {
    /// Whether a lower value is better, so that bounds are lower bounds.
    pub fn minimises(self) -> bool {
        matches!(self, Self::Fewest | Self::Cost)
    }

    /// Whether `value` is better than `other`.
    pub fn prefers(self, value: u64, other: u64) -> bool {
        if self.minimises() { value < other } else { value > other }
    }

    /// Whether answers have to cover every free cell.
    pub fn needs_tiling(self) -> bool {
        self == Self::Tile || self.minimises()
    }
}

/// Pieces to place on a board without overlap.
///
/// ```
/// use polycover::{Board, Cell, Goal, Moves, Piece, Puzzle, Shape};
///
/// let domino = Shape::new([Cell::flat(0, 0), Cell::flat(0, 1)])?;
/// let puzzle = Puzzle::new(Board::rectangle(4, 4)?, vec![Piece::new("D", domino)])?
///     .with_moves(Moves::Rotate)
///     .with_goal(Goal::Tile);
/// assert_eq!(puzzle.board().open_cells().count(), 16);
/// # Ok::<(), polycover::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Puzzle {
    board: Board,
    pieces: Vec<Piece>,
    moves: Moves,
    goal: Goal,
    grid: Grid,
    wrap: Option<Wrap>,
    apart: Option<Apart>,
    title: Option<String>,
    placed: Vec<Placement>,
    /// The cells of those, sorted.
    taken: Vec<Cell>,
    /// How many of them each piece gives.
    spent: Vec<u32>,
    names: Vec<(String, Cell)>,
    left_open: Vec<(String, Cell)>,
}

impl Puzzle {
    /// A puzzle that asks for the most pieces, with rotation. Pieces need distinct names.
    pub fn new(board: Board, pieces: Vec<Piece>) -> Result<Self> {
        Self {
            board,
            pieces,
            moves: Moves::Rotate,
            goal: Goal::Pack,
            grid: Grid::Square,
            wrap: None,
            apart: None,
            title: None,
            placed: Vec::new(),
            taken: Vec::new(),
            spent: Vec::new(),
            names: Vec::new(),
            left_open: Vec::new(),
        }
        .checked()
    }

    /// The same puzzle with other moves.
    pub fn with_moves(self, moves: Moves) -> Self {
        Self { moves, ..self }
    }

    /// The same puzzle with another goal.
    pub fn with_goal(self, goal: Goal) -> Self {
        Self { goal, ..self }
    }

    /// The board.
    pub fn board(&self) -> &Board {
        &self.board
    }

    /// The kinds of piece.
    pub fn pieces(&self) -> &[Piece] {
        &self.pieces
    }

    /// How pieces may be turned, unless they have moves of their own.
    pub fn moves(&self) -> Moves {
        self.moves
    }

    /// What is asked.
    pub fn goal(&self) -> Goal {
        self.goal
    }

    /// What one copy of `piece` adds to an answer's value. A tiling counts its pieces.
    pub(crate) fn value_of(&self, piece: &Piece) -> u32 {
        match self.goal {
            Goal::Pack | Goal::Tile | Goal::Fewest => 1,
            Goal::Cells => piece.shape.cells().len() as u32,
            Goal::Value => piece.value,
            Goal::Cost => piece.cost,
        }
    }

    /// The same without required cells or copies, so that its placed pieces are an answer.
    pub fn without_demands(&self) -> Result<Self> {
        let (mut board, mut pieces) = (self.board.clone(), self.pieces.clone());
        for cell in board.cells().filter(|&cell| self.board.spot(cell) == Spot::Required) {
            board.set(cell, Spot::Free)?;
        }
        pieces.iter_mut().for_each(|piece| piece.copies.min = 0);
        self.clone().with_goal(Goal::Pack).with_board(board)?.with_pieces(pieces)
    }

    /// Whether every answer has to cover `cell`.
    pub(crate) fn must_cover(&self, cell: Cell) -> bool {
        match self.board.spot(cell) {
            Spot::Required => true,
            Spot::Free => self.goal.needs_tiling() || self.is_taken(cell),
            Spot::Optional => self.is_taken(cell),
            Spot::Blocked => false,
        }
    }

    /// Whether its placements are those of `whole` that lie before some point along `axis`.
    pub(crate) fn begins(&self, whole: &Self, axis: usize) -> bool {
        let is_plain = |it: &Self| it.wrap.is_none() && it.apart.is_none() && it.placed.is_empty();
        is_plain(self)
            && is_plain(whole)
            && (self.moves, self.goal, self.grid) == (whole.moves, whole.goal, whole.grid)
            && self.pieces == whole.pieces
            && self.board.begins(&whole.board, axis)
    }
}
