//! Faulty solvers, and the findings that they leave.
