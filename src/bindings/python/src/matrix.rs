//! Matrices from the positions of their ones, and from options of any hashable items.

use std::collections::{HashMap, HashSet};
use std::fmt::Write;

use polycover::input::Case;
use polycover::{Matrix, Result};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict, PyInt, PyList, PyMapping, PySet, PyString, PyTuple};

use crate::errors::{briefly, mistyped};
use crate::keywords::Keywords;
use crate::problem::Problem;

const STEPS_PER_LOOK: usize = 1 << 14;

/// Options end to end, with their items and colours by index.
#[pyclass(frozen, module = "polycover._native")]
#[derive(Default)]
pub struct Options {
    uses: Vec<(u32, Option<u32>)>,
    ends: Vec<usize>,
    colours: Vec<String>,
}

#[pymethods]
impl Options {
    /// `ones` holds rising positions in reading order, of 64 bits each.
    #[staticmethod]
    fn of_ones(ones: &[u8], rows: usize, columns: u32) -> Self {
        let mut ones = ones.as_chunks().0.iter().map(|&it| u64::from_ne_bytes(it)).peekable();
        let mut own = Self::default();
        for start in (0..rows as u64).map(|row| row * u64::from(columns)) {
            while let Some(at) = ones.next_if(|&at| at < start + u64::from(columns)) {
                own.uses.push((at.saturating_sub(start) as u32, None));
            }
            own.ends.push(own.uses.len());
        }
        own
    }

    /// Enters each new item in `items`, with its index.
    #[staticmethod]
    fn of_items(options: &Bound<PyAny>, items: &Bound<PyDict>) -> PyResult<Self> {
        let (py, mut own) = (items.py(), Self::default());
        let colours = PyDict::new(py);
        for (at, option) in options.try_iter()?.enumerate() {
            if at % STEPS_PER_LOOK == 0 {
                py.check_signals()?;
            }
            own.add(&option?, items, &colours).map_err(|error| {
                let is_mistyped = error.is_instance_of::<PyTypeError>(py);
                if is_mistyped {
                    mistyped(py, format!("option {at}: {}", error.value(py)))
                } else {
                    error
                }
            })?;
        }
        own.colours = distinct_words(&colours.keys())?;
        Ok(own)
    }

    fn size(&self) -> usize {
        self.ends.len()
    }

    /// The matrix, and the rows that were dropped for lack of a primary item. An item without a
    /// range is used once, and one with `None` is secondary.
    fn problem(
        &self,
        items: &Bound<PyList>,
        ranges: HashMap<usize, Option<(u32, u32)>>,
        keys: Option<&Bound<PyList>>,
        keywords: &Bound<PyDict>,
    ) -> PyResult<(Problem, Vec<usize>)> {
        let (names, mut keywords) = (distinct_words(items)?, Keywords::new(keywords)?);
        let values: Option<Vec<u32>> = keywords.take("values", "whole numbers")?;
        let costs: Option<Vec<u32>> = keywords.take("costs", "whole numbers")?;
        let goal = keywords.named("goal")?;
        let keys = keys.map(|keys| keys.iter().map(|it| word(&it)).collect::<PyResult<Vec<_>>>());
        let keys = keys.transpose()?.unwrap_or_default();
        briefly(items.py(), || {
            let (mut matrix, mut dropped) = (Matrix::new(), Vec::new());
            let range = |item| ranges.get(&item).copied().unwrap_or(Some((1, 1)));
            let ranges = Vec::from_iter((0..names.len()).map(range));
            for (name, &range) in names.iter().zip(&ranges) {
                match range {
                    Some((min, max)) => matrix.add_primary(name, min..=max)?,
                    None => matrix.add_secondary(name)?,
                }
            }
            let (mut start, mut index) = (0, String::new());
            for (row, &end) in self.ends.iter().enumerate() {
                let uses = &self.uses[std::mem::replace(&mut start, end)..end];
                if uses.iter().all(|it| ranges[it.0 as usize].is_none()) {
                    dropped.push(row);
                    continue;
                }
                index.clear();
                let _ = write!(index, "{row}");
                let name = keys.get(row).unwrap_or(&index);
                let mut add = || -> Result<()> {
                    let colour = |at: Option<u32>| at.map(|at| &*self.colours[at as usize]);
                    let uses = uses.iter().map(|it| (it.0 as usize, colour(it.1)));
                    let option = matrix.add_row(row + 1, name, uses)?;
                    values.iter().try_for_each(|all| matrix.set_value(option, all[row]))?;
                    costs.iter().try_for_each(|all| matrix.set_cost(option, all[row]))
                };
                add().map_err(|error| error.within(format_args!("option {name}")))?;
            }
            let matrix = goal.into_iter().try_fold(matrix, Matrix::with_goal)?;
            Ok((Case::new(1, matrix.into()).into(), dropped))
        })
    }
}

impl Options {
    /// A mapping gives each of its items a colour, or `None`.
    fn add(
        &mut self,
        option: &Bound<PyAny>,
        items: &Bound<PyDict>,
        colours: &Bound<PyDict>,
    ) -> PyResult<()> {
        let is_plain = option.is_instance_of::<PyList>()
            || option.is_instance_of::<PyTuple>()
            || option.is_instance_of::<PySet>();
        if option.is_instance_of::<PyString>() || option.is_instance_of::<PyBytes>() {
            let cause = format!("give a list of items, not the text {}", option.repr()?);
            return Err(mistyped(option.py(), cause));
        }
        let is_coloured = !is_plain && option.cast::<PyMapping>().is_ok();
        for item in option.try_iter()? {
            let item = item?;
            let colour = is_coloured.then(|| option.get_item(&item)).transpose()?;
            let colour = colour.filter(|it| !it.is_none()).map(|it| index_in(colours, &it));
            self.uses.push((index_in(items, &item)?, colour.transpose()?));
        }
        self.ends.push(self.uses.len());
        Ok(())
    }
}

fn index_in(known: &Bound<PyDict>, thing: &Bound<PyAny>) -> PyResult<u32> {
    match known.get_item(thing)? {
        Some(index) => index.extract(),
        None => known.set_item(thing, known.len()).map(|()| known.len() as u32 - 1),
    }
}

/// What the library calls a Python value. `str` would take longer than a small problem does.
fn word(thing: &Bound<PyAny>) -> PyResult<String> {
    let push = |text: &mut String, thing: &Bound<PyAny>| -> PyResult<()> {
        match thing.is_exact_instance_of::<PyInt>().then(|| thing.extract::<i64>()) {
            Some(Ok(number)) => drop(write!(text, "{number}")),
            _ => *text += &thing.str()?.to_string_lossy(),
        }
        Ok(())
    };
    let mut text = String::new();
    let Ok(parts) = thing.cast::<PyTuple>() else { return push(&mut text, thing).map(|()| text) };
    for part in parts {
        push(&mut text, &part)?;
        text.push(',');
    }
    text.pop();
    Ok(text)
}

/// Words that a DLX file can hold, no two the same.
fn distinct_words(things: &Bound<PyList>) -> PyResult<Vec<String>> {
    let is_reserved = |c: char| c.is_whitespace() || c.is_control() || matches!(c, ':' | '|');
    let mut taken = HashSet::with_capacity(things.len());
    let distinct = |(index, thing): (usize, Bound<PyAny>)| {
        let mut name = word(&thing)?;
        if name.contains(is_reserved) {
            name = name.replace(is_reserved, "_");
        }
        while name.is_empty() || !taken.insert(name.clone()) {
            name += &format!("_{index}");
        }
        Ok(name)
    };
    things.iter().enumerate().map(distinct).collect()
}
