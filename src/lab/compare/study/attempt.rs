//! One run of a study, from its process to its record. A run that was cut short leaves none.

use std::io::{Seek, Write};
use std::thread;
use std::time::Duration;

use tempfile::NamedTempFile;

use super::{Setting, Study, Task, scratch};
use crate::lab::compare::conditions::Allowance;
use crate::lab::compare::formula::Posed;
use crate::lab::compare::run::{FORMULA, Outcome, Run, Status, VERSION};
use crate::lab::compare::{Clock, log};
use crate::support::Result;
use crate::support::child::{self, Ended, Terms};

/// By the CPU clock, a run that only waits is ended after about this many time limits.
const IDLE_FACTOR: u32 = 5;
/// The time that a run gets to clean up between being asked to end and being killed.
const CLEAN_UP: Duration = Duration::from_secs(2);
/// How long a signal that has reached a child may take to reach this process too.
const SIGNAL_LAG: Duration = Duration::from_millis(300);

impl Study {
    /// The record and the log of one run, or nothing if a cancellation may have cut it short.
    pub(super) fn attempt(
        &self,
        task: Task,
        setting: &Setting,
        stopped: impl Fn() -> bool,
    ) -> Result<Option<(Run, Option<NamedTempFile>)>> {
        let start_log = || log::start(&task.instance.label, &task.configuration.label, task.repeat);
        let log = setting.keeps_logs.then(start_log).transpose().map_err(scratch)?;
        let (conditions, mut allowance) = (self.conditions(task), self.allowance());
        let seed = conditions.seed(task.repeat);
        let mut terms = Terms {
            clean_up: CLEAN_UP,
            log: log.as_ref().map(|log| log.as_file()),
            ..Terms::default()
        };
        let (exit, mut outcome) = if let Some(path) = &task.instance.formula {
            let mut posed = Posed::new(path, self.open, &task.instance.fingerprint, seed)?;
            let cores = thread::available_parallelism().map_or(1, usize::from) as u32;
            terms.cpu_cap = Some(allowance.wall.saturating_add(2 * CLEAN_UP).saturating_mul(cores));
            let command = self.solver_command(task.configuration, &posed);
            let must_end = |usage| allowance.is_spent(usage) || stopped();
            let exit = child::oversee(command, terms, must_end, |bytes| {
                posed.hear(bytes);
                Ok(())
            })?;
            let outcome = posed.judge(&exit)?;
            (exit, outcome)
        } else {
            let mut command = self.command(task, allowance.wall, seed);
            command.envs(log.as_ref().map(|log| (child::LOG_VARIABLE, log.path())));
            let grace = self.grace.unwrap_or(Duration::from_secs(5) + self.time_limit / 10);
            allowance.wall = allowance.wall.saturating_add(grace);
            // It lists a whole packing, and this process's peak memory would hide its children's.
            let mut output = tempfile::tempfile().map_err(scratch)?;
            let must_end = |usage| allowance.is_spent(usage) || stopped();
            let exit = child::oversee(command, terms, must_end, |bytes| {
                output.write_all(bytes).map_err(scratch)
            })?;
            output.rewind().map_err(scratch)?;
            let outcome = Outcome::of(&exit, output, conditions.by_cpu);
            (exit, outcome)
        };
        if self.looks_interrupted(&exit, &outcome) && !stopped() {
            thread::sleep(SIGNAL_LAG);
        }
        let has_answer = exit.status.success() || matches!(exit.status.code(), Some(10 | 20));
        let gave_up = conditions.on_formulas && outcome.status == Status::Unknown;
        if stopped() && (exit.ended_by_us || !has_answer || gave_up) {
            return Ok(None);
        }
        if let Some(limit) = allowance.memory_passed(&exit)
            && outcome.status != Status::Rejected
        {
            let failure =
                format!("used {} bytes, past the limit of {limit}", exit.joint_memory_bytes);
            outcome =
                Outcome { status: Status::Memout, failure: Some(failure), stderr: None, ..outcome };
        }
        if conditions.on_formulas {
            outcome.goal = Some(FORMULA.into());
        }
        // A reader of version 1 would score any other run wrongly.
        let is_plain =
            !conditions.by_cpu && !conditions.on_formulas && self.memory_limit.or(seed).is_none();
        let run = Run {
            polycover_run: if is_plain { 1 } else { VERSION },
            instance: task.instance.label.clone(),
            case: task.instance.case,
            fingerprint: task.instance.fingerprint.clone(),
            configuration: task.configuration.label.clone(),
            flags: task.configuration.words.clone(),
            time_limit: self.time_limit.as_secs_f64(),
            repeat: task.repeat,
            clock: Some(self.clock),
            memory_limit: self.memory_limit,
            shuffle: seed,
            outcome,
            wall_seconds: exit.wall.as_secs_f64(),
            cpu_seconds: Some(exit.cpu.as_secs_f64()),
            peak_memory_bytes: exit.peak_memory_bytes,
            planned: setting.planned,
            jobs: self.jobs,
            version: setting.version.clone(),
            solver_version: setting.solver_versions[&task.configuration.label].clone(),
            log: None,
            machine: setting.machine.clone(),
        };
        Ok(Some((run, log)))
    }

    fn allowance(&self) -> Allowance {
        let cpu = Some(self.time_limit).filter(|_| self.clock == Clock::Cpu);
        let crowd = self.jobs.div_ceil(thread::available_parallelism().map_or(1, usize::from));
        let idle = |cpu: Duration| {
            cpu.saturating_add(Duration::from_secs(1)).saturating_mul(IDLE_FACTOR * crowd as u32)
        };
        Allowance { wall: cpu.map_or(self.time_limit, idle), cpu, memory_bytes: self.memory_limit }
    }

    /// A batch system signals every process of a job, in any order.
    fn looks_interrupted(&self, exit: &Ended, outcome: &Outcome) -> bool {
        let stopped = |code| code == 3 || outcome.status == Status::Unknown;
        let is_early = |code| stopped(code) && exit.wall < self.time_limit;
        !exit.ended_by_us && exit.status.code().is_none_or(is_early)
    }
}
