//! The one text by which a certificate names its problem. It is frozen with the format.
//!
//! Problems that ask different questions have different texts. So the checker parses nothing: it
//! states the problem that it was given, and compares.

use itertools::Itertools;

use crate::puzzle::{
    Board, Cell, Copies, Goal, Matrix, Moves, Piece, Problem, Puzzle, Shape, Spot,
};

/// A puzzle whose TOML would be longer than either is stated in JSON.
const MAX_TOML_BYTES: usize = 4 << 20;
const MAX_TOML_TOKENS: usize = 100_000;

/// A key and its written value.
type Field = (&'static str, String);

pub(crate) fn statement(problem: &Problem) -> String {
    match problem {
        Problem::Board(puzzle) if !puzzle.has_plain_rules() => with_rules(puzzle),
        Problem::Board(puzzle) => {
            boardcover2(puzzle).or_else(|| toml(puzzle)).unwrap_or_else(|| json(puzzle))
        }
        Problem::Holes(filling) => {
            let (board, table) = (digits(filling.board(), true), digits(filling.table(), false));
            object(vec![("game_board", board), ("table", table)]) + "\n"
        }
        Problem::Matrix(matrix) => dlx(matrix),
    }
}

fn boardcover2(puzzle: &Puzzle) -> Option<String> {
    let (board, [piece]) = (puzzle.board(), puzzle.pieces()) else { return None };
    let is_plain = (puzzle.goal(), puzzle.moves()) == (Goal::Pack, Moves::Rotate)
        && (&*piece.name, piece.copies, piece.value) == ("A", Copies::ANY, 1)
        && !board.is_solid()
        && board.open_cells().all(|cell| board.spot(cell) == Spot::Free);
    is_plain.then(|| {
        let ([_, height, width], [_, rows, columns]) = (board.extent(), piece.shape.extent());
        let drawings = [board_layers(board, "\n"), shape_layers(&piece.shape, "\n")].concat();
        format!("1\n{height} {width} {rows} {columns}\n{}\n", drawings.join("\n"))
    })
}

fn toml(puzzle: &Puzzle) -> Option<String> {
    let head = puzzle_fields(puzzle, "\n", "\"\"\"\n", "\n\"\"\"");
    // Spaces, line ends and the end of the text are tokens too.
    let is_layered = head.iter().any(|&(key, _)| key == "layers");
    let mut tokens = if is_layered { 3 * puzzle.board().extent()[0] } else { 1 };
    let mut text = String::new();
    let tables = puzzle.pieces().iter().map(|piece| ("\n[[pieces]]\n", 7, piece_fields(piece)));
    for (title, title_tokens, fields) in [("", 0, head)].into_iter().chain(tables) {
        tokens += title_tokens + 6 * fields.len();
        text += title;
        text.extend(fields.iter().flat_map(|(key, value)| [key, " = ", value, "\n"]));
        if text.len() > MAX_TOML_BYTES || tokens > MAX_TOML_TOKENS {
            return None;
        }
    }
    Some(text)
}

fn json(puzzle: &Puzzle) -> String {
    let mut fields = puzzle_fields(puzzle, "/", "\"", "\"");
    fields.push(("pieces", list(puzzle.pieces().iter().map(piece_fields).map(object))));
    object(fields) + "\n"
}

fn object(fields: Vec<Field>) -> String {
    format!("{{{}}}", fields.iter().map(|(key, value)| format!("\"{key}\":{value}")).format(","))
}

fn list(parts: impl IntoIterator<Item: std::fmt::Display>) -> String {
    format!("[{}]", parts.into_iter().format(","))
}

fn head(puzzle: &Puzzle, version: &str) -> Vec<Field> {
    let [goal, moves] = [puzzle.goal().name(), puzzle.moves().name()].map(quoted);
    vec![("version", version.into()), ("goal", goal), ("moves", moves)]
}

/// JSON of version 2, with every cell in coordinates. Titles, names and colours ask nothing.
fn with_rules(puzzle: &Puzzle) -> String {
    let (board, mut fields) = (puzzle.board(), head(puzzle, "2"));
    let cells = |cells: &[Cell]| list(cells.iter().map(|&cell| list(board.coordinates(cell))));
    fields.push(("grid", quoted(puzzle.grid().name())));
    fields.extend(puzzle.wrap().map(|wrap| ("wrap", quoted(wrap.name()))));
    fields.extend(puzzle.apart().map(|apart| ("apart", quoted(apart.name()))));
    let layers = board_layers(board, "\",\"").iter().map(|rows| format!("[\"{rows}\"]")).join(",");
    fields.push(if board.is_solid() { ("layers", list([layers])) } else { ("board", layers) });
    let piece = |piece: &Piece| {
        let mut fields = piece_fields(piece);
        fields[1] = ("cells", cells(piece.shape.cells()));
        fields.extend((puzzle.goal() == Goal::Cost).then(|| ("cost", piece.cost.to_string())));
        fields.extend(piece.moves.map(|moves| ("moves", quoted(moves.name()))));
        fields.extend(piece.within.as_ref().map(|region| ("within", cells(region))));
        object(fields)
    };
    fields.push(("pieces", list(puzzle.pieces().iter().map(piece))));
    let placed = puzzle.placed().iter().map(|placed| {
        let name = &puzzle.pieces()[placed.piece].name;
        object(vec![("piece", quoted(name)), ("cells", cells(&placed.cells))])
    });
    fields.extend((placed.len() > 0).then(|| ("placed", list(placed))));
    object(fields) + "\n"
}

/// A drawn layer has its rows `between` each other, and stands within `open` and `close`.
fn puzzle_fields(puzzle: &Puzzle, between: &str, open: &str, close: &str) -> Vec<Field> {
    let (board, mut fields) = (puzzle.board(), head(puzzle, "1"));
    let drawn =
        || board_layers(board, between).iter().map(|it| format!("{open}{it}{close}")).join(", ");
    let sides = &board.extent()[usize::from(!board.is_solid())..];
    fields.push(match board.cells().all(|cell| board.spot(cell) == Spot::Free) {
        true => ("board", quoted(&sides.iter().join("x"))),
        false if board.is_solid() => ("layers", list([drawn()])),
        false => ("board", drawn()),
    });
    fields
}

fn piece_fields(piece: &Piece) -> Vec<Field> {
    let copies = match (piece.copies.min, piece.copies.max) {
        (0, None) => quoted("any"),
        (min, None) => format!("\"{min}..\""),
        (min, Some(max)) if min == max => min.to_string(),
        (min, Some(max)) => format!("\"{min}..{max}\""),
    };
    let shape = quoted(&shape_layers(&piece.shape, "/").join("|"));
    let mut fields = vec![("name", quoted(&piece.name)), ("shape", shape), ("copies", copies)];
    fields.extend((piece.value != 1).then(|| ("value", piece.value.to_string())));
    fields
}

fn quoted(text: &str) -> String {
    let is_unseen = |c: char| {
        c.is_control() || c.is_whitespace() || ['\u{200b}', '\u{2060}', '\u{feff}'].contains(&c)
    };
    let mut inside = String::new();
    for character in text.chars() {
        match character {
            '"' | '\\' => inside.extend(['\\', character]),
            c if c != ' ' && is_unseen(c) => inside += &format!("\\u{:04x}", u32::from(c)),
            c => inside.push(c),
        }
    }
    format!("\"{inside}\"")
}

fn dlx(matrix: &Matrix) -> String {
    let version = if matrix.goal().minimises() { 3 } else { 1 + u8::from(matrix.has_values()) };
    let mut text = format!("| exact cover, polycover format {version}\n");
    text.extend((matrix.goal() == Goal::Fewest).then_some("| goal: fewest\n"));
    let items = || matrix.items.iter();
    if items().skip_while(|item| item.uses.is_some()).any(|item| item.uses.is_some()) {
        text += &format!("| item order: {}\n", items().map(|item| &item.name).format(" "));
    }
    let mut primaries = items().filter_map(|item| {
        Some(match item.uses.clone()?.into_inner() {
            (1, 1) => item.name.clone(),
            (min, max) if min == max => format!("{min}|{}", item.name),
            (min, max) => format!("{min}:{max}|{}", item.name),
        })
    });
    text += &primaries.join(" ");
    for (index, item) in items().filter(|item| item.uses.is_none()).enumerate() {
        text.extend([if index == 0 { " | " } else { " " }, &item.name]);
    }
    text.push('\n');
    for (index, option) in matrix.options.iter().enumerate() {
        for (place, entry) in option.iter().enumerate() {
            text += if place == 0 { "" } else { " " };
            text += &matrix.items[entry.item as usize].name;
            text.extend(entry.colour.iter().flat_map(|&at| [":", &matrix.colours[at as usize]]));
        }
        text.extend(matrix.value(index).map(|value| format!(" | value {value}")));
        text.extend(matrix.cost(index).map(|cost| format!(" |{cost}")));
        text.push('\n');
    }
    text
}

/// A flat grid as rows of 0 and 1.
fn digits(grid: &Board, is_open_zero: bool) -> String {
    let digit = |cell| if grid.is_open(cell) == is_open_zero { '0' } else { '1' };
    format!("[[{}]]", draw(grid.extent(), "],[", ",", digit).concat())
}

fn board_layers(board: &Board, between_rows: &str) -> Vec<String> {
    draw(board.extent(), between_rows, "", |cell| match board.spot(cell) {
        Spot::Free => '.',
        Spot::Blocked => '#',
        Spot::Optional => '?',
        Spot::Required => '!',
    })
}

fn shape_layers(shape: &Shape, between_rows: &str) -> Vec<String> {
    let mark = |cell| if shape.cells().binary_search(&cell).is_ok() { '#' } else { '.' };
    draw(shape.extent(), between_rows, "", mark)
}

/// A text for each layer.
fn draw(
    extent: [usize; 3],
    between_rows: &str,
    between_cells: &str,
    mark: impl Fn(Cell) -> char,
) -> Vec<String> {
    let [layers, rows, columns] = extent.map(|side| side as i32);
    let layer = |layer| {
        let mut text = String::new();
        for row in 0..rows {
            text += if row > 0 { between_rows } else { "" };
            for column in 0..columns {
                text += if column > 0 { between_cells } else { "" };
                text.push(mark(Cell::new(layer, row, column)));
            }
        }
        text
    };
    (0..layers).map(layer).collect()
}
