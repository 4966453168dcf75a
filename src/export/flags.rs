//! Which choices shape which format. One that cannot is refused, never recorded and ignored.

use std::fmt::Display;

use super::{Request, Target};
use crate::cover::Part;
use crate::engine::{AtMostOne, Counter, Over, Search, Settings, Shortcut};
use crate::puzzle::Goal;
use crate::reduce::Reduction;
use crate::support::{Error, Result};

/// Why a choice would do nothing, if so.
type Idle = Option<&'static str>;

impl Request {
    pub(super) fn check(&self, goal: Goal) -> Result<()> {
        let Self { target, settings, ind, explain, .. } = self;
        let Settings { at_most_one: amo, counter, over, shuffle, .. } = settings;
        let (no_clauses, no_count) = (self.lacks_clauses(), *target != Target::Dimacs);
        let no_rows = target.has_names();
        let no_rows =
            no_rows.then_some("it lists items and options by name, and has no clauses or rows");
        let is_own_amo =
            *amo != AtMostOne::Auto && (*amo != AtMostOne::Pairwise || !self.is_plain());
        let is_own_over = matches!(over, Over::Holes | Over::Anchors);
        let seed = shuffle.unwrap_or_default();
        self.admit(*ind, "ind", true, no_count.then_some("model counters read dimacs"))?;
        self.admit(*explain, "explain", true, no_rows)?;
        self.admit(shuffle.is_some(), "shuffle", seed, no_rows)?;
        self.admit(is_own_amo, "at_most_one", amo, no_clauses)?;
        self.admit(self.has_own_counter(), "counter", counter, no_clauses)?;
        self.admit(is_own_over, "over", over, no_clauses.or(self.lacks_a_bound(goal)))?;
        for &step in Shortcut::ALL {
            let is_named = self.switched.contains(&step);
            // These two are off unless they are asked for.
            let is_wanted = is_named || matches!(step, Shortcut::Symmetry | Shortcut::Dominance);
            match settings.uses(step) {
                true => self.admit(is_wanted, "with", step, self.idle(step, goal))?,
                // One command line may leave it out for all problems, though a tiling never had it.
                false => self.admit(is_named, "without", step, self.idle_in_format(step))?,
            }
        }
        if shuffle.is_some() && *explain {
            let why = "would scatter the groups that `explain = true` labels";
            return Err(Error::Unsupported(format!("`shuffle = {seed}` {why}")));
        }
        Ok(())
    }

    /// The checks that need the problem reduced.
    pub(super) fn check_cover(&self, goal: Goal, whole: &Reduction, part: &Part) -> Result<()> {
        // Without a bound on the value, only a range of copies or uses needs a counter.
        let is_unused = self.has_own_counter() && part.cover.items.iter().all(|it| it.max == 1);
        self.admit(is_unused, "counter", self.settings.counter, self.lacks_a_bound(goal))?;
        if self.ind && !keeps_every_solution(whole, part) {
            let why = "needs a formula that keeps every solution; leave out dominance and symmetry";
            return Err(Error::Unsupported(format!("`ind = true` {why}")));
        }
        Ok(())
    }

    /// The settings that give the same file, without the shortcuts that have no part in it.
    pub(crate) fn effective_settings(&self, goal: Goal) -> Settings {
        let idle = Shortcut::ALL.iter().filter(|&&step| self.idle(step, goal).is_some());
        idle.fold(self.settings.clone(), |settings, &step| settings.with(step, false))
    }

    pub(super) fn admit(
        &self,
        is_chosen: bool,
        key: &str,
        value: impl Display,
        idle: Idle,
    ) -> Result<()> {
        let Some(why) = idle.filter(|_| is_chosen) else { return Ok(()) };
        Err(Error::Unsupported(format!(
            "`{key} = {value}` would do nothing in {}: {why}",
            self.target
        )))
    }

    fn lacks_clauses(&self) -> Idle {
        (!self.target.has_clauses())
            .then_some("it shapes clauses, which dimacs, icnf and wcnf have")
    }

    /// Why the formula has no counter for its value.
    fn lacks_a_bound(&self, goal: Goal) -> Idle {
        let only_optimises =
            self.at_least.or(self.above_optimum).is_none() && self.target.has_objective();
        let sums = "its objective sums the placements, and only `at_least = K` adds a counter";
        (goal == Goal::Tile)
            .then_some("a tiling has no value to bound")
            .or(only_optimises.then_some(sums))
    }

    fn idle_in_format(&self, step: Shortcut) -> Idle {
        match step {
            _ if self.target == Target::Dlx => Some("that format holds the problem as it is"),
            Shortcut::DeadCells | Shortcut::NarrowScan | Shortcut::Dominance => None,
            Shortcut::Symmetry => self.lacks_clauses(),
            _ if weighs(step) => self.lacks_clauses().or(self.lacks_a_bound(Goal::Pack)),
            _ => Some("it is a step of solving, and shapes no formula"),
        }
    }

    /// Why switching `step` on would change nothing.
    fn idle(&self, step: Shortcut, goal: Goal) -> Idle {
        let no_lp = (!self.settings.uses(Shortcut::Lp)).then_some("it needs the weights of `lp`");
        self.idle_in_format(step).or(self.lacks_a_bound(goal).or(no_lp).filter(|_| weighs(step)))
    }

    /// The plain settings suit every format, so the choices that come with them are not the user's own.
    fn is_plain(&self) -> bool {
        self.settings.search == Search::Upward
    }

    fn has_own_counter(&self) -> bool {
        let counter = self.settings.counter;
        counter != Counter::Auto && (counter != Counter::Totalizer || !self.is_plain())
    }
}

fn weighs(step: Shortcut) -> bool {
    matches!(step, Shortcut::Lp | Shortcut::Cliques | Shortcut::Colouring)
}

pub(super) fn keeps_every_solution(whole: &Reduction, part: &Part) -> bool {
    part.options.len() == whole.cover.option_count() && part.cover.symmetries.is_empty()
}
