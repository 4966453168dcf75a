//! Certificates checked by third-party tools alone: `examples/referee.py` and VeriPB.

use std::collections::BTreeSet;

use polycover::check::random_problem;
use polycover::generate::ruled_puzzle;
use polycover::{Engine, Limits, Problem, Settings, input};
use serde_json::{Value, json};

use crate::{Desk, Run, records};

const FOLDER: &str = "proof/case-1";

fn referee(desk: &Desk, puzzle: &str) -> Run {
    desk.tool(&format!("python3 examples/referee.py {FOLDER} {puzzle}"))
}

fn veripb(desk: &Desk) -> Run {
    desk.tool(&format!("veripb {FOLDER}/problem.opb {FOLDER}/bound.pbp"))
}

/// Returns the kind of each region's argument.
fn certify(desk: &Desk, arguments: &str) -> Vec<String> {
    desk.clear("proof");
    desk.ok(&format!("solve {arguments} --certificate proof"));
    let manifest = records(&desk.read(&format!("{FOLDER}/manifest.json"))).remove(0);
    let kind = |region: &Value| {
        let mut keys = region.as_object().unwrap().keys();
        keys.find(|key| !["region", "bound"].contains(&key.as_str())).unwrap().clone()
    };
    manifest["regions"].as_array().unwrap().iter().map(kind).collect()
}

#[track_caller]
fn assert_proved(desk: &Desk, optimum: Option<u64>) {
    let run = veripb(desk).ends_with(0);
    assert!(!run.out.contains("Warning"), "{}", run.out);
    match optimum.map(|value| -(value as i64)) {
        Some(cost) => drop(run.says(&format!("s VERIFIED BOUNDS {cost} <= obj <= {cost}"))),
        None => assert!(run.out.contains("UNSATISFIABLE") || run.out.contains("INF <= obj")),
    }
}

#[track_caller]
fn assert_accepted(desk: &Desk, optimum: Option<u64>) {
    referee(desk, "").ends_with(0).says(&match optimum {
        Some(value) => format!("no solution is worth more than {value}, and one is worth {value}"),
        None => "there is no solution".into(),
    });
    assert_proved(desk, optimum);
}

/// Runs `check` with the first `old` in that file of the certificate made `new`.
#[track_caller]
fn with_edit(
    desk: &Desk,
    file: &str,
    (old, new): (&str, &str),
    check: impl Fn(&Desk) -> Run,
) -> Run {
    let name = format!("{FOLDER}/{file}");
    let text = desk.read(&name);
    assert!(text.contains(old), "no `{old}` in {file}");
    desk.write(&name, &text.replacen(old, new, 1));
    let run = check(desk);
    desk.write(&name, &text);
    run
}

/// Walkup: T tetrominoes tile a rectangle only if 4 divides both sides.
#[test]
#[ignore = "needs python3 and veripb"]
fn t_tetrominoes_on_10x10() {
    let desk = Desk::new();
    assert_eq!(certify(&desk, "--board 10x10 --piece T4 --engine sat"), ["refutation"]);
    assert_accepted(&desk, Some(24));
}

const ENGINES: [(&str, &str); 3] =
    [("sat", "refutation"), ("frontier", "sweep"), ("dlx", "search")];

#[test]
#[ignore = "needs python3 and veripb"]
fn an_optimum_by_a_sweep() {
    let desk = Desk::new();
    assert_eq!(certify(&desk, "--board 10x10 --piece T4 --engine frontier"), ["sweep"]);
    assert_accepted(&desk, Some(24));
}

/// An odd number of L tetrominoes tile no rectangle.
#[test]
#[ignore = "needs python3 and veripb"]
fn no_tiling() {
    let desk = Desk::new();
    assert_eq!(certify(&desk, "--board 6x6 --piece I4 --goal tile"), ["weights"]);
    assert_accepted(&desk, None);
    assert_eq!(certify(&desk, "--board 6x6 --piece L4 --goal tile --engine sat"), ["refutation"]);
    assert_accepted(&desk, None);
}

