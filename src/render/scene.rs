//! A board with all that any drawing of it shows: its grid, joined sides and names, and its pieces.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

use super::colour::Colour;
use super::letters::spell;
use super::marks::{Kind, Mark};
use crate::checker::Verified;
use crate::checker::geometry::groups;
use crate::puzzle::{Board, Cell, Grid, HoleFilling, Placement, Puzzle, Spot, connected};

pub(super) struct Scene<'a> {
    pub(super) board: Cow<'a, Board>,
    pub(super) grid: Grid,
    puzzle: Option<&'a Puzzle>,
    pub(super) names: BTreeMap<Cell, &'a str>,
    pub(super) left_open: BTreeMap<Cell, &'a str>,
    /// By index, the blocked cells that lie outside the board, and only fill up its box.
    padding: Vec<bool>,
    pub(super) placements: Cow<'a, [Placement]>,
    /// By index, the placement on each cell.
    owners: Vec<Option<u32>>,
    /// For each placement.
    pub(super) marks: Vec<Mark>,
    pub(super) kinds: BTreeMap<usize, Kind<'a>>,
}

impl<'a> Scene<'a> {
    pub(super) fn bare(grid: Grid, board: &'a Board) -> Self {
        Self::new(grid, Cow::Borrowed(board), None, Cow::default())
    }

    /// The placements have no marks yet.
    pub(super) fn of(puzzle: &'a Puzzle, placements: &'a [Placement]) -> Self {
        Self::new(puzzle.grid(), Cow::Borrowed(puzzle.board()), Some(puzzle), placements.into())
    }

    /// The board and the table of a hole filling, whose pieces are known by their number.
    pub(super) fn filled(holes: &'a HoleFilling, answer: &'a Verified) -> [Self; 2] {
        let used = BTreeSet::from_iter(answer.placements().iter().map(|it| it.piece));
        let mark = |&Placement { piece, .. }: &Placement| match used.contains(&piece) {
            true => Mark::new(spell(piece), Colour::numbered(piece)),
            false => Mark { is_spare: true, ..Mark::new(spell(piece), Colour::SPARE) },
        };
        let pieces = groups(holes.table()).into_iter().enumerate();
        let pieces = pieces.map(|(piece, cells)| Placement::new(piece, cells)).collect();
        // What lies between the table's pieces is no wall.
        let [_, rows, columns] = holes.table().extent();
        let top = Board::rectangle(rows, columns).map_or(Cow::Borrowed(holes.table()), Cow::Owned);
        let sides = [(Cow::Borrowed(holes.board()), answer.placements().into()), (top, pieces)];
        sides.map(|(board, placements): (_, Cow<[_]>)| Self {
            marks: placements.iter().map(mark).collect(),
            ..Self::new(Grid::Square, board, None, placements)
        })
    }

    fn new(
        grid: Grid,
        board: Cow<'a, Board>,
        puzzle: Option<&'a Puzzle>,
        placements: Cow<'a, [Placement]>,
    ) -> Self {
        let by_cell = |(name, cell)| (cell, name);
        let names = puzzle.into_iter().flat_map(Puzzle::names).map(by_cell).collect();
        let left_open = puzzle.into_iter().flat_map(Puzzle::left_open).map(by_cell).collect();
        let mut owners = vec![None; if placements.is_empty() { 0 } else { board.cell_count() }];
        for (piece, placement) in (0..).zip(&*placements) {
            for index in placement.cells.iter().filter_map(|&cell| board.index(cell)) {
                owners[index] = Some(piece);
            }
        }
        let (padding, marks, kinds) = Default::default();
        let mut scene = Self {
            board,
            grid,
            puzzle,
            names,
            left_open,
            padding,
            placements,
            owners,
            marks,
            kinds,
        };
        if !scene.wraps() && scene.board.open_cells().next().is_some() {
            scene.padding = scene.walls_from_the_rim();
        }
        scene
    }

