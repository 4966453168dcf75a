//! Counts only until enough solutions are known.
//!
//! Listing finds a few solutions where no count could end, and counting is much faster where there
//! are many or none. So they take turns that grow.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use super::count::{Count, answer, check_countable, has_one_value};
use super::list::each;
use super::query::Query;
use super::{Distinct, Selection};
use crate::engine::Settings;
use crate::puzzle::Problem;
use crate::support::{Error, Limits, Result};

const FIRST_TURN: Duration = Duration::from_millis(40);
const GROWTH: u32 = 4;
/// A turn at counting is this many times as long as the one at listing before it.
const COUNTING_SHARE: u32 = 3;

/// [`count`](crate::count), which ends once `limit` solutions are known.
///
/// The result is then `limit` and [has reached it](Count::reached_limit). A limit of 2 asks whether
/// a solution is unique.
///
/// ```
/// use polycover::{Distinct, Goal, Limits, Puzzle, Settings, input};
///
/// let dominoes = Puzzle::new(input::board("8x8")?, input::pieces(&["##".into()])?)?;
/// let problem = dominoes.with_goal(Goal::Tile).into();
/// let (settings, limits) = (Settings::default(), Limits::default());
/// assert!(polycover::count_up_to(&problem, Distinct::All, 2, &settings, &limits)?.reached_limit);
/// # Ok::<(), polycover::Error>(())
/// ```
pub fn count_up_to(
    problem: &Problem,
    selection: impl Into<Selection>,
    limit: u64,
    settings: &Settings,
    limits: &Limits,
) -> Result<Count> {
    let (started, watch) = (Instant::now(), &limits.start());
    let query = selection.into().query(problem, settings, watch)?;
    check_countable(query)?;
    let (mut best, mut turn, mut lists) = (Count::unknown(settings), FIRST_TURN, true);
    let is_over =
        |best: &Count| best.is_complete || best.solutions >= limit.into() || watch.stopped();
    let keep = |best: &mut Count, count: Count| {
        if count.is_complete || count.solutions >= best.solutions {
            *best = count;
        }
    };
    while !is_over(&best) {
        let within = |time: Duration| limits.within(time, watch).start();
        if lists {
            match list(Query { watch: &within(turn), ..query }, limit) {
                Ok((count, has_ended)) => {
                    keep(&mut best, count);
                    lists = !has_ended;
                }
                Err(Error::Unsupported(_) | Error::TooLarge(_)) => lists = false,
                Err(error) => return Err(error),
            }
        }
        if !is_over(&best) {
            let watch = &within(turn.saturating_mul(COUNTING_SHARE));
            let count = answer(Query { watch, ..query })?;
            let lacked_memory = count.lacked_memory && watch.time_left() != Some(Duration::ZERO);
            keep(&mut best, count);
            if lacked_memory {
                best.lacked_memory = true;
                break;
            }
        }
        turn = turn.saturating_mul(GROWTH);
    }
    if best.solutions >= limit.into() {
        (best.solutions, best.is_complete) = (limit.into(), false);
        (best.reached_limit, best.lacked_memory) = (true, false);
    }
    Ok(Count { time: started.elapsed(), ..best })
}

/// What listing shows towards `limit`, and whether it came to its end.
fn list(query: Query, limit: u64) -> Result<(Count, bool)> {
    let distinct = query.selection.distinct;
    // The first solutions need not lead their classes, but no class is larger than the group.
    let largest_class = match query.problem {
        Problem::Board(puzzle) if distinct != Distinct::All => {
            puzzle.shifts() as u64 * if puzzle.board().is_solid() { 48 } else { 16 }
        }
        _ => 1,
    };
    let (mut count, mut seen) = (Count::by_listing(query.settings), 0_u64);
    let selection = Selection { distinct: Distinct::All, ..query.selection };
    let listing = each(Query { selection, ..query }, |answer| {
        count.value = Some(answer.value()).filter(|_| has_one_value(query));
        seen += 1;
        let is_enough = seen.div_ceil(largest_class) >= limit;
        if is_enough { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    })?;
    count.solutions = seen.div_ceil(largest_class).into();
    let has_ended = !listing.was_stopped && seen.div_ceil(largest_class) < limit;
    if has_ended && (distinct == Distinct::All || seen <= 1) {
        (count.is_complete, count.reason) = (true, listing.reason);
        count.cross_check = super::recount::cross_check(query, &seen.into(), count.value);
    }
    Ok((count, has_ended))
}
