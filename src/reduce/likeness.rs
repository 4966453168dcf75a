//! Tells whether two drawings are the same piece.

use super::orient::Turn;
use crate::puzzle::{Moves, Shape};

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
        let forms = Turn::all(moves, is_solid).into_iter().map(|turn| turn.offsets(self.cells()));
        // A turn keeps the size of the bounding box, so the cells always make a shape.
        forms.min().and_then(|least| Self::new(least).ok()).unwrap_or_else(|| self.clone())
    }
}
