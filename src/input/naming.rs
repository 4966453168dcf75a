//! Named cells, their groups, and the cases that leaving them open makes.

use std::collections::HashSet;

use itertools::Itertools;

use super::fault::{OnLine, Result, refuse};
use super::figures;
use super::lookup::Lookup;
use super::quota::{MAX_CASES, MAX_PIECE_CELLS, Quota, within};
use super::schema::Reader;
use super::text::{quote, trim, words};
use super::tree::{Fields, Node};
use crate::puzzle::{Board, Cell, Problem, Puzzle};

/// In a drawing of names, the word for a cell without one, and the word that is passed over.
const NAMELESS: &str = ".";
const BLOCKED: &str = "#";
const ADVICE: &str = "write `.` for a cell without one";

const MAX_NAMES: usize = 10_000;
/// Each combination is held against each exception.
const MAX_EXCEPTION_TESTS: usize = 100_000_000;

impl Reader<'_> {
    /// The cases of `puzzle` under the keys `names`, `groups`, `except` and `leave`.
    pub(super) fn leaving_open(&mut self, mut puzzle: Puzzle) -> Result<Vec<Problem>> {
        if let Some(node) = self.file.get("names") {
            let names = names(node, puzzle.board()).on(node.raw)?;
            within("named cells", names.len(), MAX_NAMES).on(node.raw)?;
            puzzle = puzzle.with_names(names).on(node.raw)?;
        }
        let naming = Naming::read(&puzzle, self.file, self.quota)?;
        let (asked, place) = match self.file.get("leave") {
            _ if !self.keys.leave.is_empty() => (self.keys.leave.clone(), ""),
            Some(node) => (node.names()?, node.raw),
            None => return Ok(vec![puzzle.into()]),
        };
        let combinations = naming.combinations(&asked).on(place)?;
        for _ in 1..combinations.len() {
            self.quota.add_copy(&puzzle)?;
        }
        let cases = combinations.iter().map(|names| puzzle.clone().leaving_open(names));
        cases.map(|case| case.map(Problem::from).on(place)).collect()
    }
}

/// A table of names and coordinates, or rows with a word for each open cell of the board.
fn names(node: &Node, board: &Board) -> Result<Vec<(String, Cell)>> {
    if let Some(entries) = node.as_table() {
        let entry = |(name, at): &(Node, Node)| {
            let cell = figures::numbers(at).and_then(|all| Cell::from_coordinates(&all));
            Ok((name.name()?.into(), cell.ok_or_else(|| at.expected("a cell such as [0, 1]"))?))
        };
        return entries.iter().map(entry).collect();
    }
    let (mut open, mut names) = (board.open_cells().peekable(), Vec::new());
    for part in node.one_or_many() {
        let text = part.text("rows of names, or a table of names and cells")?;
        for line in text.split(['\n', '/', '|']).map(trim) {
            let given = words(line).filter(|&word| word != BLOCKED);
            let count = given.clone().count();
            let row = open.peek().map(|cell| (cell.layer, cell.row)).filter(|_| count > 0);
            let cells = open.peeking_take_while(|it| Some((it.layer, it.row)) == row).collect_vec();
            if cells.len() != count {
                let (shown, cells) = (quote(line), cells.len());
                let wanted = "should have a name for each open cell of its row";
                refuse!(
                    at = line,
                    "row {shown} {wanted}, which makes {cells}, not {count}; {ADVICE}"
                );
            }
            let named = given.zip(cells).filter(|entry| entry.0 != NAMELESS);
            names.extend(named.map(|(name, cell)| (name.into(), cell)));
        }
    }
    // With a row missing, there is no telling which rows were meant.
    if open.peek().is_some() {
        refuse!("the board has more rows than `names`; {ADVICE}");
    }
    Ok(names)
}

/// A cell is its index in `known`.
struct Naming {
    /// The names of the cells in reading order, and then those of the groups.
    known: Lookup,
    cells: usize,
    groups: Vec<Vec<usize>>,
    /// The combinations that do not exist.
    exceptions: Vec<Vec<usize>>,
}

impl Naming {
    fn read(puzzle: &Puzzle, file: &Fields, quota: &mut Quota) -> Result<Self> {
        let (known, cells) = (Lookup::new(puzzle.names().map(|it| it.0)), puzzle.names().len());
        let mut naming = Self { known, cells, groups: Vec::new(), exceptions: Vec::new() };
        let wanted = r#"groups such as { day = "1..31" }"#;
        let groups = file.read("groups", |it| it.as_table().ok_or_else(|| it.expected(wanted)))?;
        for (key, value) in groups.into_iter().flatten() {
            let (name, members) = (key.name()?, naming.members(&value.names()?).on(value.raw)?);
            quota.add_cells(members.len())?;
            if naming.known.exactly(name).is_some() {
                refuse!(at = key.raw, "the name {} is taken", quote(name));
            }
            naming.known.push(name);
            naming.groups.push(members);
        }
        for node in file.list("except") {
            let words = node.names()?;
            let cells = naming.known.split(&words).map(|word| naming.cell(word));
            let cells = cells.collect::<Result<Vec<_>>>().on(node.raw)?;
            if cells.is_empty() {
                return Err(node.expected(r#"a combination such as "Feb 30""#));
            }
            naming.exceptions.push(cells);
        }
        Ok(naming)
    }

    /// The names that each case leaves open. A group stands for each of its members in turn.
    fn combinations(&self, asked: &[String]) -> Result<Vec<Vec<&str>>> {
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
            let set = |cells: &Vec<usize>| {
                (count > 1).then(|| cells.iter().copied().sorted().collect_vec())
            };
            combinations = longer.unique_by(set).collect();
            if combinations.is_empty() {
                refuse!("{} is already left open", quote(word));
            }
        }
        let excepted: usize = self.exceptions.iter().map(Vec::len).sum();
        let tests = excepted.saturating_mul(combinations.iter().map(Vec::len).sum());
        within("pairs of a name in `except` and one left open", tests, MAX_EXCEPTION_TESTS)?;
        let has = |cells: &[usize], part: &Vec<usize>| part.iter().all(|cell| cells.contains(cell));
        combinations.retain(|cells| !self.exceptions.iter().any(|part| has(cells, part)));
        if combinations.is_empty() {
            refuse!("{} does not exist; it is listed under `except`", quote(&asked.join(" ")));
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
                refuse!("{} runs against the reading order", quote(word));
            } else if let Some(twice) = range.clone().find(|&cell| !seen.insert(cell)) {
                refuse!("this group has {} twice", quote(&self.known.names[twice]));
            }
            cells.extend(range);
        }
        if cells.is_empty() { refuse!("a group needs a cell") } else { Ok(cells) }
    }

    fn cell(&self, word: &str) -> Result<usize> {
        match self.find("cell", word)? {
            cell if cell < self.cells => Ok(cell),
            _ => refuse!("{} is a group; name a cell here", quote(word)),
        }
    }

    fn find(&self, noun: &str, word: &str) -> Result<usize> {
        if self.cells == 0 {
            refuse!("no cell is called {}, as the puzzle has no `names`", quote(word));
        }
        Ok(self.known.find(noun, word)?)
    }
}
