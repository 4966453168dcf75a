//! A solver's run on a formula, judged as in the competitions: its model must hold, and be worth
//! what the solver last said. That is checked in exact arithmetic, after the solver has ended.

use std::io;
use std::path::Path;
use std::time::Duration;

use bigdecimal::{BigDecimal, ToPrimitive, Zero};

use super::formula::Formula;
use super::outcome::{Exact, FORMULA, Known, MAXIMISE, MINIMISE, Outcome, Stats, Status};
use crate::sat::formats::program::{Call, Posed, Ran, was_stopped};
use crate::sat::formats::tools::{Allowance, Tool};
use crate::sat::output::{Claim, Output};
use crate::support::child::{Ended, Terms, Usage};
use crate::support::{Error, Limits, Result, Watch};

pub(super) const SIGNAL_LAG: Duration = Duration::from_millis(300);
/// The share by which the objective in a solution file may be off, as it is printed rounded.
const ROUNDING: f64 = 1e-4;
const NO_MODEL: &str = "it says satisfiable, but prints no model";
const DOUBTED: &str = "its \"optimal\" or \"infeasible\" may rest on a gap or a limit; a script must \
                       let the solver's log through";

/// A batch system signals every process of a job, in any order. If that may be what ended `exit`,
/// this gives the signal time to reach this process too.
pub(super) fn await_signal(exit: &Ended) {
    #[cfg(unix)]
    let signal = std::os::unix::process::ExitStatusExt::signal(&exit.status);
    #[cfg(not(unix))]
    let signal = None;
    // A shell adds 128.
    let signal = signal.or(exit.status.code().map(|code| code.wrapping_sub(128)));
    if !exit.ended_by_us && matches!(signal, Some(1 | 2 | 15)) {
        std::thread::sleep(SIGNAL_LAG);
    }
}

/// A shell or a wrapper exits with 126 or 127 if it cannot start the real program.
pub(super) fn check_start(exit: &Ended) -> Result<()> {
    let Some(126 | 127) = exit.status.code() else { return Ok(()) };
    Err(Error::io("cannot run the solver", io::Error::other(exit.complaint())))
}

impl Formula {
    /// Runs `command` once. `proof` is where one is wanted.
    pub(super) fn put(
        &self,
        command: &[String],
        proof: Option<&Path>,
        allowance: Allowance,
        terms: Terms,
        must_end: impl Fn(Usage) -> bool,
    ) -> Result<(Outcome, Ended)> {
        let (body, watch) = (&self.body, &Limits::default().start());
        let posed = &Posed::new(body.target, |out| out.write_all(self.text.as_bytes()), watch)?;
        // An ILP solver writes its solution only if it ends by itself, which it does a little late.
        let time = allowance.time.filter(|_| !self.is_dimacs() && Tool::of(command).is_ilp());
        let late = time.map_or(Duration::ZERO, |it| it / 10 + Duration::from_secs(1));
        let must_end = |usage: Usage| {
            let [wall, cpu] = [usage.wall, usage.cpu].map(|time| time.saturating_sub(late));
            must_end(Usage { wall, cpu, ..usage })
        };
        let call = Call { command, posed, shape: body.shape(), proof };
        let Ran { said, owes_a_model, effort, ended } = call.run(allowance, terms, must_end)?;
        await_signal(&ended);
        check_start(&ended)?;
        let (told, code) = (effort.told.as_ref().map(|it| &it.0), ended.status.code());
        let failed = |status, why| Outcome::failed(status, why, Some(&ended));
        // A SAT solver may give up, but not die of it.
        let has_died = self.is_dimacs() && code.is_none() && !was_stopped(&ended);
        let outcome = match said.and_then(|output| self.judge(&output, told, watch)) {
            Ok(_) if has_died => failed(Status::Crashed, ended.complaint()),
            Err(Error::Rejected(why)) => {
                failed(Status::Rejected, format!("`{}` gave a false model: {why}", ended.name))
            }
            Err(_) if owes_a_model && self.is_dimacs() && matches!(code, Some(0 | 10 | 30)) => {
                Outcome { owes_a_model, ..failed(Status::Crashed, NO_MODEL.into()) }
            }
            Err(Error::Outside(why)) => failed(Status::Crashed, why),
            judged => judged?,
        };
        let best = effort.told.filter(|it| outcome.value.as_ref().is_some_and(|own| own.0 == it.0));
        let stats = Stats {
            seconds: Some(ended.wall.as_secs_f64()),
            solve_seconds: Some(ended.wall.as_secs_f64()),
            best_seconds: best.map(|it| it.1.as_secs_f64()),
            sat_calls: Some(1),
            variables: Some(body.variables as u64),
            clauses: Some(body.count as u64),
            conflicts: effort.stats.conflicts,
            decisions: effort.stats.decisions,
            propagations: effort.stats.propagations,
            ..Stats::default()
        };
        let goal = self.maximises().map_or(FORMULA, |up| if up { MAXIMISE } else { MINIMISE });
        Ok((Outcome { goal: Some(goal.into()), stats, ..outcome }, ended))
    }

