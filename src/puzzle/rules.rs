//! What a puzzle may state beyond its board, pieces, moves and goal. Each step that could clash with
//! an earlier one checks them all again.

use std::collections::HashMap;

use itertools::Itertools;

use super::{Apart, Board, Cell, Grid, Moves, Piece, Placement, Puzzle, Spot, Wrap};
use crate::support::{Result, position, refuse};

impl Puzzle {
    /// The same puzzle on another grid. Only that of squares may be solid.
    ///
    /// ```
    /// use polycover::{Cell, Grid, Piece, Puzzle, Shape};
    ///
    /// let diamond = Shape::on(Grid::Triangle, [Cell::flat(0, 1), Cell::flat(0, 2)])?;
    /// let board = Grid::Triangle.parallelogram(2, 3)?;
    /// let puzzle = Puzzle::new(board, vec![Piece::new("D", diamond)])?.with_grid(Grid::Triangle)?;
    /// assert_eq!(puzzle.board().open_cells().count(), 12);
    /// # Ok::<(), polycover::Error>(())
    /// ```
    pub fn with_grid(self, grid: Grid) -> Result<Self> {
        Self { grid, ..self }.checked()
    }

    /// The same puzzle on a cylinder or a torus. Placements of a piece that cover the same cells are
    /// one, and no piece may overlap itself.
    pub fn with_wrap(self, wrap: impl Into<Option<Wrap>>) -> Result<Self> {
        Self { wrap: wrap.into(), ..self }.checked()
    }

    /// The same puzzle with pieces that may not touch.
    pub fn with_apart(self, apart: impl Into<Option<Apart>>) -> Self {
        Self { apart: apart.into(), ..self }
    }

    /// The same puzzle under a title, which labels its results.
    pub fn with_title(self, title: impl Into<String>) -> Self {
        Self { title: Some(title.into()), ..self }
    }

    /// The same puzzle on another board, where the cells that were left open are so too.
    pub fn with_board(self, mut board: Board) -> Result<Self> {
        for (_, cell) in self.left_open() {
            board.set(cell, Spot::Blocked)?;
        }
        Self { board, ..self }.checked()
    }

    /// The same puzzle with other pieces. Those that are placed keep their indices.
    pub fn with_pieces(self, pieces: Vec<Piece>) -> Result<Self> {
        Self { pieces, ..self }.checked()
    }

    /// The same puzzle with these pieces already placed. They count as copies, and are part of every
    /// answer. Set the grid, the wrap and the moves first: moves that no longer allow a placed
    /// piece leave no solution.
    pub fn with_placed(self, mut placed: Vec<Placement>) -> Result<Self> {
        placed.iter_mut().for_each(|placement| placement.cells.sort_unstable());
        placed.sort_unstable_by(|a, b| a.cells.cmp(&b.cells));
        let taken = placed.iter().flat_map(|it| &it.cells).copied().sorted_unstable().collect();
        Self { placed, taken, ..self }.checked()
    }

    /// The same puzzle with names for some of its cells, beside those that it has.
    pub fn with_names(mut self, names: impl IntoIterator<Item = (String, Cell)>) -> Result<Self> {
        self.names.extend(names);
        self.names.sort_unstable_by(|a, b| (a.1, &a.0).cmp(&(b.1, &b.0)));
        self.checked()
    }

    /// The same puzzle, in which no piece may cover the cells of these names. Its
    /// [board](Self::board) has them blocked.
    pub fn leaving_open(mut self, names: &[impl AsRef<str>]) -> Result<Self> {
        let known: Vec<&str> = self.names.iter().map(|(own, _)| own.as_str()).collect();
        let places: HashMap<&str, usize> = known.iter().copied().zip(0..).collect();
        for name in names.iter().map(AsRef::as_ref) {
            let at = match places.get(name) {
                Some(&at) => at,
                None if known.is_empty() => refuse!("the puzzle names no cells, so not `{name}`"),
                None => position("cell", name, &known)?,
            };
            self.board.set(self.names[at].1, Spot::Blocked)?;
            self.left_open.push(self.names[at].clone());
        }
        self.left_open = self.left_open.into_iter().unique().collect();
        self.checked()
    }

    /// The shape of the cells.
    pub fn grid(&self) -> Grid {
        self.grid
    }

    /// The sides of the board that are joined.
    pub fn wrap(&self) -> Option<Wrap> {
        self.wrap
    }

    /// What no two pieces may share.
    pub fn apart(&self) -> Option<Apart> {
        self.apart
    }

    /// The title.
    pub fn title(&self) -> Option<&str> {
        self.title.as_deref()
    }

    /// The pieces that are already placed, ordered as in an answer.
    pub fn placed(&self) -> &[Placement] {
        &self.placed
    }

    /// The named cells, in reading order.
    pub fn names(&self) -> impl ExactSizeIterator<Item = (&str, Cell)> {
        self.names.iter().map(|(name, cell)| (name.as_str(), *cell))
    }

    /// Those that are left open, in the order in which that was asked.
    pub fn left_open(&self) -> impl ExactSizeIterator<Item = (&str, Cell)> {
        self.left_open.iter().map(|(name, cell)| (name.as_str(), *cell))
    }

    /// How `piece` may be turned: by its own moves, or else by the puzzle's.
    pub fn moves_of(&self, piece: &Piece) -> Moves {
        piece.moves.unwrap_or(self.moves)
    }

