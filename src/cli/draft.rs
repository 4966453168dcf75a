//! Exports that an earlier run left.

use std::io::Read;
use std::path::Path;

use super::packed;

/// Whether the file, packed or not, starts with the header that `polycover export` writes.
pub fn is_export(path: &Path) -> bool {
    let mut start = Vec::new();
    let read = std::fs::File::open(path)
        .and_then(|file| packed::unpack(file)?.0.take(1024).read_to_end(&mut start));
    let is_header = |line: &str| {
        line.starts_with("{\"polycover_model\"")
            || line.split_once(' ').is_some_and(|(_, rest)| rest.starts_with("polycover export "))
    };
    read.is_ok() && String::from_utf8_lossy(&start).lines().any(is_header)
}
