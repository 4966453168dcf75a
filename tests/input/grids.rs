//! Hexagons and triangles as they are drawn, regions, and the sizes of a family.

use polycover::input::Overrides;
use polycover::{Cell, Puzzle};

use crate::{parse, puzzle, refused};

fn file(grid: &str, board: &str, shape: &str) -> String {
    format!("grid = '{grid}'\nboard = '''\n{board}'''\n[[pieces]]\nshape = '''\n{shape}'''")
}

fn pairs(cells: impl IntoIterator<Item = Cell>) -> Vec<(i32, i32)> {
    cells.into_iter().map(|cell| (cell.row, cell.column)).collect()
}

fn cells(puzzle: &Puzzle) -> [Vec<(i32, i32)>; 2] {
    [pairs(puzzle.board().open_cells()), pairs(puzzle.pieces()[0].shape.cells().to_vec())]
}

#[test]
fn hexagons_stand_between_the_two_above() {
    let flower = vec![(0, 1), (0, 2), (1, 0), (1, 1), (1, 2), (2, 0), (2, 1)];
    let expected = [flower, vec![(0, 1), (1, 0), (1, 1)]];
    for (board, shape) in [
        (" . .\n. . .\n . .", " #\n# #"),
        ("# . .\n . . .\n  . . #\n", ". X\n X X"),
        ("\t   . .  \n\t  . . .\n\t   . .", ".#/##"),
        ("#../.../..#", " #/# #"),
    ] {
        assert_eq!(cells(&puzzle(&file("hex", board, shape))), expected, "{board}");
    }
    let drawn = puzzle(&file("hex", ". . .\n . . .", "# #\n # #"));
    assert_eq!(drawn, puzzle(&file("hex", "2x3", "2x2")));
}

#[test]
fn triangles_point_as_they_are_drawn() {
    let hexagon = vec![(0, 1), (0, 2), (0, 3), (1, 0), (1, 1), (1, 2)];
    let expected = [hexagon, vec![(0, 3), (1, 1), (1, 2), (1, 3)]];
    for (board, shape) in [
        ("^v^\nv^v", " ^\n^v^"),
        ("△ ▽ △\n▽ △ ▽", ".▲./▲▼▲"),
        ("..^\n...", " #\n#v#"),
        ("#...\n ...#", "...#/.###"),
    ] {
        assert_eq!(cells(&puzzle(&file("triangle", board, shape))), expected, "{board}");
    }
    let drawn = puzzle(&file("triangle", "v^v^\n v^v^", "v^"));
    assert_eq!(drawn, puzzle(&file("triangle", "2x2", "1x1")));
    let listed =
        puzzle("grid = 'triangle'\nboard = '1x2'\npieces = [{ cells = [[4, 3], [4, 4]] }]");
    assert_eq!(cells(&listed)[1], [(0, 1), (0, 2)]);
}

#[test]
fn drawings_off_the_lattice_are_refused_at_the_cell() {
    for (grid, board, shape, cause) in [
        ("hex", ". . .\n. . .", "#", "line 4, column 1: this cell is off the lattice of hexagons"),
        ("hex", "...\n...", "#", "line 3, column 2: this cell is off"),
        ("hex", "2x2", "# #\n #  #", "line 7, column 5: this cell is off"),
        ("hex", ". .\n\t. .", "#", "line 4, column 1: a tab"),
        ("hex", "2x2", "#|#", "the hex grid is flat"),
        ("hex", "2x2x2", "#", "the hex grid is flat"),
        ("triangle", "v^v\nv^v", "#", "line 4, column 1: this triangle is off the lattice"),
        ("triangle", "v^^", "#", "line 3, column 3: this triangle is off"),
        ("triangle", " .\n...", "#", "to show which way they point"),
        ("triangle", "v ^\n v ^", "#", "off the lattice of triangles"),
        ("square", "v^", "#", "stray '^'"),
    ] {
        refused(&file(grid, board, shape), cause);
    }
    for grid in ["hex", "triangle"] {
        refused(
            &format!("grid = '{grid}'\nboard = '2x2x2'\npieces = ['I2', 'I2']"),
            "grid is flat",
        );
    }
    refused("set = 'tetrahexes'\nboard = '''. .\n . .'''", "on the line after its quotes");
    refused(&format!("wrap = 'rows'\n{}", file("hex", ". .\n . .\n. .", "#")), "parallelogram");
}

