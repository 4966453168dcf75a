//! The engine that hands a whole region to a solver that optimises by itself, in one call.
//!
//! Each model is checked against the formula. "Optimum" and "infeasible" are the solver's word.

use std::io::{self, Write};
use std::time::{Duration, Instant};

use itertools::Itertools;

use super::sat::broken_rule;
use crate::cover::{Cover, Legend};
use crate::engine::census::{Census, Counted};
use crate::engine::heuristic::greedy::greedy;
use crate::engine::{self, Driver, Proof, Shortcut, Task, Via};
use crate::sat::backend::complete_model;
use crate::sat::formats::program::{Call, Posed};
use crate::sat::formats::{Body, Formula, Shape, Target, json};
use crate::sat::output::Output;
use crate::support::{Error, Result, Watch};

/// The time for checking a model that came as the time ran out.
const GRACE: Duration = Duration::from_secs(1);
const FINDER: &str = "solver";

pub(crate) struct Optimiser;

impl Driver for Optimiser {
    fn optimise(&self, task: Task) -> Result<()> {
        let Task { cover, settings, ledger, watch } = task;
        let (Some(command), Some(via)) = (&settings.solver, settings.optimiser()) else {
            return Err(Error::Invalid(format!("`via = {}` needs a solver", settings.via)));
        };
        let quick = greedy(cover, cover.all_options());
        settle_if_trivial(task, quick.as_deref());
        // A solver starts from nothing, so a second call is only worth more time than the first had.
        let mut is_spent = false;
        ledger.record(|stats| {
            is_spent = stats.sat_calls > 0 && watch.time_left() <= Some(stats.solve_time);
        });
        if ledger.open().is_none() || is_spent {
            return Ok(());
        }

        let name = command.first().map_or("", String::as_str);
        let false_model = |why| Error::Rejected(format!("`{name}` gave a false model: {why}"));
        let (formula, output) = ask(task, command, via)?;
        let watch = &watch.with_grace(GRACE);
        for values in &output.unsure {
            if let Ok(chosen) = chosen(&formula, cover, values, watch)? {
                ledger.offer(cover, chosen, FINDER);
            }
        }
        let mut value = -1;
        if let Some(values) = &output.values {
            let chosen = chosen(&formula, cover, values, watch)?.map_err(false_model)?;
            value = cover.value_of(&chosen);
            if let Some(why) = output.misstates(value as u64) {
                return Err(false_model(why));
            }
            ledger.offer(cover, chosen, FINDER);
        }
        if !output.claim.is_final() {
            return Err(Error::Stopped);
        }
        let known = quick.map(|chosen| cover.value_of(&chosen));
        if let Some(better) = known.max(ledger.best().map(|it| it.value)).filter(|&it| it > value) {
            let claim = if value < 0 { "there is no solution" } else { "its model is the best" };
            return Err(Error::Refuted(format!(
                "`{name}` says that {claim}, but there is one worth {better}"
            )));
        }
        ledger.tighten(value, Proof::Solver);
        Ok(())
    }

    fn count(&self, census: Census) -> Result<Counted> {
        let via = census.settings.optimiser().unwrap_or(census.settings.via);
        Err(Error::Unsupported(format!(
            "a solver with `via = {via}` finds one best solution; to count or list, use a SAT solver"
        )))
    }
}

/// Closes a region where the options all exclude each other, an item lacks options, or the `quick`
/// greedy packing of a small region meets the bound.
fn settle_if_trivial(task: Task, quick: Option<&[u32]>) {
    let Task { cover, settings, ledger, .. } = task;
    let count = cover.option_count();
    let is_shared = |cell: usize| cover.users()[cell].len() == count;
    if cover.is_starved() {
        ledger.tighten(-1, Proof::Search);
    } else if cover.demands_nothing() && (count == 0 || (0..cover.cells).any(is_shared)) {
        let fits = |&option: &u32| {
            cover.options[option].iter().all(|&item| cover.items[item as usize].max > 0)
        };
        let best = (0..count as u32).filter(fits).max_by_key(|&it| cover.values[it as usize]);
        ledger.offer(cover, Vec::from_iter(best), "greedy");
        ledger.tighten(cover.value_of(best.as_slice()), Proof::Search);
    } else if let Some(chosen) =
        quick.filter(|_| settings.uses(Shortcut::Greedy) && super::trivial::is_small(cover))
        && ledger.open().is_some_and(|(_, bound)| cover.value_of(chosen) >= bound)
    {
        ledger.offer(cover, chosen.into(), "greedy");
    }
}

/// Builds the formula, runs the solver on it, and records the figures of both.
fn ask(task: Task, command: &[String], via: Via) -> Result<(Formula, Output)> {
    let (Task { cover, settings, ledger, watch }, started) = (task, Instant::now());
    let target: Target = via.name().parse()?;
    let legend = cover.legend.as_deref().filter(|_| via == Via::Json && cover.clauses.is_empty());
    if via == Via::Json && legend.is_none() {
        return Err(Error::Unsupported("the JSON model has no clauses".into()));
    }
    let clauses = || engine::formula(cover, 0, settings, watch);
    let mut formula = Formula::new(target, cover, 0, cover.has_values(), clauses, watch)?;
    settings.shuffle.map_or(Ok(()), |seed| formula.shuffle(seed, watch))?;
    let (encode_time, (variables, count)) = (started.elapsed(), formula.size());
    let content = |out: &mut dyn Write| match legend {
        Some(legend) => write_json(&formula, cover, legend, out),
        None => formula.write(|_| Ok(()), out),
    };
    let shape = Shape { target, variables, columns: &formula.columns(), names: None };
    let ran = Posed::new(target, content, watch)
        .and_then(|posed| Call { command, posed: &posed, shape, proof: None }.within(watch));
    ledger.record(|stats| {
        stats.add_call(ran.as_ref().map(|ran| ran.effort.stats).unwrap_or_default(), false);
        stats.encode_time += encode_time;
        stats.solve_time += started.elapsed() - encode_time;
        stats.variables = variables as u64;
        stats.clauses = legend.map_or(count, |legend| legend.items.len()) as u64;
    });
    Ok((formula, ran?.said?))
}

fn write_json(
    formula: &Formula,
    cover: &Cover,
    of: &Legend,
    out: &mut dyn Write,
) -> io::Result<()> {
    let order = cover.all_options().sorted_by_key(|&option| formula.variable(option));
    let options = order.map(|option| (option, of.options[option as usize].clone()));
    json::write(&of.head, cover, &of.items, options, out)
}

/// The options that `values` choose, or why they are no model.
fn chosen(
    formula: &Formula,
    cover: &Cover,
    values: &[Option<bool>],
    watch: &Watch,
) -> Result<Result<Vec<u32>, String>> {
    let of = |model: &[bool]| {
        Vec::from_iter(cover.all_options().filter(|&it| model[formula.variable(it) as usize]))
    };
    let model = Vec::from_iter(values.iter().map(|&value| value == Some(true)));
    let fault = match &formula.body {
        Body::Clauses(clauses) => {
            return Ok(complete_model(&clauses.hard, &[], values, watch)?.map(|it| of(&it)));
        }
        Body::Rows(linear) => {
            linear.broken_by(&model).map(|row| format!("it breaks constraint {}", row + 1))
        }
        Body::Options(_) => broken_rule(cover, &of(&model)),
    };
    Ok(fault.map_or(Ok(of(&model)), Err))
}
