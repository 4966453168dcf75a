//! Symmetric solutions, classes under rotations, floors, varied lists and hints, against the
//! reference's list of all solutions.

mod problems;

use std::collections::BTreeSet;
use std::ops::ControlFlow;

use polycover::check::random_problem;
use polycover::{
    Cancel, Cell, Certainty, Distinct, Engine, Error, Goal, Limits, Moves, Placement, Problem,
    Selection, Settings, Status, Symmetry, Verified,
};

use self::problems::{problems, regular_problem};
use crate::{engine, has_colours, puzzle, read, text};

type Answer = Vec<Placement>;

fn one_thread() -> Limits {
    Limits::default().threads(1)
}

fn listed(selection: Selection, problem: &Problem, by: Engine, varied: bool) -> Vec<Verified> {
    let mut all = Vec::new();
    let visit = |answer| {
        all.push(answer);
        ControlFlow::Continue(())
    };
    let listing = match varied {
        true => selection.list_varied(problem, &engine(by), &one_thread(), visit),
        false => selection.list(problem, &engine(by), &one_thread(), visit),
    };
    assert!(!listing.unwrap_or_else(|e| panic!("{e}, {by}\n{}", text(problem))).was_stopped);
    all
}

fn sorted(all: &[Verified]) -> Vec<Answer> {
    let mut all: Vec<Answer> = all.iter().map(|answer| answer.placements().to_vec()).collect();
    all.sort();
    all
}

fn counted(selection: Selection, problem: &Problem, by: Engine) -> usize {
    let count = selection.count(problem, &engine(by), &one_thread());
    let count = count.unwrap_or_else(|e| panic!("{e}, {by}\n{}", text(problem)));
    assert!(count.is_complete);
    count.to_u64().unwrap() as usize
}

/// Whether all ways to ask for `selection` give the solutions in `truth`.
fn assert_gives(selection: Selection, problem: &Problem, truth: &[Verified]) {
    let context = format!("{selection:?}\n{}", text(problem));
    for by in [Engine::Auto, Engine::Sat, Engine::Dlx, Engine::Frontier] {
        if by == Engine::Frontier && has_colours(problem) || by == Engine::Sat && truth.len() > 30 {
            continue;
        }
        assert_eq!(counted(selection, problem, by), truth.len(), "{by} {context}");
        let found = selection.find(problem, &engine(by), &one_thread()).unwrap();
        assert_eq!(found.is_some(), !truth.is_empty(), "{by} {context}");
        assert!(found.is_none_or(|found| truth.contains(&found)), "{by} {context}");
    }
    for varied in [false, true].into_iter().filter(|&varied| !varied || truth.len() <= 30) {
        let all = listed(selection, problem, Engine::Auto, varied);
        assert_eq!(sorted(&all), sorted(truth), "{varied} {context}");
    }
}

/// Selections that only some problems take.
fn is_refused(selection: Selection, problem: &Problem) -> bool {
    let found = selection.find(problem, &engine(Engine::Backtrack), &one_thread());
    matches!(found, Err(Error::Unsupported(_)))
}

#[test]
fn symmetric_solutions_are_those_that_the_reference_sifts_out() {
    let mut with_some = 0;
    for problem in (0..80).map(regular_problem).chain((0..20).map(random_problem)) {
        for &symmetry in Symmetry::ALL {
            let selection = Selection::default().with_symmetry(symmetry);
            if is_refused(selection, &problem) {
                continue;
            }
            let truth = listed(selection, &problem, Engine::Backtrack, false);
            assert_gives(selection, &problem, &truth);
            with_some += usize::from(!truth.is_empty());
            let solution = selection.solve(&problem, &Settings::default(), &one_thread()).unwrap();
            let status = if truth.is_empty() { Status::Infeasible } else { Status::Optimal };
            assert_eq!((solution.status, solution.symmetry), (status, Some(symmetry)));
        }
    }
    assert!(with_some > 60, "{with_some}");
}

