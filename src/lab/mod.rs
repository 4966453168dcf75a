//! Experiments on solvers: making problems and benchmarks, checking answers, and comparing methods.

pub mod check;
#[cfg(feature = "native")]
pub mod compare;
#[cfg(feature = "native")]
mod files;
#[cfg(feature = "native")]
mod formula;
pub mod generate;
#[cfg(feature = "native")]
mod outcome;
#[cfg(feature = "native")]
pub mod suite;
#[cfg(feature = "native")]
mod trial;
