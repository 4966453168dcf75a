//! Other grids and rules through exports, certificates and `check`.

use crate::{Desk, records};

/// A square of side 5 needs 8 smaller squares (OEIS A005670).
const QUILT: &str = "--board 5x5 --piece 1x1 --piece 2x2 --piece 3x3 --piece 4x4 --goal fewest";

#[test]
fn the_fewest_pieces_have_a_lower_bound() {
    let desk = Desk::new();
    let solved = &records(&desk.ok(&format!("solve {QUILT} --json --certificate proof")))[0];
    let verified = &records(&desk.ok(&format!("verify {QUILT} proof --json --final")))[0];
    for record in [solved, verified] {
        assert_eq!([&record["value"], &record["lower_bound"]], [8, 8]);
        assert!(record["upper_bound"].is_null());
    }
    assert_eq!(records(&desk.ok(&format!("count {QUILT} --json")))[0]["value"], 8);
    for (claim, status) in [("8", 0), ("7", 1), ("9", 1)] {
        desk.write("claim", claim);
        desk.run(&format!("check {QUILT} --expect claim")).ends_with(status);
    }
}

#[test]
fn a_certificate_is_for_one_grid_wrap_and_rule() {
    let (desk, board) = (Desk::new(), "--board 4x4 --piece '###'");
    let variants = ["", "--grid hex", "--wrap rows", "--wrap both", "--apart edges"];
    for (index, made) in variants.iter().enumerate() {
        desk.ok(&format!("solve {board} {made} --certificate {index}"));
        for asked in variants {
            let status = i32::from(asked != *made);
            desk.run(&format!("verify {board} {asked} {index} --final")).ends_with(status);
        }
    }
}

#[test]
fn a_solver_s_word_on_the_fewest_pieces_is_put_in_pieces() {
    let desk = Desk::new();
    let refuted = |most: u32| {
        desk.ok(&format!("export {QUILT} --at-most {most} -o quilt.cnf"));
        desk.feed("decode quilt.cnf --time-limit 60", "s UNSATISFIABLE\n")
    };
    refuted(7).ends_with(0).says("no tiling has fewer than 8 pieces");
    refuted(8).ends_with(1).says("but there is one worth 8");
}

/// The same square, and what CaDiCaL and clasp made of it.
#[test]
fn stored_exports_of_the_fewest_pieces() {
    let desk = Desk::with_stored("export-fewest-1");
    for format in ["dimacs", "opb"] {
        assert_eq!(desk.ok(&format!("decode {format} {format}.out --time-limit 60")), "8\n");
    }
}

#[test]
fn random_cases_have_no_fixed_grid() {
    Desk::new().run("check --random 5 --grid hex").ends_with(2);
}

#[test]
#[ignore = "needs cadical, clasp and rc2.py"]
fn outside_solvers_find_the_same_values() {
    let desk = Desk::new();
    let apart = "--board 6x6 --piece T4 --apart corners";
    for (problem, value, flag) in [(QUILT, "8\n", "--at-most"), (apart, "4\n", "--at-least")] {
        for (file, format, solver) in [
            ("f.cnf", &*format!("dimacs {flag} optimum"), "cadical"),
            ("f.opb", "opb", "clasp"),
            ("f.wcnf", "wcnf", "rc2.py -vv"),
        ] {
            desk.ok(&format!("export {problem} --to {format} -o {file}"));
            let said = desk.tool(&format!("{solver} {file}")).out;
            assert_eq!(desk.feed(&format!("decode {file} --time-limit 60"), &said).out, value);
        }
    }
}

/// A strip of three cells is 1+2, 2+1 or 1+1+1.
#[test]
fn no_flag_means_the_opposite_of_its_name() {
    let (desk, strip) = (Desk::new(), "--board 1x3 --piece I1 --piece I2");
    for command in ["export", "count", "list", "solve --for 1 --smallest"] {
        let strip =
            if command.contains("--for") { strip.replace("1x3", "Nx3") } else { strip.into() };
        let run = |flags: &str| desk.run(&format!("{command} {strip} {flags}"));
        run("--at-most 2").ends_with(2).says("write --at-least");
        run("--goal fewest --at-least 2").ends_with(2).says("write --at-most");
        run("--goal fewest --at-most 2").ends_with(0);
    }
    let run = |line: &str| desk.run(&format!("{line} {strip} --goal fewest"));
    let record = records(&run("count --at-most 2 --json").out).remove(0);
    assert!(record["count"] == "2" && record["at_most"] == 2, "{record}");
    run("list --at-most 1").ends_with(0).says("no solution in at most 1");
    let header = |line| {
        run(line).ends_with(0).out.lines().find(|it| it.contains(" at-least ")).unwrap().to_string()
    };
    assert_eq!(header("export --at-most optimum-1"), header("export --at-most 1"));
    run("export --at-most optimum+1").ends_with(2).says("`optimum-1`");
}
