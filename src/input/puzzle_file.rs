//! Puzzle files, in TOML and in JSON: their entries, and how they are written.

use super::drawing::{draw_board, draw_shape};
use super::source::is_blank;
use super::{Codec, schema};
use crate::puzzle::{Board, Piece, Problem, Puzzle, Spot};

pub(super) const TOML: Codec = Codec {
    signature: None,
    holds_many: false,
    memory: |length| 60 * length,
    read: |source, _, quota| Ok(vec![schema::read_toml(source, quota)?]),
    write_case: |case| Ok(puzzle(case).map(toml)),
    head: |_| String::new(),
};

pub(super) const JSON: Codec = Codec {
    signature: None,
    holds_many: true,
    // One document at a time is a tree, and its size has a limit.
    memory: |length| 4 * length + (54 * length).min(90 << 20),
    read: |source, _, quota| schema::read_json(source, quota),
    write_case: |case| Ok(puzzle(case).map(json)),
    head: |_| String::new(),
};

fn puzzle(case: &Problem) -> Option<&Puzzle> {
    match case {
        Problem::Board(puzzle) => Some(puzzle),
        Problem::Holes(_) | Problem::Matrix(_) => None,
    }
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
    let mut fields = vec![
        ("name", string(&piece.name)),
        ("shape", string(&layers.join("|"))),
        ("copies", serde_json::json!(piece.copies).to_string()),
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
