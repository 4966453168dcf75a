//! Each method of solving alone against the reference, with the certificates of those that prove.

use std::collections::BTreeMap;

use polycover::check::random_problem;
use polycover::{
    Engine, Goal, Limits, Method, Problem, Proof, Settings, Shortcut, Solution, Status, certificate,
};
use serde_json::{Value, json};

use crate::{engine, read, solve, text};

fn only(methods: &[Method]) -> Settings {
    let all = engine(Engine::Auto).with(Shortcut::Greedy, false).with(Shortcut::Colouring, false);
    Method::ALL.iter().fold(all, |all, method| all.with_method(*method, methods.contains(method)))
}

fn outcome(problem: &Problem, solution: &Solution) -> (Status, Option<u64>) {
    (solution.status, solution.value().filter(|_| problem.goal() != Goal::Tile))
}

fn numbers(seed: u64) -> impl FnMut(u64) -> u64 {
    let mut random = oorandom::Rand64::new(seed.into());
    move |bound| random.rand_range(0..bound)
}

/// Items of every kind, some colours, and values that are small or up to a million.
fn valued_matrix(seed: u64, options: u64) -> Problem {
    let mut below = numbers(seed);
    let (items, most) = (options / 3, [3, 50, 1_000_000][below(3) as usize]);
    let ranges = [&["0:1|"][..], &[""], &["", "0:1|", "0:1|", "0:2|", "1:3|"]][below(3) as usize];
    let head =
        (0..items).map(|at| format!("{}i{at} ", ranges[below(ranges.len() as u64) as usize]));
    let mut lines = vec![String::from_iter(head) + "| c"];
    for _ in 0..options {
        let mut own = Vec::from_iter((0..=below(3)).map(|_| format!("i{} ", below(items))));
        own.sort();
        own.dedup();
        own.extend((below(8) == 0).then(|| format!("c:{} ", below(2))));
        lines.push(format!("{}| value {}", own.concat(), 1 + below(most)));
    }
    read(&lines.join("\n"))
}

/// Rectangles with all sorts of limits, stretched by `scale`, perhaps around obstacles.
fn rectangles(seed: u64, scale: u64, goals: &[&str], has_obstacles: bool) -> Problem {
    let mut below = numbers(seed);
    let (rows, columns) = (scale * (3 + below(3)), scale * (3 + below(3)));
    let mut spot = |_| if has_obstacles && below(14) == 0 { '#' } else { '.' };
    let board = Vec::from_iter((0..rows).map(|_| String::from_iter((0..columns).map(&mut spot))));
    let piece = |index: u64| {
        let sides = if index == 0 { [2, 3] } else { [1 + below(3), 1 + below(4)] };
        let copies = ["any", "any", "..2", "1", "1..3"][below(5) as usize];
        let shape = format!("{}x{}", scale * sides[0], scale * sides[1]);
        json!({"name": format!("p{index}"), "shape": shape, "copies": copies, "value": 1 + below(9)})
    };
    let mut pieces = Vec::from_iter((0..4).map(piece));
    let (goal, moves) =
        (goals[below(goals.len() as u64) as usize], ["fixed", "rotate"][below(2) as usize]);
    if goal != "value" {
        pieces.iter_mut().for_each(|piece| drop(piece.as_object_mut().unwrap().remove("value")));
    }
    read(&json!({"board": board, "goal": goal, "moves": moves, "pieces": pieces}).to_string())
}

#[test]
fn no_method_alone_claims_anything_false() {
    let mut finished = BTreeMap::<_, usize>::new();
    for seed in 4000..4250 {
        let problem = random_problem(seed);
        let truth = solve(&problem, &engine(Engine::Backtrack));
        // The strips never end by themselves.
        for &method in
            Method::ALL.iter().filter(|it| ![Method::Strips, Method::Filler].contains(it))
        {
            let found = solve(&problem, &only(&[method]));
            if found.status.is_final() {
                assert_eq!(
                    outcome(&problem, &found),
                    outcome(&problem, &truth),
                    "{method}\n{}",
                    text(&problem)
                );
                *finished.entry(method.name()).or_default() += 1;
            } else if let (Some(bound), Some(best)) = (found.bound(), truth.value()) {
                assert!(
                    problem.goal() == Goal::Tile || !problem.goal().prefers(best, bound),
                    "{method}"
                );
            }
        }
    }
    assert_eq!([finished["sat"], finished["dlx"]], [250; 2]);
}

#[test]
fn the_tree_finds_the_reference_s_optimum_and_certifies_it() {
    let (limits, mut trees) = (Limits::default(), 0);
    for seed in 0..300 {
        let (problem, folder) = (valued_matrix(seed, 24), tempfile::tempdir().unwrap());
        let truth = outcome(&problem, &solve(&problem, &engine(Engine::Backtrack)));
        let certified =
            certificate::certify(&problem, 1, folder.path(), &only(&[Method::Branch]), &limits);
        let found = certified.unwrap().solution;
        assert_eq!(outcome(&problem, &found), truth, "{}", text(&problem));
        let audit = certificate::verify(&problem, 1, folder.path(), &limits).unwrap();
        assert_eq!((audit.status, audit.value), truth, "{}", text(&problem));
        trees += usize::from(found.proof == Proof::Branch);
    }
    assert!(trees > 100, "{trees}");
}

