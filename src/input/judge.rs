//! algospot's two formats: a case count, then for each case a line of sizes and rows of cells.
//!
//! BOARDCOVER2 has `H W R C`, a board and a block. BOARDCOVER has `H W` and a board. A count that
//! is given must be met exactly, so that a file cut off between cases is noticed.

use itertools::Itertools;

use super::Format;
use super::drawing::shape_of;
use super::fault::{Fault, OnLine, Result, refuse};
use super::quota::{MAX_CASES, Quota, within};
use super::text::{is_blank, is_number, lines, quote, trim, words};
use crate::puzzle::{Board, Cell, Copies, Goal, Grid, Moves, Piece, Problem, Puzzle, Shape, Spot};

pub(super) const BLOCK_NAME: &str = "A";

/// The question that BOARDCOVER asks about `board`.
pub(crate) fn boardcover_puzzle(board: Board) -> crate::support::Result<Puzzle> {
    let tromino = Shape::new([Cell::flat(0, 0), Cell::flat(1, 0), Cell::flat(1, 1)])?;
    Ok(Puzzle::new(board, vec![Piece::new("L3", tromino)])?.with_goal(Goal::Tile))
}

pub(super) fn is_numbers(line: &str) -> bool {
    words(line).all(is_number)
}

pub(super) fn is_row(line: &str) -> bool {
    line.chars().all(|c| matches!(c, '#' | '.') || is_blank(c))
}

pub(super) fn read(text: &str, format: Format, quota: &mut Quota) -> Result<Vec<Problem>> {
    let mut lines = lines(text).peekable();
    // A line of sizes with a slip in it is no title, and neither is the row after it.
    let is_title = |line: &&str| {
        let numbers = words(line).take(5).filter(|word| is_number(word));
        !is_numbers(line) && !is_row(line) && numbers.count() < 3
    };
    lines.peeking_take_while(is_title).for_each(|title| quota.skip_title(title));
    let count = lines.next_if(|line| is_number(line)).map(case_count).transpose()?;
    let of_all = count.map_or(String::new(), |count| format!(" of {count}"));
    let mut cases = Vec::new();
    while cases.len() < count.unwrap_or(1)
        || (count.is_none() && lines.peek().is_some() && !are_answers(lines.clone(), cases.len()))
    {
        let name = format!("case {}{of_all}", cases.len() + 1);
        let header = lines.next().ok_or_else(|| Fault::cut_off(&name))?;
        cases.push(case(&name, header, &mut lines, format, quota).on(header)?.into());
    }
    if let Some(&extra) = lines.peek() {
        let (count, shown) = (cases.len(), quote(extra));
        if !are_answers(lines, count) {
            refuse!(on = extra, "{shown} follows the last case; the case count is {count}");
        }
        quota.warn(extra, || format!("skipped {shown} and the rest as the sample's output"));
    }
    if count.is_none() {
        quota.warn("", || format!("no case count; read {} as {format}", cases.len()));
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

fn case_count(line: &str) -> Result<usize> {
    match line.parse().unwrap_or(usize::MAX) {
        0 => refuse!(on = line, "the case count is 0"),
        count => within("cases in a file", count, MAX_CASES).map(|()| count).on(line),
    }
}

type Lines<'a, 'b> = &'b mut dyn Iterator<Item = &'a str>;

fn case(
    name: &str,
    sizes: &str,
    lines: Lines,
    format: Format,
    quota: &mut Quota,
) -> Result<Puzzle> {
    let layout = if format == Format::Boardcover { "H W" } else { "H W R C" };
    if !is_numbers(sizes) || words(sizes).count() != words(layout).count() {
        return Err(Fault::expected(format!("the sizes `{layout}` of {name}"), sizes));
    }
    let sides = words(sizes).map(|side| side.parse().unwrap_or(usize::MAX)).collect_vec();
    quota.add_case()?;
    quota.add_board([1, sides[0], sides[1]])?;
    let board = grid("board", name, sides[0], sides[1], lines)?;
    let [_, _, rows, columns] = sides[..] else { return Ok(boardcover_puzzle(board)?) };
    let block = grid("block", name, rows, columns, lines)?.inverted();
    let block = Piece::new(BLOCK_NAME, shape_of(Grid::Square, block.open_cells())?);
    quota.add_piece(&block)?;
    Ok(Puzzle::new(board, vec![block])?)
}

/// Its `#` are blocked.
fn grid(noun: &str, case: &str, rows: usize, width: usize, lines: Lines) -> Result<Board> {
    Board::count_cells(noun, [1, rows, width])?;
    let mut spots = Vec::new();
    for row in 1..=rows {
        let name = || format!("{noun} row {row} of {rows} in {case}");
        let line = lines.next().ok_or_else(|| Fault::cut_off(name()))?;
        for cell in line.matches(|c| !is_blank(c)) {
            spots.push(match cell {
                "." => Spot::Free,
                "#" => Spot::Blocked,
                _ => return Err(Fault::expected(name() + ", in `#` and `.`", line).at(cell)),
            });
        }
        let found = spots.len() - (row - 1) * width;
        if found != width {
            return Err(Fault::width(line, found, width, "").prefixed(&(name() + ": ")).on(line));
        }
    }
    Ok(Board::from_spots([1, rows, width], false, spots)?)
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

/// For a puzzle that passes [`can_state`].
pub(super) fn write(puzzle: &Puzzle, format: Format) -> String {
    let mut grids = puzzle.board().drawn();
    if format == Format::Boardcover2 {
        grids.extend(puzzle.pieces()[0].shape.drawn());
    }
    let sizes = grids.iter().flat_map(|rows| [rows.len(), rows[0].len()]);
    format!("{}\n{}\n", sizes.format(" "), grids.concat().join("\n"))
}
