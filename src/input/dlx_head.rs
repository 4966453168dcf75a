//! Where the items of a DLX file stand, and whether a text is such a file at all.
//!
//! Knuth's rules come first: if they give every primary item an option, no line is a title.

use std::collections::{HashMap, HashSet};

use super::dlx::{item_words, primary};
use super::options::{Amount, MAX_ITEMS};
use super::text::{Parts, is_blank, quote};

const MAX_TITLE_LINES: usize = 5;

/// The lines that count by Knuth's rules.
pub(super) fn lines(text: &str) -> impl Parts<'_> {
    text.split('\n').map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('|'))
}

pub(super) fn first_word(line: &str) -> &str {
    line.split_whitespace().next().unwrap_or_default()
}

/// A comment in the manner of other formats.
pub(super) fn is_remark(line: &str) -> bool {
    matches!(first_word(line), "#" | "##" | "###" | "//")
}

/// An option's items, and its `| value 5`, `| cost 5` or, as in DLX5, `|5`.
pub(super) fn split_amount(line: &str) -> (&str, Amount<'_>) {
    let mut bars = line.match_indices('|').map(|(at, _)| (&line[..at], &line[at + 1..]));
    // A colour may hold a bar, but no word of an option begins with one.
    let found = bars.find(|(words, _)| words.ends_with(char::is_whitespace));
    let Some((words, end)) = found else { return (line, Amount::None) };
    let (key, is_bare) = (first_word(end), |c: char| c.is_ascii_digit() || "+-.$".contains(c));
    match &*key.to_ascii_lowercase() {
        "value" => (words, Amount::Value(end.trim()[key.len()..].trim())),
        "cost" => (words, Amount::Costs(end.trim()[key.len()..].trim())),
        _ if end.starts_with(is_bare) => (words, Amount::Costs(end.trim())),
        _ => (line, Amount::None),
    }
}

/// How well lines follow Knuth's rules.
#[derive(PartialEq, PartialOrd)]
pub(super) enum Fit {
    Invalid,
    Valid,
    /// Valid, with an option for every primary item.
    Complete,
}

pub(super) fn fit<'a>(mut lines: impl Iterator<Item = &'a str>) -> Fit {
    // For each item, whether it is primary, and the last option that used it.
    let (mut items, mut secondary) = (HashMap::new(), false);
    for word in item_words(lines.next().unwrap_or_default()).take(MAX_ITEMS + 1) {
        if word == "|" {
            secondary = true;
            continue;
        }
        let name = primary(word).ok().map(|item| item.0).filter(|name| !name.contains([':', '|']));
        if name.is_none_or(|name| items.insert(name, (!secondary, 0)).is_some()) {
            return Fit::Invalid;
        }
    }
    for (line, option) in lines.zip(1_usize..) {
        if is_remark(line) && !items.contains_key(first_word(line)) {
            continue;
        }
        for word in split_amount(line).0.split_whitespace() {
            let name = word.split(':').next().unwrap_or_default();
            match items.get_mut(name) {
                Some((primary, last)) if *last != option && !(*primary && name != word) => {
                    *last = option
                }
                _ => return Fit::Invalid,
            }
        }
    }
    if items.values().all(|&(_, last)| last == 0) {
        Fit::Invalid
    } else if items.values().any(|&(primary, last)| primary && last == 0) {
        Fit::Valid
    } else {
        Fit::Complete
    }
}

/// The first of lines that hold nothing but what pictures are drawn with. Lone letters are names.
pub(super) fn picture<'a>(mut lines: impl Parts<'a>) -> Option<&'a str> {
    let is_ink =
        |c| "#.*@?!_·XxOo".contains(c) || matches!(c, '\u{2500}'..='\u{25ff}' | '⬛' | '⬜');
    let is_name = |word: &str| word.len() == 1 && word.starts_with(char::is_alphabetic);
    let is_drawn = lines.clone().flat_map(str::chars).all(|c| is_ink(c) || is_blank(c))
        && !lines.clone().flat_map(str::split_whitespace).all(is_name);
    lines.next().filter(|_| is_drawn)
}

/// The names that a line declares or uses.
pub(super) fn names(line: &str) -> impl Parts<'_> {
    let words = line.split_whitespace().take(MAX_ITEMS);
    words.filter_map(|word| word.rsplit('|').next()?.split(':').next()).filter(|it| !it.is_empty())
}

