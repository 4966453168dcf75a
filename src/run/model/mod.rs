//! A problem's items and placements as a value, to read, to constrain and to encode.

mod rows;

pub use rows::Inequality;

use std::ops::{ControlFlow, RangeInclusive};

use itertools::{Itertools, izip};
use rustc_hash::FxHashSet;

use super::query::{Additions, Query};
use super::{Count, Listing, Solution, count, list, solve};
use crate::checker::Verified;
use crate::engine::{self, Settings};
use crate::puzzle::{Cell, Constraint, Goal, Placement, Problem};
use crate::reduce::{Reduction, Shortcut, names};
use crate::sat::{Assignment, Cnf, Lit};
use crate::support::{Error, Limits, Result, Watch};

/// A problem as exact cover: every way to place a piece, numbered from 0, and the items that these
/// placements compete for. Placement `i` is variable `i` of its [formula](Self::formula).
///
/// Every answer is verified against the constraints that you add.
///
/// ```
/// use polycover::{Cell, Limits, Model, Puzzle, Settings, input};
///
/// let puzzle = Puzzle::new(input::board("4x4")?, input::pieces(&["T4".into()])?)?;
/// let mut model = Model::new(puzzle, &Limits::default())?;
/// model.forbid(model.covering(Cell::flat(0, 0)))?;
/// assert_eq!(model.solve(&Settings::default(), &Limits::default())?.value(), Some(3));
/// # Ok::<(), polycover::Error>(())
/// ```
pub struct Model {
    problem: Problem,
    whole: Reduction,
    added: Additions,
}

/// Something that placements compete for: a cell, a hole, the copies of a limited piece, a place
/// where pieces could touch, or an item of a matrix.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Item {
    /// Such as `r2c3` for a cell. No two are the same.
    pub name: String,
    /// How many of its placements an answer makes.
    pub uses: RangeInclusive<u32>,
    /// The numbers of those that use it.
    pub placements: Vec<usize>,
}

impl Model {
    /// Lists the placements of `problem`.
    pub fn new(problem: impl Into<Problem>, limits: &Limits) -> Result<Self> {
        let problem = problem.into();
        let whole = Reduction::new(&problem, &limits.start())?;
        Ok(Self { problem, whole, added: Additions::default() })
    }

    /// The problem as it was stated.
    pub fn problem(&self) -> &Problem {
        &self.problem
    }

    /// The items: first those that are used at most once, then the others. A matrix's coloured
    /// items are not among them; [`Matrix::option_words`](crate::Matrix::option_words) has those.
    pub fn items(&self) -> Vec<Item> {
        let cover = &self.whole.cover;
        let names = names::of_items(&self.problem, &self.whole, |_| true);
        let rows = izip!(names, &cover.items, cover.users().iter());
        rows.map(|(name, item, users)| Item {
            name,
            uses: item.min..=item.max,
            placements: users.iter().map(|&option| option as usize).collect(),
        })
        .collect()
    }

