//! The values of a TOML or JSON document, each with the text that it came from.

use std::borrow::Cow;
use std::ops::Range;
use std::str::FromStr;

use itertools::Itertools;
use toml::de::{DeTable, DeValue};

use super::fault::{Fault, OnLine, Result, refuse};
use super::quota::within;
use super::schema::is_key;
use super::text::{choose, is_among, printable, quote, trim};
use crate::puzzle::Copies;
use crate::support::{self, Error};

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
    /// A text without quotes.
    pub(super) fn bare(raw: &'a str) -> Self {
        Self { raw, value: Value::Text(raw.into()) }
    }

    pub(super) fn as_text(&self) -> Option<&str> {
        if let Value::Text(text) = &self.value { Some(text) } else { None }
    }

    pub(super) fn as_list(&self) -> Option<&[Self]> {
        if let Value::List(nodes) = &self.value { Some(nodes) } else { None }
    }

    pub(super) fn as_table(&self) -> Option<&[(Self, Self)]> {
        if let Value::Table(entries) = &self.value { Some(entries) } else { None }
    }

    pub(super) fn one_or_many(&self) -> &[Self] {
        self.as_list().unwrap_or(std::slice::from_ref(self))
    }

    pub(super) fn text(&self, wanted: &str) -> Result<&str> {
        self.as_text().ok_or_else(|| self.expected(wanted))
    }

    /// A number is a name too.
    pub(super) fn name(&self) -> Result<&str> {
        let is_number = matches!(self.value, Value::Integer(_));
        if is_number { Ok(self.raw) } else { self.text("a name in quotes") }
    }

    pub(super) fn names(&self) -> Result<Vec<String>> {
        self.one_or_many().iter().map(|node| node.name().map(String::from)).collect()
    }

    pub(super) fn number(&self, wanted: &str) -> Result<u32> {
        let number = match &self.value {
            Value::Integer(number) => u32::try_from(*number).ok(),
            _ => self.as_text().and_then(|digits| trim(digits).parse().ok()),
        };
        number.ok_or_else(|| self.expected(wanted))
    }

    pub(super) fn copies(&self) -> Result<Copies> {
        let number = |node: &Self| node.number(Copies::EXAMPLES);
        match (self.as_text(), self.as_list()) {
            (Some(text), _) => trim(text).parse().map_err(|_| self.expected(Copies::EXAMPLES)),
            (_, Some([min, max])) => Ok(Copies { min: number(min)?, max: Some(number(max)?) }),
            _ => number(self).map(Copies::exactly),
        }
    }

    pub(super) fn expected(&self, wanted: &str) -> Fault {
        Fault::expected(wanted, self.raw).at(self.raw)
    }

    /// The entries of a table that may have `keys`, and no other.
    pub(super) fn fields(&'a self, noun: &str, keys: &[&'static str]) -> Result<Fields<'a>> {
        let mut fields = Fields { raw: self.raw, entries: Vec::new() };
        for (key, value) in self.as_table().ok_or_else(|| self.expected(noun))? {
            let name = key.text("a key")?;
            let name = if is_among(trim(name), &["color"]) { "colour" } else { name };
            if !is_among(name, keys) && is_key(name) {
                refuse!(on = key.raw, "`{name}` belongs above the first piece");
            }
            let name = keys[choose("key", name, keys).on(key.raw)?];
            if fields.get(name).is_some() {
                refuse!(at = key.raw, "`{name}` is given twice");
            }
            fields.entries.push((name, value));
        }
        Ok(fields)
    }
}

/// A table whose keys are known.
pub(super) struct Fields<'a> {
    pub(super) raw: &'a str,
    pub(super) entries: Vec<(&'static str, &'a Node<'a>)>,
}

impl<'a> Fields<'a> {
    pub(super) fn get(&self, key: &str) -> Option<&'a Node<'a>> {
        self.entries.iter().find(|entry| entry.0 == key).map(|entry| entry.1)
    }

    pub(super) fn list(&self, key: &str) -> &'a [Node<'a>] {
        self.get(key).map(Node::one_or_many).unwrap_or_default()
    }

    /// What `read` makes of a key's value, if it is there.
    pub(super) fn read<T>(
        &self,
        key: &str,
        read: impl Fn(&'a Node<'a>) -> Result<T>,
    ) -> Result<Option<T>> {
        self.get(key).map(|node| read(node).on(node.raw)).transpose()
    }

    /// One of the names of a type such as `Goal`.
    pub(super) fn choice<T: FromStr<Err = Error>>(&self, key: &str) -> Result<Option<T>> {
        self.read(key, |node| Ok(printable(trim(node.text("a word in quotes")?), 60).parse()?))
    }

    /// The entry with one of `keys`, which say the same in different ways.
    pub(super) fn one_of(&self, keys: &[&str]) -> Result<(&'static str, &'a Node<'a>)> {
        match self.entries.iter().filter(|entry| keys.contains(&entry.0)).collect_vec()[..] {
            [] => refuse!(on = self.raw, "`{}` is missing", keys[0]),
            [&entry] => Ok(entry),
            [(a, _), (b, node), ..] => refuse!(on = node.raw, "give `{a}` or `{b}`, not both"),
        }
    }
}

/// Refuses a text that would cost the TOML parser too much memory.
pub(super) fn check_toml_size(text: &str) -> support::Result<()> {
    within("bytes in a TOML file; JSON allows more", text.len(), MAX_TOML_BYTES)?;
    let tokens = toml_parser::Source::new(text).lex().count();
    within("tokens in a TOML file; JSON allows more", tokens, MAX_TOML_TOKENS)
}

pub(super) fn parse_toml(text: &str) -> Result<Node<'_>> {
    let table = DeTable::parse(text).map_err(|error| {
        let split = error.span().and_then(|span| text.split_at_checked(span.start));
        let (before, rest) = split.unwrap_or(text.split_at(0));
        let line = text[before.rfind('\n').map_or(0, |end| end + 1)..].lines().next();
        let (cause, line) = (error.message().trim_end(), quote(line.unwrap_or_default().trim()));
        Fault::new(format!("{cause} in {line}")).at(rest)
    })?;
    Ok(convert(text, 0..text.len(), DeValue::Table(table.into_inner())))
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
            let entries = table.into_iter().sorted_by_key(|(key, _)| key.span().start);
            let entries = entries.map(|(key, value)| {
                (convert(text, key.span(), DeValue::String(key.into_inner())), child(value))
            });
            Value::Table(entries.collect())
        }
        _ => Value::Other,
    };
    Node { raw: text.get(span).unwrap_or(text), value }
}
