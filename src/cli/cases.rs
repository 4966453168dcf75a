//! Works on the cases of a file in parallel, and hands over their results in order.

use polycover::{Limits, Result};

use super::progress::Job;
use super::source::Case;

/// [`polycover::in_order`], with a progress line, and errors that name their case.
pub fn in_order<T: Send>(
    cases: &[Case],
    limits: &Limits,
    work: impl Fn(&Case, &Limits) -> Result<T> + Sync,
    mut receive: impl FnMut(&Case, T) -> Result<()>,
) -> Result<()> {
    let work = |case: &Case, limits: &Limits| {
        let (_job, limits) = Job::for_case(case.number, limits);
        work(case, &limits)
    };
    polycover::in_order(cases, limits, work, |case, result| {
        receive(case, result.map_err(|error| case.blame(error))?)
    })
}
