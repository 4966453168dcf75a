//! The published packings.
