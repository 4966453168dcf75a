//! The JSON model, and formulas to which a user has added.

use polycover::export::{Export, Reply, Request, Target};
use polycover::{Limits, Matrix};
use serde_json::{Value, json};

use super::exported;
use crate::{Desk, records};

fn model(desk: &Desk, problem: &str) -> Value {
    desk.ok(&format!("export {problem} --to json -o model.json"));
    serde_json::from_str(&desk.read("model.json")).unwrap()
}

#[test]
fn options_are_the_variables_of_the_other_exports() {
    let desk = Desk::new();
    for problem in ["--board 3x5 --piece L3 --piece I2", "--board 4x3 --piece T4 --with dominance"]
    {
        let model = model(&desk, problem);
        let formula = desk.ok(&format!("export {problem} --at-least 1"));
        let legend = formula.lines().filter_map(|line| line.strip_prefix("c placement "));
        let options = model["options"].as_array().unwrap().iter().zip(1..);
        let listed =
            options.map(|(it, at)| json!([at, it["piece"], it["piece_name"], it["cells"]]));
        assert_eq!(Vec::from_iter(listed), Vec::from_iter(legend.flat_map(records)));
    }
}

#[test]
fn a_matrix_keeps_its_names_and_colours() {
    let desk = Desk::new();
    desk.write("m.dlx", "1:2|t a | x s\nt x:red\na s x\n");
    let model = model(&desk, "m.dlx");
    let items = model["items"].as_array().unwrap().iter().map(|it| it["name"].as_str().unwrap());
    assert_eq!(Vec::from_iter(items), ["a", "s", "option 1", "t"]);
    let options = model["options"].as_array().unwrap().iter();
    assert_eq!(
        Value::from_iter(options.map(|it| json!([it["piece"], it["items"], it["colours"]]))),
        json!([[1, [0, 1], {"x": "option 2"}], [0, [2, 3], {"x": "red"}]])
    );
}

#[test]
fn a_model_is_decoded_past_the_user_s_variables() {
    let desk = exported("--to json --at-least optimum");
    for output in ["s SATISFIABLE\nv 1 -2 3 -4 900 0\n", "v 10110\n", "v 101\nv 01\n"] {
        assert_eq!(desk.feed("decode formula", output).ends_with(0).says("extended").out, "2\n");
    }
    desk.feed("decode formula", "v 1 2 7 0\n").ends_with(1).says("covered twice");
    desk.feed("decode formula", "v 2 7 0\n").ends_with(1).says("reaches 1, not 2");
    desk.feed("decode formula", "UNSAT\n").ends_with(0).says("extended");
    desk.write("formula", desk.read("formula").trim_end().trim_end_matches('}'));
    desk.feed("decode formula", "UNSAT\n").ends_with(2);
}

/// Each addition forbids the first placement, through a new variable.
#[test]
fn added_constraints_are_checked_and_prove_nothing() {
    for (format, added) in [
        ("dimacs", "-1\n 40 0 -40 0\n"),
        ("icnf", "-1 40 0\nc placement one is out\n-40 0\n"),
        ("wcnf", "h -1\n40 0\nh -40 0\n5 2 0\n"),
        ("wcnf-old", "4 -1 40 0\n4 -40 0\n"),
        ("opb", "+1 ~x1\n+1 x40 >= 1 ;\n+1 x40 = 0;\n"),
    ] {
        let desk = exported(&format!("--to {format} --at-least 1"));
        let whole = desk.read("formula");
        desk.feed("decode formula", "UNSAT\n").ends_with(1);
        desk.write("formula", &format!("{whole}{added}"));
        desk.feed("decode formula", "v 1 -40 0\n").ends_with(1).says("does not satisfy");
        let run = desk.feed("decode formula", "s OPTIMUM FOUND\nv 2 -40 0\n").ends_with(0);
        assert_eq!(run.says("was extended").out, "1..2\n");
        let run = desk.feed("decode formula --json", "UNSAT\n").ends_with(0);
        assert_eq!(records(&run.out)[0]["status"], "unknown");

        for cut in [whole.trim_end().rfind('\n').unwrap() + 1, whole.len() - 2] {
            desk.write("formula", &whole[..cut]);
            desk.feed("decode formula", "v 2 0\n").ends_with(2).says("cut off");
        }
    }
}

#[test]
fn an_updated_count_does_not_hide_the_additions() {
    let (new, old) = (exported("--at-least 1"), Desk::with_stored("export-1"));
    for (desk, name) in [(&new, "formula"), (&old, "dimacs")] {
        desk.feed(&format!("decode {name}"), "UNSAT\n").ends_with(1);
        let formula = desk.read(name);
        let line = formula.lines().find(|line| line.starts_with("p cnf")).unwrap();
        let (start, count) = line.rsplit_once(' ').unwrap();
        let longer = format!("{start} {}\n1 0\n-1 0", count.parse::<u32>().unwrap() + 2);
        desk.write(name, &formula.replace(line, &longer));
        desk.feed(&format!("decode {name}"), "UNSAT\n").ends_with(0).says("was extended");
    }
}

#[test]
fn the_floor_may_be_named_by_the_optimum() {
    for format in ["dimacs", "opb", "dlx"] {
        for (floor, value) in [("optimum", 2), ("optimum+1", 3)] {
            let formula = exported(&format!("--to {format} --at-least {floor}")).read("formula");
            assert!(formula.contains(&format!(" at-least {value}\n")));
        }
    }
    let run = Desk::new().run("export --board 2x2 --piece I2 --goal tile --at-least optimum");
    run.ends_with(2).says("--at-least needs a goal to maximise, such as --goal pack");
}

#[test]
fn a_matrix_s_values_reach_the_file_and_come_back() {
    let mut matrix = Matrix::new();
    matrix.add_primary("a", 0..=1).unwrap();
    for value in [3, 5] {
        let option = matrix.add_option([("a", None)]).unwrap();
        matrix.set_value(option, value).unwrap();
    }
    let (problem, limits) = (matrix.into(), Limits::default());
    for (target, worth) in
        [(Target::Wcnf, "\n5 2 0"), (Target::Opb, "-5 x2"), (Target::Json, "\"value\":5")]
    {
        let mut bytes = Vec::new();
        Export::new(&problem, &Request::new(target), &limits).unwrap().write(&mut bytes).unwrap();
        let text = String::from_utf8(bytes).unwrap();
        assert!(text.contains(worth), "{text}");
        let reply = Reply::read(&text, "v -1 2 0\n".as_bytes()).unwrap();
        let decoded = reply.decode(&limits, None).unwrap();
        assert_eq!((decoded.solution.value(), decoded.extended), (Some(5), target == Target::Json));
    }
    assert!(Export::new(&problem, &Request::new(Target::Dlx), &limits).is_err());
}
