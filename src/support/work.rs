//! The one unit of work. Budgets and turns are counted in it, so they repeat on every machine.

use std::ops::{Add, AddAssign};

/// About 0.2 microseconds: a frontier of a sweep, a byte of varisat's proof, or 64 plain steps.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Work(pub(crate) u64);

impl Work {
    pub(crate) const ENDLESS: Self = Self(u64::MAX);
    const STEPS: usize = 64;

    /// Of so many passes through the body of a simple loop.
    pub(crate) const fn steps(steps: usize) -> Self {
        Self(steps.div_ceil(Self::STEPS) as u64)
    }

    /// Of steps whose time was estimated.
    pub(crate) const fn nanos(nanos: usize) -> Self {
        Self(nanos.div_ceil(200) as u64)
    }

    pub(crate) const fn times(self, factor: u64) -> Self {
        Self(self.0.saturating_mul(factor))
    }
}

impl Add for Work {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0))
    }
}

impl AddAssign for Work {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}
