//! Simple reasons why a problem has no solution. Each is a proof that a person can follow.

use std::collections::BTreeSet;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::components::Sets;
use super::{Reason, ReasonKind, Reduction};
use crate::cover::Stripes;
use crate::puzzle::{Cell, Copies, Grid, Matrix, Problem, Puzzle};
use crate::support::Watch;

/// The steps that one sum, and all colourings together, may take before they give up.
const SUM_STEPS: usize = 200_000;
const COLOURING_STEPS: usize = 30_000_000;

/// Dark cells and light cells.
type Shades = [usize; 2];

pub(crate) fn obstruction(problem: &Problem, whole: &Reduction, watch: &Watch) -> Option<Reason> {
    match problem {
        _ if whole.cover.demands_nothing() || whole.is_coarse() => None,
        Problem::Board(puzzle) => Case { puzzle, whole, leaves_no_gap: false }.reason(watch),
        Problem::Matrix(matrix) => {
            starved_item(matrix).map(|it| ReasonKind::Unreachable.saying(it))
        }
        Problem::Holes(_) => None,
    }
}

/// The bound that the area gives, and why it is out of reach, if it would take a tiling that a
/// simple reason rules out. The relaxation sees such reasons too, unless pieces are limited.
pub(crate) fn imperfection(
    problem: &Problem,
    whole: &Reduction,
    watch: &Watch,
) -> Option<(i64, Reason)> {
    let (Problem::Board(puzzle), cover) = (problem, &whole.cover) else { return None };
    if whole.is_coarse() || puzzle.apart().is_some() || puzzle.goal().minimises() {
        return None;
    }
    let (value, size) = (cover.cells < cover.items.len()).then(|| cover.best_rate())?;
    let all = cover.cells as i64 * value;
    if all % size >= value {
        return None;
    }
    let (bound, reason) = (all / size, Case { puzzle, whole, leaves_no_gap: true }.reason(watch)?);
    Some((
        bound,
        reason.kind.saying(format!("{bound} would take a tiling, and there is none; {reason}")),
    ))
}

fn starved_item(matrix: &Matrix) -> Option<String> {
    let mut degrees = vec![0; matrix.items.len()];
    for entry in matrix.options.iter().flatten() {
        degrees[entry.item as usize] += 1;
    }
    matrix.items.iter().zip(degrees).find_map(|(item, degree)| {
        let (name, min) = (&item.name, *item.uses.as_ref()?.start());
        (degree < min).then(|| format!("item `{name}` needs {min} of its {degree} options"))
    })
}

struct Case<'a> {
    puzzle: &'a Puzzle,
    whole: &'a Reduction,
    /// Whether every open cell is to be covered, whatever the puzzle asks.
    leaves_no_gap: bool,
}

