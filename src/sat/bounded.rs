//! A weighted sum whose bound can move. It spares its counter the trivial and the oversized cases.

use std::sync::Arc;

use num_integer::Integer;

use super::{Circuit, Cnf, Counter, CounterEncoding, Group, Lit, Sum};
use crate::support::{Result, Watch};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Side {
    AtMost,
    AtLeast,
}

pub(crate) struct Bounded<'a> {
    counter: Arc<dyn CounterEncoding + 'a>,
    /// Its weights are divided by `unit`.
    sum: Sum,
    unit: u64,
    circuit: Option<Box<dyn Circuit>>,
    /// The estimated size of what was built so far.
    pub(super) built: u64,
}

impl<'a> Bounded<'a> {
    pub(crate) fn new(
        mut groups: Vec<Group>,
        side: Side,
        counter: Arc<dyn CounterEncoding + 'a>,
    ) -> Self {
        groups.iter_mut().for_each(|group| group.retain(|&(_, weight)| weight > 0));
        groups.retain(|group| !group.is_empty());
        let unit =
            groups.iter().flatten().fold(0, |unit: u64, (_, weight)| unit.gcd(weight)).max(1);
        groups.iter_mut().flatten().for_each(|(_, weight)| *weight /= unit);
        let total = groups.iter().flatten().map(|(_, weight)| weight).sum();
        Self { counter, sum: Sum { groups, side, total }, unit, circuit: None, built: 0 }
    }

    /// The sum of the sorted `lits`, each counting as often as it stands.
    pub(crate) fn count(lits: &[Lit], side: Side, counter: Arc<dyn CounterEncoding + 'a>) -> Self {
        let groups = lits.chunk_by(Lit::eq).map(|run| vec![(run[0], run.len() as u64)]);
        Self::new(groups.collect(), side, counter)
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
        let (unit, total) = (self.unit as i64, self.sum.total as i64);
        // Enough are true when few enough are false.
        let most = match self.sum.side {
            Side::AtMost => bound.div_euclid(unit),
            Side::AtLeast => total + (-bound).div_euclid(unit),
        };
        if most < 0 {
            return Ok(Some(cnf.falsehood()));
        } else if most >= total {
            return Ok(None);
        }
        let size = self.counter.clauses(&self.sum, most as u64);
        let advice = match size > Counter::Adder.clauses(&self.sum, most as u64) {
            true => "`counter = adder` is far smaller",
            false => "use smaller values or `engine = frontier`",
        };
        cnf.reserve(size.saturating_sub(self.built), limit, advice, watch)?;
        self.built = self.built.max(size);
        let circuit = self.circuit.get_or_insert_with(|| self.counter.circuit(&self.sum));
        circuit.at_most(most as u64, cnf, watch)
    }
}
