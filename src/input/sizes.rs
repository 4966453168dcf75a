//! The values of N for a board such as `4xN`.

use std::fmt;
use std::str::FromStr;

use super::quota::MAX_CASES;
use crate::support::{Error, Result};

/// Values of N, parsed from `1..200`, `2..20:2` or `3,5,8..10`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sizes {
    text: String,
    /// In the order given, and never empty.
    pub(super) values: Vec<u64>,
}

impl fmt::Display for Sizes {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.text)
    }
}

impl FromStr for Sizes {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let bare: String = text.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase();
        let bare =
            bare.strip_prefix('n').and_then(|rest| rest.trim().strip_prefix('=')).unwrap_or(&bare);
        let mut values = Vec::new();
        for part in bare.split(',') {
            values.extend(range(part).map_err(Error::Invalid)?.take(MAX_CASES + 1));
            if values.len() > MAX_CASES {
                return Err(Error::TooLarge(format!("past the limit of {MAX_CASES} sizes")));
            }
        }
        Ok(Self { text: text.into(), values })
    }
}

/// Both ends are included, as in a range of copies.
fn range(text: &str) -> Result<impl Iterator<Item = u64>, String> {
    let split = |text, marks: [&str; 3]| marks.iter().find_map(|mark| str::split_once(text, mark));
    let (span, step) = split(text, [":", "by", "step"]).unwrap_or((text, "1"));
    let (first, last) = split(span, ["..=", "..", "-"]).unwrap_or((span, span));
    let number = |digits: &str| {
        let wanted = "expected sizes such as 1..200, 2..20:2 for every other one, or 3,5,8";
        digits.trim().parse::<u32>().map_err(|_| wanted)
    };
    match (number(first)?, number(last)?, number(step)?) {
        (.., 0) => Err("a step is 1 or more".into()),
        (first, last, _) if last < first => Err(format!("{first}..{last} is an empty range")),
        (first, last, step) => Ok((first..=last).step_by(step as usize).map(u64::from)),
    }
}
