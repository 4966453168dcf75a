//! A fixed formula, put to a DIMACS solver. It is written before the solver starts and the model
//! is checked after it ends, so a run's measures are the solver's alone.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use tempfile::TempDir;

use crate::sat::Cnf;
use crate::sat::backend::{EffortReader, SolverStats, command, complete_model};
use crate::sat::output::{Claim, Reader};
use crate::support::child::{self, Ended, Terms, Usage};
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

pub(super) struct Trial(TempDir);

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
        let trial = Self(child::scratch_folder()?);
        let write = || {
            let mut out = BufWriter::new(File::create(trial.formula())?);
            content(&mut out).and_then(|()| out.flush())
        };
        write().map_err(|error| Error::io(trial.formula(), error))?;
        Ok(trial)
    }

    pub(super) fn formula(&self) -> PathBuf {
        self.0.path().join("formula.cnf")
    }

    pub(super) fn proof(&self) -> PathBuf {
        self.0.path().join("proof.drat")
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
        if solver.is_empty() {
            return Err(Error::Invalid("the command is empty".into()));
        }
        let result = self.0.path().join("result");
        let words = command::words(solver, &self.formula(), &result, proof, &self.proof());
        let mut process = std::process::Command::new(&words[0]);
        process.args(&words[1..]);
        let [mut printed, mut filed] = [0; 2].map(|_| Reader::new(cnf.variable_count()));
        let mut effort = EffortReader::default();
        let exit = child::oversee(process, terms, must_end, |bytes| {
            printed.feed(bytes);
            effort.feed(bytes);
            Ok(())
        })?;
        await_signal(&exit);
        // A solver that is interrupted leaves its result file empty.
        let length = File::open(result).and_then(|mut file| io::copy(&mut file, &mut filed));
        let reply = judge(cnf, if matches!(length, Ok(1..)) { filed } else { printed }, &exit)?;
        Ok((reply, effort.stats(), exit))
    }
}

/// The SAT competition's exit statuses, 10 and 20, must agree with what was printed.
fn judge(cnf: &Cnf, reader: Reader, exit: &Ended) -> Result<Reply> {
    let owes_a_model = reader.owes_a_model();
    let output = reader.finish().map(|output| (output.claim, output.values));
    Ok(match (exit.status.code(), output) {
        _ if exit.ended_by_us || command::ran_out_of_time(exit.status) => Reply::Unknown,
        (Some(code), _) if NOT_STARTED.contains(&code) => {
            return Err(Error::io("cannot run the solver", io::Error::other(exit.complaint())));
        }
        (Some(0 | 10 | 30), Err(_)) if owes_a_model => Reply::NoModel,
        (Some(0 | 10 | 20 | 30), Err(fault)) => {
            Reply::Crashed(format!("cannot read the output of `{}`: {fault}", exit.name))
        }
        (Some(0 | 10 | 30), Ok((_, Some(values)))) => {
            let model = complete_model(cnf, &[], &values, &Limits::default().start())?;
            let blame = |why| format!("`{}` gave a false model: {why}", exit.name);
            model.map_or_else(|why| Reply::FalseModel(blame(why)), |_| Reply::Model)
        }
        (Some(0 | 20), Ok((Claim::Unsatisfiable, _))) => Reply::Unsatisfiable,
        (Some(0), _) | (Some(..10 | 11..20 | 21..30 | 31..), Ok((Claim::Unknown, _))) => {
            Reply::Unknown
        }
        _ => Reply::Crashed(exit.complaint()),
    })
}
