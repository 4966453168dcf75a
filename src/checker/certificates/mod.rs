//! A certificate's folder: what it states and claims, and the check of the whole.

#[cfg(feature = "native")]
pub(crate) mod audit;
#[cfg(feature = "native")]
pub(crate) mod folder;
pub(crate) mod manifest;
mod model;
pub(crate) mod statement;
