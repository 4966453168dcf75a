//! The flags that say which solutions are counted or listed.

use std::ffi::OsStr;

use clap::ValueEnum;
use polycover::input::Format;
use polycover::{Distinct, Error, Goal, Question, Result, Symmetry};
use serde::Serialize;

use super::bound::Bound;
use super::choice;
use super::source::{Case, Source};

#[derive(ValueEnum, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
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
    /// With --goal fewest: all tilings with at most K pieces
    #[arg(long, value_name = "K", conflicts_with = "at_least")]
    at_most: Option<u64>,
}

/// The fields that these flags add to a record, beside `unique`.
#[derive(Serialize)]
pub struct Asked {
    #[serde(skip_serializing_if = "Option::is_none")]
    unique_under: Option<Classes>,
    #[serde(skip_serializing_if = "Option::is_none")]
    symmetric: Option<Symmetry>,
    #[serde(flatten)]
    bound: Option<Bound>,
}

impl Wanted {
    pub fn question(&self) -> Question {
        let distinct = match self.unique {
            None => Distinct::All,
            Some(Classes::Symmetries) => Distinct::UpToSymmetry,
            Some(Classes::Rotations) => Distinct::UpToRotation,
        };
        Question::from(distinct)
            .with_symmetry(self.symmetric)
            .with_at_least(self.at_least)
            .with_at_most(self.at_most)
    }

    fn bound(&self) -> Option<Bound> {
        Bound::of(self.at_least, self.at_most)
    }

    /// As [`read`], once the flags are known to suit the cases.
    pub fn read(&self, source: &Source) -> Result<(Option<Format>, Vec<Case>)> {
        let stray = source.file.as_ref().filter(|file| self.is_unique() && !file.is_file());
        if let Some(advice) = stray.and_then(|word| lacks_equals(word.as_os_str())) {
            return Err(Error::Invalid(advice));
        }
        let (format, cases) = read(source, &self.question())?;
        self.bound().map_or(Ok(()), |bound| bound.check_all(&cases))?;
        Ok((format, cases))
    }

    pub fn is_unique(&self) -> bool {
        self.unique.is_some()
    }

    pub fn asked(&self) -> Asked {
        let unique_under = self.unique.filter(|&classes| classes == Classes::Rotations);
        Asked { unique_under, symmetric: self.symmetric, bound: self.bound() }
    }
}

/// What to write, if `word` is a value of `--unique` that was set off by a space.
pub fn lacks_equals(word: &OsStr) -> Option<String> {
    let word = word.to_str().filter(|word| Classes::from_str(word, true).is_ok())?;
    Some(format!("write --unique={word}, with the `=`"))
}

/// The cases of a command that asks for tilings, unless it was given a value to reach.
pub fn read(source: &Source, question: &Question) -> Result<(Option<Format>, Vec<Case>)> {
    if question.at_least.or(question.at_most).is_none() {
        return source.read(Goal::Tile);
    }
    let mut source = source.clone();
    source.details.goal = source.details.goal.or(source.details.set.as_ref().map(|_| Goal::Pack));
    source.read(Goal::Pack)
}

/// That there is none, in words that claim it only of what was asked for.
pub fn no_solution(question: &Question, goal: Goal) -> String {
    let symmetry = question.symmetry.map(|kind| format!(" with {kind} symmetry"));
    let floor = question.at_least.or(question.at_most).map(|value| match goal {
        Goal::Fewest => format!(" in at most {value} pieces"),
        _ => format!(" that reaches {value}"),
    });
    format!("no solution{}{}", symmetry.unwrap_or_default(), floor.unwrap_or_default())
}
