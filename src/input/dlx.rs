//! Knuth's DLX files: a line of items, then an option per line. Lines that begin with `|` are
//! comments. Primary items come first, as `name`, `uses|name` or `min:max|name`; secondary items
//! follow a lone `|`. An option colours a secondary item as `name:colour`.

use std::collections::{HashMap, HashSet};
use std::ops::RangeInclusive;

use super::source::{Source, is_number, quote};
use super::tally::{Tally, within};
use crate::error::{Error, Result};
use crate::puzzle::Matrix;

/// Opens the files that we write. In them no name, however odd, is taken for a title or for
/// another format.
pub(super) const HEADER: &str = "| exact cover, polycover format 1";

/// A comment of ours that restores the order of items where a secondary came before a primary.
const ORDER: &str = "| item order:";

const MAX_ITEMS: usize = 1_000_000;
const MAX_OPTIONS: usize = 4_000_000;
const MAX_WORDS: usize = 16_000_000;
const MAX_TITLE_LINES: usize = 5;

type Item<'a> = (&'a str, Option<RangeInclusive<u32>>);

/// `guessed` says that DLX was chosen only because the text resembles no other format.
pub(super) fn read(source: Source, guessed: bool, tally: &mut Tally) -> Result<Matrix> {
    let ours = source.text.starts_with(HEADER);
    let lines = source.text.split('\n').map(str::trim);
    let mut lines = lines.filter(|line| !line.is_empty() && !line.starts_with('|'));
    within("options", lines.clone().count().saturating_sub(1), MAX_OPTIONS)?;
    within(
        "words in a DLX file",
        lines.clone().flat_map(str::split_whitespace).count(),
        MAX_WORDS,
    )?;

    for _ in 0..if ours { 0 } else { title_lines(lines.clone()) } {
        lines.next().inspect(|title| tally.skip_title(source, title));
    }
    let item_line = lines.next().ok_or_else(|| source.cut_off("the line of items"))?;
    let commented = source.lines().next().is_some_and(|line| line.starts_with('|'));
    let unsure = guessed && !commented && !item_line.contains('|');
    let explain = |error| match error {
        Error::Invalid(cause) if unsure => Error::Invalid(format!(
            "{cause} (read as DLX, since the input resembles no other format)"
        )),
        error => error,
    };
    let order = source.text.lines().nth(1).filter(|_| ours).and_then(|l| l.strip_prefix(ORDER));
    let mut matrix =
        declare(item_line, order).map_err(|error| source.place(item_line, explain(error)))?;
    for line in lines {
        if is_remark(line) && matrix.item_index(first_word(line)).is_none() {
            continue;
        }
        let kept = add_option(&mut matrix, line).map_err(|e| source.place(line, explain(e)))?;
        if !kept {
            tally.warn(|| {
                let (number, option) = (source.line(line), quote(line));
                format!("line {number}: dropped option {option}, which has no primary item")
            });
        }
    }
    if unsure && matrix.option_count() == 0 {
        let cause = format!("{} begins no known format; is the input cut off?", quote(item_line));
        return Err(source.line_fault(item_line, cause));
    }
    Ok(matrix)
}

fn first_word(line: &str) -> &str {
    line.split_whitespace().next().unwrap_or_default()
}

/// A comment in the manner of other formats.
fn is_remark(line: &str) -> bool {
    matches!(first_word(line), "#" | "##" | "###" | "//")
}

/// The names that a line declares or uses.
fn names(line: &str) -> impl Iterator<Item = &str> {
    let words = line.split_whitespace().take(MAX_ITEMS);
    words.filter_map(|word| word.rsplit('|').next()?.split(':').next())
}

