//! Runs the manual's `sh` blocks as written. Blocks that install or take minutes are marked `bash`.
#![cfg(unix)]

use std::path::Path;

use crate::{Desk, ROOT};

#[test]
#[ignore = "needs every outside tool that the manual shows"]
fn every_command_runs() {
    let docs =
        std::fs::read_dir(format!("{ROOT}/docs")).unwrap().map(|entry| entry.unwrap().path());
    let pages = docs.filter(|path| path.extension().is_some_and(|extension| extension == "md"));
    let mut blocks = 0;
    for page in pages.chain([Path::new(ROOT).join("README.md")]) {
        let desk = Desk::new();
        for block in std::fs::read_to_string(&page).unwrap().split("```sh\n").skip(1) {
            let script = block.split_once("```").unwrap().0;
            println!("{}:\n{script}", page.display());
            desk.write("block.sh", script);
            desk.tool("sh -e block.sh").ends_with(0);
            blocks += 1;
        }
    }
    assert!(blocks >= 10);
}
