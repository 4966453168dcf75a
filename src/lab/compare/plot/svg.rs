//! A plot as SVG. Coordinates are pixels from the top left.

use itertools::Itertools;

use super::{Axis, Layer, Plot, Style};
use crate::render::escape::xml;
use crate::render::sheet::{Block, text_width};

const FONT: usize = 13;
const LEFT: f64 = 66.0;
const HEIGHT: f64 = 400.0;

impl Plot {
    /// An SVG document.
    pub fn svg(&self) -> String {
        let ([across, up], width) = (&self.axes, (HEIGHT * self.aspect).round());
        let pixel = |[x, y]: [f64; 2]| [LEFT + across.at(x) * width, (1.0 - up.at(y)) * HEIGHT];
        let (right, black) = (LEFT + width, r##"stroke="#000""##);
        let mut body = String::new();
        for (axis, is_up) in [(across, false), (up, true)] {
            for (value, label) in axis.ticks() {
                let [x, y] = pixel(if is_up { [across.low, value] } else { [value, up.low] });
                let (tip, far, place, anchor) = match is_up {
                    true => ([x - 4.0, y], [right, y], [x - 8.0, y + 4.5], "end"),
                    false => ([x, y + 4.0], [x, 0.0], [x, y + 20.0], "middle"),
                };
                if let Some(label) = label {
                    body += &polyline(&[[x, y], far], r##"stroke="#e4e4e4""##);
                    body += &text(place, anchor, FONT, &label);
                }
                body += &polyline(&[[x, y], tip], black);
            }
            let (room, place) = match is_up {
                true => (HEIGHT, format!("translate(6 {}) rotate(-90)", HEIGHT / 2.0)),
                false => (width, format!("translate({} {})", LEFT + width / 2.0, HEIGHT + 41.0)),
            };
            // A long title shrinks to the length of its axis.
            let size = (FONT * room as usize / text_width(&axis.title, FONT).max(1)).clamp(4, FONT);
            let title = text([0.0; 2], "middle", size, &axis.title);
            body += &format!("<g transform=\"{place}\">{title}</g>\n");
        }
        let frame = [[LEFT, 0.0], [right, 0.0], [right, HEIGHT], [LEFT, HEIGHT], [LEFT, 0.0]];
        body += &polyline(&frame, black);
        let (mut reach, mut y) = (right as usize + 8, HEIGHT + 48.0);
        for Layer { legend, points, names, style, unmarked } in &self.layers {
            let points = Vec::from_iter(points.iter().copied().map(pixel));
            body += &style.line(&points);
            let marked = points.iter().enumerate().skip(unmarked[0]).step_by(unmarked[1] + 1);
            for (at, &point) in marked {
                body += &style.marker(point, names.get(at).or(legend.as_ref()));
            }
            let Some(legend) = legend else { continue };
            y += 19.0;
            body += &style.line(&[[LEFT, y], [LEFT + 44.0, y]]);
            body += &style.marker([LEFT + 22.0, y], None);
            body += &text([LEFT + 52.0, y + 4.5], "start", FONT, legend);
            reach = reach.max(LEFT as usize + 52 + text_width(legend, FONT));
        }
        Block { width: reach, height: y as usize + 8, body }.document()
    }
}

impl Axis {
    /// How far along the axis `value` lies, from 0 to 1.
    fn at(&self, value: f64) -> f64 {
        let scaled = |value: f64| if self.is_logarithmic { value.ln() } else { value };
        let low = scaled(self.low);
        ((scaled(value) - low) / (scaled(self.high) - low)).clamp(0.0, 1.0)
    }

    /// Round counts, or the powers of ten with unlabelled multiples between them.
    fn ticks(&self) -> Vec<(f64, Option<String>)> {
        if !self.is_logarithmic {
            let counts = (0..=self.high as usize).step_by(self.step());
            return counts.map(|count| (count as f64, Some(count.to_string()))).collect();
        }
        // Decimals, unless some would be too long to stand side by side.
        let label = |power: i32| match self.low > 5e-4 && self.high < 1e5 {
            true => format!("{:.*}", (-power).max(0) as usize, 10_f64.powi(power)),
            false => format!("1e{power}"),
        };
        let ticks = (self.low.log10().round() as i32..).flat_map(|power| {
            let value = move |times| f64::from(times) * 10_f64.powi(power);
            (1..10).map(move |times| (value(times), (times == 1).then(|| label(power))))
        });
        ticks.take_while(|tick| tick.0 <= self.high).collect()
    }
}

impl Style {
    fn line(self, points: &[[f64; 2]]) -> String {
        let Some((width, dashes)) = self.line else { return String::new() };
        let dashes = dashes.iter().join(" ");
        let (colour, dashes) = (self.colour, if dashes.is_empty() { "none" } else { &dashes });
        let paint = format!(r##"stroke="#{colour:06x}" stroke-dasharray="{dashes}""##);
        polyline(points, &format!(r#"{paint} stroke-width="{width}" stroke-linejoin="round""#))
    }

    fn marker(self, [x, y]: [f64; 2], tooltip: Option<&String>) -> String {
        let Some((outline, _)) = self.marker else { return String::new() };
        let (colour, tooltip) = (format!("#{:06x}", self.colour), xml(tooltip.map_or("", |it| it)));
        let fill = if self.is_filled { &colour } else { "none" };
        format!(
            "<path d=\"M{x:.1} {y:.1}{outline}\" stroke=\"{colour}\" stroke-width=\"1.2\" \
             fill=\"{fill}\"><title>{tooltip}</title></path>\n"
        )
    }
}

fn polyline(points: &[[f64; 2]], paint: &str) -> String {
    let points = points.iter().map(|[x, y]| format!("{x:.1},{y:.1}")).dedup().join(" ");
    format!("<polyline points=\"{points}\" fill=\"none\" {paint}/>\n")
}

/// Text that has its `start`, `middle` or `end` at a point.
fn text([x, y]: [f64; 2], anchor: &str, size: usize, text: &str) -> String {
    let place = format!(r#"x="{x:.1}" y="{y:.1}" text-anchor="{anchor}""#);
    format!("<text {place} font-size=\"{size}\">{}</text>\n", xml(text))
}
