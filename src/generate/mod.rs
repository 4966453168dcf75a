//! Seeded families of problems.
