//! Methods that find packings and prove nothing.

pub(super) mod bricks;
pub(super) mod filler;
pub(super) mod front;
pub(super) mod greedy;
pub(super) mod strips;
