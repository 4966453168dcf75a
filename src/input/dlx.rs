//! Knuth's DLX files: a line of items, then an option per line. Lines that begin with `|` are
//! comments. Primary items come first, as `name`, `uses|name` or `min:max|name`; secondary items
//! follow a lone `|`. An option colours a secondary item as `name:colour`, and may end in
//! `| value 5`, or in costs such as `|5`, which add up.

use std::collections::HashMap;
use std::ops::RangeInclusive;

use itertools::Itertools;

use super::dlx_head::{self, Fit, first_word, is_remark, split_amount};
use super::fault::{Fault, OnLine, Result, refuse};
use super::options::{Amount, MAX_ITEMS, Options};
use super::quota::{Quota, within};
use super::text::{Parts, after, lines, offset, quote, whole};
use crate::puzzle::{Goal, Matrix, MatrixItem};
use crate::support::Error;

/// Opens the files that we write, before the version: 2 with values, 3 under a goal that minimises,
/// and else 1. In them no name, however odd, is taken for a title or for another format.
pub(super) const HEADER: &str = "| exact cover, polycover format ";

/// A comment of ours that restores the order of items where a secondary came before a primary.
const ORDER: &str = "| item order:";

/// A comment of ours for the one goal that the options do not show.
const FEWEST: &str = "| goal: fewest";

/// Comments of ours above an option: its name in JSON, and how many were dropped before it.
const NAME: &str = "| name:";
const DROPPED: &str = "| dropped:";

/// `is_guess` says that nothing but the text speaks for DLX.
pub(super) fn read(text: &str, is_guess: bool, quota: &mut Quota) -> Result<Matrix> {
    let comments = text.lines().map(str::trim).filter(|line| !line.is_empty());
    let comments = comments.take_while(|line| line.starts_with('|'));
    let version = comments.clone().find_map(|line| line.strip_prefix(HEADER)).map(first_word);
    if let Some(version) = version.filter(|word| word.parse().is_ok_and(|number: u32| number > 3)) {
        refuse!(on = version, "this is version {version}; polycover reads 1 to 3");
    }
    let is_ours = version.is_some();
    let ours = |start| comments.clone().find_map(|it| it.strip_prefix(start)).filter(|_| is_ours);
    let mut lines = dlx_head::lines(text);
    let sizes = if is_ours { None } else { skip_head(&mut lines, is_guess, quota)? };
    let items = lines.clone().next().ok_or_else(|| Fault::cut_off("the line of items"))?;
    let is_unmarked = is_guess && comments.clone().next().is_none();
    if let Some(cause) = is_unmarked.then(|| dlx_head::doubt(lines.clone())).flatten() {
        refuse!(on = items, "{cause}; remove them, or set `format = dlx` if they are items");
    }
    let is_unsure = is_unmarked && !items.contains('|');
    let preface = if is_unsure { "the input is in no known format; as DLX, " } else { "" };
    let explain = |fault: Fault| fault.prefixed(preface);
    let mut options = Options::of(declare(items, ours(ORDER)).map_err(explain).on(items)?, quota);
    let mut before = items;
    for line in lines.skip(1) {
        if is_remark(line) && options.matrix.item_index(first_word(line)).is_none() {
            continue;
        }
        let between = after(&text[..offset(text, line)], std::mem::replace(&mut before, line));
        let (name, dropped) = if is_ours { label(between)? } else { Default::default() };
        options.count = options.count.saturating_add(dropped as usize);
        let (words, amount) = split_amount(line);
        let added = options.uses(words).and_then(|uses| options.add(line, &name, uses, amount));
        if let Amount::None = amount { added.map_err(explain) } else { added }.on(line)?;
    }
    if is_unsure && options.matrix.option_count() == 0 {
        refuse!(on = items, "{} begins no known format; is the input cut off?", quote(items));
    }
    let matrix = options.finish(sizes)?;
    Ok(if ours(FEWEST) == Some("") { matrix.with_goal(Goal::Fewest)? } else { matrix })
}

