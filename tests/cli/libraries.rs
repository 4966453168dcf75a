//! Solvers as shared libraries, their statistics, and shuffles.

use polycover::generate::judge_problem;
use polycover::input::{self, Format};
use polycover::sat::{Lit, Solver, SolverLibrary};
use polycover::{Cancel, Engine, Error, Limits, Settings};
use serde_json::{Value, json};

use crate::{Desk, records};

/// Five pieces fit, and the area allows six.
const SEARCHED: &str = "--board 5x5 --piece T4 --plain";

fn solved(desk: &Desk, arguments: &str) -> Value {
    records(&desk.ok(&format!("solve {arguments} --json"))).remove(0)
}

/// The packing and the figures that do not depend on the clock.
fn course(desk: &Desk, arguments: &str) -> Value {
    let run = solved(desk, arguments);
    assert_eq!((&run["value"], &run["status"]), (&json!(5), &json!("optimal")), "{arguments}");
    let stats = &run["stats"];
    json!([run["pieces"], stats["sat_calls"], stats["clauses"], stats["conflicts"]])
}

fn with_cadical_library() -> Desk {
    let desk = Desk::new();
    let whole = "-Wl,--whole-archive -l:libcadical.a -Wl,--no-whole-archive";
    desk.tool(&format!("g++ -shared -o libcadical.so {whole}")).ends_with(0);
    desk
}

#[test]
fn a_shuffle_repeats_and_changes_the_search_but_no_answer() {
    let desk = Desk::new();
    let shuffled = |seed: u32| course(&desk, &format!("{SEARCHED} --shuffle {seed}"));
    assert_eq!(shuffled(1), shuffled(1));
    assert_ne!(shuffled(1), shuffled(2));
    // Dominoes tile a 4x4 board in 36 ways (OEIS A004003).
    let counted = desk.ok("count --board 4x4 --piece I2 --goal tile --shuffle 3 --json");
    assert_eq!(records(&counted)[0]["count"], "36");
}

#[test]
fn varisat_tells_its_conflicts_and_whether_it_was_reused() {
    let desk = Desk::new();
    for (flag, is_incremental) in [("", true), ("--fresh", false)] {
        let stats = &solved(&desk, &format!("{SEARCHED} {flag}"))["stats"];
        assert!(stats["conflicts"].as_u64() > Some(0) && stats["decisions"].is_null());
        assert_eq!(stats["incremental"], is_incremental);
    }
}

#[test]
#[cfg(unix)]
fn a_trivial_region_launches_no_solver() {
    let desk = Desk::new();
    for board in ["--board 2x4 --piece I2", "--board 1x3 --piece I3 --plain"] {
        let run = solved(&desk, &format!("{board} --solver false"));
        assert_eq!((&run["status"], &run["engine"]), (&json!("optimal"), &json!("greedy")));
        assert_eq!(run["stats"]["sat_calls"], 0);
        desk.run(&format!("solve {board} --solver no-such-solver")).says("cannot run");
    }
}

#[test]
fn a_file_that_is_no_library_is_refused() {
    let desk = Desk::new();
    desk.write("text.so", "text");
    for (file, phrase) in [("absent.so", "absent.so"), ("text.so", "is no IPASIR library")] {
        let run = desk.run(&format!("solve {SEARCHED} --solver-lib {file}")).says(phrase);
        assert!(run.status != 0 && run.out.is_empty());
    }
}

