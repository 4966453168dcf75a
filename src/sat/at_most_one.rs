//! "At most one of these literals", in each of rustsat's encodings.

use rustsat::encodings::am1::{Bimander, Bitwise, Commander, Encode, Ladder, Pairwise, TwoProduct};

use super::adapter::{collect, to_rustsat};
use super::{Cnf, Lit};
use crate::engine::AtMostOne;
use crate::support::{Result, Watch};

/// Up to here the automatic choice is pairwise, which varisat propagates fastest.
const LONGEST_PAIRWISE: usize = 48;

pub(crate) fn at_most_one(
    cnf: &mut Cnf,
    lits: &[Lit],
    how: AtMostOne,
    watch: &Watch,
) -> Result<()> {
    fn run<E>(cnf: &mut Cnf, lits: &[Lit], watch: &Watch) -> Result<()>
    where
        E: Encode + FromIterator<rustsat::types::Lit>,
    {
        let mut encoding: E = lits.iter().copied().map(to_rustsat).collect();
        collect(cnf, watch, |clauses, variables| encoding.encode(clauses, variables))
    }
    match resolved(how, lits.len()) {
        AtMostOne::Auto | AtMostOne::Pairwise => run::<Pairwise>(cnf, lits, watch),
        AtMostOne::Ladder => run::<Ladder>(cnf, lits, watch),
        AtMostOne::Commander => run::<Commander>(cnf, lits, watch),
        AtMostOne::Bitwise => run::<Bitwise>(cnf, lits, watch),
        AtMostOne::Bimander => run::<Bimander>(cnf, lits, watch),
        AtMostOne::Product => run::<TwoProduct>(cnf, lits, watch),
    }
}

/// About how many clauses [`at_most_one`] adds for `count` literals.
pub(crate) fn at_most_one_clauses(count: usize, how: AtMostOne) -> u64 {
    let n = count as u64;
    let pairs = |n: u64| n * n.saturating_sub(1) / 2;
    let bits = |n: u64| u64::from(n.next_power_of_two().ilog2());
    match resolved(how, count) {
        _ if n < 2 => 0,
        AtMostOne::Auto | AtMostOne::Pairwise => pairs(n),
        AtMostOne::Ladder | AtMostOne::Product => 3 * n,
        AtMostOne::Commander => 5 * n / 2 + pairs(n.div_ceil(4)),
        AtMostOne::Bitwise => n * bits(n),
        AtMostOne::Bimander => 3 * n / 2 + n * bits(n.div_ceil(4)),
    }
}

fn resolved(how: AtMostOne, count: usize) -> AtMostOne {
    if how == AtMostOne::Auto && count > LONGEST_PAIRWISE { AtMostOne::Product } else { how }
}