#[test]
fn a_region_is_drawn_over_the_board_or_listed() {
    let region = |head: &str, within: &str| {
        let puzzle = puzzle(&format!("{head}\n[[pieces]]\nshape = '#'\nwithin = {within}"));
        puzzle.pieces()[0].within.clone().unwrap()
    };
    for within in ["'.../.##'", "['. . .', '. X X']", "[[1, 2], [1, 1]]"] {
        assert_eq!(pairs(region("board = '2x3'", within)), [(1, 1), (1, 2)]);
    }
    let hex = "grid = 'hex'\nboard = [' . .', '. . .']";
    assert_eq!(pairs(region(hex, "[' # .', '. . #']")), [(0, 1), (1, 2)]);
    for within in ["'..|.#'", "['..', '.#']", "[['..'], ['.#']]", "[[1, 0, 1]]"] {
        assert_eq!(region("board = '2x1x2'", within), [Cell::new(1, 0, 1)]);
    }
    refused("board = '2x3'\npieces = [{ shape = '#', within = '##' }]", "as large as the board");
    refused("board = '2x3'\npieces = [{ shape = '#', within = [[2, 0]] }]", "outside the board");
}

#[test]
fn sides_may_depend_on_n() {
    let extent_of = |spec: &str| {
        let mut keys = Overrides::default();
        (keys.board, keys.pieces, keys.sizes) =
            (Some(spec.into()), vec!["I2".into()], "5".parse().ok());
        let stated = keys.cases(None, &polycover::Limits::default());
        stated.map(|it| it.cases[0].problem.board().unwrap().extent())
    };
    for (spec, extent) in [
        ("4xN", [1, 4, 5]),
        ("nxn", [1, 5, 5]),
        ("3x4xN", [3, 4, 5]),
        ("2Nx3", [1, 10, 3]),
        ("(N+1) x (2N - 1)", [1, 6, 9]),
    ] {
        assert_eq!(extent_of(spec).unwrap(), extent);
    }
    for spec in ["4x4", "N", "N2x3", "NNx3", "N-6x3", "0xN", "4xM", "2000000000Nx2000000000N"] {
        assert!(extent_of(spec).is_err(), "{spec}");
    }
    refused("board = '4xN'\npieces = 'I2'", "line 1: `4xN` needs values for N");
}

#[test]
fn a_capital_v_is_no_guess() {
    let text = |board: &str| file("triangle", board, "^").replace("shape", "copies = 'any'\nshape");
    refused(&text(" ^\n^V^"), "line 4, column 2: `V` could be a triangle that points down");
    assert_eq!(puzzle(&text(" ^\nVv^")).placed().len(), 1);
    assert_eq!(puzzle(&(text(" ^\n^V^") + "\nname = 'V'")).placed().len(), 1);
}

#[test]
fn hexagons_without_their_grid_are_refused() {
    let text = |board| format!("pieces = 'I1'\nboard = '''\n{board}'''");
    for hexagons in [" . .\n. . .\n . .", ". .\n . ."] {
        refused(&text(hexagons), "grid = \"hex\"");
    }
    refused("board = '4x4'\npieces = [[' #', '# #']]", "grid = \"hex\"");
    for squares in [". .\n. .", ". . .", " .\n...", "  .\n. . ."] {
        parse(&text(squares));
    }
}

#[test]
fn placed_pieces_that_may_not_touch_are_named() {
    let rest = "pieces = [{ name = 'A', shape = '#' }, { name = 'B', shape = '#' }]";
    for (head, touches) in [
        ("board = 'AB'", [true, true]),
        ("board = 'A|B'", [true, true]),
        ("board = 'A./.B'", [false, true]),
        ("board = 'A./..|../.B'", [false, true]),
        ("board = 'A.B'", [false, false]),
        ("board = 'A.B'\nwrap = 'columns'", [true, true]),
        ("board = 'A../..B'\nwrap = 'columns'", [false, true]),
        ("board = '.A/B.'\ngrid = 'hex'", [true, true]),
        ("board = 'A./.B'\ngrid = 'hex'", [false, false]),
        ("board = 'A.B.'\ngrid = 'triangle'", [false, true]),
        ("board = 'A..B'\ngrid = 'triangle'", [false, false]),
    ] {
        for (apart, touches) in ["edges", "corners"].into_iter().zip(touches) {
            let text = format!("{head}\napart = '{apart}'\n{rest}");
            match touches {
                true => refused(&text, "], and `B`, placed at"),
                false => assert_eq!(puzzle(&text).placed().len(), 2),
            }
        }
    }
}
