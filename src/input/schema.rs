//! What the keys of a puzzle file mean. TOML and JSON share them.

use std::collections::HashMap;

use super::defaults::{Origin, Said};
use super::drawing::{DIGITS, fill_board};
use super::json::Parser;
use super::overrides::Overrides;
use super::picture::{Drawn, Picture};
use super::pieces::Roster;
use super::placed::{Matcher, touching_fault};
use super::quota::{self, MAX_NAMES, Quota};
use super::reader::Reader;
use super::sets::Set;
use super::source::{Source, is_blank, trim};
use super::tree::{self, Node, Value};
use super::{figures, inverted, printed, size};
use crate::puzzle::{
    Apart, FILE_VERSION, Goal, Grid, Moves, Placement, Problem, Puzzle, Spot, Wrap,
};
use crate::support::{Error, Result};

const PUZZLE_KEYS: [&str; 19] = [
    "version", "title", "board", "layers", "set", "pieces", "copies", "moves", "goal", "grid",
    "wrap", "apart", "omit", "placed", "names", "groups", "except", "leave", "cells",
];
/// How many of them version 1 had.
const FIRST_KEYS: usize = 9;

pub(super) fn is_key(word: &str) -> bool {
    PUZZLE_KEYS.iter().any(|key| key.eq_ignore_ascii_case(word))
}

pub(super) fn read_toml(
    source: Source,
    overrides: &Overrides,
    quota: &mut Quota,
) -> Result<Vec<Problem>> {
    // A line such as `goal: pack` is a slip to report, and no title.
    let source = below_titles(source, quota, |line| {
        let mut words = line.split(|c| c == ':' || is_blank(c)).filter(|word| !word.is_empty());
        // Version 1 took a line such as `Grid puzzle` for a title.
        let is_old =
            |word: &str| PUZZLE_KEYS[..FIRST_KEYS].iter().any(|key| key.eq_ignore_ascii_case(word));
        let opens_slip = |word| {
            is_old(word) || PUZZLE_KEYS.contains(&word) || (is_key(word) && line.contains(':'))
        };
        line.trim_start_matches('=').contains('=')
            || line.starts_with('[')
            || (words.next().is_some_and(opens_slip) && words.count() < 2)
    });
    tree::check_toml_size(source.text)?;
    let text = source.text.replace(|c| is_blank(c) && !matches!(c, '\n' | '\t' | ' '), " ");
    let source = source.with_text(&text);
    Reader::new(source, quota, overrides).cases(&tree::parse_toml(source)?)
}

/// Reads one puzzle, a list of puzzles, or one after another as in JSON Lines.
pub(super) fn read_json(
    source: Source,
    overrides: &Overrides,
    quota: &mut Quota,
) -> Result<Vec<Problem>> {
    let source = below_titles(source, quota, |line| {
        line.starts_with(['[', '"']) || line.starts_with("/*") || line.contains('{')
    });
    let (mut parser, mut reader) = (Parser::new(source), Reader::new(source, quota, overrides));
    let mut cases = Vec::new();
    while let Some(document) = parser.next_document()? {
        for puzzle in document.one_or_many() {
            cases.extend(reader.cases(puzzle)?);
        }
    }
    if cases.is_empty() { Err(source.cut_off("the first puzzle")) } else { Ok(cases) }
}

