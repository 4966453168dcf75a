//! Shares of a long piece of work, for several processes or machines.

use std::str::FromStr;

use crate::support::{Error, Result};

/// One of several equal shares. It reads and displays as `3/8`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, derive_more::Display)]
#[display("{number}/{count}")]
pub struct Shard {
    number: usize,
    count: usize,
}

impl Shard {
    /// The only share of one.
    pub const WHOLE: Self = Self { number: 1, count: 1 };

    /// Share `number` of `count`, counted from 1.
    pub fn new(number: usize, count: usize) -> Result<Self> {
        (1..=count).contains(&number).then_some(Self { number, count }).ok_or_else(Self::misread)
    }

    /// Which share this is, counted from 1.
    pub fn number(self) -> usize {
        self.number
    }

    /// How many shares there are.
    pub fn count(self) -> usize {
        self.count
    }

    /// Whether the piece of work with this index is its own. They are dealt out in turn.
    pub fn owns(self, index: usize) -> bool {
        index % self.count + 1 == self.number
    }

    fn misread() -> Error {
        Error::Invalid("a shard is I/N with I from 1 to N, such as 3/8".into())
    }
}

/// Whether a run has that part of the work with this digest. The digest shifts the parts, so that
/// works with few do not all go to the first shard.
pub(crate) fn owns(shard: Option<Shard>, digest: &str, part: usize) -> bool {
    shard.is_none_or(|shard| shard.owns(digest.bytes().map(usize::from).sum::<usize>() + part))
}

impl FromStr for Shard {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let read = |digits: &str| digits.trim().parse().map_err(|_| Self::misread());
        let (number, count) = text.split_once('/').ok_or_else(Self::misread)?;
        Self::new(read(number)?, read(count)?)
    }
}
