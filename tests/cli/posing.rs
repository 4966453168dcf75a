//! Problems stated by flags: families, grids, named cells, and other tools' files.

use std::io::Write;

use crate::{Desk, records};

/// The label and the count of each case.
fn counts(desk: &Desk, arguments: &str) -> Vec<String> {
    let rows = records(&desk.ok(&format!("count --json {arguments}")));
    let text = |value: &serde_json::Value| value.as_str().unwrap_or("-").to_string();
    rows.iter().map(|row| format!("{} {}", text(&row["label"]), text(&row["count"]))).collect()
}

/// Dominoes on 4xN are OEIS A005178, on 3x2N A001835, and in 2x2xN A006253.
#[test]
fn a_range_makes_a_case_for_each_size() {
    let desk = Desk::new();
    let dominoes = |flags: &str| counts(&desk, &format!("--piece domino {flags}"));
    assert_eq!(dominoes("--board 4xN --for 1..4"), ["1 1", "2 5", "3 11", "4 36"]);
    assert_eq!(dominoes("--board 3x2N --for 0..1"), ["0 1", "1 3"]);
    assert_eq!(dominoes("--board 2x2x(N-1) --for 1..2 --wrap both --unique")[0], "1 1");
    assert_eq!(dominoes("--board 2xN --for 0..2 --copies 1"), ["0 0", "1 1", "2 0"]);
    assert_eq!(desk.ok("solve --piece L3 --board 2xN --for 0..5 --smallest"), "2x3\n");
    assert_eq!(dominoes("--board 2Nx3 --for 1..3:2"), ["1 3", "3 41"]);
    assert_eq!(dominoes("--board 2x2xN --for 'N=3,1-2'"), ["3 32", "1 2", "2 9"]);
    assert_eq!(dominoes("--board NxN --for 1..90000 --case 4"), ["4 36"]);
    desk.write("strip.toml", "board = '4xN'\npieces = 'domino'\ncopies = 'any'");
    assert_eq!(counts(&desk, "strip.toml --for 2..3"), ["2 5", "3 11"]);
    for (flags, cause) in [
        ("--board 4xN", "such as --for 1..20"),
        ("--board 4x4 --for 1..2", "--for needs a board with an N"),
        ("--board 4xN-1 --for 0..2", "a side of -1 for N = 0"),
        ("--board 4xN --for 3..2", "empty range"),
        ("--board 4xN --for 1..9:0", "a step is 1 or more"),
        ("--board 4xN --for 1..", "expected sizes"),
        ("--board 4xN --for 1..4000000000", "100000 sizes"),
        ("--board NxN --for 3000..4000", "give the range in parts"),
        ("--board NxN --for 3000..4000 --memory-limit 64M", "memory"),
    ] {
        desk.run(&format!("count --piece domino {flags}")).ends_with(2).says(cause);
    }
    desk.run("count examples/boards.txt --for 2").ends_with(2).says("--for needs a board");
}

#[test]
fn cells_left_open_label_their_cases() {
    let desk = Desk::new();
    let names = "names = 'a b c/d e f/g h i'\ngroups = { top = 'a..c' }";
    desk.write("nine.toml", &format!("board = '3x3'\npieces = 'I2'\ncopies = 4\n{names}"));
    assert_eq!(counts(&desk, "nine.toml --leave top"), ["a 4", "b 0", "c 4"]);
    assert_eq!(counts(&desk, "nine.toml --leave E"), ["e 2"]);
    desk.write("titled.toml", &format!("title = 'Nine'\n{}", desk.read("nine.toml")));
    assert_eq!(counts(&desk, "titled.toml"), ["Nine 0"]);
    assert_eq!(counts(&desk, "titled.toml --leave e"), ["Nine: e 2"]);
    desk.run("count --board 3x3 --piece I2 --leave a").ends_with(2).says("no `names`");
}

#[test]
fn flags_apply_before_a_drawing_is_read() {
    let desk = Desk::new();
    desk.write("card.toml", "board = '..L/LLL'\npieces = ['J4', 'I2', 'I1']");
    desk.run("count card.toml").ends_with(2).says("flipped over");
    assert_eq!(desk.ok("count card.toml --moves flip --omit I1"), "1\n");
    // Three hexagons that all touch can lose any one to the single cell.
    desk.write("three.toml", "board = [' .', '. .']\npieces = ['I1', 'I2']");
    assert_eq!(desk.ok("count three.toml --grid hex"), "3\n");
    assert_eq!(desk.ok("count --board 1x3 --piece '^v^' --grid triangle --wrap columns"), "3\n");
    desk.run("solve examples/boards.txt --grid hex").ends_with(2).says("drawn on squares");
    desk.run("solve examples/queens.dlx --wrap rows").ends_with(2).says("for boards");
}

