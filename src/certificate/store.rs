//! Puts a certificate in place in one step, so that a kill or a full disk damages nothing.
//!
//! A run locks its drafts, so one without a lock was left by a kill, and the next run removes it.

use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use serde::{Serialize, Serializer};

use super::veripb::PROOF;
use crate::checker::Verified;
use crate::checker::certificates::folder::{Folder, MANIFEST, MODEL, case_folder};
use crate::checker::certificates::manifest::{Claim, Manifest, Piece, RegionProof, needed_version};
use crate::checker::certificates::statement::statement;
use crate::checker::regions::Atlas;
use crate::puzzle::{Placement, Problem};
use crate::support::{Error, Limits, Result, Watch, Watched, refuse};

const PREFIX: &str = ".draft-";
const RANDOM_CHARS: usize = 6;
/// In a draft: the file that its run locks. Network file systems share no locks on folders.
const LOCK: &str = "polycover.lock";
/// In a draft: the certificate being written.
const NEW: &str = "new";
/// In a draft: the finished certificate, and then the one that it replaced, with the user's files.
const SWAP: &str = "swap";

/// Fails as [`certify`](super::certify) would if `folder/case-N` holds anything but a certificate
/// for `problem`. Nothing else is ever replaced.
pub fn check_place(problem: &Problem, case: usize, folder: &Path) -> Result<()> {
    earlier(problem, &case_folder(folder, case)).map(drop)
}

/// The manifest of the certificate for `problem` that is at `target`, if one is.
pub(super) fn earlier(problem: &Problem, target: &Path) -> Result<Option<Manifest>> {
    if !holds_certificate(target)? {
        return Ok(None);
    }
    // No limit holds here: a rerun that was cut short must not cost a finished proof.
    let why = match (Folder { path: target, watch: &Limits::default().start() }).manifest() {
        Ok(manifest) if manifest.is_for(problem) => return Ok(Some(manifest)),
        Ok(old) => {
            format!("another problem's certificate{}", problem.restated(|it| old.is_for(it)))
        }
        Err(fault) => format!("a certificate that cannot be read ({fault})"),
    };
    refuse!("{} holds {why}; choose another folder, or remove that one", target.display())
}

/// False where there is nothing or an empty folder. Anything else that is not ours is an error.
fn holds_certificate(target: &Path) -> Result<bool> {
    if target.is_symlink() {
        refuse!("{} is in the way, and is a link", target.display());
    } else if !target.exists() || fs::read_dir(target).is_ok_and(|mut it| it.next().is_none()) {
        return Ok(false);
    } else if !target.join(MANIFEST).exists() {
        refuse!("{} is in the way, and is no certificate", target.display());
    }
    // An editor may have moved a manifest's keys, or saved it as UTF-16.
    for (name, mark, reach) in [
        (MANIFEST, "\"polycover_certificate\"", 1 << 26),
        (MODEL, "polycover export", 1 << 10),
        (PROOF, "pseudo-Boolean proof", 1 << 10),
    ] {
        let (path, mut start) = (target.join(name), Vec::new());
        if path.is_file() {
            let read = File::open(&path).and_then(|file| file.take(reach).read_to_end(&mut start));
            read.map_err(|error| Error::io(&path, error))?;
            start.retain(|&byte| byte != 0);
        }
        if path.exists() && !String::from_utf8_lossy(&start).contains(mark) {
            refuse!("{} is in the way, and polycover did not write it", path.display());
        }
    }
    Ok(true)
}

/// The `pieces` of a manifest, written from the answer with no copy between.
pub(super) struct Pieces<'a>(pub(super) &'a Problem, pub(super) &'a Verified);

impl Serialize for Pieces<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.collect_seq(self.1.named().map(|(name, Placement { piece, cells })| {
            let cells = cells.iter().filter_map(|&cell| Some(self.0.board()?.coordinates(cell)));
            Piece { piece: *piece, name, cells: cells.collect() }
        }))
    }
}