/// Moves `lines` on to the items, and gives any line of sizes above them.
fn skip_head<'a>(
    lines: &mut impl Parts<'a>,
    is_guess: bool,
    quota: &mut Quota,
) -> Result<Option<(&'a str, Vec<usize>)>> {
    let sizes = dlx_head::sizes(lines.clone());
    let above = sizes.as_ref().map_or_else(|| dlx_head::lines_above(lines.clone()), |it| it.0 + 1);
    let rests = [0, above].map(|skipped| lines.clone().skip(skipped));
    if let Some(line) = rests.into_iter().find_map(dlx_head::picture)
        && (is_guess || dlx_head::fit(lines.clone()) == Fit::Invalid)
    {
        return Err(super::detect::bare_drawing(line));
    }
    let mut head: Vec<&str> = lines.take(above).collect();
    let sizes = sizes.and_then(|(_, sizes)| Some((head.pop()?, sizes)));
    head.retain(|line| !line.starts_with('#') && !line.starts_with("//"));
    head.into_iter().for_each(|title| quota.skip_title(title));
    Ok(sizes)
}

/// What our comments say of the option below them.
fn label(comments: &str) -> Result<(String, u32)> {
    let (mut name, mut dropped) = (String::new(), 0);
    for line in lines(comments) {
        let damaged = |_| Fault::new(format!("{} is damaged", quote(line))).on(line);
        if let Some(text) = line.strip_prefix(NAME) {
            name = serde_json::from_str(text).map_err(damaged)?;
        } else if let Some(digits) = line.strip_prefix(DROPPED) {
            dropped = serde_json::from_str(digits).map_err(damaged)?;
        }
    }
    Ok((name, dropped))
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
    let (mut items, mut secondary) = (Vec::new(), false);
    for word in item_words(line) {
        match word {
            "|" if secondary => refuse!("the items have a second `|`"),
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
    items.into_iter().try_for_each(|(name, uses)| matrix.add_item(name, uses))?;
    Ok(matrix)
}

pub(super) fn primary(word: &str) -> Result<(&str, Option<RangeInclusive<u32>>)> {
    let Some((uses, name)) = word.split_once('|') else { return Ok((word, Some(1..=1))) };
    let (min, max) = uses.split_once(':').unwrap_or((uses, uses));
    let Some((min, max)) = whole(min).zip(whole(max)) else {
        refuse!(
            "{} is not an item such as `name`, `2|name` or `1:3|name`; the `|` before the \
             secondary items needs a space on each side",
            quote(word)
        )
    };
    Ok((name, Some(min..=max)))
}

pub(super) fn write(matrix: &Matrix) -> crate::support::Result<String> {
    let (items, goal) = (&matrix.items, matrix.goal());
    let primary = |MatrixItem { name, uses }: &MatrixItem| match uses.clone()?.into_inner() {
        (1, 1) => Some(name.clone()),
        (min, max) if min == max => Some(format!("{min}|{name}")),
        (min, max) => Some(format!("{min}:{max}|{name}")),
    };
    let primaries = items.iter().filter_map(primary).join(" ");
    let secondaries = items.iter().filter(|it| it.uses.is_none()).map(|it| &it.name).join(" ");
    if primaries.is_empty() {
        return Err(Error::Unsupported("a DLX file needs at least one primary item".into()));
    }
    let version = if goal.minimises() { 3 } else { 1 + u8::from(matrix.has_values()) };
    let mut text = format!("{HEADER}{version}\n");
    text.extend((goal == Goal::Fewest).then(|| format!("{FEWEST}\n")));
    if !items.is_sorted_by_key(|item| item.uses.is_none()) {
        text += &format!("{ORDER} {}\n", matrix.item_names().format(" "));
    }
    let bar = if secondaries.is_empty() { "" } else { " | " };
    text += &format!("{primaries}{bar}{secondaries}\n");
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
