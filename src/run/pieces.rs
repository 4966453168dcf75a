//! The pieces of a record: their cells, and with the problem at hand how each lies.

use serde::{Serialize, Serializer};

use crate::checker::Verified;
use crate::puzzle::{Board, Cells, Placement, Problem, Puzzle};
use crate::render;

/// The `pieces` of a [`Record`](crate::Record), for a record of your own.
pub struct Pieces<'a> {
    problem: Option<&'a Problem>,
    named: Vec<(&'a str, &'a Placement)>,
    /// The pieces of hole filling, as a puzzle that knows their poses.
    table: Option<Puzzle>,
}

#[derive(Serialize)]
pub(super) struct Piece<'a> {
    name: &'a str,
    piece: usize,
    cells: Cells,
    /// An option of a matrix has these in place of cells.
    #[serde(skip_serializing_if = "Option::is_none")]
    items: Option<Vec<String>>,
    /// An option's place in its file, from 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    number: Option<usize>,
    #[serde(flatten)]
    pose: Option<Pose>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    placed: bool,
}

#[derive(Serialize)]
struct Pose {
    orientation: usize,
    mirrored: bool,
    /// With as many rows as a cell has coordinates.
    matrix: Vec<Vec<i32>>,
    origin: Vec<i32>,
}

impl Pose {
    fn new(board: &Board, pose: crate::puzzle::Pose) -> Self {
        let skipped = usize::from(!board.is_solid());
        Self {
            orientation: pose.orientation,
            mirrored: pose.is_mirrored,
            matrix: pose.matrix[skipped..].iter().map(|row| row[skipped..].to_vec()).collect(),
            origin: board.coordinates(pose.origin),
        }
    }
}

impl<'a> Pieces<'a> {
    /// Those of an answer to `problem`, or none.
    pub fn new(problem: &'a Problem, answer: Option<&'a Verified>) -> Self {
        Self::of(Some(problem), answer.into_iter().flat_map(Verified::named))
    }

    pub(super) fn of(
        problem: Option<&'a Problem>,
        named: impl IntoIterator<Item = (&'a str, &'a Placement)>,
    ) -> Self {
        let named = Vec::from_iter(named);
        let table = match problem {
            Some(Problem::Holes(holes)) if !named.is_empty() => render::table_pieces(holes),
            _ => None,
        };
        Self { problem, named, table }
    }

    /// One at a time: a list of all of them would be many times the size of its text.
    pub(super) fn records(&self) -> impl ExactSizeIterator<Item = Piece<'a>> {
        let (puzzle, matrix) = match self.problem {
            Some(Problem::Board(puzzle)) => (Some(puzzle), None),
            Some(Problem::Matrix(matrix)) => (None, Some(matrix)),
            _ => (self.table.as_ref(), None),
        };
        let has_layers = self.problem.and_then(Problem::board).map_or_else(
            || self.named.iter().flat_map(|(_, it)| &it.cells).any(|cell| cell.layer != 0),
            Board::is_solid,
        );
        self.named.iter().map(move |&(name, placement)| Piece {
            name,
            piece: placement.piece,
            cells: Cells::new(&placement.cells, has_layers),
            items: matrix.map(|matrix| matrix.option_words(placement.piece)),
            number: matrix.map(|matrix| matrix.option_number(placement.piece)),
            pose: puzzle.and_then(|it| Some(Pose::new(it.board(), it.pose(placement)?))),
            placed: puzzle.is_some_and(|it| it.is_placed(placement.piece, &placement.cells)),
        })
    }
}

impl Serialize for Pieces<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.collect_seq(self.records())
    }
}
