//! Counts that are kept, shared out, estimated and limited. Domino counts are OEIS A099390.

use std::time::Duration;

use polycover::{Distinct, Goal, Limits, Puzzle, Question, Settings, Shard, State, input};

use crate::{Desk, records};

/// A search that is just long enough for a plan.
const SEARCH: &str = "count --board 7x8 --piece domino --engine dlx --state kept";
const SOLUTIONS: &str = "1292697\n";

fn lines(desk: &Desk, kind: &str) -> Vec<String> {
    let logs = desk.names_in("kept").into_iter().filter(|name| name.ends_with(".log"));
    let text: String = logs.map(|name| desk.read(&format!("kept/{name}"))).collect();
    let mut lines: Vec<_> =
        text.lines().filter(|it| it.starts_with(kind)).map(String::from).collect();
    lines.sort();
    lines
}

#[test]
fn a_count_that_is_killed_again_and_again_is_exact() {
    let (desk, mut random) = (Desk::new(), oorandom::Rand32::new(7));
    // So small a count has many parts only if the library plans it.
    let (board, pieces) =
        (input::board("6x8").unwrap(), input::pieces(&["domino".into()]).unwrap());
    let problem = Puzzle::new(board, pieces).unwrap().with_goal(Goal::Tile).into();
    let state = State::open(desk.path("kept"), [&problem], Distinct::All).unwrap().with_parts(200);
    let shard = Shard::new(1, 100).unwrap();
    Question::default()
        .with_state(state)
        .with_shard(shard)
        .count(&problem, &Settings::default(), &Limits::default())
        .unwrap();
    let (count, planned) =
        ("count --board 6x8 --piece domino --state kept", lines(&desk, "part").len());
    for threads in [1, 3, 2, 1, 4] {
        let before = desk.names_in("kept").len();
        let mut child =
            desk.command(&format!("polycover {count} --threads {threads}")).spawn().unwrap();
        while desk.names_in("kept").len() <= before && child.try_wait().unwrap().is_none() {
            std::thread::sleep(Duration::from_millis(2));
        }
        std::thread::sleep(Duration::from_millis(random.rand_range(0..40).into()));
        child.kill().unwrap();
        child.wait().unwrap();
    }
    assert!(lines(&desk, "part").len() > planned);
    assert_eq!(desk.ok(count), "167089\n");
    let files = desk.names_in("kept");
    assert_eq!((desk.ok(count), desk.names_in("kept")), ("167089\n".into(), files));
}

/// The shards have done each part of one plan once.
fn shards_left_nothing(desk: &Desk) {
    let (mut plans, parts) = (lines(desk, "plan"), lines(desk, "part"));
    plans.dedup();
    assert_eq!((plans.len(), plans[0].split(' ').nth(4)), (1, Some(&*parts.len().to_string())));
    assert_eq!((desk.ok(SEARCH), lines(desk, "part")), (SOLUTIONS.into(), parts));
}

#[test]
fn shards_at_once_share_one_plan_and_print_no_count() {
    let desk = Desk::new();
    let start =
        |i| desk.command(&format!("polycover {SEARCH} --shard {i}/3 --threads {i}")).spawn();
    for child in [1, 2, 3].map(start) {
        let run = crate::Run::from(child.unwrap().wait_with_output().unwrap());
        assert_eq!(run.ends_with(0).says("is done").out, "");
    }
    let record = &records(&desk.ok(&format!("{SEARCH} --shard 2/3 --json")))[0];
    assert!(record["shard_complete"] == true && record.get("count").is_none());
    shards_left_nothing(&desk);
}

#[test]
#[ignore = "needs GNU parallel"]
fn shards_run_under_gnu_parallel() {
    let desk = Desk::new();
    desk.tool(&format!("parallel polycover {SEARCH} --shard {{}}/8 ::: 1 2 3 4 5 6 7 8"))
        .ends_with(0);
    shards_left_nothing(&desk);
}

