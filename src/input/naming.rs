//! Named cells, their groups, and the cases that leaving them open makes.

use std::collections::{BTreeSet, HashSet};

use super::figures;
use super::lookup::Lookup;
use super::quota::{MAX_CASES, MAX_PIECE_CELLS, within};
use super::reader::Reader;
use super::source::{quote, trim, words};
use super::tree::{Node, Value};
use crate::puzzle::{Board, Cell, Problem, Puzzle};
use crate::support::{Error, Result};

/// In a drawing of names, the word for a cell without one, and the word that is passed over.
const NAMELESS: &str = ".";
const BLOCKED: &str = "#";

/// Each combination is held against each exception.
const MAX_EXCEPTION_TESTS: usize = 100_000_000;

/// A cell is its index in `known`.
pub(super) struct Naming {
    /// The names of the cells in reading order, and then those of the groups.
    known: Lookup,
    cells: usize,
    groups: Vec<Vec<usize>>,
    /// The combinations that do not exist.
    exceptions: Vec<Vec<usize>>,
}

impl Reader<'_, '_> {
    /// A table of names and coordinates, or rows with a word for each open cell of the board.
    pub(super) fn names(&self, node: &Node, board: &Board) -> Result<Vec<(String, Cell)>> {
        if let Value::Table(entries) = &node.value {
            let entry = |(name, cell): &(Node, Node)| {
                Ok((
                    name.text(self.source, "a name")?.into(),
                    figures::cell(self.source, cell, &mut None)?,
                ))
            };
            return entries.iter().map(entry).collect();
        }
        let (mut open, mut names) = (board.open_cells().peekable(), Vec::new());
        for part in node.one_or_many() {
            let text = part.text(self.source, "rows of names, or a table of names and cells")?;
            for line in text.split(['\n', '/', '|']).map(trim) {
                let given = words(line).filter(|&word| word != BLOCKED);
                let count = given.clone().count();
                if count == 0 {
                    continue;
                }
                let row = open.peek().map(|cell| (cell.layer, cell.row));
                let next = || open.next_if(|cell| Some((cell.layer, cell.row)) == row);
                let cells: Vec<Cell> = std::iter::from_fn(next).collect();
                if cells.len() != count {
                    let (shown, cells) = (quote(line), cells.len());
                    let cause = format!(
                        "row {shown} should have a name for each open cell of its row, which \
                         makes {cells}, not {count}; write `{NAMELESS}` for a cell without one"
                    );
                    return Err(self.source.fault(part.place(line).unwrap_or(part.raw), cause));
                }
                let named = given.zip(cells).filter(|entry| entry.0 != NAMELESS);
                names.extend(named.map(|(name, cell)| (name.into(), cell)));
            }
        }
        // With a row missing, there is no telling which rows were meant.
        if open.peek().is_some() {
            let cause = format!(
                "the board has more rows than `names`; write `{NAMELESS}` for a cell without one"
            );
            return Err(self.source.line_fault(node.raw, cause));
        }
        Ok(names)
    }

    /// The cases of `puzzle`, given the values of `groups`, `except` and `leave`.
    pub(super) fn leaving_open(
        &mut self,
        puzzle: Puzzle,
        [groups, except, leave]: [Option<&Node>; 3],
    ) -> Result<Vec<Problem>> {
        let naming = self.naming(&puzzle, groups, except)?;
        let combinations = match leave.filter(|_| self.overrides.leave.is_empty()) {
            Some(node) => self.at(node, naming.combinations(&self.texts(node)?))?,
            None if self.overrides.leave.is_empty() => return Ok(vec![puzzle.into()]),
            None => naming.combinations(&self.overrides.leave)?,
        };
        for _ in 1..combinations.len() {
            self.quota.add_copy(&puzzle)?;
        }
        let case = |names: &Vec<&str>| match (puzzle.clone().leaving_open(names), leave) {
            (case, Some(node)) if self.overrides.leave.is_empty() => self.at(node, case),
            (case, _) => case,
        };
        combinations.iter().map(|names| case(names).map(Problem::from)).collect()
    }

