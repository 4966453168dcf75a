//! Hole filling: each piece of a table may fill one whole hole of a board, turned but not mirrored.

use super::Board;
use crate::support::{Result, refuse};

/// Fill as many cells as possible. Cells are connected through their sides.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct HoleFilling {
    board: Board,
    table: Board,
}

impl HoleFilling {
    /// The connected groups of open cells are the holes of `board` and the pieces of `table`.
    pub fn new(board: Board, table: Board) -> Result<Self> {
        if board.is_solid() || table.is_solid() {
            refuse!("hole filling takes flat grids");
        }
        Ok(Self { board, table })
    }

    /// The grid whose open cells are the holes.
    pub fn board(&self) -> &Board {
        &self.board
    }

    /// The grid whose open cells are the pieces.
    pub fn table(&self) -> &Board {
        &self.table
    }
}
