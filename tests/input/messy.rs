//! Files as people have them read as the clean ones do.

use polycover::input::{Format, decode_text, read};

use crate::{BOARDCOVER, BOARDCOVER2, DLX, FILL, JSON, TOML, parse};

const SAMPLES: [&str; 6] = [BOARDCOVER2, BOARDCOVER, FILL, TOML, JSON, DLX];

#[test]
fn layout_does_not_matter() {
    let changes: [fn(&str) -> String; 15] = [
        |text| text.replace('\n', "\r\n"),
        |text| text.replace('\n', "\r"),
        |text| text.replace('\n', "\n\n"),
        |text| text.replace('\n', " \t\n    "),
        |text| text.replace(' ', "\t"),
        |text| text.replace(' ', "\u{a0}"),
        |text| text.trim_end().into(),
        |text| format!("\u{feff}\n\n{text}\u{1a}"),
        |text| format!("Sample input 1\n{text}"),
        |text| format!("Sample input\n============\n\n{text}"),
        |text| format!("# Sample input\n\n{text}"),
        |text| format!("예제 입력:\n{text}"),
        |text| format!("```\n{text}```"),
        |text| format!("Try 3 of these:\n\n```text\n{text}```\nIt should give 2.\n"),
        |text| format!("~~~toml\n{text}~~~\n"),
    ];
    for sample in SAMPLES {
        let clean = parse(sample);
        for change in changes {
            let messy = parse(&change(sample));
            assert_eq!((messy.format, &messy.cases), (clean.format, &clean.cases));
        }
    }
}

#[test]
fn encodings_do_not_matter() {
    for sample in SAMPLES {
        for unit in [u16::to_le_bytes, u16::to_be_bytes] {
            let bytes: Vec<u8> =
                format!("\u{feff}{sample}").encode_utf16().flat_map(unit).collect();
            assert_eq!(read(&bytes, None).unwrap(), parse(sample));
            assert!(read(&bytes[2..], None).unwrap_err().to_string().contains("UTF-16 without"));
        }
    }
    assert!(decode_text(b"\xFF\xFE\0\0a\0\0\0").unwrap_err().to_string().contains("UTF-32"));
    let korean = "예제 입력: 게임판 덮기\n";
    let bytes = [&encoding_rs::EUC_KR.encode(korean).0, BOARDCOVER.as_bytes()].concat();
    assert_eq!(decode_text(&bytes).unwrap(), format!("{korean}{BOARDCOVER}"));
    assert_eq!(
        read(&bytes, None).unwrap().warnings[0],
        "the file is not UTF-8, and was read as EUC-KR"
    );
    assert_eq!(decode_text(b"caf\xE9 \x805\r\r\n").unwrap(), "café €5\n\n");
    assert!(decode_text(b"\xFF\xFEa\0b").unwrap_err().to_string().contains("broken UTF-16"));
    assert!(decode_text(b"PK\x03\x04\0 and more").unwrap_err().to_string().contains("binary"));
}

#[test]
fn cells_may_be_spaced_and_the_count_missing() {
    for sample in [BOARDCOVER2, BOARDCOVER] {
        let spaced = sample.replace('.', ". ").replace('#', "# ");
        assert_eq!(parse(&spaced), parse(sample));
        let uncounted = parse(&sample[2..]);
        assert_eq!(uncounted.cases, parse(sample).cases);
        assert_eq!(uncounted.warnings, [format!("no case count; read 2 as {}", uncounted.format)]);
    }
}

#[test]
fn skipped_titles_are_reported() {
    for sample in [BOARDCOVER2, TOML, JSON, DLX] {
        let warnings = parse(&format!("\nMy input\n{sample}")).warnings;
        assert_eq!(warnings, ["line 2: skipped `My input` as a title"]);
    }
}

