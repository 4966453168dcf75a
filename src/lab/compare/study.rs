//! Runs every configuration on every instance, leaving out what the results file has already.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::fs::File;
use std::io::{Seek, Write};
use std::path::PathBuf;
use std::process::Command;

use std::thread;
use std::time::Duration;

use super::machine::Machine;
use super::plan::check_size;
use super::results::Writer;
use super::run::{Identity, Outcome, Run, VERSION, microseconds};
use super::{Configuration, Instance, Report, Shard};
use crate::support::child::{self, Ended};
use crate::support::{Cancel, Error, Result, parallel};

const MAX_JOBS: usize = 1024;
/// The time that a run gets to clean up between being asked to end and being killed.
const CLEAN_UP: Duration = Duration::from_secs(2);
/// How long a signal that has reached a child may take to reach this process too.
const SIGNAL_LAG: Duration = Duration::from_millis(300);

/// Instances times configurations times repeats, recorded in a results file.
#[derive(Clone, Debug)]
pub struct Study {
    program: PathBuf,
    instances: Vec<Instance>,
    configurations: Vec<Configuration>,
    results: PathBuf,
    time_limit: Duration,
    grace: Option<Duration>,
    repeats: usize,
    jobs: usize,
    shard: Shard,
}

#[derive(Clone, Copy)]
struct Task<'a> {
    instance: &'a Instance,
    configuration: &'a Configuration,
    repeat: usize,
}

/// What all the records of one call have in common.
struct Setting {
    planned: usize,
    version: String,
    machine: Machine,
}

impl Study {
    /// A study with the polycover binary at `program`: 10 s a run, once each, one at a time.
    pub fn new(
        program: impl Into<PathBuf>,
        instances: Vec<Instance>,
        configurations: Vec<Configuration>,
        results: impl Into<PathBuf>,
    ) -> Self {
        Self {
            program: program.into(),
            instances,
            configurations,
            results: results.into(),
            time_limit: Duration::from_secs(10),
            grace: None,
            repeats: 1,
            jobs: 1,
            shard: Shard::WHOLE,
        }
    }

    /// The time for each run.
    pub fn time_limit(self, time_limit: Duration) -> Self {
        Self { time_limit, ..self }
    }

    /// How long past the limit a run is left alone. The default is 5 s and a tenth of the limit.
    pub fn grace(self, grace: Duration) -> Self {
        Self { grace: Some(grace), ..self }
    }

    /// How often each configuration runs on each instance.
    pub fn repeats(self, repeats: usize) -> Self {
        Self { repeats, ..self }
    }

    /// How many runs go on at once.
    pub fn jobs(self, jobs: usize) -> Self {
        Self { jobs, ..self }
    }

    /// Does only this share of the runs.
    pub fn shard(self, shard: Shard) -> Self {
        Self { shard, ..self }
    }

    /// Does the runs that the file lacks, and reports on those that belong to this study.
    ///
    /// `progress` gets the shard's runs done and in all: at the start, and after each run.
    /// Cancelling drops the runs in progress, and the report then covers the finished ones.
    pub fn run(&self, cancel: &Cancel, mut progress: impl FnMut(usize, usize)) -> Result<Report> {
        let tasks = self.tasks()?;
        let version = self.program_version(cancel)?;
        let setting = Setting { planned: tasks.len(), version, machine: Machine::this() };
        let (mut writer, mut runs) = Writer::open(&self.results)?;

        let recorded: HashSet<Identity> = runs.iter().map(Run::identity).collect();
        let mut pending: Vec<Task> = self.shard.take(tasks.iter().copied()).collect();
        let total = pending.len();
        pending.retain(|&task| !recorded.contains(&self.identity(task)));
        let mut done = total - pending.len();
        progress(done, total);
        self.work(&pending, &setting, cancel, |run| {
            writer.append(&run)?;
            runs.push(run);
            done += 1;
            progress(done, total);
            Ok(())
        })?;

        let own: HashMap<_, _> = tasks.iter().map(|&task| (self.identity(task), task)).collect();
        let relabelled = runs.into_iter().filter_map(|run| {
            let task = own.get(&run.identity())?;
            let instance = task.instance.label.clone();
            let configuration = task.configuration.label.clone();
            Some(Run { instance, configuration, planned: tasks.len(), ..run })
        });
        Ok(Report::new(relabelled.collect()))
    }

