//! Generated problems, and Python's code beside ours in truth tables, checks and races.

use std::time::Duration;

use polycover::check::{Answer as Said, Campaign, Contender, Question, Row, Verdict};
use polycover::compare::{Race, Topic};
use polycover::generate::Recipe;
use polycover::input::Case;
use polycover::sat::truth_tables;
use polycover::{Distinct, Limits, Result, Settings};
use pyo3::prelude::*;
use pyo3::types::PyDict;
use serde_json::{Value, json};

use crate::answer::Answer;
use crate::call::{Call, Caller};
use crate::errors::raised;
use crate::keywords::Keywords;
use crate::method::Method;
use crate::plugins::Function;
use crate::problem::Problem;

/// Keywords of `solve`, or a function from a problem to an answer.
type Given<'py> = Vec<(String, Bound<'py, PyAny>)>;

enum Entrant {
    Keywords(Box<Method>),
    Function(Function),
}

struct Field(Vec<(String, Entrant)>);

impl Field {
    fn new(given: Given, caller: &Caller) -> PyResult<Self> {
        let entrant = |(label, how): (String, Bound<PyAny>)| {
            let Ok(keywords) = how.cast::<PyDict>() else {
                return Ok((label, Entrant::Function(Function::new(&how, caller))));
            };
            let mut keywords = Keywords::new(keywords)?;
            let method = Method::new(&mut keywords, caller)?;
            keywords.finish().map(|()| (label, Entrant::Keywords(method.into())))
        };
        given.into_iter().map(entrant).collect::<PyResult<_>>().map(Self)
    }

    /// `usual` holds the settings that no keyword changes.
    fn contenders(&self, usual: &Settings) -> Result<Vec<Contender>> {
        let contender = |(label, entrant): &(String, Entrant)| match entrant {
            Entrant::Keywords(method) => Ok(Contender::new(label, method.apply(usual.clone())?)),
            Entrant::Function(function) => {
                let function = function.clone();
                Ok(Contender::of_function(label, move |problem, _| {
                    let problem = Problem::from(Case::new(1, problem.clone()));
                    function.ask(move |code| {
                        let answer: Option<Py<Answer>> = code.call1((problem,))?.extract()?;
                        Ok(answer.map(|it| it.get().placements()))
                    })
                }))
            }
        };
        self.0.iter().map(contender).collect()
    }
}

#[pyfunction]
pub fn generate(keywords: &Bound<PyDict>) -> PyResult<Vec<Problem>> {
    let mut call = Call::unlimited(keywords)?;
    let board: Option<String> = call.take("board", "a size such as '10x10'")?;
    let recipe = Recipe::default().with_shapes(board.as_deref(), &call.texts("piece")?);
    let mut recipe = recipe.map_err(|error| raised(call.py(), error))?;
    recipe.family = call.named("family")?.unwrap_or(recipe.family);
    recipe.block_cells = call.positive("cells")?;
    recipe.density = call.take("density", "a share from 0 to 1")?.unwrap_or(recipe.density);
    recipe.moves = call.named("moves")?.unwrap_or(recipe.moves);
    recipe.goal = call.named("goal")?.unwrap_or(recipe.goal);
    let (seed, cases) = (call.number("seed")?.unwrap_or(1), call.positive("cases")?.unwrap_or(1));
    call.run(move |_| polycover::generate::generate(&recipe, seed, cases).map(Problem::numbered))
}

#[pyfunction]
pub fn check_encoding(code: &Bound<PyAny>, is_counter: bool) -> PyResult<()> {
    let call = Call::unlimited(&PyDict::new(code.py()))?;
    let function = Function::new(code, &call.caller);
    call.run(move |_| match is_counter {
        true => truth_tables::check_counter(function),
        false => truth_tables::check_at_most_one(&function),
    })
}

