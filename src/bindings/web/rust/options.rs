//! The file and the options of every job. Each option is the program's flag of that name.

use std::time::Duration;

use polycover::input::{self, Case, Overrides, Stated};
use polycover::{Choices, Distinct, Error, Limits, Question, Result, Settings};
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

#[derive(Default)]
pub struct Options {
    pub file: Vec<u8>,
    pub keys: Overrides,
    pub question: Question,
    pub limits: Limits,
    pub random: Option<u64>,
    pub seed: u64,
    pub choices: Choices,
    cross_check: Option<bool>,
}

/// The options that are still to be taken, and the names that were asked for.
struct Given(Map<String, Value>, Vec<&'static str>);

impl Given {
    fn take<T: DeserializeOwned + Default>(&mut self, name: &'static str) -> Result<T> {
        self.1.push(name);
        let value = self.0.remove(name).map_or(Ok(T::default()), T::deserialize);
        value.map_err(|why| refusal(name, why))
    }
}

fn refusal(name: &str, why: impl std::fmt::Display) -> Error {
    Error::Invalid(format!("option {name}: {why}"))
}

impl Options {
    pub fn new(file: Vec<u8>, given: Map<String, Value>) -> Result<Self> {
        let (mut given, mut own) = (Given(given, Vec::new()), Self::default());
        let Self { keys, question, choices, .. } = &mut own;
        keys.sizes = given.take::<Option<String>>("for")?.map(|it| it.parse()).transpose()?;
        (keys.format, keys.case) = (given.take("format")?, given.take("case")?);
        (keys.goal, keys.moves) = (given.take("goal")?, given.take("moves")?);
        (keys.copies, keys.grid) = (given.take("copies")?, given.take("grid")?);
        (keys.wrap, keys.apart) = (given.take("wrap")?, given.take("apart")?);
        (keys.omit, keys.leave) = (given.take("omit")?, given.take("leave")?);
        (choices.at_most_one, choices.counter) = (given.take("amo")?, given.take("counter")?);
        question.distinct = match given.take("unique")? {
            Value::Null | Value::Bool(false) => Distinct::All,
            it if it == true || it == "symmetries" => Distinct::UpToSymmetry,
            it if it == "rotations" => Distinct::UpToRotation,
            _ => return Err(refusal("unique", r#"expected true, false or "rotations""#)),
        };
        (question.symmetry, question.limit) = (given.take("symmetric")?, given.take("limit")?);
        (question.at_least, question.at_most) = (given.take("atLeast")?, given.take("atMost")?);
        (choices.engine, own.cross_check) = (given.take("engine")?, given.take("crossCheck")?);
        let (seed, time_limit): (Option<u64>, Option<f64>) =
            (given.take("seed")?, given.take("timeLimit")?);
        (own.random, own.seed) = (given.take("random")?, seed.unwrap_or(1));
        if let Some(time) = time_limit.map(Duration::try_from_secs_f64) {
            own.limits = own.limits.time(time.map_err(|why| refusal("timeLimit", why))?);
        }
        if let Some(name) = given.0.keys().next() {
            let known = given.1.join(", ");
            return Err(Error::Invalid(format!("unknown field `{name}`; choose from {known}")));
        }
        Ok(Self { file: input::unpacked(file, input::MAX_BYTES)?, ..own })
    }

    pub fn settings(&self) -> Result<Settings> {
        let mut settings = self.choices.apply(Settings::default())?;
        settings.cross_check = self.cross_check.unwrap_or(true);
        Ok(settings)
    }

    /// Reading takes time in proportion to the file, so the time limit is left to the search.
    pub fn read(&self) -> Result<Stated> {
        self.keys.cases(Some(&self.file), &Limits::default())
    }

    /// The cases as they are counted and listed: as tilings, unless something names another goal.
    pub fn posed(&self) -> Result<Vec<Case>> {
        Ok(self.question.pose(self.keys.clone()).cases(Some(&self.file), &Limits::default())?.cases)
    }
}
