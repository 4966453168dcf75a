//! What a solver's answer to a formula shows by itself, and what it comes to beside the status.
//!
//! The status of a formula from a file is settled by a model, by a checked proof, or by varisat.
//! Failing all three, two solvers that say "unsatisfiable" bear each other out.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::time::{Duration, Instant};

use itertools::Itertools;

use super::probe::status_name;
use super::{Fault, Outcome, Probe, Subject};
use crate::checker::proofs::clauses::{Clauses, Lit};
use crate::checker::proofs::lrat::{check_lrat, is_lrat};
use crate::checker::proofs::refutation::check_refutation;
use crate::engine::Via;
use crate::lab::check::OVERRUN;
use crate::lab::outcome::Status;
use crate::sat::Cnf;
use crate::support::child::{self, Terms};
use crate::support::{Error, Limits, Result, Watch};

/// Without a time limit, varisat gets this long and ten times what the solvers took.
const LEAST_PATIENCE: Duration = Duration::from_secs(10);
/// A formula from a file may just be hard. A solver hangs only if varisat is this much quicker.
const HANG_FACTOR: u32 = 10;

struct Evidence {
    /// Whether it says that the formula is satisfiable, if it says either.
    claim: Option<bool>,
    /// Whether a model or a proof backs that.
    is_shown: bool,
    /// What it comes to if the claim is true.
    outcome: Outcome,
}

impl Probe {
    /// Runs each of `solvers` once, and settles the status if that is open and can be done. A
    /// program that cannot be started is an error, and so is a cancellation.
    ///
    /// ```no_run
    /// use polycover::check::{Outcome, Probe, Subject};
    /// use polycover::{Limits, Via};
    ///
    /// let mut probe = Probe::random(1, 1, 1000, &Ok, &Limits::default())?;
    /// let cadical = Subject::Program { command: "cadical".into(), via: Via::Dimacs, proofs: true };
    /// assert_eq!(probe.put_to(&[cadical], &Limits::default())?[0].0, Outcome::Right);
    /// # Ok::<(), polycover::Error>(())
    /// ```
    pub fn put_to(
        &mut self,
        solvers: &[Subject],
        limits: &Limits,
    ) -> Result<Vec<(Outcome, Duration)>> {
        let timed = |solver| {
            let started = Instant::now();
            Ok((self.ask(solver, limits)?, started.elapsed()))
        };
        let mut all = solvers.iter().map(timed).collect::<Result<Vec<_>>>()?;
        if self.is_satisfiable.is_none() {
            self.settle(&mut all, limits)?;
        }
        all.into_iter().map(|(evidence, time)| Ok((self.judge(evidence)?, time))).collect()
    }

    fn ask(&self, solver: &Subject, limits: &Limits) -> Result<Evidence> {
        let (watch, untimed) = (limits.start(), limits.without_time().start());
        let plain = |outcome| Evidence { claim: None, is_shown: false, outcome };
        let evidence = match solver.via() {
            Via::Dimacs => self.decide(solver, &watch, &untimed),
            _ => solver.optimise(self, &watch).map(plain),
        };
        // Ctrl-C may have reached the program too, and that is no fault of its own.
        untimed.check()?;
        Ok(plain(match evidence {
            Err(Error::Stopped) if watch.time_left().is_some_and(|left| left.is_zero()) => {
                Outcome::Wrong(Fault::Hang, OVERRUN.into())
            }
            Err(Error::Stopped) => Outcome::Unknown,
            Err(Error::Outside(seen)) => Outcome::Wrong(Fault::Crash, seen),
            other => return other,
        }))
    }

