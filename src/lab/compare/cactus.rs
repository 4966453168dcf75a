//! The cactus plot: each configuration's solved runs, from the fastest to the slowest.
//!
//! Curves differ in marker and dashes as well as in colour, so the plot survives greyscale.

use super::chart::{
    CIRCLE, Chart, DIAMOND, HOURGLASS, Marker, NABLA, SQUARE, TOP, TRIANGLE, Tick, TimeScale,
};
use super::series::Contest;

const COLOURS: [&str; 7] =
    ["#0072b2", "#d55e00", "#009e73", "#000", "#b8508f", "#b07d00", "#5d3fb5"];
const OUTLINES: [&str; 6] = [CIRCLE, SQUARE, TRIANGLE, DIAMOND, NABLA, HOURGLASS];
const DASHES: [&str; 5] = ["none", "7 3", "2 2", "8 3 2 3", "4 4"];
const MARKERS_PER_CURVE: usize = 10;

struct Curve {
    label: String,
    times: Vec<f64>,
    style: String,
    marker: Option<Marker>,
}

pub(super) fn plot(contests: &[Contest]) -> String {
    let curves = curves(contests);
    let limit = contests.iter().map(|contest| contest.time_limit).reduce(f64::max).unwrap_or(1.0);
    let scale = TimeScale::new(curves.iter().flat_map(|curve| curve.times.first().copied()), limit);
    let most = contests.iter().map(|contest| contest.common.len()).max().unwrap_or(0);
    let across = |count: usize| count as f64 / (most.max(1) as f64 * 1.03);
    let ticks: Vec<Tick> = (0..=most)
        .step_by(round_step(most))
        .map(|count| (across(count), Some(count.to_string())))
        .collect();
    let repeated =
        contests.iter().flat_map(|contest| &contest.common).any(|&(_, repeat)| repeat > 1);
    let title = format!("{} solved, of {most}", if repeated { "runs" } else { "instances" });
    let mut series = contests.iter().flat_map(|contest| &contest.series);
    let clock = if series.any(|one| one.clock() == "time") { "time" } else { "CPU time" };
    let mut chart = Chart::new(
        [520.0, 380.0],
        (&title, &ticks),
        (&format!("{clock} for each (s)"), &scale.ticks()),
    );

    for Contest { time_limit, .. } in contests {
        let [left, right] = [0.0, 1.0].map(|side| chart.point(side, scale.at(*time_limit)));
        chart.limit(left, right);
        chart.text([left[0] + 6.0, left[1] + 15.0], "start", &format!("limit {time_limit} s"));
    }
    let spacing = most.div_ceil(MARKERS_PER_CURVE).max(1);
    let legend = chart.point(1.0, 1.0)[0] + 16.0;
    for (index, Curve { label, times, style, marker }) in curves.iter().enumerate() {
        let points =
            (1..).zip(times).map(|(count, &time)| chart.point(across(count), scale.at(time)));
        let points: Vec<_> = points.collect();
        let y = TOP + 10.0 + 20.0 * index as f64;
        chart.line(&points, style);
        chart.line(&[[legend, y], [legend + 44.0, y]], style);
        chart.text([legend + 52.0, y + 4.5], "start", &format!("{label}: {}", times.len()));
        if let Some(marker) = *marker {
            // Staggered, so that curves which coincide do not hide each other's markers.
            let spaced = points.iter().skip(index * spacing / curves.len()).step_by(spacing);
            for &point in spaced.chain(points.last()).chain([&[legend + 22.0, y]]) {
                chart.marker(point, marker, label);
            }
        }
    }
    chart.finish()
}

fn curves(contests: &[Contest]) -> Vec<Curve> {
    let mut curves = Vec::new();
    let mut index = 0;
    for contest in contests {
        if let Some((label, times)) = contest.virtual_best() {
            let style = "stroke=\"#bbb\" stroke-width=\"5\" stroke-linecap=\"round\" stroke-linejoin=\"round\"";
            curves.push(Curve { label, times, style: style.into(), marker: None });
        }
        for series in &contest.series {
            let (stroke, dashes) = (COLOURS[index % COLOURS.len()], DASHES[index % DASHES.len()]);
            // Filled and open markers alternate, the other way round when the outlines come again.
            let fill =
                if (index + index / OUTLINES.len()).is_multiple_of(2) { stroke } else { "#fff" };
            curves.push(Curve {
                label: series.title(),
                times: contest.times(series),
                style: format!(
                    "stroke=\"{stroke}\" stroke-width=\"1.4\" stroke-dasharray=\"{dashes}\""
                ),
                marker: Some(Marker { outline: OUTLINES[index % OUTLINES.len()], stroke, fill }),
            });
            index += 1;
        }
    }
    for curve in &mut curves {
        curve.times.sort_by(f64::total_cmp);
    }
    curves
}

/// The least of 1, 2, 5, 10, 20 and so on that reaches `most` in ten steps.
fn round_step(most: usize) -> usize {
    let mut steps = (0..).flat_map(|power| [1, 2, 5].map(|digit| digit * 10_usize.pow(power)));
    steps.find(|step| step * 10 >= most).unwrap_or(1)
}
