//! Formulas out, and solvers' answers back.

use std::time::Duration;

use polycover::export::{Export, Reply, Request, Target};
use polycover::input::Case;
use polycover::{Error, Record, Result};
use serde_json::{Value, json};

use crate::options::Options;
use crate::page;

/// What the program gives to a bound for a solver's packing.
const TIME_FOR_BOUND: Duration = Duration::from_secs(1);

fn build(case: &Case, options: &Options, target: Target, explain: bool) -> Result<Export> {
    let mut request = Request::new(target);
    request.choose(&options.choices)?;
    request.aim(case, options.question.at_least, options.question.at_most)?;
    request.explain = explain;
    Export::new(&case.problem, &request, &options.limits)
}

/// The size of the DIMACS file, and if it is asked for the variable of each placement.
pub fn measure(case: &Case, options: &Options, has_legend: bool) -> Result<Value> {
    let export = build(case, options, Target::Dimacs, false)?;
    let (variables, clauses) = export.size();
    let legend = export.legend().take(if has_legend { page::MAX_PLACEMENTS } else { 0 });
    let legend = legend.map(|(variable, placement)| {
        let mut entry = page::placement(&case.problem, &placement);
        entry["variable"] = variable.into();
        entry
    });
    Ok(json!({
        "question": export.question(),
        "variables": variables,
        "clauses": clauses,
        "placements": export.legend().count(),
        "legend": Vec::from_iter(legend),
    }))
}

pub fn text(case: &Case, options: &Options, target: Target, explain: bool) -> Result<String> {
    let mut bytes = Vec::new();
    let written = build(case, options, target, explain)?.write(&mut bytes);
    written.map_err(|error| Error::io("the formula", error))?;
    String::from_utf8(bytes).map_err(|error| Error::Invalid(error.to_string()))
}

/// An export is the same bytes on every run, so the formula is made again.
pub fn decode(case: &Case, options: &Options, target: Target, output: &str) -> Result<Value> {
    let formula = text(case, options, target, false)?;
    let reply = Reply::read(&formula, output.as_bytes())?;
    let decoded = reply.decode(&options.limits, Some(TIME_FOR_BOUND))?;
    Ok(json!({
        "record": Record::new(&decoded.solution).of(case),
        "claim": decoded.claim.or(decoded.doubted),
    }))
}
