//! Placed pieces, regions, pieces that may not touch and the fewest pieces: known values, and seeded
//! puzzles of every grid on which all engines must match the reference.

use std::collections::BTreeSet;
use std::ops::ControlFlow;

use polycover::check::random_settings;
use polycover::export::{Export, Reply, Request, Target};
use polycover::generate::{ruled_puzzle, shrink};
use polycover::{
    Apart, Board, Cell, Copies, Distinct, Engine, Goal, Grid, Limits, Model, Moves, Piece,
    Placement, Problem, Puzzle, Settings, Shape, Status, certificate, input, verify_answer,
};

use crate::{count, engine, read, solve};

const ENGINES: [Engine; 4] = [Engine::Auto, Engine::Sat, Engine::Frontier, Engine::Dlx];

fn with(size: &str, piece: &str) -> Puzzle {
    Puzzle::new(input::board(size).unwrap(), input::pieces(&[piece.into()]).unwrap()).unwrap()
}

fn at(piece: usize, cells: &[(i32, i32)]) -> Placement {
    Placement::new(piece, cells.iter().map(|&(row, column)| Cell::flat(row, column)).collect())
}

fn smaller_squares(side: usize) -> Problem {
    let square = |side| {
        let cells = Board::rectangle(side, side).unwrap().cells();
        Piece::new(format!("{side}"), Shape::new(cells).unwrap())
    };
    let pieces = (1..side).map(square).collect();
    Puzzle::new(Board::rectangle(side, side).unwrap(), pieces)
        .unwrap()
        .with_goal(Goal::Fewest)
        .into()
}

fn shown(problem: &Problem) -> String {
    serde_json::to_string(problem).unwrap()
}

/// Any tiling is as good as another.
fn outcome(problem: &Problem, settings: &Settings) -> (Status, Option<u64>) {
    let solved = polycover::solve(problem, settings, &Limits::default());
    let solution = solved.unwrap_or_else(|error| panic!("{error}\n{}", shown(problem)));
    assert_eq!(solution.value(), solution.bound());
    (solution.status, solution.value().filter(|_| problem.goal() != Goal::Tile))
}

fn listed(problem: &Problem, distinct: Distinct, settings: &Settings) -> BTreeSet<Vec<Placement>> {
    let mut all = BTreeSet::new();
    let keep = |answer: polycover::Verified| {
        assert!(all.insert(answer.placements().to_vec()), "{}", shown(problem));
        ControlFlow::Continue(())
    };
    polycover::list(problem, distinct, settings, &Limits::default(), keep).unwrap();
    all
}

/// By CP-SAT.
#[test]
fn t_tetrominoes_that_do_not_touch() {
    for (apart, most) in [(Apart::Edges, 5), (Apart::Corners, 4)] {
        let problem = with("6x6", "T4").with_apart(apart).into();
        for chosen in ENGINES.into_iter().chain([Engine::Backtrack]) {
            assert_eq!(outcome(&problem, &engine(chosen)), (Status::Optimal, Some(most)));
        }
    }
}

/// Mrs. Perkins's quilt, OEIS A005670; also by CP-SAT.
#[test]
fn the_fewest_smaller_squares() {
    for (side, fewest) in [(7, 9), (13, 11)] {
        let problem = smaller_squares(side);
        for chosen in [Engine::Auto, Engine::Backtrack] {
            let solution = solve(&problem, &engine(chosen));
            assert_eq!((solution.status, solution.value()), (Status::Optimal, Some(fewest)));
            assert_eq!((solution.lower_bound, solution.upper_bound), (Some(fewest), None));
        }
    }
}

/// A 2xN strip has Fibonacci's number F(N + 1) of tilings.
#[test]
fn placed_pieces_are_in_every_answer_and_count_as_copies() {
    let upright = at(0, &[(0, 3), (1, 3)]);
    let strip =
        with("2x8", "domino").with_goal(Goal::Tile).with_placed(vec![upright.clone()]).unwrap();
    let limited = |most| {
        let piece = strip.pieces()[0].clone().with_copies(Copies::at_most(most));
        strip.clone().with_pieces(vec![piece]).unwrap().into()
    };
    for chosen in [Engine::Auto, Engine::Sat, Engine::Dlx, Engine::Backtrack] {
        let all = listed(&limited(8), Distinct::All, &engine(chosen));
        assert_eq!(all.len(), 3 * 5);
        assert!(all.iter().all(|answer| answer.contains(&upright)));
        assert_eq!(count(&limited(7), Distinct::All, &engine(chosen)), "0");
    }
}

