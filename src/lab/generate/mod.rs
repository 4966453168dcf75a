//! Seeded problems for benchmarks and for testing one solver against another, and the shrinking
//! of a problem on which they differ. A seed gives the same problems on every machine.

mod boards;
mod cards;
mod holes;
mod judge;
mod ruled;
mod shapes;
mod shrink;
mod small;

pub use cards::{Card, Grade, cards};
pub use judge::{broken_promise, judge_problem};
pub use ruled::ruled_puzzle;
pub use shrink::shrink;
pub use small::small_problem;

use crate::input::{self, MAX_BOARD_CELLS, MAX_CASES};
use crate::puzzle::{Board, Goal, Moves, Piece, Problem, Puzzle};
use crate::support::{Error, Random, Result, named_enum, refuse};

const MAX_BLOCK_CELLS: usize = 1000;
const PLANTING_ATTEMPTS: usize = 50;

named_enum! {
    /// A kind of generated board.
    Family, "family" {
        /// Cells blocked at random.
        Obstacles = "obstacles",
        /// The cells of pieces laid at random, so that a perfect tiling exists.
        Planted = "planted",
        /// A rectangle that lacks a few cells of its rim.
        Mutilated = "mutilated",
        /// Empty boards, each a row and a column larger than the one before.
        Square = "square",
        /// Hole filling.
        Fill = "fill",
    }
}

/// What [`generate`] makes. The default is a 10x10 board with obstacles and a random block.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Recipe {
    /// The kind of board.
    pub family: Family,
    /// Its height.
    pub rows: usize,
    /// Its width.
    pub columns: usize,
    /// The pieces of every case. If there are none, each case has a random connected block.
    pub pieces: Vec<Piece>,
    /// The cells of a random block; 3 to 6 if `None`. In hole filling, the most cells of a shape.
    pub block_cells: Option<usize>,
    /// How pieces may be turned. Hole filling always rotates.
    pub moves: Moves,
    /// What is asked. Hole filling always asks for the most cells.
    pub goal: Goal,
    /// From 0 to 1: the chance that a cell is blocked, or the share of a mutilated board's rim.
    /// A planted board also blocks the cells where no piece fitted.
    pub density: f64,
}

impl Default for Recipe {
    fn default() -> Self {
        Self {
            family: Family::Obstacles,
            rows: 10,
            columns: 10,
            pieces: Vec::new(),
            block_cells: None,
            moves: Moves::Rotate,
            goal: Goal::Pack,
            density: 0.1,
        }
    }
}

/// `count` problems. A greater count adds cases and leaves the first ones as they were.
///
/// ```
/// use polycover::generate::{Family, Recipe, generate};
///
/// let mut recipe = Recipe::default();
/// recipe.family = Family::Planted;
/// assert_eq!(generate(&recipe, 7, 3)?[..2], generate(&recipe, 7, 2)?);
/// # Ok::<(), polycover::Error>(())
/// ```
pub fn generate(recipe: &Recipe, seed: u64, count: usize) -> Result<Vec<Problem>> {
    recipe.validate(count)?;
    let mut seeds = Random::new(seed);
    (0..count).map(|index| recipe.case(index, &mut Random::new(seeds.bits()))).collect()
}

impl Recipe {
    /// The same with the size of a `board` such as `12x12`, and with these [`input::pieces`].
    pub fn with_shapes(mut self, board: Option<&str>, pieces: &[String]) -> Result<Self> {
        if let Some(board) = board.map(input::board).transpose()? {
            if board.is_solid() {
                refuse!("generated boards are flat");
            }
            [_, self.rows, self.columns] = board.extent();
        }
        self.pieces = input::pieces(pieces)?;
        // The judges' format, which most other tools read, has one block and calls it A.
        if let [only] = &mut self.pieces[..] {
            only.name = "A".into();
        }
        Ok(self)
    }

    fn validate(&self, count: usize) -> Result<()> {
        if !(0.0..=1.0).contains(&self.density) {
            refuse!("density {} is not from 0 to 1", self.density);
        } else if let Some(cells) = self.block_cells.filter(|n| !(1..=MAX_BLOCK_CELLS).contains(n))
        {
            refuse!("a random block has 1 to {MAX_BLOCK_CELLS} cells, not {cells}");
        } else if count > MAX_CASES {
            return Err(Error::TooLarge(format!("past the limit of {MAX_CASES} cases")));
        }
        let grids = if self.family == Family::Fill { 2 } else { 1 };
        let mut cells = 0;
        for index in 0..count {
            let (rows, columns) = self.size(index);
            cells += grids * Board::count_cells("board", [1, rows, columns])?;
            if cells > MAX_BOARD_CELLS {
                let cause = format!("past the limit of {MAX_BOARD_CELLS} board cells in all cases");
                return Err(Error::TooLarge(cause));
            }
        }
        let flat = Board::rectangle(1, 1)?;
        self.pieces.iter().try_for_each(|piece| piece.validate(&flat))
    }

    fn size(&self, index: usize) -> (usize, usize) {
        let growth = if self.family == Family::Square { index } else { 0 };
        (self.rows + growth, self.columns + growth)
    }

    fn case(&self, index: usize, random: &mut Random) -> Result<Problem> {
        let (rows, columns) = self.size(index);
        let mut board = Board::rectangle(rows, columns)?;
        let mut pieces = self.pieces(random)?;
        match self.family {
            Family::Obstacles => boards::scatter(&mut board, self.density, random)?,
            Family::Planted => (board, pieces) = self.planted(&board, random)?,
            Family::Mutilated => boards::mutilate(&mut board, self.density, random)?,
            Family::Square => {}
            Family::Fill => {
                let most_cells = self.block_cells.unwrap_or(holes::JUDGE_CELLS);
                return holes::filling(rows, columns, &self.pieces, most_cells, random);
            }
        }
        Ok(Puzzle::new(board, pieces)?.with_moves(self.moves).with_goal(self.goal).into())
    }

    fn pieces(&self, random: &mut Random) -> Result<Vec<Piece>> {
        if !self.pieces.is_empty() {
            return Ok(self.pieces.clone());
        }
        shapes::block(self.block_cells.unwrap_or_else(|| between(random, 3, 6)), random)
    }

    fn planted(&self, empty: &Board, random: &mut Random) -> Result<(Board, Vec<Piece>)> {
        for _ in 0..PLANTING_ATTEMPTS {
            let (mut board, pieces) = (empty.clone(), self.pieces(random)?);
            let laid = boards::plant(&mut board, &pieces, self.moves, self.density, random)?;
            let enough = pieces.iter().zip(&laid).all(|(piece, &laid)| laid >= piece.copies.min);
            if enough && laid.iter().any(|&laid| laid > 0) {
                return Ok((board, pieces));
            }
        }
        let size = format!("{}x{}", self.rows, self.columns);
        refuse!("the pieces found no room on a {size} board; try a larger one or a lower density")
    }
}

/// A number in `low..=high`.
fn between(random: &mut Random, low: usize, high: usize) -> usize {
    low + random.below(high - low + 1)
}
