//! The flags that say which solutions are counted or listed.

use std::path::PathBuf;

use polycover::input::Format;
use polycover::{Distinct, Error, Goal, Result, Selection, Symmetry};
use serde::Serialize;

use super::choice;
use super::source::{Case, Source};

#[derive(clap::ValueEnum, Clone, Copy, PartialEq, Eq, Serialize)]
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
    /// All packings worth at least K, without proving the optimum; under --goal fewest, all tilings
    /// with at most K pieces
    #[arg(long, value_name = "K")]
    at_least: Option<u64>,
}

/// The fields that these flags add to a record, beside `unique`.
#[derive(Serialize)]
pub struct Asked {
    #[serde(skip_serializing_if = "Option::is_none")]
    unique_under: Option<Classes>,
    #[serde(skip_serializing_if = "Option::is_none")]
    symmetric: Option<Symmetry>,
    #[serde(skip_serializing_if = "Option::is_none")]
    at_least: Option<u64>,
}

impl Wanted {
    pub fn selection(&self) -> Selection {
        let distinct = match self.unique {
            None => Distinct::All,
            Some(Classes::Symmetries) => Distinct::UpToSymmetry,
            Some(Classes::Rotations) => Distinct::UpToRotation,
        };
        Selection::from(distinct).with_symmetry(self.symmetric).with_at_least(self.at_least)
    }

    pub fn is_unique(&self) -> bool {
        self.unique.is_some()
    }

    pub fn asked(&self) -> Asked {
        let unique_under = self.unique.filter(|&classes| classes == Classes::Rotations);
        Asked { unique_under, symmetric: self.symmetric, at_least: self.at_least }
    }
}

/// The cases of a command that asks for tilings, unless it was given a value to reach.
pub fn read(source: &Source, selection: Selection) -> Result<(Option<Format>, Vec<Case>)> {
    let is_misread = |file: &PathBuf| file.as_os_str() == "rotations" && !file.exists();
    if selection.distinct == Distinct::UpToSymmetry && source.file.as_ref().is_some_and(is_misread)
    {
        return Err(Error::Invalid("write --unique=rotations, with the `=`".into()));
    } else if selection.at_least.is_none() {
        return source.read(Goal::Tile);
    }
    let mut source = source.clone();
    source.details.goal = source.details.goal.or(source.details.set.as_ref().map(|_| Goal::Pack));
    source.read(Goal::Pack)
}

/// That there is none, in words that claim it only of what was asked for.
pub fn no_solution(selection: Selection) -> String {
    let symmetry = selection.symmetry.map(|kind| format!(" with {kind} symmetry"));
    let floor = selection.at_least.map(|value| format!(" that reaches {value}"));
    format!("no solution{}{}", symmetry.unwrap_or_default(), floor.unwrap_or_default())
}
