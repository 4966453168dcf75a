//! Finds the data in a text, and recognises its format by the first line that gives it away.
//!
//! Almost any words make a DLX file, so DLX comes last, and its reader refuses a guess that looks
//! like anything else. A damaged file of another format must be claimed by that format's reader.
//! Only a text that follows Knuth's rules throughout is taken back from such a claim.

use std::path::Path;

use super::dlx_head::{self, Fit};
use super::quota::Quota;
use super::source::{Source, is_blank, is_number, quote, words};
use super::{Format, burrtools, fill, judge, matrix, named_sets, orlib, rows, schema};
use crate::support::{Error, Result};

/// How many lines of titles, other than comments, may stand above the data.
const HEAD_LINES: usize = 50;
/// How much of a JSON text is searched for a grid.
const HEAD_BYTES: usize = 1 << 20;

/// The content of the Markdown code block, if the text has one.
pub(super) fn unfence<'a>(source: Source<'a>, quota: &mut Quota) -> Result<Source<'a>> {
    let text = source.text;
    if signed(text).is_some()
        || burrtools::is_likely(text)
        || !(text.contains("```") || text.contains("~~~"))
    {
        return Ok(source);
    }
    let mut fences = source.lines().filter(|line| is_fence(line));
    let Some(opening) = fences.next() else { return Ok(source) };
    if source.lines().next() != Some(opening) && is_exact_cover(source) {
        return Ok(source);
    }
    let unclosed = || source.line_fault(opening, "this code block is never closed");
    let closing = fences.next().ok_or_else(unclosed)?;
    if let Some(another) = fences.next() {
        return Err(source.line_fault(another, "a second code block; keep only the one to read"));
    }
    let (start, end) = (source.offset(opening) + opening.len(), source.offset(closing));
    let outside = [&text[..source.offset(opening)], &text[end + closing.len()..]];
    for line in outside.into_iter().filter_map(|part| Source::new(part).lines().next()) {
        let (number, line) = (source.line(line), quote(line));
        quota.warn(|| format!("line {number}: skipped the text outside the code block: {line}"));
    }
    Ok(source.starting_at(opening).with_text(&text[start..end]))
}

/// The format whose signature opens `text`.
fn signed(text: &str) -> Option<Format> {
    let opens = |format: &Format| format.codec().signature.is_some_and(|it| text.starts_with(it));
    Format::ALL.iter().copied().find(opens)
}

fn is_fence(line: &str) -> bool {
    let language = line.trim_start_matches(['`', '~']).trim_start();
    (line.starts_with("```") || line.starts_with("~~~"))
        && language.chars().all(|c| c.is_ascii_alphanumeric() || "+-_".contains(c))
}

/// The format that a file's name settles: `.dlx`, packed or not, on a text that follows its rules.
/// Such a file may have any names for its items.
pub fn format_by_name(name: &Path, bytes: &[u8]) -> Option<Format> {
    let name = name.to_string_lossy().to_ascii_lowercase();
    let _ = name.trim_end_matches(".gz").trim_end_matches(".xz").strip_suffix(".dlx")?;
    let text = crate::support::text::decode(bytes).ok()?.0;
    (dlx_head::fit(dlx_head::lines(Source::new(&text))) >= Fit::Valid).then_some(Format::Dlx)
}

pub(super) fn format(source: Source) -> Result<Format> {
    if let Some(format) = signed(source.text) {
        return Ok(format);
    } else if burrtools::is_likely(source.text) && !is_exact_cover(source) {
        return Ok(Format::Burrtools);
    } else if orlib::is_likely(source) {
        return Ok(Format::Orlib);
    }
    let lines = dlx_head::lines(source);
    match claim(source) {
        Ok(Format::Dlx | Format::Toml)
            if named_sets::is_likely(source) && dlx_head::fit(lines.clone()) == Fit::Invalid =>
        {
            Ok(Format::Sets)
        }
        Ok(Format::Dlx | Format::Boardcover | Format::Boardcover2) if matrix::is_likely(source) => {
            // Rows such as `0 1` are options too, if the line of items allows them.
            let above = dlx_head::lines_above(lines.clone());
            let titled = !lines.clone().take(above).all(dlx_head::is_remark);
            let lines = lines.clone().skip(above);
            let headed = titled && lines.clone().next().is_some_and(matrix::is_row);
            let bare = lines.clone().next().is_some_and(|line| words(line).count() == 1);
            let is_dlx = !headed
                && !bare
                && dlx_head::fit(lines.clone()) >= Fit::Valid
                && !lines.clone().all(matrix::is_row);
            let is_sized = || dlx_head::sizes(dlx_head::lines(source)).is_some();
            let is_dlx = is_dlx || is_sized() && !lines.skip(1).all(matrix::is_row);
            Ok(if is_dlx { Format::Dlx } else { Format::Matrix })
        }
        Ok(Format::Dlx) => Ok(Format::Dlx),
        _ if is_exact_cover(source) => Ok(Format::Dlx),
        // Braces without a key hold sets, and the reader of DLX says so.
        Ok(Format::Json) if source.text.contains('}') && !source.text.contains([':', '"', '=']) => {
            Ok(Format::Dlx)
        }
        Ok(Format::Fill) if rows::nested(source.text).is_some() => Ok(Format::Matrix),
        Ok(Format::Boardcover | Format::Boardcover2)
            if dlx_head::sizes(lines.clone()).is_some() =>
        {
            Ok(Format::Dlx)
        }
        claimed => claimed,
    }
}

/// Whether Knuth's rules give every item an option, and not just because a line is repeated in a
/// file of grids, or a case count is repeated in a file that was cut off.
pub(super) fn is_exact_cover(source: Source) -> bool {
    let lines = dlx_head::lines(source);
    let items = lines.clone().next().unwrap_or_default();
    dlx_head::fit(lines.clone()) == Fit::Complete
        && items.contains(char::is_alphanumeric)
        && !fill::has_grid(items)
        && !(is_number(items) && lines.count() == 2)
}

