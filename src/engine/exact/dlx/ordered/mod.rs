//! Tiles a narrow board cell by cell, with pieces that are each used at most once.
//!
//! One word holds the cells from the first empty one on, and the pieces used. Each of its bytes
//! looks up the options of that cell that it leaves open, so no try fails. The tree is several
//! times as large as that of the tightest items, but a node costs a sixteenth.

#[cfg(test)]
mod tests;

use std::ops::Range;

use multiversion::multiversion;

use super::is_exact;
use super::kernels::{WORK_PER_TRY, Walk};
use crate::cover::Cover;
use crate::engine::exact::bits::{below, ones};
use crate::support::{Error, Random, Result, Work};

/// It recurses once for each, and each has tables of up to 17 KB.
const MAX_CELLS: usize = 256;
const WORK_PER_NODE: f64 = WORK_PER_TRY / 16.0;
const WORDS_PER_NODE: usize = 24;
const SAMPLE: usize = 128;

/// The first empty cell, and the word for it.
type Node = (usize, u64);

pub(crate) struct Ordered {
    anchored: Vec<Range<u32>>,
    /// Each option's cells from its anchor on, and above `window` its pieces.
    masks: Vec<u64>,
    window: u64,
    /// The pieces that must be used.
    required: u64,
    bytes: usize,
    /// For each cell and each byte of the word, the options that each value of it leaves open.
    tables: Vec<[u64; 256]>,
}

#[derive(Clone, Copy, Default)]
struct Child {
    option: u32,
    node: Node,
    open: u64,
}

impl Ordered {
    /// Whether the cover is of its kind. It may still be too wide.
    pub(crate) fn suits(cover: &Cover) -> bool {
        let cells = &cover.items[..cover.cells];
        (1..=MAX_CELLS).contains(&cells.len())
            && cover.option_count() <= 64 * cells.len()
            && cells.iter().all(|cell| cell.min == 1)
            && cover.tints.is_empty()
            && is_exact(cover)
    }

    /// `None` if the cover does not suit it.
    pub(crate) fn new(cover: &Cover) -> Option<Self> {
        let (cells, pieces) = cover.items.split_at(cover.cells);
        let options = Self::suits(cover).then(|| cover.all_options())?;
        let reach =
            |option| cover.cells_of(option).last().map(|end| end - cover.options[option][0]);
        let span = options.clone().filter_map(reach).max()? as usize + 1;
        let anchored = cover.anchored();
        if span + pieces.len().max(1) > 64 || anchored.iter().any(|options| options.len() > 64) {
            return None;
        }
        let mask = |items: &[u32]| {
            let place = |item: u32| match (item as usize).checked_sub(cells.len()) {
                Some(piece) => span + piece,
                None => (item - items[0]) as usize,
            };
            items.iter().map(|&item| 1 << place(item)).sum::<u64>()
        };
        Some(Self {
            anchored,
            masks: cover.options.iter().map(mask).collect(),
            window: (1 << span) - 1,
            required: pieces.iter().zip(span..).map(|(it, bit)| u64::from(it.min) << bit).sum(),
            bytes: match (span + pieces.len()).div_ceil(8) {
                ..=5 => 5,
                6 => 6,
                _ => 8,
            },
            tables: Vec::new(),
        })
    }

    /// About the work of the search. A sample of each level stands for the whole of it.
    pub(crate) fn work(&self) -> f64 {
        let (mut random, mut sample, mut peers, mut nodes) =
            (Random::new(1), vec![(0, 0)], 1.0, 0.0);
        while !sample.is_empty() {
            let children = |&node| self.options(node).map(move |option| self.after(node, option));
            sample = sample.iter().flat_map(children).collect();
            nodes += peers * sample.len() as f64;
            if sample.len() > SAMPLE {
                peers = (peers * sample.len() as f64 / SAMPLE as f64).min(1e280);
                random.shuffle(&mut sample);
                sample.truncate(SAMPLE);
            }
        }
        nodes * WORK_PER_NODE + Work::steps(self.anchored.len() * self.bytes * 256).0 as f64
    }

