//! The flags that say which solutions are counted or listed.

use std::ffi::OsStr;

use polycover::input::{Case, Notes};
use polycover::{Distinct, Error, Question, Result, Symmetry};

use super::choice;
use super::source::Source;

const CLASSES: [&str; 2] = ["symmetries", "rotations"];

#[derive(clap::Args)]
pub struct Wanted {
    /// Take solutions that are turned or mirrored copies of each other as one; with =rotations, only
    /// turned copies
    #[arg(long, value_name = "UNDER", num_args = 0..=1, require_equals = true)]
    #[arg(default_missing_value = "symmetries", value_parser = CLASSES, ignore_case = true)]
    unique: Option<String>,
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
    pub fn read(&self, source: &Source) -> Result<(Question, Notes, Vec<Case>)> {
        let stray = source.file.as_ref().filter(|file| self.unique.is_some() && !file.is_file());
        if let Some(advice) = stray.and_then(|word| lacks_equals(word.as_os_str())) {
            return Err(Error::Invalid(advice));
        }
        let distinct = match &self.unique {
            None => Distinct::All,
            Some(under) if under.eq_ignore_ascii_case("rotations") => Distinct::UpToRotation,
            Some(_) => Distinct::UpToSymmetry,
        };
        let question = Question::from(distinct)
            .with_symmetry(self.symmetric)
            .with_at_least(self.at_least)
            .with_at_most(self.at_most);
        let (format, cases) = source.state(question.pose(source.details.keys()))?;
        for case in &cases {
            question.check(&case.problem).map_err(|error| case.blame(error))?;
        }
        Ok((question, Notes::new(&source.details.keys(), format), cases))
    }
}

/// What to write, if `word` is a value of `--unique` that was set off by a space.
pub fn lacks_equals(word: &OsStr) -> Option<String> {
    let word =
        word.to_str().filter(|word| CLASSES.iter().any(|it| it.eq_ignore_ascii_case(word)))?;
    Some(format!("write --unique={word}, with the `=`"))
}
