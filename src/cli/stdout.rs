//! Standard output, kept free of whatever a solver's library prints.

use std::fs::File;
use std::io::{self, IsTerminal, Write};
use std::path::Path;
use std::sync::OnceLock;

use anstream::{AutoStream, ColorChoice};
use polycover::Result;
use polycover::sat::SolverLibrary;

/// The real one, once its usual descriptor leads to standard error.
static MOVED: OnceLock<Option<File>> = OnceLock::new();

fn moved() -> Option<&'static File> {
    MOVED.get()?.as_ref()
}

/// Use it in place of [`io::stdout`].
pub fn stream() -> Box<dyn Write> {
    moved().map_or_else(|| Box::new(io::stdout()) as _, |file| Box::new(file) as _)
}

pub fn is_terminal() -> bool {
    moved().map_or_else(|| io::stdout().is_terminal(), File::is_terminal)
}

pub fn has_colour() -> bool {
    let choice = moved().map_or_else(|| AutoStream::choice(&io::stdout()), AutoStream::choice);
    choice != ColorChoice::Never
}

pub fn handle() -> io::Result<same_file::Handle> {
    use same_file::Handle;
    moved().map_or_else(Handle::stdout, |file| Handle::from_file(file.try_clone()?))
}

/// From here on, what the library prints goes to standard error.
pub fn load_library(path: impl AsRef<Path>) -> Result<SolverLibrary> {
    #[cfg(unix)]
    MOVED.get_or_init(|| {
        let real = std::os::fd::AsFd::as_fd(&io::stdout()).try_clone_to_owned().ok()?;
        rustix::stdio::dup2_stdout(io::stderr()).ok().map(|()| real.into())
    });
    SolverLibrary::load(path)
}
