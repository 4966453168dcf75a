//! Puzzles as people pose them.
