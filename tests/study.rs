//! Studies of a mock program, and reports on runs whose scores are worked out by hand.
#![cfg(unix)]

use std::collections::BTreeSet;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::time::Duration;
use std::{fs, thread};

use polycover::compare::{Configuration, Instance, Report, Shard, Study, fingerprint};
use polycover::{Board, Cancel, Cell, Goal, Matrix, Piece, Puzzle, Shape};
use serde_json::{Value, json};
use tempfile::{TempDir, tempdir};

/// Its input is a folder, where it logs its arguments. The first flag picks what it does.
const MOCK: &str = r#"#!/bin/sh
[ "$1" = --version ] && { echo mock 1.0; exit; }
folder=$2 case=$4
echo "$*" >> "$folder/calls"
answer() {
  echo '{"schema":1,"status":"'$1'","goal":"pack","value":'$case',"upper_bound":9,"pieces":[],
    "stats":{"seconds":0.01,"sat_calls":2,"variables":30,"clauses":40}}' | tr -d '\n'
}
case $9 in
  --crash) echo out of luck >&2; kill -KILL $$ ;;
  --refuse) echo 'error: no such flag' >&2; exit 2 ;;
  --full) echo 'error: disk full' >&2; exit 74 ;;
  --babble) echo hello ;;
  --polite) trap 'touch "$folder/asked"; exit 3' TERM; touch "$folder/started"; sleep 600 & wait ;;
  --deaf) trap '' TERM; sleep 600 ;;
  --interrupted) answer feasible; touch "$folder/started"; exit 3 ;;
  --hungry) held=$(head -c 30000000 /dev/zero | tr '\0' x); sleep 0.2; answer optimal ;;
  --slow) sleep 0.2; answer optimal ;;
  *) answer optimal ;;
esac
"#;

/// Written once, before any test starts a child that could inherit it while it is open.
static PROGRAM: LazyLock<PathBuf> = LazyLock::new(|| {
    let draft =
        tempfile::NamedTempFile::new_in(env!("CARGO_TARGET_TMPDIR")).unwrap().into_temp_path();
    fs::write(&draft, MOCK).unwrap();
    fs::set_permissions(&draft, fs::Permissions::from_mode(0o755)).unwrap();
    let path = draft.with_file_name("mock-polycover");
    draft.persist(&path).unwrap();
    path
});

struct Lab(TempDir);

