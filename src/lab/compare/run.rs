//! The record of one run: a line of a results file.

use std::io::{BufReader, Read};

use serde::{Deserialize, Serialize};

use super::machine::Machine;
use crate::puzzle::{self, Problem};
use crate::run::Solution;
use crate::support::child::Ended;

/// The version of the results format.
pub(super) const VERSION: u32 = 1;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Run {
    /// The version. It comes first, so that even a torn line can be recognised.
    pub(super) polycover_run: u32,
    pub(super) instance: String,
    pub(super) case: usize,
    pub(super) fingerprint: String,
    pub(super) configuration: String,
    pub(super) flags: Vec<String>,
    pub(super) time_limit: f64,
    pub(super) repeat: usize,
    #[serde(flatten)]
    pub(super) outcome: Outcome,
    pub(super) wall_seconds: f64,
    pub(super) cpu_seconds: Option<f64>,
    pub(super) peak_memory_bytes: Option<u64>,
    /// The runs of the whole study, in all shards. It tells a report that some are absent.
    pub(super) planned: usize,
    pub(super) jobs: usize,
    pub(super) version: String,
    pub(super) machine: Machine,
}

/// What makes two runs the same: fingerprint, flags, time limit in microseconds, and repeat.
pub(super) type Identity<'a> = (&'a str, &'a [String], u64, usize);

/// Time limits are compared in this unit, as JSON need not keep a float's last bit.
pub(super) fn microseconds(seconds: f64) -> u64 {
    (seconds * 1e6).round() as u64
}

impl Run {
    pub(super) fn identity(&self) -> Identity<'_> {
        (&self.fingerprint, &self.flags, microseconds(self.time_limit), self.repeat)
    }

    /// The time that the case took, which leaves out starting the program and reading the file.
    pub(super) fn seconds(&self) -> f64 {
        self.outcome.stats.seconds.unwrap_or(self.wall_seconds)
    }

    /// The time of a run that settled its case within the limit.
    pub(super) fn solved_in(&self) -> Option<f64> {
        let settled = matches!(self.outcome.status, Status::Optimal | Status::Infeasible);
        Some(self.seconds()).filter(|&seconds| settled && seconds <= self.time_limit)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Status {
    Optimal,
    Feasible,
    Infeasible,
    Unknown,
    Refused,
    Crashed,
    Overran,
    /// An answer, such as an outside solver's model, failed its check.
    Rejected,
}

impl Status {
    pub(super) fn is_failure(self) -> bool {
        matches!(self, Self::Refused | Self::Crashed | Self::Overran | Self::Rejected)
    }

    pub(super) fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }
}

/// The part of a solution's JSON that is kept, or the reason why there is none.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Outcome {
    pub(super) status: Status,
    pub(super) goal: Option<String>,
    pub(super) value: Option<u64>,
    pub(super) upper_bound: Option<u64>,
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
    pub(super) encode_seconds: Option<f64>,
    pub(super) solve_seconds: Option<f64>,
    pub(super) sat_calls: Option<u64>,
    pub(super) variables: Option<u64>,
    pub(super) clauses: Option<u64>,
}

impl Outcome {
    pub(super) fn of(exit: &Ended, output: impl Read) -> Self {
        let (status, failure) = match exit.status.code() {
            _ if exit.ended_by_us => (Status::Overran, "ran past the time limit".into()),
            Some(0 | 3) => match serde_json::from_reader(BufReader::new(output)) {
                Ok(outcome) => return outcome,
                Err(cause) => (Status::Crashed, format!("unreadable output: {cause}")),
            },
            Some(1) => (Status::Rejected, exit.status.to_string()),
            Some(2) => (Status::Refused, exit.status.to_string()),
            _ => (Status::Crashed, exit.status.to_string()),
        };
        let stderr = Some(String::from_utf8_lossy(&exit.errors).trim().into());
        Self { stderr, ..Self::failed(status, failure) }
    }

    pub(super) fn solved(problem: &Problem, solution: &Solution) -> Self {
        let work = solution.stats;
        Self {
            goal: Some(problem.goal().to_string()),
            value: solution.value(),
            upper_bound: solution.upper_bound,
            engine: Some(solution.engine.into()),
            proof: Some(solution.proof.to_string()),
            stats: Stats {
                seconds: Some(work.time.as_secs_f64()),
                encode_seconds: Some(work.encode_time.as_secs_f64()),
                solve_seconds: Some(work.solve_time.as_secs_f64()),
                sat_calls: Some(work.sat_calls),
                variables: Some(work.variables),
                clauses: Some(work.clauses),
            },
            ..Self::bare(match solution.status {
                puzzle::Status::Optimal => Status::Optimal,
                puzzle::Status::Feasible => Status::Feasible,
                puzzle::Status::Infeasible => Status::Infeasible,
                puzzle::Status::Unknown => Status::Unknown,
            })
        }
    }

    pub(super) fn failed(status: Status, failure: String) -> Self {
        Self { failure: Some(failure), ..Self::bare(status) }
    }

    pub(super) fn bare(status: Status) -> Self {
        let (goal, value, upper_bound, engine, proof, stats, failure, stderr) = Default::default();
        Self { status, goal, value, upper_bound, engine, proof, stats, failure, stderr }
    }
}
