//! What every format of a matrix does with an option: it counts it, numbers it and prices it.

use super::fault::{Fault, OnLine, Result, refuse};
use super::quota::{Quota, within};
use super::text::{is_blank, quote, whole};
use crate::puzzle::{Matrix, Piece};

pub(super) const MAX_ITEMS: usize = 1_000_000;
pub(super) const MAX_OPTIONS: usize = 4_000_000;
pub(super) const MAX_ENTRIES: usize = 16_000_000;

/// What an option is worth or costs, as its file writes it.
#[derive(Clone, Copy)]
pub(super) enum Amount<'a> {
    None,
    Value(&'a str),
    Cost(&'a str),
    /// Several with `|` between them, which add up.
    Costs(&'a str),
}

/// The index of each item of an option, and its colour.
type Uses<'a> = Vec<(usize, Option<&'a str>)>;

/// A matrix whose options are being read.
pub(super) struct Options<'a> {
    pub(super) matrix: Matrix,
    /// Those of the file so far, dropped or not.
    pub(super) count: usize,
    quota: &'a mut Quota,
}

impl<'a> Options<'a> {
    pub(super) fn of(matrix: Matrix, quota: &'a mut Quota) -> Self {
        Self { matrix, count: 0, quota }
    }

    /// The uses of an option in the words of DLX.
    pub(super) fn uses<'w>(&self, words: &'w str) -> Result<Uses<'w>> {
        // One use more than there are items is enough to show a repeat.
        let words = words.split_whitespace().take(self.matrix.items.len() + 1);
        Ok(self.matrix.indexed(words.map(Matrix::split_word))?)
    }

    /// As in Knuth's programs, an option without a primary item is dropped.
    pub(super) fn add(&mut self, line: &str, name: &str, uses: Uses, amount: Amount) -> Result<()> {
        let Self { matrix, count, quota } = self;
        *count = count.saturating_add(1);
        quota.watch.check_at(*count)?;
        if !uses.iter().any(|it| matrix.is_primary(it.0 as u32)) {
            if let Amount::Value(_) = amount {
                // Dropping it could lower the optimum.
                let advice = "`0:1|name` declares one that may stay unused";
                refuse!(on = line, "an option with a value needs a primary item; {advice}");
            }
            let warning = || format!("dropped option {}, which has no primary item", quote(line));
            quota.warn(line, warning);
            return Ok(());
        }
        let option = matrix.add_row(*count, name, uses).on(line)?;
        within("options", option + 1, MAX_OPTIONS).on(line)?;
        within("entries in a matrix", matrix.options.size(), MAX_ENTRIES).on(line)?;
        let cost = match amount {
            Amount::None => return Ok(()),
            Amount::Value(text) => {
                let value =
                    at_most(Piece::MAX_VALUE, "value", text, text).map_err(|it| it.at(text));
                return matrix.set_value(option, value?).on(line);
            }
            Amount::Cost(text) => cost(text),
            Amount::Costs(terms) => {
                terms.split('|').try_fold(0, |sum, term| Ok(cost(term.trim())?.saturating_add(sum)))
            }
        };
        let cost = cost.on(line)?;
        quota.dearest = quota.dearest.max(Some((cost, line.into())));
        matrix.set_cost(option, cost).on(line)
    }

    /// The matrix, if it has the `sizes` that a line above it gives: either or both, in any order.
    pub(super) fn finish(self, sizes: Option<(&str, Vec<usize>)>) -> Result<Matrix> {
        let (items, options) = (self.matrix.items.len(), self.count);
        if let Some((line, sizes)) = sizes
            && ![&[items][..], &[options], &[items, options], &[options, items]].contains(&&*sizes)
        {
            let shown = quote(line);
            refuse!(on = line, "{shown} is not the size below: {items} items, {options} options");
        }
        Ok(self.matrix)
    }
}

/// Spreadsheets write `$12.00`. Three zeros after a mark may be thousands, and are refused.
fn cost(text: &str) -> Result<u32> {
    let bare = text.trim_matches(|c| "$€£¥".contains(c) || is_blank(c));
    let split = bare.split_once(['.', ',']).filter(|(_, cents)| matches!(*cents, "0" | "00"));
    at_most(Piece::MAX_COST, "cost", split.map_or(bare, |it| it.0), text)
}

fn at_most(max: u32, noun: &str, digits: &str, text: &str) -> Result<u32> {
    let wanted = || Fault::expected(format!("a whole {noun} from 0 to {max}"), text);
    whole(digits).filter(|&it| it <= max).ok_or_else(wanted)
}
