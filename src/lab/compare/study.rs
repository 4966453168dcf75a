//! Runs every configuration on every instance, leaving out what the results file has already.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::thread;
use std::time::Duration;

use tempfile::NamedTempFile;

use super::conditions::{Allowance, Conditions};
use super::formula::{Opener, Posed};
use super::machine::Machine;
use super::plan::check_size;
use super::results::Writer;
use super::run::{FORMULA, Identity, Outcome, Run, Status, VERSION, microseconds};
use super::{Clock, Configuration, Instance, Report, Shard, log, versions};
use crate::support::child::{self, Ended, Terms};
use crate::support::{Cancel, Error, Result, parallel};

const MAX_JOBS: usize = 1024;
/// By the CPU clock, a run that only waits is ended after about this many time limits.
const IDLE_FACTOR: u32 = 5;
/// The command of the program that makes varisat or a library a DIMACS solver.
const DIMACS_SOLVER: &str = "dimacs-solver";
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
    clock: Clock,
    memory_limit: Option<u64>,
    shuffle: Option<u64>,
    open: Opener,
}

type KeepLog<'a> = &'a mut dyn FnMut(&str, &mut dyn Read) -> Result<()>;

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
    /// By the configuration's label.
    solver_versions: HashMap<String, Option<String>>,
    machine: Machine,
    keeps_logs: bool,
}

impl Study {
    /// How every log of [`Self::run_with_logs`] begins.
    pub const LOG_OPENING: &str = log::OPENING;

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
            clock: Clock::Wall,
            memory_limit: None,
            shuffle: None,
            open: |path| Ok(Box::new(File::open(path)?)),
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

    /// The time that is limited and scored. The CPU clock needs Linux.
    pub fn clock(self, clock: Clock) -> Self {
        Self { clock, ..self }
    }

    /// The resident bytes that each run may have, with all its children. It needs Linux.
    pub fn memory_limit(self, bytes: u64) -> Self {
        Self { memory_limit: Some(bytes), ..self }
    }

    /// Permutes the formulas: with `seed` in the first repeat, and with one more in each next one.
    pub fn shuffle(self, seed: u64) -> Self {
        Self { shuffle: Some(seed), ..self }
    }

    /// Reads the files of [`Instance::formula`] through `open`, which may unpack them.
    pub fn open_formulas_with(self, open: fn(&Path) -> io::Result<Box<dyn Read>>) -> Self {
        Self { open, ..self }
    }

    /// Does the runs that the file lacks, and reports on those that belong to this study.
    ///
    /// `progress` gets the shard's runs done and in all: at the start, and after each run.
    /// Cancelling drops the runs in progress, and the report then covers the finished ones.
    pub fn run(&self, cancel: &Cancel, progress: impl FnMut(usize, usize)) -> Result<Report> {
        self.conduct(cancel, progress, None)
    }

    /// Like [`Self::run`], and gives `keep` a file name and the output of each run and its solver.
    pub fn run_with_logs(
        &self,
        cancel: &Cancel,
        progress: impl FnMut(usize, usize),
        mut keep: impl FnMut(&str, &mut dyn Read) -> Result<()>,
    ) -> Result<Report> {
        self.conduct(cancel, progress, Some(&mut keep))
    }

