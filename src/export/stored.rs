//! A header, read back from comments or from the fields of a JSON model.

use std::borrow::Cow;

use itertools::Itertools;
use rustc_hash::FxHashSet;
use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::Target;
use super::header::{MAGIC, PLAIN, SHUFFLED};
use crate::input;
use crate::puzzle::{Cell, Placement, Problem};
use crate::sat::Lit;
use crate::sat::formats::json::VERSION;
use crate::support::{Error, InputError, Result};

/// What `decode` needs of a header.
#[derive(Default, Deserialize)]
pub(super) struct Stored {
    pub(super) case: usize,
    /// As a worth, like all values in the file.
    pub(super) at_least: Option<u64>,
    problem: String,
    options: Vec<Place>,
    #[serde(skip)]
    pub(super) variables: usize,
    /// The variable of each option, counted from 0. A JSON model has them in order.
    #[serde(skip)]
    numbers: Vec<usize>,
    /// How many were written. Version 0.1 did not record it.
    #[serde(skip)]
    pub(super) constraints: Option<u64>,
    #[serde(skip)]
    pub(super) share: Option<(usize, usize)>,
}

#[derive(Deserialize)]
struct Place {
    piece: usize,
    cells: Vec<Coordinates>,
}

/// Two on a flat board, and three on a solid one.
#[derive(Deserialize)]
struct Coordinates(i32, i32, #[serde(default)] Option<i32>);

impl Stored {
    pub(super) fn read(text: &str) -> Result<(Target, Problem, Self)> {
        let is_json = text.trim_start().starts_with('{');
        let (target, header) = if is_json { read_json(text) } else { read_comments(text) }?;
        let input = input::read(header.problem.as_bytes(), None);
        let input =
            input.map_err(|fault| damaged(&format!("holds a damaged problem ({fault})")))?;
        let problem = input.cases.into_iter().exactly_one();
        Ok((target, problem.map_err(|_| damaged("does not hold exactly one problem"))?, header))
    }

    /// Each with its variable, counted from 0.
    pub(super) fn placements(&self) -> impl Iterator<Item = (usize, Placement)> {
        let cell = |place: &Coordinates| match *place {
            Coordinates(row, column, None) => Cell::flat(row, column),
            Coordinates(layer, row, Some(column)) => Cell::new(layer, row, column),
        };
        let placement =
            move |it: &Place| Placement::new(it.piece, it.cells.iter().map(cell).collect());
        self.numbers.iter().copied().zip(self.options.iter().map(placement))
    }
}

fn read_json(text: &str) -> Result<(Target, Stored)> {
    #[derive(Deserialize)]
    struct Versioned {
        polycover_model: u64,
    }
    fn parse<T: DeserializeOwned>(text: &str) -> Result<T, InputError> {
        let fault = |why| InputError::whole(format!("it is no whole polycover model: {why}"));
        serde_json::from_str(text).map_err(fault)
    }
    match parse::<Versioned>(text)?.polycover_model {
        VERSION => {
            let header: Stored = parse(text)?;
            let variables = header.options.len();
            Ok((Target::Json, Stored { variables, numbers: (0..variables).collect(), ..header }))
        }
        other => Err(InputError::whole(format!("model {other} needs a newer polycover")).into()),
    }
}

fn read_comments(text: &str) -> Result<(Target, Stored)> {
    let mut comments = comments(text);
    let not_ours = || InputError::whole("it lacks the header that `polycover export` writes");
    let (first, line) = comments.next().ok_or_else(not_ours)?;
    let version = first[MAGIC.len()..].trim();
    if ![PLAIN, SHUFFLED].contains(&version) {
        return Err(InputError::at_line(line, format!("`{first}` needs a newer polycover")).into());
    }
    let (mut it, mut target, mut count) = (Stored::default(), None, None);
    let (mut seen, mut is_in_legend) = (FxHashSet::default(), false);
    for (comment, line) in comments {
        let (key, value) = comment.trim_end().split_once(' ').unwrap_or((comment.trim_end(), ""));
        is_in_legend |= key == "legend" || key == "placement";
        let mut take = || {
            match key {
                "placement" if count > Some(it.options.len()) => {
                    let (number, piece, _, cells): (usize, _, String, _) =
                        serde_json::from_str(value).ok()?;
                    let is_in_place = version == SHUFFLED || number == seen.len() + 1;
                    let is_new = (1..=it.variables).contains(&number) && seen.insert(number);
                    it.numbers.push((is_in_place && is_new).then(|| number - 1)?);
                    it.options.push(Place { piece, cells });
                }
                // What follows may be a user's own comments.
                _ if is_in_legend => {}
                "format" => target = Some(value.parse().ok()?),
                "case" => it.case = value.parse().ok()?,
                "at-least" => it.at_least = Some(value.parse().ok()?),
                "share" => {
                    let (number, count) = value.split_once('/')?;
                    it.share = Some((number.parse().ok()?, count.parse().ok()?));
                }
                "problem" => it.problem += &serde_json::from_str::<String>(value).ok()?,
                "variables" => {
                    it.variables = value.parse().ok().filter(|&n| n <= Lit::MAX_VARIABLES)?
                }
                "constraints" => it.constraints = Some(value.parse().ok()?),
                "placements" => count = Some(value.parse().ok()?),
                _ => {}
            }
            Some(())
        };
        take()
            .ok_or_else(|| InputError::at_line(line, format!("the header's `{key}` is damaged")))?;
    }
    match target.ok_or_else(|| damaged("names no format"))? {
        Target::Dlx => Err(Error::Unsupported("decode takes every export but dlx".into())),
        _ if count != Some(it.options.len()) => Err(damaged("is cut off")),
        target => Ok((target, it)),
    }
}

/// The comments from the header's first on, with their line numbers. A long one is joined again.
fn comments(text: &str) -> impl Iterator<Item = (Cow<'_, str>, usize)> {
    let comments = text.lines().zip(1..).filter_map(|(line, number)| {
        let (mark, rest) = line.trim_start().split_once(' ')?;
        ["c", "*", "\\", "|", "%"].contains(&mark).then_some((Cow::from(rest), number))
    });
    comments.skip_while(|(comment, _)| !comment.starts_with(MAGIC)).coalesce(|start, next| {
        match next.0.strip_prefix("+ ") {
            Some(more) => Ok(((start.0.into_owned() + more).into(), start.1)),
            None => Err((start, next)),
        }
    })
}

fn damaged(what: &str) -> Error {
    InputError::whole(format!("the header {what}")).into()
}
