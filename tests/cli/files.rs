//! What commands read and write: nothing is lost, and nothing is left behind.
#![cfg(unix)]

use std::fs::{self, Permissions};
use std::io::Write;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::process::Child;

use crate::processes::wait_until;
use crate::{Desk, Run};

const SMALL: &str = "--board 2x3 --piece I2";
const HARD: &str = "--board 40x40 --piece F5";
const BOARDS: &str = "2\n1 2 1 2\n..\n##\n1 4 1 2\n....\n##\n";

fn desk() -> Desk {
    let desk = Desk::new();
    desk.write("p.txt", BOARDS);
    desk
}

fn shell(desk: &Desk, line: &str) -> Run {
    desk.tool(&format!("sh -c {}", shell_words::quote(&format!("polycover {line}"))))
}

fn start(desk: &Desk, line: &str) -> Child {
    desk.command(&format!("polycover {line}")).spawn().unwrap()
}

#[test]
fn no_output_replaces_an_input() {
    let desk = desk();
    symlink("p.txt", desk.path("soft")).unwrap();
    fs::hard_link(desk.path("p.txt"), desk.path("hard")).unwrap();
    for line in [
        "export p.txt --case 1 -o p.txt",
        "export soft --case 1 -o tmp/../p.txt",
        "solve p.txt --svg soft",
        "list p.txt --svg hard",
        "solve --svg p.txt < p.txt",
        "count p.txt >> p.txt",
        "export p.txt --case 1 -o /dev/fd/3 3>> p.txt",
        "check examples/boards.txt --expect p.txt >> hard",
        "check --random 1 --program 'sh p.txt' -o p.txt",
        "compare p.txt --results soft",
        "compare --report p.txt --csv hard",
    ] {
        assert_eq!(shell(&desk, line).ends_with(2).says("the same file").out, "");
        assert_eq!(desk.read("p.txt"), BOARDS, "{line}");
    }
}

#[test]
fn no_output_replaces_another() {
    let desk = desk();
    symlink("tmp/new", desk.path("dangling")).unwrap();
    symlink("tmp", desk.path("folder")).unwrap();
    for (line, cause) in [
        ("compare p.txt --results tmp/new --csv tmp/new", "the same file"),
        ("compare p.txt --results dangling --csv folder/new", "the same file"),
        ("compare p.txt --results r --csv dangling --markdown tmp/new", "the same file"),
        ("solve p.txt --svg log > log", "the same file"),
        ("solve p.txt --certificate tmp --svg folder/case-2/x.svg", "--certificate"),
        ("solve p.txt --certificate tmp/new --svg dangling", "--certificate"),
    ] {
        shell(&desk, line).ends_with(2).says(cause);
        assert_eq!(desk.names_in("tmp"), [""; 0], "{line}");
    }
    shell(&desk, "solve p.txt --svg /dev/null > /dev/null").ends_with(0);
}

#[test]
fn a_stream_is_appended_to() {
    let desk = desk();
    let formula = desk.ok(&format!("export {SMALL} --at-least 3"));
    for ending in ["/dev/stdout >> log", "/dev/stderr 2>> log", "/dev/fd/3 3>> log"] {
        desk.write("log", "before\n");
        shell(&desk, &format!("export {SMALL} --at-least 3 -o {ending}")).ends_with(0);
        // A note may follow on standard error.
        assert!(desk.read("log").starts_with(&format!("before\n{formula}")));
    }
}

#[test]
fn a_replaced_file_keeps_its_links_and_permissions() {
    let desk = desk();
    symlink("tmp/real", desk.path("link")).unwrap();
    desk.ok("generate -o link");
    fs::set_permissions(desk.path("tmp/real"), Permissions::from_mode(0o662)).unwrap();
    desk.ok("generate --seed 2 -o link");
    assert_eq!(desk.read("tmp/real"), desk.ok("generate --seed 2"));
    assert_eq!(desk.path("tmp/real").metadata().unwrap().permissions().mode() & 0o777, 0o662);
}