/// A record for each answer, and the first problem on which they disagree. A random one is shrunk.
#[pyfunction]
pub fn check(
    problems: Vec<Problem>,
    given: Given,
    keywords: &Bound<PyDict>,
) -> PyResult<(String, Option<Problem>)> {
    let mut call = Call::new(keywords)?;
    let (field, cancel) = (Field::new(given, &call.caller)?, call.cancel.clone());
    let (random, seed) = (call.positive("random")?, call.number("seed")?.unwrap_or(1));
    let question = match (call.flag("count")?, call.unique()?, call.flag("thorough")?) {
        (false, Distinct::All, false) => Question::Best,
        (false, Distinct::All, true) => Question::Thorough,
        (_, distinct, _) => Question::HowMany(distinct),
    };
    call.run(move |limits: &Limits| {
        let (mut rows, mut culprit) = (Vec::new(), None);
        let contenders = |drawn: Settings| field.contenders(&drawn);
        if let Some(cases) = random {
            let campaign = Campaign::new(seed, question, &contenders);
            let seen = campaign.run(cases, limits, |row| {
                rows.push(row);
                Ok(())
            })?;
            if let Some(seen) = seen {
                rows.extend_from_slice(&seen.rows);
                culprit = Some(campaign.shrink(&seen, limits).unwrap_or(seen).culprit);
            }
        }
        for (number, given) in (1..).zip(problems).take_while(|_| !cancel.is_cancelled()) {
            let contenders = contenders(Settings::default())?;
            rows.push(Row::new(number, &given.case.problem, question, &contenders, None, limits)?);
        }
        let culprit = culprit.as_ref().or(rows.iter().find(|it| it.verdict == Verdict::Disagree));
        let culprit = culprit.map(|row| Case::new(row.case, row.problem.clone()).into());
        let records = Vec::from_iter(rows.iter().flat_map(records_of));
        Ok((Value::from(records).to_string(), culprit))
    })
}

fn records_of(row: &Row) -> impl Iterator<Item = Value> {
    row.entries.iter().map(|entry| {
        let (status, value, bound, count) = match &entry.answer {
            Said::Solved(it) => (it.status.name(), it.value(), it.bound(), None),
            Said::Counted(it) if it.is_complete => {
                ("counted", it.value, None, Some(it.to_string()))
            }
            Said::Counted(_) => ("unknown", None, None, None),
            Said::Unable(_) => ("refused", None, None, None),
            _ => ("wrong", None, None, None),
        };
        json!({
            "case": row.case, "name": entry.label, "verdict": row.verdict, "status": status,
            "value": value, "bound": bound, "count": count, "note": entry.answer.note(),
            "seconds": entry.time.map(|time| time.as_secs_f64()),
        })
    })
}

/// The records of the runs, the summary and the pairs, and the report's other parts by name.
#[pyfunction]
pub fn compare(
    instances: Vec<(String, Problem)>,
    given: Given,
    keywords: &Bound<PyDict>,
) -> PyResult<String> {
    let mut call = Call::unlimited(keywords)?;
    let (field, cancel) = (Field::new(given, &call.caller)?, call.cancel.clone());
    let time_limit = call.seconds("time_limit")?.unwrap_or(Duration::from_secs(10));
    let repeats = call.positive("repeats")?.unwrap_or(1);
    let axes: Option<[String; 2]> = call.take("axes", "two labels")?;
    call.run(move |_| {
        let instances = instances.into_iter().map(|(label, it)| (label, it.case.problem.clone()));
        let race = Race::new(instances.collect(), field.contenders(&Settings::default())?);
        let report = race.time_limit(time_limit).repeats(repeats).run(&cancel)?;
        let scatter = match &axes {
            Some([across, up]) => Some(report.scatter(Some([across, up]))?),
            None => report.scatter(None).ok(),
        };
        let words = json!({
            "contradictions": report.contradictions(), "notes": report.notes(), "scatter": scatter,
            "cactus": report.cactus(), "_table": report.summary().terminal(),
        });
        let sheets = [Topic::Runs, Topic::Summary, Topic::Pairs].map(|it| report.sheet(it));
        Ok(crate::errors::json(&(sheets, words)))
    })
}
