//! The plots of a report. Layers differ in marker and dashes as well as in colour, so that they
//! survive greyscale.

use itertools::Itertools;

use super::{Axis, Layer, Marker, Plot, Style};
use crate::lab::compare::series::{Contest, Series};

const COLOURS: [u32; 7] = [0x0072b2, 0xd55e00, 0x009e73, 0, 0xb8508f, 0xb07d00, 0x5d3fb5];
const CIRCLE: Marker = ("m-3.5 0a3.5 3.5 0 1 0 7 0a3.5 3.5 0 1 0-7 0z", ["o", "*"]);
const SQUARE: Marker = ("m-3.2-3.2h6.4v6.4h-6.4z", ["square", "square*"]);
const TRIANGLE: Marker = ("m0-4.6l4.2 7.4h-8.4z", ["triangle", "triangle*"]);
const DIAMOND: Marker = ("m0-5l3.8 5l-3.8 5l-3.8-5z", ["diamond", "diamond*"]);
const PENTAGON: Marker = ("m0-4.4l4.2 3l-1.6 5h-5.2l-1.6-5z", ["pentagon", "pentagon*"]);
const CROSS: Marker = ("m-3.5-3.5l7 7m0-7l-7 7", ["x", "x"]);
const MARKERS: [Marker; 5] = [CIRCLE, SQUARE, TRIANGLE, DIAMOND, PENTAGON];
const DASHES: [&[u8]; 4] = [&[], &[7, 3], &[2, 2], &[8, 3, 2, 3]];
const MARKERS_PER_CURVE: usize = 10;

fn line(colour: u32, width: f64, dashes: &'static [u8]) -> Style {
    Style { colour, line: Some((width, dashes)), ..Style::default() }
}

fn layer(legend: String, points: Vec<[f64; 2]>, style: Style) -> Layer {
    Layer { legend: Some(legend), points, style, ..Layer::default() }
}

/// Seconds, from a power of ten to a little past the time limit.
fn time_axis(title: String, times: impl Iterator<Item = f64>, limit: f64) -> Axis {
    let least = times.fold(limit / 10.0, f64::min).max(limit.min(1.0) * 1e-5);
    let low = 10_f64.powf(least.log10().floor());
    Axis { title, is_logarithmic: true, low, high: limit * (limit / low).powf(0.04) }
}

/// Each configuration's solved runs, from the fastest to the slowest.
pub(in crate::lab::compare) fn cactus(contests: &[Contest]) -> Plot {
    let most = contests.iter().map(|contest| contest.common.len()).max().unwrap_or(0);
    let (high, spacing) = (most.max(1) as f64 * 1.03, most.div_ceil(MARKERS_PER_CURVE).max(1));
    let (mut layers, mut index) = (Vec::new(), 0);
    for contest @ Contest { time_limit: limit, .. } in contests {
        let ends = vec![[0.0, *limit], [high, *limit]];
        layers.push(layer(format!("limit {limit} s"), ends, line(0x555555, 1.0, &[5, 4])));
        for series in contest.best.iter().chain(&contest.series) {
            let times = contest.common.iter().flat_map(|it| series.solved_in(it));
            let times = times.sorted_by(f64::total_cmp);
            let legend = format!("{}: {}", series.title(), times.len());
            let points = (1..).zip(times).map(|(count, time)| [count.into(), time]).collect();
            let mut curve = layer(legend, points, line(0xbbbbbb, 5.0, &[]));
            if !series.is_virtual {
                curve.style = Style {
                    marker: Some(MARKERS[index % MARKERS.len()]),
                    is_filled: index.is_multiple_of(2),
                    ..line(COLOURS[index % COLOURS.len()], 1.4, DASHES[index % DASHES.len()])
                };
                // Staggered, so that curves which coincide do not hide each other's markers.
                let phase = index % spacing % curve.points.len().max(1);
                (curve.unmarked, index) = ([phase, spacing - 1], index + 1);
            }
            layers.push(curve);
        }
    }
    let repeated = contests.iter().flat_map(|contest| &contest.common).any(|trial| trial.1 > 1);
    let title = format!("{} solved, of {most}", if repeated { "runs" } else { "instances" });
    let clocks = contests.iter().flat_map(|contest| &contest.series).map(Series::clock);
    let clock = clocks.max().unwrap_or("time");
    let limit = contests.iter().map(|contest| contest.time_limit).reduce(f64::max).unwrap_or(1.0);
    let times = layers.iter().flat_map(|layer| &layer.points).map(|point| point[1]);
    let up = time_axis(format!("{clock} for each (s)"), times, limit);
    Plot { aspect: 1.35, axes: [Axis { title, is_logarithmic: false, low: 0.0, high }, up], layers }
}

/// A point for each trial that both have run. An unsolved run is drawn on the line of its limit.
pub(in crate::lab::compare) fn scatter(both @ [across, up]: [&Series; 2]) -> Plot {
    let mut kinds = [
        ("solved by both", CIRCLE, 0x0072b2),
        ("one or both timed out, drawn at the limit", TRIANGLE, 0xd55e00),
        ("one or both failed, drawn at the limit", CROSS, 0),
    ]
    .map(|(meaning, marker, colour)| {
        layer(meaning.into(), vec![], Style { colour, marker: Some(marker), ..Style::default() })
    });
    let ([right, top], mut wins) = (both.map(|series| series.time_limit), [0, 0]);
    for pair in across.runs.iter().filter_map(|(trial, &run)| Some([run, *up.runs.get(trial)?])) {
        let [x, y] = pair.map(|run| run.solved_in().unwrap_or(f64::INFINITY));
        let has_failed = pair.iter().any(|run| run.has_failed());
        let kind = &mut kinds[if has_failed { 2 } else { usize::from((x + y).is_infinite()) }];
        kind.points.push([x.min(right), y.min(top)]);
        kind.names.push(pair[0].instance.clone());
        wins = [wins[0] + usize::from(x < y), wins[1] + usize::from(y < x)];
    }
    let axes = both.map(|series| {
        let times = kinds.iter().flat_map(|kind| kind.points.concat());
        time_axis(format!("{}: {} (s)", series.title(), series.clock()), times, right.max(top))
    });
    let (low, corner) = (axes[0].low, right.min(top));
    let points = vec![[low, top], [right, top], [right, low]];
    let mut layers =
        vec![Layer { points, style: line(0x555555, 1.0, &[5, 4]), ..Layer::default() }];
    for (side, series, count) in [("above", across, wins[0]), ("below", up, wins[1])] {
        let legend = format!("{side} the diagonal, {} is faster: {count}", series.title());
        layers.push(layer(legend, vec![[low; 2], [corner; 2]], line(0x555555, 1.0, &[])));
    }
    for mut kind in kinds.into_iter().filter(|kind| !kind.points.is_empty()) {
        kind.legend = kind.legend.map(|meaning| format!("{meaning}: {}", kind.points.len()));
        layers.push(kind);
    }
    Plot { aspect: 1.0, axes, layers }
}
