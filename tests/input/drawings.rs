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

fn drawn(drawing: &str) -> (Shape, usize) {
    let text = format!("board = '9x9'\n[[pieces]]\nshape = '''{drawing}'''");
    (puzzle(&text).pieces()[0].shape.clone(), parse(&text).warnings.len())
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
    for (drawing, warnings) in [
        ("\n ##\n##\n", 1),
        ("\n\t ##\n\t##\n\t", 1),
        ("\n  # #\n# #\n", 1),
        ("\n    .##\n    ##.\n  ", 0),
        ("\n  . # #\n  # # .\n", 0),
        (".##\n      ##.", 1),
        (".## / ##.", 0),
    ] {
        assert_eq!(drawn(drawing), (s.clone(), warnings), "{drawing}");
    }
    assert_eq!(drawn("\n # \n###"), (shape(&[(0, 1), (1, 0), (1, 1), (1, 2)]), 0));
    assert_eq!(drawn("\n# #\n###"), (shape(&[(0, 0), (0, 2), (1, 0), (1, 1), (1, 2)]), 0));
    assert_eq!(puzzle(&file("shape: [' ##', '## ']")).pieces()[0].shape, s);
    let board = |drawing| puzzle(&format!("pieces = 'I2'\nboard = '''\n{drawing}'''"));
    assert_eq!(board("   ..\n  ..\n"), board("#../..#"));
    assert_eq!(board(" .\n...\n ."), board("#.#/.../#.#"));
}

#[test]
fn doubtful_shapes_are_refused_or_remarked_on() {
    refused(&file("shape: [[0,0],[0,1],[1,0]]"), "`cells`");
    refused(&file("shape: [[1,1],[1,2]]"), "`cells`");
    refused(&file("cells: [[1,0],[1,0]]"), "given twice");
    refused(&file("cells: [[1,0],[1,0,0]]"), "[row, column]");
    refused(&file("cells: [[1,0]], shape: '#'"), "not both");
    refused(&file("shape: 'XO/XX'"), "one mark");
    refused(&file("shape: ' #/###'"), "not as spaces");
    refused(&file("shape: '4000x4000'"), "cells in a piece");
    refused(&file("name: 'AA'"), "unknown shape");
    refused("pieces = 'I2'\nboard = '''\n...\n..\n'''", "has width 2, expected 3");
    assert!(parse(&file("shape: [[0,1],[1,1],[1,0]]")).warnings[0].contains("rows of 0 and 1"));
}
