//! The pseudo-Boolean competition's format. It minimises, so the objective is the negated value.

use std::io::{self, Write};

use super::Notes;
use super::linear::{Linear, Relation, Terms};

/// The format fixes the form of this line, and wants it first.
pub(crate) fn write_size(linear: &Linear, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "* #variable= {} #constraint= {}", linear.variables, linear.rows.len())
}

pub(crate) fn write(linear: &Linear, notes: &Notes, out: &mut dyn Write) -> io::Result<()> {
    if let Some(objective) = &linear.objective {
        write!(out, "min: ")?;
        write_terms(objective, -1, out)?;
        writeln!(out, ";")?;
    }
    for (index, row) in linear.rows.iter().enumerate() {
        let (sign, relation) = match row.relation {
            Relation::AtMost => (-1, ">="),
            Relation::Exactly => (1, "="),
            Relation::AtLeast => (1, ">="),
        };
        notes.write(index, "*", out)?;
        write_terms(&row.terms, sign, out)?;
        writeln!(out, "{relation} {} ;", sign * row.bound)?;
    }
    Ok(())
}

fn write_terms(terms: &Terms, sign: i64, out: &mut dyn Write) -> io::Result<()> {
    terms
        .iter()
        .try_for_each(|(factor, variable)| write!(out, "{:+} x{} ", sign * factor, variable + 1))
}