impl Case<'_> {
    fn reason(&self, watch: &Watch) -> Option<Reason> {
        let _claim = watch.claim(self.whole.cover.bytes(), "the search for a reason").ok()?;
        (self.area().map(|it| ReasonKind::Area.saying(it)))
            .or_else(|| Some(ReasonKind::Unreachable.saying(self.unreachable(watch)?)))
            .or_else(|| Some(ReasonKind::Region.saying(self.region(watch)?)))
            .or_else(|| Some(ReasonKind::Colouring.saying(self.colouring(watch)?)))
    }

    fn is_required(&self, item: u32) -> bool {
        self.leaves_no_gap || self.whole.cover.items[item as usize].min > 0
    }

    fn cell(&self, item: u32) -> Cell {
        Cell::from_axes(self.whole.cover.sites[item as usize])
    }

    fn cell_name(&self, item: u32) -> String {
        format!("{:?}", self.puzzle.board().coordinates(self.cell(item)))
    }

    fn all_cells(&self) -> std::ops::Range<u32> {
        0..self.whole.open as u32
    }

    /// How many of `items` must be covered, and how many may be.
    fn demand(&self, items: impl Iterator<Item = u32>) -> (usize, usize) {
        items.fold((0, 0), |(required, open), item| {
            (required + usize::from(self.is_required(item)), open + 1)
        })
    }

    fn sizes(&self) -> impl Iterator<Item = (Copies, usize)> {
        self.puzzle.pieces().iter().map(|piece| (piece.copies, piece.shape.cells().len()))
    }

    fn area(&self) -> Option<String> {
        let (required, open) = self.demand(self.all_cells());
        let least: usize = self.sizes().map(|(copies, size)| copies.min as usize * size).sum();
        let most = self.sizes().map(|(copies, size)| Some(copies.max? as u128 * size as u128));
        if least > open {
            return Some(format!(
                "the areas differ: the pieces have {least} cells, the board {open}"
            ));
        }
        if let Some(most) = most.sum::<Option<u128>>().filter(|&most| most < required as u128) {
            return Some(format!(
                "the areas differ: the pieces have {most} cells, the board {required} to cover"
            ));
        }
        let kinds = self.sizes().map(|(copies, size)| (copies, BTreeSet::from([[size, 0]])));
        (!may_add_up(kinds, [required, 0], [open, 0])).then(|| {
            let sizes: BTreeSet<usize> = self.sizes().map(|(_, size)| size).collect();
            let (sizes, area) = (sizes.iter().join(" or "), span(required, open));
            format!("the areas differ: pieces of {sizes} cells do not add up to the board's {area}")
        })
    }

    fn unreachable(&self, watch: &Watch) -> Option<String> {
        watch.check().ok()?;
        let cover = &self.whole.cover;
        let placeable: FxHashSet<u32> = self.whole.origins.iter().copied().collect();
        let mut pieces = self.puzzle.pieces().iter().zip(0..);
        if let Some((piece, _)) = pieces.find(|(p, i)| p.copies.min > 0 && !placeable.contains(i)) {
            return Some(format!("piece `{}` fits nowhere", piece.name));
        }
        let is_stranded = |&item: &u32| self.is_required(item) && cover.users()[item].is_empty();
        let stranded = self.all_cells().find(is_stranded)?;
        Some(format!("no piece can cover cell {}", self.cell_name(stranded)))
    }

    fn region(&self, watch: &Watch) -> Option<String> {
        let cover = &self.whole.cover;
        let mut sets = Sets::new(cover.cells);
        for option in cover.all_options() {
            watch.check_at(option as usize).ok()?;
            sets.join_all(self.whole.board_cells_of(option));
        }
        let mut tried = FxHashSet::default();
        let regions = sets.partition(self.all_cells(), |item| item);
        regions.iter().take_while(|_| !watch.stopped()).find_map(|region| {
            let (required, open) = self.demand(region.iter().copied());
            let kinds = (self.sizes())
                .map(|(copies, size)| (Copies { min: 0, ..copies }, BTreeSet::from([[size, 0]])));
            let is_new = tried.insert((required, open));
            (is_new && !may_add_up(kinds, [required, 0], [open, 0])).then(|| {
                let (cell, area) = (self.cell_name(region[0]), span(required, open));
                format!("the region at {cell} has {area} cells, and no pieces add up to that")
            })
        })
    }

    fn colouring(&self, watch: &Watch) -> Option<String> {
        let longest = self.sizes().map(|(_, size)| size).max()?.min(8);
        // A sum's steps go into a hash table, and with many kinds of piece it takes them all.
        let sums = SUM_STEPS
            * self.puzzle.pieces().iter().filter(|it| it.copies.max.is_none()).count().max(1);
        let affordable = COLOURING_STEPS / (self.whole.cover.options.size() + sums);
        let tries = Stripes::all(longest, self.puzzle.board().is_solid()).take(affordable.max(1));
        tries.take_while(|_| !watch.stopped()).find_map(|stripes| self.imbalance(&stripes, watch))
    }

    fn imbalance(&self, stripes: &Stripes, watch: &Watch) -> Option<String> {
        let cover = &self.whole.cover;
        let darks: Vec<bool> = cover.sites.iter().map(|&site| stripes.colour(site) == 0).collect();
        let is_dark = |item: u32| darks[item as usize];
        let mut shades = vec![BTreeSet::new(); self.puzzle.pieces().len()];
        for (option, &piece) in self.whole.origins.iter().enumerate() {
            watch.check_at(option).ok()?;
            let cells = self.whole.board_cells_of(option as u32);
            let dark = cells.iter().filter(|&&item| is_dark(item)).count();
            shades[piece as usize].insert([dark, cells.len() - dark]);
        }
        let dark = self.demand(self.all_cells().filter(|&item| is_dark(item)));
        let light = self.demand(self.all_cells().filter(|&item| !is_dark(item)));
        let kinds = self.sizes().map(|(copies, _)| copies).zip(shades.iter().cloned());
        if may_add_up(kinds, [dark.0, light.0], [dark.1, light.1]) {
            return None;
        }
        let Stripes { line, colours, .. } = stripes;
        let colouring = match stripes.is_chessboard() && self.puzzle.grid() == Grid::Square {
            true => "colour the cells like a chessboard".into(),
            false => format!("darken the cells whose {line} is a multiple of {colours}"),
        };
        let covers: BTreeSet<&Shades> = shades.iter().flatten().collect();
        Some(format!(
            "{colouring}: the board has {} dark and {} light cells, each piece covers {} of them, \
             and the pieces cannot add up to both",
            span(dark.0, dark.1),
            span(light.0, light.1),
            covers.iter().map(|[dark, light]| format!("{dark}+{light}")).join(" or "),
        ))
    }
}