pub(super) fn bare_drawing(source: Source, line: &str) -> Error {
    let cause = format!(
        "the drawing at {} looks like a board or a piece, but nothing says which; write a puzzle \
         such as `{{board: \"..../....\", pieces: [\"##/##\", \"##\"]}}`, or put the sizes \
         `H W R C` above a board and one block",
        quote(line)
    );
    source.line_fault(line, cause)
}

/// The format of the first line that looks like one.
fn claim(source: Source) -> Result<Format> {
    let mut lines = source.lines().filter(|line| !is_comment(line));
    // Once a DLX file has shown itself, only a Markdown table can still be mistaken for one.
    let mut barred = false;
    for _ in 0..HEAD_LINES {
        let Some(line) = lines.next() else { break };
        let rest = &source.text[source.offset(line)..];
        barred |= line.starts_with('|');
        if let Some(format) = object_format(rest).filter(|_| !barred) {
            return Ok(format);
        }
        let mut brackets = line.match_indices(['[', '{']).take(1000);
        let is_dlx_comment = line.rfind('|') == Some(0);
        let has_grid = !is_dlx_comment && brackets.any(|(at, _)| fill::opens_grid(&rest[at..]));
        if !barred && is_toml(line) && !((has_grid && !lists_pieces(rest)) || names_fill_grid(line))
        {
            return Ok(Format::Toml);
        } else if has_grid || (!barred && names_fill_grid(line)) {
            return Ok(Format::Fill);
        } else if !barred && judge::is_numbers(line) {
            if let Some(format) = judge_format(line, lines.clone()) {
                return Ok(format);
            }
            break;
        } else if !barred && is_drawing(line) {
            return Err(bare_drawing(source, line));
        }
    }
    Ok(Format::Dlx)
}

/// `#` opens a comment in TOML and a heading in Markdown, but also many rows of a board.
fn is_comment(line: &str) -> bool {
    line.starts_with("//") || (line.starts_with('#') && !judge::is_row(line) && !is_drawing(line))
}

fn is_drawing(line: &str) -> bool {
    line.contains('.') && line.chars().all(|c| ".#?!".contains(c) || is_blank(c))
}

/// The format of a text that begins with a JSON object, or with a list that holds no number.
fn object_format(text: &str) -> Option<Format> {
    let text = head(text);
    let inside = text.trim_start_matches(|c| matches!(c, '[' | '{') || is_blank(c));
    let opening = &text[..text.len() - inside.len()];
    let keyed = opening.contains('{') && !inside.starts_with(|c: char| c.is_ascii_digit());
    if !keyed && (opening.is_empty() || inside.starts_with(char::is_alphanumeric)) {
        return None;
    }
    // A list of lists of numbers within quotes is only the name of a piece.
    let mut unquoted = text.split_inclusive('"').scan((0, false), |(start, quoted), part| {
        let outside = (!*quoted).then(|| &text[*start..*start + part.len()]);
        let escapes = part.trim_end_matches('"').bytes().rev().take_while(|&b| b == b'\\').count();
        (*start, *quoted) = (*start + part.len(), *quoted ^ (escapes % 2 == 0));
        Some(outside.unwrap_or_default())
    });
    let fill = names_fill_grid(inside.trim_start_matches(['"', '\'']))
        || (unquoted.any(fill::has_grid) && !lists_pieces(text));
    Some(if fill { Format::Fill } else { Format::Json })
}

fn head(text: &str) -> &str {
    (HEAD_BYTES..text.len()).find_map(|end| text.get(..end)).unwrap_or(text)
}

/// Whether the grids of a text are the shapes of a puzzle's pieces, and not holes to fill.
fn lists_pieces(text: &str) -> bool {
    let text = head(text).to_ascii_lowercase();
    let has = |key: &str, test: fn(&str) -> bool| {
        text.match_indices(key).any(|(at, _)| {
            let after =
                text[at + key.len()..].trim_start_matches(|c| is_blank(c) || "\"'".contains(c));
            after
                .strip_prefix([':', '='])
                .is_some_and(|value| test(value.trim_start_matches(is_blank)))
        })
    };
    let is_text = |value: &str| value.starts_with(['"', '\'']);
    !has("table", fill::opens_grid)
        && !has("game_board", fill::opens_grid)
        && (has("pieces", |_| true) || has("set", is_text) || has("shape", fill::opens_grid))
}

fn names_fill_grid(line: &str) -> bool {
    line.get(.."game_board".len()).is_some_and(|word| word.eq_ignore_ascii_case("game_board"))
}

fn is_toml(line: &str) -> bool {
    let key = line.split(['=', ']']).next().unwrap_or_default();
    let name = key.trim_matches(|c| matches!(c, '[' | '"' | '\'') || is_blank(c));
    // DLX names such as `x=1` are common, so an unknown key needs a space before its sign.
    let spaced = key.ends_with(is_blank) && words(key).count() == 1;
    key.len() < line.len() && (schema::is_key(name) || spaced)
}

/// The judge's format that begins at a line of numbers, unless those are the items of a DLX file.
fn judge_format<'a>(line: &'a str, mut rest: impl Iterator<Item = &'a str>) -> Option<Format> {
    let counted = words(line).count() == 1;
    let header = if counted { rest.next().unwrap_or_default() } else { line };
    let drawn = rest.next().is_none_or(|row| row.contains(['#', '.']));
    let format = if words(header).count() == 2 { Format::Boardcover } else { Format::Boardcover2 };
    (counted || drawn).then_some(format)
}
