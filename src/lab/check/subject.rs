//! A solver under test. It runs in a process of its own, so that nothing it does ends the test.

use super::{Probe, proof};
use crate::engine::{Engine, Settings, Shortcut, Via};

use crate::run::solve_within;
use crate::sat::backend::Outside;
use crate::support::{Error, Limits, Result, Watch, child, named_enum};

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

/// A solver under test.
///
/// ```no_run
/// use polycover::Limits;
/// use polycover::check::{Outcome, Probe, Subject};
///
/// let probe = Probe::random(1, 1000, false, &Ok, &Limits::default())?;
/// let cadical = Subject::new(vec!["cadical".into(), "{}".into(), "{proof}".into()]);
/// assert_eq!(cadical.test(&probe, &Limits::default())?, Outcome::Right);
/// # Ok::<(), polycover::Error>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Subject {
    /// The program and its arguments, as in [`Settings::solver`].
    pub command: Vec<String>,
    /// What it reads. With DIMACS it gets a probe's formula, and else optimises its problem.
    pub via: Via,
    /// Whether each "unsatisfiable" needs a DRAT proof.
    pub proves: bool,
}

impl Subject {
    /// A DIMACS solver, which owes proofs if `command` has `{proof}`.
    pub fn new(command: Vec<String>) -> Self {
        let proves = command.iter().any(|word| word.contains("{proof}"));
        Self { command, via: Via::Dimacs, proves }
    }

    /// Runs it once. A program that cannot be started is an error, and so is a cancellation.
    pub fn test(&self, probe: &Probe, limits: &Limits) -> Result<Outcome> {
        let (watch, untimed) = (limits.start(), limits.without_time().start());
        let outcome = match self.via {
            Via::Dimacs => self.decide(probe, &watch, &untimed),
            _ => self.optimise(probe, &watch),
        };
        // Ctrl-C may have reached the program too, and that is no fault of its own.
        untimed.check()?;
        match outcome {
            Err(Error::Stopped) if watch.time_left().is_some_and(|left| left.is_zero()) => {
                Ok(Outcome::Wrong(Fault::Hang, super::program::OVERRUN.into()))
            }
            Err(Error::Stopped) => Ok(Outcome::Unknown),
            Err(Error::Outside(seen)) => Ok(Outcome::Wrong(Fault::Crash, seen)),
            other => other,
        }
    }

    fn decide(&self, probe: &Probe, watch: &Watch, untimed: &Watch) -> Result<Outcome> {
        let folder = child::scratch_folder()?;
        let proof = self.proves.then(|| folder.path().join("proof.drat"));
        let wrong_status = |said: &str| {
            let seen = format!("it says {said}, but the formula is {}", probe.status());
            Outcome::Wrong(Fault::WrongStatus, seen)
        };
        let unbacked = |seen| match probe.is_satisfiable {
            true => Outcome::Wrong(Fault::FalseModel, seen),
            false => wrong_status("satisfiable"),
        };
        Ok(match Outside::new(&self.command, watch).run(&probe.formula, &[], proof.as_deref()) {
            Ok(Some(_)) if probe.is_satisfiable => Outcome::Right,
            Ok(Some(_)) => return Err(probe.doubt("a model")),
            Ok(None) if probe.is_satisfiable => wrong_status("unsatisfiable"),
            Ok(None) => match proof.map(|path| proof::check(&probe.formula, &path, untimed)) {
                Some(Err(Error::Rejected(seen))) => Outcome::Wrong(Fault::BadProof, seen),
                Some(Err(error)) => return Err(error),
                _ => Outcome::Right,
            },
            Err(Error::Rejected(seen)) => unbacked(seen),
            Err(Error::Outside(seen)) if seen.contains("but holds no model") => unbacked(seen),
            Err(error) => return Err(error),
        })
    }

    /// The settings under which it optimises: nothing is solved for it beforehand.
    pub fn settings(&self, probe: &Probe) -> Settings {
        let bare = |settings: Settings, &step| settings.with(step, false);
        let mut settings = Shortcut::ALL.iter().fold(Settings::default().unchecked(), bare);
        (settings.solver, settings.via) = (Some(self.command.clone()), self.via);
        settings.shuffle = probe.settings.shuffle;
        settings.with_engine(Engine::Sat)
    }

    fn optimise(&self, probe: &Probe, watch: &Watch) -> Result<Outcome> {
        let solution = match solve_within(&probe.problem, &self.settings(probe), watch) {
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
