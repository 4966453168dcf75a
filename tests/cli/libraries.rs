//! Solvers as shared libraries, their statistics, and shuffles.
