//! Which of a problem's solutions are asked for, and the questions about them.

use std::ops::ControlFlow;

use super::query::Query;
use super::{Count, Hint, Listing, Solution, count, find, hint, list, solve, varied};
use crate::checker::Verified;
use crate::engine::Settings;
use crate::puzzle::{Problem, Symmetry};
use crate::support::{Error, Limits, Result, Watch};

/// Which solutions count as different. Copies of one piece are never told apart.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Distinct {
    /// All of them.
    #[default]
    All,
    /// One for each class under the turns and reflections that map the puzzle to itself.
    UpToSymmetry,
    /// One for each class under the turns alone, so that mirror images stay apart.
    UpToRotation,
}

/// The solutions that a question is about. The default is all tilings, or all optimal packings.
///
/// ```
/// use polycover::{Goal, Limits, Puzzle, Selection, Settings, Symmetry, input};
///
/// let dominoes = Puzzle::new(input::board("4x4")?, input::pieces(&["##".into()])?)?;
/// let problem = dominoes.with_goal(Goal::Tile).into();
/// let symmetric = Selection::default().with_symmetry(Symmetry::QuarterTurn);
/// let count = symmetric.count(&problem, &Settings::default(), &Limits::default())?;
/// assert_eq!(count.to_u64(), Some(2));
/// # Ok::<(), polycover::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Selection {
    /// Which are told apart in a count or a list.
    pub distinct: Distinct,
    /// Only those with this symmetry. The optimum and every bound are then those of such solutions.
    pub symmetry: Option<Symmetry>,
    /// In place of the optimal ones, all that are worth this much; under
    /// [`Goal::Fewest`](crate::Goal::Fewest), all with no more pieces. No optimum is proved.
    pub at_least: Option<u64>,
}

impl From<Distinct> for Selection {
    fn from(distinct: Distinct) -> Self {
        Self { distinct, ..Self::default() }
    }
}

impl Selection {
    /// The same with another [`Self::symmetry`].
    pub fn with_symmetry(self, symmetry: impl Into<Option<Symmetry>>) -> Self {
        Self { symmetry: symmetry.into(), ..self }
    }

    /// The same with another [`Self::at_least`].
    pub fn with_at_least(self, value: impl Into<Option<u64>>) -> Self {
        Self { at_least: value.into(), ..self }
    }

    /// [`solve`](crate::solve) among these. It seeks the best, so it refuses [`Self::at_least`].
    pub fn solve(
        self,
        problem: &Problem,
        settings: &Settings,
        limits: &Limits,
    ) -> Result<Solution> {
        if self.at_least.is_some() {
            return Err(Error::Invalid("solving seeks the best; `find` takes `at_least`".into()));
        }
        Ok(solve::answer(self.query(problem, settings, &limits.start())?)?.0)
    }

    /// Any one of these, or `None` if it is proved that there is none. A run that is stopped
    /// before it knows ends in [`Error::Stopped`].
    pub fn find(
        self,
        problem: &Problem,
        settings: &Settings,
        limits: &Limits,
    ) -> Result<Option<Verified>> {
        Ok(find::one(self.query(problem, settings, &limits.start())?)?.ok())
    }

    /// [`count`](crate::count) of these.
    pub fn count(self, problem: &Problem, settings: &Settings, limits: &Limits) -> Result<Count> {
        count::answer(self.query(problem, settings, &limits.start())?)
    }

    /// [`list`](crate::list) of these.
    pub fn list(
        self,
        problem: &Problem,
        settings: &Settings,
        limits: &Limits,
        visit: impl FnMut(Verified) -> ControlFlow<()>,
    ) -> Result<Listing> {
        list::each(self.query(problem, settings, &limits.start())?, visit)
    }

    /// [`Self::list`] in another order, for a caller that wants only a few: each of the first
    /// solutions shares as few placements with those before it as a short search can manage.
    pub fn list_varied(
        self,
        problem: &Problem,
        settings: &Settings,
        limits: &Limits,
        visit: impl FnMut(Verified) -> ControlFlow<()>,
    ) -> Result<Listing> {
        varied::each(self.query(problem, settings, &limits.start())?, visit)
    }

    /// A piece to place next: one that all of these have, or else one that some have.
    pub fn hint(self, problem: &Problem, settings: &Settings, limits: &Limits) -> Result<Hint> {
        hint::answer(self.query(problem, settings, &limits.start())?)
    }

    pub(super) fn query<'a>(
        self,
        problem: &'a Problem,
        settings: &'a Settings,
        watch: &'a Watch,
    ) -> Result<Query<'a>> {
        let query = Query { selection: self, ..Query::new(problem, settings, watch) };
        query.check_selection().map(|()| query)
    }

    /// What a state folder knows it by.
    pub(super) fn key(self) -> String {
        let symmetry = self.symmetry.map(|symmetry| format!(",{symmetry}"));
        let floor = self.at_least.map(|value| format!(",at-least-{value}"));
        format!("{:?}{}{}", self.distinct, symmetry.unwrap_or_default(), floor.unwrap_or_default())
    }
}
