//! Solvers behind one trait. Only varisat's models are taken unchecked.

mod conflicts;
mod effort;
#[cfg(feature = "native")]
mod ipasir;
#[cfg(feature = "native")]
mod outside;
mod varisat;

pub use self::varisat::Varisat;
pub(crate) use effort::Effort;
pub use effort::SolverStats;
#[cfg(feature = "native")]
pub use ipasir::SolverLibrary;
#[cfg(feature = "native")]
pub(crate) use outside::Outside;

use crate::sat::{Cnf, Lit, Shuffle};
use crate::support::{Error, Result, Watch, Work};

/// An incremental SAT solver. Clauses are only ever added, and after an error it is dropped.
///
/// Each of its models is checked against the formula. Its "unsatisfiable" is its word, and shows
/// as [`Proof::Solver`](crate::Proof::Solver).
pub trait Solver {
    /// Adds a clause for all later calls.
    fn add_clause(&mut self, clause: &[Lit]) -> Result<()>;

    /// The true literals of a model under `assumptions`, or `None` if there is no model. Variables
    /// that do not matter may be left out. A solver that gives up returns [`Error::Stopped`].
    fn solve(&mut self, assumptions: &[Lit]) -> Result<Option<Vec<Lit>>>;

    /// Says that the variables below `count` are in use, before the clauses that use them.
    fn reserve(&mut self, _count: usize) -> Result<()> {
        Ok(())
    }

    /// What its last call of [`Self::solve`] took, as far as it knows.
    fn last_call(&self) -> SolverStats {
        SolverStats::default()
    }

    /// Whether it keeps what it learns from call to call. One that does not is given a new formula
    /// for each bound.
    fn is_incremental(&self) -> bool {
        true
    }

    /// Adds every clause of a formula.
    fn add_cnf(&mut self, cnf: &Cnf) -> Result<()> {
        self.reserve(cnf.variable_count())?;
        cnf.clauses().try_for_each(|clause| self.add_clause(clause))
    }
}

/// Values of variables, in any of the forms that solvers give them.
pub trait Assignment {
    /// The variables that are true.
    fn true_variables(&self) -> Vec<usize>;
}

impl Assignment for [bool] {
    fn true_variables(&self) -> Vec<usize> {
        (0..self.len()).filter(|&variable| self[variable]).collect()
    }
}

impl Assignment for [Lit] {
    fn true_variables(&self) -> Vec<usize> {
        self.iter().filter(|lit| lit.is_positive()).map(|lit| lit.variable()).collect()
    }
}

impl<T> Assignment for Vec<T>
where
    [T]: Assignment,
{
    fn true_variables(&self) -> Vec<usize> {
        self[..].true_variables()
    }
}

/// A solver that keeps up with a growing formula.
pub(crate) struct Backend<'a> {
    solver: Box<dyn Solver + 'a>,
    /// The name of any solver but varisat.
    stranger: Option<String>,
    watch: Watch,
    /// How many clauses the solver has been given.
    loaded: usize,
    shuffle: Option<Shuffle>,
    last_call: Option<SolverStats>,
}

impl<'a> Backend<'a> {
    pub(crate) fn varisat(watch: &Watch) -> Self {
        Self { stranger: None, ..Self::stranger("", Box::new(Varisat::new(watch)), watch) }
    }

    /// varisat, which tells `pay` of its work as it goes, and stops when that fails.
    pub(crate) fn paying(pay: &'a dyn Fn(Work) -> Result<()>, watch: &Watch) -> Self {
        Self { stranger: None, ..Self::stranger("", Box::new(Varisat::paying(pay, watch)), watch) }
    }

    pub(crate) fn stranger(name: &str, solver: Box<dyn Solver + 'a>, watch: &Watch) -> Self {
        let (stranger, watch) = (Some(name.into()), watch.clone());
        Self { solver, stranger, watch, loaded: 0, shuffle: None, last_call: None }
    }

    #[cfg(feature = "native")]
    pub(crate) fn program(command: &[String], watch: &Watch) -> Result<Self> {
        Outside::find(command)?;
        let name = command.first().map_or("", String::as_str);
        Ok(Self::stranger(name, Box::new(Outside::new(command, watch)), watch))
    }

    #[cfg(not(feature = "native"))]
    pub(crate) fn program(_: &[String], _: &Watch) -> Result<Self> {
        Err(Error::Unsupported("an outside solver needs the feature `native`".into()))
    }

    pub(crate) fn shuffled(self, seed: Option<u64>) -> Self {
        Self { shuffle: seed.map(Shuffle::new), ..self }
    }

    pub(crate) fn is_varisat(&self) -> bool {
        self.stranger.is_none()
    }

