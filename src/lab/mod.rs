//! Experiments on solvers: making problems and benchmarks, checking answers, and comparing methods.

pub mod check;
pub mod compare;
pub mod generate;
pub mod suite;
