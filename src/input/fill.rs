//! Hole filling, from JSON or from whatever people paste: source code, table rows, bare arrays.
//!
//! A grid is a bracketed list of bracketed rows of 0 and 1, and is read strictly. Grids pair up
//! into cases. Of the text around them only labels, column headers and open brackets matter.
//! A grid in a comment counts only if the text has no other.

use super::Codec;
use super::drawing::{draw_board, fill_board};
use super::quota::{MAX_NESTING, Quota, within};
use super::source::{Source, is_blank, quote, trim};
use crate::puzzle::{Board, HoleFilling, Problem, Spot};
use crate::support::{Error, Result};

pub(super) const CODEC: Codec = Codec {
    signature: None,
    holds_many: true,
    memory: |length| 3 * length,
    read: |source, _, quota| read(source, quota),
    write_case: |case| match case {
        Problem::Holes(filling) => Ok(Some(write(filling))),
        Problem::Board(_) | Problem::Matrix(_) => Ok(None),
    },
    head: |_| String::new(),
};

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Board,
    Table,
}

impl Role {
    fn named(word: &str) -> Option<Self> {
        let is = |name: &str| name.eq_ignore_ascii_case(word);
        let board = ["game_board", "gameboard", "game\\_board", "board"].into_iter().any(is);
        board.then_some(Self::Board).or(is("table").then_some(Self::Table))
    }
}

/// A grid that does not know yet whether its zeros or its ones are open.
struct Grid<'a> {
    start: &'a str,
    label: Option<Role>,
    extent: [usize; 3],
    ones: Vec<bool>,
}

impl Grid<'_> {
    fn into_board(self, open: bool) -> Result<Board> {
        let spot = |one| if one == open { Spot::Free } else { Spot::Blocked };
        fill_board(self.extent, false, self.ones.into_iter().map(spot))
    }
}

/// Markdown escapes brackets with a backslash.
fn skip_space(text: &str) -> &str {
    text.trim_start_matches(|c| is_blank(c) || c == '\\')
}

fn after_opening(text: &str) -> Option<&str> {
    text.strip_prefix(['[', '{']).map(skip_space)
}

/// Whether `text` begins with two opening brackets and a digit.
pub(super) fn opens_grid(text: &str) -> bool {
    let inside = after_opening(text).and_then(after_opening);
    inside.is_some_and(|inside| inside.starts_with(|c: char| c.is_ascii_digit()))
}

pub(super) fn has_grid(text: &str) -> bool {
    text.match_indices(['[', '{']).any(|(at, _)| opens_grid(&text[at..]))
}

fn closer(opening: &str) -> char {
    if opening.starts_with('[') { ']' } else { '}' }
}

/// The comment of source code that `text` begins with, if any.
fn comment(text: &str) -> Option<&str> {
    if text.starts_with("/*") {
        // An unclosed one runs to the end, so that no later one is searched for its end again.
        return Some(text.find("*/").map_or(text, |end| &text[..end + 2]));
    }
    let hash = text.strip_prefix('#').is_some_and(|rest| rest.starts_with([' ', '[']));
    (hash || text.starts_with("//")).then(|| text.lines().next())?
}

fn read(source: Source, quota: &mut Quota) -> Result<Vec<Problem>> {
    let mut reader = Reader::run(source, quota, true)?;
    if reader.cases.is_empty() && reader.waiting.is_none() {
        reader = Reader::run(source, quota, false)?;
    } else if let Some(skipped) = reader.commented_grid {
        let line = source.line(skipped);
        reader.quota.warn(|| format!("line {line}: skipped the grids in comments, from here on"));
    }
    reader.finish()
}

struct Reader<'a, 'b> {
    source: Source<'a>,
    quota: &'b mut Quota,
    rest: &'a str,
    /// The brackets that are open around the grids.
    brackets: Vec<&'a str>,
    /// The name given to the next grid.
    label: Option<Role>,
    /// A name earlier on this line that labels no grid, and so may head a column, with its end.
    last_name: Option<(Role, usize)>,
    table_first: bool,
    /// The first grid of an unfinished case.
    waiting: Option<Grid<'a>>,
    cases: Vec<Problem>,
    /// The first comment that held a grid.
    commented_grid: Option<&'a str>,
}

