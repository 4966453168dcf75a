//! Standard output, standard error, and files that appear whole or not at all.

use std::fmt::Display;
use std::fs::{self, File};
use std::io::{self, BufWriter, ErrorKind, IsTerminal, Write};
use std::path::{Path, PathBuf};

use polycover::{Error, Result};
use tempfile::TempPath;

use super::progress;

pub fn print(text: &str) -> Result<()> {
    let _line = progress::clear();
    let mut out = io::stdout().lock();
    out.write_all(text.as_bytes()).and_then(|()| out.flush()).map_err(stdout_failed)
}

pub fn stdout_failed(error: io::Error) -> Error {
    Error::io("standard output", error)
}

/// A line on standard error. There is nowhere to report it if that fails.
pub fn note(message: impl Display) {
    let _line = progress::clear();
    let _ = writeln!(io::stderr(), "{message}");
}

pub fn has_colour() -> bool {
    let is_set = |name: &str| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    let is_dumb = std::env::var_os("TERM").is_some_and(|term| term == "dumb");
    !is_set("NO_COLOR") && (is_set("CLICOLOR_FORCE") || io::stdout().is_terminal() && !is_dumb)
}

/// A file to be written later. Opening it first makes a bad path fail before the work.
pub struct OutputFile {
    path: PathBuf,
    out: Box<dyn Write>,
    /// Where the bytes go until they are complete. A device or a pipe is written directly.
    draft: Option<TempPath>,
}

impl OutputFile {
    /// `-` is standard output.
    pub fn open(path: &Path) -> Result<Self> {
        if path == Path::new("-") {
            return Ok(Self {
                path: "standard output".into(),
                out: Box::new(io::stdout()),
                draft: None,
            });
        }
        let failed = |error| Error::io(path, error);
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
        let mut target = path.to_path_buf();
        match File::options().write(true).open(path) {
            Ok(file) => {
                let about = file.metadata().map_err(failed)?;
                if !about.is_file() {
                    return Ok(Self { path: target, out: Box::new(file), draft: None });
                }
                builder.permissions(about.permissions());
                target = fs::canonicalize(path).map_err(failed)?;
            }
            Err(error) if error.kind() == ErrorKind::NotFound && !names_a_folder(path) => {}
            Err(error) => return Err(failed(error)),
        }
        let folder =
            target.parent().filter(|folder| *folder != Path::new("")).unwrap_or(".".as_ref());
        fs::metadata(folder).map_err(failed)?;
        let draft = builder.prefix(".polycover-").tempfile_in(folder);
        // tempfile's own message would name the draft, which the user never asked for.
        let (file, draft) = draft.map_err(|error| failed(error.kind().into()))?.into_parts();
        Ok(Self { path: target, out: Box::new(file), draft: Some(draft) })
    }

    pub fn open_if(path: Option<&PathBuf>) -> Result<Option<Self>> {
        path.map(|path| Self::open(path)).transpose()
    }

    pub fn write(self, text: &str) -> Result<()> {
        self.write_with(|out| out.write_all(text.as_bytes()))
    }

    pub fn write_with(self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
        let _line = progress::clear();
        let failed = |error| Error::io(&self.path, error);
        let mut out = BufWriter::new(self.out);
        write(&mut out).and_then(|()| out.flush()).map_err(failed)?;
        drop(out);
        self.draft.map_or(Ok(()), |draft| draft.persist(&self.path).map_err(|e| failed(e.error)))
    }
}

pub fn names_a_folder(path: &Path) -> bool {
    path.is_dir() || path.to_string_lossy().ends_with(std::path::is_separator)
}