/// A hidden folder beside the final one. It gets its manifest last.
pub(super) struct Draft<'a> {
    problem: &'a Problem,
    case: usize,
    folder: PathBuf,
    target: PathBuf,
    _lock: File,
}

impl<'a> Draft<'a> {
    pub(super) fn new(problem: &'a Problem, case: usize, folder: &Path) -> Result<Self> {
        check_place(problem, case, folder)?;
        sweep(folder);
        Self::locked(problem, case, folder).map_err(|error| Error::io(folder, error.kind().into()))
    }

    fn locked(problem: &'a Problem, case: usize, parent: &Path) -> io::Result<Self> {
        fs::create_dir_all(parent)?;
        let mut builder = tempfile::Builder::new();
        builder.prefix(PREFIX).rand_bytes(RANDOM_CHARS);
        // Another run's sweep may take the draft at any time before it is locked.
        loop {
            let folder = builder.tempdir_in(parent)?.keep();
            let lock = match File::create(folder.join(LOCK)) {
                Err(error) if error.kind() == io::ErrorKind::NotFound => continue,
                other => other?,
            };
            // Where there are no locks, no sweep can take one either.
            let _ = lock.lock();
            if folder.join(LOCK).try_exists()? {
                let draft =
                    Self { problem, case, folder, target: case_folder(parent, case), _lock: lock };
                return fs::create_dir(draft.folder.join(NEW)).map(|()| draft);
            }
        }
    }

    pub(super) fn path(&self, name: &str) -> PathBuf {
        self.folder.join(NEW).join(name)
    }

    /// Writes a file, or leaves part of it and returns [`Error::Stopped`].
    pub(super) fn write(
        &self,
        name: &str,
        watch: &Watch,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<()> {
        let written = File::create(self.path(name)).and_then(|file| {
            let mut out = BufWriter::new(Watched::new(file, watch));
            write(&mut out).and_then(|()| out.flush())
        });
        written.or_else(|error| watch.check().and(Err(Error::io(self.target.join(name), error))))
    }

    /// Takes out unfinished files, if they were begun.
    pub(super) fn take_back(&self, names: &[impl AsRef<str>]) -> Result<()> {
        let mut begun = names.iter().map(|name| self.path(name.as_ref())).filter(|it| it.exists());
        begun.try_for_each(|path| fs::remove_file(&path).map_err(|error| Error::io(&path, error)))
    }

    pub(super) fn manifest(
        &self,
        packing: Option<&'a Verified>,
        atlas: Option<&Atlas>,
        regions: Vec<RegionProof>,
        notes: Vec<String>,
    ) -> Manifest<Pieces<'a>> {
        Manifest {
            polycover_certificate: needed_version(self.problem, &regions),
            version: env!("CARGO_PKG_VERSION").into(),
            case: self.case,
            claim: Claim::new(self.problem, packing.map(Verified::value), atlas, &regions),
            problem: statement(self.problem),
            pieces: packing.map(|packing| Pieces(self.problem, packing)),
            regions,
            notes,
        }
    }

    /// Whether the certificate that is there has a better answer or a tighter bound than `new`. After
    /// a run that `was_stopped`, a tie also goes to the old one, which may have more of its files.
    pub(super) fn is_outdone(&self, new: Claim, was_stopped: bool) -> Result<bool> {
        let goal = self.problem.goal();
        let adds_to = |own: Claim, other: Claim| {
            let value = |own| other.value.is_none_or(|theirs| goal.prefers(own, theirs));
            let bound = |own| other.bound().is_none_or(|theirs| goal.prefers(theirs, own));
            let is_better = own.value.is_some_and(value) || own.bound().is_some_and(bound);
            !other.status.is_final() && (own.status.is_final() || is_better)
        };
        let old = earlier(self.problem, &self.target)?.map(|manifest| manifest.claim);
        Ok(old.is_some_and(|old| adds_to(old, new) || was_stopped && !adds_to(new, old)))
    }