/// Reads a caller's board and pieces as the file that has them on a line each.
pub(super) fn read_keys(keys: &Overrides, quota: &mut Quota) -> Result<Vec<Problem>> {
    const LINES: [&str; 3] = ["board", "set", "pieces"];
    let values = [
        keys.board.as_ref().map(|board| serde_json::json!(board)),
        keys.set.as_ref().map(|set| serde_json::json!(set)),
        Some(serde_json::json!(keys.pieces)),
    ];
    let line =
        |(key, value): (_, Option<_>)| value.map_or("\n".into(), |it| format!("\n{key}:{it},"));
    let text = format!("{{{}}}", String::from_iter(LINES.into_iter().zip(values).map(line)));
    let mut reader = Reader::new(Source::new(&text).unnumbered(), quota, keys);
    reader.origin = Origin::Caller(keys.usual_goal.unwrap_or(Goal::Pack));
    let puzzle = Parser::new(reader.source).next_document()?;
    puzzle.map_or(Ok(Vec::new()), |puzzle| reader.cases(&puzzle)).map_err(|error| match error {
        Error::Input(fault) => Error::Invalid(match fault.line.and_then(|it| it.checked_sub(1)) {
            Some(line) => format!("`{} = ...`: {}", LINES[line], fault.cause),
            None => fault.cause,
        }),
        other => other,
    })
}

fn below_titles<'a>(
    source: Source<'a>,
    quota: &mut Quota,
    is_data: fn(&str) -> bool,
) -> Source<'a> {
    let lines = source.lines().filter(|line| !line.starts_with('#') && !line.starts_with("//"));
    let Some(first) = lines.clone().find(|line| is_data(line)) else { return source };
    lines.take_while(|line| !is_data(line)).for_each(|title| quota.skip_title(source, title));
    source.starting_at(first)
}

