//! A disagreement that `check --random` saw. What is shown of it is always what a run gave, never
//! a later run, since a program need not fail the same way twice.

use std::path::PathBuf;

use polycover::check::{Answer, Verdict};
use polycover::generate::shrink;

use super::table::Row;
use crate::cli::source::Case;

/// The rows of one run, of which at least one disagrees.
pub struct Finding(pub Vec<Row>);

/// Runs cases again. `None` if that run failed or was stopped.
pub type Rerun<'a> = &'a dyn Fn(&[Case]) -> Option<Vec<Row>>;

impl Finding {
    pub fn new(rows: Vec<Row>) -> Result<Self, Vec<Row>> {
        if rows.iter().any(disagrees) { Ok(Self(rows)) } else { Err(rows) }
    }

    fn position(&self) -> usize {
        self.0.iter().position(disagrees).unwrap_or(0)
    }

    /// The first row that disagrees.
    pub fn culprit(&self) -> &Row {
        &self.0[self.position()]
    }

    pub fn is_overrun(&self) -> bool {
        self.culprit().entries.iter().any(|entry| entry.answer.is_overrun())
    }

    /// What was seen, as the end of a sentence about the case.
    pub fn symptom(&self) -> String {
        let fault = self.culprit().entries.iter().find_map(|entry| match &entry.answer {
            Answer::Wrong(fault) => Some(format!(" ({}: {fault})", entry.label)),
            _ => None,
        });
        format!("disagrees{}", fault.unwrap_or_default())
    }

    /// Only the case that showed it.
    pub fn alone(mut self) -> Self {
        Self(vec![self.0.swap_remove(self.position())])
    }

    fn cases(&self) -> Vec<Case> {
        self.0.iter().map(|row| Case::new(row.case, row.problem.clone())).collect()
    }

    /// Drops the cases that the disagreement does not need, and shrinks the rest. `None` if it
    /// does not show again.
    pub fn shrunk(&self, keep_judge_limits: bool, rerun: Rerun) -> Option<Self> {
        let failing = |cases: &[Case]| Self::new(rerun(cases)?).ok().filter(|f| !f.is_overrun());
        let (batch, at) = (self.cases(), self.position());
        // A crash can swallow the answers to earlier cases, so the cause may lie further on.
        let tries = [&batch[at..=at], &batch[..=at], &batch[..]];
        let mut least = tries.into_iter().find_map(failing)?;
        for index in (0..least.0.len()).rev() {
            let mut fewer = least.cases();
            fewer.remove(index);
            if !fewer.is_empty() {
                least = failing(&fewer).unwrap_or(least);
            }
        }
        for index in 0..least.0.len() {
            let mut trying = least.cases();
            shrink(&trying[index].problem.clone(), keep_judge_limits, &mut |smaller| {
                trying[index].problem = smaller.clone();
                failing(&trying).map(|finding| least = finding).is_some()
            });
        }
        Some(least)
    }
}

fn disagrees(row: &Row) -> bool {
    row.verdict == Verdict::Disagree
}

/// `STEM.txt`, or else `STEM-2.txt` and so on. A link that leads nowhere takes its name too.
pub fn free_name(stem: &str) -> PathBuf {
    let (mut path, mut copy) = (PathBuf::from(format!("{stem}.txt")), 1_u64);
    while path.symlink_metadata().is_ok() {
        copy += 1;
        path = format!("{stem}-{copy}.txt").into();
    }
    path
}
