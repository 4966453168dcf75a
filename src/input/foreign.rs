//! Other tools' files, known by their signatures so that they can be refused by name.

use super::source::{Source, is_number, unplaced, words};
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
