//! Boards and shapes as the command line gives them.

#![no_main]

use polycover::input::{Overrides, board, pieces};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let specs: Vec<String> = text.split(',').map(String::from).collect();
    if let Ok(pieces) = pieces(&specs) {
        assert_eq!(pieces.len(), specs.len());
    }
    let mut keys = Overrides::default();
    (keys.board, keys.pieces) = (Some(specs[0].clone()), specs[1..].to_vec());
    let _ = (board(text), keys.cases(None, &polycover::Limits::default()));
});
