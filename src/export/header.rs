//! The comments at the top of every export: how it was made, and what its variables mean.
//!
//! Each is a key and a value. Names and the problem's text are JSON strings, so they stay text.

use std::io::{self, Write};

use serde_json::json;

use super::{Request, Target};
use crate::error::{Error, InputError, Result};
use crate::input;
use crate::puzzle::{Cell, Placement, Problem};

const VERSION: u32 = 1;
const MAGIC: &str = "polycover export";
/// Some readers of the LP format limit the length of a line.
const CHUNK_CHARS: usize = 100;

pub(super) struct Header {
    pub(super) target: Target,
    pub(super) case: usize,
    pub(super) question: String,
    pub(super) at_least: Option<u64>,
    /// The share of the cubes that the file holds, and the number of shares.
    pub(super) share: Option<(usize, usize)>,
    pub(super) problem: Problem,
    /// What the first variables stand for.
    pub(super) placements: Vec<Placement>,
    pub(super) variables: usize,
    /// Whether every solution has a model.
    pub(super) keeps_all: bool,
    settings: String,
    problem_text: String,
}

impl Header {
    pub(super) fn new(
        problem: &Problem,
        request: &Request,
        at_least: Option<u64>,
        question: String,
    ) -> Result<Self> {
        Ok(Self {
            target: request.target,
            case: request.case,
            question,
            at_least,
            share: None,
            problem: problem.clone(),
            placements: Vec::new(),
            variables: 0,
            keeps_all: true,
            settings: request.settings.to_string(),
            problem_text: input::write(std::slice::from_ref(problem))?.1,
        })
    }

    /// `mark` starts a comment.
    pub(super) fn write(&self, mark: &str, out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, "{mark} {MAGIC} {VERSION}")?;
        writeln!(out, "{mark} version {}", env!("CARGO_PKG_VERSION"))?;
        writeln!(out, "{mark} format {}", self.target)?;
        writeln!(out, "{mark} case {}", self.case)?;
        writeln!(out, "{mark} question {}", self.question)?;
        if let Some(value) = self.at_least {
            writeln!(out, "{mark} at-least {value}")?;
        }
        if self.target == Target::Dlx {
            return Ok(());
        }
        if let Some((number, count)) = self.share {
            writeln!(out, "{mark} share {number}/{count}")?;
        }
        writeln!(out, "{mark} settings {}", self.settings)?;
        for line in self.problem_text.split_inclusive('\n') {
            for chunk in line.chars().collect::<Vec<_>>().chunks(CHUNK_CHARS) {
                writeln!(out, "{mark} problem {}", json!(String::from_iter(chunk)))?;
            }
        }
        writeln!(out, "{mark} variables {}", self.variables)?;
        writeln!(out, "{mark} placements {}", self.placements.len())?;
        writeln!(out, "{mark} legend a placement is [variable, piece index, piece name, cells]")?;
        for (Placement { piece, cells }, variable) in self.placements.iter().zip(1..) {
            let name = match &self.problem {
                Problem::Board(puzzle) => puzzle.pieces()[*piece].name.clone(),
                _ => (piece + 1).to_string(),
            };
            let board = self.problem.board();
            let cells: Vec<_> =
                cells.iter().filter_map(|&cell| Some(board?.coordinates(cell))).collect();
            writeln!(out, "{mark} placement {}", json!([variable, piece, name, cells]))?;
        }
        Ok(())
    }

    pub(super) fn read(text: &str) -> Result<Self> {
        let comments = text.lines().zip(1..).filter_map(|(line, number)| {
            let (mark, rest) = line.trim().split_once(' ')?;
            ["c", "*", "\\", "|"].contains(&mark).then_some((rest, number))
        });
        let mut comments = comments.skip_while(|(comment, _)| !comment.starts_with(MAGIC));
        let not_ours = || InputError::whole("it lacks the header that `polycover export` writes");
        let (first, line) = comments.next().ok_or_else(not_ours)?;
        if first[MAGIC.len()..].trim() != VERSION.to_string() {
            return Err(
                InputError::at_line(line, format!("`{first}` needs a newer polycover")).into()
            );
        }
        let mut fields = Fields::default();
        for (comment, line) in comments {
            let (key, value) = comment.split_once(' ').unwrap_or((comment, ""));
            let damaged = || InputError::at_line(line, format!("the header's `{key}` is damaged"));
            fields.take(key, value).ok_or_else(damaged)?;
        }
        fields.into_header()
    }
}

#[derive(Default)]
struct Fields {
    target: Option<Target>,
    case: usize,
    at_least: Option<u64>,
    share: Option<(usize, usize)>,
    problem_text: String,
    variables: usize,
    placement_count: Option<usize>,
    placements: Vec<Placement>,
}

impl Fields {
    fn take(&mut self, key: &str, value: &str) -> Option<()> {
        match key {
            "format" => self.target = Some(value.parse().ok()?),
            "case" => self.case = value.parse().ok()?,
            "at-least" => self.at_least = Some(value.parse().ok()?),
            "share" => {
                let (number, count) = value.split_once('/')?;
                self.share = Some((number.parse().ok()?, count.parse().ok()?));
            }
            "problem" => self.problem_text += &serde_json::from_str::<String>(value).ok()?,
            "variables" => {
                self.variables =
                    value.parse().ok().filter(|&n| n <= crate::cnf::Lit::MAX_VARIABLES)?;
            }
            "placements" => self.placement_count = Some(value.parse().ok()?),
            "placement" => {
                let (variable, piece, _, cells): (usize, usize, String, Vec<Vec<i32>>) =
                    serde_json::from_str(value).ok()?;
                let cells =
                    cells.iter().map(|axes| Cell::from_coordinates(axes)).collect::<Option<_>>()?;
                self.placements.push(Placement::new(piece, cells));
                (variable == self.placements.len() && variable <= self.variables).then_some(())?;
            }
            _ => {}
        }
        Some(())
    }

    fn into_header(self) -> Result<Header> {
        let damaged = |what: &str| Error::from(InputError::whole(format!("the header {what}")));
        let target = self.target.ok_or_else(|| damaged("names no format"))?;
        if matches!(target, Target::Dlx | Target::Lp) {
            return Err(Error::Unsupported(format!(
                "decode takes dimacs, icnf, wcnf, wcnf-old and opb exports, not {target}"
            )));
        }
        if self.placement_count != Some(self.placements.len()) {
            return Err(damaged("is cut off"));
        }
        let read = input::read(self.problem_text.as_bytes(), None);
        let cases =
            read.map_err(|fault| damaged(&format!("holds a damaged problem ({fault})")))?.cases;
        let Ok([problem]) = <[Problem; 1]>::try_from(cases) else {
            return Err(damaged("does not hold exactly one problem"));
        };
        let Self { case, at_least, share, placements, variables, problem_text, .. } = self;
        let (question, settings, keeps_all) = (String::new(), String::new(), false);
        Ok(Header {
            target,
            case,
            question,
            at_least,
            share,
            problem,
            placements,
            variables,
            keeps_all,
            settings,
            problem_text,
        })
    }
}
