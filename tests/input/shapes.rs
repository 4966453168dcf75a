//! The built-in shapes and the example files, held against published counts.

use std::collections::BTreeSet;

use polycover::input::{board, pieces};
use polycover::{Copies, Moves, Piece, Puzzle};

use crate::naive::{Search, turned};
use crate::{parse, puzzle, set};

fn given(specs: &[&str]) -> polycover::Result<Vec<Piece>> {
    pieces(&specs.iter().map(|spec| spec.to_string()).collect::<Vec<_>>())
}

fn tilings(puzzle: &Puzzle) -> u64 {
    Search::run(puzzle, u64::MAX).arrangements
}

/// There are 19 fixed tetrominoes and 63 fixed pentominoes (OEIS A001168).
#[test]
fn sets_hold_every_shape_once() {
    for (name, moves, letters, fixed) in [
        ("Tetrominoes", Moves::Flip, "IOTLS", 19),
        ("one-sided-tetrominoes", Moves::Rotate, "IOTLJSZ", 19),
        ("pentominoes", Moves::Flip, "FILNPTUVWXYZ", 63),
    ] {
        let pieces = set(name);
        assert_eq!(pieces.iter().map(|piece| &*piece.name).collect::<String>(), letters);
        assert!(pieces.iter().all(|piece| piece.copies == Copies::exactly(1)));
        let forms: Vec<_> = pieces.iter().flat_map(|p| turned(&p.shape, moves, false)).collect();
        assert_eq!((forms.len(), forms.iter().collect::<BTreeSet<_>>().len()), (fixed, fixed));
    }
}

#[test]
fn shapes_reach_the_published_counts() {
    assert_eq!(tilings(&puzzle("board = '20x3'\nset = 'pentominoes'\nmoves = 'flip'")), 8);
    assert_eq!(tilings(&puzzle("board = '10x5'\npieces = 'Y5'\ncopies = 10\nmoves = 'flip'")), 10);
    assert_eq!(tilings(&puzzle(include_str!("../../examples/soma.toml"))), 240 * 48);
}

#[test]
fn examples_are_what_they_say() {
    let solvable = |text| Search::run(&puzzle(text), 1).arrangements == 1;
    assert!(solvable(include_str!("../../examples/calendar.toml")));
    assert!(solvable(include_str!("../../examples/pentominoes.toml")));
    assert!(solvable(include_str!("../../examples/values.toml")));
    assert!(!solvable(include_str!("../../examples/mutilated-chessboard.toml")));
    for (text, cases) in [
        (include_str!("../../examples/boards.txt"), 4),
        (include_str!("../../examples/holes.json"), 1),
        (include_str!("../../examples/queens.dlx"), 1),
    ] {
        let input = parse(text);
        assert_eq!((input.cases.len(), input.warnings.len()), (cases, 0));
    }
}

#[test]
fn pieces_come_by_name_or_drawing() {
    let pieces = given(&["t4", "#.#", "Domino", "##|#."]).unwrap();
    let found: Vec<_> = pieces.iter().map(|p| (&*p.name, p.shape.cells().len())).collect();
    assert_eq!(found, [("T4", 4), ("A", 2), ("I2", 2), ("B", 3)]);
    assert!(pieces.iter().all(|piece| piece.copies == Copies::ANY));
    assert_eq!(pieces[3].shape.cells()[2].layer, 1);
    for (specs, cause) in [
        (&["dominoe"][..], "did you mean `domino`?"),
        (&["T4", "###/.#."], "`T4` and `###/.#.` are the same"),
        (&["##/ #"], "has width 1, expected 2"),
        (&[".."], "no cell"),
    ] {
        let error = given(specs).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn boards_come_by_size() {
    for (spec, extent, solid) in
        [("6x10", [1, 6, 10], false), (" 3 X 4×5", [3, 4, 5], true), ("1x2x2", [1, 2, 2], true)]
    {
        let board = board(spec).unwrap();
        assert_eq!((board.extent(), board.is_solid()), (extent, solid));
    }
    for spec in ["", "6", "6x", "0x3", "-1x3", "1x2x3x4", "100000x100000"] {
        assert!(board(spec).is_err(), "{spec}");
    }
}