/// So 8 fit on 6x6, and 2 fit on 2x4.
#[test]
#[ignore = "needs python3 and veripb"]
fn several_regions() {
    let desk = Desk::new();
    let rows = ["......#....#......\n".repeat(2), "......######......\n".repeat(4)].concat();
    desk.write("rooms.txt", &format!("1\n6 18 2 3\n{rows}###\n#..\n"));
    for (engine, kind) in ENGINES {
        assert_eq!(
            certify(&desk, &format!("rooms.txt --engine {engine}")),
            [kind, "weights", kind]
        );
        assert_proved(&desk, Some(18));
    }
    referee(&desk, "rooms.txt").ends_with(0).says("no solution is worth more than 18");
}

/// Two pieces with any limits, on a board with cells of every kind.
fn limited_pieces(seed: u64) -> Problem {
    let mut state = seed.wrapping_mul(0x9e37_79b9_7f4a_7c15) | 1;
    let mut pick = |options: &[&'static str]| {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        options[(state >> 33) as usize % options.len()]
    };
    let marks = [&["."; 14][..], &["#", "?", "!"]].concat();
    let rows = [(); 5].map(|()| [(); 5].map(|()| pick(&marks)).concat());
    let pieces = [["L4", "T4", "S4"], ["V5", "U5", "P5"]].map(|shapes| {
        let copies = pick(&["any", "0..1", "1..", "1..1", "2..3", "0..2"]);
        json!({"shape": pick(&shapes), "copies": copies, "value": pick(&["4", "5", "7"]).parse::<u32>().unwrap()})
    });
    let (goal, moves) = (pick(&["tile", "cells", "value"]), pick(&["rotate", "flip"]));
    let mut puzzle = json!({"goal": goal, "moves": moves, "board": rows, "pieces": pieces});
    for piece in puzzle["pieces"].as_array_mut().unwrap().iter_mut().filter(|_| goal != "value") {
        piece.as_object_mut().unwrap().remove("value");
    }
    input::read(puzzle.to_string().as_bytes(), None).unwrap().cases.remove(0)
}

/// The reference engine gives the optimum. Where weights fall short, each other argument is tried.
/// Returns the arguments that were used.
fn assert_all_proved(
    cases: impl Iterator<Item = Problem>,
    check: fn(&Desk, Option<u64>),
) -> Vec<String> {
    let (desk, mut kinds) = (Desk::new(), BTreeSet::new());
    let reference = Settings::default().with_engine(Engine::Backtrack);
    for problem in cases {
        let solution = polycover::solve(&problem, &reference, &Limits::default()).unwrap();
        let optimum = solution.value();
        desk.write("case.txt", &input::write(&[problem]).unwrap().1);
        println!("{}", desk.read("case.txt"));
        for (engine, _) in ENGINES {
            // The sweep takes no colours.
            if engine == "frontier" && desk.read("case.txt").starts_with('|') {
                continue;
            }
            let own = certify(&desk, &format!("case.txt --engine {engine} --no-cross-check"));
            desk.ok("verify case.txt proof --final");
            if !own.is_empty() {
                check(&desk, optimum);
            }
            kinds.extend(own.iter().cloned());
            if own.iter().all(|kind| kind == "weights") {
                break;
            }
        }
    }
    Vec::from_iter(kinds)
}

#[test]
#[ignore = "needs python3 and veripb"]
fn random_puzzles_with_limited_pieces() {
    let kinds = assert_all_proved((0..36).map(limited_pieces), assert_accepted);
    assert_eq!(kinds, ["refutation", "search", "sweep", "weights"]);
}

#[test]
#[ignore = "needs veripb"]
fn random_problems_of_all_kinds() {
    let problems = (0..40).map(random_problem).filter(|problem| !problem.goal().minimises());
    assert!(assert_all_proved(problems, assert_proved).len() > 1);
}

