//! serde for results, under the names that the command line's JSON has. Fields are only ever added.
//!
//! Results are written and never read: only the verifier may make a [`Verified`].

use std::time::Duration;

use serde::ser::{Serialize, SerializeMap, Serializer};

use super::{Count, Forecast, Listing, Solution};
use crate::checker::Verified;
use crate::checker::certificates::audit::Audit;
use crate::engine::Stats;
use crate::puzzle::Cells;

const SCHEMA: u32 = 1;

/// Implements `Serialize` as a map. A key in brackets is left out where its value is `None`.
macro_rules! record {
    ($(#[$meta:meta])* $type:ty, |$it:ident| {
        $($key:ident: $value:expr,)+ $([$rare:ident]: $option:expr,)*
    }) => {
        $(#[$meta])*
        impl Serialize for $type {
            fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
                let $it = self;
                let length = [$(stringify!($key)),+].len() $(+ usize::from($option.is_some()))*;
                let mut map = out.serialize_map(Some(length))?;
                $(map.serialize_entry(stringify!($key), &$value)?;)+
                $(if let Some(value) = &$option {
                    map.serialize_entry(stringify!($rare), value)?;
                })*
                map.end()
            }
        }
    };
}

record!(
    /// A stored answer comes back as placements, which have to pass the verifier again.
    ///
    /// ```
    /// use polycover::{Limits, Placement, Puzzle, Settings, input, solve, verify_answer};
    ///
    /// let problem = Puzzle::new(input::board("2x3")?, input::pieces(&["L3".into()])?)?.into();
    /// let solution = solve(&problem, &Settings::default(), &Limits::default())?;
    /// let text = serde_json::to_string(&solution)?;
    ///
    /// #[derive(serde::Deserialize)]
    /// struct Stored {
    ///     pieces: Vec<Placement>,
    /// }
    /// let stored: Stored = serde_json::from_str(&text)?;
    /// assert_eq!(Some(verify_answer(&problem, stored.pieces)?), solution.packing);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    Verified,
    |answer| { value: answer.value(), pieces: Pieces(Some(answer)), }
);

record!(Solution, |solution| {
    schema: SCHEMA,
    status: solution.status,
    value: solution.value(),
    upper_bound: solution.upper_bound,
    pieces: Pieces(solution.packing.as_ref()),
    engine: solution.engine,
    proof: solution.proof,
    cross_check: solution.cross_check,
    bound_confirmed: solution.bound_confirmed,
    lacked_memory: solution.lacked_memory,
    stats: solution.stats,
    [lower_bound]: solution.lower_bound,
    [symmetric]: solution.symmetry,
    [reason]: solution.reason,
    [reference_packing]: solution.reference_packing,
});

record!(Stats, |stats| {
    seconds: seconds(stats.time),
    sat_calls: stats.sat_calls,
    variables: stats.variables,
    clauses: stats.clauses,
    encode_seconds: seconds(stats.encode_time),
    solve_seconds: seconds(stats.solve_time),
    conflicts: stats.conflicts,
    decisions: stats.decisions,
    propagations: stats.propagations,
    incremental: stats.incremental,
});

record!(
    /// The count is a string of digits, since JSON readers round large numbers.
    Count,
    |count| {
        schema: SCHEMA,
        count: count.to_string(),
        complete: count.is_complete,
        value: count.value,
        engine: count.engine,
        lacked_memory: count.lacked_memory,
        cross_check: count.cross_check,
        seconds: seconds(count.time),
        [reason]: count.reason,
        [proof]: count.rests_on_solver.then_some(crate::Proof::Solver),
        [reached_limit]: count.reached_limit.then_some(true),
    }
);

record!(Forecast, |forecast| {
    schema: SCHEMA,
    estimated_count: forecast.solutions,
    estimated_count_error: forecast.solutions_error,
    estimated_seconds: forecast.seconds,
    estimated_seconds_error: forecast.seconds_error,
    samples: forecast.samples,
    value: forecast.value,
    seconds: seconds(forecast.time),
});

record!(Listing, |listing| {
    schema: SCHEMA,
    shown: listing.shown,
    stopped: listing.was_stopped,
    [reason]: listing.reason,
    [proof]: listing.rests_on_solver.then_some(crate::Proof::Solver),
});

record!(Audit, |audit| {
    schema: SCHEMA,
    status: audit.status,
    value: audit.value,
    upper_bound: audit.upper_bound,
    checked: audit.checked,
    trusted: audit.trusted,
    [lower_bound]: audit.lower_bound,
});

/// Written a piece at a time: a list of all of them would be many times the size of its text.
struct Pieces<'a>(Option<&'a Verified>);

#[derive(serde::Serialize)]
struct Piece<'a> {
    name: &'a str,
    piece: usize,
    cells: Cells,
}

impl Serialize for Pieces<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let Some(answer) = self.0 else { return out.collect_seq(None::<Piece>) };
        let layered = answer.placements().iter().flat_map(|it| &it.cells).any(|it| it.layer != 0);
        out.collect_seq(answer.named().map(|(name, placement)| Piece {
            name,
            piece: placement.piece,
            cells: Cells::new(&placement.cells, layered),
        }))
    }
}

fn seconds(time: Duration) -> f64 {
    time.as_micros() as f64 / 1e6
}