/// An orbit takes several copies at once, and these boards are large enough for the heuristics.
#[test]
fn an_orbit_never_takes_more_copies_than_are_left() {
    let cases = [("7x7", ["L3", "2..7", "P5", "1..11"]), ("8x8", ["I3", "2..7", "L4", "..9"])];
    for (board, [first, of_first, second, of_second]) in cases {
        let problem = read(&format!(
            r#"{{"board": "{board}", "goal": "pack", "moves": "flip", "pieces": [
                {{"shape": "{first}", "copies": "{of_first}"}},
                {{"shape": "{second}", "copies": "{of_second}"}}]}}"#
        ));
        let selection = Selection::default().with_symmetry(Symmetry::HalfTurn);
        let [auto, sweep] = [Engine::Auto, Engine::Frontier].map(|by| {
            let solution = selection.solve(&problem, &engine(by), &one_thread()).unwrap();
            (solution.status, solution.value())
        });
        assert_eq!((auto, auto.0), (sweep, Status::Optimal));
    }
}

#[test]
fn a_floor_gives_the_solutions_that_reach_it() {
    let mut floors = 0;
    for (problem, step) in problems(90).zip(0_u64..) {
        let Some(best) = crate::solve(&problem, &engine(Engine::Backtrack)).value() else {
            continue;
        };
        let is_fewest = problem.goal() == Goal::Fewest;
        let floor = match step % 5 {
            0 => 0,
            by if is_fewest => (best + by).saturating_sub(2),
            by => (best + 2).saturating_sub(by),
        };
        let symmetry = Symmetry::ALL.get(step as usize % 7).copied();
        let selection = Selection::default().with_symmetry(symmetry).with_at_least(floor);
        if is_refused(selection, &problem) {
            continue;
        }
        let everything = selection.with_at_least(if is_fewest { 1000 } else { 0 });
        let is_few =
            polycover::count_up_to(&problem, everything, 300, &engine(Engine::Dlx), &one_thread());
        if is_few.unwrap().is_complete {
            let mut truth = listed(everything, &problem, Engine::Backtrack, false);
            truth.retain(|answer| !problem.goal().prefers(floor, answer.value()));
            assert_gives(selection, &problem, &truth);
            floors += 1;
        }
    }
    assert!(floors > 30, "{floors}");
}

/// The matchings of a square grid are OEIS A028420.
#[test]
fn every_packing_of_dominoes_is_counted() {
    let problem = puzzle("4x4", "##", Moves::Rotate, Goal::Pack);
    let from = |floor| counted(Selection::default().with_at_least(floor), &problem, Engine::Auto);
    assert_eq!([from(0), from(1), from(2), from(8), from(9)], [10012, 10011, 9987, 36, 0]);
    assert_eq!(from(u64::MAX), 0);
}

/// The classes of `answers` on a square of `side`, under its turns and perhaps its mirrors.
fn classes(answers: &[Verified], side: i32, mirrors: bool) -> usize {
    let image = |answer: &Verified, turn: usize| -> BTreeSet<BTreeSet<(i32, i32)>> {
        let moved = |&Cell { row, column, .. }: &Cell| {
            let start = if turn < 4 { (row, column) } else { (column, row) };
            (0..turn % 4).fold(start, |(row, column), _| (column, side - 1 - row))
        };
        answer.placements().iter().map(|piece| piece.cells.iter().map(moved).collect()).collect()
    };
    let least = |answer| (0..if mirrors { 8 } else { 4 }).map(|turn| image(answer, turn)).min();
    answers.iter().map(least).collect::<BTreeSet<_>>().len()
}

#[test]
fn classes_match_those_found_by_turning_every_solution() {
    let cases = [("##", Goal::Tile), ("L4", Goal::Tile), ("L3", Goal::Pack), ("S4", Goal::Pack)];
    for (piece, goal) in cases {
        let problem = puzzle("4x4", piece, Moves::Flip, goal);
        let floors = [None, Some(3 + u64::from(piece == "L3"))];
        for floor in floors.into_iter().filter(|floor| floor.is_none() || goal != Goal::Tile) {
            for symmetry in Symmetry::ALL.iter().copied().map(Some).chain([None]) {
                let mut selection =
                    Selection::default().with_symmetry(symmetry).with_at_least(floor);
                let all = listed(selection, &problem, Engine::Backtrack, false);
                for distinct in [Distinct::UpToRotation, Distinct::UpToSymmetry] {
                    selection.distinct = distinct;
                    let mirrors = distinct == Distinct::UpToSymmetry;
                    let truth = classes(&all, 4, mirrors);
                    assert_eq!(counted(selection, &problem, Engine::Auto), truth, "{selection:?}");
                    for varied in [false, true] {
                        let shown = listed(selection, &problem, Engine::Auto, varied);
                        assert_eq!([shown.len(), classes(&shown, 4, mirrors)], [truth; 2]);
                    }
                }
            }
        }
    }
}