#[test]
fn letter_case_and_json_dialect_do_not_matter() {
    for sample in [TOML, JSON, FILL] {
        assert_eq!(parse(&sample.to_uppercase()), parse(sample));
        assert_eq!(parse(&sample.replace('"', "'")), parse(sample));
    }
    let relaxed = "// mine\n{goal: 'value', /* two rows */ board: '.#?/!..',\n\
                   pieces: [{shape: 'I2', copies: '1..2', value: 7.0,},],}";
    assert_eq!(parse(relaxed), parse(JSON));
}

#[test]
fn hole_filling_may_be_pasted() {
    let case = parse(FILL).cases.remove(0);
    for (count, form) in [
        (1, "@B @T"),
        (1, "@B,\n@T\n"),
        (1, "[@B, @T]"),
        (1, "solution(@B, @T)"),
        (1, "def solution(game_board, table):\n  pass\nprint(solution(@B, @T))"),
        (1, "solution(table=@T, game_board=@B)"),
        (1, "game_board = @B\ntable = @T"),
        (1, "int[][] table = @T;\nint[][] gameBoard = new int[][]@B;"),
        (1, "table\n@T\n\ngame_board\n@B"),
        (1, "Example table\n@B\n@T"),
        (1, "Move pieces from the table to the board\n@B\n@T"),
        (1, r#"{"id": 4, "table": @T, "game_board": @B, "result": 3}"#),
        (2, r#"[{"game_board": @B, "table": @T}, {"table": @T, "game_board": @B}]"#),
        (2, "game_board\ttable\tresult\n@B\t@T\t3\n@B\t@T\t3"),
        (2, "table,game_board\n\"@T\",\"@B\"\n\"@T\",\"@B\""),
        (2, "| game_board | table | result |\n|---|:-:|--|\n| @B | @T | 3 |\n| @B | @T | 3 |"),
    ] {
        let styles: [fn(&str) -> String; 5] = [
            str::to_string,
            |grid| grid.replace('[', "{").replace(']', "}"),
            |grid| grid.replace(',', " "),
            |grid| grid.replace('[', "\\[").replace(']', "\\]"),
            |grid| grid.replace('0', "0.0").replace('1', "1.0"),
        ];
        for style in styles {
            let text = form.replace("@B", &style("[[0,0,1],[1,0,1]]"));
            let text = text.replace("@T", &style("[[1,0],[1,1]]"));
            assert_eq!(parse(&text).cases, vec![case.clone(); count], "{text}");
        }
    }
}

#[test]
fn json_may_have_invisible_spaces_and_leading_zeros() {
    let padded = JSON.replace('7', "007");
    assert_eq!(parse(&format!("{JSON}\u{feff}{padded}\u{200b}")), parse(&JSON.repeat(2)));
}

#[test]
fn a_grid_in_a_comment_is_skipped() {
    for comment in ["// {{1,1},\n// {1,1}}", "/* old:\n{{1,1}} */", "# [[1]]"] {
        let text =
            format!("board = {{{{0,0,1}}, // top\n{{1,0,1}}}};\n{comment}\ntable = [[1,0],[1,1]]");
        assert_eq!(parse(&text).cases, parse(FILL).cases, "{text}");
    }
    assert!(parse("[[0]] [[1]] // [[0]] [[1]]").warnings[0].contains("comments"));
    assert_eq!(read(b"// [[0]] [[1]]", Some(Format::Fill)).unwrap(), parse("[[0]] [[1]]"));
}

#[test]
fn a_sample_may_bring_its_output() {
    for output in ["\noutput\n2\n1\n", "예제 출력\n2\n1", "Expected: 2 1", "2\n1\n"] {
        let input = parse(&format!("{BOARDCOVER2}{output}"));
        assert_eq!(input.cases, parse(BOARDCOVER2).cases);
        assert!(input.warnings[0].contains("the sample's output"));
    }
    crate::refused(&format!("{BOARDCOVER2}output\n2\n"), "follows the last case");
}