impl<'a, 'b> Reader<'a, 'b> {
    fn run(source: Source<'a>, quota: &'b mut Quota, skips_comments: bool) -> Result<Self> {
        let mut reader = Reader {
            source,
            quota,
            rest: source.text,
            brackets: Vec::new(),
            label: None,
            last_name: None,
            table_first: false,
            waiting: None,
            cases: Vec::new(),
            commented_grid: None,
        };
        let mut searched = 0;
        while let Some(next) = reader.rest.chars().next() {
            let (here, at) = (reader.rest, source.offset(reader.rest));
            // After a word or a quote, these marks belong to an address or a number.
            let may_comment = skips_comments && matches!(next, '/' | '#') && at >= searched && {
                let before = source.text[..at].trim_end_matches([' ', '\t']);
                before.is_empty() || before.ends_with(['\n', ';', ',', ')', ']', '}', '='])
            };
            let comment = may_comment.then(|| comment(here)).flatten().unwrap_or_default();
            searched = searched.max(at + comment.len());
            // A comment without brackets is read on, since it may label the next grid.
            if comment.contains(['[', '{', ']', '}']) {
                let grid = Some(comment).filter(|comment| has_grid(comment));
                reader.commented_grid = reader.commented_grid.or(grid);
                reader.rest = &here[comment.len()..];
            } else {
                reader.step(next).map_err(|error| source.place(here, error))?;
            }
        }
        Ok(reader)
    }

    fn step(&mut self, next: char) -> Result<()> {
        let here = self.rest;
        // After a label, two brackets begin a grid whatever its first cell is.
        let nested = || after_opening(here).and_then(after_opening).is_some();
        if opens_grid(here) || (self.label.is_some() && nested()) {
            let grid = self.grid()?;
            return self.pair(grid);
        }
        if next.is_alphabetic() {
            self.word();
            return Ok(());
        }
        self.rest = &here[next.len_utf8()..];
        match next {
            '[' | '{' => {
                self.brackets.push(here);
                within("levels of nesting", self.brackets.len(), MAX_NESTING)?;
                let after_digit = skip_space(self.rest).strip_prefix(['0', '1']);
                if after_digit.is_some_and(|r| r.starts_with(',')) {
                    return Err(self.source.fault(here, "a grid is a list of rows: [[0,1],[1,0]]"));
                }
            }
            ']' | '}' => {
                if self.brackets.pop().map(closer) != Some(next) {
                    return Err(self.source.fault(here, format!("this `{next}` closes nothing")));
                }
                if next == '}' {
                    self.refuse_half_a_case()?;
                }
            }
            '\n' => self.last_name = None,
            _ => {}
        }
        Ok(())
    }

    fn word(&mut self) {
        let start = self.source.offset(self.rest);
        let before = &self.source.text[..start];
        let end = self.rest.find(|c: char| !c.is_alphanumeric() && !matches!(c, '_' | '\\'));
        let (word, rest) = self.rest.split_at(end.unwrap_or(self.rest.len()));
        self.rest = rest;
        let Some(role) = Role::named(word.trim_end_matches('\\')) else { return };
        let is_decoration = |c| c != '\n' && (is_blank(c) || "\"'`*#[]".contains(c));
        let (before, after) =
            (before.trim_end_matches(is_decoration), rest.trim_start_matches(is_decoration));
        let starts_line = before.is_empty() || before.ends_with('\n');
        let stands_before = after.starts_with('\n') || opens_grid(skip_space(rest));
        if after.starts_with([':', '=']) || (starts_line && stands_before) {
            self.label = Some(role);
        } else if let Some((earlier, end)) = self.last_name.replace((role, start + word.len())) {
            // A sentence about a table and a board is no header.
            let between = &self.source.text[end..start];
            let in_columns = between.contains(['\t', ',', ';', '|']) || trim(between).is_empty();
            if earlier != role && in_columns {
                self.table_first = role == Role::Board;
            }
        }
    }

