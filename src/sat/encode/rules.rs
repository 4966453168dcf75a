//! The clauses that every solution obeys: each item within its range, each palette in one colour.

use super::{Encoder, Label, literals};
use crate::sat::{AtMostOne, AtMostOneEncoding, Bounded, Lit, Side};
use crate::support::Result;

/// What to try when these clauses are too many.
pub(super) fn smaller_rules(how: &dyn AtMostOneEncoding) -> &'static str {
    match [AtMostOne::Ladder, AtMostOne::Product].map(AtMostOne::name).contains(&how.name()) {
        true => "`engine = auto` needs no formula",
        false => "`at_most_one = ladder` is smaller, and `engine = auto` needs no formula",
    }
}

impl Encoder<'_> {
    pub(super) fn add_rules(&mut self) -> Result<()> {
        let (cover, how) = (self.cover, &*self.encoding.at_most_one.clone());
        let rows = || cover.items.iter().zip(cover.users().iter());
        let exclusive = rows().filter(|(item, _)| item.max == 1);
        let sizes = exclusive.map(|(_, users)| how.clauses(users.len()));
        let size = sizes.fold(0, u64::saturating_add);
        let advice = smaller_rules(how);
        self.cnf.reserve(size, self.limit, advice, self.watch)?;

        for (index, (item, users)) in rows().enumerate() {
            self.watch.check_at(index)?;
            let lits = literals(users);
            self.mark(Label::AtMost(index));
            match item.max {
                1 => how.encode(&lits, &mut self.cnf, self.watch)?,
                max => self.require(&lits, Side::AtMost, max)?,
            }
            self.mark(Label::AtLeast(index));
            match item.min {
                0 => {}
                1 if !lits.is_empty() => self.cnf.add(lits),
                min => self.require(&lits, Side::AtLeast, min)?,
            }
        }
        self.mark(Label::Added);
        for clause in &cover.clauses {
            let never = clause.is_empty().then(|| self.cnf.falsehood());
            let lits = clause.iter().map(|&(option, wanted)| Lit::new(option as usize, wanted));
            self.cnf.add(lits.chain(never));
        }
        for palette in cover.palettes() {
            let mut colours = Vec::new();
            for tints in palette.chunk_by(|a, b| a.colour == b.colour) {
                self.mark(Label::Colour(tints[0], self.cnf.variable_count() as u32));
                let colour = self.cnf.fresh();
                tints.iter().for_each(|tint| self.cnf.add([!Lit::positive(tint.option), colour]));
                colours.push(colour);
            }
            self.cnf.reserve(how.clauses(colours.len()), self.limit, advice, self.watch)?;
            self.mark(Label::OneColour(palette[0]));
            how.encode(&colours, &mut self.cnf, self.watch)?;
        }
        Ok(())
    }

    fn require(&mut self, lits: &[Lit], side: Side, bound: u32) -> Result<()> {
        let mut sum = Bounded::count(lits, side, self.encoding.counter.clone());
        let within = sum.enforce(&mut self.cnf, bound.into(), self.limit, self.watch)?;
        within.into_iter().for_each(|unit| self.cnf.add([unit]));
        Ok(())
    }
}
