//! Results files: JSON Lines that only grow. A kill can tear the last line and no other.

use std::fs::{File, OpenOptions, TryLockError};
use std::io::{self, BufRead, BufReader, Read, Write};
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
    Ok(parse(files::open(path)?, path)?.0)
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
        let (runs, sound_bytes, lacks_newline) = parse(BufReader::new(&writer.file), path)?;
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
        let line = serde_json::to_string(run).map_err(io::Error::from);
        let written = line.and_then(|line| self.file.write_all((line + "\n").as_bytes()));
        written.map_err(|source| Error::io(&self.path, source))
    }
}

impl Drop for Writer {
    /// Closing is not enough while another thread's new child still shares the handle.
    fn drop(&mut self) {
        let _ = self.file.unlock();
    }
}

/// The runs, the length without a torn last line, and whether that lacks its newline.
fn parse(mut reader: impl BufRead, path: &Path) -> Result<(Vec<Run>, u64, bool)> {
    let (mut runs, mut sound_bytes, mut lacks_newline) = (Vec::new(), 0, false);
    for number in 1.. {
        let mut line = Vec::new();
        let read = reader.by_ref().take(MAX_LINE_BYTES).read_until(b'\n', &mut line);
        let length = read.map_err(|source| Error::io(path, source))? as u64;
        let is_last = !line.ends_with(b"\n") && length < MAX_LINE_BYTES;
        let text = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&line).trim_ascii();
        if length == 0 || is_last && is_torn(text) {
            break;
        } else if sound_bytes > MAX_BYTES {
            return Err(Error::io(path, io::ErrorKind::FileTooLarge.into()));
        } else if !text.is_empty() {
            let place =
                |fault| Error::Invalid(format!("{}: line {number}: {fault}", path.display()));
            runs.push(parse_line(text).map_err(place)?);
        }
        (sound_bytes, lacks_newline) = (sound_bytes + length, is_last);
    }
    Ok((runs, sound_bytes, lacks_newline))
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
    !is_whole
        && !line.is_empty()
        && line.iter().zip(OPENING).all(|(found, expected)| found == expected)
}
