//! The solution files of HiGHS, CBC, SCIP and GLPK, told apart by their own first lines.
//!
//! Their numbers are floating point. A value counts only if it is whole within the solvers' usual
//! tolerance, and whoever uses the rounded model checks it in integers.

use super::{Shape, lp};
use crate::render::escape::visible;
use crate::sat::output::{Claim, Output};
use crate::support::{Error, InputError, Result};

/// Ten times GLPK's, which is the loosest of the four.
const INTEGRALITY: f64 = 1e-4;
/// HiGHS calls a solution optimal within this share of its bound, unless it is told otherwise.
const HIGHS_GAP: f64 = 1e-4;
/// No solver tells objectives apart that differ by a smaller share.
const PRECISION: f64 = 1e-7;

type Lines<'a> = &'a [(&'a str, usize)];

/// What a file says, and where its values are.
#[derive(Default)]
struct Report<'a> {
    is_optimal: bool,
    is_infeasible: bool,
    /// Otherwise any values are those of a relaxation, or left over.
    has_solution: bool,
    objective: Option<&'a str>,
    /// The share of the objective by which an "optimum" may fall short by default.
    gap: f64,
    is_loose: bool,
    /// Lines that name no variable are passed over.
    values: Lines<'a>,
    layout: Layout,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Layout {
    /// The name and the value come first.
    #[default]
    Bare,
    /// They follow an index. Stars mark integer columns, or values out of their bounds.
    Indexed,
    /// The value follows the index and the bounds, and the name is last.
    NameLast,
    /// A `j`, the position of the column, and the value.
    Positional,
}

/// `has_zero_gap` if the solver is known to have been run without a gap.
pub(crate) fn read(text: &str, shape: Shape, has_zero_gap: bool) -> Result<Output> {
    let lines = text.trim_start_matches('\u{feff}').lines().map(str::trim).zip(1..);
    let lines: Lines = &Vec::from_iter(lines.filter(|(line, _)| !line.is_empty()));
    let has = |start: &str| after(lines, start).is_some();
    let report = match lines.first().and_then(|(line, _)| line.split_once(" - objective value")) {
        Some((status, objective)) => cbc(status, objective, &lines[1..], shape)?,
        None if has("# Primal solution values") => highs(lines),
        None if has("Columns") && has("Model status:") => highs_table(lines),
        None if ["solution status:", "objective value:", "SCIP Status"].into_iter().any(has) => {
            scip(lines)
        }
        None if has("c Status:") || has("s mip ") => glpk(lines, shape)?,
        None if has("Status:") && has("Non-zeros:") => glpk_table(lines)?,
        None => return Err(whole("it is no solution file of HiGHS, CBC, SCIP or GLPK")),
    };
    let has_solution = report.has_solution && !report.is_infeasible;
    let integers = has_solution.then(|| report.integers(shape)).transpose()?;
    let objective = report.objective.and_then(first_number).filter(|_| has_solution).map(f64::abs);
    let claim = match (report.is_optimal, has_solution) {
        (true, false) => return Err(whole("it says optimal, but holds no solution")),
        (true, true) => Claim::Optimal,
        (false, true) => Claim::Satisfiable,
        _ if report.is_infeasible => Claim::Unsatisfiable,
        _ => Claim::Unknown,
    };
    let values = integers.as_ref().map(|all| all.iter().map(|&it| Some(it != 0)).collect());
    let is_loose = report.is_loose && claim.is_final();
    let output = Output { claim, values, objective, is_loose, integers, ..Output::default() };
    let gap = if has_zero_gap { PRECISION } else { report.gap.max(PRECISION) };
    Ok(if objective.is_none_or(|it| it * gap < 1.0) { output } else { output.without_claim() })
}

fn cbc<'a>(
    status: &str,
    objective: &'a str,
    values: Lines<'a>,
    shape: Shape,
) -> Result<Report<'a>> {
    let mut words = values.iter().flat_map(|(line, _)| line.split_whitespace());
    // CBC makes up names of its own where it dislikes any of the file's.
    if shape.names.is_some_and(|all| !values.is_empty() && !words.any(|it| all.contains_key(it))) {
        return Err(whole("it has other names than the formula"));
    }
    Ok(Report {
        is_optimal: status == "Optimal",
        is_infeasible: matches!(status, "Infeasible" | "Integer infeasible"),
        has_solution: status.starts_with("Optimal")
            || status.starts_with("Stopped") && !status.contains("no integer solution"),
        objective: Some(objective),
        gap: PRECISION,
        // "Infeasible" alone is said of the relaxation.
        is_loose: status != "Infeasible",
        values,
        layout: Layout::Indexed,
    })
}

fn highs(lines: Lines) -> Report {
    let primal = below(lines, "# Primal solution values");
    Report {
        has_solution: primal.first().is_some_and(|(line, _)| *line == "Feasible"),
        objective: after(primal, "Objective"),
        values: until(below(primal, "# Columns"), "#"),
        ..highs_status(below(lines, "Model status").first().map(|(line, _)| *line))
    }
}

/// Its "pretty" style.
fn highs_table(lines: Lines) -> Report {
    let objective = after(lines, "Objective value:");
    Report {
        has_solution: objective.and_then(first_number).is_some_and(f64::is_finite),
        objective,
        values: until(below(lines, "Columns"), "Rows"),
        layout: Layout::NameLast,
        ..highs_status(after(lines, "Model status:"))
    }
}

