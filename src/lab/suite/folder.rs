//! A suite's folder. Its manifest lists only whole files, and a run's rows say `stopped` until that
//! run has ended by itself, so even a kill leaves the truth. Several runs may share the folder.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::Answer;
use crate::export::decimal;
use crate::lab::files;
use crate::lab::formula::Formula;
use crate::lab::outcome::{Exact, Known};
use crate::support::{Error, Result, Watch, Watched};

const MANIFEST: &str = "manifest.csv";
/// The first version of the manifest has only these columns, and the second adds those below.
const HEADER: &str = "file,status,count,variables,clauses,bytes,gbd_hash,cpu_seconds,conflicts,\
                      solver,run,command";
const ADDED: &str = ",optimum,value";

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Row {
    pub(super) file: String,
    pub(super) status: Answer,
    pub(super) count: Option<String>,
    pub(super) variables: usize,
    pub(super) clauses: usize,
    pub(super) bytes: u64,
    pub(super) gbd_hash: String,
    pub(super) cpu_seconds: Option<String>,
    pub(super) conflicts: Option<u64>,
    pub(super) solver: Option<String>,
    pub(super) run: String,
    pub(super) command: String,
    /// Of the file's own objective.
    pub(super) optimum: Option<String>,
    /// The problem's optimum, which that stands for.
    pub(super) value: Option<u64>,
}

#[derive(Debug)]
pub(super) struct Folder {
    path: PathBuf,
    /// Those of this run.
    pub(super) rows: Vec<Row>,
    /// How many rows of the manifest are those of other runs.
    pub(super) others: usize,
}

impl Folder {
    /// Creates the folder if need be.
    pub(super) fn open(path: &Path) -> Result<Self> {
        fs::create_dir_all(path).map_err(|error| Error::io(path, error))?;
        let mut folder = Self { path: path.into(), rows: Vec::new(), others: 0 };
        folder.save("stopped").map(|()| folder)
    }

    /// Writes `formula` as the file of `row`, which gets its size here.
    pub(super) fn add(
        &mut self,
        mut row: Row,
        formula: &Formula,
        watch: &Watch,
    ) -> Result<PathBuf> {
        let path = self.path.join(&row.file);
        files::claim(&path, &format!("{} polycover export ", formula.body.target.mark()))?;
        // Packing a large file takes long.
        let written = files::write(&path, |out| {
            let mut out = Watched::new(out, watch);
            formula.text.as_bytes().chunks(1 << 16).try_for_each(|bytes| out.write_all(bytes))
        });
        written.map_err(|error| if watch.stopped() { Error::Stopped } else { error })?;
        row.bytes = fs::metadata(&path).map_err(|error| Error::io(&path, error))?.len();
        self.rows.push(row);
        self.save("stopped").map(|()| path)
    }

    /// Puts `run` in this run's rows. Other runs' rows are read anew each time, under a lock where the file system has them.
    pub(super) fn save(&mut self, run: &str) -> Result<()> {
        let _lock = File::open(&self.path).inspect(|folder| drop(folder.lock()));
        let manifest = self.path.join(MANIFEST);
        files::claim(&manifest, HEADER)?;
        let mut others = read(&manifest)?;
        others.retain(|old| self.rows.iter().all(|row| row.file != old.file));
        others.retain(|old| self.path.join(&old.file).is_file());
        self.others = others.len();
        self.rows.iter_mut().for_each(|row| row.run = run.into());
        files::write(&manifest, |out| {
            writeln!(out, "{HEADER}{ADDED}")?;
            let mut table = csv::WriterBuilder::new().has_headers(false).from_writer(out);
            others.iter().chain(&self.rows).try_for_each(|row| table.serialize(row))?;
            table.flush()
        })
    }
}

fn read(manifest: &Path) -> Result<Vec<Row>> {
    if !manifest.exists() {
        return Ok(Vec::new());
    }
    let rows = csv::Reader::from_reader(files::open(manifest)?).into_deserialize();
    let damaged = |fault| Error::Invalid(format!("{}: {fault}", manifest.display()));
    rows.collect::<Result<_, _>>().map_err(damaged)
}

/// By the manifest beside `path`. A formula's content finds its row, and not its name.
pub(in crate::lab) fn known(path: &Path, formula: &Formula) -> Result<Option<Known>> {
    let manifest =
        path.canonicalize().map_err(|error| Error::io(path, error))?.with_file_name(MANIFEST);
    if !manifest.exists() || files::claim(&manifest, HEADER).is_err() {
        return Ok(None);
    }
    let hash = formula.gbd_hash();
    let Some(row) = read(&manifest)?.into_iter().find(|row| row.gbd_hash == hash) else {
        return Ok(None);
    };
    let damaged = || Error::Invalid(format!("{}: an optimum is no number", manifest.display()));
    let optimum = row.optimum.map(|text| decimal(text.trim()).ok_or_else(damaged)).transpose()?;
    Ok(Some(Known { answer: row.status, optimum: optimum.map(Exact) }))
}
