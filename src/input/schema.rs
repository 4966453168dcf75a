//! What the keys of a puzzle file mean. TOML and JSON share them, and so does a caller without a file.

use super::defaults::Origin;
use super::drawing::{DIGITS, Drawn, Reading};
use super::fault::{Fault, OnLine, Result, refuse};
use super::overrides::Overrides;
use super::pieces::Kit;
use super::quota::Quota;
use super::sets::Set;
use super::text::{is_among, is_blank, lines, offset, trim};
use super::tree::{self, Fields, Node, Value};
use super::{figures, inverted, json, pieces, printed, size};
use crate::puzzle::{Board, FILE_VERSION, Grid, Problem, Puzzle, Spot};
use crate::support::Error;

const PUZZLE_KEYS: [&str; 19] = [
    "version", "title", "board", "layers", "set", "pieces", "copies", "moves", "goal", "grid",
    "wrap", "apart", "omit", "placed", "names", "groups", "except", "leave", "cells",
];
/// How many of them version 1 had.
const FIRST_KEYS: usize = 9;

pub(super) fn is_key(word: &str) -> bool {
    is_among(word, &PUZZLE_KEYS)
}

pub(super) fn read_toml(text: &str, keys: &Overrides, quota: &mut Quota) -> Result<Vec<Problem>> {
    // A line such as `goal: pack` is a slip to report, and no title.
    let text = below_titles(text, quota, |line| {
        let mut words = line.split(|c| c == ':' || is_blank(c)).filter(|word| !word.is_empty());
        // Version 1 took a line such as `Grid puzzle` for a title.
        let opens_slip = |word| {
            is_among(word, &PUZZLE_KEYS[..FIRST_KEYS])
                || PUZZLE_KEYS.contains(&word)
                || (is_key(word) && line.contains(':'))
        };
        line.trim_start_matches('=').contains('=')
            || line.starts_with('[')
            || (words.next().is_some_and(opens_slip) && words.count() < 2)
    });
    tree::check_toml_size(text)?;
    let tidy = text.replace(|c| is_blank(c) && !matches!(c, '\n' | '\t' | ' '), " ");
    let cases = tree::parse_toml(&tidy).and_then(|node| cases(&node, origin(&node)?, keys, quota));
    cases.map_err(|fault| fault.moved(&tidy, text))
}

/// Reads one puzzle, a list of puzzles, or one after another as in JSON Lines.
pub(super) fn read_json(text: &str, keys: &Overrides, quota: &mut Quota) -> Result<Vec<Problem>> {
    let text = below_titles(text, quota, |line| {
        line.starts_with(['[', '"']) || line.starts_with("/*") || line.contains('{')
    });
    let mut all = Vec::new();
    json::read(text, |document| {
        for puzzle in document.one_or_many() {
            all.extend(cases(puzzle, origin(puzzle)?, keys, quota)?);
        }
        Ok(())
    })?;
    if all.is_empty() { Err(Fault::cut_off("the first puzzle")) } else { Ok(all) }
}

/// Reads a caller's board and pieces. The place of an error is the key that it lies in.
pub(super) fn read_keys(keys: &Overrides, quota: &mut Quota) -> Result<Vec<Problem>, Error> {
    let given =
        [("board", keys.board.as_slice()), ("set", keys.set.as_slice()), ("pieces", &keys.pieces)];
    let entries = given.iter().filter_map(|&(key, texts)| {
        let mut nodes = texts.iter().map(|text| Node::bare(text));
        let value = match key {
            "pieces" => Node { raw: "", value: Value::List(nodes.collect()) },
            _ => nodes.next()?,
        };
        Some((Node::bare(key), value))
    });
    let puzzle = Node { raw: "", value: Value::Table(entries.collect()) };
    cases(&puzzle, Origin::Caller, keys, quota).map_err(|fault| {
        let key = given.iter().find(|(_, texts)| texts.iter().any(|text| fault.lies_in(text)));
        fault.prefixed(&key.map_or(String::new(), |(key, _)| format!("`{key} = ...`: "))).error
    })
}

fn below_titles<'a>(text: &'a str, quota: &mut Quota, is_data: fn(&str) -> bool) -> &'a str {
    let lines = lines(text).filter(|line| !line.starts_with('#') && !line.starts_with("//"));
    let Some(first) = lines.clone().find(|line| is_data(line)) else { return text };
    lines.take_while(|line| !is_data(line)).for_each(|title| quota.skip_title(title));
    &text[offset(text, first)..]
}

/// The version comes first, since a newer one explains any key that is unknown here.
fn origin(puzzle: &Node) -> Result<Origin> {
    let mut entries = puzzle.as_table().into_iter().flatten();
    let is_version = |key: &str| is_among(trim(key), &["version"]);
    let found = entries.find(|entry| entry.0.as_text().is_some_and(is_version));
    let Some((_, value)) = found else { return Ok(Origin::Unversioned) };
    match value.number("a version number")? {
        1 | 2 => Ok(Origin::OldFile),
        FILE_VERSION => Ok(Origin::File),
        it => refuse!(at = value.raw, "this is version {it}; polycover reads 1 to {FILE_VERSION}"),
    }
}

/// One puzzle of a file.
pub(super) struct Reader<'a> {
    pub(super) file: &'a Fields<'a>,
    pub(super) keys: &'a Overrides,
    pub(super) quota: &'a mut Quota,
    pub(super) origin: Origin,
    pub(super) reading: Reading,
    pub(super) set: Option<Set>,
}

