//! The checker on proofs written by hand, and against truth tables.

use super::*;
use crate::support::{Limits, Random};

/// Unsatisfiable, but no single literal fails by propagation.
const CUBE: &str = "1 2 3, 1 2 -3, 1 -2 3, 1 -2 -3, -1 2 3, -1 2 -3, -1 -2 3, -1 -2 -3";

fn numbers(clause: &str) -> impl Iterator<Item = i64> {
    clause.split_whitespace().filter_map(|word| word.parse().ok())
}

fn formula(clauses: &str) -> Clauses {
    let mut cnf = Clauses::with_variables(4);
    for clause in clauses.split(',') {
        cnf.add(numbers(clause).map(|it| Lit::new(it.unsigned_abs() as usize - 1, it > 0)));
    }
    cnf
}

fn binary(step: &str) -> Vec<u8> {
    let mut bytes = vec![if step.contains('d') { b'd' } else { b'a' }];
    for number in numbers(step) {
        let mut code = 2 * number.unsigned_abs() + u64::from(number < 0);
        while code >= 128 {
            bytes.push(code as u8 | 128);
            code >>= 7;
        }
        bytes.push(code as u8);
    }
    bytes.push(0);
    bytes
}

fn check_bytes(clauses: &str, proof: &[u8]) -> Result<u64, String> {
    check_refutation(&formula(clauses), proof, &Limits::default().start())
        .map_err(|error| error.to_string())
}

/// The verdict, which must be the same in text and in binary.
fn check(clauses: &str, steps: &str) -> Result<u64, String> {
    let text: String = steps.split(',').map(|step| format!("{step} 0\n")).collect();
    let bytes: Vec<u8> = steps.split(',').flat_map(binary).collect();
    let verdict = check_bytes(clauses, text.as_bytes());
    assert_eq!(check_bytes(clauses, &bytes), verdict);
    verdict
}

#[track_caller]
fn assert_fails_at(step: u32, clauses: &str, steps: &str) {
    let fault = check(clauses, steps).unwrap_err();
    assert!(fault.starts_with(&format!("step {step} of the refutation: it does not")), "{fault}");
}

#[test]
fn a_fresh_variable_may_be_defined() {
    assert_eq!(check(CUBE, "1 2, 1, 2"), Ok(3));
    for x in [5, 300, i32::MAX] {
        assert_eq!(check(CUBE, &format!("{x} -1, -{x} 1, {x} 2, {x}, 2")), Ok(5));
    }
}

#[test]
fn a_deletion_takes_its_clause_out_of_the_rule() {
    assert_fails_at(2, "1 2", "5 3, -5");
    assert!(check("1 2", "5 3, d 3 5, -5").unwrap_err().contains("ends before"));
    assert_fails_at(3, "1 2", "5 3, d 3 5 4, -5");
    assert_fails_at(2, "1 2, 1 2, -2 3, -2 4", "d 1 2, -1");
}

#[test]
fn what_is_fixed_outlives_its_clause() {
    assert_fails_at(2, "1", "d 1, -1");
    assert_fails_at(2, "1, -1 2", "d -1 2, -2");
    assert_fails_at(2, "1, 1 2", "d 1, -1");
    assert_fails_at(3, "1 2", "5, d 5, -5");
}

#[test]
fn damaged_steps() {
    for proof in [&b"a\x02\x04\0a\x02"[..], b"a\x82\0", b"x\x02\0", b"a\x01\0"] {
        assert!(check_bytes(CUBE, proof).unwrap_err().contains("damaged"));
    }
    assert!(check_bytes(CUBE, b"1 2\n").unwrap_err().contains("cut off"));
    assert!(check_bytes(CUBE, b"1 -0 0\n").unwrap_err().contains("no literal"));
}

#[test]
fn the_judge_believes_no_false_reason() {
    let mut judge = Judge::default();
    judge.grow(4);
    formula("1 2, -2 1, 3 4").clauses().for_each(|clause| drop(judge.give(clause)));
    let one = [Lit::positive(0)];
    assert!(judge.follows(&one, &[0, 1]).unwrap());
    for reasons in [&[][..], &[0], &[0, 0], &[2, 0, 1], &[0, 7]] {
        assert!(!judge.follows(&one, reasons).unwrap_or(false));
    }
    judge.delete(1);
    assert!(judge.follows(&one, &[0, 1]).is_err() && !judge.fix(one[0], 0));
}

/// Each proof grows by random steps, and keeps those that the checker takes.
#[test]
fn no_proof_refutes_a_satisfiable_formula() {
    let (mut random, mut refuted) = (Random::new(1), 0);
    let clause = |random: &mut Random, variables: usize| -> String {
        let size = random.pick(&[1, 2, 2, 2, 3, 3]);
        let lit = |_| format!("{}{} ", random.pick(&["", "-"]), 1 + random.below(variables));
        (0..size).map(lit).collect()
    };
    for _ in 0..300 {
        let mut known: Vec<String> = (0..10).map(|_| clause(&mut random, 4)).collect();
        let (clauses, mut steps) = (known.join(","), "d 9".to_string());
        let satisfies = |bits: u32| {
            let holds = |number: i64| (bits >> (number.abs() - 1) & 1 == 1) == (number > 0);
            clauses.split(',').all(|clause| numbers(clause).any(holds))
        };
        for _ in 0..40 {
            known.push(clause(&mut random, 6));
            let longer = match random.chance(0.25) {
                true => format!("{steps}, d {}", known[random.below(known.len())]),
                false => format!("{steps}, {}", known[known.len() - 1]),
            };
            match check(&clauses, &longer) {
                Ok(_) => {
                    assert!(!(0..16).any(satisfies), "{clauses} by {longer}");
                    refuted += 1;
                    break;
                }
                Err(fault) if fault.contains("ends before") => steps = longer,
                Err(fault) => assert!(fault.contains("does not follow"), "{fault}"),
            }
        }
    }
    assert!((30..270).contains(&refuted), "{refuted}");
}
