//! What the check of a certificate came to, in words and as a record.

use std::fmt;

use serde::Serialize;

use super::Audit;
use crate::puzzle::{Goal, Problem, Status};
use crate::render::escape::visible;
use crate::support::Result;

const SCHEMA: u32 = 1;

/// The outcome of [`verify`](super::verify). It displays as a line, and serializes as the
/// documented JSON record.
#[derive(Debug, Serialize)]
pub struct Verdict<'a> {
    schema: u32,
    case: usize,
    verified: bool,
    status: Option<Status>,
    value: Option<u64>,
    upper_bound: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    lower_bound: Option<u64>,
    checked: &'a [String],
    trusted: &'a [&'a str],
    #[serde(skip_serializing_if = "Option::is_none")]
    fault: Option<String>,
    #[serde(skip)]
    goal: Goal,
}

impl<'a> Verdict<'a> {
    /// For what `verify` gave on that problem and case.
    pub fn new(problem: &Problem, case: usize, outcome: &'a Result<Audit>) -> Self {
        let audit = outcome.as_ref().ok();
        Self {
            schema: SCHEMA,
            case,
            verified: audit.is_some(),
            status: audit.map(|it| it.status),
            value: audit.and_then(|it| it.value),
            upper_bound: audit.and_then(|it| it.upper_bound),
            lower_bound: audit.and_then(|it| it.lower_bound),
            checked: audit.map_or(&[], |it| &it.checked),
            trusted: audit.map_or(&[], |it| &it.trusted),
            fault: outcome.as_ref().err().map(ToString::to_string),
            goal: problem.goal(),
        }
    }

    fn claim(&self) -> String {
        let (goal, minimises) = (self.goal, self.goal.minimises());
        match (self.status, self.value, self.upper_bound.or(self.lower_bound)) {
            (Some(Status::Infeasible), ..) => "there is no solution".into(),
            (Some(Status::Optimal), ..) if goal == Goal::Tile => "there is a solution".into(),
            (Some(Status::Optimal), Some(value), _) => format!("{value} is optimal"),
            (_, Some(value), Some(bound)) => {
                format!("the optimum is in {}..{}", value.min(bound), value.max(bound))
            }
            (_, Some(value), None) if minimises => format!("the optimum is at most {value}"),
            (_, Some(value), None) => format!("the optimum is at least {value}"),
            (_, None, Some(bound)) if minimises => format!("the optimum is at least {bound}"),
            (_, None, Some(bound)) => format!("nothing is worth more than {bound}"),
            _ => "nothing is claimed".into(),
        }
    }
}

impl fmt::Display for Verdict<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.fault, self.checked) {
            (Some(fault), _) => write!(out, "NOT VERIFIED: {}", visible(fault)),
            (None, []) => write!(out, "{}. Checked: nothing", self.claim()),
            (None, checked) => write!(out, "{}. Checked: {}", self.claim(), checked.join("; ")),
        }
    }
}