/// A puzzle is one case, or one for each combination of cells that it leaves open.
fn cases(node: &Node, origin: Origin, keys: &Overrides, quota: &mut Quota) -> Result<Vec<Problem>> {
    let file = &node.fields("a puzzle", &PUZZLE_KEYS)?;
    quota.add_case().on(node.raw)?;
    // A drawing keeps a slice for each of its rows.
    quota.check_memory(32 * node.raw.bytes().filter(|byte| b"/|\\\n".contains(byte)).count())?;
    let stated = keys.grid.or(file.choice("grid")?);
    let set = file.read("set", |name| Set::named(name.text("the name of a set")?, stated))?;
    let grid = set.map(|set| set.grid).or(stated).unwrap_or(Grid::Square);
    let reading =
        Reading { grid, is_grid_stated: stated.is_some(), guesses: origin == Origin::OldFile };
    let mut reader = Reader { file, keys, quota, origin, reading, set };
    let text = file.get("board").and_then(Node::as_text).unwrap_or_default();
    let puzzle = match printed::cleaned(text) {
        Some(it) => reader.puzzle(Some(&it)).map_err(|fault| fault.moved(&it, text)),
        None => reader.puzzle(None),
    };
    reader.leaving_open(puzzle?)
}

impl Reader<'_> {
    /// `cleaned` is the board, if it is a printed answer.
    fn puzzle(&mut self, cleaned: Option<&str>) -> Result<Puzzle> {
        let (file, keys, grid) = (self.file, self.keys, self.reading.grid);
        let (key, drawing) = file.one_of(&["board", "layers", "cells"])?;
        let Drawn { board, labels, wrap_fault } =
            self.board(key, drawing, cleaned).on(drawing.raw)?;
        let wrap = keys.wrap.or(file.choice("wrap")?);
        if let Some(fault) = wrap.and(wrap_fault) {
            refuse!(on = drawing.raw, "{fault}");
        }
        let listed = file.list("pieces").iter().map(pieces::fields).collect::<Result<Vec<_>>>()?;
        if listed.is_empty() && self.set.is_none() {
            refuse!(on = file.raw, "the puzzle needs `pieces` or a `set`");
        }
        let settled = self.settle(&listed, board.is_solid())?;
        let kit = Kit { reader: self, settled: &settled, board: &board };
        let (pieces, roster) = kit.pieces(&listed)?;
        let puzzle = Puzzle::new(board, pieces).and_then(|it| it.with_grid(grid)?.with_wrap(wrap));
        let mut puzzle = (puzzle.on(file.raw)?.with_moves(settled.moves).with_goal(settled.goal))
            .with_apart(keys.apart.or(file.choice("apart")?));
        if let Some(title) = file.read("title", |title| title.text("a title in quotes"))? {
            puzzle = puzzle.with_title(title);
        }
        // Whoever states a version, or letters or names cells, knows the marks.
        let has_placed = file.get("placed").is_some() || !labels.is_empty();
        let is_novice = matches!(self.origin, Origin::Caller | Origin::Unversioned)
            && !has_placed
            && file.get("names").is_none();
        if is_novice && drawing.raw.contains('#') && inverted::is_likely(&puzzle) {
            refuse!(on = drawing.raw, "{}", inverted::ADVICE);
        } else if has_placed {
            let place = file.get("placed").unwrap_or(drawing).raw;
            puzzle = self.place(puzzle, &labels, &roster).on(place)?;
        }
        let costs = listed.iter().filter_map(|piece| piece.get("cost"));
        match costs.max_by_key(|cost| cost.number("").ok()).map(|it| (puzzle.rate(), it.raw)) {
            Some((Err(error @ Error::TooLarge(_)), dearest)) => Err(error).on(dearest),
            _ => Ok(puzzle),
        }
    }

    fn board<'n>(
        &mut self,
        key: &str,
        node: &'n Node,
        cleaned: Option<&'n str>,
    ) -> Result<Drawn<'n>> {
        let (text, n) = (node.as_text().filter(|_| key == "board"), self.keys.size);
        // A digit may also open a drawing, as the name of a placed piece.
        let is_size = |text: &&str| {
            size::sides(text).is_some()
                || (self.origin == Origin::Caller || text.starts_with(char::is_numeric))
                    && !text.contains(['/', '\n', '.', '#'])
        };
        if text.map(trim).is_some_and(|it| it.len() > 2 && it.chars().all(|c| "01, ".contains(c))) {
            refuse!("{DIGITS}")
        } else if let Some(size) = text.map(trim).filter(is_size) {
            let (sides, is_solid) = size::extent(size, n, self.reading.grid)?;
            // Sequences begin with the board that has no cell.
            let (extent, spot) = match n.is_some() && sides.contains(&0) {
                true => ([1, 1, self.reading.grid.lattice().centres.len()], Spot::Blocked),
                false => (sides, Spot::Free),
            };
            self.quota.add_board(extent)?;
            let board = Board::from_spots(extent, is_solid, std::iter::repeat(spot))?;
            Ok(Drawn { board, labels: Vec::new(), wrap_fault: None })
        } else if n.is_some() {
            refuse!("{}", size::LACKS_N)
        } else if key == "cells" || figures::is_numeric(node) {
            figures::listed_board(node, key == "cells", self.quota)
        } else if let Some(text) = cleaned.or(text).filter(|_| self.reading.grid == Grid::Square)
            && let Some(drawn) = printed::wide_board(text, self.quota)
        {
            drawn
        } else if let Some(text) = cleaned {
            printed::board(text, self.reading, self.quota)
        } else {
            let is_layered = key == "layers";
            figures::drawing(node, is_layered)?.board(self.reading, is_layered, self.quota)
        }
    }
}
