//! The verifier is fed each kind of wrong answer.

use polycover::{Cell, Error, Placement, Problem, verify_answer};

use crate::read;

type Claim<'a> = &'a [(usize, &'a [(i32, i32)])];

fn judge(problem: &Problem, claim: Claim) -> Result<u64, String> {
    let cells = |cells: &[(i32, i32)]| cells.iter().map(|&(r, c)| Cell::flat(r, c)).collect();
    let placements = claim.iter().map(|(piece, on)| Placement::new(*piece, cells(on))).collect();
    match verify_answer(problem, placements) {
        Err(Error::Rejected(cause)) => Err(cause),
        other => Ok(other.unwrap().value()),
    }
}

fn assert_refused(problem: &Problem, wrong: &[(Claim, &str)]) {
    for (claim, cause) in wrong {
        let said = judge(problem, claim).unwrap_err();
        assert!(said.contains(cause), "{claim:?}: {said}");
    }
}

#[test]
fn wrong_packings() {
    let problem = read(
        r####"{"board": "!.../..../..../..../...#", "goal": "pack",
            "pieces": [{"shape": "###/#..", "copies": "1..2"}, {"shape": "#", "copies": "any"}]}"####,
    );
    let first = (0, &[(0, 0), (0, 1), (0, 2), (1, 0)][..]);
    let second = (0, &[(2, 0), (2, 1), (2, 2), (3, 0)][..]);
    assert_eq!(judge(&problem, &[first, second, (1, &[(0, 3)])]), Ok(3));
    assert_refused(
        &problem,
        &[
            (&[first, (1, &[(0, 1)])], "covered twice"),
            (&[first, first], "covered twice"),
            (&[first, (1, &[(4, 3)])], "blocked or outside"),
            (&[first, (1, &[(0, 4)])], "blocked or outside"),
            (&[first, (1, &[(-1, 0)])], "blocked or outside"),
            (&[first, (1, &[(i32::MAX, i32::MIN)])], "blocked or outside"),
            (&[(0, &[(0, 0), (0, 1), (0, 2), (1, 2)])], "no allowed form"),
            (&[(0, &[(0, 0), (0, 1), (0, 2)])], "no allowed form"),
            (&[first, (1, &[])], "no allowed form"),
            (&[first, (2, &[(0, 3)])], "no piece 2"),
            (&[(1, &[(0, 0)])], "used 0 times"),
            (&[first, second, (0, &[(3, 2), (4, 0), (4, 1), (4, 2)])], "used 3 times"),
            (&[second], "must be covered"),
        ],
    );
}

#[test]
fn wrong_tilings() {
    let problem =
        read(r###"{"board": "2x2", "pieces": ["##"], "copies": "any", "moves": "fixed"}"###);
    assert_eq!(judge(&problem, &[(0, &[(0, 0), (0, 1)]), (0, &[(1, 1), (1, 0)])]), Ok(2));
    assert_refused(
        &problem,
        &[
            (&[(0, &[(0, 0), (0, 1)])], "must be covered"),
            (&[(0, &[(0, 0), (1, 0)]), (0, &[(0, 1), (1, 1)])], "no allowed form"),
        ],
    );
}

#[test]
fn wrong_fillings() {
    let problem = read(
        r#"{"game_board": [[0,0,1,0,0],[1,1,1,1,1],[0,0,1,1,1],[1,0,0,1,1]],
            "table": [[1,0,0,1,1],[1,0,1,1,0]]}"#,
    );
    let left = (0, &[(0, 0), (0, 1)][..]);
    assert_eq!(judge(&problem, &[left]), Ok(2));
    assert_refused(
        &problem,
        &[
            (&[(0, &[(2, 0), (2, 1)])], "not one whole hole"),
            (&[left, left], "filled twice"),
            (&[left, (0, &[(0, 3), (0, 4)])], "no piece left"),
            (&[(0, &[(2, 0), (2, 1), (3, 1), (3, 2)])], "no piece left"),
            (&[(0, &[])], "no cell"),
        ],
    );
}

#[test]
fn wrong_covers() {
    let problem = read("a b | x\na x:red\nb x:red\nb x:blue\nb x\na b\n");
    assert_eq!(judge(&problem, &[(0, &[]), (1, &[])]), Ok(2));
    assert_refused(
        &problem,
        &[
            (&[(0, &[]), (2, &[])], "clash on item `x`"),
            (&[(0, &[]), (3, &[])], "clash on item `x`"),
            (&[(0, &[])], "`b` is used 0 times"),
            (&[(0, &[]), (4, &[])], "`a` is used 2 times"),
            (&[(4, &[]), (4, &[])], "chosen twice"),
            (&[(5, &[])], "no option 6"),
        ],
    );
}
