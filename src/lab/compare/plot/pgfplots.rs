//! A plot as pgfplots source, which takes the document's fonts and line width.

use super::{Axis, Layer, Plot, Style};
use crate::render::latex::wrapped;

/// In hundredths of an em. A title or a legend this long fits a page of two columns.
const TEXT_WIDTH: usize = 1700;
/// A legend of more lines gets a smaller font.
const MANY_LINES: usize = 16;

impl Plot {
    /// A `tikzpicture` to `\input` in a LaTeX document that uses the package pgfplots.
    pub fn pgfplots(&self) -> String {
        let ([across, up], height) = (&self.axes, 0.66 / self.aspect);
        let (mut plots, mut legend_lines) = (String::new(), 0);
        for Layer { legend, points, style, unmarked, .. } in &self.layers {
            let (style, [phase, repeat]) = (style.keys(), unmarked.map(|count| count + 1));
            if !points.is_empty() {
                plots += &format!("\\addplot[{style}, mark phase={phase}, mark repeat={repeat}, ");
                plots += "forget plot] coordinates {\n";
                let point = |&[x, y]: &[f64; 2]| format!("({},{})\n", across.spell(x), up.spell(y));
                plots.extend(points.iter().map(point).chain(["};\n".into()]));
            }
            if let Some(lines) = legend.as_ref().map(|legend| wrapped(legend, TEXT_WIDTH)) {
                let legend = lines.join(r"\\");
                plots += &format!("\\addlegendimage{{{style}}}\\addlegendentry{{{legend}}}\n");
                legend_lines += lines.len();
            }
        }
        let font = if legend_lines > MANY_LINES { "tiny" } else { "footnotesize" };
        let drop = 20 + 12 * wrapped(&across.title, TEXT_WIDTH).len();
        let (across, up) = (across.keys('x'), up.keys('y'));
        format!(
            r"% Needs \usepackage{{pgfplots}}.
\noindent\begin{{tikzpicture}}
\begin{{axis}}[scale only axis, width=0.66\linewidth, height={height:.2}\linewidth,
  font=\footnotesize, grid=major, grid style={{black!10}},
  {across},
  {up},
  legend cell align=left, legend style={{font=\{font}, draw=none, nodes={{align=left, inner ysep=1pt}},
    at={{(0.5,0)}}, anchor=north, yshift=-{drop}pt}}]
{plots}\end{{axis}}
\end{{tikzpicture}}%
"
        )
    }
}

impl Axis {
    fn spell(&self, value: f64) -> f32 {
        value.max(self.low) as f32
    }

    fn keys(&self, x: char) -> String {
        let scale = match self.is_logarithmic {
            true => format!("{x}mode=log"),
            false => format!("{x}tick distance={}, scaled {x} ticks=false", self.step()),
        };
        let [low, high] = [self.low, self.high].map(|it| self.spell(it));
        let title = wrapped(&self.title, TEXT_WIDTH).join(r"\\");
        let label = format!("{x}label near ticks, {x}label style={{align=center}}");
        format!("{scale}, {x}min={low}, {x}max={high}, {label},\n  {x}label={{{title}}}")
    }
}

impl Style {
    fn keys(self) -> String {
        let [_, red, green, blue] = self.colour.to_be_bytes();
        let line = self.line.map_or("only marks".into(), |(width, dashes)| {
            let dash = |pair: &[u8]| format!("on {}pt off {}pt ", pair[0], pair[1]);
            let pattern = String::from_iter(dashes.chunks(2).map(dash));
            format!("line width={}pt, dash pattern={{{}}}", width / 2.0, pattern.trim_end())
        });
        let mark = self.marker.map_or("none", |marker| marker.1[usize::from(self.is_filled)]);
        let colour = format!("color={{rgb,255:red,{red};green,{green};blue,{blue}}}");
        format!("{colour}, {line}, mark={mark}, mark options={{solid}}")
    }
}
