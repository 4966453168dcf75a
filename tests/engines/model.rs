//! Added constraints, against a filter over all solutions that is written here.

use std::collections::BTreeSet;
use std::ops::ControlFlow;

use polycover::generate::small_problem;
use polycover::sat::rustsat::instances::Cnf as TheirCnf;
use polycover::sat::rustsat::types::Assignment;
use polycover::sat::{Cnf, Lit, Solver, Varisat};
use polycover::{
    Cancel, Cell, Engine, Error, Goal, Limits, Model, Moves, Problem, Settings, verify_answer,
};

use crate::{engine, has_colours, puzzle, text};

/// Whether a set of placements, given as bits, obeys one constraint.
type Rule = Box<dyn Fn(u32) -> bool>;

fn constrain(model: &mut Model, random: &mut oorandom::Rand32, count: usize) -> (Rule, bool) {
    let set = random.rand_u32() & random.rand_u32() & ((1 << count) - 1);
    let members = (0..count).filter(|number| set >> number & 1 == 1);
    let (k, signs) = (random.rand_range(0..3), random.rand_u32());
    let kind = random.rand_range(0..5);
    let (added, rule): (_, Rule) = match kind {
        0 => (model.forbid(members), Box::new(move |made| made & set == 0)),
        1 => (
            model.require(members.take(1)),
            Box::new(move |made| set == 0 || made >> set.trailing_zeros() & 1 == 1),
        ),
        2 => (model.at_most(k, members), Box::new(move |made| (made & set).count_ones() <= k)),
        3 => (model.at_least(k, members), Box::new(move |made| (made & set).count_ones() >= k)),
        _ => {
            let clause = members.map(|number| Lit::new(number, signs >> number & 1 == 1));
            (model.add_clause(clause), Box::new(move |made| !(made ^ signs) & set != 0))
        }
    };
    added.unwrap();
    (rule, kind == 4)
}

#[test]
fn every_engine_honours_constraints_or_says_that_it_cannot() {
    let (limits, mut tried, mut refused) = (Limits::default(), 0, 0);
    for seed in 0..500 {
        let problem = small_problem(seed);
        let mut model = Model::new(problem.clone(), &limits).unwrap();
        let all: Vec<_> = model.placements().collect();
        if !(2..=12).contains(&all.len()) {
            continue;
        }
        let mut random = oorandom::Rand32::new(seed);
        let rules: Vec<_> = (0..2).map(|_| constrain(&mut model, &mut random, all.len())).collect();
        let is_tiling = problem.goal() == Goal::Tile;
        let worth = |made: u32| {
            let chosen = (0..all.len()).filter(|number| made >> number & 1 == 1);
            let answer =
                verify_answer(&problem, chosen.map(|number| all[number].clone()).collect());
            answer.ok().map(|answer| if is_tiling { 0 } else { answer.value() })
        };
        let legal = (0..1 << all.len()).filter(|&made| rules.iter().all(|(rule, _)| rule(made)));
        let values: Vec<u64> = legal.filter_map(worth).collect();
        let best = values.iter().copied().max();
        let optimal = values.iter().filter(|&&value| Some(value) == best).count() as u64;
        tried += usize::from(best.is_some());

        let has_clause = rules.iter().any(|&(_, is_clause)| is_clause);
        for &chosen in Engine::ALL {
            let (settings, context) = (
                Settings::default().with_engine(chosen),
                format!("seed {seed}, {chosen}\n{}", text(&problem)),
            );
            let solution = match model.solve(&settings, &limits) {
                Err(Error::Unhonoured { .. }) => {
                    let is_filling = matches!(problem, Problem::Holes(_));
                    assert!(
                        match chosen {
                            Engine::Dlx | Engine::Frontier => has_clause,
                            Engine::Backtrack => is_filling,
                            _ => false,
                        },
                        "{context}"
                    );
                    refused += 1;
                    continue;
                }
                Err(Error::Unsupported(_))
                    if chosen == Engine::Frontier && has_colours(&problem) =>
                {
                    continue;
                }
                other => other.unwrap(),
            };
            assert!(
                solution.status.is_final() && solution.reference_packing.is_none(),
                "{context}"
            );
            assert_eq!(
                solution.value().map(|value| if is_tiling { 0 } else { value }),
                best,
                "{context}"
            );
            assert_eq!(
                model.count(&settings, &limits).unwrap().to_u64(),
                Some(optimal),
                "{context}"
            );
        }

        let formula = model.formula(best.unwrap_or(0), &Settings::default(), &limits).unwrap();
        assert_eq!(models(&model, &formula), optimal, "seed {seed}");
    }
    assert!(tried > 50 && refused > 20, "{tried}, {refused}");
}

