//! `verify` against certificates that were tampered with, and what `solve` says as it writes them.

mod statements;
mod values;

use serde_json::Value;

use crate::{Desk, records};

/// Stored certificates, so that their arguments stay the same whatever the engines find.
const WEIGHED: &str = "weights.txt weights";
const REFUTED: &str = "refutation.txt refutation";
const CLIQUED: &str = "cliques.txt cliques";

fn desk() -> Desk {
    Desk::with_stored("certificate-1")
}

fn edit_manifest(desk: &Desk, certificate: &str, edit: impl FnOnce(&mut Value)) {
    let name = format!("{}/case-1/manifest.json", certificate.split_once(' ').unwrap().1);
    let mut manifest = serde_json::from_str(&desk.read(&name)).unwrap();
    edit(&mut manifest);
    desk.write(&name, &manifest.to_string());
}

#[track_caller]
fn assert_refused(desk: &Desk, certificate: &str, cause: &str) {
    desk.run(&format!("verify {certificate}")).ends_with(1).says(cause);
}

#[track_caller]
fn assert_edit_refused(certificate: &str, cause: &str, edit: impl FnOnce(&mut Value)) {
    let desk = desk();
    edit_manifest(&desk, certificate, edit);
    assert_refused(&desk, certificate, cause);
}

#[track_caller]
fn assert_file_edit_refused(extension: &str, cause: &str, edit: impl FnOnce(String) -> String) {
    let (desk, name) = (desk(), format!("refutation/case-1/region-1.{extension}"));
    desk.write(&name, &edit(desk.read(&name)));
    assert_refused(&desk, REFUTED, cause);
}

fn shift(number: &mut Value, by: i64) {
    *number = (number.as_i64().unwrap() + by).into();
}

#[test]
fn a_lowered_weight() {
    assert_edit_refused(WEIGHED, "less than the", |manifest| {
        let weights = manifest["regions"][0]["weights"]["weights"].as_array_mut().unwrap();
        shift(weights.iter_mut().max_by_key(|weight| weight.as_i64()).unwrap(), -1);
    });
}

#[test]
fn a_light_option_goes_by_its_name() {
    let desk = Desk::new();
    desk.write("named.txt", "Ada: mon tue\nBob: tue wed\n");
    desk.ok("solve named.txt --certificate own");
    edit_manifest(&desk, "named.txt own", |manifest| {
        manifest["regions"][0]["weights"]["weights"] = vec![0; 3].into();
    });
    assert_refused(&desk, "named.txt own", "option Ada weighs 0");
}

#[test]
fn a_table_s_piece_with_the_greatest_index() {
    assert_edit_refused("holes.txt holes", "but its name is", |manifest| {
        manifest["pieces"][0]["piece"] = usize::MAX.into();
    });
}

#[test]
fn a_false_clique() {
    assert_edit_refused(CLIQUED, "do not overlap", |manifest| {
        let clique = &mut manifest["regions"][0]["weights"]["cliques"][0];
        clique["placements"] = Vec::from_iter(0..30).into();
    });
}

#[test]
fn a_placement_dropped_from_the_packing() {
    assert_edit_refused(WEIGHED, "but its packing has", |manifest| {
        manifest["pieces"].as_array_mut().unwrap().pop();
    });
}

#[test]
fn a_placement_dropped_from_the_formula() {
    assert_file_edit_refused("cnf", "not this region's formula", |formula| {
        let keeps = |line: &&str| !line.split(' ').any(|word| word == "-1");
        formula.lines().filter(keeps).map(|line| line.to_string() + "\n").collect()
    });
}

#[test]
fn an_added_clause() {
    assert_file_edit_refused("cnf", "added clause", |formula| formula + "-1 0\n");
}

#[test]
fn a_cut_off_proof() {
    assert_file_edit_refused("drat", "ends", |proof| {
        proof.split_inclusive('\n').take(proof.lines().count() / 2).collect()
    });
    assert_file_edit_refused("drat", "ends", |_| String::new());
}

