//! What parsers and preprocessors trip on, added to a formula. Its status stays, and a solver that
//! tidies it up is left with the formula as it was.

use crate::sat::{Cnf, Lit};
use crate::support::Random;

/// Of six seeds in a row, two leave the formula as it is, and two add everything: tautologies,
/// repeated literals and clauses, units, and unused variables.
pub(super) fn untidy(cnf: Cnf, seed: u64) -> Cnf {
    let (random, mut variables) = (&mut Random::new(!seed), cnf.variable_count());
    let share = [0.0, 1.0, 0.5][(seed / 2 % 3) as usize];
    let [has_tautologies, has_repeats, has_units, has_gaps] = [0; 4].map(|_| random.chance(share));
    if variables == 0 || cnf.clause_count() == 0 {
        return cnf;
    }
    let mut clauses = Vec::from_iter(cnf.clauses().map(<[Lit]>::to_vec));
    let any = move |random: &mut Random| Lit::new(random.below(variables), random.chance(0.5));
    let mut added = Vec::new();
    for round in 0..3 {
        if has_tautologies {
            let lit = any(random);
            added.push([lit, !lit].into_iter().chain((0..round).map(|_| any(random))).collect());
        }
        if has_units {
            let unit = Lit::new(variables, random.chance(0.5));
            variables += 1;
            added.extend([vec![unit], vec![any(random), unit]]);
            let place = random.below(clauses.len());
            clauses[place].push(!unit);
        }
        if has_repeats {
            let place = random.below(clauses.len());
            added.push(clauses[place].clone());
            clauses[place].extend_from_within(..);
        }
    }
    for mut clause in added {
        random.shuffle(&mut clause);
        clauses.insert(random.below(clauses.len() + 1), clause);
    }
    // One unused variable lies among the others, and one is the last.
    let gap = if has_gaps { random.below(variables) } else { variables };
    let moved =
        |lit: Lit| Lit::new(lit.variable() + usize::from(lit.variable() >= gap), lit.is_positive());
    verbatim(variables + 2 * usize::from(has_gaps), clauses.iter().map(Vec::as_slice), moved)
}

/// A formula of `clauses` as they are, but for what `change` does to each literal.
pub(super) fn verbatim<'a>(
    variables: usize,
    clauses: impl Iterator<Item = &'a [Lit]>,
    change: impl Fn(Lit) -> Lit,
) -> Cnf {
    let mut cnf = Cnf::with_variables(variables);
    clauses.for_each(|clause| cnf.add_verbatim(clause.iter().copied().map(&change)));
    cnf
}
