//! A problem as a shared value, and the ways from text and back.

use std::path::Path;
use std::sync::Arc;

use polycover::input::{self, Case, Format, Notes, Overrides};
use polycover::render::{self, Picture};
use polycover::{Error, Placement, Problem as Kind, verify_answer};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyTuple};

use crate::answer::{Answer, owners};
use crate::call::Call;
use crate::errors::{briefly, json};

#[pyclass(frozen, from_py_object, module = "polycover._native")]
#[derive(Clone)]
pub struct Problem {
    pub case: Arc<Case>,
    /// Of a problem that was read, whose defaults may not be what was meant.
    pub notes: Option<Notes>,
}

impl From<Case> for Problem {
    fn from(case: Case) -> Self {
        Self { case: Arc::new(case), notes: None }
    }
}

impl Problem {
    pub fn numbered(problems: impl IntoIterator<Item = Kind>) -> Vec<Self> {
        (1..).zip(problems).map(|(number, problem)| Case::new(number, problem).into()).collect()
    }

    pub fn matrix(&self) -> Option<&polycover::Matrix> {
        if let Kind::Matrix(matrix) = &self.case.problem { Some(matrix) } else { None }
    }
}

fn from_json<T: serde::de::DeserializeOwned>(text: &str) -> polycover::Result<T> {
    serde_json::from_str(text).map_err(|error| Error::Invalid(error.to_string()))
}

#[pymethods]
impl Problem {
    #[new]
    fn new(
        py: Python,
        text: String,
        number: usize,
        label: Option<String>,
        size: Option<u64>,
    ) -> PyResult<Self> {
        briefly(py, || Ok(Case { label, size, ..Case::new(number, from_json(&text)?) }.into()))
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        let Case { problem, number, label, size, .. } = &*self.case;
        let text = briefly(py, || Ok(json(problem)))?;
        (py.get_type::<Self>(), (text, number, label, size)).into_pyobject(py)
    }

    fn __eq__(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.case, &other.case) || self.case.problem == other.case.problem
    }

    fn place(&self) -> (usize, Option<&str>) {
        (self.case.number, self.case.label.as_deref())
    }

    fn kind(&self) -> &'static str {
        match self.case.problem {
            Kind::Matrix(_) => "matrix",
            Kind::Holes(_) => "holes",
            _ => "puzzle",
        }
    }

    fn goal(&self) -> &'static str {
        self.case.problem.goal().name()
    }

    /// The board's sides, or a matrix's options and items.
    fn shape(&self) -> Vec<usize> {
        let board = self.case.problem.board();
        let sides = board.map(|it| it.extent()[usize::from(!it.is_solid())..].to_vec());
        let rows = |it: &polycover::Matrix| {
            it.option_count().checked_sub(1).map_or(0, |last| it.option_number(last))
        };
        sides.or(self.matrix().map(|it| vec![rows(it), it.item_names().len()])).unwrap_or_default()
    }

    fn owners(&self, answer: Option<&Answer>) -> Vec<u8> {
        self.case.problem.board().map(|board| owners(board, answer)).unwrap_or_default()
    }

    fn piece_names(&self) -> Vec<&str> {
        let Kind::Board(puzzle) = &self.case.problem else { return Vec::new() };
        puzzle.pieces().iter().map(|piece| &*piece.name).collect()
    }

    fn item_names(&self) -> Vec<&str> {
        self.matrix().into_iter().flat_map(|matrix| matrix.item_names()).collect()
    }

    /// The row from 0 and the name of each option.
    fn rows(&self) -> Vec<(usize, Option<&str>)> {
        let Some(matrix) = self.matrix() else { return Vec::new() };
        let row = |option| (matrix.option_number(option) - 1, matrix.option_name(option));
        (0..matrix.option_count()).map(row).collect()
    }

    fn svg(&self, py: Python, caption: String) -> PyResult<String> {
        briefly(py, || Ok(render::svg(&[Picture::problem(&caption, &self.case.problem)?])))
    }

    /// Verifies the `pieces` of a record.
    fn answer(&self, py: Python, pieces: String) -> PyResult<Answer> {
        briefly(py, || {
            let placements: Vec<Placement> = from_json(&pieces)?;
            Ok(Answer::new(self, verify_answer(&self.case.problem, placements)?))
        })
    }
}

/// The cases of a file's content, which may be packed, and the warnings.
#[pyfunction]
pub fn read(
    content: Vec<u8>,
    name: String,
    keywords: &Bound<PyDict>,
) -> PyResult<(Vec<Problem>, Vec<String>)> {
    let (mut call, mut keys) = (Call::unlimited(keywords)?, Overrides::default());
    (keys.format, keys.case) = (call.named("format")?, call.positive("case")?);
    (keys.sizes, keys.copies) = (call.named("for_")?, call.named("copies")?);
    (keys.omit, keys.leave) = (call.texts("omit")?, call.texts("leave")?);
    (keys.goal, keys.moves) = (call.named("goal")?, call.named("moves")?);
    (keys.grid, keys.wrap) = (call.named("grid")?, call.named("wrap")?);
    keys.apart = call.named("apart")?;
    call.run(move |limits| {
        let bytes = input::unpacked(content, input::MAX_BYTES)?;
        keys.format = keys.format.or_else(|| input::format_by_name(Path::new(&name), &bytes));
        let stated = keys.cases(Some(&bytes), limits)?;
        let notes = Notes::new(&keys, stated.format);
        let noted = |case: Case| Problem { notes: Some(notes.clone()), ..case.into() };
        Ok((stated.cases.into_iter().map(noted).collect(), stated.warnings))
    })
}

#[pyfunction]
pub fn write(problems: Vec<Problem>, keywords: &Bound<PyDict>) -> PyResult<String> {
    let mut call = Call::unlimited(keywords)?;
    let format: Option<Format> = call.named("format")?;
    call.run(move |_| {
        let problems = Vec::from_iter(problems.iter().map(|it| it.case.problem.clone()));
        match format {
            Some(format) => input::write_as(&problems, format),
            None => input::write(&problems).map(|(_, text)| text),
        }
    })
}
