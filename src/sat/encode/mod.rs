//! From a cover to a formula. Variable `i` says that option `i` is chosen.
//!
//! The clauses only ever grow. A bound on the value is a set of assumptions, so one solver can
//! keep what it has learned while the bound moves.

mod forecast;
mod objective;
mod rules;
mod waste;

pub(crate) use forecast::forecast;

use std::sync::Arc;

use crate::bound::Weights;
use crate::cover::Cover;
use crate::reduce::{Shortcut, Shortcuts};
use crate::sat::{AtMostOneEncoding, Cnf, CounterEncoding, Lit, MAX_CLAUSES};
use crate::support::{Result, Watch, named_enum};

/// How many leading options each symmetry compares.
const SYMMETRY_DEPTH: usize = 24;

named_enum! {
    /// What the counter counts.
    Over, "thing to count" {
        /// Holes or anchors, whichever needs the smaller counter.
        Auto = "auto",
        /// At least so many placement variables are true.
        Placements = "placements",
        /// At least so many cells are the first cell of a piece.
        Anchors = "anchors",
        /// At most so many cells are empty.
        Holes = "holes",
    }
}

/// The choices that shape a formula.
#[derive(Clone)]
pub(crate) struct Encoding {
    pub(crate) at_most_one: Arc<dyn AtMostOneEncoding>,
    pub(crate) counter: Arc<dyn CounterEncoding>,
    pub(crate) over: Over,
    pub(crate) shortcuts: Shortcuts,
}

pub(crate) struct Encoder<'a> {
    cover: &'a Cover,
    encoding: Encoding,
    watch: &'a Watch,
    /// The most clauses that the formula may reach.
    limit: u64,
    pub(crate) cnf: Cnf,
    /// For each cell, the literal that says it is empty, once some counter has needed it.
    holes: Vec<Option<Lit>>,
    objective: Option<objective::Objective>,
    /// The same for each clique of the weights.
    unused_cliques: Vec<Lit>,
}

impl<'a> Encoder<'a> {
    /// The formula whose models are the cover's solutions.
    pub(crate) fn new(
        cover: &'a Cover,
        encoding: impl Into<Encoding>,
        watch: &'a Watch,
    ) -> Result<Self> {
        Self::within(MAX_CLAUSES, cover, encoding, watch)
    }

    pub(crate) fn within(
        limit: u64,
        cover: &'a Cover,
        encoding: impl Into<Encoding>,
        watch: &'a Watch,
    ) -> Result<Self> {
        let mut encoder = Self {
            cover,
            encoding: encoding.into(),
            watch,
            limit,
            cnf: Cnf::with_variables(cover.option_count()),
            holes: vec![None; cover.cells],
            objective: None,
            unused_cliques: Vec::new(),
        };
        encoder.add_rules()?;
        Ok(encoder)
    }

    /// Assumptions under which the models are the solutions worth at least `target`. `weights`
    /// add clauses that follow from the others; they must be the same in every call.
    pub(crate) fn at_least(&mut self, target: i64, weights: Option<&Weights>) -> Result<Vec<Lit>> {
        if target <= 0 {
            return Ok(Vec::new());
        }
        let _claim = self.watch.claim(6 * self.cover.bytes(), "the counter")?;
        let mut assumptions = Vec::from_iter(self.bound_value(target)?);
        if let Some(weights) = weights {
            assumptions.extend(self.bound_waste(target, weights)?);
        }
        Ok(assumptions)
    }

    /// Keeps only solutions that come no later than their images, which loses solutions but no
    /// value (Crawford, Ginsberg, Luks and Roy, KR 1996).
    pub(crate) fn break_symmetries(&mut self) {
        // A cover can carry its symmetries for counting alone.
        if !self.encoding.shortcuts.uses(Shortcut::Symmetry) {
            return;
        }
        for images in &self.cover.symmetries {
            let mut equal_so_far: Option<Lit> = None;
            let moved = (0..).zip(images).filter(|(option, image)| option != *image);
            for (option, &image) in moved.take(SYMMETRY_DEPTH) {
                let (own, other) = (Lit::positive(option), Lit::positive(image));
                let differs_before = equal_so_far.map(|equal| !equal);
                let still_equal = self.cnf.fresh();
                for clause in [[own, !other], [own, still_equal], [!other, still_equal]] {
                    self.cnf.add(clause.into_iter().chain(differs_before));
                }
                equal_so_far = Some(still_equal);
            }
        }
    }

    /// The options that a model chooses.
    pub(crate) fn chosen(&self, model: &[bool]) -> Vec<u32> {
        (0..self.cover.option_count() as u32).filter(|&option| model[option as usize]).collect()
    }

    /// A literal that is true exactly when none of `options` is chosen.
    fn none_of(&mut self, options: &[u32]) -> Lit {
        let none = self.cnf.fresh();
        self.cnf.add(literals(options).into_iter().chain([none]));
        options.iter().for_each(|&option| self.cnf.add([!none, !Lit::positive(option)]));
        none
    }

    fn hole(&mut self, cell: usize) -> Lit {
        let hole = self.holes[cell].unwrap_or_else(|| self.none_of(&self.cover.users()[cell]));
        *self.holes[cell].insert(hole)
    }
}

fn literals(options: &[u32]) -> Vec<Lit> {
    options.iter().copied().map(Lit::positive).collect()
}
