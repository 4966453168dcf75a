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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::support::{Limits, Random};

    fn check(formula: &[&[i64]], proof: &[u8]) -> Result<(), String> {
        let formula = formula.iter().map(|clause| clause.to_vec());
        check_lrat(formula, proof, &Limits::default().start()).map_err(|fault| fault.to_string())
    }

    /// The first clause is always true, and has an id all the same.
    const FORMULA: &[&[i64]] = &[&[1, -1], &[1, 2, 2], &[-1, 2], &[1, -2], &[-1, -2]];

    #[test]
    fn a_proof_passes_only_with_the_right_hints() {
        for (proof, fault) in [
            (&b"c two steps\r\n5 d 1 0\r\n6 2 0 2 3 0\r\n7 0 6 4 5 0"[..], ""),
            (b"d\x02\0a\x0c\x04\0\x04\x06\0a\x0e\0\x0c\x08\x0a\0", ""),
            // By the RAT rule: a new variable, and then both resolvents of the literal 1.
            (b"6 3 0 0\n7 1 0 -3 2 4 -5 4 2 0\n8 0 7 3 5 0\n", ""),
            (b"6 1 0 -3 2 4 0\n7 0 6 3 5 0\n", "step 1 of the LRAT proof: its hints"),
            (b"6 2 0 1 2 0\n7 0 6 4 5 0\n", "hint 1 forces nothing"),
            (b"5 d 3 0\n6 2 0 2 3 0\n", "hint 2 names no clause"),
            (b"5 2 0 2 3 0\n", "5 is no free id"),
            (b"6 0 0\n", "no conflict"),
            (b"6 2 0 2 3 0\n", "ends before"),
            (b"6 2 0 2 3 0\n7 0 6 4 5", "cut off"),
            (b"a\x0c\x04\0\x04\x06\0a\x0e\0\x0c\x08", "cut off"),
        ] {
            assert!(is_lrat(proof));
            let found = check(FORMULA, proof).err().unwrap_or_default();
            assert!(found.contains(fault) && found.is_empty() == fault.is_empty(), "{found}");
        }
        for drat in [&b"c 0 d 0\n2 0\nd 1 2 0\n0\n"[..], b"a\x04\0d\x02\x04\0a\0", b""] {
            assert!(!is_lrat(drat));
        }
    }

    #[test]
    fn no_step_that_is_taken_loses_every_model() {
        let (random, mut taken) = (&mut Random::new(1), 0);
        let signed = |random: &mut Random, most: usize, length: usize| {
            let one = |_| (1 + random.below(most) as i64) * random.pick(&[1, 1, -1]);
            Vec::from_iter((0..length).map(one))
        };
        let text = |numbers: &[i64]| String::from_iter(numbers.iter().map(|it| format!("{it} ")));
        let has_model = |clauses: &[Vec<i64>]| {
            let holds = |model: i64, lit: i64| (model >> lit.abs() & 1 == 1) == (lit > 0);
            (0..16).any(|model| clauses.iter().all(|it| it.iter().any(|&lit| holds(model, lit))))
        };
        for _ in 0..2000 {
            let formula = [(); 4].map(|()| signed(random, 3, 2));
            let (mut known, mut proof) = (formula.to_vec(), String::new());
            for id in 5..20 {
                let [length, hinted] = [3, 5].map(|bound| random.below(bound));
                let (clause, hints) = (signed(random, 3, length), signed(random, 6, hinted));
                let longer = format!("{proof}{id} {}0 {}0\n", text(&clause), text(&hints));
                let fault = check(&formula.each_ref().map(Vec::as_slice), longer.as_bytes()).err();
                if fault.is_none_or(|fault| fault.contains("ends before")) {
                    known.push(clause);
                    (proof, taken) = (longer, taken + 1);
                }
            }
            assert_eq!(has_model(&known), has_model(&formula));
        }
        assert!(taken > 3000, "{taken}");
    }
}
