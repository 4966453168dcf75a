//! Set partitioning as the OR-Library has it: the numbers of rows and of columns, and then for each
//! column its cost, the number of its rows, and those rows. Line ends mean nothing.
//!
//! Its rows are our items, and its columns our options.

use super::dlx::{self, MAX_ITEMS, MAX_OPTIONS, MAX_WORDS};
use super::dlx_head::{self, Fit};
use super::quota::{Quota, within};
use super::rows::{bit, number};
use super::source::{Source, is_number, quote, words};
use super::{Codec, costs, matrix};
use crate::puzzle::Matrix;
use crate::support::Result;

pub(super) const CODEC: Codec = Codec {
    signature: None,
    holds_many: false,
    memory: dlx::CODEC.memory,
    read: |source, _, quota| Ok(vec![read(source, quota)?.into()]),
    write_case: |_| Ok(None),
    head: |_| String::new(),
};

const HEAD_WORDS: usize = 1000;

/// Whether the text begins as such a file, and is no DLX file of numbers. What might also be a
/// matrix has to fit to its end.
pub(super) fn is_likely(source: Source) -> bool {
    let (head, mut file) = (words(source.text).take(HEAD_WORDS), numbers(source));
    if !head.clone().all(|it| number(it).is_some()) || head.skip(2).all(|it| bit(it).is_some()) {
        return false;
    }
    let Ok([rows, columns]) = file.sizes() else { return false };
    let mut has_column = || file.column(rows, 1).is_ok_and(|(_, own)| !own.is_empty());
    let has_sizes = source.lines().next().is_some_and(|line| words(line).count() == 2);
    let lines = dlx_head::lines(source);
    columns > 0
        && has_column()
        && (has_sizes && !matrix::is_likely(source)
            || (1..columns).all(|_| has_column()) && file.words.next().is_none())
        && dlx_head::fit(lines.clone()) == Fit::Invalid
        && dlx_head::sizes(lines).is_none()
}

struct Numbers<'a, W> {
    source: Source<'a>,
    words: W,
}

fn numbers(source: Source<'_>) -> Numbers<'_, impl Iterator<Item = &str>> {
    Numbers { source, words: words(source.text) }
}

impl<'a, W: Iterator<Item = &'a str>> Numbers<'a, W> {
    fn whole(&mut self, [min, max]: [usize; 2], what: impl Fn() -> String) -> Result<usize> {
        let word = self.words.next().ok_or_else(|| self.source.cut_off(&what()))?;
        word.parse().ok().filter(|it| is_number(word) && (min..=max).contains(it)).ok_or_else(
            || {
                let cause =
                    format!("expected {}, from {min} to {max}, found {}", what(), quote(word));
                self.source.fault(word, cause)
            },
        )
    }

    fn sizes(&mut self) -> Result<[usize; 2]> {
        let rows = self.whole([1, MAX_ITEMS], || "the number of rows".into())?;
        Ok([rows, self.whole([0, MAX_OPTIONS], || "the number of columns".into())?])
    }

    /// Its cost as written, and its rows.
    fn column(&mut self, rows: usize, number: usize) -> Result<(&'a str, Vec<usize>)> {
        let cost = self.words.next();
        let cost = cost.ok_or_else(|| self.source.cut_off(&format!("column {number}")))?;
        let size = self.whole([0, rows], || format!("the number of rows of column {number}"))?;
        let own = (0..size).map(|_| self.whole([1, rows], || format!("a row of column {number}")));
        Ok((cost, own.collect::<Result<_>>()?))
    }
}

fn read(source: Source, quota: &mut Quota) -> Result<Matrix> {
    within("numbers in a file", words(source.text).count(), MAX_WORDS)?;
    let (mut file, mut matrix) = (numbers(source), Matrix::new());
    let [rows, columns] = file.sizes()?;
    quota.check_memory(200 * rows)?;
    let names: Vec<String> = (1..=rows).map(|row| row.to_string()).collect();
    names.iter().try_for_each(|name| matrix.add_primary(name, 1..=1))?;
    for number in 1..=columns {
        quota.check_at(number)?;
        let (word, own) = file.column(rows, number)?;
        let place = |error| source.place(word, error);
        let cost = costs::parse(word).map_err(place)?;
        if own.is_empty() {
            quota.warn(|| format!("line {}: dropped a column without rows", source.line(word)));
            continue;
        }
        let uses = own.iter().map(|row| (names[row - 1].as_str(), None));
        let option = matrix.add_option(uses).map_err(place)?;
        matrix.labels.number_last(option, number);
        costs::charge(&mut matrix, cost, (source, word), quota)?;
    }
    file.words.next().map_or(Ok(matrix), |word| {
        Err(source.fault(word, format!("{} follows the last of {columns} columns", quote(word))))
    })
}
