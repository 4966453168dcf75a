//! What every room needs, and none of what polycover is about: errors, limits, threads and text.

#[cfg(feature = "native")]
pub(crate) mod child;
#[cfg(feature = "native")]
mod draft;
mod error;
mod limits;
mod lists;
pub(crate) mod memory;
mod named;
#[cfg(feature = "packed")]
pub mod packed;
pub(crate) mod parallel;
mod random;
pub(crate) mod text;
mod watch;
mod watched;
mod work;

#[cfg(feature = "native")]
pub use draft::Draft;
pub use error::{Error, ErrorKind, InputError, Result};
pub(crate) use error::{finished, refuse};
pub use limits::{Cancel, Limits, Progress};
pub(crate) use lists::Lists;
pub(crate) use named::{named_enum, position};
pub(crate) use parallel::lock;
pub(crate) use random::Random;
pub use watch::Watch;
pub(crate) use watched::Watched;
pub(crate) use work::Work;
