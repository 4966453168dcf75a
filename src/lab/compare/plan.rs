//! What a study is made of: configurations, and a task for each run.

use std::collections::{HashMap, HashSet};
use std::str::FromStr;
use std::time::Duration;

use itertools::Itertools;

use super::instance::{File, Instance};
use super::run::Run;
use crate::engine::Settings;
use crate::export::Target;
use crate::lab::outcome::Outcome;
use crate::support::{Error, Result, refuse};

const MAX_RUNS: usize = 10_000_000;
const MAX_CONFIGURATIONS: usize = 10_000;
/// A study sets these itself.
const RESERVED_FLAGS: [&str; 4] = ["--case", "--json", "--no-cross-check", "--time-limit"];

#[derive(Clone, Copy)]
pub(super) struct Task<'a> {
    pub(super) instance: &'a Instance,
    pub(super) configuration: &'a Configuration,
    pub(super) repeat: usize,
}

/// All runs, unless there are none or too many. Of equal instances only the first is run.
pub(super) fn schedule<'a>(
    instances: impl Iterator<Item = &'a Instance>,
    configurations: impl Iterator<Item = &'a Configuration>,
    repeats: usize,
    time_limit: Duration,
) -> Result<Vec<Task<'a>>> {
    let instances = instances.unique_by(|instance| &instance.fingerprint).collect_vec();
    let (mut configurations, mut tasks) = (configurations.collect_vec(), Vec::new());
    let needs = [
        (instances.is_empty(), "an instance"),
        (configurations.is_empty(), "a configuration"),
        (repeats == 0, "at least 1 repeat"),
        (time_limit.as_micros() == 0, "a time limit above 0"),
    ];
    if let Some((_, need)) = needs.iter().find(|(lacking, _)| *lacking) {
        refuse!("a comparison needs {need}");
    } else if instances.len().saturating_mul(configurations.len()) > MAX_RUNS / repeats {
        let cause = format!("the comparison is past the limit of {MAX_RUNS} runs");
        return Err(Error::TooLarge(cause));
    }
    for (repeat, instance) in (1..=repeats).cartesian_product(instances) {
        let task = |&configuration| Task { instance, configuration, repeat };
        tasks.extend(configurations.iter().map(task));
        // Or else one configuration would always meet the cold caches, or have a shard to itself.
        configurations.rotate_left(1);
    }
    Ok(tasks)
}

impl Task<'_> {
    /// Its record, which is otherwise as `common`.
    pub(super) fn record(self, common: &Run, outcome: Outcome, wall: Duration) -> Run {
        let Self { instance: Instance { case, fingerprint, .. }, repeat, .. } = self;
        let (fingerprint, flags) = (fingerprint.clone(), self.configuration.words.clone());
        let mut run = Run { case: *case, fingerprint, flags, repeat, outcome, ..common.clone() };
        run.wall_seconds = wall.as_secs_f64();
        self.label(&mut run);
        run
    }

    /// Gives a record of it today's labels, and what the manifest of its suite says.
    pub(super) fn label(self, run: &mut Run) {
        run.instance.clone_from(&self.instance.label);
        run.configuration.clone_from(&self.configuration.label);
        if let Some(known) = self.instance.formula.as_ref().and_then(|file| file.known.clone()) {
            (run.known, run.optimum) = (Some(known.answer), known.optimum);
        }
    }
}

/// Flags for `solve`, under a label. It parses from `LABEL=FLAGS`, with a shell's quoting.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Configuration {
    /// The name in tables and plots.
    pub label: String,
    /// What it adds to `solve`. They should change how a problem is solved, not which problem it is.
    pub words: Vec<String>,
}

impl Configuration {
    pub(super) fn new(label: impl Into<String>, words: Vec<String>) -> Self {
        Self { label: label.into(), words }
    }

    /// Each of `bases` with each choice of values from `variations`, which read `FLAG=A,B,C`.
    /// With neither, it is the one configuration `default`.
    ///
    /// ```
    /// use polycover::compare::Configuration;
    ///
    /// let all = Configuration::product(&["bare=--plain".parse()?], &["amo=pairwise,ladder".into()])?;
    /// assert_eq!(all[1].label, "bare amo=ladder");
    /// assert_eq!(all[1].words, ["--plain", "--amo", "ladder"]);
    /// # Ok::<(), polycover::Error>(())
    /// ```
    pub fn product(bases: &[Self], variations: &[String]) -> Result<Vec<Self>> {
        let mut all = bases.to_vec();
        if all.is_empty() {
            all.push(Self::new(if variations.is_empty() { "default" } else { "" }, Vec::new()));
        }
        let mut varied = Vec::new();
        for variation in variations {
            let (flag, values) = variation.split_once('=').unwrap_or_default();
            let flag = flag.trim().trim_start_matches('-');
            let values = values.split(',').map(str::trim).collect_vec();
            if flag.is_empty() || values.contains(&"") {
                refuse!(
                    "variation `{variation}` should read FLAG=A,B, such as amo=pairwise,ladder"
                );
            } else if varied.contains(&flag) {
                refuse!("`{flag}` is varied twice");
            } else if all.len().saturating_mul(values.len()) > MAX_CONFIGURATIONS {
                refuse!("varying `{flag}` makes over {MAX_CONFIGURATIONS} configurations");
            }
            let with = |(base, value): (&Self, &str)| {
                let words = [&base.words[..], &[format!("--{flag}"), value.into()]].concat();
                Self::new(format!("{} {flag}={value}", base.label).trim_start(), words)
            };
            all = all.iter().cartesian_product(values).map(with).collect();
            varied.push(flag);
        }
        Ok(all)
    }

