//! The arguments of certificate format 2, as they were stored and after tampering.

use serde_json::{Value, json};

use crate::{Desk, Run};

/// Verifies a stored certificate after an edit of its manifest and of its one argument.
fn verify(name: &str, edit: impl FnOnce(&mut Value)) -> Run {
    let (desk, path) = (Desk::with_stored("certificate-2"), format!("{name}/case-1/manifest.json"));
    let mut manifest = serde_json::from_str(&desk.read(&path)).unwrap();
    edit(&mut manifest);
    desk.write(&path, &manifest.to_string());
    desk.run(&format!("verify {name}.txt {name} --final"))
}

#[track_caller]
fn assert_refused(name: &str, cause: &str, edit: impl FnOnce(&mut Value)) {
    let kind = if name == "ahead" { "sweep" } else { name };
    verify(name, |manifest| edit(&mut manifest["regions"][0][kind])).ends_with(1).says(cause);
}

fn shift(number: &mut Value, by: i64) {
    *number = (number.as_i64().unwrap() + by).into();
}

#[test]
fn stored_certificates_still_verify() {
    for (name, claim) in [
        ("sweep", "8 is optimal. Checked: a packing of 8 pieces; a sweep in 1 region"),
        ("search", "8 is optimal. Checked: a packing of 8 pieces; a search in 1 region"),
        ("windows", "116 is optimal. Checked: a packing of 116 pieces; sweeps over windows"),
        ("ahead", "21 is optimal"),
        ("fewest", "6 is optimal"),
        ("rules", "2 is optimal"),
    ] {
        verify(name, |_| {}).ends_with(0).says(claim);
    }
}

/// All else agrees with the false claim that 7 is the optimum.
#[test]
fn a_target_that_can_be_reached() {
    for kind in ["sweep", "search"] {
        let run = verify(kind, |manifest| {
            manifest["pieces"].as_array_mut().unwrap().pop();
            for place in
                ["/value", "/upper_bound", "/regions/0/bound", &format!("/regions/0/{kind}/target")]
            {
                shift(manifest.pointer_mut(place).unwrap(), -1);
            }
        });
        run.ends_with(1).says("does not rule out the worth 8");
    }
}

#[test]
fn a_target_that_proves_less_than_the_bound() {
    for kind in ["sweep", "search"] {
        assert_refused(kind, "proves only 9", |argument| shift(&mut argument["target"], 1));
    }
}

#[test]
fn weights_that_are_too_light() {
    for kind in ["sweep", "search", "windows"] {
        assert_refused(kind, "less than the", |argument| {
            shift(&mut argument["weighting"]["scale"], 100_000)
        });
    }
}

#[test]
fn a_scan_that_is_no_order_of_the_cells() {
    assert_refused("sweep", "35 of the 36 cells", |it| {
        drop(it["order"].as_array_mut().unwrap().pop())
    });
    assert_refused("sweep", "a cell twice", |it| it["order"][1] = it["order"][0].clone());
    assert_refused("sweep", "no cell", |it| it["order"][1] = json!(36));
}

#[test]
fn a_window_that_claims_too_much() {
    assert_refused("windows", "can waste less", |it| {
        shift(&mut it["windows"][0]["waste"], 720_720)
    });
    assert_refused("ahead", "can waste less", |it| {
        shift(&mut it["ahead"][0]["windows"][0]["waste"], 720_720)
    });
}

#[test]
fn a_window_that_is_counted_twice_or_left_out() {
    assert_refused("windows", "share a cell", |it| it["windows"][1] = it["windows"][0].clone());
    assert_refused("windows", "proves only", |it| {
        drop(it["windows"].as_array_mut().unwrap().pop())
    });
}

#[test]
fn a_window_that_names_what_is_not_there() {
    assert_refused("windows", "the weights lack", |it| {
        it["windows"][0]["cliques"] = json!([1_000_000])
    });
    assert_refused("windows", "scans no cell", |it| it["windows"][0]["order"] = json!([0]));
    assert_refused("windows", "out of order", |it| {
        it["windows"][0]["stages"][0]["end"] = json!(9999)
    });
}

#[test]
fn ceilings_that_drop_everything() {
    assert_refused("windows", "can waste less", |it| {
        let stages = it["windows"][0]["stages"].as_array_mut().unwrap();
        stages.iter_mut().for_each(|stage| stage["ceiling"] = json!(0));
    });
}

#[test]
fn waste_that_is_said_to_lie_further_ahead_than_it_does() {
    assert_refused("ahead", "is to lie ahead", |it| shift(&mut it["ahead"][0]["from"], 13));
}

#[test]
fn a_new_argument_under_the_old_version() {
    verify("sweep", |manifest| manifest["polycover_certificate"] = json!(1))
        .ends_with(1)
        .says("format 1");
    verify("sweep", |manifest| manifest["polycover_certificate"] = json!(99))
        .ends_with(1)
        .says("newer");
}

#[test]
fn more_pieces_claimed_to_be_needed() {
    verify("fewest", |manifest| shift(&mut manifest["lower_bound"], 1))
        .ends_with(1)
        .says("its proofs give");
}
