//! Board packing and exact cover through SAT.

pub mod compare;
mod error;
pub mod generate;
pub mod input;
mod limits;
mod named;
mod puzzle;
mod random;
pub mod render;
mod verify;

pub use error::{Error, InputError, Result};
pub use limits::{Cancel, Limits, Progress};
pub use puzzle::{
    Board, Cell, Copies, Goal, HoleFilling, Matrix, Moves, Piece, Placement, Problem, Puzzle,
    Shape, Spot,
};
pub use verify::{Verified, verify_answer};
