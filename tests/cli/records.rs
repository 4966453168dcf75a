//! The packings that the manual publishes, against the verifier and the page's own table.

use polycover::{Cell, Moves, Placement, Problem, Puzzle, input, verify_answer};

use crate::ROOT;

/// Each piece and side, with a value that the packing must reach. Those of S are the lower bounds of
/// OEIS A355477, as of August 2026.
const SQUARES: [(&str, usize, u64); 8] = [
    ("V5", 32, 202),
    ("S4", 30, 218),
    ("S4", 32, 248),
    ("S4", 34, 280),
    ("S4", 36, 316),
    ("S4", 38, 352),
    ("S4", 40, 388),
    ("S4", 42, 432),
];

/// Each connected group of one letter.
fn pieces(drawing: &str) -> Vec<Placement> {
    let mut rows: Vec<Vec<u8>> = drawing.lines().map(|row| row.into()).collect();
    let (side, mut pieces) = (rows.len(), Vec::new());
    for first in (0..side).flat_map(|row| (0..side).map(move |column| (row, column))) {
        let (letter, mut waiting, mut cells) = (rows[first.0][first.1], vec![first], Vec::new());
        while let Some((row, column)) = waiting.pop().filter(|_| letter != b'.') {
            if rows.get(row).and_then(|own| own.get(column)) == Some(&letter) {
                rows[row][column] = b'.';
                cells.push(Cell::flat(row as i32, column as i32));
                waiting.extend([(row + 1, column), (row, column + 1)]);
                waiting.extend([(row.wrapping_sub(1), column), (row, column.wrapping_sub(1))]);
            }
        }
        pieces.extend((!cells.is_empty()).then(|| Placement::new(0, cells)));
    }
    pieces
}

#[test]
fn every_record_is_a_packing_of_the_size_that_its_row_states() {
    let page = std::fs::read_to_string(format!("{ROOT}/docs/records.md")).unwrap();
    assert_eq!(std::fs::read_dir(format!("{ROOT}/docs/records")).unwrap().count(), SQUARES.len());
    for (piece, side, least) in SQUARES {
        let letter = &piece[..1];
        let file = format!("records/{letter}-{side}.txt");
        let drawing = std::fs::read_to_string(format!("{ROOT}/docs/{file}")).unwrap();
        let board = input::board(&format!("{side}x{side}")).unwrap();
        let puzzle = Puzzle::new(board, input::pieces(&[piece.into()]).unwrap()).unwrap();
        let problem = Problem::from(puzzle.with_moves(Moves::Flip));
        let value = verify_answer(&problem, pieces(&drawing)).unwrap().value();
        assert!(value >= least, "{piece} on side {side}");
        let row =
            page.lines().find(|line| line.starts_with(&format!("| {letter} | {side} |"))).unwrap();
        let stated = row.split('|').nth(4).unwrap().trim_matches([' ', '*']);
        assert_eq!(stated, format!("[{value}]({file})"));
    }
}
