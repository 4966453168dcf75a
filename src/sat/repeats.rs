//! Drops repeated clauses, which arise where two placements share several cells.
//!
//! The first of each stays, in its place. Only exports pay for this.

use super::Cnf;
use super::encode::Mark;
use crate::support::{Result, Watch};

impl Cnf {
    /// `marks` move with their clauses.
    pub(super) fn without_repeats(mut self, marks: &mut [Mark], watch: &Watch) -> Result<Self> {
        let _claim = watch.claim(5 * self.clause_count() + 8 * self.variables, "the formula")?;
        let is_repeat = self.repeats(watch)?;
        let (mut start, mut length, mut kept) = (0, 0, 0);
        let mut marks = marks.iter_mut().peekable();
        for (index, is_repeat) in is_repeat.into_iter().enumerate() {
            watch.check_at(index)?;
            while let Some(mark) = marks.next_if(|mark| mark.clause == index) {
                mark.clause = kept;
            }
            let end = self.ends[index];
            if !is_repeat {
                self.literals.copy_within(start..end, length);
                length += end - start;
                self.ends[kept] = length;
                kept += 1;
            }
            start = end;
        }
        marks.for_each(|mark| mark.clause = kept);
        self.literals.truncate(length);
        self.ends.truncate(kept);
        Ok(self)
    }

    /// Chains the clauses by their first variable and sorts each chain. That takes 5 bytes a
    /// clause, a fraction of what a hash set would.
    fn repeats(&self, watch: &Watch) -> Result<Vec<bool>> {
        const END: u32 = u32::MAX;
        let mut last = vec![END; self.variables + 1];
        let mut before = Vec::with_capacity(self.clause_count());
        for (index, clause) in self.clauses().enumerate() {
            watch.check_at(index)?;
            let chain = clause.first().map_or(self.variables, |lit| lit.variable());
            before.push(std::mem::replace(&mut last[chain], index as u32));
        }
        let (mut is_repeat, mut chain, mut steps) = (vec![false; before.len()], Vec::new(), 0..);
        for mut index in last {
            chain.clear();
            while index != END {
                watch.check_at(steps.next().unwrap_or(0))?;
                chain.push((self.clause(index as usize), index));
                index = before[index as usize];
            }
            chain.sort_unstable();
            for pair in chain.windows(2) {
                is_repeat[pair[1].1 as usize] = pair[0].0 == pair[1].0;
            }
        }
        Ok(is_repeat)
    }
}
