//! Notes on right answers that could mislead, and output files when the reader leaves early.

use crate::{Desk, Run};

/// Runs `command` on `input`, and checks the answer and how often `phrase` is said.
#[track_caller]
fn expect(command: &str, input: &str, answer: &str, phrase: &str, times: usize) {
    let desk = Desk::new();
    let run = if input.is_empty() { desk.run(command) } else { desk.feed(command, input) };
    let run = run.ends_with(0);
    assert_eq!(run.out, answer);
    assert_eq!(run.err.matches(phrase).count(), times, "{}", run.err);
}

const FLIP: &str = "(--moves flip)";
const NEEDS_A_FLIP: &str = r##"{"board": "#../...", "pieces": ["P5"]}"##;

#[test]
fn flipping_is_named_where_it_could_matter() {
    expect("solve", NEEDS_A_FLIP, "no tiling\n", FLIP, 1);
    expect("solve --goal pack --copies 1", NEEDS_A_FLIP, "no solution\n", FLIP, 1);
    expect("count", NEEDS_A_FLIP, "0\n", FLIP, 1);
    expect("list", NEEDS_A_FLIP, "", FLIP, 1);
    expect("count --board 2x4 --piece L4", "", "1\n", FLIP, 1);
    let packing = r##"{"board": "#../...", "pieces": ["P5"], "goal": "pack"}"##;
    expect("solve", packing, "0\n", FLIP, 1);
}

#[test]
fn flipping_is_not_named_where_it_cannot_matter_or_was_decided() {
    for (command, answer) in [
        ("count --board 2x4 --piece L4 --moves rotate", "1\n"),
        ("count --board 2x4 --piece L4 --piece J4", "2\n"),
        ("count --board 4x4 --piece T4", "2\n"),
        ("count --board 3x3 --piece L4", "0\n"),
        ("count --board 1x8 --piece L4", "0\n"),
        ("count --board 1x2x4 --piece L4", "2\n"),
        ("solve --board 2x4 --piece L4 --goal tile", "2\n"),
        ("solve --board 3x3 --piece S4", "1\n"),
        ("solve --board 4x5 --set tetrominoes", "no tiling\n"),
    ] {
        expect(command, "", answer, FLIP, 0);
    }
}

#[test]
fn cells_left_over_name_the_goal_pack() {
    let puzzle = r#"{"board": "2x5", "pieces": ["T4", "L4"]}"#;
    expect("solve", puzzle, "no tiling\n", "8 of 10; `goal = \"pack\"` (--goal pack)", 1);
    expect("count", puzzle, "0\n", "note:", 1);
    expect("solve --goal tile", puzzle, "no tiling\n", "note:", 0);
    expect("solve", &puzzle.replace("2x5", "2x3"), "no tiling\n", "note:", 0);
}

#[test]
fn solve_on_a_counting_judge_s_file_names_count() {
    let cases = "2\n2 3\n...\n...\n2 3\n...\n...\n";
    expect("solve", cases, "2\n2\n", "`polycover count`", 1);
    expect("solve --goal pack", cases, "2\n2\n", "note:", 0);
    expect("count", cases, "2\n2\n", "note:", 0);
}

#[test]
fn a_note_is_given_once_for_many_cases() {
    let cases = format!("{NEEDS_A_FLIP}\n").repeat(30);
    expect("solve", &cases, &"no tiling\n".repeat(30), "note:", 1);
}

#[test]
fn the_examples_get_no_note() {
    let desk = Desk::new();
    let is_input = |name: &String| !name.ends_with(".rs") && !name.ends_with(".py");
    for name in desk.names_in("examples").into_iter().filter(is_input) {
        if desk.path("examples").join(&name).is_file() {
            let run = desk.run(&format!("solve examples/{name} --time-limit 1"));
            assert!(!run.err.contains("note:"), "{name}: {}", run.err);
        }
    }
}

/// Runs with a standard output whose reader has already left.
pub fn unread(desk: &Desk, arguments: &str) -> Run {
    let (_, writer) = std::io::pipe().unwrap();
    desk.command(&format!("polycover {arguments}")).stdout(writer).output().unwrap().into()
}

#[test]
fn a_closed_pipe_costs_no_file() {
    let desk = Desk::new();
    unread(&desk, "list --board 6x6 --piece I2 --limit 50 --svg list.svg").ends_with(0);
    assert!(desk.read("list.svg").contains("Solution 50"));
    unread(&desk, "list --board 10x10 --piece I2 --svg endless.svg")
        .ends_with(0)
        .says("first 1000");
    assert!(desk.read("endless.svg").contains("Solution 1000"));

    unread(&desk, "solve examples/boards.txt --show --svg solve.svg").ends_with(0);
    assert!(desk.read("solve.svg").contains("Case 4: 8"));
    unread(&desk, "solve examples/boards.txt --show --certificate proof").ends_with(0);
    desk.ok("verify examples/boards.txt proof");

    let desk = Desk::with_stored("export-1");
    unread(&desk, "decode dimacs dimacs.out --svg decode.svg").ends_with(0);
    assert!(desk.read("decode.svg").ends_with("</svg>\n"));
}

#[test]
fn a_sheet_of_large_boards_is_cut_short_with_a_note() {
    let desk = Desk::new();
    // Nearly all of each board is blocked, which keeps the search short.
    let board = format!("..{}{}", "#".repeat(598), format!("/{}", "#".repeat(600)).repeat(599));
    desk.write(
        "large.json",
        &format!(r#"{{"version":3,"board":"{board}","pieces":["I2"]}}"#).repeat(3),
    );
    let run = desk.run("solve large.json --svg large.svg").ends_with(0).says("the first 2 of");
    assert_eq!(run.out, "1\n1\n1\n");
    assert_eq!(desk.read("large.svg").matches("Case ").count(), 2);
}
