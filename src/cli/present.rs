//! Shows results as plain lines, drawings, JSON or SVG, the same way for every command.

use std::collections::HashSet;
use std::io::ErrorKind;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use polycover::render::{self, Picture};
use polycover::{
    Board, Cell, CrossCheck, Error, Goal, Grid, Problem, Result, Solution, Status, Verified,
};

use super::pages::Pages;
use super::source::Case;
use super::{Exit, memory, output, record};

const DRAWING_BYTES_PER_CELL: usize = 100;

#[derive(clap::Args, Clone, Default)]
#[command(next_help_heading = "Output")]
pub struct Style {
    /// Draw each answer
    #[arg(long)]
    pub show: bool,
    /// Save the answers as a picture
    #[arg(long, value_name = "OUT")]
    pub svg: Option<PathBuf>,
    /// Put N pictures in each SVG file, and number the files after the first [default: 1000]
    #[arg(long, value_name = "N", requires = "svg")]
    pub per_page: Option<NonZeroUsize>,
    /// Print a JSON object per line
    #[arg(long, conflicts_with = "show")]
    pub json: bool,
}

/// Standard output, whose reader may leave early, as `head` does.
pub struct Printer {
    /// Whether the run has more to give than its text. If not, a closed pipe ends it.
    outlives_reader: bool,
    is_closed: bool,
}

impl Printer {
    pub fn new(outlives_reader: bool) -> Self {
        Self { outlives_reader, is_closed: false }
    }

    pub fn print(&mut self, text: &str) -> Result<()> {
        self.print_with(|| text)
    }

    /// Makes the text only if someone may read it.
    pub fn print_with<T: AsRef<str>>(&mut self, text: impl FnOnce() -> T) -> Result<()> {
        if self.is_closed {
            return Ok(());
        }
        match output::print(text().as_ref()) {
            Err(Error::Io { source, .. })
                if self.outlives_reader && source.kind() == ErrorKind::BrokenPipe =>
            {
                self.is_closed = true;
                Ok(())
            }
            other => other,
        }
    }
}

pub struct Presenter<'a> {
    pub style: &'a Style,
    pub printer: Printer,
    /// Whether the formula behind the answer was extended, where the answer came from one.
    pub extended: Option<bool>,
    pages: Option<Pages>,
    colours_seen: HashSet<String>,
    exit: Exit,
}

impl<'a> Presenter<'a> {
    pub fn new(style: &'a Style) -> Result<Self> {
        let pages = style.svg.as_ref().map(|path| Pages::open(path, style.per_page)).transpose()?;
        let printer = Printer::new(style.svg.as_ref().is_some_and(|path| path != Path::new("-")));
        Ok(Self {
            style,
            printer,
            extended: None,
            pages,
            colours_seen: HashSet::new(),
            exit: Exit::Answered,
        })
    }

    /// Goes on after a closed pipe, for the sake of files that someone else writes.
    pub fn outlive_reader(&mut self) {
        self.printer.outlives_reader = true;
    }

    /// Whether anything still takes answers.
    pub fn has_audience(&self) -> bool {
        !self.printer.is_closed || self.pages.as_ref().is_some_and(|pages| !pages.is_full())
    }

