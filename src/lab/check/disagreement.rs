//! Cases on which answers disagree. What is shown of them is always what a run gave, never a later
//! run, since a program need not fail the same way twice.

use super::{Answer, Row, Verdict};
use crate::lab::generate::shrink;
use crate::puzzle::Problem;

/// The rows of one run, of which at least one disagrees.
#[derive(Clone, Debug)]
pub struct Disagreement {
    rows: Vec<Row>,
    /// The first that does.
    culprit: usize,
}

/// Runs numbered cases again. `None` if that run failed or was stopped.
type Rerun<'a> = &'a dyn Fn(&[(usize, Problem)]) -> Option<Vec<Row>>;

impl Disagreement {
    /// Gives the rows back if none disagrees.
    pub fn new(rows: Vec<Row>) -> Result<Self, Vec<Row>> {
        match rows.iter().position(|row| row.verdict == Verdict::Disagree) {
            Some(culprit) => Ok(Self { rows, culprit }),
            None => Err(rows),
        }
    }

    /// The whole run.
    pub fn rows(&self) -> &[Row] {
        &self.rows
    }

    /// The first row that disagrees.
    pub fn culprit(&self) -> &Row {
        &self.rows[self.culprit]
    }

    /// Whether a program ran past the time limit. Shrinking that would take the whole limit for
    /// each step, and end at a case that only just overruns it.
    pub fn is_overrun(&self) -> bool {
        self.culprit().entries.iter().any(|entry| matches!(entry.answer, Answer::Overran))
    }

    /// What was seen, as the end of a sentence about the case.
    pub fn symptom(&self) -> String {
        let mut entries = self.culprit().entries.iter();
        let fault = entries.find_map(|it| Some(format!(" ({}: {})", it.label, it.answer.fault()?)));
        format!("disagrees{}", fault.unwrap_or_default())
    }

    /// Only the case that showed it.
    pub fn alone(mut self) -> Self {
        Self { rows: vec![self.rows.swap_remove(self.culprit)], culprit: 0 }
    }

    fn cases(&self) -> Vec<(usize, Problem)> {
        self.rows.iter().map(|row| (row.case, row.problem.clone())).collect()
    }

    /// Drops the cases that the disagreement does not need, and shrinks the rest. `None` if it
    /// does not show again.
    pub fn shrunk(&self, keep_judge_limits: bool, rerun: Rerun) -> Option<Self> {
        let failing = |cases: &[_]| Self::new(rerun(cases)?).ok().filter(|it| !it.is_overrun());
        let (batch, at) = (self.cases(), self.culprit);
        // A crash can swallow the answers to earlier cases, so the cause may lie further on.
        let tries = [&batch[at..=at], &batch[..=at], &batch[..]];
        let mut least = tries.into_iter().find_map(failing)?;
        for index in (0..least.rows.len()).rev() {
            let mut fewer = least.cases();
            fewer.remove(index);
            if !fewer.is_empty() {
                least = failing(&fewer).unwrap_or(least);
            }
        }
        for index in 0..least.rows.len() {
            let mut trying = least.cases();
            shrink(&trying[index].1.clone(), keep_judge_limits, &mut |smaller| {
                trying[index].1 = smaller.clone();
                failing(&trying).map(|finding| least = finding).is_some()
            });
        }
        Some(least)
    }
}
