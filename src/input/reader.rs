//! The plain values of a puzzle file: tables with known keys, words and numbers.

use super::defaults::Origin;
use super::overrides::Overrides;
use super::quota::Quota;
use super::schema::is_key;
use super::sketch::Reading;
use super::source::{Source, choose, quote, trim};
use super::tree::{Node, Value};
use crate::puzzle::Grid;
use crate::support::{Error, Result};

pub(super) struct Reader<'a, 'b> {
    pub(super) source: Source<'a>,
    pub(super) quota: &'b mut Quota,
    pub(super) overrides: &'b Overrides,
    /// These three are of the puzzle in hand.
    pub(super) origin: Origin,
    pub(super) grid: Grid,
    pub(super) is_grid_stated: bool,
}

impl<'a, 'b> Reader<'a, 'b> {
    pub(super) fn new(source: Source<'a>, quota: &'b mut Quota, overrides: &'b Overrides) -> Self {
        Self {
            source,
            quota,
            overrides,
            origin: Origin::File,
            grid: Grid::Square,
            is_grid_stated: false,
        }
    }

    pub(super) fn one_of<'n, 't>(
        &self,
        owner: &Node,
        key: &str,
        flat: Option<&'n Node<'t>>,
        layers: Option<&'n Node<'t>>,
    ) -> Result<&'n Node<'t>> {
        let (at, cause) = match (flat, layers) {
            (Some(node), None) | (None, Some(node)) => return Ok(node),
            (Some(_), Some(second)) => (second, format!("give `{key}` or `layers`, not both")),
            (None, None) => (owner, format!("`{key}` is missing")),
        };
        Err(self.source.line_fault(at.raw, cause))
    }

    pub(super) fn reading(&self) -> Reading {
        let guesses = self.origin == Origin::OldFile;
        Reading { grid: self.grid, is_grid_stated: self.is_grid_stated, guesses }
    }

    /// The value of each of `keys`. Any other key is an error.
    pub(super) fn fields<'n, const N: usize>(
        &self,
        node: &'n Node<'a>,
        noun: &str,
        keys: [&str; N],
    ) -> Result<[Option<&'n Node<'a>>; N]> {
        let Value::Table(entries) = &node.value else {
            return Err(node.expected(self.source, noun));
        };
        let mut fields = [None; N];
        for (key, value) in entries {
            let name = key.text(self.source, "a key")?;
            let name = if trim(name).eq_ignore_ascii_case("color") { "colour" } else { name };
            let index = choose("key", name, &keys).map_err(|error| match is_key(name) {
                true => Error::Invalid(format!("{} belongs above the first piece", quote(name))),
                false => error,
            });
            let index = self.at(key, index)?;
            if fields[index].replace(value).is_some() {
                return Err(self
                    .source
                    .fault(key.raw, format!("`{}` is given twice", keys[index])));
            }
        }
        Ok(fields)
    }

    /// One of `all`, by its name.
    pub(super) fn choice<T: Copy>(
        &self,
        node: Option<&Node>,
        noun: &str,
        names: &[&str],
        all: &[T],
    ) -> Result<Option<T>> {
        let Some(node) = node else { return Ok(None) };
        let index = choose(noun, node.text(self.source, "a word in quotes")?, names);
        Ok(Some(all[self.at(node, index)?]))
    }

    /// A name or a list of them. A number is a name too.
    pub(super) fn texts(&self, node: &Node) -> Result<Vec<String>> {
        let text = |node: &Node| match node.value {
            Value::Integer(_) => Ok(node.raw.into()),
            _ => node.text(self.source, "a name in quotes").map(String::from),
        };
        node.one_or_many().iter().map(text).collect()
    }

    pub(super) fn number(&self, node: &Node, wanted: &str) -> Result<u32> {
        let number = match &node.value {
            Value::Integer(number) => u32::try_from(*number).ok(),
            Value::Text(digits) => trim(digits).parse().ok(),
            _ => None,
        };
        number.ok_or_else(|| node.expected(self.source, wanted))
    }

    pub(super) fn at<T>(&self, node: &Node, result: Result<T>) -> Result<T> {
        result.map_err(|error| self.source.place(node.raw, error))
    }
}
