//! Experiments on solvers: making problems, checking answers, and comparing methods.

pub mod check;
pub mod compare;
pub mod generate;
