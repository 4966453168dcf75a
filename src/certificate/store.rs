//! Puts a certificate in place in one step, so that a kill or a full disk damages nothing.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use super::manifest::{FILE_NAME, Manifest};
use crate::error::{Error, Result};

pub(super) fn case_folder(folder: &Path, case: usize) -> PathBuf {
    folder.join(format!("case-{case}"))
}

/// A hidden folder beside the final one. It gets its manifest last.
pub(super) struct Draft {
    folder: TempDir,
    target: PathBuf,
}

impl Draft {
    pub(super) fn new(folder: &Path, case: usize) -> Result<Self> {
        let target = case_folder(folder, case);
        if target.exists() && !target.join(FILE_NAME).exists() && fs::remove_dir(&target).is_err() {
            return Err(Error::Invalid(format!(
                "{} is in the way, and is no certificate",
                target.display()
            )));
        }
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o777));
        let draft =
            fs::create_dir_all(folder).and_then(|()| builder.prefix(".draft-").tempdir_in(folder));
        Ok(Self { folder: draft.map_err(|error| Error::io(folder, error.kind().into()))?, target })
    }

    pub(super) fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub(super) fn write<T>(
        &self,
        name: &str,
        write: impl FnOnce(&mut dyn Write) -> io::Result<T>,
    ) -> Result<T> {
        let attempt = || {
            let mut out = BufWriter::new(File::create(self.path(name))?);
            let result = write(&mut out)?;
            out.flush().map(|()| result)
        };
        attempt().map_err(|error| Error::io(self.target.join(name), error))
    }

    pub(super) fn publish(self, manifest: &Manifest) -> Result<()> {
        self.write(FILE_NAME, |out| {
            serde_json::to_writer(&mut *out, manifest)
                .map_err(io::Error::from)
                .and_then(|()| writeln!(out))
        })?;
        let (draft, target) = (self.folder.path(), &self.target);
        let placed =
            if target.exists() { replace(draft, target) } else { fs::rename(draft, target) };
        placed.map_err(|error| Error::io(target, error))
    }
}

/// Afterwards `draft` holds the old certificate, which goes when the draft is dropped.
fn replace(draft: &Path, target: &Path) -> io::Result<()> {
    exchange(draft, target)?;
    // Whatever else the user kept beside the old certificate stays.
    for entry in fs::read_dir(draft)? {
        let name = entry?.file_name();
        let text = name.to_string_lossy();
        let is_region =
            text.starts_with("region-") && (text.ends_with(".cnf") || text.ends_with(".drat"));
        if !is_region
            && ![FILE_NAME, super::veripb::FORMULA, super::veripb::PROOF].contains(&&*text)
        {
            fs::rename(draft.join(&name), target.join(&name))?;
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
    let aside = b.with_extension("old");
    fs::rename(b, &aside)?;
    fs::rename(a, b)?;
    fs::rename(&aside, a)
}
