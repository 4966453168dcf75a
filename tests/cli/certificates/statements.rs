//! The text by which a manifest names its problem never changes.

use crate::{Desk, records};

/// As version 0.1.0 wrote them into manifests.
const STATEMENTS: [&str; 4] = [
    "1\n2 3 2 2\n..#\n...\n#.\n##\n",
    r###"version = 1
goal = "value"
moves = "flip"
layers = ["""
!.
""", """
?#
"""]

[[pieces]]
name = "é\"\u00a0"
shape = "#|#"
copies = "1.."
value = 0

[[pieces]]
name = "B"
shape = "#"
copies = "0..2"
"###,
    "{\"game_board\":[[0,1],[0,1]],\"table\":[[1,1],[0,0]]}\n",
    "| exact cover, polycover format 1\n| item order: x a b c\na 2|b 0:2|c | x\na b x:red\nb c x:red\n",
];

#[test]
fn the_canonical_form_is_frozen() {
    let desk = Desk::new();
    let stated = |text: &str| {
        desk.write("problem", text);
        desk.clear("own");
        desk.run("solve problem --certificate own --time-limit 0");
        records(&desk.read("own/case-1/manifest.json"))[0]["problem"].as_str().unwrap().to_string()
    };
    for text in STATEMENTS {
        assert_eq!(stated(text), text);
    }
    // The first has exactly 100,000 tokens in TOML.
    for (count, start) in [(3999, "version = 1\n"), (4000, r#"{"version":1,"goal":"tile","#)] {
        let pieces = vec!["#"; count];
        let puzzle =
            serde_json::json!({"version": 1, "board": ".#", "copies": "any", "pieces": pieces});
        assert!(stated(&puzzle.to_string()).starts_with(start));
    }
}
