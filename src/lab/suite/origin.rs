//! Where a suite's problem came from, as part of a file's name and as a shell command.

use std::path::Path;

use shell_words::{join, quote};

use super::{Plan, Question};
use crate::export::{Request, Target};
use crate::input::{self, Case};
use crate::lab::generate::Recipe;
use crate::puzzle::Problem;
use crate::support::Result;
use crate::support::packed::Packing;

const MAX_STEM_CHARS: usize = 60;

/// How problems were stated, for the names and commands of their formulas.
#[derive(Clone, Copy, Debug, Default)]
pub struct Statement<'a> {
    /// The input, if there is one.
    pub file: Option<&'a Path>,
    /// If the flags give the board: the names of the set and the pieces.
    pub pieces: Option<&'a [String]>,
    /// The program's flags that state or change the problems.
    pub flags: &'a [String],
    /// Whether the cases' titles name their files, as those of the benchmark set do.
    pub is_titled: bool,
}

pub(super) struct Origin<'a> {
    pub(super) problem: &'a Problem,
    pub(super) name: String,
    /// The case number that `export` will see.
    pub(super) case: usize,
    /// Ends in an `export` that reads the problem.
    command: String,
}

impl<'a> Origin<'a> {
    /// `digits` is the length of the last case's number.
    pub(super) fn given(source: Statement, case: &'a Case, digits: usize) -> Result<Self> {
        let Case { number, problem, label, .. } = case;
        let file = source.file.filter(|it| *it != "-" && !it.starts_with("/dev") && it.is_file());
        let named = file.and_then(Path::file_name).unwrap_or_default().to_string_lossy();
        let stem =
            source.pieces.map_or(named.split('.').take(1).collect(), |names| names.join("_"));
        let stem = stem.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
        let stem = Some(stem.trim_matches('_')).filter(|stem| !stem.is_empty()).unwrap_or("case");
        let size = match problem.board().map(|board| board.extent()) {
            Some([1, rows, columns]) => format!("-{rows}x{columns}"),
            Some([layers, rows, columns]) => format!("-{layers}x{rows}x{columns}"),
            None => String::new(),
        };
        let name = format!("{stem:.MAX_STEM_CHARS$}-{number:0digits$}{size}");
        let (name, flags) =
            (label.clone().filter(|_| source.is_titled).unwrap_or(name), join(source.flags));
        let (command, case) = match file.and_then(Path::to_str) {
            Some(path) => {
                let path = if path.starts_with('-') { format!("./{path}") } else { path.into() };
                (format!("polycover export {} --case {number} {flags}", quote(&path)), *number)
            }
            None if source.pieces.is_some() && case.in_family => {
                (format!("polycover export --case {number} {flags}"), *number)
            }
            None if source.pieces.is_some() => (format!("polycover export {flags}"), 1),
            // A pipe cannot be read again, so the command holds the problem.
            None => {
                let (format, text) = input::write(std::slice::from_ref(problem))?;
                let lines = join(text.lines());
                (format!("printf '%s\\n' {lines} | polycover export --format {format}"), 1)
            }
        };
        Ok(Self { problem, name, case, command: command.trim_end().into() })
    }

    /// `problem` is the first that `recipe` gives with `seed`.
    pub(super) fn drawn(
        problem: &'a Problem,
        recipe: &Recipe,
        seed: u64,
        pieces: &[String],
    ) -> Self {
        let Recipe { family, rows, columns, density, moves, goal, .. } = recipe;
        let mut command = format!("polycover generate {family} --board {rows}x{columns}");
        command += &format!(" --density {density} --moves {moves} --goal {goal} --seed {seed}");
        command.extend(recipe.block_cells.map(|cells| format!(" --cells {cells}")));
        command.extend(pieces.iter().map(|shape| format!(" --piece={}", quote(shape))));
        command += " | polycover export";
        Self { problem, name: format!("{family}-{rows}x{columns}-s{seed}"), case: 1, command }
    }

    /// The start of the hash keeps different encodings of one question apart.
    pub(super) fn file(&self, question: &Question, hash: &str, plan: &Plan) -> String {
        let packing =
            plan.packing.map_or("", |it| if matches!(it, Packing::Xz) { ".xz" } else { ".gz" });
        let (name, goal, extension) = (&self.name, self.problem.goal(), plan.format.extension());
        let value = question.at_least.or(question.best).map_or(String::new(), |it| it.to_string());
        let kind = match question {
            Question { count: Some(_), .. } => "count",
            Question { best: Some(_), .. } => "opt",
            Question { answer, .. } => answer.name(),
        };
        format!("{name}-{goal}{value}-{kind}-{hash:.8}.{extension}{packing}")
    }

    pub(super) fn command(&self, request: &Request, file: &str) -> String {
        let (goal, format) = (self.problem.goal(), request.target);
        let flag = if goal.minimises() { "--at-most" } else { "--at-least" };
        let floor = request.at_least.map(|value| format!(" {flag} {value}"));
        let asked = floor.or((format != Target::Dimacs).then(|| format!(" --to {format}")));
        let settings = request.effective_settings(goal);
        format!("{}{} {settings} -o {file}", self.command, asked.unwrap_or_default())
    }
}