    /// Each placement, in the order of their numbers.
    pub fn placements(&self) -> impl ExactSizeIterator<Item = Placement> + '_ {
        (0..self.whole.cover.option_count() as u32).map(|option| self.whole.placement(option))
    }

    /// The placement with this number.
    pub fn placement(&self, number: usize) -> Result<Placement> {
        Ok(self.whole.placement(self.option(number)?))
    }

    /// What a placement adds to the value of an answer. A tiling counts its pieces.
    pub fn value(&self, number: usize) -> Result<u64> {
        Ok(self.problem.value_of(&self.placement(number)?))
    }

    /// The numbers of the placements that `test` holds for.
    pub fn select(&self, mut test: impl FnMut(&Placement) -> bool) -> Vec<usize> {
        self.placements().positions(|placement| test(&placement)).collect()
    }

    /// The numbers of the placements that cover `cell`.
    pub fn covering(&self, cell: Cell) -> Vec<usize> {
        match self.whole.board_sites().binary_search(&cell.axes()) {
            Ok(item) => {
                self.whole.cover.users()[item].iter().map(|&option| option as usize).collect()
            }
            Err(_) => self.select(|placement| placement.cells.contains(&cell)),
        }
    }

    /// The number of a placement, such as one of an answer.
    pub fn find(&self, placement: &Placement) -> Option<usize> {
        self.whole.option_of(placement).map(|option| option as usize)
    }

    /// Every answer makes all of these placements.
    pub fn require(&mut self, placements: impl IntoIterator<Item = usize>) -> Result<()> {
        let placements = placements.into_iter().unique().collect_vec();
        self.at_least(placements.len() as u32, placements)
    }

    /// No answer makes any of these placements.
    pub fn forbid(&mut self, placements: impl IntoIterator<Item = usize>) -> Result<()> {
        self.at_most(0, placements)
    }

    /// Every answer makes at most `max` of these placements.
    pub fn at_most(&mut self, max: u32, placements: impl IntoIterator<Item = usize>) -> Result<()> {
        let among = self.options(placements)?;
        self.added.add(&self.whole, Constraint::Range { among, min: 0, max });
        Ok(())
    }

    /// Every answer makes at least `min` of these placements.
    pub fn at_least(
        &mut self,
        min: u32,
        placements: impl IntoIterator<Item = usize>,
    ) -> Result<()> {
        let among = self.options(placements)?;
        self.added.add(&self.whole, Constraint::Range { among, min, max: u32::MAX });
        Ok(())
    }

    /// Every answer satisfies this clause, whose variables are the numbers of placements.
    ///
    /// The engines `dlx` and `frontier` then refuse with [`Error::Unhonoured`]. For variables of
    /// your own, extend the [formula](Self::formula).
    pub fn add_clause(&mut self, clause: impl IntoIterator<Item = Lit>) -> Result<()> {
        let choice = |lit: Lit| Ok((self.option(lit.variable())?, lit.is_positive()));
        let choices = clause.into_iter().map(choice).collect::<Result<_>>()?;
        self.added.add(&self.whole, Constraint::Clause(choices));
        Ok(())
    }

    /// Gives the search an answer to start from, so that none worse comes back. It must obey every
    /// constraint, those added later too.
    pub fn start_from(&mut self, placements: impl IntoIterator<Item = usize>) -> Result<()> {
        let options = self.options(placements)?;
        let placements = self.whole.placements(options.iter().copied());
        self.added.verifier(&self.problem)(placements.clone())?;
        self.added.start = Some((options, placements));
        Ok(())
    }

    /// [`solve`](crate::solve) under the added constraints.
    pub fn solve(&self, settings: &Settings, limits: &Limits) -> Result<Solution> {
        solve::best(self.query(settings, &limits.start())?)
    }

    /// [`count`](crate::count) under the added constraints.
    pub fn count(&self, settings: &Settings, limits: &Limits) -> Result<Count> {
        count::answer(self.query(settings, &limits.start())?)
    }

    /// [`list`](crate::list) under the added constraints.
    pub fn list(
        &self,
        settings: &Settings,
        limits: &Limits,
        visit: impl FnMut(Verified) -> ControlFlow<()>,
    ) -> Result<Listing> {
        list::each(self.query(settings, &limits.start())?, visit)
    }

    /// A formula whose models are the answers worth `at_least`. No shortcut that loses an answer is
    /// taken, so clauses of your own can be added. A tiling takes 0. If the goal minimises,
    /// the models are the tilings with at most that value.
    pub fn formula(&self, at_least: u64, settings: &Settings, limits: &Limits) -> Result<Cnf> {
        if at_least > 0 && self.problem.goal() == Goal::Tile {
            return Err(Error::Invalid(
                "a tiling has no value to reach; ask for at least 0".into(),
            ));
        }
        let (watch, count) = (&limits.start(), self.whole.cover.option_count());
        let settings =
            &settings.clone().with(Shortcut::Dominance, false).with(Shortcut::Symmetry, false);
        let mut whole = Reduction::new(&self.problem, watch)?;
        whole.constrain(&self.added.numbered, watch)?;
        let part = whole.whole(settings, watch)?;
        let floor = i64::try_from(self.problem.worth_for(at_least).unwrap_or(0));
        let scanned = engine::formula(&part.cover, floor.unwrap_or(i64::MAX), settings, watch)?;

        // The counters follow the part's scan, and its variables are renamed afterwards.
        let forbidden = count - part.options.len();
        let renamed = |lit: &Lit| {
            let placement = part.options.get(lit.variable()).map(|&option| option as usize);
            Lit::new(placement.unwrap_or(lit.variable() + forbidden), lit.is_positive())
        };
        let mut cnf = Cnf::with_variables(scanned.variable_count() + forbidden);
        scanned.clauses().for_each(|clause| cnf.add(clause.iter().map(renamed)));
        let allowed = FxHashSet::from_iter(part.options.iter().map(|&option| option as usize));
        (0..count).filter(|it| !allowed.contains(it)).for_each(|it| cnf.add([Lit::new(it, false)]));
        Ok(cnf)
    }

    /// The verified answer that an assignment makes. Variables past the placements are ignored.
    pub fn packing(&self, assignment: &(impl Assignment + ?Sized)) -> Result<Verified> {
        let is_placement = |variable: &usize| *variable < self.whole.cover.option_count();
        let options = self.options(assignment.true_variables().into_iter().filter(is_placement))?;
        self.added.verifier(&self.problem)(self.whole.placements(options))
    }

    fn query<'a>(&'a self, settings: &'a Settings, watch: &'a Watch) -> Result<Query<'a>> {
        let query = Query { added: &self.added, ..Query::new(&self.problem, settings, watch) };
        self.added.start.iter().try_for_each(|(_, start)| query.verify(start.clone()).map(drop))?;
        Ok(query)
    }

    fn option(&self, number: usize) -> Result<u32> {
        let count = self.whole.cover.option_count();
        let unknown = || {
            Error::Invalid(format!(
                "there is no placement {number}; the model has {count}, counted from 0"
            ))
        };
        (number < count).then_some(number as u32).ok_or_else(unknown)
    }

    /// Sorted, and each once.
    fn options(&self, numbers: impl IntoIterator<Item = usize>) -> Result<Vec<u32>> {
        numbers.into_iter().sorted_unstable().dedup().map(|number| self.option(number)).collect()
    }
}