    fn decide(&self, solver: &Subject, watch: &Watch, untimed: &Watch) -> Result<Evidence> {
        let (folder, words) = (child::scratch_folder()?, solver.words()?);
        let proof = solver.proves().then(|| folder.path().join("proof.drat"));
        let (allowance, terms, stopped) = (<_>::default(), Terms::default(), |_| watch.stopped());
        let (run, _) = self.formula.put(&words, proof.as_deref(), allowance, terms, stopped)?;
        let proof = proof.filter(|_| self.is_satisfiable != Some(true));
        let (claim, is_shown, outcome) = match (run.status, run.failure) {
            (Status::Satisfiable, _) => (true, true, Outcome::Right),
            (Status::Unsatisfiable, _) => match proof.map(|it| refutes(&it, self.cnf(), untimed)) {
                Some(Err(Error::Rejected(it))) => {
                    (false, false, Outcome::Wrong(Fault::BadProof, it))
                }
                checked => (false, checked.transpose()?.is_some(), Outcome::Right),
            },
            (Status::Crashed, Some(seen)) if !run.owes_a_model => return Err(Error::Outside(seen)),
            (_, Some(seen)) => (true, false, Outcome::Wrong(Fault::FalseModel, seen)),
            _ => return Err(Error::Stopped),
        };
        Ok(Evidence { claim: Some(claim), is_shown, outcome })
    }

    fn settle(&mut self, all: &mut [(Evidence, Duration)], limits: &Limits) -> Result<()> {
        let shown = all.iter().find(|it| it.0.is_shown).and_then(|it| it.0.claim);
        let words = all.iter().filter(|it| it.0.outcome == Outcome::Right).count();
        let (started, took) = (Instant::now(), all.iter().map(|it| it.1).sum::<Duration>());
        let time = limits.time_limit().unwrap_or(LEAST_PATIENCE + 10 * took);
        let outcomes = all.iter_mut().map(|it| &mut it.0.outcome);
        let late = outcomes.filter(|it| matches!(it, Outcome::Wrong(Fault::Hang, _))).collect_vec();
        let ask_varisat = || self.with_formula(self.formula.clone(), &limits.clone().time(time));
        let own = match (shown.is_none() || !late.is_empty()).then(ask_varisat) {
            None | Some(Err(Error::Stopped | Error::TooLarge(_))) => None,
            Some(own) => own?.is_satisfiable,
        };
        limits.without_time().start().check()?;
        if own.is_none() || HANG_FACTOR * started.elapsed() > time {
            late.into_iter().for_each(|outcome| *outcome = Outcome::Unknown);
        }
        self.is_satisfiable = shown.or(own).or((words > 1).then_some(false));
        Ok(())
    }

    fn judge(&self, Evidence { claim, is_shown, outcome }: Evidence) -> Result<Outcome> {
        let (said, truth) = (status_name(claim), self.status());
        let denial = format!("it says {said}, but the formula is {truth}");
        Ok(match (claim, self.is_satisfiable) {
            (Some(_), None) if outcome == Outcome::Right => Outcome::Unknown,
            (None, _) | (_, None) => outcome,
            (claim, truth) if claim == truth => outcome,
            _ if is_shown => return Err(self.doubt("a model or a proof")),
            _ => Outcome::Wrong(Fault::WrongStatus, denial),
        })
    }
}

/// [`Error::Rejected`] unless the DRAT or LRAT file at `path` refutes `cnf`.
fn refutes(path: &Path, cnf: &Cnf, watch: &Watch) -> Result<()> {
    let file = File::open(path).map_err(|_| Error::Rejected("it wrote no proof".into()))?;
    let mut proof = BufReader::with_capacity(1 << 16, file);
    if is_lrat(proof.fill_buf().map_err(|error| Error::io(path, error))?) {
        let number = |lit: &crate::sat::Lit| {
            (lit.variable() as i64 + 1) * if lit.is_positive() { 1 } else { -1 }
        };
        return check_lrat(cnf.clauses().map(|it| it.iter().map(number).collect()), proof, watch);
    }
    let mut clauses = Clauses::with_variables(cnf.variable_count());
    for clause in cnf.clauses() {
        clauses.add(clause.iter().map(|lit| Lit::new(lit.variable(), lit.is_positive())));
    }
    check_refutation(&clauses, proof, watch).map(drop)
}
