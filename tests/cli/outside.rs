//! Other people's solvers and checkers, on our exports and certificates.

mod optimisers;

use polycover::check::random_problem;
use polycover::generate::{Family, Recipe, generate};
use polycover::{Engine, Goal, Limits, Problem, Settings, input};

use crate::{Desk, Run, records};

/// Writes each problem to `case.txt` in turn, and gives `test` the reference's value.
fn for_each(problems: Vec<Problem>, mut test: impl FnMut(&Desk, Option<u64>)) {
    let (desk, reference) = (Desk::new(), Settings::default().with_engine(Engine::Backtrack));
    for problem in problems {
        let value = polycover::solve(&problem, &reference, &Limits::default()).unwrap().value();
        desk.write("case.txt", &input::write(&[problem]).unwrap().1);
        println!("{}", desk.read("case.txt"));
        test(&desk, value);
    }
}

/// Boards of each family, and small problems with several pieces, values, layers and holes.
fn packings(per_family: usize) -> Vec<Problem> {
    let family = |family| {
        let mut recipe = Recipe::default();
        (recipe.family, recipe.rows, recipe.columns) = (family, 6, 7);
        generate(&recipe, 9, per_family).unwrap()
    };
    let boards = [Family::Obstacles, Family::Planted, Family::Mutilated, Family::Fill].map(family);
    let small = (0..).map(random_problem).filter(|problem| !problem.goal().needs_tiling());
    boards.concat().into_iter().chain(small.take(3 * per_family)).collect()
}

/// Open boards with awkward blocks, whose bounds often take cliques or a refutation.
fn awkward(count: usize) -> Vec<Problem> {
    let mut recipe = Recipe::default();
    (recipe.rows, recipe.columns, recipe.block_cells, recipe.density) = (7, 8, Some(5), 0.03);
    generate(&recipe, 3, count).unwrap()
}

fn tilings(count: usize) -> Vec<Problem> {
    (0..).map(random_problem).filter(|problem| problem.goal() == Goal::Tile).take(count).collect()
}

fn decoded(desk: &Desk, output: &str) -> Option<u64> {
    records(&desk.feed("decode formula --json", output).ends_with(0).out)[0]["value"].as_u64()
}

/// `solve` returns the solver's run and its model.
fn assert_decides(flags: &str, boards: usize, solve: impl Fn(&Desk) -> (Run, String)) {
    let ask = |desk: &Desk, question: String, is_possible: bool| {
        desk.ok(&format!("export case.txt {flags} {question} -o formula"));
        let (run, model) = solve(desk);
        run.ends_with(if is_possible { 10 } else { 20 });
        decoded(desk, &model)
    };
    for_each(packings(boards), |desk, optimum| {
        if let Some(optimum) = optimum {
            assert_eq!(ask(desk, format!("--at-least {optimum}"), true), Some(optimum));
            assert_eq!(ask(desk, format!("--at-least {}", optimum + 1), false), None);
        }
        assert_eq!(ask(desk, String::new(), false), None);
    });
    for_each(tilings(2 * boards), |desk, tiling| {
        assert_eq!(ask(desk, String::new(), tiling.is_some()).is_some(), tiling.is_some());
    });
}

fn cadical(desk: &Desk) -> (Run, String) {
    let run = desk.tool("cadical -q formula");
    let model = run.out.clone();
    (run, model)
}

fn assert_optimises(format: &str, solver: &str) {
    for_each(packings(4), |desk, optimum| {
        desk.ok(&format!("export case.txt --to {format} -o formula"));
        std::fs::copy(desk.path("formula"), desk.path("formula.wcnf")).unwrap();
        assert_eq!(decoded(desk, &desk.tool(solver).out), optimum);
    });
}

#[test]
#[ignore = "needs cadical"]
fn cadical_decides_the_tuned_formula() {
    assert_decides("--to dimacs", 10, cadical);
}

#[test]
#[ignore = "needs cadical"]
fn cadical_decides_the_plain_formula() {
    assert_decides("--to dimacs --plain", 10, cadical);
}

#[test]
#[ignore = "needs cadical"]
fn cadical_decides_the_cubes() {
    assert_decides("--to icnf", 4, cadical);
}

#[test]
#[ignore = "needs minisat"]
fn minisat_decides_the_formula() {
    assert_decides("--to dimacs", 4, |desk| {
        (desk.tool("minisat formula result"), desk.read("result"))
    });
}

#[test]
#[ignore = "needs clasp"]
fn clasp_optimises_opb_and_the_old_wcnf() {
    assert_optimises("opb", "clasp formula");
    assert_optimises("wcnf-old", "clasp formula");
}

#[test]
#[ignore = "needs rc2.py from python-sat"]
fn rc2_optimises_wcnf() {
    assert_optimises("wcnf", "rc2.py -vv -a formula.wcnf");
    assert_optimises("wcnf", "rc2.py -vv -a --vnew formula.wcnf");
}

#[test]
#[ignore = "needs python3 with highspy"]
fn highs_optimises_lp() {
    let script = "import highspy\nh = highspy.Highs()\nh.silent()\n\
        assert h.readModel('formula.lp') == highspy.HighsStatus.kOk\nh.run()\n\
        print(h.getModelStatus().name, round(h.getObjectiveValue(), 0) + 0.0)";
    for_each(packings(4), |desk, optimum| {
        desk.ok("export case.txt --to lp -o formula.lp");
        desk.write("peer.py", script);
        let expected =
            optimum.map_or("kInfeasible".into(), |value| format!("kOptimal {value}.0\n"));
        desk.tool("python3 peer.py").ends_with(0).says(&expected);
    });
}

