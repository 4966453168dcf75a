//! A plot as data: two axes, and layers of points in their units. A back end draws any such plot.

mod figures;
mod pgfplots;
mod svg;

pub(super) use figures::{cactus, scatter};

/// A cactus or scatter plot, with its legend below it.
#[derive(Clone, Debug)]
pub struct Plot {
    /// The width of the frame over its height.
    aspect: f64,
    /// Across and up.
    axes: [Axis; 2],
    layers: Vec<Layer>,
}

#[derive(Clone, Debug)]
struct Axis {
    title: String,
    /// A logarithmic axis starts at a power of ten, and any other counts from 0.
    is_logarithmic: bool,
    low: f64,
    high: f64,
}

impl Axis {
    /// The least of 1, 2, 5, 10, 20 and so on that crosses a counting axis in ten steps.
    fn step(&self) -> usize {
        let mut steps = (0..).flat_map(|power| [1, 2, 5].map(|digit| digit * 10_usize.pow(power)));
        steps.find(|step| step * 10 >= self.high as usize).unwrap_or(1)
    }
}

#[derive(Clone, Debug, Default)]
struct Layer {
    legend: Option<String>,
    points: Vec<[f64; 2]>,
    /// Of each point, if they have any.
    names: Vec<String>,
    style: Style,
    /// The points left out before the first marker, and between any two.
    unmarked: [usize; 2],
}

#[derive(Clone, Copy, Debug, Default)]
struct Style {
    /// As 0xRRGGBB.
    colour: u32,
    /// The width of the line through the points, and the lengths of its dashes and gaps.
    line: Option<(f64, &'static [u8])>,
    marker: Option<Marker>,
    is_filled: bool,
}

/// Its outline in SVG, and its names in pgfplots when open and when filled.
type Marker = (&'static str, [&'static str; 2]);