#[test]
fn what_the_sweep_counts_is_not_searched() {
    let desk = Desk::new();
    let count = "count --board 12x12 --piece domino --state kept";
    assert_eq!(desk.ok(&format!("{count} --shard 1/2")), "");
    assert_eq!((desk.ok(count), lines(&desk, "plan")), ("53060477521960000\n".into(), vec![]));
}

#[test]
fn only_the_problems_own_folder_is_used() {
    let desk = Desk::new();
    let count = "count --board 4x4 --piece domino";
    assert_eq!(desk.ok(&format!("{count} --state kept")), "36\n");
    let refused =
        |line: String, cause| assert_eq!(desk.run(&line).ends_with(2).says(cause).out, "");
    refused("count --board 4x6 --piece domino --state kept".into(), "another problem");
    refused(format!("{count} --goal pack --state kept"), "another problem");
    refused(format!("{count} --unique --state kept"), "symmetric solutions");
    refused(format!("{count} --state examples"), "holds other files");
    refused(format!("{count} --state examples/soma.toml"), "not a folder");
    refused(format!("{count} --state kept --shard 0/8"), "from 1 to N");
    refused(format!("{count} --shard 1/8"), "--state");
    desk.write("kept/state.json", &desk.read("kept/state.json").replace(": 2,", ": 3,"));
    refused(format!("{count} --state kept"), "has version 3");
    desk.write("kept/state.json", "{");
    refused(format!("{count} --state kept"), "damaged");
}

#[test]
fn damaged_lines_are_not_trusted() {
    let desk = Desk::new();
    let count = "count --board 4x4 --piece domino --state kept";
    desk.ok(count);
    let log = format!("kept/{}", desk.names_in("kept")[0]);
    desk.write(&log, &(desk.read(&log).replace("= 36", "= 37") + "total 12"));
    assert_eq!(desk.run(count).ends_with(0).says("are ignored: 2").out, "36\n");
}

#[test]
fn a_stored_folder_of_version_1_goes_on() {
    let desk = Desk::with_stored("state-1");
    assert!(!lines(&desk, "part").is_empty());
    let run = desk.run(SEARCH).ends_with(0);
    assert_eq!((&*run.out, &*run.err), (SOLUTIONS, ""));
}

#[test]
fn a_limit_answers_where_no_count_could() {
    let desk = Desk::new();
    assert_eq!(desk.ok("count --board 24x24 --piece L3 --limit 2 --unique"), ">=2\n");
    assert_eq!(desk.ok("count --board 2x2 --piece domino --limit 2 --unique"), "1\n");
    let record = &records(&desk.ok("count --board 4x4 --piece domino --limit 36 --json"))[0];
    assert!(
        record["count"] == "36" && record["reached_limit"] == true && record["complete"] == false
    );
}

#[test]
fn an_estimate_is_near_or_exact() {
    let desk = Desk::new();
    assert_eq!(desk.ok("count --board 2x10 --piece domino --estimate"), "89\n");
    let record =
        &records(&desk.ok("count --board 10x10 --piece domino --engine dlx --estimate --json"))[0];
    let ratio = record["estimated_count"].as_f64().unwrap() / 258_584_046_368.0;
    assert!((0.25..4.0).contains(&ratio) && record.get("count").is_none(), "{record}");
    assert!(record["estimated_count_error"].as_f64().unwrap() > 0.0);
}

#[test]
fn the_reference_confirms_small_counts() {
    let desk = Desk::new();
    let check = |line: &str| records(&desk.ok(&format!("{line} --json")))[0]["cross_check"].clone();
    assert_eq!(check("count --board 4x4 --piece domino"), "agreed");
    assert_eq!(check("count --board 4x4 --piece domino --no-cross-check"), "skipped");
    assert_eq!(check("count --board 8x8 --piece domino"), "skipped");
}

#[test]
fn an_optimiser_is_refused_before_any_work() {
    for command in ["count", "list"] {
        let line = format!("{command} --board 3x3 --piece domino --solver false --via wcnf");
        Desk::new().run(&line).ends_with(2).says("use a SAT solver");
    }
}

