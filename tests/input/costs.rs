//! Costs in each format that has them.

use polycover::compare::fingerprint;
use polycover::generate::shrink;
use polycover::input::{Format, write, write_as};
use polycover::{Copies, Goal, Problem};

use crate::{parse, puzzle, refused};

fn costs(problem: &Problem) -> Vec<u32> {
    let Problem::Matrix(matrix) = problem else { panic!("not a matrix: {problem:?}") };
    (0..matrix.option_count()).filter_map(|option| matrix.cost(option)).collect()
}

#[test]
fn stored_files_open_and_are_written_as_they_were() {
    for (text, goal) in [
        (include_str!("../stored/dlx-3/crews.dlx"), Goal::Cost),
        (include_str!("../stored/dlx-3/fewest.dlx"), Goal::Fewest),
        (include_str!("../stored/puzzle-3/costs.toml"), Goal::Cost),
    ] {
        let cases = parse(text).cases;
        assert_eq!((cases[0].goal(), &*write(&cases).unwrap().1), (goal, text));
    }
    for line in include_str!("../stored/serde-3/costs.jsonl").lines() {
        let problem: Problem = serde_json::from_str(line).unwrap();
        assert_eq!(serde_json::to_string(&problem).unwrap(), line);
        assert_eq!(problem.goal(), Goal::Cost);
    }
}

#[test]
fn each_format_gives_the_same_matrix() {
    let expected = fingerprint(&parse("a b\nb |2\na |1\na b |12\n").cases[0]);
    for (format, text) in [
        (Format::Dlx, "a b\nb | cost 2\na\t|1\na b |5 |7\n"),
        (Format::Dlx, "Two days\nmon tue\ntue |2\nmon |1\nmon tue |12\n"),
        (Format::Dlx, "1 2\n2 |2\n1 |1\n1 2 |12\n"),
        (Format::Sets, "items: a b\nx: b |2\ny: a | cost 1\nz: a, b |12\n"),
        (Format::Matrix, "a,b,cost\n0,1,2\n1,0,1\n1,1,12\n"),
        (Format::Matrix, "a b cost\n0 1 2\n1 0 1\n1 1 12\n"),
        (Format::Matrix, "Cost,a,b\n2,0,1\n1,1,0\n12,1,1\n"),
        (Format::Matrix, "a;cost;b\n0;2,00;1\n1;1,00;0\n1;12,00;1\n"),
        (Format::Matrix, "van cost a b\nred 2 0 1\nblue 1 1 0\ngrey 12 1 1\n"),
        (Format::Matrix, "van,a,b,cost\nred,,x,$2.00\nblue,x,,1\ngrey,x,x,12\n"),
        (Format::Orlib, "2 3\n2 1 2\n1 1 1\n12 2 1 2\n"),
        (Format::Orlib, " 2 3 2\n1\r\n2 1 1 1 12\n\n2 1\n2"),
    ] {
        let input = parse(text);
        assert_eq!((input.format, costs(&input.cases[0])), (format, vec![2, 1, 12]), "{text}");
        assert_eq!(fingerprint(&input.cases[0]), expected, "{text}");
    }
    assert_eq!(costs(&parse("a b\na |3\nb\n").cases[0]), [3, 0]);
    assert_eq!(costs(&parse("a,b,cost\n1,0,1\n0,1,0\n").cases[0]), [1, 0]);
}

#[test]
fn a_bad_cost_is_refused_with_its_line() {
    for cost in ["-3", "2.5", "1.000", "1e3", "1000000001", "99999999999999999999999"] {
        for text in [
            format!("a b\nb |1\na |{cost}\n"),
            format!("a,b,cost\n0,1,4\n1,0,{cost}\n"),
            format!("2 2\n4 1 2\n{cost} 1 1\n"),
        ] {
            refused(&text, "line 3: expected a whole cost");
        }
        refused(&format!("board = '2x2'\n\npieces = [{{shape = '#', cost = {cost}}}]"), "line 3");
    }
    for (text, cause) in [
        ("a,b,cost\n0,1,4\n1,0,\n", "line 3: expected a whole cost"),
        ("a,b,cost,costs\n0,1,4,5\n1,0,2,3\n", "two columns hold costs"),
        ("a b\na |1\nb | value 2\n", "line 3: option 2 has a value, but another has a cost"),
        ("board = '2x2'\npieces = [{shape = '#', cost = 2, value = 3}]", "say which count"),
        ("a b c d e\na b c d e |1\na |1000000000\n", "line 3: the costs are too large"),
        ("3 2\n4 2 1 2\n5 1 4\n", "line 3, column 5: expected a row of column 2, from 1 to 3"),
        ("3 3\n4 2 1 2\n5 1 3\n", "line 3: the input ends before column 3"),
        ("3 1\n4 2 1 2\n5 1 3\n", "line 3, column 1: `5` follows the last of 1 columns"),
    ] {
        refused(text, cause);
    }
}

#[test]
fn pieces_with_costs_set_the_goal_and_stay_apart() {
    let tiles = puzzle("board = '2x2'\npieces = [{shape = '#', cost = 0}, '#']");
    let pieces = Vec::from_iter(tiles.pieces().iter().map(|piece| (piece.cost, piece.copies)));
    assert_eq!((tiles.goal(), pieces), (Goal::Cost, vec![(0, Copies::ANY), (1, Copies::ANY)]));
}

#[test]
fn costs_are_never_lost_in_silence() {
    let problems = ["", " |1", " |2", " | value 1"]
        .map(|end| parse(&format!("a b\na{end}\nb\n")).cases.remove(0));
    assert_eq!(std::collections::HashSet::from(problems.each_ref().map(fingerprint)).len(), 4);
    assert!(write_as(&problems[1..2], Format::Matrix).is_err());
    let stored = parse(include_str!("../stored/dlx-3/crews.dlx")).cases.remove(0);
    assert_eq!(costs(&shrink(&stored, false, &mut |cut| costs(cut).contains(&80))), [80]);
}
