//! The keywords that choose how to solve.

use polycover::sat::SolverLibrary;
use polycover::{Choices, Result, Settings};
use pyo3::prelude::*;
use pyo3::types::PyString;

use crate::call::{Call, Caller};
use crate::errors::{invalid, raised};
use crate::keywords::{Keywords, parsed, refusal};
use crate::plugins::{Function, PythonSolver};

#[derive(Default)]
pub struct Method {
    pub choices: Choices,
    at_most_one: Option<Function>,
    counter: Option<Function>,
    class: Option<Function>,
    library: Option<SolverLibrary>,
    is_unchecked: bool,
}

impl Method {
    /// Only the keywords that shape a formula.
    pub fn of_formula(keywords: &mut Keywords, caller: &Caller) -> PyResult<Self> {
        let (mut own, py) = (Self::default(), keywords.py());
        match keywords.any("amo")? {
            Some(code) if code.is_callable() => {
                own.at_most_one = Some(Function::new(&code, caller))
            }
            name => own.choices.at_most_one = name.map(|it| parsed("amo", &it)).transpose()?,
        }
        match keywords.any("counter")? {
            Some(code) if code.is_callable() => own.counter = Some(Function::new(&code, caller)),
            name => own.choices.counter = name.map(|it| parsed("counter", &it)).transpose()?,
        }
        own.choices.plain = keywords.flag("plain")?;
        own.choices.over = keywords.named("over")?;
        let mut steps = |name| {
            let texts = keywords.texts(name)?;
            PyResult::Ok(Vec::from_iter(
                texts.iter().flat_map(|it| it.split(',')).map(String::from),
            ))
        };
        let with = [steps("with_")?, steps("with")?].concat();
        own.choices.without = steps("without")?;
        let with = with.iter().map(|name| name.parse()).collect::<Result<_>>();
        own.choices.with = with.map_err(|error| raised(py, error))?;
        Ok(own)
    }

    pub fn new(keywords: &mut Keywords, caller: &Caller) -> PyResult<Self> {
        let (mut own, py) = (Self::of_formula(keywords, caller)?, keywords.py());
        own.choices.search = keywords.named("search")?;
        own.choices.fresh = keywords.flag("fresh")?;
        own.choices.shuffle = keywords.number("shuffle")?;
        (own.choices.engine, own.choices.via) = (keywords.named("engine")?, keywords.named("via")?);
        own.is_unchecked = keywords.flag("no_cross_check")?;
        match (keywords.any("solver")?, keywords.path("solver_lib")?) {
            (Some(_), Some(_)) => {
                return Err(invalid(py, "give `solver` or `solver_lib`, not both"));
            }
            (Some(class), _) if class.is_callable() => {
                own.class = Some(Function::new(&class, caller))
            }
            (Some(command), _) => own.choices.solver = Some(words(&command)?),
            (_, path) => {
                own.library =
                    path.map(SolverLibrary::load).transpose().map_err(|it| raised(py, it))?;
            }
        }
        Ok(own)
    }

    /// `usual` with the caller's own solver and encodings.
    pub fn plugged_into(&self, mut usual: Settings) -> Settings {
        usual = self.at_most_one.clone().into_iter().fold(usual, Settings::with_at_most_one);
        usual = self.counter.clone().into_iter().fold(usual, Settings::with_counter);
        usual = self.library.clone().into_iter().fold(usual, Settings::with_library);
        if let Some(class) = self.class.clone() {
            usual = usual.with_solver(class.name.clone(), move |_| PythonSolver::open(&class));
        }
        usual
    }

    /// Changes `usual`.
    pub fn apply(&self, usual: Settings) -> Result<Settings> {
        let mut settings = self.choices.apply(self.plugged_into(usual))?;
        settings.cross_check = !self.is_unchecked;
        Ok(settings)
    }
}

impl Call<'_> {
    pub fn settings(&mut self) -> PyResult<Settings> {
        let caller = self.caller.clone();
        let settings = Method::new(self, &caller)?.apply(Settings::default());
        settings.map_err(|error| raised(self.py(), error))
    }
}

/// A text is split as a shell would.
fn words(command: &Bound<PyAny>) -> PyResult<Vec<String>> {
    let words = match command.is_instance_of::<PyString>() {
        true => shell_words::split(&command.to_string()).ok(),
        false => command.extract::<Vec<String>>().ok(),
    };
    let refused = || refusal("solver", "a command, or a class such as PySAT's solvers", command);
    words.filter(|words| !words.is_empty()).ok_or_else(refused)
}
