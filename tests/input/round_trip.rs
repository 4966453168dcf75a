//! What is written reads back as it was.

use polycover::generate::{judge_problem, small_problem};
use polycover::input::{Format, board, pieces, write, write_as};
use polycover::{Error, Matrix, Piece, Problem, Puzzle};

use crate::{BOARDCOVER, BOARDCOVER2, DLX, FILL, TOML, parse};

#[track_caller]
fn round_trip(cases: &[Problem]) -> Format {
    let (format, text) = write(cases).unwrap();
    let input = parse(&text);
    assert_eq!((input.format, &input.cases[..]), (format, cases), "{text}");
    assert_eq!(input.warnings, [""; 0]);
    format
}

#[test]
fn random_problems_alone_and_together() {
    let problems: Vec<Problem> = (0..3000).map(small_problem).collect();
    let formats: Vec<Format> = problems.chunks(1).map(round_trip).collect();
    for format in [Format::Boardcover2, Format::Fill, Format::Toml, Format::Dlx] {
        assert!(formats.contains(&format));
    }
    let only =
        |keep: fn(&&Problem) -> bool| problems.iter().filter(keep).cloned().collect::<Vec<_>>();
    assert_eq!(round_trip(&only(|case| matches!(case, Problem::Board(_)))), Format::Json);
    assert_eq!(round_trip(&only(|case| matches!(case, Problem::Holes(_)))), Format::Fill);
}

#[test]
fn judges_get_their_own_format() {
    for format in [Format::Boardcover2, Format::Boardcover, Format::Fill] {
        let cases: Vec<_> = (0..50).map(|seed| judge_problem(seed, format).unwrap()).collect();
        assert_eq!(parse(&write_as(&cases, format).unwrap()).cases, cases);
    }
    for sample in [BOARDCOVER2, BOARDCOVER] {
        let input = parse(sample);
        assert_eq!(write_as(&input.cases, input.format).unwrap(), sample);
    }
}

#[test]
fn odd_names_survive() {
    let words = ["#", "//", "```", "[[0,1]]", "1", "...", "{", "board=", "é\u{feff}", "\\\"", "𝄞"];
    for word in words {
        // The secondary item comes first, which a DLX file cannot say by itself.
        let mut matrix = Matrix::new();
        matrix.add_secondary("s").unwrap();
        matrix.add_primary(word, 1..=1).unwrap();
        matrix.add_option([(word, None)]).unwrap();
        matrix.add_option([("s", Some("a:|b")), (word, None)]).unwrap();
        assert_eq!(round_trip(&[matrix.into()]), Format::Dlx);
    }
    let shape = pieces(&["T4".into()]).unwrap().remove(0).shape;
    for name in words.into_iter().chain([" ", "a\n```\n\r\0", "\u{a0}\u{7f}\u{85}", "a\\"]) {
        let puzzle = Puzzle::new(board("2x3").unwrap(), vec![Piece::new(name, shape.clone())]);
        let case = Problem::from(puzzle.unwrap());
        assert_eq!(round_trip(std::slice::from_ref(&case)), Format::Toml);
        assert_eq!(round_trip(&[case.clone(), case]), Format::Json);
    }
}

#[test]
fn each_rule_is_written() {
    for (keys, piece) in [
        ("", ""),
        ("title = 'a \"b\"'", ""),
        ("goal = 'fewest'", ""),
        ("grid = 'hex'", ""),
        ("grid = 'triangle'", ""),
        ("wrap = 'both'", ""),
        ("apart = 'corners'", ""),
        ("placed = [{ piece = 'A', cells = [[1, 0], [1, 1]] }]", ""),
        ("names = { 'a, b' = [0, 1], '1..2' = [1, 1] }\nleave = ['1..2', 'a, b']", ""),
        ("", "moves = 'fixed'"),
        ("", "colour = '#c0ffee'"),
        ("", "within = [[0, 1], [0, 2]]"),
        ("", "within = []"),
    ] {
        // But for its one new thing, the first two boards would suit the judge's format.
        for board in ["'2x3'", "'#.../....'", "['?.!.', '..#.']"] {
            let goal = if keys.contains("goal") { "" } else { "goal = 'pack'" };
            let pieces = format!("[[pieces]]\nshape = '.##'\ncopies = 'any'\n{piece}");
            let case = parse(&format!("board = {board}\n{goal}\n{keys}\n{pieces}")).cases.remove(0);
            let alone = std::slice::from_ref(&case);
            let text = write_as(alone, Format::Toml).unwrap();
            assert!(text.starts_with("version = 3\n"), "{text}");
            round_trip(alone);
            round_trip(&[case.clone(), case.clone()]);
            assert_eq!(parse(&serde_json::to_string(&case).unwrap()).cases, alone);
        }
    }
}

#[test]
fn a_puzzle_too_large_for_toml_becomes_json() {
    let shape = pieces(&["#".into()]).unwrap().remove(0).shape;
    let many = (0..6000).map(|index| Piece::new(index.to_string(), shape.clone())).collect();
    let puzzle = Puzzle::new(board("2x3").unwrap(), many).unwrap();
    assert_eq!(round_trip(&[puzzle.into()]), Format::Json);
}

#[test]
fn formats_refuse_what_they_cannot_state() {
    let cases =
        |samples: &[&str]| samples.iter().flat_map(|text| parse(text).cases).collect::<Vec<_>>();
    for refused in [
        write_as(&cases(&[TOML]), Format::Boardcover2),
        write_as(&cases(&[BOARDCOVER]), Format::Boardcover2),
        write_as(&cases(&[BOARDCOVER2]), Format::Boardcover),
        write_as(&cases(&[BOARDCOVER2]), Format::Toml),
        write(&cases(&[DLX, DLX])).map(|written| written.1),
        write(&cases(&[TOML, FILL])).map(|written| written.1),
        write_as(&[Matrix::new().into()], Format::Dlx),
    ] {
        assert!(matches!(refused, Err(Error::Unsupported(_))), "{refused:?}");
    }
}
