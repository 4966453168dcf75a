//! Drawings and tables, read back by independent means and pinned as snapshots.

mod posed;

use std::collections::BTreeMap;

use polycover::render::{self, Align, Picture, Table};
use polycover::{
    Board, Cell, Grid, HoleFilling, Matrix, Piece, Placement, Problem, Puzzle, Shape, Spot,
    Verified, verify_answer,
};

type Solved = (Problem, Verified);
type Groups = BTreeMap<String, Vec<Cell>>;

fn snapshot(name: &str, text: &str) {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/snapshots");
    insta::with_settings!({ snapshot_path => path, omit_expression => true }, {
        insta::assert_snapshot!(name, text);
    });
}

/// Places each group of cells as a kind of its own.
fn solved(board: Board, groups: Groups) -> Solved {
    let (pieces, placements) = (groups.into_iter().enumerate())
        .map(|(at, (name, cells))| {
            (Piece::new(name, Shape::new(cells.clone()).unwrap()), Placement::new(at, cells))
        })
        .unzip();
    verified(Puzzle::new(board, pieces).unwrap().into(), placements)
}

fn verified(problem: Problem, placements: Vec<Placement>) -> Solved {
    let answer = verify_answer(&problem, placements).unwrap();
    (problem, answer)
}

/// Reads layers of rows split by `/`. Each letter is a piece, named `prefix` and that letter.
fn drawn(layers: &[&str], prefix: &str) -> Solved {
    let rows: Vec<_> = layers[0].split('/').collect();
    let mut board = match layers.len() {
        1 => Board::rectangle(rows.len(), rows[0].len()).unwrap(),
        count => Board::cuboid(count, rows.len(), rows[0].len()).unwrap(),
    };
    let mut groups = Groups::new();
    for (cell, letter) in board.cells().zip(layers.concat().replace('/', "").chars()) {
        match letter {
            '#' => board.set(cell, Spot::Blocked).unwrap(),
            '.' => {}
            _ => groups.entry(format!("{prefix}{letter}")).or_default().push(cell),
        }
    }
    solved(board, groups)
}

fn pentominoes() -> Solved {
    drawn(&["IIIIIZWWVVV#/PP.ZZZ.WWTV#/PP.ZFF..WTV#/P..FF...TTT#/##..F.....##"], "")
}

fn solid() -> Solved {
    drawn(&["aab/acb/dcb", "eeb/fc#/dcg", "fe./fgg/ddg"], "")
}

fn ring_and_scattered() -> Solved {
    drawn(&["rrrr.s#/rt.r.#s/rrrrs.t"], "piece ")
}

fn dominoes(side: usize) -> Solved {
    let board = Board::rectangle(side, side).unwrap();
    let pair = |cell: Cell| vec![cell, Cell::flat(cell.row, cell.column + 1)];
    let starts = board.cells().filter(|cell| (cell.row + cell.column) % 2 == 0);
    let starts = starts.filter(|cell| cell.column + 1 < side as i32);
    let placements = starts.map(|cell| Placement::new(0, pair(cell))).collect();
    let domino = Piece::new("domino", Shape::new(pair(Cell::flat(0, 0))).unwrap());
    verified(Puzzle::new(board, vec![domino]).unwrap().into(), placements)
}

fn matrix() -> Solved {
    let mut matrix = Matrix::new();
    matrix.add_primary("<guest>", 2..=2).unwrap();
    matrix.add_secondary("room").unwrap();
    for _ in 0..10 {
        matrix.add_option([("<guest>", None), ("room", Some("quiet"))]).unwrap();
    }
    verified(matrix.into(), vec![Placement::new(1, vec![]), Placement::new(9, vec![])])
}

fn holes() -> Solved {
    let mut board = Board::rectangle(1, 4).unwrap();
    board.set(Cell::flat(0, 2), Spot::Blocked).unwrap();
    let filling = HoleFilling::new(board, Board::rectangle(2, 1).unwrap()).unwrap();
    verified(filling.into(), vec![Placement::new(0, vec![Cell::flat(0, 0), Cell::flat(0, 1)])])
}

/// Each cell goes to one of `count` pieces at random.
fn scattered(seed: u64, side: usize, count: u32) -> Solved {
    let mut random = oorandom::Rand32::new(seed);
    let board = Board::rectangle(side, side).unwrap();
    let mut groups = Groups::new();
    for cell in board.cells() {
        groups.entry(format!("p{}", random.rand_range(0..count))).or_default().push(cell);
    }
    solved(board, groups)
}