/// Under a goal that minimises the objective is not the value, so only the meeting of its bounds is checked.
#[test]
#[ignore = "needs veripb"]
fn random_puzzles_on_other_grids_and_under_other_rules() {
    let check = |desk: &Desk, optimum: Option<u64>| {
        let verdict = veripb(desk).ends_with(0).says("s VERIFIED").out;
        let words = Vec::from_iter(verdict.split_whitespace().rev());
        assert!(optimum.is_none() || words[0] == words[4] && words[0] != "INF", "{verdict}");
    };
    assert!(!assert_all_proved((0..30).map(|seed| ruled_puzzle(seed).into()), check).is_empty());
}

#[test]
#[ignore = "needs python3 and veripb"]
fn tampered_models_and_proofs_are_refused() {
    let desk = Desk::new();
    certify(&desk, "--board 6x6 --piece L4 --engine sat");
    for edit in [
        ("min: -1 x1 ", "min: "),
        (" >= -1 ;", " >= -2 ;"),
        (" >= -1 ;", " = -1 ;"),
        (" >= -1 ;", " -1 x70 >= -1 ;"),
        (" >= -1 ;", " >= -1 ;\n-1 x1 >= 0 ;"),
        (" >= -1 ;", " >= -1 ; -1 x1 -1 x70 >= -1 ;"),
    ] {
        with_edit(&desk, "problem.opb", edit, |desk| referee(desk, ""))
            .ends_with(1)
            .says("REFUSED");
    }
    for (file, edit, cause) in [
        ("manifest.json", ("6x6", "6x7"), "is not this puzzle"),
        ("manifest.json", ("rotate", "flip"), "is not this puzzle"),
        ("manifest.json", ("version = 1", "wrap = 1\\nversion = 1"), "do not know"),
        ("manifest.json", ("\"optimal\"", "\"infeasible\""), "the status"),
        ("bound.pbp", ("BOUNDS -8", "BOUNDS -9"), "does not conclude"),
        ("bound.pbp", ("rup >= 0", "a >= 1"), "do not know"),
    ] {
        with_edit(&desk, file, edit, |desk| referee(desk, "")).ends_with(1).says(cause);
    }
    let proof = desk.read(&format!("{FOLDER}/bound.pbp"));
    let last_step = proof.lines().rfind(|line| line.starts_with("rup")).unwrap();
    for edit in [("BOUNDS -8", "BOUNDS -7"), ("rup >= 0", last_step.trim_end_matches(';'))] {
        assert_ne!(with_edit(&desk, "bound.pbp", edit, veripb).status, 0);
    }
    assert_accepted(&desk, Some(8));
}

#[cfg(unix)]
#[test]
#[ignore = "needs cadical and veripb"]
fn a_solver_s_rat_steps_are_followed_or_noted() {
    let (desk, line) =
        (Desk::new(), "--board 6x6 --piece L4 --engine sat --solver 'sh own.sh {} {proof}'");
    let starting_with = |steps: &str| {
        let script = "cadical -q --no-binary $1 own.drat; status=$?";
        desk.write(
            "own.sh",
            &format!("{script}; printf -- '{steps}' | cat - own.drat >$2; exit $status"),
        );
    };
    starting_with("9000 -1 -70 0\\n-9000 1 0\\n-9000 70 0\\nd -9000 1 0\\n9001 0\\n");
    assert_eq!(certify(&desk, line), ["refutation"]);
    assert!(!desk.read(&format!("{FOLDER}/manifest.json")).contains("set aside"));
    assert_proved(&desk, Some(8));

    // A clause that is blocked on the formula's last variable.
    let formula = desk.read(&format!("{FOLDER}/region-1.cnf"));
    let last =
        formula.lines().find_map(|line| line.strip_prefix("p cnf ")?.split(' ').next()).unwrap();
    let ending = format!(" -{last} 0");
    let others = formula.lines().filter_map(|line| line.strip_suffix(&ending)?.parse::<i64>().ok());
    starting_with(&format!(
        "{last} {}0\\n",
        String::from_iter(others.map(|lit| format!("{} ", -lit)))
    ));
    let run = desk.run(&format!("solve {line} --certificate proof")).ends_with(0);
    run.says("the VeriPB proof is left out: the solver's proof has a RAT step");
    assert_eq!(desk.names_in(FOLDER), ["manifest.json", "region-1.cnf", "region-1.drat"]);
}

