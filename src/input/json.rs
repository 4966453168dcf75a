//! JSON as people type it: with comments, trailing commas, single quotes and bare keys.
//!
//! jsonc-parser reads the tokens. Its own tree is not used: that takes one document per text, and
//! is built whole before any limit on its size could be checked.

use jsonc_parser::errors::ParseErrorKind;
use jsonc_parser::tokens::Token;
use jsonc_parser::{Scanner, ScannerOptions};

use super::fault::{Fault, OnLine, Result, refuse};
use super::quota::{MAX_NESTING, within};
use super::text::{is_blank, quote};
use super::tree::{Node, Value};

const MAX_VALUES: usize = 1_000_000;

/// Visits the documents of a text one after another.
pub(super) fn read(text: &str, mut visit: impl FnMut(Node) -> Result<()>) -> Result<()> {
    let mut parser = Parser { token: None, here: text, rest: text, values: 0 };
    while parser.advance()?.is_some() || !parser.here.is_empty() {
        parser.values = 0;
        visit(parser.value(0)?)?;
    }
    Ok(())
}

struct Parser<'a> {
    /// The last that was read, if it is one, and the text from its start and from its end.
    token: Option<Token<'a>>,
    here: &'a str,
    rest: &'a str,
    values: usize,
}

impl<'a> Parser<'a> {
    fn value(&mut self, depth: usize) -> Result<Node<'a>> {
        let start = self.here;
        self.values += 1;
        within("levels of nesting", depth, MAX_NESTING).on(start)?;
        within("values in a JSON document", self.values, MAX_VALUES).on(start)?;
        let value = match self.token.take() {
            Some(Token::OpenBracket) => Value::List(self.until("]", |it| it.value(depth + 1))?),
            Some(Token::OpenBrace) => Value::Table(self.until("}", |it| it.entry(depth + 1))?),
            Some(Token::String(text)) => Value::Text(text),
            Some(Token::Number(it)) => {
                it.strip_suffix(".0").unwrap_or(it).parse().map_or(Value::Other, Value::Integer)
            }
            Some(Token::Word(_) | Token::Boolean(_) | Token::Null) => Value::Other,
            _ => return Err(Fault::expected_at("a value", start)),
        };
        Ok(Node { raw: &start[..start.len() - self.rest.len()], value })
    }

    /// The elements up to the bracket `end`.
    fn until<T>(&mut self, end: &str, read: impl Fn(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut elements = Vec::new();
        self.advance()?;
        while !self.here.starts_with(end) {
            elements.push(read(self)?);
            if self.advance()? == Some(&Token::Comma) {
                self.advance()?;
            } else if !self.here.starts_with(end) {
                return Err(Fault::expected_at(&format!("`,` or `{end}`"), self.here));
            }
        }
        elements.shrink_to_fit();
        Ok(elements)
    }

    fn entry(&mut self, depth: usize) -> Result<(Node<'a>, Node<'a>)> {
        let key = match self.token {
            Some(Token::String(_)) => self.value(depth)?,
            Some(Token::Word(raw)) => Node::bare(raw),
            _ => return Err(Fault::expected_at("a key", self.here)),
        };
        if self.advance()? != Some(&Token::Colon) {
            return Err(Fault::expected_at("`:`", self.here));
        }
        self.advance()?;
        Ok((key, self.value(depth)?))
    }

    /// Reads the next token that is no comment.
    fn advance(&mut self) -> Result<Option<&Token<'a>>> {
        loop {
            // The scanner takes neither invisible spaces nor the zeros of `007`.
            self.here = self.rest.trim_start_matches(is_blank);
            let zeros = self.here.as_bytes().windows(2);
            let zeros = zeros.take_while(|pair| matches!(pair, [b'0', b'0'..=b'9'])).count();
            let text = &self.here[zeros..];
            let mut scanner = Scanner::new(text, &ScannerOptions::default());
            self.token = match scanner.scan() {
                Ok(token) => token,
                Err(error) if matches!(error.kind(), ParseErrorKind::UnexpectedToken) => None,
                Err(error) => {
                    let found = quote(text.lines().next().unwrap_or_default());
                    refuse!(at = text, "{} at {found}", error.kind())
                }
            };
            self.rest = &text[scanner.token_end()..];
            if !matches!(self.token, Some(Token::CommentLine(_) | Token::CommentBlock(_))) {
                return Ok(self.token.as_ref());
            }
        }
    }
}
