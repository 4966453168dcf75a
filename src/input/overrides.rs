//! What a caller says about a puzzle besides its file.

use std::collections::BTreeSet;

use super::drawing::fill_board;
use super::lookup::Lookup;
use super::naming::Naming;
use super::sets::Set;
use super::{Format, shapes, size};
use crate::puzzle::{Apart, Board, Grid, Moves, Piece, Problem, Puzzle, Wrap};
use crate::support::{Error, Result};

/// Settings that take the place of a puzzle's own. They apply while it is read, because they
/// decide what its drawings mean.
///
/// ```
/// use polycover::Limits;
/// use polycover::input::{Overrides, read_with};
///
/// let mut overrides = Overrides::default();
/// (overrides.size, overrides.omit) = (Some(11), vec!["X".into()]);
/// let file = b"board = '5xN'\nset = 'pentominoes'";
/// let input = read_with(file, None, &overrides, &Limits::default())?;
/// assert_eq!(input.cases[0].board().unwrap().extent(), [1, 5, 11]);
/// # Ok::<(), polycover::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Overrides {
    /// The shape of the cells.
    pub grid: Option<Grid>,
    /// The sides of the board that are joined.
    pub wrap: Option<Wrap>,
    /// What no two pieces may share.
    pub apart: Option<Apart>,
    /// How pieces without moves of their own may be turned. Only boards heed it.
    pub moves: Option<Moves>,
    /// The N of a board such as `4xN`.
    pub size: Option<u64>,
    /// The names of pieces to do without, beside those that the puzzle omits.
    pub omit: Vec<String>,
    /// The names of cells to leave open. A group's name makes a case for each of its members.
    pub leave: Vec<String>,
    /// The only problem to take from a BurrTools file, counted from 1. The others then need not be
    /// such as polycover can state.
    pub problem: Option<usize>,
}

impl Overrides {
    /// As [`board`](super::board), on this grid and with this N.
    pub fn board(&self, spec: &str) -> Result<Board> {
        let (extent, solid) = size::member(spec, self.size)?;
        fill_board(size::on(self.grid.unwrap_or(Grid::Square), extent), solid, [])
    }

    /// As [`pieces`](super::pieces), on this grid.
    pub fn pieces(&self, specs: &[String]) -> Result<Vec<Piece>> {
        shapes::pieces_on(specs, self.grid.unwrap_or(Grid::Square))
    }

    /// As [`set`](super::set). The set's grid becomes this one's, and any other is an error.
    pub fn set(&mut self, name: &str) -> Result<Vec<Piece>> {
        let set = Set::named(name)?;
        self.grid = Some(grid_of(set, self.grid)?);
        set.pieces()
    }

    /// `puzzle` under these settings, of which the size has no part here. Its cells keep their rows
    /// and columns.
    pub fn apply(&self, mut puzzle: Puzzle) -> Result<Puzzle> {
        if !self.omit.is_empty() {
            if !puzzle.placed().is_empty() {
                return Err(Error::Invalid("omit pieces before any are placed".into()));
            }
            let pieces = less(puzzle.pieces().to_vec(), &self.omit)?;
            puzzle = puzzle.with_pieces(pieces)?;
        }
        if let Some(moves) = self.moves {
            puzzle = puzzle.with_moves(moves);
        }
        if let Some(grid) = self.grid {
            puzzle = puzzle.with_grid(grid)?;
        }
        if self.wrap.is_some() {
            puzzle = puzzle.with_wrap(self.wrap)?;
        }
        if self.apart.is_some() {
            puzzle = puzzle.with_apart(self.apart);
        }
        if self.leave.is_empty() {
            return Ok(puzzle);
        }
        // Without groups there is one combination.
        let naming = Naming::of(&puzzle);
        puzzle.leaving_open(&naming.combinations(&self.leave)?.concat())
    }

    /// A case of a format that has no keys for these settings.
    pub(super) fn adjust(&self, case: Problem, format: Format) -> Result<Problem> {
        let refuse = |cause| Err(Error::Invalid(format!("a {format} file {cause}")));
        match case {
            _ if self.size.is_some() => Err(size::lacks_n()),
            Problem::Board(_) if self.grid.is_some_and(|grid| grid != Grid::Square) => {
                refuse("is drawn on squares; other grids need a toml or json file")
            }
            Problem::Board(puzzle) => self.apply(puzzle).map(Problem::from),
            other
                if *self
                    == (Self { moves: self.moves, problem: self.problem, ..Self::default() }) =>
            {
                Ok(other)
            }
            _ => refuse(
                "fixes its own rules; a grid, a wrap, pieces apart or omitted and named \
                 cells are for boards",
            ),
        }
    }
}

/// The grid of a set, unless another was chosen.
pub(super) fn grid_of(set: Set, chosen: Option<Grid>) -> Result<Grid> {
    let (name, grid) = (set.name(), set.grid());
    match chosen.filter(|&chosen| chosen != grid) {
        Some(other) => {
            Err(Error::Invalid(format!("the set {name} is for the {grid} grid, not for {other}")))
        }
        None => Ok(grid),
    }
}

/// `pieces` without those called `omitted`. A piece of a set also answers to its shape's name.
pub(super) fn less(pieces: Vec<Piece>, omitted: &[String]) -> Result<Vec<Piece>> {
    if omitted.is_empty() {
        return Ok(pieces);
    }
    let known = Lookup::new(pieces.iter().map(|piece| &*piece.name));
    let mut kept = vec![true; pieces.len()];
    for word in known.split(omitted).collect::<BTreeSet<_>>() {
        let by_shape = || {
            let shape = shapes::named(word, Grid::Square).ok()?.1;
            pieces.iter().position(|piece| piece.shape == shape)
        };
        let found = known.get(word).or_else(by_shape);
        kept[found.map_or_else(|| known.find("piece to omit", word), Ok)?] = false;
    }
    match kept.contains(&true) {
        true => Ok(pieces
            .into_iter()
            .zip(kept)
            .filter_map(|(piece, kept)| kept.then_some(piece))
            .collect()),
        false => Err(Error::Invalid("every piece is omitted".into())),
    }
}
