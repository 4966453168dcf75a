//! `export` and `decode`, with the solvers' output written by hand.

use crate::{Desk, records};

/// Three placements in a row, of which the outer two fit together.
const ROW: &str = "--board 1x4 --piece I2 --plain";

fn exported(flags: &str) -> Desk {
    let desk = Desk::new();
    desk.ok(&format!("export {ROW} {flags} -o formula"));
    desk
}

#[test]
fn decode_reads_every_dialect() {
    for (flags, output) in [
        ("--at-least 2", "c hello\ns SATISFIABLE\nv 1 -2\nv 3\nv 0\n"),
        ("--at-least 2", "s SATISFIABLE\r\nv 1 3 0\r\n"),
        ("--at-least 2", "SAT\n1 -2 3 0\n"),
        ("--to wcnf", "o 1\ns OPTIMUM FOUND\nv 101\n"),
        ("--to wcnf-old", "o 2\no 1\ns OPTIMUM FOUND\nv 1 -2 3\n"),
        ("--to opb", "o -2\ns OPTIMUM FOUND\nv x1 -x2\nv x3\n"),
    ] {
        let run = exported(flags).feed("decode formula --show", output).ends_with(0);
        assert_eq!(run.out, "2\nA A B B\n\n", "{output}");
    }
}

#[test]
fn decode_refuses_what_is_no_model() {
    for (flags, output, status, cause) in [
        ("--at-least 2", "s SATISFIABLE\nv 1 2 3 0\n", 1, "does not satisfy"),
        ("--at-least 2", "s SATISFIABLE\nv 1 -2 -3 0\n", 1, "does not satisfy"),
        ("--at-least 2", "s SATISFIABLE\nv 0\n", 1, "does not satisfy"),
        ("--to opb", "s SATISFIABLE\nv x1 x2 -x3\n", 1, "covered twice"),
        ("--to opb --at-least 2", "s SATISFIABLE\nv x1 -x2 -x3\n", 1, "reaches 1"),
        ("--at-least 2", "s UNSATISFIABLE\n", 1, "there is one worth 2"),
        ("--at-least 2", "s SATISFIABLE\nv 1 3 999 0\n", 2, "999"),
        ("--at-least 2", "s SATISFIABLE\nv 1 -1 0\n", 2, "line 2"),
        ("--at-least 2", "", 2, "the output"),
    ] {
        let run = exported(flags).feed("decode formula", output);
        assert_eq!(run.ends_with(status).says(cause).out, "");
    }
}

#[test]
fn unsatisfiable_is_the_solver_s_word() {
    let desk = exported("--at-least 3");
    desk.feed("decode formula", "s UNSATISFIABLE\n").ends_with(0).says("that is its word");
    let result = &records(&desk.feed("decode formula --json", "UNSAT\n").out)[0];
    assert_eq!((&result["proof"], &result["upper_bound"]), (&"solver".into(), &2.into()));
}

#[test]
fn a_cut_off_formula_is_refused() {
    let desk = exported("--at-least 2");
    let formula = desk.read("formula");
    desk.write("formula", &formula[..=formula.trim_end().rfind('\n').unwrap()]);
    desk.feed("decode formula", "SAT\n1 -2 3 0\n").ends_with(2).says("clauses");
}

#[test]
fn exports_are_the_same_bytes_every_time() {
    let desk = Desk::new();
    for format in ["dimacs", "wcnf", "wcnf-old", "opb", "lp", "icnf", "dlx"] {
        let line = format!("export examples/boards.txt --case 1 --to {format}");
        assert_eq!(
            desk.ok(&format!("{line} --threads 1")),
            desk.ok(&format!("{line} --threads 3"))
        );
    }
}

#[test]
fn many_cases_go_to_a_folder_with_exact_headers() {
    let desk = Desk::new();
    desk.ok("export examples/boards.txt -o out");
    assert_eq!(desk.names_in("out"), ["case-1.cnf", "case-2.cnf", "case-3.cnf", "case-4.cnf"]);
    for name in desk.names_in("out") {
        let formula = desk.read(&format!("out/{name}"));
        let mut lines = formula.lines().filter(|line| !line.starts_with('c'));
        let head = lines.next().unwrap();
        let variables = lines.clone().flat_map(str::split_whitespace);
        let highest = variables.map(|word| word.parse::<i32>().unwrap().abs()).max().unwrap();
        assert_eq!(head, format!("p cnf {highest} {}", lines.count()));
    }
}

#[test]
fn a_dlx_export_has_the_same_solutions() {
    let desk = Desk::new();
    desk.write(
        "loose.json",
        r#"{"board": "?????/?????", "pieces": ["T4", "I2"], "copies": "any"}"#,
    );
    for problem in [
        "examples/boards.txt --case 2 --goal pack",
        "examples/calendar.toml",
        "examples/queens.dlx",
        "loose.json",
    ] {
        desk.ok(&format!("export {problem} --to dlx -o cover.dlx"));
        let counted = desk.run("count cover.dlx").ends_with(0);
        assert_eq!((counted.out, counted.err), (desk.ok(&format!("count {problem}")), "".into()));
    }
}

#[test]
fn names_stay_inside_comments() {
    let desk = Desk::new();
    desk.write(
        "odd.json",
        r#"{"board": "1x2", "pieces": [{"name": "a\n-1 0\n<b>", "shape": "I2"}]}"#,
    );
    let formula = desk.ok("export odd.json");
    assert_eq!(Vec::from_iter(formula.lines().filter(|line| line.starts_with('-'))), [""; 0]);
    desk.write("formula", &formula);
    let decoded = desk.feed("decode formula --json", "SAT\n1 0\n").ends_with(0);
    assert_eq!(records(&decoded.out)[0]["pieces"][0]["name"], "a\n-1 0\n<b>");
}
