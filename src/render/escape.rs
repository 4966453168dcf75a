//! Users' names as inert text: no terminal command, markup or spreadsheet formula gets through.

use unicode_width::UnicodeWidthStr;

/// Spells out the characters that would move the cursor, reorder a line or break XML.
///
/// ```
/// assert_eq!(polycover::render::visible("a\x1b[2J\n"), r"a\u{1b}[2J\n");
/// ```
pub fn visible(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        let reorders = matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        if c.is_control() || reorders || matches!(c, '\u{fffe}' | '\u{ffff}') {
            shown.extend(c.escape_default());
        } else {
            shown.push(c);
        }
    }
    shown
}

/// The terminal columns that `text` takes once it is [`visible`].
pub(crate) fn width(text: &str) -> usize {
    visible(text).width()
}

/// Text for the content of an XML element.
pub(crate) fn xml(text: &str) -> String {
    visible(text).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

pub(super) fn markdown(text: &str) -> String {
    let backslash = |c| r"\`*_[]<>|&~$".contains(c).then_some('\\');
    visible(text).chars().flat_map(|c| backslash(c).into_iter().chain([c])).collect()
}

/// Text for a cell of a LaTeX table, with no package and in any font encoding.
pub(super) fn latex(text: &str) -> String {
    let (mut escaped, text) = (String::new(), visible(text));
    let mut chars = text.chars().peekable();
    while let Some(c) = chars.next() {
        match c {
            '&' | '%' | '$' | '#' | '_' | '{' | '}' => escaped.extend(['\\', c]),
            '\\' => escaped += r"\textbackslash{}",
            '~' => escaped += r"\textasciitilde{}",
            '^' => escaped += r"\textasciicircum{}",
            '<' => escaped += r"\textless{}",
            '>' => escaped += r"\textgreater{}",
            '|' => escaped += r"\textbar{}",
            '"' => escaped += r"\texttt{\char34}",
            // The end of the row before would take the first two, and the last makes ligatures.
            '[' | '*' | '`' => escaped.extend(['{', c, '}']),
            '-' | '\'' | ',' if chars.peek() == Some(&c) => escaped.extend([c, '{', '}']),
            _ => escaped.push(c),
        }
    }
    escaped
}

pub(super) fn spreadsheet(text: &str) -> String {
    let mut field = visible(text);
    let is_number = field.parse::<f64>().is_ok_and(f64::is_finite);
    if field.trim_start().starts_with(['=', '+', '-', '@']) && !is_number && field != "-" {
        field.insert(0, '\'');
    }
    field
}
