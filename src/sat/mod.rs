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
mod at_most_one;
pub(crate) mod backend;
mod bounded;
mod clauses;
mod counter;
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

pub use at_most_one::{AtMostOne, AtMostOneEncoding};
pub use backend::{Assignment, Solver, SolverStats, Varisat};
pub(crate) use bounded::{Bounded, Side};
use clauses::no_literal;
pub use clauses::{Cnf, Lit};
pub(crate) use clauses::{MAX_CLAUSES, write_clause};
pub(crate) use counter::Group;
pub use counter::{Circuit, Counter, CounterEncoding, Sum};
pub use interop::Rustsat;
pub use rustsat;
pub(crate) use sequential::Sequential;
pub(crate) use shuffle::Shuffle;
#[cfg(feature = "native")]
pub use {backend::SolverLibrary, formats::trust::inexact_setting};
