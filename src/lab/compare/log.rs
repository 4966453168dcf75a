//! A run's output, gathered in a temporary file until the caller stores it.

use std::fs::File;
use std::io::{self, Write};

use tempfile::NamedTempFile;

use super::fingerprint;
use super::run::Run;

/// How every log begins.
pub(super) const OPENING: &str = "c polycover run log";

/// The run's own process appends to it too.
pub(super) fn start(
    instance: &str,
    configuration: &str,
    repeat: usize,
) -> io::Result<NamedTempFile> {
    let open =
        |path: &_| File::options().append(true).create_new(true).open::<&std::path::Path>(path);
    let mut log = tempfile::Builder::new().prefix("polycover-").make(open)?;
    writeln!(log, "{OPENING}: {configuration:?} on {instance:?}, repeat {repeat}")?;
    Ok(log)
}

/// A file name that says what ran. Its hash differs from run to run.
pub(super) fn name(run: &Run) -> String {
    let tame = |text: &str| {
        let words =
            text.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
        let joined = words.collect::<Vec<_>>().join("-");
        joined[joined.len().saturating_sub(80)..].trim_start_matches('-').to_owned()
    };
    let file = run.instance.rsplit(std::path::is_separator).next().unwrap_or_default();
    let hash = fingerprint::of_bytes(format!("{:?}", run.identity()).bytes());
    format!("{}_{}_{}_{hash}.log", tame(&run.configuration), tame(file), run.repeat)
}