/// Where a line of one or two numbers stands above the items, and the numbers.
pub(super) fn sizes<'a>(lines: impl Parts<'a>) -> Option<(usize, Vec<usize>)> {
    let numbers = |line: &str| {
        let numbers = line.split_whitespace().take(3).map(|word| word.parse().ok());
        numbers.collect::<Option<Vec<usize>>>().filter(|numbers| numbers.len() < 3)
    };
    let mut head = lines.clone().take(MAX_TITLE_LINES).enumerate();
    let (at, sizes) = head.find_map(|(at, line)| Some((at, numbers(line)?)))?;
    let below = lines.clone().skip(at + 1);
    let is_sized = !lines.clone().take(at).any(lists_names)
        && names(below.clone().next()?).nth(1).is_some()
        && (0..=at).all(|skipped| fit(lines.clone().skip(skipped)) == Fit::Invalid)
        && fit(below) >= Fit::Valid;
    is_sized.then_some((at, sizes))
}

/// Why lines that Knuth's rules would take are likely to mean something else.
pub(super) fn doubt<'a>(lines: impl Parts<'a>) -> Option<String> {
    let plain = lines.clone().filter(|line| !is_remark(line));
    if is_remark(lines.clone().next()?) && fit(plain.clone()) == Fit::Complete {
        return Some("lines such as this may be comments".into());
    }
    punctuation(plain)
}

/// How much deeper in brackets a character leads.
pub(super) fn nesting(character: char) -> isize {
    isize::from("([{".contains(character)) - isize::from(")]}".contains(character))
}

/// Names what lists of items have in brackets, commas, bullets or end marks.
pub(super) fn punctuation<'a>(lists: impl Parts<'a>) -> Option<String> {
    let words = lists.clone().next()?.split_whitespace();
    let depths = words.clone().map(|word| word.chars().map(nesting).sum::<isize>());
    if depths.clone().any(|depth| depth > 0) && depths.clone().any(|depth| depth < 0) {
        return Some("the items stand in brackets".into());
    } else if words.clone().any(|word| word.len() > 1 && word.ends_with([',', ';'])) {
        return Some("the items have commas or semicolons after them".into());
    }
    let is_sign = |word: &&str| !word.contains(char::is_alphanumeric) && *word != "|";
    let first = words.clone().next().filter(is_sign);
    let last = words.clone().skip(1).last().filter(|it| is_sign(it) || ["0", "-1"].contains(it));
    let all_have = |end: fn(&str) -> Option<&str>, word: &str| {
        lists.clone().nth(1).is_some() && lists.clone().all(|list| end(list) == Some(word))
    };
    let first = first.filter(|word| all_have(|list| list.split_whitespace().next(), word));
    let last = last.filter(|word| all_have(|list| list.split_whitespace().next_back(), word));
    let (side, word) = last.map(|word| ("ends in", word)).or(first.map(|it| ("begins with", it)))?;
    Some(format!("every line {side} {}, as if those were marks", quote(word)))
}

/// How many lines stand above the items.
pub(super) fn lines_above<'a>(lines: impl Parts<'a>) -> usize {
    let remarks = lines.clone().take_while(|line| is_remark(line)).count();
    let above = remarks + titles(lines.clone().skip(remarks));
    let is_complete = |&skipped: &usize| fit(lines.clone().skip(skipped)) == Fit::Complete;
    (0..above.min(MAX_TITLE_LINES)).find(is_complete).unwrap_or(above)
}

/// A title shares no name with the option that follows the items, while the true line of items
/// declares all of that option's names.
fn titles<'a>(lines: impl Iterator<Item = &'a str>) -> usize {
    let head: Vec<&str> = lines.take(MAX_TITLE_LINES + 2).collect();
    for (titles, pair) in head.windows(2).enumerate() {
        let (items, option) = (pair[0], split_amount(pair[1]).0);
        let declared: HashSet<&str> = names(items).collect();
        if names(option).all(|name| declared.contains(name)) {
            // Any line said twice would pass for one item and its option.
            let several = names(items).nth(1).is_some();
            let sure =
                items.contains('|') || (several && !head[..titles].iter().any(|l| lists_names(l)));
            return if sure { titles } else { 0 };
        }
        // No option has a bar, except before a cost or a value, so a line that has one settles the matter.
        let shared = names(option).any(|name| declared.contains(name));
        if items.contains('|') || (shared && !option.contains('|')) {
            break;
        }
    }
    0
}

/// Words such as `a b c` or `x1 x2` are items, and no title.
fn lists_names(line: &str) -> bool {
    let is_name = |word: &str| {
        word.chars().skip(1).all(|c| c.is_ascii_digit())
            && word.starts_with(|c: char| c.is_ascii_alphanumeric())
    };
    line.contains(char::is_whitespace) && line.split_whitespace().all(is_name)
}
