//! The periodic colourings behind the classic arguments: a chessboard, rows, columns, diagonals.

/// A cell's colour is `factors` times its coordinates, modulo `colours`.
pub(crate) struct Stripes {
    /// That sum in words.
    pub(crate) line: &'static str,
    pub(crate) colours: usize,
    factors: [i32; 3],
}

impl Stripes {
    /// The chessboard first, then every direction with up to `most_colours`.
    pub(crate) fn all(most_colours: usize, is_solid: bool) -> impl Iterator<Item = Self> {
        let lines = [
            (if is_solid { "layer + row + column" } else { "row + column" }, [1, 1, 1]),
            ("row", [0, 1, 0]),
            ("column", [0, 0, 1]),
            ("row - column", [0, 1, -1]),
            ("layer", [1, 0, 0]),
        ];
        (2..=most_colours.max(2)).flat_map(move |colours| {
            let lines = lines.into_iter().take(4 + usize::from(is_solid));
            lines.map(move |(line, factors)| Self { line, colours, factors })
        })
    }

    pub(crate) fn is_chessboard(&self) -> bool {
        self.colours == 2 && self.factors == [1; 3]
    }

    pub(crate) fn colour(&self, site: [i32; 3]) -> usize {
        let sum: i32 = site.iter().zip(self.factors).map(|(at, by)| at * by).sum();
        sum.rem_euclid(self.colours as i32) as usize
    }
}
