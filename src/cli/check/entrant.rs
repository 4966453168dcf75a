//! The outside solvers that the flags name. Under test, a library runs in a copy of this program,
//! where its crash or hang harms nothing.

use std::path::{Path, PathBuf};

use polycover::check::Subject;
use polycover::sat::{Cnf, Lit, Solver, SolverLibrary};
use polycover::{Error, Limits, Result, Settings, Via};
use serde::{Deserialize, Serialize};

use super::Args;
use crate::cli::decode::read_text;
use crate::cli::method::words;
use crate::cli::{Exit, output, within};

/// A solver as a finding stores it.
#[derive(Clone, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Named {
    Program { command: String, via: Via, proofs: bool },
    Library { library: PathBuf },
}

pub struct Entrant {
    pub named: Named,
    pub subject: Subject,
}

impl Args {
    /// A prefix such as `opb:` gives one command a format of its own.
    pub(super) fn solvers(&self) -> Vec<Named> {
        let program = |line: &String| {
            let own = line.split_once(':').and_then(|(via, rest)| Some((via.parse().ok()?, rest)));
            let (via, command) = own.unwrap_or((self.via.unwrap_or(Via::Dimacs), line));
            Named::Program { command: command.into(), via, proofs: self.proofs }
        };
        let libraries = self.solver_lib.iter().map(|path| Named::Library { library: path.clone() });
        self.solver.iter().map(program).chain(libraries).collect()
    }
}

impl Named {
    pub fn label(&self) -> String {
        match self {
            Self::Program { command, via: Via::Dimacs, .. } => command.clone(),
            Self::Program { command, via, .. } => format!("{via}:{command}"),
            Self::Library { library } => library.display().to_string(),
        }
    }

    pub fn flags(&self) -> [String; 2] {
        let is_library = matches!(self, Self::Library { .. });
        [if is_library { "--solver-lib" } else { "--solver" }.into(), self.label()]
    }

    /// `settings` with this solver.
    pub fn solving(&self, mut settings: Settings) -> Result<Settings> {
        match self {
            Self::Program { command, via, .. } => {
                (settings.solver, settings.via) = (Some(words("--solver", command)?), *via);
                Ok(settings)
            }
            Self::Library { library } => Ok(settings.with_library(SolverLibrary::load(library)?)),
        }
    }

    pub fn enter(self) -> Result<Entrant> {
        let subject = match &self {
            Self::Program { command, via, proofs } => {
                let mut subject = Subject::new(words("--solver", command)?);
                (subject.via, subject.proves) = (*via, subject.proves || *proofs);
                subject
            }
            Self::Library { library } => {
                // A file that is no library is the user's mistake, and not a crash.
                self.solving(Settings::default())?;
                let own = std::env::current_exe().map_err(|error| Error::io("polycover", error))?;
                let library = format!("--solver-lib={}", library.display());
                let words = [&own.to_string_lossy(), "check", &library, "--serve", "{}"];
                Subject::new(words.map(String::from).into())
            }
        };
        Ok(Entrant { named: self, subject })
    }
}

pub fn read_formula(path: &Path) -> Result<Cnf> {
    Cnf::read(read_text(Some(path))?.as_bytes()).map_err(|error| within(path.display(), error))
}

/// Answers as a DIMACS solver does, through `library`. To test its incremental side, it solves half
/// of the formula first, and gets the unit clauses as assumptions.
pub fn serve(library: &Path, formula: &Path) -> Result<Exit> {
    let cnf = read_formula(formula)?;
    let mut solver = SolverLibrary::load(library)?.open(&Limits::default().start())?;
    let (units, clauses): (Vec<&[Lit]>, Vec<_>) = cnf.clauses().partition(|lits| lits.len() == 1);
    let (first, rest) = clauses.split_at(clauses.len() / 2);
    let mut solve = |clauses: &[&[Lit]], assumptions: &[Lit]| {
        solver.reserve(cnf.variable_count())?;
        clauses.iter().try_for_each(|clause| solver.add_clause(clause))?;
        solver.solve(assumptions)
    };
    let answer =
        solve(first, &[]).and_then(|half| half.map_or(Ok(None), |_| solve(rest, &units.concat())));
    output::print(&match answer {
        Ok(Some(model)) => {
            let model = String::from_iter(model.iter().map(|lit| format!("{lit} ")));
            format!("s SATISFIABLE\nv {model}0\n")
        }
        Ok(None) => "s UNSATISFIABLE\n".into(),
        Err(Error::Stopped) => "s UNKNOWN\n".into(),
        Err(error) => return Err(error),
    })?;
    Ok(Exit::Answered)
}
