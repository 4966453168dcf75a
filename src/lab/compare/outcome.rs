//! How a run ended.

use std::io::{BufReader, Read};

use derive_more::Display;
use serde::{Deserialize, Serialize};

use crate::lab::exact::Exact;
use crate::lab::formula::{Attempt, Formula};
use crate::lab::suite::Known;
use crate::lab::trial::{NO_MODEL, Reply};
use crate::support::child::Ended;

/// The `goal` of a run on a formula: without an objective, and with one.
pub(super) const FORMULA: &str = "formula";
pub(super) const MINIMISE: &str = "minimise";
pub(super) const MAXIMISE: &str = "maximise";
const DOUBTED: &str = "its \"optimal\" or \"infeasible\" may rest on a gap or a limit; a script must \
                       let the solver's log through";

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

    /// `may_be_ended` says that being told to end is how this run learns of its limit.
    pub(super) fn of(exit: &Ended, output: impl Read, may_be_ended: bool) -> Self {
        let (status, failure) = match exit.status.code() {
            code if exit.ended_by_us && !(may_be_ended && code.is_some()) => {
                (Status::Overran, "ran past the time limit".into())
            }
            Some(0 | 3) => match serde_json::from_reader(BufReader::new(output)) {
                Ok(outcome) => return outcome,
                Err(_) if exit.ended_by_us => return Self::default(),
                Err(cause) => (Status::Crashed, format!("unreadable output: {cause}")),
            },
            Some(1) => (Status::Rejected, exit.status.to_string()),
            Some(2) => (Status::Refused, exit.status.to_string()),
            _ => (Status::Crashed, exit.status.to_string()),
        };
        Self { status, failure: Some(failure), stderr: Some(errors(exit)), ..Self::default() }
    }

    /// A doubted claim counts only where it is `known` to be true.
    pub(super) fn of_formula(formula: &Formula, attempt: &Attempt, known: Option<&Known>) -> Self {
        let Attempt { reply, offer, effort, exit } = attempt;
        let maximises = formula.objective().map(|objective| objective.maximises);
        let is_doubted = offer.is_doubted && known != Known::said_by(attempt).as_ref();
        let (status, failure) = match reply {
            Reply::Model if maximises.is_none() => (Status::Satisfiable, None),
            Reply::Model if is_doubted => (Status::Feasible, Some(DOUBTED)),
            Reply::Model if offer.is_final => (Status::Optimal, None),
            Reply::Model => (Status::Feasible, None),
            Reply::Unsatisfiable if is_doubted => (Status::Unknown, Some(DOUBTED)),
            Reply::Unsatisfiable if maximises.is_none() => (Status::Unsatisfiable, None),
            Reply::Unsatisfiable => (Status::Infeasible, None),
            Reply::Unknown => (Status::Unknown, None),
            Reply::FalseModel(why) => (Status::Rejected, Some(&**why)),
            Reply::NoModel => (Status::Crashed, Some(NO_MODEL)),
            Reply::Crashed(why) => (Status::Crashed, Some(&**why)),
        };
        let (variables, clauses) = formula.size();
        let stats = Stats {
            seconds: Some(exit.wall.as_secs_f64()),
            solve_seconds: Some(exit.wall.as_secs_f64()),
            best_seconds: offer.time.map(|time| time.as_secs_f64()),
            sat_calls: Some(1),
            variables: Some(variables as u64),
            clauses: Some(clauses as u64),
            conflicts: effort.conflicts,
            decisions: effort.decisions,
            propagations: effort.propagations,
            ..Stats::default()
        };
        let value = offer.value.clone().map(Exact);
        let bound =
            |up| value.clone().filter(|_| status == Status::Optimal && maximises == Some(up));
        Self {
            status,
            goal: Some(maximises.map_or(FORMULA, |up| if up { MAXIMISE } else { MINIMISE }).into()),
            upper_bound: bound(true),
            lower_bound: bound(false),
            value,
            engine: None,
            proof: (status.settles() && status != Status::Satisfiable).then(|| "solver".into()),
            stats,
            failure: failure.map(String::from),
            stderr: (!status.is_answer()).then(|| errors(exit)),
        }
    }
}

fn errors(exit: &Ended) -> String {
    String::from_utf8_lossy(&exit.errors).trim().into()
}
