//! Shows results as plain lines, drawings, JSON or SVG, the same way for every command.

use std::collections::HashSet;
use std::io::ErrorKind;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use polycover::render::{self, Picture};
use polycover::{
    Board, Cell, CrossCheck, Error, Grid, Hint, Problem, Question, Record, Result, Solution,
    Status, Verified,
};

use super::pages::Pages;
use super::source::Case;
use super::words::{self, row, title};
use super::{Exit, memory, output, record};

const DRAWING_BYTES_PER_CELL: usize = 100;
/// A drawing that nobody asked for has at most this many cells, or options.
const SMALL_DRAWING: usize = 1600;
const SHORT_LIST: usize = 40;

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

#[derive(serde::Serialize)]
struct Solved<'a> {
    #[serde(flatten)]
    record: Record<'a, Solution>,
    #[serde(skip_serializing_if = "Option::is_none")]
    extended: Option<bool>,
}

pub struct Presenter<'a> {
    pub style: &'a Style,
    pub printer: Printer,
    /// Whether the formula behind the answer was extended, where the answer came from one.
    pub extended: Option<bool>,
    /// Whether a person is reading, and not a program.
    is_terminal: bool,
    draws_unasked: bool,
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
            is_terminal: false,
            draws_unasked: false,
            pages,
            colours_seen: HashSet::new(),
            exit: Exit::Answered,
        })
    }

    /// On a terminal, says what each number is, and draws the answer if there is but one case.
    pub fn address_a_person(&mut self, is_one_case: bool) {
        self.is_terminal = super::stdout::is_terminal() && !self.style.json;
        self.draws_unasked = self.is_terminal && is_one_case;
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
        let verdict = words::verdict(problem, solution);
        let is_term =
            solution.status == Status::Optimal && solution.cross_check != CrossCheck::Disagreed;
        self.printer.print_with(|| match self.style.json {
            true => record::line(&Solved {
                record: Record::new(solution).of(case),
                extended: self.extended,
            }),
            false if self.is_terminal => {
                let name = if case.in_family { title(case) + ": " } else { String::new() };
                format!("{name}{}\n", words::sentence(problem, solution))
            }
            false => row(case, &verdict, is_term),
        })?;
        if let Some(packing) = &solution.packing {
            self.draw_if_wanted(problem, packing)?;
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

    pub fn hint(&mut self, case: &Case, question: &Question, hint: &Hint) -> Result<()> {
        let (number, is_json) = (case.number, self.style.json);
        self.printer.print_with(|| match is_json {
            true => record::line(&Record::new(hint).of(case).asking(question)),
            false => row(case, &words::hint(&case.problem, question, hint), true),
        })?;
        if let Some((eased, picture)) = hint.picture(&case.problem)? {
            if !is_json {
                self.draw(&eased, &picture)?;
            }
            self.answer(&format!("{}: hint", title(case)), &eased, &picture)?;
        } else if self.style.show && hint.piece().is_some() {
            output::note(format_args!("note: case {number}: an option has no picture"));
        }
        if let Some(reason) = hint.reason.as_ref().filter(|_| !is_json) {
            output::note(format_args!("case {number}: {reason}"));
        }
        if !hint.certainty.is_final() {
            self.end_with(Exit::Stopped);
        }
        Ok(())
    }

    pub fn draw_if_wanted(&mut self, problem: &Problem, answer: &Verified) -> Result<()> {
        let is_small = problem.board().map_or(answer.placements().len() <= SHORT_LIST, |board| {
            cells_of(board) <= SMALL_DRAWING
        });
        let is_wanted = self.style.show || self.draws_unasked && is_small;
        if is_wanted { self.draw(problem, answer) } else { Ok(()) }
    }

    fn draw(&mut self, problem: &Problem, answer: &Verified) -> Result<()> {
        check_room_to_draw(problem)?;
        self.printer.print_with(|| drawing(problem, answer) + "\n")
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
