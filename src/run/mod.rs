//! Solving, counting and listing, from one shared prelude.

mod count;
mod enough;
mod estimate;
mod find;
mod first;
mod hint;
mod list;
mod model;
mod numbers;
mod prelude;
mod query;
mod question;
mod recount;
#[cfg(feature = "native")]
mod resume;
mod serialize;
mod shard;
mod solution;
mod solutions;
mod solve;
#[cfg(feature = "native")]
mod state;
mod symmetric;
mod terms;
mod varied;

pub use count::Count;
pub use estimate::{Estimate, Forecast};
pub use hint::{Certainty, Hint};
pub use list::Listing;
pub use model::{Item, Model};
pub use question::{Distinct, Question, count, list};
pub use shard::Shard;
pub use solution::{CrossCheck, Solution};
pub use solutions::Solutions;
pub use solve::solve;
pub(crate) use solve::{solve_with_weights, solve_within};
#[cfg(feature = "native")]
pub use state::State;

use crate::support::{Error, Result};

/// Whether work ran to its end. A stop is no error.
fn finished(ended: Result<()>) -> Result<bool> {
    match ended {
        Err(Error::Stopped) => Ok(false),
        other => other.map(|()| true),
    }
}
