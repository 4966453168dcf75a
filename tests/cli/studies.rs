//! `compare` on real runs.
#![cfg(unix)]

use crate::processes::wait_until;
use crate::{Desk, records};

const STUDY: &str =
    "compare boards.txt --vary amo=pairwise,ladder --config sat=--engine=sat --repeats 2";
const RUNS: usize = 15 * 2 * 2;

fn desk() -> Desk {
    let desk = Desk::new();
    desk.ok("generate obstacles --board 8x8 --cases 15 -o boards.txt");
    desk
}

/// What does not depend on the clock.
fn runs(desk: &Desk, files: &[&str]) -> Vec<String> {
    let fields = ["fingerprint", "flags", "repeat", "status", "value", "upper_bound"];
    let all = files.iter().flat_map(|file| records(&desk.read(file)));
    let mut runs: Vec<String> = all
        .map(|run| format!("{:?} {}", fields.map(|key| &run[key]), run["stats"]["clauses"]))
        .collect();
    runs.sort();
    runs
}

fn uninterrupted(desk: &Desk) -> Vec<String> {
    desk.ok(&format!("{STUDY} --results whole.jsonl"));
    let runs = runs(desk, &["whole.jsonl"]);
    assert_eq!(runs.len(), RUNS);
    runs
}

#[test]
fn a_killed_study_resumes_to_the_same_runs() {
    let desk = desk();
    let line = format!("{STUDY} --results killed.jsonl");
    let mut child = desk.command(&format!("polycover {line}")).spawn().unwrap();
    wait_until(|| {
        desk.path("killed.jsonl").exists() && desk.read("killed.jsonl").lines().count() > 2
    });
    child.kill().unwrap();
    child.wait().unwrap();
    desk.ok(&format!("{line} --jobs 2"));
    assert_eq!(runs(&desk, &["killed.jsonl"]), uninterrupted(&desk));
}

#[test]
#[ignore = "needs GNU parallel"]
fn shards_under_gnu_parallel_hold_the_same_runs() {
    let desk = desk();
    let line = format!("parallel polycover {STUDY} --shard {{}}/3 --results {{}}.jsonl ::: 1 2 3");
    desk.tool(&line).ends_with(0);
    assert_eq!(runs(&desk, &["1.jsonl", "2.jsonl", "3.jsonl"]), uninterrupted(&desk));
    desk.ok("compare --report 1.jsonl 2.jsonl 3.jsonl --cactus c.svg --scatter s.svg --csv t.csv");
    assert!(desk.read("c.svg").contains("amo=ladder") && desk.read("s.svg").contains("<svg"));
}

#[test]
fn a_lying_solver_is_a_contradiction_and_a_missing_one_ends_nothing() {
    let desk = Desk::new();
    desk.write("liar.sh", "echo s UNSATISFIABLE");
    let configurations = "--config own=--engine=sat --config \"liar=--solver 'sh liar.sh'\" --config gone=--solver=no-such-solver";
    let run =
        desk.run(&format!("compare examples/boards.txt --results runs.jsonl {configurations}"));
    assert!(run.ends_with(1).out.to_lowercase().lines().next().unwrap().contains("contradict"));
    assert_eq!(records(&desk.read("runs.jsonl")).len(), 4 * 3);
}

#[test]
fn a_false_model_fails_the_study_and_its_report() {
    let desk = Desk::new();
    desk.write("liar.sh", "echo s SATISFIABLE; echo v 1 2 3 0");
    let line = "compare --board 1x4 --piece I2 --results runs.jsonl";
    desk.run(&format!("{line} --config \"liar=--plain --solver 'sh liar.sh'\"")).ends_with(1);
    assert_eq!(records(&desk.read("runs.jsonl"))[0]["status"], "rejected");
    assert!(desk.run("compare --report runs.jsonl").ends_with(1).out.contains("false model"));
}

/// A formula whose only model is `1 -2`, and one with none.
fn with_formulas() -> Desk {
    let desk = Desk::new();
    desk.write("yes.cnf", "p cnf 2 2\n1 0\n-1 -2 0\n%\n0\n");
    desk.write("no.cnf", "c none\np cnf 1 2\n1 0 -1 0\n");
    desk
}

fn column(desk: &Desk, file: &str, name: &str) -> Vec<String> {
    let mut reader = csv::Reader::from_path(desk.path(file)).unwrap();
    let at = reader.headers().unwrap().iter().position(|known| known == name).expect(name);
    reader.records().map(|row| row.unwrap()[at].to_string()).collect()
}

