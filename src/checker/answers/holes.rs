//! The rules of hole filling.

use std::collections::{BTreeSet, HashMap, HashSet};

use crate::checker::geometry::{forms, groups};
use crate::puzzle::{Cell, HoleFilling, Moves, Placement};

type Forms = BTreeSet<Vec<Cell>>;

pub(crate) struct Rules {
    holes: HashSet<Vec<Cell>>,
    /// The indices of the table's pieces, by shape.
    pieces: HashMap<Forms, Vec<usize>>,
}

impl Rules {
    pub(crate) fn new(filling: &HoleFilling) -> Self {
        let mut pieces: HashMap<Forms, Vec<usize>> = HashMap::new();
        for (index, piece) in groups(filling.table()).iter().enumerate() {
            pieces.entry(forms(piece, Moves::Rotate, false)).or_default().push(index);
        }
        Self { holes: groups(filling.board()).into_iter().collect(), pieces }
    }

    /// Gives each of the sorted placements a piece of its own, and counts the filled cells.
    pub(crate) fn check(&self, placements: &mut [Placement]) -> Result<u64, String> {
        let mut used: HashMap<Forms, usize> = HashMap::new();
        let mut previous = None;
        let mut value = 0;
        for Placement { piece, cells } in placements {
            let first = *cells.first().ok_or("a piece has no cell")?;
            if !self.holes.contains(cells) {
                return Err(format!("the piece at {first} is not one whole hole"));
            }
            if previous.replace(first) == Some(first) {
                return Err(format!("the hole at {first} is filled twice"));
            }
            let shape = forms(cells, Moves::Rotate, false);
            let stock = self.pieces.get(&shape).map_or(&[][..], Vec::as_slice);
            let taken = used.entry(shape).or_default();
            *piece = *stock
                .get(*taken)
                .ok_or_else(|| format!("the table has no piece left for the hole at {first}"))?;
            *taken += 1;
            value += cells.len() as u64;
        }
        Ok(value)
    }
}
