//! Proofs written by hand, and the checks of clauses against truth tables.

use itertools::Itertools;

use super::clauses::{Clauses, Lit};
use super::counter::{Group, limit};
use super::cubes::{Cube, check_all_cases};
use super::judge::Judge;
use super::lrat::{check_lrat, is_lrat};
use super::refutation::check_refutation;
use crate::support::{Limits, Random};

/// Unsatisfiable, but no single literal fails by propagation.
const CUBE: &str = "1 2 3, 1 2 -3, 1 -2 3, 1 -2 -3, -1 2 3, -1 2 -3, -1 -2 3, -1 -2 -3";

fn numbers(clause: &str) -> impl Iterator<Item = i64> {
    clause.split_whitespace().filter_map(|word| word.parse().ok())
}

fn holds(bits: u32, lit: Lit) -> bool {
    (bits >> lit.variable() & 1 == 1) == lit.is_positive()
}

fn is_model(cnf: &Clauses, bits: u32) -> bool {
    cnf.clauses().all(|clause| clause.iter().any(|&lit| holds(bits, lit)))
}

fn has_model(clauses: &str) -> bool {
    let cnf = formula(clauses);
    (0..16).any(|bits| is_model(&cnf, bits))
}

/// As many numbers as one of `sizes`, each up to `most` and with one of `signs`.
fn random_list(random: &mut Random, sizes: &[usize], signs: &[&str], most: usize) -> String {
    let places = 0..random.pick(sizes);
    places.map(|_| format!("{}{}", random.pick(signs), 1 + random.below(most))).join(" ")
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

fn check_hinted(clauses: &str, proof: &[u8]) -> Result<(), String> {
    let formula = clauses.split(',').map(|clause| numbers(clause).collect());
    check_lrat(formula, proof, &Limits::default().start()).map_err(|fault| fault.to_string())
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
    let clause = |random: &mut _, most| random_list(random, &[1, 2, 2, 2, 3, 3], &["", "-"], most);
    for _ in 0..300 {
        let mut known: Vec<String> = (0..10).map(|_| clause(&mut random, 4)).collect();
        let (clauses, mut steps) = (known.join(","), "d 9".to_string());
        for _ in 0..40 {
            known.push(clause(&mut random, 6));
            let longer = match random.chance(0.25) {
                true => format!("{steps}, d {}", known[random.below(known.len())]),
                false => format!("{steps}, {}", known[known.len() - 1]),
            };
            match check(&clauses, &longer) {
                Ok(_) => {
                    assert!(!has_model(&clauses), "{clauses} by {longer}");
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

#[test]
fn an_lrat_proof_passes_only_with_the_right_hints() {
    // The first clause is always true, and has an id all the same.
    let clauses = "1 -1, 1 2 2, -1 2, 1 -2, -1 -2";
    for (proof, fault) in [
        (&b"c two steps\r\n5 d 1 0\r\n6 2 0 2 3 0\r\n7 0 6 4 5 0"[..], ""),
        (b"d\x02\0a\x0c\x04\0\x04\x06\0a\x0e\0\x0c\x08\x0a\0", ""),
        // By the RAT rule: a new variable, and then both resolvents of the literal 1.
        (b"6 3 0 0\n7 1 0 -3 2 4 -5 4 2 0\n8 0 7 3 5 0\n", ""),
        (b"6 1 0 -3 2 4 0\n7 0 6 3 5 0\n", "step 1 of the LRAT proof: its hints"),
        (b"6 2 0 1 2 0\n7 0 6 4 5 0\n", "hint 1 forces nothing"),
        (b"5 d 3 0\n6 2 0 2 3 0\n", "hint 2 names no clause"),
        (b"5 2 0 2 3 0\n", "5 is no free id"),
        (b"6 0 0\n", "no conflict"),
        (b"6 2 0 2 3 0\n", "ends before"),
        (b"6 2 0 2 3 0\n7 0 6 4 5", "cut off"),
        (b"a\x0c\x04\0\x04\x06\0a\x0e\0\x0c\x08", "cut off"),
    ] {
        assert!(is_lrat(proof));
        let found = check_hinted(clauses, proof).err().unwrap_or_default();
        assert!(found.contains(fault) && found.is_empty() == fault.is_empty(), "{found}");
    }
    for drat in [&b"c 0 d 0\n2 0\nd 1 2 0\n0\n"[..], b"a\x04\0d\x02\x04\0a\0", b""] {
        assert!(!is_lrat(drat));
    }
}

#[test]
fn no_lrat_step_that_is_taken_loses_every_model() {
    let (random, signs, mut taken) = (&mut Random::new(1), &["", "", "-"], 0);
    for _ in 0..2000 {
        let clauses = [(); 4].map(|()| random_list(random, &[2], signs, 3)).join(",");
        let (mut known, mut proof) = (clauses.clone(), String::new());
        for id in 5..20 {
            let clause = random_list(random, &[0, 1, 2], signs, 3);
            let hints = random_list(random, &[0, 1, 2, 3, 4], signs, 6);
            let longer = format!("{proof}{id} {clause} 0 {hints} 0\n");
            let fault = check_hinted(&clauses, longer.as_bytes()).err();
            if fault.is_none_or(|fault| fault.contains("ends before")) {
                (known, proof, taken) = (format!("{known},{clause}"), longer, taken + 1);
            }
        }
        assert_eq!(has_model(&known), has_model(&clauses), "{clauses} by {proof}");
    }
    assert!(taken > 3000, "{taken}");
}

#[test]
fn a_counter_allows_exactly_the_light_sums() {
    let (mut random, watch) = (Random::new(1), Limits::default().start());
    let mut verdicts = [0, 0];
    for _ in 0..150 {
        let mut cnf = Clauses::with_variables(0);
        let mut groups = vec![Group::new(); random.below(4)];
        for group in &mut groups {
            for _ in 0..random.below(3) {
                let lit = Lit::new(cnf.fresh().variable(), random.chance(0.7));
                group.push((lit, random.below(5) as u64));
            }
        }
        let (inputs, most) = (cnf.variable_count(), random.below(8) as i128 - 1);
        limit(&mut cnf, &groups, most, &watch).unwrap();
        for bits in 0..1 << inputs {
            let is_true = |term: &&(Lit, u64)| holds(bits, term.0);
            if groups.iter().any(|group| group.iter().filter(is_true).count() > 1) {
                continue;
            }
            let sum: u64 = groups.iter().flatten().filter(is_true).map(|term| term.1).sum();
            let is_allowed = (0..1 << (cnf.variable_count() - inputs))
                .any(|own: u32| is_model(&cnf, own << inputs | bits));
            assert_eq!(is_allowed, i128::from(sum) <= most, "{groups:?} {most} {bits:b}");
            verdicts[usize::from(is_allowed)] += 1;
        }
    }
    assert!(verdicts.iter().all(|&count| count > 50), "{verdicts:?}");
}

const VARIABLES: usize = 5;

fn leaves(cube: Cube, random: &mut Random) -> Vec<Cube> {
    let variable = random.below(VARIABLES);
    if cube.iter().any(|lit| lit.variable() == variable) {
        return vec![cube];
    }
    let sides = [false, true].map(|sign| [&cube[..], &[Lit::new(variable, sign)]].concat());
    sides.into_iter().flat_map(|side| leaves(side, random)).collect()
}

fn is_accepted(cubes: &[Cube]) -> bool {
    check_all_cases(cubes.iter().map(Vec::as_slice).collect()).is_ok()
}

#[test]
fn trees_of_cubes_are_accepted_and_nothing_that_misses_an_assignment() {
    let (mut random, mut refused) = (Random::new(1), 0);
    for _ in 0..2000 {
        let mut cubes = leaves(Cube::new(), &mut random);
        assert!(is_accepted(&cubes));
        let (at, other) = (random.below(cubes.len()), random.below(cubes.len()));
        let place = random.below(cubes[at].len());
        match random.below(5) {
            0 => drop(cubes.remove(at)),
            1 => cubes[at] = cubes[other].clone(),
            2 => cubes[at][place] = !cubes[at][place],
            3 => cubes[at][place] = Lit::new(random.below(VARIABLES), random.chance(0.5)),
            _ => cubes[at].push(Lit::new(random.below(VARIABLES), random.chance(0.5))),
        }
        let is_in = |bits| cubes.iter().any(|cube| cube.iter().all(|&lit| holds(bits, lit)));
        assert!(!is_accepted(&cubes) || (0..1 << VARIABLES).all(is_in), "{cubes:?}");
        refused += usize::from(!is_accepted(&cubes));
    }
    assert!(refused > 1500 && !is_accepted(&[]) && is_accepted(&[Cube::new()]));
}
