//! Methods that prove bounds and count.

mod bits;
pub(super) mod branch;
pub(super) mod determinant;
pub(super) mod dlx;
pub(super) mod frontier;
pub(super) mod learner;
#[cfg(feature = "native")]
pub(super) mod optimiser;
pub(super) mod residues;
pub(super) mod sat;
pub(super) mod skyline;
pub(super) mod sweep;
pub(super) mod trivial;
pub(super) mod windows;
