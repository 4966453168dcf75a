//! Sizes such as `6x10`; those of a family, such as `4xN` or `2Nx(N+1)`; and the values of its N.

use std::str::FromStr;

use itertools::Itertools;

use super::fault::{Result, refuse};
use super::quota::{MAX_CASES, within};
use super::text::{quote, trim, whole};
use crate::puzzle::Grid;
use crate::support::Error;

pub(super) const LACKS_N: &str =
    "`size = ...` needs a board with an N, such as 4xN, NxN or 2Nx(N+1)";

/// The factor of N in each side, and what is added.
pub(super) fn sides(spec: &str) -> Option<Vec<[i128; 2]>> {
    let number = |digits: &str| whole::<u64>(trim(digits)).map(i128::from);
    let linear = |side: &str| {
        let side = trim(side);
        let side = side.strip_prefix('(').and_then(|rest| rest.strip_suffix(')')).unwrap_or(side);
        let Some((factor, rest)) = side.split_once(['N', 'n']) else {
            return Some([0, number(side)?]);
        };
        let added = match trim(rest) {
            "" => 0,
            rest if rest.starts_with('-') => -number(&rest[1..])?,
            rest => number(rest.strip_prefix('+')?)?,
        };
        Some([if trim(factor).is_empty() { 1 } else { number(factor)? }, added])
    };
    let sides: Vec<_> = spec.splitn(4, ['x', 'X', '×', '*']).map(linear).collect::<Option<_>>()?;
    matches!(sides.len(), 2 | 3).then_some(sides)
}

/// The layers, rows and columns of a size, or of its member `n`, and whether it names layers. Only a
/// side with an N may be 0. On other grids than squares, it is that of a parallelogram.
pub(super) fn extent(spec: &str, n: Option<u64>, grid: Grid) -> Result<([usize; 3], bool)> {
    let (shown, sides) = (quote(spec), sides(spec).unwrap_or_default());
    match (n, !sides.is_empty() && spec.contains(['N', 'n'])) {
        (Some(_), false) => refuse!("{LACKS_N}"),
        (None, true) => refuse!("{shown} needs values for N, such as `size = 1..20`"),
        _ if sides.is_empty() => refuse!("{shown} is not a board size such as 6x10 or 3x4x5"),
        _ => {}
    }
    let mut extent = [1_usize; 3];
    for (slot, &[factor, added]) in extent.iter_mut().rev().zip(sides.iter().rev()) {
        let length = factor * i128::from(n.unwrap_or(0)) + added;
        if let Some(n) = n.filter(|_| length < i128::from(factor == 0)) {
            refuse!("{shown} has a side of {length} for N = {n}");
        }
        *slot = length.try_into().unwrap_or(usize::MAX);
    }
    extent[2] = extent[2].saturating_mul(grid.lattice().centres.len());
    Ok((extent, sides.len() == 3))
}

/// Values of N, parsed from `1..200`, `2..20:2` or `3,5,8..10`.
#[derive(Clone, Debug, PartialEq, Eq, derive_more::Display)]
#[display("{text}")]
pub struct Sizes {
    text: String,
    /// In the order given, and never empty.
    pub(super) values: Vec<u64>,
}

impl FromStr for Sizes {
    type Err = Error;

    /// Both ends are included, as in a range of copies.
    fn from_str(text: &str) -> Result<Self, Error> {
        let (bare, mut values) = (text.split_whitespace().join(" ").to_lowercase(), Vec::new());
        let ranges = bare.strip_prefix('n').and_then(|rest| rest.trim().strip_prefix('='));
        let split = |text, marks: [&str; 3]| marks.iter().find_map(|it| str::split_once(text, it));
        for range in ranges.unwrap_or(&bare).split(',') {
            let (span, step) = split(range, [":", "by", "step"]).unwrap_or((range, "1"));
            let (first, last) = split(span, ["..=", "..", "-"]).unwrap_or((span, span));
            let range = match [first, last, step].map(|digits| digits.trim().parse::<u32>()) {
                [Ok(_), Ok(_), Ok(0)] => refuse!("a step is 1 or more"),
                [Ok(from), Ok(to), Ok(_)] if to < from => refuse!("{from}..{to} is an empty range"),
                [Ok(from), Ok(to), Ok(step)] => (from..=to).step_by(step as usize),
                _ => {
                    refuse!("expected sizes such as 1..200, 2..20:2 for every other one, or 3,5,8")
                }
            };
            values.extend(range.map(u64::from).take(MAX_CASES + 1));
            within("sizes", values.len(), MAX_CASES)?;
        }
        Ok(Self { text: text.into(), values })
    }
}
