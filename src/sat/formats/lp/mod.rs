//! The CPLEX LP format.

mod read;
mod words;

pub(super) use read::read;

use std::io::{self, Write};

use super::linear::Linear;
use super::{Notes, Target};

/// Some readers limit the length of a line.
const TERMS_PER_LINE: usize = 10;
/// The format wants an objective even where any solution will do.
const NO_OBJECTIVE: &[(i64, u32)] = &[(0, 0)];

pub(super) fn write(linear: &Linear, notes: &Notes, out: &mut dyn Write) -> io::Result<()> {
    write!(out, "Maximize\n value:")?;
    write_terms(linear.objective.as_deref().unwrap_or(NO_OBJECTIVE), out)?;
    writeln!(out, "\nSubject To")?;
    for (index, row) in linear.rows.iter().enumerate() {
        notes.write(index, Target::Lp, out)?;
        write!(out, " row{}:", index + 1)?;
        write_terms(&row.terms, out)?;
        writeln!(out, " {} {}", row.relation.symbol(), row.bound)?;
    }
    write!(out, "Binary")?;
    for variable in 0..linear.variables {
        let gap = if variable % TERMS_PER_LINE == 0 { "\n " } else { " " };
        write!(out, "{gap}x{}", variable + 1)?;
    }
    writeln!(out, "\nEnd")
}

/// The variables in the order in which the file first names them, as GLPK numbers them.
pub(super) fn columns(linear: &Linear) -> Vec<u32> {
    let objective = linear.objective.as_deref().unwrap_or(NO_OBJECTIVE);
    let terms = objective.iter().chain(linear.rows.iter().flat_map(|row| &row.terms));
    let named = terms.map(|&(_, variable)| variable).chain(0..linear.variables as u32);
    let mut is_seen = vec![false; linear.variables];
    named.filter(|&variable| !std::mem::replace(&mut is_seen[variable as usize], true)).collect()
}

/// The variable, from 0, that has a name such as `x1`.
pub(super) fn variable(name: &str) -> Option<u32> {
    let digits = name.strip_prefix('x').filter(|digits| !digits.starts_with(['0', '+']))?;
    digits.parse::<u32>().ok()?.checked_sub(1)
}

fn write_terms(terms: &[(i64, u32)], out: &mut dyn Write) -> io::Result<()> {
    for (index, &(factor, variable)) in terms.iter().enumerate() {
        let gap = if index > 0 && index % TERMS_PER_LINE == 0 { "\n  " } else { " " };
        let sign = if factor < 0 { '-' } else { '+' };
        write!(out, "{gap}{sign} {} x{}", factor.abs(), variable + 1)?;
    }
    Ok(())
}