#[test]
fn an_export_folder_keeps_a_stranger_s_file() {
    let desk = desk();
    for format in ["dimacs", "icnf", "wcnf", "opb", "lp", "dlx"].repeat(2) {
        desk.ok(&format!("export p.txt --to {format} -o again"));
    }
    desk.write("tmp/case-2.cnf", "p cnf 0 0\n");
    desk.run("export p.txt -o tmp").ends_with(2).says("case-2.cnf is in the way");
    assert_eq!(desk.names_in("tmp"), ["case-2.cnf"]);
    assert_eq!(desk.read("tmp/case-2.cnf"), "p cnf 0 0\n");
}

#[test]
fn a_certificate_replaces_only_a_certificate() {
    let desk = desk();
    fs::create_dir(desk.path("tmp/case-2")).unwrap();
    desk.write("tmp/case-2/manifest.json", "{\"name\": \"theirs\"}");
    desk.write("tmp/case-2/problem.opb", "theirs");
    let run = desk.run("solve p.txt --certificate tmp").ends_with(2).says("is in the way");
    assert_eq!((run.out.as_str(), desk.read("tmp/case-2/problem.opb").as_str()), ("", "theirs"));
    assert_eq!(desk.names_in("tmp"), ["case-2"]);

    desk.ok("solve p.txt --certificate c");
    desk.write("c/case-1/region-mine.cnf", "mine");
    assert_eq!(desk.run("solve p.txt --certificate c").ends_with(0).err, "");
    desk.run(&format!("solve {SMALL} --certificate c")).ends_with(2).says("another problem's");
    desk.ok("verify p.txt c");
    assert_eq!(desk.read("c/case-1/region-mine.cnf"), "mine");
    assert_eq!(desk.names_in("c"), ["case-1", "case-2"]);
}

#[test]
fn packed_files_are_written_and_read() {
    let desk = desk();
    desk.ok("compare p.txt --results r.jsonl");
    for (extension, mark) in [("gz", &b"\x1f\x8b"[..]), ("XZ", b"\xfd7zXZ\0")] {
        let name = format!("b.txt.{extension}");
        assert_eq!(desk.run(&format!("generate --board 4x4 -o {name}")).ends_with(0).err, "");
        let bytes = fs::read(desk.path(&name)).unwrap();
        assert!(bytes.starts_with(mark));
        let expected = shell(&desk, "generate --board 4x4 | polycover solve").ends_with(0).out;
        assert_eq!(desk.ok(&format!("solve {name}")), expected);
        assert_eq!(shell(&desk, &format!("solve < {name}")).out, expected);
        fs::write(desk.path(&name), &bytes[..bytes.len() - 5]).unwrap();
        desk.run(&format!("solve {name}")).ends_with(2).says(&name);

        desk.ok(&format!("export --board 1x2 --piece I2 --at-least 2 -o f.cnf.{extension}"));
        let run = desk.feed(&format!("decode f.cnf.{extension}"), "s UNSATISFIABLE\n");
        run.ends_with(0).says("unsatisfiable");
    }
    // Version 0.1 wrote plain text under such names.
    desk.write("plain.gz", BOARDS);
    assert_eq!(desk.ok("solve plain.gz"), "1\n2\n");

    let gzip = |bytes: &[u8]| {
        let mut out = flate2::write::GzEncoder::new(Vec::new(), Default::default());
        out.write_all(bytes).unwrap();
        out.finish().unwrap()
    };
    fs::write(desk.path("r.gz"), gzip(desk.read("r.jsonl").as_bytes())).unwrap();
    assert_eq!(desk.ok("compare --report r.gz"), desk.ok("compare --report r.jsonl"));
    fs::write(desk.path("r.gz"), gzip(b"junk\n")).unwrap();
    desk.run("compare --report r.gz").ends_with(2).says("r.gz: line 1");
    let members = (polycover::input::MAX_BYTES >> 20) + 1;
    fs::write(desk.path("huge.gz"), gzip(&vec![b' '; 1 << 20]).repeat(members)).unwrap();
    desk.run("solve huge.gz").ends_with(2).says("past the limit");
}

