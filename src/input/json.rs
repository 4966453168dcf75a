//! JSON as people type it: with comments, trailing commas, single quotes and bare keys.
//!
//! serde_json allows none of those and keeps no positions, so it only undoes escapes here.

use std::borrow::Cow;

use super::source::{Source, is_blank, quote};
use super::tally::{MAX_NESTING, within};
use super::tree::{Node, Value};
use crate::error::{Error, Result};

const MAX_VALUES: usize = 1_000_000;

/// Reads the documents of a text one after another.
pub(super) struct Parser<'a> {
    source: Source<'a>,
    rest: &'a str,
    values: usize,
}

impl<'a> Parser<'a> {
    pub(super) fn new(source: Source<'a>) -> Self {
        Self { source, rest: source.text, values: 0 }
    }

    pub(super) fn next_document(&mut self) -> Result<Option<Node<'a>>> {
        self.values = 0;
        self.skip_space()?;
        if self.rest.is_empty() { Ok(None) } else { self.value(0).map(Some) }
    }

    fn value(&mut self, depth: usize) -> Result<Node<'a>> {
        self.skip_space()?;
        let start = self.rest;
        self.values += 1;
        within("levels of nesting", depth, MAX_NESTING)
            .and(within("values in a JSON document", self.values, MAX_VALUES))
            .map_err(|error| self.source.place(start, error))?;
        let value = match start.chars().next() {
            Some('[') => Value::List(self.elements(']', |parser| parser.value(depth + 1))?),
            Some('{') => Value::Table(self.elements('}', |parser| parser.entry(depth + 1))?),
            Some(mark @ ('"' | '\'')) => Value::Text(self.string(mark)?),
            _ => {
                let word = self.word("a value")?;
                word.strip_suffix(".0").unwrap_or(word).parse().map_or(Value::Other, Value::Integer)
            }
        };
        Ok(Node { raw: &start[..start.len() - self.rest.len()], value })
    }

    fn elements<T>(&mut self, end: char, read: impl Fn(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        self.rest = &self.rest[1..];
        let mut elements = Vec::new();
        while !self.take(end)? {
            elements.push(read(self)?);
            if !self.take(',')? && !self.rest.starts_with(end) {
                return Err(self.unexpected(&format!("`,` or `{end}`")));
            }
        }
        elements.shrink_to_fit();
        Ok(elements)
    }

    fn entry(&mut self, depth: usize) -> Result<(Node<'a>, Node<'a>)> {
        let key = if self.rest.starts_with(['"', '\'']) {
            self.value(depth)?
        } else {
            let raw = self.word("a key")?;
            Node { raw, value: Value::Text(raw.into()) }
        };
        if !self.take(':')? {
            return Err(self.unexpected("`:`"));
        }
        Ok((key, self.value(depth)?))
    }

    fn string(&mut self, mark: char) -> Result<Cow<'a, str>> {
        let (start, mut escaped) = (self.rest, false);
        let length = start[1..].find(|c| {
            let ends = c == mark && !escaped;
            escaped = c == '\\' && !escaped;
            ends
        });
        let length = length.ok_or_else(|| self.source.fault(start, "this string never ends"))?;
        let content = &start[1..=length];
        self.rest = &start[length + 2..];
        if !content.contains('\\') {
            return Ok(content.into());
        }
        serde_json::from_str::<String>(&format!("\"{content}\"")).map(Cow::Owned).map_err(|_| {
            self.source.fault(start, format!("{} is not a valid JSON string", quote(content)))
        })
    }

    fn word(&mut self, wanted: &str) -> Result<&'a str> {
        let end = self.rest.find(|c: char| !c.is_alphanumeric() && !"+-._$".contains(c));
        let (word, rest) = self.rest.split_at(end.unwrap_or(self.rest.len()));
        if word.is_empty() {
            return Err(self.unexpected(wanted));
        }
        self.rest = rest;
        Ok(word)
    }

    /// Moves past `mark` if it comes next.
    fn take(&mut self, mark: char) -> Result<bool> {
        self.skip_space()?;
        let after = self.rest.strip_prefix(mark);
        self.rest = after.unwrap_or(self.rest);
        Ok(after.is_some())
    }

    fn skip_space(&mut self) -> Result<()> {
        loop {
            self.rest = self.rest.trim_start_matches(is_blank);
            if self.rest.starts_with("//") {
                self.rest = self.rest.trim_start_matches(|c| c != '\n');
            } else if let Some(comment) = self.rest.strip_prefix("/*") {
                let unclosed = || self.source.fault(self.rest, "this comment never ends");
                self.rest = comment.split_once("*/").ok_or_else(unclosed)?.1;
            } else {
                return Ok(());
            }
        }
    }

    fn unexpected(&self, wanted: &str) -> Error {
        match self.rest.lines().next() {
            Some(found) => {
                self.source.fault(self.rest, format!("expected {wanted}, found {}", quote(found)))
            }
            None => self.source.cut_off(wanted),
        }
    }
}
