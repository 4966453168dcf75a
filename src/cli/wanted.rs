//! The flags that say which solutions are counted or listed.

use std::ffi::OsStr;

use clap::ValueEnum;
use polycover::input::{Case, Format};
use polycover::{Distinct, Error, Question, Result, Symmetry};

use super::choice;
use super::source::Source;

#[derive(ValueEnum, Clone, Copy)]
enum Classes {
    Symmetries,
    Rotations,
}

#[derive(clap::Args)]
pub struct Wanted {
    /// Take solutions that are turned or mirrored copies of each other as one; with =rotations, only
    /// turned copies
    #[arg(long, value_name = "UNDER", num_args = 0..=1, require_equals = true)]
    #[arg(default_missing_value = "symmetries", ignore_case = true)]
    unique: Option<Classes>,
    /// Only solutions whose outlines have this symmetry
    #[arg(long, value_name = "KIND", value_parser = choice!(Symmetry), ignore_case = true)]
    symmetric: Option<Symmetry>,
    /// All packings worth at least K, without proving the optimum
    #[arg(long, value_name = "K")]
    at_least: Option<u64>,
    /// With the goal fewest or cost: all tilings of at most K pieces, or that cost
    #[arg(long, value_name = "K", conflicts_with = "at_least")]
    at_most: Option<u64>,
}

impl Wanted {
    /// The question, and the cases once it is known to suit them all.
    pub fn read(&self, source: &Source) -> Result<(Question, Option<Format>, Vec<Case>)> {
        let stray = source.file.as_ref().filter(|file| self.unique.is_some() && !file.is_file());
        if let Some(advice) = stray.and_then(|word| lacks_equals(word.as_os_str())) {
            return Err(Error::Invalid(advice));
        }
        let question = Question::from(match self.unique {
            None => Distinct::All,
            Some(Classes::Symmetries) => Distinct::UpToSymmetry,
            Some(Classes::Rotations) => Distinct::UpToRotation,
        });
        let question = question
            .with_symmetry(self.symmetric)
            .with_at_least(self.at_least)
            .with_at_most(self.at_most);
        let (format, cases) = source.state(question.pose(source.details.keys()))?;
        cases
            .iter()
            .try_for_each(|it| question.check(&it.problem).map_err(|error| it.blame(error)))?;
        Ok((question, format, cases))
    }
}

/// What to write, if `word` is a value of `--unique` that was set off by a space.
pub fn lacks_equals(word: &OsStr) -> Option<String> {
    let word = word.to_str().filter(|word| Classes::from_str(word, true).is_ok())?;
    Some(format!("write --unique={word}, with the `=`"))
}
