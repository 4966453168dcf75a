//! Exact cover as a matrix of 0 and 1, or of crosses: a column per item, and a row per option.
//!
//! The first row settles how cells are separated. Above it may stand titles, a line of sizes, which
//! must be met exactly, and a row of item names. Beside the items may stand labels, costs and notes.

use itertools::Itertools;

use super::brackets::{is_ending, read_grid, split_at_grid};
use super::columns::{self, Column, Role};
use super::fault::{Fault, OnLine, Result, refuse};
use super::judge;
use super::options::{Amount, MAX_ITEMS, MAX_OPTIONS, Options};
use super::quota::{Quota, within};
use super::rows::{DELIMITERS, HEAD_LINES, Row, Split, Start, bit, is_comment, number};
use super::text::{after, is_blank, lines, offset, quote, quote_or_nothing, words};
use crate::puzzle::{Goal, Matrix};

const NEEDS_ID: &str = "; a column that numbers the rows needs the name `id`";

/// Whether rows of marks begin near the top, with no drawing, bracket or lone item around them.
pub(super) fn is_likely(text: &str) -> bool {
    let head = || lines(text).filter(|line| !is_comment(line)).take(HEAD_LINES + 2);
    let foreign = |line: &str| judge::is_row(line) || line.starts_with('{') || line.contains("[[");
    !head().any(foreign)
        && Start::find(text).is_some_and(|start| {
            let mut below = head().skip_while(|line| line.as_ptr() < start.line.as_ptr());
            start.split != Split::Spaces
                || start.end - start.margin > 2
                || below.all(|line| words(line).count() > 1)
        })
}

/// Whether `line` could be a row of a matrix, with nothing beside its cells.
pub(super) fn is_row(line: &str) -> bool {
    Start::at(line, &[]).is_some_and(|start| start.margin == 0 && start.end == start.length)
}

pub(super) fn read(text: &str, quota: &mut Quota) -> Result<Matrix> {
    if let Some((before, grid)) = split_at_grid(text) {
        return read_nested(&before[..before.rfind('\n').unwrap_or(0)], grid, quota);
    }
    let lone = || lines(text).find(|line| bit(line).is_some()).map(Start::lone);
    let start = Start::find(text).or_else(lone);
    let start = start.ok_or_else(|| Fault::cut_off("a row of 0 and 1, such as `1,0,1`"))?;
    let (above, body) = text.split_at(offset(text, start.line));
    let (mut columns, mut height) = (Vec::new(), 0);
    start.split.each(body, |row| {
        if !start.skips(&row) {
            columns.resize(columns.len().max(row.cells.len()), Column::default());
            columns.iter_mut().zip(row.cells).for_each(|(column, cell)| column.add(cell, &start));
            height += 1;
        }
        Ok(within("options", height, MAX_OPTIONS).and_then(|()| quota.watch.check_at(height))?)
    })?;
    let head = Head::read(above, &start, &columns::roles(&columns, &[], height)?, quota)?;
    let table = Table::new(start, &head, columns, height, quota);
    let (table, matrix) = table.on(head.line.unwrap_or(body))?;
    let mut options = Options::of(matrix, quota);
    // What follows the names is a row, however little it looks like one.
    start.split.each(head.line.map_or(body, |line| after(text, line)), |row| {
        let is_sizes = head.sizes.as_ref().is_some_and(|sizes| std::ptr::eq(sizes.0, row.line));
        let is_skipped = is_sizes || is_rule(row.line) || start.skips(&row);
        if is_skipped { Ok(()) } else { table.add(&row, &mut options) }
    })?;
    options.finish(head.sizes)
}

/// A matrix in brackets, which has nothing but its cells.
fn read_nested(titles: &str, grid: &str, quota: &mut Quota) -> Result<Matrix> {
    for line in lines(titles).filter(|line| !is_comment(line) && !is_rule(line)) {
        if is_mostly_bits(line) || is_row(line) || judge::is_numbers(line) || line.contains('|') {
            refuse!(on = line, "{} stands outside the brackets of the matrix", quote(line));
        }
        quota.skip_title(line);
    }
    let mut options = Options::of(Matrix::new(), quota);
    let rest = read_grid(grid, |row, cells| {
        within("items", cells.len(), MAX_ITEMS)?;
        for item in options.matrix.items.len()..cells.len() {
            options.matrix.add_primary(&item_name(item), 1..=1)?;
        }
        let uses = cells.iter().positions(|&one| one).map(|at| (at, None));
        options.add(row, "", uses.collect(), Amount::None)
    })?;
    if !is_ending(rest) {
        refuse!(at = rest, "{} follows the matrix", quote(rest));
    }
    Ok(options.matrix)
}

