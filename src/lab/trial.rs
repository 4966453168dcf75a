//! A fixed formula, put to a DIMACS solver. It is written before the solver starts and the model
//! is checked after it ends, so a run's measures are the solver's alone.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::sat::Cnf;
use crate::sat::backend::{SolverStats, complete_model};
use crate::sat::formats::program::{Call, Posed, Ran, was_stopped};
use crate::sat::formats::tools::Allowance;
use crate::sat::formats::{Shape, Target};
use crate::sat::output::{Claim, Output};
use crate::support::child::{Ended, Terms, Usage};
use crate::support::{Error, Limits, Result};

/// A shell or a wrapper exits with these if it cannot start the real program.
pub(super) const NOT_STARTED: [i32; 2] = [126, 127];
pub(super) const NO_MODEL: &str = "it says satisfiable, but prints no model";
pub(super) const SIGNAL_LAG: Duration = Duration::from_millis(300);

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

/// Refuses a run whose solver never started.
pub(super) fn started(ran: Ran) -> Result<Ran> {
    await_signal(&ran.ended);
    match ran.ended.status.code().is_some_and(|code| NOT_STARTED.contains(&code)) {
        true => Err(Error::io("cannot run the solver", io::Error::other(ran.ended.complaint()))),
        false => Ok(ran),
    }
}

pub(super) struct Trial(Posed);

pub(super) enum Reply {
    /// It satisfies the formula.
    Model,
    /// The solver's word.
    Unsatisfiable,
    /// It gave up, or was told to end.
    Unknown,
    FalseModel(String),
    /// It says that there is one.
    NoModel,
    Crashed(String),
}

impl Trial {
    pub(super) fn new(content: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<Self> {
        Posed::new(Target::Dimacs, content, &Limits::default().start()).map(Self)
    }

    pub(super) fn proof(&self) -> PathBuf {
        self.0.beside("proof.drat")
    }

    /// Runs `solver` once on the file, which holds `cnf`. `proof` is where one is wanted.
    pub(super) fn run(
        &self,
        solver: &[String],
        cnf: &Cnf,
        proof: Option<&Path>,
        terms: Terms,
        must_end: impl Fn(Usage) -> bool,
    ) -> Result<(Reply, SolverStats, Ended)> {
        let shape = Shape { variables: cnf.variable_count(), ..Shape::default() };
        let call = Call { command: solver, posed: &self.0, shape, proof };
        let Ran { said, owes_a_model, effort, ended } =
            started(call.run(Allowance::default(), terms, must_end)?)?;
        let reply = match said {
            Ok(Output { values: Some(values), .. }) => {
                let model = complete_model(cnf, &[], &values, &Limits::default().start())?;
                model.map_or_else(|why| false_model(&ended, &why), |_| Reply::Model)
            }
            Ok(Output { claim: Claim::Unsatisfiable, .. }) => Reply::Unsatisfiable,
            // A solver under test may give up, but not die of it.
            Ok(_) if ended.status.code().is_none() && !was_stopped(&ended) => {
                Reply::Crashed(ended.complaint())
            }
            Ok(_) => Reply::Unknown,
            Err(_) if owes_a_model && matches!(ended.status.code(), Some(0 | 10 | 30)) => {
                Reply::NoModel
            }
            Err(fault) => Reply::Crashed(fault.to_string()),
        };
        Ok((reply, effort.stats, ended))
    }
}

pub(super) fn false_model(of: &Ended, why: &str) -> Reply {
    Reply::FalseModel(format!("`{}` gave a false model: {why}", of.name))
}
