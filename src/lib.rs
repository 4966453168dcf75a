//! Board packing and exact cover through SAT, with cross-checks and certificates.
//!
//! State a [`Problem`], by hand or with [`input::read`]. Then [`solve`], [`count`] or [`list`] it
//! under [`Settings`] and [`Limits`]. Every answer comes as a [`Verified`], which only the verifier
//! can make. The library never prints and never exits.
//!
//! ```
//! use polycover::{Board, Limits, Problem, Puzzle, Settings, input, render};
//!
//! let puzzle = Puzzle::new(Board::rectangle(5, 5)?, input::pieces(&["T4".into()])?)?;
//! let problem = Problem::from(puzzle);
//! let solution = polycover::solve(&problem, &Settings::default(), &Limits::default())?;
//! assert_eq!((solution.value(), solution.upper_bound), (Some(5), Some(5)));
//! println!("{}", render::text(&problem, &solution.packing.unwrap(), false));
//! # Ok::<(), polycover::Error>(())
//! ```
//!
//! The default feature `cli` builds the command-line program. A library user can turn it off.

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
mod memory;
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
pub use parallel::in_order;
pub use puzzle::{
    Board, Cell, Copies, Goal, HoleFilling, Matrix, Moves, Piece, Placement, Problem, Puzzle,
    Shape, Spot,
};
pub use settings::{AtMostOne, Counter, Engine, Over, Search, Settings, Shortcut};
pub use solution::{CrossCheck, Solution, Status};
pub use solve::solve;
pub use verify::{Verified, verify_answer};