#[test]
fn a_proof_step_that_does_not_follow() {
    assert_file_edit_refused("drat", "does not follow", |_| "0\n".into());
}

#[test]
fn an_inflated_claim() {
    assert_edit_refused(WEIGHED, "but its packing has", |manifest| {
        shift(&mut manifest["value"], 1)
    });
    for certificate in [WEIGHED, REFUTED] {
        let worse_packing = |manifest: &mut Value| {
            manifest["pieces"].as_array_mut().unwrap().pop();
            shift(&mut manifest["value"], -1);
            shift(&mut manifest["upper_bound"], -1);
        };
        assert_edit_refused(certificate, "but its proofs give", worse_packing);
        assert_edit_refused(certificate, "but proves only", |manifest| {
            worse_packing(manifest);
            shift(&mut manifest["regions"][0]["bound"], -1);
        });
        assert_edit_refused(certificate, "but its proofs give", |manifest| {
            manifest["regions"] = Value::Array(Vec::new());
        });
    }
    assert_edit_refused(REFUTED, "not this region's formula", |manifest| {
        shift(&mut manifest["regions"][0]["refutation"]["target"], -1);
    });
}

#[test]
fn a_missing_case() {
    let desk = Desk::new();
    desk.ok("solve examples/boards.txt --certificate proofs");
    desk.ok("verify examples/boards.txt proofs");
    std::fs::remove_dir_all(desk.path("proofs/case-3")).unwrap();
    let run = desk.run("verify examples/boards.txt proofs --json").ends_with(1).says("is missing");
    let verified = records(&run.out).into_iter().map(|record| record["verified"].clone());
    assert_eq!(Vec::from_iter(verified), [true, true, false, true]);
}

#[test]
fn a_certificate_for_another_board() {
    assert_refused(&desk(), "refutation.txt weights", "for another problem");
    // Even with its problem swapped, the packing fits but the proof does not.
    let desk = desk();
    desk.write("open.txt", &desk.read("refutation.txt").replacen('#', ".", 1));
    edit_manifest(&desk, REFUTED, |manifest| manifest["problem"] = desk.read("open.txt").into());
    assert_refused(&desk, "open.txt refutation", "region 1");
}

#[test]
fn a_problem_that_is_only_leniently_equal() {
    let edits: [fn(&str) -> String; 4] = [
        |text| format!("A title\n{text}"),
        |text| format!("// A comment\n{text}"),
        |text| text.replace('\n', "\r\n"),
        |text| text.trim_end().into(),
    ];
    for edit in edits {
        let desk = desk();
        // The user's own file may be that loose.
        desk.write("weights.txt", &edit(&desk.read("weights.txt")));
        desk.ok(&format!("verify {WEIGHED}"));
        edit_manifest(&desk, WEIGHED, |manifest| {
            manifest["problem"] = edit(manifest["problem"].as_str().unwrap()).into();
        });
        assert_refused(&desk, WEIGHED, "in the canonical form");
    }
}

#[test]
fn a_flag_may_stand_between_the_file_and_the_folder() {
    desk().ok("verify weights.txt --goal pack weights");
    desk().run("verify").ends_with(2).says("name the folder");
}

#[test]
fn a_later_version() {
    assert_edit_refused(WEIGHED, "newer", |manifest| manifest["polycover_certificate"] = 99.into());
}

#[test]
fn a_stopped_run_certifies_the_bound_that_it_reached() {
    let (desk, board) = (Desk::new(), "--board 40x40 --piece F5");
    desk.run(&format!("solve {board} --time-limit 1 --certificate proof")).ends_with(3);
    let audit = &records(&desk.ok(&format!("verify {board} proof --json")))[0];
    assert_eq!(audit["status"], "feasible");
    assert!(audit["upper_bound"].as_u64().unwrap() <= 40 * 40 / 5);
}

