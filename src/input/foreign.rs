//! Other tools' files and other puzzles, known by their looks so that they can be refused by name.

use super::source::{Source, is_blank, is_number, unplaced, words};
use crate::support::{Error, Result};

const HEAD_LINES: usize = 50;

const MAGIC: &[(&[u8], &str)] = &[
    (b"\x1f\x8b", "gzip data, such as a BurrTools puzzle (.xmpuzzle); unpack it first"),
    (b"\xfd7zXZ\0", "xz data"),
    (b"\x28\xb5\x2f\xfd", "Zstandard data"),
    (b"PK\x03\x04", "a zip archive, such as an Excel workbook (save its sheet as CSV)"),
    (b"\xd0\xcf\x11\xe0", "an Excel 97 or other Office file (save its sheet as CSV)"),
    (b"\x89PNG", "a PNG picture"),
    (b"\xff\xd8\xff", "a JPEG picture"),
    (b"%PDF-", "a PDF document"),
];

pub(super) fn refuse_binary(bytes: &[u8]) -> Result<()> {
    let Some((_, name)) = MAGIC.iter().find(|(magic, _)| bytes.starts_with(magic)) else {
        return Ok(());
    };
    Err(unplaced(&format!("this is binary data, not the text of a problem: {name}")))
}

/// The refusal of a text that has another format's signature near its top.
pub(super) fn refusal(source: Source) -> Option<Error> {
    let is_comment = |line: &str| line == "c" || line.starts_with("c ") || line.starts_with('\\');
    let mut head = source.lines().filter(|line| !is_comment(line)).take(HEAD_LINES);
    let (line, name) = head.find_map(|line| Some((line, signature(line)?)))?;
    Some(
        source.line_fault(
            line,
            format!("this is {name}, which polycover does not read as a problem"),
        ),
    )
}

/// A better refusal for a text of digits that no reader took.
pub(super) fn lookalike(source: Source) -> Option<Error> {
    let lines = source.lines().skip_while(|line| line.contains(char::is_alphabetic));
    let lines: Vec<&str> = lines.take(HEAD_LINES).collect();
    let cause = if is_sudoku(&lines) {
        "this looks like a sudoku, which has no format here; write it as DLX, with an item for \
         each cell and for each digit in a row, column and box, and an option such as \
         `p11 r1d5 c1d5 b1d5` for each digit that a cell may hold"
    } else if is_board_of_digits(source, &lines) {
        "this looks like a board and pieces drawn in 0 and 1; draw free cells as `.`, blocked ones \
         and those of pieces as `#`, as in `{board: \"..#/...\", pieces: [\"##/#.\"]}`"
    } else {
        return None;
    };
    Some(source.line_fault(lines[0], cause))
}

fn is_sudoku(lines: &[&str]) -> bool {
    let is_grid = |lines: &[&str]| {
        let cells = lines.iter().flat_map(|line| line.chars());
        let cells = cells.filter(|&c| !is_blank(c) && !"|+-,;[]".contains(c));
        cells.clone().all(|c| c.is_ascii_digit() || "._".contains(c))
            && cells.clone().count() == 81
            && cells.filter(|c| ('2'..='9').contains(c)).count() >= 12
    };
    is_grid(lines) || lines.get(..1).is_some_and(is_grid)
}

/// Rows of 0 and 1 under a judge's sizes, or in blocks of different widths.
fn is_board_of_digits(source: Source, lines: &[&str]) -> bool {
    let width = |line: &str| {
        let cells = line.chars().filter(|&c| !is_blank(c));
        cells.clone().all(|c| "01".contains(c)).then(|| cells.count())
    };
    let is_sized = |at: usize| {
        let sizes = lines.get(at).into_iter().flat_map(|line| words(line)).take(5);
        match sizes.map(|word| word.parse().ok()).collect::<Vec<Option<usize>>>()[..] {
            [Some(_), wide @ Some(2..), Some(_), Some(_)] => {
                lines.get(at + 1).is_some_and(|it| width(it) == wide)
            }
            [Some(_), wide @ Some(2..)] if at == 1 => {
                lines.get(2).is_some_and(|it| width(it) == wide)
            }
            _ => false,
        }
    };
    let Some(first) = lines.first().and_then(|line| width(line).or(Some(0))) else { return false };
    let block = source.text[source.offset(lines[0])..].lines().map(width);
    let height = block.clone().take_while(|&wide| wide == Some(first)).count();
    is_sized(0)
        || is_number(lines[0]) && is_sized(1)
        || height > 1
            && block.clone().nth(height) == Some(Some(0))
            && lines.get(height).and_then(|line| width(line)).is_some_and(|wide| wide < first)
}

fn signature(line: &str) -> Option<&'static str> {
    let opens =
        |start: &str| line.get(..start.len()).is_some_and(|s| s.eq_ignore_ascii_case(start));
    let is_literal = |word: &str| is_number(word.trim_start_matches('-'));
    Some(match words(line).take(3).collect::<Vec<_>>()[..] {
        ["p", "cnf" | "knf", size] if is_number(size) => "a DIMACS CNF formula",
        ["p", "inccnf"] => "an incremental DIMACS (iCNF) formula",
        ["p", "wcnf", size] if is_number(size) => "a DIMACS WCNF (MaxSAT) formula",
        ["h", _, _] if line.ends_with(" 0") && words(line).skip(1).all(is_literal) => {
            "a DIMACS WCNF (MaxSAT) formula"
        }
        ["p", "edge" | "col", size] if is_number(size) => "a DIMACS graph",
        ["s", "SATISFIABLE" | "UNSATISFIABLE"] | ["s", "OPTIMUM", "FOUND"] => {
            "a SAT solver's answer (see `decode`)"
        }
        ["*", "#variable=", _] => "an OPB (pseudo-Boolean) formula",
        ["ROWS"] => "an MPS model",
        ["Minimize" | "Maximize" | "MINIMIZE" | "MAXIMIZE" | "minimize" | "maximize"] => {
            "a CPLEX LP model"
        }
        _ if opens("D:") && line.contains("Dim=") => "a puzzle for Busche's polycube (.def)",
        _ if opens("<svg") => "an SVG picture",
        _ if opens("<html") || opens("<!doctype html") => "an HTML page",
        _ if opens("Polygon=") => "an iQPuzzle board (.conf)",
        _ if opens("(set-logic ") || opens("(declare-") => "an SMT-LIB script",
        _ if opens("%%MatrixMarket") => "a Matrix Market file",
        _ => return None,
    })
}
