//! A user's solver and encodings: they are used, and a wrong one is caught.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use polycover::check::{Answer, Contender, Question, Verdict, verdict};
use polycover::sat::{
    AtMostOneEncoding, Circuit, Cnf, CounterEncoding, Lit, Solver, Sum, Varisat, truth_tables,
};
use polycover::{Distinct, Engine, Goal, Limits, Moves, Proof, Result, Settings, Watch};

use crate::{count, engine, puzzle, solve};

/// Pairwise, but for the pairs that lie further apart than `reach`.
#[derive(Clone)]
struct Pairs {
    reach: usize,
    calls: Arc<AtomicUsize>,
}

impl AtMostOneEncoding for Pairs {
    fn name(&self) -> &str {
        "pairs"
    }

    fn encode(&self, lits: &[Lit], cnf: &mut Cnf, _: &Watch) -> Result<()> {
        self.calls.fetch_add(1, Ordering::Relaxed);
        for (index, &a) in lits.iter().enumerate() {
            lits[index.saturating_sub(self.reach)..index].iter().for_each(|&b| cnf.add([!a, !b]));
        }
        Ok(())
    }
}

/// A literal for each term and each sum so far. It allows `slack` too much.
#[derive(Clone)]
struct Table {
    slack: u64,
    terms: Vec<(Lit, u64)>,
    calls: Arc<AtomicUsize>,
}

impl CounterEncoding for Table {
    fn name(&self) -> &str {
        "table"
    }

    fn circuit(&self, sum: &Sum) -> Box<dyn Circuit> {
        self.calls.fetch_add(1, Ordering::Relaxed);
        Box::new(Self { terms: sum.terms().collect(), ..self.clone() })
    }
}

impl Circuit for Table {
    fn at_most(&mut self, bound: u64, cnf: &mut Cnf, _: &Watch) -> Result<Option<Lit>> {
        let row = |cnf: &mut Cnf| (0..=bound + self.slack).map(|_| cnf.fresh()).collect::<Vec<_>>();
        let mut reached = row(cnf);
        let guard = reached[0];
        for &(lit, weight) in &self.terms {
            let next = row(cnf);
            for (sum, &here) in reached.iter().enumerate() {
                cnf.add([!here, next[sum]]);
                cnf.add([!here, !lit].into_iter().chain(next.get(sum + weight as usize).copied()));
            }
            reached = next;
        }
        Ok(Some(guard))
    }
}

/// varisat, with every value of its models flipped if it `lies`.
struct Wrapped {
    solver: Varisat<'static>,
    lies: bool,
}

impl Solver for Wrapped {
    fn add_clause(&mut self, clause: &[Lit]) -> Result<()> {
        self.solver.add_clause(clause)
    }

    fn solve(&mut self, assumptions: &[Lit]) -> Result<Option<Vec<Lit>>> {
        let told = |lit: Lit| if self.lies { !lit } else { lit };
        Ok(self.solver.solve(assumptions)?.map(|model| model.into_iter().map(told).collect()))
    }
}

fn with_solver(settings: Settings, lies: bool) -> Settings {
    settings.with_solver("wrapped", move |watch| Ok(Wrapped { solver: Varisat::new(watch), lies }))
}

/// OEIS A256535 and A004003.
#[test]
fn plug_ins_solve_and_count() {
    let pairs = Pairs { reach: usize::MAX, calls: Arc::default() };
    let table = Table { slack: 0, terms: Vec::new(), calls: Arc::default() };
    truth_tables::check_at_most_one(&pairs).unwrap();
    truth_tables::check_counter(table.clone()).unwrap();
    let before = [&pairs.calls, &table.calls].map(|calls| calls.load(Ordering::Relaxed));

    let settings = with_solver(Settings::plain(), false)
        .with_at_most_one(pairs.clone())
        .with_counter(table.clone());
    let solution = solve(&puzzle("5x5", "T4", Moves::Rotate, Goal::Pack), &settings);
    assert_eq!((solution.value(), solution.proof), (Some(5), Proof::Solver));
    assert_eq!(
        count(&puzzle("4x4", "I2", Moves::Rotate, Goal::Tile), Distinct::All, &settings),
        "36"
    );
    assert!(
        pairs.calls.load(Ordering::Relaxed) > before[0]
            && table.calls.load(Ordering::Relaxed) > before[1]
    );
    assert_eq!(Settings::default().with_counter(table).engine, Engine::Sat);
}

#[test]
fn the_truth_tables_name_a_wrong_row() {
    let far = truth_tables::check_at_most_one(&Pairs { reach: 20, calls: Arc::default() });
    assert_eq!(
        far.unwrap_err().to_string(),
        "pairs, at most one of 33: it allows that just the inputs [0, 21] are true"
    );
    let loose =
        truth_tables::check_counter(Table { slack: 1, terms: Vec::new(), calls: Arc::default() });
    assert!(loose.unwrap_err().to_string().contains("it allows"));
}

#[test]
fn a_check_catches_wrong_plug_ins() {
    let problem = puzzle("5x5", "T4", Moves::Rotate, Goal::Pack);
    let answer = |settings| {
        Contender::new("", settings).answer(&problem, Question::Best, &Limits::default()).unwrap()
    };
    for wrong in [
        with_solver(Settings::plain(), true),
        Settings::plain().with_at_most_one(Pairs { reach: 1, calls: Arc::default() }),
        Settings::plain().with_counter(Table {
            slack: 1,
            terms: Vec::new(),
            calls: Arc::default(),
        }),
    ] {
        let entries = [answer(wrong), answer(engine(Engine::Backtrack))];
        assert!(matches!(entries[0].answer, Answer::Wrong(_)), "{:?}", entries[0]);
        assert_eq!(verdict(&problem, Question::Best, &entries), Verdict::Disagree);
    }
}