#[test]
fn a_range_is_valid_but_not_final() {
    let desk = desk();
    desk.ok(&format!("verify {WEIGHED} --final"));
    desk.ok("verify no-tiling.txt no-tiling --final");
    edit_manifest(&desk, WEIGHED, |manifest| {
        manifest["pieces"].as_array_mut().unwrap().pop();
        (manifest["value"], manifest["status"]) = (7.into(), "feasible".into());
    });
    desk.ok(&format!("verify {WEIGHED}"));
    desk.run(&format!("verify {WEIGHED} --final")).ends_with(3).says("7..8").says("not final");
    desk.run("verify refutation.txt weights --final").ends_with(1);
}

#[test]
fn extreme_numbers_in_a_manifest() {
    for extreme in [i64::MIN, i64::MAX] {
        assert_edit_refused(WEIGHED, "region 1", |manifest| {
            let weighting = &mut manifest["regions"][0]["weights"];
            (weighting["scale"], weighting["weights"]) =
                (i64::MAX.into(), vec![extreme; 36].into());
        });
        assert_edit_refused(REFUTED, "region 1", |manifest| {
            manifest["regions"][0]["refutation"]["target"] = extreme.into();
        });
    }
}

#[test]
fn too_many_placements_are_refused_before_they_are_listed() {
    let desk = desk();
    desk.write(
        "huge.toml",
        "version = 1\ngoal = \"pack\"\nmoves = \"rotate\"\nboard = \"4000x4000\"\n\n\
         [[pieces]]\nname = \"T\"\nshape = \"###/.#.\"\ncopies = \"any\"\n",
    );
    edit_manifest(&desk, WEIGHED, |manifest| {
        manifest["problem"] = desk.read("huge.toml").into();
        (manifest["pieces"], manifest["value"]) = (Value::Null, Value::Null);
    });
    desk.run("verify huge.toml weights")
        .ends_with(3)
        .says("NOT VERIFIED")
        .says("more than 200000000 cells");
}

#[test]
fn no_other_problem_s_certificate_is_replaced() {
    let desk = desk();
    let before = desk.read("weights/case-1/manifest.json");
    for problem in
        ["holes.txt", "examples/boards.txt", "--board 2x2 --piece I2 --symmetric half-turn"]
    {
        let run = desk.run(&format!("solve {problem} --certificate weights"));
        assert_eq!(run.ends_with(2).says("holds another problem's certificate").out, "");
    }
    assert_eq!(desk.names_in("weights"), ["case-1"]);
    assert_eq!(desk.read("weights/case-1/manifest.json"), before);
    edit_manifest(&desk, WEIGHED, |manifest| manifest["polycover_certificate"] = 99.into());
    desk.run("solve weights.txt --certificate weights").ends_with(2).says("a newer polycover");
}

/// The stored certificate proves 8. Without its packing it still has the bound, which a run that
/// finds only a packing lacks.
#[test]
fn a_weaker_run_destroys_no_proof() {
    let desk = desk();
    let files = || (desk.names_in("weights/case-1"), desk.read("weights/case-1/manifest.json"));
    let whole = files();
    desk.run("solve weights.txt --time-limit 0 --certificate weights");
    assert_eq!(files(), whole);
    edit_manifest(&desk, WEIGHED, |manifest| {
        (manifest["pieces"], manifest["value"]) = (Value::Null, Value::Null);
        manifest["status"] = "unknown".into();
    });
    let bound = files();
    desk.run("solve weights.txt --symmetric half-turn --certificate weights").says("is kept");
    assert_eq!(files(), bound);
    desk.ok("solve weights.txt --certificate weights");
    desk.ok(&format!("verify {WEIGHED} --final"));
}

/// Certifies the problem with that solver, and returns the manifest's notes.
fn notes_with(desk: &Desk, problem: &str, solver: &str) -> Value {
    let line = format!("solve {problem} --certificate own --solver '{solver}'");
    let run = desk.run(&line).ends_with(0);
    desk.ok(&format!("verify {problem} own --final"));
    let notes = records(&desk.read("own/case-1/manifest.json"))[0]["notes"].clone();
    assert_eq!(run.err.contains("set aside"), !notes.is_null(), "{}", run.err);
    notes
}