#[test]
fn formulas_are_solved_shuffled_resumed_and_reported_apart() {
    let desk = with_formulas();
    desk.ok("export --board 2x2 --piece I2 --at-least 2 -o ours.cnf.xz");
    let line = "compare yes.cnf no.cnf ours.cnf.xz --results r.jsonl --repeats 2 --shuffle 7 \
                --config 'a_&%=' --csv t.csv --latex t.tex";
    desk.ok(line);
    desk.ok(line);
    let seeds = records(&desk.read("r.jsonl")).into_iter().map(|run| run["shuffle"].clone());
    assert_eq!(Vec::from_iter(seeds), [7, 7, 7, 8, 8, 8]);
    assert_eq!(["sat", "unsat"].map(|name| column(&desk, "t.csv", name).concat()), ["4", "2"]);
    assert!(records(&desk.read("r.jsonl")).iter().all(|run| run["stats"]["conflicts"].is_u64()));
    assert!(desk.read("t.tex").contains(r"a\_\&\% "));
    desk.run("compare yes.cnf --results r.jsonl --vary amo=ladder").ends_with(2).says("is fixed");
    desk.write("cut.cnf", "p cnf 2 2\n1 0\n");
    desk.run("compare cut.cnf --results r.jsonl").ends_with(2).says("cut.cnf: line 2");
}

#[test]
fn false_answers_on_formulas_fail_the_study() {
    for (said, fault) in [
        ("echo s SATISFIABLE; echo v 1 2 0", "false model"),
        ("echo s UNSATISFIABLE", "says that there is none"),
    ] {
        let desk = with_formulas();
        desk.write("liar.sh", said);
        let line = "compare yes.cnf --results r.jsonl --config own= --config \"liar=--solver 'sh liar.sh'\"";
        assert!(desk.run(line).ends_with(1).out.contains(fault));
    }
}

#[test]
#[cfg(target_os = "linux")]
fn limits_count_a_run_with_its_children() {
    let desk = with_formulas();
    let status = |input: &str, script: &str, flags: &str| {
        desk.write("s.sh", &format!("[ $1 = --version ] && exit\n{script}\necho s UNSATISFIABLE"));
        desk.write("r.jsonl", "");
        desk.ok(&format!(
            "compare {input} --results r.jsonl --csv t.csv {flags} --vary 'solver=sh s.sh'"
        ));
        records(&desk.read("r.jsonl")).remove(0)
    };
    for input in ["no.cnf", "--board 1x4 --piece I2 --config a=--plain"] {
        let busy = status(input, "(while :; do :; done) & wait", "--clock cpu --time-limit 0.3");
        assert!(busy["cpu_seconds"].as_f64().unwrap() > 0.3, "{busy}");
        assert_eq!(column(&desk, "t.csv", "stopped"), ["1"], "{busy}");
        // Each is below the limit.
        let hog = "(held=$(head -c 12000000 /dev/zero | tr '\\0' x); sleep 600; :) &";
        let hungry = status(input, &format!("{} wait", hog.repeat(6)), "--memory-limit 60M");
        assert_eq!(hungry["status"], "memout");
    }
    status("no.cnf", "sleep 0.6", "--clock cpu --time-limit 0.5");
    assert_eq!(column(&desk, "t.csv", "solved"), ["1"]);
}

#[test]
fn logs_and_versions_of_solvers_are_kept() {
    for input in ["no.cnf", "--board 1x4 --piece I2 --config a=--plain"] {
        let desk = with_formulas();
        let line = format!("compare {input} --results r.jsonl --vary 'solver=sh s.sh' --logs logs");
        for version in [1, 2] {
            let tell = format!("[ $1 = --version ] && echo mock {version}.0 && exit");
            desk.write("s.sh", &format!("{tell}\necho c out; echo c err >&2; echo s UNKNOWN"));
            desk.ok(&format!("{line} --repeats {version}"));
        }
        desk.run("compare --report r.jsonl").says("mix solver versions: mock 1.0; mock 2.0");
        let name = format!("logs/{}", records(&desk.read("r.jsonl"))[0]["log"].as_str().unwrap());
        assert!(desk.read(&name).contains("c out\n") && desk.read(&name).contains("c err\n"));
        desk.write("r.jsonl", "");
        desk.write(&name, "mine");
        desk.run(&line).ends_with(2).says("in the way");
        assert_eq!(desk.read(&name), "mine");
    }
}

#[test]
fn stored_results_of_version_2_report() {
    let desk = Desk::with_stored("run-2");
    desk.ok("compare --report runs.jsonl --csv t.csv");
    assert_eq!(column(&desk, "t.csv", "sat"), ["2", "2", "2"]);
}

#[test]
#[ignore = "needs cadical and minisat"]
fn real_solvers_run_on_formulas() {
    let desk = with_formulas();
    desk.ok("compare yes.cnf no.cnf --results r.jsonl --vary solver=cadical,minisat --csv t.csv");
    assert_eq!(column(&desk, "t.csv", "solved"), ["2", "2", "2"]);
    assert!(records(&desk.read("r.jsonl")).iter().all(|run| run["solver_version"].is_string()));
}
