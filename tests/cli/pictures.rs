//! Labelled rows, poses in JSON, and pages of pictures.

use serde_json::{Value, json};

use super::{Desk, records};

#[test]
fn a_row_without_a_proved_number_is_a_comment_in_a_b_file() {
    let (desk, family) = (Desk::new(), "solve --board 3xN --for 2..4 --piece I2 --goal tile");
    assert_eq!(desk.ok(family), "2 3\n# 3 no tiling\n4 6\n");
    let last = records(&desk.ok(&format!("{family} --json"))).remove(2);
    assert_eq!((&last["label"], &last["size"]), (&json!("4"), &json!(4)));
}

#[test]
fn a_lone_title_labels_all_but_the_plain_line() {
    let desk = Desk::new();
    desk.write("p.toml", "title = \"A <b>\\n\"\nboard = '1x2'\npieces = ['I2']");
    assert_eq!(desk.ok("solve p.toml --svg p.svg"), "1\n");
    assert!(desk.read("p.svg").contains(r">A &lt;b&gt;\n: 1<"));
    assert_eq!(records(&desk.ok("solve p.toml --json"))[0]["label"], "A <b>\n");
    assert_eq!(desk.ok("solve p.toml --show"), "1\nA A\ntitle = A <b>\\n\n\n");
}

#[test]
fn a_pose_leads_from_the_shape_to_its_cells() {
    let desk = Desk::new();
    let numbers = |list: &Value| -> Vec<i64> { serde_json::from_value(list.clone()).unwrap() };
    let hook = json!([[0, 0], [0, 1], [0, 2], [1, 0]]);
    let screw = json!([[0, 0, 0], [0, 0, 1], [0, 1, 1], [1, 1, 1]]);
    for (grid, board, cells) in
        [("square", "4x4", &hook), ("hex", "4x4", &hook), ("square", "2x2x4", &screw)]
    {
        let piece = json!({"cells": cells, "copies": "any"});
        let file = json!({"grid": grid, "board": board, "moves": "flip", "goal": "pack", "pieces": [piece]});
        desk.write("p.json", &file.to_string());
        let answers = records(&desk.ok("list p.json --json --limit 8"));
        let pieces: Vec<_> =
            answers.iter().flat_map(|it| it["pieces"].as_array().unwrap()).collect();
        assert!(pieces.iter().any(|piece| piece["orientation"] != 0));
        for piece in pieces {
            let moved = cells.as_array().unwrap().iter().map(|cell| {
                let rows =
                    piece["matrix"].as_array().unwrap().iter().zip(numbers(&piece["origin"]));
                let dot =
                    |row| numbers(row).iter().zip(numbers(cell)).map(|(a, b)| a * b).sum::<i64>();
                rows.map(|(row, origin)| origin + dot(row)).collect::<Vec<_>>()
            });
            let mut moved: Vec<_> = moved.collect();
            moved.sort();
            assert_eq!(json!(moved), piece["cells"], "{piece}");
        }
    }
}

