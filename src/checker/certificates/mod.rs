//! A certificate's folder: what it states and claims, and the check of the whole.

pub(crate) mod audit;
pub(crate) mod manifest;
pub(crate) mod model;
mod packing;
mod statement;