/// False only if no choice of copies, each covering one of its kind's shades, lands in
/// `low..=high`. A search that grows too long answers true.
fn may_add_up(
    kinds: impl Iterator<Item = (Copies, BTreeSet<Shades>)>,
    low: Shades,
    high: Shades,
) -> bool {
    let kinds: Vec<_> = kinds.collect();
    let laid = head_start(&kinds, low);
    let less = |sum: Shades| [sum[0] - laid[0], sum[1] - laid[1]];
    laid != [0, 0] && search_sums(&kinds, less(low), less(high)) || search_sums(&kinds, low, high)
}

/// What unlimited pieces cover when they keep the shades of `goal` in proportion, and leave room for
/// a few more. The sums of a whole board are many, and mostly that small rest adds up.
fn head_start(kinds: &[(Copies, BTreeSet<Shades>)], goal: Shades) -> Shades {
    let room = |(copies, shades): &(Copies, BTreeSet<Shades>)| {
        shades.first().map_or(0, |[dark, light]| (dark + light) * (copies.min as usize + 8))
    };
    let unlimited = kinds.iter().filter(|(copies, _)| copies.max.is_none());
    let spare: BTreeSet<&Shades> = unlimited.flat_map(|(_, shades)| shades).collect();
    let (room, mut rest) = (kinds.iter().map(room).sum::<usize>(), goal);
    let skew =
        |rest: &Shades| (rest[0] as u64 * goal[1] as u64).abs_diff(rest[1] as u64 * goal[0] as u64);
    for _ in 0..SUM_STEPS / spare.len().max(1) {
        let after = |it: &&Shades| Some([rest[0].checked_sub(it[0])?, rest[1].checked_sub(it[1])?]);
        match spare.iter().filter_map(after).min_by_key(skew) {
            Some(next) if next[0] + next[1] >= room => rest = next,
            _ => break,
        }
    }
    [goal[0] - rest[0], goal[1] - rest[1]]
}

fn search_sums(kinds: &[(Copies, BTreeSet<Shades>)], low: Shades, high: Shades) -> bool {
    let mut reached: FxHashSet<Shades> = FxHashSet::from_iter([[0, 0]]);
    let mut steps = 0;
    for (copies, shades) in kinds {
        let mut newest = reached.clone();
        for copy in 1..=copies.max.unwrap_or(u32::MAX) {
            steps += newest.len() * shades.len();
            if steps > SUM_STEPS {
                return true;
            }
            let grown =
                newest.iter().flat_map(|sum| shades.iter().map(|s| [sum[0] + s[0], sum[1] + s[1]]));
            let fitting = grown.filter(|sum| sum[0] <= high[0] && sum[1] <= high[1]);
            if copy <= copies.min {
                reached = fitting.collect();
                newest = reached.clone();
            } else {
                newest = fitting.filter(|&sum| reached.insert(sum)).collect();
            }
            if newest.is_empty() {
                break;
            }
        }
    }
    reached.iter().any(|sum| sum[0] >= low[0] && sum[1] >= low[1])
}

fn span(low: usize, high: usize) -> String {
    if low == high { low.to_string() } else { format!("{low} to {high}") }
}
