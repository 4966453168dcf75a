//! Clean files mean what problems built in code mean.

use polycover::input::{Format, read};
use polycover::{Board, Cell, Copies, Goal, HoleFilling, Matrix, Moves, Piece};
use polycover::{Problem, Puzzle, Shape, Spot};

use crate::{BOARDCOVER, BOARDCOVER2, DLX, FILL, JSON, TOML, parse, puzzle};

fn board(rows: usize, columns: usize, marks: &[(i32, i32, Spot)]) -> Board {
    let mut board = Board::rectangle(rows, columns).unwrap();
    for &(row, column, spot) in marks {
        board.set(Cell::flat(row, column), spot).unwrap();
    }
    board
}

fn piece(name: &str, cells: &[(i32, i32)]) -> Piece {
    Piece::new(name, Shape::new(cells.iter().map(|&(row, at)| Cell::flat(row, at))).unwrap())
}

#[track_caller]
fn assert_reads(text: &str, format: Format, cases: &[Problem]) {
    let input = parse(text);
    assert_eq!((input.format, &input.cases[..]), (format, cases));
    assert_eq!(input.warnings, [""; 0]);
    assert_eq!(read(text.as_bytes(), Some(format)).unwrap(), input);
}

#[test]
fn boardcover2_packs_one_block() {
    let first = Puzzle::new(
        board(2, 3, &[(0, 0, Spot::Blocked)]),
        vec![piece("A", &[(0, 0), (0, 1), (1, 0)])],
    );
    let second = Puzzle::new(board(1, 4, &[]), vec![piece("A", &[(0, 0), (0, 2)])]);
    assert_reads(BOARDCOVER2, Format::Boardcover2, &[first, second].map(|p| p.unwrap().into()));
    let padded = puzzle("1\n1 4 3 4\n....\n....\n.#.#\n....");
    assert_eq!(Problem::from(padded), parse(BOARDCOVER2).cases[1]);
}

#[test]
fn boardcover_tiles_with_trominoes() {
    let cases = [board(2, 3, &[]), board(2, 2, &[(0, 0, Spot::Blocked)])].map(|board| {
        let tromino = piece("L3", &[(0, 0), (1, 0), (1, 1)]);
        Puzzle::new(board, vec![tromino]).unwrap().with_goal(Goal::Tile).into()
    });
    assert_reads(BOARDCOVER, Format::Boardcover, &cases);
}

#[test]
fn holes_are_zeros_and_pieces_are_ones() {
    let holes = board(2, 3, &[(0, 2), (1, 0), (1, 2)].map(|(row, at)| (row, at, Spot::Blocked)));
    let table = board(2, 2, &[(0, 1, Spot::Blocked)]);
    assert_reads(FILL, Format::Fill, &[HoleFilling::new(holes, table).unwrap().into()]);
}

#[test]
fn toml_and_json_share_a_schema() {
    let board =
        board(2, 3, &[(0, 1, Spot::Blocked), (0, 2, Spot::Optional), (1, 0, Spot::Required)]);
    let domino = piece("I2", &[(0, 0), (0, 1)]).with_copies(Copies { min: 1, max: Some(2) });
    let expected = Puzzle::new(board, vec![domino.with_value(7)]).unwrap().with_goal(Goal::Value);
    let expected = Problem::from(expected);
    assert_reads(TOML, Format::Toml, std::slice::from_ref(&expected));
    assert_reads(JSON, Format::Json, std::slice::from_ref(&expected));
    let twice = [expected.clone(), expected];
    assert_reads(&JSON.repeat(2), Format::Json, &twice);
    assert_reads(&format!("[{JSON},{JSON}]"), Format::Json, &twice);
}

#[test]
fn defaults_suit_a_wooden_puzzle() {
    let tray = puzzle("board = '2x3'\npieces = ['##', { name = 'A', shape = '#' }, 'l3']");
    assert_eq!((tray.goal(), tray.moves()), (Goal::Tile, Moves::Rotate));
    let pieces: Vec<_> = tray.pieces().iter().map(|p| (&*p.name, p.copies, p.value)).collect();
    assert_eq!(pieces, ["B", "A", "L3"].map(|name| (name, Copies::exactly(1), 1)));

    let packing = puzzle("board = '2x3x4'\nset = 'soma'\ngoal = 'pack'");
    assert!(packing.pieces().iter().all(|piece| piece.copies == Copies::at_most(1)));
}

