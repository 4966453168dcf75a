//! Solving, counting and listing, from one shared prelude.

mod count;
mod serialize;
mod solution;
mod solve;

pub use count::{Count, Distinct, Listing, count, list};
pub use solution::{CrossCheck, Solution};
pub use solve::solve;
pub(crate) use solve::{Weighed, solve_with_weights, solve_within};
