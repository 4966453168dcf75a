//! One run of a study, from its process to its record. A run that was cut short leaves none.

use std::fs::File;
use std::io::{self, Seek, Write};
use std::path::Path;
use std::thread;
use std::time::Duration;

use itertools::Itertools;
use tempfile::NamedTempFile;

use super::{Setting, Study, Task};
use crate::lab::compare::run::Run;
use crate::lab::compare::{Clock, fingerprint};
use crate::lab::files;
use crate::lab::outcome::{Exact, Outcome, Status};
use crate::lab::trial::SIGNAL_LAG;
use crate::sat::formats::tools::Allowance;
use crate::support::child::{self, Ended, Terms, Usage};
use crate::support::{Error, Result};

/// How every log begins.
const LOG_OPENING: &str = "c polycover run log";
/// By the CPU clock, a run that only waits is ended after about this many time limits.
const IDLE_FACTOR: u32 = 5;
/// The time that a run gets to clean up between being asked to end and being killed.
const CLEAN_UP: Duration = Duration::from_secs(2);

impl Study {
    /// The record of one run, or nothing if a cancellation may have cut it short.
    pub(super) fn attempt(
        &self,
        task: Task,
        setting: &Setting,
        stopped: impl Fn() -> bool,
    ) -> Result<Option<Run>> {
        let log = self.logs.as_ref().map(|_| start_log(task)).transpose().map_err(scratch)?;
        let (by_cpu, limit, memory_limit) =
            (self.clock == Clock::Cpu, self.limit(), self.memory_limit);
        let seed = self.shuffle.map(|first| first.wrapping_add(task.repeat as u64 - 1));
        let cores = setting.common.machine.cores;
        let idle_factor = IDLE_FACTOR * self.jobs.div_ceil(cores) as u32;
        let idle = limit.saturating_add(Duration::from_secs(1)).saturating_mul(idle_factor);
        let wall = if by_cpu { idle } else { limit };
        let must_end = |usage: Usage, grace| {
            let is_full = memory_limit.is_some_and(|bytes| usage.memory_bytes > bytes);
            let is_late = usage.wall > wall.saturating_add(grace) || by_cpu && usage.cpu > limit;
            is_late || is_full || stopped()
        };
        let mut terms = Terms { clean_up: CLEAN_UP, ..Terms::default() };
        terms.log = log.as_ref().map(NamedTempFile::as_file);
        let (mut outcome, exit) = if let Some(file) = &task.instance.formula {
            let formula = file.pose(&task.instance.fingerprint, seed)?;
            terms.cpu_cap = Some(wall.saturating_add(2 * CLEAN_UP).saturating_mul(cores as u32));
            let solver = self.dimacs_solver(task.configuration);
            let allowance = Allowance { time: Some(limit), by_cpu };
            formula.put(&solver, None, allowance, terms, |usage| must_end(usage, Duration::ZERO))?
        } else {
            let mut command = self.command(task, wall, seed);
            command.env(Self::RUN_VARIABLE, "1");
            command.envs(by_cpu.then(|| (child::CPU_VARIABLE, limit.as_secs_f64().to_string())));
            command.envs(log.as_ref().map(|log| (child::LOG_VARIABLE, log.path())));
            let grace = self.grace.unwrap_or(Duration::from_secs(5) + limit / 10);
            // It lists a whole packing, and this process's peak memory would hide its children's.
            let mut output = tempfile::tempfile().map_err(scratch)?;
            let listen = |bytes: &[u8]| output.write_all(bytes).map_err(scratch);
            let exit = child::oversee(command, terms, |usage| must_end(usage, grace), listen)?;
            if exit.status.code() == Some(Self::SET_UP_FAILED.into()) {
                let place = format!("`{}` on {}", task.configuration.label, task.instance.label);
                return Err(Error::io(place, io::Error::other(exit.complaint())));
            }
            output.rewind().map_err(scratch)?;
            (outcome_of(&exit, output, by_cpu), exit)
        };
        // A batch system signals every process of a job, in any order.
        let is_early = |code| (code == 3 || outcome.status == Status::Unknown) && exit.wall < limit;
        if !exit.ended_by_us && exit.status.code().is_none_or(is_early) && !stopped() {
            thread::sleep(SIGNAL_LAG);
        }
        let has_answer = exit.status.success() || matches!(exit.status.code(), Some(10 | 20 | 30));
        let gave_up = task.instance.formula.is_some()
            && matches!(outcome.status, Status::Unknown | Status::Feasible);
        if stopped() && (exit.ended_by_us || !has_answer || gave_up) {
            return Ok(None);
        }
        let used = exit.joint_memory_bytes;
        if let Some(limit) =
            memory_limit.filter(|&it| used > it && outcome.status != Status::Rejected)
        {
            outcome.failure = Some(format!("used {used} bytes, past the limit of {limit}"));
            (outcome.status, outcome.stderr) = (Status::Memout, None);
        }
        let stamps = setting.measured(task).flat_map(|build| &build.stamps);
        stamps.chain(&setting.inputs).try_for_each(|stamp| stamp.check())?;
        // The empty packing is nobody's find.
        if task.configuration.shows_an_optimiser()
            && task.instance.formula.is_none()
            && outcome.status == Status::Feasible
            && outcome.value == Some(Exact(0.into()))
            && outcome.engine.as_deref() != Some("solver")
        {
            (outcome.status, outcome.value) = (Status::Unknown, None);
        }
        let mut run = Run {
            build: setting.build(task),
            shuffle: seed,
            cpu_seconds: Some(exit.cpu.as_secs_f64()),
            peak_memory_bytes: exit.peak_memory_bytes,
            solver_version: setting.solver(task).map(|build| build.version.clone()),
            ..task.record(&setting.common, outcome, exit.wall)
        };
        if let Some((folder, log)) = self.logs.as_ref().zip(log) {
            let name = log_name(&run);
            let path = folder.join(run.log.insert(name));
            files::claim(&path, LOG_OPENING)?;
            files::write(&path, |out| io::copy(&mut log.reopen()?, out).map(drop))?;
        }
        Ok(Some(run))
    }
}

