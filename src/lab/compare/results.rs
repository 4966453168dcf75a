//! Results files: JSON Lines that only grow. A kill can tear the last line and no other.

use std::fs::{File, OpenOptions, TryLockError};
use std::io::{BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};

use super::fingerprint;
use super::run::{Run, VERSION};
use crate::lab::files;
use crate::support::packed::Packing;
use crate::support::{Error, Result};

const OPENING: &[u8] = b"{\"polycover_run\":";
/// Room for the most runs that a study may have.
const MAX_BYTES: u64 = 16 << 30;
const MAX_LINE_BYTES: u64 = 1 << 24;

/// The runs of a file that a study may still be writing.
pub(super) fn read(path: &Path) -> Result<Vec<Run>> {
    Ok(Contents::parse(files::open(path)?, path)?.runs)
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
        if Packing::named_by(path).is_some() && !path.exists() {
            return Err(invalid("results grow a line at a time, so they cannot be packed"));
        }
        let mut options = OpenOptions::new();
        let file = options.read(true).append(true).create(true).open(path).map_err(failed)?;
        // Any other failure says that the file system has no locks, as on some clusters.
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            return Err(invalid("another comparison is writing it; give each its own file"));
        }
        let mut writer = Self { file, path: path.into() };
        let Contents { runs, sound_bytes, lacks_newline } =
            Contents::parse(BufReader::new(&writer.file), path)?;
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
    fn parse(mut reader: impl BufRead, path: &Path) -> Result<Self> {
        let mut contents = Self::default();
        for number in 1.. {
            let mut line = Vec::new();
            let read = reader.by_ref().take(MAX_LINE_BYTES).read_until(b'\n', &mut line);
            let length = read.map_err(|source| Error::io(path, source))? as u64;
            if length == 0 {
                break;
            } else if contents.sound_bytes > MAX_BYTES {
                return Err(Error::io(path, std::io::ErrorKind::FileTooLarge.into()));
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
    let mut run: Run = serde_json::from_value(json)
        .map_err(|cause| damaged(format!("results format {version}: {cause}")))?;
    if run.time_limit <= 0.0 || run.seconds() < 0.0 || run.scored_seconds() < 0.0 {
        return Err(damaged("it has an impossible time".into()));
    }
    if run.build.is_empty() {
        run.build =
            fingerprint::of_bytes(format!("{:?}", (&run.version, &run.solver_version)).bytes());
    }
    Ok(run)
}

/// Whether `line` is the start of a record, rather than a whole one or something foreign.
fn is_torn(line: &[u8]) -> bool {
    let is_whole = serde_json::from_slice::<serde::de::IgnoredAny>(line).is_ok();
    !is_whole && line.iter().zip(OPENING).all(|(found, expected)| found == expected)
}
