//! Drawings of other grids, joined sides, marked cells, letters and colours.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::ControlFlow;

use polycover::{Distinct, Goal, Grid, Limits, Settings, Wrap, input};

use super::*;

fn puzzle(file: &str) -> Puzzle {
    match input::read(file.as_bytes(), None).unwrap().cases.remove(0) {
        Problem::Board(puzzle) => puzzle,
        other => panic!("{other:?}"),
    }
}

/// The pieces lettered on the file's board are the answer. The first `placed` of them stay given.
fn lettered(file: &str, placed: usize) -> Solved {
    let puzzle = puzzle(&format!("goal = 'pack'\nmoves = 'flip'\n{file}"));
    let all = puzzle.placed().to_vec();
    verified(puzzle.with_placed(all[..placed].to_vec()).unwrap().into(), all)
}

fn hexagons() -> Solved {
    let board = "  a a b\n a c c b\nd a # c b\n d d c b\n  d . .";
    lettered(&format!("set = 'tetrahexes'\ncopies = 'any'\nboard = '''\n{board}'''"), 0)
}

fn triangles() -> Solved {
    let pieces = "pieces = [{ name = 'boat', shape = 'v^v', copies = 'any' }]";
    lettered(&format!("grid = 'triangle'\n{pieces}\nboard = '''\naaab#^\n vbbccc'''"), 0)
}

fn torus() -> Solved {
    let board = "AAABC/DABBB/DDEBD/DEEEC/CAECC";
    lettered(&format!("wrap = 'both'\ncopies = 5\npieces = ['X5']\nboard = '{board}'"), 0)
}

fn room() -> Solved {
    let pieces =
        "[{ name = 'bed', shape = 'L3', colour = 'navy' }, { name = 'bench', shape = 'I2' }]";
    let file = format!("copies = 'any'\npieces = {pieces}\nboard = 'xxyy!/xzyw./zz#w?'");
    let puzzle = puzzle(&format!("goal = 'pack'\n{file}"));
    let names = [("door", 1, 4), ("lamp", 2, 0)];
    let names = names.map(|(name, row, column)| (name.to_string(), Cell::flat(row, column)));
    let (all, mut board) = (puzzle.placed().to_vec(), puzzle.board().clone());
    board.set(Cell::flat(0, 4), Spot::Free).unwrap();
    board.set(Cell::flat(0, 3), Spot::Required).unwrap();
    let puzzle = puzzle.with_board(board).unwrap().with_placed(all[..1].to_vec()).unwrap();
    let puzzle = puzzle.with_names(names).unwrap().leaving_open(&["door"]).unwrap();
    verified(puzzle.with_title("Room").into(), all)
}

fn filled_holes() -> Solved {
    let grid = |rows| puzzle(&format!("board = '{rows}'\npieces = ['I2']")).board().clone();
    let [board, table] = ["..#.", "..#./###./.#.."].map(grid);
    let placement = Placement::new(0, vec![Cell::flat(0, 3)]);
    verified(HoleFilling::new(board, table).unwrap().into(), vec![placement])
}

