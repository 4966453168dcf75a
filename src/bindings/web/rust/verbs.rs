//! The program's commands, each giving the records that it prints as JSON.

use std::ops::ControlFlow;

use polycover::input::{Case, Notes};
use polycover::{Pieces, Record, Result, Series, Settings, generate};
use serde_json::{Value, json};

use crate::news;
use crate::options::Options;

fn each(cases: &[Case], mut work: impl FnMut(&Case) -> Result<Value>) -> Result<Value> {
    let blame = |case: &Case, error| if cases.len() == 1 { error } else { case.blame(error) };
    cases.iter().map(|case| work(case).map_err(|error| blame(case, error))).collect()
}

/// With the notes on answers that could mislead.
pub fn solve(options: &Options, settings: &Settings, watch: bool) -> Result<Value> {
    let (stated, Options { keys, question, limits, .. }) = (options.read()?, options);
    let (mut noter, mut notes) = (Notes::new(keys, stated.format), Vec::new());
    let records = each(&stated.cases, |case @ Case { problem, .. }| {
        let solution = match watch.then(|| news::watching(case, limits)) {
            Some(limits) => question.solve_showing(problem, settings, &limits, news::show),
            None => question.solve(problem, settings, limits),
        }?;
        notes.extend(noter.after(problem, (&solution).into()).map(|note| note.to_string()));
        Ok(json!(Record::new(&solution).of(case).asking(question)))
    })?;
    Ok(json!({ "records": records, "notes": notes }))
}

pub fn count(options: &Options, settings: &Settings, watch: bool) -> Result<Value> {
    let (cases, Options { question, limits, .. }) = (options.posed()?, options);
    let series = Series::new(question, &cases[cases.len() - 1].problem, settings);
    each(&cases, |case| {
        let watched = watch.then(|| news::watching(case, limits));
        let count = series.count(&case.problem, watched.as_ref().unwrap_or(limits))?;
        Ok(json!(Record::new(&count).of(case).asking(question)))
    })
}

/// For each case, its solutions and whether the list was stopped.
pub fn list(options: &Options, settings: &Settings) -> Result<Value> {
    let mut question = options.question.clone();
    if let Some(draws) = options.random {
        question = question.with_random(options.seed).with_limit(draws);
    }
    each(&options.posed()?, |case| {
        let mut records = Vec::new();
        let listing = question.list(&case.problem, settings, &options.limits, |answer| {
            let record = Record::new(&answer).of(case).asking(&question);
            records.push(json!(record.numbered(records.len() as u64 + 1)));
            ControlFlow::Continue(())
        })?;
        Ok(json!({ "records": records, "stopped": listing.was_stopped }))
    })
}

pub fn hint(options: &Options, settings: &Settings) -> Result<Value> {
    each(&options.read()?.cases, |case| {
        let hint = options.question.hint(&case.problem, settings, &options.limits)?;
        Ok(json!(Record::new(&hint).of(case).asking(&options.question)))
    })
}

/// As many cards of each case as the limit says. Those that are watched also come one by one.
pub fn cards(options: &Options, settings: &Settings, watch: bool) -> Result<Value> {
    let wanted = options.question.limit.unwrap_or(1).try_into().unwrap_or(usize::MAX);
    each(&options.posed()?, |case| {
        let deck = generate::cards(&case.problem, options.seed, settings, &options.limits)?;
        let cards = deck.take(wanted).map(|card| {
            let card = card?;
            let problem = card.puzzle.into();
            let card = json!({
                "puzzle": problem,
                "grade": card.grade,
                "dead_ends": card.dead_ends,
                "pieces": Pieces::new(&problem, Some(&card.solution)),
            });
            if watch {
                news::tell(&json!({ "case": case.number, "card": card }));
            }
            Result::Ok(card)
        });
        cards.collect()
    })
}
