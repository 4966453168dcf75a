//! A finding on disk: a folder that was made for it, so no file of anyone else's is ever replaced.
//!
//! Findings are sent to others, so nothing here runs a command that one holds.
//!
//! Beside `finding.json` it holds `original.txt` and `shrunk.txt` with their formulas, or for a
//! disagreement `cases.txt`.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{Failure, Fault, Outcome, Probe, Subject};
use crate::engine::{Settings, Via};
use crate::export::{Export, Request};
use crate::input;
use crate::lab::files::{self, read_formula};
use crate::support::{Error, Limits, Result};

const VERSION: u64 = 1;
const INDEX: &str = "finding.json";
/// The case as it was first seen, and after shrinking.
const ORIGINAL: &str = "original";
const SHRUNK: &str = "shrunk";

#[derive(Serialize, Deserialize)]
struct Index<T> {
    polycover_finding: u64,
    #[serde(flatten)]
    finding: T,
}

/// What a finding's folder is about.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Finding {
    /// A solver under test failed.
    Solver(Box<Report>),
    /// Engines or programs disagree on the file [`Finding::CASES`].
    Disagreement {
        /// What was seen, in words.
        seen: String,
        /// They make the program run the cases as they were run.
        flags: Vec<String>,
    },
}

/// The finding of a solver under test.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Report {
    /// How it failed.
    pub fault: Fault,
    /// Who failed, by the word of the file.
    pub solver: Subject,
    /// In seconds.
    pub time_limit: f64,
    seed: u64,
    case: usize,
    /// The flags that give the formula's encoding.
    pub settings: Vec<String>,
    original: Sample,
    shrunk: Option<Sample>,
}

/// What is known of the files `STAGE.txt` and `STAGE.cnf`.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Sample {
    status: String,
    optimum: Option<u64>,
    at_least: u64,
    seen: String,
}

/// Where findings are kept, and how the run that makes them is set.
#[derive(Clone, Copy, Debug)]
pub struct Shelf<'a> {
    /// Each gets a folder in this one.
    pub folder: &'a Path,
    /// The run's seed.
    pub seed: u64,
    /// The time that a solver has.
    pub time_limit: Duration,
    /// The time for shrinking a solver's failure.
    pub shrink_time: Duration,
}

impl Shelf<'_> {
    /// Keeps `cases`, the input on which case number `case` showed `finding`.
    pub fn keep_cases(self, case: usize, cases: &str, finding: &Finding) -> Result<PathBuf> {
        let folder = self.create(case)?;
        files::write(&folder.join(Finding::CASES), |out| out.write_all(cases.as_bytes()))?;
        finding.write(&folder).map(|()| folder)
    }

    /// Keeps `failure`, then shrinks it and keeps that too. Returns the folder and the shrunk one.
    /// `settings` are the flags of its encoding.
    pub fn keep_failure(
        self,
        case: usize,
        subject: &Subject,
        failure: &Failure,
        settings: Vec<String>,
        limits: &Limits,
    ) -> Result<(PathBuf, Option<Failure>)> {
        let folder = self.create(case)?;
        let mut report = Box::new(Report {
            fault: failure.fault,
            solver: subject.clone(),
            time_limit: self.time_limit.as_secs_f64(),
            seed: self.seed,
            case,
            settings,
            original: Sample::write(&folder.join(ORIGINAL), failure, subject)?,
            shrunk: None,
        });
        Finding::Solver(report.clone()).write(&folder)?;
        let shrunk = failure.shrunk(subject, self.shrink_time, limits);
        if let Some(least) = &shrunk {
            report.shrunk = Some(Sample::write(&folder.join(SHRUNK), least, subject)?);
            Finding::Solver(report).write(&folder)?;
        }
        Ok((folder, shrunk))
    }

    /// `finding-SEED-CASE`, with a further number if that name is taken.
    fn create(self, case: usize) -> Result<PathBuf> {
        let stem = format!("finding-{}-{case}", self.seed);
        let (mut path, mut copy) = (self.folder.join(&stem), 1_u64);
        loop {
            match fs::create_dir(&path) {
                Err(error) if error.kind() == ErrorKind::AlreadyExists => copy += 1,
                made => return made.map_err(|error| Error::io(&path, error)).map(|()| path),
            }
            path = self.folder.join(format!("{stem}-{copy}"));
        }
    }
}

impl Finding {
    /// The name of a disagreement's input.
    pub const CASES: &str = "cases.txt";