    fn conduct(
        &self,
        cancel: &Cancel,
        mut progress: impl FnMut(usize, usize),
        mut keep: Option<KeepLog>,
    ) -> Result<Report> {
        let tasks = self.tasks()?;
        let setting = Setting {
            planned: tasks.len(),
            version: self.program_version(cancel)?,
            solver_versions: self.solver_versions(cancel),
            machine: Machine::this(),
            keeps_logs: keep.is_some(),
        };
        let (mut writer, mut runs) = Writer::open(&self.results)?;

        let recorded: HashSet<Identity> = runs.iter().map(Run::identity).collect();
        let mut pending: Vec<Task> = self.shard.take(tasks.iter().copied()).collect();
        let total = pending.len();
        pending.retain(|&task| !recorded.contains(&self.identity(task)));
        let mut done = total - pending.len();
        progress(done, total);
        self.work(&pending, &setting, cancel, |(mut run, log)| {
            if let Some((keep, log)) = keep.as_mut().zip(log) {
                let name = log::name(&run);
                keep(&name, &mut log.reopen().map_err(scratch)?)?;
                run.log = Some(name);
            }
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
        if !cfg!(target_os = "linux") && (self.clock == Clock::Cpu || self.memory_limit.is_some()) {
            return Err(Error::Unsupported("limits on CPU time and memory need Linux".into()));
        }
        if self.instances.iter().any(|instance| instance.formula.is_some()) {
            self.configurations.iter().try_for_each(Configuration::check_for_formulas)?;
        }
        let shuffler = self.configurations.iter().find(|one| one.sets("--shuffle"));
        if let Some(Configuration { label, .. }) = shuffler.filter(|_| self.shuffle.is_some()) {
            return Err(Error::Invalid(format!(
                "configuration `{label}` sets --shuffle, which the comparison sets for every run"
            )));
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
        (&task.instance.fingerprint, &task.configuration.words, self.conditions(task), task.repeat)
    }

    fn conditions(&self, task: Task) -> Conditions {
        Conditions {
            microseconds: microseconds(self.time_limit.as_secs_f64()),
            by_cpu: self.clock == Clock::Cpu,
            memory_limit: self.memory_limit,
            shuffle: self.shuffle,
            on_formulas: task.instance.formula.is_some(),
        }
    }

    fn program_version(&self, cancel: &Cancel) -> Result<String> {
        let mut command = Command::new(&self.program);
        command.arg("--version");
        Ok(versions::answer(command, Duration::from_secs(60), cancel)?.unwrap_or("unknown".into()))
    }

    /// Each solver is asked once.
    fn solver_versions(&self, cancel: &Cancel) -> HashMap<String, Option<String>> {
        let mut known = HashMap::new();
        let ask = |(solver, library): &(Option<Vec<String>>, Option<&str>)| {
            let Some(library) = library else {
                return versions::of_solver(solver.as_ref()?, "--version", cancel);
            };
            let mut command = Command::new(&self.program);
            command.args([DIMACS_SOLVER, &format!("--solver-lib={library}")]);
            versions::answer(command, Duration::from_secs(10), cancel).ok()?
        };
        let mut versions = HashMap::new();
        for one in &self.configurations {
            let version = known.entry((one.solver(), one.library())).or_insert_with_key(ask);
            versions.insert(one.label.clone(), version.clone());
        }
        versions
    }

    /// Spreads `tasks` over the jobs, and passes each run to `record` on this thread as it ends.
    fn work(
        &self,
        tasks: &[Task],
        setting: &Setting,
        cancel: &Cancel,
        mut record: impl FnMut((Run, Option<NamedTempFile>)) -> Result<()>,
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

    /// The record and the log of one run, or nothing if a cancellation may have cut it short.
    fn attempt(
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

    fn command(&self, task: Task, wall: Duration, seed: Option<u64>) -> Command {
        let Task { instance, configuration, .. } = task;
        let mut command = Command::new(&self.program);
        command.arg("solve").args(&instance.words);
        command.args(["--case", &instance.case.to_string(), "--json", "--no-cross-check"]);
        command.args(["--time-limit", &wall.as_secs_f64().to_string()]);
        command.args(&configuration.words);
        if !configuration.sets("--threads") {
            command.args(["--threads", "1"]);
        }
        command.args(seed.map(|seed| format!("--shuffle={seed}")));
        command
    }

    fn solver_command(&self, configuration: &Configuration, posed: &Posed) -> Command {
        if let Some(words) = configuration.solver() {
            return posed.command(&words);
        }
        let mut command = Command::new(&self.program);
        command.arg(DIMACS_SOLVER).arg(posed.path());
        command.args(configuration.library().map(|library| format!("--solver-lib={library}")));
        command
    }
}

fn scratch(source: io::Error) -> Error {
    Error::io(std::env::temp_dir(), source)
}
