//! Tells whether two drawings are the same piece.

use super::orient::Turn;
use crate::puzzle::{Grid, Moves, Shape};

impl Shape {
    /// One of the shape's orientations, the same for all shapes that `moves` turns into each
    /// other. On a solid board the turns are about all three axes.
    ///
    /// ```
    /// use polycover::{Moves, input};
    ///
    /// let pieces = input::pieces(&["S4".into(), "Z4".into()])?;
    /// let [s, z] = [&pieces[0].shape, &pieces[1].shape];
    /// assert_ne!(s.canonical(Moves::Rotate, false), z.canonical(Moves::Rotate, false));
    /// assert_eq!(s.canonical(Moves::Flip, false), z.canonical(Moves::Flip, false));
    /// assert_eq!(s.canonical(Moves::Rotate, true), z.canonical(Moves::Rotate, true));
    /// # Ok::<(), polycover::Error>(())
    /// ```
    pub fn canonical(&self, moves: Moves, is_solid: bool) -> Self {
        self.least_form(Grid::Square, Turn::all(Grid::Square, moves, is_solid))
    }

    /// The same on a flat board of any grid.
    pub fn canonical_on(&self, grid: Grid, moves: Moves) -> Self {
        self.least_form(grid, Turn::all(grid, moves, false))
    }

    fn least_form(&self, grid: Grid, turns: Vec<Turn>) -> Self {
        let forms = turns.into_iter().map(|turn| turn.offsets(self.cells()));
        // A slanted form may span more than a shape can, and is then passed over.
        let mut forms: Vec<_> = forms.collect();
        forms.sort_unstable();
        forms.into_iter().find_map(|form| Self::on(grid, form).ok()).unwrap_or_else(|| self.clone())
    }
}
