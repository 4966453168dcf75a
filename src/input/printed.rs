//! Boards as polycover prints them, with a legend below and perhaps layers side by side.

use super::sketch::Part;
use super::source::{is_number, trim, words};

const CAPTION: &str = "layer";

/// The layers of a printed board, and whether they have captions. Other drawings give `None`.
pub(super) fn parts(text: &str) -> Option<(Vec<Part<'_>>, bool)> {
    if !text.lines().any(|line| is_legend(line) || is_caption(line)) {
        return None;
    }
    let mut layers = vec![Vec::new()];
    // The character at which each layer of the current band begins.
    let mut starts = vec![0];
    let mut is_solid = false;
    for line in text.lines().filter(|line| !is_legend(line) && !trim(line).is_empty()) {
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
    Some((layers.into_iter().map(Part::Rows).collect(), is_solid))
}

/// Each letter that the legend explains, with the name that it gives.
pub(super) fn legend(text: &str) -> impl Iterator<Item = (char, &str)> {
    text.lines().filter_map(|line| line.split_once(" = ")).flat_map(|(letters, name)| {
        let letters = letters.split([',', ' ']).filter_map(|word| word.parse().ok());
        letters.map(move |letter| (letter, trim(name)))
    })
}

fn is_legend(line: &str) -> bool {
    line.split_once(" = ").is_some_and(|(_, name)| name.contains(char::is_alphanumeric))
}

fn is_caption(line: &str) -> bool {
    let fits = |(at, word)| if at % 2 == 0 { word == CAPTION } else { is_number(word) };
    line.contains(CAPTION) && words(line).enumerate().all(fits)
}
