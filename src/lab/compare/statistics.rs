//! Tests and intervals for paired differences. Each takes the defaults of its twin in SciPy.

use std::f64::consts::SQRT_2;

use itertools::Itertools;

use crate::support::Random;

const RESAMPLES: usize = 9999;
/// Up to so many differences the test is exact: if they all differ and none is zero, and otherwise.
const EXACT_IF_DISTINCT: usize = 50;
const ALWAYS_EXACT: usize = 13;

pub(super) fn mean(values: &[f64]) -> Option<f64> {
    (!values.is_empty()).then(|| values.iter().sum::<f64>() / values.len() as f64)
}

pub(super) fn median(mut values: Vec<f64>) -> Option<f64> {
    values.sort_by(f64::total_cmp);
    Some(values.get(values.len() / 2)?.midpoint(values[(values.len() - 1) / 2]))
}

/// The 95% percentile bootstrap of the mean, the same on every run. One value has none.
pub(super) fn interval(values: &[f64]) -> Option<(f64, f64)> {
    values.get(1)?;
    let mut random = Random::new(1);
    let resample =
        |_| values.iter().map(|_| random.pick(values)).sum::<f64>() / values.len() as f64;
    let means = (0..RESAMPLES).map(resample).sorted_by(f64::total_cmp).collect_vec();
    Some((means[RESAMPLES / 40], means[RESAMPLES - 1 - RESAMPLES / 40]))
}

/// The two-sided p of Wilcoxon's signed-rank test. Zeros are dropped, and ties share their ranks.
pub(super) fn signed_rank(differences: &[f64]) -> f64 {
    let mut signed = Vec::from_iter(differences.iter().copied().filter(|&it| it != 0.0));
    signed.sort_by(|a, b| a.abs().total_cmp(&b.abs()));
    // Ranks are doubled, to stay whole.
    let (mut ranks, mut positive, mut distinct) = (Vec::new(), 0, 0);
    for tie in signed.chunk_by(|a, b| a.abs() == b.abs()) {
        let rank = 2 * ranks.len() + tie.len() + 1;
        ranks.extend(tie.iter().map(|_| rank));
        positive += rank * tie.iter().filter(|&&it| it > 0.0).count();
        distinct += 1;
    }
    let (count, total) = (differences.len(), ranks.iter().sum::<usize>());
    let lesser = positive.min(total - positive);
    if count > ALWAYS_EXACT && distinct > 0 && (count > EXACT_IF_DISTINCT || distinct < count) {
        let variance = ranks.iter().map(|&rank| (rank as f64 / 2.0).powi(2)).sum::<f64>();
        return libm::erfc((total as f64 / 2.0 - lesser as f64) / variance.sqrt() / SQRT_2);
    }
    // How many choices of signs give each sum.
    let mut ways = vec![0_u64; lesser + 1];
    ways[0] = 1;
    for &rank in &ranks {
        (rank..=lesser).rev().for_each(|sum| ways[sum] += ways[sum - rank]);
    }
    (2.0 * ways.iter().sum::<u64>() as f64 / (1_u64 << ranks.len()) as f64).min(1.0)
}

/// Holm's correction of p-values for their number.
pub(super) fn holm(ps: &[f64]) -> Vec<f64> {
    let order = (0..ps.len()).sorted_by(|&a, &b| ps[a].total_cmp(&ps[b]));
    let (mut corrected, mut highest) = (ps.to_vec(), 0_f64);
    for (smaller, at) in order.enumerate() {
        highest = highest.max(ps[at] * (ps.len() - smaller) as f64);
        corrected[at] = highest.min(1.0);
    }
    corrected
}
