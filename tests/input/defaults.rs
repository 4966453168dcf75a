//! What a puzzle means where nobody says, whether a file or a caller's keys state it.

use polycover::input::Overrides;
use polycover::{Goal, Limits, Problem, Puzzle};

use crate::{puzzle, refused};

/// The goal, and each piece's name, copies and moves.
fn rules(puzzle: &Puzzle) -> String {
    let pieces = puzzle.pieces().iter();
    let pieces = pieces.map(|it| format!(" {}:{}:{}", it.name, it.copies, puzzle.moves_of(it)));
    format!("{}{}", puzzle.goal(), String::from_iter(pieces))
}

fn stated(file: Option<&str>, choose: impl FnOnce(&mut Overrides)) -> Puzzle {
    let mut keys = Overrides::default();
    choose(&mut keys);
    let stated = keys.cases(file.map(str::as_bytes), &Limits::default());
    match stated.unwrap().cases.remove(0).problem {
        Problem::Board(puzzle) => puzzle,
        other => panic!("not a puzzle: {other:?}"),
    }
}

#[test]
fn only_sets_of_free_shapes_flip() {
    for (sets, board, moves) in [
        ("tetrominoes pentominoes hexominoes heptominoes", "9x9", "flip"),
        ("tetrahexes pentahexes hexiamonds heptiamonds", "9x9", "flip"),
        ("one-sided-tetrominoes one-sided-pentominoes", "9x9", "rotate"),
        ("soma tetracubes pentacubes pentominoes", "4x4x4", "rotate"),
    ] {
        for set in sets.split(' ') {
            let text = format!("board = '{board}'\nset = '{set}'");
            let by_keys = stated(None, |keys| {
                (keys.board, keys.set) = (Some(board.into()), Some(set.into()))
            });
            assert_eq!((by_keys.moves().name(), &by_keys), (moves, &puzzle(&text)), "{set}");
            assert_eq!(puzzle(&format!("version = 1\n{text}")).moves().name(), "rotate");
        }
    }
}

#[test]
fn defaults_follow_the_pieces_and_the_goal_and_old_files_keep_theirs() {
    for (keys, now, before) in [
        ("pieces = 'L3'", "tile L3:any:rotate", "tile L3:1:rotate"),
        ("pieces = 'L3'\ngoal = 'cells'", "cells L3:any:rotate", "cells L3:0..1:rotate"),
        ("pieces = 'L3'\ncopies = 2", "tile L3:2:rotate", "tile L3:2:rotate"),
        ("pieces = ['I1', 'I3']\nomit = 'I1'", "tile I3:1:rotate", "tile I3:1:rotate"),
        (
            "pieces = ['I1', 'I3']\ngoal = 'fewest'",
            "fewest I1:any:rotate I3:any:rotate",
            "fewest I1:0..1:rotate I3:0..1:rotate",
        ),
        ("pieces = ['##/#', '.#/##']", "tile A:2:rotate", "tile A:1:rotate B:1:rotate"),
        ("pieces = ['S4', 'Z4']\nmoves = 'flip'", "tile S4:2:flip", "tile S4:1:flip Z4:1:flip"),
        (
            "set = 'tetrominoes'\nomit = 'I T S'\npieces = ['2x2', 'P5', 'I1']",
            "tile O:2:flip L:1:flip P5:1:rotate I1:1:flip",
            "tile O:1:rotate L:1:rotate A:1:rotate P5:1:rotate I1:1:rotate",
        ),
    ] {
        for (version, expected) in [("", now), ("version = 3", now), ("version = 2", before)] {
            assert_eq!(rules(&puzzle(&format!("{version}\nboard = '5x5'\n{keys}"))), expected);
        }
    }
}

#[test]
fn pieces_that_differ_in_anything_stay_apart() {
    for other in [
        "{ shape = '##', name = 'B' }",
        "{ shape = '##', value = 2 }",
        "{ shape = '##', colour = 'red' }",
        "{ shape = '##', moves = 'fixed' }",
        "{ shape = '##', within = '##.' }",
        "'#.#'",
    ] {
        assert_eq!(puzzle(&format!("board = '1x3'\npieces = ['##', {other}]")).pieces().len(), 2);
    }
    assert_eq!(
        rules(&puzzle("board = '2x4'\npieces = ['L4', 'J4']")),
        "tile L4:1:rotate J4:1:rotate"
    );
    refused("board = '2x2'\npieces = ['I2', { name = 'I2' }]", "two pieces are named `I2`");
}

#[test]
fn a_callers_key_does_what_the_files_does() {
    for pieces in ["set = 'tetrominoes'", "pieces = ['I2', 'L3']", "pieces = 'L3'"] {
        let file = format!("board = '3x4'\n{pieces}\n");
        for (&goal, &other) in Goal::ALL.iter().zip(Goal::ALL.iter().rev()) {
            let expected = puzzle(&format!("{file}goal = '{goal}'"));
            for file in [file.clone(), format!("{file}goal = '{other}'")] {
                assert_eq!(stated(Some(&file), |keys| keys.goal = Some(goal)), expected);
            }
        }
        let copied = stated(Some(&file), |keys| keys.copies = "1..2".parse().ok());
        assert_eq!(copied, puzzle(&format!("{file}copies = '1..2'")));
    }
}