fn text((problem, answer): &Solved) -> String {
    render::text(problem, answer, false)
}

fn picture(caption: &str, (problem, answer): &Solved) -> Picture {
    Picture::answer(caption, problem, answer)
}

/// Each word of a line with the escape sequence in force, as a terminal would show it.
fn coloured_words(line: &str) -> Vec<(String, String)> {
    let line = format!("0m{line}");
    let words = line.split("\x1b[").flat_map(|stretch| {
        let (code, words) = stretch.split_once('m').unwrap();
        words.split_whitespace().map(move |word| (word.into(), code.into()))
    });
    words.collect()
}

/// Whether a path of `M`, `h`, `v` and `z` winds around the centre of `cell`.
fn encloses(path: &str, cell: Cell) -> bool {
    let mut winding = 0;
    for subpath in path.split_terminator('z') {
        let mut numbers = subpath[1..].split([' ', 'h', 'v']).map(|n| n.parse::<i32>().unwrap());
        let (left, top) = (numbers.next().unwrap(), numbers.next().unwrap());
        let (mut x, mut y) = (left, top);
        while let Some(across) = numbers.next() {
            x += across;
            let to = numbers.next().map_or(top, |down| y + down);
            if x > cell.column && (y.min(to)..y.max(to)).contains(&cell.row) {
                winding += (to - y).signum();
            }
            y = to;
        }
        assert_eq!((x, y), (left, top), "{subpath} does not close along the grid");
    }
    winding != 0
}

#[test]
fn text_drawings() {
    assert_eq!(text(&holes()), "A A # .\n");
    assert_eq!(text(&matrix()), " 2: <guest> room:quiet\n10: <guest> room:quiet\n");
    assert_eq!(text(&drawn(&["XX#/.YY"], "")), "X X #\n. Y Y\n");
    let drawings = [pentominoes(), solid(), ring_and_scattered(), dominoes(5)];
    snapshot("text", &drawings.each_ref().map(text).join("\n"));
}

#[test]
fn layers_wrap_to_the_width_of_a_terminal() {
    let drawing = render::weights_text_on(Grid::Square, &Board::cuboid(7, 1, 12).unwrap(), &[]);
    assert!(drawing.lines().all(|line| line.len() <= 80), "{drawing}");
    assert_eq!(drawing.matches("layer").count(), 7);
}

#[test]
fn touching_pieces_differ_even_when_all_of_them_touch() {
    let cases = (0..30).map(|seed| scattered(seed, 12, 1 + 3 * seed as u32));
    for (problem, answer) in cases.chain([scattered(0, 90, 70), dominoes(52)]) {
        let [plain, coloured] = [false, true].map(|colour| render::text(&problem, &answer, colour));
        let grid: Vec<_> = coloured.lines().map(coloured_words).collect();
        assert!(grid.iter().flatten().map(|(word, _)| word).eq(plain.split_whitespace()));
        let look = |cell: &Cell| &grid[cell.row as usize][cell.column as usize];
        let owners: BTreeMap<Cell, usize> = (answer.placements().iter().enumerate())
            .flat_map(|(at, piece)| piece.cells.iter().map(move |&cell| (cell, at)))
            .collect();
        for (cell @ &Cell { row, column, .. }, &owner) in &owners {
            assert_eq!(look(cell), look(&answer.placements()[owner].cells[0]));
            for near in [Cell::flat(row + 1, column), Cell::flat(row, column + 1)] {
                if owners.get(&near).is_some_and(|&other| other != owner) {
                    assert_ne!(look(cell).0, look(&near).0);
                    assert_ne!(look(cell).1, look(&near).1);
                }
            }
        }
    }
}

#[test]
fn outlines_enclose_exactly_their_pieces() {
    let cases = (0..60).map(|seed| scattered(seed, 9, 1 + seed as u32 % 4));
    for case in cases.chain([ring_and_scattered()]) {
        let svg = render::svg(&[picture("", &case)]);
        let paths: Vec<_> = svg.lines().filter(|line| line.contains("<title>")).collect();
        assert_eq!(paths.len(), case.1.placements().len());
        for (line, piece) in paths.iter().zip(case.1.placements()) {
            let path = line.split('"').nth(1).unwrap();
            let enclosed = case.0.board().unwrap().cells().filter(|&cell| encloses(path, cell));
            assert_eq!(enclosed.collect::<Vec<_>>(), piece.cells, "{path}");
        }
    }
}

