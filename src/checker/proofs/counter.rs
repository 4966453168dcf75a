//! The frozen counter: its clauses, their order and its variables' numbers are part of the
//! certificate format.
//!
//! It walks through the groups, with a variable for each amount of room that can be left before a
//! group. Room that the remaining groups could not overrun needs no variable.

use std::collections::BTreeMap;

use super::clauses::{Clauses, Lit};
use crate::support::{Result, Watch};

/// Literals of which at most one is true, each with its weight.
pub(crate) type Group = Vec<(Lit, u64)>;

/// Adds clauses that can be satisfied just when the true literals weigh at most `most`. Returns the
/// group and the room of each new variable.
pub(super) fn limit(
    cnf: &mut Clauses,
    groups: &[Group],
    most: i128,
    watch: &Watch,
) -> Result<Vec<(usize, i128)>> {
    let heaviest = |group: &Group| group.iter().map(|term| i128::from(term.1)).max().unwrap_or(0);
    let mut ahead: i128 = groups.iter().map(heaviest).sum();
    if most >= ahead {
        return Ok(Vec::new());
    }
    let (start, mut meanings) = (cnf.fresh(), vec![(0, most)]);
    let mut rooms = BTreeMap::new();
    if most < 0 {
        cnf.add([!start]);
    } else {
        rooms.insert(most, start);
    }
    for (group, passed) in groups.iter().zip(1..) {
        ahead -= heaviest(group);
        for (room, here) in std::mem::take(&mut rooms) {
            watch.check_at(here.variable())?;
            let terms = group.iter().map(|&(lit, weight)| (Some(!lit), room - i128::from(weight)));
            for (unless, left) in [(None, room)].into_iter().chain(terms) {
                if left < ahead {
                    let next = (left >= 0).then(|| {
                        *rooms.entry(left).or_insert_with(|| {
                            meanings.push((passed, left));
                            cnf.fresh()
                        })
                    });
                    cnf.add([Some(!here), unless, next].into_iter().flatten());
                }
            }
        }
    }
    cnf.add([start]);
    Ok(meanings)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::support::{Limits, Random};

    #[test]
    fn the_clauses_allow_exactly_the_light_sums() {
        let (mut random, watch) = (Random::new(1), Limits::default().start());
        let mut verdicts = [0, 0];
        for _ in 0..150 {
            let mut cnf = Clauses::with_variables(0);
            let mut groups = vec![Group::new(); random.below(4)];
            for group in &mut groups {
                for _ in 0..random.below(3) {
                    let lit = Lit::new(cnf.fresh().variable(), random.chance(0.7));
                    group.push((lit, random.below(5) as u64));
                }
            }
            let (inputs, most) = (cnf.variable_count(), random.below(8) as i128 - 1);
            limit(&mut cnf, &groups, most, &watch).unwrap();
            let holds =
                |bits: u32, lit: Lit| (bits >> lit.variable() & 1 == 1) == lit.is_positive();
            let is_model =
                |bits| cnf.clauses().all(|clause| clause.iter().any(|&l| holds(bits, l)));
            for bits in 0..1 << inputs {
                let is_true = |term: &&(Lit, u64)| holds(bits, term.0);
                if groups.iter().any(|group| group.iter().filter(is_true).count() > 1) {
                    continue;
                }
                let sum: u64 = groups.iter().flatten().filter(is_true).map(|term| term.1).sum();
                let is_allowed = (0..1 << (cnf.variable_count() - inputs))
                    .any(|own: u32| is_model(own << inputs | bits));
                assert_eq!(is_allowed, i128::from(sum) <= most, "{groups:?} {most} {bits:b}");
                verdicts[usize::from(is_allowed)] += 1;
            }
        }
        assert!(verdicts.iter().all(|&count| count > 50), "{verdicts:?}");
    }
}
