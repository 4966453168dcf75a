//! `polycover dimacs-solver`, which makes varisat or a library a program like any other solver, so
//! that `compare` measures them alike.

use std::path::PathBuf;

use polycover::sat::{Solver, Varisat};
use polycover::{Limits, Result};

use super::formulas;
use crate::cli::{Exit, output};

/// Solve a DIMACS formula, and answer as in the SAT competition
#[derive(clap::Args)]
pub struct Args {
    /// The formula
    file: PathBuf,
}

pub fn run(args: &Args) -> Result<Exit> {
    let mut solver = Varisat::new(&Limits::default().start());
    solver.add_cnf(&formulas::read(&args.file)?)?;
    output::print(&match solver.solve(&[])? {
        Some(model) => {
            let lits: String = model.iter().map(|lit| format!("{lit} ")).collect();
            format!("s SATISFIABLE\nv {lits}0\n")
        }
        None => "s UNSATISFIABLE\n".into(),
    })?;
    Ok(Exit::Answered)
}
