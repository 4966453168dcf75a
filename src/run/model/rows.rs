//! A model as a 0-1 linear program, with no variable but its placements.

use itertools::Itertools;

use super::Model;
use crate::puzzle::Constraint;
use crate::support::{Limits, Result};

/// A sum over the placements that an answer makes, and the range that it must lie in.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Inequality {
    /// The numbers of placements, each with a factor of 1 or -1.
    pub terms: Vec<(usize, i8)>,
    /// The least sum.
    pub min: i64,
    /// The greatest sum.
    pub max: i64,
}

impl Inequality {
    fn counting(among: &[u32], min: u32, max: u32) -> Self {
        let terms = Vec::from_iter(among.iter().map(|&option| (option as usize, 1)));
        Self { min: min.into(), max: max.min(min.max(among.len() as u32)).into(), terms }
    }
}

impl Model {
    /// All that an answer obeys: one for each [item](Self::items), then for each added constraint,
    /// and then for each two placements whose colours clash.
    pub fn inequalities(&self, limits: &Limits) -> Result<Vec<Inequality>> {
        let (cover, watch) = (&self.whole.cover, limits.start());
        let items = cover.items.iter().zip(cover.users().iter());
        let mut rows =
            Vec::from_iter(items.map(|(it, users)| Inequality::counting(users, it.min, it.max)));
        rows.extend(self.added.numbered.iter().map(|constraint| match constraint {
            Constraint::Range { among, min, max } => Inequality::counting(among, *min, *max),
            Constraint::Clause(choices) => {
                let term =
                    |&(at, is_made): &(u32, bool)| (at as usize, if is_made { 1 } else { -1 });
                let terms = choices.iter().map(term).sorted_unstable().dedup().collect_vec();
                let negated = terms.iter().filter(|term| term.1 < 0).count() as i64;
                let max = terms.len() as i64 - negated;
                Inequality { terms, min: 1 - negated, max: max.max(1 - negated) }
            }
        }));
        let tints = cover.tints.iter().sorted_by_key(|tint| tint.palette).collect_vec();
        for palette in tints.chunk_by(|a, b| a.palette == b.palette) {
            drop(watch.claim(palette.len().pow(2) * size_of::<Inequality>(), "the clashes")?);
            for (at, tint) in palette.iter().enumerate() {
                watch.check()?;
                let rivals = palette[..at].iter().filter(|it| it.colour != tint.colour);
                rows.extend(rivals.map(|it| Inequality::counting(&[it.option, tint.option], 0, 1)));
            }
        }
        Ok(rows)
    }
}
