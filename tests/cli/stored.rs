//! Files as version 1 of each format wrote them. They are never written again, and must always open.

use crate::Desk;

#[test]
fn certificates() {
    let desk = Desk::with_stored("certificate-1");
    for (name, claim) in [
        ("weights", "8 is optimal. Checked: a packing of 8 pieces; weights in 1 region"),
        ("cliques", "cliques in 1 region"),
        ("refutation", "the formula and its refutation"),
        ("no-tiling", "there is no solution"),
        ("holes", "13 is optimal"),
        ("colours", "there is no solution"),
    ] {
        desk.run(&format!("verify {name}.txt {name}")).ends_with(0).says(claim);
    }
}

/// Two L trominoes fit a 3x3 board.
#[test]
fn exports() {
    let desk = Desk::with_stored("export-1");
    for format in ["dimacs", "icnf", "wcnf", "wcnf-old", "opb"] {
        assert_eq!(desk.ok(&format!("decode {format} {format}.out")), "2\n");
    }
}

/// The same board, with variables of the user's own after the 16 options.
#[test]
fn models() {
    assert_eq!(Desk::with_stored("model-1").ok("decode model.json model.out"), "2\n");
}

#[test]
fn results() {
    Desk::with_stored("run-1").run("compare --report runs.jsonl").ends_with(0).says("amo=ladder");
}
