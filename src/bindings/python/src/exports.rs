//! Formulas in other programs' formats, and their answers back.

use std::path::PathBuf;
use std::time::Duration;

use polycover::export::{Export, Reply, Request, Target};
use polycover::input::{Case, decode_text, unpacked};
use polycover::{Error, Question, Shard};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::answer::{Solved, solved};
use crate::call::Call;
use crate::cli::output::OutputFile;
use crate::method::Method;
use crate::problem::Problem;

/// What `decode` spends on a bound of its own.
const TIME_FOR_BOUND: Duration = Duration::from_secs(1);
/// Room for the largest formula.
const MAX_BYTES: usize = 2000 << 20;

/// The text, unless it goes to `output`. With `above_optimum` the value to reach is a direction only.
#[pyfunction]
pub fn export(
    problem: Problem,
    output: Option<PathBuf>,
    above_optimum: Option<u64>,
    keywords: &Bound<PyDict>,
) -> PyResult<Option<String>> {
    let mut call = Call::new(keywords)?;
    let (caller, question) = (call.caller.clone(), call.reaching(Question::default())?);
    let mut method = Method::of_formula(&mut call, &caller)?;
    let mut request = Request::new(call.named("to")?.unwrap_or(Target::Dimacs));
    method.choices.shuffle = call.number("shuffle")?;
    (request.ind, request.explain) = (call.flag("ind")?, call.flag("explain")?);
    request.above_optimum = above_optimum;
    let (cubes, shard): (_, Option<Shard>) = (call.positive("cubes")?, call.named("shard")?);
    let cancel = call.cancel.clone();
    call.run(move |limits| {
        if request.target != Target::Icnf && (cubes.is_some() || shard.is_some()) {
            return Err(Error::Unsupported("only icnf has `cubes` and a `shard`".into()));
        }
        request.settings = method.plugged_into(request.settings);
        request.choose(&method.choices)?;
        request.aim(&problem.case, question.at_least, question.at_most)?;
        request.cubes = cubes.unwrap_or(request.cubes);
        let mut export = Export::new(&problem.case.problem, &request, limits)?;
        shard.iter().try_for_each(|shard| export.keep_share(shard.number(), shard.count()))?;
        let Some(path) = output else {
            let mut text = Vec::new();
            export.write(&mut text).map_err(|error| Error::io("the text", error))?;
            return Ok(Some(String::from_utf8_lossy(&text).into_owned()));
        };
        let file = OutputFile::reopen(&path)?;
        file.write_until(|| cancel.is_cancelled(), |out| export.write(out)).map(|()| None)
    })
}

#[pyfunction]
pub fn decode(
    formula: Vec<u8>,
    output: Vec<u8>,
    keywords: &Bound<PyDict>,
) -> PyResult<(Problem, Solved)> {
    Call::new(keywords)?.run(move |limits| {
        let formula = decode_text(&unpacked(formula, MAX_BYTES)?)?;
        limits.check_memory(2 * formula.len() as u64, "the formula")?;
        let reply = Reply::read(&formula, &unpacked(output, MAX_BYTES)?[..])?;
        let decoded = reply.decode(limits, Some(TIME_FOR_BOUND))?;
        let problem = Case::new(decoded.case, decoded.problem).into();
        let mut solved = solved(&problem, decoded.solution)?;
        let claims = decoded.claim.into_iter().chain(decoded.doubted);
        solved.2.extend(claims.map(|claim| format!("it is only the solver's word that {claim}")));
        Ok((problem, solved))
    })
}
