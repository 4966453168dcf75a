//! Signals, pipes, time limits, and outside solvers that misbehave.
#![cfg(unix)]

use std::io::{BufRead, BufReader};
use std::process::Child;
use std::time::Duration;

use crate::{Desk, Run, records};

const HARD: &str = "--board 40x40 --piece F5";

pub fn wait_until(is_ready: impl Fn() -> bool) {
    let ready = (0..6000).any(|_| {
        std::thread::sleep(Duration::from_millis(10));
        is_ready()
    });
    assert!(ready);
}

fn interrupt(desk: &Desk, child: Child) -> Run {
    desk.tool(&format!("sh -c 'kill -INT {}'", child.id())).ends_with(0);
    child.wait_with_output().unwrap().into()
}

fn assert_child_is_gone(desk: &Desk) {
    let probe = desk.tool(&format!("sh -c 'kill -0 {}'", desk.read("pid").trim()));
    assert_ne!(probe.status, 0);
    assert_eq!(desk.names_in("tmp"), [""; 0]);
}

#[test]
fn a_time_limit_prints_the_range_and_exits_3() {
    let desk = Desk::new();
    for engine in ["auto", "sat", "frontier", "dlx", "backtrack"] {
        let run =
            desk.run(&format!("solve {HARD} --engine {engine} --time-limit 0.2")).ends_with(3);
        let (value, bound) = run.out.trim().split_once("..").unwrap();
        assert!(value.parse::<u32>().unwrap() < bound.parse().unwrap());
    }
    let count = desk.run("count --board 30x30 --piece I2 --engine dlx --time-limit 0.2");
    assert!(count.ends_with(3).out.starts_with(">="));
}

#[test]
fn ctrl_c_prints_the_best_result() {
    let desk = Desk::new();
    // The draft of the picture appears once the handler is in place.
    let child = desk.command(&format!("polycover solve {HARD} --json --svg tmp/best.svg")).spawn();
    wait_until(|| !desk.names_in("tmp").is_empty());
    let run = interrupt(&desk, child.unwrap()).ends_with(3);
    assert_eq!(records(&run.out)[0]["status"], "feasible");
    assert_eq!(desk.names_in("tmp"), ["best.svg"]);
}

#[test]
fn a_closed_pipe_is_no_error() {
    let desk = Desk::new();
    let mut child = desk.command("polycover list --board 20x20 --piece I2").spawn().unwrap();
    let first = BufReader::new(child.stdout.take().unwrap()).lines().next();
    assert_eq!(first.unwrap().unwrap(), "Solution 1");
    assert_eq!(Run::from(child.wait_with_output().unwrap()).ends_with(0).err, "");
}

#[test]
fn a_failed_run_leaves_an_older_file_as_it_was() {
    let desk = Desk::new();
    desk.write("tmp/old.cnf", "old");
    desk.run(&format!("export {HARD} --time-limit 0.05 -o tmp/old.cnf")).ends_with(3);
    assert_eq!((desk.read("tmp/old.cnf").as_str(), desk.names_in("tmp").len()), ("old", 1));
}

#[test]
fn a_faulty_solver_is_a_clear_error() {
    let desk = Desk::new();
    for (script, status, cause) in [
        ("echo trouble >&2; exit 9", 2, "trouble"),
        ("kill -KILL $$", 2, "signal"),
        ("echo lorem ipsum", 2, "cannot read the output"),
        ("echo s UNSATISFIABLE; exit 10", 2, "10"),
        ("echo s SATISFIABLE; echo v 1 2 3 0", 1, "false model"),
    ] {
        desk.write("solver.sh", script);
        let run = desk.run("solve --board 1x4 --piece I2 --plain --solver 'sh solver.sh'");
        assert_eq!(run.ends_with(status).says(cause).out, "");
        assert_eq!(desk.names_in("tmp"), [""; 0]);
    }
}

#[test]
fn the_solver_s_command_meets_no_shell() {
    let desk = Desk::new();
    desk.run("solve --board 1x4 --piece I2 --plain --solver 'echo $HOME > made ; touch made'")
        .ends_with(2);
    assert!(!desk.path("made").exists());
}

#[test]
fn a_time_limit_or_ctrl_c_ends_the_solver() {
    let desk = Desk::new();
    desk.write("slow.sh", "echo $$ > draft; mv draft pid; exec sleep 600");
    let line = "solve --board 10x10 --piece T4 --solver 'sh slow.sh'";
    let child = desk.command(&format!("polycover {line}")).spawn().unwrap();
    wait_until(|| desk.path("pid").exists());
    interrupt(&desk, child).ends_with(3);
    assert_child_is_gone(&desk);

    desk.run(&format!("{line} --time-limit 1")).ends_with(3);
    assert_child_is_gone(&desk);
}

#[test]
fn a_solver_that_gives_up_stops_the_run() {
    let desk = Desk::new();
    for script in ["echo c UNKNOWN", "echo s INDETERMINATE; exit 15", "exit 124", "kill -ALRM $$"] {
        desk.write("solver.sh", script);
        let run =
            desk.run("solve --board 1x4 --piece I2 --goal tile --plain --solver 'sh solver.sh'");
        assert_eq!(run.ends_with(3).out, "unknown\n");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn nothing_outlives_a_solver_that_ends_by_itself() {
    let desk = Desk::new();
    for start in ["sleep 600 &", "setsid sleep 600 & sleep 1;"] {
        desk.write("solver.sh", &format!("{start} echo $! > pid; echo v 1 -2 3 0"));
        desk.ok("solve --board 1x4 --piece I2 --goal tile --plain --solver 'sh solver.sh'");
        // An orphan stays listed, without a command line, until the system collects it.
        let line = format!("/proc/{}/cmdline", desk.read("pid").trim());
        wait_until(|| std::fs::read(&line).unwrap_or_default().is_empty());
    }
}

#[test]
#[cfg(target_os = "linux")]
fn more_comments_than_fit_in_memory_are_passed_over() {
    let desk = Desk::new();
    let comment = format!("c {}", "x".repeat(999));
    desk.write("solver.sh", &format!("yes {comment} | head -n 300000; echo v 1 -2 3 0"));
    let problem = "--board 1x4 --piece I2 --goal tile --plain";
    desk.ok(&format!("export {problem} -o formula"));
    for line in [
        format!("polycover solve {problem} --threads 1 --solver 'sh solver.sh'"),
        "sh solver.sh | polycover decode formula".into(),
    ] {
        desk.write("capped.sh", &format!("ulimit -v 262144; {line} --json"));
        assert_eq!(records(&desk.tool("sh capped.sh").ends_with(0).out)[0]["value"], 2);
    }
}
