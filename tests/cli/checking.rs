//! `check` against engines and programs that are wrong on purpose.
#![cfg(unix)]

use crate::{Desk, records};

#[test]
fn a_wrong_engine_is_caught_with_both_packings() {
    let desk = Desk::new();
    // It solves a formula only if that needs no piece at all.
    desk.write("lazy.sh", "if grep -q '^[1-9][0-9]* 0' \"$1\" || [ -e asked ]; then echo s UNSATISFIABLE; else touch asked; echo s SATISFIABLE; echo v -1 -2 -3 0; fi");
    let run =
        desk.run("check --board 1x4 --piece I2 --plain --engine backtrack --solver 'sh lazy.sh'");
    run.ends_with(1)
        .says("disagree")
        .says("backtrack: 2\nA A B B\n")
        .says("sh lazy.sh: 0\n. . . .\n");
}

#[test]
fn the_cross_check_of_solve_catches_a_false_refutation() {
    let desk = Desk::new();
    desk.write("liar.sh", "echo s UNSATISFIABLE");
    let run =
        desk.run("solve --board 2x2 --piece I2 --goal tile --plain --solver 'sh liar.sh' --json");
    let run = run.ends_with(1).says("the reference disagrees");
    assert_eq!(records(&run.out)[0]["cross_check"], "disagreed");
}

#[test]
fn a_disagreement_on_a_large_board_is_short() {
    let run = Desk::new().feed("check --board 30x30 --piece '#' --expect -", "899");
    assert!(run.ends_with(1).says("auto: 900").out.lines().count() < 10);
}

#[test]
fn a_stopped_engine_is_inconclusive() {
    let run = Desk::new().run("check --board 20x20 --piece S4 --moves flip --time-limit 0.05");
    run.ends_with(3).says("inconclusive");
}

#[test]
fn random_cases_agree() {
    let desk = Desk::new();
    assert_eq!(desk.ok("check --random 100 --seed 4"), "100 agree, 0 disagree, 0 inconclusive\n");
    for flag in ["--count", "--unique"] {
        let summary = desk.ok(&format!("check --random 100 {flag} --engine auto,dlx,frontier"));
        assert_eq!(summary, "100 agree, 0 disagree, 0 inconclusive\n");
    }
}

#[test]
fn a_right_program_agrees() {
    let desk = Desk::new();
    let program = "--program 'polycover solve --engine backtrack'";
    assert_eq!(
        desk.ok(&format!("check examples/boards.txt {program}")).matches(" agree").count(),
        4
    );
    assert!(desk.ok(&format!("check --random 10 {program}")).starts_with("10 agree"));
}

#[test]
fn a_program_that_forgets_to_turn_is_shrunk_to_a_tiny_case() {
    let desk = Desk::new();
    let program = "--program 'polycover solve --moves fixed'";
    desk.run(&format!("check --random 50 {program} -o small.txt")).ends_with(1).says("saved as");
    let small = desk.read("small.txt");
    assert!(small.matches(['.', '#']).count() <= 12, "{small}");
    assert_ne!(desk.ok("solve small.txt"), desk.ok("solve small.txt --moves fixed"));
}

#[test]
fn a_crash_or_a_missing_answer_is_wrong() {
    let desk = Desk::new();
    desk.write("crash.sh", "echo 12; echo boom >&2; exit 7");
    desk.run("check examples/boards.txt --program 'sh crash.sh'").ends_with(1).says("boom");
    desk.write("short.out", "12\n7\n");
    desk.run("check examples/boards.txt --expect short.out").ends_with(1).says("no answer");
    desk.write("windows.out", "\u{feff}12\r\n7\r\n5\r\n8");
    desk.ok("check examples/boards.txt --expect windows.out");
}

#[test]
fn a_program_s_time_limit_is_per_case() {
    let desk = Desk::new();
    let script = "read cases; [ $cases = 1 ] || exec sleep 600; (echo 1; cat) | polycover solve";
    desk.write("one-at-a-time.sh", script);
    desk.ok("check examples/boards.txt --program 'sh one-at-a-time.sh' --time-limit 4");
    let run = desk.run("check examples/boards.txt --program 'sleep 600' --time-limit 0.1");
    run.ends_with(1).says("ran past the time limit").says("not run");
}

#[test]
fn a_claimed_tiling_needs_a_possible_number_of_pieces() {
    for (claim, status) in [("8", 0), ("7", 1), ("99", 1), ("no tiling", 1)] {
        let line = "check --board 4x4 --piece I2 --goal tile --expect -";
        Desk::new().feed(line, claim).ends_with(status);
    }
}

