//! Clauses, encodings and solvers, and the traits through which your own take their place.
//!
//! Variables count from 0; only DIMACS text counts from 1. [`Lit`] and [`Cnf`] convert to and from
//! [`rustsat`]'s types.
//!
//! | To bring | Implement | And hand it to |
//! |---|---|---|
//! | A solver | [`Solver`] | [`Settings::with_solver`](crate::Settings::with_solver) |
//! | An IPASIR library | Nothing: load a [`SolverLibrary`] | [`Settings::with_library`](crate::Settings::with_library) |
//! | An at-most-one encoding | [`AtMostOneEncoding`] | [`Settings::with_at_most_one`](crate::Settings::with_at_most_one) |
//! | A counter | [`CounterEncoding`] | [`Settings::with_counter`](crate::Settings::with_counter) |

mod assignment;
pub(crate) mod at_most_one;
pub(crate) mod backend;
mod bounded;
mod clauses;
pub(crate) mod counter;
mod dimacs;
pub(crate) mod encode;
pub(crate) mod formats;
mod interop;
mod modulo;
mod network;
pub(crate) mod output;
mod repeats;
mod sequential;
mod shuffle;
pub mod truth_tables;

pub(crate) use at_most_one::AtMostOne;
pub use at_most_one::AtMostOneEncoding;
pub use backend::{Assignment, Solver, SolverStats, Varisat};
pub(crate) use bounded::{Bounded, Side};
use clauses::no_literal;
pub use clauses::{Cnf, Lit};
pub(crate) use clauses::{MAX_CLAUSES, write_clause};
pub use counter::{Circuit, CounterEncoding, Sum};
pub(crate) use counter::{Counter, Group};
pub use interop::Rustsat;
pub use rustsat;
pub(crate) use sequential::Sequential;
pub(crate) use shuffle::Shuffle;
#[cfg(feature = "native")]
pub use {backend::SolverLibrary, formats::trust::inexact_setting};
