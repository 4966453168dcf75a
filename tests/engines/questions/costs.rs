//! Least costs against a trial of every subset, which knows nothing of worths.

use oorandom::Rand32;
use polycover::{Distinct, Engine, Limits, Matrix, Problem, Question, certificate};

use crate::{count, engine, solve, text};

const ITEMS: [&str; 5] = ["a", "b", "c", "d", "e"];
const OPTIONS: usize = 11;

/// A matrix, and the cost of each of its covers.
fn priced(seed: u64) -> (Problem, Vec<u64>) {
    let random = &mut Rand32::new(seed);
    let dearest = [2, 10, 100_000, 800_000_000][seed as usize % 4];
    let uses = ITEMS.map(|_| 1 + random.rand_range(0..5) / 4);
    let mut matrix = Matrix::new();
    ITEMS.iter().zip(uses).for_each(|(name, uses)| matrix.add_primary(name, uses..=uses).unwrap());
    let options: [(u32, u32); OPTIONS] = std::array::from_fn(|_| {
        let items = random.rand_u32() & random.rand_u32() & 31 | 1 << random.rand_range(0..5);
        (items, random.rand_range(0..dearest))
    });
    for (items, cost) in options {
        let own = (0..5).filter(|at| items >> at & 1 == 1).map(|at| (ITEMS[at], None));
        let option = matrix.add_option(own).unwrap();
        matrix.set_cost(option, cost).unwrap();
    }
    let cost = |subset: u32| {
        let chosen = || (0..OPTIONS).filter(|at| subset >> at & 1 == 1).map(|at| options[at]);
        let is_cover = (0..5).all(|at| uses[at] == chosen().map(|it| it.0 >> at & 1).sum::<u32>());
        is_cover.then(|| chosen().map(|it| u64::from(it.1)).sum())
    };
    (matrix.into(), (0..1 << OPTIONS).filter_map(cost).collect())
}

#[test]
fn every_engine_finds_and_counts_the_cheapest_covers() {
    let (limits, mut solvable) = (&Limits::default(), 0);
    for seed in 0..80 {
        let ((problem, costs), folder) = (priced(seed), tempfile::tempdir().unwrap());
        let (least, shown) = (costs.iter().copied().min(), text(&problem));
        let within = |most: u64| costs.iter().filter(|&&cost| cost <= most).count().to_string();
        for chosen in [Engine::Backtrack, Engine::Auto, Engine::Dlx, Engine::Frontier, Engine::Sat]
        {
            let settings = &engine(chosen);
            let solution = solve(&problem, settings);
            assert_eq!(
                (solution.value(), solution.lower_bound),
                (least, least),
                "{chosen} {shown}"
            );
            let cheapest = count(&problem, Distinct::All, settings);
            assert_eq!(cheapest, within(least.unwrap_or(0)), "{chosen} {shown}");
            let most = costs.first().copied().unwrap_or(5);
            let cheap = Question::default().with_at_most(most).count(&problem, settings, limits);
            assert_eq!(cheap.unwrap().to_string(), within(most), "{chosen} {shown}");
        }
        certificate::certify(&problem, 1, folder.path(), &engine(Engine::Auto), limits).unwrap();
        let audit = certificate::verify(&problem, 1, folder.path(), limits).unwrap();
        assert_eq!((audit.lower_bound, audit.status.is_final()), (least, true), "{shown}");
        solvable += usize::from(costs.len() > 1);
    }
    assert!(solvable > 20, "{solvable}");
}
