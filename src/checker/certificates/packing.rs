//! The `pieces` of a manifest, written from the answer and read into placements with no copy between.

use serde::de::IgnoredAny;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::checker::Verified;
use crate::puzzle::{Cell, Placement, Problem};

pub(crate) enum Packing<'a> {
    Found(&'a Problem, &'a Verified),
    Claimed(Vec<Placement>),
}

#[derive(Serialize, Deserialize)]
struct Piece<Name, Cells> {
    piece: usize,
    name: Name,
    cells: Cells,
}

impl Serialize for Packing<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let Self::Found(problem, packing) = self else {
            return Err(serde::ser::Error::custom("only a verified packing is written"));
        };
        out.collect_seq(packing.named().map(|(name, Placement { piece, cells })| {
            let cells = cells.iter().filter_map(|&cell| Some(problem.board()?.coordinates(cell)));
            Piece { piece: *piece, name, cells: cells.collect::<Vec<_>>() }
        }))
    }
}

#[derive(Deserialize)]
#[serde(try_from = "Piece<IgnoredAny, Vec<Vec<i32>>>")]
struct Claimed(Placement);

impl TryFrom<Piece<IgnoredAny, Vec<Vec<i32>>>> for Claimed {
    type Error = &'static str;

    fn try_from(written: Piece<IgnoredAny, Vec<Vec<i32>>>) -> Result<Self, Self::Error> {
        let mut cells = Vec::with_capacity(written.cells.len());
        for axes in &written.cells {
            cells
                .push(Cell::from_coordinates(axes).ok_or("a cell needs two or three coordinates")?);
        }
        Ok(Self(Placement::new(written.piece, cells)))
    }
}

impl<'de> Deserialize<'de> for Packing<'_> {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        let pieces = Vec::<Claimed>::deserialize(input)?;
        Ok(Self::Claimed(pieces.into_iter().map(|claimed| claimed.0).collect()))
    }
}
