//! Makes cases until the answers to one disagree, and shrinks that. What is shown of a disagreement
//! is always what one run gave, since a program need not fail the same way twice.

use itertools::Itertools;

use super::{Answer, Contender, Entry, Question, Row, Verdict};
use super::{random_case, random_settings, seed_of_case};
use crate::engine::Settings;
use crate::input::Format;
use crate::lab::generate::shrink;
use crate::puzzle::Problem;
use crate::support::parallel::in_order;
use crate::support::{Limits, Result};

/// A program gets several cases a run, as from its judge, which shows state left over between them.
const BATCH: usize = 25;

type Field<'a> = &'a (dyn Fn(Settings) -> Result<Vec<Contender>> + Sync);
type Outsider<'a> = &'a (dyn Fn(&[Problem]) -> Result<Vec<Entry>> + Sync);

/// Seeded cases under seeded settings.
///
/// ```
/// use polycover::check::{Campaign, Contender, Question};
/// use polycover::{Engine, Limits, Settings};
///
/// let field = |drawn: Settings| {
///     let by = |engine: Engine| Contender::new(engine.name(), drawn.clone().with_engine(engine));
///     Ok(vec![by(Engine::Dlx), by(Engine::Backtrack)])
/// };
/// let campaign = Campaign::new(1, Question::Best, &field);
/// assert!(campaign.run(5, &Limits::default(), |_| Ok(()))?.is_none());
/// # Ok::<(), polycover::Error>(())
/// ```
pub struct Campaign<'a> {
    /// The judge whose limits the cases keep to. They are then solved under the default settings,
    /// being too large for the weakest encodings.
    pub judge: Option<Format>,
    /// Answers a whole batch of cases, as a solution for that judge does.
    pub outsider: Outsider<'a>,
    seed: u64,
    question: Question,
    field: Field<'a>,
}

/// A run in which answers disagree.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Disagreement {
    /// The whole run.
    pub rows: Vec<Row>,
    /// The first of them that disagrees.
    pub culprit: Row,
}

impl<'a> Campaign<'a> {
    /// `field` names the contenders of a case, given the settings that were drawn for it.
    pub fn new(seed: u64, question: Question, field: Field<'a>) -> Self {
        Self { judge: None, outsider: &|_| Ok(Vec::new()), seed, question, field }
    }

    /// Those that are drawn for case `number`.
    pub fn settings(&self, number: usize) -> Settings {
        match self.judge {
            Some(_) => Settings::default(),
            None => random_settings(seed_of_case(self.seed, number)),
        }
    }

    /// Runs `count` cases in batches, and ends with the first batch that holds a disagreement.
    /// `receive` gets the rows before that. The time limit is for each answer, and a cancellation
    /// is [`Error::Stopped`](crate::Error::Stopped).
    pub fn run(
        &self,
        count: usize,
        limits: &Limits,
        mut receive: impl FnMut(Row) -> Result<()>,
    ) -> Result<Option<Disagreement>> {
        let case = |at| random_case(self.seed, at, self.judge, self.question).map(|it| (at, it));
        for numbers in &(1..=count).chunks(BATCH) {
            let rows = self.rows(&numbers.map(case).collect::<Result<Vec<_>>>()?, limits)?;
            if let Some(seen) = Disagreement::among(&rows) {
                return Ok(Some(seen));
            }
            rows.into_iter().try_for_each(&mut receive)?;
        }
        Ok(None)
    }

    /// Drops the cases that `seen` does not need, and shrinks the rest. `None` if it does not show
    /// again.
    pub fn shrink(&self, seen: &Disagreement, limits: &Limits) -> Option<Disagreement> {
        let failing = |cases: &[_]| {
            Disagreement::among(&self.rows(cases, limits).ok()?).filter(|it| !it.is_overrun())
        };
        let batch = seen.cases();
        let at = batch.partition_point(|case| case.0 < seen.culprit.case);
        // A crash can swallow the answers to earlier cases, so the cause may lie further on.
        let mut least = [&batch[at..=at], &batch[..=at], &batch].into_iter().find_map(failing)?;
        for index in (0..least.rows.len()).rev() {
            let mut fewer = least.cases();
            fewer.remove(index);
            least = failing(&fewer).unwrap_or(least);
        }
        for index in 0..least.rows.len() {
            let mut trying = least.cases();
            shrink(&trying[index].1.clone(), self.judge.is_some(), &mut |smaller| {
                trying[index].1 = smaller.clone();
                failing(&trying).map(|still| least = still).is_some()
            });
        }
        Some(least)
    }

    /// A signal may have reached a program too, so an interrupted run shows nothing.
    fn rows(&self, batch: &[(usize, Problem)], limits: &Limits) -> Result<Vec<Row>> {
        let (untimed, mut rows) = (limits.without_time().start(), Vec::new());
        untimed.check()?;
        let theirs = (self.outsider)(&batch.iter().map(|case| case.1.clone()).collect_vec())?;
        let work = |&(at, (number, problem)): &(usize, &(usize, Problem)), limits: &Limits| {
            let contenders = (self.field)(self.settings(*number))?;
            Row::new(*number, problem, self.question, &contenders, theirs.get(at).cloned(), limits)
        };
        in_order(&batch.iter().enumerate().collect_vec(), limits, work, |(_, case), row| {
            row.map(|row| rows.push(row)).map_err(|it| it.within(format_args!("case {}", case.0)))
        })?;
        untimed.check().map(|()| rows)
    }
}

impl Disagreement {
    fn among(rows: &[Row]) -> Option<Self> {
        let culprit = rows.iter().find(|row| row.verdict == Verdict::Disagree)?.clone();
        Some(Self { rows: rows.into(), culprit })
    }

    /// Whether a program ran past the time limit. Shrinking that would take the whole limit for
    /// each step, and end at a case that only just overruns it.
    pub fn is_overrun(&self) -> bool {
        self.culprit.entries.iter().any(|entry| matches!(entry.answer, Answer::Overran))
    }

    fn cases(&self) -> Vec<(usize, Problem)> {
        self.rows.iter().map(|row| (row.case, row.problem.clone())).collect()
    }
}
