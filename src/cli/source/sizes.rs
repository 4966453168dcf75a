//! The values that `--for` gives to N.

use std::str::FromStr;

/// As many as a file may have cases.
const MAX_SIZES: usize = 100_000;

#[derive(Clone)]
pub struct Sizes {
    pub text: String,
    /// In the order given, and never empty.
    pub values: Vec<u64>,
}

impl FromStr for Sizes {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let bare: String = text.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase();
        let bare =
            bare.strip_prefix('n').and_then(|rest| rest.trim().strip_prefix('=')).unwrap_or(&bare);
        let mut values = Vec::new();
        for part in bare.split(',') {
            values.extend(range(part)?.take(MAX_SIZES + 1));
            if values.len() > MAX_SIZES {
                return Err(format!("past the limit of {MAX_SIZES} sizes"));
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
