//! `polycover dimacs-solver`, which makes varisat or a library a program like any other solver, so
//! that `compare` measures them alike.

use std::path::{Path, PathBuf};

use polycover::sat::{Solver, SolverLibrary, Varisat};
use polycover::{Limits, Result};

use super::formulas;
use crate::cli::{Exit, output};

/// Solve a DIMACS formula, and answer as in the SAT competition
#[derive(clap::Args)]
pub struct Args {
    /// The formula; without one, the library's signature is printed
    #[arg(required_unless_present = "solver_lib")]
    file: Option<PathBuf>,
    /// An IPASIR library to use in place of varisat
    #[arg(long, value_name = "FILE")]
    solver_lib: Option<PathBuf>,
}

pub fn run(args: &Args) -> Result<Exit> {
    let library = args.solver_lib.as_ref().map(SolverLibrary::load).transpose()?;
    let watch = Limits::default().start();
    output::print(&match (&args.file, library) {
        (Some(file), Some(library)) => answer(library.open(&watch)?, file)?,
        (Some(file), None) => answer(Varisat::new(&watch), file)?,
        (None, library) => library.iter().map(|one| format!("{}\n", one.signature())).collect(),
    })?;
    Ok(Exit::Answered)
}

fn answer(mut solver: impl Solver, file: &Path) -> Result<String> {
    solver.add_cnf(&formulas::read(file)?)?;
    let model = solver.solve(&[])?;
    let conflicts = solver.last_call().conflicts.map(|count| format!("c conflicts: {count}\n"));
    let verdict = model.map_or("s UNSATISFIABLE\n".into(), |model| {
        let lits: String = model.iter().map(|lit| format!("{lit} ")).collect();
        format!("s SATISFIABLE\nv {lits}0\n")
    });
    Ok(conflicts.unwrap_or_default() + &verdict)
}
