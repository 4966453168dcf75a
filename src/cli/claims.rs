//! The files that this run reads and writes. No file is written under one name and used under
//! another, whichever comes first.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Component, Path, PathBuf};
use std::sync::{Mutex, OnceLock, PoisonError};

use polycover::render::visible;
use polycover::{Error, Result};
use same_file::Handle;

/// As many as Linux follows.
const MAX_LINKS: usize = 40;

#[derive(derive_more::Display)]
pub enum Claim {
    #[display("the input {}", shown(_0))]
    Input(PathBuf),
    #[display("standard input")]
    StandardInput,
    #[display("the output {}", shown(_0))]
    Output(PathBuf),
    /// A file that the shell opened, under a name such as `/dev/fd/3`.
    #[display("the output {}", shown(_0))]
    Descriptor(PathBuf),
    #[display("standard output")]
    StandardOutput,
    #[display("standard error")]
    StandardError,
}

static CLAIMS: Mutex<Vec<Claim>> = Mutex::new(Vec::new());
/// The folder of `--certificate`, if there is one.
pub static CERTIFICATES: OnceLock<PathBuf> = OnceLock::new();

impl Claim {
    /// Records the claim, unless it clashes with an earlier one.
    pub fn stake(self) -> Result<()> {
        self.check()?;
        CLAIMS.lock().unwrap_or_else(PoisonError::into_inner).push(self);
        Ok(())
    }

    pub fn check(&self) -> Result<()> {
        let claims = CLAIMS.lock().unwrap_or_else(PoisonError::into_inner);
        let mut earlier = claims.iter().chain(&[Self::StandardOutput, Self::StandardError]);
        let clash = earlier.find(|other| self.excludes(other) && self.is_same_file(other));
        Err(Error::Invalid(match (self, clash) {
            (Self::Output(path), _) if is_kept_for_certificates(path) == Some(true) => {
                format!("{self} is where --certificate writes; choose another name")
            }
            (_, Some(other)) => {
                format!("{self} and {other} are the same file; choose another name for the output")
            }
            _ => return Ok(()),
        }))
    }

    /// Readers can share a file, and so can streams, which only add to it.
    fn excludes(&self, other: &Self) -> bool {
        let reads = |claim: &Self| matches!(claim, Self::Input(_) | Self::StandardInput);
        let replaces = |claim: &Self| matches!(claim, Self::Output(_));
        replaces(self) || replaces(other) || reads(self) != reads(other)
    }

    fn is_same_file(&self, other: &Self) -> bool {
        match (self.handle().zip(other.handle()), self, other) {
            (Some((mine, theirs)), ..) => mine == theirs,
            (_, Self::Output(mine), Self::Output(theirs)) => {
                destination(mine).is_ok_and(|mine| Some(mine) == destination(theirs).ok())
            }
            _ => false,
        }
    }

    /// Only an ordinary file can be damaged, and to open a pipe could block.
    fn handle(&self) -> Option<Handle> {
        let handle = match self {
            Self::Input(path) | Self::Output(path) | Self::Descriptor(path) => {
                Handle::from_path(path.is_file().then_some(path)?)
            }
            Self::StandardInput => Handle::stdin(),
            Self::StandardOutput => super::stdout::handle(),
            Self::StandardError => Handle::stderr(),
        };
        handle.ok().filter(|handle| handle.as_file().metadata().is_ok_and(|about| about.is_file()))
    }
}

/// A path as one line of plain text.
pub fn shown(path: &Path) -> String {
    visible(&path.to_string_lossy())
}

fn is_kept_for_certificates(path: &Path) -> Option<bool> {
    let (folder, path) = (destination(CERTIFICATES.get()?).ok()?, destination(path).ok()?);
    let first = path.strip_prefix(&folder).ok().and_then(|rest| rest.iter().next()?.to_str());
    let number = first.and_then(|name| name.strip_prefix("case-"));
    Some(folder.starts_with(&path) || number.is_some_and(|it| it.parse::<usize>().is_ok()))
}

/// Where `path` leads through all symbolic links, even if nothing is there yet. It stops at a
/// [`descriptor`], which stands for an open stream and not for that stream's file.
pub fn destination(path: &Path) -> io::Result<PathBuf> {
    let mut links_left = MAX_LINKS;
    follow(std::env::current_dir().unwrap_or_default(), path, &mut links_left)
}

fn follow(mut reached: PathBuf, path: &Path, links_left: &mut usize) -> io::Result<PathBuf> {
    for part in path.components() {
        if descriptor(&reached).is_some() {
            reached = fs::canonicalize(&reached)?;
        }
        match part {
            Component::CurDir => {}
            Component::ParentDir => drop(reached.pop()),
            _ => reached.push(part),
        }
        if reached.is_symlink() && descriptor(&reached).is_none() {
            let endless = || io::Error::new(ErrorKind::InvalidInput, "too many symbolic links");
            *links_left = links_left.checked_sub(1).ok_or_else(endless)?;
            let link = fs::read_link(&reached)?;
            reached.pop();
            reached = follow(reached, &link, links_left)?;
        }
    }
    Ok(reached)
}

/// The number of the open stream that a [`destination`] names, as that of `/dev/stdout` does.
pub fn descriptor(destination: &Path) -> Option<u32> {
    let folder = destination.parent()?;
    let own = Path::new("/proc").join(std::process::id().to_string());
    let lists_streams =
        folder == Path::new("/dev/fd") || folder.starts_with(own) && folder.ends_with("fd");
    destination.file_name().filter(|_| lists_streams)?.to_str()?.parse().ok()
}
