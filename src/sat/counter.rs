//! A weighted sum of literals whose bound can move, under any of the counters.

use num_integer::Integer;
use rustsat::encodings::card::{self, Totalizer};
use rustsat::encodings::pb::{self, BinaryAdder};

use super::adapter::{collect, from_rustsat, to_rustsat};
use super::{Cnf, Lit, Sequential};
use crate::engine::Counter;
use crate::support::{Error, Result, Watch};

/// Weighted literals of which other clauses let at most one be true.
pub(crate) type Group = Vec<(Lit, u64)>;

/// The automatic choice takes a counter that propagates well only up to this size.
const COMFORTABLE_CLAUSES: u64 = 600_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Side {
    AtMost,
    AtLeast,
}

enum Circuit {
    Sequential(Sequential),
    Totalizer(Totalizer),
    Adder(BinaryAdder),
}

pub(crate) struct Sum {
    side: Side,
    counter: Counter,
    /// The weights, divided by `unit`. No literal stands twice.
    groups: Vec<Group>,
    unit: u64,
    total: u64,
    circuit: Option<Circuit>,
    /// The estimated size of what was built so far.
    built: u64,
}

impl Sum {
    pub(crate) fn new(mut groups: Vec<Group>, side: Side, counter: Counter) -> Self {
        groups.iter_mut().for_each(|group| group.retain(|&(_, weight)| weight > 0));
        groups.retain(|group| !group.is_empty());
        let unit =
            groups.iter().flatten().fold(0, |unit: u64, (_, weight)| unit.gcd(weight)).max(1);
        groups.iter_mut().flatten().for_each(|(_, weight)| *weight /= unit);
        let total = groups.iter().flatten().map(|(_, weight)| weight).sum();
        Self { side, counter, groups, unit, total, circuit: None, built: 0 }
    }

    /// The sum of the sorted `lits`, each counting as often as it stands.
    pub(crate) fn count(lits: &[Lit], side: Side, counter: Counter) -> Self {
        Self::new(
            lits.chunk_by(Lit::eq).map(|run| vec![(run[0], run.len() as u64)]).collect(),
            side,
            counter,
        )
    }

    #[cfg(test)]
    pub(super) fn estimate(&self) -> u64 {
        self.built
    }

    /// A literal that enforces `bound`, or `None` if it always holds. The formula is refused
    /// rather than grown past `limit` clauses.
    pub(crate) fn enforce(
        &mut self,
        cnf: &mut Cnf,
        bound: i64,
        limit: u64,
        watch: &Watch,
    ) -> Result<Option<Lit>> {
        let (bound, total) = (self.in_units(bound), self.total as i64);
        let slack = if self.side == Side::AtMost { bound } else { total - bound };
        if slack < 0 {
            return Ok(Some(cnf.falsehood()));
        } else if slack >= total {
            return Ok(None);
        }
        let counter = self.resolved(bound as u64);
        let size = self.size(counter, bound as u64);
        if counter != self.kind_built() {
            (self.circuit, self.built) = (None, 0);
        }
        let advice = match counter {
            Counter::Adder => "use smaller values or --engine frontier",
            _ => "--counter adder is far smaller",
        };
        cnf.reserve(size.saturating_sub(self.built), limit, advice, watch)?;
        self.built = self.built.max(size);
        let circuit = self.circuit.take().unwrap_or_else(|| self.circuit(counter));
        let (bound, side) = (bound as usize, self.side);
        let lits = match self.circuit.insert(circuit) {
            Circuit::Sequential(sequential) => return sequential.at_most(cnf, slack as u64, watch),
            Circuit::Totalizer(totalizer) => enforce_totalizer(totalizer, side, bound, cnf, watch)?,
            Circuit::Adder(adder) => enforce_adder(adder, side, bound, cnf, watch)?,
        };
        match lits.as_deref() {
            Some(&[lit]) => Ok(Some(from_rustsat(lit))),
            _ => Err(Error::Rejected(format!("the {counter} gave no literal for its bound"))),
        }
    }

