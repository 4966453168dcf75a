//! How a run ended, as results files store it, and what is proved of a formula.

use bigdecimal::BigDecimal;
use derive_more::Display;
use itertools::Itertools;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::suite::Answer;
use crate::export::decimal;
use crate::support::child::Ended;

/// The `goal` of a run on a formula: without an objective, and with one.
pub(super) const FORMULA: &str = "formula";
pub(super) const MINIMISE: &str = "minimise";
pub(super) const MAXIMISE: &str = "maximise";

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Display, Serialize, Deserialize)]
#[display(rename_all = "lowercase")]
#[serde(rename_all = "lowercase")]
pub(super) enum Status {
    Optimal,
    Feasible,
    Infeasible,
    #[default]
    Unknown,
    Refused,
    Crashed,
    Overran,
    /// An answer, such as an outside solver's model, failed its check.
    Rejected,
    /// Past the memory limit.
    Memout,
    Satisfiable,
    Unsatisfiable,
}

impl Status {
    pub(super) fn settles(self) -> bool {
        matches!(self, Self::Optimal | Self::Infeasible | Self::Satisfiable | Self::Unsatisfiable)
    }

    pub(super) fn is_answer(self) -> bool {
        self.settles() || matches!(self, Self::Feasible | Self::Unknown)
    }

    /// Whether the cause may lie in the set-up, so that the run is not done.
    pub(super) fn is_tried_again(self) -> bool {
        matches!(self, Self::Refused | Self::Crashed)
    }
}

/// The part of a solution's JSON that is kept, or the reason why there is none.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Outcome {
    pub(super) status: Status,
    pub(super) goal: Option<String>,
    pub(super) value: Option<Exact>,
    pub(super) upper_bound: Option<Exact>,
    /// Only under a goal that minimises.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) lower_bound: Option<Exact>,
    pub(super) engine: Option<String>,
    pub(super) proof: Option<String>,
    #[serde(default)]
    pub(super) stats: Stats,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) failure: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) stderr: Option<String>,
    /// Whether it counts as crashed for saying "satisfiable" without a model.
    #[serde(skip)]
    pub(super) owes_a_model: bool,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Stats {
    pub(super) seconds: Option<f64>,
    pub(super) best_seconds: Option<f64>,
    pub(super) encode_seconds: Option<f64>,
    pub(super) solve_seconds: Option<f64>,
    pub(super) sat_calls: Option<u64>,
    pub(super) variables: Option<u64>,
    pub(super) clauses: Option<u64>,
    pub(super) conflicts: Option<u64>,
    pub(super) decisions: Option<u64>,
    pub(super) propagations: Option<u64>,
    pub(super) incremental: Option<bool>,
}

impl Outcome {
    pub(super) fn has_answer(&self) -> bool {
        self.value.is_some() || self.status == Status::Satisfiable
    }

    pub(super) fn bound(&self) -> Option<Exact> {
        self.upper_bound.clone().or_else(|| self.lower_bound.clone())
    }

    pub(super) fn failed(status: Status, failure: String, exit: Option<&Ended>) -> Self {
        let stderr = exit.map(|exit| String::from_utf8_lossy(&exit.errors).trim().into());
        Self { status, failure: Some(failure), stderr, ..Self::default() }
    }
}

/// The truth about a formula.
#[derive(Clone, Debug, Display, PartialEq, Eq)]
#[display("{answer}{}", optimum.iter().map(|it| format!(" with the optimum {it}")).join(""))]
pub(super) struct Known {
    pub(super) answer: Answer,
    pub(super) optimum: Option<Exact>,
}

impl Known {
    pub(super) fn new(has_model: bool, optimum: Option<Exact>) -> Self {
        Self { answer: Answer::of(has_model), optimum }
    }
}

/// The value of an answer, which in a formula file may have any sign, size and number of decimals.
/// In JSON it is a number if that is whole and has 64 bits, and otherwise a string.
#[derive(Clone, Debug, PartialEq, Eq, Display, Serialize, Deserialize)]
#[display("{}", _0.normalized().to_plain_string())]
#[serde(try_from = "Value", into = "Value")]
pub(super) struct Exact(pub(super) BigDecimal);

impl From<Exact> for Value {
    fn from(exact: Exact) -> Self {
        let text = exact.to_string();
        let whole = text.parse::<i64>().map(Self::from).or(text.parse::<u64>().map(Self::from));
        whole.unwrap_or(text.into())
    }
}

impl TryFrom<Value> for Exact {
    type Error = &'static str;

    fn try_from(value: Value) -> Result<Self, Self::Error> {
        decimal(value.to_string().trim_matches('"')).map(Self).ok_or("a value is no number")
    }
}