    /// All runs, in an order that does not depend on how instances and configurations were listed.
    fn tasks(&self) -> Result<Vec<Task<'_>>> {
        Configuration::validate(&self.configurations)?;
        if !(1..=MAX_JOBS).contains(&self.jobs) {
            return Err(Error::Invalid(format!("a comparison needs from 1 to {MAX_JOBS} jobs")));
        }
        // Reversed, so that the first of several equal instances gives its label.
        let instances: BTreeMap<_, _> =
            self.instances.iter().rev().map(|instance| (&instance.fingerprint, instance)).collect();
        let mut configurations: Vec<_> = self.configurations.iter().collect();
        configurations.sort_by_key(|configuration| &configuration.words);
        check_size(instances.len(), configurations.len(), self.repeats, self.time_limit)?;
        let mut tasks = Vec::new();
        for repeat in 1..=self.repeats {
            for &instance in instances.values() {
                let task = |&configuration| Task { instance, configuration, repeat };
                tasks.extend(configurations.iter().map(task));
                // Or else a shard, and so a machine, might get only one configuration.
                configurations.rotate_left(1);
            }
        }
        Ok(tasks)
    }

    fn identity<'a>(&self, task: Task<'a>) -> Identity<'a> {
        let limit = microseconds(self.time_limit.as_secs_f64());
        (&task.instance.fingerprint, &task.configuration.words, limit, task.repeat)
    }

    fn program_version(&self, cancel: &Cancel) -> Result<String> {
        let mut command = Command::new(&self.program);
        command.arg("--version");
        let (exit, _) = supervise(command, Duration::from_secs(60), || cancel.is_cancelled())?;
        let version = str::from_utf8(&exit.output).ok().filter(|_| exit.status.success());
        Ok(format!("{:.200}", version.map_or("unknown", str::trim)))
    }

    /// Spreads `tasks` over the jobs, and passes each run to `record` on this thread as it ends.
    fn work(
        &self,
        tasks: &[Task],
        setting: &Setting,
        cancel: &Cancel,
        mut record: impl FnMut(Run) -> Result<()>,
    ) -> Result<()> {
        let failed = Cancel::new();
        let stopped = || cancel.is_cancelled() || failed.is_cancelled();
        let attempt = |index: usize| {
            if stopped() { Ok(None) } else { self.attempt(tasks[index], setting, stopped) }
        };
        parallel::as_they_end(tasks.len(), self.jobs, &failed, attempt, |_, run| {
            run?.map_or(Ok(()), &mut record)
        })
    }

    /// The record of one run, or nothing if a cancellation may have cut it short.
    fn attempt(
        &self,
        task: Task,
        setting: &Setting,
        stopped: impl Fn() -> bool,
    ) -> Result<Option<Run>> {
        let grace = self.grace.unwrap_or(Duration::from_secs(5) + self.time_limit / 10);
        let (exit, output) =
            supervise(self.command(task), self.time_limit.saturating_add(grace), &stopped)?;
        if self.looks_interrupted(&exit) && !stopped() {
            thread::sleep(SIGNAL_LAG);
        }
        if stopped() && (exit.ended_by_us || !exit.status.success()) {
            return Ok(None);
        }
        Ok(Some(Run {
            polycover_run: VERSION,
            instance: task.instance.label.clone(),
            case: task.instance.case,
            fingerprint: task.instance.fingerprint.clone(),
            configuration: task.configuration.label.clone(),
            flags: task.configuration.words.clone(),
            time_limit: self.time_limit.as_secs_f64(),
            repeat: task.repeat,
            outcome: Outcome::of(&exit, output),
            wall_seconds: exit.wall.as_secs_f64(),
            cpu_seconds: Some(exit.cpu.as_secs_f64()),
            peak_memory_bytes: exit.peak_memory_bytes,
            planned: setting.planned,
            jobs: self.jobs,
            version: setting.version.clone(),
            machine: setting.machine.clone(),
        }))
    }

    /// A batch system signals every process of a job, in any order.
    fn looks_interrupted(&self, exit: &Ended) -> bool {
        exit.status.code().is_none_or(|code| code == 3 && exit.wall < self.time_limit)
    }

    fn command(&self, Task { instance, configuration, .. }: Task) -> Command {
        let mut command = Command::new(&self.program);
        command.arg("solve").args(&instance.words);
        command.args(["--case", &instance.case.to_string(), "--json", "--no-cross-check"]);
        command.args(["--time-limit", &self.time_limit.as_secs_f64().to_string()]);
        command.args(&configuration.words);
        if !configuration.sets("--threads") {
            command.args(["--threads", "1"]);
        }
        command
    }
}

/// Runs `command` until it ends, `allowed` has passed, or `cancelled` holds. The output goes to a
/// file: it lists a whole packing, and this process's peak memory would hide its children's.
fn supervise(
    command: Command,
    allowed: Duration,
    cancelled: impl Fn() -> bool,
) -> Result<(Ended, File)> {
    let scratch = |source| Error::io(std::env::temp_dir(), source);
    let mut output = tempfile::tempfile().map_err(scratch)?;
    let keep = |bytes: &[u8]| output.write_all(bytes).map_err(scratch);
    let ended =
        child::supervise(command, None, CLEAN_UP, |ran| ran > allowed || cancelled(), keep)?;
    output.rewind().map_err(scratch)?;
    Ok((ended, output))
}
