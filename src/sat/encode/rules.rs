//! The clauses that every solution obeys: each item within its range, each palette in one colour.

use super::{Encoder, literals};
use crate::engine::AtMostOne;
use crate::sat::{Lit, Side, Sum, at_most_one, at_most_one_clauses};
use crate::support::Result;

/// What to try when these clauses are too many.
pub(super) fn smaller_rules(how: AtMostOne) -> &'static str {
    match how {
        AtMostOne::Ladder | AtMostOne::Product => "--engine auto needs no formula",
        _ => "--amo ladder is smaller, and --engine auto needs no formula",
    }
}

impl Encoder<'_> {
    pub(super) fn add_rules(&mut self) -> Result<()> {
        let (cover, how) = (self.cover, self.settings.at_most_one);
        let rows = || cover.items.iter().zip(cover.users().iter());
        let exclusive = rows().filter(|(item, _)| item.max == 1);
        let sizes = exclusive.map(|(_, users)| at_most_one_clauses(users.len(), how));
        let size = sizes.fold(0, u64::saturating_add);
        let advice = smaller_rules(how);
        self.cnf.reserve(size, self.limit, advice, self.watch)?;

        for (index, (item, users)) in rows().enumerate() {
            self.watch.check_at(index)?;
            let lits = literals(users);
            match item.max {
                1 => at_most_one(&mut self.cnf, &lits, how, self.watch)?,
                max => self.require(&lits, Side::AtMost, max)?,
            }
            match item.min {
                0 => {}
                1 if !lits.is_empty() => self.cnf.add(lits),
                min => self.require(&lits, Side::AtLeast, min)?,
            }
        }
        for palette in cover.palettes() {
            let mut colours = Vec::new();
            for tints in palette.chunk_by(|a, b| a.colour == b.colour) {
                let colour = self.cnf.fresh();
                tints.iter().for_each(|tint| self.cnf.add([!Lit::positive(tint.option), colour]));
                colours.push(colour);
            }
            self.cnf.reserve(
                at_most_one_clauses(colours.len(), how),
                self.limit,
                advice,
                self.watch,
            )?;
            at_most_one(&mut self.cnf, &colours, how, self.watch)?;
        }
        Ok(())
    }

    fn require(&mut self, lits: &[Lit], side: Side, bound: u32) -> Result<()> {
        let mut sum = Sum::count(lits, side, self.settings.counter);
        if let Some(within) = sum.enforce(&mut self.cnf, bound.into(), self.limit, self.watch)? {
            self.cnf.add([within]);
        }
        Ok(())
    }
}