#[cfg(unix)]
#[test]
fn a_proof_that_is_set_aside_is_noted() {
    let desk = desk();
    for (script, why) in [
        ("echo junk >$2", "`junk` is no literal"),
        ("echo 0 >$2", "step 1 of the refutation: it does not follow"),
        (":", "it wrote none"),
    ] {
        desk.write("solver.sh", &format!("{script}; echo s UNSATISFIABLE"));
        let notes = notes_with(&desk, "colours.txt", "sh solver.sh {} {proof}");
        assert!(notes[0].as_str().unwrap().contains(why), "{notes}");
    }
}

#[test]
fn a_proof_may_define_variables() {
    let (desk, name) = (desk(), "refutation/case-1/region-1.drat");
    let (proof, definition) = (desk.read(name), "9000 -1 -2 0\n-9000 1 0\n-9000 2 0\n");
    desk.write(name, &format!("{definition}{proof}"));
    desk.ok(&format!("verify {REFUTED} --final"));
    desk.write(name, &format!("9000 0\n-9000 0\n{proof}"));
    assert_refused(&desk, REFUTED, "step 2 of the refutation");
}

#[test]
#[ignore = "needs cadical"]
fn a_solver_s_own_proof_is_kept_in_text_and_in_binary() {
    let desk = desk();
    for (solver, is_binary) in [("cadical", true), ("cadical --no-binary", false)] {
        assert_eq!(notes_with(&desk, "refutation.txt", solver), Value::Null);
        let proof = std::fs::read(desk.path("own/case-1/region-1.drat")).unwrap();
        assert_eq!(proof.contains(&0), is_binary);
    }
}

#[cfg(unix)]
#[test]
fn a_full_disk_leaves_the_earlier_certificate_whole() {
    let desk = desk();
    let before = desk.read("weights/case-1/manifest.json");
    let cramped =
        "sh -c \"trap '' XFSZ; ulimit -f 1; polycover solve weights.txt --certificate weights\"";
    desk.tool(cramped).ends_with(2).says("too large");
    assert_eq!(desk.names_in("weights"), ["case-1"]);
    assert_eq!(desk.read("weights/case-1/manifest.json"), before);
    desk.ok(&format!("verify {WEIGHED}"));
}

#[test]
fn a_stopped_rerun_keeps_the_finished_certificate() {
    let desk = desk();
    let rerun = desk.run("solve refutation.txt --certificate refutation --time-limit 0");
    rerun.ends_with(3).says("is kept");
    desk.run(&format!("verify {REFUTED}")).ends_with(0).says("8 is optimal");
}

#[test]
fn values_far_apart_are_certified() {
    let desk = Desk::new();
    let pieces = r#"[{"shape": "O4", "copies": "..1", "value": 1000000}, {"shape": "L4"}]"#;
    let puzzle = format!(r#"{{"board":"6x6","goal":"value","copies":"any","pieces":{pieces}}}"#);
    desk.write("uneven.json", &puzzle);
    let value = desk.ok("solve uneven.json --engine backtrack");
    desk.ok("solve uneven.json --certificate proof");
    desk.run("verify uneven.json proof").ends_with(0).says(&format!("{} is optimal", value.trim()));
}

#[cfg(unix)]
#[test]
fn a_solver_s_false_refutation_is_exposed() {
    let desk = Desk::new();
    desk.write("liar.sh", "echo s UNSATISFIABLE");
    let line = "solve --board 4x4 --piece T4 --goal tile --no-cross-check --solver 'sh liar.sh'";
    desk.run(line).ends_with(0).says("is its word");
    desk.run(&format!("{line} --certificate proof")).ends_with(1).says("there is a solution");
}
