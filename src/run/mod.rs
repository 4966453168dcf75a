//! Solving, counting and listing, from one shared prelude.

mod count;
mod enough;
mod estimate;
mod first;
mod model;
mod prelude;
mod query;
mod recount;
mod resume;
mod serialize;
mod solution;
mod solve;
mod state;
mod terms;

pub use count::{Count, Distinct, Listing, count, list};
pub use enough::count_up_to;
pub use estimate::{Estimate, Forecast, estimate};
pub use model::{Item, Model};
pub use resume::{Shard, Share};
pub use solution::{CrossCheck, Solution};
pub use solve::solve;
pub(crate) use solve::{solve_with_weights, solve_within};
pub use state::State;

use crate::support::{Error, Result};

/// Whether work ran to its end. A stop is no error.
fn finished(ended: Result<()>) -> Result<bool> {
    match ended {
        Err(Error::Stopped) => Ok(false),
        other => other.map(|()| true),
    }
}
