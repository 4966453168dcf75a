//! Turns another solver's output for an export into a verified packing.

use super::Target;
use super::header::Header;
use crate::cnf::model::{self, Claim};
use crate::cnf::{Cnf, Lit, read_clause};
use crate::engine::{Proof, complete_model};
use crate::error::{Error, InputError, Result};
use crate::limits::{Limits, Watch};
use crate::puzzle::{Goal, Problem};
use crate::settings::Settings;
use crate::solution::Solution;
use crate::solve::solve_within;
use crate::verify::{Verified, verify_answer};

/// The result of [`decode`].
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
    /// Whether the solver ended without an answer.
    pub gave_up: bool,
}

/// Reads `output` for the exported `formula`. A model that does not satisfy the formula is
/// [`Error::Rejected`].
///
/// A model shows a packing but no bound, so polycover works on one of its own within `limits`.
/// That also exposes a false "unsatisfiable" wherever it finds a packing in time.
pub fn decode(formula: &str, output: &str, limits: &Limits) -> Result<Decoded> {
    let blame = |place: &str, error: Error| match error {
        Error::Input(fault) => Error::Invalid(format!("{place}: {fault}")),
        other => other,
    };
    let header = Header::read(formula).map_err(|error| blame("the formula", error))?;
    let cnf = hard_clauses(formula, &header).map_err(|fault| blame("the formula", fault.into()))?;
    let said =
        model::read(output, header.variables).map_err(|fault| blame("the output", fault.into()))?;
    let unhurried = limits.without_time().start();
    let packing =
        said.values.map(|values| packing(&header, &cnf, &values, &unhurried)).transpose()?;

    let (problem, value) = (&header.problem, packing.as_ref().map(Verified::value));
    let floor = header.at_least.unwrap_or(0);
    // The highest value that the solver leaves open, where `None` is no solution at all.
    let (ceiling, claim) = match (said.claim, header.share) {
        (Claim::Unsatisfiable, Some((number, count))) => {
            (None, Some(format!("share {number} of {count} of the cubes is unsatisfiable")))
        }
        (Claim::Unsatisfiable, _) if floor == 0 => {
            (Some(None), Some("there is no solution".into()))
        }
        (Claim::Unsatisfiable, _) => {
            (Some(Some(floor - 1)), Some(format!("no packing reaches {floor}")))
        }
        (Claim::Optimal, _) if header.target.optimises() && problem.goal() != Goal::Tile => {
            (Some(value), Some("no packing is better".into()))
        }
        _ => (None, None),
    };

    let settings = Settings::default().unchecked();
    let own = solve_within(problem, &settings, &limits.start())?;
    if let Some(ceiling) = ceiling.filter(|&ceiling| own.value() > ceiling) {
        let (claim, found) = (claim.unwrap_or_default(), own.value().max(ceiling).unwrap_or(0));
        return Err(Error::Rejected(format!(
            "the solver says that {claim}, but there is one worth {found}"
        )));
    }
    let own_bound =
        own.upper_bound.or((own.status != crate::Status::Infeasible).then_some(u64::MAX));
    let (bound, proof) = match ceiling {
        Some(ceiling) if packing.is_none() || ceiling < own_bound => (ceiling, Proof::Solver),
        _ if packing.is_none() => (Some(crate::reference::ceiling(problem)), Proof::Area),
        _ => (own_bound, own.proof),
    };
    let claim = claim.filter(|_| packing.is_none() || proof == Proof::Solver);
    let solution = Solution::new(problem, packing, bound, "solver", proof)?;
    let gave_up = said.claim == Claim::Unknown;
    Ok(Decoded { case: header.case, problem: header.problem, solution, claim, gave_up })
}

fn packing(header: &Header, cnf: &Cnf, values: &[Option<bool>], watch: &Watch) -> Result<Verified> {
    let refuse =
        |why: String| Error::Rejected(format!("the model does not satisfy the formula: {why}"));
    // A placement that the model leaves out is not made.
    let mut values = values.to_vec();
    values[..header.placements.len()].iter_mut().for_each(|value| *value = value.or(Some(false)));
    let model = complete_model(cnf, &[], &values, watch)?.map_err(refuse)?;
    let chosen = header.placements.iter().zip(model).filter(|(_, is_chosen)| *is_chosen);
    let packing =
        verify_answer(&header.problem, chosen.map(|(placement, _)| placement.clone()).collect())
            .map_err(|fault| refuse(fault.to_string()))?;
    match header.at_least.filter(|&floor| packing.value() < floor) {
        Some(floor) => Err(refuse(format!("it reaches {}, not {floor}", packing.value()))),
        None => Ok(packing),
    }
}

/// OPB has none: its constraints are the verifier's rules and the header's value.
fn hard_clauses(formula: &str, header: &Header) -> Result<Cnf, InputError> {
    let mut cnf = Cnf::with_variables(header.variables);
    if header.target == Target::Opb {
        return Ok(cnf);
    }
    let (mut promised, mut hard, mut clause, mut seen) = (None, "h", Vec::<Lit>::new(), 0);
    for (line, number) in formula.lines().zip(1..) {
        let words: Vec<&str> = line.split_whitespace().collect();
        let literals = match (header.target, &words[..]) {
            (_, [] | ["c" | "a", ..] | ["p", "inccnf"]) => continue,
            (_, ["p", _, _, clauses, top @ ..]) => {
                (promised, hard) =
                    (clauses.parse::<usize>().ok(), top.first().copied().unwrap_or(hard));
                continue;
            }
            (Target::Wcnf | Target::WcnfOld, [weight, rest @ ..]) => {
                (*weight == hard).then_some(rest)
            }
            (_, all) => Some(all),
        };
        seen += 1;
        if let Some(literals) = literals {
            read_clause(literals.iter().copied(), header.variables, &mut clause)
                .map_err(|why| InputError::at_line(number, why))?;
            cnf.add(clause.iter().copied());
        }
    }
    let is_counted = matches!(header.target, Target::Dimacs | Target::WcnfOld);
    if is_counted && promised != Some(seen) {
        return Err(InputError::whole(format!(
            "it has {seen} clauses, which its `p` line does not say"
        )));
    }
    Ok(cnf)
}