#[test]
fn a_big_board_takes_few_bytes_a_piece() {
    let case = dominoes(500);
    let (svg, pieces) = (render::svg(&[picture("", &case)]), case.1.placements().len());
    assert_eq!(svg.matches("h2v1h-2z").count(), pieces);
    assert!(svg.len() < 18 * pieces, "{} bytes", svg.len());
}

#[test]
fn a_big_board_of_weights_is_shaded_in_short_paths() {
    let board = Board::rectangle(600, 600).unwrap();
    let dark = board.cells().filter(|cell| (cell.row + cell.column) % 2 == 0);
    let weights: Vec<_> = dark.map(|cell| (cell, 1)).collect();
    let svg = render::svg(&[Picture::weights_on("", Grid::Square, &board, &weights)]);
    assert_eq!(svg.matches("h1v1h-1z").count(), weights.len());
    assert!(svg.lines().all(|line| line.len() < 5000));
}

#[test]
fn names_stay_text() {
    let name = "</text><script>&\u{1b}[2J\n\u{202e}";
    let case = drawn(&["aaab"], name);
    let svg = render::svg(&[picture(name, &case)]);
    for drawing in [&text(&case), &svg] {
        assert!(!drawing.contains(['\x1b', '\u{202e}']));
    }
    assert_eq!(text(&case).lines().count(), 3);
    for tag in svg.split('<').skip(1).filter_map(|tag| tag.split([' ', '>']).next()) {
        assert!(["svg", "rect", "g", "path", "title", "text"].contains(&tag.trim_matches('/')));
    }
    assert!(svg.contains(r"<title>&lt;/text&gt;&lt;script&gt;&amp;\u{1b}[2J\n\u{202e}a</title>"));
}

#[test]
fn weights_line_up() {
    let mut board = Board::rectangle(2, 3).unwrap();
    board.set(Cell::flat(0, 2), Spot::Blocked).unwrap();
    let weights = [(0, 0, 7), (1, 1, -120), (0, 2, 99_999), (5, 5, 99_999)];
    let weights = weights.map(|(row, column, weight)| (Cell::flat(row, column), weight));
    assert_eq!(
        render::weights_text_on(Grid::Square, &board, &weights),
        "   7    0    #\n   0 -120    0\n"
    );
    let extreme = [(Cell::flat(0, 0), i64::MIN)];
    assert!(
        render::weights_text_on(Grid::Square, &board, &extreme)
            .starts_with("-9223372036854775808 ")
    );
    let svg = render::svg(&[Picture::weights_on("", Grid::Square, &board, &extreme)]);
    assert!(svg.contains(">-9223372036854775808<"));
}

#[test]
fn a_sheet_of_every_kind() {
    let case = ring_and_scattered();
    let board = case.0.board().unwrap();
    let weight = |cell: Cell| (cell, i64::from((cell.row * 5 + cell.column * 3) % 7 - 2) * 50);
    let sheet = render::svg(&[
        picture("pentominoes", &pentominoes()),
        picture("solid", &solid()),
        picture("ring", &case),
        picture("holes", &holes()),
        picture("matrix", &matrix()),
        Picture::weights_on(
            "weights",
            Grid::Square,
            board,
            &board.cells().map(weight).collect::<Vec<_>>(),
        ),
    ]);
    snapshot("sheet", &sheet);
    assert!(render::svg(&[]).ends_with("</svg>\n"));
}

#[test]
fn tables_align_and_escape() {
    let mut table = Table::new([("name", Align::Left), ("n", Align::Right)]);
    table.push(["=1+1", "-2.5"]);
    table.push(["a|b *c* <i>", "-"]);
    table.push(["say \"x\", y\n", "@z"]);
    table.push(["조각"]);
    let csv = "name,n\n'=1+1,-2.5\na|b *c* <i>,-\n\"say \"\"x\"\", y\\n\",'@z\n조각,\n";
    assert_eq!(table.csv(), csv);
    let mut split = Table::new([("a;=1", Align::Left), ("b", Align::Left)]);
    split.push(["", ";"]);
    assert_eq!(split.csv(), "\"a;=1\",b\n,\";\"\n");
    table.push(["long", "1", "extra"]);
    snapshot("table", &format!("{}\n{}", table.terminal(), table.markdown()));
}
