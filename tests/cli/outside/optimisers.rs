//! MaxSAT, pseudo-Boolean and ILP solvers in the place of varisat.

use polycover::Problem;
use polycover::check::random_problem;
use polycover::generate::judge_problem;
use polycover::input::Format;

use super::{decoded, for_each};
use crate::{Desk, Run, records};

fn assert_optima(solver: &str) {
    let boards = (0..6).map(|seed| judge_problem(seed, Format::Boardcover2).unwrap());
    let mut calls = 0;
    for_each(boards.collect(), |desk, value| {
        for flags in ["--without greedy", "--shuffle 5"] {
            let out = desk.ok(&format!("solve case.txt --json --solver {solver} {flags}"));
            let record = &records(&out)[0];
            assert_eq!((record["value"].as_u64(), record["upper_bound"].as_u64()), (value, value));
            calls += record["stats"]["sat_calls"].as_u64().unwrap();
        }
    });
    assert!(calls > 0);
}

#[test]
#[ignore = "needs rc2.py"]
fn maxsat() {
    assert_optima("rc2.py --via wcnf");
}

#[test]
#[ignore = "needs clasp"]
fn pseudo_boolean() {
    assert_optima("clasp --via opb");
}

#[test]
#[ignore = "needs cbc and glpsol"]
fn integer_programs() {
    assert_optima("cbc --via lp");
    assert_optima("glpsol --via lp");
}

const GECODE: &str = "'minizinc --solver gecode'";

#[test]
#[ignore = "needs minizinc"]
fn minizinc_gives_the_judge_s_optima() {
    assert_optima(&format!("{GECODE} --via minizinc"));
    let desk = Desk::new();
    let line = format!("solve examples/boards.txt --solver {GECODE} --without greedy");
    assert_eq!(desk.ok(&line), "12\n7\n5\n8\n");
    desk.ok(&format!("check --random 4 --conflicts 0 --solver {GECODE} --time-limit 60"));
}

#[test]
#[ignore = "needs minizinc"]
fn minizinc_solves_exports_of_every_kind() {
    for_each((0..24).map(random_problem).collect(), |desk, value| {
        desk.ok("export case.txt --to minizinc --explain -o formula");
        desk.write("model.mzn", &desk.read("formula"));
        let output = desk.tool("minizinc --solver gecode -a -s -n 1000 model.mzn");
        let found = decoded(desk, &output.ends_with(0).out);
        let is_tiling = desk.read("formula").contains(" satisfy;");
        assert!(found == value || is_tiling && found.is_some() == value.is_some());
    });
}

#[test]
#[ignore = "needs python3"]
fn a_program_on_the_json_model_is_a_contender() {
    let (desk, program) = (Desk::new(), "'python3 examples/json_contender.py'");
    let solver = format!("--solver {program} --via json");
    let is_small = |it: &Problem| it.board().is_none_or(|board| board.open_cells().count() < 17);
    for_each((0..).map(random_problem).filter(is_small).take(30).collect(), |desk, _| {
        desk.ok(&format!("check case.txt --plain --engine backtrack {solver}"));
    });
    let line = "solve --board 4x4 --piece T4 --symmetric half-turn --shuffle 1 --without greedy";
    assert_eq!(desk.ok(&format!("{line} {solver}")), "4\n");
    let line = "compare --board 4x5 --piece T4 --results runs.jsonl --vary via=json";
    desk.ok(&format!("{line} --vary solver={program}"));
    assert_eq!(records(&desk.read("runs.jsonl"))[0]["status"], "optimal");
}

#[test]
fn a_program_gets_the_json_model_of_an_export_and_its_answer_is_checked() {
    let (desk, problem) = (Desk::new(), "--board 3x3 --piece L3 --plain");
    let answering = |answer: &str| {
        desk.write("mock", &format!("cp \"$1\" given.json; echo s OPTIMUM FOUND; echo v {answer}"));
        desk.run(&format!("solve {problem} --solver 'sh mock' --via json"))
    };
    answering("1 2 0").ends_with(1).says("it uses `r0c0` too often");
    answering("1 0").ends_with(1).says("there is one worth 2");
    let exported = records(&desk.ok(&format!("export {problem} --to json"))).remove(0);
    let given = records(&desk.read("given.json")).remove(0);
    for key in ["polycover_model", "goal", "at_least", "problem", "items", "options"] {
        assert_eq!(given[key], exported[key]);
    }
    let apart = |it: &&serde_json::Value| {
        it["cells"].as_array().unwrap().iter().all(|c| c[0] == 2 || c[1] == 2)
    };
    let other = given["options"].as_array().unwrap().iter().position(|it| apart(&it)).unwrap();
    assert_eq!(answering(&format!("1 {} 999 0", other + 1)).ends_with(0).out, "2\n");
}

/// Two L trominoes fit a 3x3 board, whose area allows three. The first two placements overlap.
fn with_mock(command: &str, script: &str) -> Run {
    let desk = Desk::new();
    desk.write("mock", script);
    desk.run(&format!("{command} --board 3x3 --piece L3 --plain --solver 'sh mock' --via opb"))
}

#[test]
fn false_answers_are_refused() {
    with_mock("solve", "echo s OPTIMUM FOUND; echo v x1 x2").ends_with(1).says("false model");
    with_mock("solve", "echo s UNSATISFIABLE").ends_with(1).says("there is one worth");
    with_mock("solve", "echo v x1; exit 7").ends_with(2).says("failed");
}

