//! Any DIMACS solver as a backend. Its models are checked; its "unsatisfiable" is its word.

use std::io;
use std::path::Path;

use super::{Solver, SolverStats, checked_model, given};
use crate::sat::formats::program::{Call, Posed, Ran};
use crate::sat::formats::{Shape, Target};
use crate::sat::output::{Claim, Output, Values};
use crate::sat::{Cnf, Lit};
use crate::support::{Error, Result, Watch};

/// It starts its program again for each call.
pub(crate) struct Outside {
    command: Vec<String>,
    watch: Watch,
    /// The clauses that it was given as a [`Solver`].
    cnf: Cnf,
    last_call: SolverStats,
}

impl Outside {
    pub(crate) fn new(command: &[String], watch: &Watch) -> Self {
        let (cnf, last_call) = Default::default();
        Self { command: command.into(), watch: watch.clone(), cnf, last_call }
    }

    /// Refuses a program that is not there, which would go unnoticed while all regions are trivial.
    pub(crate) fn find(command: &[String]) -> Result<()> {
        let Some(program) = command.first().filter(|it| which::which(it).is_err()) else {
            return Ok(());
        };
        let absent = io::Error::new(io::ErrorKind::NotFound, "no such executable file");
        Err(Error::io(format!("cannot run `{program}`"), absent))
    }

    /// A model, or `None` with the solver's DRAT proof in `proof`.
    pub(crate) fn refute(&self, cnf: &Cnf, proof: &Path) -> Result<Option<Vec<bool>>> {
        let values = answer(self.ask(cnf, &[], Some(proof))?)?;
        values.map(|it| checked_model(&self.command[0], cnf, &[], &it, &self.watch)).transpose()
    }

    fn ask(&self, cnf: &Cnf, units: &[Lit], proof: Option<&Path>) -> Result<Ran> {
        let posed = &Posed::new(Target::Dimacs, |out| cnf.write_dimacs(units, out), &self.watch)?;
        let shape = Shape { variables: cnf.variable_count(), ..Shape::default() };
        Call { command: &self.command, posed, shape, proof }.within(&self.watch)
    }
}

/// A solver that gives up is [`Error::Stopped`], even while the watch runs.
fn answer(ran: Ran) -> Result<Option<Values>> {
    let Output { values, claim, .. } = ran.said?;
    (values.is_some() || claim == Claim::Unsatisfiable).then_some(values).ok_or(Error::Stopped)
}

impl Solver for Outside {
    fn last_call(&self) -> SolverStats {
        self.last_call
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
        self.last_call = SolverStats::default();
        let ran = self.ask(&self.cnf, assumptions, None)?;
        self.last_call = ran.effort.stats;
        Ok(answer(ran)?.map(|values| given(&values).collect()))
    }
}
