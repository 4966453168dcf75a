//! A new at-most-one encoding: tested by its truth tables, then raced against the built-in ones.

use std::time::Duration;

use polycover::check::Contender;
use polycover::compare::Race;
use polycover::generate::{Recipe, generate};
use polycover::sat::{AtMostOneEncoding, Cnf, Lit, truth_tables};
use polycover::{AtMostOne, Cancel, Engine, Result, Settings, Watch};

/// Pairwise clauses for three literals and a helper, which stands for those three in the rest.
struct Chain;

impl AtMostOneEncoding for Chain {
    fn name(&self) -> &str {
        "chain"
    }

    fn encode(&self, lits: &[Lit], cnf: &mut Cnf, _: &Watch) -> Result<()> {
        let mut rest = lits.to_vec();
        while rest.len() > 4 {
            let (mut group, helper) = (rest.split_off(rest.len() - 3), cnf.fresh());
            group.push(!helper);
            pairwise(&group, cnf);
            rest.push(helper);
        }
        pairwise(&rest, cnf);
        Ok(())
    }

    fn clauses(&self, count: usize) -> u64 {
        3 * count as u64
    }
}

fn pairwise(lits: &[Lit], cnf: &mut Cnf) {
    for (index, &a) in lits.iter().enumerate() {
        lits[..index].iter().for_each(|&b| cnf.add([!a, !b]));
    }
}

fn main() -> Result<()> {
    truth_tables::check_at_most_one(&Chain)?;

    let sat = Settings::default().with_engine(Engine::Sat);
    let mut contenders = vec![Contender::new("chain", sat.clone().with_at_most_one(Chain))];
    for own in [AtMostOne::Pairwise, AtMostOne::Ladder, AtMostOne::Product] {
        contenders.push(Contender::new(own.name(), sat.clone().with_at_most_one(own)));
    }

    let mut recipe = Recipe::default();
    (recipe.rows, recipe.columns) = (8, 8);
    let boards = generate(&recipe, 1, 12)?.into_iter().zip(1..);
    let instances = boards.map(|(board, number)| (format!("board {number}"), board)).collect();
    let race = Race::new(instances, contenders).time_limit(Duration::from_secs(5));
    let report = race.run(&Cancel::new())?;

    assert!(report.contradictions().is_empty(), "{:?}", report.contradictions());
    print!("{}", report.summary().terminal());
    Ok(())
}
