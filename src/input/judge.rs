//! algospot's two formats: a case count, then for each case a line of sizes and rows of cells.
//!
//! BOARDCOVER2 has `H W R C`, a board and a block. BOARDCOVER has `H W` and a board. A count that
//! is given must be met exactly, so that a file cut off between cases is noticed.

use super::drawing::{JUDGE_BOARD, Legend, SHAPE, draw_board, draw_shape, fill_board, stray};
use super::quota::{MAX_CASES, Quota, within};
use super::sketch::shape_of;
use super::source::{Source, is_blank, is_number, quote, trim, words};
use super::{Codec, Format, size};
use crate::puzzle::{Board, Cell, Copies, Goal, Grid, Moves, Piece, Problem, Puzzle, Shape, Spot};
use crate::support::Result;

pub(super) const BOARDCOVER2: Codec = Codec {
    signature: None,
    holds_many: true,
    memory: |length| 3 * length,
    read: |source, _, quota| read(source, Format::Boardcover2, quota),
    write_case: |case| Ok(write(case, Format::Boardcover2)),
    head: |cases| format!("{cases}\n"),
};

pub(super) const BOARDCOVER: Codec = Codec {
    read: |source, _, quota| read(source, Format::Boardcover, quota),
    write_case: |case| Ok(write(case, Format::Boardcover)),
    ..BOARDCOVER2
};

pub(super) const BLOCK_NAME: &str = "A";

/// The question that BOARDCOVER asks about `board`.
pub(crate) fn boardcover_puzzle(board: Board) -> Result<Puzzle> {
    let tromino = Shape::new([Cell::flat(0, 0), Cell::flat(1, 0), Cell::flat(1, 1)])?;
    Ok(Puzzle::new(board, vec![Piece::new("L3", tromino)])?.with_goal(Goal::Tile))
}

pub(super) fn is_numbers(line: &str) -> bool {
    words(line).all(is_number)
}

pub(super) fn is_row(line: &str) -> bool {
    line.chars().all(|c| matches!(c, '#' | '.') || is_blank(c))
}

fn read(source: Source, format: Format, quota: &mut Quota) -> Result<Vec<Problem>> {
    let mut lines = source.lines().peekable();
    // A line of sizes with a slip in it is no title, and neither is the row after it.
    let is_title = |line: &&str| {
        !is_numbers(line)
            && !is_row(line)
            && words(line).take(5).filter(|w| is_number(w)).count() < 3
    };
    while let Some(title) = lines.next_if(is_title) {
        quota.skip_title(source, title);
    }
    let count_line = lines.next_if(|line| is_number(line));
    let count = count_line.map(|line| case_count(source, line)).transpose()?;
    let mut cases = Vec::new();
    while cases.len() < count.unwrap_or(1)
        || (count.is_none() && lines.peek().is_some() && !are_answers(lines.clone(), cases.len()))
    {
        let number = cases.len() + 1;
        let name = match count {
            Some(count) => format!("case {number} of {count}"),
            None => format!("case {number}"),
        };
        let header = lines.next().ok_or_else(|| source.cut_off(&name))?;
        let mut case = Case { source, name, lines: &mut lines };
        let puzzle = case.read(header, format, quota);
        cases.push(puzzle.map_err(|error| source.place(header, error))?.into());
    }
    if let Some(&answers) = lines.clone().peek().filter(|_| are_answers(lines.clone(), cases.len()))
    {
        let (number, shown) = (source.line(answers), quote(answers));
        quota
            .warn(|| format!("line {number}: skipped {shown} and the rest as the sample's output"));
    } else if let Some(extra) = lines.next() {
        let (count, shown) = (cases.len(), quote(extra));
        let cause = format!("{shown} follows the last case; the case count is {count}");
        return Err(source.line_fault(extra, cause));
    }
    if count.is_none() {
        quota.warn(|| format!("no case count; read {} as {format}", cases.len()));
    }
    Ok(cases)
}

/// Whether the lines after the last case are a number for each case, perhaps under a heading.
fn are_answers<'a>(lines: impl Iterator<Item = &'a str>, cases: usize) -> bool {
    let mut lines = lines.peekable();
    let heading = lines.next_if(|line| line.contains(char::is_alphabetic));
    let beside = heading.and_then(|line| line.split_once([':', '='])).map(|parts| trim(parts.1));
    lines.next_if(|line| heading.is_some() && line.chars().all(|c| "-=".contains(c)));
    let mut answers = beside.into_iter().flat_map(words).chain(lines);
    answers.try_fold(0, |count, answer| is_number(answer).then_some(count + 1)) == Some(cases)
}

