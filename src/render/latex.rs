//! LaTeX that fits the page and needs no package.
//!
//! TeX cannot break a table, so widths are estimated here, a little above Computer Modern's.

use itertools::Itertools;

use super::{Align, escape};

/// In hundredths of an em at `\small`: the line of the standard classes, the gap between two
/// columns, and the most that is left to a wrapped column.
const LINE: usize = 3500;
const GAP: usize = 80;
const WRAPPED: usize = 1400;
/// The lines under one header, so that a part fits a page.
const MAX_LINES: usize = 36;

fn width(text: &str) -> usize {
    let of = |c| match c {
        'i' | 'j' | 'l' | 'f' | '.' | ',' | ':' | ';' | ' ' | '-' | '\'' | '[' | ']' => 34,
        'r' | 's' | 't' | 'I' | '(' | ')' => 40,
        'a' | 'c' | 'e' | 'g' | 'o' | 'z' | '0'..='9' | '/' => 50,
        'm' | 'w' | '%' => 84,
        'M' | 'W' => 103,
        'a'..='z' => 56,
        _ if c.is_ascii() => 79,
        _ => 103,
    };
    text.chars().map(of).sum()
}

/// `text` in lines of at most `most` hundredths of an em, broken between words if possible.
fn broken(text: &str, most: usize) -> Vec<String> {
    let (mut lines, mut line) = (Vec::new(), String::new());
    for c in escape::visible(text).chars() {
        line.push(c);
        while width(&line) > most && line.chars().nth(1).is_some() {
            let last = line.len() - c.len_utf8();
            let gap = line.rfind(' ').filter(|&at| at > 0);
            let end = gap.or(line[..last].rfind(['=', '/']).map(|at| at + 1)).unwrap_or(last);
            let rest = line.split_off(end).trim_start().into();
            lines.push(std::mem::replace(&mut line, rest));
        }
    }
    lines.extend((!line.is_empty() || lines.is_empty()).then_some(line));
    lines
}

/// The same, escaped.
pub(crate) fn wrapped(text: &str, most: usize) -> Vec<String> {
    broken(text, most).iter().map(|line| escape::latex(line)).collect()
}

/// `rows` are equally long, and begin with the header. Each part repeats it, and the columns that
/// name a row.
pub(super) fn table(aligns: &[Align], rows: &[Vec<String>]) -> String {
    let keys = aligns.iter().take_while(|&&align| align == Align::Left).count().clamp(1, 2);
    let widest = |column: usize, most: usize| {
        let lines = rows.iter().flat_map(|row| broken(&row[column], most));
        lines.map(|line| width(&line)).max().unwrap_or(0)
    };
    let mut widths = Vec::from_iter((0..aligns.len()).map(|column| widest(column, LINE)));
    let total =
        |widths: &[usize], part: &[usize]| part.iter().map(|&at| widths[at] + GAP).sum::<usize>();
    if total(&widths, &Vec::from_iter(0..aligns.len())) > LINE {
        for (column, width) in widths.iter_mut().enumerate() {
            *width = widest(column, if column < keys { WRAPPED * 2 / (keys + 1) } else { WRAPPED });
        }
    }
    let (mut parts, mut part) = (Vec::new(), Vec::new());
    for column in 0..aligns.len() {
        if total(&widths, &part) + widths[column] + GAP > LINE {
            parts.push(std::mem::replace(&mut part, Vec::from_iter(0..keys)));
        }
        part.push(column);
    }
    let mut tabulars = Vec::new();
    for part in parts.iter().chain([&part]) {
        let lines = |row: &Vec<String>| {
            let cells = part.iter().map(|&at| wrapped(&row[at], widths[at])).collect_vec();
            let line =
                |at| cells.iter().map(|it| it.get(at).map_or("", String::as_str)).join(" & ");
            let height = cells.iter().map(Vec::len).max().unwrap_or(0);
            (0..height).map(|at| line(at) + " \\\\\n").collect_vec()
        };
        let side = |&column: &usize| if aligns[column] == Align::Right { 'r' } else { 'l' };
        let (sides, header) = (String::from_iter(part.iter().map(side)), lines(&rows[0]).concat());
        let mut pages = vec![Vec::new()];
        for row in rows[1..].iter().map(lines) {
            match pages.last_mut().filter(|it| it.is_empty() || it.len() + row.len() <= MAX_LINES) {
                Some(page) => page.extend(row),
                None => pages.push(row),
            }
        }
        tabulars.extend(pages.iter().map(|page| tabular(&sides, &header, &page.concat())));
    }
    tabulars.join("\\par\\medskip\n")
}

/// In a narrower column it shrinks, if the document has graphicx.
fn tabular(sides: &str, header: &str, body: &str) -> String {
    format!(
        r"\noindent{{\small\setlength{{\tabcolsep}}{{0.4em}}\sbox0{{%
\begin{{tabular}}{{{sides}}}
\hline
{header}\hline
{body}\hline
\end{{tabular}}}}%
\ifdefined\resizebox\ifdim\wd0>\linewidth\sbox0{{\resizebox{{\linewidth}}{{!}}{{\usebox0}}}}\fi\fi\usebox0}}%
"
    )
}
