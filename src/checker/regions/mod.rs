//! A problem's placements as the checker finds them, numbered as certificates refer to them.
//!
//! Regions are in reading order of their first cell. A region's items are the cells that a placement
//! covers or that must be covered, sorted by the region's longest axis first, and then its limited
//! pieces. A hole to be filled counts as one cell. Placements are sorted by their items and
//! numbered from 0, and variable i of a formula is placement i - 1.

pub(crate) mod atlas;
mod board;
pub(crate) mod listing;
mod split;