    /// Returns false, and changes nothing, if it [is outdone](Self::is_outdone).
    pub(super) fn publish(&self, manifest: &Manifest<Pieces>, was_stopped: bool) -> Result<bool> {
        let written = File::create(self.path(MANIFEST)).map(BufWriter::new).and_then(|mut out| {
            serde_json::to_writer(&mut out, manifest)?;
            writeln!(out).and_then(|()| out.flush())
        });
        written.map_err(|error| Error::io(self.target.join(MANIFEST), error))?;
        let (swap, target) = (self.folder.join(SWAP), &self.target);
        // The folder may have changed during the solving.
        if self.is_outdone(manifest.claim, was_stopped)? {
            return Ok(false);
        }
        let placed = fs::rename(self.folder.join(NEW), &swap).and_then(|()| {
            if target.exists() { replace(&swap, target) } else { fs::rename(&swap, target) }
        });
        placed.map(|()| true).map_err(|error| Error::io(target, error))
    }
}

impl Drop for Draft<'_> {
    fn drop(&mut self) {
        discard(&self.folder);
    }
}

/// Removes the drafts of dead runs. Thousands of cases in a row list their folder only once.
fn sweep(folder: &Path) {
    static LAST: Mutex<Option<PathBuf>> = Mutex::new(None);
    if LAST.lock().is_ok_and(|mut last| last.replace(folder.into()).as_deref() == Some(folder)) {
        return;
    }
    for entry in entries(folder) {
        let (name, draft) = (entry.file_name(), entry.path());
        let random = name.to_str().and_then(|name| name.strip_prefix(PREFIX));
        if random.is_none_or(|random| random.len() != RANDOM_CHARS) || draft.is_symlink() {
            continue;
        }
        match File::options().write(true).open(draft.join(LOCK)) {
            Ok(lock) if lock.try_lock().is_ok() => discard(&draft),
            Ok(_) => {}
            // A run that was killed before it made its lock left the folder empty.
            Err(_) => drop(fs::remove_dir(&draft)),
        }
    }
}

/// What cannot be removed is left for the next run.
fn discard(draft: &Path) {
    let _ = fs::remove_dir_all(draft.join(NEW));
    // The folder stays if it holds anything else.
    for entry in entries(&draft.join(SWAP)).filter(is_certificate_file) {
        let _ = fs::remove_file(entry.path());
    }
    let _ = fs::remove_dir(draft.join(SWAP));
    let _ = fs::remove_file(draft.join(LOCK));
    let _ = fs::remove_dir(draft);
}

fn entries(folder: &Path) -> impl Iterator<Item = fs::DirEntry> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten()
}

fn is_certificate_file(entry: &fs::DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy().into_owned();
    let region = name.strip_prefix("region-").and_then(|rest| rest.split_once('.'));
    [MANIFEST, MODEL, PROOF].contains(&&*name)
        || matches!(region, Some((numbers, "cnf" | "cubes" | "drat"))
            if numbers.splitn(3, '-').all(|number| number.parse::<usize>().is_ok()))
}

/// Afterwards `draft` holds the old certificate, which goes when the draft is dropped.
fn replace(draft: &Path, target: &Path) -> io::Result<()> {
    exchange(draft, target)?;
    // Whatever else the user kept beside the old certificate stays.
    for entry in fs::read_dir(draft)? {
        let entry = entry?;
        if !is_certificate_file(&entry) {
            fs::rename(entry.path(), target.join(entry.file_name()))?;
        }
    }
    Ok(())
}

fn exchange(a: &Path, b: &Path) -> io::Result<()> {
    #[cfg(target_os = "linux")]
    {
        use rustix::fs::{CWD, RenameFlags, renameat_with};
        if renameat_with(CWD, a, CWD, b, RenameFlags::EXCHANGE).is_ok() {
            return Ok(());
        }
    }
    // A kill between these leaves the old certificate whole, under the name `aside`.
    let aside = a.with_extension("old");
    fs::rename(b, &aside)?;
    fs::rename(a, b)?;
    fs::rename(&aside, a)
}
