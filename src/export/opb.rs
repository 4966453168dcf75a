//! The pseudo-Boolean competition's format. It minimises, so the objective is the negated value.

use std::io::{self, Write};

use super::linear::{Linear, Relation, Terms};

/// `comments` go after the first line, whose form and place the format fixes.
pub(super) fn write(
    linear: &Linear,
    comments: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    out: &mut dyn Write,
) -> io::Result<()> {
    writeln!(out, "* #variable= {} #constraint= {}", linear.variables, linear.rows.len())?;
    comments(out)?;
    if let Some(objective) = &linear.objective {
        write!(out, "min: ")?;
        write_terms(objective, -1, out)?;
        writeln!(out, ";")?;
    }
    for row in &linear.rows {
        let (sign, relation) = match row.relation {
            Relation::AtMost => (-1, ">="),
            Relation::Exactly => (1, "="),
            Relation::AtLeast => (1, ">="),
        };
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