#[test]
fn a_misleading_name_gets_a_warning() {
    let desk = desk();
    for line in [
        "solve p.txt --svg tmp/x.png",
        "list p.txt --svg tmp/x.png.gz",
        "compare p.txt --results tmp/r --cactus tmp/c.pdf",
    ] {
        assert_eq!(desk.run(line).ends_with(2).says("pictures are SVG").out, "");
        assert_eq!(desk.names_in("tmp"), [""; 0]);
    }
    for (line, warns) in [
        ("solve p.txt --svg x.SVG", false),
        ("compare p.txt --results r --csv c.csv --markdown m.md", false),
        ("export p.txt --case 1 -o a.bz2", true),
        ("export p.txt --case 1 --to opb -o a.cnf", true),
        ("export p.txt --case 1 --to opb -o a.opb.xz", false),
        ("generate -o b.json", true),
        ("generate fill -o b.json", false),
    ] {
        assert_eq!(desk.run(line).ends_with(0).err.contains("warning: "), warns, "{line}");
    }
}

#[test]
fn the_next_run_removes_the_drafts_of_dead_runs_only() {
    let desk = desk();
    let outputs = "--certificate tmp --svg tmp/x.svg";
    let mut first = start(&desk, &format!("solve {HARD} --time-limit 60 {outputs}"));
    let has_begun = |name: &String| desk.path(&format!("tmp/{name}/new")).exists();
    wait_until(|| desk.names_in("tmp").iter().any(has_begun));
    let drafts = desk.names_in("tmp");
    desk.ok(&format!("solve {SMALL} {outputs}"));
    let survivors = desk.names_in("tmp");
    first.kill().unwrap();
    first.wait().unwrap();
    assert_eq!(survivors[..2], drafts);

    // A draft that never got its lock, and a user's files with names like those of drafts.
    for folder in [".draft-a1B2c3", ".draft-thesis"] {
        fs::create_dir(desk.path(&format!("tmp/{folder}"))).unwrap();
    }
    desk.write("tmp/.draft-thesis/region-1.drat", "text");
    desk.write("tmp/.polycover-a1B2c3.draft", "");
    desk.write("tmp/.polycover-config", "mine");
    desk.ok(&format!("solve {SMALL} {outputs}"));
    assert_eq!(desk.names_in("tmp"), [".draft-thesis", ".polycover-config", "case-1", "x.svg"]);
}

#[test]
fn ctrl_c_in_generate_leaves_nothing() {
    let desk = desk();
    // The sweep shows that the output has been opened.
    desk.write("tmp/.polycover-a1B2c3.draft", "");
    let child = start(&desk, "generate planted --board 200x200 --cases 1000 -o tmp/b.txt.xz");
    wait_until(|| desk.names_in("tmp").is_empty());
    desk.tool(&format!("sh -c 'kill -INT {}'", child.id())).ends_with(0);
    assert!(!child.wait_with_output().unwrap().status.success());
    assert_eq!(desk.names_in("tmp"), [""; 0]);
}

#[test]
fn control_characters_in_messages_are_spelt_out() {
    let desk = desk();
    desk.write("bad\x1b[2J", "{");
    for line in [
        "solve 'no\x1b[2J'",
        "solve 'bad\x1b[2J'",
        "solve p.txt --svg 'x.p\x1b[2J'",
        "solve p.txt --engine 'a\x1b[2J'",
        "solve p.txt --time-limit 'a\x1b[2J'",
        "solve p.txt '--a\x1b[2J'",
        "'a\x1b[2J'",
    ] {
        let err = desk.run(line).err;
        assert!(!err.contains('\x1b') && err.contains(r"\u{1b}[2"), "{err}");
    }
}