    pub fn solution(&mut self, case: &Case, solution: &Solution) -> Result<()> {
        let (number, problem) = (case.number, &case.problem);
        let verdict = verdict(problem, solution);
        let is_term =
            solution.status == Status::Optimal && solution.cross_check != CrossCheck::Disagreed;
        self.printer.print_with(|| match self.style.json {
            true => record::line(&record::Solved::new(case, solution, self.extended)),
            false => row(case, &verdict, is_term),
        })?;
        if let Some(packing) = &solution.packing {
            if self.style.show {
                check_room_to_draw(problem)?;
                self.printer.print_with(|| drawing(problem, packing) + "\n")?;
            }
            let among =
                solution.symmetry.map_or(String::new(), |kind| format!(", with {kind} symmetry"));
            self.answer(&format!("{}: {verdict}{among}", title(case)), problem, packing)?;
        }
        if let Some(reason) = solution.reason.as_ref().filter(|_| !self.style.json) {
            output::note(format_args!("case {number}: {reason}"));
        }
        memory::explain(number, solution.lacked_memory);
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

    /// Adds an answer to the SVG file, if there is one.
    pub fn answer(&mut self, caption: &str, problem: &Problem, answer: &Verified) -> Result<()> {
        self.warn_of_colours(problem);
        let table = if let Problem::Holes(holes) = problem { cells_of(holes.table()) } else { 0 };
        let cells = problem.board().map_or(answer.placements().len(), cells_of) + table;
        self.picture(cells, || Picture::answer(caption, problem, answer))
    }

    fn warn_of_colours(&mut self, problem: &Problem) {
        let Problem::Board(puzzle) = problem else { return };
        for piece in puzzle.pieces() {
            if let Some(colour) = &piece.colour
                && self.colours_seen.insert(colour.clone())
                && !render::is_colour(colour)
            {
                let [name, colour] = [&piece.name, colour].map(|text| render::visible(text));
                output::note(format_args!(
                    "warning: piece `{name}` gets another colour, since `{colour}` is none such as \
                     `teal` or `#c33`"
                ));
            }
        }
    }

    /// Shows the weights behind a bound.
    pub fn weights(
        &mut self,
        problem: &Problem,
        caption: &str,
        weights: &[(Cell, i64)],
    ) -> Result<()> {
        let Some(board) = problem.board() else { return Ok(()) };
        let grid = if let Problem::Board(puzzle) = problem { puzzle.grid() } else { Grid::Square };
        self.picture(cells_of(board), || Picture::weights_on(caption, grid, board, weights))?;
        if !self.style.show {
            return Ok(());
        }
        self.printer.print_with(|| {
            format!("{caption}\n{}\n", render::weights_text_on(grid, board, weights))
        })
    }

    /// Adds a picture of so many cells to the SVG file, if there is one and it has room.
    fn picture(&mut self, cells: usize, draw: impl FnOnce() -> Picture) -> Result<()> {
        self.pages.as_mut().map_or(Ok(()), |pages| pages.add(cells, draw))
    }

    pub fn end_with(&mut self, exit: Exit) {
        self.exit = self.exit.max(exit);
    }

    pub fn finish(self) -> Result<Exit> {
        self.pages.map_or(Ok(()), Pages::finish)?;
        Ok(self.exit)
    }
}

fn cells_of(board: &Board) -> usize {
    board.extent().iter().product()
}

/// What a caption calls the case.
pub fn title(case: &Case) -> String {
    match (&case.label, case.size) {
        (Some(label), Some(size)) if *label == size.to_string() => format!("N = {size}"),
        (Some(label), _) => render::visible(label),
        (None, _) => format!("Case {}", case.number),
    }
}

/// A line of plain output, under its label if it is one of a family. The rows of a range of sizes
/// make a b-file, so there one that is no proved number is a comment.
pub fn row(case: &Case, text: &str, is_term: bool) -> String {
    let comment = if case.size.is_some() && !is_term { "# " } else { "" };
    match case.label.as_ref().filter(|_| case.in_family) {
        Some(label) => format!("{comment}{} {text}\n", render::visible(label)),
        None => format!("{text}\n"),
    }
}

/// The plain line: the value as the judges expect it, or what stands in its place.
pub fn verdict(problem: &Problem, solution: &Solution) -> String {
    let is_tiling = problem.board().is_some() && problem.goal().needs_tiling();
    match (solution.status, solution.value(), solution.bound()) {
        (Status::Optimal, Some(value), _) => value.to_string(),
        (Status::Feasible, Some(value), Some(bound)) if problem.goal() == Goal::Fewest => {
            format!("{value} (at least {bound})")
        }
        (Status::Feasible, Some(value), Some(bound)) => format!("{value}..{bound}"),
        (Status::Infeasible, ..) => if is_tiling { "no tiling" } else { "no solution" }.into(),
        _ => "unknown".into(),
    }
}

pub fn check_room_to_draw(problem: &Problem) -> Result<()> {
    memory::check(DRAWING_BYTES_PER_CELL * problem.board().map_or(0, cells_of), "the drawing")
}

pub fn drawing(problem: &Problem, answer: &Verified) -> String {
    render::full_text(problem, answer, output::has_colour())
}

/// One side of a disagreement.
pub fn exhibit(name: &str, problem: &Problem, answer: Option<&Verified>) -> String {
    const MOST_CELLS_DRAWN: usize = 400;
    let size = |answer: &Verified| problem.board().map_or(answer.placements().len(), cells_of);
    match answer {
        Some(answer) if size(answer) > MOST_CELLS_DRAWN => format!("{name}: {}\n", answer.value()),
        Some(answer) => {
            format!("{name}: {}\n{}", answer.value(), render::text(problem, answer, false))
        }
        None => format!("{name}: no solution\n"),
    }
}
