//! A suite's folder. Its manifest lists only whole files, and a run's rows say `stopped` until that
//! run has ended by itself, so even a kill leaves the truth.

use std::fs;
use std::path::{Path, PathBuf};

use polycover::{Cancel, Error, Result};
use serde::{Deserialize, Serialize};

use crate::cli::draft;
use crate::cli::output::OutputFile;

const MANIFEST: &str = "manifest.csv";
const HEADER: &str = "file,status,count,variables,clauses,bytes,gbd_hash,cpu_seconds,conflicts,\
                      solver,run,command\n";

#[derive(Serialize, Deserialize)]
pub struct Row {
    pub file: String,
    pub status: String,
    pub count: Option<String>,
    pub variables: usize,
    pub clauses: usize,
    pub bytes: u64,
    pub gbd_hash: String,
    pub cpu_seconds: Option<String>,
    pub conflicts: Option<u64>,
    pub solver: Option<String>,
    pub run: String,
    pub command: String,
}

pub struct Folder {
    path: PathBuf,
    /// The rows of earlier runs whose files are still there.
    earlier: Vec<Row>,
    rows: Vec<Row>,
}

impl Folder {
    pub fn open(path: &Path) -> Result<Self> {
        let manifest = path.join(MANIFEST);
        OutputFile::check_picked(&manifest, |manifest| read(manifest).is_some())?;
        let mut earlier = read(&manifest).unwrap_or_default();
        earlier.retain(|row| path.join(&row.file).is_file());
        fs::create_dir_all(path).map_err(|error| Error::io(path, error))?;
        let mut folder = Self { path: path.into(), earlier, rows: Vec::new() };
        folder.save("stopped").map(|()| folder)
    }

    /// Writes the file of `row`, and fills in its size.
    pub fn add(&mut self, mut row: Row, text: &[u8], cancel: &Cancel) -> Result<()> {
        let path = self.path.join(&row.file);
        let file = OutputFile::open_picked(&path, draft::is_export)?;
        file.write_until(|| cancel.is_cancelled(), |out| out.write_all(text))?;
        row.bytes = fs::metadata(&path).map_err(|error| Error::io(&path, error))?.len();
        self.earlier.retain(|old| old.file != row.file);
        self.rows.push(row);
        self.save("stopped")
    }

    pub fn earlier_rows(&self) -> usize {
        self.earlier.len()
    }

    /// Writes the manifest, with `run` in the rows of this run.
    pub fn save(&mut self, run: &str) -> Result<()> {
        self.rows.iter_mut().for_each(|row| row.run = run.into());
        OutputFile::reopen(&self.path.join(MANIFEST))?.write_with(|out| {
            out.write_all(HEADER.as_bytes())?;
            let mut table = csv::WriterBuilder::new().has_headers(false).from_writer(out);
            self.earlier.iter().chain(&self.rows).try_for_each(|row| table.serialize(row))?;
            table.flush()
        })
    }
}

/// `None` for any file but a manifest of ours.
fn read(manifest: &Path) -> Option<Vec<Row>> {
    let text = fs::read_to_string(manifest).ok().filter(|text| text.starts_with(HEADER))?;
    csv::Reader::from_reader(text.as_bytes()).deserialize().collect::<Result<_, _>>().ok()
}
