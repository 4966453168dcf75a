//! What a caller says about a puzzle besides its file, or in place of one.

use super::fault::refuse;
use super::{Format, Sizes, pieces, size};
use crate::puzzle::{Apart, Copies, Goal, Grid, Moves, Problem, Wrap};
use crate::support::Result;

/// The keys of a puzzle file, as a caller gives them. They replace a file's own before anything is
/// read or any default is taken. With a `board` they need no file.
///
/// ```
/// use polycover::Limits;
/// use polycover::input::Overrides;
///
/// let mut keys = Overrides::default();
/// (keys.sizes, keys.omit) = (Some("10..11".parse()?), vec!["X".into()]);
/// let file = b"board = '5xN'\nset = 'pentominoes'";
/// let cases = keys.cases(Some(file), &Limits::default())?.cases;
/// assert_eq!(cases[1].problem.board().unwrap().extent(), [1, 5, 11]);
///
/// (keys.board, keys.set) = (Some("5xN".into()), Some("pentominoes".into()));
/// assert_eq!(keys.cases(None, &Limits::default())?.cases, cases);
/// # Ok::<(), polycover::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Overrides {
    /// The file's format, if it is not to be recognised from its content.
    pub format: Option<Format>,
    /// The only case to take, counted from 1.
    pub case: Option<usize>,
    /// In place of a file: a size such as `6x10` or `4xN`, or a drawing.
    pub board: Option<String>,
    /// With a `board`: shapes, which come in any number unless `copies` is given.
    pub pieces: Vec<String>,
    /// With a `board`: the name of a set.
    pub set: Option<String>,
    /// The copies of each piece that does not give its own.
    pub copies: Option<Copies>,
    /// What is asked.
    pub goal: Option<Goal>,
    /// What is asked of a board with shapes that come in any number, as in BOARDCOVER2, if `goal`
    /// does not say. By default, the most pieces.
    pub usual_goal: Option<Goal>,
    /// The shape of the cells.
    pub grid: Option<Grid>,
    /// The sides of the board that are joined.
    pub wrap: Option<Wrap>,
    /// What no two pieces may share.
    pub apart: Option<Apart>,
    /// How pieces without moves of their own may be turned.
    pub moves: Option<Moves>,
    /// A case for each N of a board such as `4xN`.
    pub sizes: Option<Sizes>,
    /// The names of pieces to do without, beside those that the puzzle omits.
    pub omit: Vec<String>,
    /// The names of cells to leave open. A group's name makes a case for each of its members.
    pub leave: Vec<String>,
    /// The N in hand.
    pub(super) size: Option<u64>,
}

impl Overrides {
    /// A case of a format that has no keys.
    pub(super) fn adjust(&self, case: Problem, format: Format) -> Result<Problem> {
        let asks_of_a_board = (self.grid, self.wrap, self.apart, self.moves)
            != (None, None, None, None)
            || !(self.omit.is_empty() && self.leave.is_empty());
        let goal = self.goal.unwrap_or(case.goal());
        match case {
            _ if self.size.is_some() => refuse!("{}", size::LACKS_N),
            _ if self.copies.is_some() => refuse!("a {format} file fixes its own copies"),
            Problem::Board(_) if self.grid.is_some_and(|grid| grid != Grid::Square) => {
                refuse!("a {format} file is drawn on squares; other grids need a toml or json file")
            }
            Problem::Board(mut puzzle) => {
                if !self.omit.is_empty() {
                    let mut kept = puzzle.pieces().to_vec();
                    pieces::omit(&mut kept, |piece| piece, &self.omit)?;
                    puzzle = puzzle.with_pieces(kept)?;
                }
                let usual = self.usual_goal.filter(|_| format == Format::Boardcover2);
                let moves = self.moves.unwrap_or(puzzle.moves());
                puzzle = puzzle.with_goal(self.goal.or(usual).unwrap_or(goal)).with_moves(moves);
                let puzzle = puzzle.with_apart(self.apart).with_wrap(self.wrap)?;
                Ok(puzzle.leaving_open(&self.leave)?.into())
            }
            _ if asks_of_a_board => refuse!(
                "a {format} file fixes its own rules; `moves = ...`, a grid, a wrap, pieces apart or \
                 omitted and named cells are for boards"
            ),
            _ if goal == case.goal() => Ok(case),
            Problem::Matrix(matrix) if !matches!(goal, Goal::Pack | Goal::Cells) => {
                Ok(matrix.with_goal(goal)?.into())
            }
            _ => refuse!("a {format} file fixes its own rules; this `goal = ...` is for boards"),
        }
    }
}
