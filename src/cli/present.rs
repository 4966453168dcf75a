//! Shows results as plain lines, drawings, JSON or SVG, the same way for every command.

use std::collections::HashSet;
use std::io::ErrorKind;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use polycover::input::{Notes, Outcome};
use polycover::render::{self, Picture};
use polycover::{
    Board, Cell, CrossCheck, Error, Grid, Problem, Record, Result, Solution, Status, Verified,
};
use serde::Serialize;

use super::pages::Pages;
use super::source::Case;
use super::words::{self, row, title};
use super::{Exit, memory, notes, output, record, stdout};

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
#[derive(Default)]
pub struct Printer {
    /// Whether the run has more to give than its text. If not, a closed pipe ends it.
    pub outlives_reader: bool,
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
        let printed = output::print(text().as_ref());
        self.is_closed = self.outlives_reader
            && matches!(&printed, Err(Error::Io { source, .. }) if source.kind() == ErrorKind::BrokenPipe);
        if self.is_closed { Ok(()) } else { printed }
    }
}

#[derive(Serialize)]
struct Solved<'a> {
    #[serde(flatten)]
    record: Record<'a, Solution>,
    #[serde(skip_serializing_if = "Option::is_none")]
    extended: Option<bool>,
}

#[derive(Default)]
pub struct Presenter {
    pub style: Style,
    pub printer: Printer,
    /// Whether the formula behind the answer was extended, where the answer came from one.
    pub extended: Option<bool>,
    /// On right answers that could mislead.
    pub notes: Option<Notes>,
    /// Whether a person is reading, and not a program.
    is_terminal: bool,
    draws_unasked: bool,
    pages: Option<Pages>,
    colours_seen: HashSet<String>,
    /// What was taken on a solver's word, which is said once at the end.
    caveat: Option<&'static str>,
    exit: Exit,
}

impl Presenter {
    pub fn new(style: &Style) -> Result<Self> {
        let pages = style.svg.as_ref().map(|path| Pages::open(path, style.per_page)).transpose()?;
        let printer = Printer::new(style.svg.as_ref().is_some_and(|path| path != Path::new("-")));
        Ok(Self { style: style.clone(), printer, pages, ..Self::default() })
    }

    /// On a terminal, says what each number is, and draws the answer if there is but one case.
    pub fn address_a_person(&mut self, is_one_case: bool) {
        self.is_terminal = stdout::is_terminal() && !self.style.json;
        self.draws_unasked = self.is_terminal && is_one_case;
    }

    /// Whether anything still takes answers.
    pub fn has_audience(&self) -> bool {
        !self.printer.is_closed || self.pages.as_ref().is_some_and(|pages| !pages.is_full())
    }

    /// Prints a result in the form that was asked for.
    pub fn print(&mut self, record: impl Serialize, text: impl FnOnce() -> String) -> Result<()> {
        self.printer.print_with(|| if self.style.json { record::line(&record) } else { text() })
    }

    /// Says what a record has in a field, unless records are printed.
    pub fn tell(&self, case: &Case, news: Option<impl std::fmt::Display>) {
        news.filter(|_| !self.style.json).into_iter().for_each(|news| notes::on(case, news));
    }

    /// To be called once the answer to `case` is printed.
    pub fn review<'a>(&mut self, case: &Case, result: impl Into<Outcome<'a>>) {
        let note = self.notes.as_mut().and_then(|it| it.after(&case.problem, result.into()));
        note.into_iter().for_each(|note| notes::remark(case, note));
    }

    pub fn solution(&mut self, case: &Case, solution: &Solution) -> Result<()> {
        let (problem, is_terminal) = (&case.problem, self.is_terminal);
        let verdict = words::verdict(problem, solution);
        let is_refuted = solution.cross_check == CrossCheck::Disagreed;
        let record = Solved { record: Record::new(solution).of(case), extended: self.extended };
        self.print(record, || match is_terminal {
            true if case.in_family => {
                format!("{}: {}", title(case), words::sentence(problem, solution))
            }
            true => words::sentence(problem, solution),
            false => row(case, &verdict, solution.status == Status::Optimal && !is_refuted),
        })?;
        if let Some(packing) = &solution.packing {
            self.draw_if_wanted(problem, packing)?;
            let among =
                solution.symmetry.map_or(String::new(), |kind| format!(", with {kind} symmetry"));
            self.answer(&format!("{}: {verdict}{among}", title(case)), problem, packing)?;
        }
        self.tell(case, solution.reason.as_ref());
        notes::memory(case, solution.lacked_memory);
        self.stopped_if(!solution.status.is_final());
        if is_refuted {
            self.refuted(case);
            output::note(exhibit(solution.engine, problem, solution.packing.as_ref()));
            output::note(exhibit("reference", problem, solution.reference_packing.as_ref()));
        }
        Ok(())
    }

    pub fn draw_if_wanted(&mut self, problem: &Problem, answer: &Verified) -> Result<()> {
        let most = if problem.board().is_some() { SMALL_DRAWING } else { SHORT_LIST };
        let is_wanted = self.style.show || self.draws_unasked && size(problem, answer) <= most;
        if is_wanted { self.draw(problem, answer) } else { Ok(()) }
    }

    pub fn draw(&mut self, problem: &Problem, answer: &Verified) -> Result<()> {
        check_room_to_draw(problem)?;
        self.printer.print_with(|| drawing(problem, answer) + "\n")
    }

    /// Adds an answer to the SVG file, if there is one.
    pub fn answer(&mut self, caption: &str, problem: &Problem, answer: &Verified) -> Result<()> {
        self.warn_of_colours(problem);
        let table = if let Problem::Holes(holes) = problem { cells_of(holes.table()) } else { 0 };
        self.picture(size(problem, answer) + table, || Picture::answer(caption, problem, answer))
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

    pub fn stopped_if(&mut self, was_stopped: bool) {
        self.exit = self.exit.max(if was_stopped { Exit::Stopped } else { Exit::Answered });
    }

    pub fn refuted(&mut self, case: &Case) {
        self.exit = Exit::Failed;
        output::note(format_args!("error: case {}: the reference disagrees", case.number));
    }

    pub fn caveat_if(&mut self, rests_on_solver: bool, caveat: &'static str) {
        self.caveat = self.caveat.or(rests_on_solver.then_some(caveat));
    }

    pub fn finish(self) -> Result<Exit> {
        self.caveat.into_iter().for_each(|caveat| output::note(format_args!("note: {caveat}")));
        self.pages.map_or(Ok(()), Pages::finish)?;
        Ok(self.exit)
    }
}

fn cells_of(board: &Board) -> usize {
    board.extent().iter().product()
}

/// The cells of a drawing, or its options.
fn size(problem: &Problem, answer: &Verified) -> usize {
    problem.board().map_or(answer.placements().len(), cells_of)
}

pub fn check_room_to_draw(problem: &Problem) -> Result<()> {
    memory::check(DRAWING_BYTES_PER_CELL * problem.board().map_or(0, cells_of), "the drawing")
}

pub fn drawing(problem: &Problem, answer: &Verified) -> String {
    render::full_text(problem, answer, stdout::has_colour())
}

/// One side of a disagreement.
pub fn exhibit(name: &str, problem: &Problem, answer: Option<&Verified>) -> String {
    const MOST_CELLS_DRAWN: usize = 400;
    let Some(answer) = answer else { return format!("{name}: no solution\n") };
    let is_small = size(problem, answer) <= MOST_CELLS_DRAWN;
    let drawing = if is_small { render::text(problem, answer, false) } else { String::new() };
    format!("{name}: {}\n{drawing}", answer.value())
}
