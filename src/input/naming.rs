//! Named cells, their groups, and the cases that leaving them open makes.

use std::collections::{BTreeSet, HashSet};

use super::figures;
use super::quota::{MAX_CASES, within};
use super::reader::Reader;
use super::source::{choose, is_blank, quote, trim, words};
use super::tree::{Node, Value};
use crate::puzzle::{Board, Cell, Problem, Puzzle};
use crate::support::{Error, Result};

/// In a drawing of names, the word for a cell without one, and the word that is passed over.
const NAMELESS: &str = ".";
const BLOCKED: &str = "#";

/// A cell is its index in `names`.
#[derive(Default)]
pub(super) struct Naming {
    /// In reading order.
    names: Vec<String>,
    groups: Vec<(String, Vec<usize>)>,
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
                        "row {shown} should have a name for each open cell of its row, which makes {cells}, \
                         not {count}; write `{NAMELESS}` for a cell without one"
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
            let members = self.at(value, naming.cells(&self.texts(value)?))?;
            self.quota.add_cells(members.len())?;
            if naming.known().any(|known| known == name) {
                return Err(self
                    .source
                    .fault(key.raw, format!("the name {} is taken", quote(name))));
            }
            naming.groups.push((name.into(), members));
        }
        for node in except.map(Node::one_or_many).unwrap_or_default() {
            let words = self.texts(node)?;
            let cells = naming.split(&words).map(|word| naming.cell(word)).collect();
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
        Self { names: puzzle.names().map(|(name, _)| name.into()).collect(), ..Self::default() }
    }

    /// The names that each case leaves open. A group stands for each of its members in turn.
    pub(super) fn combinations(&self, asked: &[String]) -> Result<Vec<Vec<&str>>> {
        let mut combinations = vec![Vec::new()];
        for word in self.split(asked) {
            let at = self.find(word, "cell or group", self.known().collect())?;
            let own = [at];
            let members =
                at.checked_sub(self.names.len()).map_or(&own[..], |at| &self.groups[at].1);
            within("cases in a file", combinations.len().saturating_mul(members.len()), MAX_CASES)?;
            let longer = combinations.iter().flat_map(|cells: &Vec<usize>| {
                let fresh = members.iter().filter(|cell| !cells.contains(cell));
                fresh.map(|&cell| [cells, &[cell][..]].concat())
            });
            // Two members of one group are the same case in either order.
            let mut seen = HashSet::new();
            combinations =
                longer.filter(|cells| seen.insert(BTreeSet::from_iter(cells.clone()))).collect();
            if combinations.is_empty() {
                return Err(Error::Invalid(format!("{} is already left open", quote(word))));
            }
        }
        let has = |cells: &[usize], part: &Vec<usize>| part.iter().all(|cell| cells.contains(cell));
        combinations.retain(|cells| !self.exceptions.iter().any(|part| has(cells, part)));
        if combinations.is_empty() {
            let asked = quote(&asked.join(" "));
            return Err(Error::Invalid(format!(
                "{asked} does not exist; the puzzle lists it under `except`"
            )));
        }
        let spelt = |cells: Vec<usize>| cells.iter().map(|&cell| &*self.names[cell]).collect();
        Ok(combinations.into_iter().map(spelt).collect())
    }

    /// The members of a group: names, and ranges of them in reading order.
    fn cells(&self, texts: &[String]) -> Result<Vec<usize>> {
        let mut cells = Vec::new();
        for word in self.split(texts) {
            let ends =
                word.split_once("..").filter(|_| !self.names.iter().any(|name| name == word));
            let (first, last) = ends.unwrap_or((word, word));
            let range = self.cell(first)?..=self.cell(last)?;
            if range.is_empty() {
                return Err(Error::Invalid(format!(
                    "{} runs against the reading order",
                    quote(word)
                )));
            }
            cells.extend(range);
            if cells.len() > self.names.len() {
                return Err(Error::Invalid("this group has a cell twice".into()));
            }
        }
        if cells.is_empty() {
            Err(Error::Invalid("a group needs a cell".into()))
        } else {
            Ok(cells)
        }
    }

    /// The names of the cells, and then of the groups.
    fn known(&self) -> impl Iterator<Item = &str> {
        self.names.iter().chain(self.groups.iter().map(|group| &group.0)).map(String::as_str)
    }

    /// Commas and spaces set names apart, unless they are part of one.
    fn split<'a>(&self, texts: &'a [String]) -> impl Iterator<Item = &'a str> {
        texts.iter().flat_map(|text| {
            let is_whole = self.known().any(|name| name == text);
            text.split(move |c| !is_whole && (c == ',' || is_blank(c))).filter(|it| !it.is_empty())
        })
    }

    fn cell(&self, word: &str) -> Result<usize> {
        self.find(word, "cell", self.known().take(self.names.len()).collect())
    }

    fn find(&self, word: &str, noun: &str, known: Vec<&str>) -> Result<usize> {
        if known.is_empty() {
            let word = quote(word);
            return Err(Error::Invalid(format!(
                "no cell is called {word}, as the puzzle has no `names`"
            )));
        }
        known.iter().position(|&name| name == word).map_or_else(|| choose(noun, word, &known), Ok)
    }
}
