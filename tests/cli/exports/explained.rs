//! Exports that are explained or shuffled.

use crate::Desk;

const TEES: &str = "export --board 4x5 --piece T4 --at-least 3";

#[test]
fn explaining_only_adds_comments() {
    let desk = Desk::new();
    for format in ["dimacs", "icnf", "wcnf", "wcnf-old", "opb", "lp"] {
        let explained = desk.ok(&format!("{TEES} --to {format} --explain"));
        assert!(explained.contains(" -- cell r0c0: at most 1 of its 2 placements"));
        let bare = explained.lines().filter(|line| line.get(1..5) != Some(" -- "));
        assert!(bare.eq(desk.ok(&format!("{TEES} --to {format}")).lines()));
    }
}

#[test]
fn a_shuffle_depends_on_its_seed_alone() {
    let desk = Desk::new();
    for format in ["dimacs", "wcnf", "opb", "lp"] {
        let body = |seed: u64| {
            let text = desk.ok(&format!("{TEES} --to {format} --shuffle {seed}"));
            assert!(text.contains("polycover export 2"));
            Vec::from_iter(
                text.lines().filter(|it| !it.starts_with(['c', '*', '\\'])).map(String::from),
            )
        };
        assert_eq!(body(1), body(1));
        assert_ne!(body(1), body(2));
    }
    desk.run(&format!("{TEES} --to json --shuffle 1")).ends_with(2).says("--shuffle 1");
}
