//! Cases that keep the promises of the online judges, on which a program for them may rely.

use itertools::iproduct;

use super::{between, boards, holes, shapes};
use crate::checker::geometry::groups;
use crate::input::{Format, boardcover_puzzle};
use crate::puzzle::{
    Board, Cell, Copies, Goal, Grid, Moves, Piece, Problem, Puzzle, Spot, connected,
};
use crate::support::{Error, Random, Result};

const MAX_FREE_CELLS: usize = 50;

/// A case within the limits of the judge of `format`: `boardcover2`, `boardcover` or `fill`.
pub fn judge_problem(seed: u64, format: Format) -> Result<Problem> {
    let random = &mut Random::new(seed);
    match format {
        Format::Boardcover2 => {
            let most_cells = random.pick(&[4, 6, 10]);
            let pieces = shapes::block(between(random, 3, most_cells), random)?;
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
    let (rows, columns) = (side(), side());
    // Only a window stays open, so that the few free cells allowed lie together.
    let height = rows.min(between(random, 4, 10));
    let width = columns.min(60 / height);
    let (top, left) = (between(random, 0, rows - height), between(random, 0, columns - width));
    let window = iproduct!(top..top + height, left..left + width);
    let mut board = Board::from_spots([1, rows, columns], false, std::iter::repeat(Spot::Blocked))?;
    window
        .map(|(row, at)| Cell::flat(row as i32, at as i32))
        .try_for_each(|it| board.set(it, Spot::Free))?;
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
    let cells = piece.shape.cells();
    (3..=10).contains(&cells.len()) && connected(cells, |it| Grid::Square.neighbours(it)).len() == 1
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
    let board = problem.board()?;
    let side = board.extent().into_iter().max()?;
    let is_roomy = board.open_cells().nth(MAX_FREE_CELLS).is_some();
    let is_unfit = |grid| !(1..=6).contains(&groups(grid).iter().map(Vec::len).max().unwrap_or(0));
    Some(match (problem, format) {
        (Problem::Board(_), Format::Boardcover2) if side > 10 => "boards of at most 10x10",
        (Problem::Board(_), Format::Boardcover) if side > 20 => "boards of at most 20x20",
        (Problem::Board(_), Format::Boardcover2 | Format::Boardcover) if is_roomy => {
            "at most 50 free cells"
        }
        (Problem::Board(puzzle), Format::Boardcover2) if !is_block(puzzle.pieces().first()?) => {
            "connected blocks of 3 to 10 cells"
        }
        (Problem::Holes(it), Format::Fill)
            if !(3..=50).contains(&side)
                || [board, it.table()].map(Board::extent) != [[1, side, side]; 2] =>
        {
            "two squares of the same size, from 3x3 to 50x50"
        }
        (Problem::Holes(it), Format::Fill) if is_unfit(board) || is_unfit(it.table()) => {
            "at least one hole and one piece, each of at most 6 cells"
        }
        _ => return None,
    })
}
