//! Text that knows where it stands in its file. Any slice of it can be turned into a position,
//! so readers pass slices around and count lines only when they fail.

use crate::support;
use crate::support::{Error, InputError, Result};

/// Whole lines of a file.
#[derive(Clone, Copy)]
pub(super) struct Source<'a> {
    pub(super) text: &'a str,
    first_line: usize,
}

impl<'a> Source<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        Self { text, first_line: 1 }
    }

    /// For a text that no user has seen, whose lines are then counted from 0.
    pub(super) fn unnumbered(self) -> Self {
        Self { first_line: 0, ..self }
    }

    /// Another text with the same line numbers.
    pub(super) fn with_text(self, text: &str) -> Source<'_> {
        Source { text, first_line: self.first_line }
    }

    /// The lines that are not blank, trimmed.
    pub(super) fn lines(self) -> impl Iterator<Item = &'a str> + Clone {
        self.text.split('\n').map(trim).filter(|line| !line.is_empty())
    }

    /// Where `part`, a slice of the text, begins.
    pub(super) fn offset(self, part: &str) -> usize {
        offset_in(self.text, part)
    }

    /// The text from the start of the line that holds `part`.
    pub(super) fn starting_at(self, part: &str) -> Self {
        let start = self.text[..self.offset(part)].rfind('\n').map_or(0, |end| end + 1);
        Self { text: &self.text[start..], first_line: self.line(part) }
    }

    pub(super) fn line(self, part: &str) -> usize {
        self.first_line + self.text[..self.offset(part)].bytes().filter(|&b| b == b'\n').count()
    }

    /// An error at the first character of `part`.
    pub(super) fn fault(self, part: &str, cause: impl Into<String>) -> Error {
        let rest = self.starting_at(part);
        let column = rest.text[..rest.offset(part)].chars().count() + 1;
        InputError { line: Some(rest.first_line), column: Some(column), cause: cause.into() }.into()
    }

    /// An error about the whole line that holds `part`.
    pub(super) fn line_fault(self, part: &str, cause: impl Into<String>) -> Error {
        InputError::at_line(self.line(part), cause).into()
    }

    /// An error at the last line, for a text that stops before `missing`.
    pub(super) fn cut_off(self, missing: &str) -> Error {
        let end = self.text.trim_end_matches(is_blank).len();
        self.line_fault(&self.text[end..], format!("the input ends before {missing}"))
    }

    /// Gives the line of `part` to an error that has no position yet.
    pub(super) fn place(self, part: &str, error: Error) -> Error {
        match error {
            Error::Invalid(cause) => self.line_fault(part, printable(&cause, 400)),
            Error::TooLarge(cause) if self.first_line > 0 => {
                Error::TooLarge(format!("line {}: {cause}", self.line(part)))
            }
            placed => placed,
        }
    }
}

pub(super) fn offset_in(whole: &str, part: &str) -> usize {
    part.as_ptr().addr() - whole.as_ptr().addr()
}

/// An error about the file as a whole.
pub(super) fn unplaced(cause: &str) -> Error {
    InputError { line: None, column: None, cause: cause.into() }.into()
}

/// White space, and the invisible characters that come along when a web page is copied.
pub(super) fn is_blank(character: char) -> bool {
    character.is_whitespace() || matches!(character, '\u{200b}' | '\u{2060}' | '\u{feff}')
}

pub(super) fn trim(text: &str) -> &str {
    text.trim_matches(is_blank)
}

pub(super) fn words(line: &str) -> impl Iterator<Item = &str> + Clone {
    line.split(is_blank).filter(|word| !word.is_empty())
}

pub(super) fn is_number(word: &str) -> bool {
    !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_digit())
}

/// The start of a user's text, in backticks, safe to show on a terminal.
pub(super) fn quote(text: &str) -> String {
    format!("`{}`", printable(text, 60))
}

fn printable(text: &str, length: usize) -> String {
    let mut shown = String::new();
    let mut characters = text.chars();
    for character in characters.by_ref().take(length) {
        match character {
            '\t' => shown.push(' '),
            _ if character.is_control() => shown.extend(character.escape_default()),
            _ => shown.push(character),
        }
    }
    if characters.next().is_some() {
        shown.push('…');
    }
    shown
}

/// [`support::position`] for a text of any length: the search for a suggestion is quadratic.
pub(super) fn choose(noun: &str, text: &str, names: &[&str]) -> Result<usize> {
    support::position(noun, &printable(trim(text), 60), names)
}