/// The different verified answers among the formula's models.
fn models(model: &Model, formula: &Cnf) -> u64 {
    let mut solver = Varisat::new(&Limits::default().start());
    solver.add_cnf(formula).unwrap();
    let mut found = 0;
    while let Some(lits) = solver.solve(&[]).unwrap() {
        let made: BTreeSet<_> = model
            .packing(&lits)
            .unwrap()
            .placements()
            .iter()
            .map(|placement| model.find(placement).unwrap())
            .collect();
        let other: Vec<Lit> = (0..model.placements().len())
            .map(|number| Lit::new(number, !made.contains(&number)))
            .collect();
        solver.add_clause(&other).unwrap();
        found += 1;
    }
    found
}

/// Of the 36 domino tilings of 4x4, half cover a corner across and half down.
#[test]
fn a_required_domino_leaves_half_the_tilings() {
    let limits = Limits::default();
    let mut model = Model::new(puzzle("4x4", "I2", Moves::Rotate, Goal::Tile), &limits).unwrap();
    let across = model.select(|domino| domino.cells == [Cell::flat(0, 0), Cell::flat(0, 1)]);
    model.require(across).unwrap();
    let listing = model.list(&Settings::default(), &limits, |_| ControlFlow::Continue(()));
    assert_eq!(listing.unwrap().shown, 18);
}

#[test]
fn a_stopped_run_returns_its_start_and_a_broken_start_is_refused() {
    let mut model =
        Model::new(puzzle("6x6", "T4", Moves::Rotate, Goal::Pack), &Limits::default()).unwrap();
    assert!(matches!(model.start_from([0, 1]), Err(Error::Rejected(_))));
    assert!(matches!(model.start_from([9999]), Err(Error::Invalid(_))));
    let best = model.solve(&Settings::default(), &Limits::default()).unwrap().packing.unwrap();
    let numbers: Vec<usize> =
        best.placements().iter().map(|made| model.find(made).unwrap()).collect();
    model.start_from(numbers.clone()).unwrap();

    let cancel = Cancel::new();
    cancel.cancel();
    for &chosen in Engine::ALL {
        let stopped =
            model.solve(&engine(chosen), &Limits::default().cancel(cancel.clone())).unwrap();
        assert_eq!(stopped.value(), Some(8));
    }
    assert_eq!(model.solve(&engine(Engine::Sat), &Limits::default()).unwrap().engine, "start");

    model.at_most(3, 0..4).unwrap();
    model.forbid([numbers[0]]).unwrap();
    let refusal = model.solve(&Settings::default(), &Limits::default());
    assert!(matches!(refusal, Err(Error::Violated { constraint: 1, .. })));
}

#[test]
fn formulas_and_assignments_go_through_rustsat() {
    let limits = Limits::default();
    let model = Model::new(puzzle("2x2", "I2", Moves::Rotate, Goal::Tile), &limits).unwrap();
    let formula = model.formula(0, &Settings::default(), &limits).unwrap();
    assert_eq!(Cnf::from(&TheirCnf::from(&formula)), formula);

    let corner = &model.items()[0];
    assert_eq!(
        (&*corner.name, &corner.uses, &corner.placements),
        ("r0c0", &(1..=1), &model.covering(Cell::flat(0, 0)))
    );

    let across = model.select(|domino| domino.cells[0].row == domino.cells[1].row);
    let assignment: Assignment = (0..4).map(|number| across.contains(&number)).collect();
    assert_eq!(model.packing(&assignment).unwrap().value(), 2);
    assert!(matches!(model.packing(&vec![true; 4]), Err(Error::Rejected(_))));
}
