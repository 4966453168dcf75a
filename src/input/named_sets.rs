//! Exact cover as named sets: a line `name: item item` for each option.
//!
//! The items are those of a line such as `Universe: a b c`, or else all that occur. The words mean
//! what they do in DLX, and may also stand in brackets or between commas.

use std::collections::HashSet;

use itertools::Itertools;

use super::dlx_head::{self, is_remark, split_amount};
use super::fault::{Fault, OnLine, Result, refuse};
use super::options::{Amount, MAX_ENTRIES, MAX_ITEMS, MAX_OPTIONS, Options};
use super::quota::{Quota, within};
use super::rows::bit;
use super::text::{self, Parts, is_among, is_blank, quote, trim, words};
use super::{dlx, matrix};
use crate::puzzle::Matrix;

const HEAD_LINES: usize = 50;
const UNIVERSE: [&str; 5] = ["universe", "items", "elements", "columns", "ground set"];
const HEADINGS: [&str; 4] = ["sets", "subsets", "options", "rows"];

fn lines(text: &str) -> impl Parts<'_> {
    text::lines(text).filter(|line| !line.starts_with('|') && !is_remark(line))
}

fn unquoted(text: &str) -> &str {
    let inside = |(open, close)| text.strip_prefix(open)?.strip_suffix(close);
    [('"', '"'), ('\'', '\''), ('“', '”'), ('‘', '’')].into_iter().find_map(inside).unwrap_or(text)
}

/// The name of a line, and its list. Of `12:30: a b`, the name is `12:30`.
fn split(line: &str) -> Option<(&str, &str)> {
    let signs =
        line.match_indices([':', '=']).map(|(at, sign)| (&line[..at], sign, &line[at + 1..]));
    let (name, _, list) = (signs.clone())
        .find(|&(_, sign, list)| match sign {
            ":" => list.is_empty() || list.starts_with(is_blank),
            _ => list.trim_start_matches(is_blank).starts_with(['{', '[', '(']),
        })
        .or_else(|| {
            signs.take(1).find(|&(name, sign, _)| sign == ":" && words(name).count() == 1)
        })?;
    let name = trim(name);
    Some((unquoted(name.strip_prefix("- ").unwrap_or(name)), trim(list)))
}

/// The entries of a list, as its commas or else its spaces set them apart.
fn entries(list: &str) -> Vec<&str> {
    let list = trim(list.trim_end_matches([';', ',']));
    let inside = |(open, close): (char, char)| {
        list.strip_prefix(open)?.strip_suffix(close).filter(|inside| !inside.contains(close))
    };
    let list = [('{', '}'), ('[', ']'), ('(', ')')].into_iter().find_map(inside).unwrap_or(list);
    // A comma within brackets, as in `(0,1)`, is part of a name.
    let mut depth = 0;
    let parts = list.split(|c| {
        depth += dlx_head::nesting(c);
        depth == 0 && matches!(c, ',' | ';')
    });
    let parts: Vec<&str> = parts.map(trim).filter(|part| !part.is_empty()).collect();
    match parts[..] {
        [only] if unquoted(only).contains(['"', '\'']) || unquoted(only) == only => {
            words(only).map(unquoted).collect()
        }
        _ => parts.into_iter().map(unquoted).collect(),
    }
}

/// Whether most lines near the top are named lists, and neither rows of a matrix nor a puzzle's keys.
pub(super) fn is_likely(text: &str) -> bool {
    let head = lines(text).take(HEAD_LINES);
    let named: Vec<_> = head.clone().filter_map(split).filter(|it| !it.1.is_empty()).collect();
    let has = |names| named.iter().any(|(name, _)| is_among(name, names));
    let is_row = |list: &str| entries(list).iter().all(|cell| bit(cell).is_some());
    named.len() > 1
        && 2 * named.len() > head.count()
        && (has(&UNIVERSE)
            || !has(&["board", "layers", "pieces", "game_board"])
                && 2 * named.iter().filter(|it| is_row(it.1) && entries(it.1).len() > 1).count()
                    <= named.len())
}

/// A line with its name, if it has one, and its words as DLX has them.
struct Set<'a> {
    line: &'a str,
    name: Option<&'a str>,
    words: String,
    amount: Amount<'a>,
}

