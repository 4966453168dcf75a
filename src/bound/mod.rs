//! Upper bounds. Floating point only proposes weights; integers decide what they prove.

mod cliques;
mod colouring;
mod lp;
pub(crate) mod simplex;
mod weights;

pub(crate) use colouring::best_colouring;
pub(crate) use lp::Relaxation;
pub(crate) use weights::Weights;