    pub(crate) fn is_incremental(&self) -> bool {
        self.solver.is_incremental()
    }

    /// What the last call took, or `None` if it was stopped before it reached the solver.
    pub(crate) fn last_call(&self) -> Option<SolverStats> {
        self.last_call
    }

    /// A value for every variable, or `None` if there is no model under `assumptions`.
    pub(crate) fn solve(&mut self, cnf: &Cnf, assumptions: &[Lit]) -> Result<Option<Vec<bool>>> {
        self.last_call = None;
        self.watch.check()?;
        let (solver, watch) = (&mut *self.solver, &self.watch);
        let first = std::mem::replace(&mut self.loaded, cnf.clause_count());
        let answer = if let Some(shuffle) = &mut self.shuffle {
            load(solver, &shuffle.apply(cnf, first, watch)?, 0, watch)?;
            solver.solve(&Vec::from_iter(assumptions.iter().map(|&lit| shuffle.image(lit))))
        } else {
            load(solver, cnf, first, watch)?;
            solver.solve(assumptions)
        };
        self.last_call = Some(solver.last_call());
        let Some(lits) = answer? else { return Ok(None) };
        let mut values = vec![None; cnf.variable_count()];
        for lit in lits.into_iter().filter(|lit| lit.variable() < cnf.variable_count()) {
            values[lit.variable()] = Some(lit.is_positive());
        }
        if let Some(shuffle) = &self.shuffle {
            values = shuffle.images.iter().map(|&image| values[image as usize]).collect();
        }
        let Some(name) = &self.stranger else {
            // Variables in no clause are missing from the model.
            return Ok(Some(values.into_iter().map(|value| value == Some(true)).collect()));
        };
        checked_model(name, cnf, assumptions, &values, &self.watch).map(Some)
    }
}

/// With the tables that a solver doubles as they fill.
const BYTES_PER_VARIABLE: usize = 300;
const BYTES_PER_CLAUSE: usize = 70;

fn load(solver: &mut dyn Solver, cnf: &Cnf, first: usize, watch: &Watch) -> Result<()> {
    let (variables, clauses) = (cnf.variable_count(), cnf.clause_count());
    let bytes = (BYTES_PER_VARIABLE * variables + BYTES_PER_CLAUSE * clauses) as f64;
    let new_share = (clauses - first) as f64 / clauses.max(1) as f64;
    let _claim = watch.claim((bytes * new_share) as usize, "the solver")?;
    solver.reserve(variables)?;
    for (step, clause) in cnf.clauses_from(first).enumerate() {
        watch.check_at(step)?;
        solver.add_clause(clause)?;
    }
    Ok(())
}

fn checked_model(
    name: &str,
    cnf: &Cnf,
    units: &[Lit],
    values: &[Option<bool>],
    watch: &Watch,
) -> Result<Vec<bool>> {
    complete_model(cnf, units, values, watch)?
        .map_err(|fault| Error::Rejected(format!("`{name}` gave a false model: {fault}")))
}

fn given(values: &[Option<bool>]) -> impl Iterator<Item = Lit> {
    values.iter().enumerate().filter_map(|(variable, value)| Some(Lit::new(variable, (*value)?)))
}

/// Extends a partial model to all variables, or says why it is no model of `cnf` and `units`.
pub(crate) fn complete_model(
    cnf: &Cnf,
    units: &[Lit],
    values: &[Option<bool>],
    watch: &Watch,
) -> Result<Result<Vec<bool>, String>> {
    let clauses = || cnf.clauses().chain(units.chunks(1));
    let is_false = |lit: &Lit| values[lit.variable()] == Some(!lit.is_positive());
    if let Some(index) = clauses().position(|clause| clause.iter().all(is_false)) {
        return Ok(Err(format!("it makes clause {} false", index + 1)));
    }
    let model: Vec<bool> = values.iter().map(|value| value.unwrap_or(false)).collect();
    if clauses().all(|clause| clause.iter().any(|lit| lit.holds_in(&model))) {
        return Ok(Ok(model));
    }
    let given = Vec::from_iter(given(values).chain(units.iter().copied()));
    // Search here would turn an empty model into our own answer, so only propagation may help.
    let effort = Work(64 * (cnf.variable_count() + cnf.clause_count()) as u64 + 100_000);
    match Backend::varisat(&watch.with_budget(effort)).solve(cnf, &given) {
        Ok(Some(model)) => Ok(Ok(model)),
        Ok(None) => Ok(Err("no values of the missing variables satisfy the formula".into())),
        Err(_) => watch.check().map(|()| Err("it leaves too many variables out".into())),
    }
}
