//! What a file's extension promises, and what its first bytes are.

use std::fs::File;
use std::io::Read;
use std::path::Path;

pub use polycover::suite::packed::{Packing, pack, unpack};

use polycover::{Error, Result};

use super::claims::shown;
use super::output;

/// Extensions that any text may have.
const PLAIN: [&str; 7] = ["txt", "text", "in", "out", "dat", "log", "tmp"];
pub const LATEX: &[&str] = &["tex", "ltx", "tikz", "pgf"];
pub const MARKDOWN: &[&str] = &["md", "markdown"];

/// Whether `path` has one of these extensions, before any of packing.
pub fn is_named(path: &Path, extensions: &[&str]) -> bool {
    misfit(path, &[]).is_some_and(|found| extensions.contains(&&*found))
}

/// The extension of `path`, if it promises something other than one of the `fitting`.
fn misfit(path: &Path, fitting: &[&str]) -> Option<String> {
    let found = match extension(path).as_deref() {
        Some("gz" | "xz") => extension(&path.with_extension("")),
        other => other.map(String::from),
    };
    // A number, as in `run.3`, promises nothing.
    found.filter(|it| {
        it.contains(char::is_alphabetic) && !fitting.contains(&&**it) && !PLAIN.contains(&&**it)
    })
}

/// Warns if `path` promises something other than `content`, whose extensions are `fitting`.
pub fn check_name(path: &Path, content: &str, fitting: &[&str]) {
    if let Some(found) = misfit(path, fitting) {
        output::note(format_args!(
            "warning: {} is written as {content}, although its name says .{found}",
            shown(path)
        ));
    }
}

/// A viewer goes by the name, and would call such a picture damaged.
pub fn check_picture_name(path: &Path) -> Result<()> {
    misfit(path, &["svg", "svgz", "xml"]).map_or(Ok(()), |found| {
        let path = shown(path);
        Err(Error::Invalid(format!("pictures are SVG, but {path} says .{found}; end it in .svg")))
    })
}

fn extension(path: &Path) -> Option<String> {
    Some(path.extension()?.to_string_lossy().to_lowercase())
}

/// How a file starts once it is unpacked, or nothing if it cannot be read.
pub fn start(path: &Path) -> String {
    let mut start = Vec::new();
    let read = File::open(path).and_then(|file| unpack(file)?.0.take(1024).read_to_end(&mut start));
    read.map_or(String::new(), |_| String::from_utf8_lossy(&start).into())
}
