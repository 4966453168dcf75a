//! Packs T tetrominoes around a pillar, and draws the best packing.
//!
//! Run it with `cargo run --example pack_a_board`.

use std::time::Duration;

use polycover::{Board, Cell, Limits, Piece, Problem, Puzzle, Settings, Shape, Spot, render};

fn main() -> polycover::Result<()> {
    let mut board = Board::rectangle(7, 9)?;
    board.set(Cell::flat(3, 4), Spot::Blocked)?;
    let tee = Shape::new([(0, 0), (0, 1), (0, 2), (1, 1)].map(|(row, at)| Cell::flat(row, at)))?;
    let problem = Problem::from(Puzzle::new(board, vec![Piece::new("T", tee)])?);

    let limits = Limits::default().time(Duration::from_secs(10));
    let solution = polycover::solve(&problem, &Settings::default(), &limits)?;
    if let Some(packing) = &solution.packing {
        println!("{} pieces: {}, by {}", packing.value(), solution.status, solution.proof);
        print!("{}", render::text(&problem, packing, false));
    }
    Ok(())
}