/// clasp says "unknown" of a file that it cannot read, and gives advice after the cause.
#[test]
fn a_solver_that_reports_an_error_has_failed_and_not_given_up() {
    let desk = Desk::new();
    let says =
        |words: &str| format!("echo s UNKNOWN; echo {words} >&2; echo Try again >&2; exit 65");
    desk.write("fails", &says("ERROR: bad line 1"));
    desk.write("gives-up", &says("Info: interrupted"));
    for via in ["dimacs", "opb"] {
        let problem = "--board 3x3 --piece L3 --plain";
        let solve = |name| desk.run(&format!("solve {problem} --solver 'sh {name}' --via {via}"));
        solve("fails").ends_with(2).says("ERROR: bad line 1");
        solve("gives-up").ends_with(3);
        desk.ok(&format!("export {problem} --to {via} -o formula"));
        desk.run(&format!("compare formula --results {via} --vary 'solver=sh fails,sh gives-up'"));
        let runs = records(&desk.read(via));
        let mut statuses = Vec::from_iter(runs.iter().map(|run| run["status"].as_str().unwrap()));
        statuses.sort_unstable();
        assert_eq!(statuses, ["crashed", "unknown"]);
    }
}

#[test]
fn a_stopped_solver_keeps_its_last_whole_model() {
    let run = with_mock("solve", "echo o -1; echo v x1; echo o -2; printf 'v x1 x2'; exit 124");
    assert_eq!(run.ends_with(3).out, "1..3\n");
}

#[test]
fn counting_is_refused() {
    with_mock("count --goal pack", "echo s OPTIMUM FOUND; echo v x3 x16")
        .ends_with(2)
        .says("to count or list");
}

#[test]
fn a_trivial_region_starts_no_solver() {
    assert_eq!(Desk::new().ok("solve --board 2x2 --piece L3 --solver false --via lp"), "1\n");
}

/// Runs a script under that name, which has the path of its solution file in `$result`.
#[cfg(unix)]
fn with_script(name: &str, script: &str, problem: &str, arguments: &str) -> Run {
    let desk = Desk::new();
    desk.write(name, &format!("#!/bin/sh\nfor result; do :; done\n{script}\n"));
    desk.tool(&format!("chmod +x {name}")).ends_with(0);
    desk.write("exact.txt", "# quiet\noutput_flag = false\nmip_rel_gap = 0\n");
    desk.write("loose.txt", "output_flag = false\nmip_abs_gap = 3\n");
    desk.run(&format!("solve {problem} --plain --via lp --solver './{name} {arguments}'"))
}

/// Placements 3 and 16 are a best packing of the board of [`with_mock`].
#[cfg(unix)]
#[test]
fn an_optimum_is_a_bound_only_under_exact_settings() {
    let cbc = "printf 'Optimal - objective value 2\\n 0 x3 1 0\\n 1 x16 1 0\\n' >$result";
    let highs = "printf 'Model status\\nOptimal\\n# Primal solution values\\nFeasible\\n\
        Objective 2\\n# Columns 2\\nx3 1\\nx16 1\\n' >$result";
    let echoing = |words: &str| format!("echo 'command line - cbc a.lp {words} solve'; {cbc}");
    let closing = format!("echo Primal bound 2; echo Dual bound 2; {highs}");
    for (name, script, arguments, is_exact) in [
        ("cbc", cbc, "-presolve off seconds 1000", true),
        ("cbc", cbc, "allowableGap 1.5", false),
        ("highs", highs, "--options_file exact.txt", true),
        ("highs", highs, "--options_file=loose.txt", false),
        ("wrapper", cbc, "{} {result}", false),
        ("wrapper", &echoing("cuts off"), "{} {result}", true),
        ("wrapper", &echoing("increment 2"), "{} {result}", false),
        ("wrapper", highs, "{} {result}", false),
        ("wrapper", &closing, "{} {result}", true),
    ] {
        // HiGHS gets its formula after the solution file.
        let script = match name {
            "highs" => format!("shift $(($# - 2)); result=$1; {script}"),
            _ => script.into(),
        };
        let run = with_script(name, &script, "--board 3x3 --piece L3", arguments);
        let expected = if is_exact { (0, "2\n") } else { (3, "2..3\n") };
        assert_eq!((run.status, &*run.out), expected, "{script} {arguments}: {}", run.err);
    }
}

/// T tetrominoes tile this board, whatever the script says.
#[cfg(unix)]
#[test]
fn infeasible_is_unknown_once_the_solver_s_time_has_run_out() {
    let script = "sleep 0.02; echo 'Integer infeasible - objective value 0' >$result";
    let run = with_script("cbc", script, "--board 8x8 --piece T4 --goal tile", "-sec 0.01");
    assert_eq!(run.ends_with(3).out, "unknown\n");
}

/// Five T tetrominoes fit a 5x5 board, and its area allows six.
#[test]
#[ignore = "needs cbc"]
fn cbc_takes_arguments_of_the_user_s() {
    let solve =
        |own| Desk::new().run(&format!("solve --board 5x5 --piece T4 --solver 'cbc {own}'"));
    assert_eq!(solve("-presolve off").ends_with(0).out, "5\n");
    assert!(solve("increment 2").ends_with(3).says("`increment`").out.ends_with("..6\n"));
}
