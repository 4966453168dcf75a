//! What a count or a list is asked: the solutions of a cover that reach a value.

use num_bigint::BigUint;
use num_rational::Ratio;

use super::exact::{dlx, sat};
use super::{Engine, Method, Settings};
use crate::bound::Weights;
use crate::cover::Cover;
use crate::support::{Error, Result, Watch};

/// Is shown the options of each solution.
pub(crate) type Visit<'a> = &'a mut dyn FnMut(&[u32]) -> Result<()>;

/// Shows solutions until there are no more. If the visitor fails, the next call goes on after the
/// solution that it failed on.
pub(crate) type Cursor<'a> = Box<dyn FnMut(Visit) -> Result<()> + 'a>;

#[derive(Clone, Copy)]
pub(crate) struct Census<'a> {
    pub(crate) cover: &'a Cover,
    pub(crate) weights: &'a Weights,
    pub(crate) target: i64,
    /// Whether solutions may be worth more than the target.
    pub(crate) is_floor: bool,
    pub(crate) settings: &'a Settings,
    pub(crate) watch: &'a Watch,
}

impl<'a> Census<'a> {
    /// For the solutions, in the same order on every run.
    pub(crate) fn cursor(self) -> Result<Cursor<'a>> {
        match self.settings.chosen_engine() {
            Engine::Frontier => Err(Error::Unsupported(
                "the frontier engine counts without listing; dlx, sat and backtrack can list"
                    .into(),
            )),
            Engine::Auto | Engine::Dlx if self.cover.clauses.is_empty() => dlx::cursor(self),
            _ => sat::cursor(self),
        }
    }
}

pub(crate) struct Counted {
    /// A lower bound unless the count is complete.
    pub(crate) solutions: BigUint,
    pub(crate) is_complete: bool,
    pub(crate) method: Method,
}

/// A number of solutions. Symmetry makes that of a part of a search fractional.
pub(crate) type Fraction = Ratio<BigUint>;
