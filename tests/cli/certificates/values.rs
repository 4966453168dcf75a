//! Certificates of matrices with values, against brute force.

use polycover::{Engine, Limits, Matrix, Placement, Problem, Settings, certificate};

use crate::{Desk, records};

/// A matrix with colours, multiplicities and values, and its best value over all sets of options.
fn valued_matrix(seed: u64) -> (Problem, Option<u64>) {
    let mut random = oorandom::Rand32::new(seed);
    let mut below = |bound: usize| random.rand_range(0..bound as u32) as usize;
    let (mut matrix, names) = (Matrix::new(), ["a", "b", "c", "d", "e"]);
    matrix.add_secondary("x").unwrap();
    for name in names {
        let uses = [0..=1, 0..=1, 0..=1, 0..=1, 1..=1, 0..=2, 2..=3][below(7)].clone();
        matrix.add_primary(name, uses).unwrap();
    }
    let values: Vec<u32> = (0..8).map(|_| [0, 1, 2, 3, 5, 1000][below(6)]).collect();
    for &value in &values {
        let first = below(5);
        let mut uses = vec![(names[first], None), (names[(first + 1 + below(4)) % 5], None)];
        uses.extend([None, Some("red"), Some("blue")].get(below(6)).map(|&colour| ("x", colour)));
        let option = matrix.add_option(uses).unwrap();
        matrix.set_value(option, value).unwrap();
    }
    let problem = Problem::from(matrix);
    let worth = |set: u32| {
        let chosen = || (0..values.len()).filter(|option| set >> option & 1 == 1);
        let answer = chosen().map(|option| Placement::new(option, vec![])).collect();
        let value = polycover::verify_answer(&problem, answer).ok()?.value();
        assert_eq!(value, chosen().map(|option| u64::from(values[option])).sum::<u64>());
        Some(value)
    };
    let best = (0..1 << values.len()).filter_map(worth).max();
    (problem, best)
}

/// Certifies that matrix as case 1 on a new desk, and checks the certificate.
fn certify_valued(seed: u64, engine: Engine) -> Desk {
    let (desk, (problem, best)) = (Desk::new(), valued_matrix(seed));
    let (folder, mut settings, limits) = (desk.path(""), Settings::default(), Limits::default());
    settings.engine = engine;
    certificate::certify(&problem, 1, &folder, &settings, &limits).unwrap();
    let audit = certificate::verify(&problem, 1, &folder, &limits).unwrap();
    assert!(audit.status.is_final(), "seed {seed}");
    assert_eq!((audit.value, audit.upper_bound), (best, best), "seed {seed}");
    desk
}

#[test]
fn a_matrix_with_values_is_certified() {
    let is_refuted = |&seed: &u64| {
        let desk = certify_valued(seed, [Engine::Backtrack, Engine::Auto][seed as usize % 2]);
        desk.read("case-1/manifest.json").contains("refutation")
    };
    assert!((1..40).contains(&(0..40).filter(is_refuted).count()));
}

#[test]
fn the_values_are_part_of_the_problem() {
    let desk = certify_valued(0, Engine::Backtrack);
    let stated = &records(&desk.read("case-1/manifest.json"))[0]["problem"];
    let head = "| exact cover, polycover format 2\n| item order: x a b c d e\n";
    assert!(stated.as_str().unwrap().starts_with(head));
    let Problem::Matrix(mut matrix) = valued_matrix(0).0 else { unreachable!() };
    matrix.set_value(7, 77).unwrap();
    let refusal = certificate::verify(&matrix.into(), 1, &desk.path(""), &Limits::default());
    assert!(refusal.unwrap_err().to_string().contains("for another problem"));
}

#[test]
#[ignore = "needs veripb"]
fn veripb_accepts_the_bound_of_a_matrix_with_values() {
    let desks = (0..40).map(|seed| certify_valued(seed, Engine::Backtrack));
    let weighed = Vec::from_iter(desks.filter(|desk| desk.path("case-1/bound.pbp").exists()));
    assert!(weighed.len() > 10);
    for desk in weighed {
        desk.tool("veripb case-1/problem.opb case-1/bound.pbp").ends_with(0).says("VERIFIED");
    }
}