impl<'a> Reader<'a, '_> {
    /// A puzzle is one case, or one for each combination of cells that it leaves open.
    fn cases(&mut self, node: &Node<'a>) -> Result<Vec<Problem>> {
        let has_version = self.choose_version(node)?;
        let [_, title, board, layers, set, listed, copies, moves, goal, rest @ ..] =
            self.fields(node, "a puzzle", PUZZLE_KEYS)?;
        let [grid, wrap, apart, omit, placed, names, groups, except, leave, cells] = rest;
        let title = title.map(|title| title.text(self.source, "a title in quotes")).transpose()?;
        let counted = self.quota.add_case();
        self.at(node, counted)?;
        let given = self.overrides;
        let set = self.choose_grid(grid, set)?;
        if let (Some(cells), Some(_)) = (cells, board.or(layers)) {
            let cause = "give the board's `cells` or a drawing, not both";
            return Err(self.source.line_fault(cells.raw, cause));
        }
        let drawing = self.one_of(node, "board", board.or(cells), layers)?;
        let picture = Picture::new(self.source, self.reading(), drawing, layers.is_some());
        let wrap = given.wrap.or(self.choice(wrap, "wrap", Wrap::NAMES, Wrap::ALL)?);
        let Drawn { board, labels, is_whole } =
            match cells.is_some() || figures::is_numeric(drawing) {
                true => self.listed_board(drawing, cells.is_some(), wrap)?,
                false => self.board(&picture)?,
            };
        let apart = given.apart.or(self.choice(apart, "apart", Apart::NAMES, Apart::ALL)?);
        if wrap.is_some() && self.grid != Grid::Square && !is_whole {
            let cause = "a board that wraps is a whole parallelogram: draw each row half a \
                         cell further right than the last, with `#` for blocked cells";
            return Err(self.source.line_fault(drawing.raw, cause));
        }
        let listed = listed.map(Node::one_or_many).unwrap_or_default();
        if listed.is_empty() && set.is_none() {
            return Err(self.source.line_fault(node.raw, "the puzzle needs `pieces` or a `set`"));
        }
        let dearest = self.dearest(listed);
        let said = Said {
            origin: self.origin,
            goal: given.goal.or(self.choice(goal, "goal", Goal::NAMES, Goal::ALL)?),
            moves: given.moves.or(self.choice(moves, "moves", Moves::NAMES, Moves::ALL)?),
            copies: given.copies.or(copies.map(|node| self.copies(node)).transpose()?),
            set: set.map(|(_, set)| set),
            listed: listed.len(),
            is_solid: board.is_solid(),
            has_costs: dearest.is_some(),
        };
        if let Some(cost) = dearest.filter(|_| said.goal.is_none() && self.has_values(listed)) {
            let cause = "the pieces have costs and values, so say which count: `goal = \"cost\"` or \
                         `goal = \"value\"`";
            return Err(self.source.line_fault(cost.raw, cause));
        }
        let settled = said.settle();
        let (pieces, roster) = self.pieces(set, listed, omit, &settled, &board)?;
        let puzzle =
            Puzzle::new(board, pieces).and_then(|it| it.with_grid(self.grid)?.with_wrap(wrap));
        let puzzle = self.at(node, puzzle)?.with_moves(settled.moves);
        let mut puzzle = puzzle.with_goal(settled.goal).with_apart(apart);
        // Whoever states a version, or letters or names cells, knows the marks.
        let is_novice = !has_version && labels.is_empty() && placed.or(names).is_none();
        if is_novice && drawing.raw.contains('#') && inverted::is_likely(&puzzle) {
            return Err(self.source.line_fault(drawing.raw, inverted::ADVICE));
        }
        if let Some(title) = title {
            puzzle = puzzle.with_title(title);
        }
        if placed.is_some() || !labels.is_empty() {
            let (bound, guesses) =
                (bound_labels(&roster, &picture), self.origin == Origin::OldFile);
            let matcher =
                Matcher { puzzle: &puzzle, bound, quota: self.quota, picture: &picture, guesses };
            let mut all = matcher.placements(&labels)?;
            for entry in placed.map(Node::one_or_many).unwrap_or_default() {
                all.push(self.placement(entry, &roster)?);
            }
            puzzle = self.at(placed.unwrap_or(drawing), puzzle.with_placed(all))?;
            if let Some(cause) = touching_fault(&puzzle) {
                return Err(self.source.line_fault(placed.unwrap_or(drawing).raw, cause));
            }
        }
        if let Some(cost) = dearest
            && let Err(error @ Error::TooLarge(_)) = puzzle.rate()
        {
            return self.at(cost, Err(error));
        }
        if let Some(node) = names {
            let names = self.names(node, puzzle.board())?;
            let counted = quota::within("named cells", names.len(), MAX_NAMES);
            puzzle = self.at(node, counted.and_then(|()| puzzle.with_names(names)))?;
        }
        self.leaving_open(puzzle, [groups, except, leave])
    }

    /// Whether the puzzle states one. It comes first, since a newer version explains any key that
    /// is unknown here.
    fn choose_version(&mut self, puzzle: &Node) -> Result<bool> {
        let (Value::Table(entries), Origin::File | Origin::OldFile) = (&puzzle.value, self.origin)
        else {
            return Ok(false);
        };
        let is_version = |key: &Node| matches!(&key.value, Value::Text(key) if trim(key).eq_ignore_ascii_case("version"));
        self.origin = Origin::File;
        let Some((_, value)) = entries.iter().find(|entry| is_version(&entry.0)) else {
            return Ok(false);
        };
        match self.number(value, "a version number")? {
            1 | 2 => self.origin = Origin::OldFile,
            FILE_VERSION => {}
            version => {
                let cause =
                    format!("this is version {version}; polycover reads 1 to {FILE_VERSION}");
                return Err(self.source.fault(value.raw, cause));
            }
        }
        Ok(true)
    }

    /// Settles the grid, which a set implies, and gives that set.
    fn choose_grid<'n>(
        &mut self,
        grid: Option<&Node>,
        set: Option<&'n Node<'a>>,
    ) -> Result<Option<(&'n Node<'a>, Set)>> {
        let grid = self.overrides.grid.or(self.choice(grid, "grid", Grid::NAMES, Grid::ALL)?);
        (self.grid, self.is_grid_stated) = (grid.unwrap_or(Grid::Square), grid.is_some());
        let Some(node) = set else { return Ok(None) };
        let set = self.at(node, Set::named(node.text(self.source, "the name of a set")?))?;
        self.grid = set.grid();
        if let Some(other) = grid.filter(|&chosen| chosen != self.grid) {
            let cause =
                format!("the set {} is for the {} grid, not for {other}", set.name(), self.grid);
            return Err(self.source.line_fault(node.raw, cause));
        }
        Ok(Some((node, set)))
    }

    fn board(&mut self, picture: &Picture) -> Result<Drawn> {
        // A digit may also open a drawing, as the name of a placed piece.
        let is_by_caller = matches!(self.origin, Origin::Caller(_));
        let is_size = |text: &str| {
            size::is_family(text)
                || (is_by_caller || text.starts_with(char::is_numeric))
                    && !text.contains(['/', '\n', '.', '#'])
                || size::size(text).is_ok()
        };
        let is_digits = |text: &str| text.len() > 2 && text.chars().all(|c| "01, ".contains(c));
        let built = match picture.text().map(trim) {
            Some(text) if is_digits(text) => Err(Error::Invalid(DIGITS.into())),
            Some(text) if is_size(text) => {
                size::member(text, self.overrides.size).and_then(|(sides, solid)| {
                    // Sequences begin with the board that has no cell.
                    let is_empty = self.overrides.size.is_some() && sides.contains(&0);
                    let extent = size::on(self.grid, if is_empty { [1; 3] } else { sides });
                    self.quota.add_board(extent)?;
                    let spots = std::iter::repeat(Spot::Blocked).take_while(|_| is_empty);
                    let board = fill_board(extent, solid, spots)?;
                    Ok(Drawn { board, labels: Vec::new(), is_whole: true })
                })
            }
            _ if self.overrides.size.is_some() => Err(size::lacks_n()),
            _ => picture.read(self.quota),
        };
        self.at(picture.node, built)
    }

    fn listed_board(&mut self, node: &Node, is_sure: bool, wrap: Option<Wrap>) -> Result<Drawn> {
        if self.overrides.size.is_some() {
            return self.at(node, Err(size::lacks_n()));
        }
        let board = self.board_of_cells(node, is_sure);
        let board = self.at(node, board)?;
        let begins_at_0 = |axis: usize| board.open_cells().any(|cell| cell.axes()[axis] == 0);
        if wrap.is_some() && !(begins_at_0(1) && begins_at_0(2)) {
            let cause = "the cells of a board that wraps begin at row 0 and column 0";
            return Err(self.source.line_fault(node.raw, cause));
        }
        Ok(Drawn { board, labels: Vec::new(), is_whole: true })
    }

    /// An entry of `placed`: a piece by its name or its index, and its cells.
    fn placement(&mut self, node: &Node<'a>, roster: &Roster) -> Result<Placement> {
        let [piece, cells] = self.fields(node, "a placed piece", ["piece", "cells"])?;
        let piece = self.one_of(node, "piece", piece, None)?;
        let index = match &piece.value {
            Value::Text(name) => self.at(piece, roster.known.find("piece", name))?,
            _ => self.number(piece, "the name of a piece")? as usize,
        };
        let cells = self.one_of(node, "cells", cells, None)?;
        let cells = self.coordinates(cells)?;
        self.quota.add_cells(cells.len())?;
        Ok(Placement::new(roster.indices.get(index).copied().unwrap_or(index), cells))
    }
}

/// The labels that can be only one piece: by a name that was not `made_up` for the user, or by
/// the legend of a printed `board`.
fn bound_labels(roster: &Roster, board: &Picture) -> HashMap<String, usize> {
    let Roster { known, indices, made_up } = roster;
    let named = known.names.iter().cloned().zip(0..).filter(|(name, _)| !made_up.contains(name));
    let legend = printed::legend(board.text().unwrap_or_default());
    let explained = legend.filter_map(|(label, name)| Some((label, known.exactly(name)?)));
    named.chain(explained).map(|(label, at)| (label, indices[at])).collect()
}
