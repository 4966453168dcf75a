//! A MiniZinc model. It holds no text of the user's, except in comments.
//!
//! A constraint solver has no relaxation, and with the rows alone would try every packing. So the
//! model also says that value takes cells, and asks to fill the cells in order, as a backtracker does.

use std::fmt::Display;
use std::io::{self, Write};

use itertools::Itertools;

use super::constraints::{Constraints, cut_off};
use super::linear::{Linear, Row};
use super::{Notes, Target};
use crate::sat::encode::Label;
use crate::support::Result;

/// Gecode has no larger numbers.
const LARGEST: i64 = i32::MAX as i64 - 1;
/// A pseudo-Boolean solver's line, with the variables that are true.
const OUTPUT: &str =
    r#"output ["v"] ++ [" x\(i)" | i in index_set(x) where fix(x[i])] ++ [" 0\n"];"#;

/// The most value for a number of cells, where that can bound the objective.
fn rate(linear: &Linear) -> Option<(i64, i64)> {
    let (worth, size) = linear.best_rate;
    let all: i64 = linear.objective.as_ref()?.iter().map(|(value, _)| value).sum();
    let largest = worth.saturating_mul(linear.cells as i64).max(size.saturating_mul(all));
    (worth > 0 && largest <= LARGEST).then_some((worth, size))
}

/// How often the word stands in the model.
pub(super) fn constraints(linear: &Linear) -> usize {
    linear.rows.len() + linear.objective.iter().len() + rate(linear).iter().len()
}

/// `order` has the variables in the cover's order, if they are shuffled.
pub(super) fn write(
    linear: &Linear,
    order: Option<&[u32]>,
    notes: &Notes,
    out: &mut dyn Write,
) -> io::Result<()> {
    let (Linear { variables, objective, rows, cells, .. }, rate) = (linear, rate(linear));
    let is_free = |row: &&Row| matches!(row.label, Label::AtMost(item) if item < *cells);
    let is_needed = |row: &&Row| matches!(row.label, Label::Exactly(item) if item < *cells);
    writeln!(out, "array[1..{variables}] of var bool: x;")?;
    if rate.is_some() {
        writeln!(out, "array[1..{}] of var 0..1: covered;", rows.iter().filter(is_free).count())?;
    }
    let mut covered = 0;
    for (index, row) in rows.iter().enumerate() {
        notes.write(index, Target::Minizinc, out)?;
        write!(out, "constraint sum([{}]) ", list(row.terms.iter().copied()))?;
        if rate.is_some() && is_free(&row) {
            covered += 1;
            writeln!(out, "= covered[{covered}];")?;
        } else {
            writeln!(out, "{} {};", row.relation.symbol(), row.bound)?;
        }
    }
    if let Some(terms) = objective {
        // A definition would be copied into the bound below, which then sees no best value.
        writeln!(
            out,
            "var int: value;\nconstraint sum([{}]) = value;",
            list(terms.iter().copied())
        )?;
    }
    if let Some((worth, size)) = rate {
        let needed = rows.iter().filter(is_needed).count();
        let bound = format!("{size} * value <= {worth} * ({needed} + sum(covered))");
        writeln!(out, "constraint redundant_constraint({bound});")?;
    }
    let order =
        order.map_or("x".into(), |all| format!("[{}]", list(all.iter().map(|&it| (1, it)))));
    let aim = if objective.is_some() { "maximize value" } else { "satisfy" };
    writeln!(out, "solve :: bool_search({order}, input_order, indomain_max) {aim};\n{OUTPUT}")
}

fn list(terms: impl Iterator<Item = (i64, u32)>) -> impl Display {
    terms.format_with(", ", |(factor, variable), show| match factor {
        1 => show(&format_args!("x[{}]", variable + 1)),
        _ => show(&format_args!("{factor} * x[{}]", variable + 1)),
    })
}

/// Its constraints are only counted: users may add any of the language.
pub(super) fn read(text: &str, found: &mut Constraints) -> Result<()> {
    let mut has_aim = false;
    for code in text.lines().filter_map(|line| line.split('%').next()) {
        for word in code.split(|it: char| !it.is_alphanumeric() && it != '_') {
            found.count += usize::from(word == "constraint");
            found.is_extended |= word == "include";
            has_aim |= word == "solve";
        }
    }
    if has_aim { Ok(()) } else { Err(cut_off("it lacks the item `solve`")) }
}
