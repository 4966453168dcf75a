//! `--json` prints an object a line. Those of results are the library's [`polycover::Record`].

use std::time::Duration;

pub use polycover::Pieces;
use serde::Serialize;

pub const SCHEMA: u32 = 1;

pub fn line(record: &impl Serialize) -> String {
    // These types have no serializer that fails, and no map with other keys than strings.
    serde_json::to_string(record).unwrap_or_default() + "\n"
}

pub fn seconds(time: Duration) -> f64 {
    time.as_micros() as f64 / 1e6
}
