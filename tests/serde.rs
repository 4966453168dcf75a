//! Problems and results through serde, big counts, and the fields of errors.

use std::ops::ControlFlow;

use polycover::generate::{ruled_puzzle, small_problem};
use polycover::{
    BigUint, Board, Cell, Copies, Distinct, Error, ErrorKind, Goal, Limits, Matrix, Piece,
    Placement, Problem, Puzzle, Settings, Spot, input, verify_answer,
};
use serde_json::{from_str, from_value, json, to_string};

const STORED: &str = include_str!("stored/serde-1/problems.jsonl");

fn read(text: &str) -> Problem {
    input::read(text.as_bytes(), None).expect(text).cases.remove(0)
}

/// A stored line as it is written today: a puzzle has the current version.
fn renewed(line: &str) -> String {
    let rest = line.split_once(',').filter(|_| line.contains("pieces"));
    rest.map_or(line.into(), |(_, rest)| format!(r#"{{"version":3,{rest}"#))
}

#[test]
fn stored_problems_open_and_are_written_as_they_were() {
    let twins = [
        r#"{"goal": "value", "moves": "flip", "board": ".#?/!..",
            "pieces": [{"name": "D", "shape": "domino", "copies": [1, 2], "value": 7}]}"#,
        r##"{"board": "2x1x2", "pieces": [{"name": "D", "shape": "#|#", "copies": "any"}]}"##,
        "[[0,0,1],[1,0,1]] [[1,0],[1,1]]",
        "1:2|a | x\na x:red | value 5\na\n",
    ];
    assert_eq!(STORED.lines().count(), twins.len());
    for (line, twin) in STORED.lines().zip(twins.map(read)) {
        assert_eq!(from_str::<Problem>(line).unwrap(), twin);
        assert_eq!(to_string(&twin).unwrap(), renewed(line));
    }
}

/// In the band, two lozenges and a triangle fill what the placed lozenge leaves. Four hexagons fit
/// the corners of the parallelogram.
#[test]
fn stored_puzzles_of_later_versions_keep_their_meaning() {
    let lines = Vec::from_iter(include_str!("stored/serde-2/problems.jsonl").lines());
    assert_eq!(lines.len(), 2);
    for line in lines.into_iter().chain(include_str!("stored/serde-3/puzzles.jsonl").lines()) {
        let problem = from_str::<Problem>(line).unwrap();
        assert_eq!((to_string(&problem).unwrap(), &read(line)), (renewed(line), &problem));
        let solved = polycover::solve(&problem, &Settings::default(), &Limits::default());
        assert_eq!(solved.unwrap().value(), Some(4));
    }
}

#[test]
fn a_stored_matrix_keeps_its_names_and_numbers() {
    let line = include_str!("stored/serde-3/matrix.json").trim_end();
    let problem = read("van,n,s\nidle,0,0\nred,1,0\n,0,1");
    assert_eq!((&*to_string(&problem).unwrap(), from_str(line).unwrap()), (line, problem));
}

#[test]
fn problems_come_back_equal_and_puzzles_are_input_files() {
    for problem in (0..300).flat_map(|seed| [small_problem(seed), ruled_puzzle(seed).into()]) {
        let (json, toml) = (to_string(&problem).unwrap(), toml::to_string(&problem).unwrap());
        assert_eq!(from_str::<Problem>(&json).unwrap(), problem);
        assert_eq!(toml::from_str::<Problem>(&toml).unwrap(), problem);
        if let Problem::Board(puzzle) = &problem {
            assert_eq!(from_str::<Puzzle>(&json).as_ref().ok(), Some(puzzle));
            assert!(from_str::<Matrix>(&json).is_err());
            assert_eq!(from_value::<Board>(json!(puzzle.board())).unwrap(), *puzzle.board());
            assert_eq!(from_value::<Vec<Piece>>(json!(puzzle.pieces())).unwrap(), puzzle.pieces());
            assert_eq!([read(&json), read(&toml)], [problem.clone(), problem]);
        }
    }
    let parts = (Cell::new(1, 2, 3), Cell::flat(2, 3), Spot::Required, Copies::at_most(2));
    assert_eq!(json!(parts), json!([[1, 2, 3], [2, 3], "required", "0..2"]));
    assert_eq!(from_value::<(_, _, _, _)>(json!(parts)).ok(), Some(parts));
}

#[test]
fn no_invalid_value_can_be_read() {
    for (from, to, cause) in [
        (r#""version":1"#, r#""version":4,"new":0"#, "this is version 4"),
        (r#""version":1,"#, "", "missing field `version`"),
        (r#""goal":"value","#, "", "`goal` is missing"),
        ("!..", "!.", "differ in width"),
        ("!..", "!.x", "stray 'x' at cell [1, 2]"),
        (r#"".#?","!..""#, "", "has no cell"),
        (r#"[".."]]"#, "[]]", "differ in height"),
        ("[0,1]]", "[0,0]]", "a cell twice"),
        ("[0,1]]", "[0,0,1]]", "cells are all"),
        ("[0,1]]", "[2000000000,-2000000000]]", "past the limit"),
        ("[[0,0],[0,1]]", "[[0,0,0],[1,0,0]]", "the board is flat"),
        ("1..2", "2..1", "expected copies"),
        (r#""value":7"#, r#""value":1000001"#, "past the limit"),
        (r#""value":5"#, r#""value":1000001"#, "past the limit"),
        (r#""holes""#, r#""goal":"tile","holes""#, "hole filling has no `goal`"),
        ("[1,2]", "[2,1]", "at least 2 uses"),
        (r#","secondary":true"#, "", "either `uses` or `secondary`"),
        ("x:red", "y", "option 1: item `y` is not declared"),
    ] {
        let line = STORED.lines().find(|line| line.contains(from)).expect(from);
        let error = from_str::<Problem>(&line.replace(from, to)).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
    assert!(from_value::<Piece>(json!({"name": "", "cells": [[0, 0]], "copies": 1})).is_err());
}

#[test]
fn stored_answers_pass_the_verifier_again() {
    for problem in (0..40).map(small_problem) {
        let solution =
            polycover::solve(&problem, &Settings::default(), &Limits::default()).unwrap();
        let stored = json!(solution);
        assert_eq!(stored["status"], solution.status.name());
        assert_eq!(stored["stats"]["sat_calls"], solution.stats.sat_calls);
        let placements: Vec<Placement> = from_value(stored["pieces"].clone()).unwrap();
        assert_eq!(verify_answer(&problem, placements).ok(), solution.packing);
    }
}

#[test]
fn counts_are_exact_at_any_size() {
    let (settings, limits) = (Settings::default(), Limits::default());
    let strip = |size| {
        let pieces = input::pieces(&["domino".into()]).unwrap();
        Puzzle::new(input::board(size).unwrap(), pieces).unwrap().with_goal(Goal::Tile).into()
    };
    // The Fibonacci number F(101).
    let digits = "573147844013817084101";
    let count = polycover::count(&strip("2x100"), Distinct::All, &settings, &limits).unwrap();
    assert_eq!(*count.solutions(), digits.parse::<BigUint>().unwrap());
    assert_eq!([&json!(count)["count"], &json!(count)["complete"]], [&json!(digits), &json!(true)]);
    let go_on = |_| ControlFlow::Continue(());
    let listing = polycover::list(&strip("2x3"), Distinct::All, &settings, &limits, go_on).unwrap();
    assert_eq!(json!(listing), json!({"schema": 1, "shown": 3, "stopped": false}));
}

#[test]
fn errors_have_fields() {
    let error = input::read(b"a b\na | value many\n", None).unwrap_err();
    assert_eq!((error.kind(), error.line(), error.column()), (ErrorKind::Input, Some(2), Some(11)));
    let error = Error::io("a/b.txt", std::io::ErrorKind::NotFound.into());
    assert_eq!((error.kind().name(), error.path()), ("io", Some("a/b.txt".as_ref())));
    assert_eq!(json!(Board::rectangle(9000, 9000).unwrap_err().kind()), "too-large");
}