    fn walls_from_the_rim(&self) -> Vec<bool> {
        let mut reached = vec![false; self.board.cell_count()];
        let is_rim = |&cell: &Cell| self.grid.neighbours(cell).any(|near| !self.holds(near));
        let walls = self.board.cells().filter(|&cell| self.is_wall(cell));
        let mut waiting: Vec<Cell> = walls.filter(is_rim).collect();
        while let Some(cell) = waiting.pop() {
            if let Some(at) = self.board.index(cell).filter(|_| self.is_wall(cell))
                && !std::mem::replace(&mut reached[at], true)
            {
                waiting.extend(self.grid.neighbours(cell));
            }
        }
        reached
    }

    pub(super) fn holds(&self, cell: Cell) -> bool {
        self.board.index(cell).is_some()
    }

    /// Whether `cell` is part of the board as people see it.
    pub(super) fn shows(&self, cell: Cell) -> bool {
        self.board.index(cell).is_some_and(|at| self.padding.get(at) != Some(&true))
    }

    pub(super) fn is_wall(&self, cell: Cell) -> bool {
        !self.board.is_open(cell) && !self.left_open.contains_key(&cell)
    }

    pub(super) fn required(&self) -> impl Iterator<Item = Cell> {
        self.board.cells().filter(|&cell| self.board.spot(cell) == Spot::Required)
    }

    /// The named cells that a piece may cover.
    pub(super) fn named(&self) -> impl Iterator<Item = (Cell, &'a str)> {
        let names = self.names.iter().map(|(&cell, &name)| (cell, name));
        names.filter(|&(cell, _)| self.board.is_open(cell))
    }

    /// Whether the last row joins the first, and whether the last column does.
    pub(super) fn joins(&self) -> [bool; 2] {
        let [_, rows, columns] = self.puzzle.map_or([0; 3], Puzzle::periods);
        [rows > 0, columns > 0]
    }

    pub(super) fn wraps(&self) -> bool {
        self.joins() != [false; 2]
    }

    pub(super) fn wrapped(&self, cell: Cell) -> Cell {
        self.puzzle.map_or(cell, |puzzle| puzzle.wrapped(cell))
    }

    /// Words for the joined sides, and the arrows at which a piece crosses them in a terminal.
    pub(super) fn seam(&self) -> Option<(&'static str, &'static str)> {
        match self.joins() {
            [false, false] => None,
            [true, false] => Some(("top and bottom are joined", "|")),
            [false, true] => Some(("left and right are joined", "< and >")),
            [true, true] => Some(("opposite sides are joined", "<, > or |")),
        }
    }

    /// The joined sides of `cells`, each as SVG path data and with the cell beyond it.
    pub(super) fn seams(&self, cells: &[Cell]) -> (Vec<String>, Vec<Cell>) {
        let sides = cells.iter().flat_map(|&cell| {
            self.grid.neighbours(cell).enumerate().map(move |(side, near)| (cell, side, near))
        });
        let seams = sides.filter(|&(.., near)| !self.holds(near) && self.holds(self.wrapped(near)));
        seams.map(|(cell, side, near)| (super::outline::line(self.grid, cell, side), near)).unzip()
    }

    /// The groups of the sorted `cells` that look like one: in one layer, and not across a seam.
    pub(super) fn parts(&self, cells: &[Cell]) -> Vec<Vec<Cell>> {
        connected(cells, |cell| self.grid.neighbours(cell))
    }

    /// The placement that covers `cell`.
    pub(super) fn owner(&self, cell: Cell) -> Option<usize> {
        self.owners.get(self.board.index(cell)?)?.map(|piece| piece as usize)
    }

    pub(super) fn mark(&self, cell: Cell) -> Option<&Mark> {
        self.owner(cell).map(|piece| &self.marks[piece])
    }

    /// The placement that reaches over a seam into `cell`, which lies off the board.
    pub(super) fn crosser(&self, cell: Cell) -> Option<usize> {
        let piece = self.owner(self.wrapped(cell)).filter(|_| !self.holds(cell))?;
        self.grid.neighbours(cell).filter_map(|near| self.owner(near)).find(|&it| it == piece)
    }

    /// What lies of each placement in each layer, with its kind and its mark.
    pub(super) fn slices(&self) -> impl Iterator<Item = (&[Cell], usize, &Mark)> {
        self.placements.iter().zip(&self.marks).flat_map(|(Placement { piece, cells }, mark)| {
            super::by_layer(cells).map(move |slice| (slice, *piece, mark))
        })
    }
}
