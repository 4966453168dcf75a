//! The hidden file that an output is written to first. A run locks its drafts, so one without a
//! lock was left by a kill, and the next run that writes to its folder removes it.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use tempfile::NamedTempFile;

use super::packed;

const PREFIX: &str = ".polycover-";
const SUFFIX: &str = ".draft";
const RANDOM_CHARS: usize = 6;

pub fn create(folder: &Path) -> io::Result<NamedTempFile> {
    static SWEPT: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());
    if SWEPT.lock().is_ok_and(|mut swept| swept.insert(folder.into())) {
        sweep(folder);
    }
    let mut builder = tempfile::Builder::new();
    builder.prefix(PREFIX).rand_bytes(RANDOM_CHARS).suffix(SUFFIX);
    loop {
        let draft = builder.make_in(folder, |path| File::create_new(path))?;
        // Where there are no locks, no sweep can take one either.
        let _ = draft.as_file().lock();
        // Another run's sweep may have come before the lock.
        if draft.path().try_exists()? {
            return Ok(draft);
        }
    }
}

fn sweep(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let (name, path) = (entry.file_name(), entry.path());
        let Some(rest) = name.to_str().and_then(|name| name.strip_prefix(PREFIX)) else { continue };
        let random = rest.strip_suffix(SUFFIX).unwrap_or(rest);
        // The drafts of version 0.1 have no suffix, so a user's file could have such a name.
        let is_ours =
            || rest != random || entry.metadata().is_ok_and(|it| it.len() == 0) || is_export(&path);
        if random.len() == RANDOM_CHARS
            && entry.file_type().is_ok_and(|kind| kind.is_file())
            && is_ours()
            && let Ok(file) = File::options().write(true).open(&path)
            && file.try_lock().is_ok()
        {
            let _ = fs::remove_file(&path);
        }
    }
}

/// Whether the file, packed or not, starts with the header that `polycover export` writes.
pub fn is_export(path: &Path) -> bool {
    let mut start = Vec::new();
    let read = File::open(path)
        .and_then(|file| packed::unpack(file)?.0.take(1024).read_to_end(&mut start));
    let is_header = |line: &str| {
        line.starts_with("{\"polycover_model\"")
            || line.split_once(' ').is_some_and(|(_, rest)| rest.starts_with("polycover export "))
    };
    read.is_ok() && String::from_utf8_lossy(&start).lines().any(is_header)
}