    /// The finding at `path`, or else those in that folder, each with its own.
    pub fn read_all(path: &Path) -> Result<Vec<(PathBuf, Self)>> {
        let is_finding = |path: &Path| path.join(INDEX).exists();
        let mut paths = vec![path.to_path_buf()];
        if !is_finding(path) {
            let list = || fs::read_dir(path)?.map(|entry| Ok(entry?.path())).collect();
            let listed: io::Result<_> = list();
            paths = listed.map_err(|error| Error::io(path, error))?;
        }
        if !paths.is_empty() && !paths.iter().any(|path| is_finding(path)) {
            return Err(Error::Invalid(format!("{} holds no finding", path.display())));
        }
        paths.retain(|path| is_finding(path));
        paths.sort_by_key(|path| (path.as_os_str().len(), path.clone()));
        paths.into_iter().map(|path| Self::read(&path.join(INDEX)).map(|it| (path, it))).collect()
    }

    fn read(path: &Path) -> Result<Self> {
        let refuse = |why: String| Error::Invalid(format!("{}: {why}", path.display()));
        let text = input::decode_text(&read(path)?).map_err(|fault| refuse(fault.to_string()))?;
        let tree: serde_json::Value =
            serde_json::from_str(&text).map_err(|fault| refuse(fault.to_string()))?;
        if let Some(version) = tree["polycover_finding"].as_u64().filter(|&v| v != VERSION) {
            return Err(refuse(format!(
                "it has version {version}; this polycover reads {VERSION}"
            )));
        }
        Ok(Index::deserialize(tree).map_err(|fault| refuse(fault.to_string()))?.finding)
    }

    /// It goes last, so a finding that has its index is whole.
    fn write(&self, folder: &Path) -> Result<()> {
        files::write(&folder.join(INDEX), |out| {
            let index = Index { polycover_finding: VERSION, finding: self };
            serde_json::to_writer_pretty(&mut *out, &index)?;
            writeln!(out)
        })
    }
}

impl Report {
    /// Tests `subject` on the files in `folder`, which were made under `settings`. It passes only
    /// if the case as it was first seen passes too.
    pub fn replay(
        &self,
        folder: &Path,
        settings: &Settings,
        subject: &Subject,
        limits: &Limits,
    ) -> Result<Outcome> {
        let stages = self.shrunk.iter().map(|it| (SHRUNK, it)).chain([(ORIGINAL, &self.original)]);
        let mut worst = Outcome::Right;
        for (stage, sample) in stages {
            let probe = sample.read(&folder.join(stage), settings, &limits.without_time())?;
            match subject.test(&probe, limits)? {
                Outcome::Right => {}
                Outcome::Unknown => worst = Outcome::Unknown,
                fault => return Ok(fault),
            }
        }
        Ok(worst)
    }
}

impl Sample {
    fn write(stage: &Path, failure: &Failure, subject: &Subject) -> Result<Self> {
        let (probe, via) = (&failure.probe, subject.via());
        let text = input::write(std::slice::from_ref(&probe.problem))?.1;
        files::write(&stage.with_extension("txt"), |out| out.write_all(text.as_bytes()))?;
        files::write(&stage.with_extension("cnf"), |out| probe.formula.write(out))?;
        if via != Via::Dimacs {
            let mut request = Request::new(via.name().parse()?);
            request.settings = subject.settings(probe)?;
            let export = Export::new(&probe.problem, &request, &Limits::default())?;
            let path = stage.with_extension(via.name().trim_end_matches("-old"));
            files::write(&path, |out| export.write(out))?;
        }
        let (status, seen) = (probe.status().into(), failure.seen.clone());
        Ok(Self { status, optimum: probe.optimum, at_least: probe.at_least, seen })
    }

    /// The status is found again, so an edited file cannot put a solver in the wrong.
    fn read(&self, stage: &Path, settings: &Settings, limits: &Limits) -> Result<Probe> {
        let [text, formula] = ["txt", "cnf"].map(|extension| stage.with_extension(extension));
        let refuse = |why: String| Error::Invalid(format!("{}: {why}", text.display()));
        let cases = input::read(&read(&text)?, None).map_err(|fault| refuse(fault.to_string()))?;
        let problem = cases.cases.into_iter().next().ok_or_else(|| refuse("no case".into()))?;
        let probe = Probe::new(problem, settings.clone(), true, limits)?;
        let probe = probe.with_formula(read_formula(&formula)?, limits)?;
        let (formula, found, saved) = (formula.display(), probe.status(), &self.status);
        if found != saved {
            return Err(Error::Invalid(format!("{formula} is {found}, but was saved as {saved}")));
        }
        Ok(probe)
    }
}

fn read(path: &Path) -> Result<Vec<u8>> {
    files::read(path, input::MAX_BYTES as u64)
}
