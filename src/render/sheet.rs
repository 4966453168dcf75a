//! Sized blocks of SVG, their arrangement in a grid, and the document around them.

use std::borrow::Borrow;

use super::escape;
use super::outline::{Point, rounded};

const MARGIN: usize = 12;
/// Blocks stay in one row as long as it is no wider than this.
const ROW_PIXELS: usize = 900;

/// The paint of a piece that was already placed, in units of a cell. It shows on any colour.
pub(super) const HATCHED: &str = "fill=\"url(#placed)\"";
pub(super) const HATCHING: &str = "<pattern id=\"placed\" width=\".24\" height=\"1\" \
    patternUnits=\"userSpaceOnUse\" patternTransform=\"rotate(45)\">\n\
    <rect width=\".05\" height=\"1\" opacity=\".3\"/>\n\
    <rect x=\".05\" width=\".05\" height=\"1\" fill=\"#fff\" opacity=\".5\"/>\n</pattern>\n";

/// SVG elements that lie between the origin and a size in pixels.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Block {
    pub(crate) width: usize,
    pub(crate) height: usize,
    pub(crate) body: String,
}

impl Block {
    pub(super) fn lines(lines: impl Iterator<Item = String>) -> Self {
        let (mut width, mut height) = (0, 0);
        let mut body = String::from("<g font-family=\"monospace\" font-size=\"13\">\n");
        for line in lines {
            let (y, text) = (height + 13, escape::xml(&line));
            body += &format!("<text y=\"{y}\" xml:space=\"preserve\">{text}</text>\n");
            (width, height) = (width.max(8 * escape::width(&line)), height + 17);
        }
        Self { width, height, body: body + "</g>\n" }
    }

    /// What lies between two corners, in units of `scale` pixels. `body` gets the attribute for that.
    pub(super) fn fitted(
        [low, high]: [Point; 2],
        scale: f64,
        body: impl FnOnce(String) -> String,
    ) -> Self {
        let [width, height] = [0, 1].map(|axis| ((high[axis] - low[axis]) * scale).ceil() as usize);
        let [left, top] = low.map(|at| rounded(-at));
        let body = body(format!("transform=\"scale({scale}) translate({left} {top})\""));
        Self { width, height, body }
    }

    /// The block under a line of text in a font of `size` pixels.
    pub(super) fn captioned(self, caption: &str, size: usize) -> Self {
        if caption.is_empty() {
            return self;
        }
        let body =
            format!("<text y=\"{size}\" font-size=\"{size}\">{}</text>\n", escape::xml(caption));
        let mut whole = Self { width: text_width(caption, size), height: 0, body };
        whole.place(&self, 0, size + 8);
        whole
    }

    pub(super) fn scaled(self, scale: f64) -> Self {
        let [width, height] =
            [self.width, self.height].map(|it| (it as f64 * scale).ceil() as usize);
        let body = format!("<g transform=\"scale({scale})\">\n{}</g>\n", self.body);
        Self { width, height, body }
    }

    /// Puts `lower` under what the block holds.
    pub(super) fn append(&mut self, lower: &Self, gap: usize) {
        self.place(lower, 0, self.height + gap);
    }

    pub(super) fn place(&mut self, inner: &Self, x: usize, y: usize) {
        self.width = self.width.max(x + inner.width);
        self.height = self.height.max(y + inner.height);
        self.body += &format!("<g transform=\"translate({x} {y})\">\n{}</g>\n", inner.body);
    }

    pub(crate) fn document(&self) -> String {
        let (width, height) = (self.width + 2 * MARGIN, self.height + 2 * MARGIN);
        format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" \
             viewBox=\"0 0 {width} {height}\" font-family=\"Helvetica, Arial, sans-serif\">\n\
             <rect width=\"{width}\" height=\"{height}\" fill=\"#fff\"/>\n\
             <g transform=\"translate({MARGIN} {MARGIN})\">\n{}</g>\n</svg>\n",
            self.body
        )
    }
}

/// Room enough for ordinary text. The true width depends on the viewer's fonts.
pub(crate) fn text_width(text: &str, font_size: usize) -> usize {
    (escape::width(text) * font_size * 3).div_ceil(5)
}

/// A grid of the blocks: one row if that is short, or else somewhat wider than high.
pub(super) fn arrange(blocks: &[impl Borrow<Block>], gap: usize) -> Block {
    let blocks: Vec<&Block> = blocks.iter().map(Borrow::borrow).collect();
    let area: usize = blocks.iter().map(|block| (block.width + gap) * (block.height + gap)).sum();
    let widest = blocks.iter().map(|block| block.width).max().unwrap_or(0) + gap;
    let abreast = ((2 * area).isqrt().max(ROW_PIXELS) / widest).max(1);
    // Even out the rows, so that the last one is not nearly empty.
    let abreast = blocks.len().div_ceil(blocks.len().div_ceil(abreast).max(1)).max(1);
    let mut widths = vec![0; abreast];
    for (at, block) in blocks.iter().enumerate() {
        widths[at % abreast] = block.width.max(widths[at % abreast]);
    }
    let (mut grid, mut y) = (Block::default(), 0);
    for row in blocks.chunks(abreast) {
        let mut x = 0;
        for (block, width) in row.iter().zip(&widths) {
            grid.place(block, x, y);
            x += width + gap;
        }
        y = grid.height + gap;
    }
    grid
}
