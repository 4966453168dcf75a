//! BurrTools' puzzles on its cubic grid, as assembly problems.
//!
//! Whatever decides which assemblies exist is either stated exactly or refused. Groups, weights
//! and stored solutions are about taking a puzzle apart, and are passed over.

use std::collections::{BTreeSet, HashSet};

use super::Codec;
use super::drawing::fill_board;
use super::quota::Quota;
use super::sketch::shape_of;
use super::source::{Source, is_blank, quote, trim};
use super::xml::{self, Element};
use crate::puzzle::{Board, Cell, Copies, Goal, Grid, Piece, Problem, Puzzle, Spot};
use crate::support::{Error, Result};

pub(super) const CODEC: Codec = Codec {
    signature: None,
    holds_many: true,
    memory: |length| 4 * length + (40 * length).min(300 << 20),
    read: |source, asked, quota| read(source, asked.overrides.case, quota),
    write_case: |_| Ok(None),
    head: |_| String::new(),
};

/// Down to a problem's parts.
const LEVELS: usize = 5;
const OTHER_GRIDS: [&str; 4] =
    ["triangular prisms", "spheres", "rhombic tetrahedra", "tetrahedra and octahedra"];

/// Whether the first element of an XML text is `puzzle`.
pub(super) fn is_likely(text: &str) -> bool {
    let mut tags = text.split('<').skip(1).take(50).filter(|tag| !tag.starts_with(['?', '!']));
    let rest = tags.next().and_then(|tag| tag.strip_prefix("puzzle"));
    trim(text).starts_with('<')
        && rest.is_some_and(|rest| rest.starts_with(|c| c == '>' || is_blank(c)))
}

fn read(source: Source, only: Option<usize>, quota: &mut Quota) -> Result<Vec<Problem>> {
    let root = xml::parse(source, LEVELS)?;
    let file = File { source, shapes: root.listed("shapes", "voxel").collect() };
    if root.name != "puzzle" {
        return Err(file.fault(&root, "a BurrTools file opens with `<puzzle>`"));
    } else if let Some(version @ (0 | 3..)) = file.number(&root, "version")? {
        let cause = format!("this is BurrTools' version {version}; polycover reads 1 and 2");
        return Err(file.fault(&root, cause));
    }
    for grid in root.children("gridType") {
        if let Some(index) = file.needed(grid, "type")?.checked_sub(1) {
            let name = OTHER_GRIDS.get(index as usize).unwrap_or(&"an unknown kind");
            let cause = format!("this BurrTools grid is of {name}; polycover reads only cubes");
            return Err(file.fault(grid, cause));
        }
    }
    let mut cases = Vec::new();
    let problems = root.listed("problems", "problem").collect::<Vec<_>>();
    let count = problems.len();
    if let Some(only) = only.filter(|only| !(1..=count).contains(only)) {
        return Err(Error::Invalid(format!("there is no case {only}; the input has {count}")));
    }
    for (problem, number) in
        problems.into_iter().zip(1..).filter(|it| only.is_none_or(|only| only == it.1))
    {
        let puzzle = quota.add_case().and_then(|()| file.puzzle(problem, quota));
        cases.push(Problem::from(puzzle.map_err(|error| match error {
            Error::Invalid(cause) => file.fault(problem, format!("problem {number}: {cause}")),
            other => source.place(problem.raw, other),
        })?));
    }
    if cases.is_empty() {
        return Err(file.fault(&root, "this BurrTools file states no problem, only shapes"));
    }
    Ok(cases)
}

struct File<'a> {
    source: Source<'a>,
    shapes: Vec<&'a Element<'a>>,
}

/// A shape of the file, as a box of cells.
struct Voxels {
    /// Filled cells are free, and variable ones optional.
    space: Board,
    /// Each cell that is not empty, and its colour from 1. The neutral colour is 0.
    colours: Vec<(Cell, u32)>,
    /// BurrTools shows it as S1, S2 and so on.
    label: String,
}

