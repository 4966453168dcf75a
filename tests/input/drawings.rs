//! Shapes and boards in the forms that people have.

use polycover::input::pieces;
use polycover::{Cell, Shape};

use crate::{parse, puzzle, refused};

fn file(piece: &str) -> String {
    format!("{{\"board\": \"9x9\", \"pieces\": [{{{piece}}}]}}")
}

fn shape(cells: &[(i32, i32)]) -> Shape {
    Shape::new(cells.iter().map(|&(row, column)| Cell::flat(row, column))).unwrap()
}

fn drawn(drawing: &str) -> Shape {
    let text = format!("board = '9x9'\n[[pieces]]\nshape = '''{drawing}'''");
    assert_eq!(parse(&text).warnings, [""; 0]);
    puzzle(&text).pieces()[0].shape.clone()
}

#[test]
fn a_shape_has_many_spellings() {
    let corner = shape(&[(0, 0), (0, 1), (1, 0)]);
    for piece in [
        "shape: [[1,1],[1,0]]",
        "shape: [[1,1],[1]]",
        "shape: [[[1,1],[1,0]]]",
        "shape: [['X','X'],['X','']]",
        "shape: ['##', '#']",
        "shape: [[0,0],[0,1],[1,0]]",
        "shape: [[4,-1],[4,0],[5,-1]]",
        "cells: [[0,0],[0,1],[1,0]]",
        "cells: [[0,-1,5],[0,-1,6],[0,0,5]]",
    ] {
        assert_eq!(parse(&file(piece)), parse(&file("shape: '##/#.'")), "{piece}");
    }
    assert_eq!(
        puzzle("pieces = [{shape = [[1,1],[1,0]]}]\nboard = '2x2'").pieces()[0].shape,
        corner
    );
    for (spec, same) in [
        ("XX/X.", "##/#."),
        ("11/10", "##/#."),
        ("oo/o", "##/#."),
        ("XXX", "I3"),
        ("2x3", "###/###"),
        ("2x1x2", "##|##"),
    ] {
        let read = |spec: &str| pieces(&[spec.into()]).unwrap().remove(0).shape;
        assert_eq!(read(spec), read(same), "{spec}");
    }
}

#[test]
fn spaces_keep_their_place() {
    let s = shape(&[(0, 1), (0, 2), (1, 0), (1, 1)]);
    for drawing in [
        "\n ##\n##\n",
        "\n\t ##\n\t##\n\t",
        "\n  # #\n# #\n",
        "\n    .##\n    ##.\n  ",
        "\n  . # #\n  # # .\n",
        ".##\n      ##.",
        ".## / ##.",
    ] {
        assert_eq!(drawn(drawing), s, "{drawing}");
    }
    assert_eq!(drawn("\n# #\n# #"), drawn("2x2"));
    assert_eq!(drawn("\n # \n###"), shape(&[(0, 1), (1, 0), (1, 1), (1, 2)]));
    assert_eq!(drawn("\n# #\n###"), shape(&[(0, 0), (0, 2), (1, 0), (1, 1), (1, 2)]));
    assert_eq!(puzzle(&file("shape: [' ##', '## ']")).pieces()[0].shape, s);
    let board = |drawing| puzzle(&format!("pieces = 'I2'\nboard = '''\n{drawing}'''"));
    assert_eq!(board("   ..\n  ..\n"), board("#../..#"));
    assert_eq!(board(" .\n...\n ."), board("#.#/.../#.#"));
}

