//! A finding on disk: a folder that was made for it, so no file of anyone else's is ever replaced.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use polycover::check::{Failure, Fault};
use polycover::export::{Export, Request};
use polycover::{Error, Limits, Result, Via, input};
use serde::{Deserialize, Serialize};

use super::entrant::{Entrant, Named};
use crate::cli::decode::read_text;
use crate::cli::output::OutputFile;
use crate::cli::within;

const VERSION: u64 = 1;
const INDEX: &str = "finding.json";
/// The case as it was first seen, and after shrinking.
pub const ORIGINAL: &str = "original";
pub const SHRUNK: &str = "shrunk";
/// The cases on which engines or programs disagree.
pub const CASES: &str = "cases.txt";

#[derive(Serialize, Deserialize)]
struct Index {
    polycover_finding: u64,
    #[serde(flatten)]
    finding: Saved,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Saved {
    Solver(Box<Report>),
    /// `flags` make `check` run the cases as they were run.
    Disagreement {
        seen: String,
        flags: Vec<String>,
    },
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Report {
    pub fault: Fault,
    pub solver: Named,
    pub time_limit: f64,
    pub seed: u64,
    pub case: usize,
    /// The flags that give the formula's encoding.
    pub settings: Vec<String>,
    pub original: Sample,
    pub shrunk: Option<Sample>,
}

/// What is known of the files `STAGE.txt` and `STAGE.cnf`.
#[derive(Clone, Serialize, Deserialize)]
pub struct Sample {
    pub status: String,
    optimum: Option<u64>,
    at_least: u64,
    seen: String,
}

pub struct Folder(pub PathBuf);

impl Folder {
    /// `STEM` in `parent`, or else `STEM-2` and so on.
    pub fn create(parent: Option<&Path>, stem: &str) -> Result<Self> {
        let (mut name, mut copy) = (stem.to_string(), 1_u64);
        loop {
            let path = parent.unwrap_or(Path::new("")).join(&name);
            match fs::create_dir(&path) {
                Err(error) if error.kind() == ErrorKind::AlreadyExists => copy += 1,
                made => return made.map_err(|error| Error::io(&path, error)).map(|()| Self(path)),
            }
            name = format!("{stem}-{copy}");
        }
    }

    /// `path` if it is a finding, or else the findings in it.
    pub fn all_in(path: &Path) -> Result<Vec<Self>> {
        let is_finding = |path: &Path| path.join(INDEX).exists();
        if is_finding(path) {
            return Ok(vec![Self(path.into())]);
        }
        let list = || fs::read_dir(path)?.map(|entry| Ok(entry?.path())).collect();
        let listed: std::io::Result<Vec<PathBuf>> = list();
        let mut paths = listed.map_err(|error| Error::io(path, error))?;
        if !paths.is_empty() && !paths.iter().any(|path| is_finding(path)) {
            return Err(Error::Invalid(format!("{} holds no finding", path.display())));
        }
        paths.sort_by_key(|path| (path.as_os_str().len(), path.clone()));
        Ok(paths.into_iter().filter(|path| is_finding(path)).map(Self).collect())
    }

    pub fn file(&self, name: &str) -> Result<OutputFile> {
        OutputFile::reopen(&self.0.join(name))
    }

    pub fn write_sample(
        &self,
        stage: &str,
        failure: &Failure,
        entrant: &Entrant,
        limits: &Limits,
    ) -> Result<Sample> {
        let (probe, via) = (&failure.probe, entrant.subject.via);
        let text = input::write(std::slice::from_ref(&probe.problem))?.1;
        self.file(&format!("{stage}.txt"))?.write(&text)?;
        self.file(&format!("{stage}.cnf"))?
            .write_until(|| false, |out| probe.formula.write(out))?;
        if via != Via::Dimacs {
            let mut request = Request::new(via.name().parse()?);
            request.settings = entrant.subject.settings(probe);
            let export = Export::new(&probe.problem, &request, limits)?;
            let extension = via.name().trim_end_matches("-old");
            self.file(&format!("{stage}.{extension}"))?
                .write_until(|| false, |out| export.write(out))?;
        }
        let (status, seen) = (probe.status().into(), failure.seen.clone());
        Ok(Sample { status, optimum: probe.optimum, at_least: probe.at_least, seen })
    }

    /// It goes last, so a finding that has one is whole.
    pub fn write_index(&self, finding: Saved) -> Result<()> {
        self.file(INDEX)?.write_with(|out| {
            serde_json::to_writer_pretty(
                &mut *out,
                &Index { polycover_finding: VERSION, finding },
            )?;
            writeln!(out)
        })
    }

    pub fn read_index(&self) -> Result<Saved> {
        let path = self.0.join(INDEX);
        let refuse = |why: String| within(path.display(), Error::Invalid(why));
        let tree: serde_json::Value = serde_json::from_str(&read_text(Some(&path))?)
            .map_err(|fault| refuse(fault.to_string()))?;
        if let Some(version) = tree["polycover_finding"].as_u64().filter(|&v| v != VERSION) {
            return Err(refuse(format!(
                "it has version {version}; this polycover reads {VERSION}"
            )));
        }
        Ok(Index::deserialize(tree).map_err(|fault| refuse(fault.to_string()))?.finding)
    }
}
