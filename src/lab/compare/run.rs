//! The record of one run: a line of a results file.

use std::env::consts::{ARCH, OS};
use std::time::Duration;
use std::{fs, thread};

use serde::{Deserialize, Serialize};

use crate::lab::outcome::{Exact, FORMULA, MAXIMISE, MINIMISE, Outcome};
use crate::lab::suite::Answer;
use crate::support::child::proc_field;
use crate::support::named_enum;

/// The latest version of the results format.
pub(super) const VERSION: u32 = 4;

named_enum! {
    /// The time that is limited and scored.
    Clock, "clock" {
        /// The time that passes.
        Wall = "wall",
        /// The processor time of a run with all its children.
        Cpu = "cpu",
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Run {
    /// The version. It comes first, so that even a torn line can be recognised.
    pub(super) polycover_run: u32,
    pub(super) instance: String,
    pub(super) case: usize,
    pub(super) fingerprint: String,
    pub(super) configuration: String,
    pub(super) flags: Vec<String>,
    /// A hash of the programs that it measured. Before version 3, their versions stand in.
    #[serde(default)]
    pub(super) build: String,
    /// A formula's status by the manifest of its suite.
    pub(super) known: Option<Answer>,
    /// Its optimum, likewise.
    pub(super) optimum: Option<Exact>,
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
    /// This and the fields below depend on the other runs, so a report finds them anew.
    #[serde(skip)]
    pub(super) trust: Trust,
    /// Whether any run of its flags and build is wrong.
    #[serde(skip)]
    pub(super) is_by_liar: bool,
    /// Whether another build has taken the place of its own.
    #[serde(skip)]
    pub(super) is_earlier: bool,
    #[serde(skip)]
    pub(super) family: String,
    /// From 0 to 1: how far its value is from its bound, or else from the best that is known.
    #[serde(skip)]
    pub(super) gap: Option<f64>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Machine {
    host: String,
    pub(super) cpu: String,
    pub(super) cores: usize,
    os: String,
}

/// What a run is held to. Only runs under the same conditions are scored against each other.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct Conditions {
    pub(super) microseconds: u64,
    pub(super) by_cpu: bool,
    pub(super) memory_limit: Option<u64>,
    /// The seed of the first repeat.
    pub(super) shuffle: Option<u64>,
    pub(super) on_formulas: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Trust {
    #[default]
    Sound,
    /// Only outside solvers say that there is no answer, or no better one.
    Unchecked,
    /// The word of a solver that is wrong elsewhere.
    Discredited,
    Wrong,
}

/// What is run, but for the build: fingerprint, flags, conditions and repeat.
pub(super) type Slot<'a> = (&'a str, &'a [String], Conditions, usize);

/// Time limits are compared in this unit, as JSON need not keep a float's last bit.
pub(super) fn microseconds(seconds: f64) -> u64 {
    (seconds * 1e6).round() as u64
}

impl Run {
    /// The blank record of a first repeat on this machine.
    pub(super) fn first(planned: usize, time_limit: Duration) -> Self {
        let release = fs::read_to_string("/proc/sys/kernel/osrelease").unwrap_or_default();
        let machine = Machine {
            host: gethostname::gethostname().to_string_lossy().into(),
            cpu: proc_field("cpuinfo", "model name").unwrap_or_else(|| ARCH.into()),
            cores: thread::available_parallelism().map_or(1, usize::from),
            os: format!("{OS} {release}").trim_end().into(),
        };
        Self {
            planned,
            time_limit: time_limit.as_secs_f64(),
            repeat: 1,
            machine,
            ..Self::default()
        }
    }

    pub(super) fn slot(&self) -> Slot<'_> {
        (&self.fingerprint, &self.flags, self.conditions(), self.repeat)
    }

    /// What makes two runs the same.
    pub(super) fn identity(&self) -> (Slot<'_>, &str) {
        (self.slot(), &self.build)
    }

    /// Who ran.
    pub(super) fn entrant(&self) -> (Vec<String>, String) {
        (self.flags.clone(), self.build.clone())
    }

    pub(super) fn goal(&self) -> &str {
        self.outcome.goal.as_deref().unwrap_or_default()
    }

    pub(super) fn minimises(&self) -> bool {
        self.goal() == MINIMISE || self.goal().parse().is_ok_and(crate::puzzle::Goal::minimises)
    }

    /// Whether, by the CPU clock, the wall stopped it before it had had its time.
    pub(super) fn was_starved(&self) -> bool {
        let is_stopped = self.outcome.status.is_answer() && !self.outcome.status.settles();
        let has_time_left = self.cpu_seconds.is_some_and(|cpu| cpu < 0.9 * self.time_limit);
        self.conditions().by_cpu
            && is_stopped
            && has_time_left
            && self.wall_seconds > self.time_limit
    }

    pub(super) fn rests_on_its_word(&self) -> bool {
        self.outcome.status.settles() && self.outcome.proof.as_deref() == Some("solver")
    }

    pub(super) fn has_failed(&self) -> bool {
        !self.outcome.status.is_answer() || matches!(self.trust, Trust::Wrong | Trust::Discredited)
    }

    /// Why it failed, with the line of its standard error that most likely says more.
    pub(super) fn cause(&self) -> String {
        let failure = self.outcome.failure.clone().unwrap_or_default();
        let mut lines = self.outcome.stderr.as_deref().unwrap_or_default().lines();
        let is_telling = |line: &&str| line.starts_with("error") || line.contains("panicked");
        match lines.clone().find(is_telling).or_else(|| lines.next_back()) {
            Some(line) if !failure.contains(line) => format!("{line} ({failure})"),
            _ => failure,
        }
    }

    pub(super) fn conditions(&self) -> Conditions {
        Conditions {
            microseconds: microseconds(self.time_limit),
            by_cpu: self.clock == Some(Clock::Cpu),
            memory_limit: self.memory_limit,
            shuffle: self.shuffle.map(|seed| seed.wrapping_sub(self.repeat as u64).wrapping_add(1)),
            on_formulas: matches!(self.goal(), FORMULA | MINIMISE | MAXIMISE),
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
        let settled = self.outcome.status.settles() && !self.has_failed();
        Some(self.scored_seconds()).filter(|&seconds| settled && seconds <= self.time_limit)
    }
}
