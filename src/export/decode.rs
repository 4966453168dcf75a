//! Turns another solver's output for an export into a verified packing.

use std::io::{self, Read};
use std::time::Duration;

use super::Target;
use super::header::Stored;
use crate::checker::{Verified, verify_answer};
use crate::engine::{Proof, Settings};
use crate::puzzle::{Goal, Placement, Problem};
use crate::run::{Solution, solve_within};
use crate::sat::backend::complete_model;
use crate::sat::output::{Claim, Output, Reader};
use crate::sat::{Cnf, Lit, read_clause};
use crate::support::{Error, InputError, Limits, Result, Watch};

/// The longest output in UTF-16 or UTF-32.
const MAX_WIDE_BYTES: u64 = 2000 << 20;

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
    let header = Stored::read(formula).map_err(blame("the formula"))?;
    let mut reader = Reader::new(header.variables);
    reader.feed(output.as_bytes());
    Reply::new(formula, header, reader)?.decode(&limits.without_time(), limits.start().time_left())
}

/// A solver's output for an export, read but not checked yet: [`decode`] in two steps, for output
/// of any length.
pub struct Reply<'a> {
    formula: &'a str,
    header: Stored,
    said: Output,
}

impl<'a> Reply<'a> {
    /// Reads `output` to its end, and keeps only its status and its last model.
    pub fn read(formula: &'a str, mut output: impl Read) -> Result<Self> {
        let header = Stored::read(formula).map_err(blame("the formula"))?;
        let failed = |error| Error::io("the output", error);
        let (mut reader, mut start) = (Reader::new(header.variables), Vec::new());
        output.by_ref().take(4096).read_to_end(&mut start).map_err(failed)?;
        // Zero bytes mean UTF-16 or UTF-32, as PowerShell saves output. That is decoded whole.
        if start.contains(&0) {
            if output.take(MAX_WIDE_BYTES).read_to_end(&mut start).map_err(failed)? as u64
                == MAX_WIDE_BYTES
            {
                return Err(Error::TooLarge("the output is too long unless saved as UTF-8".into()));
            }
            reader.feed(crate::input::decode_text(&start).map_err(blame("the output"))?.as_bytes());
        } else {
            io::copy(&mut start.chain(output), &mut reader).map_err(failed)?;
        }
        Self::new(formula, header, reader)
    }

    fn new(formula: &'a str, header: Stored, reader: Reader) -> Result<Self> {
        let said = reader.finish().map_err(Error::from).map_err(blame("the output"))?;
        Ok(Self { formula, header, said })
    }

    /// Checks the reply within `limits`, and spends at most `for_bound` of that time on a bound.
    pub fn decode(self, limits: &Limits, for_bound: Option<Duration>) -> Result<Decoded> {
        let (Self { formula, header, said }, watch) = (self, limits.start());
        drop(watch.claim(2 * formula.len(), "the formula")?);
        let values = said.values.as_deref().unwrap_or_default();
        let chosen = header.chosen(formula, values, &watch).map_err(blame("the formula"))?;
        let cnf = hard_clauses(formula, &header, &watch).map_err(blame("the formula"))?;
        let packing = said.values.map(|values| packing(&header, chosen, &cnf, values, &watch));
        drop(cnf);
        let time = for_bound.into_iter().chain(watch.time_left()).min();
        let limits = time.map_or_else(|| limits.clone(), |time| limits.clone().time(time));
        conclude(header, said.claim, packing.transpose()?, &limits)
    }
}

fn blame(place: &str) -> impl Fn(Error) -> Error {
    move |error| match error {
        Error::Input(fault) => Error::Invalid(format!("{place}: {fault}")),
        other => other,
    }
}

/// Sets the solver's word against what polycover finds within `limits`.
fn conclude(
    header: Stored,
    said: Claim,
    packing: Option<Verified>,
    limits: &Limits,
) -> Result<Decoded> {
    let (problem, value) = (&header.problem, packing.as_ref().map(Verified::value));
    let floor = header.at_least.unwrap_or(0);
    // The highest value that the solver leaves open, where `None` is no solution at all.
    let (ceiling, claim) = match (said, header.share) {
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
    let gave_up = matches!(said, Claim::Unknown | Claim::Nothing);
    Ok(Decoded { case: header.case, problem: header.problem, solution, claim, gave_up })
}

fn packing(
    header: &Stored,
    chosen: Vec<Placement>,
    cnf: &Cnf,
    mut values: Vec<Option<bool>>,
    watch: &Watch,
) -> Result<Verified> {
    let refuse =
        |why: String| Error::Rejected(format!("the model does not satisfy the formula: {why}"));
    // A placement that the model leaves out is not made.
    values[..header.placements].iter_mut().for_each(|value| *value = value.or(Some(false)));
    complete_model(cnf, &[], &values, watch)?.map_err(refuse)?;
    let packing =
        verify_answer(&header.problem, chosen).map_err(|fault| refuse(fault.to_string()))?;
    match header.at_least.filter(|&floor| packing.value() < floor) {
        Some(floor) => Err(refuse(format!("it reaches {}, not {floor}", packing.value()))),
        None => Ok(packing),
    }
}

/// OPB has none: its constraints are the verifier's rules and the header's value.
fn hard_clauses(formula: &str, header: &Stored, watch: &Watch) -> Result<Cnf> {
    let mut cnf = Cnf::with_variables(header.variables);
    if header.target == Target::Opb {
        return Ok(cnf);
    }
    let (mut promised, mut hard, mut clause, mut seen) = (None, "h", Vec::<Lit>::new(), 0);
    let mut words = Vec::new();
    for (line, number) in formula.lines().zip(1..) {
        watch.check_at(number)?;
        if line.starts_with("c ") {
            continue;
        }
        words.clear();
        words.extend(line.split_whitespace());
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
        ))
        .into());
    }
    Ok(cnf)
}
