//! A fixed formula, put to a solver. It is unpacked and shuffled before the solver starts and the
//! model is checked after it ends, so a run's measures are the solver's alone.

use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Read, Write};
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

use super::fingerprint;
use super::run::{Outcome, Stats, Status};
use crate::sat::backend::{EffortReader, complete_model};
use crate::sat::output::{Claim, Reader};
use crate::sat::{Cnf, Shuffle};
use crate::support::child::{self, Ended};
use crate::support::{Error, Limits, Result};

pub(super) type Opener = fn(&Path) -> io::Result<Box<dyn Read>>;

pub(super) struct Posed {
    folder: TempDir,
    /// As the solver sees it.
    cnf: Cnf,
    printed: Reader,
    effort: EffortReader,
}

impl Posed {
    pub(super) fn new(
        path: &Path,
        open: Opener,
        known_as: &str,
        seed: Option<u64>,
    ) -> Result<Self> {
        let folder = child::scratch_folder()?;
        let copy = folder.path().join("formula.cnf");
        let source = open(path).map_err(|error| Error::io(path, error))?;
        let failed = |error| Error::io(&copy, error);
        write(&copy, |out| copy_text(source, out)).map_err(failed)?;
        let cnf = Cnf::read(BufReader::new(File::open(&copy).map_err(failed)?)).ok();
        let Some(mut cnf) = cnf.filter(|cnf| fingerprint::of_formula(cnf) == known_as) else {
            return Err(Error::Invalid(format!(
                "{} changed during the comparison",
                path.display()
            )));
        };
        if let Some(seed) = seed {
            cnf = Shuffle::new(seed).apply(&cnf, 0, &Limits::default().start())?;
            write(&copy, |out| cnf.write(out)).map_err(failed)?;
        }
        Ok(Self {
            folder,
            printed: Reader::new(cnf.variable_count()),
            effort: EffortReader::default(),
            cnf,
        })
    }

    pub(super) fn path(&self) -> PathBuf {
        self.folder.path().join("formula.cnf")
    }

    pub(super) fn command(&self, words: &[String]) -> Command {
        let [result, proof] = ["result", "proof"].map(|name| self.folder.path().join(name));
        let words = crate::sat::backend::command::words(words, &self.path(), &result, None, &proof);
        let mut command = Command::new(&words[0]);
        command.args(&words[1..]);
        command
    }

    pub(super) fn hear(&mut self, bytes: &[u8]) {
        self.printed.feed(bytes);
        self.effort.feed(bytes);
    }

    pub(super) fn judge(self, exit: &Ended) -> Result<Outcome> {
        let Self { folder, cnf, printed, effort } = self;
        let effort = effort.stats();
        let mut filed = Reader::new(cnf.variable_count());
        let result = File::open(folder.path().join("result"));
        let has_file = result
            .and_then(|mut file| io::copy(&mut file, &mut filed))
            .is_ok_and(|length| length > 0);
        let output = if has_file { filed } else { printed }.finish();
        let fail = |status, why: String| Outcome {
            stderr: Some(String::from_utf8_lossy(&exit.errors).trim().into()),
            ..Outcome::failed(status, why)
        };
        let outcome = match (exit.status.code(), output) {
            _ if exit.ended_by_us => Outcome::bare(Status::Unknown),
            // The status of the program `timeout`.
            (Some(124), _) => Outcome::bare(Status::Unknown),
            (Some(0 | 10 | 20 | 30), Err(why)) => {
                fail(Status::Crashed, format!("unreadable output: {why}"))
            }
            (code, Ok(output)) => match (code, output.values, output.claim) {
                (Some(0 | 10 | 30), Some(values), _) => {
                    match complete_model(&cnf, &[], &values, &Limits::default().start())? {
                        Ok(_) => Outcome::bare(Status::Satisfiable),
                        Err(why) => fail(Status::Rejected, format!("it gave a false model: {why}")),
                    }
                }
                (Some(0 | 20), None, Claim::Unsatisfiable) => {
                    Outcome { proof: Some("solver".into()), ..Outcome::bare(Status::Unsatisfiable) }
                }
                (Some(0), ..) | (Some(..10 | 11..20 | 21..), _, Claim::Unknown) => {
                    Outcome::bare(Status::Unknown)
                }
                _ => fail(Status::Crashed, exit.status.to_string()),
            },
            _ => fail(Status::Crashed, exit.status.to_string()),
        };
        let seconds = Some(exit.wall.as_secs_f64());
        let stats = Stats {
            seconds,
            solve_seconds: seconds,
            sat_calls: Some(1),
            variables: Some(cnf.variable_count() as u64),
            clauses: Some(cnf.clause_count() as u64),
            conflicts: effort.conflicts,
            decisions: effort.decisions,
            propagations: effort.propagations,
            ..Stats::default()
        };
        Ok(Outcome { stats, ..outcome })
    }
}

fn write(path: &Path, content: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let mut out = BufWriter::new(File::create(path)?);
    content(&mut out)?;
    out.flush()
}

/// Byte for byte, but for a byte-order mark and SATLIB's ending, which solvers refuse.
fn copy_text(source: impl Read, out: &mut dyn Write) -> io::Result<()> {
    for line in BufReader::new(source).split(b'\n') {
        let line = line?;
        if line.trim_ascii() == b"%" {
            break;
        }
        out.write_all(line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&line))?;
        out.write_all(b"\n")?;
    }
    Ok(())
}
