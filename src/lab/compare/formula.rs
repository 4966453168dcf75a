//! Formula files as instances. Their content decides, whatever their names.

use std::io::{self, BufRead, Read, Write};
use std::path::{Path, PathBuf};

use super::{Instance, fingerprint};
use crate::lab::files::{self, read_formula};
use crate::lab::suite::{self, Answer};
use crate::lab::trial::Trial;
use crate::sat::{Cnf, Shuffle};
use crate::support::packed::Packing;
use crate::support::{Error, Limits, Result};

/// How far into a file its problem line is looked for.
const MAX_PREAMBLE: u64 = 1 << 30;
const DIMACS: &str = "DIMACS CNF";

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Formula {
    pub(super) path: PathBuf,
    /// By the manifest of its suite.
    pub(super) known: Option<Answer>,
}

impl Instance {
    /// An instance for each of these DIMACS files, which may be packed, or `None` if they are not
    /// formulas. A suite's manifest beside a file is the truth about it.
    pub fn formulas(files: &[PathBuf]) -> Result<Option<Vec<Self>>> {
        let kinds = Vec::from_iter(files.iter().map(|path| (path, kind_of(path))));
        let Some((first, _)) = kinds.iter().find(|(_, kind)| kind.is_some()) else {
            return Ok(None);
        };
        if let Some((other, kind)) = kinds.iter().find(|(_, kind)| *kind != Some(DIMACS)) {
            other.metadata().map_err(|error| Error::io(other, error))?;
            let (first, other) = (first.display(), other.display());
            return Err(Error::Invalid(match kind {
                Some(kind) => format!("{other} is {kind}; a comparison takes problems or {DIMACS}"),
                None => {
                    format!("{first} is a formula and {other} is not; compare on each by itself")
                }
            }));
        }
        let instance = |path: &PathBuf| {
            let fingerprint = fingerprint::of_formula(&read_formula(path)?);
            let formula = Some(Formula { path: path.clone(), known: suite::status_of(path)? });
            let label = path.display().to_string();
            Ok(Self { formula, ..Self::new(label, Vec::new(), 1, fingerprint) })
        };
        files.iter().map(instance).collect::<Result<_>>().map(Some)
    }
}

fn kind_of(path: &Path) -> Option<&'static str> {
    // A pipe can be read only once.
    let source = path.is_file().then(|| files::open(path))?.ok()?;
    let lines = source.take(MAX_PREAMBLE).split(b'\n').map_while(Result::ok);
    let mut lines = lines.map(|line| String::from_utf8_lossy(&line).replace('\u{feff}', ""));
    let first = lines.find(|line| line.trim_start().starts_with(|c| c != 'c')).unwrap_or_default();
    let plain = if Packing::named_by(path).is_some() { path.file_stem()?.as_ref() } else { path };
    let extension = plain.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    let is_number = |word: &str| word.parse::<i64>().is_ok();
    let name = match Vec::from_iter(first.split_whitespace())[..] {
        ["p", name @ ("cnf" | "wcnf"), count, ..] if is_number(count) => name,
        ["p", "inccnf"] => "icnf",
        ["h", lit, .., "0"] if is_number(lit) => "wcnf",
        ["*", "#variable=", count, ..] if is_number(count) => "opb",
        ["\\", "polycover", "export", ..] => "lp",
        _ => &extension,
    };
    let kinds = [("cnf", DIMACS), ("wcnf", "WCNF"), ("icnf", "iCNF"), ("opb", "OPB"), ("lp", "LP")];
    kinds.into_iter().find(|kind| kind.0 == name).map(|kind| kind.1)
}

impl Formula {
    /// A plain copy for one run, and its clauses.
    pub(super) fn pose(&self, known_as: &str, seed: Option<u64>) -> Result<(Trial, Cnf)> {
        let source = files::open(&self.path)?;
        let trial = Trial::new(|out| copy_text(source, out))?;
        let cnf = read_formula(&trial.formula()).ok();
        let Some(cnf) = cnf.filter(|cnf| fingerprint::of_formula(cnf) == known_as) else {
            return Err(super::build::changed(&self.path));
        };
        let Some(seed) = seed else { return Ok((trial, cnf)) };
        drop(trial);
        let cnf = Shuffle::new(seed).apply(&cnf, 0, &Limits::default().start())?;
        Ok((Trial::new(|out| cnf.write(out))?, cnf))
    }
}

/// Byte for byte, but for a byte-order mark and SATLIB's ending, which solvers refuse.
fn copy_text(source: impl BufRead, out: &mut dyn Write) -> io::Result<()> {
    for line in source.split(b'\n') {
        let line = line?;
        if line.trim_ascii() == b"%" {
            break;
        }
        out.write_all(line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&line))?;
        out.write_all(b"\n")?;
    }
    Ok(())
}
