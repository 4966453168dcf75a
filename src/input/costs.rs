//! Costs as the files of matrices write them.

use super::quota::Quota;
use super::source::{Source, is_blank, is_number, quote};
use crate::puzzle::{Matrix, Piece, Problem};
use crate::support::{Error, Result};

/// Whether a column of this name holds the costs.
pub(super) fn is_heading(name: &str) -> bool {
    ["cost", "costs"].iter().any(|it| name.eq_ignore_ascii_case(it))
}

/// Spreadsheets write `$12.00`. Three zeros after a mark may be thousands, and are refused.
pub(super) fn parse(text: &str) -> Result<u32> {
    let bare = text.trim_matches(|c| "$€£¥".contains(c) || is_blank(c));
    let digits = match bare.split_once(['.', ',']) {
        Some((whole, "0" | "00")) => whole,
        _ => bare,
    };
    let max = Piece::MAX_COST;
    digits.parse().ok().filter(|&cost| is_number(digits) && cost <= max).ok_or_else(|| {
        let found = if text.is_empty() { "nothing".into() } else { quote(text) };
        Error::Invalid(format!("expected a whole cost from 0 to {max}, found {found}"))
    })
}

/// Gives the last option the cost that stands in `line`.
pub(super) fn charge(
    matrix: &mut Matrix,
    cost: u32,
    (source, line): (Source, &str),
    quota: &mut Quota,
) -> Result<()> {
    quota.dearest = quota.dearest.max(Some((cost, source.offset(line))));
    matrix.set_cost(matrix.option_count() - 1, cost)
}

/// Refuses costs that are too large together, at the line of the dearest.
pub(super) fn check(case: &Problem, source: Source, quota: &Quota) -> Result<()> {
    match quota.dearest.map(|(_, at)| (case.check_worths(), at)) {
        Some((Err(error @ Error::TooLarge(_)), at)) => Err(source.place(&source.text[at..], error)),
        _ => Ok(()),
    }
}
