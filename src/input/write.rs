//! Problems to text that reads back as the same problems.

use super::{Format, judge, tree};
use crate::puzzle::Problem;
use crate::support::{Error, Result};

/// The plainest format that holds `cases`, and a text that [`read`](super::read) turns back into
/// equal problems if they are within its limits.
///
/// The cases must be of one kind, and a matrix must be alone.
pub fn write(cases: &[Problem]) -> Result<(Format, String)> {
    let is_judge_case = |case: &Problem| {
        matches!(case, Problem::Board(puzzle) if judge::can_state(puzzle, Format::Boardcover2)
            && puzzle.pieces()[0].name == judge::BLOCK_NAME
            && (puzzle.pieces()[0].value, puzzle.pieces()[0].cost) == (1, 1)
            && puzzle.pieces()[0].colour.is_none()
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
    if cases.is_empty() {
        return Err(Error::Invalid("there is no case to write".into()));
    }
    let codec = format.codec();
    if cases.len() > 1 && !codec.holds_many {
        return Err(Error::Unsupported(format!("a {format} file holds only one case")));
    }
    let mut text = (codec.head)(cases.len());
    for (case, number) in cases.iter().zip(1_usize..) {
        text += &(codec.write_case)(case)?.ok_or_else(|| {
            let able = match case {
                Problem::Board(_) => "toml or json",
                Problem::Holes(_) => "fill",
                Problem::Matrix(_) => "dlx",
            };
            Error::Unsupported(format!(
                "the {format} format cannot state case {number}; {able} can"
            ))
        })?;
    }
    Ok(text)
}
