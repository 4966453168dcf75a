//! What a count or a list is asked: the solutions of a cover that reach a value.

use std::fmt;
use std::ops::AddAssign;

use num_bigint::BigUint;
use num_integer::Integer;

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
#[derive(Clone, Debug)]
pub(crate) struct Fraction {
    numerator: BigUint,
    denominator: BigUint,
}

impl Fraction {
    pub(crate) fn new(numerator: BigUint, denominator: BigUint) -> Self {
        let common = numerator.gcd(&denominator);
        Self { numerator: numerator / &common, denominator: denominator / common }
    }

    /// Reads what it displays as.
    pub(crate) fn parse(text: &str) -> Option<Self> {
        let (numerator, denominator) = text.split_once('/')?;
        let denominator = denominator.parse().ok().filter(|it| *it != BigUint::ZERO)?;
        Some(Self::new(numerator.parse().ok()?, denominator))
    }

    pub(crate) fn floor(&self) -> BigUint {
        &self.numerator / &self.denominator
    }

    pub(crate) fn to_f64(&self) -> f64 {
        approximate(&self.numerator) / approximate(&self.denominator)
    }
}

/// The nearest floating-point number, which may be infinite.
pub(crate) fn approximate(number: &BigUint) -> f64 {
    number.iter_u32_digits().rev().fold(0.0, |high, low| high * 2_f64.powi(32) + f64::from(low))
}

impl Default for Fraction {
    fn default() -> Self {
        Self { numerator: BigUint::ZERO, denominator: 1_u8.into() }
    }
}

impl AddAssign for Fraction {
    fn add_assign(&mut self, other: Self) {
        let numerator = &self.numerator * &other.denominator + other.numerator * &self.denominator;
        *self = Self::new(numerator, &self.denominator * other.denominator);
    }
}

impl fmt::Display for Fraction {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}/{}", self.numerator, self.denominator)
    }
}
