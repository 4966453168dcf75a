//! The fixed benchmark set. The lists of a version never change.

use crate::input::{Case, Overrides};
use crate::support::{Error, Limits, Result, named_enum};

named_enum! {
    /// About how long CaDiCaL takes to refute one more piece than fits a board of the [`benchmark()`].
    Grade, "grade" {
        /// From 0.2 to 2 seconds, measured.
        Second = "second",
        /// From 5 to 35 seconds, measured.
        Minute = "minute",
        /// From 10 to 50 minutes, extrapolated.
        Hour = "hour",
    }
}

/// A list for each version and grade.
const LISTS: [[&str; 3]; 1] = [[
    include_str!("../../../examples/benchmark-1/second.json"),
    include_str!("../../../examples/benchmark-1/minute.json"),
    include_str!("../../../examples/benchmark-1/hour.json"),
]];

/// The boards of one grade of the fixed benchmark set. Its versions count from 1.
pub fn benchmark(version: usize, grade: Grade) -> Result<Vec<Case>> {
    let unknown = format!("the benchmark has no version {version}; the latest is {}", LISTS.len());
    let list = LISTS.get(version.wrapping_sub(1)).ok_or(Error::Invalid(unknown))?[grade as usize];
    Ok(Overrides::default().cases(Some(list.as_bytes()), &Limits::default())?.cases)
}