/// Certifies with `method`, and shows `tamper` the argument called `name`, which must be there.
fn is_accepted(problem: &Problem, method: Method, name: &str, tamper: impl Fn(&mut Value)) -> bool {
    let (folder, limits) = (tempfile::tempdir().unwrap(), Limits::default());
    certificate::certify(problem, 1, folder.path(), &only(&[method]), &limits).unwrap();
    let path = folder.path().join("case-1/manifest.json");
    let mut manifest: Value = serde_json::from_slice(&std::fs::read(&path).unwrap()).unwrap();
    tamper(manifest["regions"][0].get_mut(name).unwrap());
    std::fs::write(path, manifest.to_string()).unwrap();
    certificate::verify(problem, 1, folder.path(), &limits).is_ok_and(|it| it.status.is_final())
}

/// An assignment in three dimensions. It has too many options for a short refutation, so its
/// certificate holds a tree.
fn triples() -> Problem {
    let mut below = numbers(1);
    let head = String::from_iter((0..11).map(|at| format!("a{at} b{at} c{at} ")));
    let option =
        |at| format!("\na{} b{} c{} | value {}", at / 121, at / 11 % 11, at % 11, below(1000));
    read(&(head + &String::from_iter((0..1331).map(option))))
}

#[test]
fn a_tree_is_refused_once_it_is_tampered_with() {
    let problem = triples();
    let accepts =
        |tamper: &dyn Fn(&mut Value)| is_accepted(&problem, Method::Branch, "tree", tamper);
    let steps = |change: fn(&mut Vec<Value>)| {
        accepts(&|tree| change(tree["steps"].as_array_mut().unwrap()))
    };
    assert!(steps(|steps| assert!(steps.iter().any(|step| step.get("split").is_some()))));
    assert!(!steps(|steps| drop(steps.pop())));
    assert!(!steps(|steps| steps.push(steps[0].clone())));
    assert!(!steps(
        |steps| steps.last_mut().unwrap()["close"] = json!({"scale": 1, "weights": vec![0; 33]})
    ));
    assert!(!steps(
        |steps| steps.last_mut().unwrap()["close"] = json!({"scale": 0, "weights": [-1]})
    ));
    assert!(!steps(|steps| steps[1] = json!({"split": {"pair": [0, 33]}})));
    assert!(!steps(|steps| steps[1] = json!({"split": {"placement": 1331}})));
    assert!(!accepts(&|tree| tree["target"] = json!(tree["target"].as_i64().unwrap() - 1)));
}

fn langford(pairs: usize) -> Problem {
    let head =
        (1..=pairs).map(|it| format!("d{it} ")).chain((0..2 * pairs).map(|it| format!("s{it} ")));
    let options = |gap: usize| {
        (gap + 1..2 * pairs).map(move |end| format!("\nd{gap} s{} s{end}", end - gap - 1))
    };
    read(&String::from_iter(head.chain((1..=pairs).flat_map(options))))
}

/// Davies (1959): a Langford pairing exists just when the number of pairs is 0 or 3 modulo 4.
#[test]
fn residues_refute_just_the_langford_problems_without_a_solution() {
    for pairs in 3..24 {
        let found = solve(&langford(pairs), &only(&[Method::Residues]));
        assert_eq!(found.status == Status::Infeasible, matches!(pairs % 4, 1 | 2), "{pairs}");
    }
    let accepts =
        |tamper: fn(&mut Value)| is_accepted(&langford(21), Method::Residues, "residues", tamper);
    assert!(accepts(|_| ()));
    assert!(!accepts(|residues| residues["modulus"] = json!(1)));
    assert!(!accepts(|residues| residues["modulus"] = json!(0)));
    assert!(!accepts(|it| it["weights"][0] = json!(it["weights"][0].as_u64().unwrap() + 1)));
}

#[test]
fn the_skyline_agrees_with_the_reference() {
    let mut verdicts = [0; 2];
    for seed in 0..400 {
        let problem = rectangles(seed, 1, &["tile", "fewest"], true);
        let truth = outcome(&problem, &solve(&problem, &engine(Engine::Backtrack)));
        let found = solve(&problem, &only(&[Method::Skyline]));
        if found.status.is_final() {
            assert_eq!(outcome(&problem, &found), truth, "{}", text(&problem));
            verdicts[0] += usize::from(found.engine == "skyline");
            verdicts[1] += usize::from(found.proof == Proof::Search);
        }
    }
    assert!(verdicts.iter().all(|&times| times > 50), "{verdicts:?}");
}

/// Stretching board and boxes alike changes no optimum.
#[test]
fn boxes_at_sums_of_their_sides_lose_nothing() {
    for seed in 0..120 {
        let [small, large] = [1, 6]
            .map(|scale| rectangles(seed, scale, &["tile", "fewest", "pack", "value"], false));
        let truth = outcome(&small, &solve(&small, &engine(Engine::Backtrack)));
        assert_eq!(
            outcome(&large, &solve(&large, &engine(Engine::Auto))),
            truth,
            "{}",
            text(&small)
        );
    }
    // Four parts in a pinwheel leave a hole in the middle, and the rest of the sheet is too narrow.
    let sheet =
        read(r#"{"board": "599x599", "goal": "pack", "copies": "any", "pieces": ["310x205"]}"#);
    assert_eq!(outcome(&sheet, &solve(&sheet, &Settings::default())), (Status::Optimal, Some(4)));
    let crate_ =
        read(r#"{"board": "50x50x50", "goal": "pack", "copies": "any", "pieces": ["20x20x30"]}"#);
    let small = read(r#"{"board": "5x5x5", "goal": "pack", "copies": "any", "pieces": ["2x2x3"]}"#);
    assert_eq!(
        solve(&crate_, &engine(Engine::Auto)).value(),
        solve(&small, &engine(Engine::Sat)).value()
    );
}
