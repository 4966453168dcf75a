//! Hints, symmetric solutions and good layouts.
