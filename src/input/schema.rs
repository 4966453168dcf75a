//! What the keys of a puzzle file mean. TOML and JSON share them.

use super::drawing::fill_board;
use super::figures::Figures;
use super::json::Parser;
use super::quota::Quota;
use super::shapes::{self, Names};
use super::source::{Source, choose, is_blank, is_number, quote, trim};
use super::tree::{self, Node, Value};
use crate::puzzle::{Board, Copies, Goal, Moves, Piece, Problem, Puzzle};
use crate::support::{Error, Result};

pub(super) const VERSION: u32 = 1;

const PUZZLE_KEYS: [&str; 9] =
    ["version", "title", "board", "layers", "set", "pieces", "copies", "moves", "goal"];
const PIECE_KEYS: [&str; 6] = ["name", "shape", "layers", "cells", "copies", "value"];

pub(super) fn is_key(word: &str) -> bool {
    PUZZLE_KEYS.iter().any(|key| key.eq_ignore_ascii_case(word))
}

pub(super) fn read_toml(source: Source, quota: &mut Quota) -> Result<Problem> {
    // A line such as `goal: pack` is a slip to report, and no title.
    let source = below_titles(source, quota, |line| {
        let mut words = line.split(|c| c == ':' || is_blank(c)).filter(|word| !word.is_empty());
        line.trim_start_matches('=').contains('=')
            || line.starts_with('[')
            || (words.next().is_some_and(is_key) && words.count() < 2)
    });
    tree::check_toml_size(source.text)?;
    let text = source.text.replace(|c| is_blank(c) && !matches!(c, '\n' | '\t' | ' '), " ");
    let source = source.with_text(&text);
    Reader { source, quota }.puzzle(&tree::parse_toml(source)?)
}

/// Reads one puzzle, a list of puzzles, or one after another as in JSON Lines.
pub(super) fn read_json(source: Source, quota: &mut Quota) -> Result<Vec<Problem>> {
    let source = below_titles(source, quota, |line| {
        line.starts_with(['[', '"']) || line.starts_with("/*") || line.contains('{')
    });
    let (mut parser, mut reader) = (Parser::new(source), Reader { source, quota });
    let mut cases = Vec::new();
    while let Some(document) = parser.next_document()? {
        for puzzle in document.one_or_many() {
            cases.push(reader.puzzle(puzzle)?);
        }
    }
    if cases.is_empty() { Err(source.cut_off("the first puzzle")) } else { Ok(cases) }
}

fn below_titles<'a>(
    source: Source<'a>,
    quota: &mut Quota,
    is_data: fn(&str) -> bool,
) -> Source<'a> {
    let lines = source.lines().filter(|line| !line.starts_with('#') && !line.starts_with("//"));
    let Some(first) = lines.clone().find(|line| is_data(line)) else { return source };
    lines.take_while(|line| !is_data(line)).for_each(|title| quota.skip_title(source, title));
    source.starting_at(first)
}

struct Reader<'a, 'b> {
    source: Source<'a>,
    quota: &'b mut Quota,
}