#[test]
fn a_burrtools_file_is_read_as_it_is_saved() {
    let xml = r#"<?xml version="1.0"?><puzzle version="2"><gridType type="0"/><shapes>
        <voxel x="2" y="2" z="2" type="0">########</voxel><voxel x="2" y="1" z="1" type="0">##</voxel>
        </shapes><problems><problem><shapes><shape id="1" count="4"/></shapes><result id="0"/>
        </problem></problems></puzzle>"#;
    let desk = Desk::new();
    let file = std::fs::File::create(desk.path("cube.xmpuzzle")).unwrap();
    let mut packer = flate2::write::GzEncoder::new(file, flate2::Compression::default());
    packer.write_all(xml.as_bytes()).unwrap();
    packer.finish().unwrap();
    assert_eq!(desk.ok("count cube.xmpuzzle"), "9\n");
    let unfinished = xml.replace("<problems>", "<problems><problem/>");
    desk.feed("count", &unfinished).ends_with(2).says("problem 1: it has no result shape");
    desk.feed("count --case 3", &unfinished).ends_with(2).says("the input has 2");
    let second = records(&desk.feed("count --case 2 --json", &unfinished).ends_with(0).out);
    assert_eq!((&second[0]["case"], &second[0]["count"]), (&2.into(), &"9".into()));
}

#[test]
fn stored_puzzles_still_open() {
    Desk::with_stored("puzzle-1").run("solve calendar.toml").ends_with(0).says("8\n");
    let desk = Desk::with_stored("puzzle-2");
    let value = |file: &str| records(&desk.ok(&format!("solve --json {file}")))[0]["value"].clone();
    // The placed domino and the hook, which leave two cells that do not touch.
    assert_eq!(value("rules.toml"), 4);
    // The eight triangles form a tree, whose larger shade has five, the placed one among them.
    assert_eq!(value("written.json"), 5);
    // The two dominoes are copies, and lie along either side of the square.
    assert_eq!(Desk::with_stored("puzzle-3").ok("count listed.toml"), "2\n");
}

/// The twelve pentominoes tile 3x20 in two ways, and both need a piece to be flipped over.
#[test]
fn flags_have_the_defaults_of_the_keys() {
    let desk = Desk::new();
    assert_eq!(desk.ok("count --board 3x20 --set pentominoes --unique"), "2\n");
    assert_eq!(desk.ok("count --board 2x4 --piece L4"), "1\n");
    assert_eq!(desk.ok("count --board 2x4 --piece L4 --piece J4 --moves flip"), "2\n");
    assert_eq!(desk.ok("solve --board 4x4 --piece I2 --copies ..3"), "3\n");
    for (flags, cause) in [
        ("--board 4x4 --piece '# # #'", "--piece: the spaces in this drawing"),
        ("--board 4x4 --set pentos", "--set: unknown set"),
        ("--board four --piece I2", "--board: `four` is not a board size"),
        ("--board 4x4", "--board needs --piece or --set"),
        ("examples/boards.txt --copies 2", "fixes its own copies"),
    ] {
        desk.run(&format!("solve {flags}")).ends_with(2).says(cause);
    }
}

#[test]
fn work_that_was_stored_under_other_rules_names_them() {
    for (problem, flags, key) in [
        ("--board 3x4 --set tetrominoes --goal cells", "--moves rotate", "moves = \"rotate\""),
        ("--board 3x4 --set tetrominoes --piece P5 --goal cells", "--moves rotate", "moves"),
        ("lone.toml", "--copies 0..1", "copies = \"0..1\""),
        ("set.toml --goal pack", "--copies 1", "copies = \"1\""),
        ("lone.toml", "--apart edges", "apart"),
    ] {
        let desk = Desk::new();
        desk.write("lone.toml", "board = '3x4'\npieces = 'L3'\ngoal = 'pack'");
        desk.write("set.toml", "board = '3x4'\nset = 'tetrominoes'");
        desk.ok(&format!("solve {problem} {flags} --certificate proof"));
        desk.run(&format!("verify {problem} proof")).ends_with(1).says(flags).says(key);
        desk.ok(&format!("verify {problem} {flags} proof"));
        desk.ok(&format!("count {problem} {flags} --state kept"));
        desk.run(&format!("count {problem} --state kept")).ends_with(2).says(flags).says(key);
    }
}

/// The folder knows its puzzle by a text with a title and a placed piece.
#[test]
fn a_state_folder_from_before_sets_flipped_still_opens() {
    let desk = Desk::with_stored("state-1-rules");
    desk.run("count card.toml --state kept").ends_with(2).says("(--moves rotate)");
    let count = desk.ok("count card.toml --moves rotate");
    assert_eq!(desk.ok("count card.toml --moves rotate --state kept"), count);
}
