//! Set partitioning as the OR-Library has it: the numbers of rows and of columns, and then for each
//! column its cost, the number of its rows, and those rows. Line ends mean nothing.
//!
//! Its rows are our items, and its columns our options.

use super::dlx_head::{self, Fit};
use super::fault::{Fault, Result, refuse};
use super::matrix;
use super::options::{Amount, MAX_ITEMS, MAX_OPTIONS, Options};
use super::quota::Quota;
use super::rows::{bit, number};
use super::text::{lines, quote, whole, words};
use crate::puzzle::Matrix;

const HEAD_WORDS: usize = 1000;

/// Whether the text begins as such a file, and is no DLX file of numbers. What might also be a
/// matrix has to fit to its end.
pub(super) fn is_likely(text: &str) -> bool {
    let (head, mut file) = (words(text).take(HEAD_WORDS), Numbers(words(text)));
    if !head.clone().all(|it| number(it).is_some()) || head.skip(2).all(|it| bit(it).is_some()) {
        return false;
    }
    let Ok([rows, columns]) = file.sizes() else { return false };
    let mut has_column = || file.column(rows, 1).is_ok_and(|(_, own)| !own.is_empty());
    let has_sizes = lines(text).next().is_some_and(|line| words(line).count() == 2);
    columns > 0
        && has_column()
        && (has_sizes && !matrix::is_likely(text)
            || (1..columns).all(|_| has_column()) && file.0.next().is_none())
        && dlx_head::fit(dlx_head::lines(text)) == Fit::Invalid
        && dlx_head::sizes(dlx_head::lines(text)).is_none()
}

struct Numbers<W>(W);

impl<'a, W: Iterator<Item = &'a str>> Numbers<W> {
    fn whole(&mut self, [min, max]: [usize; 2], what: impl Fn() -> String) -> Result<usize> {
        let word = self.0.next().ok_or_else(|| Fault::cut_off(what()))?;
        let fault = || Fault::expected(format!("{}, from {min} to {max}", what()), word).at(word);
        whole(word).filter(|number| (min..=max).contains(number)).ok_or_else(fault)
    }

    fn sizes(&mut self) -> Result<[usize; 2]> {
        let rows = self.whole([1, MAX_ITEMS], || "the number of rows".into())?;
        Ok([rows, self.whole([0, MAX_OPTIONS], || "the number of columns".into())?])
    }

    /// Its cost as written, and its rows.
    fn column(&mut self, rows: usize, number: usize) -> Result<(&'a str, Vec<usize>)> {
        let cost = self.0.next().ok_or_else(|| Fault::cut_off(format!("column {number}")))?;
        let size = self.whole([0, rows], || format!("the number of rows of column {number}"))?;
        let own = (0..size).map(|_| self.whole([1, rows], || format!("a row of column {number}")));
        Ok((cost, own.collect::<Result<_>>()?))
    }
}

pub(super) fn read(text: &str, quota: &mut Quota) -> Result<Matrix> {
    let mut file = Numbers(words(text));
    let [rows, columns] = file.sizes()?;
    quota.check_memory(200 * rows)?;
    let mut options = Options::of(Matrix::new(), quota);
    (1..=rows).try_for_each(|row| options.matrix.add_primary(&row.to_string(), 1..=1))?;
    for number in 1..=columns {
        let (cost, own) = file.column(rows, number)?;
        let uses = own.iter().map(|row| (row - 1, None)).collect();
        options.add(cost, "", uses, Amount::Cost(cost))?;
    }
    if let Some(word) = file.0.next() {
        refuse!(at = word, "{} follows the last of {columns} columns", quote(word));
    }
    Ok(options.matrix)
}
