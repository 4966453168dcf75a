//! Board sizes, shapes and sets as the command line gives them.

#![no_main]

use polycover::input::{board, pieces, set};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let specs: Vec<String> = text.split(',').map(String::from).collect();
    if let Ok(pieces) = pieces(&specs) {
        assert_eq!(pieces.len(), specs.len());
    }
    let _ = (board(text), set(text));
});
