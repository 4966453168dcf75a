//! The objects that `--json` prints, a line each. Fields are only ever added.

use std::time::Duration;

use polycover::{CrossCheck, Goal, Problem, Proof, Solution, Stats, Status, Verified};
use serde::{Serialize, Serializer};

use super::source::Case;

pub const SCHEMA: u32 = 1;

pub fn line(record: &impl Serialize) -> String {
    // These types have no map and no serializer that fails, so this cannot fail.
    serde_json::to_string(record).unwrap_or_default() + "\n"
}

#[derive(Serialize)]
pub struct Solved<'a> {
    schema: u32,
    case: usize,
    status: Status,
    value: Option<u64>,
    upper_bound: Option<u64>,
    pieces: Pieces<'a>,
    engine: &'a str,
    proof: Proof,
    cross_check: CrossCheck,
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
            status: solution.status,
            value: solution.value(),
            upper_bound: solution.upper_bound,
            pieces: Pieces::new(problem, solution.packing.as_ref()),
            engine: solution.engine,
            proof: solution.proof,
            cross_check: solution.cross_check,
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
}

impl<'a> Pieces<'a> {
    pub fn new(problem: &'a Problem, answer: Option<&'a Verified>) -> Self {
        Self { problem, answer }
    }
}

impl Serialize for Pieces<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let (problem, named) = (self.problem, self.answer.into_iter().flat_map(Verified::named));
        out.collect_seq(named.map(|(name, placement)| {
            let cells = placement.cells.iter();
            let cells =
                cells.filter_map(|&cell| Some(problem.board()?.coordinates(cell))).collect();
            let items = match problem {
                Problem::Matrix(matrix) => Some(matrix.option_words(placement.piece)),
                _ => None,
            };
            Piece { name, cells, items }
        }))
    }
}

pub fn seconds(time: Duration) -> f64 {
    time.as_micros() as f64 / 1e6
}
