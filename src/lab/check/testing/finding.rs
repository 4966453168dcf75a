//! A finding on disk: a folder that was made for it, so no file of anyone else's is ever replaced.
//!
//! Findings are sent to others, so nothing here runs a command that one holds.
//!
//! Beside `finding.json` it holds `original.cnf`, `shrunk.cnf` and `case-N.cnf` for further cases,
//! each with the problem that it was made from as `.txt`. For a disagreement it holds `cases.txt`.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{fs, io};

use itertools::{Itertools, chain};
use serde::{Deserialize, Serialize};

use super::failure::Failure;
use super::{Fault, Outcome, Probe, Subject, Tested};
use crate::engine::{Settings, Via};
use crate::export::{Export, Request};
use crate::input;
use crate::lab::files;
use crate::support::{Error, Limits, Result, refuse};

const VERSION: u64 = 2;
const INDEX: &str = "finding.json";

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
    pub time_limit: Option<f64>,
    seed: u64,
    case: usize,
    /// The flags that give the formula's encoding.
    pub settings: Vec<String>,
    original: Sample,
    shrunk: Option<Sample>,
    /// Further cases with the same fault, by their numbers.
    #[serde(default)]
    others: Vec<(usize, Sample)>,
}

/// What is known of the files `STAGE.txt` and `STAGE.cnf`.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Sample {
    status: String,
    optimum: Option<u64>,
    /// `None` for a formula that was made from no problem.
    at_least: Option<u64>,
    seen: String,
}

impl Finding {
    /// The name of a disagreement's input.
    pub const CASES: &str = "cases.txt";

    /// The finding at `path`, or else those in that folder, each with its own.
    pub fn read_all(path: &Path) -> Result<Vec<(PathBuf, Self)>> {
        let is_finding = |path: &Path| path.join(INDEX).exists();
        let list = || fs::read_dir(path)?.map_ok(|entry| entry.path()).try_collect();
        let paths = if is_finding(path) { Ok(vec![path.into()]) } else { list() };
        let mut paths: Vec<PathBuf> = paths.map_err(|error| Error::io(path, error))?;
        if !paths.is_empty() && !paths.iter().any(|path| is_finding(path)) {
            refuse!("{} holds no finding", path.display());
        }
        paths.retain(|path| is_finding(path));
        paths.sort_by_key(|path| (path.as_os_str().len(), path.clone()));
        paths.into_iter().map(|at| read(&at.join(INDEX), Self::parse).map(|it| (at, it))).collect()
    }

    fn parse(bytes: &[u8]) -> Result<Self> {
        let damaged = |fault: serde_json::Error| Error::Invalid(fault.to_string());
        let tree: serde_json::Value = input::decode_text(bytes)?.parse().map_err(damaged)?;
        match tree["polycover_finding"].as_u64() {
            None | Some(1..=VERSION) => Ok(Index::deserialize(tree).map_err(damaged)?.finding),
            Some(other) => refuse!("it has version {other}; this polycover reads up to {VERSION}"),
        }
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
    /// if all cases pass, as they were first seen too. Each status is found again, so an edited
    /// file cannot put a solver in the wrong.
    pub fn replay(
        &self,
        folder: &Path,
        settings: &Settings,
        subject: &Subject,
        limits: &Limits,
    ) -> Result<Outcome> {
        let (mut worst, untimed) = (Outcome::Right, &limits.without_time());
        let shrunk = self.shrunk.iter().map(|sample| ("shrunk".into(), sample));
        let others = self.others.iter().map(|(case, sample)| (format!("case-{case}"), sample));
        for (stage, sample) in chain!(shrunk, [("original".into(), &self.original)], others) {
            let [text, formula] = ["txt", "cnf"].map(|end| folder.join(&stage).with_extension(end));
            let mut probe = Probe::read(&formula)?;
            if sample.at_least.is_some() {
                let cases = read(&text, |bytes| input::read(bytes, None))?.cases;
                let Some(problem) = cases.into_iter().next() else {
                    refuse!("{}: no case", text.display())
                };
                let made = Probe::new(problem, settings.clone(), true, 0, untimed)?;
                probe = made.with_formula(probe.formula, untimed)?;
            }
            let (outcome, _) = probe.put_to(std::slice::from_ref(subject), limits)?.remove(0);
            let (formula, found, saved) = (formula.display(), probe.status(), &sample.status);
            if found != saved && found != "unknown" && saved != "unknown" {
                refuse!("{formula} is {found}, but was saved as {saved}");
            }
            match outcome {
                Outcome::Right => {}
                Outcome::Unknown => worst = outcome,
                fault => return Ok(fault),
            }
        }
        Ok(worst)
    }

    fn save(&self, folder: &Path) -> Result<()> {
        Finding::Solver(Box::new(self.clone())).write(folder)
    }
}

/// Keeps the findings of a run. A solver's failures of one kind share a finding, and only the first
/// of them is shrunk.
#[derive(Clone, Debug)]
pub struct Shelf {
    folder: Option<PathBuf>,
    seed: u64,
    /// By the solver's label and the fault.
    kept: HashMap<(String, Fault), (PathBuf, Report)>,
}

impl Shelf {
    /// For the run with `seed`. Each finding gets a folder in `folder`, which is made if need be.
    /// Without it only the first case is kept, in the working folder.
    pub fn open(folder: Option<PathBuf>, seed: u64) -> Result<Self> {
        folder.iter().try_for_each(|at| fs::create_dir_all(at).map_err(|it| Error::io(at, it)))?;
        Ok(Self { folder, seed, kept: HashMap::new() })
    }

