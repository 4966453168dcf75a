//! Boards as polycover prints them: with a legend, margins where they wrap, layers side by side,
//! or labels of several letters.

use itertools::Itertools;

use super::drawing::{Drawing, Drawn, Reading};
use super::fault::Result;
use super::quota::Quota;
use super::text::{is_number, offset, trim, words};
use crate::puzzle::{Cell, Grid};

const CAPTION: &str = "layer";
/// What follows this line draws the board a second time.
const POSED: &str = "as posed:";
const MARGIN: [char; 4] = ['~', '<', '>', '|'];
const MAX_LABEL: usize = 3;

/// A printed board with spaces in place of all but its cells and captions, so that every character
/// keeps its place. Other drawings give `None`.
pub(super) fn cleaned(text: &str) -> Option<String> {
    let is_extra = |line: &str| is_legend(line) || trim(line) == POSED;
    // Elsewhere a bar parts layers.
    let has_margin = text.lines().any(|line| {
        let sides = trim(line).starts_with(&MARGIN[..2]) && trim(line).ends_with(['~', '>']);
        let ends =
            line.contains('~') && words(line).all(|word| word.trim_matches(MARGIN).is_empty());
        sides || ends || trim(line).starts_with("~ = ")
    });
    if !has_margin && !text.lines().any(|line| is_extra(line) || is_caption(line)) {
        return None;
    }
    let (mut has_cells, mut is_over) = (false, false);
    let clean = |line: &str| {
        is_over |= has_cells && trim(line) == POSED;
        has_cells |= !is_extra(line) && !trim(line).is_empty();
        let is_gone = is_over || is_extra(line);
        line.replace(|c| is_gone || has_margin && MARGIN.contains(&c), " ")
    };
    Some(text.split('\n').map(clean).join("\n"))
}

/// A cleaned board, which is solid if its layers have captions.
pub(super) fn board<'a>(text: &'a str, reading: Reading, quota: &mut Quota) -> Result<Drawn<'a>> {
    let mut layers = vec![Vec::new()];
    // The character at which each layer of the current band begins.
    let mut starts = vec![0];
    let mut is_solid = false;
    for line in text.lines().filter(|line| !trim(line).is_empty()) {
        if is_caption(line) {
            starts =
                line.match_indices(CAPTION).map(|(at, _)| line[..at].chars().count()).collect();
            starts[0] = 0;
            layers.retain(|rows| is_solid || !rows.is_empty());
            layers.resize(layers.len() + starts.len(), Vec::new());
            is_solid = true;
            continue;
        }
        let (mut rest, band) = (line, layers.len() - starts.len());
        for (index, rows) in layers[band..].iter_mut().enumerate() {
            let width = starts.get(index + 1).map(|next| next - starts[index]);
            let end = width.and_then(|width| rest.char_indices().nth(width));
            let (row, after) = rest.split_at(end.map_or(rest.len(), |end| end.0));
            // The first layer keeps the indentation, which the others lack.
            rows.push(if is_solid { trim(row) } else { row });
            rest = after;
            if rest.is_empty() {
                break;
            }
        }
    }
    let mut drawing = Drawing::default();
    layers.into_iter().try_for_each(|rows| drawing.add_layer(rows))?;
    drawing.board(reading, is_solid, quota)
}

/// A flat board of squares, if its columns are as wide as labels of several letters.
pub(super) fn wide_board<'a>(text: &'a str, quota: &mut Quota) -> Option<Result<Drawn<'a>>> {
    let is_label = |word: &str| word.bytes().all(|byte| byte.is_ascii_alphanumeric());
    let is_cell =
        |word: &str| is_label(word) || word == ".." || word.len() == 1 && ".#?!*".contains(word);
    let width = words(text).filter(|word| is_label(word)).map(str::len).max()?;
    if !(2..=MAX_LABEL).contains(&width)
        || !words(text).all(is_cell)
        || words(text).all(|word| word.len() == width)
    {
        return None;
    }
    let lines = text.lines().filter(|line| !trim(line).is_empty());
    let columns = words(lines.clone().next()?).count();
    let end = |line: &str| words(line).next().map(|word| offset(line, word) + word.len());
    let first_end = lines.clone().filter_map(end).max()?;
    // Words that keep to their columns are no packed drawing with spaces for gaps.
    let is_aligned = |line: &str| {
        let fits = |(column, word): (usize, &str)| {
            let (start, end) = (offset(line, word), first_end + column * (width + 1));
            start + width >= end && start + word.len() <= end
        };
        words(line).count() == columns && words(line).enumerate().all(fits)
    };
    let cell = |at: usize| Cell::flat((at / columns) as i32, (at % columns) as i32);
    let marks = words(text).enumerate().map(|(at, word)| (cell(at), word));
    (columns > 2 && lines.clone().all(is_aligned))
        .then(|| Drawn::new([1, lines.count(), columns], false, Grid::Square, marks, quota))
}

/// Each label that the legend explains, with the name that it gives. `A-D` is four labels.
pub(super) fn legend(text: &str) -> impl Iterator<Item = (String, &str)> {
    let labels = |word: &str| match *word.as_bytes() {
        [first, b'-', last] => (first..=last).map(|letter| char::from(letter).into()).collect(),
        _ => vec![word.to_string()],
    };
    text.lines().filter_map(|line| line.split_once(" = ")).flat_map(move |(listed, name)| {
        listed.split(',').map(trim).flat_map(labels).map(move |label| (label, trim(name)))
    })
}

fn is_legend(line: &str) -> bool {
    line.split_once(" = ").is_some_and(|(labels, _)| !labels.contains(['.', '#', '?']))
}

fn is_caption(line: &str) -> bool {
    let fits = |(at, word)| if at % 2 == 0 { word == CAPTION } else { is_number(word) };
    line.contains(CAPTION) && words(line).enumerate().all(fits)
}
