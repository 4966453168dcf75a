//! The arguments for a region's bound: weights, a refutation whole or in cubes, a sweep, windows, a
//! search, a tree of cases, and residues.

pub(crate) mod clauses;
mod counter;
mod course;
pub(crate) mod cubes;
pub(crate) mod formula;
pub(crate) mod judge;
pub(crate) mod legend;
pub(crate) mod lrat;
mod propagator;
pub(super) mod reading;
pub(crate) mod refutation;
mod replay;
pub(crate) mod search;
pub(crate) mod sweep;
pub(crate) mod tree;
pub(crate) mod weighting;

#[cfg(test)]
mod tests;