/// Such a line is a damaged row, and no title.
fn is_mostly_bits(line: &str) -> bool {
    2 * line.matches(['0', '1']).count() > line.matches(char::is_alphanumeric).count()
}

/// A line such as `----+----`.
fn is_rule(line: &str) -> bool {
    line.chars().all(|c| "-=+|:,;".contains(c) || is_blank(c))
        && (line.contains("--") || line.contains("=="))
}

/// What stands above the first row.
#[derive(Default)]
struct Head<'a> {
    sizes: Option<(&'a str, Vec<usize>)>,
    /// The line of the names.
    line: Option<&'a str>,
    names: Vec<String>,
    bar: Option<usize>,
}

impl<'a> Head<'a> {
    /// `roles` are those that the columns would have without names.
    fn read(above: &'a str, start: &Start, roles: &[Role], quota: &mut Quota) -> Result<Self> {
        let margin = roles.iter().take_while(|&&role| role != Role::Item).count();
        let end = match start.cross {
            Some(_) => roles.iter().rposition(|&role| role == Role::Item).map_or(0, |at| at + 1),
            None => start.end,
        };
        let is_csv = matches!(start.split, Split::Csv(_));
        let mut head = Self::default();
        (if is_csv { start.split } else { Split::Spaces }).each(above, |row| {
            let Row { line, cells, .. } = row;
            let parts = line.split(|c| is_blank(c) || c == '"' || DELIMITERS.contains(&c));
            let parts = parts.filter(|part| !part.is_empty()).take(3);
            let numbers: Option<Vec<usize>> = parts.map(|part| part.parse().ok()).collect();
            let offset = match cells.len() {
                count if count == end || count == start.length || is_csv && count > end => Some(0),
                count => (count + margin == end).then_some(margin),
            };
            let own = offset.map(|offset| &cells[(margin - offset).min(cells.len())..]);
            let is_numbered = own.is_some_and(|own| own.len() > 1 && counts_up(own));
            // Between spaces, a title may have as many words as there are columns.
            let is_free =
                head.line.is_none() || !is_csv && cells.iter().all(|it| number(it).is_none());
            if is_comment(line) || is_rule(line) {
            } else if let Some(sizes) =
                numbers.filter(|it| (1..3).contains(&it.len()) && !is_numbered)
            {
                if head.sizes.replace((line, sizes)).is_some() {
                    refuse!("a second line of sizes");
                }
            } else if let Some(offset) = offset
                && is_free
                && (is_numbered || own.is_some_and(|own| are_names(own, head.line.is_some())))
            {
                head.line.replace(line).inspect(|title| quota.skip_title(title));
                let names = std::iter::repeat_n(&"", offset).chain(cells);
                head.names = names.map(|name| name.to_string()).collect();
                head.bar = row.bar.map(|bar| bar + offset);
            } else if head.line.is_none() {
                let bits = cells.iter().filter_map(|cell| bit(cell)).count();
                if row.bar.is_some()
                    || bits > 0 && (is_csv || offset.is_some() || 2 * bits > cells.len())
                    || is_mostly_bits(line)
                {
                    let (row, width) = (quote(line), end.saturating_sub(margin));
                    refuse!(
                        "{row} is not a matrix row of {width} cells, each 0 or 1, nor their names"
                    );
                }
                quota.skip_title(line);
            }
            Ok(())
        })?;
        Ok(head)
    }
}

fn counts_up(cells: &[&str]) -> bool {
    let from = |first| cells.iter().zip(first..).all(|(cell, n): (_, usize)| cell.parse() == Ok(n));
    from(0) || from(1)
}

/// Names may be 0 and 1 only among others, and never where a line above could be the names.
fn are_names(cells: &[&str], has_rival: bool) -> bool {
    let mut filled = cells.iter().filter(|cell| !cell.is_empty());
    let bits = cells.iter().filter_map(|cell| bit(cell)).count();
    let (has_others, differ) = (filled.clone().count() >= bits + 2, filled.all_unique());
    if has_rival { differ && bits == 0 } else { bits == 0 || differ && has_others }
}

/// How to read a row.
struct Table<'a> {
    start: Start<'a>,
    /// The column of each item.
    items: Vec<usize>,
    roles: Vec<Role>,
    label: Option<usize>,
    cost: Option<usize>,
    bar: Option<usize>,
    /// Whether an empty cell stands for 0, since no cell is one.
    is_sparse: bool,
}

