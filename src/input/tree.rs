//! The values of a TOML or JSON document, each with the text that it came from.

use std::borrow::Cow;
use std::ops::Range;

use toml::de::{DeTable, DeValue};

use super::quota::within;
use super::source::{Source, offset_in, quote};
use crate::support::{Error, Result};

/// The TOML parser takes some 50 times the size of a text, and a kilobyte for each table.
const MAX_TOML_BYTES: usize = 4 << 20;
const MAX_TOML_TOKENS: usize = 100_000;

pub(super) struct Node<'a> {
    pub(super) raw: &'a str,
    pub(super) value: Value<'a>,
}

pub(super) enum Value<'a> {
    Text(Cow<'a, str>),
    Integer(i64),
    List(Vec<Node<'a>>),
    /// Keys, which are texts, with their values, in the order of the file.
    Table(Vec<(Node<'a>, Node<'a>)>),

    /// A value that no key takes, such as a date or `null`.
    Other,
}

impl<'a> Node<'a> {
    /// Where the file has `part`, if that is a slice of this text. Escapes hide the exact place.
    pub(super) fn place(&self, part: &str) -> Option<&'a str> {
        let Value::Text(text) = &self.value else { return None };
        let bytes = text.as_bytes().as_ptr_range();
        (bytes.start..=bytes.end).contains(&part.as_ptr()).then(|| {
            &self.raw[self.raw.find(&**text).map_or(0, |start| start + offset_in(text, part))..]
        })
    }

    pub(super) fn one_or_many(&self) -> &[Self] {
        match &self.value {
            Value::List(nodes) => nodes,
            _ => std::slice::from_ref(self),
        }
    }

    pub(super) fn text(&self, source: Source, wanted: &str) -> Result<&str> {
        match &self.value {
            Value::Text(text) => Ok(text),
            _ => Err(self.expected(source, wanted)),
        }
    }

    pub(super) fn expected(&self, source: Source, wanted: &str) -> Error {
        source.fault(self.raw, format!("expected {wanted}, found {}", quote(self.raw)))
    }
}

/// Refuses a text that would cost the TOML parser too much memory.
pub(super) fn check_toml_size(text: &str) -> Result<()> {
    within("bytes in a TOML file; JSON allows more", text.len(), MAX_TOML_BYTES)?;
    let tokens = toml_parser::Source::new(text).lex().count();
    within("tokens in a TOML file; JSON allows more", tokens, MAX_TOML_TOKENS)
}

pub(super) fn parse_toml(source: Source<'_>) -> Result<Node<'_>> {
    let table = DeTable::parse(source.text).map_err(|error| {
        let at = error.span().and_then(|span| source.text.get(span.start..));
        let at = at.unwrap_or(source.text);
        let line = source.starting_at(at).text.lines().next().unwrap_or_default();
        source.fault(at, format!("{} in {}", error.message().trim_end(), quote(line.trim())))
    })?;
    Ok(convert(source.text, 0..source.text.len(), DeValue::Table(table.into_inner())))
}

/// The parser limits nesting, and so the depth of this recursion.
fn convert<'a>(text: &'a str, span: Range<usize>, value: DeValue<'a>) -> Node<'a> {
    let child = |child: toml::Spanned<DeValue<'a>>| convert(text, child.span(), child.into_inner());
    let value = match value {
        DeValue::String(string) => Value::Text(string),
        DeValue::Integer(integer) => i64::from_str_radix(integer.as_str(), integer.radix())
            .map_or(Value::Other, Value::Integer),
        DeValue::Array(array) => Value::List(array.into_iter().map(child).collect()),
        DeValue::Table(table) => {
            let mut entries: Vec<_> = table.into_iter().collect();
            entries.sort_by_key(|(key, _)| key.span().start);
            let entries = entries.into_iter().map(|(key, value)| {
                (convert(text, key.span(), DeValue::String(key.into_inner())), child(value))
            });
            Value::Table(entries.collect())
        }
        _ => Value::Other,
    };
    Node { raw: text.get(span).unwrap_or(text), value }
}
