//! Who takes part in a check or a race: our engines under some settings, or a caller's function.

use std::fmt;
use std::panic::AssertUnwindSafe;
use std::sync::Arc;

use web_time::Instant;

use super::{Answer, Entry, Question};
use crate::checker::verify_answer;
use crate::engine::{Proof, Settings};
use crate::puzzle::{Placement, Problem};
use crate::run::{Solution, count, solve};
use crate::support::{Error, Limits, Result};

type Code = dyn Fn(&Problem, &Limits) -> Result<Option<Vec<Placement>>> + Send + Sync;

/// Settings or a function, under a label.
#[derive(Clone)]
#[non_exhaustive]
pub struct Contender {
    /// The name in tables.
    pub label: String,
    /// How it solves, unless it is a function.
    pub settings: Settings,
    pub(super) code: Option<Arc<AssertUnwindSafe<Box<Code>>>>,
}

impl Contender {
    /// A contender that solves with `settings`.
    pub fn new(label: impl Into<String>, settings: Settings) -> Self {
        Self { label: label.into(), settings, code: None }
    }

    /// A contender that is a function. It gives a best answer, `None` if there is no answer, or
    /// [`Error::Stopped`]. The answer is verified; that none is better is its word. It cannot count.
    pub fn of_function(
        label: impl Into<String>,
        best: impl Fn(&Problem, &Limits) -> Result<Option<Vec<Placement>>> + Send + Sync + 'static,
    ) -> Self {
        let code = Some(Arc::new(AssertUnwindSafe(Box::new(best) as _)));
        Self { code, ..Self::new(label, Settings::default()) }
    }

    /// Without the cross-check.
    pub(crate) fn solve(&self, problem: &Problem, limits: &Limits) -> Result<Solution> {
        let Some(code) = &self.code else {
            return solve(problem, &self.settings.clone().unchecked(), limits);
        };
        let (started, claimed) = (Instant::now(), (code.0)(problem, limits));
        let (packing, bound) = match claimed {
            Err(Error::Stopped) => (None, Some(crate::reference::ceiling(problem))),
            claimed => {
                let packing = claimed?.map(|it| verify_answer(problem, it)).transpose()?;
                let bound = packing.as_ref().map(|it| problem.worth_of(it.placements()));
                (packing, bound)
            }
        };
        let mut solution = Solution::new(problem, packing, bound, "solver", Proof::Solver)?;
        solution.stats.time = started.elapsed();
        Ok(solution)
    }

    /// Runs it once. A wrong or refused answer, or a solver's crash, is an [`Answer`]; only a fault
    /// of the surroundings, such as a missing solver, is an error.
    pub fn answer(&self, problem: &Problem, question: Question, limits: &Limits) -> Result<Entry> {
        let (started, settings) = (Instant::now(), &self.settings.clone().unchecked());
        let answer = match question {
            Question::HowMany(_) if self.code.is_some() => {
                Ok(Answer::Unable("a function gives one best answer, and no count".into()))
            }
            Question::HowMany(kind) => count(problem, kind, settings, limits).map(Answer::Counted),
            _ => self.solve(problem, limits).map(Box::new).map(Answer::Solved),
        };
        let answer = answer.or_else(|error| match error {
            Error::Rejected(fault) | Error::Refuted(fault) | Error::Outside(fault) => {
                Ok(Answer::Wrong(fault))
            }
            Error::Unsupported(why) | Error::TooLarge(why) => Ok(Answer::Unable(why)),
            other => Err(other),
        })?;
        Ok(Entry { label: self.label.clone(), answer, time: Some(started.elapsed()) })
    }
}

impl fmt::Debug for Contender {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { label, settings, .. } = self;
        let mut fields = out.debug_struct("Contender");
        fields.field("label", label).field("settings", settings).finish_non_exhaustive()
    }
}