    fn naming(
        &mut self,
        puzzle: &Puzzle,
        groups: Option<&Node>,
        except: Option<&Node>,
    ) -> Result<Naming> {
        let mut naming = Naming::of(puzzle);
        let entries = match groups.map(|node| (node, &node.value)) {
            Some((_, Value::Table(entries))) => &entries[..],
            Some((node, _)) => {
                return Err(node.expected(self.source, r#"groups such as { day = "1..31" }"#));
            }
            None => &[],
        };
        for (key, value) in entries {
            let name = key.text(self.source, "the name of a group")?;
            let members = self.at(value, naming.members(&self.texts(value)?))?;
            self.quota.add_cells(members.len())?;
            if naming.known.exactly(name).is_some() {
                return Err(self
                    .source
                    .fault(key.raw, format!("the name {} is taken", quote(name))));
            }
            naming.known.push(name);
            naming.groups.push(members);
        }
        for node in except.map(Node::one_or_many).unwrap_or_default() {
            let words = self.texts(node)?;
            let cells = naming.known.split(&words).map(|word| naming.cell(word)).collect();
            let cells: Vec<usize> = self.at(node, cells)?;
            if cells.is_empty() {
                return Err(node.expected(self.source, r#"a combination such as "Feb 30""#));
            }
            naming.exceptions.push(cells);
        }
        Ok(naming)
    }
}

impl Naming {
    pub(super) fn of(puzzle: &Puzzle) -> Self {
        let known = Lookup::new(puzzle.names().map(|(name, _)| name));
        Self { cells: known.names.len(), known, groups: Vec::new(), exceptions: Vec::new() }
    }

    /// The names that each case leaves open. A group stands for each of its members in turn.
    pub(super) fn combinations(&self, asked: &[String]) -> Result<Vec<Vec<&str>>> {
        let mut combinations = vec![Vec::new()];
        for (word, length) in self.known.split(asked).zip(1..) {
            let own = [self.find("cell or group", word)?];
            let members = own[0].checked_sub(self.cells).map_or(&own[..], |at| &self.groups[at]);
            let count = combinations.len().saturating_mul(members.len());
            within("cases in a file", count, MAX_CASES)?;
            within("cells left open in a file", count.saturating_mul(length), MAX_PIECE_CELLS)?;
            let longer = combinations.iter().flat_map(|cells: &Vec<usize>| {
                let fresh = members.iter().filter(|cell| !cells.contains(cell));
                fresh.map(|&cell| [cells, &[cell][..]].concat())
            });
            // Two members of one group are the same case in either order.
            let mut seen = HashSet::new();
            let is_new =
                |cells: &Vec<usize>| count == 1 || seen.insert(BTreeSet::from_iter(cells.clone()));
            combinations = longer.filter(is_new).collect();
            if combinations.is_empty() {
                return Err(Error::Invalid(format!("{} is already left open", quote(word))));
            }
        }
        let excepted: usize = self.exceptions.iter().map(Vec::len).sum();
        let tests = excepted.saturating_mul(combinations.iter().map(Vec::len).sum());
        within("pairs of a name in `except` and one left open", tests, MAX_EXCEPTION_TESTS)?;
        let has = |cells: &[usize], part: &Vec<usize>| part.iter().all(|cell| cells.contains(cell));
        combinations.retain(|cells| !self.exceptions.iter().any(|part| has(cells, part)));
        if combinations.is_empty() {
            let asked = quote(&asked.join(" "));
            return Err(Error::Invalid(format!(
                "{asked} does not exist; the puzzle lists it under `except`"
            )));
        }
        let spelt =
            |cells: Vec<usize>| cells.iter().map(|&cell| &*self.known.names[cell]).collect();
        Ok(combinations.into_iter().map(spelt).collect())
    }

    /// The cells of a group, from names and from ranges of them in reading order.
    fn members(&self, texts: &[String]) -> Result<Vec<usize>> {
        let (mut cells, mut seen) = (Vec::new(), HashSet::new());
        for word in self.known.split(texts) {
            let ends = word.split_once("..").filter(|_| self.known.get(word).is_none());
            let (first, last) = ends.unwrap_or((word, word));
            let range = self.cell(first)?..=self.cell(last)?;
            if range.is_empty() {
                return Err(Error::Invalid(format!(
                    "{} runs against the reading order",
                    quote(word)
                )));
            } else if let Some(twice) = range.clone().find(|&cell| !seen.insert(cell)) {
                return Err(Error::Invalid(format!(
                    "this group has {} twice",
                    quote(&self.known.names[twice])
                )));
            }
            cells.extend(range);
        }
        if cells.is_empty() {
            Err(Error::Invalid("a group needs a cell".into()))
        } else {
            Ok(cells)
        }
    }

    fn cell(&self, word: &str) -> Result<usize> {
        match self.find("cell", word)? {
            cell if cell < self.cells => Ok(cell),
            _ => Err(Error::Invalid(format!("{} is a group; name a cell here", quote(word)))),
        }
    }

    fn find(&self, noun: &str, word: &str) -> Result<usize> {
        if self.cells == 0 {
            let word = quote(word);
            return Err(Error::Invalid(format!(
                "no cell is called {word}, as the puzzle has no `names`"
            )));
        }
        self.known.find(noun, word)
    }
}
