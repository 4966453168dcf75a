//! What one call is asked: a problem, whatever the user added to it, and how to go about it.

use super::{Distinct, Shard};
use crate::checker::{Verified, Verifier};
use crate::engine::{Driver, Engine, Settings};
use crate::puzzle::{Constraint, Goal, Placement, Problem, Symmetry};
use crate::reduce::{Motion, Reason, Reduction};
use crate::reference::symmetric::Maps;
use crate::reference::{self, Search, Steps};
use crate::support::{Error, Result, Watch};

/// Constraints and a first packing. Each stands twice: by the options' numbers for the engines,
/// and by their cells for the verifier.
#[derive(Clone, Debug, Default)]
pub(super) struct Additions {
    pub(super) numbered: Vec<Constraint<u32>>,
    pub(super) stated: Vec<Constraint>,
    pub(super) start: Option<(Vec<u32>, Vec<Placement>)>,
}

static NOTHING_ADDED: Additions =
    Additions { numbered: Vec::new(), stated: Vec::new(), start: None };

#[derive(Clone, Copy)]
pub(super) struct Query<'a> {
    pub(super) problem: &'a Problem,
    pub(super) added: &'a Additions,
    pub(super) distinct: Distinct,
    pub(super) symmetry: Option<Symmetry>,
    /// The value that is good enough, in the goal's direction.
    pub(super) to_reach: Option<u64>,
    pub(super) limit: Option<u64>,
    /// Set only for a list that is drawn at random.
    pub(super) seed: Option<u64>,
    pub(super) shard: Option<Shard>,
    /// The motions that the engines' solutions are to be kept by, on the way to a symmetric answer.
    pub(super) fold: &'a [Motion],
    /// Is shown each better packing on the way to the best.
    pub(super) show: Option<&'a (dyn Fn(Verified) + Sync)>,
    pub(super) settings: &'a Settings,
    pub(super) watch: &'a Watch,
}

impl Additions {
    pub(super) fn add(&mut self, whole: &Reduction, constraint: Constraint<u32>) {
        self.stated.push(match constraint {
            Constraint::Range { ref among, min, max } => {
                Constraint::Range { among: whole.placements(among.iter().copied()), min, max }
            }
            Constraint::Clause(ref choices) => Constraint::Clause(
                choices.iter().map(|&(option, wanted)| (whole.placement(option), wanted)).collect(),
            ),
        });
        self.numbered.push(constraint);
    }

    /// The one rule that an answer has at most `max` of these different options.
    pub(super) fn at_most(whole: &Reduction, max: u32, among: Vec<u32>) -> Self {
        let mut added = Self::default();
        added.add(whole, Constraint::Range { among, min: 0, max });
        added
    }

    pub(super) fn is_empty(&self) -> bool {
        self.numbered.is_empty() && self.start.is_none()
    }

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
            distinct: Distinct::All,
            symmetry: None,
            to_reach: None,
            limit: None,
            seed: None,
            shard: None,
            fold: &[],
            show: None,
            settings,
            watch,
        }
    }

    pub(super) fn check_countable(self) -> Result<()> {
        if let Some(via) = self.settings.optimiser() {
            return Err(Error::Unsupported(format!(
                "a solver with `via = {via}` finds one best solution; to count or list, use a SAT solver"
            )));
        }
        let obstacle = if self.distinct == Distinct::All {
            return Ok(());
        } else if self.is_for_reference() {
            "the reference knows no symmetries; sat, dlx and frontier do"
        } else if !matches!(self.problem, Problem::Board(_)) {
            "`distinct = UpToSymmetry` needs a board puzzle; hole filling and DLX files name no symmetries"
        } else if !self.added.stated.is_empty() {
            "`distinct = UpToSymmetry` cannot go with added constraints, which break the symmetries"
        } else {
            return Ok(());
        };
        Err(Error::Unsupported(obstacle.into()))
    }

    /// Whether the solutions are the optimal ones of a goal that has a value.
    pub(super) fn has_one_value(self) -> bool {
        self.problem.goal() != Goal::Tile && self.to_reach.is_none()
    }

    /// Whether the puzzle came with it.
    pub(super) fn is_placed(self, Placement { piece, cells }: &Placement) -> bool {
        matches!(self.problem, Problem::Board(puzzle) if puzzle.is_placed(*piece, cells))
    }

    pub(super) fn falls_short(self, value: u64) -> bool {
        self.to_reach.is_some_and(|wanted| self.problem.goal().prefers(wanted, value))
    }

    /// Whether "there is no other solution" comes from code that is not ours, short of a `reason`.
    pub(super) fn takes_a_word(self, reason: &Option<Reason>) -> bool {
        let is_sat = self.settings.chosen_engine() == Engine::Sat;
        reason.is_none() && is_sat && !self.settings.strangers().is_empty()
    }

    /// The least worth that is asked for, if not the optimum.
    pub(super) fn floor(self) -> Option<i64> {
        // No cover is worth nearly this much, and sums with it cannot wrap.
        let worth = |value| self.problem.worth_for(value).unwrap_or(0).min(1 << 62) as i64;
        self.to_reach.map(worth)
    }

    pub(super) fn is_for_reference(self) -> bool {
        self.settings.method().is_none()
    }

    pub(super) fn driver(self) -> &'static dyn Driver {
        self.settings.method().expect("the reference works on problems, and not on covers")
    }

    /// Whether the reference's solutions have to be sifted, which costs many steps for each.
    pub(super) fn is_sifted(self) -> bool {
        !self.added.stated.is_empty() || self.symmetry.is_some()
    }

    fn symmetry_test(self) -> impl Fn(&[Placement]) -> bool {
        let maps = match (self.problem, self.symmetry) {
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
            let fault = if !is_symmetric(answer.placements()) {
                "lacks the symmetry"
            } else if self.falls_short(answer.value()) {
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
        self.problem.check_worths()?;
        if !self.is_sifted() {
            drop(self.watch.claim(reference::bytes(self.problem), "the reference")?);
            return Ok(reference::best(self.problem, Steps::new(steps, self.watch)));
        }
        Ok(reference::best_of(self.problem, self.by_reference(steps)?))
    }

    /// The reference knows no added constraint and no symmetry, so its solutions are sifted.
    pub(super) fn by_reference(self, steps: Option<u64>) -> Result<Search<'a>> {
        drop(self.watch.claim(reference::bytes(self.problem), "the reference")?);
        let is_constrained = !self.added.stated.is_empty();
        if is_constrained && matches!(self.problem, Problem::Holes(_)) {
            let (engine, what) = (Engine::Backtrack.name(), "constraints on hole filling");
            return Err(Error::Unhonoured { engine, what, able: "auto and sat" });
        }
        let (verify, is_symmetric) = (self.added.verifier(self.problem), self.symmetry_test());
        let mut search = reference::search(self.problem, Steps::new(steps, self.watch))?;
        Ok(Box::new(move |floor| {
            while let Some((found, worth)) = search(floor)? {
                let is_ruled_out =
                    is_constrained && matches!(verify(found.clone()), Err(Error::Violated { .. }));
                if !is_ruled_out && is_symmetric(&found) {
                    return Ok(Some((found, worth)));
                }
                self.watch.check()?;
            }
            Ok(None)
        }))
    }
}
