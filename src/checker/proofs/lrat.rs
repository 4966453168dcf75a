//! Checks an LRAT refutation, in text or binary. Each step names the clauses that it follows from,
//! so nothing is searched for. The formula's clauses count from 1, just as its file has them.

use std::io::BufRead;

use rustc_hash::FxHashMap;

use super::judge::{Id, Judge};
use super::reading::Step;
use crate::support::{Result, Watch};

/// Whether a proof that starts so is LRAT. A step of DRAT is a single list.
pub(crate) fn is_lrat(start: &[u8]) -> bool {
    if start.contains(&0) {
        return start.split_inclusive(|&byte| byte == 0).any(|list| !b"ad".contains(&list[0]));
    }
    String::from_utf8_lossy(start).lines().any(|line| {
        let words = Vec::from_iter(line.split_ascii_whitespace());
        matches!(&words[..], [first, middle @ .., _]
            if *first != "c" && middle.iter().any(|&word| word == "0" || word == "d"))
    })
}

/// Fails unless `proof` derives the empty clause. Literals are DIMACS numbers.
pub(crate) fn check_lrat(
    formula: impl Iterator<Item = Vec<i64>>,
    proof: impl BufRead,
    watch: &Watch,
) -> Result<()> {
    let (mut judge, mut step) = (Judge::default(), Step::default());
    // The judge's id for that of each live clause.
    let mut ids: FxHashMap<i64, Id> = FxHashMap::default();
    for (clause, id) in formula.zip(1..) {
        if clause.is_empty() {
            return Ok(());
        }
        step.set_clause(&clause)?;
        ids.insert(id, judge.give(&step.clause)?);
    }
    let take = |step: &Step| {
        let Step { id, clause, pivot, hints, .. } = step;
        if step.is_deletion {
            hints.iter().filter_map(|id| ids.remove(id)).for_each(|id| judge.delete(id));
            return Ok(false);
        }
        ensure!(*id > 0 && !ids.contains_key(id), "{id} is no free id");
        // The hints after a negative one are for the resolvent with that clause.
        let (common, cases) = hints.split_at(hints.iter().take_while(|&&hint| hint > 0).count());
        let own = |id: &i64| ids.get(id).copied().unwrap_or(Id::MAX);
        let cases = cases.chunk_by(|_, &next| next > 0);
        let cases = FxHashMap::from_iter(cases.map(|it| (own(&it[0].saturating_neg()), &it[1..])));
        judge.grow(step.variables());
        let rule = judge.rule(clause, *pivot, |_, partner| {
            let case = partner.and_then(|id| cases.get(&id).copied()).unwrap_or_default();
            Ok(common.iter().chain(case).map(own).collect())
        })?;
        ensure!(rule.is_some(), "its hints lead to no conflict");
        ids.insert(*id, judge.give(clause)?);
        Ok(clause.is_empty())
    };
    step.follow(proof, true, watch, take).map(drop)
}
