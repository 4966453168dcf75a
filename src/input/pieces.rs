//! The pieces of a puzzle file.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::defaults::{Origin, Settled};
use super::fault::{OnLine, Result, refuse};
use super::figures::{self, Notation};
use super::lookup::Lookup;
use super::schema::Reader;
use super::sets::Members;
use super::shapes;
use super::text::quote;
use super::tree::{Fields, Node, Value};
use crate::checker::geometry::{forms_on, is_one_sided};
use crate::puzzle::{Board, Cell, Grid, Moves, Piece, Shape};

const PIECE_KEYS: [&str; 10] =
    ["name", "shape", "layers", "cells", "copies", "value", "cost", "moves", "colour", "within"];
const EITHER: &str = "this shape could be cells or rows of 0 and 1; give cells under the key \
                      `cells`, or rows as text such as \"01/11\"";

/// Who named a piece.
#[derive(Clone, Copy, PartialEq)]
enum Namer {
    /// The user, who thereby tells it from all others.
    User,
    Set,
    /// It goes by its shape's name, or by a letter.
    Nobody,
}

struct Entry<'a> {
    raw: &'a str,
    piece: Piece,
    namer: Namer,
    /// Whether a user knows it by its name, which is then no letter that we made up.
    is_known: bool,
}

/// How a file refers to its pieces, several of which may be copies of one.
pub(super) struct Roster {
    pub(super) names: Lookup,
    /// For each name, the index of its piece, and whether a user knows the piece by it.
    pub(super) pieces: Vec<(usize, bool)>,
}

/// A piece is a table, or just a shape.
pub(super) fn fields<'a>(node: &'a Node) -> Result<Fields<'a>> {
    match node.value {
        Value::Text(_) | Value::List(_) => {
            Ok(Fields { raw: node.raw, entries: vec![("shape", node)] })
        }
        _ => node.fields("a piece", &PIECE_KEYS),
    }
}

/// What the pieces of one puzzle are read with.
pub(super) struct Kit<'a, 'r> {
    pub(super) reader: &'a mut Reader<'r>,
    pub(super) settled: &'a Settled,
    pub(super) board: &'a Board,
}

impl Kit<'_, '_> {
    /// The set and the listed pieces, less those omitted.
    pub(super) fn pieces(mut self, listed: &[Fields]) -> Result<(Vec<Piece>, Roster)> {
        let (&mut Reader { file, keys, set, .. }, mut entries) = (&mut *self.reader, Vec::new());
        if let Some((set, &Node { raw, .. })) = set.zip(file.get("set")) {
            for piece in set.pieces()? {
                self.reader.quota.add_piece(piece).on(raw)?;
                let piece = piece.clone().with_copies(self.settled.set_copies);
                let is_known = matches!(set.members, Members::Listed(_));
                entries.push(Entry { raw, piece, namer: Namer::Set, is_known });
            }
        }
        for fields @ Fields { raw, .. } in listed {
            let piece = self.piece(fields).on(raw)?;
            let namer = if fields.get("name").is_some() { Namer::User } else { Namer::Nobody };
            entries.push(Entry { raw, namer, is_known: !piece.name.is_empty(), piece });
        }
        shapes::letter(entries.iter_mut().map(|entry| &mut entry.piece));
        entries.iter().try_for_each(|it| it.piece.validate(self.board).on(it.raw))?;
        if let Some(names) = file.get("omit") {
            omit(&mut entries, |entry| &entry.piece, &names.names()?).on(names.raw)?;
        }
        omit(&mut entries, |entry| &entry.piece, &keys.omit)?;
        self.gather_copies(&entries)
    }

    /// Pieces without a name that are alike in all else are copies of one.
    fn gather_copies(&self, entries: &[Entry]) -> Result<(Vec<Piece>, Roster)> {
        // Only a listed piece can be a copy, and only of one of its size.
        let size = |entry: &Entry| entry.piece.shape.cells().len();
        let mut unnamed = HashMap::<usize, usize>::new();
        for entry in entries.iter().filter(|it| it.namer != Namer::User) {
            let (count, is_listed) = (unnamed.entry(size(entry)), entry.namer == Namer::Nobody);
            count.and_modify(|count| *count += usize::from(is_listed)).or_insert(1);
        }
        let (gathers, grid) = (self.reader.origin != Origin::OldFile, self.reader.reading.grid);
        // Other grids have no turns in space, and are refused for their layers afterwards.
        let is_solid = self.board.is_solid() && grid == Grid::Square;
        let (mut pieces, mut indices) = (Vec::<Piece>::new(), Vec::new());
        let (mut first_alike, mut names) = (HashMap::new(), HashSet::new());
        for entry @ Entry { piece, namer, .. } in entries {
            let Piece { name, shape, value, cost, colour, within, .. } = piece;
            let (mut index, moves) = (pieces.len(), piece.moves.unwrap_or(self.settled.moves));
            if gathers && *namer != Namer::User && unnamed[&size(entry)] > 1 {
                self.check_room_to_turn(shape)?;
                let form = forms_on(grid, shape.cells(), moves, is_solid).pop_first();
                let first = first_alike.entry((form, moves, value, cost, colour, within));
                let first = *first.or_insert(index);
                index = if *namer == Namer::Nobody { first } else { index };
            }
            if let Some(Piece { copies, .. }) = pieces.get_mut(index) {
                copies.min = copies.min.saturating_add(piece.copies.min);
                copies.max = copies.max.zip(piece.copies.max).map(|(a, b)| a.saturating_add(b));
            } else if names.insert(name) {
                pieces.push(piece.clone());
            } else {
                let name = quote(name);
                refuse!(on = entry.raw, "two pieces are named {name}; rename one, or use `copies`");
            }
            indices.push((index, entry.is_known));
        }
        let names = Lookup::new(entries.iter().map(|entry| &*entry.piece.name));
        Ok((pieces, Roster { names, pieces: indices }))
    }

