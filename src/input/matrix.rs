//! Exact cover as a matrix of 0 and 1: a column per item, and a row per option.
//!
//! The first row settles how cells are separated, and every other row must match it. Above it may
//! stand titles, a line of sizes, which must be met exactly, and a row of item names.

use std::ops::ControlFlow;

use super::dlx::{MAX_ITEMS, MAX_OPTIONS, MAX_WORDS};
use super::quota::{Quota, within};
use super::source::{Source, is_blank, is_number, quote, trim, words};
use super::{Codec, dlx, judge};
use crate::puzzle::{Matrix, Problem};
use crate::support::{Error, Result};

pub(super) const CODEC: Codec = Codec {
    signature: None,
    holds_many: false,
    memory: dlx::CODEC.memory,
    read: |source, _, quota| Ok(vec![read(source, quota)?.into()]),
    write_case: |case| match case {
        Problem::Matrix(matrix) => Ok(can_state(matrix).then(|| write(matrix))),
        Problem::Board(_) | Problem::Holes(_) => Ok(None),
    },
    head: |_| String::new(),
};

const HEAD_LINES: usize = 12;
const DELIMITERS: [char; 3] = ['\t', ';', ','];

#[derive(Clone, Copy, PartialEq)]
enum Split {
    Csv(char),
    Spaces,
    Digits,
}

impl Split {
    /// Visits each line that has a cell, with its cells up to the last that is not empty.
    fn each<'a>(
        self,
        text: &'a str,
        mut visit: impl FnMut(&'a str, &[&str]) -> Result<()>,
    ) -> Result<()> {
        let mut visit = |line: &'a str, cells: &mut dyn Iterator<Item = &str>| {
            let mut cells: Vec<&str> = cells.map(trim).take(MAX_ITEMS + 2).collect();
            within("items", cells.len().saturating_sub(1), MAX_ITEMS)?;
            cells.truncate(cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |at| at + 1));
            if cells.is_empty() || is_comment(line) { Ok(()) } else { visit(line, &cells) }
        };
        let Self::Csv(delimiter) = self else {
            return Source::new(text).lines().try_for_each(|line| match self {
                Self::Digits => visit(line, &mut line.split_inclusive(|_| true)),
                _ => visit(line, &mut words(line)),
            });
        };
        // The crate gathers a whole record before its length is known.
        let longest = text.lines().map(|line| line.matches(delimiter).count()).max();
        within("items", longest.unwrap_or(0), MAX_ITEMS)?;
        let mut builder = csv::ReaderBuilder::new();
        builder.delimiter(delimiter as u8).has_headers(false).flexible(true);
        let (mut reader, mut record) =
            (builder.from_reader(text.as_bytes()), csv::StringRecord::new());
        let mut start = 0;
        while reader.read_record(&mut record).map_err(|error| Error::Invalid(error.to_string()))? {
            let end = reader.position().byte() as usize;
            visit(trim(&text[start..end]), &mut record.iter())?;
            start = end;
        }
        Ok(())
    }

    fn cells(self, line: &str) -> Vec<String> {
        let mut found = Vec::new();
        let read = self.each(line, |_, cells| {
            found.extend(cells.iter().map(|cell| cell.to_string()));
            Ok(())
        });
        read.map_or(Vec::new(), |()| found)
    }
}

fn is_comment(line: &str) -> bool {
    line.starts_with("# ") || line.starts_with("//")
}

/// Spreadsheets and scripts also write `1.0`, `1,00`, `1e+00` and `TRUE`.
fn bit(cell: &str) -> Option<bool> {
    match cell.as_bytes() {
        [digit @ (b'0' | b'1')] => Some(*digit == b'1'),
        [b'0' | b'1', b'.' | b',' | b'e' | b'E', ..] => {
            let number: f64 = cell.replace(',', ".").parse().ok()?;
            (number == 0.0 || number == 1.0).then_some(number == 1.0)
        }
        _ => cell.to_ascii_lowercase().parse().ok(),
    }
}

/// The first row of a matrix.
struct Start<'a> {
    line: &'a str,
    split: Split,
    /// How many cells, empty or a label, stand before the digits.
    margin: usize,
    width: usize,
}

