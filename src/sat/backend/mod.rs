//! What the SAT engine needs from a solver.

mod outside;
mod varisat;

pub(crate) use self::varisat::Varisat;
pub(crate) use outside::Outside;

use crate::engine::{Proof, Settings};
use crate::sat::{Cnf, Lit};
use crate::support::{Result, Watch};

pub(crate) trait Backend {
    /// A value for every variable, or `None` if there is no model under `assumptions`.
    ///
    /// Between calls `cnf` may only grow. After an error the backend must be dropped.
    fn solve(&mut self, cnf: &Cnf, assumptions: &[Lit]) -> Result<Option<Vec<bool>>>;

    /// What a `None` rests on.
    fn proof(&self) -> Proof;
}

/// The solver that `settings` name. `effort` limits varisat, in bytes of its proof.
pub(crate) fn open<'a>(
    settings: &'a Settings,
    effort: Option<u64>,
    watch: &'a Watch,
) -> Box<dyn Backend + 'a> {
    match &settings.solver {
        Some(command) => Box::new(Outside::new(command, watch)),
        None => Box::new(Varisat::new(watch, effort)),
    }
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
    let given = values.iter().enumerate().filter_map(|(at, value)| Some(Lit::new(at, (*value)?)));
    let given: Vec<Lit> = given.chain(units.iter().copied()).collect();
    // Search here would turn an empty model into our own answer, so only propagation may help.
    let effort = 64 * (cnf.variable_count() + cnf.clause_count()) as u64 + 100_000;
    match Varisat::new(watch, Some(effort)).solve(cnf, &given) {
        Ok(Some(model)) => Ok(Ok(model)),
        Ok(None) => Ok(Err("no values of the missing variables satisfy the formula".into())),
        Err(_) => watch.check().map(|()| Err("it leaves too many variables out".into())),
    }
}