    pub(super) fn sets(&self, flag: &str) -> bool {
        self.words.iter().any(|word| word.split('=').next() == Some(flag))
    }

    /// The last value that it gives to `flag`.
    fn value(&self, flag: &str) -> Option<&str> {
        self.words.iter().enumerate().rev().find_map(|(at, word)| {
            match word.strip_prefix(flag)? {
                "" => self.words.get(at + 1).map(String::as_str),
                rest => rest.strip_prefix('='),
            }
        })
    }

    /// The command of its outside solver.
    pub(super) fn solver(&self) -> Option<Vec<String>> {
        shell_words::split(self.value("--solver")?).ok().filter(|words| !words.is_empty())
    }

    /// Whether its outside solver gets whole regions, so that each packing should be that solver's.
    pub(super) fn shows_an_optimiser(&self) -> bool {
        let mut settings = Settings::default();
        settings.solver = self.solver();
        settings.via = self.value("--via").and_then(|via| via.parse().ok()).unwrap_or(settings.via);
        let asks_for_greedy = self.value("--with").is_some_and(|steps| steps.contains("greedy"));
        settings.optimiser().is_some() && !asks_for_greedy
    }

    /// Its IPASIR library.
    pub(super) fn library(&self) -> Option<&str> {
        self.value("--solver-lib")
    }

    /// Refuses what cannot be done with `file`.
    pub(super) fn check_for(&self, file: &File, is_shuffled: bool) -> Result<()> {
        let (label, path, format) = (&self.label, file.path.display(), file.format);
        let via = self.value("--via").and_then(|via| via.parse::<Target>().ok());
        let (is_dimacs, name) = (format == Target::Dimacs, format.extension().to_uppercase());
        if let Some(via) = via.filter(|via| via.extension() != format.extension()) {
            refuse!("configuration `{label}` sets --via {via}, but {path} is {format}");
        } else if !is_dimacs && self.solver().is_none() {
            refuse!("{path} is {name}; configuration `{label}` needs a --solver that reads it");
        } else if !is_dimacs && is_shuffled {
            let advice = "`suite --shuffle` writes any format permuted";
            refuse!("--shuffle permutes DIMACS files, but {path} is {format}; {advice}");
        }
        let mut words = self.words.iter().map(String::as_str);
        while let Some(word) = words.next() {
            let pair = word.split_once('=').unwrap_or_else(|| (word, words.next().unwrap_or("")));
            if !matches!(pair, ("--solver" | "--solver-lib" | "--via", _) | ("--engine", "sat")) {
                let rule = "a formula is fixed: only --solver and --solver-lib apply";
                refuse!("configuration `{label}` sets {}, but {rule}", pair.0);
            }
        }
        Ok(())
    }

    /// Labels tell configurations apart for people, and words do so in the results.
    pub(super) fn validate(all: &[Self], is_shuffled: bool) -> Result<()> {
        let (mut labels, mut label_by_words) = (HashSet::new(), HashMap::new());
        for one @ Self { label, words } in all {
            let mut reserved = RESERVED_FLAGS.into_iter().chain(is_shuffled.then_some("--shuffle"));
            let fault = if let Some(flag) = reserved.find(|flag| one.sets(flag)) {
                format!("sets {flag}, which the comparison sets for every run")
            } else if !labels.insert(label) {
                "is given twice".into()
            } else if let Some(twin) = label_by_words.insert(words, label) {
                format!("has the same flags as `{twin}`")
            } else {
                continue;
            };
            refuse!("configuration `{label}` {fault}");
        }
        Ok(())
    }
}

impl FromStr for Configuration {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let invalid = |fault: &str| Error::Invalid(format!("configuration `{text}` {fault}"));
        let (label, flags) = text.split_once('=').unwrap_or_default();
        let label = label.trim();
        if label.is_empty() || label.starts_with('-') {
            return Err(invalid("should read LABEL=FLAGS, such as textbook=--plain"));
        }
        let words = shell_words::split(flags).map_err(|_| invalid("lacks a closing quote"))?;
        Ok(Self::new(label, words))
    }
}
