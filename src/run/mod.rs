//! Solving, counting and listing, from one shared prelude.

mod count;
mod model;
mod prelude;
mod query;
mod serialize;
mod solution;
mod solve;

pub use count::{Count, Distinct, Listing, count, list};
pub use model::{Item, Model};
pub use solution::{CrossCheck, Solution};
pub use solve::solve;
pub(crate) use solve::{Weighed, solve_with_weights, solve_within};

use crate::support::{Error, Result};

/// Whether work ran to its end. A stop is no error.
fn finished(ended: Result<()>) -> Result<bool> {
    match ended {
        Err(Error::Stopped) => Ok(false),
        other => other.map(|()| true),
    }
}
