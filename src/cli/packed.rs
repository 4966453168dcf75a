//! What a file's extension promises.

use std::path::Path;

pub use polycover::suite::packed::{Packing, pack, unpack};

use super::claims::shown;
use super::output;

/// Extensions that any text may have.
const PLAIN: [&str; 7] = ["txt", "text", "in", "out", "dat", "log", "tmp"];

/// Warns if `path` promises something other than `content`, whose extensions are `fitting`.
pub fn check_name(path: &Path, content: &str, fitting: &[&str]) {
    let found = match extension(path).as_deref() {
        Some("gz" | "xz") => extension(&path.with_extension("")),
        other => other.map(String::from),
    };
    // A number, as in `run.3`, promises nothing.
    let Some(found) = found.filter(|found| found.contains(char::is_alphabetic)) else { return };
    if !fitting.contains(&&*found) && !PLAIN.contains(&&*found) {
        output::note(format_args!(
            "warning: {} is written as {content}, although its name says .{found}",
            shown(path)
        ));
    }
}

fn extension(path: &Path) -> Option<String> {
    Some(path.extension()?.to_string_lossy().to_lowercase())
}
