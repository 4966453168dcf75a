//! Cases that keep the promises of the online judges, on which a program for them may rely.

use super::{between, boards, holes, shapes};
use crate::checker::geometry::groups;
use crate::input::{Format, boardcover_puzzle};
use crate::puzzle::{Board, Copies, Goal, Moves, Piece, Problem, Puzzle, Spot};
use crate::support::{Error, Random, Result};

const MAX_FREE_CELLS: usize = 50;

/// A case within the limits of the judge of `format`: `boardcover2`, `boardcover` or `fill`.
pub fn judge_problem(seed: u64, format: Format) -> Result<Problem> {
    let random = &mut Random::new(seed);
    match format {
        Format::Boardcover2 => {
            let most_cells = random.pick(&[4, 6, 10]);
            let block = shapes::connected(between(random, 3, most_cells), false, random)?;
            let pieces = vec![Piece::new("A", block)];
            Ok(Puzzle::new(board(10, &pieces, 0.3, random)?, pieces)?.into())
        }
        Format::Boardcover => {
            let tromino = boardcover_puzzle(Board::rectangle(1, 1)?)?;
            Ok(boardcover_puzzle(board(20, tromino.pieces(), 0.8, random)?)?.into())
        }
        Format::Fill => {
            let most = random.pick(&[6, 12, 12, 50]);
            let side = between(random, 3, most);
            holes::filling(side, side, &[], holes::JUDGE_CELLS, random)
        }
        _ => Err(Error::Unsupported(format!(
            "{format} has no judge; choose from boardcover2, boardcover, fill"
        ))),
    }
}

/// A board that is planted with the chance `planted`, and else has obstacles.
fn board(most_side: usize, pieces: &[Piece], planted: f64, random: &mut Random) -> Result<Board> {
    // The larger of two draws, since the thinnest boards hold few pieces.
    let mut side = || between(random, 1, most_side).max(between(random, 1, 8));
    let mut board = Board::rectangle(side(), side())?;
    // Only a window stays open, so that the few free cells allowed lie together.
    let [_, rows, columns] = board.extent();
    let height = rows.min(between(random, 4, 10));
    let width = columns.min(60 / height);
    let (top, left) = (between(random, 0, rows - height), between(random, 0, columns - width));
    for cell in board.cells() {
        let (row, column) = (cell.row as usize, cell.column as usize);
        if !(top..top + height).contains(&row) || !(left..left + width).contains(&column) {
            board.set(cell, Spot::Blocked)?;
        }
    }
    let density = random.pick(&[0.0, 0.05, 0.15, 0.3]);
    if random.chance(planted) {
        let size = pieces[0].shape.cells().len();
        let copies = Copies::at_most((MAX_FREE_CELLS / size) as u32);
        let pieces = [pieces[0].clone().with_copies(copies)];
        boards::plant(&mut board, &pieces, Moves::Rotate, density, random)?;
    } else {
        boards::scatter(&mut board, density, random)?;
    }
    let mut free: Vec<_> = board.open_cells().collect();
    random.shuffle(&mut free);
    free.into_iter().skip(MAX_FREE_CELLS).try_for_each(|cell| board.set(cell, Spot::Blocked))?;
    Ok(board)
}

/// Whether `smaller`, which was cut down from `original`, breaks a promise that cutting can break.
pub(super) fn breaks_limits(original: &Problem, smaller: &Problem) -> bool {
    match (original, smaller) {
        (Problem::Board(original), Problem::Board(smaller)) => {
            let is_block = |piece: &Piece| {
                piece.shape.cells().len() >= 3 && shapes::is_connected(&piece.shape)
            };
            original.pieces() != smaller.pieces()
                && (smaller.goal() == Goal::Tile || !smaller.pieces().iter().all(is_block))
        }
        (_, Problem::Holes(smaller)) => {
            let [_, side, _] = smaller.board().extent();
            [smaller.board(), smaller.table()].into_iter().any(|grid| {
                let largest = groups(grid).iter().map(Vec::len).max().unwrap_or(0);
                side < 3
                    || grid.extent() != [1, side, side]
                    || !(1..=holes::JUDGE_CELLS).contains(&largest)
            })
        }
        _ => false,
    }
}
