//! Standard output, standard error, and files that appear whole or not at all.

use std::fmt::Display;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use polycover::render::visible;
use polycover::{Draft, Error, Result};

use super::claims::{self, Claim};
use super::packed::{self, Packing};
use super::{progress, stdout};

pub fn print(text: &str) -> Result<()> {
    let _line = progress::clear();
    let mut out = stdout::stream();
    let written = out.write_all(text.as_bytes()).and_then(|()| out.flush());
    written.map_err(|error| Error::io("standard output", error))
}

/// Lines of plain text on standard error. There is nowhere to report it if that fails.
pub fn note(message: impl Display) {
    let lines: String = message.to_string().split('\n').map(|line| visible(line) + "\n").collect();
    let _line = progress::clear();
    let _ = io::stderr().write_all(lines.as_bytes());
}

/// A file to be written later. Opening it first makes a bad path fail before the work.
pub struct OutputFile {
    /// As the user gave it.
    name: PathBuf,
    sink: Sink,
}

enum Sink {
    /// A device, a pipe or a file that the shell opened is written directly.
    Stream(Box<dyn Write>),
    Draft(Draft),
}

impl OutputFile {
    /// For a name that the user chose. `-` is standard output.
    pub fn open(path: &Path) -> Result<Self> {
        if path == Path::new("-") {
            let sink = Sink::Stream(stdout::stream());
            return Ok(Self { name: "standard output".into(), sink });
        }
        Self::at(path, Claim::stake)
    }

    pub fn open_if(path: Option<&PathBuf>) -> Result<Option<Self>> {
        path.map(|path| Self::open(path)).transpose()
    }

    /// For a name that polycover picked, where only a file that `is_ours` may be replaced.
    pub fn open_picked(path: &Path, is_ours: impl FnOnce(&Path) -> bool) -> Result<Self> {
        Self::check_picked(path, is_ours)?;
        Self::reopen(path)
    }

    /// For a name that has passed its checks before.
    pub fn reopen(path: &Path) -> Result<Self> {
        Self::at(path, |_| Ok(()))
    }

    pub fn has_draft(&self) -> bool {
        matches!(self.sink, Sink::Draft(..))
    }

    /// Whether [`Self::open_picked`] would refuse the name.
    pub fn check_picked(path: &Path, is_ours: impl FnOnce(&Path) -> bool) -> Result<()> {
        Claim::Output(path.into()).check()?;
        if path.symlink_metadata().is_ok_and(|about| !about.is_file() || !is_ours(path)) {
            return Err(Error::Invalid(format!(
                "{} is in the way, and polycover did not write it",
                claims::shown(path)
            )));
        }
        Ok(())
    }

    fn at(path: &Path, admit: impl FnOnce(Claim) -> Result<()>) -> Result<Self> {
        let failed = |error| Error::io(path, error);
        let target = claims::destination(path).map_err(failed)?;
        let is_special = fs::metadata(path).is_ok_and(|about| !about.is_file());
        let sink = match claims::descriptor(&target) {
            Some(1) => Sink::Stream(stdout::stream()),
            Some(2) => Sink::Stream(Box::new(io::stderr())),
            number if number.is_some() || is_special => {
                admit(Claim::Descriptor(path.into()))?;
                Sink::Stream(Box::new(File::options().append(true).open(path).map_err(failed)?))
            }
            _ => {
                admit(Claim::Output(path.into()))?;
                Sink::Draft(draft_for(path, &target).map_err(failed)?)
            }
        };
        Ok(Self { name: path.into(), sink })
    }

    pub fn write(self, text: &str) -> Result<()> {
        self.write_until(|| false, |out| out.write_all(text.as_bytes()))
    }

    /// Packs the bytes if the name asks for it. That takes long, so it gives up once `must_stop`.
    pub fn write_until(
        self,
        must_stop: impl Fn() -> bool,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<()> {
        let pack = |out: &mut dyn Write| {
            let out = &mut Stoppable { out, must_stop: &must_stop };
            packed::pack(Packing::named_by(&self.name), out, write)
        };
        let written = match self.sink {
            Sink::Stream(mut out) => {
                let _line = progress::clear();
                pack(&mut out)
            }
            Sink::Draft(draft) => pack(&mut draft.file()).and_then(|()| draft.replace()),
        };
        written.map_err(
            |error| if must_stop() { Error::Stopped } else { Error::io(&self.name, error) },
        )
    }
}

struct Stoppable<'a> {
    out: &'a mut dyn Write,
    must_stop: &'a dyn Fn() -> bool,
}

impl Write for Stoppable<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if (self.must_stop)() {
            return Err(ErrorKind::TimedOut.into());
        }
        self.out.write(&bytes[..bytes.len().min(1 << 16)])
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}

/// A draft with the permissions of the file that it replaces, which must be open to writing.
fn draft_for(path: &Path, target: &Path) -> io::Result<Draft> {
    let permissions = match File::options().write(true).open(path) {
        Ok(file) => Some(file.metadata()?.permissions()),
        Err(error) if error.kind() == ErrorKind::NotFound && !names_a_folder(path) => None,
        Err(error) => return Err(error),
    };
    let draft = Draft::new(target)?;
    if let Some(permissions) = permissions {
        // Some file systems have none to set.
        let _ = draft.file().set_permissions(permissions);
    }
    Ok(draft)
}

pub fn names_a_folder(path: &Path) -> bool {
    path.is_dir() || path.to_string_lossy().ends_with(std::path::is_separator)
}
