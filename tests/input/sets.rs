//! The generated sets, held against their published sizes.

use std::collections::HashSet;
use std::fmt::Write;

use polycover::{Cell, Grid, Moves, Shape};

use crate::{puzzle, refused, set};

/// The sizes are from OEIS A000105, A000988, A000162, A000228 and A000577. The last numbers count
/// all the ways that the pieces can lie: A001168, A001931, A001207 and A001420.
const SETS: [(&str, Grid, usize, usize, usize); 9] = [
    ("one-sided-pentominoes", Grid::Square, 5, 18, 63),
    ("hexominoes", Grid::Square, 6, 35, 216),
    ("heptominoes", Grid::Square, 7, 108, 760),
    ("tetracubes", Grid::Square, 4, 8, 86),
    ("pentacubes", Grid::Square, 5, 29, 534),
    ("tetrahexes", Grid::Hex, 4, 7, 44),
    ("pentahexes", Grid::Hex, 5, 22, 186),
    ("hexiamonds", Grid::Triangle, 6, 12, 94),
    ("heptiamonds", Grid::Triangle, 7, 24, 250),
];

/// A cell's centre has three coordinates whose sum is 0. The twelve turns permute and negate them.
fn slanted_forms(shape: &Shape, grid: Grid) -> Vec<Shape> {
    let is_hex = grid == Grid::Hex;
    let orders = [[0, 1], [1, 0], [0, 2], [2, 0], [1, 2], [2, 1]];
    let form = |order: [usize; 2], sign: i32| {
        let cells = shape.cells().iter().map(|&Cell { row, column, .. }| {
            let third = 1 + column % 2;
            let [a, b] =
                if is_hex { [row, column] } else { [3 * row + third, column / 2 * 3 + third] };
            let [a, b] = order.map(|axis| sign * [a, b, -a - b][axis]);
            match is_hex {
                true => Cell::flat(a, b),
                false => Cell::flat(a.div_euclid(3), 2 * b.div_euclid(3) + b.rem_euclid(3) - 1),
            }
        });
        Shape::on(grid, cells).unwrap()
    };
    orders.into_iter().flat_map(|order| [form(order, 1), form(order, -1)]).collect()
}

#[test]
fn they_have_their_published_sizes() {
    for (name, grid, cells, count, fixed) in SETS {
        let is_solid = name.ends_with("cubes");
        let moves = if is_solid || name.starts_with("one") { Moves::Rotate } else { Moves::Flip };
        let board = if is_solid { "5x5x5" } else { "7x7" };
        let puzzle = puzzle(&format!("board = '{board}'\nset = '{name}'"));
        let shapes = || puzzle.pieces().iter().map(|piece| &piece.shape);
        assert_eq!((puzzle.grid(), shapes().count()), (grid, count), "{name}");
        assert!(shapes().all(|shape| shape.cells().len() == cells));
        if grid == Grid::Square {
            let forms = shapes().flat_map(|shape| crate::naive::turned(shape, moves, is_solid));
            let forms: Vec<_> = forms.collect();
            assert_eq!((forms.len(), HashSet::<_>::from_iter(&forms).len()), (fixed, fixed));
        } else {
            let least = |it| slanted_forms(it, grid).iter().map(|form| form.cells().to_vec()).min();
            let classes: HashSet<_> = shapes().map(least).collect();
            assert_eq!(classes.len(), count, "{name}");
            let forms: HashSet<_> = shapes().flat_map(|shape| slanted_forms(shape, grid)).collect();
            assert_eq!(forms.len(), fixed, "{name}");
        }
    }
}

/// Files refer to these names, and without flips the side that is up matters too.
#[test]
fn their_names_and_sides_never_change() {
    let mut report = String::new();
    for (name, ..) in SETS {
        write!(report, "{name}").unwrap();
        for (index, piece) in set(name).iter().enumerate() {
            let cells = piece.shape.cells().iter();
            let cells = cells.map(|cell| format!("{}{}{}", cell.layer, cell.row, cell.column));
            let gap = if index % 3 == 0 { "\n  " } else { "  " };
            write!(report, "{gap}{}={}", piece.name, cells.collect::<Vec<_>>().join(",")).unwrap();
        }
        report.push('\n');
    }
    crate::snapshots().bind(|| insta::assert_snapshot!("members", report));
}

#[test]
fn pieces_can_be_omitted() {
    let names = |keys: &str| {
        let puzzle = puzzle(&format!("board = '5x5'\n{keys}"));
        puzzle.pieces().iter().map(|piece| piece.name.clone()).collect::<String>()
    };
    assert_eq!(names("set = 'pentominoes'\nomit = ['x', 'I5', 'F, L']"), "NPTUVWYZ");
    assert_eq!(names("set = 'one-sided-pentominoes'\nomit = 'f L'"), "FIlNnPpTUVWXYyZz");
    assert_eq!(names("pieces = ['#', '##', '###']\nomit = 'B'"), "AC");
    refused("board = '5x5'\nset = 'pentominoes'\nomit = 'Q'", "line 3: unknown piece to omit `Q`");
    refused("board = '5x5'\npieces = 'I2'\nomit = 'I2'", "every piece is omitted");
}

#[test]
fn a_set_keeps_to_its_grid() {
    refused("board = '4x7'\ngrid = 'square'\nset = 'tetrahexes'", "is for the hex grid");
    refused("board = '4x7'\ngrid = 'hex'\nset = 'pentominoes'", "is for the square grid");
    refused("board = '4x7'\ngrid = 'hex'\npieces = 'T4'", "`T4` is made of squares");
}
