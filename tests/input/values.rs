//! Values on the options of a matrix.

use polycover::compare::fingerprint;
use polycover::generate::shrink;
use polycover::input::{Format, write, write_as};
use polycover::{Goal, Problem};

use crate::{parse, refused};

const STORED: &str = include_str!("../stored/dlx-2/bids.dlx");

fn values(problem: &Problem) -> Vec<u32> {
    let Problem::Matrix(matrix) = problem else { panic!("not a matrix: {problem:?}") };
    (0..matrix.option_count()).filter_map(|option| matrix.value(option)).collect()
}

#[test]
fn a_stored_file_with_values_opens_and_is_written_as_it_was() {
    let cases = parse(STORED).cases;
    assert_eq!((cases[0].goal(), values(&cases[0])), (Goal::Value, vec![5, 4, 3, 0]));
    assert_eq!(write(&cases).unwrap(), (Format::Dlx, STORED.into()));
}

#[test]
fn any_option_of_a_users_file_may_have_a_value() {
    for (text, expected) in [
        ("a b\na | value 5\nb\na b |Value\t7\n", &[5, 0, 7][..]),
        ("1 2\n1 | value 5\n2 | value 1\n", &[5, 1]),
        ("0 1\n0 | value 1\n1 | value 0\n", &[1, 0]),
        ("Bids on lots\nnorth south\nnorth | value 2\nsouth\n", &[2, 0]),
        ("# lots\na b | x\na x:| | value 2\nb\n", &[2, 0]),
        ("a | value 5\na value 5\n", &[]),
    ] {
        assert_eq!(values(&parse(text).cases[0]), expected, "{text}");
    }
}

#[test]
fn a_bad_value_is_refused_with_its_place() {
    for value in ["", "-1", "+1", "2.5", "1000001", "99999999999", "5 b", "5 | value 6"] {
        refused(&format!("a b\nb\na | value {value}\n"), "line 3, column 1");
    }
    refused("a | x\na\nx | value 2\n", "line 3: an option with a value needs a primary item");
    refused(&STORED.replace("format 2", "format 4"), "line 1: this is version 4");
}

#[test]
fn values_are_never_lost_in_silence() {
    let [plain, one, two] = ["", " | value 1", " | value 2"]
        .map(|end| parse(&format!("a b\na{end}\nb\n")).cases.remove(0));
    assert_ne!(fingerprint(&plain), fingerprint(&one));
    assert_ne!(fingerprint(&one), fingerprint(&two));
    assert!(write_as(&[one], Format::Matrix).is_err());
    let stored = parse(STORED).cases.remove(0);
    assert_eq!(values(&shrink(&stored, false, &mut |cut| values(cut).contains(&4))), [4]);
}
