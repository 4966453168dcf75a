//! One answer or one set of weights as a piece of SVG that knows its size and its legend.

use std::collections::BTreeMap;

use super::canvas::{self, CELL_PIXELS, Canvas, region};
use super::colour::Colour;
use super::legend::{self, Entry};
use super::letters::listed;
use super::scene::Scene;
use super::sheet::{Block, HATCHING, arrange};
use super::{exploded, marks, option_lines, weighed};
use crate::checker::{Verified, verify_answer};
use crate::puzzle::{Board, Cell, Grid, Problem, Puzzle};
use crate::support::Result;

/// A captioned drawing, for [`svg`] to put on a sheet.
#[derive(Clone, Debug)]
pub struct Picture {
    block: Block,
    legend: Vec<Entry>,
}

/// One SVG document with the pictures in a grid, in reading order, on white. They share a legend if
/// that is unambiguous, and otherwise each has its own.
pub fn svg(pictures: &[Picture]) -> String {
    let entries = || pictures.iter().flat_map(|picture| &picture.legend);
    let explained = |it: &Picture| legend::under(it.block.clone(), &it.legend);
    let mut sheet = match legend::shared(entries()) {
        Some(all) => {
            let blocks = Vec::from_iter(pictures.iter().map(|it| &it.block));
            legend::under(arrange(&blocks, 24), all)
        }
        None => arrange(&Vec::from_iter(pictures.iter().map(explained)), 24),
    };
    if entries().any(Entry::is_hatched) {
        sheet.body.insert_str(0, HATCHING);
    }
    sheet.document()
}

impl Picture {
    fn new(caption: &str, block: Block, legend: Vec<Entry>) -> Self {
        Self { block: block.captioned(caption, 14), legend }
    }

    /// The pieces of an answer, or the chosen options of a matrix. The caption may be empty.
    pub fn answer(caption: &str, problem: &Problem, answer: &Verified) -> Self {
        match problem {
            Problem::Board(puzzle) => Self::packing(caption, puzzle, answer, None),
            Problem::Holes(holes) => {
                let [board, table] = &Scene::filled(holes, answer);
                let sides = [(board, "board"), (table, "table")];
                let blocks = sides.map(|(scene, name)| canvas::pieces(scene).captioned(name, 11));
                Self::new(caption, arrange(&blocks, 14), legend::of_board(table).collect())
            }
            Problem::Matrix(matrix) => {
                Self::new(caption, Block::lines(option_lines(matrix, answer)), Vec::new())
            }
        }
    }

    /// A problem as it is posed: its board and pieces, or the options of a matrix. Of many pieces
    /// or options, only the first are shown.
    pub fn problem(caption: &str, problem: &Problem) -> Result<Self> {
        const MOST_SHOWN: usize = 40;
        Ok(match problem {
            Problem::Board(puzzle) => {
                let placed =
                    verify_answer(&puzzle.without_demands()?.into(), puzzle.placed().into())?;
                let entry = legend::of_kinds(puzzle);
                let pieces = puzzle.pieces().iter().enumerate().take(MOST_SHOWN);
                let kinds =
                    pieces.map(|(at, it)| entry(at, Colour::of(at, it), &it.name, &it.name));
                Self::packing(caption, puzzle, &placed, Some(kinds.collect()))
            }
            Problem::Holes(_) => {
                Self::answer(caption, problem, &verify_answer(problem, Vec::new())?)
            }
            Problem::Matrix(matrix) => {
                let count = matrix.option_count();
                let line = |at| {
                    format!("{}: {}", matrix.option_label(at), matrix.option_words(at).join(" "))
                };
                let rest = (count > MOST_SHOWN).then(|| format!("and {} more", count - MOST_SHOWN));
                let lines = (0..count.min(MOST_SHOWN)).map(line).chain(rest);
                Self::new(caption, Block::lines(lines), Vec::new())
            }
        })
    }

    /// The legend has these `kinds`, or else those that have letters in the drawing.
    fn packing(
        caption: &str,
        puzzle: &Puzzle,
        answer: &Verified,
        kinds: Option<Vec<Entry>>,
    ) -> Self {
        let (scene, entry) = (marks::packed(puzzle, answer, true), legend::of_kinds(puzzle));
        let mut block = canvas::pieces(&scene);
        exploded::views(&scene).iter().for_each(|views| block.append(views, 14));
        let lettered = scene.kinds.iter().filter(|(_, kind)| !kind.letters[0].is_empty());
        let lettered = lettered.map(|(&number, kind)| {
            let text = format!("{} = {}", listed(&kind.letters), kind.name);
            let text = if kind.letters == [kind.name] { kind.name } else { &text };
            entry(number, kind.colour.unwrap_or(scene.marks[0].colour), &kind.letters[0], text)
        });
        let mut entries = kinds.unwrap_or_else(|| lettered.collect());
        entries.extend(legend::of_board(&scene));
        Self::new(caption, block, entries)
    }

    /// Integer cell weights: blue if positive, orange if negative, and darker the larger they
    /// are. A cell that is not listed weighs 0.
    pub fn weights_on(caption: &str, grid: Grid, board: &Board, weights: &[(Cell, i64)]) -> Self {
        const SHADES: f64 = 16.0;
        let (scene, (weight, width, largest)) = (Scene::bare(grid, board), weighed(board, weights));
        let mut canvas = Canvas::new(&scene, CELL_PIXELS.max(6.0 * width as f64 + 6.0));
        let mut regions: BTreeMap<_, Vec<Cell>> = BTreeMap::new();
        for (cell, weight) in board.open_cells().map(|cell| (cell, weight(cell))) {
            let shade = (weight.unsigned_abs() as f64 / largest.max(1) as f64 * SHADES).ceil();
            regions.entry((cell.layer, shade as i64 * weight.signum())).or_default().push(cell);
            canvas.label(cell, &weight.to_string(), width, Colour::BLACK);
        }
        for ((layer, level), cells) in regions.into_iter().filter(|&((_, level), _)| level != 0) {
            let fill = if level > 0 { "#5b9bd5" } else { "#f0933f" };
            let opacity = level.abs() as f64 / SHADES;
            canvas.layers[layer as usize].shades +=
                &region(grid, &cells, &format!("fill=\"{fill}\" fill-opacity=\"{opacity}\""));
        }
        Self::new(caption, canvas.finish(), Vec::new())
    }
}
