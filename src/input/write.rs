//! Problems to text that reads back as the same problems.

use super::drawing::{draw_board, draw_shape};
use super::source::is_blank;
use super::{Format, dlx, fill, judge, matrix, schema, tree};
use crate::puzzle::{Board, Copies, Piece, Problem, Puzzle, Spot};
use crate::support::{Error, Result};

/// The plainest format that holds `cases`, and a text that [`read`](super::read) turns back into
/// equal problems if they are within its limits.
///
/// The cases must be of one kind, and a matrix must be alone.
pub fn write(cases: &[Problem]) -> Result<(Format, String)> {
    let is_judge_case = |case: &Problem| {
        matches!(case, Problem::Board(puzzle) if judge::can_state(puzzle, Format::Boardcover2)
            && puzzle.pieces()[0].name == judge::BLOCK_NAME
            && puzzle.pieces()[0].value == 1)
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
    if cases.len() > 1 && matches!(format, Format::Toml | Format::Dlx | Format::Matrix) {
        return Err(Error::Unsupported(format!("a {format} file holds only one case")));
    }
    let (mut text, mut judged) = (String::new(), Vec::new());
    for (index, case) in cases.iter().enumerate() {
        match (case, format) {
            (Problem::Board(puzzle), Format::Toml) => text += &toml(puzzle),
            (Problem::Board(puzzle), Format::Json) => text += &json(puzzle),
            (Problem::Board(puzzle), Format::Boardcover | Format::Boardcover2)
                if judge::can_state(puzzle, format) =>
            {
                judged.push(puzzle);
            }
            (Problem::Holes(filling), Format::Fill) => text += &fill::write(filling),
            (Problem::Matrix(matrix), Format::Dlx) => text += &dlx::write(matrix)?,
            (Problem::Matrix(cover), Format::Matrix) if matrix::can_state(cover) => {
                text += &matrix::write(cover)
            }
            _ => {
                let able = match case {
                    Problem::Board(_) => "toml or json",
                    Problem::Holes(_) => "fill",
                    Problem::Matrix(_) => "dlx",
                };
                let number = index + 1;
                let cause = format!("the {format} format cannot state case {number}; {able} can");
                return Err(Error::Unsupported(cause));
            }
        }
    }
    Ok(if judged.is_empty() { text } else { judge::write(&judged, format) })
}

fn toml(puzzle: &Puzzle) -> String {
    let lines = |fields: &[Field]| -> String {
        fields.iter().map(|(key, value)| format!("{key} = {value}\n")).collect()
    };
    let block = |rows: &[String]| format!("\"\"\"\n{}\n\"\"\"", rows.join("\n"));
    let mut text = lines(&puzzle_fields(puzzle, block));
    for piece in puzzle.pieces() {
        text += &format!("\n[[pieces]]\n{}", lines(&piece_fields(piece)));
    }
    text
}

fn json(puzzle: &Puzzle) -> String {
    let object = |fields: &[Field]| {
        let fields: Vec<_> =
            fields.iter().map(|(key, value)| format!("\"{key}\":{value}")).collect();
        format!("{{{}}}", fields.join(","))
    };
    let pieces: Vec<_> = puzzle.pieces().iter().map(|piece| object(&piece_fields(piece))).collect();
    let mut fields = puzzle_fields(puzzle, |rows| string(&rows.join("/")));
    fields.push(("pieces", format!("[{}]", pieces.join(","))));
    object(&fields) + "\n"
}

/// A key, and its value as the file has it.
type Field = (&'static str, String);

fn puzzle_fields(puzzle: &Puzzle, layer: fn(&[String]) -> String) -> Vec<Field> {
    vec![
        ("version", schema::VERSION.to_string()),
        ("goal", string(puzzle.goal().name())),
        ("moves", string(puzzle.moves().name())),
        board_field(puzzle.board(), layer),
    ]
}

fn board_field(board: &Board, layer: fn(&[String]) -> String) -> Field {
    if board.cells().all(|cell| board.spot(cell) == Spot::Free) {
        let sides = board.extent().map(|side| side.to_string());
        return ("board", string(&sides[usize::from(!board.is_solid())..].join("x")));
    }
    let layers = draw_board(board).iter().map(|rows| layer(rows)).collect::<Vec<_>>().join(", ");
    if board.is_solid() { ("layers", format!("[{layers}]")) } else { ("board", layers) }
}

fn piece_fields(piece: &Piece) -> Vec<Field> {
    let layers: Vec<String> = draw_shape(&piece.shape).iter().map(|rows| rows.join("/")).collect();
    let copies = match piece.copies {
        Copies::ANY => string("any"),
        Copies { min, max: None } => format!("\"{min}..\""),
        Copies { min, max: Some(max) } if min == max => min.to_string(),
        Copies { min, max: Some(max) } => format!("\"{min}..{max}\""),
    };
    let mut fields = vec![
        ("name", string(&piece.name)),
        ("shape", string(&layers.join("|"))),
        ("copies", copies),
    ];
    if piece.value != 1 {
        fields.push(("value", piece.value.to_string()));
    }
    fields
}

/// A string that is valid in both languages. Odd spaces are escaped, or reading would tidy them.
fn string(text: &str) -> String {
    let mut quoted = String::from('"');
    for character in text.chars() {
        match character {
            '"' | '\\' => quoted.extend(['\\', character]),
            c if c != ' ' && (c.is_control() || is_blank(c)) => {
                quoted += &format!("\\u{:04x}", u32::from(c));
            }
            _ => quoted.push(character),
        }
    }
    quoted + "\""
}
