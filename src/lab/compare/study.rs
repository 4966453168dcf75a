//! Runs every configuration on every instance, leaving out what the results file has already.

mod attempt;

use std::collections::{BTreeMap, HashMap, HashSet};
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use tempfile::NamedTempFile;

use super::conditions::Conditions;
use super::formula::{Opener, Posed};
use super::machine::Machine;
use super::plan::check_size;
use super::results::Writer;
use super::run::{Identity, Run, microseconds};
use super::{Clock, Configuration, Instance, Report, Shard, log, versions};
use crate::sat::backend::Outside;
use crate::support::{Cancel, Error, Result, parallel};

const MAX_JOBS: usize = 1024;
/// The command of the program that makes varisat or a library a DIMACS solver.
const DIMACS_SOLVER: &str = "dimacs-solver";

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
    /// This variable is set in the environment of each run.
    pub const RUN_VARIABLE: &str = "POLYCOVER_RUN";
    /// The exit status by which a run says that a file failed or a program could not be started.
    pub const SET_UP_FAILED: u8 = 74;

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
            let mut solvers = self.configurations.iter().filter_map(Configuration::solver);
            solvers.try_for_each(|words| Outside::find(&words))?;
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
