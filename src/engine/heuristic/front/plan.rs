//! What the front knows before it starts: the order of the cells, and the options that begin at each.
//!
//! Nothing here depends on the order in which the pieces were listed.

use std::hash::BuildHasher;
use std::ops::Range;

use itertools::Itertools;
use rustc_hash::FxBuildHasher;

use crate::cover::{Cover, Lists};
use crate::support::{Random, Result, Watch};

/// Larger pockets are not looked for.
pub(super) const MAX_POCKET: usize = 20;
pub(super) const WINDOW_BYTES: usize = 16;

/// An option as bits of the board, from the byte that holds its anchor.
#[derive(Clone, Copy)]
pub(super) struct Stamp {
    pub(super) window: [u64; 2],
    pub(super) byte: u16,
    /// Whether it has cells past the window, or several tallies.
    pub(super) has_more: bool,
    /// The pairs of its cells that are neighbours.
    pub(super) joints: u16,
    pub(super) option: u32,
}

#[derive(Default)]
pub(super) struct Plan {
    /// The cells in the order in which they are filled.
    pub(super) order: Vec<u32>,
    pub(super) neighbours: Lists,
    /// For each place in `order`, the stamps of each kind that begin there. A kind is an option's
    /// first tally, counted from 0; the last kind has the options without any.
    pub(super) groups: Vec<Vec<(u32, Range<u32>)>>,
    pub(super) stamps: Vec<Stamp>,
    /// A state's key is the sum of these over all uses of items.
    pub(super) keys: Vec<u64>,
    /// The gaps that a pocket of each size needs at least.
    pub(super) leftovers: Vec<usize>,
    /// For each kind, how many edges of rough front it is worth to be rid of a copy.
    pub(super) awkwardness: Vec<f32>,
}

impl Plan {
    /// The last tally of `cover` counts gaps.
    pub(super) fn new(cover: &Cover, watch: &Watch) -> Result<Self> {
        let _claim = watch.claim(3 * cover.bytes(), "the front")?;
        let (mut order, neighbours) = (Vec::from_iter(0..cover.cells as u32), cover.neighbours());
        peel(&mut order, &cover.sites);
        let mut ranks = vec![0; cover.cells];
        order.iter().zip(0..).for_each(|(&cell, rank)| ranks[cell as usize] = rank);
        let kinds = cover.items.len() - cover.cells + 1;
        let mut random = Random::new(0);
        let mut keys: Vec<u64> = (0..cover.cells).map(|_| random.bits()).collect();
        let ranges = cover.items[cover.cells..].iter();
        keys.extend(ranges.map(|item| FxBuildHasher.hash_one((item.min, item.max))));

        let mut traits = vec![Traits::default(); kinds];
        let (mut holder, mut stamps, mut sizes) = (vec![u32::MAX; cover.cells], Vec::new(), 0_u32);
        for option in cover.all_options() {
            watch.check_at(option as usize)?;
            let (cells, tallies) = cover.split(option);
            let kind = tallies.first().map_or(kinds - 1, |&it| it as usize - cover.cells);
            let (byte, mut window, mut has_more) = (cells[0] / 8, [0; 2], tallies.len() > 1);
            let (mut joints, mut key) = (0, u64::from(cover.values[option as usize]));
            for &cell in cells {
                let bit = (cell - 8 * byte) as usize;
                match window.get_mut(bit / 64) {
                    Some(word) => *word |= 1 << (bit % 64),
                    None => has_more = true,
                }
                holder[cell as usize] = option;
                joints +=
                    neighbours[cell].iter().filter(|&&n| holder[n as usize] == option).count();
                key ^= keys[cell as usize];
            }
            for &tally in tallies {
                keys[tally as usize] = keys[tally as usize].wrapping_add(key.wrapping_mul(key | 1));
            }
            traits[kind] = Traits { size: cells.len(), joints, places: traits[kind].places + 1 };
            if kind + 2 != kinds && cells.len() <= MAX_POCKET {
                sizes |= 1 << cells.len();
            }
            let first = cells.iter().map(|&cell| ranks[cell as usize]).min().unwrap_or(0);
            let (byte, joints) = (byte as u16, joints as u16);
            stamps.push(((first, kind as u32), Stamp { window, byte, has_more, joints, option }));
        }

        stamps.sort_by_key(|&(group, _)| group);
        let (mut groups, mut end) = (vec![Vec::new(); cover.cells], 0);
        for run in stamps.chunk_by(|a, b| a.0 == b.0) {
            let ((first, kind), start) = (run[0].0, end);
            end += run.len() as u32;
            groups[first].push((kind, start..end));
        }
        let stamps = stamps.into_iter().map(|(_, stamp)| stamp).collect();
        let (leftovers, awkwardness) = (leftovers(sizes), awkwardness(&traits));
        Ok(Self { order, neighbours, groups, stamps, keys, leftovers, awkwardness })
    }
}

#[derive(Clone, Copy, Default)]
struct Traits {
    size: usize,
    joints: usize,
    places: usize,
}

/// A piece is awkward if it is large, has a long outline for its size, or has few places.
fn awkwardness(traits: &[Traits]) -> Vec<f32> {
    let largest = traits.iter().map(|own| own.size).max().unwrap_or(1) as f32;
    let of = |own: &Traits| {
        let peers = || traits.iter().filter(|other| other.size == own.size);
        let joints = peers().map(|peer| peer.joints).max().unwrap_or(0);
        let places = peers().map(|peer| peer.places).max().unwrap_or(0);
        let rarity = (places.max(1) as f32 / own.places.max(1) as f32).sqrt() - 1.0;
        let smallness = (largest / own.size.max(1) as f32).sqrt() - 1.0;
        (joints - own.joints) as f32 + 0.7 * rarity - 2.0 * smallness
    };
    traits.iter().map(of).collect()
}

/// `sizes` has a bit for each size of piece.
fn leftovers(sizes: u32) -> Vec<usize> {
    let mut leftovers = vec![0];
    for area in 1..=MAX_POCKET {
        let fitting = (1..=area).filter(|size| sizes >> size & 1 == 1);
        leftovers.push(fitting.map(|size| leftovers[area - size]).fold(area, usize::min));
    }
    leftovers
}

/// Takes slice after slice off the longest axis of what is left, so that the end is compact.
fn peel(mut rest: &mut [u32], sites: &[[i32; 3]]) {
    loop {
        let length = |&axis: &usize| {
            let along = rest.iter().map(|&cell| sites[cell as usize][axis]);
            along.minmax().into_option().map_or(0, |(low, high)| high - low)
        };
        let Some(axis) = (0..3).max_by_key(length).filter(|axis| length(axis) > 0) else { return };
        let at = |cell: &u32| sites[*cell as usize][axis];
        rest.sort_by_key(at);
        let slice;
        (slice, rest) = rest.split_at_mut(rest.partition_point(|cell| at(cell) == at(&rest[0])));
        peel(slice, sites);
    }
}