fn case_count(source: Source, line: &str) -> Result<usize> {
    let count = line.parse().unwrap_or(usize::MAX);
    within("cases in a file", count, MAX_CASES).map_err(|error| source.place(line, error))?;
    if count == 0 { Err(source.line_fault(line, "the case count is 0")) } else { Ok(count) }
}

struct Case<'a, 'b> {
    source: Source<'a>,
    name: String,
    lines: &'b mut dyn Iterator<Item = &'a str>,
}

impl Case<'_, '_> {
    fn read(&mut self, header: &str, format: Format, quota: &mut Quota) -> Result<Puzzle> {
        let layout = if format == Format::Boardcover { "H W" } else { "H W R C" };
        if !is_numbers(header) || words(header).count() != words(layout).count() {
            let (name, found) = (&self.name, quote(header));
            let cause = format!("expected the sizes `{layout}` of {name}, found {found}");
            return Err(self.source.line_fault(header, cause));
        }
        let sides = words(header).map(size::side).collect::<Result<Vec<_>>>()?;
        quota.add_case()?;
        quota.add_board([1, sides[0], sides[1]])?;
        if let [_, _, rows, columns] = sides[..] {
            Board::count_cells("block", [1, rows, columns])?;
        }
        let board = self.grid("board", JUDGE_BOARD, sides[0], sides[1])?;
        let [_, _, rows, columns] = sides[..] else { return boardcover_puzzle(board) };
        let block = Piece::new(
            BLOCK_NAME,
            shape_of(Grid::Square, self.grid("block", SHAPE, rows, columns)?.open_cells())?,
        );
        quota.add_piece(&block)?;
        Puzzle::new(board, vec![block])
    }

    fn grid(&mut self, noun: &str, legend: Legend, rows: usize, width: usize) -> Result<Board> {
        let Self { source, name, lines } = self;
        let mut spots = Vec::new();
        for row in 1..=rows {
            let wanted = || format!("{noun} row {row} of {rows} in {name}");
            let line = lines.next().ok_or_else(|| source.cut_off(&wanted()))?;
            if is_numbers(line) {
                let cause = format!("expected {}, in `#` and `.`, found {}", wanted(), quote(line));
                return Err(source.line_fault(line, cause));
            }
            let fault = |at, cause| source.fault(at, format!("{noun} of {name}: {cause}"));
            for (offset, cell) in line.char_indices().filter(|&(_, c)| !is_blank(c)) {
                let entry = legend.iter().find(|entry| entry.0 == cell);
                spots.push(
                    entry.ok_or_else(|| fault(&line[offset..], stray(cell, line, legend)))?.1,
                );
            }
            let found = spots.len() - (row - 1) * width;
            if found != width {
                return Err(fault(
                    line,
                    format!("row {} has width {found}, expected {width}", quote(line)),
                ));
            }
        }
        fill_board([1, rows, width], false, spots)
    }
}

/// Whether `format` asks the same question as `puzzle`. It keeps no name or value.
pub(super) fn can_state(puzzle: &Puzzle, format: Format) -> bool {
    let ([piece], board) = (puzzle.pieces(), puzzle.board()) else { return false };
    let cells = piece.shape.cells();
    let same_question = match format {
        Format::Boardcover => {
            let bent = cells.len() == 3 && cells.iter().all(|cell| cell.row.max(cell.column) < 2);
            bent && puzzle.goal() == Goal::Tile && puzzle.moves() != Moves::Fixed
        }
        _ => puzzle.goal() == Goal::Pack && puzzle.moves() == Moves::Rotate,
    };
    same_question
        && puzzle.has_plain_rules()
        && piece.copies == Copies::ANY
        && !board.is_solid()
        && board.open_cells().all(|cell| board.spot(cell) == Spot::Free)
}

fn write(case: &Problem, format: Format) -> Option<String> {
    let puzzle = match case {
        Problem::Board(puzzle) if can_state(puzzle, format) => puzzle,
        Problem::Board(_) | Problem::Holes(_) | Problem::Matrix(_) => return None,
    };
    let mut grids = draw_board(puzzle.board());
    if format == Format::Boardcover2 {
        grids.extend(draw_shape(&puzzle.pieces()[0].shape));
    }
    let sizes = grids.iter().map(|rows| format!("{} {}", rows.len(), rows[0].len()));
    let header = sizes.collect::<Vec<_>>().join(" ");
    Some(
        [&header].into_iter().chain(grids.iter().flatten()).flat_map(|line| [line, "\n"]).collect(),
    )
}
