//! A solver under test. It runs in a process of its own, so that nothing it does ends the test.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::probe::{Origin, Probe, bare};
use crate::engine::{Engine, Settings, Via};
use crate::lab::check::{Verdict, rank};
use crate::lab::compare::dimacs_solver;
use crate::run::solve_within;
use crate::sat::SolverLibrary;
use crate::sat::backend::Outside;
use crate::support::{Error, Result, Watch, named_enum};

named_enum! {
    /// A way in which a solver fails.
    Fault, "fault" {
        /// It gave the wrong status, or the wrong optimum.
        WrongStatus = "wrong-status",
        /// Its model is missing, or breaks the formula.
        FalseModel = "false-model",
        /// It failed, or printed what no solver prints.
        Crash = "crash",
        /// It ran past the time limit.
        Hang = "hang",
        /// Its proof is missing, or is no DRAT or LRAT refutation.
        BadProof = "bad-proof",
    }
}

/// What a solver made of a [`Probe`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Outcome {
    /// The right answer, and its evidence holds.
    Right,
    /// It said that it gave up.
    Unknown,
    /// A fault, and what was seen.
    Wrong(Fault, String),
}

impl Outcome {
    /// Its name in tables.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Right => "passes",
            Self::Unknown => "unknown",
            Self::Wrong(fault, _) => fault.name(),
        }
    }

    /// What it comes to.
    pub fn verdict(&self) -> Verdict {
        match self {
            Self::Right => Verdict::Agree,
            Self::Unknown => Verdict::Inconclusive,
            Self::Wrong(..) => Verdict::Disagree,
        }
    }
}

/// An outside solver, as a finding stores it.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Subject {
    /// With DIMACS it gets a probe's formula, and else optimises its problem.
    Program {
        /// Quoted as in a shell.
        command: String,
        /// What it reads.
        via: Via,
        /// Whether each "unsatisfiable" needs a proof, as it does if `command` has `{proof}`.
        proofs: bool,
    },
    /// An IPASIR library. It solves half of the clauses, then all with the units as assumptions.
    Library {
        /// Its file.
        library: PathBuf,
        /// The program that it is tested in.
        #[serde(skip)]
        polycover: PathBuf,
    },
}

impl Subject {
    /// Its name in tables.
    pub fn label(&self) -> String {
        match self {
            Self::Program { command, via: Via::Dimacs, .. } => command.clone(),
            Self::Program { command, via, .. } => format!("{via}:{command}"),
            Self::Library { library, .. } => library.display().to_string(),
        }
    }

    /// `settings` with this solver. It refuses one that is not there.
    pub fn solving(&self, mut settings: Settings) -> Result<Settings> {
        if let Self::Library { library, .. } = self {
            return Ok(settings.with_library(SolverLibrary::load(library)?));
        }
        let words = self.words()?;
        Outside::find(&words)?;
        (settings.solver, settings.via) = (Some(words), self.via());
        Ok(settings)
    }

    /// A program that is known to be no SAT solver gets its own format.
    pub(super) fn via(&self) -> Via {
        let Self::Program { via, .. } = self else { return Via::Dimacs };
        let mut settings = Settings::default();
        (settings.solver, settings.via) = (self.words().ok(), *via);
        settings.optimiser().unwrap_or(*via)
    }

    pub(super) fn proves(&self) -> bool {
        matches!(self, Self::Program { command, proofs, .. } if *proofs || command.contains("{proof}"))
    }

    pub(super) fn words(&self) -> Result<Vec<String>> {
        match self {
            Self::Program { command, .. } => match shell_words::split(command) {
                Ok(words) if words.is_empty() => Err(Error::Invalid("the command is empty".into())),
                words => words.map_err(|fault| Error::Invalid(format!("`{command}`: {fault}"))),
            },
            Self::Library { polycover, .. } => {
                Ok(dimacs_solver(polycover, Some(&self.label()), true))
            }
        }
    }

    /// The settings under which it optimises: nothing is solved for it beforehand.
    pub(super) fn settings(&self, origin: &Origin) -> Result<Settings> {
        let mut settings = bare(Settings::default().unchecked());
        // A finding holds the export, and one of JSON has no shuffle.
        settings.shuffle = origin.settings.shuffle.filter(|_| self.via() != Via::Json);
        self.solving(settings.with_engine(Engine::Sat))
    }

    pub(super) fn optimise(&self, probe: &Probe, watch: &Watch) -> Result<Outcome> {
        let Some(origin) = &probe.origin else {
            let cause = format!("a CNF file needs a solver that reads dimacs, not {}", self.via());
            return Err(Error::Unsupported(cause));
        };
        let solution = match solve_within(&origin.problem, &self.settings(origin)?, watch) {
            Err(Error::Refuted(seen)) => return Ok(Outcome::Wrong(Fault::WrongStatus, seen)),
            Err(Error::Rejected(seen)) => return Ok(Outcome::Wrong(Fault::FalseModel, seen)),
            solution => solution?,
        };
        let both = [solution.value(), origin.optimum];
        let [said, truth] = both.map(|it| it.map_or("no solution".into(), |it| it.to_string()));
        let seen = format!("its best is {said}, but the optimum is {truth}");
        match both.map(|value| rank(origin.problem.goal(), value)) {
            [said, truth] if said > truth => Err(probe.doubt("a packing")),
            _ if !solution.status.is_final() => Err(Error::Stopped),
            [said, truth] if said == truth => Ok(Outcome::Right),
            _ => Ok(Outcome::Wrong(Fault::WrongStatus, seen)),
        }
    }
}
