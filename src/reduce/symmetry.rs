//! The turns and reflections that map a puzzle to itself, each with every shift along a wrap.
//!
//! One qualifies when it keeps the wraps, maps each open cell to a cell with the same demand, and
//! each piece to a piece with the same copies, worth, region and placed copies. A reflection may so
//! swap two mirror-image pieces.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::Reduction;
use super::orient::{Turn, minus, orientations, plus};
use crate::puzzle::{Cell, Copies, Goal, Moves, Puzzle};
use crate::support::{Error, Result, Watch};

/// The most images of options in the group of a wrapped board.
const MAX_IMAGES: usize = 1 << 24;

/// All that tells pieces apart. Regions and placed copies are sorted items.
#[derive(PartialEq, Eq, Hash)]
struct Kind {
    forms: Vec<Vec<Cell>>,
    copies: Copies,
    worth: u32,
    within: Option<Vec<u32>>,
    placed: Vec<Vec<u32>>,
}

type Kinds = FxHashMap<Kind, Vec<u32>>;

impl Reduction {
    /// A group of permutations of the options, with the identity first.
    /// It has the turns that `moves` allows.
    pub(crate) fn symmetry_group(
        &self,
        moves: Moves,
        puzzle: &Puzzle,
        watch: &Watch,
    ) -> Result<Vec<Vec<u32>>> {
        let options = self.cover.all_options();
        let turns = Turn::all(puzzle.grid(), moves, puzzle.board().is_solid());
        let _claim = watch.claim((8 * turns.len() + 72) * options.len(), "the symmetries")?;
        let (mut group, mut kinds) = (vec![options.clone().collect()], None);
        let mut index = FxHashMap::default();
        let maps =
            turns.into_iter().flat_map(|turn| self.shifts(puzzle, turn).map(move |by| (turn, by)));
        for (turn, shift) in maps.skip(1) {
            watch.check()?;
            let Some(cells) = self.cell_images(puzzle, turn, shift) else { continue };
            let kinds = kinds.get_or_insert_with(|| self.kinds(puzzle));
            let Some(pieces) = piece_images(puzzle, kinds, turn, &cells) else { continue };
            if puzzle.wrap().is_some() {
                if group.len().saturating_mul(options.len()) > MAX_IMAGES {
                    let cause = "with its shifts, this wrapped board has too many symmetries";
                    return Err(Error::TooLarge(format!("{cause}; use `distinct = All`")));
                }
                drop(watch.claim(4 * options.len(), "the symmetries")?);
            }
            if index.is_empty() {
                let key = |option| (self.origins[option as usize], self.board_cells_of(option));
                index.reserve(options.len());
                for option in options.clone() {
                    watch.check_at(option as usize)?;
                    index.insert(key(option), option);
                }
            }
            let image = |option: u32| {
                watch.check_at(option as usize)?;
                let items = images(self.board_cells_of(option), &cells);
                Ok(index[&(pieces[self.origins[option as usize] as usize], &items[..])])
            };
            group.push(options.clone().map(image).collect::<Result<_>>()?);
        }
        Ok(group)
    }

    /// The shifts that could lay the turned board on itself. None if the turn breaks a wrap.
    fn shifts(&self, puzzle: &Puzzle, turn: Turn) -> impl Iterator<Item = Cell> + use<> {
        let (periods, step) = (puzzle.periods(), puzzle.grid().lattice().kinds());
        let origin = Cell::default();
        let keeps_wraps = [Cell::flat(periods[1], 0), Cell::flat(0, periods[2])]
            .iter()
            .all(|&lap| puzzle.wrapped(minus(turn.apply(lap), turn.apply(origin))) == origin);
        let [layers, rows, columns] = [0, 1, 2].map(|axis| {
            let least = |by: &dyn Fn(Cell) -> Cell| {
                let sites = self.board_sites().iter();
                sites.map(|&site| by(Cell::from_axes(site)).axes()[axis]).min().unwrap_or(0)
            };
            let gap = least(&|cell| cell) - least(&|cell| turn.apply(cell));
            if periods[axis] > 0 { 0..periods[axis] } else { gap..gap + 1 }
        });
        let columns = columns.filter(move |column| keeps_wraps && column % step == 0);
        rows.flat_map(move |row| columns.clone().map(move |at| Cell::new(layers.start, row, at)))
    }

    fn cell_images(&self, puzzle: &Puzzle, turn: Turn, shift: Cell) -> Option<Vec<u32>> {
        let image = |(item, &site): (usize, &[i32; 3])| {
            let image =
                self.item_at(puzzle.wrapped(plus(turn.apply(Cell::from_axes(site)), shift)))?;
            (self.cover.items[image as usize] == self.cover.items[item]).then_some(image)
        };
        let images: Vec<u32> =
            self.board_sites().iter().enumerate().map(image).collect::<Option<_>>()?;
        (!images.is_empty()).then_some(images)
    }

    pub(super) fn item_at(&self, cell: Cell) -> Option<u32> {
        self.board_sites().binary_search(&cell.axes()).ok().map(|item| item as u32)
    }

    /// The pieces of each kind, in ascending order.
    fn kinds(&self, puzzle: &Puzzle) -> Kinds {
        let items =
            |cells: &Vec<Cell>| cells.iter().filter_map(|&cell| self.item_at(cell)).collect();
        let mut kinds = Kinds::default();
        for (index, piece) in
            puzzle.pieces().iter().enumerate().filter(|(_, p)| p.copies.max != Some(0))
        {
            let allowed =
                Turn::all(puzzle.grid(), puzzle.moves_of(piece), puzzle.board().is_solid());
            let placed = puzzle.placed().iter().filter(|placement| placement.piece == index);
            let kind = Kind {
                forms: orientations(piece.shape.cells(), &allowed),
                copies: piece.copies,
                worth: if puzzle.goal() == Goal::Tile { 0 } else { puzzle.value_of(piece) },
                within: piece
                    .within
                    .as_ref()
                    .map(items)
                    .filter(|it: &Vec<u32>| it.len() < self.open),
                placed: placed.map(|placement| items(&placement.cells)).collect(),
            };
            kinds.entry(kind).or_default().push(index as u32);
        }
        kinds
    }
}

/// Where `permutation` takes a set, sorted.
pub(crate) fn images(set: &[u32], permutation: &[u32]) -> Vec<u32> {
    set.iter().map(|&member| permutation[member as usize]).sorted_unstable().collect()
}

/// Pieces that are alike keep their order, which makes the maps compose as the turns do.
fn piece_images(puzzle: &Puzzle, kinds: &Kinds, turn: Turn, cells: &[u32]) -> Option<Vec<u32>> {
    let mut swaps = vec![0; puzzle.pieces().len()];
    for (kind, pieces) in kinds {
        let mut image = Kind {
            forms: kind.forms.iter().map(|form| turn.offsets(form)).collect(),
            within: kind.within.as_ref().map(|region| images(region, cells)),
            placed: kind.placed.iter().map(|placed| images(placed, cells)).collect(),
            ..*kind
        };
        image.forms.sort_unstable();
        image.placed.sort_unstable();
        let targets = kinds.get(&image).filter(|to| to.len() == pieces.len())?;
        for (&piece, &target) in pieces.iter().zip(targets) {
            swaps[piece as usize] = target;
        }
    }
    Some(swaps)
}