impl File<'_> {
    fn puzzle(&self, problem: &Element, quota: &mut Quota) -> Result<Puzzle> {
        let result = problem.children("result").next();
        let result = match result.map(|result| self.needed(result, "id")).transpose()? {
            None | Some(u32::MAX) => return Err(Error::Invalid("it has no result shape".into())),
            Some(id) => self.voxels(id, quota)?,
        };
        let mut pairs = HashSet::new();
        for pair in problem.listed("bitmap", "pair") {
            pairs.insert([self.needed(pair, "piece")?, self.needed(pair, "result")?]);
        }
        let (mut pieces, mut names) = (Vec::new(), HashSet::new());
        for part in problem.listed("shapes", "shape") {
            let id = self.needed(part, "id")?;
            let voxels = self.voxels(id, quota)?;
            let own = self.shapes[id as usize].attribute("name").unwrap_or(&voxels.label);
            let mut name = own.to_string();
            if !names.insert(name.clone()) {
                name = format!("{own} (part {})", pieces.len() + 1);
            }
            let piece = voxels.piece(name, &result, &pairs)?.with_copies(self.copies(part)?);
            quota.add_piece(&piece)?;
            pieces.push(piece);
        }
        let mut board = result.space;
        if let Some(holes) = self.number(problem, "maxHoles")? {
            limit_holes(&mut board, &pieces, holes)?;
        }
        let puzzle = Puzzle::new(board, pieces)?.with_goal(Goal::Tile);
        Ok(match problem.attribute("name") {
            Some(name) => puzzle.with_title(name),
            None => puzzle,
        })
    }

    fn copies(&self, part: &Element) -> Result<Copies> {
        let [count, min, max] = ["count", "min", "max"].map(|key| self.number(part, key));
        Ok(match (count?, min?, max?) {
            (Some(count), ..) => Copies::exactly(count),
            (None, None, None) => Copies::exactly(1),
            (None, Some(min), max @ Some(_)) => Copies { min, max },
            _ => return Err(self.fault(part, "a range of copies needs both `min` and `max`")),
        })
    }

    fn voxels(&self, id: u32, quota: &mut Quota) -> Result<Voxels> {
        let missing = || Error::Invalid(format!("there is no shape with the id {id}"));
        let shape = *self.shapes.get(id as usize).ok_or_else(missing)?;
        let label = format!("S{}", id + 1);
        let fault = |cause: String| self.fault(shape, format!("shape {label} {cause}"));
        if let Some(kind @ 1..) = self.number(shape, "type")? {
            return Err(fault(format!("is stored in the unknown way {kind}")));
        }
        let [z, y, x] = ["z", "y", "x"].map(|axis| self.needed(shape, axis));
        let extent = [z?, y?, x?].map(|side| side as usize);
        quota.add_board(extent)?;
        quota.check_memory(32 * shape.text.len())?;
        let mut read: Vec<(Spot, u32)> = Vec::new();
        for character in shape.text.chars().filter(|&c| !is_blank(c)) {
            match (character, character.to_digit(10), read.last_mut()) {
                ('#', ..) => read.push((Spot::Free, 0)),
                ('+', ..) => read.push((Spot::Optional, 0)),
                ('_', ..) => read.push((Spot::Blocked, 0)),
                (_, Some(digit), Some((_, colour))) if *colour < 100 => {
                    *colour = 10 * *colour + digit
                }
                _ => return Err(fault(format!("has a stray {character:?}"))),
            }
        }
        let (found, expected) = (read.len(), extent.iter().product::<usize>());
        if found != expected {
            return Err(fault(format!("has {found} voxels, but its size makes {expected}")));
        }
        let space = fill_board(extent, true, read.iter().map(|voxel| voxel.0))?;
        let coloured = space.cells().zip(read).filter(|(_, voxel)| voxel.0 != Spot::Blocked);
        let colours: Vec<_> = coloured.map(|(cell, voxel)| (cell, voxel.1)).collect();
        if colours.is_empty() {
            return Err(fault("is empty".into()));
        }
        Ok(Voxels { space, colours, label })
    }

    fn number(&self, element: &Element, key: &str) -> Result<Option<u32>> {
        let parse = |text: &str| {
            let cause = || format!("expected a whole number for `{key}`, found {}", quote(text));
            text.parse().map_err(|_| self.fault(element, cause()))
        };
        element.attribute(key).map(parse).transpose()
    }

    fn needed(&self, element: &Element, key: &str) -> Result<u32> {
        let missing = || self.fault(element, format!("`{}` needs `{key}`", element.name));
        self.number(element, key)?.ok_or_else(missing)
    }

    fn fault(&self, element: &Element, cause: impl Into<String>) -> Error {
        self.source.line_fault(element.raw, cause)
    }
}

impl Voxels {
    /// `pairs` says which colours of a piece may lie on which of the result, both counted from 0.
    fn piece(&self, name: String, result: &Self, pairs: &HashSet<[u32; 2]>) -> Result<Piece> {
        let refuse = |cause| Err(Error::Invalid(format!("piece {} {cause}", self.label)));
        if self.space.cells().any(|cell| self.space.spot(cell) == Spot::Optional) {
            return refuse("has variable voxels, which only a result shape may have");
        }
        let palette = |of: &Self| of.colours.iter().map(|voxel| voxel.1).collect::<BTreeSet<_>>();
        let grounds = palette(result);
        let barred = |own: u32| -> Vec<u32> {
            let bars =
                |&under: &u32| own > 0 && under > 0 && !pairs.contains(&[own - 1, under - 1]);
            grounds.iter().copied().filter(bars).collect()
        };
        // A region says it all only if every voxel of the piece is barred from the same cells.
        let mut bars: BTreeSet<_> = palette(self).into_iter().map(barred).collect();
        let Some(barred) = bars.pop_first().filter(|_| bars.is_empty()) else {
            return refuse(
                "has colour constraints that differ between its voxels; polycover can only hold a \
                 whole piece to a region",
            );
        };
        let piece = Piece::new(name, shape_of(Grid::Square, self.space.open_cells())?);
        let region = result.colours.iter().filter(|voxel| !barred.contains(&voxel.1));
        Ok(if barred.is_empty() { piece } else { piece.held_within(region.map(|voxel| voxel.0)) })
    }
}

/// Lets at most `holes` variable voxels stay empty. As in BurrTools, the limit holds only where
/// ranges of copies leave their number open.
fn limit_holes(board: &mut Board, pieces: &[Piece], holes: u32) -> Result<()> {
    let variable: Vec<Cell> =
        board.cells().filter(|&cell| board.spot(cell) == Spot::Optional).collect();
    let least = |piece: &Piece| u128::from(piece.copies.min) * piece.shape.cells().len() as u128;
    let spare = (board.open_cells().count() as u128).saturating_sub(pieces.iter().map(least).sum());
    let is_fixed = pieces.iter().all(|piece| piece.copies.max == Some(piece.copies.min));
    if is_fixed || u128::from(holes) >= spare.min(variable.len() as u128) {
        return Ok(());
    } else if holes > 0 {
        return Err(Error::Invalid(format!(
            "polycover cannot state its limit of {holes} on the number of holes (`maxHoles`)"
        )));
    }
    variable.into_iter().try_for_each(|cell| board.set(cell, Spot::Free))
}
