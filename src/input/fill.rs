//! Hole filling, from JSON or from whatever people paste: source code, table rows, bare arrays.
//!
//! Grids are read strictly, and pair up into cases. Of the text around them only labels, column
//! headers and open brackets matter. A grid in a comment counts only if the text has no other.

use super::brackets::{
    after_opening, closer, comment, has_grid, opens_grid, read_grid, skip_space,
};
use super::fault::{Fault, OnLine, Result, refuse};
use super::quota::{MAX_NESTING, Quota, within};
use super::text::{is_blank, offset, trim};
use crate::puzzle::{Board, HoleFilling, Problem, Spot};

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Board,
    Table,
}

struct Grid<'a> {
    start: &'a str,
    label: Option<Role>,
    /// Its zeros are open, as the holes of a board are.
    board: Board,
}

pub(super) fn read(text: &str, quota: &mut Quota) -> Result<Vec<Problem>> {
    let mut reader = Reader::run(text, quota, true)?;
    if reader.cases.is_empty() && reader.waiting.is_none() {
        reader = Reader::run(text, quota, false)?;
    } else if let Some(skipped) = reader.commented_grid {
        quota.warn(skipped, || "skipped the grids in comments, from here on".into());
    }
    if let Some(&opening) = reader.brackets.last() {
        refuse!(at = opening, "the input ends before the `{}` for this bracket", closer(opening));
    }
    reader.refuse_half_a_case()?;
    if reader.label.is_some() || reader.cases.is_empty() {
        return Err(Fault::cut_off("a grid of 0 and 1, such as [[0,1],[1,0]]"));
    }
    Ok(reader.cases)
}

#[derive(Default)]
struct Reader<'a> {
    text: &'a str,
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

impl<'a> Reader<'a> {
    fn run(text: &'a str, quota: &mut Quota, skips_comments: bool) -> Result<Self> {
        let (mut reader, mut rest, mut searched) = (Self { text, ..Self::default() }, text, 0);
        while let Some(next) = rest.chars().next() {
            let at = offset(text, rest);
            // After a word or a quote, these marks belong to an address or a number.
            let may_comment = skips_comments && matches!(next, '/' | '#') && at >= searched && {
                let before = text[..at].trim_end_matches([' ', '\t']);
                before.is_empty() || before.ends_with(['\n', ';', ',', ')', ']', '}', '='])
            };
            let comment = may_comment.then(|| comment(rest)).flatten().unwrap_or_default();
            searched = searched.max(at + comment.len());
            // After a label, two brackets begin a grid whatever its first cell is.
            let is_nested = after_opening(rest).and_then(after_opening).is_some();
            // A comment without brackets is read on, since it may label the next grid.
            rest = if comment.contains(['[', '{', ']', '}']) {
                reader.commented_grid = reader.commented_grid.or(has_grid(comment).then_some(rest));
                &rest[comment.len()..]
            } else if opens_grid(rest) || reader.label.is_some() && is_nested {
                reader.grid(rest, quota).on(rest)?
            } else if next.is_alphabetic() {
                reader.word(rest)
            } else {
                reader.sign(next, rest).on(rest)?;
                &rest[next.len_utf8()..]
            };
        }
        Ok(reader)
    }

    fn sign(&mut self, sign: char, here: &'a str) -> Result<()> {
        match sign {
            '[' | '{' => {
                self.brackets.push(here);
                within("levels of nesting", self.brackets.len(), MAX_NESTING)?;
                if matches!(skip_space(&here[1..]).as_bytes(), [b'0' | b'1', b',', ..]) {
                    refuse!(at = here, "a grid is a list of rows: [[0,1],[1,0]]");
                }
            }
            ']' | '}' if self.brackets.pop().map(closer) != Some(sign) => {
                refuse!(at = here, "this `{sign}` closes nothing")
            }
            '}' => self.refuse_half_a_case()?,
            '\n' => self.last_name = None,
            _ => {}
        }
        Ok(())
    }

    /// Like [`Self::grid`], it gives the text that follows.
    fn word(&mut self, here: &'a str) -> &'a str {
        let end = here.find(|c: char| !c.is_alphanumeric() && !matches!(c, '_' | '\\'));
        let (word, rest) = here.split_at(end.unwrap_or(here.len()));
        let role = match &*word.trim_end_matches('\\').to_ascii_lowercase() {
            "game_board" | "gameboard" | "game\\_board" | "board" => Role::Board,
            "table" => Role::Table,
            _ => return rest,
        };
        let start = offset(self.text, here);
        let is_decoration = |c| c != '\n' && (is_blank(c) || "\"'`*#[]".contains(c));
        let before = self.text[..start].trim_end_matches(is_decoration);
        let after = rest.trim_start_matches(is_decoration);
        let starts_line = before.is_empty() || before.ends_with('\n');
        let stands_before = after.starts_with('\n') || opens_grid(skip_space(rest));
        if after.starts_with([':', '=']) || (starts_line && stands_before) {
            self.label = Some(role);
        } else if let Some((earlier, end)) = self.last_name.replace((role, start + word.len())) {
            // A sentence about a table and a board is no header.
            let between = &self.text[end..start];
            let in_columns = between.contains(['\t', ',', ';', '|']) || trim(between).is_empty();
            if earlier != role && in_columns {
                self.table_first = role == Role::Board;
            }
        }
        rest
    }

    fn grid(&mut self, start: &'a str, quota: &mut Quota) -> Result<&'a str> {
        let (mut extent, mut spots) = ([1, 0, 0], Vec::new());
        let rest = read_grid(start, |_, row| {
            extent = [1, extent[1] + 1, row.len()];
            spots.extend(row.iter().map(|&one| if one { Spot::Blocked } else { Spot::Free }));
            Ok(())
        })?;
        quota.add_board(extent)?;
        let board = Board::from_spots(extent, false, spots)?;
        let grid = Grid { start, label: self.label.take(), board };
        let Some(first) = self.waiting.take() else {
            self.waiting = Some(grid);
            return Ok(rest);
        };
        let (board, table) = match (first.label, grid.label) {
            (None, None) if self.table_first => (grid, first),
            (Some(Role::Table), Some(Role::Board)) => (grid, first),
            (None | Some(Role::Board), None | Some(Role::Table)) => (first, grid),
            _ => {
                refuse!(at = first.start, "label one of two grids `game_board`, the other `table`")
            }
        };
        quota.add_case()?;
        self.cases.push(HoleFilling::new(board.board, table.board.inverted())?.into());
        Ok(rest)
    }

    fn refuse_half_a_case(&self) -> Result<()> {
        let cause = "this grid has no partner: a case is a `game_board` and a `table`, each a list \
                     of rows of 0 and 1";
        self.waiting.as_ref().map_or(Ok(()), |grid| Err(Fault::new(cause).at(grid.start)))
    }
}

/// One line of JSON.
pub(super) fn write(filling: &HoleFilling) -> String {
    let grid = |board: &Board| -> Vec<Vec<u8>> {
        let digits = |row: &String| row.chars().map(|it| u8::from(it == '#')).collect();
        board.drawn()[0].iter().map(digits).collect()
    };
    let (board, table) = (grid(filling.board()), grid(&filling.table().inverted()));
    format!("{{\"game_board\":{board:?},\"table\":{table:?}}}\n").replace(' ', "")
}