#[test]
fn copies_have_several_spellings() {
    for (spelling, min, max) in [
        ("3", 3, Some(3)),
        ("'3'", 3, Some(3)),
        ("'ANY'", 0, None),
        ("'2..5'", 2, Some(5)),
        ("'2 ..= 5'", 2, Some(5)),
        ("'2-5'", 2, Some(5)),
        ("[2, 5]", 2, Some(5)),
        ("'2..'", 2, None),
        ("'..5'", 0, Some(5)),
    ] {
        let sets = puzzle(&format!("board = '5x8'\nset = 'tetrominoes'\ncopies = {spelling}"));
        assert!(
            sets.pieces().iter().all(|piece| piece.copies == Copies { min, max }),
            "{spelling}"
        );
    }
}

#[test]
fn layers_make_a_board_solid() {
    let mut expected = Board::cuboid(2, 2, 3).unwrap();
    expected.set(Cell::new(1, 0, 2), Spot::Blocked).unwrap();
    for drawing in [
        "board = '.../...|..#/...'",
        "board = '''\n...\n...\n|\n..#\n...\n'''",
        "layers = ['.../...', ['..#', '...']]",
    ] {
        assert_eq!(puzzle(&format!("{drawing}\nset = 'soma'")).board(), &expected);
    }
    assert!(puzzle("layers = ['..']\npieces = [{ layers = ['#', '#'] }]").board().is_solid());
}

#[test]
fn dlx_has_multiplicities_and_colours() {
    let mut matrix = Matrix::new();
    for (name, uses) in [("a", 1..=1), ("b", 2..=2), ("c", 0..=3)] {
        matrix.add_primary(name, uses).unwrap();
    }
    matrix.add_secondary("x").unwrap();
    matrix.add_secondary("y").unwrap();
    matrix.add_option([("a", None), ("x", Some("red"))]).unwrap();
    matrix.add_option([("b", None), ("c", None), ("y", None)]).unwrap();
    matrix.add_option([("b", None), ("x", Some("red"))]).unwrap();
    assert_reads(DLX, Format::Dlx, &[matrix.into()]);

    let input = parse(&format!("| see [[0,1]]\n{DLX}| a comment\nx:blue y\n# another"));
    assert_eq!(input.cases, parse(DLX).cases);
    assert_eq!(input.warnings, ["line 7: dropped option `x:blue y`, which has no primary item"]);
    let flood = parse(&format!("{DLX}{}", "y\n".repeat(500))).warnings;
    assert_eq!((flood.len(), &*flood[10]), (11, "and 490 more warnings"));
}

#[test]
fn the_manual_shows_valid_files() {
    let blocks = include_str!("../../docs/formats.md").split("```").skip(1).step_by(2);
    let formats: Vec<_> =
        blocks.map(|block| parse(block.split_once('\n').unwrap().1).format.name()).collect();
    assert_eq!(formats, ["toml", "json", "toml", "toml", "boardcover2", "fill", "dlx"]);
}

#[test]
fn dlx_names_may_look_like_other_formats() {
    for text in ["1 2 3 4\n1 2\n3 4", "1 2\n1\n2", "x=1 x=2\nx=1\nx=2", "a[0] a[1]\na[0]\na[1]"] {
        let cases = parse(text).cases;
        assert!(matches!(&cases[..], [Problem::Matrix(m)] if m.option_count() == 2), "{text}");
    }
}

/// A pass over the rest of the text for every cell or row would not end.
#[test]
fn long_lines_and_many_rows_are_read_in_one_pass() {
    let row = format!("[{}]", ["0"; 500].join(","));
    let grid = format!("[{}]", vec![row; 1000].join(","));
    assert_eq!(parse(&format!("{grid} [[1]]")).cases[0].board().unwrap().extent(), [1, 1000, 500]);
    let rows = format!("\"{}.\"{}", " ".repeat(200_000), r#"," .""#.repeat(100_000));
    crate::refused(
        &format!(r#"{{"grid":"hex","pieces":"I1","board":[{rows}]}}"#),
        "off the lattice",
    );
}
