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
mod recount;
mod resume;
mod selection;
mod serialize;
mod solution;
mod solve;
mod state;
mod symmetric;
mod terms;
mod varied;

pub use count::{Count, count};
pub use enough::count_up_to;
pub use estimate::{Estimate, Forecast, estimate};
pub use hint::{Certainty, Hint};
pub use list::{Listing, list};
pub use model::{Item, Model};
pub use resume::{Shard, Share};
pub use selection::{Distinct, Selection};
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
