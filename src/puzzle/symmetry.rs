//! The symmetries that a solution can be asked to have.

use crate::support::named_enum;

named_enum! {
    /// A kind of map of the board, as it is drawn, onto itself. A solution has the symmetry if some
    /// map of that kind takes the cells of each piece to those of a piece, whatever their names.
    Symmetry, "symmetry" {
        /// A turn by 180 degrees; on a solid board, about any axis.
        HalfTurn = "half-turn",
        /// A turn by 90 degrees, likewise.
        QuarterTurn = "quarter-turn",
        /// A reflection in any line or plane, the diagonal ones included.
        Mirror = "mirror",
    }
}