pub(super) fn read(text: &str, quota: &mut Quota) -> Result<Matrix> {
    let (mut sets, mut phrases, mut size) = (Vec::new(), Vec::new(), 0);
    for line in lines(text) {
        let (name, list) = split(line).map_or((None, line), |(name, list)| (Some(name), list));
        let (list, amount) = split_amount(list);
        let entries = entries(list);
        size += entries.len();
        within("options", sets.len(), MAX_OPTIONS).and(within("words", size, MAX_ENTRIES))?;
        quota.watch.check_at(sets.len())?;
        phrases.extend(entries.iter().copied().filter(|entry| entry.contains(is_blank)));
        let word =
            |it: &&str| if it.contains(is_blank) { matrix::as_item(it) } else { it.to_string() };
        if !(entries.is_empty() && name.is_some_and(|name| is_among(name, &HEADINGS))) {
            sets.push(Set { line, name, words: entries.iter().map(word).join(" "), amount });
        }
    }
    let (titles, declared) = head(&sets)?;
    sets.drain(..titles).for_each(|title| quota.skip_title(title.line));
    let matrix = match declared.map(|at| sets.remove(at - titles)) {
        Some(Set { line, words, .. }) => dlx::declare(&words, None).on(line)?,
        None => union(&sets, &phrases)?,
    };
    let mut options = Options::of(matrix, quota);
    let first = sets.first().ok_or_else(|| Fault::cut_off("a set such as `name: item item`"))?;
    if let Some(cause) = dlx_head::punctuation(sets.iter().map(|set| set.words.as_str())) {
        refuse!(on = first.line, "{cause}; remove them");
    }
    for Set { line, name, words, amount } in sets {
        let name = name.ok_or_else(|| Fault::expected("`name: item item`", line).on(line))?;
        options.add(line, name, options.uses(&words).on(line)?, amount)?;
    }
    Ok(options.matrix)
}

/// How many lines are titles, and which line declares the items.
fn head(sets: &[Set]) -> Result<(usize, Option<usize>)> {
    let is_universe = |set: &Set| set.name.is_some_and(|name| is_among(name, &UNIVERSE));
    let named = sets.iter().position(is_universe);
    let mut titles = 0;
    while let Some((first, rest)) = sets[titles..].split_first().filter(|_| titles < HEAD_LINES) {
        let own: HashSet<&str> = dlx_head::names(&first.words).collect();
        let mut others = rest.iter().flat_map(|set| dlx_head::names(&set.words));
        let is_loose = first.name.is_none_or(|name| is_among(name, &["title"])) || own.is_empty();
        if named.is_some_and(|named| named == titles) || rest.is_empty() {
            break;
        } else if named.is_some() && first.name.is_none()
            || (is_loose || named.is_some()) && !others.clone().any(|item| own.contains(item))
        {
            titles += 1;
        } else if named.is_some() || first.name.is_some() && !others.all(|it| own.contains(it)) {
            break;
        } else if first.name.is_none_or(|name| is_among(name, &["U", "X"])) {
            return Ok((titles, Some(titles)));
        } else {
            let doubt = "this line has every item, so it may declare them or be an option";
            refuse!(on = first.line, "{doubt}; name it `items`, or put such a line above it");
        }
    }
    Ok((titles, named))
}

/// A matrix with each item that occurs. `phrases` are those of several words.
fn union(sets: &[Set], phrases: &[&str]) -> Result<Matrix> {
    let is_row = |set: &Set| {
        set.words.len() == sets[0].words.len().max(2) && set.words.chars().all(|c| "01".contains(c))
    };
    if let Some(first) = sets.first().filter(|_| sets.iter().all(is_row)) {
        let cause = "these may be items or rows of a matrix; put spaces between the digits of a \
                     row, or a line `items: ...` above";
        refuse!(on = first.line, "{cause}");
    }
    let mut matrix = Matrix::new();
    for set in sets {
        for word in set.words.split_whitespace() {
            if matrix.item_index(word).is_none() {
                within("items", matrix.items.len() + 1, MAX_ITEMS)?;
                matrix.add_primary(word, 1..=1).on(set.line)?;
            }
        }
    }
    let is_item = |word| matrix.item_index(word).is_some();
    if let Some(&phrase) = phrases.iter().find(|phrase| words(phrase).any(is_item)) {
        refuse!(on = phrase, "{} may be one item or several; add commas, or `_`", quote(phrase));
    }
    Ok(matrix)
}
