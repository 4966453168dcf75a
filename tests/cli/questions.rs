//! Hints, families, symmetric solutions and good layouts.