impl<'a> Start<'a> {
    fn at(line: &'a str) -> Option<Self> {
        let end = line.trim_end_matches(|c| is_blank(c) || c == '"' || DELIMITERS.contains(&c));
        if !end.ends_with(['0', '1', 'e', 'E']) {
            return None;
        }
        let delimited = DELIMITERS.into_iter().filter(|&c| line.contains(c)).map(Split::Csv);
        delimited.chain([Split::Spaces, Split::Digits]).find_map(|split| {
            let (mut margin, mut width, mut labelled) = (0, 0, false);
            let read = split.each(line, |_, cells| {
                margin = cells.iter().take_while(|cell| cell.is_empty()).count();
                labelled = split != Split::Digits
                    && bit(cells[margin]).is_none()
                    && !is_number(cells[margin]);
                margin += usize::from(labelled);
                if cells[margin..].iter().all(|cell| bit(cell).is_some()) {
                    width = cells.len() - margin;
                }
                Ok(())
            });
            (read.is_ok() && width > 1).then_some(Self { line, split, margin, width })
        })
    }

    fn find(source: Source<'a>) -> Option<Self> {
        let lines =
            source.text.lines().filter(|line| !trim(line).is_empty() && !is_comment(trim(line)));
        let mut head = lines.take(HEAD_LINES);
        let first = head.find_map(Self::at)?;
        // A width of 10 or 11 looks like a row itself.
        let is_width =
            |next: &Self| trim(first.line).parse() == Ok(next.width) && next.width != first.width;
        head.next().and_then(Self::at).filter(is_width).or(Some(first))
    }
}

/// Whether rows of 0 and 1 begin near the top, with no drawing, bracket or lone item around them.
pub(super) fn is_likely(source: Source) -> bool {
    let head = || source.lines().filter(|line| !is_comment(line)).take(HEAD_LINES + 2);
    let foreign =
        |line: &str| judge::is_row(line) || line.starts_with(['[', '{']) || line.contains("[[");
    !head().any(foreign)
        && Start::find(source).is_some_and(|start| {
            let mut below =
                head().skip_while(|line| source.offset(line) < source.offset(start.line));
            start.split != Split::Spaces
                || start.width > 2
                || below.all(|line| words(line).count() > 1)
        })
}

/// Whether `line` could be a row of a matrix.
pub(super) fn is_row(line: &str) -> bool {
    Start::at(line).is_some()
}

fn read(source: Source, quota: &mut Quota) -> Result<Matrix> {
    let column = || {
        let line = source.lines().find(|line| bit(line).is_some())?;
        Some(Start { line, split: Split::Spaces, margin: 0, width: 1 })
    };
    let start = Start::find(source).or_else(column);
    let mut start = start.ok_or_else(|| source.cut_off("a row of 0 and 1, such as `1,0,1`"))?;
    let (above, below) = source.text.split_at(source.offset(start.line));
    let mut head = Head::default();
    for line in above.lines().filter(|line| !is_comment(trim(line))) {
        if head.add(line, &mut start).map_err(|error| source.place(line, error))?.is_continue() {
            quota.skip_title(source, trim(line));
        }
    }
    let Start { split, margin, width, .. } = start;
    let (line, names) = head.names.unwrap_or_else(|| (below, (0..width).map(item_name).collect()));
    let mut matrix = Matrix::new();
    for name in &names {
        matrix.add_primary(name, 1..=1).map_err(|error| source.place(line, error))?;
    }
    let (mut rows, mut ones) = (0, 0);
    let mut add_row = |line, cells: &[&str]| {
        let (labels, cells) = cells.split_at(margin.min(cells.len()));
        if cells.len() == width && !head.indexed && labels.iter().any(|cell| bit(cell).is_some()) {
            let (number, first) = (source.line(start.line), quote(trim(start.line)));
            return Err(Error::Invalid(format!(
                "this row begins with 0 or 1, but the row {first} on line {number} does not"
            )));
        } else if cells.len() != width {
            let (row, found) =
                (quote(line), cells.len() + labels.iter().filter_map(|cell| bit(cell)).count());
            return Err(Error::Invalid(format!(
                "matrix row {row} has width {found}, expected {width}"
            )));
        }
        let mut used = Vec::new();
        for (index, cell) in cells.iter().enumerate() {
            let stray = || {
                let (column, found) = (
                    margin + index + 1,
                    if cell.is_empty() { "nothing".into() } else { quote(cell) },
                );
                Error::Invalid(format!(
                    "expected 0 or 1 in column {column} of the matrix, found {found}"
                ))
            };
            if bit(cell).ok_or_else(stray)? {
                used.push((names[index].as_str(), None));
            }
        }
        (rows, ones) = (rows + 1, ones + used.len());
        within("options", rows, MAX_OPTIONS).and(within("ones in a matrix", ones, MAX_WORDS))?;
        quota.check_at(rows)?;
        if used.is_empty() {
            quota.warn(|| format!("line {}: dropped a row that has no 1", source.line(line)));
            return Ok(());
        }
        matrix.add_option(used).map(drop)
    };
    split.each(below, |line, cells| {
        add_row(line, cells).map_err(|error| source.place(line, error))
    })?;
    if let Some((line, sizes)) = head.sizes
        && ![&[width][..], &[rows], &[rows, width], &[width, rows]].contains(&&sizes[..])
    {
        let sizes = quote(trim(line));
        let cause = format!("{sizes} is not the size of the matrix below: {rows} rows of {width}");
        return Err(source.line_fault(line, cause));
    }
    Ok(matrix)
}

