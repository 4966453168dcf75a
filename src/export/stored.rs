//! A header, read back.

use std::borrow::{Borrow, Cow};
use std::str::FromStr;

use itertools::Itertools;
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
pub(super) struct Stored {
    pub(super) target: Target,
    pub(super) case: usize,
    /// As a worth, like all values in the file.
    pub(super) at_least: Option<u64>,
    pub(super) share: Option<(usize, usize)>,
    pub(super) problem: Problem,
    pub(super) variables: usize,
    /// How many were written. Version 0.1 did not record it.
    pub(super) constraints: Option<u64>,
    /// Each with its variable, counted from 0.
    pub(super) placements: Vec<(usize, Placement)>,
}

/// With its line.
type Comment<'a> = (Cow<'a, str>, usize);

impl Stored {
    pub(super) fn read(text: &str) -> Result<Self> {
        if text.trim_start().starts_with('{') {
            return Self::read_json(text);
        }
        let mut comments = comments(text).peekable();
        let not_ours = || InputError::whole("it lacks the header that `polycover export` writes");
        let (first, line) = comments.next().ok_or_else(not_ours)?;
        let version = first[MAGIC.len()..].trim();
        if ![PLAIN, SHUFFLED].contains(&version) {
            return Err(
                InputError::at_line(line, format!("`{first}` needs a newer polycover")).into()
            );
        }
        let is_field =
            |it: &Comment| !matches!(it.0.split(' ').next(), Some("legend" | "placement"));
        let fields = &comments.peeking_take_while(is_field).collect_vec();
        let target = field(fields, "format")?.ok_or_else(|| damaged("names no format"))?;
        if target == Target::Dlx {
            return Err(Error::Unsupported("decode takes every export but dlx".into()));
        }
        let count = field(fields, "placements")?.ok_or_else(|| damaged("is cut off"))?;
        let fits = |text: &str| text.parse().ok().filter(|&it| it <= Lit::MAX_VARIABLES);
        let variables = values(fields, "variables", fits).try_fold(0, |_, it| it)?;
        let mut seen = rustc_hash::FxHashSet::default();
        let placement = |json: &str| {
            let (number, piece, _, Cells(cells)): (usize, _, String, _) =
                serde_json::from_str(json).ok()?;
            let variable = number.checked_sub(1).filter(|&it| it < variables)?;
            let is_in_place =
                (version == SHUFFLED || variable == seen.len()) && seen.insert(variable);
            is_in_place.then(|| (variable, Placement::new(piece, cells)))
        };
        let placements: Vec<_> =
            values(comments, "placement", placement).take(count).try_collect()?;
        if placements.len() < count {
            return Err(damaged("is cut off"));
        }
        let share = |text: &str| {
            text.split_once('/').and_then(|(own, all)| own.parse().ok().zip(all.parse().ok()))
        };
        let chunks = values(fields, "problem", |json| serde_json::from_str::<String>(json).ok());
        Ok(Self {
            target,
            case: field(fields, "case")?.unwrap_or(0),
            at_least: field(fields, "at-least")?,
            share: values(fields, "share", share).process_results(|all| all.last())?,
            problem: problem(&chunks.collect::<Result<String>>()?)?,
            variables,
            constraints: field(fields, "constraints")?,
            placements,
        })
    }

    fn read_json(text: &str) -> Result<Self> {
        #[derive(Deserialize)]
        struct Versioned {
            polycover_model: u64,
        }
        #[derive(Deserialize)]
        struct Model {
            case: usize,
            at_least: Option<u64>,
            problem: String,
            options: Vec<Place>,
        }
        let version = parse_model::<Versioned>(text)?.polycover_model;
        if version != VERSION {
            return Err(
                InputError::whole(format!("model {version} needs a newer polycover")).into()
            );
        }
        let Model { case, at_least, problem: statement, options } = parse_model(text)?;
        Ok(Self {
            target: Target::Json,
            case,
            at_least,
            share: None,
            problem: problem(&statement)?,
            variables: options.len(),
            constraints: None,
            placements: options
                .into_iter()
                .map(|it| Placement::new(it.piece, it.cells.0))
                .enumerate()
                .collect(),
        })
    }
}

#[derive(Deserialize)]
struct Place {
    piece: usize,
    cells: Cells,
}

#[derive(Deserialize)]
#[serde(try_from = "Vec<Vec<i32>>")]
struct Cells(Vec<Cell>);

impl TryFrom<Vec<Vec<i32>>> for Cells {
    type Error = &'static str;

    fn try_from(cells: Vec<Vec<i32>>) -> Result<Self, Self::Error> {
        let cells: Option<_> = cells.iter().map(|axes| Cell::from_coordinates(axes)).collect();
        cells.map(Self).ok_or("a cell has 2 or 3 coordinates")
    }
}

fn parse_model<T: DeserializeOwned>(text: &str) -> Result<T> {
    let fault = |why| InputError::whole(format!("it is no whole polycover model: {why}")).into();
    serde_json::from_str(text).map_err(fault)
}

/// The comments from the header's first on. A long one is joined again.
fn comments(text: &str) -> impl Iterator<Item = Comment<'_>> {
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

/// The value of each comment with that key.
fn values<'a, T>(
    comments: impl IntoIterator<Item: Borrow<Comment<'a>>>,
    key: &str,
    mut parse: impl FnMut(&str) -> Option<T>,
) -> impl Iterator<Item = Result<T>> {
    comments.into_iter().filter_map(move |comment| {
        let (text, line) = comment.borrow();
        let (own, value) = text.split_once(' ').unwrap_or((text, ""));
        let fault =
            || InputError::at_line(*line, format!("the header's `{key}` is damaged")).into();
        (own == key).then(|| parse(value.trim_end()).ok_or_else(fault))
    })
}

/// The last value with that key.
fn field<T: FromStr>(fields: &[Comment], key: &str) -> Result<Option<T>> {
    values(fields, key, |text| text.parse().ok()).process_results(|all| all.last())
}

fn problem(text: &str) -> Result<Problem> {
    let input = input::read(text.as_bytes(), None);
    let cases =
        input.map_err(|fault| damaged(&format!("holds a damaged problem ({fault})")))?.cases;
    cases.into_iter().exactly_one().map_err(|_| damaged("does not hold exactly one problem"))
}

fn damaged(what: &str) -> Error {
    InputError::whole(format!("the header {what}")).into()
}
