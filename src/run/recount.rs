//! The reference's own count of a small problem.

use num_bigint::BigUint;

use super::CrossCheck;
use super::query::Query;
use crate::puzzle::{Goal, Moves, Problem};
use crate::reference;

/// A millisecond or two.
const STEPS: u64 = 20_000;
/// A step tries every form of every piece, so past this many there are fewer steps.
const FORMS_PER_STEP: u64 = 4;
/// Building a solution costs many steps.
const MAX_SOLUTIONS: u64 = 1000;
/// The reference takes longer than that to set up a larger problem.
const MAX_BYTES: usize = 100_000;

/// Whether it might contradict a count of so many `solutions`.
pub(super) fn looks_at(query: Query, solutions: &BigUint) -> bool {
    query.settings.cross_check
        && !query.is_for_reference()
        && *solutions <= MAX_SOLUTIONS.into()
        && reference::bytes(query.problem) <= MAX_BYTES
}

/// What it makes of there being so many `solutions`, with this `value` and none with more.
pub(super) fn cross_check(query: Query, solutions: &BigUint, value: Option<u64>) -> CrossCheck {
    let Some(ours) = u64::try_from(solutions).ok().filter(|_| looks_at(query, solutions)) else {
        return CrossCheck::Skipped;
    };
    let optimum = value
        .filter(|_| query.problem.goal() != Goal::Tile)
        .and_then(|it| query.problem.worth_for(it));
    let floor = query.floor().map_or(optimum.unwrap_or(0), |floor| floor as u64);
    let steps = if query.is_sifted() { STEPS / 10 } else { STEPS };
    let steps = steps.min(STEPS * FORMS_PER_STEP / most_forms(query.problem));
    let Ok(mut search) = query.by_reference(Some(steps)) else { return CrossCheck::Skipped };
    for theirs in 0..=ours {
        match search(floor) {
            Ok(Some((_, worth))) if optimum.is_none_or(|optimum| worth <= optimum) => {}
            Ok(None) if theirs == ours => return CrossCheck::Agreed,
            Ok(_) => break,
            Err(_) => return CrossCheck::Skipped,
        }
    }
    CrossCheck::Disagreed
}

fn most_forms(problem: &Problem) -> u64 {
    let Problem::Board(puzzle) = problem else { return 1 };
    let turns = if puzzle.board().is_solid() { 24 } else { puzzle.grid().lattice().spins as u64 };
    let forms = |piece| match puzzle.moves_of(piece) {
        Moves::Fixed => 1,
        Moves::Rotate => turns,
        Moves::Flip => 2 * turns,
    };
    puzzle.pieces().iter().map(forms).sum()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::Settings;
    use crate::input;
    use crate::puzzle::Puzzle;
    use crate::support::Limits;

    #[test]
    fn a_wrong_count_or_value_is_contradicted() {
        let pieces = input::pieces(&["##".into()]).unwrap();
        let problem = Puzzle::new(input::board("1x5").unwrap(), pieces).unwrap().into();
        let (settings, watch) = (Settings::default(), Limits::default().start());
        let check = |count: u8, value| {
            cross_check(Query::new(&problem, &settings, &watch), &count.into(), Some(value))
        };
        assert_eq!(check(3, 2), CrossCheck::Agreed);
        assert_eq!([check(2, 2), check(4, 2), check(7, 1)], [CrossCheck::Disagreed; 3]);
    }
}
