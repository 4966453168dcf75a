//! Turns another solver's output for an export into a verified packing.

use std::collections::HashSet;
use std::io::{self, Read};
use std::time::Duration;

use super::Target;
use super::stored::Stored;
use crate::checker::{Verified, verify_answer};
use crate::engine::{Proof, Settings};
use crate::puzzle::{Goal, Placement, Problem, Status};
use crate::run::{Solution, solve_within};
use crate::sat::formats::{Constraints, Shape, solution};
use crate::sat::output::{Claim, Output, Reader, Values};
use crate::support::{Error, Limits, Result, Watch};

/// What a solution file may hold beside a line for each variable: mostly its rows.
const SPARE_BYTES: usize = 256 << 20;
/// The longest output in UTF-16.
const MAX_WIDE_BYTES: usize = 2000 << 20;

/// The result of [`Reply::decode`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Decoded {
    /// The case that was exported.
    pub case: usize,
    /// The problem from the export's header.
    pub problem: Problem,
    /// The solver's packing, with the best known bound. Where that bound is only the solver's
    /// word, its proof is [`Proof::Solver`].
    pub solution: Solution,
    /// What the solver claims beyond its packing, as a sentence.
    pub claim: Option<String>,
    /// A claim of HiGHS or CBC that is no part of `solution`. They make the same one where a gap or
    /// a limit cut their search short, and their files do not show which settings they had.
    pub doubted: Option<String>,
    /// Whether the solver ended without an answer.
    pub gave_up: bool,
    /// Whether the formula has variables or constraints that the export did not, as one made from
    /// a JSON model always has. Then `claim` is about that formula, and no part of `solution`.
    pub extended: bool,
}

/// A solver's output for an export, read but not checked yet. Reading may wait long for a solver,
/// so the limits start with the second step.
pub struct Reply {
    problem: Problem,
    header: Stored,
    found: Constraints,
    said: Output,
}

impl Reply {
    /// Reads the exported `formula`, and then `output` to its end. Of that it keeps only the status
    /// and the last model.
    pub fn read(formula: &str, output: impl Read) -> Result<Self> {
        drop(Limits::default().start().claim(2 * formula.len(), "the formula")?);
        let (target, problem, header) = Stored::read(formula).map_err(blame("the formula"))?;
        let written = Some((header.variables, header.constraints));
        let found = Constraints::read(formula, target, written).map_err(blame("the formula"))?;
        let said = listen(output, found.shape()).map_err(blame("the output"))?;
        Ok(Self { problem, header, found, said })
    }

    /// Checks the reply within `limits`. A model that does not satisfy the formula is
    /// [`Error::Rejected`].
    ///
    /// A model shows a packing but no bound, so at most `for_bound` of the time goes to one of our
    /// own. That also exposes a false "unsatisfiable" wherever it finds a packing in time, unless
    /// the formula was [extended](Decoded::extended).
    pub fn decode(mut self, limits: &Limits, for_bound: Option<Duration>) -> Result<Decoded> {
        let watch = limits.start();
        let packing = self.said.values.take().map(|it| self.packing(it, &watch)).transpose()?;
        let value = packing.as_ref().map(|packing| self.worth(packing));
        if !self.found.is_extended
            && self.problem.goal() != Goal::Tile
            && let Some(why) = value.and_then(|value| self.said.misstates(value))
        {
            return Err(Error::Rejected(format!("the solution is false or cut off: {why}")));
        }
        let time = for_bound.into_iter().chain(watch.time_left()).min();
        let for_bound = time.into_iter().fold(limits.clone(), Limits::time).start();
        let own = solve_within(&self.problem, &Settings::default().unchecked(), &for_bound)?;
        // Without a count, added constraints show only in that they exclude a better packing.
        if self.header.constraints.is_none()
            && let (Some(top), Some(better)) = (self.word(value).0, &own.packing)
            && Some(self.worth(better)) > top
        {
            self.found.is_extended = self.excludes(better, &limits.without_time().start())?;
        }
        self.conclude(packing, &own)
    }

    /// Files and solvers speak of worths, which under a goal that minimises are not values.
    fn worth(&self, packing: &Verified) -> u64 {
        self.problem.worth_of(packing.placements())
    }

    fn packing(&self, mut values: Values, watch: &Watch) -> Result<Verified> {
        let Self { problem, header, .. } = self;
        let refuse =
            |why: String| Error::Rejected(format!("the model does not satisfy the formula: {why}"));
        // A placement that the model leaves out is not made.
        let chosen = header.placements().filter(|it| *values[it.0].get_or_insert(false));
        let packing = verify_answer(problem, chosen.map(|it| it.1).collect());
        let packing = packing.map_err(|fault| refuse(fault.to_string()))?;
        if let Some(floor) = header.at_least.filter(|&floor| self.worth(&packing) < floor) {
            let wanted = problem.value_for(floor);
            return Err(refuse(format!("it reaches {}, not {wanted}", packing.value())));
        }
        self.found.fault(values, watch)?.map_or(Ok(packing), |why| Err(refuse(why)))
    }

