//! The pseudo-Boolean competition's format. It minimises, so the objective is the negated value.

use std::io::{self, Write};

use super::constraints::{Constraints, Row, cut_off};
use super::format::{Asks, Body, Content, Format};
use super::header::Header;
use super::linear::{Linear, Relation, Terms};
use crate::render::escape::visible;
use crate::sat::Lit;
use crate::support::{InputError, Result, Watch};

pub(super) const FORMAT: Format = Format {
    extension: "opb",
    content: Content::Options,
    asks: Asks::Best,
    projects: false,
    build: |source| Ok(Box::new(Opb(source.linear()?))),
    read: Some(read),
};

struct Opb(Linear);

impl Body for Opb {
    fn variables(&self) -> usize {
        self.0.variables
    }

    fn write(&self, header: &Header, out: &mut dyn Write) -> io::Result<()> {
        let Self(linear) = self;
        // The format fixes the form and place of this line.
        writeln!(out, "* #variable= {} #constraint= {}", linear.variables, linear.rows.len())?;
        header.write("*", linear.rows.len(), out)?;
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

    fn linear(&self) -> Option<&Linear> {
        Some(&self.0)
    }
}

fn write_terms(terms: &Terms, sign: i64, out: &mut dyn Write) -> io::Result<()> {
    terms
        .iter()
        .try_for_each(|(factor, variable)| write!(out, "{:+} x{} ", sign * factor, variable + 1))
}

fn read(text: &str, found: &mut Constraints, watch: &Watch) -> Result<()> {
    let first = text.lines().find(|line| line.starts_with('*') && line.contains("#variable="));
    let stated = |key: &str| first?.split_once(key)?.1.split_whitespace().next()?.parse().ok();
    found.promise(stated("#variable="), stated("#constraint="))?;
    let mut statement = String::new();
    for (line, number) in text.lines().zip(1..) {
        watch.check_at(number)?;
        if line.trim_start().starts_with('*') {
            continue;
        }
        for piece in line.split_inclusive(';') {
            statement.extend([piece.trim_end_matches(';'), " "]);
            if piece.ends_with(';') {
                take(statement.trim(), number, found)
                    .map_err(|why| InputError::at_line(number, why))?;
                statement.clear();
            }
        }
    }
    if statement.trim().is_empty() { Ok(()) } else { Err(cut_off("its last line lacks the `;`")) }
}

fn take(statement: &str, line: usize, found: &mut Constraints) -> Result<(), String> {
    if let Some(objective) = ["min:", "max:"].iter().find_map(|key| statement.strip_prefix(key)) {
        return read_terms(objective, found).map(drop);
    }
    // Each relation, with the signs that turn it into rows of the form "at least".
    let relations = [(">=", &[1][..]), ("<=", &[-1]), ("=", &[1, -1])];
    let ((sum, bound), signs) = (relations.into_iter())
        .find_map(|(relation, signs)| Some((statement.split_once(relation)?, signs)))
        .ok_or("the constraint has no `>=`, `<=` or `=`")?;
    let (terms, bound) = (read_terms(sum, found)?, read_number(bound.trim())?);
    found.count += 1;
    for sign in signs {
        let terms = terms.iter().map(|(factor, lits)| (sign * factor, lits.clone())).collect();
        found.add_row(Row { terms, at_least: sign * bound, line });
    }
    Ok(())
}

fn read_terms(sum: &str, found: &mut Constraints) -> Result<Vec<(i128, Vec<Lit>)>, String> {
    let mut terms: Vec<(i128, Vec<Lit>)> = Vec::new();
    for word in sum.split_whitespace() {
        let (name, is_negated) = word.strip_prefix('~').map_or((word, false), |name| (name, true));
        let variable = name.strip_prefix('x').and_then(|digits| digits.parse::<u32>().ok());
        match (variable.and_then(|number| Lit::from_dimacs(number.into())), terms.last_mut()) {
            (Some(lit), Some((_, product))) => {
                product.push(found.note(if is_negated { !lit } else { lit }));
            }
            _ => terms.push((read_number(word)?, Vec::new())),
        }
    }
    Ok(terms)
}

/// Sums of these cannot wrap.
fn read_number(word: &str) -> Result<i128, String> {
    let shown = || visible(&format!("{word:.20}")).to_string();
    let why =
        |_| format!("`{}` is no 64-bit number, nor a variable such as `x1` after one", shown());
    word.parse::<i64>().map(i128::from).map_err(why)
}
