//! Any DIMACS solver as a backend. Its models are checked; its "unsatisfiable" is its word.

use std::cell::Cell;

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use super::command::{ran_out_of_time, words};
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
        let absent = || io::Error::new(io::ErrorKind::NotFound, "no such executable file");
        which::which(program)
            .map(drop)
            .map_err(|_| Error::io(format!("cannot run `{program}`"), absent()))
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
        let words = words(&self.command, &formula, &result, proof, &unused_proof);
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
