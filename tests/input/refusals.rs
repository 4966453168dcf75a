//! Bad files are refused with the place and the cause, and never read as something else.

use std::fmt::Write;

use polycover::Error;
use polycover::input::{Format, MAX_BYTES, read};

use crate::{BOARDCOVER, BOARDCOVER2, FILL, JSON};

#[track_caller]
fn refusal(text: &str) -> Error {
    match read(text.as_bytes(), None) {
        Ok(input) => panic!("{text:?} was read as {}", input.format),
        Err(error) => error,
    }
}

#[test]
fn a_file_cut_off_anywhere_is_refused() {
    for sample in [BOARDCOVER2, BOARDCOVER, FILL, JSON] {
        for title in ["", "Sample input\n", "# Sample\n```\n"] {
            for end in 0..sample.trim_end().len() {
                let error = refusal(&format!("{title}{}", &sample[..end]));
                assert!(matches!(error, Error::Input(_)), "{error}");
            }
        }
    }
}

#[test]
fn a_lost_or_doubled_line_is_refused() {
    for sample in [BOARDCOVER2, BOARDCOVER] {
        let lines: Vec<&str> = sample.lines().collect();
        for at in 1..lines.len() {
            for changed in [[&lines[..at], &lines[at + 1..]], [&lines[..=at], &lines[at..]]] {
                let error = refusal(&changed.concat().join("\n"));
                assert!(matches!(&error, Error::Input(fault) if fault.line.is_some()), "{error}");
            }
        }
    }
}

#[test]
fn messages_name_the_place_and_the_cause() {
    let mut report = String::new();
    for text in [
        " \n",
        "0\n",
        "2\n1 2 1 1\n..\n#\n",
        "1\n1 2 1 1\n..\n#\n1 1 1 1\n.\n#\n",
        "1\n2 3 1 1\n...\n..\n#\n",
        "1\n2 3 1 1\n...\n .x.\n#\n",
        "1\n1 2 1 2\n..\n..\n",
        "1\n0 2 1 1\n#\n",
        "1\n1 2 1\n..\n#\n",
        "1\n1 2 1 1\n0 0\n1\n",
        "1\n1 2 1 1\n.\u{1b}\n#\n",
        "3x3\n...\n...\n...\n",
        "hello",
        "a b\nb c\n",
        "```\n1\n1 1\n.\n```\n```\n0\n```\n",
        "[[0,1],[1]] [[1]]",
        "[[0,2]] [[1]]",
        "[[0,1]]\t[[1]]\n[[0,1]]\n",
        r#"{"game_board": [[true]], "table": [[true]]}"#,
        r#"{"game_board": [0, 1], "table": [1, 0]}"#,
        "{\"game_board\": [[0]]}\n{\"game_board\": [[0]]}",
        "table = [[1]]\ntable = [[1]]",
        "board = '2x2'\nset = 'soma\n",
        "board = '2x2'\npeices = ['I2']",
        "new = 1\nversion = 4\n",
        "board = '2x2'\n",
        "set = 'soma'\n",
        "goal: pack\nboard = '2x2'\npieces = ['I2']",
        "board = '2 by 2'\npieces = ['I2']",
        "board = '2x2'\nset = 'pentominos'",
        "board = '2x2'\nset = 'soma'",
        "board = '2x2'\n[[pieces]]\nshape = 'I2'\ngoal = 'pack'",
        "board = '2x2'\npieces = [\n'I2',\n{ name = 'I2' },\n]",
        "board = '2x2'\n[[pieces]]\nshape = 'I2'\ncopies = '3..2'",
        "board = '2x2'\n[[pieces]]\nshape = 'I2'\ncopies = -1",
        "board = '2x2'\n[[pieces]]\nshape = 'I2'\nvalue = 1.5",
        "board = '2x2'\n[[pieces]]\nshape = ' #/###'",
        "pieces = ['I2']\nboard = '''\n...\n.o.\n'''",
        "pieces = ['I2']\nboard = '''\n..\n..\n\n..\n..\n'''",
        "pieces = ['I2']\nlayers = ['../..', '..']",
        "{\"board\": \"2x2\",\n\"Board\": \"3x3\"}",
        "{\"board\": \"2x2\"\n\"set\": \"soma\"}",
        r#"{"board": "2x2", "pieces": [{"shape": "I2", "value": null}]}"#,
        "a b | x\na c\n",
        "a b | x\na:red\n",
        "a b | x\na b a\n",
        "a b|x\na\n",
        "a 3:2|b | x\na\n",
        "a | x | y\na\n",
    ] {
        let error = refusal(text);
        assert!(matches!(error, Error::Input(_)), "{error}");
        writeln!(report, "{text:?}\n    {error}").unwrap();
    }
    crate::snapshots().bind(|| insta::assert_snapshot!("messages", report));
}

#[test]
fn a_given_format_overrides_the_content() {
    assert_eq!(read(b"1\n1\n", Some(Format::Dlx)).unwrap().format, Format::Dlx);
    let error = read(BOARDCOVER.as_bytes(), Some(Format::Boardcover2)).unwrap_err().to_string();
    assert_eq!(error, "line 2: expected the sizes `H W R C` of case 1 of 2, found `2 3`");
}

#[test]
fn huge_claims_are_refused() {
    for (text, limit) in [
        ("1\n100000 100000 1 1\n".into(), "16000000 cells"),
        ("1\n5000000000 1\n".into(), "16000000 cells"),
        ("1\n1 1 99999999999999999999999 1\n.\n".into(), "16000000 cells"),
        ("5000000000\n1 1\n.\n".into(), "cases"),
        ("board = '100000x100000'\nset = 'soma'".into(), "16000000 cells"),
        ("{board: '4000x4000', pieces: 'I2'}\n".repeat(3), "board cells in a file"),
        (format!("{{\"board\": {}", "[".repeat(100_000)), "nesting"),
        ("[".repeat(100_000), "nesting"),
        ("{\"a\":".repeat(100_000), "nesting"),
        (format!("[[0]] {}", "{".repeat(100_000)), "nesting"),
        (format!("board = {}", "[".repeat(200_000)), "tokens"),
        (" ".repeat(MAX_BYTES + 1), "bytes"),
    ] {
        let error = refusal(&text);
        assert!(matches!(&error, Error::TooLarge(cause) if cause.contains(limit)), "{error}");
    }
    for nested in
        [format!("board = {}", "[".repeat(9000)), format!("board = 1\n{}a = 1", "a.".repeat(9000))]
    {
        assert!(refusal(&nested).to_string().contains("recurs"));
    }
}

#[test]
fn long_texts_are_not_echoed() {
    let long = "q".repeat(100_000);
    for text in [format!("board = '2x2'\n{long} = 1"), format!("a | b\n{long}"), long] {
        assert!(refusal(&text).to_string().len() < 500);
    }
}