/// How many lines stand above the items. A title shares no name with the option that follows
/// the items, while the true line of items declares all of that option's names.
fn title_lines<'a>(lines: impl Iterator<Item = &'a str> + Clone) -> usize {
    let remarks = lines.clone().take_while(|line| is_remark(line)).count();
    let head: Vec<&str> = lines.skip(remarks).take(MAX_TITLE_LINES + 2).collect();
    for (titles, pair) in head.windows(2).enumerate() {
        let declared: HashSet<&str> = names(pair[0]).collect();
        if names(pair[1]).all(|name| declared.contains(name)) {
            return remarks + titles;
        }
        // No option has a bar, so a line that has one settles the matter.
        let shared = names(pair[1]).any(|name| declared.contains(name));
        if pair[0].contains('|') || (shared && !pair[1].contains('|')) {
            break;
        }
    }
    remarks
}

fn declare(line: &str, order: Option<&str>) -> Result<Matrix> {
    within("items", line.split_whitespace().filter(|&word| word != "|").count(), MAX_ITEMS)?;
    let mut items: Vec<Item> = Vec::new();
    let mut secondary = false;
    for word in line.split_whitespace() {
        match word {
            "|" if secondary => return Err(Error::Invalid("the items have a second `|`".into())),
            "|" => secondary = true,
            _ if secondary => items.push((word, None)),
            _ => items.push(primary(word)?),
        }
    }
    if let Some(order) = order {
        let ranks: HashMap<&str, usize> = order.split_whitespace().zip(0..MAX_ITEMS).collect();
        items.sort_by_cached_key(|(name, _)| ranks.get(name).copied());
    }
    let mut matrix = Matrix::new();
    for (name, uses) in items {
        match uses {
            Some(uses) => matrix.add_primary(name, uses)?,
            None => matrix.add_secondary(name)?,
        }
    }
    Ok(matrix)
}

fn primary(word: &str) -> Result<Item<'_>> {
    let Some((uses, name)) = word.split_once('|') else { return Ok((word, Some(1..=1))) };
    let (min, max) = uses.split_once(':').unwrap_or((uses, uses));
    let number = |digits: &str| digits.parse().ok().filter(|_| is_number(digits));
    let (min, max) = number(min).zip(number(max)).ok_or_else(|| {
        Error::Invalid(format!(
            "{} is not an item such as `name`, `2|name` or `1:3|name`; the `|` before the \
             secondary items needs a space on each side",
            quote(word)
        ))
    })?;
    Ok((name, Some(min..=max)))
}

/// Returns false for an option that is dropped since it has no primary item.
fn add_option(matrix: &mut Matrix, line: &str) -> Result<bool> {
    let uses = line.split_whitespace().map(|word| match word.split_once(':') {
        Some((name, colour)) => (name, Some(colour)),
        None => (word, None),
    });
    let is_secondary = |name| matrix.item_index(name).is_some_and(|item| !matrix.is_primary(item));
    if uses.clone().all(|(name, _)| is_secondary(name)) {
        return Ok(false);
    }
    // One use more than there are items is enough to show a repeat.
    matrix.add_option(uses.take(matrix.items.len() + 1)).map(|_| true)
}

pub(super) fn write(matrix: &Matrix) -> Result<String> {
    let (mut primaries, mut secondaries) = (Vec::new(), Vec::new());
    for item in &matrix.items {
        let name = &item.name;
        match item.uses.clone().map(RangeInclusive::into_inner) {
            None => secondaries.push(name.as_str()),
            Some((1, 1)) => primaries.push(name.clone()),
            Some((min, max)) if min == max => primaries.push(format!("{min}|{name}")),
            Some((min, max)) => primaries.push(format!("{min}:{max}|{name}")),
        }
    }
    if primaries.is_empty() {
        return Err(Error::Unsupported("a DLX file needs at least one primary item".into()));
    }
    let mut text = format!("{HEADER}\n");
    if !matrix.items.is_sorted_by_key(|item| item.uses.is_none()) {
        let names: Vec<&str> = matrix.items.iter().map(|item| item.name.as_str()).collect();
        text += &format!("{ORDER} {}\n", names.join(" "));
    }
    text += &primaries.join(" ");
    if !secondaries.is_empty() {
        text += &format!(" | {}", secondaries.join(" "));
    }
    text.push('\n');
    for option in 0..matrix.option_count() {
        text += &matrix.option_words(option).join(" ");
        text.push('\n');
    }
    Ok(text)
}
