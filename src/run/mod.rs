//! Solving, counting and listing, from one shared prelude.

mod boards;
mod count;
#[cfg(feature = "native")]
pub(crate) mod digest;
mod draws;
mod enough;
mod estimate;
mod find;
mod first;
mod hint;
mod list;
mod model;
mod outcome;
mod parts;
mod pieces;
mod prelude;
mod query;
mod question;
mod record;
mod recount;
#[cfg(feature = "native")]
mod resume;
mod series;
pub(crate) mod shard;
mod smallest;
mod solution;
mod solutions;
mod solve;
#[cfg(feature = "native")]
mod state;
mod symmetric;
mod terms;
mod varied;

pub use boards::{Boards, Outline};
pub use count::Count;
pub use estimate::{Estimate, Forecast};
pub use hint::{Certainty, Hint};
pub use list::Listing;
pub use model::{Inequality, Item, Model};
pub use pieces::Pieces;
pub use question::{Distinct, Question, count, list};
pub use record::Record;
pub use series::Series;
pub use shard::Shard;
pub use smallest::Smallest;
pub use solution::{CrossCheck, Solution};
pub use solutions::Solutions;
pub use solve::solve;
pub(crate) use solve::{solve_with_weights, solve_within};
#[cfg(feature = "native")]
pub use state::State;

pub use crate::reduce::{Reason, ReasonKind};