#[test]
#[ignore = "needs cadical and minisat"]
fn outside_solvers_as_back_ends_agree_with_the_reference() {
    let line = "check --random 100 --engine backtrack --solver cadical --solver minisat";
    assert_eq!(Desk::new().ok(line), "100 agree, 0 disagree, 0 inconclusive\n");
}

#[test]
#[ignore = "needs veripb"]
fn veripb_accepts_the_weight_arguments() {
    let (mut uneven, mut with_cliques, mut impossible) = (0, 0, 0);
    for_each([packings(12), awkward(60), tilings(40)].concat(), |desk, optimum| {
        desk.clear("proof");
        desk.ok("solve case.txt --certificate proof");
        if !desk.path("proof/case-1/bound.pbp").exists() {
            return;
        }
        let run = desk.tool("veripb proof/case-1/problem.opb proof/case-1/bound.pbp").ends_with(0);
        run.says(&match optimum.map(|value| -(value as i64)) {
            Some(cost) => format!("s VERIFIED BOUNDS {cost} <= obj <= {cost}"),
            None => "s VERIFIED".into(),
        });
        let weighting =
            &records(&desk.read("proof/case-1/manifest.json"))[0]["regions"][0]["weights"];
        let weights = weighting["weights"].as_array().map_or(&[][..], Vec::as_slice);
        uneven += usize::from(weights.windows(2).any(|pair| pair[0] != pair[1]));
        with_cliques += usize::from(weighting["cliques"].is_array());
        impossible += usize::from(optimum.is_none());
    });
    assert!(
        uneven >= 10 && with_cliques >= 2 && impossible >= 5,
        "{uneven} {with_cliques} {impossible}"
    );
}

#[test]
#[ignore = "needs rate and cadical"]
fn rate_accepts_the_refutations() {
    let desk = Desk::with_stored("certificate-1");
    let problems = [
        "refutation.txt",
        "--board 7x8 --piece P5",
        "--board 7x8 --piece L5",
        "--board 8x8 --piece Y5",
        "colours.txt",
        "--board 6x6 --piece T4 --goal tile",
        "--board 7x7 --piece T4",
        "--board 10x10 --piece T4",
        "--board 5x9 --piece Y5 --moves flip --goal tile",
        "--board 3x9 --piece L3 --goal tile",
        "--board 6x6 --piece L4 --goal tile",
    ];
    let mut checked = 0;
    for (problem, solver) in
        problems.iter().flat_map(|p| [(p, "--engine sat"), (p, "--solver cadical")])
    {
        desk.clear("proof");
        desk.ok(&format!("solve {problem} {solver} --certificate proof"));
        desk.ok(&format!("verify {problem} proof"));
        for name in desk.names_in("proof/case-1") {
            if let Some(region) = name.strip_suffix(".drat") {
                let files = format!("proof/case-1/{region}.cnf proof/case-1/{name}");
                desk.tool(&format!("rate {files}")).ends_with(0).says("s VERIFIED");
                checked += 1;
            }
        }
    }
    assert!(checked >= 10, "only {checked} refutations");
}

#[test]
#[ignore = "needs cbc"]
fn cbc_loads_long_legends_and_optimises() {
    let desk = Desk::new();
    desk.ok("export --board 170x170 --piece T4 --to lp -o large.lp");
    desk.tool("cbc large.lp -export large.mps -quit").ends_with(0);
    // CBC numbers the 4 * 168 * 169 placements from 0.
    assert!(desk.read("large.mps").contains("C0113567"));
    desk.ok("export --board 6x6 --piece T4 --to lp -o small.lp");
    desk.tool("cbc small.lp -solve -solution best -quit").ends_with(0);
    let best = desk.read("best").replace("value -", "value ");
    assert!(best.starts_with("Optimal - objective value 8.0"), "{best}");
}

#[test]
#[ignore = "needs cadical"]
fn cadical_solves_shares_that_outnumber_the_cubes() {
    let desk = Desk::new();
    let value = |share| {
        let flags = format!("--at-least 1 --to icnf --shard {share}/4");
        desk.ok(&format!("export --board 2x1 --piece I2 {flags} -o formula"));
        decoded(&desk, &cadical(&desk).1)
    };
    assert_eq!([1, 2, 3, 4].map(value), [Some(1), None, None, None]);
}

#[test]
#[ignore = "needs cadical"]
fn cadical_out_of_conflicts_is_unknown() {
    let (desk, problem) = (Desk::new(), "--board 10x10 --piece T4 --goal tile --plain");
    desk.ok(&format!("export {problem} -o formula"));
    desk.feed("decode formula", &desk.tool("cadical -c 0 formula").out).ends_with(3);
    desk.run(&format!("solve {problem} --solver 'cadical -c 0'")).ends_with(3).says("unknown");
}

#[test]
#[ignore = "needs python3 with python-sat"]
fn the_pysat_example_agrees_with_the_reference() {
    let written = [
        r#"{"board": "5x5", "pieces": ["T4"], "copies": "any", "goal": "pack"}"#,
        r#"{"board": "3x4", "pieces": ["L3", "I3"], "copies": 2, "goal": "tile"}"#,
        "a b | x\na x:red\nb x:blue\nb x\nb x:red\n",
        "a b | x\na x:red\nb x:blue\nb x\n",
    ];
    let written = written.map(|text| input::read(text.as_bytes(), None).unwrap().cases).concat();
    for_each([written, packings(1), tilings(4)].concat(), |desk, expected| {
        desk.ok("export case.txt --to json -o model.json");
        let run = desk.tool("python3 examples/pysat_model.py model.json --json").ends_with(0);
        assert_eq!(records(&run.out)[0]["value"].as_u64(), expected);
    });
}
