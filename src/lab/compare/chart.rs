//! What the plots share: a frame, axes and markers. Coordinates are pixels from the top left.

use crate::render::escape::xml;
use crate::render::sheet::{Block, text_width};

pub(super) const FONT: usize = 13;
pub(super) const LEFT: f64 = 66.0;
pub(super) const TOP: f64 = 10.0;

/// A logarithmic scale of seconds, from a power of ten to a little past the time limit.
pub(super) struct TimeScale {
    low: f64,
    high: f64,
    limit: f64,
}

impl TimeScale {
    pub(super) fn new(times: impl Iterator<Item = f64>, limit: f64) -> Self {
        let least = times.fold(limit / 10.0, f64::min).max(limit.min(1.0) * 1e-5);
        let low = least.log10().floor();
        Self { low, high: limit.log10() + (limit.log10() - low) * 0.04, limit }
    }

    /// How far along the axis `seconds` lies, from 0 to 1.
    pub(super) fn at(&self, seconds: f64) -> f64 {
        ((seconds.log10() - self.low) / (self.high - self.low)).clamp(0.0, 1.0)
    }

    /// The powers of ten with their labels, and unlabelled multiples between them.
    pub(super) fn ticks(&self) -> Vec<Tick> {
        let mut ticks = Vec::new();
        for power in self.low as i32..=self.high.floor() as i32 {
            for multiple in 1..10 {
                let seconds = f64::from(multiple) * 10_f64.powi(power);
                if seconds <= self.limit * 1.001 {
                    ticks.push((self.at(seconds), (multiple == 1).then(|| self.label(power))));
                }
            }
        }
        ticks
    }

    /// Decimals, unless some would be too long to stand side by side.
    fn label(&self, power: i32) -> String {
        const RAISED: [char; 10] = ['⁰', '¹', '²', '³', '⁴', '⁵', '⁶', '⁷', '⁸', '⁹'];
        if self.low >= -3.0 && self.high < 5.0 {
            return format!("{:.*}", (-power).max(0) as usize, 10_f64.powi(power));
        }
        let raise = |c: char| c.to_digit(10).map_or('⁻', |digit| RAISED[digit as usize]);
        "10".chars().chain(power.to_string().chars().map(raise)).collect()
    }
}

/// A position along an axis, from 0 to 1, and its label.
pub(super) type Tick = (f64, Option<String>);

pub(super) struct Chart {
    width: f64,
    height: f64,
    block: Block,
}

impl Chart {
    /// A frame of this size, with a title and ticks for the axis across and the axis up.
    pub(super) fn new(
        [width, height]: [f64; 2],
        across: (&str, &[Tick]),
        up: (&str, &[Tick]),
    ) -> Self {
        let block = Block { width: 0, height: (TOP + height) as usize, body: String::new() };
        let mut chart = Self { width, height, block };
        let [right, bottom] = chart.point(1.0, 0.0);
        for (at, label) in across.1 {
            let [x, _] = chart.point(*at, 0.0);
            chart.tick([x, bottom], [0.0, 1.0], [x, TOP], label.is_some());
            chart.text([x, bottom + 20.0], "middle", label.as_deref().unwrap_or_default());
        }
        for (at, label) in up.1 {
            let [_, y] = chart.point(0.0, *at);
            chart.tick([LEFT, y], [-1.0, 0.0], [right, y], label.is_some());
            chart.text([LEFT - 8.0, y + 4.5], "end", label.as_deref().unwrap_or_default());
        }
        chart.line(
            &[[LEFT, TOP], [right, TOP], [right, bottom], [LEFT, bottom], [LEFT, TOP]],
            "stroke=\"#000\"",
        );
        // A long title shrinks to the length of its axis.
        let size = |title, room: f64| {
            (FONT * room as usize / text_width(title, FONT).max(1)).clamp(4, FONT)
        };
        let [x, y] = chart.point(0.5, 0.5);
        let (below, beside) =
            (format!("translate({x} {})", bottom + 41.0), format!("translate(6 {y}) rotate(-90)"));
        for (title, room, place) in [(across.0, width, below), (up.0, height, beside)] {
            let (size, title) = (size(title, room), xml(title));
            chart.block.body += &format!(
                "<text transform=\"{place}\" text-anchor=\"middle\" font-size=\"{size}\">{title}</text>\n"
            );
        }
        chart.reach([right + 8.0, bottom + 44.0]);
        chart
    }

