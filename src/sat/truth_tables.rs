//! One suite for every encoding, ours and yours: under each assignment of the inputs, the formula
//! must be satisfiable exactly when plain arithmetic says so.
//!
//! ```
//! use polycover::{AtMostOne, Counter, sat::truth_tables};
//!
//! truth_tables::check_at_most_one(&AtMostOne::Ladder)?;
//! truth_tables::check_counter(Counter::Totalizer)?;
//! # Ok::<(), polycover::Error>(())
//! ```

use std::sync::Arc;

use itertools::iproduct;

use super::backend::Backend;
use super::{AtMostOneEncoding, Bounded, Cnf, CounterEncoding, Lit, MAX_CLAUSES, Side};
use crate::support::{Error, Limits, Result};

const WEIGHTINGS: [&[u64]; 9] = [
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
const SIDES: [Side; 2] = [Side::AtMost, Side::AtLeast];
/// Long lists take other paths through many encodings, and have too many rows to try all.
const LONG_LISTS: [usize; 4] = [17, 33, 50, 70];

/// Tries every row for up to 10 literals, and those with up to two true ones for up to 70. A wrong
/// row is [`Error::Rejected`].
pub fn check_at_most_one(encoding: &(impl AtMostOneEncoding + ?Sized)) -> Result<()> {
    for count in (0..=10).chain(LONG_LISTS) {
        let (mut cnf, lits) = (Cnf::with_variables(count), inputs(count));
        encoding.encode(&lits, &mut cnf, &Limits::default().start())?;
        let pairs = (0..count).flat_map(|a| (0..=a).map(move |b| 1 << a | 1 << b));
        let rows: Vec<u128> =
            if count <= 10 { (0..1 << count).collect() } else { pairs.chain([0]).collect() };
        let table = rows.into_iter().map(|row| (row, row.count_ones() <= 1));
        let name = format!("{}, at most one of {count}", encoding.name());
        check_table(&cnf, &lits, None, table, &name)?;
    }
    Ok(())
}

/// Tries every row and every bound of small sums, from both sides, on one circuit whose bound moves
/// up and down. A wrong row is [`Error::Rejected`].
pub fn check_counter(encoding: impl CounterEncoding) -> Result<()> {
    let (encoding, watch) = (Arc::new(encoding), Limits::default().start());
    for (weights, side) in iproduct!(WEIGHTINGS, SIDES) {
        let (mut cnf, lits) = (Cnf::with_variables(weights.len()), inputs(weights.len()));
        let groups = lits.iter().zip(weights).map(|(&lit, &weight)| vec![(lit, weight)]);
        let mut sum = Bounded::new(groups.collect(), side, encoding.clone());
        let total = weights.iter().sum::<u64>() as i64;
        let value = |row: u128| {
            let chosen = (0..weights.len()).filter(|bit| row >> bit & 1 == 1);
            chosen.map(|bit| weights[bit] as i64).sum::<i64>()
        };
        let rows = || 0..1_u128 << weights.len();
        let name = format!("{}, weights {weights:?}", encoding.name());
        for bound in (total / 2..=total + 1).chain((-1..=total / 2).rev()) {
            let guard = sum.enforce(&mut cnf, bound, MAX_CLAUSES, &watch)?;
            let (words, holds): (&str, fn(&i64, &i64) -> bool) = match side {
                Side::AtMost => ("at most", i64::le),
                Side::AtLeast => ("at least", i64::ge),
            };
            let table = rows().map(|row| (row, holds(&value(row), &bound)));
            check_table(&cnf, &lits, guard, table, &format!("{name}, {words} {bound}"))?;
        }
        let table = rows().map(|row| (row, true));
        check_table(&cnf, &lits, None, table, &format!("{name}, no bound"))?;
    }
    Ok(())
}

fn inputs(count: usize) -> Vec<Lit> {
    (0..count).map(|variable| Lit::new(variable, variable % 3 != 1)).collect()
}

/// A row has a bit for each of `lits`, and says whether it should be satisfiable.
fn check_table(
    cnf: &Cnf,
    lits: &[Lit],
    guard: Option<Lit>,
    table: impl Iterator<Item = (u128, bool)>,
    name: &str,
) -> Result<()> {
    let mut solver = Backend::varisat(&Limits::default().start());
    for (row, should_hold) in table {
        let is_true = |bit: &usize| row >> bit & 1 == 1;
        let set = |(bit, &lit): (usize, &Lit)| if is_true(&bit) { lit } else { !lit };
        let assumptions: Vec<Lit> = lits.iter().enumerate().map(set).chain(guard).collect();
        if solver.solve(cnf, &assumptions)?.is_some() != should_hold {
            let trues: Vec<usize> = (0..lits.len()).filter(is_true).collect();
            let fault = if should_hold { "rules out" } else { "allows" };
            return Err(Error::Rejected(format!(
                "{name}: it {fault} that just the inputs {trues:?} are true"
            )));
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sat::{AtMostOne, Counter};

    #[test]
    fn our_encodings_follow_their_truth_tables() {
        AtMostOne::ALL.iter().for_each(|how| check_at_most_one(how).unwrap());
        Counter::ALL.iter().for_each(|&counter| check_counter(counter).unwrap());
    }

    #[test]
    fn long_and_heavy_sums_are_bounded_exactly() {
        let (watch, mut random) = (Limits::default().start(), crate::support::Random::new(1));
        for counter in [Counter::Auto, Counter::Network, Counter::Modulo] {
            for (count, heaviest) in [(23, 1), (50, 1), (19, 9), (11, 1_000_000)] {
                let (mut cnf, lits) = (Cnf::with_variables(count), inputs(count));
                let weights = Vec::from_iter((0..count).map(|_| 1 + random.below(heaviest) as u64));
                let groups = lits.iter().zip(&weights).map(|(&lit, &weight)| vec![(lit, weight)]);
                let mut sum = Bounded::new(groups.collect(), Side::AtMost, Arc::new(counter));
                for tenths in 0..=10 {
                    let trues = (0..count).filter(|_| random.chance(f64::from(tenths) / 10.0));
                    let (row, value) = trues
                        .fold((0, 0), |(row, value), bit| (row | 1 << bit, value + weights[bit]));
                    for (bound, holds) in [(value as i64, true), (value as i64 - 1, false)] {
                        let guard = sum.enforce(&mut cnf, bound, MAX_CLAUSES, &watch).unwrap();
                        let table = [(row, holds)].into_iter();
                        check_table(&cnf, &lits, guard, table, counter.name()).unwrap();
                    }
                }
            }
        }
    }

    #[test]
    fn size_estimates_are_within_a_factor_of_three() {
        let (lits, watch) = (inputs(300), Limits::default().start());
        let assert_close = |estimate: u64, cnf: &Cnf, name: &str| {
            let built = cnf.clause_count() as u64;
            assert!(
                estimate <= 3 * built && built <= 3 * estimate,
                "{name}: {estimate} for {built}"
            );
        };
        for &how in AtMostOne::ALL {
            let mut cnf = Cnf::with_variables(lits.len());
            how.encode(&lits, &mut cnf, &watch).unwrap();
            assert_close(how.clauses(lits.len()), &cnf, how.name());
        }
        for (&counter, side) in iproduct!(Counter::ALL, SIDES) {
            let mut cnf = Cnf::with_variables(lits.len());
            let mut sum = Bounded::count(&lits, side, Arc::new(counter));
            sum.enforce(&mut cnf, 40, MAX_CLAUSES, &watch).unwrap();
            assert_close(sum.built, &cnf, counter.name());
        }
    }
}