    fn options(&self, (cell, word): Node) -> impl Iterator<Item = u32> {
        let all = self.anchored.get(cell).cloned().unwrap_or_default();
        all.filter(move |&option| self.masks[option as usize] & word == 0)
    }

    #[inline(always)]
    fn after(&self, (cell, word): Node, option: u32) -> Node {
        let word = word | self.masks[option as usize];
        let filled = (word & self.window).trailing_ones();
        let word = (word & self.window).wrapping_shr(filled) | word & !self.window;
        (cell.wrapping_add(filled as usize), word)
    }

    #[inline(always)]
    fn open<const BYTES: usize>(&self, (cell, word): Node) -> u64 {
        let (tables, mut open) = (&self.tables.as_chunks::<BYTES>().0[cell], u64::MAX);
        for (byte, table) in tables.iter().enumerate() {
            open &= table[usize::from((word >> (8 * byte)) as u8)];
        }
        open
    }

    /// Ready to search.
    pub(super) fn tabulated(self) -> Self {
        // Past the last cell is no dead end.
        let mut tables = vec![[1; 256]; (self.anchored.len() + 1) * self.bytes];
        for (options, tables) in self.anchored.iter().zip(tables.chunks_mut(self.bytes)) {
            let (mut all, mut users) = (0, [0_u64; 64]);
            for (bit, option) in options.clone().enumerate() {
                all |= 1 << bit;
                ones(self.masks[option as usize]).for_each(|place| users[place] |= 1 << bit);
            }
            for (table, users) in tables.iter_mut().zip(users.chunks(8)) {
                table[0] = all;
                for (place, users) in users.iter().enumerate() {
                    let (without, with) = table.split_at_mut(1 << place);
                    with.iter_mut().zip(without).for_each(|(with, open)| *with = *open & !users);
                }
            }
        }
        Self { tables, ..self }
    }

    /// Completes options that were chosen cell by cell, and leave a cell empty.
    pub(super) fn search(&self, walk: &mut Walk, is_open: &[bool]) -> Result<()> {
        let node = walk.chosen.iter().fold((0, 0), |node, &option| self.after(node, option));
        let options = self.anchored[node.0].clone().zip(0..);
        let open = options.map(|(option, bit)| u64::from(is_open[option as usize]) << bit).sum();
        let stack = &mut vec![[Child::default(); 64]; self.anchored.len() - node.0];
        match self.bytes {
            5 => branch::<5>(walk, self, stack, node, open),
            6 => branch::<6>(walk, self, stack, node, open),
            _ => branch::<8>(walk, self, stack, node, open),
        }
    }
}

/// Tries each of the `open` options of a node's cell. `stack` has a row for each level below.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2"))]
fn branch<const BYTES: usize>(
    walk: &mut Walk<'_>,
    search: &Ordered,
    stack: &mut [[Child; 64]],
    node: Node,
    open: u64,
) -> Result<()> {
    let Some(options) = search.anchored.get(node.0) else {
        let is_solution = node.1 & search.required == search.required;
        return if is_solution { (walk.visit)(&walk.chosen) } else { Ok(()) };
    };
    walk.enter()?;
    walk.pay(WORDS_PER_NODE);
    let (children, stack) = stack.split_first_mut().expect("each option fills a cell");
    // Dead ends are overwritten, since a branch on them could not be predicted.
    let mut alive = 0_usize;
    for bit in ones(open) {
        let option = options.start.wrapping_add(bit as u32);
        let node = search.after(node, option);
        let open = search.open::<BYTES>(node);
        children[alive % 64] = Child { option, node, open };
        alive = alive.wrapping_add(usize::from(open != 0));
    }
    for child in &children[..alive] {
        walk.chosen.push(child.option);
        branch::<BYTES>(walk, search, stack, child.node, child.open)
            .map_err(|error| leave(walk, error, &children[..alive]))?;
        walk.chosen.pop();
    }
    Ok(())
}

#[cold]
#[inline(never)]
fn leave(walk: &mut Walk, error: Error, children: &[Child]) -> Error {
    walk.leave(error, &below(children.len()), &Vec::from_iter(children.iter().map(|it| it.option)))
}