#[test]
#[ignore = "needs g++"]
fn a_missing_function_is_named() {
    let desk = Desk::new();
    desk.write("half.cc", r#"extern "C" const char *ipasir_signature() { return "half"; }"#);
    desk.tool("g++ -shared -fPIC -o half.so half.cc").ends_with(0);
    desk.run(&format!("solve {SEARCHED} --solver-lib half.so")).says("`ipasir_init`");
}

#[test]
#[ignore = "needs g++ and libcadical-dev"]
fn cadical_as_a_library_finds_the_optima_of_the_judge_s_boards() {
    let (desk, mut calls) = (with_cadical_library(), 0);
    let reference = Settings::default().with_engine(Engine::Backtrack);
    for seed in 0..12 {
        let problem = judge_problem(seed, Format::Boardcover2).unwrap();
        let value = polycover::solve(&problem, &reference, &Limits::default()).unwrap().value();
        desk.write("case.txt", &input::write(&[problem]).unwrap().1);
        for flags in ["", "--without greedy --shuffle 1", "--without greedy --fresh"] {
            let run = solved(&desk, &format!("case.txt --solver-lib libcadical.so {flags}"));
            assert_eq!((run["value"].as_u64(), &run["status"]), (value, &json!("optimal")));
            calls += run["stats"]["sat_calls"].as_u64().unwrap();
        }
    }
    assert!(calls > 12);
    let run = solved(&desk, &format!("{SEARCHED} --solver-lib libcadical.so"));
    assert_eq!((&run["stats"]["incremental"], &run["proof"]), (&json!(true), &json!("solver")));
    let count = "count --board 4x4 --piece I2 --goal tile --solver-lib libcadical.so --json";
    assert_eq!(records(&desk.ok(count))[0]["count"], "36");
}

#[test]
#[ignore = "needs g++ and libcadical-dev"]
fn a_library_stops_with_its_watch() {
    let (desk, cancel) = (with_cadical_library(), Cancel::new());
    let library = SolverLibrary::load(desk.path("libcadical.so")).unwrap();
    let mut solver = library.open(&Limits::default().cancel(cancel.clone()).start()).unwrap();
    let sits = |pigeon: usize, hole: usize| Lit::new(9 * pigeon + hole, true);
    for pigeon in 0..10 {
        solver.add_clause(&Vec::from_iter((0..9).map(|hole| sits(pigeon, hole)))).unwrap();
        for (other, hole) in (0..pigeon).flat_map(|other| (0..9).map(move |hole| (other, hole))) {
            solver.add_clause(&[!sits(pigeon, hole), !sits(other, hole)]).unwrap();
        }
    }
    cancel.cancel();
    assert!(matches!(solver.solve(&[]), Err(Error::Stopped)));
}

#[test]
#[ignore = "needs cadical, minisat, picosat, cryptominisat and clasp"]
fn programs_tell_their_effort_and_are_never_incremental() {
    let desk = Desk::new();
    for solver in ["cadical", "minisat", "picosat -v", "cryptominisat5", "clasp --stats"] {
        let run = solved(&desk, &format!("{SEARCHED} --solver '{solver}'"));
        let stats = &run["stats"];
        assert_eq!((&run["value"], &stats["incremental"]), (&json!(5), &json!(false)));
        assert!(stats["conflicts"].as_u64() > Some(0), "{solver}: {stats}");
        assert!(stats["decisions"].as_u64() > Some(0), "{solver}: {stats}");
    }
    let cadical = |flags: &str| course(&desk, &format!("{SEARCHED} --solver cadical {flags}"));
    assert_eq!(cadical(""), cadical("--fresh"));
    assert_ne!(cadical("--shuffle 1"), cadical("--shuffle 2"));
    let quiet = solved(&desk, &format!("{SEARCHED} --solver 'cadical -q'"));
    assert!(quiet["stats"]["conflicts"].is_null());
}

/// A library that prints, never asks whether to stop, and never answers.
#[test]
#[ignore = "needs g++"]
fn a_deaf_and_noisy_library_spoils_neither_the_limit_nor_the_output() {
    let desk = Desk::new();
    desk.write(
        "deaf.cc",
        r#"#include <stdio.h>
        #include <unistd.h>
        extern "C" {
        const char *ipasir_signature() { return "deaf"; }
        void *ipasir_init() { puts("c buffered"); return stdout; }
        int ipasir_solve() { write(1, "c direct\n", 9); for (;;) pause(); }
        int ipasir_val() { return 0; }
        void ipasir_release() {} void ipasir_add() {} void ipasir_assume() {}
        void ipasir_set_terminate() {}
        }"#,
    );
    desk.tool("g++ -shared -fPIC -o deaf.so deaf.cc").ends_with(0);
    let line = "solve --board 9x9 --piece T4 --without lp --solver-lib deaf.so --json";
    let run = desk.run(&format!("{line} --time-limit 1")).ends_with(3);
    assert!(run.err.contains("c direct") && run.err.contains("c buffered"), "{}", run.err);
    let [record] = &records(&run.out)[..] else { panic!("{}", run.out) };
    assert_eq!(record["upper_bound"], 81 / 4);
}
