//! Each method of counting alone, against the reference and against known numbers.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use oorandom::Rand32;
use polycover::generate::small_problem;
use polycover::{
    BigUint, Cancel, Count, Distinct, Engine, Error, Goal, Limits, Method, Moves, Problem,
    Progress, Question, Series, Settings,
};

use crate::{count, engine, puzzle, read, text};

const METHODS: [Method; 6] = [
    Method::Dlx,
    Method::Frontier,
    Method::Subsets,
    Method::Memo,
    Method::Ordered,
    Method::Determinant,
];

fn only(method: Method) -> Settings {
    METHODS.iter().fold(engine(Engine::Auto), |all, &it| all.with_method(it, it == method))
}

/// `None` if the method does not suit the problem.
fn count_by(method: Method, problem: &Problem, limits: &Limits) -> Option<Count> {
    match polycover::count(problem, Distinct::All, &only(method), limits) {
        Err(Error::Unsupported(_)) => None,
        counted => Some(counted.unwrap()),
    }
}

/// Returns how many problems with several solutions each method has counted.
fn check_all(problems: impl Iterator<Item = Problem>) -> BTreeMap<&'static str, usize> {
    let mut counted = BTreeMap::new();
    for (index, problem) in problems.enumerate() {
        let expected = count(&problem, Distinct::All, &engine(Engine::Backtrack));
        for method in METHODS {
            let limits = Limits::default().threads(1 + index % 3);
            let Some(count) = count_by(method, &problem, &limits) else { continue };
            assert_eq!(count.to_string(), expected, "{method}\n{}", text(&problem));
            if count.to_u64() > Some(1) {
                assert_eq!((count.engine, count.is_complete), (method.name(), true));
                *counted.entry(method.name()).or_default() += 1;
            }
        }
    }
    counted
}

fn matrix(head: Vec<String>, options: Vec<String>) -> Problem {
    read(&format!("| made here\n{}\n{}\n", head.join(" "), options.join("\n")))
}

fn shuffle<T>(things: &mut [T], random: &mut Rand32) {
    (1..things.len())
        .for_each(|last| things.swap(last, random.rand_range(0..last as u32 + 1) as _));
}

#[test]
fn each_method_counts_small_problems_as_the_reference_does() {
    let problems = (0..400).map(small_problem).filter(|it| !matches!(it, Problem::Holes(_)));
    let counted = check_all(problems);
    assert!(METHODS[..5].iter().all(|method| counted[method.name()] > 3), "{counted:?}");
}

/// Large enough for every method to be stopped and resumed many times.
#[test]
fn each_method_counts_banded_matrices_as_the_reference_does() {
    let banded = |seed: u64| {
        let random = &mut Rand32::new(seed);
        let (items, band) = [(12, 12), (18, 7), (20, 4)][seed as usize % 3];
        let range =
            |item| ["", "0:1|", "1:2|"][if item % 7 == 3 { seed as usize / 3 % 3 } else { 0 }];
        let mut head = Vec::from_iter((0..items).map(|item| format!("{}p{item}", range(item))));
        shuffle(&mut head, random);
        head.extend(["|".into()].into_iter().chain((0..items).map(|item| format!("s{item}"))));
        let option = |_| {
            let first = random.rand_range(0..items);
            let near = |_| (first + random.rand_range(0..band)) % items;
            let used = BTreeSet::from_iter((0..3).map(near));
            let mut words = Vec::from_iter(used.iter().map(|item| format!("p{item}")));
            let colour =
                if seed % 4 == 3 { [":a", ":b"][random.rand_range(0..2) as usize] } else { "" };
            words.extend((random.rand_range(0..4) == 0).then(|| format!("s{}{colour}", first / 4)));
            words.join(" ")
        };
        matrix(head, (0..[100, 70, 60][seed as usize % 3]).map(option).collect())
    };
    let counted = check_all((0..27).map(banded));
    assert!(METHODS[..4].iter().all(|method| counted[method.name()] > 3), "{counted:?}");
}

/// The tilings of 2xN by dominoes are Fibonacci's numbers, and so are those of a shuffled matrix.
#[test]
fn long_counts_carry_without_loss() {
    let length = 400;
    let (mut before, mut expected) = (BigUint::from(1_u8), BigUint::from(1_u8));
    (1..length).for_each(|_| (expected, before) = (&before + &expected, expected.clone()));
    let random = &mut Rand32::new(1);
    let mut cells = Vec::from_iter((0..2 * length).map(|cell| format!("c{cell}")));
    let along = (2..2 * length).map(|cell| format!("c{} c{cell}", cell - 2));
    let across = (0..length).map(|at| format!("c{} c{}", 2 * at, 2 * at + 1));
    let mut options = Vec::from_iter(along.chain(across));
    shuffle(&mut cells, random);
    shuffle(&mut options, random);
    let board = puzzle(&format!("2x{length}"), "I2", Moves::Rotate, Goal::Tile);
    for problem in [&board, &matrix(cells, options)] {
        for method in [Method::Frontier, Method::Subsets, Method::Memo] {
            let count = count_by(method, problem, &Limits::default()).unwrap();
            assert_eq!(count.solutions(), &expected, "{method}");
        }
    }
    let count = count_by(Method::Determinant, &board, &Limits::default()).unwrap();
    assert_eq!(count.solutions(), &expected);
}

