//! The promises that each judge makes about its cases, on which a program for it may rely.

use crate::checker::geometry::groups;
use crate::input::Format;
use crate::puzzle::{Board, Problem, Shape, Spot};

/// A promise of the judge of `format` that `problem` breaks, in words. A program that is right
/// for the judge may be wrong on such a case.
///
/// ```
/// use polycover::input::{self, Format};
/// use polycover::{Puzzle, check};
///
/// let wide = Puzzle::new(input::board("2x11")?, input::pieces(&["T4".into()])?)?.into();
/// assert_eq!(check::broken_promise(&wide, Format::Boardcover2), Some("boards of at most 10x10"));
/// # Ok::<(), polycover::Error>(())
/// ```
pub fn broken_promise(problem: &Problem, format: Format) -> Option<&'static str> {
    let longer_side = |board: &Board| board.extent().into_iter().max().unwrap_or(0);
    let is_roomy = |board: &Board| board.open_cells().nth(50).is_some();
    Some(match (problem, format) {
        (Problem::Board(puzzle), Format::Boardcover2) => {
            let (board, block) = (puzzle.board(), &puzzle.pieces().first()?.shape);
            match board {
                board if longer_side(board) > 10 => "boards of at most 10x10",
                board if is_roomy(board) => "at most 50 free cells",
                _ if !is_block(block) => "connected blocks of 3 to 10 cells",
                _ => return None,
            }
        }
        (Problem::Board(puzzle), Format::Boardcover) => match puzzle.board() {
            board if longer_side(board) > 20 => "boards of at most 20x20",
            board if is_roomy(board) => "at most 50 free cells",
            _ => return None,
        },
        (Problem::Holes(filling), Format::Fill) => {
            let (grids, side) = ([filling.board(), filling.table()], longer_side(filling.board()));
            let largest = |grid| groups(grid).iter().map(Vec::len).max().unwrap_or(0);
            if !(3..=50).contains(&side) || grids.iter().any(|g| g.extent() != [1, side, side]) {
                "two squares of the same size, from 3x3 to 50x50"
            } else if grids.into_iter().any(|grid| !(1..=6).contains(&largest(grid))) {
                "at least one hole and one piece, each of at most 6 cells"
            } else {
                return None;
            }
        }
        _ => return None,
    })
}

fn is_block(shape: &Shape) -> bool {
    let is_connected = || {
        let mut grid = Board::rectangle(10, 10).ok()?;
        grid.cells().try_for_each(|cell| grid.set(cell, Spot::Blocked)).ok()?;
        shape.cells().iter().try_for_each(|&cell| grid.set(cell, Spot::Free)).ok()?;
        Some(groups(&grid).len() == 1)
    };
    (3..=10).contains(&shape.cells().len()) && is_connected() == Some(true)
}
