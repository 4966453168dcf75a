//! What one call is asked: a problem, whatever the user added to it, and how to go about it.

use super::Selection;
use crate::checker::{Verified, Verifier};
use crate::engine::{Driver, Engine, Settings};
use crate::puzzle::{Constraint, Goal, Placement, Problem, Spot};
use crate::reduce::Motion;
use crate::reference::symmetric::Maps;
use crate::reference::{self, Next, Steps};
use crate::support::{Error, Result, Watch};

/// Constraints and a first packing. Each stands twice: by the options' numbers for the engines,
/// and by their cells for the verifier.
#[derive(Clone, Debug, Default)]
pub(super) struct Additions {
    pub(super) numbered: Vec<Constraint<u32>>,
    pub(super) stated: Vec<Constraint>,
    pub(super) start: Option<(Vec<u32>, Vec<Placement>)>,
}

pub(super) static NOTHING_ADDED: Additions =
    Additions { numbered: Vec::new(), stated: Vec::new(), start: None };

#[derive(Clone, Copy)]
pub(super) struct Query<'a> {
    pub(super) problem: &'a Problem,
    pub(super) added: &'a Additions,
    pub(super) selection: Selection,
    /// The motions that the engines' solutions are to be kept by, on the way to a symmetric answer.
    pub(super) fold: &'a [Motion],
    pub(super) settings: &'a Settings,
    pub(super) watch: &'a Watch,
}

impl Additions {
    /// A check of answers to `problem`, and of these constraints.
    pub(super) fn verifier<'a>(
        &'a self,
        problem: &'a Problem,
    ) -> impl Fn(Vec<Placement>) -> Result<Verified> + 'a {
        let (verifier, is_filling) = (Verifier::new(problem), matches!(problem, Problem::Holes(_)));
        move |placements| verifier.verify(placements)?.obeying(&self.stated, is_filling)
    }
}

impl<'a> Query<'a> {
    pub(super) fn new(problem: &'a Problem, settings: &'a Settings, watch: &'a Watch) -> Self {
        Self {
            problem,
            added: &NOTHING_ADDED,
            selection: Selection::default(),
            fold: &[],
            settings,
            watch,
        }
    }

    pub(super) fn check_selection(self) -> Result<()> {
        let Selection { symmetry, at_least, .. } = self.selection;
        let has_optional_cells = || {
            self.problem
                .board()
                .is_some_and(|it| it.cells().any(|at| it.spot(at) == Spot::Optional))
        };
        let obstacle = match self.problem.goal() {
            _ if symmetry.is_some() && !matches!(self.problem, Problem::Board(_)) => {
                "symmetric solutions need a board puzzle; hole filling and DLX files name no symmetries"
            }
            Goal::Tile if at_least.is_some() && self.problem.board().is_none() => {
                "`at_least` needs options with values"
            }
            Goal::Tile if at_least.is_some() => {
                "a tiling has no value to reach; `at_least` needs another goal, such as `goal = pack`"
            }
            // The engines leave out what covers such cells alone, which only a best tiling can spare.
            Goal::Fewest if (symmetry.is_some() || at_least.is_some()) && has_optional_cells() => {
                "with `goal = fewest`, a board with optional cells takes no symmetry and no `at_least`"
            }
            _ => return Ok(()),
        };
        Err(Error::Unsupported(obstacle.into()))
    }

    /// The least worth that is asked for, if not the optimum.
    pub(super) fn floor(self) -> Option<i64> {
        // No cover is worth nearly this much, and sums with it cannot wrap.
        let worth = |value| self.problem.worth_for(value).unwrap_or(0).min(1 << 62) as i64;
        self.selection.at_least.map(worth)
    }

    /// `None` for the reference.
    pub(super) fn method(self) -> Option<&'static dyn Driver> {
        match self.selection.at_least {
            Some(_) => self.settings.reaching_method(),
            None => self.settings.method(),
        }
    }

    /// Whether the reference's solutions have to be sifted, which costs many steps for each.
    pub(super) fn is_sifted(self) -> bool {
        !self.added.stated.is_empty() || self.selection.symmetry.is_some()
    }

    fn symmetry_test(self) -> impl Fn(&[Placement]) -> bool {
        let maps = match (self.problem, self.selection.symmetry) {
            (Problem::Board(puzzle), Some(symmetry)) => Some(Maps::new(puzzle, symmetry)),
            _ => None,
        };
        move |answer| maps.as_ref().is_none_or(|maps| maps.keep(answer))
    }

    /// A check of answers against all that was asked.
    pub(super) fn verifier(self) -> impl Fn(Vec<Placement>) -> Result<Verified> + 'a {
        let (verify, is_symmetric) = (self.added.verifier(self.problem), self.symmetry_test());
        move |placements| {
            let answer = verify(placements)?;
            let falls_short = |floor| self.problem.goal().prefers(floor, answer.value());
            let fault = if !is_symmetric(answer.placements()) {
                "lacks the symmetry"
            } else if self.selection.at_least.is_some_and(falls_short) {
                "falls short of the value"
            } else {
                return Ok(answer);
            };
            Err(Error::Rejected(format!("the answer {fault} that was asked for")))
        }
    }

    pub(super) fn verify(self, placements: Vec<Placement>) -> Result<Verified> {
        self.verifier()(placements)
    }

    /// The reference's best answer within `steps`, and whether its search ran to the end.
    pub(super) fn best_by_reference(
        self,
        steps: Option<u64>,
    ) -> Result<(Option<Vec<Placement>>, bool)> {
        if let Problem::Board(puzzle) = self.problem {
            puzzle.check_worths()?;
        }
        if !self.is_sifted() {
            drop(self.watch.claim(reference::bytes(self.problem), "the reference")?);
            return Ok(reference::best(self.problem, Steps::new(steps, self.watch)));
        }
        let mut best = None;
        let ended = self.each_by_reference(0, steps, &mut |placements, value| {
            best = Some(placements);
            if self.problem.goal() == Goal::Tile { Next::Stop } else { Next::AtLeast(value + 1) }
        });
        super::finished(ended).map(|finished| (best, finished))
    }

    /// The reference knows no added constraint and no symmetry, so its solutions are sifted.
    pub(super) fn each_by_reference(
        self,
        mut floor: u64,
        steps: Option<u64>,
        visit: reference::Visitor,
    ) -> Result<()> {
        drop(self.watch.claim(reference::bytes(self.problem), "the reference")?);
        let is_constrained = !self.added.stated.is_empty();
        if is_constrained && matches!(self.problem, Problem::Holes(_)) {
            let (engine, what) = (Engine::Backtrack.name(), "constraints on hole filling");
            return Err(Error::Unhonoured { engine, what, able: "auto and sat" });
        }
        let (verify, is_symmetric) = (self.added.verifier(self.problem), self.symmetry_test());
        reference::each(
            self.problem,
            floor,
            Steps::new(steps, self.watch),
            &mut |placements, value| {
                if is_constrained
                    && matches!(verify(placements.clone()), Err(Error::Violated { .. }))
                    || !is_symmetric(&placements)
                {
                    return Next::AtLeast(floor);
                }
                let next = visit(placements, value);
                if let Next::AtLeast(wanted) = next {
                    floor = wanted;
                }
                next
            },
        )
    }
}