/// OEIS A076725 for the complete binary trees: a(n) = a(n - 1)^2 + a(n - 2)^4.
#[test]
fn the_memo_counts_the_independent_sets_of_a_tree() {
    let (depth, mut sets) = (9, [1_u8, 2].map(BigUint::from));
    (1..depth).for_each(|_| sets = [sets[1].clone(), sets[1].pow(2) + sets[0].pow(4)]);
    let nodes = 1_usize..1 << depth;
    let edges = nodes.clone().skip(1).map(|node| format!("e{node}"));
    let head = nodes.clone().map(|node| format!("v{node}")).chain(["|".into()]).chain(edges);
    let options = nodes.clone().flat_map(|node| {
        let own =
            [node, 2 * node, 2 * node + 1].into_iter().filter(|it| *it > 1 && nodes.contains(it));
        [format!("v{node}"), own.fold(format!("v{node}"), |words, it| format!("{words} e{it}"))]
    });
    let count =
        count_by(Method::Memo, &matrix(head.collect(), options.collect()), &Limits::default());
    assert_eq!(count.unwrap().solutions(), &sets[1]);
}

/// The work that the turns report, and a run's limits that end it after `most`.
fn metered(most: u64) -> (Arc<AtomicU64>, Limits) {
    let (spent, cancel) = (Arc::new(AtomicU64::new(0)), Cancel::new());
    let meter = Arc::clone(&spent);
    let limits = Limits::default().threads(1).cancel(cancel.clone()).on_progress(move |news| {
        if let Progress::Turn { work, .. } = news
            && meter.fetch_add(work, Ordering::Relaxed) + work > most
        {
            cancel.cancel();
        }
    });
    (spent, limits)
}

#[test]
fn equal_options_take_work_in_proportion_to_their_number() {
    let options = 25_000;
    let problem = matrix(vec!["a b".into()], vec!["a b".into(); options as usize]);
    for settings in [engine(Engine::Auto), engine(Engine::Dlx)] {
        let (_, limits) = metered(8 * options);
        let count = polycover::count(&problem, Distinct::All, &settings, &limits).unwrap();
        assert_eq!((count.to_u64(), count.is_complete), (Some(options), true));
    }
}

#[test]
fn every_method_can_be_stopped_in_the_middle() {
    let boards = [
        puzzle("16x16", "I2", Moves::Rotate, Goal::Tile),
        puzzle("90x90", "I2", Moves::Rotate, Goal::Tile),
    ];
    for method in METHODS {
        let (spent, limits) = metered(20_000);
        let problem = &boards[usize::from(method == Method::Determinant)];
        let count = count_by(method, problem, &limits).unwrap();
        assert!(count.was_stopped && spent.load(Ordering::Relaxed) < 60_000, "{method}");
    }
}

/// Holes, fixed pieces and a piece that leaves gaps make cells that no later option reaches.
#[test]
fn a_series_counts_each_beginning_as_the_reference_does() {
    let mut swept = 0;
    for seed in 0..60 {
        let random = &mut Rand32::new(seed);
        let (width, length) = (random.rand_range(2..5) as usize, 8);
        let spot = |_| if random.rand_range(0..4 + seed as u32) == 0 { '#' } else { '.' };
        let spots = Vec::from_iter((0..width * length).map(spot));
        let shapes = ["I2", "L3", "I3", "T4", "#.#", "#./.#", "O4"];
        let [a, b] =
            [0, 1].map(|step| shapes[(seed as usize + step * (1 + seed as usize / 14)) % 7]);
        let moves = ["flip", "fixed"][seed as usize / 7 % 2];
        let board = |length: usize| {
            let rows = Vec::from_iter(match seed % 2 {
                0 => spots[..width * length].chunks(width).map(String::from_iter).collect(),
                _ => Vec::from_iter(spots.chunks(8).map(|row| String::from_iter(&row[..length]))),
            });
            read(&format!(
                r#"{{"board": "{}", "pieces": ["{a}", "{b}"], "copies": "any", "moves": "{moves}",
                    "goal": "tile"}}"#,
                rows.join("/")
            ))
        };
        let (question, settings, longest) =
            (Question::default(), only(Method::Frontier), board(length));
        let series = Series::new(&question, &longest, &settings);
        for problem in (2..=length).map(board) {
            let (turns, limits) = metered(u64::MAX);
            let found = series.count(&problem, &limits).unwrap();
            let expected = count(&problem, Distinct::All, &engine(Engine::Backtrack));
            assert_eq!(found.to_string(), expected, "seed {seed}\n{}", text(&problem));
            swept += usize::from(turns.load(Ordering::Relaxed) == 0 && found.to_u64() > Some(1));
        }
    }
    assert!(swept > 40, "{swept}");
}
