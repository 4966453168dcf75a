//! What a study runs on: the cases of inputs, or formula files.

use std::ffi::OsString;
use std::path::PathBuf;

use super::{build, fingerprint};
use crate::export::Target;
use crate::lab::formula::{Formula, kind_of};
use crate::lab::outcome::Known;
use crate::lab::suite;
use crate::sat::Shuffle;
use crate::support::{Error, Limits, Result, refuse};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct File {
    pub(super) path: PathBuf,
    pub(super) format: Target,
    /// By the manifest of its suite.
    pub(super) known: Option<Known>,
}

/// One case of one input, or a formula.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Instance {
    pub(super) label: String,
    pub(super) words: Vec<OsString>,
    pub(super) case: usize,
    pub(super) fingerprint: String,
    pub(super) formula: Option<File>,
}

impl Instance {
    /// Case number `case`, counted from 1, of the input that `words` select for `solve`.
    ///
    /// Instances with one [`fingerprint`](super::fingerprint()) are the same instance, so it has
    /// to stand for the case, not for its file.
    pub fn new(
        label: impl Into<String>,
        words: Vec<OsString>,
        case: usize,
        fingerprint: impl Into<String>,
    ) -> Self {
        Self { label: label.into(), words, case, fingerprint: fingerprint.into(), formula: None }
    }

    /// An instance for each of these DIMACS, WCNF, OPB or LP files, which may be packed, or `None` if
    /// they are not formulas. A suite's manifest beside a file is the truth about it.
    pub fn formulas(files: &[PathBuf]) -> Result<Option<Vec<Self>>> {
        let Some(first) = files.iter().find(|path| kind_of(path).is_some()) else {
            return Ok(None);
        };
        let instance = |path: &PathBuf| {
            path.metadata().map_err(|error| Error::io(path, error))?;
            let (first, label) = (first.display(), path.display().to_string());
            let Some(format) = kind_of(path) else {
                refuse!("{first} is a formula and {label} is not; compare on each by itself");
            };
            if format == Target::Icnf {
                refuse!("{label} is iCNF; a comparison takes DIMACS, WCNF, OPB or LP");
            }
            let formula = Formula::read(path, format)?;
            let file = File { path: path.clone(), format, known: suite::known(path, &formula)? };
            let fingerprint = fingerprint::of_formula(&formula);
            Ok(Self { formula: Some(file), ..Self::new(label, Vec::new(), 1, fingerprint) })
        };
        files.iter().map(instance).collect::<Result<_>>().map(Some)
    }
}

impl File {
    /// The formula for one run.
    pub(super) fn pose(&self, known_as: &str, seed: Option<u64>) -> Result<Formula> {
        let formula = Formula::read(&self.path, self.format).ok();
        let formula = formula.filter(|formula| fingerprint::of_formula(formula) == known_as);
        let mut formula = formula.ok_or_else(|| build::changed(&self.path))?;
        if let Some(seed) = seed {
            let cnf = Shuffle::new(seed).apply(&formula.body.cnf, 0, &Limits::default().start())?;
            formula = Formula::of_clauses(cnf);
        }
        Ok(Formula { known: self.known.clone(), ..formula })
    }
}
