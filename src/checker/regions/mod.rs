//! A problem's placements as the checker finds them, numbered as certificates refer to them.

pub(crate) mod atlas;
mod board;
pub(crate) mod listing;
mod split;
