//! Knuth's DLX files: a line of items, then an option per line. Lines that begin with `|` are
//! comments. Primary items come first, as `name`, `uses|name` or `min:max|name`; secondary items
//! follow a lone `|`. An option colours a secondary item as `name:colour`, and may end in
//! `| value 5`.

use std::collections::HashMap;
use std::ops::RangeInclusive;

use super::Codec;
use super::dlx_head::{
    self, Fit, declares, first_word, has_cost, is_picture, is_remark, split_value,
};
use super::quota::{Quota, within};
use super::source::{Source, is_number, quote};
use crate::puzzle::{Matrix, Piece, Problem};
use crate::support::{Error, Result};

pub(super) const CODEC: Codec = Codec {
    signature: Some(HEADER),
    holds_many: false,
    memory: |length| 8 * length + (20 * length).min(160 << 20),
    read: |source, asked, quota| Ok(vec![read(source, asked.is_guess, quota)?.into()]),
    write_case: |case| match case {
        Problem::Matrix(matrix) => write(matrix).map(Some),
        Problem::Board(_) | Problem::Holes(_) => Ok(None),
    },
    head: |_| String::new(),
};

/// Opens the files that we write, before the version: 2 with values, and else 1. In them no name,
/// however odd, is taken for a title or for another format.
const HEADER: &str = "| exact cover, polycover format ";

/// A comment of ours that restores the order of items where a secondary came before a primary.
const ORDER: &str = "| item order:";

pub(super) const MAX_ITEMS: usize = 1_000_000;
pub(super) const MAX_OPTIONS: usize = 4_000_000;
pub(super) const MAX_WORDS: usize = 16_000_000;

pub(super) type Item<'a> = (&'a str, Option<RangeInclusive<u32>>);

/// `guessed` says that DLX was chosen only because the text resembles no other format.
fn read(source: Source, guessed: bool, quota: &mut Quota) -> Result<Matrix> {
    let version = source.text.strip_prefix(HEADER).map(first_word);
    if let Some(version) = version.filter(|word| word.parse().is_ok_and(|number: u32| number > 2)) {
        let cause = format!("this is version {version}; polycover reads 1 and 2");
        return Err(source.line_fault(version, cause));
    }
    let ours = version.is_some();
    let mut lines = dlx_head::lines(source);
    within("options", lines.clone().count().saturating_sub(1), MAX_OPTIONS)?;
    within(
        "words in a DLX file",
        lines.clone().flat_map(|line| split_value(line).0.split_whitespace()).count(),
        MAX_WORDS,
    )?;

    let above = if ours { 0 } else { dlx_head::lines_above(lines.clone()) };
    let picture =
        [0, above].into_iter().find(|&skipped| !ours && is_picture(lines.clone().skip(skipped)));
    if let Some(line) = picture.and_then(|skipped| lines.clone().nth(skipped))
        && (guessed || dlx_head::fit(lines.clone()) == Fit::Invalid)
    {
        return Err(super::detect::bare_drawing(source, line));
    }
    let item_line = lines.clone().nth(above).ok_or_else(|| source.cut_off("the line of items"))?;
    for line in lines.by_ref().take(above) {
        if !line.starts_with('#') && !line.starts_with("//") {
            quota.skip_title(source, line);
        } else if line.len() > item_line.len() && declares(line, item_line) {
            quota.warn(|| {
                format!(
                    "line {}: skipped {} as a comment, not as the items",
                    source.line(line),
                    quote(line)
                )
            });
        }
    }
    lines.next();
    if guessed && !ours && is_remark(item_line) {
        let (number, word) = (source.line(item_line), first_word(item_line));
        quota.warn(|| {
            format!("line {number}: read `{word}` as an item; DLX comments begin with `|`")
        });
    } else if guessed
        && !ours
        && lines.clone().next().is_some()
        && lines.clone().all(super::matrix::is_row)
    {
        quota.warn(|| {
            "read as DLX with items named by digits; the format `matrix` reads rows of 0 and 1"
                .into()
        });
    }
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
    let mut number = 0;
    for line in lines {
        if is_remark(line) && matrix.item_index(first_word(line)).is_none() {
            continue;
        }
        if line.contains('|') && has_cost(line) {
            let cause = format!(
                "option {} has a cost, as in Knuth's DLX5, which polycover does not read; \
                 for the greatest sum of values, end options as in `a b | value 5`",
                quote(line)
            );
            return Err(source.line_fault(line, cause));
        }
        quota.check_at(matrix.option_count())?;
        let (uses, value) = split_value(line);
        let value = value.map(|digits| parse_value(source, digits)).transpose()?;
        let added = add_option(&mut matrix, uses).map_err(|e| source.place(line, explain(e)))?;
        number += 1;
        added.inspect(|&option| matrix.labels.number_last(option, number));
        if let Some(value) = value {
            // Dropping it could lower the optimum.
            let cause = "an option with a value needs a primary item; `0:1|name` declares one \
                         that may stay unused";
            matrix.set_value(added.ok_or_else(|| source.line_fault(line, cause))?, value)?;
        } else if added.is_none() {
            quota.warn(|| {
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

fn parse_value(source: Source, digits: &str) -> Result<u32> {
    let max = Piece::MAX_VALUE;
    digits.parse().ok().filter(|&value| is_number(digits) && value <= max).ok_or_else(|| {
        let found = if digits.is_empty() { "nothing".into() } else { quote(digits) };
        source.fault(digits, format!("expected a whole value from 0 to {max}, found {found}"))
    })
}

/// The words of the line of items. As in Knuth's programs, the bar needs no space after it.
pub(super) fn item_words(line: &str) -> impl Iterator<Item = &str> {
    let words = line.split_whitespace();
    let parts =
        words.flat_map(|word| word.strip_prefix('|').map_or([word, ""], |name| ["|", name]));
    parts.filter(|part| !part.is_empty())
}

fn declare(line: &str, order: Option<&str>) -> Result<Matrix> {
    within("items", item_words(line).filter(|&word| word != "|").count(), MAX_ITEMS)?;
    let mut items: Vec<Item> = Vec::new();
    let mut secondary = false;
    for word in item_words(line) {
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

pub(super) fn primary(word: &str) -> Result<Item<'_>> {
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

/// The option's index, or `None` if it is dropped since it has no primary item.
fn add_option(matrix: &mut Matrix, line: &str) -> Result<Option<usize>> {
    let uses = line.split_whitespace().map(Matrix::split_word);
    let is_secondary = |name| matrix.item_index(name).is_some_and(|item| !matrix.is_primary(item));
    if uses.clone().all(|(name, _)| is_secondary(name)) {
        return Ok(None);
    }
    // One use more than there are items is enough to show a repeat.
    matrix.add_option(uses.take(matrix.items.len() + 1)).map(Some)
}

fn write(matrix: &Matrix) -> Result<String> {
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
    let mut text = format!("{HEADER}{}\n", if matrix.has_values() { 2 } else { 1 });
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
        text.extend(matrix.value(option).map(|value| format!(" | value {value}")));
        text.push('\n');
    }
    Ok(text)
}
