//! Errors that know where they stand. A place is the address of a slice of the file, so readers pass
//! plain slices around, and lines are counted only when reading fails.

use std::fmt::Display;

use super::text::{is_blank, printable, quote, quote_or_nothing, trim};
use crate::support::{Error, InputError};

pub(super) type Result<T, E = Fault> = std::result::Result<T, E>;

/// Returns a formatted cause: `on` the line of a slice, `at` its first character, or unplaced.
macro_rules! refuse {
    ($place:ident = $part:expr, $($cause:tt)+) => {
        return Err($crate::input::fault::Fault::new(format!($($cause)+)).$place($part).into())
    };
    ($($cause:tt)+) => {
        $crate::support::refuse!($($cause)+)
    };
}
pub(super) use refuse;

/// Where a slice begins.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Place(usize);

impl From<&str> for Place {
    fn from(part: &str) -> Self {
        Self(part.as_ptr().addr())
    }
}

impl Place {
    /// Stands for the end of the text until [`Fault::ending`] knows that.
    const END: Self = Self(usize::MAX);

    /// What `text` has before it, if it lies there at all.
    fn above(self, text: &str) -> Option<&str> {
        text.get(..self.0.checked_sub(Self::from(text).0)?)
    }

    pub(super) fn line(self, text: &str) -> Option<usize> {
        Some(self.above(text)?.matches('\n').count() + 1)
    }
}

pub(super) struct Fault {
    pub(super) error: Error,
    /// Each with whether its column matters, the narrowest first. The first that lies in the file
    /// counts, as a string with escapes is no slice of it.
    places: Vec<(Place, bool)>,
}

impl Fault {
    pub(super) fn new(cause: impl Into<String>) -> Self {
        Error::Invalid(cause.into()).into()
    }

    pub(super) fn expected(wanted: impl Display, found: &str) -> Self {
        Self::new(format!("expected {wanted}, found {}", quote_or_nothing(found)))
    }

    pub(super) fn width(row: &str, found: usize, expected: usize, advice: &str) -> Self {
        Self::new(format!("row {} has width {found}, expected {expected}{advice}", quote(row)))
    }

    /// For a text that stops before what is `wanted`.
    pub(super) fn cut_off(wanted: impl Display) -> Self {
        Self::new(format!("the input ends before {wanted}")).on(Place::END)
    }

    /// For a text whose `rest` does not begin with what is `wanted`.
    pub(super) fn expected_at(wanted: &str, rest: &str) -> Self {
        let found = rest.lines().next().map(|line| Self::expected(wanted, trim(line)).at(rest));
        found.unwrap_or_else(|| Self::cut_off(wanted))
    }

    pub(super) fn ending(mut self, text: &str) -> Self {
        if let Some((place, _)) = self.places.first_mut().filter(|it| it.0 == Place::END) {
            *place = text[text.trim_end_matches(is_blank).len()..].into();
        }
        self
    }

    pub(super) fn on(mut self, line: impl Into<Place>) -> Self {
        self.places.push((line.into(), false));
        self
    }

    pub(super) fn at(mut self, character: impl Into<Place>) -> Self {
        self.places.push((character.into(), true));
        self
    }

    pub(super) fn prefixed(mut self, words: &str) -> Self {
        if let Error::Invalid(cause) = &mut self.error {
            cause.insert_str(0, words);
        }
        self
    }

    pub(super) fn lies_in(&self, text: &str) -> bool {
        self.places.iter().any(|(place, _)| place.above(text).is_some())
    }

    /// From a `copy` in which some characters were replaced, to the same place in the `original`.
    pub(super) fn moved(mut self, copy: &str, original: &str) -> Self {
        for (place, _) in &mut self.places {
            if let Some(above) = place.above(copy) {
                let twin = original.char_indices().nth(above.chars().count());
                *place = original[twin.map_or(original.len(), |twin| twin.0)..].into();
            }
        }
        self
    }

    /// The error with its position in `file`.
    pub(super) fn located(self, file: &str) -> Error {
        let position = self.places.iter().find_map(|&(place, has_column)| {
            let column = place.above(file)?.chars().rev().take_while(|&c| c != '\n').count() + 1;
            Some((place.line(file)?, has_column.then_some(column)))
        });
        match (self.error, position) {
            (Error::Invalid(cause), Some((line, column))) => {
                InputError { line: Some(line), column, cause: printable(&cause, 400) }.into()
            }
            (Error::TooLarge(cause), Some((line, _))) => {
                Error::TooLarge(format!("line {line}: {cause}"))
            }
            (error, _) => error,
        }
    }
}

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        Self { error, places: Vec::new() }
    }
}

impl From<Fault> for Error {
    fn from(fault: Fault) -> Self {
        fault.error
    }
}

pub(super) trait OnLine<T> {
    /// Gives the line of `part` to an error that has no better place.
    fn on(self, part: &str) -> Result<T>;
}

impl<T, E: Into<Fault>> OnLine<T> for Result<T, E> {
    fn on(self, part: &str) -> Result<T> {
        self.map_err(|error| error.into().on(part))
    }
}