impl<'a> Reader<'a, '_> {
    fn puzzle(&mut self, node: &Node<'a>) -> Result<Problem> {
        self.check_version(node)?;
        let [_, title, board, layers, set, listed, copies, moves, goal] =
            self.fields(node, "a puzzle", PUZZLE_KEYS)?;
        title.map(|title| title.text(self.source, "a title in quotes")).transpose()?;
        let counted = self.quota.add_case();
        self.at(node, counted)?;
        let board = self.board(node, board, layers)?;
        let moves = self.choice(moves, "moves", Moves::NAMES)?.map(|index| Moves::ALL[index]);
        let goal = self.choice(goal, "goal", Goal::NAMES)?.map_or(Goal::Tile, |at| Goal::ALL[at]);
        let copies = match copies {
            Some(copies) => self.copies(copies)?,
            None if goal == Goal::Tile => Copies::exactly(1),
            None => Copies::at_most(1),
        };
        let pieces = self.pieces(set, listed, copies, &board)?;
        if pieces.is_empty() {
            return Err(self.source.line_fault(node.raw, "the puzzle needs `pieces` or a `set`"));
        }
        let puzzle = self.at(node, Puzzle::new(board, pieces))?;
        Ok(puzzle.with_moves(moves.unwrap_or(Moves::Rotate)).with_goal(goal).into())
    }

    /// Comes first, since a newer version explains any key that is unknown here.
    fn check_version(&self, puzzle: &Node) -> Result<()> {
        let Value::Table(entries) = &puzzle.value else { return Ok(()) };
        for (key, value) in entries {
            if matches!(&key.value, Value::Text(key) if trim(key).eq_ignore_ascii_case("version")) {
                let version = self.number(value, "a version number")?;
                if version != VERSION {
                    let cause = format!("this is version {version}; polycover reads {VERSION}");
                    return Err(self.source.fault(value.raw, cause));
                }
            }
        }
        Ok(())
    }

    fn board(
        &mut self,
        puzzle: &Node,
        board: Option<&Node>,
        layers: Option<&Node>,
    ) -> Result<Board> {
        let node = self.one_of(puzzle, "board", board, layers)?;
        let built = match &node.value {
            Value::Text(size) if trim(size).starts_with(char::is_numeric) && layers.is_none() => {
                super::size::size(size).and_then(|(extent, solid)| {
                    self.quota.add_board(extent)?;
                    fill_board(extent, solid, Vec::new())
                })
            }
            _ => self.figures().board(node, layers.is_some()),
        };
        self.at(node, built)
    }

    fn pieces(
        &mut self,
        set: Option<&Node<'a>>,
        listed: Option<&Node<'a>>,
        copies: Copies,
        board: &Board,
    ) -> Result<Vec<Piece>> {
        let mut found = Vec::new();
        if let Some(node) = set {
            let members =
                self.at(node, shapes::set(node.text(self.source, "the name of a set")?))?;
            found.extend(members.into_iter().map(|piece| (node, piece.with_copies(copies))));
        }
        for (node, piece) in &found {
            let counted = self.quota.add_piece(piece);
            self.at(node, counted)?;
        }
        for node in listed.map(Node::one_or_many).unwrap_or_default() {
            let piece = self.piece(node, copies, board.is_solid())?;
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
            }
            self.at(node, piece.validate(board)).map(|()| piece)
        };
        found.into_iter().map(finish).collect()
    }

    /// The name is left empty for a drawn piece that has none.
    fn piece(&mut self, node: &Node<'a>, default_copies: Copies, solid: bool) -> Result<Piece> {
        let [name, shape, layers, cells, copies, value] = match node.value {
            Value::Text(_) | Value::List(_) => [None, Some(node), None, None, None, None],
            _ => self.fields(node, "a piece", PIECE_KEYS)?,
        };
        if let (Some(cells), Some(_)) = (cells, shape.or(layers)) {
            return Err(self.source.line_fault(cells.raw, "give `cells` or a drawing, not both"));
        }
        let named = name.filter(|_| shape.or(layers).or(cells).is_none());
        let spec = self.one_of(node, "shape", shape.or(cells).or(named), layers)?;
        let (usual_name, shape) = match &spec.value {
            _ if cells.is_some() => (None, self.figures().cells(spec)),
            // A name such as `AA` or `1` is no drawing.
            Value::Text(text) if named.is_some() && !text.contains('#') => {
                let (name, shape) = self.at(spec, shapes::named(text))?;
                (Some(name), Ok(shape))
            }
            Value::Text(text) if !shapes::is_drawn(text) => {
                let (name, shape) = self.at(spec, shapes::shape(text))?;
                (name, Ok(shape))
            }
            _ => (None, self.figures().shape(spec, layers.is_some(), solid)),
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
        Ok(Piece::new(name, shape).with_copies(copies).with_value(value))
    }

    fn one_of<'n, 't>(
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

    fn figures(&mut self) -> Figures<'a, '_> {
        Figures { source: self.source, quota: self.quota }
    }

    fn copies(&self, node: &Node) -> Result<Copies> {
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

    /// The value of each of `keys`. Any other key is an error.
    fn fields<'n, const N: usize>(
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

    fn choice(&self, node: Option<&Node>, noun: &str, names: &[&str]) -> Result<Option<usize>> {
        let Some(node) = node else { return Ok(None) };
        self.at(node, choose(noun, node.text(self.source, "a word in quotes")?, names)).map(Some)
    }

    fn number(&self, node: &Node, wanted: &str) -> Result<u32> {
        let number = match &node.value {
            Value::Integer(number) => u32::try_from(*number).ok(),
            Value::Text(digits) => trim(digits).parse().ok(),
            _ => None,
        };
        number.ok_or_else(|| node.expected(self.source, wanted))
    }

    fn at<T>(&self, node: &Node, result: Result<T>) -> Result<T> {
        result.map_err(|error| self.source.place(node.raw, error))
    }
}