#[test]
fn doubtful_shapes_are_refused() {
    refused(&file("shape: [[0,1],[1,1],[1,0]]"), "could be cells or rows of 0 and 1");
    refused(&file("shape: [[1,1,1,1],[1,2,1,1]]"), "expected 0 or 1");
    for drawing in ["'X X X'", "'## / ##'", "['.##', ' ##.']"] {
        refused(&file(&format!("shape: {drawing}")), "may or may not be gaps");
    }
    refused("pieces = 'I2'\nboard = '''\n...\n...\n ...\n'''", "line 3, column 1: the spaces");
    refused(&file("cells: [[1,0],[1,0]]"), "given twice");
    refused(&file("cells: [[1,0],[1,0,0]]"), "[row, column]");
    refused(&file("cells: [[1,0]], shape: '#'"), "not both");
    refused(&file("shape: 'XO/XX'"), "one mark");
    refused(&file("shape: ' #/###'"), "not as spaces");
    refused(&file("shape: '4000x4000'"), "cells in a piece");
    refused(&file("name: 'AA'"), "unknown shape");
    refused("pieces = 'I2'\nboard = '''\n...\n..\n'''", "has width 2, expected 3");
}

#[test]
fn a_list_of_numbers_is_read_as_the_other_shapes_are() {
    let first = |other: &str| {
        let text = format!("board = '9x9'\npieces = [{{ shape = [[0,1],[1,1],[1,0]] }}, {other}]");
        puzzle(&text).pieces()[0].shape.clone()
    };
    assert_eq!(first("[[0,0],[0,1],[0,2]]"), drawn(".#/##"));
    assert_eq!(first("[[1,1,1,1]]"), drawn(".#/##/#."));
}

#[test]
fn a_board_may_be_a_list_of_cells() {
    let text = |board: &str| format!("pieces = ['I2']\n{board}");
    for (listed, same) in [
        ("board = [[1, 2], [0, 1], [1, 1], [1, 0]]", "'#.#/...'"),
        ("board = [[0, 0], [0, 1], [1, 0], [1, 1]]", "'2x2'"),
        ("board = [[0, 0, 1], [0, 0, 2], [1, 0, 0], [1, 0, 1]]", "'#..|..#'"),
        ("board = [['0', '1'], [0, 2]]", "'#..'"),
        ("cells = [[0, 1], [1, 1]]", "'#./#.'"),
    ] {
        assert_eq!(puzzle(&text(listed)), puzzle(&text(&format!("board = {same}"))));
    }
    for digits in [
        "[[0, 1], [1, 1]]",
        "[[1, 1, 1, 0], [0, 1, 1, 1]]",
        "'110/011'",
        "['1 1', '1 0']",
        "'1111'",
    ] {
        refused(&text(&format!("board = {digits}")), "looks like a board of 0 and 1");
    }
    refused(&text("board = [[0, 2], [0, -1]]"), "count from 0");
    refused(&text("board = [[0, 2], [0, 2]]"), "given twice");
    refused(&text("board = [[1, 1], [1, 2]]\nwrap = 'both'"), "begin at row 0");
    refused(&text("cells = [[0, 0], [2000000000, 2000000000]]"), "past the limit");
}

#[test]
fn a_board_that_may_mean_another_is_refused() {
    let text = |board: &str, rest: &str| format!("board = {board}\npieces = 'L3'\n{rest}");
    for (board, rest, cause) in [
        ("'###/###'", "", "`#` is blocked"),
        ("'####/####/###./##..'", "goal = 'pack'", "`#` is blocked"),
        ("'.##./####/####/.##.'", "goal = 'pack'", "`#` is blocked"),
        ("'..../.##./.#../....'", "copies = 1", "`#` is blocked"),
        ("['. . .', ' . . .']", "", "drawn like hexagons"),
    ] {
        refused(&text(board, rest), cause);
        // The first versions took it as it stands.
        parse(&format!("version = 2\n{}", text(board, rest)));
    }
    for (board, rest) in [
        ("'#####/#...#/#...#/#####'", "goal = 'pack'"),
        ("'#../.../...'", "goal = 'pack'"),
        ("'####/####/###./##..'", ""),
        ("'###/###'", "version = 3"),
        ("['. . .', ' . . .']", "grid = 'square'"),
    ] {
        parse(&text(board, rest));
    }
}
