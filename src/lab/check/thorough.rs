//! Hints and symmetric solutions, held against the reference's list of all solutions.

use std::ops::ControlFlow;

use crate::checker::Verified;
use crate::engine::{Engine, Settings};
use crate::puzzle::{Goal, Placement, Problem, Symmetry};
use crate::run::{Certainty, Hint, Question};
use crate::support::{Error, Limits, Result};

/// A question with this many solutions is not asked.
const MOST_SOLUTIONS: u64 = 500;
/// The reference sifts the symmetric solutions from all legal answers, which must be fewer than this.
const MOST_ANSWERS: u64 = 5_000;

/// All the solutions of a question, by the reference.
pub(super) struct Truth {
    question: Question,
    all: Vec<Verified>,
}

impl Truth {
    /// Without a symmetry and with each, as far as the reference can list the solutions.
    pub(super) fn all(problem: &Problem, limits: &Limits) -> Vec<Self> {
        let reference = Settings::default().with_engine(Engine::Backtrack).unchecked();
        let list = |symmetry: Option<Symmetry>| {
            let (question, mut all) = (Question::default().with_symmetry(symmetry), Vec::new());
            let capped = question.clone().with_limit(MOST_SOLUTIONS);
            let listing = capped.list(problem, &reference, limits, |answer| {
                all.push(answer);
                ControlFlow::Continue(())
            });
            listing.ok()?.is_complete.then_some(Self { question, all })
        };
        let any = Question::default().with_limit(MOST_ANSWERS);
        let any = match problem.goal() {
            Goal::Tile => any,
            goal if goal.minimises() => any.with_at_most(u64::MAX),
            _ => any.with_at_least(0),
        };
        let answers = any.count(problem, &Settings::default().unchecked(), limits);
        let are_few = answers.is_ok_and(|count| count.is_complete);
        let symmetries = Symmetry::ALL.iter().copied().filter(|_| are_few).map(Some);
        [None].into_iter().chain(symmetries).filter_map(list).collect()
    }

    /// What `settings` get wrong. What they cannot answer, or not in time, is not wrong.
    pub(super) fn fault(
        &self,
        problem: &Problem,
        settings: &Settings,
        limits: &Limits,
    ) -> Result<Option<String>> {
        let fault = match self.test(problem, &settings.clone().unchecked(), limits) {
            Err(Error::Rejected(fault) | Error::Refuted(fault) | Error::Outside(fault)) => fault,
            Err(error @ Error::Io { .. }) => return Err(error),
            _ => return Ok(None),
        };
        let among = self.question.symmetry.map(|kind| format!("with {kind} symmetry, "));
        Ok(Some(among.unwrap_or_default() + &fault))
    }

    fn test(&self, problem: &Problem, settings: &Settings, limits: &Limits) -> Result<()> {
        let Self { question, all } = self;
        let wrong = |fault: String| Err(Error::Rejected(fault));
        let hint = question.hint(problem, settings, limits)?;
        if !self.bears_out(problem, &hint) {
            return wrong(format!("the reference refutes its hint `{}`", hint.certainty));
        } else if question.symmetry.is_none() {
            return Ok(());
        }
        let best = question.solve(problem, settings, limits)?;
        let rank = |it: Option<&Verified>| super::rank(problem.goal(), it.map(Verified::value));
        if best.status.is_final() && rank(best.packing.as_ref()) != rank(all.first()) {
            return wrong("its best solution is not as good as the reference's".into());
        }
        let (count, known) = (question.count(problem, settings, limits)?, all.len() as u64);
        if count.is_complete && count.to_u64() != Some(known) {
            return wrong(format!("it counts {count} solutions, and the reference {known}"));
        }
        Ok(())
    }

    fn bears_out(&self, problem: &Problem, hint: &Hint) -> bool {
        let placed = if let Problem::Board(puzzle) = problem { puzzle.placed() } else { &[] };
        let mut all = self.all.iter().map(Verified::placements);
        let holders = |piece: &Placement| match placed.contains(piece) {
            true => 0,
            false => self.all.iter().filter(|it| it.placements().contains(piece)).count(),
        };
        let is_forced = |piece: &Placement| holders(piece) == self.all.len();
        match (hint.certainty, hint.piece()) {
            (_, Some((_, piece))) if holders(piece) == 0 => false,
            (Certainty::Forced, Some((_, piece))) => is_forced(piece),
            (Certainty::Possible, Some(_)) => !all.take(1).flatten().any(is_forced),
            (Certainty::Solved, None) => all.any(|it| it.len() == placed.len()),
            (Certainty::Infeasible, None) => self.all.is_empty(),
            (certainty, _) => !certainty.is_final(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::input;
    use crate::puzzle::Puzzle;

    /// Dominoes tile 2x3 in three ways that share no piece. A mirror keeps each, and a half turn one.
    #[test]
    fn a_list_that_lacks_a_solution_shows_as_a_fault() {
        let pieces = input::pieces(&["I2".into()]).unwrap();
        let puzzle = Puzzle::new(input::board("2x3").unwrap(), pieces).unwrap();
        let (problem, limits) = (puzzle.with_goal(Goal::Tile).into(), Limits::default());
        let fault = |truth: &Truth| truth.fault(&problem, &Settings::default(), &limits).unwrap();
        let mut truths = Truth::all(&problem, &limits);
        let mut sizes = Vec::from_iter(truths.iter().map(|truth| truth.all.len()));
        sizes.sort_unstable();
        assert_eq!(sizes, [0, 1, 3, 3]);
        for truth in truths.iter_mut().filter(|truth| !truth.all.is_empty()) {
            assert_eq!(fault(truth), None);
            truth.all.truncate(truth.all.len() / 3);
            assert!(fault(truth).is_some());
        }
    }
}
