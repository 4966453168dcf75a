//! The comments of every export: how it was made, and what its variables mean.
//!
//! Each is a key and a value. Names and the problem's text are JSON strings, so they stay text.
//! Placements are made as they are written, and kept on reading only if a model chooses them.

use std::io::{self, Write};

use super::{Request, Target, flags};
use crate::input;
use crate::puzzle::{Cell, Placement, Problem};
use crate::reduce::Reduction;
use crate::support::{Error, InputError, Result, Watch};

const VERSION: u32 = 1;
const MAGIC: &str = "polycover export";
const CHUNK_CHARS: usize = 100;
/// CPLEX reads lines of 560 characters, and its older versions of 510.
const MAX_LP_COMMENT_BYTES: usize = 500;

pub(super) struct Header {
    pub(super) target: Target,
    case: usize,
    pub(super) question: String,
    at_least: Option<u64>,
    /// The share of the cubes that the file holds, and the number of shares.
    pub(super) share: Option<(usize, usize)>,
    problem: Problem,
    whole: Reduction,
    /// The options of `whole` that the first variables stand for.
    pub(super) options: Vec<u32>,
    pub(super) variables: usize,
    settings: String,
    problem_text: String,
}

impl Header {
    pub(super) fn new(
        problem: &Problem,
        whole: Reduction,
        request: &Request,
        (at_least, question): (Option<u64>, String),
    ) -> Result<Self> {
        Ok(Self {
            target: request.target,
            case: request.case,
            question,
            at_least,
            share: None,
            problem: problem.clone(),
            whole,
            options: Vec::new(),
            variables: 0,
            settings: flags::recorded(request).to_string(),
            problem_text: input::write(std::slice::from_ref(problem))?.1,
        })
    }

    pub(super) fn placements(&self) -> impl Iterator<Item = Placement> {
        self.options.iter().map(|&option| self.whole.placement(option))
    }

    /// `mark` starts a comment.
    pub(super) fn write(&self, mark: &str, out: &mut dyn Write) -> io::Result<()> {
        self.write_summary(mark, out).and_then(|()| self.write_legend(mark, out))
    }

    /// The few short lines that say what the file is.
    pub(super) fn write_summary(&self, mark: &str, out: &mut dyn Write) -> io::Result<()> {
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
        writeln!(out, "{mark} settings {}", self.settings)
    }

    /// The problem and its placements, which may take any number of lines.
    pub(super) fn write_legend(&self, mark: &str, out: &mut dyn Write) -> io::Result<()> {
        use serde_json::to_string as json;
        for line in self.problem_text.split_inclusive('\n') {
            for chunk in line.chars().collect::<Vec<_>>().chunks(CHUNK_CHARS) {
                self.write_field(mark, "problem", &json(&String::from_iter(chunk))?, out)?;
            }
        }
        writeln!(out, "{mark} variables {}", self.variables)?;
        writeln!(out, "{mark} placements {}", self.options.len())?;
        writeln!(out, "{mark} legend a placement is [variable, piece index, piece name, cells]")?;
        for (Placement { piece, cells }, variable) in self.placements().zip(1_u64..) {
            let name = match &self.problem {
                Problem::Board(puzzle) => puzzle.pieces()[piece].name.clone(),
                _ => (piece + 1).to_string(),
            };
            let board = self.problem.board();
            let cells: Vec<_> =
                cells.iter().filter_map(|&cell| Some(board?.coordinates(cell))).collect();
            self.write_field(mark, "placement", &json(&(variable, piece, name, cells))?, out)?;
        }
        Ok(())
    }

    /// In the LP format, a long value goes on in lines with the key `+`.
    fn write_field(
        &self,
        mark: &str,
        mut key: &str,
        mut value: &str,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        while self.target == Target::Lp && key.len() + value.len() > MAX_LP_COMMENT_BYTES {
            let room = MAX_LP_COMMENT_BYTES - key.len();
            let end = (0..=room).rfind(|&end| value.is_char_boundary(end)).unwrap_or(0);
            writeln!(out, "{mark} {key} {}", &value[..end])?;
            (key, value) = ("+", &value[end..]);
        }
        writeln!(out, "{mark} {key} {value}")
    }
}

