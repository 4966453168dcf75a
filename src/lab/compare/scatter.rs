//! The scatter plot: a point for each trial that two configurations have both run.
//!
//! An unsolved run has no time, and is drawn on the line of its limit.

use super::chart::{CIRCLE, CROSS, Chart, LEFT, Marker, TRIANGLE, TimeScale};
use super::run::Run;
use super::series::Series;

const KINDS: [(&str, Marker); 3] = [
    ("solved by both", Marker { outline: CIRCLE, stroke: "#0072b2", fill: "none" }),
    (
        "one or both timed out, drawn at the limit",
        Marker { outline: TRIANGLE, stroke: "#8a3d00", fill: "#f0a060" },
    ),
    (
        "one or both failed, drawn at the limit",
        Marker { outline: CROSS, stroke: "#000", fill: "none" },
    ),
];

pub(super) fn plot(across: &Series, up: &Series) -> String {
    let pairs = across.runs.iter().filter_map(|(trial, &run)| Some([run, *up.runs.get(trial)?]));
    let pairs: Vec<[&Run; 2]> = pairs.collect();
    let times = pairs.iter().flatten().filter_map(|run| run.solved_in());
    let scale = TimeScale::new(times, across.time_limit.max(up.time_limit));
    let ticks = scale.ticks();
    let [across_title, up_title] =
        [across, up].map(|series| format!("{}: {} (s)", series.title(), series.clock()));
    let mut chart = Chart::new([400.0, 400.0], (&across_title, &ticks), (&up_title, &ticks));

    let [right, top] = [across, up].map(|series| scale.at(series.time_limit));
    let diagonal = right.min(top);
    chart.line(&[chart.point(0.0, 0.0), chart.point(diagonal, diagonal)], "stroke=\"#555\"");
    chart.limit(chart.point(right, 0.0), chart.point(right, top));
    chart.limit(chart.point(0.0, top), chart.point(right, top));

    let mut counts = [0; KINDS.len()];
    let mut wins = [0, 0];
    for pair in &pairs {
        let times = pair.map(Run::solved_in);
        let failed = pair.iter().any(|run| run.has_failed());
        let kind = if failed { 2 } else { usize::from(times.contains(&None)) };
        counts[kind] += 1;
        let [x, y] = times.map(|time| time.unwrap_or(f64::INFINITY));
        wins[0] += usize::from(x < y);
        wins[1] += usize::from(y < x);
        let point = chart.point(scale.at(x).min(right), scale.at(y).min(top));
        chart.marker(point, KINDS[kind].1, &pair[0].instance);
    }

    let mut y = chart.point(0.0, 0.0)[1] + 68.0;
    for ((meaning, marker), count) in KINDS.into_iter().zip(counts).filter(|&(_, count)| count > 0)
    {
        chart.marker([LEFT + 5.0, y - 4.5], marker, meaning);
        chart.text([LEFT + 18.0, y], "start", &format!("{meaning}: {count}"));
        y += 18.0;
    }
    for (side, series, count) in [("above", across, wins[0]), ("below", up, wins[1])] {
        chart.text(
            [LEFT, y],
            "start",
            &format!("{side} the diagonal, {} is faster: {count}", series.title()),
        );
        y += 18.0;
    }
    chart.finish()
}