    /// Whether the formula has a variable for each placement of `packing`, and yet no such model.
    fn excludes(&self, packing: &Verified, watch: &Watch) -> Result<bool> {
        // One variable stands for all the pieces that fit a hole.
        let has_twins = matches!(self.problem, Problem::Holes(_));
        let key = |it: &Placement| ((!has_twins).then_some(it.piece), it.cells.clone());
        let mut missing: HashSet<_> = packing.placements().iter().map(key).collect();
        let mut values = vec![None; self.found.variables];
        for (variable, placement) in self.header.placements() {
            values[variable] = Some(missing.remove(&key(&placement)));
        }
        Ok(missing.is_empty() && self.found.fault(values, watch)?.is_some())
    }

    /// The highest worth in the puzzle that the solver leaves open, where `Some(None)` is no solution
    /// at all, and its claim as a sentence. `value` is that of its model.
    fn word(&self, value: Option<u64>) -> (Option<Option<u64>>, Option<String>) {
        let Self { problem, header: Stored { share, at_least, .. }, found, said } = self;
        let (top, extended) = (at_least.unwrap_or(0).checked_sub(1), found.is_extended);
        let (ceiling, words) = match (said.claim, share, top) {
            (Claim::Unsatisfiable, Some((number, count)), _) => {
                (None, format!("share {number} of {count} of the cubes is unsatisfiable"))
            }
            (Claim::Unsatisfiable, ..) if extended => {
                (None, "the extended formula is unsatisfiable".into())
            }
            (Claim::Unsatisfiable, _, None) => (Some(None), "there is no solution".into()),
            (Claim::Unsatisfiable, _, Some(worth)) => (Some(top), none_beats(problem, worth)),
            (Claim::Optimal, ..) if extended => {
                (None, "the extended formula has no better model".into())
            }
            (Claim::Optimal, ..)
                if found.target.has_objective() && problem.goal() != Goal::Tile =>
            {
                (Some(value), "no packing is better".into())
            }
            _ => return (None, None),
        };
        (ceiling, Some(words))
    }

    /// Sets the solver's word against polycover's `own` result.
    fn conclude(self, packing: Option<Verified>, own: &Solution) -> Result<Decoded> {
        let [value, own_value] = [&packing, &own.packing].map(|it| Some(self.worth(it.as_ref()?)));
        let (mut ceiling, mut claim) = self.word(value);
        let Self { problem, header: Stored { case, .. }, found, said } = self;
        let own_bound = own.bound().and_then(|bound| problem.worth_for(bound));
        let own_bound = own_bound.or((own.status != Status::Infeasible).then_some(u64::MAX));
        let doubted =
            claim.take_if(|_| said.is_loose && ceiling.is_some_and(|top| top < own_bound));
        ceiling.take_if(|_| doubted.is_some());
        if ceiling.is_some_and(|ceiling| own_value > ceiling) {
            let (claim, found) = (claim.unwrap_or_default(), own.value().unwrap_or(0));
            let fault = format!("the solver says that {claim}, but there is one worth {found}");
            return Err(Error::Rejected(fault));
        }
        let (bound, proof) = match ceiling {
            Some(ceiling) if packing.is_none() || ceiling < own_bound => (ceiling, Proof::Solver),
            _ if packing.is_none() => (Some(crate::reference::ceiling(&problem)), Proof::Area),
            _ => (own_bound, own.proof),
        };
        let extended = found.is_extended;
        let claim = claim.filter(|_| extended || packing.is_none() || proof == Proof::Solver);
        let gave_up =
            packing.is_none() && (said.claim != Claim::Unsatisfiable || doubted.is_some());
        let solution = Solution::new(&problem, packing, bound, "solver", proof)?;
        Ok(Decoded { case, problem, solution, claim, doubted, gave_up, extended })
    }
}

/// That no solution is worth more than `worth`, in the words of the goal.
fn none_beats(problem: &Problem, worth: u64) -> String {
    let least = problem.value_for(worth);
    match (problem, problem.goal()) {
        (_, Goal::Cost) => format!("no solution costs less than {least}"),
        (Problem::Matrix(_), Goal::Fewest) => format!("no solution has fewer than {least} options"),
        (_, Goal::Fewest) => format!("no tiling has fewer than {least} pieces"),
        _ => format!("no packing reaches {}", worth + 1),
    }
}

/// Lines are read as they come. An ILP solver's file is read whole, and so is UTF-16, as PowerShell
/// saves output.
fn listen(mut output: impl Read, shape: Shape) -> Result<Output> {
    let failed = |error| Error::io("the output", error);
    let (mut bytes, mut reader) = (Vec::new(), Reader::new(shape));
    output.by_ref().take(4096).read_to_end(&mut bytes).map_err(failed)?;
    let (is_wide, is_ilp) = (bytes.contains(&0), shape.target == Target::Lp);
    if is_wide || is_ilp {
        let (most, why) = match is_wide {
            true => (MAX_WIDE_BYTES, "the output is too long unless saved as UTF-8"),
            false => (
                SPARE_BYTES + 200 * shape.columns.len(),
                "the output is far longer than a solution",
            ),
        };
        if output.by_ref().take(most as u64).read_to_end(&mut bytes).map_err(failed)? == most {
            return Err(Error::TooLarge(why.into()));
        }
    }
    if is_wide {
        bytes = crate::input::decode_text(&bytes)?.into();
    }
    if is_ilp {
        return solution::read(&String::from_utf8_lossy(&bytes), shape, false);
    }
    io::copy(&mut bytes.chain(output), &mut reader).map_err(failed)?;
    reader.finish()
}

fn blame(place: &str) -> impl Fn(Error) -> Error {
    move |error| if matches!(error, Error::Input(_)) { error.within(place) } else { error }
}
