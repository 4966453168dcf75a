//! The exact programs that a run measures. A run says nothing of any other build.

use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, SystemTime};

use md5::{Digest, Md5};

use super::fingerprint;
use crate::lab::trial::check_start;
use crate::run::digest::hex;
use crate::sat::backend::Outside;
use crate::support::{Cancel, Error, Result, child};

const SCRIPTS: [&str; 3] = [".sh", ".py", ".jar"];

/// Polycover, a solver or a library.
#[derive(Clone)]
pub(super) struct Build {
    /// Of its files and its version.
    pub(super) hash: String,
    /// What it says, or else a hash of its last file.
    pub(super) version: String,
    pub(super) stamps: Vec<Stamp>,
}

/// A file as it was when the study began.
#[derive(Clone)]
pub(super) struct Stamp(PathBuf, Option<(u64, SystemTime)>);

impl Stamp {
    pub(super) fn of(path: &Path) -> Self {
        let state = path.metadata().and_then(|about| Ok((about.len(), about.modified()?)));
        Self(path.into(), state.ok())
    }

    pub(super) fn check(&self) -> Result<()> {
        if Self::of(&self.0).1 == self.1 { Ok(()) } else { Err(changed(&self.0)) }
    }
}

pub(super) fn changed(path: &Path) -> Error {
    Error::Invalid(format!("{} changed during the comparison; start it again", path.display()))
}

impl Build {
    /// `question` prints the version, if there is one and it comes within `patience`.
    pub(super) fn new(
        files: &[PathBuf],
        question: Command,
        patience: Duration,
        cancel: &Cancel,
    ) -> Result<Self> {
        let stamps = files.iter().map(|path| Stamp::of(path)).collect();
        let must_end = |ran| ran > patience || cancel.is_cancelled();
        let exit = child::oversee(question, <_>::default(), |it| must_end(it.wall), |_| Ok(()))?;
        if cancel.is_cancelled() {
            return Err(Error::Stopped);
        }
        check_start(&exit)?;
        let hashes = files.iter().map(|path| hash_of(path).map_err(|error| Error::io(path, error)));
        let hashes = hashes.collect::<Result<Vec<_>>>()?;
        let said = String::from_utf8_lossy(&exit.output);
        let line = said.trim().lines().next().filter(|line| {
            let is_answer = line.starts_with("v ") || line.starts_with("o ");
            exit.status.success() && line.contains(|c: char| c.is_ascii_digit()) && !is_answer
        });
        let version = match line {
            Some(line) => format!("{:.200}", line.trim()),
            None => format!("file {:.16}", hashes.last().map_or("", |hash| hash)),
        };
        let hash = fingerprint::of_bytes((hashes.concat() + &version).bytes());
        Ok(Self { hash, version, stamps })
    }

    /// Its files are the programs that `words` name, such as `timeout` and a solver, and the first
    /// other file, such as a script. Any further one is more likely an output.
    pub(super) fn of_solver(words: &[String], question: &str, cancel: &Cancel) -> Result<Self> {
        Outside::find(words)?;
        let (mut files, mut last, mut has_script) = (Vec::new(), 0, false);
        for (at, word) in words.iter().enumerate().take_while(|(_, word)| !word.contains('{')) {
            let is_local = at > 0 && !has_script && Path::new(word).is_file();
            let file = if is_local { Some(word.into()) } else { which::which(word).ok() };
            has_script |= is_local;
            let is_script =
                !word.contains([' ', '=']) && SCRIPTS.iter().any(|it| word.ends_with(it));
            if let Some(file) = file {
                files.push(file);
                last = at;
            } else if is_script && !has_script {
                Outside::find(&words[at..])?;
            }
        }
        // A wrapper stays, and the solver's own flags go.
        let is_plain = |word: &&String| !word.starts_with('-') && !word.contains('{');
        let mut command = Command::new(&words[0]);
        command.args(&words[1..=last]).args(words[last + 1..].iter().take_while(is_plain));
        command.arg(question);
        Self::new(&files, command, Duration::from_secs(3), cancel)
    }
}

fn hash_of(path: &Path) -> io::Result<String> {
    let (mut source, mut digest) = (BufReader::new(File::open(path)?), Md5::new());
    while let bytes @ [_, ..] = source.fill_buf()? {
        digest.update(bytes);
        let length = bytes.len();
        source.consume(length);
    }
    Ok(hex(digest))
}