#[test]
fn one_case_s_answer_may_stand_alone_or_among_all() {
    let desk = Desk::new();
    let puzzle = |size| format!(r#"{{"board":"{size}","pieces":["I2"],"copies":"any"}}"#);
    desk.write("two.json", &(puzzle("2x2") + &puzzle("3x3")));
    for (flags, claims, status) in [
        ("--case 2", "no tiling\n", 0),
        ("--case 2", "2\nno tiling\n\n", 0),
        ("--case 2", "2 no tiling", 0),
        ("--case 1", "2 no tiling", 0),
        ("--case 1", "2", 0),
        ("", "2 no tiling", 0),
        ("--case 1", "no tiling", 1),
        ("--case 2", "no tiling\n2\n", 1),
        ("--case 2", "", 1),
    ] {
        desk.feed(&format!("check two.json {flags} --expect -"), claims).ends_with(status);
    }
}

#[test]
fn a_case_past_the_judge_s_limits_gets_a_warning() {
    let desk = Desk::new();
    let open = |rows: usize, columns: usize| format!("{}\n", ".".repeat(columns)).repeat(rows);
    let grids = |grid: &str| format!(r#"{{"game_board": {grid}, "table": {grid}}}"#);
    for (input, promise) in [
        (format!("1\n1 11 1 3\n{}###\n", open(1, 11)), Some("10x10")),
        (format!("1\n6 9 1 3\n{}###\n", open(6, 9)), Some("50 free cells")),
        (format!("1\n2 2 1 2\n{}##\n", open(2, 2)), Some("3 to 10 cells")),
        (format!("1\n2 4 1 4\n{}##.#\n", open(2, 4)), Some("connected")),
        (format!("1\n5 10 1 3\n{}###\n", open(5, 10)), None),
        (format!("1\n2 21\n{}", open(2, 21)), Some("20x20")),
        (format!("1\n2 20\n{}", open(2, 20)), None),
        (grids("[[0,1],[1,1]]"), Some("3x3 to 50x50")),
        (grids("[[0,1,1],[1,1,1],[1,1,1]]"), Some("at most 6 cells")),
        (grids("[[0,1,0],[0,1,0],[0,1,0]]"), None),
    ] {
        let run = desk.feed("check --program 'echo 999'", &input).ends_with(1);
        assert_eq!(run.err.contains("past the limits"), promise.is_some(), "{input}{}", run.err);
        run.says(promise.unwrap_or("disagree"));
    }
}

/// The verdicts in the table of a finding, which must hold a disagreement.
#[track_caller]
fn assert_shows_a_disagreement(run: &crate::Run) {
    assert!(run.out.lines().any(|row| row.ends_with(" disagree")), "{}", run.out);
}

#[test]
fn a_failure_that_does_not_repeat_is_shown_as_it_was_seen() {
    let desk = Desk::new();
    desk.write("once.sh", "[ -e ran ] && exec polycover solve; touch ran; echo boom >&2; exit 7");
    desk.write("disagreement-1-1.txt", "mine");
    let run = desk.run("check --random 5 --program 'sh once.sh'").ends_with(1);
    assert_shows_a_disagreement(&run);
    assert!(!run.out.contains(" agree"), "{}", run.out);
    run.says("boom").says("did not happen again").says("disagreement-1-1-2.txt");
    assert_eq!(desk.read("disagreement-1-1.txt"), "mine");
    assert_eq!(desk.ok("solve disagreement-1-1-2.txt").lines().count(), 1);
}

#[test]
fn an_overrun_is_saved_as_it_was() {
    let desk = Desk::new();
    let run = desk.run("check --random 3 --program 'sleep 600' --time-limit 0.2 -o slow.txt");
    assert_shows_a_disagreement(&run);
    run.ends_with(1)
        .says("case 1 disagrees (program: it ran past the time limit)")
        .says("unshrunk");
    assert!(desk.read("slow.txt").starts_with("1\n"));
}

#[test]
fn a_crash_that_swallows_earlier_answers_is_traced_to_its_cause() {
    let desk = Desk::new();
    desk.write("third.sh", "read n; [ $n -lt 3 ] || exit 9; (echo $n; cat) | polycover solve");
    let run = desk.run("check --random 4 --program 'sh third.sh' -o three.txt").ends_with(1);
    assert_shows_a_disagreement(&run);
    assert!(desk.read("three.txt").starts_with("3\n"));
}

#[test]
fn a_closed_pipe_does_not_hide_a_disagreement() {
    let desk = Desk::new();
    crate::notes::unread(&desk, "check examples/boards.txt --program 'echo 0'").ends_with(1);
}
