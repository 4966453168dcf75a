//! Knuth's DLX files: a line of items, then an option per line. Lines that begin with `|` are
//! comments. Primary items come first, as `name`, `uses|name` or `min:max|name`; secondary items
//! follow a lone `|`. An option colours a secondary item as `name:colour`, and may end in
//! `| value 5`, or in costs such as `|5`, which add up.

use std::collections::HashMap;
use std::ops::RangeInclusive;

use super::dlx_head::{self, Amount, Fit, first_word, is_picture, is_remark, split_amount};
use super::quota::{Quota, within};
use super::source::{Source, is_number, quote};
use super::{Codec, costs};
use crate::puzzle::{Goal, Matrix, Piece, Problem};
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

/// Opens the files that we write, before the version: 2 with values, 3 under a goal that minimises,
/// and else 1. In them no name, however odd, is taken for a title or for another format.
const HEADER: &str = "| exact cover, polycover format ";

/// A comment of ours that restores the order of items where a secondary came before a primary.
const ORDER: &str = "| item order:";

/// A comment of ours for the one goal that the options do not show.
const FEWEST: &str = "| goal: fewest";

/// Comments of ours above an option: its name in JSON, and how many were dropped before it.
const NAME: &str = "| name:";
const DROPPED: &str = "| dropped:";

pub(super) const MAX_ITEMS: usize = 1_000_000;
pub(super) const MAX_OPTIONS: usize = 4_000_000;
pub(super) const MAX_WORDS: usize = 16_000_000;

type Item<'a> = (&'a str, Option<RangeInclusive<u32>>);

/// `guessed` says that nothing but the text speaks for DLX.
fn read(source: Source, guessed: bool, quota: &mut Quota) -> Result<Matrix> {
    let comments = source.text.lines().map(str::trim).filter(|line| !line.is_empty());
    let comments = comments.take_while(|line| line.starts_with('|'));
    let version = comments.clone().find_map(|line| line.strip_prefix(HEADER)).map(first_word);
    if let Some(version) = version.filter(|word| word.parse().is_ok_and(|number: u32| number > 3)) {
        let cause = format!("this is version {version}; polycover reads 1 to 3");
        return Err(source.line_fault(version, cause));
    }
    let ours = version.is_some();
    let mut lines = dlx_head::lines(source);
    within("options", lines.clone().count().saturating_sub(1), MAX_OPTIONS)?;
    within(
        "words in a DLX file",
        lines.clone().flat_map(|line| split_amount(line).0.split_whitespace()).count(),
        MAX_WORDS,
    )?;

    let sizes = if ours { None } else { dlx_head::sizes(lines.clone()) };
    let above = match &sizes {
        _ if ours => 0,
        Some((at, _)) => at + 1,
        None => dlx_head::lines_above(lines.clone()),
    };
    let picture =
        [0, above].into_iter().find(|&skipped| !ours && is_picture(lines.clone().skip(skipped)));
    if let Some(line) = picture.and_then(|skipped| lines.clone().nth(skipped))
        && (guessed || dlx_head::fit(lines.clone()) == Fit::Invalid)
    {
        return Err(super::detect::bare_drawing(source, line));
    }
    let mut head: Vec<&str> = lines.by_ref().take(above).collect();
    let sizes = sizes.and_then(|(_, sizes)| Some((head.pop()?, sizes)));
    for title in head.into_iter().filter(|it| !it.starts_with('#') && !it.starts_with("//")) {
        quota.skip_title(source, title);
    }
    let item_line = lines.clone().next().ok_or_else(|| source.cut_off("the line of items"))?;
    let is_unmarked = guessed && comments.clone().next().is_none();
    if let Some(cause) = is_unmarked.then(|| dlx_head::doubt(lines.clone())).flatten() {
        let cause = format!("{cause}; remove them, or set `format = dlx` if they are items");
        return Err(source.line_fault(item_line, cause));
    }
    let unsure = is_unmarked && !item_line.contains('|');
    let explain = |error| match error {
        Error::Invalid(cause) if unsure => {
            Error::Invalid(format!("the input is in no known format; as DLX, {cause}"))
        }
        error => error,
    };
    let order = comments.clone().find_map(|line| line.strip_prefix(ORDER)).filter(|_| ours);
    let mut matrix =
        declare(item_line, order).map_err(|error| source.place(item_line, explain(error)))?;
    let (mut number, mut before) = (0_usize, item_line);
    for line in lines.skip(1) {
        if is_remark(line) && matrix.item_index(first_word(line)).is_none() {
            continue;
        }
        let between = &source.text[source.offset(before) + before.len()..source.offset(line)];
        let (name, dropped) = if ours { label(source, between)? } else { Default::default() };
        (number, before) = (number.saturating_add(dropped).saturating_add(1), line);
        let (uses, amount) = split_amount(line);
        let added =
            Line { line, name: &name, number, uses, amount }.add_to(&mut matrix, source, quota);
        added.map_err(|it| source.place(line, if amount.is_some() { it } else { explain(it) }))?;
    }
    if unsure && matrix.option_count() == 0 {
        let cause = format!("{} begins no known format; is the input cut off?", quote(item_line));
        return Err(source.line_fault(item_line, cause));
    }
    let items = matrix.items.len();
    if let Some((line, sizes)) = sizes
        && ![&[items][..], &[number], &[items, number], &[number, items]].contains(&&sizes[..])
    {
        let cause =
            format!("{} is not the size below: {items} items, {number} options", quote(line));
        return Err(source.line_fault(line, cause));
    }
    let asks_fewest = ours && comments.clone().any(|line| line == FEWEST);
    if asks_fewest { matrix.with_goal(Goal::Fewest) } else { Ok(matrix) }
}