/// Of a run of polycover. `may_be_ended` says that being told to end is how it learns of its limit.
fn outcome_of(exit: &Ended, output: File, may_be_ended: bool) -> Outcome {
    let (status, failure) = match exit.status.code() {
        code if exit.ended_by_us && !(may_be_ended && code.is_some()) => {
            (Status::Overran, "ran past the time limit".into())
        }
        Some(0 | 3) => match serde_json::from_reader(io::BufReader::new(output)) {
            Ok(outcome) => return outcome,
            Err(_) if exit.ended_by_us => return Outcome::default(),
            Err(cause) => (Status::Crashed, format!("unreadable output: {cause}")),
        },
        Some(1) => (Status::Rejected, exit.status.to_string()),
        Some(2) => (Status::Refused, exit.status.to_string()),
        _ => (Status::Crashed, exit.status.to_string()),
    };
    Outcome::failed(status, failure, Some(exit))
}

fn scratch(source: io::Error) -> Error {
    Error::io(std::env::temp_dir(), source)
}

/// The run's own process appends to it too.
fn start_log(Task { instance, configuration, repeat }: Task) -> io::Result<NamedTempFile> {
    let open = |path: &Path| File::options().append(true).create_new(true).open(path);
    let mut log = tempfile::Builder::new().prefix("polycover-").make(open)?;
    let (who, what) = (&configuration.label, &instance.label);
    writeln!(log, "{LOG_OPENING}: {who:?} on {what:?}, repeat {repeat}")?;
    Ok(log)
}

/// A file name that says what ran. Its hash differs from run to run.
fn log_name(run: &Run) -> String {
    let tame = |text: &str| {
        let words = text.split(|c: char| !c.is_ascii_alphanumeric());
        let joined = words.filter(|word| !word.is_empty()).join("-");
        joined[joined.len().saturating_sub(80)..].trim_start_matches('-').to_owned()
    };
    let file = run.instance.rsplit(std::path::is_separator).next().unwrap_or_default();
    let hash = fingerprint::of_bytes(format!("{:?}", run.identity()).bytes());
    format!("{}_{}_{}_{hash}.log", tame(&run.configuration), tame(file), run.repeat)
}
