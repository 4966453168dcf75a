//! Whether one configuration is really faster than another.
//!
//! The unit is the instance: its repeats are not independent, so they count as one.

use std::cmp::Ordering::{Equal, Greater, Less};

use itertools::{Itertools, izip};
use serde_json::json;

use super::series::{Contest, Series, Trial};
use super::{Sheet, statistics};

const COLUMNS: &str = "a b wins losses ratio ratio_low ratio_high p p_holm ties";
/// A clock may show 0, which has no logarithm.
const LEAST_SECONDS: f64 = 1e-6;
/// Logarithms are rounded to one part in this, so that equal ratios tie.
const RESOLUTION: f64 = 1e12;

/// A row for each two series of a contest. `a` is the one that ranks higher.
pub(super) fn pairs(contests: &[Contest]) -> Sheet {
    let pairs = contests.iter().flat_map(|contest| contest.series.iter().tuple_combinations());
    let logs = pairs.clone().map(log_ratios).collect_vec();
    let ps = logs.iter().map(|logs| statistics::signed_rank(logs)).collect_vec();
    let rows = izip!(pairs, &logs, &ps, statistics::holm(&ps)).map(|((a, b), logs, p, holm)| {
        let count = |side| logs.iter().filter(|log| log.partial_cmp(&&0.0) == Some(side)).count();
        let [wins, losses, ties] = [Greater, Less, Equal].map(|side| json!(count(side)));
        let (low, high) = statistics::interval(logs).unzip();
        let [ratio, low, high] =
            [statistics::mean(logs), low, high].map(|it| json!(it.map(f64::exp)));
        let [a, b] = [a, b].map(|series| json!(series.title()));
        vec![a, b, wins, losses, ratio, low, high, json!(p), json!(holm), ties]
    });
    Sheet { columns: COLUMNS.split(' ').collect(), rows: rows.collect(), keys: 2 }
}

/// For each instance that both have run, the mean logarithm of b's time over a's.
fn log_ratios((a, b): (&Series, &Series)) -> Vec<f64> {
    let log = |it: &&Trial| (b.cost(it).max(LEAST_SECONDS) / a.cost(it).max(LEAST_SECONDS)).ln();
    let shared = a.runs.keys().filter(|trial| b.runs.contains_key(*trial)).collect_vec();
    let instances = shared.chunk_by(|one, next| one.0 == next.0);
    let means = instances.filter_map(|all| statistics::mean(&all.iter().map(log).collect_vec()));
    means.map(|log| (log * RESOLUTION).round() / RESOLUTION).collect()
}
