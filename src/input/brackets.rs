//! Grids of 0 and 1 as programs print them: a bracketed list of bracketed rows.

use super::fault::{Fault, Result};
use super::rows::digit;
use super::text::{is_blank, offset};

/// Markdown escapes brackets with a backslash.
pub(super) fn skip_space(text: &str) -> &str {
    text.trim_start_matches(|c| is_blank(c) || c == '\\')
}

pub(super) fn after_opening(text: &str) -> Option<&str> {
    text.strip_prefix(['[', '{']).map(skip_space)
}

pub(super) fn closer(opening: &str) -> char {
    if opening.starts_with('[') { ']' } else { '}' }
}

/// Whether `text` begins with two opening brackets and a digit.
pub(super) fn opens_grid(text: &str) -> bool {
    let inside = after_opening(text).and_then(after_opening);
    inside.is_some_and(|inside| inside.starts_with(|c: char| c.is_ascii_digit()))
}

pub(super) fn has_grid(text: &str) -> bool {
    text.match_indices(['[', '{']).any(|(at, _)| opens_grid(&text[at..]))
}

/// What stands before a grid near the start of `text`, and the rest.
pub(super) fn split_at_grid(text: &str) -> Option<(&str, &str)> {
    let mut openings = text.match_indices(['[', '{']).take(4).map(|(at, _)| at);
    Some(text.split_at(openings.find(|&at| opens_grid(&text[at..]))?))
}

/// Whether what follows a grid only ends its statement.
pub(super) fn is_ending(rest: &str) -> bool {
    rest.chars().all(|c| is_blank(c) || ")};".contains(c))
}

/// Whether a text has one grid, and nothing but a matrix can be meant by it.
pub(super) fn is_lone_grid(text: &str) -> bool {
    split_at_grid(text).is_some_and(|(before, grid)| {
        let label = before.to_ascii_lowercase();
        !before.rsplit_once('{').is_some_and(|(_, keys)| keys.contains(','))
            && !["board", "table", "piece", "shape", "cells"].iter().any(|it| label.contains(it))
            && read_grid(grid, |_, _| Ok(())).is_ok_and(is_ending)
    })
}

/// The comment of source code that `text` begins with, if any.
pub(super) fn comment(text: &str) -> Option<&str> {
    if text.starts_with("/*") {
        // An unclosed one runs to the end, so that no later one is searched for its end again.
        return Some(text.find("*/").map_or(text, |end| &text[..end + 2]));
    }
    let hash = text.strip_prefix('#').is_some_and(|rest| rest.starts_with([' ', '[']));
    (hash || text.starts_with("//")).then(|| text.lines().next())?
}

/// Visits the text and the cells of each row of the grid that opens `text`. Gives what follows it.
pub(super) fn read_grid(
    text: &str,
    mut visit: impl FnMut(&str, &[bool]) -> Result<()>,
) -> Result<&str> {
    let (mut cells, mut width) = (Vec::new(), None);
    read_list(text, |start| {
        after_opening(start).ok_or_else(|| Fault::expected_at("a row in brackets", start))?;
        cells.clear();
        let rest = read_list(start, |here| {
            let end = here.find(|c| matches!(c, ',' | ']' | '}' | '\\') || is_blank(c));
            let (cell, rest) = here.split_at(end.unwrap_or(here.len()));
            let one = digit(cell.trim_matches(['"', '\'']));
            cells.push(one.ok_or_else(|| Fault::expected_at("0 or 1", here))?);
            Ok(rest)
        })?;
        let (row, found) = (&start[..offset(start, rest)], cells.len());
        let width = *width.get_or_insert(found);
        if found != width {
            return Err(Fault::width(row, found, width, "").at(row));
        }
        visit(row, &cells).map(|()| rest)
    })
}

/// `element` reads one from the start of its text. Both give what follows.
fn read_list<'a>(
    text: &'a str,
    mut element: impl FnMut(&'a str) -> Result<&'a str>,
) -> Result<&'a str> {
    let (end, mut rest) = (closer(text), &text[1..]);
    loop {
        rest = skip_space(rest);
        if let Some(comment) = comment(rest) {
            rest = &rest[comment.len()..];
        } else if let Some(after) = rest.strip_prefix(end) {
            return Ok(after);
        } else if rest.is_empty() {
            return Err(Fault::cut_off(format!("the `{end}` that closes a list")));
        } else {
            rest = skip_space(element(rest)?);
            rest = rest.strip_prefix(',').unwrap_or(rest);
        }
    }
}
