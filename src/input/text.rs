//! The lines and words of a text, and how they are shown in messages.

use std::str::FromStr;

use crate::support::{self, Result};

/// Slices of a text that can be walked more than once.
pub(super) trait Parts<'a>: Iterator<Item = &'a str> + Clone {}

impl<'a, T: Iterator<Item = &'a str> + Clone> Parts<'a> for T {}

/// White space, and the invisible characters that come along when a web page is copied.
pub(super) fn is_blank(character: char) -> bool {
    character.is_whitespace() || matches!(character, '\u{200b}' | '\u{2060}' | '\u{feff}')
}

pub(super) fn trim(text: &str) -> &str {
    text.trim_matches(is_blank)
}

/// The lines that are not blank, trimmed.
pub(super) fn lines(text: &str) -> impl Parts<'_> {
    text.split('\n').map(trim).filter(|line| !line.is_empty())
}

pub(super) fn words(line: &str) -> impl Parts<'_> {
    line.split(is_blank).filter(|word| !word.is_empty())
}

/// Where `part`, a slice of `whole`, begins.
pub(super) fn offset(whole: &str, part: &str) -> usize {
    part.as_ptr().addr() - whole.as_ptr().addr()
}

/// What follows `part`, a slice of `whole`.
pub(super) fn after<'a>(whole: &'a str, part: &str) -> &'a str {
    &whole[offset(whole, part) + part.len()..]
}

pub(super) fn is_number(word: &str) -> bool {
    !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_digit())
}

/// A number of digits alone, if it fits.
pub(super) fn whole<T: FromStr>(word: &str) -> Option<T> {
    word.parse().ok().filter(|_| is_number(word))
}

/// In any letter case.
pub(super) fn is_among(word: &str, names: &[&str]) -> bool {
    names.iter().any(|name| word.eq_ignore_ascii_case(name))
}

/// The start of a user's text, in backticks, safe to show on a terminal.
pub(super) fn quote(text: &str) -> String {
    format!("`{}`", printable(text, 60))
}

pub(super) fn quote_or_nothing(text: &str) -> String {
    if text.is_empty() { "nothing".into() } else { quote(text) }
}

pub(super) fn printable(text: &str, length: usize) -> String {
    let mut shown = String::new();
    for character in text.chars().take(length) {
        match character {
            '\t' => shown.push(' '),
            _ if character.is_control() => shown.extend(character.escape_default()),
            _ => shown.push(character),
        }
    }
    if text.chars().nth(length).is_some() { shown + "…" } else { shown }
}

/// [`support::position`] for a text of any length: the search for a suggestion is quadratic.
pub(super) fn choose(noun: &str, text: &str, names: &[&str]) -> Result<usize> {
    support::position(noun, &printable(trim(text), 60), names)
}
