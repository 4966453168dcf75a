//! polycover for JavaScript: one function from a job as JSON to its result as JSON.
//!
//! It keeps no state, so a worker can be ended at any moment.

mod formula;
mod news;
mod options;
mod page;
mod rewrite;
mod verbs;

use polycover::export::Target;
use polycover::{Error, Placement, Problem, Result};
use serde::Deserialize;
use serde_json::{Value, json};
use wasm_bindgen::prelude::wasm_bindgen;

use crate::options::Options;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
enum Job {
    Solve { watch: bool },
    Count { watch: bool },
    List {},
    Hint {},
    Find {},
    Cards { watch: bool },
    Choices {},
    Open { name: String },
    Read { index: usize },
    Rewrite { index: usize, form: Box<Problem> },
    Draw { pieces: Vec<Placement> },
    Picture { pieces: Vec<Placement> },
    Moves {},
    Measure { legend: bool },
    Export { to: Target, explain: bool },
    Decode { to: Target, output: String },
}

#[wasm_bindgen(start)]
fn start() {
    std::panic::set_hook(Box::new(|panic| news::tell(&json!({ "panic": panic.to_string() }))));
}

/// `{"result": ...}`, or `{"error": ...}` with the kind, the message and the place.
#[wasm_bindgen]
pub fn run(job: &str, file: Vec<u8>, options: &str) -> String {
    let reply = match answer(job, file, options) {
        Ok(result) => json!({ "result": result }),
        Err(error) => json!({ "error": {
            "kind": error.kind(),
            "message": error.to_string(),
            "line": error.line(),
            "column": error.column(),
        }}),
    };
    reply.to_string()
}

fn answer(job: &str, file: Vec<u8>, options: &str) -> Result<Value> {
    // Through a value, since a place in a text that nobody wrote would only confuse.
    let job: Value = serde_json::from_str(job).unwrap_or_default();
    let invalid = |error: serde_json::Error| Error::Invalid(error.to_string());
    let job = Job::deserialize(job).map_err(invalid)?;
    let mut options = Options::new(file, serde_json::from_str(options).map_err(invalid)?)?;
    let settings = &options.settings()?;
    // The chosen case, or else the first.
    let case = || options.read().map(|mut stated| stated.cases.swap_remove(0));
    match job {
        Job::Solve { watch } => verbs::solve(&options, settings, watch),
        Job::Count { watch } => verbs::count(&options, settings, watch),
        Job::List {} => verbs::list(&options, settings),
        Job::Hint {} => verbs::hint(&options, settings),
        Job::Find {} => {
            Ok(options.question.find(&case()?.problem, settings, &options.limits)?.is_some().into())
        }
        Job::Cards { watch } => verbs::cards(&options, settings, watch),
        Job::Choices {} => Ok(page::choices()),
        Job::Open { name } => page::open(&name, &mut options),
        Job::Read { index } => page::read(index, &options),
        Job::Rewrite { index, form } => rewrite::rewrite(index, *form, &options),
        Job::Draw { pieces } => page::draw(&case()?.problem, pieces),
        Job::Picture { pieces } => page::picture(&case()?, pieces),
        Job::Moves {} => page::moves(&case()?.problem),
        Job::Measure { legend } => formula::measure(&case()?, &options, legend),
        Job::Export { to, explain } => Ok(formula::text(&case()?, &options, to, explain)?.into()),
        Job::Decode { to, output } => formula::decode(&case()?, &options, to, &output),
    }
}
