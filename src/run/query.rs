//! What one call is asked: a problem, whatever the user added to it, and how to go about it.

use crate::checker::{Verified, Verifier};
use crate::engine::{Engine, Settings};
use crate::puzzle::{Constraint, Goal, Placement, Problem};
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
        Self { problem, added: &NOTHING_ADDED, settings, watch }
    }

    pub(super) fn verify(self, placements: Vec<Placement>) -> Result<Verified> {
        self.added.verifier(self.problem)(placements)
    }

    /// The reference's best answer within `steps`, and whether its search ran to the end.
    pub(super) fn best_by_reference(
        self,
        steps: Option<u64>,
    ) -> Result<(Option<Vec<Placement>>, bool)> {
        if let Problem::Board(puzzle) = self.problem {
            puzzle.check_worths()?;
        }
        if self.added.stated.is_empty() {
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

    /// The reference knows no added constraint, so the verifier sifts its solutions.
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
        let verify = self.added.verifier(self.problem);
        reference::each(
            self.problem,
            floor,
            Steps::new(steps, self.watch),
            &mut |placements, value| {
                if is_constrained
                    && matches!(verify(placements.clone()), Err(Error::Violated { .. }))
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