fn highs_status(status: Option<&str>) -> Report<'static> {
    let is_optimal = status == Some("Optimal");
    let is_infeasible = matches!(status, Some("Infeasible" | "Primal infeasible or unbounded"));
    Report { is_optimal, is_infeasible, gap: HIGHS_GAP, is_loose: is_optimal, ..Report::default() }
}

/// The file of `write solution`, or the log of `scip -f`.
fn scip(lines: Lines) -> Report {
    let status = after(lines, "solution status:").or(after(lines, "SCIP Status")).unwrap_or("");
    let objective = after(lines, "objective value:");
    Report {
        is_optimal: status.contains("optimal solution found"),
        is_infeasible: status.contains("infeasible"),
        has_solution: objective.and_then(first_number).is_some(),
        objective,
        values: below(lines, "objective value:"),
        ..Report::default()
    }
}

/// The file of `-w`.
fn glpk<'a>(values: Lines<'a>, shape: Shape) -> Result<Report<'a>> {
    let summary = after(values, "s mip ").ok_or_else(relaxation)?;
    let [_, count, status, objective] = Vec::from_iter(summary.split_whitespace())[..] else {
        return Err(whole("its `s mip` line is damaged"));
    };
    let (own, objective, layout) = (shape.columns.len(), Some(objective), Layout::Positional);
    if count.parse() != Ok(own) {
        return Err(whole(&format!("it has {} columns for {own} variables", visible(count))));
    }
    Ok(Report { objective, values, layout, ..glpk_status(status, ["o", "f", "n"]) })
}

/// The report of `-o`.
fn glpk_table(lines: Lines) -> Result<Report> {
    let status = after(lines, "Status:").and_then(|status| status.strip_prefix("INTEGER "));
    Ok(Report {
        objective: after(lines, "Objective:"),
        values: below(lines, "No. Column name"),
        layout: Layout::Indexed,
        ..glpk_status(status.ok_or_else(relaxation)?, ["OPTIMAL", "NON-OPTIMAL", "EMPTY"])
    })
}

fn glpk_status(status: &str, words: [&str; 3]) -> Report<'static> {
    let [is_optimal, is_feasible, is_infeasible] = words.map(|word| word == status);
    let has_solution = is_optimal || is_feasible;
    Report { is_optimal, is_infeasible, has_solution, ..Report::default() }
}

impl Report<'_> {
    fn integers(&self, Shape { variables, columns, names, .. }: Shape) -> Result<Vec<i64>> {
        let mut integers = vec![0; variables];
        for &(line, number) in self.values {
            let fault = |why: String| InputError::at_line(number, why);
            let mut words = line.split_whitespace().filter(|&word| word != "*" && word != "**");
            let (name, value) = match self.layout {
                Layout::Bare => (words.next(), words.next()),
                Layout::Positional if !line.starts_with("j ") => continue,
                Layout::Indexed | Layout::Positional => (words.nth(1), words.next()),
                Layout::NameLast => {
                    (words.next_back(), words.filter(|it| first_number(it).is_some()).nth(3))
                }
            };
            let name = name.unwrap_or_default();
            let variable = if self.layout == Layout::Positional {
                let column =
                    name.parse().ok().and_then(|at: usize| columns.get(at.checked_sub(1)?));
                Some(*column.ok_or_else(|| fault("no such column".into()))?)
            } else {
                names.map_or_else(|| lp::variable(name), |names| names.get(name).copied())
            };
            let Some(variable) = variable else { continue };
            let name = || match names.into_iter().flatten().find(|it| *it.1 == variable) {
                Some((name, _)) => visible(name),
                None => format!("x{}", variable + 1),
            };
            let refuse = |why: &str| fault(format!("{} {why}", name()));
            let place =
                integers.get_mut(variable as usize).ok_or_else(|| refuse("is no variable"))?;
            let value = value.and_then(first_number).ok_or_else(|| refuse("has no number"))?;
            *place = value.round() as i64;
            let is_near = (value - *place as f64).abs() <= INTEGRALITY;
            if !is_near || names.is_none() && !(0..=1).contains(place) {
                let why = if names.is_some() { "no integer" } else { "neither 0 nor 1" };
                let fault = format!("the solution makes {} {value}, which is {why}", name());
                return Err(Error::Rejected(fault));
            }
        }
        Ok(integers)
    }
}

/// The rest of the first line with this start.
fn after<'a>(lines: Lines<'a>, start: &str) -> Option<&'a str> {
    lines.iter().find_map(|(line, _)| Some(line.strip_prefix(start)?.trim()))
}

fn until<'a>(lines: Lines<'a>, start: &str) -> Lines<'a> {
    &lines[..lines.iter().take_while(|(line, _)| !line.starts_with(start)).count()]
}

fn below<'a>(lines: Lines<'a>, start: &str) -> Lines<'a> {
    lines.get(until(lines, start).len() + 1..).unwrap_or_default()
}

fn first_number(text: &str) -> Option<f64> {
    text.split_whitespace().find_map(|word| word.parse().ok())
}

fn whole(why: &str) -> Error {
    InputError::whole(why).into()
}

fn relaxation() -> Error {
    whole("it holds no integer solution, only that of a relaxation")
}
