//! What a count or a list is asked: the solutions of a cover that reach a value which none exceeds.

use num_bigint::BigUint;

use super::{Engine, Settings};
use crate::bound::Weights;
use crate::cover::Cover;
use crate::support::{Result, Watch};

/// Is shown the options of each solution.
pub(crate) type Visit<'a> = &'a mut dyn FnMut(&[u32]) -> Result<()>;

#[derive(Clone, Copy)]
pub(crate) struct Census<'a> {
    pub(crate) cover: &'a Cover,
    pub(crate) weights: &'a Weights,
    pub(crate) target: i64,
    pub(crate) settings: &'a Settings,
    pub(crate) watch: &'a Watch,
}

pub(crate) struct Counted {
    /// A lower bound unless the count is complete.
    pub(crate) solutions: BigUint,
    pub(crate) is_complete: bool,
    pub(crate) engine: Engine,
}