    fn tick(&mut self, [x, y]: [f64; 2], [across, down]: [f64; 2], far: [f64; 2], major: bool) {
        if major {
            self.line(&[[x, y], far], "stroke=\"#e4e4e4\"");
        }
        let length = if major { 5.0 } else { 2.5 };
        self.line(&[[x, y], [x + across * length, y + down * length]], "stroke=\"#000\"");
    }

    /// The pixel at these fractions of the two axes.
    pub(super) fn point(&self, across: f64, up: f64) -> [f64; 2] {
        [LEFT + across * self.width, TOP + (1.0 - up) * self.height]
    }

    pub(super) fn line(&mut self, points: &[[f64; 2]], style: &str) {
        let mut points: Vec<String> =
            points.iter().map(|[x, y]| format!("{x:.1},{y:.1}")).collect();
        points.dedup();
        let points = points.join(" ");
        self.block.body += &format!("<polyline points=\"{points}\" fill=\"none\" {style}/>\n");
    }

    /// A line that marks a time limit.
    pub(super) fn limit(&mut self, from: [f64; 2], to: [f64; 2]) {
        self.line(&[from, to], "stroke=\"#555\" stroke-dasharray=\"5 4\"");
    }

    /// Text that has its `start`, `middle` or `end` at a point.
    pub(super) fn text(&mut self, [x, y]: [f64; 2], anchor: &str, text: &str) {
        if text.is_empty() {
            return;
        }
        let width = if anchor == "start" { text_width(text, FONT) } else { 0 };
        self.reach([x + width as f64, y + 4.0]);
        self.block.body += &format!(
            "<text x=\"{x:.1}\" y=\"{y:.1}\" text-anchor=\"{anchor}\" font-size=\"{FONT}\">{}</text>\n",
            xml(text)
        );
    }

    pub(super) fn marker(&mut self, [x, y]: [f64; 2], marker: Marker, tooltip: &str) {
        let Marker { outline, stroke, fill } = marker;
        self.block.body += &format!(
            "<path d=\"M{x:.1} {y:.1}{outline}\" stroke=\"{stroke}\" stroke-width=\"1.2\" fill=\"{fill}\">\
             <title>{}</title></path>\n",
            xml(tooltip)
        );
    }

    fn reach(&mut self, [x, y]: [f64; 2]) {
        self.block.width = self.block.width.max(x as usize);
        self.block.height = self.block.height.max(y as usize);
    }

    pub(super) fn finish(self) -> String {
        self.block.document()
    }
}

#[derive(Clone, Copy)]
pub(super) struct Marker {
    /// Path data, relative to the centre.
    pub(super) outline: &'static str,
    pub(super) stroke: &'static str,
    pub(super) fill: &'static str,
}

pub(super) const CIRCLE: &str = "m-3.5 0a3.5 3.5 0 1 0 7 0a3.5 3.5 0 1 0-7 0z";
pub(super) const SQUARE: &str = "m-3.2-3.2h6.4v6.4h-6.4z";
pub(super) const TRIANGLE: &str = "m0-4.6l4.2 7.4h-8.4z";
pub(super) const NABLA: &str = "m0 4.6l4.2-7.4h-8.4z";
pub(super) const DIAMOND: &str = "m0-5l3.8 5l-3.8 5l-3.8-5z";
pub(super) const HOURGLASS: &str = "m-3.8-4h7.6l-7.6 8h7.6z";
pub(super) const CROSS: &str = "m-3.5-3.5l7 7m0-7l-7 7";
