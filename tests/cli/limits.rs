//! Limits on time and memory.

use crate::{Desk, records};

#[test]
fn what_cannot_fit_is_refused_with_both_sizes() {
    let desk = Desk::new();
    for command in ["solve", "count", "list", "export --to lp", "solve --engine backtrack"] {
        let line = format!("{command} --board 3000x3000 --piece domino --memory-limit 200M");
        desk.run(&line).ends_with(2).says("would take about").says("the limit of 200 MB");
    }
}

#[test]
fn a_size_needs_a_unit() {
    let desk = Desk::new();
    desk.run("solve --board 2x2 --piece I2 --memory-limit 2").ends_with(2).says("the least is 16M");
    desk.run("solve --board 2x2 --piece I2 --memory-limit much").ends_with(2).says("such as 500M");
    assert_eq!(desk.ok("--memory-limit 1.5GiB solve --board 2x2 --piece I2"), "2\n");
}

/// OEIS A214294: 112 fit.
#[test]
fn a_search_that_runs_short_keeps_its_best_and_says_why() {
    let line =
        "solve --board 24x24 --piece V5 --engine frontier --without lp --json --memory-limit 48M";
    let run = Desk::new().run(line).ends_with(3).says("memory ran short");
    let record = &records(&run.out)[0];
    assert!((record["value"].as_u64()..=record["upper_bound"].as_u64()).contains(&Some(112)));
}

#[test]
fn a_sweep_that_outgrows_the_limit_refuses_to_count() {
    let desk = Desk::new();
    desk.write("any.json", r#"{"board": "12x12", "set": "tetrominoes", "copies": "any"}"#);
    desk.run("count any.json --engine frontier --memory-limit 48M").ends_with(2).says("memory");
}

#[test]
fn lone_cells_cost_no_region_each() {
    let line = "solve --board 500x500 --piece I1 --memory-limit 160M";
    assert_eq!(Desk::new().ok(line), "250000\n");
}

#[cfg(target_os = "linux")]
#[test]
fn no_command_aborts_when_address_space_is_short() {
    let desk = Desk::new();
    let commands = [
        "solve",
        "solve --engine sat",
        "count",
        "export --to opb -o out.opb",
        "solve --certificate proof",
    ];
    for (command, side) in
        commands.iter().flat_map(|command| [300, 1500, 4000].map(|side| (command, side)))
    {
        let line = format!("polycover {command} --board {side}x{side} --piece T4 --time-limit 0.5");
        let run = desk.tool(&format!("sh -c 'ulimit -v 262144; {line}'"));
        assert!([0, 2, 3].contains(&run.status), "{line}: {run:?}");
    }
}

#[test]
fn a_set_on_a_roomy_board_needs_no_search() {
    let desk = Desk::new();
    let line = "solve --board 16x16 --set pentominoes --moves flip --goal pack --json";
    let record = &records(&desk.ok(line))[0];
    assert_eq!(
        (record["value"].as_u64(), record["stats"]["sat_calls"].as_u64()),
        (Some(12), Some(0))
    );
}
