//! Results files: JSON Lines that only grow. A kill can tear the last line and no other.

use std::fs::{File, OpenOptions, TryLockError};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};

use super::run::{Run, VERSION};
use crate::support::{Error, Result};

const OPENING: &[u8] = b"{\"polycover_run\":";
const MAX_LINE_BYTES: u64 = 1 << 24;

/// The runs of a file that a study may still be writing.
pub(super) fn read(path: &Path) -> Result<Vec<Run>> {
    let file = File::open(path).map_err(|source| Error::io(path, source))?;
    Ok(Contents::parse(&file, path)?.runs)
}

/// A results file that one study holds for appending.
pub(super) struct Writer {
    file: File,
    path: PathBuf,
}

impl Writer {
    /// Locks the file, creating it if need be, mends its end, and returns the runs that it has.
    pub(super) fn open(path: &Path) -> Result<(Self, Vec<Run>)> {
        let failed = |source| Error::io(path, source);
        let invalid = |fault| Error::Invalid(format!("{}: {fault}", path.display()));
        if path.metadata().is_ok_and(|found| !found.is_file()) {
            return Err(invalid("results need an ordinary file"));
        }
        let mut options = OpenOptions::new();
        let file = options.read(true).append(true).create(true).open(path).map_err(failed)?;
        match file.try_lock() {
            Err(TryLockError::WouldBlock) => {
                return Err(invalid("another comparison is writing it; give each its own file"));
            }
            // Some cluster file systems have no locks.
            Err(TryLockError::Error(source)) if source.kind() != io::ErrorKind::Unsupported => {
                return Err(failed(source));
            }
            _ => {}
        }
        let mut writer = Self { file, path: path.into() };
        let Contents { runs, sound_bytes, lacks_newline } = Contents::parse(&writer.file, path)?;
        if writer.file.metadata().map_err(failed)?.len() > sound_bytes {
            // Not every system lets a handle for appending cut its file.
            let cutter = OpenOptions::new().write(true).open(path);
            cutter.and_then(|file| file.set_len(sound_bytes)).map_err(failed)?;
        }
        if lacks_newline {
            writer.file.write_all(b"\n").map_err(failed)?;
        }
        Ok((writer, runs))
    }

    pub(super) fn append(&mut self, run: &Run) -> Result<()> {
        let mut write = || {
            let mut line = serde_json::to_vec(run)?;
            line.push(b'\n');
            self.file.write_all(&line)
        };
        write().map_err(|source| Error::io(&self.path, source))
    }
}

impl Drop for Writer {
    /// Closing is not enough while another thread's new child still shares the handle.
    fn drop(&mut self) {
        let _ = self.file.unlock();
    }
}

#[derive(Default)]
struct Contents {
    runs: Vec<Run>,
    /// The length without a torn last line.
    sound_bytes: u64,
    lacks_newline: bool,
}

impl Contents {
    fn parse(file: &File, path: &Path) -> Result<Self> {
        let mut contents = Self::default();
        let mut reader = BufReader::new(file);
        for number in 1.. {
            let mut line = Vec::new();
            let read = reader.by_ref().take(MAX_LINE_BYTES).read_until(b'\n', &mut line);
            let length = read.map_err(|source| Error::io(path, source))? as u64;
            if length == 0 {
                break;
            }
            let is_last = !line.ends_with(b"\n") && length < MAX_LINE_BYTES;
            let text = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&line).trim_ascii();
            if !text.is_empty() {
                match parse_line(text) {
                    Ok(run) => contents.runs.push(run),
                    Err(_) if is_last && is_torn(text) => break,
                    Err(fault) => {
                        return Err(Error::Invalid(format!(
                            "{}: line {number}: {fault}",
                            path.display()
                        )));
                    }
                }
            }
            contents.sound_bytes += length;
            contents.lacks_newline = is_last;
        }
        Ok(contents)
    }
}

fn parse_line(line: &[u8]) -> Result<Run, String> {
    let damaged = |cause| format!("this run is damaged ({cause}); delete the line to repeat it");
    let json = serde_json::from_slice::<serde_json::Value>(line);
    match json.as_ref().ok().and_then(|json| json.get("polycover_run")) {
        Some(version) if !(1..=VERSION).any(|known| version == known) => {
            return Err(format!("results format {version} is not a known format, 1 to {VERSION}"));
        }
        None if !line.starts_with(OPENING) => {
            return Err("this is not a results file of `polycover compare`".into());
        }
        _ => {}
    }
    let json = json.map_err(|cause| damaged(cause.to_string()))?;
    let version = json["polycover_run"].clone();
    let run: Run = serde_json::from_value(json)
        .map_err(|cause| damaged(format!("results format {version}: {cause}")))?;
    if run.time_limit <= 0.0 || run.seconds() < 0.0 || run.scored_seconds() < 0.0 {
        return Err(damaged("it has an impossible time".into()));
    }
    Ok(run)
}

/// Whether `line` is the start of a record, rather than a whole one or something foreign.
fn is_torn(line: &[u8]) -> bool {
    let is_whole = serde_json::from_slice::<serde::de::IgnoredAny>(line).is_ok();
    !is_whole && line.iter().zip(OPENING).all(|(found, expected)| found == expected)
}
