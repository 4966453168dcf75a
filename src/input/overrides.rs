//! What a caller says about a puzzle besides its file.

use super::drawing::fill_board;
use super::size;
use crate::puzzle::Board;
use crate::support::Result;

/// Settings that take the place of a puzzle's own. They apply while it is read, because they
/// decide what its drawings mean.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Overrides {
    /// The N of a board such as `4xN`.
    pub size: Option<u64>,
}

impl Overrides {
    /// A board of free cells, as from [`board`](super::board), whose size may have an N.
    pub fn board(&self, spec: &str) -> Result<Board> {
        let (extent, solid) = size::member(spec, self.size)?;
        fill_board(extent, solid, [])
    }
}
