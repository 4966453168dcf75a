//! The verbs of `Question`, and certificates.

use std::path::PathBuf;

use polycover::certificate::{self, Cubes, Verdict};
use polycover::generate::{self, Card};
use polycover::input::Case;
use polycover::{
    BigUint, Boards, Count, Distinct, Error, Estimate, Question, Record, Result, Series, Settings,
    Shard, State,
};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::answer::{Answer, Solved, agreed, solved};
use crate::call::Call;
use crate::errors::{invalid, json, raised};
use crate::listing::Listing;
use crate::problem::Problem;

/// The number, and whether it was stopped.
pub type Counted = (BigUint, bool);

pub fn counted(count: Count) -> Result<Counted> {
    agreed(count.cross_check).map(|()| (count.solutions().clone(), count.was_stopped))
}

/// A call, the solutions that it asks for, and how to find them.
fn asked<'py>(
    keywords: &Bound<'py, PyDict>,
    takes_unique: bool,
) -> PyResult<(Call<'py>, Question, Settings)> {
    let mut call = Call::new(keywords)?;
    let distinct = if takes_unique { call.unique()? } else { Distinct::All };
    let question =
        Question::from(distinct).with_symmetry(call.named::<polycover::Symmetry>("symmetric")?);
    let (question, settings) = (call.reaching(question)?, call.settings()?);
    Ok((call, question, settings))
}

#[pyfunction]
pub fn solve(problem: Problem, keywords: &Bound<PyDict>) -> PyResult<Solved> {
    let (mut call, question, settings) = asked(keywords, false)?;
    let (folder, state) = (call.path("certificate")?, call.path("state")?);
    let shard: Option<Shard> = call.named("shard")?;
    let is_narrowed =
        question.symmetry.is_some() || question.at_least.or(question.at_most).is_some();
    if shard.is_some() && state.is_none() {
        return Err(invalid(call.py(), "a `shard` needs a `state` folder"));
    } else if state.is_some() && is_narrowed {
        return Err(invalid(call.py(), "a `state` folder is for the best of all solutions"));
    }
    call.run(move |limits| {
        let Case { problem: stated, number, .. } = &*problem.case;
        let certified = match (state, folder) {
            (Some(state), folder) => {
                Cubes::admit(&settings)?;
                let cubes = Cubes::open(state, [stated])?.with_shard(shard);
                let conquest = match folder {
                    Some(folder) => cubes.certify(stated, *number, &folder, &settings, limits),
                    None => cubes.solve(stated, &settings, limits),
                }?;
                let is_usable = conquest.is_complete || shard.is_none();
                is_usable.then_some(conquest.certified).ok_or(Error::Stopped)?
            }
            (None, Some(folder)) if !is_narrowed => {
                certificate::certify(stated, *number, &folder, &settings, limits)?
            }
            (None, folder) => {
                let solution = question.solve(stated, &settings, limits)?;
                // A certificate speaks of all solutions, so here it holds only the answer.
                if let Some((folder, answer)) = folder.zip(solution.packing.as_ref()) {
                    certificate::certify_answer(stated, *number, &folder, answer)?;
                }
                return solved(&problem, solution);
            }
        };
        let mut solved = solved(&problem, certified.solution)?;
        solved.2.extend(certified.notes.into_iter().chain(certified.shortfall));
        Ok(solved)
    })
}

/// It ends with the first count that is stopped.
#[pyfunction]
pub fn count(problems: Vec<Problem>, keywords: &Bound<PyDict>) -> PyResult<Vec<Counted>> {
    let (mut call, question, settings) = asked(keywords, true)?;
    let (folder, shard) = (call.path("state")?, call.named("shard")?);
    let limit = call.positive("limit")?.map(|limit| limit as u64);
    call.run(move |limits| {
        let stated = || problems.iter().map(|it| &it.case.problem);
        let state = folder.map(|it| State::open(it, stated(), question.clone())).transpose()?;
        let question = question.with_state(state).with_shard(shard).with_limit(limit);
        let Some(last) = stated().next_back() else { return Ok(Vec::new()) };
        let (series, mut counts) = (Series::new(&question, last, &settings), Vec::new());
        for problem in stated() {
            counts.push(counted(series.count(problem, limits)?)?);
            if matches!(counts.last(), Some((_, true))) {
                break;
            }
        }
        Ok(counts)
    })
}