#[test]
fn what_cannot_be_placed_or_named_is_refused() {
    let once = input::pieces(&["S4".into()]).unwrap().remove(0).with_copies(Copies::exactly(1));
    let puzzle = with("4x4", "S4").with_pieces(vec![once]).unwrap();
    let s = |down: i32| at(0, &[(down, 1), (down, 2), (down + 1, 0), (down + 1, 1)]);
    let named = puzzle.clone().with_names([("May".into(), Cell::flat(0, 1))]).unwrap();
    let placing = |placed: &[Placement]| puzzle.clone().with_placed(placed.to_vec());
    assert!(placing(&[s(0)]).is_ok());
    for (result, cause) in [
        (placing(&[at(0, &[(0, 0), (0, 1), (1, 1), (1, 2)])]), "does not have its shape"),
        (placing(&[s(0), s(1)]), "overlap at cell [1, 1]"),
        (placing(&[s(0), s(2)]), "one copy more than the 1 allowed"),
        (placing(&[s(3)]), "outside the board"),
        (placing(&[at(0, &[(i32::MIN, i32::MAX)])]), "outside the board"),
        (placing(&[at(1, &[(0, 0)])]), "no such piece"),
        (placing(&[at(0, &[])]), "on no cell"),
        (named.clone().leaving_open(&["Mai"]), "did you mean `May`?"),
        (named.clone().with_names([("May".into(), Cell::flat(1, 1))]), "two cells are named"),
        (named.with_placed(vec![s(0)]).unwrap().leaving_open(&["May"]), "left open"),
        (with("2x2x2", "L3").with_grid(Grid::Hex), "is flat"),
        (
            with("2x3", "L3").with_wrap(polycover::Wrap::Both).unwrap().with_grid(Grid::Triangle),
            "even number",
        ),
    ] {
        let error = result.unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn the_verifier_knows_each_rule() {
    let (left, right) = (at(0, &[(0, 0), (0, 1)]), at(0, &[(1, 2), (1, 3)]));
    let plain = with("3x4", "domino");
    let changed = |change: &dyn Fn(Piece) -> Piece| {
        plain.clone().with_pieces(vec![change(plain.pieces()[0].clone())]).unwrap()
    };
    let upright = Shape::new([Cell::flat(0, 0), Cell::flat(1, 0)]).unwrap();
    let check = |puzzle: Puzzle| verify_answer(&puzzle.into(), vec![left.clone(), right.clone()]);
    assert!(check(plain.clone().with_apart(Apart::Edges)).is_ok());
    for (puzzle, cause) in [
        (plain.clone().with_apart(Apart::Corners), "touch at cells [0, 1] and [1, 2]"),
        (plain.clone().with_placed(vec![at(0, &[(2, 0), (2, 1)])]).unwrap(), "is not there"),
        (changed(&|it| it.held_within(left.cells.clone())), "outside the region"),
        (
            changed(&|it| Piece::new(it.name, upright.clone()).with_moves(Moves::Fixed)),
            "no allowed form",
        ),
        (plain.clone().with_goal(Goal::Fewest), "must be covered"),
    ] {
        let error = check(puzzle).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn every_engine_matches_the_reference() {
    for seed in 0..500 {
        let (problem, reference) = (ruled_puzzle(seed).into(), engine(Engine::Backtrack));
        let truth = (outcome(&problem, &reference), count(&problem, Distinct::All, &reference));
        for chosen in ENGINES {
            let settings = random_settings(seed).with_engine(chosen);
            let found = (outcome(&problem, &settings), count(&problem, Distinct::All, &settings));
            assert_eq!(found, truth, "seed {seed}, {chosen}\n{}", shown(&problem));
        }
    }
}

/// A count of classes is by Burnside's lemma, and a list of them by their least members.
#[test]
fn lists_and_classes_match() {
    for seed in 1000..1400 {
        let (problem, settings) = (ruled_puzzle(seed).into(), Settings::default());
        let all = listed(&problem, Distinct::All, &engine(Engine::Backtrack));
        assert_eq!(listed(&problem, Distinct::All, &settings), all, "{}", shown(&problem));
        let leaders = listed(&problem, Distinct::UpToSymmetry, &settings);
        let classes = count(&problem, Distinct::UpToSymmetry, &settings);
        assert_eq!(classes, leaders.len().to_string(), "{}", shown(&problem));
        assert_eq!(leaders.is_empty(), all.is_empty());
    }
}

#[test]
fn every_placement_has_a_pose() {
    for puzzle in (2000..2200).map(ruled_puzzle) {
        for placement in Model::new(puzzle.clone(), &Limits::default()).unwrap().placements() {
            let pose = puzzle.pose(&placement).unwrap();
            assert!(placement.cells.contains(&pose.origin));
            let moves = puzzle.moves_of(&puzzle.pieces()[placement.piece]);
            assert!(moves == Moves::Flip || !pose.is_mirrored);
            assert!(moves != Moves::Fixed || pose.orientation == 0);
        }
    }
}

#[test]
fn every_puzzle_gets_a_certificate_of_the_reference_s_answer() {
    for seed in 3000..3300 {
        let (folder, limits) = (tempfile::tempdir().unwrap(), Limits::default());
        let problem = ruled_puzzle(seed).into();
        let certified =
            certificate::certify(&problem, 1, folder.path(), &engine(Engine::Auto), &limits);
        let certified = certified.unwrap_or_else(|error| panic!("{error}\n{}", shown(&problem)));
        assert_eq!(certified.shortfall, None, "{}", shown(&problem));
        let audit = certificate::verify(&problem, 1, folder.path(), &limits).unwrap();
        let proved = (audit.status, audit.value.filter(|_| problem.goal() != Goal::Tile));
        assert_eq!(audit.upper_bound.or(audit.lower_bound), audit.value);
        assert_eq!(proved, outcome(&problem, &engine(Engine::Backtrack)), "{}", shown(&problem));
    }
}

#[test]
fn exports_have_the_same_solutions_and_decode_them() {
    let export = |problem: &Problem, target| {
        let (mut text, limits) = (Vec::new(), Limits::default());
        let export = Export::new(problem, &Request::new(target), &limits).ok()?;
        export.write(&mut text).ok().map(|()| String::from_utf8(text).unwrap())
    };
    for seed in 4000..4200 {
        let (problem, settings) = (ruled_puzzle(seed).into(), Settings::default());
        match export(&problem, Target::Dlx) {
            None => assert!(matches!(problem.goal(), Goal::Cells | Goal::Value)),
            Some(dlx) => {
                let [theirs, ours] =
                    [&read(&dlx), &problem].map(|it| count(it, Distinct::All, &settings));
                assert_eq!(theirs, ours, "{}", shown(&problem));
            }
        }
        let Some(best) = solve(&problem, &settings).packing else { continue };
        let model = export(&problem, Target::Json).unwrap();
        let options = serde_json::from_str::<serde_json::Value>(&model).unwrap()["options"].take();
        let options: Vec<Placement> = serde_json::from_value(options).unwrap();
        let chosen = options.iter().zip(1..).filter(|(it, _)| best.placements().contains(it));
        let values: String = chosen.map(|(_, variable)| format!("{variable} ")).collect();
        let output = format!("s SATISFIABLE\nv {values}0\n");
        let reply = Reply::read(&model, output.as_bytes()).unwrap();
        let decoded = reply.decode(&Limits::default(), None).unwrap();
        assert_eq!((decoded.problem, decoded.solution.status), (problem, Status::Optimal));
        assert_eq!(decoded.solution.packing, Some(best));
    }
}

#[test]
fn shrinking_drops_the_rules_that_a_failure_does_not_need() {
    let is_odd = |it: &Puzzle| it.grid() == Grid::Triangle && it.wrap().is_some();
    for puzzle in (0..100).map(ruled_puzzle).filter(is_odd) {
        let mut fails = |it: &Problem| matches!(it, Problem::Board(it) if is_odd(it));
        let Problem::Board(least) = shrink(&puzzle.into(), false, &mut fails) else { panic!() };
        assert!(is_odd(&least) && least.apart().is_none() && least.placed().is_empty());
        assert!(least.board().cells().count() <= 2 && least.pieces().len() == 1);
    }
}

#[test]
fn each_rule_changes_the_fingerprint() {
    let plain = with("4x4", "domino");
    let piece = || plain.pieces()[0].clone();
    let puzzles = [
        Ok(plain.clone()),
        Ok(plain.clone().with_apart(Apart::Edges)),
        plain.clone().with_grid(Grid::Hex),
        plain.clone().with_wrap(polycover::Wrap::Rows),
        plain.clone().with_placed(vec![at(0, &[(0, 0), (0, 1)])]),
        plain.clone().with_pieces(vec![piece().with_moves(Moves::Fixed)]),
        plain.clone().with_pieces(vec![piece().held_within([])]),
    ];
    let of = |puzzle: Puzzle| polycover::compare::fingerprint(&puzzle.into());
    assert_eq!(BTreeSet::from(puzzles.map(|puzzle| of(puzzle.unwrap()))).len(), 7);
    assert_eq!(of(plain.clone().with_title("Dominoes")), of(plain));
}
