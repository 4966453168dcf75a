//! Comparisons in one process.

use std::time::Duration;

use polycover::check::Contender;
use polycover::compare::Race;
use polycover::{Cancel, Engine, Problem, Puzzle, Settings, input};

fn dominoes(size: &str) -> (String, Problem) {
    let pieces = input::pieces(&["domino".into()]).unwrap();
    (size.into(), Puzzle::new(input::board(size).unwrap(), pieces).unwrap().into())
}

fn contender(label: &str) -> Contender {
    Contender::new(label, Settings::default().with_engine(Engine::Sat))
}

#[test]
fn a_race_reports_what_it_measured_and_outlives_a_failure() {
    let mut lost = contender("lost");
    lost.settings = Settings::plain().with_engine(Engine::Sat);
    lost.settings.solver = Some(vec!["./no-such-solver".into()]);
    let instances = vec![dominoes("3x3"), dominoes("2x3"), dominoes("3x3")];
    let race = Race::new(instances, vec![lost, contender("one"), contender("twin")]);
    let report = race.repeats(2).time_limit(Duration::from_secs(600)).run(&Cancel::new()).unwrap();
    let summary = report.summary().csv();
    for row in ["one,4,4,0,0,0,", "twin,4,4,0,0,0,", "lost,4,0,0,4,0,1200"] {
        assert!(summary.contains(row), "{summary}");
    }
    assert!(report.contradictions().is_empty());
    assert!(report.notes()[0].contains("no-such-solver"), "{:?}", report.notes());
    assert!(report.scatter(Some(["one", "twin"])).unwrap().contains("twin"));

    let table = report.runs().csv();
    let mut reader = csv::Reader::from_reader(table.as_bytes());
    let runs = reader.deserialize::<std::collections::HashMap<String, String>>();
    for run in runs.map(Result::unwrap).filter(|run| run["configuration"] != "lost") {
        assert_eq!(run["value"], if run["instance"] == "3x3" { "4" } else { "3" });
        assert_eq!([&run["cpu_seconds"], &run["peak_memory_bytes"]], ["", ""]);
    }
}

#[test]
fn a_race_needs_distinct_labels_and_drops_a_cancelled_run() {
    let race = |labels: &[&str]| {
        Race::new(vec![dominoes("2x2")], labels.iter().copied().map(contender).collect())
    };
    let cancel = Cancel::new();
    let refusal = |race: Race| race.run(&cancel).unwrap_err().to_string();
    assert_eq!(refusal(race(&["a", "a"])), "contender `a` is given twice");
    assert_eq!(refusal(race(&["a"]).repeats(0)), "a comparison needs at least 1 repeat");
    cancel.cancel();
    assert_eq!(race(&["a"]).run(&cancel).unwrap().runs().csv().lines().count(), 1);
}
