//! Board packing and exact cover through SAT.

mod bound;
pub mod certificate;
pub mod check;
mod child;
mod cnf;
pub mod compare;
mod count;
mod cover;
mod encode;
mod engine;
mod error;
pub mod export;
pub mod generate;
pub mod input;
mod limits;
mod named;
mod parallel;
mod puzzle;
mod random;
mod reduce;
mod reference;
pub mod render;
mod settings;
mod solution;
mod solve;
mod verify;

pub use count::{Count, Distinct, Listing, count, list};
pub use engine::{Proof, Stats};
pub use error::{Error, InputError, Result};
pub use limits::{Cancel, Limits, Progress};
pub use puzzle::{
    Board, Cell, Copies, Goal, HoleFilling, Matrix, Moves, Piece, Placement, Problem, Puzzle,
    Shape, Spot,
};
pub use settings::{AtMostOne, Counter, Engine, Over, Search, Settings, Shortcut};
pub use solution::{CrossCheck, Solution, Status};
pub use solve::solve;
pub use verify::{Verified, verify_answer};

pub(crate) fn tune(name: &str, default: f64) -> f64 {
    static ALL: std::sync::OnceLock<Vec<(String, f64)>> = std::sync::OnceLock::new();
    let all = ALL.get_or_init(|| {
        std::env::vars()
            .filter_map(|(k, v)| Some((k.strip_prefix("T_")?.to_string(), v.parse().ok()?)))
            .collect()
    });
    all.iter().find(|(k, _)| k == name).map_or(default, |x| x.1)
}
