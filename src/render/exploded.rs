//! A solid seen from above its last row and column, whole and taken apart. Layer 0 is the bottom.
//!
//! Taken apart, no part hides any of another, and each has moved straight away from the middle.

use std::collections::BTreeMap;

use super::by_layer;
use super::canvas::path;
use super::colour::Colour;
use super::marks::Mark;
use super::outline::{Point, bounds, distance, mean};
use super::scene::Scene;
use super::sheet::{Block, arrange};
use crate::puzzle::Cell;

/// Half the width and half the height of a cube's top, in pixels. A cube is as high as its top.
const ACROSS: f64 = 14.0;
const DOWN: f64 = 8.0;
/// Cubes whose centres are so far apart have some white between them.
const CLEARANCE: f64 = 4.6 * DOWN;
/// Past these, the layers are lifted apart in place of the pieces.
const MAX_LOOSE_PIECES: usize = 48;
const MAX_LOOSE_CUBES: usize = 400;
/// Past this, only the flat layers are drawn.
const MAX_CUBES: usize = 8000;

/// The step to the cube that hides a face, the face from the cube's centre, and its darkness.
const FACES: [([i32; 3], &str, f64); 3] = [
    ([1, 0, 0], "l-14-8l14-8l14 8z", 0.0),
    ([0, 1, 0], "v16l-14-8v-16z", 0.13),
    ([0, 0, 1], "l14-8v16l-14 8z", 0.27),
];

/// Cubes in reading order that move as one, and how far.
#[derive(Default)]
struct Part<'a> {
    cubes: &'a [Cell],
    shift: Point,
    /// Of one that is a piece.
    mark: Option<&'a Mark>,
}

impl Part<'_> {
    fn place(&self, Cell { layer, row, column }: Cell) -> Point {
        let [x, y] = [column - row, column + row - 2 * layer].map(f64::from);
        [x * ACROSS + self.shift[0], y * DOWN + self.shift[1]]
    }

    fn places(&self) -> impl Iterator<Item = Point> {
        self.cubes.iter().map(|&cube| self.place(cube))
    }
}

pub(super) fn views(scene: &Scene) -> Option<Block> {
    let covered = scene.board.cells().filter(|&cell| scene.owner(cell).is_some());
    let cubes: &[Cell] = &Vec::from_iter(covered.take(MAX_CUBES + 1));
    if !scene.board.is_solid() || !(1..=MAX_CUBES).contains(&cubes.len()) {
        return None;
    }
    let is_small = scene.placements.len() <= MAX_LOOSE_PIECES && cubes.len() <= MAX_LOOSE_CUBES;
    let whole = Part { cubes, ..Part::default() };
    let parts = if is_small { loose_pieces(scene, &whole) } else { lifted_layers(cubes) };
    // Where copies touch, nothing but their shades tells them apart.
    let shade = |cube| scene.mark(cube).map_or(Colour::WHITE, |mark| mark.shade);
    let whole = draw(shade, &[whole]).captioned("layer 0 at the bottom", 11);
    Some(arrange(&[whole, draw(shade, &parts).captioned("taken apart", 11)], 14))
}

/// A shape by itself, for a legend.
pub(super) fn alone(cubes: &[Cell], colour: Colour) -> Block {
    draw(|_| colour, &[Part { cubes, ..Part::default() }])
}

/// From the middle outwards, each piece moves until it is clear of those before it.
fn loose_pieces<'a>(scene: &'a Scene, whole: &Part) -> Vec<Part<'a>> {
    let middle = mean(whole.places());
    let pieces = scene.placements.iter().zip(&scene.marks).filter(|it| !it.0.cells.is_empty());
    let parts =
        pieces.map(|(it, mark)| Part { cubes: &it.cells, shift: [0.0; 2], mark: Some(mark) });
    let mut parts = Vec::from_iter(parts);
    parts.sort_by_cached_key(|part| distance(mean(part.places()), middle) as u64);
    let mut taken: Vec<Point> = Vec::new();
    for part in &mut parts {
        let [x, y] = mean(part.places());
        let (sine, cosine) = (y - middle[1]).atan2(x - middle[0]).sin_cos();
        for reach in (0..).map(|step| f64::from(step) * DOWN) {
            part.shift = [reach * cosine, reach * sine].map(f64::round);
            if part.places().all(|own| taken.iter().all(|&it| distance(own, it) >= CLEARANCE)) {
                break;
            }
        }
        taken.extend(part.places());
    }
    parts
}

fn lifted_layers(cubes: &[Cell]) -> Vec<Part<'_>> {
    let mut parts: Vec<Part> = Vec::new();
    for cubes in by_layer(cubes) {
        let mut part = Part { cubes, ..Part::default() };
        if let Some(below) = parts.last() {
            // The highest cube of the layer below, at each distance from the left.
            let mut tops = BTreeMap::new();
            for [x, y] in below.places() {
                let top = tops.entry((x / ACROSS) as i32).or_insert(y);
                *top = y.min(*top);
            }
            let overlaps = part.places().flat_map(|[x, y]| {
                let at = (x / ACROSS) as i32;
                tops.range(at - 2..=at + 2).map(move |(_, top)| y - top + 5.0 * DOWN)
            });
            part.shift[1] = -overlaps.fold(-below.shift[1], f64::max);
        }
        parts.push(part);
    }
    parts
}

fn draw(shade: impl Fn(Cell) -> Colour, parts: &[Part]) -> Block {
    let [low, high] = bounds(parts.iter().flat_map(Part::places));
    let corner = [ACROSS - low[0], 2.0 * DOWN - low[1]];
    let (mut faces, mut labels) = (String::new(), String::new());
    for part in parts {
        let place = |cube| [0, 1].map(|axis| part.place(cube)[axis] + corner[axis]);
        // Reading order paints every cube before those that hide it.
        for &cube in part.cubes {
            let ([x, y], colour) = (place(cube), part.mark.map_or(shade(cube), |mark| mark.colour));
            for (step, face, darkness) in FACES {
                let front = Cell::from_axes([0, 1, 2].map(|axis| cube.axes()[axis] + step[axis]));
                if part.cubes.binary_search(&front).is_err() {
                    faces += &path(&format!("M{x} {y}{face}"), &colour.paint(darkness));
                }
            }
        }
        if let Some((&last, mark)) = part.cubes.last().zip(part.mark) {
            let [x, y] = place(last);
            let (y, ink, letter) = (y - DOWN / 2.0, mark.colour.ink(), &mark.letter);
            labels += &format!("<text x=\"{x}\" y=\"{y}\" fill=\"{ink}\">{letter}</text>\n");
        }
    }
    let body = format!(
        "<g stroke=\"#222\" stroke-width=\".7\" stroke-linejoin=\"round\">\n{faces}</g>\n\
         <g font-size=\"11\" text-anchor=\"middle\">\n{labels}</g>\n"
    );
    let (width, height) = (high[0] + corner[0] + ACROSS, high[1] + corner[1] + 2.0 * DOWN);
    Block { width: width as usize, height: height as usize, body }
}
