//! The pieces of a puzzle file.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::defaults::{Origin, Settled};
use super::figures::Notation;
use super::lookup::Lookup;
use super::reader::Reader;
use super::sets::Set;
use super::shapes::{self, Names};
use super::source::{quote, trim};
use super::tree::{Node, Value};
use crate::checker::geometry::{forms_on, is_one_sided};
use crate::puzzle::{Board, Cell, Copies, Grid, Moves, Piece, Shape};
use crate::support::{Error, Result};

const PIECE_KEYS: [&str; 10] =
    ["name", "shape", "layers", "cells", "copies", "value", "cost", "moves", "colour", "within"];

/// Who named a piece.
#[derive(Clone, Copy, PartialEq)]
enum Namer {
    /// The user, who thereby tells it from all others.
    User,
    Set,
    /// It goes by its shape's name, or by a letter.
    Nobody,
}

struct Entry<'n, 'a> {
    node: &'n Node<'a>,
    piece: Piece,
    namer: Namer,
}

/// How a file refers to its pieces, several of which may be copies of one.
pub(super) struct Roster {
    pub(super) known: Lookup,
    /// For each of `known`, the index of its piece.
    pub(super) indices: Vec<usize>,
    /// The names that no user knows their pieces by.
    pub(super) made_up: HashSet<String>,
}

