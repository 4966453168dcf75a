//! Named cells, and the cases that leave them open.

use polycover::input::Overrides;
use polycover::{Cell, Limits, Problem, Spot};

use crate::{puzzle, refused};

const CALENDAR: &str = include_str!("../../examples/calendar.toml");

fn left_open(leave: &str) -> polycover::Result<Vec<String>> {
    let mut overrides = Overrides::default();
    overrides.leave = vec![leave.into()];
    let cases = overrides.cases(Some(CALENDAR.as_bytes()), &Limits::default())?.cases;
    let names = |case: &Problem| match case {
        Problem::Board(puzzle) => puzzle.left_open().map(|it| it.0).collect::<Vec<_>>().join(" "),
        other => panic!("not a puzzle: {other:?}"),
    };
    Ok(cases.iter().map(|case| names(&case.problem)).collect())
}

#[test]
fn a_group_stands_for_each_member() {
    let months = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split(' ');
    let days = months.zip([31, 29, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31]);
    let dates = days.flat_map(|(month, days)| (1..=days).map(move |day| format!("{month} {day}")));
    assert_eq!(left_open("month,day").unwrap(), dates.collect::<Vec<_>>());
    assert_eq!(left_open("dec 25").unwrap(), ["Dec 25"]);
    assert_eq!(left_open("31, month").unwrap().len(), 7);
    assert_eq!(left_open("day,day").unwrap().len(), 31 * 30 / 2);
    for (leave, cause) in [
        ("30,Feb", "does not exist"),
        ("Fbe,3", "did you mean `Feb`?"),
        ("Feb,Feb", "`Feb` is already left open"),
        ("day,day,day,day,day", "100000 cases"),
    ] {
        let error = left_open(leave).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn the_calendar_is_the_puzzle_that_version_1_stated() {
    let (old, new) = (puzzle(include_str!("../stored/puzzle-1/calendar.toml")), puzzle(CALENDAR));
    assert_eq!((old.board(), old.pieces(), old.moves()), (new.board(), new.pieces(), new.moves()));
    assert_eq!(old.board().spot(Cell::flat(0, 2)), Spot::Blocked);
}

#[test]
fn rows_of_names_follow_the_open_cells() {
    let expected = [("a", Cell::flat(0, 1)), ("7", Cell::flat(2, 2))];
    for names in ["'a ./. . 7'", "['# a .', '# # #', '. . 7']", "{ 7 = [2, 2], a = [0, 1] }"] {
        let puzzle = puzzle(&format!("board = '#../###/...'\npieces = 'I2'\nnames = {names}"));
        assert_eq!(puzzle.names().collect::<Vec<_>>(), expected);
    }
    for (keys, cause) in [
        ("names = '''\na b\nc'''", "line 5, column 1: row `c` should have a name for each"),
        ("names = 'a b/c d/e'", "makes 0, not 1"),
        ("names = 'a b'", "the board has more rows"),
        ("names = 'a b/a c'", "two cells are named `a`"),
        ("leave = 'a'", "the puzzle has no `names`"),
        ("names = 'a b/. .'\ngroups = { a = 'b' }", "the name `a` is taken"),
        ("names = 'a b/. .'\ngroups = { g = 'b..a' }", "against the reading order"),
        ("names = 'a b/. .'\ngroups = ['a']", "expected groups"),
        ("names = 'a b/. .'\nexcept = ['a c']", "line 4: unknown cell `c`"),
    ] {
        refused(&format!("board = '2x2'\npieces = 'I2'\n{keys}"), cause);
    }
}
