//! BurrTools' puzzles on its cubic grid, as assembly problems.
//!
//! Whatever decides which assemblies exist is either stated exactly or refused. Groups, weights
//! and stored solutions are about taking a puzzle apart, and are passed over.

use std::collections::{BTreeSet, HashSet};

use itertools::Itertools;

use super::drawing::shape_of;
use super::fault::{Fault, Result, refuse};
use super::quota::Quota;
use super::text::{is_blank, trim};
use super::xml::{self, Element};
use crate::puzzle::{Board, Cell, Copies, Goal, Grid, Piece, Problem, Puzzle, Spot};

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

pub(super) fn read(text: &str, only: Option<usize>, quota: &mut Quota) -> Result<Vec<Problem>> {
    let root = xml::parse(text, LEVELS)?;
    if root.name != "puzzle" {
        refuse!(on = root.raw, "a BurrTools file opens with `<puzzle>`");
    } else if let Some(version @ (0 | 3..)) = root.number("version")? {
        refuse!(on = root.raw, "this is BurrTools' version {version}; polycover reads 1 and 2");
    }
    for grid in root.children("gridType") {
        if let Some(index) = grid.needed("type")?.checked_sub(1) {
            let name = OTHER_GRIDS.get(index as usize).unwrap_or(&"an unknown kind");
            refuse!(on = grid.raw, "this BurrTools grid is of {name}; polycover reads only cubes");
        }
    }
    let shapes: Vec<&Element> = root.listed("shapes", "voxel").collect();
    let problems: Vec<&Element> = root.listed("problems", "problem").collect();
    if problems.is_empty() {
        refuse!(on = root.raw, "this BurrTools file states no problem, only shapes");
    } else if let Some(only) = only.filter(|only| !(1..=problems.len()).contains(only)) {
        refuse!("there is no case {only}; the input has {}", problems.len());
    }
    let wanted = problems.iter().zip(1..).filter(|it| only.is_none_or(|only| only == it.1));
    let cases = wanted.map(|(problem, number)| {
        let blame = |fault: Fault| fault.prefixed(&format!("problem {number}: ")).on(problem.raw);
        puzzle(problem, &shapes, quota).map(Problem::from).map_err(blame)
    });
    cases.collect()
}

