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