    /// Keeps `cases`, the input on which case number `case` showed `finding`.
    pub fn keep_cases(&self, case: usize, cases: &str, finding: &Finding) -> Result<PathBuf> {
        let folder = self.create(case)?;
        files::write(&folder.join(Finding::CASES), |out| out.write_all(cases.as_bytes()))?;
        finding.write(&folder).map(|()| folder)
    }

    /// Keeps the `outcome` of `solver` under `limits`, if it is a fault. A new finding is saved, shrunk
    /// for the time `effort` and saved again, and this returns its folder and what shrinking has left.
    pub fn keep_failure(
        &mut self,
        &Tested { case, ref probe, .. }: &Tested,
        solver: &Subject,
        outcome: &Outcome,
        effort: Duration,
        limits: &Limits,
    ) -> Result<Option<(PathBuf, Option<Probe>)>> {
        let Outcome::Wrong(fault, seen) = outcome.clone() else { return Ok(None) };
        if self.folder.is_none() && !self.kept.is_empty() {
            return Ok(None);
        }
        let failure = Failure { solver, limits: limits.clone(), probe: probe.clone(), fault, seen };
        if let Some((folder, report)) = self.kept.get_mut(&(solver.label(), fault)) {
            report.others.push((case, save(&failure, &folder.join(format!("case-{case}")))?));
            return report.save(folder).map(|()| None);
        }
        let folder = self.create(case)?;
        let mut report = Report {
            fault,
            solver: solver.clone(),
            time_limit: limits.time_limit().map(|time| time.as_secs_f64()),
            seed: self.seed,
            case,
            settings: probe.origin.iter().flat_map(|origin| origin.settings.flags()).collect(),
            original: save(&failure, &folder.join("original"))?,
            shrunk: None,
            others: Vec::new(),
        };
        report.save(&folder)?;
        let least = failure.shrunk(effort);
        report.shrunk = least.as_ref().map(|it| save(it, &folder.join("shrunk"))).transpose()?;
        report.save(&folder)?;
        self.kept.insert((solver.label(), fault), (folder.clone(), report));
        Ok(Some((folder, least.map(|least| least.probe))))
    }

    /// `finding-SEED-CASE`, with a further number if that name is taken.
    fn create(&self, case: usize) -> Result<PathBuf> {
        let (folder, seed) = (self.folder.clone().unwrap_or_default(), self.seed);
        let (mut path, mut copy) = (folder.join(format!("finding-{seed}-{case}")), 1_u64);
        loop {
            match fs::create_dir(&path) {
                Err(error) if error.kind() == io::ErrorKind::AlreadyExists => copy += 1,
                made => return made.map_err(|error| Error::io(&path, error)).map(|()| path),
            }
            path = folder.join(format!("finding-{seed}-{case}-{copy}"));
        }
    }
}

/// Writes the formula and the problem under the name `stage`, and the export that an optimiser got.
fn save(Failure { solver, probe, seen, .. }: &Failure, stage: &Path) -> Result<Sample> {
    files::write(&stage.with_extension("cnf"), |out| out.write_all(probe.formula.text.as_bytes()))?;
    let (status, seen) = (probe.status().into(), seen.clone());
    let Some(origin) = &probe.origin else {
        return Ok(Sample { status, optimum: None, at_least: None, seen });
    };
    let text = input::write(std::slice::from_ref(&origin.problem))?.1;
    files::write(&stage.with_extension("txt"), |out| out.write_all(text.as_bytes()))?;
    if solver.via() != Via::Dimacs {
        let mut request = Request::new(solver.via().name().parse()?);
        request.settings = solver.settings(origin)?;
        let export = Export::new(&origin.problem, &request, &Limits::default())?;
        files::write(&stage.with_extension(request.target.extension()), |out| export.write(out))?;
    }
    Ok(Sample { status, optimum: origin.optimum, at_least: Some(origin.at_least), seen })
}

fn read<T>(path: &Path, parse: impl Fn(&[u8]) -> Result<T>) -> Result<T> {
    parse(&files::read(path, input::MAX_BYTES as u64)?).map_err(|it| it.within(path.display()))
}