    fn grid(&mut self) -> Result<Grid<'a>> {
        let (source, start) = (self.source, self.rest);
        let (mut ones, mut rows, mut width) = (Vec::new(), 0, None);
        self.rest = &start[1..];
        while self.more_before(closer(start))? {
            let (row, before) = (self.rest, ones.len());
            self.rest = after_opening(row).ok_or_else(|| self.unexpected("a row in brackets"))?;
            while self.more_before(closer(row))? {
                ones.push(self.cell()?);
                self.skip_comma();
            }
            rows += 1;
            let found = ones.len() - before;
            let width = *width.get_or_insert(found);
            if found != width {
                let shown = quote(&row[..row.len() - self.rest.len()]);
                let cause = format!("row {rows}, {shown}, has width {found}, expected {width}");
                return Err(source.fault(row, cause));
            }
            self.skip_comma();
        }
        let extent = [1, rows, width.unwrap_or(0)];
        self.quota.add_board(extent)?;
        Ok(Grid { start, label: self.label.take(), extent, ones })
    }

    /// Whether the next cell is a 1. Spreadsheets and scripts also write `1.0` and `"1"`.
    fn cell(&mut self) -> Result<bool> {
        let end = self.rest.find(|c| matches!(c, ',' | ']' | '}' | '\\') || is_blank(c));
        let (cell, rest) = self.rest.split_at(end.unwrap_or(self.rest.len()));
        let one = match cell.trim_matches(['"', '\'']) {
            "0" | "0." | "0.0" => false,
            "1" | "1." | "1.0" => true,
            _ => return Err(self.unexpected("0 or 1")),
        };
        self.rest = rest;
        Ok(one)
    }

    /// Moves to the next element of a list, or past the list's `end`.
    fn more_before(&mut self, end: char) -> Result<bool> {
        self.rest = skip_space(self.rest);
        while let Some(comment) = comment(self.rest) {
            self.rest = skip_space(&self.rest[comment.len()..]);
        }
        if self.rest.is_empty() {
            return Err(self.source.cut_off(&format!("the `{end}` that closes a list")));
        }
        let after = self.rest.strip_prefix(end);
        self.rest = after.unwrap_or(self.rest);
        Ok(after.is_none())
    }

    fn skip_comma(&mut self) {
        self.rest = skip_space(self.rest).strip_prefix(',').unwrap_or(self.rest);
    }

    fn unexpected(&self, wanted: &str) -> Error {
        let found = self.rest.lines().next().unwrap_or_default();
        self.source.fault(self.rest, format!("expected {wanted}, found {}", quote(trim(found))))
    }

    fn pair(&mut self, second: Grid<'a>) -> Result<()> {
        let Some(first) = self.waiting.take() else {
            self.waiting = Some(second);
            return Ok(());
        };
        let (board, table) = match (first.label, second.label) {
            (None, None) if self.table_first => (second, first),
            (Some(Role::Table), Some(Role::Board)) => (second, first),
            (None | Some(Role::Board), None | Some(Role::Table)) => (first, second),
            _ => {
                let cause = "label one of these two grids `game_board` and the other `table`";
                return Err(self.source.fault(first.start, cause));
            }
        };
        self.quota.add_case()?;
        self.cases
            .push(HoleFilling::new(board.into_board(false)?, table.into_board(true)?)?.into());
        Ok(())
    }

    fn refuse_half_a_case(&self) -> Result<()> {
        let cause = "this grid has no partner: a case is a `game_board` and a `table`, each a list \
                     of rows of 0 and 1";
        self.waiting.as_ref().map_or(Ok(()), |grid| Err(self.source.fault(grid.start, cause)))
    }

    fn finish(self) -> Result<Vec<Problem>> {
        if let Some(opening) = self.brackets.last() {
            let (end, line) = (closer(opening), self.source.line(opening));
            return Err(self
                .source
                .cut_off(&format!("the `{end}` for the bracket on line {line}")));
        }
        self.refuse_half_a_case()?;
        if self.label.is_some() || self.cases.is_empty() {
            return Err(self.source.cut_off("a grid of 0 and 1, such as [[0,1],[1,0]]"));
        }
        Ok(self.cases)
    }
}

/// One line of JSON.
fn write(filling: &HoleFilling) -> String {
    let grid = |board: &Board, open: &str, blocked: &str| {
        let row = |row: &String| {
            let digits = row.chars().map(|cell| if cell == '#' { blocked } else { open });
            format!("[{}]", digits.collect::<Vec<_>>().join(","))
        };
        draw_board(board).iter().flatten().map(row).collect::<Vec<_>>().join(",")
    };
    let (board, table) = (grid(filling.board(), "0", "1"), grid(filling.table(), "1", "0"));
    format!("{{\"game_board\":[{board}],\"table\":[{table}]}}\n")
}
