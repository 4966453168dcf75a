//! A suite's folder. Its manifest lists only whole files, and a run's rows say `stopped` until that
//! run has ended by itself, so even a kill leaves the truth. Several runs may share the folder.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::{Answer, Instance, gbd};
use crate::lab::files;
use crate::support::{Error, Result, Watch};

const MANIFEST: &str = "manifest.csv";
const HEADER: &str = "file,status,count,variables,clauses,bytes,gbd_hash,cpu_seconds,conflicts,\
                      solver,run,command";

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Row {
    file: String,
    status: Answer,
    count: Option<String>,
    variables: usize,
    clauses: usize,
    bytes: u64,
    gbd_hash: String,
    cpu_seconds: Option<String>,
    conflicts: Option<u64>,
    solver: Option<String>,
    run: String,
    command: String,
}

#[derive(Debug)]
pub(super) struct Folder {
    path: PathBuf,
    rows: Vec<Row>,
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

    /// Writes `instance` as `file`, which `command` makes again. `solver` names who measured it.
    pub(super) fn add(
        &mut self,
        instance: &Instance,
        file: &str,
        command: String,
        solver: &str,
        watch: &Watch,
    ) -> Result<PathBuf> {
        let (path, hardness) = (self.path.join(file), instance.hardness);
        files::claim(&path, "c polycover export ")?;
        // Packing a large file takes long.
        let written = files::write(&path, |out| {
            instance.text.chunks(1 << 16).try_for_each(|bytes| match watch.stopped() {
                true => Err(io::ErrorKind::TimedOut.into()),
                false => out.write_all(bytes),
            })
        });
        written.map_err(|error| if watch.stopped() { Error::Stopped } else { error })?;
        self.rows.push(Row {
            file: file.into(),
            status: instance.answer,
            count: instance.count.as_ref().map(ToString::to_string),
            variables: instance.variables,
            clauses: instance.clauses,
            bytes: fs::metadata(&path).map_err(|error| Error::io(&path, error))?.len(),
            gbd_hash: instance.gbd_hash.clone(),
            cpu_seconds: hardness.map(|it| format!("{:.3}", it.cpu.as_secs_f64())),
            conflicts: hardness.and_then(|it| it.conflicts),
            solver: hardness.map(|_| solver.into()),
            run: String::new(),
            command,
        });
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
            writeln!(out, "{HEADER}")?;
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

/// The status of a formula by the manifest beside it. Its clauses find its row, and not its name.
pub(in crate::lab) fn status_of(formula: &Path) -> Result<Option<Answer>> {
    let failed = |error| Error::io(formula, error);
    let manifest = formula.canonicalize().map_err(failed)?.with_file_name(MANIFEST);
    if !manifest.exists() || files::claim(&manifest, HEADER).is_err() {
        return Ok(None);
    }
    let hash = gbd::hash(&files::read(formula, u64::MAX)?);
    Ok(read(&manifest)?.into_iter().find(|row| row.gbd_hash == hash).map(|row| row.status))
}
