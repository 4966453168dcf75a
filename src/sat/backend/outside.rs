//! Any DIMACS solver as a backend. Its models are checked; its "unsatisfiable" is its word.

use std::cell::Cell;
use std::ffi::OsString;
use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;
use std::process::ExitStatus;

use super::{EffortReader, Solver, SolverStats, checked_model};
use crate::sat::output::{Claim, Reader};
use crate::sat::{Cnf, Lit};
use crate::support::{Error, Result, Watch, Watched, child};

/// It starts its program again for each call.
pub(crate) struct Outside {
    command: Vec<String>,
    watch: Watch,
    /// The clauses that it was given as a [`Solver`].
    cnf: Cnf,
    last_call: Cell<SolverStats>,
}

impl Outside {
    pub(crate) fn new(command: &[String], watch: &Watch) -> Self {
        Self {
            command: command.into(),
            watch: watch.clone(),
            cnf: Cnf::default(),
            last_call: Cell::default(),
        }
    }

    /// Refuses a program that is not there, which would go unnoticed while all regions are trivial.
    pub(crate) fn find(command: &[String]) -> Result<()> {
        let Some(program) = command.first() else { return Ok(()) };
        which::which(program)
            .map(drop)
            .map_err(|_| Error::Outside(format!("cannot run `{program}`: no such executable file")))
    }

    /// Solves the formula, and has the solver write its DRAT proof to `proof` if one is given.
    /// A solver that gives up is [`Error::Stopped`], even while the watch runs.
    pub(crate) fn run(
        &self,
        cnf: &Cnf,
        units: &[Lit],
        proof: Option<&Path>,
    ) -> Result<Option<Vec<bool>>> {
        let check = |values: Vec<Option<bool>>| {
            checked_model(&self.command[0], cnf, units, &values, &self.watch)
        };
        self.ask(cnf, units, proof)?.map(check).transpose()
    }

    fn ask(
        &self,
        cnf: &Cnf,
        units: &[Lit],
        proof: Option<&Path>,
    ) -> Result<Option<Vec<Option<bool>>>> {
        self.last_call.take();
        let folder = child::scratch_folder()?;
        let (formula, result) = (folder.path().join("formula.cnf"), folder.path().join("result"));
        let write = || {
            let mut out = BufWriter::new(Watched::new(File::create(&formula)?, &self.watch));
            cnf.write_dimacs(units, &mut out)?;
            out.flush()
        };
        write().or_else(|error| self.watch.check().and(Err(Error::io(&formula, error))))?;

        let unused_proof = folder.path().join("proof");
        let words = self.words(&formula, &result, proof, &unused_proof);
        let mut printed = Reader::new(cnf.variable_count());
        let mut effort = EffortReader::default();
        let ended = child::stream(&words, None, &self.watch, |bytes| {
            printed.feed(bytes);
            effort.feed(bytes);
            Ok(())
        });
        self.last_call.set(effort.stats());
        let ended = ended?;
        let name = &ended.name;
        // A solver that is interrupted leaves its result file empty.
        let mut filed = Reader::new(cnf.variable_count());
        let length = File::open(&result).and_then(|mut file| io::copy(&mut file, &mut filed));
        let output = if matches!(length, Ok(1..)) { filed } else { printed }.finish();
        let claim = output.as_ref().map(|output| output.claim);
        // The SAT competition's exit statuses, 10 and 20, must agree with what was printed.
        match (ended.status.code(), claim) {
            (code, Ok(Claim::Unknown)) if !matches!(code, Some(10 | 20 | 30)) => {}
            _ if ran_out_of_time(ended.status) => return Err(Error::Stopped),
            (Some(0), _) | (Some(10 | 20 | 30), Err(_)) => {}
            (Some(10 | 30), Ok(Claim::Satisfiable | Claim::Optimal)) => {}
            (Some(20), Ok(Claim::Unsatisfiable)) => {}
            _ => return Err(Error::Outside(ended.complaint())),
        }
        let output = output.map_err(|fault| {
            Error::Outside(format!("cannot read the output of `{name}`: {fault}"))
        })?;
        match (output.values, output.claim) {
            (Some(values), _) => Ok(Some(values)),
            (None, Claim::Unsatisfiable) => Ok(None),
            (None, _) => Err(Error::Stopped),
        }
    }

    /// Fills in `{}`, `{result}` and `{proof}`, and appends the paths that have no such place.
    fn words(
        &self,
        formula: &Path,
        result: &Path,
        proof: Option<&Path>,
        spare: &Path,
    ) -> Vec<OsString> {
        let places = [("{}", formula), ("{result}", result), ("{proof}", proof.unwrap_or(spare))];
        let fill = |word: &String| {
            let filled = places.iter().find_map(|(place, path)| {
                let (before, after) = word.split_once(place)?;
                Some([before.as_ref(), path.as_os_str(), after.as_ref()].into_iter().collect())
            });
            filled.unwrap_or_else(|| word.into())
        };
        let mut words: Vec<OsString> = self.command.iter().map(fill).collect();
        let lacks = |place: &str| !self.command.iter().any(|word| word.contains(place));
        // MiniSat and Glucose print no model unless they are given a result file.
        let stem = self.command.first().and_then(|program| Path::new(program).file_stem());
        let wants_file = stem.is_some_and(|stem| stem == "minisat" || stem == "glucose");
        words.extend(lacks("{}").then(|| formula.into()));
        words.extend((wants_file && lacks("{result}")).then(|| result.into()));
        words.extend(proof.filter(|_| !wants_file && lacks("{proof}")).map(OsString::from));
        words
    }
}

/// Whether a limit of the solver's own ended it: the program `timeout`, an alarm or `ulimit -t`.
fn ran_out_of_time(status: ExitStatus) -> bool {
    #[cfg(unix)]
    {
        use rustix::process::Signal;
        let signal = std::os::unix::process::ExitStatusExt::signal(&status);
        if [Signal::ALARM, Signal::XCPU].iter().any(|limit| signal == Some(limit.as_raw())) {
            return true;
        }
    }
    status.code() == Some(124)
}

impl Solver for Outside {
    fn last_call(&self) -> SolverStats {
        self.last_call.get()
    }

    fn is_incremental(&self) -> bool {
        false
    }

    fn reserve(&mut self, count: usize) -> Result<()> {
        self.cnf.variables = self.cnf.variables.max(count);
        Ok(())
    }

    fn add_clause(&mut self, clause: &[Lit]) -> Result<()> {
        self.cnf.add(clause.iter().copied());
        Ok(())
    }

    fn solve(&mut self, assumptions: &[Lit]) -> Result<Option<Vec<Lit>>> {
        let given = |(variable, value): (usize, Option<bool>)| Some(Lit::new(variable, value?));
        Ok(self
            .ask(&self.cnf, assumptions, None)?
            .map(|values| values.into_iter().enumerate().filter_map(given).collect()))
    }
}