    fn maximises(&self) -> Option<bool> {
        self.body.objective.as_ref().map(|objective| objective.maximises)
    }

    /// A false model is [`Error::Rejected`]. `told` is the value in the last `o` line.
    fn judge(&self, output: &Output, told: Option<&BigDecimal>, watch: &Watch) -> Result<Outcome> {
        let assess = |model| self.body.assess(model, output.integers.as_deref(), watch);
        // The last model of a stopped optimiser may be cut off, so a false one is passed over.
        let unsure = output.unsure.iter().filter(|_| !self.is_dimacs());
        let unsure = unsure.filter_map(|model| assess(model).ok()?.ok());
        let model = match &output.values {
            Some(model) => Some(assess(model)?.map_err(Error::Rejected)?),
            None if self.maximises() == Some(true) => unsure.max(),
            None => unsure.min(),
        };
        let (has_model, value) = (model.is_some(), model.flatten());
        if let Some(value) = value.as_ref().filter(|_| output.values.is_some()) {
            self.check_stated(value, output.objective, told)?;
        }
        // No MaxSAT cost is below 0, so such a model needs no claim.
        let is_free =
            self.body.target.has_soft_clauses() && value.as_ref().is_some_and(Zero::is_zero);
        // A doubted claim counts only where it is known to be true.
        let said = Known::new(has_model, value.map(Exact));
        let is_doubted = output.doubted.is_some() && self.known.as_ref() != Some(&said);
        let claim = if is_doubted { output.claim } else { output.doubted.unwrap_or(output.claim) };
        let status = match (has_model, self.maximises(), claim) {
            (true, None, _) => Status::Satisfiable,
            (true, ..) if is_free || claim.is_final() => Status::Optimal,
            (true, ..) => Status::Feasible,
            (_, None, Claim::Unsatisfiable) => Status::Unsatisfiable,
            (.., Claim::Unsatisfiable) => Status::Infeasible,
            _ => Status::Unknown,
        };
        let bound =
            |up| said.optimum.clone().filter(|_| status.settles() && self.maximises() == Some(up));
        Ok(Outcome {
            status,
            value: said.optimum.clone(),
            upper_bound: bound(true),
            lower_bound: bound(false),
            proof: (status.settles() && status != Status::Satisfiable).then(|| "solver".into()),
            failure: (is_doubted && !status.settles()).then(|| DOUBTED.into()),
            ..Outcome::default()
        })
    }

    /// A model's `value` must be that in its solution file, or else that in the last `o` line.
    fn check_stated(
        &self,
        value: &BigDecimal,
        filed: Option<f64>,
        told: Option<&BigDecimal>,
    ) -> Result<()> {
        let terms = self.body.objective.iter().flat_map(|objective| &objective.terms);
        let constant: BigDecimal = terms.filter(|term| term.1.is_empty()).map(|term| &term.0).sum();
        let [own, constant] = [value, &constant].map(|it| it.to_f64().unwrap_or(f64::INFINITY));
        // Files differ in the objective's sign, and in that of its constant or whether they add it.
        let readings = [0.0, 1.0, 2.0].map(|times| (own - times * constant).abs());
        let is_off =
            |filed: f64| readings.iter().all(|it| (it - filed).abs() > ROUNDING * (1.0 + filed));
        let stated = match (filed, told) {
            (Some(filed), _) if is_off(filed) => filed.to_string(),
            (None, Some(told)) if told != value => told.to_plain_string(),
            _ => return Ok(()),
        };
        let value = value.to_plain_string();
        Err(Error::Rejected(format!("it is worth {value}, and not the stated {stated}")))
    }
}
