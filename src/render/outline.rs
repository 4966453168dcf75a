//! The boundary of a set of cells in one layer, as SVG path data in the units of [`Grid::outline`].
//!
//! Outer boundaries run clockwise and those of holes the other way, so the path fills correctly.

use rustc_hash::FxHashSet;

use crate::puzzle::{Cell, Grid};

pub(super) type Point = [f64; 2];

/// The side of a cell that starts at its corner of this number.
type Side = (Cell, usize);

/// Traces `cells`, which come in reading order and are those for which `inside` holds.
pub(super) fn outline(
    grid: Grid,
    cells: impl Iterator<Item = Cell>,
    inside: impl Fn(Cell) -> bool,
) -> String {
    // Every boundary of squares runs along the top of one, so tops are enough to find them all.
    let starts = if grid == Grid::Square { 1 } else { usize::MAX };
    let (mut path, mut traced) = (String::new(), FxHashSet::default());
    for cell in cells {
        for (number, beyond) in grid.neighbours(cell).enumerate().take(starts) {
            if inside(beyond) || traced.contains(&(cell, number)) {
                continue;
            }
            let (mut side, mut corners) = ((cell, number), Vec::new());
            while corners.is_empty() || side != (cell, number) {
                if side.1 < starts {
                    traced.insert(side);
                }
                corners.extend(grid.outline(side.0).nth(side.1));
                side = following(grid, side, &inside);
            }
            path += &polygon(&corners);
        }
    }
    path
}

/// Traces just the sorted `cells`.
pub(super) fn around(grid: Grid, cells: &[Cell]) -> String {
    outline(grid, cells.iter().copied(), |cell| cells.binary_search(&cell).is_ok())
}

/// Turns about the end of a side, through the cells inside, until it meets the boundary again.
fn following(grid: Grid, (mut cell, mut number): Side, inside: impl Fn(Cell) -> bool) -> Side {
    let sides = grid.lattice().sides[0].len();
    loop {
        number = (number + 1) % sides;
        match grid.neighbours(cell).nth(number) {
            Some(next) if inside(next) => {
                number = grid.neighbours(next).take_while(|&back| back != cell).count();
                cell = next;
            }
            _ => return (cell, number),
        }
    }
}

/// A closed path through `corners`, less those that lie on a straight run.
fn polygon(corners: &[Point]) -> String {
    let mut at = corners[0].map(rounded);
    let mut path = format!("M{} {}", at[0], at[1]);
    for (index, &[x, y]) in corners.iter().enumerate().skip(1) {
        let (before, after) = (corners[index - 1], corners[(index + 1) % corners.len()]);
        let bend = (x - before[0]) * (after[1] - y) - (y - before[1]) * (after[0] - x);
        if bend.abs() > 1e-6 {
            let next = [x, y].map(rounded);
            path += &match [0, 1].map(|axis| rounded(next[axis] - at[axis])) {
                [across, 0.0] => format!("h{across}"),
                [0.0, down] => format!("v{down}"),
                [across, down] => format!("l{across} {down}"),
            };
            at = next;
        }
    }
    path + "z"
}

pub(super) fn tile(grid: Grid, cell: Cell) -> String {
    polygon(&Vec::from_iter(grid.outline(cell)))
}

pub(super) fn line(grid: Grid, cell: Cell, side: usize) -> String {
    let corners: Vec<Point> = grid.outline(cell).map(|corner| corner.map(rounded)).collect();
    let ([x, y], [to_x, to_y]) = (corners[side], corners[(side + 1) % corners.len()]);
    format!("M{x} {y}L{to_x} {to_y}")
}

/// The first of the cells that lie nearest to the centre of them all.
pub(super) fn middle(grid: Grid, cells: &[Cell]) -> Cell {
    let all = mean(cells.iter().map(|&cell| centre(grid, cell)));
    let rank = |&cell: &Cell| ((distance(centre(grid, cell), all) * 100.0).round() as u64, cell);
    cells.iter().copied().min_by_key(rank).unwrap_or_default()
}

pub(super) fn centre(grid: Grid, cell: Cell) -> Point {
    mean(grid.outline(cell))
}

pub(super) fn mean(points: impl Iterator<Item = Point>) -> Point {
    let [x, y, count] = points.fold([0.0; 3], |[x, y, n], at| [x + at[0], y + at[1], n + 1.0]);
    [x / count, y / count]
}

pub(super) fn distance(a: Point, b: Point) -> f64 {
    (a[0] - b[0]).hypot(a[1] - b[1])
}

/// The top left and the bottom right of the box around some points.
pub(super) fn bounds(points: impl Iterator<Item = Point>) -> [Point; 2] {
    points.fold([[f64::MAX; 2], [f64::MIN; 2]], |[low, high], [x, y]| {
        [[low[0].min(x), low[1].min(y)], [high[0].max(x), high[1].max(y)]]
    })
}

pub(super) fn circle([x, y]: Point, radius: f64) -> String {
    let [left, y, radius, across] = [x - radius, y, radius, 2.0 * radius].map(rounded);
    let arc = format!("a{radius} {radius} 0 0 0 ");
    format!("M{left} {y}{arc}{across} 0{arc}-{across} 0z")
}

/// To three decimals, and never `-0`.
pub(super) fn rounded(number: f64) -> f64 {
    (number * 1000.0).round() / 1000.0 + 0.0
}