    /// The cell that `cell` comes to across the joined sides.
    pub fn wrapped(&self, cell: Cell) -> Cell {
        if self.wrap.is_none() {
            return cell;
        }
        let periods = self.periods();
        let along = |axis: usize| cell.axes()[axis].checked_rem_euclid(periods[axis]);
        Cell::from_axes([0, 1, 2].map(|axis| along(axis).unwrap_or(cell.axes()[axis])))
    }

    /// After how many layers, rows and columns the board repeats; 0 where it ends.
    pub(crate) fn periods(&self) -> [i32; 3] {
        let [_, rows, columns] = self.board.extent().map(|side| side as i32);
        match self.wrap {
            None => [0, 0, 0],
            Some(Wrap::Rows) => [0, rows, 0],
            Some(Wrap::Columns) => [0, 0, columns],
            Some(Wrap::Both) => [0, rows, columns],
        }
    }

    /// The shifts that move the board along its wraps, the one that moves nothing included.
    pub(crate) fn shifts(&self) -> usize {
        let [_, rows, columns] = self.periods();
        rows.max(1) as usize * (columns / self.grid.lattice().kinds()).max(1) as usize
    }

    /// [`Self::apart`] in its strongest equal form: hexagons that share a corner share a side.
    pub(crate) fn contact(&self) -> Option<Apart> {
        self.apart.map(|apart| if self.grid == Grid::Hex { Apart::Corners } else { apart })
    }

    /// Whether any more copies of a piece may join those that are placed.
    pub(crate) fn has_spare_copies(&self, piece: usize) -> bool {
        self.pieces[piece].copies.max.is_none_or(|max| self.spent[piece] < max)
    }

    /// Whether a placement, with its cells in reading order, is one of those that are placed.
    pub(crate) fn is_placed(&self, piece: usize, cells: &[Cell]) -> bool {
        let found = self.placed.binary_search_by(|placement| placement.cells[..].cmp(cells));
        found.is_ok_and(|at| self.placed[at].piece == piece)
    }

    /// Whether a placed piece lies on `cell`.
    pub(crate) fn is_taken(&self, cell: Cell) -> bool {
        self.taken.binary_search(&cell).is_ok()
    }

    /// Whether it asks nothing that a file of version 1 could not. Labels and colours ask nothing.
    pub(crate) fn has_plain_rules(&self) -> bool {
        (self.grid, self.wrap, self.apart) == (Grid::Square, None, None)
            && !self.goal.minimises()
            && self.placed.is_empty()
            && self.pieces.iter().all(|piece| piece.moves.is_none() && piece.within.is_none())
    }

    pub(super) fn checked(mut self) -> Result<Self> {
        for region in self.pieces.iter_mut().filter_map(|piece| piece.within.as_mut()) {
            region.sort_unstable();
            region.dedup();
        }
        self.check_pieces()?;
        self.check_cells()?;
        Ok(Self { spent: self.count_placed()?, ..self })
    }

    fn check_pieces(&self) -> Result<()> {
        for piece @ Piece { name, within, .. } in &self.pieces {
            piece.validate(&self.board)?;
            if let Some(cell) = within.iter().flatten().find(|&&c| self.board.index(c).is_none()) {
                refuse!("piece `{name}` is held to cell {cell}, outside the board");
            }
        }
        match self.pieces.iter().map(|piece| &piece.name).duplicates().next() {
            Some(name) => refuse!("two pieces are named `{name}`"),
            None if self.pieces.is_empty() => refuse!("a puzzle needs at least one piece"),
            None => Ok(()),
        }
    }

    fn check_cells(&self) -> Result<()> {
        let columns = self.periods()[2];
        if self.grid != Grid::Square && self.board.is_solid() {
            refuse!("the {} grid is flat, but the board has layers", self.grid);
        } else if columns % self.grid.lattice().kinds() != 0 {
            refuse!("triangles wrap only round an even number of columns, not {columns}");
        } else if let Some(name) = self.names().map(|it| it.0).duplicates().next() {
            refuse!("two cells are named `{name}`");
        }
        self.names().try_for_each(|(name, cell)| match self.board.index(cell) {
            _ if name.is_empty() => refuse!("cell {cell} has an empty name"),
            None => refuse!("cell `{name}` lies at {cell}, outside the board"),
            Some(_) => Ok(()),
        })
    }

    /// How many copies of each piece are placed, if all of them may be.
    fn count_placed(&self) -> Result<Vec<u32>> {
        if let Some((cell, _)) = self.taken.iter().tuple_windows().find(|(a, b)| a == b) {
            refuse!("placed pieces overlap at cell {cell}");
        }
        let mut spent = vec![0; self.pieces.len()];
        for placement @ &Placement { piece: index, ref cells } in &self.placed {
            let Some(piece @ Piece { name, .. }) = self.pieces.get(index) else {
                refuse!("piece {index} is placed, but there is no such piece")
            };
            let Some(first) = cells.first() else { refuse!("piece `{name}` is placed on no cell") };
            let fault = if let Some(cell) = cells.iter().find(|&&cell| !self.board.is_open(cell)) {
                format!("covers cell {cell}, which is blocked, left open or outside the board")
            } else if let Some(cell) = cells.iter().find(|&&cell| !piece.may_cover(cell)) {
                format!("covers cell {cell}, outside the region that it is held to")
            } else if self.pose(placement).is_none() {
                format!("does not have its shape, with `moves = {}`", self.moves_of(piece))
            } else if piece.copies.max == Some(spent[index]) {
                format!("is one copy more than the {} allowed", spent[index])
            } else {
                spent[index] += 1;
                continue;
            };
            refuse!("piece `{name}`, placed at {first}, {fault}");
        }
        Ok(spent)
    }
}
