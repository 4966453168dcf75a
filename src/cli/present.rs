//! Shows results as plain lines, drawings, JSON or SVG, the same way for every command.

use std::path::PathBuf;

use polycover::render::{self, Picture};
use polycover::{CrossCheck, Goal, Problem, Result, Solution, Status, Verified};

use super::Exit;
use super::output::{self, OutputFile};
use super::record;
use super::source::Case;

#[derive(clap::Args, Clone, Default)]
#[command(next_help_heading = "Output")]
pub struct Style {
    /// Draw each answer
    #[arg(long)]
    pub show: bool,
    /// Save the answers as a picture
    #[arg(long, value_name = "OUT")]
    pub svg: Option<PathBuf>,
    /// Print a JSON object per line
    #[arg(long, conflicts_with = "show")]
    pub json: bool,
}

pub struct Presenter<'a> {
    pub style: &'a Style,
    sheet: Option<(OutputFile, Vec<Picture>)>,
    exit: Exit,
}

impl<'a> Presenter<'a> {
    pub fn new(style: &'a Style) -> Result<Self> {
        let sheet = OutputFile::open_if(style.svg.as_ref())?.map(|file| (file, Vec::new()));
        Ok(Self { style, sheet, exit: Exit::Answered })
    }

    pub fn solution(&mut self, case: &Case, solution: &Solution) -> Result<()> {
        let (number, problem) = (case.number, &case.problem);
        let verdict = verdict(problem, solution);
        let mut text = match self.style.json {
            true => record::line(&record::Solved::new(number, problem, solution)),
            false => format!("{verdict}\n"),
        };
        if let Some(packing) = &solution.packing {
            if self.style.show {
                text += &(drawing(problem, packing) + "\n");
            }
            self.picture(|| {
                Picture::answer(&format!("Case {number}: {verdict}"), problem, packing)
            });
        }
        output::print(&text)?;
        if let Some(reason) = solution.reason.as_ref().filter(|_| !self.style.json) {
            output::note(format_args!("case {number}: {reason}"));
        }
        if !solution.status.is_final() {
            self.end_with(Exit::Stopped);
        }
        if solution.cross_check == CrossCheck::Disagreed {
            self.end_with(Exit::Failed);
            output::note(format_args!("error: case {number}: the reference disagrees"));
            output::note(exhibit(solution.engine, problem, solution.packing.as_ref()));
            output::note(exhibit("reference", problem, solution.reference_packing.as_ref()));
        }
        Ok(())
    }

    /// Adds to the SVG file, if there is one.
    pub fn picture(&mut self, draw: impl FnOnce() -> Picture) {
        if let Some((_, pictures)) = &mut self.sheet {
            pictures.push(draw());
        }
    }

    pub fn end_with(&mut self, exit: Exit) {
        self.exit = self.exit.max(exit);
    }

    pub fn finish(self) -> Result<Exit> {
        match self.sheet {
            Some((_, pictures)) if pictures.is_empty() => {
                output::note("there is nothing to draw, so no picture was saved");
            }
            Some((file, pictures)) => file.write(&render::svg(&pictures))?,
            None => {}
        }
        Ok(self.exit)
    }
}

/// The plain line: the value as the judges expect it, or what stands in its place.
pub fn verdict(problem: &Problem, solution: &Solution) -> String {
    let is_tiling = problem.board().is_some() && problem.goal() == Goal::Tile;
    match (solution.status, solution.value(), solution.upper_bound) {
        (Status::Optimal, Some(value), _) => value.to_string(),
        (Status::Feasible, Some(value), Some(bound)) => format!("{value}..{bound}"),
        (Status::Infeasible, ..) => if is_tiling { "no tiling" } else { "no solution" }.into(),
        _ => "unknown".into(),
    }
}

pub fn drawing(problem: &Problem, answer: &Verified) -> String {
    render::text(problem, answer, output::has_colour())
}

/// One side of a disagreement.
pub fn exhibit(name: &str, problem: &Problem, answer: Option<&Verified>) -> String {
    match answer {
        Some(answer) => {
            format!("{name}: {}\n{}", answer.value(), render::text(problem, answer, false))
        }
        None => format!("{name}: no solution\n"),
    }
}