/// What our comments say of the option below them.
fn label(source: Source, comments: &str) -> Result<(String, usize)> {
    let (mut name, mut dropped) = (String::new(), 0);
    for line in Source::new(comments).lines() {
        let damaged = |_| source.line_fault(line, format!("{} is damaged", quote(line)));
        if let Some(text) = line.strip_prefix(NAME) {
            name = serde_json::from_str(text).map_err(damaged)?;
        } else if let Some(digits) = line.strip_prefix(DROPPED) {
            dropped = serde_json::from_str::<u32>(digits).map_err(damaged)? as usize;
        }
    }
    Ok((name, dropped))
}

/// An option as a file has it.
pub(super) struct Line<'a> {
    pub(super) line: &'a str,
    pub(super) name: &'a str,
    pub(super) number: usize,
    pub(super) uses: &'a str,
    pub(super) amount: Option<Amount<'a>>,
}

impl Line<'_> {
    /// As in Knuth's programs, an option without a primary item is dropped.
    pub(super) fn add_to(
        self,
        matrix: &mut Matrix,
        source: Source,
        quota: &mut Quota,
    ) -> Result<()> {
        quota.check_at(self.number)?;
        let (value, cost) = match self.amount {
            Some(Amount::Value(digits)) => (Some(parse_value(source, digits)?), None),
            Some(Amount::Cost(terms)) => (None, Some(parse_cost(terms)?)),
            None => (None, None),
        };
        let uses = self.uses.split_whitespace().map(Matrix::split_word);
        if matrix.has_primary(uses.clone().map(|it| it.0)) {
            // One use more than there are items is enough to show a repeat.
            let option = matrix.add_named_option(self.name, uses.take(matrix.items.len() + 1))?;
            matrix.labels.number_last(option, self.number);
            cost.map(|cost| costs::charge(matrix, cost, (source, self.line), quota)).transpose()?;
            return value.map_or(Ok(()), |value| matrix.set_value(option, value));
        } else if value.is_some() {
            // Dropping it could lower the optimum.
            let cause = "an option with a value needs a primary item; `0:1|name` declares one \
                         that may stay unused";
            return Err(source.line_fault(self.line, cause));
        }
        quota.warn(|| {
            let (number, option) = (source.line(self.line), quote(self.line));
            format!("line {number}: dropped option {option}, which has no primary item")
        });
        Ok(())
    }
}

fn parse_value(source: Source, digits: &str) -> Result<u32> {
    let max = Piece::MAX_VALUE;
    digits.parse().ok().filter(|&value| is_number(digits) && value <= max).ok_or_else(|| {
        let found = if digits.is_empty() { "nothing".into() } else { quote(digits) };
        source.fault(digits, format!("expected a whole value from 0 to {max}, found {found}"))
    })
}

fn parse_cost(terms: &str) -> Result<u32> {
    terms.split('|').try_fold(0_u32, |sum, term| Ok(sum.saturating_add(costs::parse(term.trim())?)))
}

/// The words of the line of items. As in Knuth's programs, the bar needs no space after it.
pub(super) fn item_words(line: &str) -> impl Iterator<Item = &str> {
    let words = line.split_whitespace();
    let parts =
        words.flat_map(|word| word.strip_prefix('|').map_or([word, ""], |name| ["|", name]));
    parts.filter(|part| !part.is_empty())
}

pub(super) fn declare(line: &str, order: Option<&str>) -> Result<Matrix> {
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
    let version = if matrix.goal().minimises() { 3 } else { 1 + u8::from(matrix.has_values()) };
    let mut text = format!("{HEADER}{version}\n");
    text.extend((matrix.goal() == Goal::Fewest).then(|| format!("{FEWEST}\n")));
    if !matrix.items.is_sorted_by_key(|item| item.uses.is_none()) {
        let names: Vec<&str> = matrix.items.iter().map(|item| item.name.as_str()).collect();
        text += &format!("{ORDER} {}\n", names.join(" "));
    }
    text += &primaries.join(" ");
    if !secondaries.is_empty() {
        text += &format!(" | {}", secondaries.join(" "));
    }
    text.push('\n');
    let mut number = 0;
    for option in 0..matrix.option_count() {
        let before = std::mem::replace(&mut number, matrix.option_number(option));
        text.extend((number - before > 1).then(|| format!("{DROPPED} {}\n", number - before - 1)));
        let name = matrix.option_name(option).map(serde_json::Value::from);
        text.extend(name.map(|name| format!("{NAME} {name}\n")));
        text += &matrix.option_words(option).join(" ");
        text.extend(matrix.value(option).map(|value| format!(" | value {value}")));
        text.extend(matrix.cost(option).map(|cost| format!(" |{cost}")));
        text.push('\n');
    }
    Ok(text)
}
