//! Files whose names polycover picks. Each appears whole, and replaces only one of its own kind.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::Path;

use crate::sat::Cnf;
use crate::support::packed::{self, Packing};
use crate::support::{Draft, Error, Result, refuse};

/// The content, whether or not it is packed.
pub(super) fn open(path: &Path) -> Result<impl BufRead + use<>> {
    let opened = File::open(path).and_then(packed::unpack);
    Ok(BufReader::new(opened.map_err(|error| Error::io(path, error))?.0))
}

/// The whole content, unless it has `most` bytes or more.
pub(super) fn read(path: &Path, most: u64) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    match open(path)?.take(most).read_to_end(&mut bytes) {
        Ok(length) if (length as u64) < most => Ok(bytes),
        ended => Err(Error::io(path, ended.err().unwrap_or(io::ErrorKind::FileTooLarge.into()))),
    }
}

/// The formula in a DIMACS file, which may be packed, with its clauses just as they are written.
pub fn read_formula(path: &Path) -> Result<Cnf> {
    Cnf::read_verbatim(open(path)?).map_err(|error| match error {
        Error::Io { source, .. } => Error::io(path, source),
        _ => error.within(path.display()),
    })
}

/// Refuses a name that is taken, unless by a file in which an early line starts with `mark`.
pub(super) fn claim(path: &Path, mark: &str) -> Result<()> {
    let lines =
        || open(path).into_iter().flat_map(|it| it.take(1024).lines().map_while(Result::ok));
    let is_ours = || lines().any(|line| line.starts_with(mark));
    if path.symlink_metadata().is_ok_and(|about| !about.is_file() || !is_ours()) {
        refuse!("{} is in the way, and polycover did not write it", path.display());
    }
    Ok(())
}

/// Writes the file, packed if its name asks for that.
pub(super) fn write(
    path: &Path,
    content: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<()> {
    let write = || {
        let draft = Draft::new(path)?;
        packed::pack(Packing::named_by(path), &mut draft.file(), Box::new(content))?;
        draft.replace()
    };
    write().map_err(|error| Error::io(path, error))
}