fn puzzle(problem: &Element, shapes: &[&Element], quota: &mut Quota) -> Result<Puzzle> {
    quota.add_case()?;
    let result = match problem.children("result").next().map(|it| it.needed("id")).transpose()? {
        None | Some(u32::MAX) => refuse!("it has no result shape"),
        Some(id) => Voxels::read(shapes, id, quota)?,
    };
    let pair = |pair: &Element| Ok([pair.needed("piece")?, pair.needed("result")?]);
    let pairs = problem.listed("bitmap", "pair").map(pair).collect::<Result<HashSet<_>>>()?;
    let (mut pieces, mut names) = (Vec::new(), HashSet::new());
    for part in problem.listed("shapes", "shape") {
        let id = part.needed("id")?;
        let voxels = Voxels::read(shapes, id, quota)?;
        let mut name = shapes[id as usize].attribute("name").unwrap_or(&voxels.label).to_string();
        if !names.insert(name.clone()) {
            name += &format!(" (part {})", pieces.len() + 1);
        }
        let copies = match (part.number("count")?, part.number("min")?, part.number("max")?) {
            (Some(count), ..) => Copies::exactly(count),
            (None, None, None) => Copies::exactly(1),
            (None, Some(min), max @ Some(_)) => Copies { min, max },
            _ => refuse!(on = part.raw, "a range of copies needs both `min` and `max`"),
        };
        let piece = voxels.piece(name, &result, &pairs)?.with_copies(copies);
        quota.add_piece(&piece)?;
        pieces.push(piece);
    }
    let mut board = result.space;
    if let Some(holes) = problem.number("maxHoles")? {
        limit_holes(&mut board, &pieces, holes)?;
    }
    let puzzle = Puzzle::new(board, pieces)?.with_goal(Goal::Tile);
    Ok(problem.attribute("name").into_iter().fold(puzzle, Puzzle::with_title))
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

impl Voxels {
    fn read(shapes: &[&Element], id: u32, quota: &mut Quota) -> Result<Self> {
        let Some(shape) = shapes.get(id as usize) else {
            refuse!("there is no shape with the id {id}")
        };
        let label = format!("S{}", id + 1);
        if let Some(kind @ 1..) = shape.number("type")? {
            refuse!(on = shape.raw, "shape {label} is stored in the unknown way {kind}");
        }
        let extent = [shape.needed("z")?, shape.needed("y")?, shape.needed("x")?];
        let extent = extent.map(|side| side as usize);
        quota.add_board(extent)?;
        quota.check_memory(32 * shape.text.len())?;
        let mut read: Vec<(Spot, u32)> = Vec::new();
        for character in shape.text.chars().filter(|&c| !is_blank(c)) {
            match (character, character.to_digit(10), read.last_mut()) {
                ('#', ..) => read.push((Spot::Free, 0)),
                ('+', ..) => read.push((Spot::Optional, 0)),
                ('_', ..) => read.push((Spot::Blocked, 0)),
                (_, Some(digit), Some((_, colour @ ..100))) => *colour = 10 * *colour + digit,
                _ => refuse!(on = shape.raw, "shape {label} has a stray {character:?}"),
            }
        }
        let (found, size) = (read.len(), extent.iter().product::<usize>());
        if found != size {
            refuse!(on = shape.raw, "shape {label} has {found} voxels, but its size makes {size}");
        }
        let space = Board::from_spots(extent, true, read.iter().map(|voxel| voxel.0))?;
        let coloured = space.cells().zip(read).filter(|(_, voxel)| voxel.0 != Spot::Blocked);
        let colours: Vec<_> = coloured.map(|(cell, voxel)| (cell, voxel.1)).collect();
        if colours.is_empty() {
            refuse!(on = shape.raw, "shape {label} is empty");
        }
        Ok(Self { space, colours, label })
    }

    /// `pairs` says which colours of a piece may lie on which of the result, both counted from 0.
    fn piece(&self, name: String, result: &Self, pairs: &HashSet<[u32; 2]>) -> Result<Piece> {
        if self.space.cells().any(|cell| self.space.spot(cell) == Spot::Optional) {
            refuse!("piece {} has variable voxels, which only a result shape may have", self.label);
        }
        let palette = |of: &Self| of.colours.iter().map(|voxel| voxel.1).collect::<BTreeSet<_>>();
        let grounds = palette(result);
        let barred = |own: u32| -> Vec<u32> {
            let bars =
                |&under: &u32| own > 0 && under > 0 && !pairs.contains(&[own - 1, under - 1]);
            grounds.iter().copied().filter(bars).collect()
        };
        // A region says it all only if every voxel of the piece is barred from the same cells.
        let Ok(barred) = palette(self).into_iter().map(barred).all_equal_value() else {
            refuse!(
                "piece {} has colour constraints that differ between its voxels; polycover can \
                 only hold a whole piece to a region",
                self.label
            )
        };
        let piece = Piece::new(name, shape_of(Grid::Square, self.space.open_cells())?);
        let region = result.colours.iter().filter(|voxel| !barred.contains(&voxel.1));
        Ok(if barred.is_empty() { piece } else { piece.held_within(region.map(|voxel| voxel.0)) })
    }
}

/// Lets at most `holes` variable voxels stay empty. As in BurrTools, the limit holds only where
/// ranges of copies leave their number open.
fn limit_holes(board: &mut Board, pieces: &[Piece], holes: u32) -> Result<()> {
    let variable = board.cells().filter(|&cell| board.spot(cell) == Spot::Optional).collect_vec();
    let least = |piece: &Piece| u128::from(piece.copies.min) * piece.shape.cells().len() as u128;
    let spare = (board.open_cells().count() as u128).saturating_sub(pieces.iter().map(least).sum());
    let is_fixed = pieces.iter().all(|piece| piece.copies.max == Some(piece.copies.min));
    if is_fixed || u128::from(holes) >= spare.min(variable.len() as u128) {
        return Ok(());
    } else if holes > 0 {
        refuse!("polycover cannot state its limit of {holes} on the number of holes (`maxHoles`)");
    }
    Ok(variable.into_iter().try_for_each(|cell| board.set(cell, Spot::Free))?)
}