/// What stands above the first row, each with its line.
#[derive(Default)]
struct Head<'a> {
    sizes: Option<(&'a str, Vec<usize>)>,
    names: Option<(&'a str, Vec<String>)>,
    /// Whether the names leave the first column out, so that it numbers the rows.
    indexed: bool,
}

impl<'a> Head<'a> {
    /// Continues for a line that says nothing about the matrix, and so is a title.
    fn add(&mut self, line: &'a str, start: &mut Start) -> Result<ControlFlow<()>> {
        let parts = line.split(|c| is_blank(c) || c == '"' || DELIMITERS.contains(&c));
        let parts = parts.filter(|part| !part.is_empty());
        let numbers: Option<Vec<usize>> =
            parts.clone().take(3).map(|part| part.parse().ok()).collect();
        let split = if start.split == Split::Digits { Split::Spaces } else { start.split };
        let cells = split.cells(line);
        let blank = cells.iter().take_while(|cell| cell.is_empty()).count();
        let fits = [start.width, start.margin + start.width].contains(&cells.len())
            || cells.len() - blank == start.width;
        let counts_up = |from| {
            cells[blank..].iter().zip(from..).all(|(cell, n): (_, usize)| cell.parse() == Ok(n))
        };
        let numbered = fits && start.width > 1 && (counts_up(0) || counts_up(1));
        let mostly_bits = cells.iter().filter_map(|cell| bit(cell)).count() * 2 > cells.len();
        let symbols = line.chars().filter(|c| c.is_alphanumeric());
        match numbers {
            Some(none) if none.is_empty() => {}
            Some(sizes) if sizes.len() < 3 && !numbered && self.sizes.is_none() => {
                self.sizes = Some((line, sizes))
            }
            _ if fits && (numbered || !mostly_bits) && start.line.trim() != line.trim() => {
                // Of two lines that could be names, the earlier was a title with as many words.
                self.indexed =
                    blank == start.margin + 1 && cells.len() == start.margin + start.width;
                if self.indexed {
                    (start.margin, start.width) = (blank, start.width - 1);
                }
                let first = cells.len() - start.width;
                let name = |(index, cell): (usize, &String)| match cell.is_empty() {
                    true => item_name(index),
                    false => cell.replace(|c: char| c.is_whitespace() || c == ':', "_"),
                };
                self.names = Some((line, cells[first..].iter().enumerate().map(name).collect()));
            }
            _ if line.contains('|') => {
                return Err(Error::Invalid(
                    "a matrix has only primary items; write DLX for others".into(),
                ));
            }
            _ if mostly_bits
                || symbols.clone().filter(|c| "01".contains(*c)).count() * 2 > symbols.count() =>
            {
                let (row, width) = (quote(trim(line)), start.width);
                return Err(Error::Invalid(format!(
                    "{row} is not a matrix row of {width} cells, each 0 or 1"
                )));
            }
            _ => return Ok(ControlFlow::Continue(())),
        }
        Ok(ControlFlow::Break(()))
    }
}

fn item_name(index: usize) -> String {
    format!("c{}", index + 1)
}

/// Whether a matrix of 0 and 1 asks the same question. It keeps no name.
fn can_state(matrix: &Matrix) -> bool {
    matrix.option_count() > 0
        && !matrix.has_values()
        && matrix.items.iter().all(|item| item.uses == Some(1..=1))
}

/// The CSV for a matrix that passes [`can_state`]. No cell needs quotes.
fn write(matrix: &Matrix) -> String {
    let width = matrix.items.len();
    let mut text = (0..width).map(item_name).collect::<Vec<_>>().join(",") + "\n";
    for option in matrix.options.iter() {
        let mut row = vec!["0"; width];
        option.iter().for_each(|entry| row[entry.item as usize] = "1");
        text += &(row.join(",") + "\n");
    }
    text
}
