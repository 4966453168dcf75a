//! From a cover to a formula. Variable `i` says that option `i` is chosen.
//!
//! The clauses only ever grow. A bound on the value is a set of assumptions, so one solver can
//! keep what it has learned while the bound moves.

mod forecast;
mod label;
mod objective;
mod rules;
mod waste;

pub(crate) use forecast::forecast;
pub(crate) use label::{Label, Mark};

use std::sync::Arc;

use crate::bound::Weights;
use crate::cover::Cover;
use crate::reduce::{Shortcut, Shortcuts};
use crate::sat::{AtMostOneEncoding, Cnf, CounterEncoding, Group, Lit, MAX_CLAUSES};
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
    /// What each group of clauses is for, if anyone wants to know.
    marks: Option<&'a mut Vec<Mark>>,
}

impl<'a> Encoder<'a> {
    /// The formula whose models are the cover's solutions.
    pub(crate) fn new(
        cover: &'a Cover,
        encoding: impl Into<Encoding>,
        watch: &'a Watch,
    ) -> Result<Self> {
        Self::within(MAX_CLAUSES, cover, encoding, None, watch)
    }

    pub(crate) fn within(
        limit: u64,
        cover: &'a Cover,
        encoding: impl Into<Encoding>,
        marks: Option<&'a mut Vec<Mark>>,
        watch: &'a Watch,
    ) -> Result<Self> {
        let mut encoder = Self {
            cover,
            encoding: encoding.into(),
            marks,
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

    /// The formula of a single question, whose models are the solutions worth `floor`. Each clause
    /// stands once.
    pub(crate) fn finish(mut self, floor: i64, weights: Option<&Weights>) -> Result<Cnf> {
        self.break_symmetries();
        // No target past this one is more hopeless, and it cannot overflow.
        let hopeless = 1 + self.cover.values.iter().copied().map(i64::from).sum::<i64>();
        let units = self.at_least(floor.min(hopeless), weights)?;
        self.mark(Label::Question);
        units.into_iter().for_each(|unit| self.cnf.add([unit]));
        self.watch.check()?;
        self.cnf.without_repeats(self.marks.map_or(&mut [], |marks| marks), self.watch)
    }

    /// Starts a group of clauses and variables.
    fn mark(&mut self, label: Label) {
        if let Some(marks) = &mut self.marks {
            let (clause, variable) = (self.cnf.clause_count(), self.cnf.variable_count());
            marks.push(Mark { label, clause, variable });
        }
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
        for (index, images) in self.cover.symmetries.iter().enumerate() {
            self.mark(Label::Symmetry(index));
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
        self.cover.all_options().filter(|&option| model[option as usize]).collect()
    }

    /// A literal that is true exactly when none of `options` is chosen.
    fn none_of(&mut self, options: &[u32], label: Label) -> Lit {
        self.mark(label);
        let none = self.cnf.fresh();
        self.cnf.add(literals(options).into_iter().chain([none]));
        options.iter().for_each(|&option| self.cnf.add([!none, !Lit::positive(option)]));
        none
    }

    /// For each cell, the options that it anchors and its hole, with what each would lose.
    fn losses(
        &mut self,
        of_option: impl Fn(u32) -> i64,
        of_hole: impl Fn(usize) -> Option<i64>,
    ) -> Vec<Group> {
        let cover = self.cover;
        let groups = cover.anchored().into_iter().enumerate().map(|(cell, options)| {
            let mut group =
                Group::from_iter(options.map(|it| (Lit::positive(it), of_option(it) as u64)));
            if let Some(loss) = of_hole(cell).filter(|_| cover.items[cell].min == 0) {
                let hole = self.holes[cell]
                    .unwrap_or_else(|| self.none_of(&cover.users()[cell], Label::Hole(cell)));
                group.push((*self.holes[cell].insert(hole), loss as u64));
            }
            group
        });
        groups.collect()
    }
}

fn literals(options: &[u32]) -> Vec<Lit> {
    options.iter().copied().map(Lit::positive).collect()
}
