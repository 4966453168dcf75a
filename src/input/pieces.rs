//! The pieces of a puzzle file.

use std::collections::HashSet;

use super::reader::Reader;
use super::sets::Set;
use super::shapes::{self, Names};
use super::source::{is_number, quote, trim};
use super::tree::{Node, Value};
use crate::puzzle::{Board, Copies, Moves, Piece, Shape};
use crate::support::Result;

const PIECE_KEYS: [&str; 9] =
    ["name", "shape", "layers", "cells", "copies", "value", "moves", "colour", "within"];

impl<'a> Reader<'a, '_> {
    /// The set and the listed pieces, and the names among theirs that nobody chose.
    pub(super) fn pieces(
        &mut self,
        set: Option<(&Node<'a>, Set)>,
        listed: Option<&Node<'a>>,
        copies: Copies,
        board: &Board,
    ) -> Result<(Vec<Piece>, HashSet<String>)> {
        let (mut found, mut made_up) = (Vec::new(), HashSet::new());
        if let Some((node, set)) = set {
            let members = set.pieces()?;
            made_up.extend(
                members.iter().filter(|_| !set.has_usual_names()).map(|it| it.name.clone()),
            );
            found.extend(members.into_iter().map(|piece| (node, piece.with_copies(copies))));
        }
        for (node, piece) in &found {
            let counted = self.quota.add_piece(piece);
            self.at(node, counted)?;
        }
        for node in listed.map(Node::one_or_many).unwrap_or_default() {
            let piece = self.piece(node, copies, board)?;
            let counted = self.quota.add_piece(&piece);
            self.at(node, counted)?;
            found.push((node, piece));
        }
        let mut names = Names::default();
        for (node, Piece { name, .. }) in &found {
            if !name.is_empty() && !names.taken.insert(name.clone()) {
                let name = quote(name);
                let cause = format!("two pieces are named {name}; rename one, or use `copies`");
                return Err(self.source.line_fault(node.raw, cause));
            }
        }
        let finish = |(node, mut piece): (&Node, Piece)| {
            if piece.name.is_empty() {
                piece.name = names.next_letter();
                made_up.insert(piece.name.clone());
            }
            self.at(node, piece.validate(board)).map(|()| piece)
        };
        let pieces = found.into_iter().map(finish).collect::<Result<_>>()?;
        Ok((pieces, made_up))
    }

    /// The name is left empty for a drawn piece that has none.
    fn piece(&mut self, node: &Node<'a>, default_copies: Copies, board: &Board) -> Result<Piece> {
        let [name, shape, layers, cells, copies, value, moves, colour, within] = match node.value {
            Value::Text(_) | Value::List(_) => {
                PIECE_KEYS.map(|key| (key == "shape").then_some(node))
            }
            _ => self.fields(node, "a piece", PIECE_KEYS)?,
        };
        if let (Some(cells), Some(_)) = (cells, shape.or(layers)) {
            return Err(self.source.line_fault(cells.raw, "give `cells` or a drawing, not both"));
        }
        let named = name.filter(|_| shape.or(layers).or(cells).is_none());
        let spec = self.one_of(node, "shape", shape.or(cells).or(named), layers)?;
        let (usual_name, shape) = match &spec.value {
            _ if cells.is_some() => (None, Shape::on(self.grid, self.figures().coordinates(spec)?)),
            // A name such as `AA` or `1` is no drawing.
            Value::Text(text) if named.is_some() && !text.contains('#') => {
                let (name, shape) = self.at(spec, shapes::named(text, self.grid))?;
                (Some(name), Ok(shape))
            }
            Value::Text(text) if !shapes::is_drawn(text) => {
                let (name, shape) = self.at(spec, shapes::shape(text, self.grid))?;
                (name, Ok(shape))
            }
            _ => (None, self.figures().shape(spec, layers.is_some(), board.is_solid())),
        };
        let shape = self.at(spec, shape)?;
        let name = match name.map(|name| (name, &name.value)) {
            Some((name, Value::Integer(_))) => name.raw,
            Some((_, Value::Text(name))) if !name.is_empty() => name,
            Some((name, _)) => return Err(name.expected(self.source, "a name in quotes")),
            None => usual_name.unwrap_or_default(),
        };
        let copies = copies.map_or(Ok(default_copies), |node| self.copies(node))?;
        let value = value.map_or(Ok(1), |node| self.number(node, "a whole value, 0 or more"))?;
        let mut piece = Piece::new(name, shape).with_copies(copies).with_value(value);
        piece.moves = self.choice(moves, "moves", Moves::NAMES, Moves::ALL)?;
        let colour = colour.map(|node| node.text(self.source, "a colour in quotes")).transpose()?;
        piece.colour = colour.map(String::from);
        piece.within = within.map(|node| self.figures().region(node, board)).transpose()?;
        Ok(piece)
    }

    pub(super) fn copies(&self, node: &Node) -> Result<Copies> {
        const WANTED: &str = r#"copies such as 2, "1..3", "2.." or "any""#;
        let bound = |text: &str| match trim(text) {
            "" => Ok(None),
            digits => digits.parse().map(Some).map_err(|_| node.expected(self.source, WANTED)),
        };
        match &node.value {
            Value::Text(text) if trim(text).eq_ignore_ascii_case("any") => Ok(Copies::ANY),
            Value::Text(text) if !is_number(trim(text)) => {
                let range = ["..=", "..", "-"].iter().find_map(|dots| text.split_once(dots));
                let range = range.filter(|_| !trim(text).starts_with('-'));
                let (min, max) = range.ok_or_else(|| node.expected(self.source, WANTED))?;
                Ok(Copies { min: bound(min)?.unwrap_or(0), max: bound(max)? })
            }
            Value::List(ends) if ends.len() == 2 => Ok(Copies {
                min: self.number(&ends[0], WANTED)?,
                max: Some(self.number(&ends[1], WANTED)?),
            }),
            _ => self.number(node, WANTED).map(Copies::exactly),
        }
    }
}
