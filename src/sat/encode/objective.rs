//! The exact bound on the value, as a sum over placements, over anchors or over holes.

use super::{Encoder, Label, Over};
use crate::sat::{Bounded, Group, Lit, Side};
use crate::support::{Error, Result};

/// With more holes than this, counting anchors makes the smaller counter.
const FEW_HOLES_PER_PIECE: i64 = 3;

/// A solution is worth `target` when `sum` is within `offset + slope * target`.
pub(super) struct Objective {
    sum: Bounded<'static>,
    offset: i64,
    slope: i64,
    over: Over,
}

impl Encoder<'_> {
    pub(super) fn bound_value(&mut self, target: i64) -> Result<Option<Lit>> {
        let objective = self.objective.take().unwrap_or_else(|| self.objective(target));
        self.mark(Label::Value(objective.over));
        let Objective { sum, offset, slope, .. } = self.objective.insert(objective);
        let bound = offset.saturating_add(slope.saturating_mul(target));
        sum.enforce(&mut self.cnf, bound, self.limit, self.watch).map_err(|error| match error {
            Error::TooLarge(message) if self.encoding.over == Over::Placements => {
                Error::TooLarge(format!("{message}, and so is `over = holes` on most boards"))
            }
            other => other,
        })
    }

    fn objective(&mut self, target: i64) -> Objective {
        let at_least = |groups, counter, over| Objective {
            over,
            sum: Bounded::new(groups, Side::AtLeast, counter),
            offset: 0,
            slope: 1,
        };
        match self.encoding.over {
            Over::Placements => {
                let term =
                    |(option, &value): (u32, &u32)| vec![(Lit::positive(option), value.into())];
                at_least(
                    (0..).zip(&self.cover.values).map(term).collect(),
                    self.encoding.counter.clone(),
                    Over::Placements,
                )
            }
            Over::Auto if !self.holes_are_few(target) => {
                at_least(self.anchors(), self.encoding.counter.clone(), Over::Anchors)
            }
            Over::Anchors => at_least(self.anchors(), self.encoding.counter.clone(), Over::Anchors),
            Over::Auto | Over::Holes => self.over_holes(),
        }
    }

    fn holes_are_few(&self, target: i64) -> bool {
        let (value, size) = self.cover.best_rate();
        let pieces = target / value.max(1);
        self.cover.cells as i64 - pieces * size <= FEW_HOLES_PER_PIECE * pieces
    }

    /// A literal per anchor and value, which implies one of the options there.
    fn anchors(&mut self) -> Vec<Group> {
        let value = |option: &u32| self.cover.values[*option as usize];
        let mut groups = Vec::new();
        for (cell, options) in self.cover.anchored().into_iter().enumerate() {
            let mut options: Vec<u32> = options.collect();
            options.sort_by_key(value);
            for alike in options.chunk_by(|a, b| value(a) == value(b)) {
                let value = value(&alike[0]);
                groups
                    .push(vec![(!self.none_of(alike, Label::NoAnchor(cell, value)), value.into())]);
            }
        }
        groups
    }

    /// Each empty cell loses the best rate, and each option loses what it falls short of it.
    fn over_holes(&mut self) -> Objective {
        let (best_value, best_size) = self.cover.best_rate();
        let mut groups = Vec::new();
        for (cell, options) in self.cover.anchored().into_iter().enumerate() {
            let shortfall = |option: u32| {
                let (value, size) = self.cover.rate(option);
                (Lit::positive(option), (best_value * size - best_size * value) as u64)
            };
            let mut group: Group = options.map(shortfall).collect();
            if self.cover.items[cell].min == 0 {
                group.push((self.hole(cell), best_value as u64));
            }
            groups.push(group);
        }
        Objective {
            sum: Bounded::new(groups, Side::AtMost, self.encoding.counter.clone()),
            offset: best_value * self.cover.cells as i64,
            slope: -best_size,
            over: Over::Holes,
        }
    }
}
