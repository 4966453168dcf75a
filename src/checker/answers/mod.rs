//! The rules that an answer must obey, a file for each kind of problem.

pub(super) mod board;
pub(super) mod holes;
pub(super) mod matrix;
