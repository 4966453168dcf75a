//! The pseudo-Boolean competition's format. It minimises, so the objective is the negated value.

use std::io::{self, Write};

use bigdecimal::BigDecimal;

use super::constraints::{Constraints, Objective, Row, Terms, cut_off, decimal};
use super::linear::{Linear, Relation};
use super::{Notes, Target};
use crate::render::escape::visible;
use crate::sat::Lit;
use crate::support::{InputError, Result};

pub(super) fn write(linear: &Linear, notes: &Notes, out: &mut dyn Write) -> io::Result<()> {
    if let Some(objective) = &linear.objective {
        write!(out, "min: ")?;
        write_terms(objective, -1, out)?;
        writeln!(out, ";")?;
    }
    for (index, row) in linear.rows.iter().enumerate() {
        let (sign, relation) = match row.relation {
            Relation::AtMost => (-1, Relation::AtLeast),
            other => (1, other),
        };
        notes.write(index, Target::Opb, out)?;
        write_terms(&row.terms, sign, out)?;
        writeln!(out, "{} {} ;", relation.symbol(), sign * row.bound)?;
    }
    Ok(())
}

fn write_terms(terms: &[(i64, u32)], sign: i64, out: &mut dyn Write) -> io::Result<()> {
    terms.iter().try_for_each(|(factor, at)| write!(out, "{:+} x{} ", sign * factor, at + 1))
}

pub(super) fn read(text: &str, found: &mut Constraints) -> Result<()> {
    let first = text.lines().find(|line| line.starts_with('*') && line.contains("#variable="));
    let stated = |key: &str| first?.split_once(key)?.1.split_whitespace().next()?.parse().ok();
    found.promise(stated("#variable="), stated("#constraint="))?;
    let mut statement = String::new();
    for (line, number) in text.lines().zip(1..).filter(|it| !it.0.trim_start().starts_with('*')) {
        for piece in line.split_inclusive(';') {
            statement.extend([piece.trim_end_matches(';'), " "]);
            if piece.ends_with(';') {
                let taken = take(statement.trim(), number, found);
                taken.map_err(|why| InputError::at_line(number, visible(&why)))?;
                statement.clear();
            }
        }
    }
    if statement.trim().is_empty() { Ok(()) } else { Err(cut_off("its last line lacks the `;`")) }
}

fn take(statement: &str, line: usize, found: &mut Constraints) -> Result<(), String> {
    if let Some((sense @ ("min" | "max"), sum)) = statement.split_once(':') {
        let terms = read_terms(sum, found)?;
        return found.set_objective(Objective { maximises: sense == "max", terms });
    }
    let ((sum, bound), relation) = [Relation::AtLeast, Relation::AtMost, Relation::Exactly]
        .into_iter()
        .find_map(|relation| Some((statement.split_once(relation.symbol())?, relation)))
        .ok_or("the constraint has no `>=`, `<=` or `=`")?;
    let (terms, bound) = (read_terms(sum, found)?, read_number(bound.trim())?);
    found.add_row(Row { terms, relation, bound, line });
    Ok(())
}

fn read_terms(sum: &str, found: &mut Constraints) -> Result<Terms, String> {
    let mut terms = Terms::new();
    for word in sum.split_whitespace() {
        let (name, sign) = word.strip_prefix('~').map_or((word, 1), |name| (name, -1));
        let variable = name.strip_prefix('x').and_then(|digits| digits.parse::<u32>().ok());
        match (variable.and_then(|it| Lit::from_dimacs(sign * i64::from(it))), terms.last_mut()) {
            (Some(lit), Some((_, product))) => product.push(found.note(lit)),
            _ => terms.push((read_number(word)?, Vec::new())),
        }
    }
    Ok(terms)
}

fn read_number(word: &str) -> Result<BigDecimal, String> {
    let why = || format!("`{word:.20}` is no whole number, nor a variable such as `x1` after one");
    decimal(word).filter(|_| !word.contains(['.', 'e', 'E'])).ok_or_else(why)
}
