//! A solver under test. It runs in a process of its own, so that nothing it does ends the test.

use std::fs::File;
use std::io::BufReader;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::{Probe, Verdict};
use crate::checker::proofs::clauses::{Clauses, Lit};
use crate::checker::proofs::refutation::check_refutation;
use crate::engine::{Engine, Settings, Via};
use crate::lab::compare::dimacs_solver;
use crate::lab::trial::{NO_MODEL, Reply, Trial};
use crate::run::solve_within;
use crate::sat::backend::Outside;
use crate::sat::{Cnf, SolverLibrary};
use crate::support::child::Terms;
use crate::support::{Error, Limits, Result, Watch, named_enum};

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
        /// Its proof is missing, or is no DRAT refutation.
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
///
/// ```no_run
/// use polycover::check::{Outcome, Probe, Subject};
/// use polycover::{Limits, Via};
///
/// let probe = Probe::random(1, 1000, false, &Ok, &Limits::default())?;
/// let cadical = Subject::Program { command: "cadical".into(), via: Via::Dimacs, proofs: true };
/// assert_eq!(cadical.test(&probe, &Limits::default())?, Outcome::Right);
/// # Ok::<(), polycover::Error>(())
/// ```
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Subject {
    /// With DIMACS it gets a probe's formula, and else optimises its problem.
    Program {
        /// Quoted as in a shell.
        command: String,
        /// What it reads.
        via: Via,
        /// Whether each "unsatisfiable" needs a DRAT proof, as it does if `command` has `{proof}`.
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

    pub(super) fn via(&self) -> Via {
        if let Self::Program { via, .. } = self { *via } else { Via::Dimacs }
    }

    fn words(&self) -> Result<Vec<String>> {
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

    /// Runs it once. A program that cannot be started is an error, and so is a cancellation.
    pub fn test(&self, probe: &Probe, limits: &Limits) -> Result<Outcome> {
        let (watch, untimed) = (limits.start(), limits.without_time().start());
        let outcome = match self.via() {
            Via::Dimacs => self.decide(probe, &watch, &untimed),
            _ => self.optimise(probe, &watch),
        };
        // Ctrl-C may have reached the program too, and that is no fault of its own.
        untimed.check()?;
        match outcome {
            Err(Error::Stopped) if watch.time_left().is_some_and(|left| left.is_zero()) => {
                Ok(Outcome::Wrong(Fault::Hang, super::OVERRUN.into()))
            }
            Err(Error::Stopped) => Ok(Outcome::Unknown),
            Err(Error::Outside(seen)) => Ok(Outcome::Wrong(Fault::Crash, seen)),
            other => other,
        }
    }

    fn decide(&self, probe: &Probe, watch: &Watch, untimed: &Watch) -> Result<Outcome> {
        let trial = Trial::new(|out| probe.formula.write(out))?;
        let proves = matches!(self, Self::Program { command, proofs, .. }
            if *proofs || command.contains("{proof}"));
        let proof = proves.then(|| trial.proof());
        let (terms, stopped) = (Terms::default(), |_| watch.stopped());
        let (reply, ..) =
            trial.run(&self.words()?, &probe.formula, proof.as_deref(), terms, stopped)?;
        let wrong_status = |said: &str| {
            let seen = format!("it says {said}, but the formula is {}", probe.status());
            Outcome::Wrong(Fault::WrongStatus, seen)
        };
        let unbacked = |seen| match probe.is_satisfiable {
            true => Outcome::Wrong(Fault::FalseModel, seen),
            false => wrong_status("satisfiable"),
        };
        Ok(match reply {
            Reply::Model if probe.is_satisfiable => Outcome::Right,
            Reply::Model => return Err(probe.doubt("a model")),
            Reply::Unsatisfiable if probe.is_satisfiable => wrong_status("unsatisfiable"),
            Reply::Unsatisfiable => match proof.map(|path| refutes(&path, &probe.formula, untimed))
            {
                Some(Err(Error::Rejected(seen))) => Outcome::Wrong(Fault::BadProof, seen),
                Some(Err(error)) => return Err(error),
                _ => Outcome::Right,
            },
            Reply::FalseModel(seen) => unbacked(seen),
            Reply::NoModel => unbacked(NO_MODEL.into()),
            Reply::Crashed(seen) => Outcome::Wrong(Fault::Crash, seen),
            Reply::Unknown => return Err(Error::Stopped),
        })
    }

    /// The settings under which it optimises: nothing is solved for it beforehand.
    pub(super) fn settings(&self, probe: &Probe) -> Result<Settings> {
        let mut settings = super::probe::bare(Settings::default().unchecked());
        settings.shuffle = probe.settings.shuffle;
        self.solving(settings.with_engine(Engine::Sat))
    }

    fn optimise(&self, probe: &Probe, watch: &Watch) -> Result<Outcome> {
        let solution = match solve_within(&probe.problem, &self.settings(probe)?, watch) {
            Err(Error::Refuted(seen)) => return Ok(Outcome::Wrong(Fault::WrongStatus, seen)),
            Err(Error::Rejected(seen)) => return Ok(Outcome::Wrong(Fault::FalseModel, seen)),
            solution => solution?,
        };
        let rank = |value: Option<u64>| value.map(|value| super::rank(probe.problem.goal(), value));
        let shown = |value: Option<u64>| value.map_or("no solution".into(), |v| v.to_string());
        if rank(solution.value()) > rank(probe.optimum) {
            Err(probe.doubt("a packing"))
        } else if !solution.status.is_final() {
            Err(Error::Stopped)
        } else if rank(solution.value()) == rank(probe.optimum) {
            Ok(Outcome::Right)
        } else {
            let (said, truth) = (shown(solution.value()), shown(probe.optimum));
            let seen = format!("its best is {said}, but the optimum is {truth}");
            Ok(Outcome::Wrong(Fault::WrongStatus, seen))
        }
    }
}

/// [`Error::Rejected`] unless the file at `proof` refutes `cnf`.
fn refutes(proof: &Path, cnf: &Cnf, watch: &Watch) -> Result<()> {
    let file = File::open(proof).map_err(|_| Error::Rejected("it wrote no proof".into()))?;
    let mut clauses = Clauses::with_variables(cnf.variable_count());
    for clause in cnf.clauses() {
        clauses.add(clause.iter().map(|lit| Lit::new(lit.variable(), lit.is_positive())));
    }
    check_refutation(&clauses, BufReader::new(file), watch).map(drop)
}
