//! Asks programs for their versions. No answer is no error, and none is waited for long.

use std::fs::File;
use std::io::{BufReader, Read};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use super::fingerprint;
use crate::support::{Cancel, Result, child};

const PATIENCE: Duration = Duration::from_secs(2);

/// The end of what `command` prints, if it succeeds within `patience`.
pub(super) fn answer(
    command: Command,
    patience: Duration,
    cancel: &Cancel,
) -> Result<Option<String>> {
    let must_end = |ran| ran > patience || cancel.is_cancelled();
    let exit = child::supervise(command, None, Duration::ZERO, must_end, |_| Ok(()))?;
    let text = String::from_utf8_lossy(&exit.output);
    Ok(exit.status.success().then(|| format!("{:.200}", text.trim())))
}

/// What the solver says to `question`, or else a hash of its file, which tells builds apart.
pub(super) fn of_solver(words: &[String], question: &str, cancel: &Cancel) -> Option<String> {
    // A wrapper such as `timeout` or `java` stays, and the solver's own flags go.
    let is_own_flag = |word: &String| word.starts_with('-') || word.contains('{');
    let script = words.iter().rposition(|word| Path::new(word).is_file()).unwrap_or(0);
    let kept =
        script + 1 + words[script + 1..].iter().take_while(|word| !is_own_flag(word)).count();
    let mut command = Command::new(&words[0]);
    command.args(&words[1..kept]).arg(question);
    let said = answer(command, PATIENCE, cancel).ok().flatten().unwrap_or_default();
    let is_version = |line: &&str| {
        line.contains(|c: char| c.is_ascii_digit())
            && !line.starts_with("v ")
            && !line.starts_with("o ")
    };
    let version = said.lines().next().filter(is_version).map(|line| line.trim().into());
    version.or_else(|| of_file(&words[..kept].iter().rev().find_map(|word| locate(word))?))
}

fn of_file(path: &Path) -> Option<String> {
    let bytes = BufReader::new(File::open(path).ok()?.take(1 << 28)).bytes();
    Some(format!("file {}", fingerprint::of_bytes(bytes.map_while(Result::ok))))
}

fn locate(word: &str) -> Option<PathBuf> {
    let folders = std::env::var_os("PATH").unwrap_or_default();
    let places = std::env::split_paths(&folders).map(|folder| folder.join(word));
    places.chain([word.into()]).find(|path| path.is_file())
}