fn solutions(puzzle: Puzzle, most: usize) -> Vec<Solved> {
    let (problem, mut all) = (Problem::from(puzzle), Vec::new());
    polycover::list(&problem, Distinct::All, &Settings::default(), &Limits::default(), |answer| {
        all.push((problem.clone(), answer));
        if all.len() < most { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    })
    .unwrap();
    assert_eq!(all.len(), most);
    all
}

/// The fills of the outlines in a picture, by their tooltips.
fn fills(svg: &str) -> BTreeSet<(String, String)> {
    let outlines = svg.lines().filter_map(|line| line.split_once("<title>"));
    let pair = |(path, rest): (&str, &str)| {
        (rest.split('<').next().unwrap().into(), path.split('"').nth(3).unwrap().into())
    };
    outlines.map(pair).collect()
}

/// Whether a path of `M`, `h`, `v`, `l` and `z` winds around a point.
fn winds_around(path: &str, [x, y]: [f64; 2]) -> bool {
    let mut winding = 0;
    for subpath in path.split_terminator('z') {
        let commands = subpath.chars().filter(char::is_ascii_alphabetic);
        let (mut at, mut corners) = ([0.0; 2], Vec::new());
        for (command, numbers) in commands.zip(subpath[1..].split(['h', 'v', 'l'])) {
            let numbers: Vec<f64> = numbers.split(' ').map(|it| it.parse().unwrap()).collect();
            at[0] += if command == 'v' { 0.0 } else { numbers[0] };
            at[1] += if command == 'h' { 0.0 } else { numbers[numbers.len() - 1] };
            corners.push(at);
        }
        for (a, b) in corners.iter().zip(corners.iter().cycle().skip(1)) {
            if (a[1] <= y) != (b[1] <= y) && a[0] + (y - a[1]) / (b[1] - a[1]) * (b[0] - a[0]) > x {
                winding += if b[1] > a[1] { 1 } else { -1 };
            }
        }
    }
    winding != 0
}

#[test]
fn every_kind_of_board_in_text_and_on_a_sheet() {
    let cases = [hexagons(), triangles(), torus(), room(), filled_holes()];
    let full = cases.each_ref().map(|(problem, answer)| render::full_text(problem, answer, false));
    let slanted = Board::rectangle(2, 4).unwrap();
    let weights = [(Cell::flat(0, 1), 3), (Cell::flat(1, 2), -1)];
    let numbers = Grid::ALL.iter().map(|&grid| render::weights_text_on(grid, &slanted, &weights));
    snapshot("posed_text", &full.into_iter().chain(numbers).collect::<Vec<_>>().join("\n"));
    let mut pictures = cases.each_ref().map(|case| picture("", case)).to_vec();
    pictures.push(Picture::weights_on("", Grid::Triangle, &slanted, &weights));
    snapshot("posed_sheet", &render::svg(&pictures));
}

#[test]
fn outlines_enclose_exactly_their_hexagons_and_triangles() {
    for (seed, grid) in (0..40).zip([Grid::Hex, Grid::Triangle].into_iter().cycle()) {
        let (mut random, board) = (oorandom::Rand32::new(seed), Board::rectangle(6, 8).unwrap());
        let mut groups = vec![Vec::new(); 2 + seed as usize % 3];
        for cell in board.cells() {
            let piece = random.rand_range(0..groups.len() as u32);
            groups[piece as usize].push(cell);
        }
        let shape = |cells: &Vec<Cell>| Shape::on(grid, cells.clone()).unwrap();
        let pieces =
            groups.iter().enumerate().map(|(at, it)| Piece::new(at.to_string(), shape(it)));
        let puzzle = Puzzle::new(board.clone(), pieces.collect()).unwrap().with_grid(grid).unwrap();
        let placements = groups.into_iter().enumerate().map(|(at, it)| Placement::new(at, it));
        let case = verified(puzzle.into(), placements.collect());
        let centre = |Cell { row, column, .. }: Cell| {
            let (row, column, height) = (f64::from(row), f64::from(column), 0.75_f64.sqrt());
            match grid {
                Grid::Hex => [column + row / 2.0, row * height],
                _ => [(column + row + 1.0) / 2.0, (row + 0.5) * height],
            }
        };
        let svg = render::svg(&[picture("", &case)]);
        let paths: Vec<_> = svg.lines().filter(|line| line.contains("<title>")).collect();
        assert_eq!(paths.len(), case.1.placements().len());
        for (line, piece) in paths.iter().zip(case.1.placements()) {
            let path = line.split('"').nth(1).unwrap();
            let enclosed = board.cells().filter(|&cell| winds_around(path, centre(cell)));
            assert_eq!(enclosed.collect::<Vec<_>>(), piece.cells, "{path}");
        }
    }
}

#[test]
fn a_drawing_reads_back_as_its_placed_pieces() {
    for keys in [
        "pieces = ['L3', 'I2', 'I3']",
        "grid = 'hex'\npieces = [{ shape = '##' }, { shape = '###' }]",
        "grid = 'triangle'\npieces = [{ shape = 'v^' }, { shape = 'v^v' }]",
    ] {
        let keys = format!("copies = 'any'\n{keys}");
        for case in solutions(puzzle(&format!("{keys}\nboard = '3x4'")), 12) {
            let again = puzzle(&format!("{keys}\nboard = '''\n{}'''", text(&case)));
            assert_eq!(again.placed(), case.1.placements(), "{}", text(&case));
        }
    }
}

#[test]
fn a_kind_keeps_its_colour_and_every_letter_is_explained() {
    let pieces = "[{ name = 'stool', shape = 'I2' }, { name = 'sofa', shape = 'L3' }, \
                  { name = 'teal', shape = 'I3' }, { name = 'mat', shape = 'O4', colour = '#c33' }]";
    let mut colours = BTreeSet::new();
    for case in solutions(puzzle(&format!("board = '4x4'\ncopies = 'any'\npieces = {pieces}")), 400)
    {
        colours.extend(fills(&render::svg(&[picture("", &case)])));
        let drawing = text(&case);
        let rows: Vec<Vec<_>> = drawing.lines().map(|line| line.split(' ').collect()).collect();
        let mut meanings = BTreeMap::new();
        for (letters, name) in drawing.lines().filter_map(|line| line.split_once(" = ")) {
            let first = [("stool", "S"), ("sofa", "O"), ("teal", "T"), ("mat", "M")];
            assert!(first.contains(&(name, &letters[..1])), "{drawing}");
            assert!(letters.split(", ").all(|letter| meanings.insert(letter, name).is_none()));
        }
        for (name, piece) in case.1.named() {
            let Cell { row, column, .. } = piece.cells[0];
            assert_eq!(meanings[rows[row as usize][column as usize]], name, "{drawing}");
        }
    }
    assert_eq!(colours.len(), 4, "{colours:?}");
    assert!(colours.contains(&("mat".into(), "#cc3333".into())));
    assert!(colours.contains(&("teal".into(), "#008080".into())));
}

#[test]
fn copies_that_touch_across_a_seam_differ() {
    let pieces = input::pieces(&["I2".into(), "I3".into()]).unwrap();
    let ring = Puzzle::new(Board::rectangle(1, 7).unwrap(), pieces).unwrap();
    let ring = ring.with_goal(Goal::Tile).with_wrap(Wrap::Columns).unwrap();
    let on = |piece, columns: &[i32]| {
        Placement::new(piece, columns.iter().map(|&column| Cell::flat(0, column)).collect())
    };
    let case = verified(ring.into(), vec![on(0, &[0, 1]), on(1, &[2, 3, 4]), on(0, &[5, 6])]);
    assert!(text(&case).starts_with("~ I I i i i A A ~\nI, A = I2\n"), "{}", text(&case));
}

#[test]
fn a_colour_is_parsed_and_never_copied() {
    for (colour, fill) in [
        ("Light Blue", "#add8e6"),
        ("rgb(0 0 0 / 50%)", "#808080"),
        ("red\"/><script>", "#7db4e6"),
        ("url(elsewhere)", "#7db4e6"),
        ("", "#7db4e6"),
    ] {
        let piece = input::pieces(&["I2".into()]).unwrap().remove(0).with_colour(colour);
        let puzzle = Puzzle::new(Board::rectangle(1, 2).unwrap(), vec![piece]).unwrap();
        let svg = render::svg(&[picture("", &solutions(puzzle, 1)[0])]);
        assert_eq!(fills(&svg), [("I2".into(), fill.into())].into());
        assert_eq!(render::is_colour(colour), fill != "#7db4e6");
        assert!(colour.is_empty() || !svg.contains(colour));
    }
}

#[test]
fn a_solid_taken_apart_shows_the_top_of_every_part() {
    // Few pieces come loose, and many stay in their layers.
    for size in ["3x3x4", "4x5x5"] {
        let case =
            solutions(puzzle(&format!("board = '{size}'\ncopies = 'any'\npieces = ['I2']")), 1);
        let svg = render::svg(&[picture("", &case[0])]);
        let tops = svg.split("taken apart").nth(1).unwrap().lines();
        // The legend follows, at a smaller scale.
        let tops = tops.take_while(|line| !line.contains("scale("));
        let tops =
            tops.filter_map(|line| line.strip_prefix("<path d=\"M")?.split_once("l-14-8l14-8"));
        let tops: Vec<&str> = tops.map(|(centre, _)| centre).collect();
        let is_flat = |piece: &&Placement| piece.cells[0].layer == piece.cells[1].layer;
        let pieces = case[0].1.placements();
        let flat = pieces.iter().filter(is_flat).count();
        let expected = if pieces.len() > 48 { 2 * pieces.len() } else { pieces.len() + flat };
        assert_eq!(tops.iter().collect::<BTreeSet<_>>().len(), expected);
    }
}

#[test]
fn pictures_share_a_legend_only_if_their_letters_agree() {
    let [cat, cow] = ["cat ", "cow "].map(|name| picture("", &drawn(&["aab"], name)));
    let entries = |pictures: &[Picture]| render::svg(pictures).matches(" a</text>").count();
    assert_eq!(entries(&[cat.clone(), cat.clone()]), 1);
    assert_eq!(entries(&[cat.clone(), cat, cow]), 3);
}

#[test]
fn only_walls_within_a_board_are_drawn() {
    let case = lettered("pieces = ['I2']\nboard = '#aa#/..../.#../...#'", 0);
    let svg = render::svg(&[picture("", &case)]);
    let walls = svg.lines().filter(|line| line.contains("#8c9096"));
    let walls: Vec<&str> = walls.filter_map(|line| line.split('"').nth(1)).collect();
    assert_eq!(walls, ["M1 2h1v1h-1z"]);
    let drawing = render::text(&case.0, &case.1, true);
    let hashes = drawing.lines().flat_map(coloured_words).filter(|(word, _)| word == "#");
    let is_hidden: Vec<bool> = hashes.map(|(_, code)| code.ends_with(";8")).collect();
    assert_eq!(is_hidden, [true, true, false, true]);
}

#[test]
fn legends_show_shapes() {
    let pieces = "[{ name = 'bed', shape = '##/#.' }, { name = 'bench', shape = '###' }]";
    let case = lettered(&format!("pieces = {pieces}\nboard = 'xx./x../yyy'"), 0);
    let svg = render::svg(&[picture("", &case)]);
    let shapes = svg.lines().filter(|line| line.starts_with("<path") && line.contains("scale("));
    let shapes: Vec<&str> = shapes.filter_map(|line| line.split('"').nth(1)).collect();
    assert_eq!(shapes, ["M0 0h2v1h-1v1h-1z", "M0 0h3v1h-3z"]);
    let drawing = render::full_text(&case.0, &case.1, true);
    let legend = drawing.lines().skip_while(|line| !line.ends_with("= bed")).skip(1);
    let painted: Vec<usize> = legend.map(|line| line.matches("\x1b[0m").count()).take(4).collect();
    assert_eq!(painted, [2, 1, 0, 3]);
}