#[test]
fn verify_refuses_untrue_names_and_comments() {
    let (desk, problem) = (Desk::new(), "--board 6x6 --piece L4");
    certify(&desk, &format!("{problem} --engine sat"));
    let verify = |desk: &Desk| desk.run(&format!("verify {problem} proof"));
    verify(&desk).ends_with(0).says("problem.opb is this problem");
    for (file, edit, cause) in [
        ("manifest.json", ("\"name\":\"L4\"", "\"name\":\"T4\""), "its name is \"L4\""),
        ("region-1.cnf", ("is worth 9", "is worth 8"), "line 1: it holds a comment"),
        (
            "region-1.cnf",
            ("variable 1 is piece 1", "variable 1 is piece 2"),
            "line 2: it holds a comment",
        ),
        ("region-1.cnf", ("grow by at most 0", "grow by at most 1"), "holds a comment"),
        ("region-1.cnf", ("p cnf", "c the board is 7x7\np cnf"), "holds a comment"),
        ("problem.opb", ("6x6", "7x7"), "state another problem"),
        ("problem.opb", ("[1,0,\"L4\"", "[1,0,\"T4\""), "variable's placement"),
        ("problem.opb", ("[1,0,\"L4\",[[0,0]", "[1,0,\"L4\",[[5,5]"), "variable's placement"),
        ("problem.opb", ("[1,0,", "[2,0,"), "variable's placement"),
        ("problem.opb", ("the best packing", "the worst packing"), "not known to be true"),
        ("problem.opb", ("#variable= ", "#variable= 1"), "miscount"),
        ("problem.opb", ("min: -1 x1 ", "min: -2 x1 "), "objective"),
        ("problem.opb", (" >= -1 ;", " >= -9 ;"), "lacks 1 of the rules"),
        ("problem.opb", (" >= -1 ;", " = -1 ;"), "no rule stands behind 1"),
        ("problem.opb", (" >= -1 ;", " -1 x70 >= -1 ;"), "no rule stands behind 1"),
        ("problem.opb", ("\n-1 x1 ", "\n-1 x01 "), "no constraint"),
    ] {
        with_edit(&desk, file, edit, verify).ends_with(1).says(cause);
    }
}

#[test]
#[ignore = "needs python3"]
fn the_script_says_what_it_cannot_check() {
    let desk = Desk::new();
    for (problem, cause) in [
        ("--wrap rows", "rules that I do not know; use `polycover verify`"),
        ("--goal tile", "problem.opb; a tiling needs no proof"),
    ] {
        desk.clear("proof");
        desk.ok(&format!("solve --board 4x4 --piece T4 {problem} --certificate proof"));
        referee(&desk, "").ends_with(1).says(cause);
    }
    desk.tool("python3 examples/referee.py proof").ends_with(1).says("as in DIR/case-1");
    referee(&desk, "absent.toml").ends_with(1).says("there is no file absent.toml");
    desk.write(
        "own.toml",
        "version = 1\ngoal = 'tile'\nmoves = 'flip'\nboard = '4x4'\npieces = ['T4']",
    );
    for own in ["own.toml", "examples/values.toml", "examples/holes.json"] {
        referee(&desk, own).ends_with(1).says("not in canonical form");
    }
}
