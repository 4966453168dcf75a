//! Problems to text that reads back as the same problems.

use super::{Format, dlx, fill, judge, matrix, puzzle_file, tree};
use crate::puzzle::{FILE_VERSION, Piece, Problem};
use crate::support::{Error, Result, refuse};

/// The plainest format that holds `cases`, and a text that [`read`](super::read) turns back into
/// equal problems if they are within its limits.
///
/// The cases must be of one kind, and a matrix must be alone.
pub fn write(cases: &[Problem]) -> Result<(Format, String)> {
    let is_judge_case = |case: &Problem| {
        matches!(case, Problem::Board(puzzle) if judge::can_state(puzzle, Format::Boardcover2)
            && puzzle.pieces()[0] == Piece::new(judge::BLOCK_NAME, puzzle.pieces()[0].shape.clone())
            && puzzle.title().is_none()
            && puzzle.names().len() == 0)
    };
    let format = match cases {
        [Problem::Matrix(_), ..] => Format::Dlx,
        [Problem::Holes(_), ..] => Format::Fill,
        _ if cases.iter().all(is_judge_case) => Format::Boardcover2,
        [_] => Format::Toml,
        _ => Format::Json,
    };
    let text = write_as(cases, format)?;
    if format == Format::Toml && tree::check_toml_size(&text).is_err() {
        return Ok((Format::Json, write_as(cases, Format::Json)?));
    }
    Ok((format, text))
}

/// The text of `cases` in `format`, or [`Error::Unsupported`] if that cannot ask the same
/// questions. The two judges' formats do not keep the name of the piece, nor a matrix those of
/// its items.
pub fn write_as(cases: &[Problem], format: Format) -> Result<String> {
    use Format::{Boardcover, Boardcover2, Dlx, Fill, Json, Matrix, Toml};
    let mut text = match (format, cases.len()) {
        (_, 0) => refuse!("there is no case to write"),
        (Toml | Dlx | Matrix, 2..) => {
            return Err(Error::Unsupported(format!("a {format} file holds only one case")));
        }
        (Boardcover | Boardcover2, count) => format!("{count}\n"),
        _ => String::new(),
    };
    for (case, number) in cases.iter().zip(1_usize..) {
        let cause = |able| format!("the {format} format cannot state case {number}; {able} can");
        let unable = |able| Error::Unsupported(cause(able));
        text += &match (case, format) {
            (Problem::Board(it), Toml) => puzzle_file::toml(it),
            (Problem::Board(it), Json) => puzzle_file::json(it),
            (Problem::Board(it), Boardcover | Boardcover2) if judge::can_state(it, format) => {
                judge::write(it, format)
            }
            (Problem::Board(_), _) => return Err(unable("toml or json")),
            (Problem::Holes(it), Fill) => fill::write(it),
            (Problem::Holes(_), _) => return Err(unable("fill")),
            (Problem::Matrix(it), Dlx) => dlx::write(it)?,
            (Problem::Matrix(it), Matrix) if matrix::can_state(it) => matrix::write(it),
            (Problem::Matrix(_), _) => return Err(unable("dlx")),
        };
    }
    Ok(text)
}

/// The text of `problem` in the first version that could state it.
pub(crate) fn first_form(problem: &Problem) -> Result<String> {
    let (format, text) = write(std::slice::from_ref(problem))?;
    let (Problem::Board(puzzle), Format::Toml | Format::Json) = (problem, format) else {
        return Ok(text);
    };
    let is_first = puzzle.has_plain_rules()
        && puzzle.names().len() == 0
        && puzzle.pieces().iter().all(|piece| piece.colour.is_none());
    // The version is the first key.
    Ok(text.replacen(&FILE_VERSION.to_string(), if is_first { "1" } else { "2" }, 1))
}
