//! Sizes such as `6x10`, and those of a family, such as `4xN` or `2Nx(N+1)`.

use super::source::{is_blank, is_number, quote, trim};
use crate::puzzle::{Board, Grid};
use crate::support::{Error, Result};

const TIMES: [char; 4] = ['x', 'X', '×', '*'];

/// The layers, rows and columns that `spec` asks for, and whether it names layers.
pub(super) fn size(spec: &str) -> Result<([usize; 3], bool)> {
    let sides: Vec<&str> = spec.splitn(4, TIMES).map(trim).collect();
    if !matches!(sides.len(), 2 | 3) || !sides.iter().all(|side| is_number(side)) {
        let spec = quote(spec);
        return Err(Error::Invalid(format!("{spec} is not a board size such as 6x10 or 3x4x5")));
    }
    let mut extent = [1; 3];
    for (slot, side) in extent.iter_mut().rev().zip(sides.iter().rev()) {
        *slot = self::side(side)?;
    }
    Ok((extent, sides.len() == 3))
}

/// The length that a string of digits gives.
pub(super) fn side(digits: &str) -> Result<usize> {
    digits.parse().map_err(|_| {
        let (digits, limit) = (quote(digits), Board::MAX_CELLS);
        Error::TooLarge(format!("a side of {digits} is past the limit of {limit} cells"))
    })
}

/// Whether `spec` is a size with an N in it.
pub(super) fn is_family(spec: &str) -> bool {
    sides(spec).is_some() && spec.contains(['N', 'n'])
}

/// The size of a board, or of the member `n` of a family. Only a side with an N may be 0.
pub(super) fn member(spec: &str, n: Option<u64>) -> Result<([usize; 3], bool)> {
    let shown = quote(spec);
    let (Some(n), Some(sides)) = (n, sides(spec).filter(|_| is_family(spec))) else {
        return match n {
            Some(_) => Err(lacks_n()),
            None if is_family(spec) => {
                Err(Error::Invalid(format!("{shown} needs values for N, such as `size = 1..20`")))
            }
            None => size(spec),
        };
    };
    let lengths = sides.iter().map(|&[factor, rest]| factor * i128::from(n) + rest);
    let mut least = sides.iter().map(|&[factor, _]| i128::from(factor == 0));
    if let Some(length) = lengths.clone().find(|&length| Some(length) < least.next()) {
        return Err(Error::Invalid(format!("{shown} has a side of {length} for N = {n}")));
    }
    size(&lengths.map(|length| length.to_string()).collect::<Vec<_>>().join("x"))
}

pub(super) fn lacks_n() -> Error {
    Error::Invalid("`size = ...` needs a board with an N, such as 4xN, NxN or 2Nx(N+1)".into())
}

/// The cells of a parallelogram with these sides.
pub(super) fn on(grid: Grid, [layers, rows, width]: [usize; 3]) -> [usize; 3] {
    [layers, rows, width.saturating_mul(grid.lattice().centres.len())]
}

/// The factor of N in each side, and what is added.
fn sides(spec: &str) -> Option<Vec<[i128; 2]>> {
    let linear = |side: &str| {
        let side = side.replace(is_blank, "").to_ascii_uppercase();
        let side = side.strip_prefix('(').and_then(|rest| rest.strip_suffix(')')).unwrap_or(&side);
        let number = |digits: &str| digits.parse::<i32>().ok().map(i128::from);
        match side.split_once('N') {
            None => Some([0, number(side).filter(|_| is_number(side))?]),
            Some((_, rest)) if is_number(rest) => None,
            Some((factor, rest)) => Some([
                if factor.is_empty() { 1 } else { number(factor)? },
                if rest.is_empty() { 0 } else { number(rest)? },
            ]),
        }
    };
    let sides: Vec<_> = spec.splitn(4, TIMES).map(linear).collect::<Option<_>>()?;
    matches!(sides.len(), 2 | 3).then_some(sides)
}