#[test]
fn classes_under_rotations_are_counted_as_they_are_listed() {
    for problem in (200..260).map(regular_problem) {
        let [all, turned, mirrored] =
            [Distinct::All, Distinct::UpToRotation, Distinct::UpToSymmetry]
                .map(|distinct| counted(distinct.into(), &problem, Engine::Auto));
        let shown = listed(Distinct::UpToRotation.into(), &problem, Engine::Dlx, false);
        assert_eq!(shown.len(), turned, "{}", text(&problem));
        assert!(turned <= all && (mirrored..=2 * mirrored).contains(&turned), "{}", text(&problem));
    }
}

#[test]
fn a_hint_is_forced_exactly_if_all_solutions_share_a_piece() {
    let mut seen = BTreeSet::new();
    for (problem, step) in problems(90).zip(0..) {
        let selection = Selection::default().with_symmetry(Symmetry::ALL.get(step % 9).copied());
        if is_refused(selection, &problem) {
            continue;
        }
        let all = sorted(&listed(selection, &problem, Engine::Backtrack, false));
        let placed = if let Problem::Board(puzzle) = &problem { puzzle.placed() } else { &[] };
        let holders = |piece: &Placement| all.iter().filter(|it| it.contains(piece)).count();
        let is_forced = |piece: &Placement| !placed.contains(piece) && holders(piece) == all.len();
        let by = [Engine::Auto, Engine::Sat, Engine::Dlx, Engine::Backtrack][step / 2 % 4];
        let hint = selection.hint(&problem, &engine(by), &one_thread());
        let hint = hint.unwrap_or_else(|e| panic!("{e}, {by}\n{}", text(&problem)));
        let holds = match (hint.certainty, hint.piece()) {
            (Certainty::Forced, Some((_, piece))) => !all.is_empty() && is_forced(piece),
            (Certainty::Possible, Some((_, piece))) => {
                !placed.contains(piece) && holders(piece) > 0 && !all[0].iter().any(is_forced)
            }
            (Certainty::Solved, None) => all.iter().any(|it| it == placed),
            (Certainty::Infeasible, None) => all.is_empty(),
            _ => false,
        };
        assert!(holds, "{hint:?}, {by}\n{}", text(&problem));
        if let Some((_, picture)) = hint.picture(&problem).unwrap() {
            assert_eq!(picture.placements().len(), placed.len() + 1);
        }
        seen.insert(hint.certainty.name());
    }
    assert_eq!(Vec::from_iter(seen), ["forced", "infeasible", "possible", "solved"]);
}

#[test]
fn the_first_of_a_varied_list_share_no_piece() {
    let problem = puzzle("7x7", "T4", Moves::Rotate, Goal::Pack);
    let mut pieces = Vec::new();
    let visit = |answer: Verified| {
        pieces.extend_from_slice(answer.placements());
        if pieces.len() < 27 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    };
    let selection = Selection::default().with_at_least(9);
    let listing = selection.list_varied(&problem, &Settings::default(), &one_thread(), visit);
    assert_eq!(listing.unwrap().shown, 3);
    assert_eq!(pieces.iter().collect::<BTreeSet<_>>().len(), pieces.len());
}

#[test]
fn a_cancelled_question_claims_nothing() {
    let (problem, cancel) = (puzzle("12x12", "T4", Moves::Rotate, Goal::Pack), Cancel::new());
    cancel.cancel();
    let (settings, limits) = (&Settings::default(), &one_thread().cancel(cancel));
    let (symmetric, floored) = (
        Selection::default().with_symmetry(Symmetry::Mirror),
        Selection::default().with_at_least(30),
    );
    assert!(!symmetric.solve(&problem, settings, limits).unwrap().status.is_final());
    for selection in [symmetric, floored] {
        assert!(!selection.count(&problem, settings, limits).unwrap().is_complete);
        assert!(matches!(selection.find(&problem, settings, limits), Err(Error::Stopped)));
        let hint = selection.hint(&problem, settings, limits).unwrap();
        assert_eq!((hint.certainty, hint.piece()), (Certainty::Unknown, None));
        let listing =
            selection.list_varied(&problem, settings, limits, |_| ControlFlow::Continue(()));
        assert!(listing.unwrap().was_stopped);
    }
}
