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
    let run = desk.run("solve --board 2x2 --piece I2 --goal tile --solver 'sh liar.sh' --json");
    let run = run.ends_with(1).says("the reference disagrees");
    assert_eq!(records(&run.out)[0]["cross_check"], "disagreed");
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
    desk.ok("check examples/boards.txt --program 'sh one-at-a-time.sh' --time-limit 2");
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
