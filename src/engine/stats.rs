//! The figures of a run.

use std::ops::AddAssign;
use std::time::Duration;

/// The work that a run took.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stats {
    /// The whole run, without the cross-check.
    pub time: Duration,
    /// Building formulas.
    pub encode_time: Duration,
    /// Inside the SAT solver.
    pub solve_time: Duration,
    /// Calls of the SAT solver.
    pub sat_calls: u64,
    /// The variables of the largest formula of each region, added up.
    pub variables: u64,
    /// Its clauses, likewise.
    pub clauses: u64,
}

impl AddAssign for Stats {
    fn add_assign(&mut self, other: Self) {
        self.time += other.time;
        self.encode_time += other.encode_time;
        self.solve_time += other.solve_time;
        self.sat_calls += other.sat_calls;
        self.variables += other.variables;
        self.clauses += other.clauses;
    }
}
