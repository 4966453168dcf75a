//! Runs every configuration on every instance, leaving out what the results file has already.

mod attempt;

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use itertools::{Itertools, chain};

use super::build::{Build, Stamp};
use super::plan::{Task, schedule};
use super::results::Writer;
use super::run::{Conditions, Run, Slot, VERSION, microseconds};
use super::{Clock, Configuration, Instance, Report, Shard, fingerprint};
use crate::support::{Cancel, Error, Result, parallel, refuse};

const MAX_JOBS: usize = 1024;

/// Instances times configurations times repeats, recorded in a results file.
#[derive(Clone, Debug)]
pub struct Study {
    /// The polycover binary.
    pub program: PathBuf,
    /// The file that tells one build of polycover from another, if the program only starts that.
    pub code: Option<PathBuf>,
    /// Of equal ones, the first gives its label.
    pub instances: Vec<Instance>,
    /// They need distinct labels and flags.
    pub configurations: Vec<Configuration>,
    /// The file that runs are appended to.
    pub results: PathBuf,
    /// The time for each run.
    pub time_limit: Duration,
    /// How long past the limit a run is left alone. The default is 5 s and a tenth of the limit.
    pub grace: Option<Duration>,
    /// The time that is limited and scored. The CPU clock needs Linux.
    pub clock: Clock,
    /// The resident bytes that each run may have, with all its children. It needs Linux.
    pub memory_limit: Option<u64>,
    /// Permutes the formulas: with this seed in the first repeat, and one more in each next one.
    pub shuffle: Option<u64>,
    /// How often each configuration runs on each instance.
    pub repeats: usize,
    /// How many runs go on at once.
    pub jobs: usize,
    /// The share of the runs that is done.
    pub shard: Shard,
    /// Keeps the output of each run and its solver in a file of this folder.
    pub logs: Option<PathBuf>,
}

/// What the runs of one call have in common.
struct Setting<'a> {
    /// The part of their records that is the same.
    common: Run,
    own: Build,
    /// By the configuration's label.
    solvers: HashMap<&'a str, Build>,
    /// Of the files that problems are read from.
    inputs: Vec<Stamp>,
}

impl Setting<'_> {
    fn solver(&self, task: Task) -> Option<&Build> {
        self.solvers.get(&*task.configuration.label)
    }

    /// Polycover has no part in a program's run on a formula.
    fn measured(&self, task: Task) -> impl Iterator<Item = &Build> {
        let is_alone = task.instance.formula.is_some() && task.configuration.solver().is_some();
        chain((!is_alone).then_some(&self.own), self.solver(task))
    }

    fn build(&self, task: Task) -> String {
        fingerprint::of_bytes(self.measured(task).flat_map(|build| build.hash.bytes()))
    }

    fn slot<'a>(&self, Task { instance, configuration, repeat }: Task<'a>) -> Slot<'a> {
        let on_formulas = instance.formula.is_some();
        let conditions = Conditions { on_formulas, ..self.common.conditions() };
        (&instance.fingerprint, &configuration.words, conditions, repeat)
    }
}