    fn in_units(&self, bound: i64) -> i64 {
        let unit = self.unit as i64;
        if self.side == Side::AtMost { bound.div_euclid(unit) } else { -(-bound).div_euclid(unit) }
    }

    fn resolved(&self, bound: u64) -> Counter {
        match self.counter {
            Counter::Auto => [Counter::Sequential, Counter::Totalizer]
                .into_iter()
                .find(|&counter| self.size(counter, bound) <= COMFORTABLE_CLAUSES)
                .unwrap_or(Counter::Adder),
            chosen => chosen,
        }
    }

    fn size(&self, counter: Counter, bound: u64) -> u64 {
        let terms = || self.groups.iter().flatten();
        let band = bound.min(self.total - bound) + 1;
        match counter {
            Counter::Auto | Counter::Sequential => {
                ((terms().count() + self.groups.len()) as u64).saturating_mul(band)
            }
            Counter::Totalizer => self.total.saturating_mul(band + u64::from(band.ilog2()) + 1),
            // rustsat's adder also keeps a table with an entry for each bound.
            Counter::Adder => {
                14 * terms().map(|(_, weight)| u64::from(weight.count_ones())).sum::<u64>()
                    + bound / 8
            }
        }
    }

    fn kind_built(&self) -> Counter {
        match self.circuit {
            None => Counter::Auto,
            Some(Circuit::Sequential(_)) => Counter::Sequential,
            Some(Circuit::Totalizer(_)) => Counter::Totalizer,
            Some(Circuit::Adder(_)) => Counter::Adder,
        }
    }

    fn circuit(&self, counter: Counter) -> Circuit {
        let terms = self.groups.iter().flatten();
        let foreign = terms.clone().map(|&(lit, weight)| (to_rustsat(lit), weight as usize));
        match (counter, self.side) {
            (Counter::Adder, _) => Circuit::Adder(foreign.collect()),
            (Counter::Totalizer, _) => Circuit::Totalizer(
                foreign.flat_map(|(lit, weight)| std::iter::repeat_n(lit, weight)).collect(),
            ),
            (_, Side::AtMost) => Circuit::Sequential(Sequential::new(self.groups.clone())),
            // Enough are true when few enough are false.
            (_, Side::AtLeast) => Circuit::Sequential(Sequential::new(
                terms.map(|&(lit, weight)| vec![(!lit, weight)]).collect(),
            )),
        }
    }
}

type Assumptions = Option<Vec<rustsat::types::Lit>>;

fn enforce_totalizer(
    sum: &mut Totalizer,
    side: Side,
    bound: usize,
    cnf: &mut Cnf,
    watch: &Watch,
) -> Result<Assumptions> {
    use card::{BoundLower, BoundLowerIncremental, BoundUpper, BoundUpperIncremental};
    collect(cnf, watch, |clauses, variables| match side {
        Side::AtMost => sum.encode_ub_change(bound..=bound, clauses, variables),
        Side::AtLeast => sum.encode_lb_change(bound..=bound, clauses, variables),
    })?;
    Ok(if side == Side::AtMost { sum.enforce_ub(bound).ok() } else { sum.enforce_lb(bound).ok() })
}

fn enforce_adder(
    sum: &mut BinaryAdder,
    side: Side,
    bound: usize,
    cnf: &mut Cnf,
    watch: &Watch,
) -> Result<Assumptions> {
    use pb::{BoundLower, BoundLowerIncremental, BoundUpper, BoundUpperIncremental};
    collect(cnf, watch, |clauses, variables| match side {
        Side::AtMost => sum.encode_ub_change(bound..=bound, clauses, variables),
        Side::AtLeast => sum.encode_lb_change(bound..=bound, clauses, variables),
    })?;
    Ok(if side == Side::AtMost { sum.enforce_ub(bound).ok() } else { sum.enforce_lb(bound).ok() })
}
