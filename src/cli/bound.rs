//! `--at-least` and `--at-most`. The library takes one number for both and lets the goal give its
//! direction, so a flag that would mean the opposite of its name is refused here.

use polycover::{Error, Goal, Result};

use super::source::Case;

#[derive(Clone, Copy)]
pub enum Bound<T = u64> {
    AtLeast(T),
    AtMost(T),
}

impl<T> Bound<T> {
    pub fn of(at_least: Option<T>, at_most: Option<T>) -> Option<Self> {
        at_least.map(Self::AtLeast).or(at_most.map(Self::AtMost))
    }

    pub fn value(self) -> T {
        let (Self::AtLeast(value) | Self::AtMost(value)) = self;
        value
    }

    pub fn check(&self, case: &Case) -> Result<()> {
        let fault = match (self, case.problem.goal()) {
            (Self::AtLeast(_), Goal::Fewest) => {
                "with the goal `fewest`, K is the most pieces that a tiling may have; write \
                 --at-most in place of --at-least"
                    .into()
            }
            (Self::AtLeast(_), _) | (Self::AtMost(_), Goal::Fewest) => return Ok(()),
            (Self::AtMost(_), goal) => format!(
                "--at-most needs --goal fewest, and the goal is `{goal}`; for packings worth K or \
                 more, write --at-least"
            ),
        };
        Err(Error::Invalid(fault))
    }

    pub fn check_all(&self, cases: &[Case]) -> Result<()> {
        cases.iter().try_for_each(|case| self.check(case).map_err(|error| case.blame(error)))
    }
}

/// The one that goes with `goal`.
pub fn flag(goal: Goal) -> &'static str {
    if goal == Goal::Fewest { "--at-most" } else { "--at-least" }
}
