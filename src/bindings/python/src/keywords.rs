//! Takes the keywords of a call one by one, and refuses those that are left over.

use std::path::PathBuf;
use std::str::FromStr;
use std::time::Duration;

use polycover::{Distinct, Error, Question};
use pyo3::conversion::FromPyObjectOwned;
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyDict, PyString};

use crate::errors::{invalid, mistyped};

pub struct Keywords<'py> {
    left: Bound<'py, PyDict>,
    known: Vec<&'static str>,
}

impl<'py> Keywords<'py> {
    pub fn new(given: &Bound<'py, PyDict>) -> PyResult<Self> {
        Ok(Self { left: given.copy()?, known: Vec::new() })
    }

    pub fn py(&self) -> Python<'py> {
        self.left.py()
    }

    /// `None` stands for a keyword that is not given.
    pub fn any(&mut self, name: &'static str) -> PyResult<Option<Bound<'py, PyAny>>> {
        self.known.push(name);
        let value = if self.left.is_empty() { None } else { self.left.get_item(name)? };
        value.iter().try_for_each(|_| self.left.del_item(name))?;
        Ok(value.filter(|value| !value.is_none()))
    }

    pub fn take<T: FromPyObjectOwned<'py>>(
        &mut self,
        name: &'static str,
        wanted: &str,
    ) -> PyResult<Option<T>> {
        self.any(name)?.map(|it| it.extract().map_err(|_| refusal(name, wanted, &it))).transpose()
    }

    pub fn number<T: FromPyObjectOwned<'py>>(&mut self, name: &'static str) -> PyResult<Option<T>> {
        self.take(name, "a whole number, 0 or more")
    }

    pub fn positive(&mut self, name: &'static str) -> PyResult<Option<usize>> {
        Ok(self.take(name, "a whole number, 1 or more")?.map(std::num::NonZeroUsize::get))
    }

    pub fn flag(&mut self, name: &'static str) -> PyResult<bool> {
        Ok(self.take(name, "True or False")?.unwrap_or(false))
    }

    pub fn path(&mut self, name: &'static str) -> PyResult<Option<PathBuf>> {
        self.take(name, "a path")
    }

    pub fn seconds(&mut self, name: &'static str) -> PyResult<Option<Duration>> {
        let Some(value) = self.any(name)? else { return Ok(None) };
        match value.extract::<f64>() {
            Ok(1e15..) => Ok(None),
            Ok(seconds @ 0.0..) => Ok(Some(Duration::from_secs_f64(seconds))),
            _ => Err(refusal(name, "a number of seconds, 0 or more", &value)),
        }
    }

    /// One of the library's choices by name, or anything else that it reads from a word.
    pub fn named<T: FromStr<Err = Error>>(&mut self, name: &'static str) -> PyResult<Option<T>> {
        self.any(name)?.map(|value| parsed(name, &value)).transpose()
    }

    /// A list of texts, or one text.
    pub fn texts(&mut self, name: &'static str) -> PyResult<Vec<String>> {
        let Some(value) = self.any(name)? else { return Ok(Vec::new()) };
        let texts = match value.is_instance_of::<PyString>() {
            true => value.extract().map(|text| vec![text]),
            false => value.try_iter().and_then(|all| all.map(|it| it?.extract()).collect()),
        };
        texts.map_err(|_| refusal(name, "a name or a list of names", &value))
    }

    pub fn function(&mut self, name: &'static str) -> PyResult<Option<Py<PyAny>>> {
        match self.any(name)? {
            Some(value) if !value.is_callable() => Err(refusal(name, "a function", &value)),
            value => Ok(value.map(Bound::unbind)),
        }
    }

    pub fn unique(&mut self) -> PyResult<Distinct> {
        let Some(value) = self.any("unique")? else { return Ok(Distinct::All) };
        match (value.extract::<bool>(), value.extract::<String>().as_deref()) {
            (Ok(false), _) => Ok(Distinct::All),
            (Ok(true), _) | (_, Ok("symmetries")) => Ok(Distinct::UpToSymmetry),
            (_, Ok("rotations")) => Ok(Distinct::UpToRotation),
            _ => Err(refusal("unique", "True, False or 'rotations'", &value)),
        }
    }

    /// `question` with the value to reach.
    pub fn reaching(&mut self, question: Question) -> PyResult<Question> {
        let (at_least, at_most) = (self.number("at_least")?, self.number("at_most")?);
        Ok(question.with_at_least(at_least).with_at_most(at_most))
    }

    pub fn finish(&self) -> PyResult<()> {
        let Some((name, _)) = self.left.iter().next() else { return Ok(()) };
        let known = self.known.join(", ");
        Err(mistyped(self.py(), format_args!("unknown keyword `{name}`; choose from {known}")))
    }
}

pub fn parsed<T: FromStr<Err = Error>>(name: &str, value: &Bound<PyAny>) -> PyResult<T> {
    let text: String = value.extract().map_err(|_| refusal(name, "a string", value))?;
    text.parse().map_err(|error| invalid(value.py(), format_args!("`{name}`: {error}")))
}

pub fn refusal(name: &str, wanted: &str, value: &Bound<PyAny>) -> PyErr {
    let shown = value.repr().map(|text| text.to_string()).unwrap_or_default();
    let cause = format!("`{name}` must be {wanted}, not {shown:.60}");
    let is_number = value.extract::<f64>().is_ok() && !value.is_instance_of::<PyBool>();
    if is_number { invalid(value.py(), cause) } else { mistyped(value.py(), cause) }
}
