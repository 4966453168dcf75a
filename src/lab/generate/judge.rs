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
            original.pieces() != smaller.pieces()
                && (smaller.goal() == Goal::Tile || !smaller.pieces().iter().all(is_block))
        }
        _ => broken_promise(smaller, Format::Fill).is_some(),
    }
}

fn is_block(piece: &Piece) -> bool {
    (3..=10).contains(&piece.shape.cells().len()) && shapes::is_connected(&piece.shape)
}

/// A promise of the judge of `format` that `problem` breaks, in words. A program that is right
/// for the judge may be wrong on such a case.
///
/// ```
/// use polycover::input::{self, Format};
/// use polycover::{Puzzle, generate};
///
/// let wide = Puzzle::new(input::board("2x11")?, input::pieces(&["T4".into()])?)?.into();
/// assert_eq!(generate::broken_promise(&wide, Format::Boardcover2), Some("boards of at most 10x10"));
/// # Ok::<(), polycover::Error>(())
/// ```
pub fn broken_promise(problem: &Problem, format: Format) -> Option<&'static str> {
    let longer_side = |board: &Board| board.extent().into_iter().max().unwrap_or(0);
    let is_roomy = |board: &Board| board.open_cells().nth(MAX_FREE_CELLS).is_some();
    Some(match (problem, format) {
        (Problem::Board(puzzle), Format::Boardcover2) => {
            let (board, block) = (puzzle.board(), puzzle.pieces().first()?);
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