impl Study {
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
            code: None,
            instances,
            configurations,
            results: results.into(),
            time_limit: Duration::from_secs(10),
            grace: None,
            clock: Clock::Wall,
            memory_limit: None,
            shuffle: None,
            repeats: 1,
            jobs: 1,
            shard: Shard::WHOLE,
            logs: None,
        }
    }

    /// Does the runs that the file lacks, and reports on those that belong to this study. A run of
    /// another build of polycover or the solver is reported apart, and done again. So is one that
    /// was refused or crashed. If a file fails or a program cannot be started, the study ends.
    ///
    /// `progress` gets the shard's runs done and in all: at the start, and after each run.
    /// Cancelling drops the runs in progress, and the report then covers the finished ones.
    pub fn run(&self, cancel: &Cancel, mut progress: impl FnMut(usize, usize)) -> Result<Report> {
        let tasks = self.tasks()?;
        let setting = self.setting(tasks.len(), cancel)?;
        let (mut writer, mut runs) = Writer::open(&self.results)?;
        if let Some(folder) = &self.logs {
            std::fs::create_dir_all(folder).map_err(|error| Error::io(folder, error))?;
        }

        let is_done = |run: &&Run| !run.outcome.status.is_tried_again();
        let recorded: HashSet<_> = runs.iter().filter(is_done).map(Run::identity).collect();
        let share = (0..tasks.len()).filter(|&at| self.shard.owns(at)).map(|at| tasks[at]);
        let is_new =
            |&task: &Task| !recorded.contains(&(setting.slot(task), &*setting.build(task)));
        let (total, pending) = (share.clone().count(), share.filter(is_new).collect_vec());
        let (mut done, failed) = (total - pending.len(), Cancel::new());
        progress(done, total);
        let stopped = || cancel.is_cancelled() || failed.is_cancelled();
        let attempt = |index: usize| {
            if stopped() { Ok(None) } else { self.attempt(pending[index], &setting, stopped) }
        };
        parallel::as_they_end(pending.len(), self.jobs, &failed, attempt, |_, run| {
            let Some(run) = run? else { return Ok(()) };
            writer.append(&run)?;
            runs.push(run);
            done += 1;
            progress(done, total);
            Ok(())
        })?;

        let own: HashMap<_, _> = tasks.iter().map(|&task| (setting.slot(task), task)).collect();
        for run in &mut runs {
            let Some(&task) = own.get(&run.slot()) else { continue };
            task.label(run);
            (run.planned, run.is_earlier) = (tasks.len(), run.build != setting.build(task));
        }
        Ok(Report::new(runs, |run| own.contains_key(&run.slot())))
    }

    /// All runs, in an order that does not depend on how instances and configurations were listed.
    fn tasks(&self) -> Result<Vec<Task<'_>>> {
        let (is_shuffled, by_cpu) = (self.shuffle.is_some(), self.clock == Clock::Cpu);
        Configuration::validate(&self.configurations, is_shuffled)?;
        if !(1..=MAX_JOBS).contains(&self.jobs) {
            refuse!("a comparison needs from 1 to {MAX_JOBS} jobs");
        } else if !cfg!(target_os = "linux") && (by_cpu || self.memory_limit.is_some()) {
            return Err(Error::Unsupported("limits on CPU time and memory need Linux".into()));
        }
        for file in self.instances.iter().filter_map(|instance| instance.formula.as_ref()) {
            self.configurations.iter().try_for_each(|one| one.check_for(file, is_shuffled))?;
        }
        let instances = self.instances.iter().sorted_by_key(|instance| &instance.fingerprint);
        let configurations = self.configurations.iter().sorted_by_key(|one| &one.words);
        schedule(instances, configurations, self.repeats, self.time_limit)
    }

    /// Refuses a solver that is not there.
    fn setting(&self, planned: usize, cancel: &Cancel) -> Result<Setting<'_>> {
        let ask = |file: &Path, words: &[String]| {
            let mut command = Command::new(&self.program);
            command.args(words);
            Build::new(&[file.into()], command, Duration::from_secs(60), cancel)
        };
        let code = self.code.clone().or_else(|| which::which(&self.program).ok());
        let own = ask(&code.unwrap_or_default(), &["--version".into()])?;
        let (mut known, mut solvers) = (HashMap::new(), HashMap::new());
        for one in &self.configurations {
            let key = (one.solver(), one.library());
            let build = match (known.get(&key), &key) {
                (Some(build), _) => Build::clone(build),
                (_, (Some(words), _)) => Build::of_solver(words, "--version", cancel)?,
                (_, (_, Some(file))) => ask(file.as_ref(), &self.dimacs_solver(one)[1..])?,
                _ => continue,
            };
            known.insert(key, build.clone());
            solvers.insert(&*one.label, build);
        }
        let words = self.instances.iter().flat_map(|one| &one.words).unique();
        let inputs = words.map(Path::new).filter(|path| path.is_file()).map(Stamp::of).collect();
        let common = Run {
            polycover_run: VERSION,
            clock: Some(self.clock),
            memory_limit: self.memory_limit,
            shuffle: self.shuffle,
            jobs: self.jobs,
            version: own.version.clone(),
            ..Run::first(planned, self.limit())
        };
        Ok(Setting { common, own, solvers, inputs })
    }

    /// The time limit, as records can tell it.
    fn limit(&self) -> Duration {
        Duration::from_micros(microseconds(self.time_limit.as_secs_f64()))
    }

    fn command(&self, task: Task, wall: Duration, seed: Option<u64>) -> Command {
        let Task { instance, configuration, .. } = task;
        let mut command = Command::new(&self.program);
        command.arg("solve").args(&instance.words);
        command.args(["--case", &instance.case.to_string(), "--json", "--no-cross-check"]);
        command.args(["--time-limit", &wall.as_secs_f64().to_string()]).args(&configuration.words);
        if !configuration.sets("--threads") {
            command.args(["--threads", "1"]);
        }
        if configuration.shows_an_optimiser() {
            command.args(["--without", "greedy"]);
        }
        command.args(seed.map(|seed| format!("--shuffle={seed}")));
        command
    }

    fn dimacs_solver(&self, configuration: &Configuration) -> Vec<String> {
        let own = || dimacs_solver(&self.program, configuration.library(), false);
        configuration.solver().unwrap_or_else(own)
    }
}

/// The command that makes varisat or a library a DIMACS solver, which may solve `in_halves`.
pub(crate) fn dimacs_solver(
    polycover: &Path,
    library: Option<&str>,
    in_halves: bool,
) -> Vec<String> {
    let own = [polycover.to_string_lossy().into(), "dimacs-solver".into()];
    let library = library.map(|library| format!("--solver-lib={library}"));
    chain!(own, library, in_halves.then(|| "--in-halves".into())).collect()
}