impl<'a> Reader<'a, '_> {
    /// The set and the listed pieces, less those omitted.
    pub(super) fn pieces(
        &mut self,
        set: Option<(&Node<'a>, Set)>,
        listed: &[Node<'a>],
        omit: Option<&Node>,
        settled: &Settled,
        board: &Board,
    ) -> Result<(Vec<Piece>, Roster)> {
        let (mut entries, mut made_up) = (Vec::new(), HashSet::new());
        if let Some((node, set)) = set {
            for piece in set.pieces()? {
                let counted = self.quota.add_piece(&piece);
                self.at(node, counted)?;
                made_up.extend((!set.has_usual_names()).then(|| piece.name.clone()));
                let piece = piece.with_copies(settled.set_copies);
                entries.push(Entry { node, piece, namer: Namer::Set });
            }
        }
        let usual = self.usual_notation(listed, board);
        for node in listed {
            entries.push(self.piece(node, settled, usual, board)?);
        }
        let mut names = Names::default();
        names.taken.extend(entries.iter().map(|entry| entry.piece.name.clone()));
        for Entry { node, piece, .. } in &mut entries {
            if piece.name.is_empty() {
                piece.name = names.next_letter();
                made_up.insert(piece.name.clone());
            }
            self.at(node, piece.validate(board))?;
        }
        if let Some(omit) = omit {
            entries = self.at(omit, less(entries, |entry| &entry.piece, &self.texts(omit)?))?;
        }
        let entries = less(entries, |entry| &entry.piece, &self.overrides.omit)?;
        let known = Lookup::new(entries.iter().map(|entry| &*entry.piece.name));
        let (pieces, indices) = self.gather_copies(&entries, settled.moves, board)?;
        Ok((pieces, Roster { known, indices, made_up }))
    }

    /// Pieces without a name that are alike in all else are copies of one. Also gives the index
    /// that each entry comes to have.
    fn gather_copies(
        &self,
        entries: &[Entry],
        moves: Moves,
        board: &Board,
    ) -> Result<(Vec<Piece>, Vec<usize>)> {
        let size = |entry: &Entry| entry.piece.shape.cells().len();
        let mut unnamed = HashMap::<usize, usize>::new();
        for entry in entries.iter().filter(|it| it.namer != Namer::User) {
            let (count, is_listed) = (unnamed.entry(size(entry)), entry.namer == Namer::Nobody);
            count.and_modify(|count| *count += usize::from(is_listed)).or_insert(1);
        }
        let (mut pieces, mut indices) = (Vec::<Piece>::new(), Vec::new());
        let (mut first_alike, mut names) = (HashMap::new(), HashSet::new());
        for entry @ Entry { node, piece, namer } in entries {
            let mut index = pieces.len();
            if *namer != Namer::User && unnamed[&size(entry)] > 1 && self.origin != Origin::OldFile
            {
                self.check_room_to_turn(&piece.shape)?;
                let moves = piece.moves.unwrap_or(moves);
                let form = forms_on(self.grid, piece.shape.cells(), moves, board.is_solid());
                let region = piece.within.as_ref().map(BTreeSet::<&Cell>::from_iter);
                let all = (
                    form.into_iter().next(),
                    moves,
                    [piece.value, piece.cost],
                    &piece.colour,
                    region,
                );
                let first = *first_alike.entry(all).or_insert(index);
                index = if *namer == Namer::Nobody { first } else { index };
            }
            if let Some(Piece { copies, .. }) = pieces.get_mut(index) {
                copies.min = copies.min.saturating_add(piece.copies.min);
                copies.max = copies.max.zip(piece.copies.max).map(|(a, b)| a.saturating_add(b));
            } else if names.insert(&piece.name) {
                pieces.push(piece.clone());
            } else {
                let name = quote(&piece.name);
                let cause = format!("two pieces are named {name}; rename one, or use `copies`");
                return Err(self.source.line_fault(node.raw, cause));
            }
            indices.push(index);
        }
        Ok((pieces, indices))
    }

    fn check_room_to_turn(&self, shape: &Shape) -> Result<()> {
        let cells = shape.cells().len();
        if cells > 1000 {
            self.quota.check_memory(150 * size_of::<Cell>() * cells)?
        }
        self.quota.check()
    }

    /// The one notation of those lists of numbers in a puzzle that can be read in one way only.
    fn usual_notation(&self, listed: &[Node<'a>], board: &Board) -> Option<Notation> {
        if self.origin == Origin::OldFile {
            return Some(Notation::Rows);
        }
        let lists = listed.iter().filter_map(|node| self.piece_fields(node).ok()?[1]);
        let seen: Vec<_> = lists.filter_map(|it| Notation::of(it, board.is_solid())).collect();
        let has_rows = seen.contains(&Notation::Rows);
        match seen.contains(&Notation::Cells) {
            true => (!has_rows).then_some(Notation::Cells),
            false => (has_rows || seen.contains(&Notation::LikelyRows)).then_some(Notation::Rows),
        }
    }

    /// What the pieces that have this key give for it.
    fn stated<'n>(&self, listed: &'n [Node<'a>], key: &str) -> Vec<&'n Node<'a>> {
        let at = PIECE_KEYS.iter().position(|&own| own == key);
        listed.iter().filter_map(|node| self.piece_fields(node).ok()?[at?]).collect()
    }

    pub(super) fn has_values(&self, listed: &[Node<'a>]) -> bool {
        !self.stated(listed, "value").is_empty()
    }

    /// The highest cost that is stated.
    pub(super) fn dearest<'n>(&self, listed: &'n [Node<'a>]) -> Option<&'n Node<'a>> {
        self.stated(listed, "cost").into_iter().max_by_key(|cost| match cost.value {
            Value::Integer(number) => number,
            _ => 0,
        })
    }

    fn cost(&self, node: &Node) -> Result<u32> {
        let wanted = format!("a whole cost from 0 to {}", Piece::MAX_COST);
        let cost = Some(self.number(node, &wanted)?).filter(|&cost| cost <= Piece::MAX_COST);
        cost.ok_or_else(|| node.expected(self.source, &wanted))
    }

    fn piece_fields<'n>(&self, node: &'n Node<'a>) -> Result<[Option<&'n Node<'a>>; 10]> {
        match node.value {
            Value::Text(_) | Value::List(_) => {
                Ok(PIECE_KEYS.map(|key| (key == "shape").then_some(node)))
            }
            _ => self.fields(node, "a piece", PIECE_KEYS),
        }
    }

    /// The name is left empty for a drawn piece that has none.
    fn piece<'n>(
        &mut self,
        node: &'n Node<'a>,
        settled: &Settled,
        usual: Option<Notation>,
        board: &Board,
    ) -> Result<Entry<'n, 'a>> {
        let [name, shape, layers, cells, copies, value, cost, moves, colour, within] =
            self.piece_fields(node)?;
        if let (Some(cells), Some(_)) = (cells, shape.or(layers)) {
            return Err(self.source.line_fault(cells.raw, "give `cells` or a drawing, not both"));
        }
        let named = name.filter(|_| shape.or(layers).or(cells).is_none());
        let spec = self.one_of(node, "shape", shape.or(cells).or(named), layers)?;
        let is_listed = cells.is_some()
            || layers.is_none() && self.lists_cells(spec, board.is_solid(), usual)?;
        let (usual_name, shape) = match &spec.value {
            _ if is_listed => (None, Shape::on(self.grid, self.coordinates(spec)?)),
            // A name such as `AA` or `1` is no drawing.
            Value::Text(text) if named.is_some() && !text.contains('#') => {
                let (name, shape) = self.at(spec, shapes::named(text, self.grid))?;
                (Some(name), Ok(shape))
            }
            Value::Text(text) if !shapes::is_drawn(text) => {
                let (name, shape) = self.at(spec, shapes::shape(text, self.grid))?;
                (name, Ok(shape))
            }
            _ => (None, self.shape(spec, layers.is_some())),
        };
        let shape = self.at(spec, shape)?;
        let namer = if name.is_some() { Namer::User } else { Namer::Nobody };
        let name = match name.map(|name| (name, &name.value)) {
            Some((name, Value::Integer(_))) => name.raw,
            Some((_, Value::Text(name))) if !name.is_empty() => name,
            Some((name, _)) => return Err(name.expected(self.source, "a name in quotes")),
            None => usual_name.unwrap_or_default(),
        };
        let copies = copies.map_or(Ok(settled.listed_copies), |node| self.copies(node))?;
        let value = value.map_or(Ok(1), |node| self.number(node, "a whole value, 0 or more"))?;
        let mut piece = Piece::new(name, shape).with_copies(copies).with_value(value);
        piece.cost = cost.map_or(Ok(1), |node| self.cost(node))?;
        piece.moves = self.choice(moves, "moves", Moves::NAMES, Moves::ALL)?;
        if piece.moves.is_none() && settled.only_set_flips {
            self.check_room_to_turn(&piece.shape)?;
            piece.moves = is_one_sided(self.grid, piece.shape.cells()).then_some(Moves::Rotate);
        }
        let colour = colour.map(|node| node.text(self.source, "a colour in quotes")).transpose()?;
        piece.colour = colour.map(String::from);
        piece.within = within.map(|node| self.region(node, board)).transpose()?;
        let counted = self.quota.add_piece(&piece);
        self.at(node, counted).map(|()| Entry { node, piece, namer })
    }

    pub(super) fn copies(&self, node: &Node) -> Result<Copies> {
        let wanted = Copies::EXAMPLES;
        match &node.value {
            Value::Text(text) => trim(text).parse().map_err(|_| node.expected(self.source, wanted)),
            Value::List(ends) if ends.len() == 2 => Ok(Copies {
                min: self.number(&ends[0], wanted)?,
                max: Some(self.number(&ends[1], wanted)?),
            }),
            _ => self.number(node, wanted).map(Copies::exactly),
        }
    }
}

/// `all` without those called `omitted`. A piece of a set also answers to its shape's name.
pub(super) fn less<T>(
    mut all: Vec<T>,
    piece: fn(&T) -> &Piece,
    omitted: &[String],
) -> Result<Vec<T>> {
    if omitted.is_empty() {
        return Ok(all);
    }
    let known = Lookup::new(all.iter().map(|it| &*piece(it).name));
    let name = |word| {
        let by_shape = || {
            let shape = shapes::named(word, Grid::Square).ok()?.1;
            all.iter().position(|it| piece(it).shape == shape)
        };
        let found = known.get(word).or_else(by_shape);
        Ok(&known.names[found.map_or_else(|| known.find("piece to omit", word), Ok)?])
    };
    let words = BTreeSet::from_iter(known.split(omitted));
    let names: HashSet<&String> = words.into_iter().map(name).collect::<Result<_>>()?;
    all.retain(|it| !names.contains(&piece(it).name));
    if all.is_empty() { Err(Error::Invalid("every piece is omitted".into())) } else { Ok(all) }
}
