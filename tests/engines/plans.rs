//! Counts in parts and up to a limit, against the reference.

use std::sync::{Arc, Mutex};

use polycover::generate::small_problem;
use polycover::{
    Cancel, CrossCheck, Distinct, Engine, Goal, Limits, Moves, Problem, Progress, Question,
    Settings, Shard, State, Symmetry,
};

use crate::{count, engine, puzzle, text};

/// Seeded problems, each with its count by the reference where that can, and else by the sweep.
fn known() -> impl Iterator<Item = (usize, Problem, Distinct, u64)> {
    (0..150).flat_map(|seed| {
        let problem = small_problem(seed as u64);
        let judges = match problem {
            Problem::Board(_) => {
                vec![(Distinct::All, Engine::Backtrack), (Distinct::UpToSymmetry, Engine::Frontier)]
            }
            Problem::Holes(_) => vec![(Distinct::All, Engine::Frontier)],
            _ => vec![(Distinct::All, Engine::Backtrack)],
        };
        judges.into_iter().map(move |(distinct, judge)| {
            let expected = count(&problem, distinct, &engine(judge)).parse().unwrap();
            (seed, problem.clone(), distinct, expected)
        })
    })
}

#[test]
fn some_shards_and_then_the_rest_give_the_count() {
    let (settings, mut agreed) = (Settings::default(), 0);
    for (seed, problem, distinct, expected) in known() {
        let folder = tempfile::tempdir().unwrap();
        let open = || State::open(folder.path(), [&problem], distinct).unwrap();
        let threads = |threads| Limits::default().threads(threads);
        for number in 1..=1 + seed % 3 {
            let question = Question::from(distinct).with_state(open().with_parts(2 + seed % 23));
            let share = question.with_shard(Shard::new(number, 3).unwrap());
            assert!(!share.count(&problem, &settings, &threads(1)).unwrap().was_stopped);
        }
        let question = Question::from(distinct).with_state(open());
        let counted = question.count(&problem, &settings, &threads(1 + seed % 2)).unwrap();
        assert_eq!(counted.to_u64(), Some(expected), "{distinct:?}\n{}", text(&problem));
        assert!(counted.is_complete && counted.cross_check != CrossCheck::Disagreed);
        agreed += usize::from(counted.cross_check == CrossCheck::Agreed);
    }
    assert!(agreed > 100, "{agreed}");
}

#[test]
fn a_limit_is_reached_or_the_count_is_exact() {
    for (seed, problem, distinct, expected) in known() {
        let (limit, limits) = (1 + seed as u64 % 5, Limits::default());
        let folder = tempfile::tempdir().unwrap();
        let state = (seed % 3 == 0)
            .then(|| State::open(folder.path(), [&problem], distinct).unwrap().with_parts(5));
        let settings = engine([Engine::Auto, Engine::Dlx][seed % 2]);
        let question = Question::from(distinct).with_limit(limit).with_state(state);
        let counted = question.count(&problem, &settings, &limits).unwrap();
        assert_eq!(
            (counted.to_u64(), counted.reached_limit, counted.is_complete),
            (Some(expected.min(limit)), expected >= limit, expected < limit),
            "{distinct:?}\n{}",
            text(&problem)
        );
    }
}

#[test]
fn a_count_that_is_stopped_after_each_part_repeats_none() {
    let (problem, folder) =
        (puzzle("6x6", "##", Moves::Flip, Goal::Tile), tempfile::tempdir().unwrap());
    let starts = Arc::new(Mutex::new(Vec::new()));
    let count = (0..50).find_map(|_| {
        let (cancel, starts, first) = (Cancel::new(), starts.clone(), Mutex::new(None));
        let limits = Limits::default().threads(1).cancel(cancel.clone()).on_progress(move |news| {
            let Progress::Parts { done, all: 12 } = news else { return };
            match first.lock().unwrap().replace(done) {
                None => starts.lock().unwrap().push(done),
                Some(_) => cancel.cancel(),
            }
        });
        let state = State::open(folder.path(), [&problem], Distinct::All).unwrap().with_parts(12);
        let count = Question::default()
            .with_state(state)
            .count(&problem, &Settings::default(), &limits)
            .unwrap();
        assert!(count.to_u64().unwrap() <= 6728);
        count.is_complete.then_some(count)
    });
    // OEIS A004003.
    assert_eq!(count.unwrap().to_u64(), Some(6728));
    assert_eq!(*starts.lock().unwrap(), (0..12).collect::<Vec<u64>>());
}

#[test]
fn shards_of_symmetric_solutions_leave_nothing_to_do() {
    let problem = puzzle("6x6", "##", Moves::Flip, Goal::Tile);
    let (settings, limits) = (engine(Engine::Dlx), Limits::default());
    for &symmetry in Symmetry::ALL {
        for distinct in [Distinct::All, Distinct::UpToSymmetry] {
            let (question, folder) =
                (Question::from(distinct).with_symmetry(symmetry), tempfile::tempdir().unwrap());
            let expected = question.count(&problem, &Settings::default(), &limits).unwrap();
            let kept = || {
                let state = State::open(folder.path(), [&problem], question.clone()).unwrap();
                question.clone().with_state(state.with_parts(6))
            };
            for number in 1..=3 {
                let share = kept().with_shard(Shard::new(number, 3).unwrap());
                assert!(!share.count(&problem, &settings, &limits).unwrap().was_stopped);
            }
            let all_done = limits.clone().on_progress(|news| {
                assert!(!matches!(news, Progress::Parts { done, all } if done < all));
            });
            let total = kept().count(&problem, &settings, &all_done).unwrap();
            assert_eq!((total.to_u64(), total.is_complete), (expected.to_u64(), true));
        }
    }
}
