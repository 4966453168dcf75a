//! A user's constraints in the cover's terms: a range becomes a tally, which every engine knows.

use super::Reduction;
use crate::cover::{Item, Lists};
use crate::puzzle::Constraint;
use crate::support::{Result, Watch};

impl Reduction {
    /// The options keep their numbers.
    pub(crate) fn constrain(
        &mut self,
        constraints: &[Constraint<u32>],
        watch: &Watch,
    ) -> Result<()> {
        if constraints.is_empty() {
            return Ok(());
        }
        let old = &self.cover;
        let _claim = watch.claim(2 * old.bytes(), "the constraints")?;
        let mut cover = old.without_options();
        cover.tints = old.tints.clone();
        let mut uses = Vec::new();
        for constraint in constraints {
            match *constraint {
                Constraint::Clause(ref choices) => cover.clauses.push(choices.clone()),
                Constraint::Range { ref among, min, max } => {
                    // A minimum past the number of options is as hopeless as one just above it.
                    let min = min.min(among.len() as u32 + 1);
                    let range = Item { min, max: max.min(among.len() as u32).max(min) };
                    let mut new_tally = || {
                        cover.items.push(range);
                        cover.items.len() as u32 - 1
                    };
                    let tally = if range.max == 0 {
                        *self.forbidden.get_or_insert_with(new_tally)
                    } else {
                        new_tally()
                    };
                    uses.extend(among.iter().map(|&option| (option, tally)));
                }
            }
        }
        uses.sort_unstable();
        uses.dedup();
        let added = Lists::grouped(uses.into_iter(), old.option_count());
        for (option, (own, added)) in old.options.iter().zip(added.iter()).enumerate() {
            watch.check_at(option)?;
            cover.add_option(own.iter().chain(added).copied(), old.values[option]);
        }
        self.cover = cover;
        Ok(())
    }
}
