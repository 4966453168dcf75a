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
