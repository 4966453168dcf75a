//! A letter and a colour for each piece of an answer.
//!
//! A letter stands for one kind, and pieces that touch, at a corner, between layers or across a seam
//! too, never share one. A kind's first letter and its colour are the same in every answer.

use std::collections::BTreeMap;

use itertools::{iproduct, izip};

use super::colour::{Colour, PALETTE};
use super::letters::Letters;
use super::scene::Scene;
use crate::checker::Verified;
use crate::puzzle::{Cell, Grid, Placement, Puzzle};

pub(super) struct Mark {
    pub(super) letter: String,
    pub(super) colour: Colour,
    /// The colour for drawings without outlines, which differs between copies that touch.
    pub(super) shade: Colour,
    /// Whether the puzzle came with it.
    pub(super) is_placed: bool,
    /// Whether it stays on the table.
    pub(super) is_spare: bool,
}

impl Mark {
    pub(super) fn new(letter: String, colour: Colour) -> Self {
        Self { letter, colour, shade: colour, is_placed: false, is_spare: false }
    }
}

/// A kind that is in use, for a legend.
pub(super) struct Kind<'a> {
    pub(super) name: &'a str,
    pub(super) letters: Vec<String>,
    /// `None` if its copies take turns through all colours.
    pub(super) colour: Option<Colour>,
}

/// Where outlines tell copies apart, all have their kind's letter, and those of a lone kind none.
pub(super) fn packed<'a>(puzzle: &'a Puzzle, answer: &'a Verified, is_outlined: bool) -> Scene<'a> {
    let (pieces, placements) = (puzzle.pieces(), answer.placements());
    let mut scene = Scene::of(puzzle, placements);
    let mut letters = Letters::new(scene.grid);
    let is_lone = pieces.len() == 1;
    let firsts = if is_lone { vec![letters.any()] } else { letters.for_kinds(pieces) };
    for (name, &Placement { piece, .. }) in answer.named() {
        scene.kinds.entry(piece).or_insert_with(|| {
            let chosen = pieces.get(piece).and_then(Colour::chosen);
            let colour = chosen.or((!is_lone).then(|| Colour::numbered(piece)));
            let first = firsts.get(piece).cloned().unwrap_or_else(|| letters.any());
            Kind { name, letters: vec![first], colour }
        });
    }
    // Then it takes letters to see which cells are one piece.
    let mut used = scene.kinds.keys().filter_map(|&kind| pieces.get(kind));
    let is_scattered =
        scene.board.is_solid() || used.any(|it| scene.parts(it.shape.cells()).len() > 1);
    // Copies share their kind's letter where that is plain, and else take turns through the spare.
    let (spare, further) = (letters.spare(), placements.len() - scene.kinds.len());
    let numbers = if is_outlined && !is_scattered && !scene.wraps() {
        scene.kinds.values_mut().filter(|_| is_lone).for_each(|kind| kind.letters[0].clear());
        vec![0; placements.len()]
    } else if is_lone || is_scattered {
        numbers_apart(&scene, 1 + if further <= spare { spare } else { spare / scene.kinds.len() })
    } else {
        numbers_apart(&scene, 1)
    };
    let is_motley = scene.kinds.values().any(|kind| kind.colour.is_none());
    let tints = numbers_apart(&scene, if is_motley { PALETTE.len() } else { 1 });
    for (placement, _) in placements.iter().zip(&numbers).filter(|it| !is_lone && *it.1 > 0) {
        // The other case of a kind's letter is that kind's, before any other may have it.
        if let Some(kind) = scene.kinds.get_mut(&placement.piece).filter(|it| it.letters.len() == 1)
        {
            kind.letters.extend(letters.other_case(&kind.letters[0]));
        }
    }
    for (Placement { piece, cells }, number, tint) in izip!(placements, numbers, tints) {
        let Some(kind) = scene.kinds.get_mut(piece) else { continue };
        while kind.letters.len() <= number {
            kind.letters.push(letters.like(if is_lone { "" } else { kind.name }));
        }
        let colour = kind.colour.unwrap_or_else(|| Colour::numbered(tint));
        scene.marks.push(Mark {
            shade: kind.colour.map_or(colour, |colour| colour.shade(tint)),
            is_placed: puzzle.is_placed(*piece, cells),
            ..Mark::new(kind.letters[number].clone(), colour)
        });
    }
    scene
}

/// A number for each piece that no touching copy has. The copies of a kind take turns through
/// `0..supply`, and go past that only when they must.
fn numbers_apart(scene: &Scene, supply: usize) -> Vec<usize> {
    if scene.placements.len() == scene.kinds.len() {
        return vec![0; scene.kinds.len()];
    }
    // To the cells above and below, those that share a point, and for triangles a few more.
    let reach = if scene.grid == Grid::Triangle { 3 } else { 1 };
    let flat = iproduct!([0], -1..=1, -reach..=reach);
    let flat = flat.filter(|(_, down, along)| scene.grid != Grid::Hex || down != along);
    let steps = Vec::from_iter(flat.chain([(-1, 0, 0), (1, 0, 0)]));
    let (mut numbers, mut turns) = (Vec::<usize>::new(), BTreeMap::new());
    for Placement { piece: kind, cells } in &*scene.placements {
        let copies = iproduct!(cells, &steps).filter_map(|(cell, (up, down, along))| {
            let near = Cell::new(cell.layer + up, cell.row + down, cell.column + along);
            scene.owner(scene.wrapped(near)).filter(|&near| scene.placements[near].piece == *kind)
        });
        let mut taken: Vec<usize> = copies.filter_map(|it| numbers.get(it).copied()).collect();
        taken.sort_unstable();
        let turn = *turns.entry(kind).and_modify(|turn| *turn += 1).or_insert(0) % supply;
        let mut choices = (turn..supply).chain(0..turn).chain(supply..);
        numbers.extend(choices.find(|number| taken.binary_search(number).is_err()));
    }
    numbers
}