impl Lab {
    fn new() -> Self {
        Self(tempdir().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn study(&self, results: &str, cases: usize, configurations: &[&str]) -> Study {
        let instance = |case| {
            Instance::new(
                format!("case {case}"),
                vec![self.0.path().into()],
                case,
                format!("f{case}"),
            )
        };
        let configurations = configurations.iter().map(|text| text.parse().unwrap()).collect();
        Study::new(
            &*PROGRAM,
            (1..=cases).map(instance).collect(),
            configurations,
            self.path(results),
        )
    }

    fn text(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_default()
    }

    fn records(&self, name: &str) -> Vec<Value> {
        self.text(name).lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    /// Which runs the files hold, in sorted order.
    fn runs(&self, names: &[&str]) -> Vec<String> {
        let records = names.iter().flat_map(|name| self.records(name));
        let key = |run: Value| format!("{} {} {}", run["case"], run["flags"], run["repeat"]);
        let mut keys: Vec<_> = records.map(key).collect();
        keys.sort();
        keys
    }

    fn report(&self, records: &[Value]) -> Report {
        let lines: String = records.iter().map(|record| format!("{record}\n")).collect();
        fs::write(self.path("made"), lines).unwrap();
        Report::read([self.path("made")]).unwrap()
    }
}

fn finish(study: &Study) -> Report {
    study.run(&Cancel::new(), |_, _| {}).unwrap()
}

fn refusal(study: &Study) -> String {
    study.run(&Cancel::new(), |_, _| {}).unwrap_err().to_string()
}

fn record(case: usize, label: &str, status: &str, seconds: f64, changes: Value) -> Value {
    let mut record = json!({
        "polycover_run": 1, "instance": format!("case {case}"), "case": case,
        "fingerprint": format!("f{case}"), "configuration": label, "flags": [label],
        "time_limit": 10.0, "repeat": 1, "status": status, "goal": "pack",
        "stats": { "seconds": seconds }, "wall_seconds": seconds, "cpu_seconds": seconds,
        "planned": 1, "jobs": 1, "version": "1",
        "machine": { "host": "h", "cpu": "c", "cores": 1, "os": "o" },
    });
    record.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    record
}

fn wait_for(path: &Path) {
    while !path.exists() {
        thread::sleep(Duration::from_millis(2));
    }
}

#[test]
fn runs_get_the_documented_arguments_and_are_recorded() {
    let lab = Lab::new();
    let study = lab.study("runs", 1, &["one=--x 'a b'", "two=--threads=2"]);
    let mut progress = Vec::new();
    let study = Study { time_limit: Duration::from_millis(2500), ..study };
    study.run(&Cancel::new(), |done, total| progress.push((done, total))).unwrap();
    assert_eq!(progress, [(0, 2), (1, 2), (2, 2)]);
    let start = format!(
        "solve {} --case 1 --json --no-cross-check --time-limit 2.5",
        lab.0.path().display()
    );
    assert_eq!(lab.text("calls"), format!("{start} --threads=2\n{start} --x a b --threads 1\n"));
    let run = &lab.records("runs")[1];
    assert_eq!(run["flags"], json!(["--x", "a b"]));
    assert_eq!([&run["value"], &run["upper_bound"], &run["stats"]["clauses"]], [1, 9, 40]);
    assert_eq!([&run["status"], &run["version"]], ["optimal", "mock 1.0"]);
}

#[test]
fn a_study_cut_at_any_place_resumes_to_the_same_runs() {
    let lab = Lab::new();
    let study =
        |results| Study { repeats: 2, jobs: 3, ..lab.study(results, 2, &["a=--a", "b=--b"]) };
    let summary = finish(&study("whole")).summary();
    let whole = lab.text("whole");
    let line = whole.find('\n').unwrap();
    for cut in [0, 1, 20, line - 1, line, line + 1, line + 5, whole.len() / 2, whole.len()] {
        fs::write(lab.path("cut"), &whole[..cut]).unwrap();
        fs::write(lab.path("calls"), "").unwrap();
        let intact = whole[..cut].lines().filter(|line| line.ends_with("}}")).count();
        assert_eq!(finish(&study("cut")).summary(), summary);
        assert_eq!(lab.runs(&["cut"]), lab.runs(&["whole"]));
        assert_eq!(lab.text("calls").lines().count(), 8 - intact, "cut at {cut}");
    }
}

#[test]
fn a_new_label_repeats_nothing_but_a_new_limit_does() {
    let lab = Lab::new();
    finish(&lab.study("runs", 2, &["old=--a", "other=--b"]));
    let renamed = lab.study("runs", 2, &["new=--a"]);
    assert!(finish(&renamed).summary().csv().ends_with("\nnew,2,2,0,0,0,0.01000,30,40\n"));
    assert_eq!(lab.records("runs").len(), 4);
    finish(&Study { time_limit: Duration::from_secs(3), ..renamed });
    assert_eq!(lab.records("runs").len(), 6);
}

#[test]
fn shards_split_the_runs_evenly_however_they_are_listed() {
    let lab = Lab::new();
    let whole = finish(&lab.study("whole", 5, &["a=--a", "b=--b", "c=--c"]));
    let shards = [
        ("1", ["a=--a", "b=--b", "c=--c"]),
        ("2", ["c=--c", "b=--b", "a=--a"]),
        ("3", ["b=--b", "a=--a", "c=--c"]),
    ];
    for (name, listed) in shards {
        let shard = format!("{name}/3").parse().unwrap();
        let part = finish(&Study { shard, ..lab.study(name, 5, &listed) });
        assert!(part.notes().contains(&"only 5 of 15 planned runs are recorded".into()));
        let labels = lab.records(name).into_iter().map(|run| run["configuration"].to_string());
        assert_eq!(labels.collect::<BTreeSet<_>>().len(), 3);
    }
    assert_eq!(lab.runs(&["1", "2", "3"]), lab.runs(&["whole"]));
    let merged = Report::read(["1", "2", "3", "1"].map(|name| lab.path(name))).unwrap();
    assert_eq!(merged.summary(), whole.summary());
    assert_eq!(merged.notes(), ["repeated records left out: 5"]);
}

#[test]
fn failing_runs_are_recorded_and_spare_the_others() {
    let lab = Lab::new();
    let failing = ["a=--crash", "b=--refuse", "c=--babble", "d=--polite", "e=--deaf", "f=--fine"];
    let study =
        Study { jobs: 6, time_limit: Duration::from_secs(1), ..lab.study("runs", 1, &failing) };
    let notes = finish(&Study { grace: Some(Duration::from_secs(2)), ..study }).notes();
    let mut records = lab.records("runs");
    records.sort_by_key(|run| run["configuration"].to_string());
    let statuses: Vec<_> = records.iter().map(|run| &run["status"]).collect();
    assert_eq!(statuses, ["crashed", "refused", "crashed", "overran", "overran", "optimal"]);
    assert_eq!(records[0]["stderr"], "out of luck");
    assert!(lab.path("asked").exists());
    assert!(notes[1].contains("refused: error: no such flag"), "{notes:?}");
}

#[test]
fn a_run_whose_files_fail_ends_the_study_unrecorded() {
    let lab = Lab::new();
    assert!(refusal(&lab.study("runs", 2, &["a=--full"])).contains("disk full"));
    assert_eq!(lab.text("runs"), "");
}

#[test]
fn runs_of_another_polycover_are_kept_apart() {
    let lab = Lab::new();
    let study = lab.study("runs", 1, &["a=--a"]);
    finish(&study);
    let mut old = lab.records("runs").remove(0);
    old.as_object_mut().unwrap().remove("build");
    fs::write(lab.path("runs"), format!("{old}\n")).unwrap();
    let summary = finish(&study).summary().csv();
    assert!(summary.contains("\na,1,1,") && summary.contains("\na (earlier build "), "{summary}");
    assert_eq!(lab.records("runs").len(), 2);
}

#[test]
fn runs_cut_short_by_a_cancellation_are_not_recorded() {
    for configuration in ["a=--polite", "a=--interrupted"] {
        let (lab, cancel) = (Lab::new(), Cancel::new());
        let study = lab.study("runs", 3, &[configuration]);
        let study = Study { time_limit: Duration::from_secs(600), ..study };
        thread::scope(|scope| {
            let running = scope.spawn(|| study.run(&cancel, |_, _| {}).unwrap());
            wait_for(&lab.path("started"));
            cancel.cancel();
            assert_eq!(running.join().unwrap().summary().csv().lines().count(), 1);
        });
        assert_eq!(lab.text("runs"), "");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn peak_memory_is_the_childs_own() {
    let ballast = std::hint::black_box(vec![1_u8; 200 << 20]);
    let lab = Lab::new();
    let study = lab.study("runs", 1, &["big=--hungry", "small=--slow"]);
    finish(&Study { time_limit: Duration::from_secs(600), ..study });
    let peak = |at: usize| lab.records("runs")[at]["peak_memory_bytes"].as_u64().unwrap() as usize;
    assert!((30_000_000..ballast.len()).contains(&peak(0)), "{}", peak(0));
    assert!(peak(1) < 20_000_000, "{}", peak(1));
}

#[test]
fn unfit_results_files_are_refused_untouched_and_before_the_work() {
    let lab = Lab::new();
    for (text, fault) in [
        ("3\n4 7 2 3\n", "line 1: this is not a results file"),
        ("no newline", "line 1: this is not a results file"),
        ("{\"schema\":1}", "line 1: this is not a results file"),
        ("{\"polycover_run\":5}", "results format 5"),
        ("\n{\"polycover_run\":1,\"ins\n\n", "line 2: this run is damaged"),
    ] {
        fs::write(lab.path("file"), text).unwrap();
        assert!(refusal(&lab.study("file", 1, &["a="])).contains(fault), "{text}");
        assert!(Report::read([lab.path("file")]).unwrap_err().to_string().contains(fault));
        assert_eq!(lab.text("file"), text);
    }
    assert!(refusal(&lab.study("absent/runs", 1, &["a="])).contains("absent/runs"));
    assert!(refusal(&lab.study(".", 1, &["a="])).contains("ordinary file"));
    assert_eq!(lab.text("calls"), "");

    let study = lab.study("runs", 1, &["a="]);
    let mut second = String::new();
    study.run(&Cancel::new(), |_, _| second = refusal(&study)).unwrap();
    assert!(second.contains("another comparison is writing it"));
}

#[test]
fn senseless_plans_are_refused() {
    let lab = Lab::new();
    let study = |configurations| lab.study("runs", 1, configurations);
    let instances = vec![Instance::new("i", vec![], 1, "f")];
    let default = Configuration::product(&[], &[]).unwrap();
    for (study, fault) in [
        (study(&["a=--x", "a=--y"]), "`a` is given twice"),
        (study(&["a=--x", "b=--x"]), "same flags as `a`"),
        (study(&["a=--time-limit=3"]), "sets --time-limit"),
        (Study { jobs: 0, ..study(&["a="]) }, "jobs"),
        (Study { repeats: 0, ..study(&["a="]) }, "repeat"),
        (Study { repeats: usize::MAX, ..study(&["a="]) }, "past the limit"),
        (Study { time_limit: Duration::ZERO, ..study(&["a="]) }, "time limit"),
        (Study::new(lab.path("absent"), instances, default, lab.path("runs")), "cannot run"),
    ] {
        assert!(refusal(&study).contains(fault), "{fault}");
    }
    assert!(!lab.path("runs").exists());
    for text in ["0/2", "3/2", "1/0", "1", "a/b"] {
        assert!(text.parse::<Shard>().is_err(), "{text}");
    }
    for text in ["--plain", "--amo=ladder", "=--plain", "a='open"] {
        assert!(text.parse::<Configuration>().is_err(), "{text}");
    }
    for text in ["amo", "amo=", "=a", "amo=a,,b"] {
        assert!(Configuration::product(&[], &[text.into()]).is_err(), "{text}");
    }
    let product = Configuration::product(&[], &["x=1,2".into(), "--y=a, b".into()]).unwrap();
    let labels: Vec<_> = product.iter().map(|one| &one.label).collect();
    assert_eq!(labels, ["x=1 y=a", "x=1 y=b", "x=2 y=a", "x=2 y=b"]);
}

#[test]
fn scores_match_a_calculation_by_hand() {
    let report = Lab::new().report(&[
        record(1, "a", "optimal", 1.0, json!({})),
        record(2, "a", "feasible", 10.0, json!({})),
        record(3, "a", "optimal", 10.5, json!({})),
        record(4, "a", "optimal", 2.0, json!({})),
        record(1, "b", "optimal", 3.0, json!({})),
        record(2, "b", "infeasible", 4.0, json!({})),
        record(3, "b", "crashed", 0.1, json!({ "failure": "signal 9" })),
        record(1, "a", "optimal", 50.0, json!({ "time_limit": 60 })),
    ]);
    // Over cases 1 to 3: b has (3 + 4 + 20) / 3, a (1 + 20 + 20) / 3, the best (1 + 4 + 20) / 3.
    let summary = "configuration,runs,solved,stopped,failed,missing,PAR-2\n\
        b (10 s),3,2,0,1,1,9.000\na (10 s),4,2,2,0,0,13.67\n\
        virtual best (10 s),4,3,1,0,0,8.333\na (60 s),1,1,0,0,0,50.00\n";
    assert_eq!(report.summary().csv(), summary);
    assert!(report.scatter(Some(["a", "b"])).unwrap_err().to_string().contains("`a (60 s)`"));
    let parts = [
        report.notes().join("\n"),
        report.runs().csv(),
        report.cactus(),
        report.scatter(None).unwrap(),
    ];
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/snapshots");
    insta::with_settings!({ snapshot_path => path }, {
        insta::assert_snapshot!("report", parts.join("\n\n"));
    });
}

#[test]
fn the_cpu_clock_and_the_spread_match_a_calculation_by_hand() {
    let run = |case, repeat: u32, cpu: f64, incremental: bool| {
        let stats = json!({ "seconds": 30, "variables": 5 * case, "incremental": incremental });
        let changes = json!({
            "repeat": repeat, "shuffle": 4 + repeat, "clock": "cpu", "cpu_seconds": cpu, "stats": stats
        });
        record(case, "a", "optimal", 30.0, changes)
    };
    let times = [(1, 1, 1.0), (3, 1, 3.0), (1, 2, 2.0), (3, 2, 11.0), (1, 3, 4.0), (3, 3, 6.0)];
    let runs = times.map(|(case, repeat, cpu)| run(case, repeat, cpu, repeat != 2));
    // The repeats score 2, 11 and 5.
    assert_eq!(
        Lab::new().report(&runs).summary().csv(),
        "configuration,runs,solved,stopped,failed,missing,PAR-2,median,spread,variables,solving\n\
         a,6,5,1,0,0,6.000,5.000,9.000,10,restarted\n"
    );
}

#[test]
fn contradictions_are_found_and_differences_are_not() {
    let found = |first: (&str, Value), second: (&str, Value)| {
        let runs = [record(1, "a", first.0, 1.0, first.1), record(1, "b", second.0, 1.0, second.1)];
        Lab::new().report(&runs).contradictions().join("\n")
    };
    let exactly = |value: u32, goal| {
        ("optimal", json!({ "value": value, "upper_bound": value, "goal": goal }))
    };
    let stopped = |value: u32| ("feasible", json!({ "value": value, "upper_bound": 9 }));
    assert_eq!(found(exactly(5, "pack"), stopped(5)), "");
    assert_eq!(found(exactly(5, "tile"), exactly(6, "tile")), "");
    assert_eq!(found(exactly(5, "pack"), exactly(20, "cells")), "");
    assert_eq!(
        found(exactly(5, "pack"), stopped(6)),
        "case 1: `b` found an answer of value 6, but `a` says that at most 5 is possible"
    );
    assert_eq!(
        found(exactly(5, "tile"), ("infeasible", json!({ "goal": "tile", "proof": "solver" }))),
        "case 1: `a` found a tiling, but `b` says that there is none (an outside solver's word)"
    );
}

#[test]
fn fingerprints_follow_the_content() {
    let puzzle = |rows, columns, name| {
        let piece = Piece::new(name, Shape::new([Cell::flat(0, 0)]).unwrap());
        Puzzle::new(Board::rectangle(rows, columns).unwrap(), vec![piece]).unwrap()
    };
    assert_eq!(fingerprint(&puzzle(2, 3, "A").into()), fingerprint(&puzzle(2, 3, "B").into()));
    let others = [puzzle(2, 3, "A"), puzzle(3, 2, "A"), puzzle(2, 3, "A").with_goal(Goal::Tile)];
    assert_eq!(BTreeSet::from(others.map(|puzzle| fingerprint(&puzzle.into()))).len(), 3);
    // FNV-1a of the bytes `matrix 0\0`, worked out separately.
    assert_eq!(fingerprint(&Matrix::new().into()), "15a9c8bc2c05cd6b3240bc2f4073dd54");
}