/// What `decode` needs of a header.
pub(super) struct Stored {
    pub(super) target: Target,
    pub(super) case: usize,
    pub(super) at_least: Option<u64>,
    pub(super) share: Option<(usize, usize)>,
    pub(super) problem: Problem,
    pub(super) variables: usize,
    /// How many of the first variables are placements.
    pub(super) placements: usize,
}

impl Stored {
    /// Reads as far as the first placement.
    pub(super) fn read(text: &str) -> Result<Self> {
        let mut comments = comments(text);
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
            fields.take(key, value).ok_or_else(|| damaged_field(key, line))?;
            if let Some(target @ (Target::Dlx | Target::Lp)) = fields.target {
                return Err(Error::Unsupported(format!(
                    "decode takes dimacs, icnf, wcnf, wcnf-old and opb exports, not {target}"
                )));
            } else if key == "placement" {
                break;
            }
        }
        fields.into_stored()
    }

    /// Checks every placement in `text`, and returns those whose variable is true in `values`.
    pub(super) fn chosen(
        &self,
        text: &str,
        values: &[Option<bool>],
        watch: &Watch,
    ) -> Result<Vec<Placement>> {
        let (mut chosen, mut count) = (Vec::new(), 0);
        for (comment, line) in comments(text) {
            let Some(value) = comment.strip_prefix("placement ") else { continue };
            watch.check_at(count)?;
            count += 1;
            let read = placement(value, count).filter(|_| count <= self.variables);
            let read = read.ok_or_else(|| damaged_field("placement", line))?;
            chosen.extend((values.get(count - 1) == Some(&Some(true))).then_some(read));
        }
        if count == self.placements { Ok(chosen) } else { Err(damaged("is cut off")) }
    }
}

/// The comments from the header's first on, with their line numbers.
fn comments(text: &str) -> impl Iterator<Item = (&str, usize)> {
    let comments = text.lines().zip(1..).filter_map(|(line, number)| {
        let (mark, rest) = line.trim().split_once(' ')?;
        ["c", "*", "\\", "|"].contains(&mark).then_some((rest, number))
    });
    comments.skip_while(|(comment, _)| !comment.starts_with(MAGIC))
}

fn placement(json: &str, expected: usize) -> Option<Placement> {
    let (variable, piece, _, cells): (usize, usize, String, Vec<Vec<i32>>) =
        serde_json::from_str(json).ok()?;
    let cells = cells.iter().map(|axes| Cell::from_coordinates(axes)).collect::<Option<_>>()?;
    (variable == expected).then(|| Placement::new(piece, cells))
}

fn damaged(what: &str) -> Error {
    InputError::whole(format!("the header {what}")).into()
}

fn damaged_field(key: &str, line: usize) -> InputError {
    InputError::at_line(line, format!("the header's `{key}` is damaged"))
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
                    value.parse().ok().filter(|&n| n <= crate::sat::Lit::MAX_VARIABLES)?;
            }
            "placements" => self.placement_count = Some(value.parse().ok()?),
            _ => {}
        }
        Some(())
    }

    fn into_stored(self) -> Result<Stored> {
        let target = self.target.ok_or_else(|| damaged("names no format"))?;
        let placements = self.placement_count.ok_or_else(|| damaged("is cut off"))?;
        let read = input::read(self.problem_text.as_bytes(), None);
        let cases =
            read.map_err(|fault| damaged(&format!("holds a damaged problem ({fault})")))?.cases;
        let Ok([problem]) = <[Problem; 1]>::try_from(cases) else {
            return Err(damaged("does not hold exactly one problem"));
        };
        let Self { case, at_least, share, variables, .. } = self;
        Ok(Stored { target, case, at_least, share, problem, variables, placements })
    }
}