#[test]
fn json_says_which_pieces_were_placed_and_how_a_hole_is_filled() {
    let desk = Desk::new();
    desk.write("p.toml", "board = 'aa/..'\ncopies = 2\npieces = ['I2']");
    let pieces = &records(&desk.ok("solve p.toml --json"))[0]["pieces"];
    assert_eq!((&pieces[0]["placed"], &pieces[1]["placed"]), (&json!(true), &Value::Null));
    desk.write("h.json", r#"{"game_board": [[1, 0], [1, 0]], "table": [[1, 1], [0, 0]]}"#);
    let piece = &records(&desk.ok("solve h.json --json"))[0]["pieces"][0];
    assert_eq!((&piece["orientation"], &piece["origin"]), (&json!(1), &json!([0, 1])));
}

#[test]
fn a_long_list_goes_on_in_numbered_pages() {
    let (desk, list) = (Desk::new(), "list --board 4x4 --piece I2 --svg tmp/all.svg");
    desk.run(&format!("{list} --per-page 15")).ends_with(0).says("all_002.svg to tmp/all_003.svg");
    let names = desk.names_in("tmp");
    assert_eq!(names, ["all.svg", "all_002.svg", "all_003.svg"]);
    let held =
        names.iter().map(|name| desk.read(&format!("tmp/{name}")).matches("Solution").count());
    assert_eq!(held.collect::<Vec<_>>(), [15, 15, 6]);
    desk.run(&format!("{list} --per-page 18")).ends_with(0);
    assert_eq!(desk.names_in("tmp"), ["all.svg", "all_002.svg"]);
    assert!(desk.read("tmp/all_002.svg").contains("Solution 36"));

    desk.write("tmp/all_002.svg", "<svg/>");
    desk.run(&format!("{list} --per-page 18")).says("only the first 18").says("is in the way");
    assert_eq!(desk.read("tmp/all_002.svg"), "<svg/>");
    desk.run("list --board 4x4 --piece I2 --svg - --per-page 2").ends_with(2).says("a file's name");
    desk.ok("list --board 2x2 --piece I2 --svg a.b.svg.gz --per-page 1");
    assert!(desk.path("a.b_002.svg.gz").is_file());
}

#[test]
fn an_unknown_colour_gets_one_warning() {
    let desk = Desk::new();
    desk.write(
        "p.toml",
        "board = '2x2'\npieces = [{ name = 'I2', copies = 2, colour = 'mauvish' }]",
    );
    assert_eq!(desk.run("list p.toml --svg p.svg").ends_with(0).err.matches("mauvish").count(), 1);
}

#[test]
fn no_picture_of_another_answer_is_left() {
    let desk = Desk::new();
    let draw = |verb: &str, board: &str, more: &str| {
        desk.ok(&format!("{verb} --board {board} --piece I2 --goal tile --svg tmp/x.svg {more}"))
    };
    draw("list", "2x4", "--per-page 1");
    desk.write("tmp/x_003.svg", "<svg>mine</svg>");
    assert_eq!(draw("solve", "3x3", ""), "no tiling\n");
    assert_eq!(desk.names_in("tmp"), ["x_003.svg"]);
    desk.write("tmp/x.svg", "<svg>mine too</svg>");
    draw("list", "3x3", "");
    assert_eq!(desk.names_in("tmp"), ["x.svg", "x_003.svg"]);
}

#[test]
fn options_keep_their_names_in_every_output() {
    let desk = Desk::new();
    desk.write("v.csv", "van,n,s,w\nidle,0,0,0\n<red>,1,1,0\ngrey,0,1,1\nsky\u{1b}blue,0,0,1\n");
    let lines = "        <red>: n s\nsky\\u{1b}blue: w\n";
    assert_eq!(desk.ok("solve v.csv --show --svg v.svg"), format!("2\n{lines}\n"));
    assert!(desk.read("v.svg").contains("&lt;red&gt;: n s"));
    assert!(desk.ok("list v.csv").contains(lines));
    assert!(desk.ok("solve v.csv --hint").contains("<red>"));
    let piece = &records(&desk.ok("solve v.csv --json"))[0]["pieces"][1];
    assert_eq!((&piece["name"], &piece["number"]), (&json!("sky\u{1b}blue"), &json!(4)));

    desk.ok("export v.csv --to dlx -o v.dlx");
    assert!(desk.ok("list v.dlx").contains(lines));
    desk.ok("export v.csv --to json -o m.json");
    assert!(desk.read("m.json").contains(r#""piece_name":"<red>""#));
    let decoded = desk.feed("decode m.json --show", "s SATISFIABLE\nv 1 -2 3 0\n");
    assert!(decoded.ends_with(0).out.contains(lines));

    desk.ok("solve v.csv --certificate c");
    assert!(desk.read("c/case-1/manifest.json").contains(r#""name":"<red>""#));
    desk.ok("verify v.csv c");
    // Names ask nothing, so what was stored without them is still this problem's.
    desk.write("plain.csv", "n,s,w\n1,1,0\n0,1,1\n0,0,1\n");
    desk.ok("solve plain.csv --certificate old");
    desk.ok("verify v.csv old");
    assert_eq!(desk.ok("count plain.csv --state s"), desk.ok("count v.csv --state s"));
}

#[test]
fn a_dlx_name_allows_any_items() {
    let (desk, text) = (Desk::new(), "( p )\n( p\n)\n");
    for name in ["a.dlx", "a.txt"] {
        desk.write(name, text);
    }
    assert_eq!(desk.ok("count a.dlx"), "1\n");
    assert_eq!(desk.ok("count a.txt --format dlx"), "1\n");
    desk.run("count a.txt").ends_with(2).says("in brackets").says("--format dlx");
}
