//! Writes puzzle files, in TOML and in JSON.
//!
//! State folders know a puzzle by a digest of this text, so no byte of it may change, as it could
//! with the next release of a library for TOML.

use std::fmt::Display;

use itertools::Itertools;

use super::text::is_blank;
use crate::puzzle::{Cell, FILE_VERSION, Grid, Piece, Puzzle, Spot};

pub(super) fn toml(puzzle: &Puzzle) -> String {
    // On other grids the lines of a text would be a picture, which these rows are not.
    let layer: fn(&[String]) -> String = match puzzle.grid() {
        Grid::Square => |rows| format!("\"\"\"\n{}\n\"\"\"", rows.join("\n")),
        _ => |rows| format!("[\n  \"{}\",\n]", rows.join("\",\n  \"")),
    };
    let writer = Writer { puzzle, sign: " = ", comma: ", ", layer };
    let tables = [writer.head()].into_iter().chain(writer.pieces());
    let lines = |table: Table| table.iter().map(|(key, it)| format!("{key} = {it}\n")).join("");
    tables.map(lines).join("\n[[pieces]]\n")
}

pub(super) fn json(puzzle: &Puzzle) -> String {
    let writer = Writer { puzzle, sign: ":", comma: ",", layer: |rows| string(&rows.join("/")) };
    let pieces = writer.list(writer.pieces().map(|piece| writer.table(piece)));
    writer.table(writer.head().into_iter().chain([("pieces", pieces)])) + "\n"
}

/// Keys, and their values as the file has them.
type Table = Vec<(&'static str, String)>;

/// With what the two languages do not share.
struct Writer<'a> {
    puzzle: &'a Puzzle,
    /// Between a key and its value.
    sign: &'static str,
    comma: &'static str,
    /// The rows of a flat board, or of a layer.
    layer: fn(&[String]) -> String,
}

impl Writer<'_> {
    fn list(&self, values: impl IntoIterator<Item: Display>) -> String {
        format!("[{}]", values.into_iter().format(self.comma))
    }

    fn table<'a>(&self, fields: impl IntoIterator<Item = (&'a str, String)>) -> String {
        let entry = |(key, value)| format!("{}{}{value}", string(key), self.sign);
        format!("{{{}}}", fields.into_iter().map(entry).format(self.comma))
    }

    fn cells(&self, cells: &[Cell]) -> String {
        self.list(cells.iter().map(|&cell| self.list(self.puzzle.board().coordinates(cell))))
    }

    fn head(&self) -> Table {
        let (puzzle, board, grid) = (self.puzzle, self.puzzle.board(), self.puzzle.grid());
        let placed = puzzle.placed().iter().map(|placed| {
            let piece = string(&puzzle.pieces()[placed.piece].name);
            self.table([("piece", piece), ("cells", self.cells(&placed.cells))])
        });
        let names = puzzle.names().map(|(name, cell)| (name, self.list(board.coordinates(cell))));
        let leave = puzzle.left_open().map(|(name, _)| string(name));
        let ([layers, rows, columns], kinds) = (board.extent(), grid.lattice().centres.len());
        let is_sized = columns % kinds == 0 && board.cells().all(|it| board.spot(it) == Spot::Free);
        let size =
            [layers, rows, columns / kinds][usize::from(!board.is_solid())..].iter().join("x");
        let drawn = || board.drawn().iter().map(|rows| (self.layer)(rows)).join(", ");
        present([
            ("version", Some(FILE_VERSION.to_string())),
            ("title", puzzle.title().map(string)),
            ("goal", Some(string(puzzle.goal().name()))),
            ("moves", Some(string(puzzle.moves().name()))),
            ("grid", (grid != Grid::Square).then(|| string(grid.name()))),
            ("wrap", puzzle.wrap().map(|wrap| string(wrap.name()))),
            ("apart", puzzle.apart().map(|apart| string(apart.name()))),
            match board.is_solid() {
                _ if is_sized => ("board", Some(string(&size))),
                true => ("layers", Some(format!("[{}]", drawn()))),
                false => ("board", Some(drawn())),
            },
            ("placed", (placed.len() > 0).then(|| self.list(placed))),
            ("names", (names.len() > 0).then(|| self.table(names))),
            ("leave", (leave.len() > 0).then(|| self.list(leave))),
        ])
    }

    fn pieces(&self) -> impl Iterator<Item = Table> {
        self.puzzle.pieces().iter().map(|piece @ Piece { shape, .. }| {
            present([
                ("name", Some(string(&piece.name))),
                ("shape", Some(string(&shape.drawn().iter().map(|it| it.join("/")).join("|")))),
                ("copies", Some(serde_json::json!(piece.copies).to_string())),
                ("value", (piece.value != 1).then(|| piece.value.to_string())),
                ("cost", (piece.cost != 1).then(|| piece.cost.to_string())),
                ("moves", piece.moves.map(|moves| string(moves.name()))),
                ("colour", piece.colour.as_deref().map(string)),
                ("within", piece.within.as_deref().map(|cells| self.cells(cells))),
            ])
        })
    }
}

fn present(fields: impl IntoIterator<Item = (&'static str, Option<String>)>) -> Table {
    fields.into_iter().filter_map(|(key, value)| Some((key, value?))).collect()
}

/// A string that is valid in both languages. Odd spaces are escaped, or reading would tidy them.
fn string(text: &str) -> String {
    let escaped = text.chars().format_with("", |c, write| match c {
        '"' | '\\' => write(&format_args!("\\{c}")),
        _ if c != ' ' && (c.is_control() || is_blank(c)) => {
            write(&format_args!("\\u{:04x}", c as u32))
        }
        _ => write(&c),
    });
    format!("\"{escaped}\"")
}
