//! The record of one run: a line of a results file.

use std::io::{BufReader, Read};

use serde::{Deserialize, Serialize};

use super::conditions::{Clock, Conditions};
use super::machine::Machine;
use crate::puzzle::{self, Problem};
use crate::run::Solution;
use crate::support::child::Ended;

/// The latest version of the results format.
pub(super) const VERSION: u32 = 2;
/// The `goal` of a run on a formula.
pub(super) const FORMULA: &str = "formula";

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
    pub(super) clock: Option<Clock>,
    pub(super) memory_limit: Option<u64>,
    /// This repeat's seed.
    pub(super) shuffle: Option<u64>,
    #[serde(flatten)]
    pub(super) outcome: Outcome,
    pub(super) wall_seconds: f64,
    pub(super) cpu_seconds: Option<f64>,
    pub(super) peak_memory_bytes: Option<u64>,
    /// The runs of the whole study, in all shards. It tells a report that some are absent.
    pub(super) planned: usize,
    pub(super) jobs: usize,
    pub(super) version: String,
    pub(super) solver_version: Option<String>,
    /// The name of its log.
    pub(super) log: Option<String>,
    pub(super) machine: Machine,
}

/// What makes two runs the same: fingerprint, flags, conditions and repeat.
pub(super) type Identity<'a> = (&'a str, &'a [String], Conditions, usize);

/// Time limits are compared in this unit, as JSON need not keep a float's last bit.
pub(super) fn microseconds(seconds: f64) -> u64 {
    (seconds * 1e6).round() as u64
}

impl Run {
    pub(super) fn identity(&self) -> Identity<'_> {
        (&self.fingerprint, &self.flags, self.conditions(), self.repeat)
    }

    pub(super) fn conditions(&self) -> Conditions {
        Conditions {
            microseconds: microseconds(self.time_limit),
            by_cpu: self.clock == Some(Clock::Cpu),
            memory_limit: self.memory_limit,
            shuffle: self.shuffle.map(|seed| seed.wrapping_sub(self.repeat as u64).wrapping_add(1)),
            on_formulas: self.outcome.goal.as_deref() == Some(FORMULA),
        }
    }

    /// The time by the run's clock.
    pub(super) fn scored_seconds(&self) -> f64 {
        self.cpu_seconds.filter(|_| self.clock == Some(Clock::Cpu)).unwrap_or(self.seconds())
    }

    /// The time that the case took, which leaves out starting the program and reading the file.
    pub(super) fn seconds(&self) -> f64 {
        self.outcome.stats.seconds.unwrap_or(self.wall_seconds)
    }

    /// The time of a run that settled its case within the limit.
    pub(super) fn solved_in(&self) -> Option<f64> {
        let settled = matches!(
            self.outcome.status,
            Status::Optimal | Status::Infeasible | Status::Satisfiable | Status::Unsatisfiable
        );
        Some(self.scored_seconds()).filter(|&seconds| settled && seconds <= self.time_limit)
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
    /// Past the memory limit.
    Memout,
    Satisfiable,
    Unsatisfiable,
}

impl Status {
    pub(super) fn is_failure(self) -> bool {
        matches!(
            self,
            Self::Refused | Self::Crashed | Self::Overran | Self::Rejected | Self::Memout
        )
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
    /// Only for the fewest pieces.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) lower_bound: Option<u64>,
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
    pub(super) conflicts: Option<u64>,
    pub(super) decisions: Option<u64>,
    pub(super) propagations: Option<u64>,
    pub(super) incremental: Option<bool>,
}

impl Outcome {
    /// `may_be_ended` says that being told to end is how this run learns of its limit.
    pub(super) fn of(exit: &Ended, output: impl Read, may_be_ended: bool) -> Self {
        let (status, failure) = match exit.status.code() {
            code if exit.ended_by_us && !(may_be_ended && code.is_some()) => {
                (Status::Overran, "ran past the time limit".into())
            }
            Some(0 | 3) => match serde_json::from_reader(BufReader::new(output)) {
                Ok(outcome) => return outcome,
                Err(_) if exit.ended_by_us => return Self::bare(Status::Unknown),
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
            lower_bound: solution.lower_bound,
            engine: Some(solution.engine.into()),
            proof: Some(solution.proof.to_string()),
            stats: Stats {
                seconds: Some(work.time.as_secs_f64()),
                encode_seconds: Some(work.encode_time.as_secs_f64()),
                solve_seconds: Some(work.solve_time.as_secs_f64()),
                sat_calls: Some(work.sat_calls),
                variables: Some(work.variables),
                clauses: Some(work.clauses),
                conflicts: work.conflicts,
                decisions: work.decisions,
                propagations: work.propagations,
                incremental: work.incremental,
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
        Self {
            status,
            goal,
            value,
            upper_bound,
            lower_bound: None,
            engine,
            proof,
            stats,
            failure,
            stderr,
        }
    }
}
