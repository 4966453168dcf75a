//! A verified answer with its problem. Whatever is asked of it is made only then.

use std::sync::Arc;

use polycover::input::Case;
use polycover::render::{self, Picture};
use polycover::{
    Board, Cell, CrossCheck, Error, Pieces, Placement, Problem as Kind, Result, Solution, Spot,
    Verified, verify_answer,
};
use pyo3::prelude::*;
use pyo3::types::PyBytes;

use crate::errors::{briefly, json};
use crate::problem::Problem;

const EMPTY: i32 = -1;
const BLOCKED: i32 = -2;

/// A program may keep millions, so it is held in a tenth of the room, and verified again where the
/// library needs that.
#[pyclass(frozen, module = "polycover._native")]
pub struct Answer {
    case: Arc<Case>,
    value: u64,
    /// Each piece or option, its size, and its cells in reading order.
    numbers: Box<[u32]>,
}

/// The answer, the record without it, and any note on the question.
pub type Solved = (Option<Answer>, String, Vec<String>);

impl Answer {
    pub fn new(problem: &Problem, packing: Verified) -> Self {
        let ([rows, columns], placements) = (sides(&problem.case), packing.placements());
        let index = |it: &Cell| ((it.layer * rows + it.row) * columns + it.column) as u32;
        let mut numbers = Vec::with_capacity(placements.iter().map(|it| 2 + it.cells.len()).sum());
        for Placement { piece, cells, .. } in placements {
            numbers.extend([*piece as u32, cells.len() as u32]);
            numbers.extend(cells.iter().map(index));
        }
        Self { case: Arc::clone(&problem.case), value: packing.value(), numbers: numbers.into() }
    }

    pub fn size(&self) -> usize {
        self.numbers.len()
    }

    /// The numbers of each placement.
    fn parts(&self) -> impl Iterator<Item = &[u32]> {
        let mut rest = &self.numbers[..];
        std::iter::from_fn(move || rest.split_off(..2 + *rest.get(1)? as usize))
    }

    pub fn placements(&self) -> Vec<Placement> {
        let [rows, columns] = sides(&self.case);
        let cell = |at: i32| Cell::new(at / columns / rows, at / columns % rows, at % columns);
        let cells = |part: &[u32]| part.iter().skip(2).map(|&at| cell(at as i32)).collect();
        self.parts().map(|part| Placement::new(part[0] as usize, cells(part))).collect()
    }

    fn shown(
        &self,
        py: Python,
        show: impl FnOnce(&Kind, &Verified) -> String + Send,
    ) -> PyResult<String> {
        let problem = &self.case.problem;
        briefly(py, || Ok(show(problem, &verify_answer(problem, self.placements())?)))
    }
}

fn sides(case: &Case) -> [i32; 2] {
    let [_, sides @ ..] = case.problem.board().map_or([1; 3], Board::extent);
    sides.map(|side| side as i32)
}

pub fn solved(problem: &Problem, mut solution: Solution) -> Result<Solved> {
    agreed(solution.cross_check)?;
    let notes = problem.notes.clone();
    let note = notes.and_then(|mut it| it.after(&problem.case.problem, (&solution).into()));
    let answer = solution.packing.take().map(|packing| Answer::new(problem, packing));
    let record = json(&polycover::Record::new(&solution).of(&problem.case));
    Ok((answer, record, note.iter().map(ToString::to_string).collect()))
}

pub fn agreed(cross_check: CrossCheck) -> Result<()> {
    let refuted = || Error::Rejected("the reference disagrees with the result".into());
    (cross_check != CrossCheck::Disagreed).then_some(()).ok_or_else(refuted)
}

#[pymethods]
impl Answer {
    fn problem(&self) -> Problem {
        Problem { case: Arc::clone(&self.case), notes: None }
    }

    fn value(&self) -> u64 {
        self.value
    }

    /// Of a matrix, from 0.
    fn rows(&self) -> Vec<usize> {
        let Kind::Matrix(matrix) = &self.case.problem else { return Vec::new() };
        self.numbers.iter().step_by(2).map(|&it| matrix.option_number(it as usize) - 1).collect()
    }

    /// For each piece, what tells it from any other placement of the problem.
    fn marks<'py>(&self, py: Python<'py>) -> Vec<Bound<'py, PyBytes>> {
        let mut bytes = Vec::new();
        let mark = |part: &[u32]| {
            bytes.clear();
            bytes.extend(part.iter().flat_map(|number| number.to_ne_bytes()));
            PyBytes::new(py, &bytes)
        };
        self.parts().map(mark).collect()
    }

    fn pieces(&self, py: Python) -> PyResult<String> {
        self.shown(py, |problem, packing| json(&Pieces::new(problem, Some(packing))))
    }

    fn text(&self, py: Python) -> PyResult<String> {
        self.shown(py, |problem, packing| render::full_text(problem, packing, false))
    }

    fn svg(&self, py: Python, caption: String) -> PyResult<String> {
        self.shown(py, |problem, packing| {
            render::svg(&[Picture::answer(&caption, problem, packing)])
        })
    }
}

/// For each cell in reading order, 32 bits with the place of its piece in the answer.
pub fn owners(board: &Board, answer: Option<&Answer>) -> Vec<u8> {
    let blank = |cell| if board.spot(cell) == Spot::Blocked { BLOCKED } else { EMPTY };
    let mut owners = Vec::from_iter(board.cells().map(blank));
    for (place, part) in (0..).zip(answer.into_iter().flat_map(Answer::parts)) {
        part.iter().skip(2).for_each(|&cell| owners[cell as usize] = place);
    }
    owners.into_iter().flat_map(i32::to_ne_bytes).collect()
}
