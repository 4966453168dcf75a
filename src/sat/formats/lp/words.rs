//! The headings and words of an LP file.

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Section {
    Maximum,
    Minimum,
    Rows,
    Bounds,
    Binary,
    General,
    /// Writers leave these empty, and anything in them is refused.
    Unread,
    End,
}

const KEYWORDS: [(Section, &str); 8] = [
    (Section::Maximum, "maximize,maximise,maximum,max"),
    (Section::Minimum, "minimize,minimise,minimum,min"),
    (Section::Rows, "subject to,such that,s.t.,st.,st"),
    (Section::Bounds, "bounds,bound"),
    (Section::Binary, "binaries,binary,bin"),
    (Section::General, "generals,general,gen,integers,integer"),
    (Section::Unread, "semi-continuous,semis,semi,sos,lazy constraints,user cuts"),
    (Section::End, "end"),
];

/// The section that `line` opens, and the rest of it. A row or a variable may have such a name too.
pub(super) fn heading(line: &str) -> Option<(Section, &str)> {
    let mut all =
        KEYWORDS.iter().flat_map(|(section, names)| names.split(',').map(|it| (*section, it)));
    all.find_map(|(section, name)| {
        let (start, rest) = line.split_at_checked(name.len())?;
        let is_whole = rest.is_empty() || rest.starts_with(char::is_whitespace);
        let is_name = rest.trim_start().starts_with([':', '<', '>', '=']);
        (start.eq_ignore_ascii_case(name) && is_whole && !is_name).then_some((section, rest))
    })
}

/// Signs, relations, colons, numbers and names, which need no spaces between them.
pub(super) fn split(mut rest: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        rest = rest.trim_start();
        let past = |from: usize, is_part: fn(char) -> bool| {
            rest.len() - rest[from..].trim_start_matches(is_part).len()
        };
        let length = match rest.chars().next()? {
            '+' | '-' | ':' => 1,
            '<' | '>' | '=' => past(0, |c| "<>=".contains(c)),
            '0'..='9' | '.' => {
                let end = past(0, |c| c.is_ascii_digit() || c == '.');
                match rest.as_bytes()[end..] {
                    [b'e' | b'E', b'0'..=b'9', ..]
                    | [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..] => {
                        past(end + 2, |c| c.is_ascii_digit())
                    }
                    _ => end,
                }
            }
            _ => past(0, |c| !c.is_whitespace() && !"+-<>=:".contains(c)),
        };
        let word;
        (word, rest) = rest.split_at(length);
        Some(word)
    })
}

pub(super) fn is_number(word: &str) -> bool {
    word.starts_with(|c: char| c.is_ascii_digit() || c == '.')
}

pub(super) fn is_infinite(word: &str) -> bool {
    ["inf", "infinity"].iter().any(|name| word.eq_ignore_ascii_case(name))
}

pub(super) fn is_name(word: &str) -> bool {
    !is_number(word)
        && !word.starts_with(['+', '-', '<', '>', '=', ':', '['])
        && !word.contains(['*', '^'])
}