#[test]
fn a_limit_goes_with_a_state_folder() {
    let desk = Desk::new();
    assert_eq!(desk.ok(&format!("{SEARCH} --limit 500000")), ">=500000\n");
    let (early, planned) = (lines(&desk, "part").len(), lines(&desk, "plan"));
    assert_eq!(desk.ok(&format!("{SEARCH} --limit 2000000")), SOLUTIONS);
    assert!(
        lines(&desk, "part").len() > early
            && planned.iter().all(|it| lines(&desk, "plan").contains(it))
    );
    assert_eq!(desk.ok(&format!("{SEARCH} --limit 7")), ">=7\n");
}

/// The sweep gives the exact number to compare with.
#[test]
fn symmetric_solutions_can_be_estimated() {
    let desk = Desk::new();
    let count = "count --board 12x12 --piece domino --symmetric half-turn";
    let exact: f64 = desk.ok(&format!("{count} --engine frontier")).trim().parse().unwrap();
    let record = &records(&desk.ok(&format!("{count} --engine dlx --estimate --json")))[0];
    let ratio = record["estimated_count"].as_f64().unwrap() / exact;
    assert!((0.1..10.0).contains(&ratio), "{record}");
    assert_eq!(desk.ok("count --board 2x3 --piece domino --symmetric mirror --estimate"), "3\n");
}

/// A solver that always says "unsatisfiable".
#[cfg(unix)]
fn with_naysayer() -> Desk {
    let desk = Desk::new();
    desk.write("no.sh", "echo 's UNSATISFIABLE'; exit 20\n");
    desk
}

#[cfg(unix)]
#[test]
fn a_refuted_count_is_not_kept() {
    let (desk, count) = (with_naysayer(), "count --board 4x4 --piece domino --state kept");
    desk.run(&format!("{count} --solver 'sh no.sh'")).ends_with(1).says("the reference disagrees");
    assert_eq!(desk.names_in("kept"), ["state.json"]);
    assert_eq!(desk.ok(&format!("{count} --engine dlx")), "36\n");
}

#[cfg(unix)]
#[test]
fn a_solvers_word_serves_only_that_build_of_that_solver() {
    let desk = with_naysayer();
    let count = "count --board 4x4 --piece domino --no-cross-check --state kept";
    for _ in 0..2 {
        let run = desk.run(&format!("{count} --solver 'sh no.sh' --json")).says("solver's word");
        let record = &records(&run.out)[0];
        assert!(record["count"] == "0" && record["proof"] == "solver", "{record}");
    }
    for engine in ["dlx", "sat", "auto"] {
        let record = &records(&desk.ok(&format!("{count} --engine {engine} --json")))[0];
        assert!(record["count"] == "36" && record.get("proof").is_none(), "{record}");
    }
    desk.write("no.sh", "echo rebuilt >&2; exit 7\n");
    assert_eq!(desk.run(&format!("{count} --solver 'sh no.sh'")).ends_with(2).out, "");
}

/// In both a solver said that there is no tiling. In version 1 the search took that over.
#[test]
fn a_stored_word_of_a_solver_does_not_serve_the_engines() {
    for folder in ["state-1-solver", "state-2"] {
        let desk = Desk::with_stored(folder);
        assert!(lines(&desk, "total").iter().any(|line| line.contains("= 0 sat")));
        assert_eq!(desk.ok("count --board 4x4 --piece domino --state kept"), "36\n");
    }
}

/// A step of the reference looks at every option here, so its budget must count those.
#[test]
fn the_cross_check_of_many_valued_options_is_brief() {
    let desk = Desk::new();
    let options = (0..60_000).map(|at| format!("i{} | value {}\n", at % 3, 1 + at % 50));
    desk.write("many.dlx", &format!("0:1|i0 0:1|i1 0:1|i2\n{}", options.collect::<String>()));
    let record = &records(&desk.ok("solve many.dlx --json"))[0];
    assert!(record["value"] == 150 && record["cross_check"] == "skipped", "{}", record["value"]);
}
