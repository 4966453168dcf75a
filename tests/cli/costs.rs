//! The goal `cost` through the commands.

use crate::{Desk, records};

/// Its four covers cost 75, 110, 115 and 120 with 3, 2, 2 and 1 options.
const CREWS: &str = include_str!("../stored/dlx-3/crews.dlx");
/// The large tile, the long one and two small ones cost 27.
const FLOOR: &str = include_str!("../stored/puzzle-3/costs.toml");

#[test]
fn the_least_cost_is_proved_and_decoded() {
    for (text, least) in [(CREWS, 75), (FLOOR, 27), ("3 3\n9 2 1 2\n4 1 3\n14 3 1 2 3\n", 13)] {
        let desk = Desk::new();
        desk.write("in", text);
        let solved = &records(&desk.ok("solve in --json --certificate proof"))[0];
        let verified = &records(&desk.ok("verify in proof --json --final"))[0];
        for record in [solved, verified] {
            assert_eq!([&record["value"], &record["lower_bound"]], [least, least]);
            assert!(record["upper_bound"].is_null());
        }
        assert_eq!(
            records(&desk.read("proof/case-1/manifest.json"))[0]["polycover_certificate"],
            3
        );
        desk.run("verify in proof --goal fewest").ends_with(1);

        let refuted = |most: u32| {
            desk.ok(&format!("export in --at-most {most} -o formula.cnf"));
            desk.feed("decode formula.cnf --time-limit 60", "s UNSATISFIABLE\n")
        };
        refuted(least - 1).ends_with(0).says(&format!("no solution costs less than {least}"));
        refuted(least).ends_with(1);
        desk.ok("export in --to dlx -o out.dlx");
        assert_eq!(desk.ok("solve out.dlx"), format!("{least}\n"));
    }
}

#[test]
fn a_matrix_takes_other_goals_and_a_bound() {
    let desk = Desk::new();
    desk.write("in", CREWS);
    for (line, out) in [
        ("count in", "1\n"),
        ("count in --at-most 74", "0\n"),
        ("count in --at-most 115", "3\n"),
        ("count in --goal tile", "4\n"),
        ("count in --goal fewest --at-most 2", "3\n"),
        ("solve in --goal fewest --certificate proof", "1\n"),
    ] {
        assert_eq!(desk.run(line).out, out, "{line}");
    }
    desk.run("verify in proof --goal fewest --final").ends_with(0).says("1 is optimal");
    desk.run("count in --at-least 3").ends_with(2).says("write --at-most");
    desk.run("solve in --goal value").ends_with(2).says("needs options with values");
}

#[test]
fn an_option_without_an_exact_item_is_dropped_only_if_nothing_needs_it() {
    let desk = Desk::new();
    let spare = "a 0:1|b 0:1|c\na |3\nb |2\nc |0\n";
    assert_eq!([desk.feed("solve", spare).out, desk.feed("count", spare).out], ["3\n", "2\n"]);
    desk.feed("count --at-most 5", spare).ends_with(2).says("takes no --at-most");
    desk.feed("solve", "a 1:2|b\na |3\nb |2\n").ends_with(2).says("option 2 needs an item");
}

/// The formulas come with what CaDiCaL and clasp made of them.
#[test]
fn stored_certificates_and_exports() {
    let desk = Desk::with_stored("certificate-3");
    desk.run("verify costs.txt costs --final").ends_with(0).says("27 is optimal");
    desk.run("verify crews.txt crews --final").ends_with(0).says("75 is optimal");
    let desk = Desk::with_stored("export-cost-1");
    for format in ["dimacs", "opb"] {
        assert_eq!(desk.ok(&format!("decode {format} {format}.out --time-limit 60")), "75\n");
    }
}
