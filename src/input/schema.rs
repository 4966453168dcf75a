//! What the keys of a puzzle file mean. TOML and JSON share them.

use std::collections::{HashMap, HashSet};

use super::drawing::fill_board;
use super::json::Parser;
use super::lookup::Lookup;
use super::overrides::{self, Overrides};
use super::picture::{Drawn, Picture};
use super::placed::Matcher;
use super::quota::{self, MAX_NAMES, Quota};
use super::reader::Reader;
use super::sets::Set;
use super::source::{Source, is_blank, trim};
use super::tree::{self, Node, Value};
use super::{printed, size};
use crate::puzzle::{Apart, Copies, Goal, Grid, Moves, Placement, Problem, Puzzle, Wrap};
use crate::support::Result;

const PUZZLE_KEYS: [&str; 18] = [
    "version", "title", "board", "layers", "set", "pieces", "copies", "moves", "goal", "grid",
    "wrap", "apart", "omit", "placed", "names", "groups", "except", "leave",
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
        let opens_slip = |word| is_old(word) || (is_key(word) && line.contains(':'));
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
        self.check_version(node)?;
        let [_, title, board, layers, set, listed, copies, moves, goal, rest @ ..] =
            self.fields(node, "a puzzle", PUZZLE_KEYS)?;
        let [grid, wrap, apart, omit, placed, names, groups, except, leave] = rest;
        let title = title.map(|title| title.text(self.source, "a title in quotes")).transpose()?;
        let counted = self.quota.add_case();
        self.at(node, counted)?;
        let given = self.overrides;
        let set = self.choose_grid(grid, set)?;
        let drawing = self.one_of(node, "board", board, layers)?;
        let picture = Picture::new(self.source, self.grid, drawing, layers.is_some());
        let Drawn { board, labels, is_whole } = self.board(&picture)?;
        let moves = given.moves.or(self.choice(moves, "moves", Moves::NAMES, Moves::ALL)?);
        let goal = self.choice(goal, "goal", Goal::NAMES, Goal::ALL)?.unwrap_or(Goal::Tile);
        let wrap = given.wrap.or(self.choice(wrap, "wrap", Wrap::NAMES, Wrap::ALL)?);
        let apart = given.apart.or(self.choice(apart, "apart", Apart::NAMES, Apart::ALL)?);
        if wrap.is_some() && self.grid != Grid::Square && !is_whole {
            let cause = "a board that wraps is a whole parallelogram: draw each row half a \
                         cell further right than the last, with `#` for blocked cells";
            return Err(self.source.line_fault(drawing.raw, cause));
        }
        let copies = match copies {
            Some(copies) => self.copies(copies)?,
            None if goal == Goal::Tile => Copies::exactly(1),
            None => Copies::at_most(1),
        };
        let (mut pieces, made_up) = self.pieces(set, listed, copies, &board)?;
        if pieces.is_empty() {
            return Err(self.source.line_fault(node.raw, "the puzzle needs `pieces` or a `set`"));
        }
        if let Some(omit) = omit {
            pieces = self.at(omit, overrides::less(pieces, &self.texts(omit)?))?;
        }
        let puzzle = Puzzle::new(board, overrides::less(pieces, &given.omit)?)
            .and_then(|puzzle| puzzle.with_grid(self.grid)?.with_wrap(wrap));
        let puzzle = self.at(node, puzzle)?.with_moves(moves.unwrap_or(Moves::Rotate));
        let mut puzzle = puzzle.with_goal(goal).with_apart(apart);
        if let Some(title) = title {
            puzzle = puzzle.with_title(title);
        }
        if placed.is_some() || !labels.is_empty() {
            let known = Lookup::new(puzzle.pieces().iter().map(|piece| &*piece.name));
            let bound = bound_labels(&known, &made_up, &picture);
            let matcher = Matcher { puzzle: &puzzle, bound, quota: self.quota, picture: &picture };
            let mut all = matcher.placements(&labels)?;
            for entry in placed.map(Node::one_or_many).unwrap_or_default() {
                all.push(self.placement(entry, &known)?);
            }
            puzzle = self.at(placed.unwrap_or(drawing), puzzle.with_placed(all))?;
            if let Some(cause) = puzzle.touching_fault() {
                return Err(self.source.line_fault(placed.unwrap_or(drawing).raw, cause));
            }
        }
        if let Some(node) = names {
            let names = self.names(node, puzzle.board())?;
            let counted = quota::within("named cells", names.len(), MAX_NAMES);
            puzzle = self.at(node, counted.and_then(|()| puzzle.with_names(names)))?;
        }
        self.leaving_open(puzzle, [groups, except, leave])
    }

    /// Comes first, since a newer version explains any key that is unknown here.
    fn check_version(&self, puzzle: &Node) -> Result<()> {
        let Value::Table(entries) = &puzzle.value else { return Ok(()) };
        for (key, value) in entries {
            if matches!(&key.value, Value::Text(key) if trim(key).eq_ignore_ascii_case("version")) {
                let version = self.number(value, "a version number")?;
                if !matches!(version, 1 | 2) {
                    let cause = format!("this is version {version}; polycover reads 1 and 2");
                    return Err(self.source.fault(value.raw, cause));
                }
            }
        }
        Ok(())
    }

    /// Settles the grid, which a set implies, and gives that set.
    fn choose_grid<'n>(
        &mut self,
        grid: Option<&Node>,
        set: Option<&'n Node<'a>>,
    ) -> Result<Option<(&'n Node<'a>, Set)>> {
        let grid = self.overrides.grid.or(self.choice(grid, "grid", Grid::NAMES, Grid::ALL)?);
        self.grid = grid.unwrap_or(Grid::Square);
        let Some(node) = set else { return Ok(None) };
        let set = self.at(node, Set::named(node.text(self.source, "the name of a set")?))?;
        self.grid = self.at(node, overrides::grid_of(set, grid))?;
        Ok(Some((node, set)))
    }

    fn board(&mut self, picture: &Picture) -> Result<Drawn> {
        // A digit may also open a drawing, as the name of a placed piece.
        let is_size = |text: &str| {
            size::is_family(text)
                || text.starts_with(char::is_numeric) && !text.contains(['/', '\n', '.', '#'])
                || size::size(text).is_ok()
        };
        let built = match picture.text() {
            Some(text) if is_size(trim(text)) => {
                size::member(text, self.overrides.size).and_then(|(extent, solid)| {
                    let extent = size::on(self.grid, extent);
                    self.quota.add_board(extent)?;
                    let board = fill_board(extent, solid, [])?;
                    Ok(Drawn { board, labels: Vec::new(), is_whole: true })
                })
            }
            _ if self.overrides.size.is_some() => Err(size::lacks_n()),
            _ => picture.read(self.quota),
        };
        self.at(picture.node, built)
    }

    /// An entry of `placed`: a piece by its name or its index, and its cells.
    fn placement(&mut self, node: &Node<'a>, pieces: &Lookup) -> Result<Placement> {
        let [piece, cells] = self.fields(node, "a placed piece", ["piece", "cells"])?;
        let piece = self.one_of(node, "piece", piece, None)?;
        let index = match &piece.value {
            Value::Text(name) => self.at(piece, pieces.find("piece", name))?,
            _ => self.number(piece, "the name of a piece")? as usize,
        };
        let cells = self.one_of(node, "cells", cells, None)?;
        let cells = self.figures().coordinates(cells)?;
        self.quota.add_cells(cells.len())?;
        Ok(Placement::new(index, cells))
    }
}

/// The labels that can be only one piece: by a name that was not `made_up` for the user, or by
/// the legend of a printed `board`.
fn bound_labels(
    pieces: &Lookup,
    made_up: &HashSet<String>,
    board: &Picture,
) -> HashMap<String, usize> {
    let named = pieces.names.iter().cloned().zip(0..).filter(|(name, _)| !made_up.contains(name));
    let legend = printed::legend(board.text().unwrap_or_default());
    named.chain(legend.filter_map(|(label, name)| Some((label, pieces.exactly(name)?)))).collect()
}