/// The exact count if that was as quick, or else the record of the estimate.
#[pyfunction]
pub fn estimate(problem: Problem, keywords: &Bound<PyDict>) -> PyResult<(Option<Counted>, String)> {
    let (call, question, settings) = asked(keywords, true)?;
    call.run(move |limits| match question.estimate(&problem.case.problem, &settings, limits)? {
        Estimate::Counted(count) => Ok((Some(counted(count.clone())?), json(&count))),
        Estimate::Sampled(forecast) => Ok((None, json(&forecast))),
    })
}

#[pyfunction(name = "solutions")]
pub fn list(problem: Problem, keywords: &Bound<PyDict>) -> PyResult<Listing> {
    let (mut call, question, settings) = asked(keywords, true)?;
    let (limit, seed) =
        match (call.positive("limit")?, call.positive("random")?, call.number("seed")?) {
            (limit, None, None) => (limit, None),
            (None, Some(draws), seed) => (Some(draws), seed.or(Some(1))),
            (_, None, _) => return Err(invalid(call.py(), "a `seed` is for `random` draws")),
            _ => return Err(invalid(call.py(), "give `limit` or `random`, not both")),
        };
    let question = question.with_limit(limit.map(|it| it as u64)).with_random(seed);
    question.check(&problem.case.problem).map_err(|error| raised(call.py(), error))?;
    Listing::start(call, problem.clone(), move |limits, visit| {
        question.list(&problem.case.problem, &settings, limits, visit)
    })
}

/// The solution of each card, with its grade and its dead ends.
#[pyfunction]
pub fn cards(
    problem: Problem,
    keywords: &Bound<PyDict>,
) -> PyResult<Vec<(Answer, &'static str, u64)>> {
    let mut call = Call::new(keywords)?;
    let (cases, seed) = (call.positive("cases")?.unwrap_or(1), call.number("seed")?.unwrap_or(1));
    let settings = call.settings()?;
    call.run(move |limits| {
        let deck = generate::cards(&problem.case.problem, seed, &settings, limits)?;
        let dealt = |(number, card): (usize, Result<Card>)| {
            let Card { puzzle, solution, grade, dead_ends, .. } = card?;
            let label = puzzle.title().map(String::from);
            let case = Case { label, ..Case::new(number, puzzle.into()) };
            Ok((Answer::new(&case.into(), solution), grade.name(), dead_ends))
        };
        (1..=cases).zip(deck).map(dealt).collect()
    })
}

/// The record, and the picture as an answer to a problem of its own.
#[pyfunction]
pub fn hint(problem: Problem, keywords: &Bound<PyDict>) -> PyResult<(String, Option<Answer>)> {
    let (call, question, settings) = asked(keywords, false)?;
    call.run(move |limits| {
        let hint = question.hint(&problem.case.problem, &settings, limits)?;
        let picture = hint.picture(&problem.case.problem)?;
        let picture = picture.map(|(eased, it)| Answer::new(&Case::new(1, eased).into(), it));
        Ok((json(&Record::new(&hint).of(&problem.case)), picture))
    })
}

/// Among the boards of `problems`, or with `any_board` for the pieces of the first.
#[pyfunction]
pub fn smallest(
    problems: Vec<Problem>,
    any_board: bool,
    keywords: &Bound<PyDict>,
) -> PyResult<(String, Option<Answer>)> {
    let (mut call, question, settings) = asked(keywords, false)?;
    let outline = if any_board { call.named("shape")? } else { None };
    call.run(move |limits| {
        let cases = Vec::from_iter(problems.iter().map(|it| Case::clone(&it.case)));
        let boards = match cases.first().map(|case| &case.problem) {
            Some(polycover::Problem::Board(it)) if any_board => Boards::like(it.clone(), outline),
            _ => Boards::among(cases),
        };
        let smallest = question.smallest(boards?, &settings, limits)?;
        let record = json(&smallest);
        Ok((record, smallest.found.map(|(case, answer)| Answer::new(&case.into(), answer))))
    })
}

#[pyfunction]
pub fn verify(problem: Problem, folder: PathBuf, keywords: &Bound<PyDict>) -> PyResult<String> {
    Call::new(keywords)?.run(move |limits| {
        let Case { problem, number, .. } = &*problem.case;
        std::fs::read_dir(&folder).map_err(|error| Error::io(&folder, error))?;
        let audit = certificate::verify(problem, *number, &folder, limits)?;
        Ok(json(&Verdict::new(problem, *number, &Ok(audit))))
    })
}
