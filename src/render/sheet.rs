//! Sized blocks of SVG, their arrangement in a grid, and the document around them.

use super::{Picture, escape};

const MARGIN: usize = 12;
/// Blocks stay in one row as long as it is no wider than this.
const ROW_PIXELS: usize = 900;

/// One SVG document with the pictures in a grid, in reading order, on white.
pub fn svg(pictures: &[Picture]) -> String {
    let blocks: Vec<&Block> = pictures.iter().map(|picture| &picture.0).collect();
    arrange(&blocks, 24).document()
}

/// SVG elements that lie between the origin and a size in pixels.
#[derive(Clone, Debug, Default)]
pub(crate) struct Block {
    pub(crate) width: usize,
    pub(crate) height: usize,
    pub(crate) body: String,
}

impl Block {
    pub(super) fn lines(lines: &[String]) -> Self {
        const PITCH: usize = 17;
        let mut body = String::from("<g font-family=\"monospace\" font-size=\"13\">\n");
        for (line, y) in lines.iter().zip((13..).step_by(PITCH)) {
            body +=
                &format!("<text y=\"{y}\" xml:space=\"preserve\">{}</text>\n", escape::xml(line));
        }
        let width = lines.iter().map(|line| 8 * escape::width(line)).max().unwrap_or(0);
        Self { width, height: PITCH * lines.len(), body: body + "</g>\n" }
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

    fn place(&mut self, inner: &Self, x: usize, y: usize) {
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
pub(super) fn arrange(blocks: &[&Block], gap: usize) -> Block {
    let area: usize = blocks.iter().map(|block| (block.width + gap) * (block.height + gap)).sum();
    let widest = blocks.iter().map(|block| block.width).max().unwrap_or(0) + gap;
    let abreast = ((2 * area).isqrt().max(ROW_PIXELS) / widest).max(1);
    // Even out the rows, so that the last one is not nearly empty.
    let abreast = blocks.len().div_ceil(blocks.len().div_ceil(abreast).max(1)).max(1);
    let mut widths = vec![0; abreast];
    for (at, block) in blocks.iter().enumerate() {
        widths[at % abreast] = block.width.max(widths[at % abreast]);
    }
    let mut grid = Block::default();
    let mut y = 0;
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