    fn check_room_to_turn(&self, shape: &Shape) -> Result<()> {
        self.reader.quota.check_memory(150 * size_of::<Cell>() * shape.cells().len())?;
        Ok(self.reader.quota.watch.check()?)
    }

    /// The name is left empty for a drawn piece that has none.
    fn piece(&mut self, fields: &Fields) -> Result<Piece> {
        let (keys, reading) = (["shape", "layers", "cells"], self.reader.reading);
        let (key, spec) = match fields.get("name") {
            Some(name) if keys.iter().all(|key| fields.get(key).is_none()) => ("name", name),
            _ => fields.one_of(&keys)?,
        };
        let mut piece = self.shaped(key, spec).on(spec.raw)?;
        if let Some(node) = fields.get("name") {
            let name = Some(node.name()?).filter(|name| !name.is_empty());
            piece.name = name.ok_or_else(|| node.expected("a name in quotes"))?.into();
        }
        let amount = |key| fields.read(key, |it| it.number(&format!("a whole {key}, 0 or more")));
        piece.copies = fields.read("copies", Node::copies)?.unwrap_or(self.settled.listed_copies);
        (piece.value, piece.cost) = (amount("value")?.unwrap_or(1), amount("cost")?.unwrap_or(1));
        piece.colour = fields.read("colour", |it| it.text("a colour in quotes"))?.map(String::from);
        piece.within = fields.read("within", |it| figures::region(it, self.board, reading))?;
        piece.moves = fields.choice("moves")?;
        if piece.moves.is_none() && self.settled.only_set_flips {
            self.check_room_to_turn(&piece.shape)?;
            piece.moves = is_one_sided(reading.grid, piece.shape.cells()).then_some(Moves::Rotate);
        }
        self.reader.quota.add_piece(&piece)?;
        Ok(piece)
    }

    /// As [`shapes::piece`] gives it.
    fn shaped(&self, key: &str, spec: &Node) -> Result<Piece> {
        let (reading, usual) = (self.reader.reading, self.settled.notation);
        let notation = match (key, Notation::of(spec, self.board.is_solid())) {
            ("cells", _) => Some(Notation::Cells),
            ("layers", _) => None,
            (_, Some(Notation::Either)) if usual.is_none() => refuse!(at = spec.raw, "{EITHER}"),
            (_, Some(Notation::Either | Notation::LikelyRows)) => usual,
            (_, own) => own,
        };
        let shape = match spec.as_text() {
            _ if notation == Some(Notation::Cells) => {
                Shape::on(reading.grid, figures::coordinates(spec)?)?
            }
            // A name such as `AA` or `1` is no drawing.
            Some(it) if key == "name" && !it.contains('#') => {
                return shapes::named(it, reading.grid);
            }
            Some(it) if !shapes::is_drawn(it) => return shapes::piece(it, reading.grid),
            _ => figures::shape(spec, key == "layers", reading)?,
        };
        Ok(Piece::new("", shape))
    }
}

/// Removes those that are called `omitted`. A piece of a set also answers to its shape's name.
pub(super) fn omit<T>(all: &mut Vec<T>, piece: fn(&T) -> &Piece, omitted: &[String]) -> Result<()> {
    if omitted.is_empty() {
        return Ok(());
    }
    let known = Lookup::new(all.iter().map(|it| &*piece(it).name));
    let name = |word| {
        let by_shape = || {
            let shape = shapes::named(word, Grid::Square).ok()?.shape;
            all.iter().position(|it| piece(it).shape == shape)
        };
        let found = known.get(word).or_else(by_shape);
        Ok(&known.names[found.map_or_else(|| known.find("piece to omit", word), Ok)?])
    };
    let words = BTreeSet::from_iter(known.split(omitted));
    let names: HashSet<&String> = words.into_iter().map(name).collect::<Result<_>>()?;
    all.retain(|it| !names.contains(&piece(it).name));
    if all.is_empty() { refuse!("every piece is omitted") } else { Ok(()) }
}
