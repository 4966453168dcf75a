//! One suite for every encoding: under each assignment of the inputs, the formula must be
//! satisfiable exactly when plain arithmetic says so.

use super::backend::{Backend, Varisat};
use super::{Cnf, Lit, MAX_CLAUSES, Side, Sum, at_most_one, at_most_one_clauses};
use crate::engine::{AtMostOne, Counter};
use crate::support::Limits;

fn inputs(count: usize) -> Vec<Lit> {
    (0..count).map(|variable| Lit::new(variable, variable % 3 != 1)).collect()
}

fn assert_table(
    cnf: &Cnf,
    lits: &[Lit],
    guard: Option<Lit>,
    holds: impl Fn(u32) -> bool,
    of: &str,
) {
    let watch = Limits::default().start();
    let mut solver = Varisat::new(&watch, None);
    for row in 0..1_u32 << lits.len() {
        let set = |(bit, &lit): (usize, &Lit)| if row >> bit & 1 == 1 { lit } else { !lit };
        let assumptions: Vec<Lit> = lits.iter().enumerate().map(set).chain(guard).collect();
        let model = solver.solve(cnf, &assumptions).unwrap();
        assert_eq!(model.is_some(), holds(row), "{of}, row {row:b}");
    }
}

#[test]
fn at_most_one_encodings_follow_their_truth_tables() {
    for (&how, count) in AtMostOne::ALL.iter().flat_map(|how| (0..=10).map(move |n| (how, n))) {
        let (mut cnf, lits) = (Cnf::with_variables(count), inputs(count));
        at_most_one(&mut cnf, &lits, how, &Limits::default().start()).unwrap();
        assert_table(&cnf, &lits, None, |row| row.count_ones() <= 1, &format!("{how} of {count}"));
    }
}

#[test]
fn counters_follow_their_truth_tables_as_the_bound_moves() {
    let weightings: [&[u64]; 9] = [
        &[],
        &[1],
        &[4],
        &[1, 1],
        &[1; 3],
        &[1; 7],
        &[2, 4, 0, 6],
        &[3, 1, 5, 2, 2],
        &[8, 1, 1, 4, 7, 3],
    ];
    for (&counter, weights) in Counter::ALL.iter().flat_map(|c| weightings.map(|w| (c, w))) {
        for side in [Side::AtMost, Side::AtLeast] {
            let (mut cnf, lits) = (Cnf::with_variables(weights.len()), inputs(weights.len()));
            let groups = lits.iter().zip(weights).map(|(&lit, &weight)| vec![(lit, weight)]);
            let mut sum = Sum::new(groups.collect(), side, counter);
            let total = weights.iter().sum::<u64>() as i64;
            for bound in (total / 2..=total + 1).chain((-1..=total / 2).rev()) {
                let watch = Limits::default().start();
                let guard = sum.enforce(&mut cnf, bound, MAX_CLAUSES, &watch).unwrap();
                let holds = |row: u32| {
                    let set = weights.iter().enumerate().filter(|(bit, _)| row >> bit & 1 == 1);
                    let value = set.map(|(_, &weight)| weight as i64).sum::<i64>();
                    if side == Side::AtMost { value <= bound } else { value >= bound }
                };
                let name = format!("{counter} {side:?} {bound} of {weights:?}");
                assert_table(&cnf, &lits, guard, holds, &name);
            }
        }
    }
}

#[test]
fn size_estimates_are_within_a_factor_of_three() {
    let (lits, watch) = (inputs(300), Limits::default().start());
    let assert_close = |estimate: u64, cnf: &Cnf, name: &str| {
        let built = cnf.clause_count() as u64;
        assert!(estimate <= 3 * built && built <= 3 * estimate, "{name}: {estimate} for {built}");
    };
    for &how in AtMostOne::ALL {
        let mut cnf = Cnf::with_variables(lits.len());
        at_most_one(&mut cnf, &lits, how, &watch).unwrap();
        assert_close(at_most_one_clauses(lits.len(), how), &cnf, how.name());
    }
    for (&counter, side) in
        Counter::ALL.iter().flat_map(|c| [(c, Side::AtMost), (c, Side::AtLeast)])
    {
        let mut cnf = Cnf::with_variables(lits.len());
        let mut sum = Sum::count(&lits, side, counter);
        sum.enforce(&mut cnf, 40, MAX_CLAUSES, &watch).unwrap();
        assert_close(sum.estimate(), &cnf, counter.name());
    }
}
