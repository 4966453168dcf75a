//! `polycover dimacs-solver`, which makes varisat or a library a program like any other solver, so
//! that `compare` measures them alike, and a crash or a hang ends no `check`.

use std::path::{Path, PathBuf};

use polycover::compare::read_formula;
use polycover::sat::{Lit, Solver, Varisat};
use polycover::{Error, Limits, Result};

use crate::cli::{Exit, output, stdout};

/// Solve a DIMACS formula, and answer as in the SAT competition
#[derive(clap::Args)]
pub struct Args {
    /// The formula; without one, the library's signature is printed
    #[arg(required_unless_present = "solver_lib")]
    file: Option<PathBuf>,
    /// An IPASIR library to use in place of varisat
    #[arg(long, value_name = "FILE")]
    solver_lib: Option<PathBuf>,
    /// Solve half of the clauses first, then all with the unit clauses as assumptions
    #[arg(long)]
    in_halves: bool,
}

pub fn run(args: &Args) -> Result<Exit> {
    let library = args.solver_lib.as_ref().map(stdout::load_library).transpose()?;
    let watch = Limits::default().start();
    output::print(&match (&args.file, library) {
        (Some(file), Some(library)) => answer(library.open(&watch)?, file, args.in_halves)?,
        (Some(file), None) => answer(Varisat::new(&watch), file, args.in_halves)?,
        (None, library) => library.iter().map(|one| format!("{}\n", one.signature())).collect(),
    })?;
    Ok(Exit::Answered)
}

fn answer(mut solver: impl Solver, file: &Path, in_halves: bool) -> Result<String> {
    let cnf = read_formula(file)?;
    let (units, clauses): (Vec<&[Lit]>, Vec<_>) =
        cnf.clauses().partition(|lits| in_halves && lits.len() == 1);
    let mut solve = |clauses: &[&[Lit]], assumptions: &[Lit]| {
        solver.reserve(cnf.variable_count())?;
        clauses.iter().try_for_each(|clause| solver.add_clause(clause))?;
        solver.solve(assumptions)
    };
    let (first, rest) = clauses.split_at(clauses.len() / if in_halves { 2 } else { 1 });
    let model = match solve(first, &[]) {
        Ok(Some(_)) if in_halves => solve(rest, &units.concat()),
        whole => whole,
    };
    let model = match model {
        Err(Error::Stopped) => return Ok("s UNKNOWN\n".into()),
        model => model?,
    };
    let conflicts = solver.last_call().conflicts.map(|count| format!("c conflicts: {count}\n"));
    let verdict = model.map_or("s UNSATISFIABLE\n".into(), |model| {
        let lits: String = model.iter().map(|lit| format!("{lit} ")).collect();
        format!("s SATISFIABLE\nv {lits}0\n")
    });
    Ok(conflicts.unwrap_or_default() + &verdict)
}
