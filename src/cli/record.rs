//! The objects that `--json` prints, a line each. Fields are only ever added.

use std::time::Duration;

use polycover::{
    Board, CrossCheck, Goal, Problem, Proof, Solution, Stats, Status, Symmetry, Verified, render,
};
use serde::{Serialize, Serializer};

use super::source::Case;

pub const SCHEMA: u32 = 1;

pub fn line(record: &impl Serialize) -> String {
    // These types have no map and no serializer that fails, so this cannot fail.
    serde_json::to_string(record).unwrap_or_default() + "\n"
}

/// The fields that a labelled case adds to a record.
#[derive(Serialize)]
pub struct Label<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    label: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    size: Option<u64>,
}

impl<'a> Label<'a> {
    pub fn of(case: &'a Case) -> Self {
        Self { label: case.label.as_deref(), size: case.size }
    }
}

#[derive(Serialize)]
pub struct Solved<'a> {
    schema: u32,
    case: usize,
    #[serde(flatten)]
    label: Label<'a>,
    status: Status,
    value: Option<u64>,
    upper_bound: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    lower_bound: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    symmetric: Option<Symmetry>,
    pieces: Pieces<'a>,
    engine: &'a str,
    proof: Proof,
    cross_check: CrossCheck,
    bound_confirmed: bool,
    goal: Goal,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    extended: Option<bool>,
    stats: &'a Stats,
}

impl<'a> Solved<'a> {
    pub fn new(case: &'a Case, solution: &'a Solution, extended: Option<bool>) -> Self {
        let problem = &case.problem;
        Self {
            schema: SCHEMA,
            case: case.number,
            label: Label::of(case),
            status: solution.status,
            value: solution.value(),
            upper_bound: solution.upper_bound,
            lower_bound: solution.lower_bound,
            symmetric: solution.symmetry,
            pieces: Pieces::new(problem, solution.packing.as_ref()),
            engine: solution.engine,
            proof: solution.proof,
            cross_check: solution.cross_check,
            bound_confirmed: solution.bound_confirmed,
            goal: problem.goal(),
            reason: solution.reason.as_deref(),
            extended,
            stats: &solution.stats,
        }
    }
}

/// Written a piece at a time: a list of all of them would be many times the size of its text.
pub struct Pieces<'a> {
    problem: &'a Problem,
    answer: Option<&'a Verified>,
}

#[derive(Serialize)]
struct Piece<'a> {
    name: &'a str,
    cells: Vec<Vec<i32>>,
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
    fn new(board: &Board, pose: polycover::Pose) -> Self {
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
    pub fn new(problem: &'a Problem, answer: Option<&'a Verified>) -> Self {
        Self { problem, answer }
    }
}

impl Serialize for Pieces<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let (problem, named) = (self.problem, self.answer.into_iter().flat_map(Verified::named));
        let table = match problem {
            Problem::Holes(holes) if self.answer.is_some() => render::table_pieces(holes),
            _ => None,
        };
        let puzzle = match problem {
            Problem::Board(puzzle) => Some(puzzle),
            _ => table.as_ref(),
        };
        out.collect_seq(named.map(|(name, placement)| {
            let cells = placement.cells.iter();
            let cells =
                cells.filter_map(|&cell| Some(problem.board()?.coordinates(cell))).collect();
            let matrix = if let Problem::Matrix(matrix) = problem { Some(matrix) } else { None };
            let items = matrix.map(|matrix| matrix.option_words(placement.piece));
            let number = matrix.map(|matrix| matrix.option_number(placement.piece));
            let pose = puzzle.and_then(|it| Some(Pose::new(it.board(), it.pose(placement)?)));
            let placed = puzzle.is_some_and(|it| {
                it.placed().binary_search_by(|own| own.cells.cmp(&placement.cells)).is_ok()
            });
            Piece { name, cells, items, number, pose, placed }
        }))
    }
}

pub fn seconds(time: Duration) -> f64 {
    time.as_micros() as f64 / 1e6
}
