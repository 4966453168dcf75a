//! The exact bound on the value, as a sum over placements, over anchors or over holes.

use itertools::Itertools;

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
        let cover = self.cover;
        let (best_value, best_size) = cover.best_rate();
        let pieces = target / best_value.max(1);
        let has_few_holes = cover.cells as i64 - pieces * best_size <= FEW_HOLES_PER_PIECE * pieces;
        let over = match self.encoding.over {
            Over::Auto if has_few_holes => Over::Holes,
            Over::Auto => Over::Anchors,
            chosen => chosen,
        };
        // Each empty cell loses the best rate, and each option loses what it falls short of it.
        let shortfall = |option: u32| {
            let (value, size) = cover.rate(option);
            best_value * size - best_size * value
        };
        let term = |option| vec![(Lit::positive(option), cover.values[option as usize].into())];
        let (groups, side, offset, slope) = match over {
            Over::Holes => {
                let losses = self.losses(shortfall, |_| Some(best_value));
                (losses, Side::AtMost, best_value * cover.cells as i64, -best_size)
            }
            Over::Anchors => (self.anchors(), Side::AtLeast, 0, 1),
            _ => (cover.all_options().map(term).collect(), Side::AtLeast, 0, 1),
        };
        let sum = Bounded::new(groups, side, self.encoding.counter.clone());
        Objective { sum, offset, slope, over }
    }

    /// A literal per anchor and value, which implies one of the options there.
    fn anchors(&mut self) -> Vec<Group> {
        let value = |option: &u32| self.cover.values[*option as usize];
        let mut groups = Vec::new();
        for (cell, options) in self.cover.anchored().into_iter().enumerate() {
            for alike in
                options.sorted_by_key(value).collect_vec().chunk_by(|a, b| value(a) == value(b))
            {
                let none = self.none_of(alike, Label::NoAnchor(cell, value(&alike[0])));
                groups.push(vec![(!none, value(&alike[0]).into())]);
            }
        }
        groups
    }
}