impl<'a> Table<'a> {
    fn new(
        start: Start<'a>,
        head: &Head,
        mut columns: Vec<Column>,
        height: usize,
        quota: &mut Quota,
    ) -> Result<(Self, Matrix)> {
        columns.resize(columns.len().max(head.names.len()), Column::default());
        let mut roles = columns::roles(&columns, &head.names, height)?;
        // Past the names and the first row there may be notes, but no item.
        let width = head.names.len().max(start.length);
        for role in roles.iter_mut().skip(width).filter(|role| **role == Role::Item) {
            *role = Role::Empty;
        }
        let label = columns::labels(&columns, &roles);
        let bar = head.bar.or_else(|| start.split.look(start.line, |row| row.bar));
        let (mut matrix, mut items) = (Matrix::new(), Vec::new());
        for (at, &role) in roles.iter().enumerate() {
            let given = head.names.get(at).filter(|name| !name.is_empty());
            let shown = || given.map_or_else(|| (at + 1).to_string(), |name| quote(name));
            if role != Role::Item {
                if !matches!(role, Role::Empty | Role::Cost) && Some(at) != label {
                    quota.warn("", || format!("skipped column {} as notes", shown()));
                }
                continue;
            } else if given.is_some() && columns[at].filled() == 0 {
                refuse!("column {} is empty; remove it, or fill it in", shown());
            }
            let name = given.map_or_else(|| item_name(items.len()), |name| as_item(name));
            matrix.add_item(&name, bar.is_none_or(|bar| at < bar).then_some(1..=1))?;
            items.push(at);
        }
        if items.is_empty() {
            refuse!("no column of this matrix is an item");
        }
        let is_sparse = start.cross.is_some()
            || head.line.is_some() && items.iter().all(|&at| columns[at].zeros == 0);
        let cost = roles.iter().position(|&role| role == Role::Cost);
        Ok((Self { start, items, roles, label, cost, bar, is_sparse }, matrix))
    }

    fn add(&self, row: &Row, options: &mut Options) -> Result<()> {
        let cell = |at: usize| row.cells.get(at).copied().unwrap_or_default();
        let (first, end) = (self.items[0], self.items[self.items.len() - 1] + 1);
        let is_stray = |at: &usize| self.roles.get(*at).is_none_or(|&role| role == Role::Empty);
        let stray = (0..row.cells.len()).filter(is_stray).rfind(|&at| !cell(at).is_empty());
        let short = (row.length < end && self.start.cross.is_none()).then_some(row.length);
        if let Some(length) = short.or(stray.map(|at| at + 1)) {
            let fault = Fault::width(row.line, length.saturating_sub(first), end - first, "");
            return Err(fault.prefixed("matrix "));
        } else if row.bar.is_some() && row.bar != self.bar {
            refuse!("the `|` of this row is not where it is above");
        } else if is_comment(row.line) && !row.line[2..].starts_with(|c: char| c.is_ascii_digit()) {
            refuse!("this may be a comment or a row; remove the `#`, or begin it with `//`");
        }
        let mut used = Vec::new();
        for (item, &at) in self.items.iter().enumerate() {
            let blank = (self.is_sparse && cell(at).is_empty()).then_some(false);
            let Some(is_used) = self.start.mark(cell(at)).or(blank) else {
                let wanted =
                    self.start.cross.map_or("0 or 1".into(), |it| format!("`{it}` or nothing"));
                let may_count = (at == first || at + 1 == end) && number(cell(at)).is_some();
                let hint = if may_count { NEEDS_ID } else { "" };
                let (column, found) = (at + 1, quote_or_nothing(cell(at)));
                refuse!("expected {wanted} in column {column} of the matrix, found {found}{hint}")
            };
            used.extend(is_used.then_some((item, None)));
        }
        let name = self.label.map_or("", cell);
        let cost = self.cost.map(cell).map_or(Amount::None, Amount::Cost);
        options.add(row.line, name.strip_suffix(':').unwrap_or(name), used, cost)
    }
}

/// A name that DLX can hold.
pub(super) fn as_item(name: &str) -> String {
    name.replace(|c: char| c.is_whitespace() || c == ':', "_")
}

fn item_name(index: usize) -> String {
    format!("c{}", index + 1)
}

/// Whether a matrix of 0 and 1 asks the same question. It keeps no name.
pub(super) fn can_state(matrix: &Matrix) -> bool {
    matrix.option_count() > 0
        && matrix.goal() == Goal::Tile
        && matrix.items.iter().all(|item| item.uses == Some(1..=1))
}

/// The CSV for a matrix that passes [`can_state`]. No cell needs quotes.
pub(super) fn write(matrix: &Matrix) -> String {
    let width = matrix.items.len();
    let mut text = (0..width).map(item_name).join(",") + "\n";
    for option in matrix.options.iter() {
        let mut row = vec!["0"; width];
        option.iter().for_each(|entry| row[entry.item as usize] = "1");
        text += &(row.join(",") + "\n");
    }
    text
}
