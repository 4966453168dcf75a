//! A certificate's arguments as one VeriPB proof against the plain OPB export.
//!
//! Each region's argument ends in a constraint on its worth, and their sum is the bound. VeriPB
//! checks every step, so nothing here is trusted.

mod derivation;
mod model;
mod refutation;
mod search;
mod sweep;
mod tally;

use std::fs::File;
use std::io::BufReader;

use itertools::Itertools;

use self::derivation::{Derivation, Id, Name, Sum, clause};
use self::model::{Model, Rows, mismatch};
use super::Task;
use super::store::{Draft, Pieces};
use crate::checker::certificates::folder::{MODEL, file_name};
use crate::checker::certificates::manifest::{Argument, Manifest, RegionProof};
use crate::checker::proofs::clauses::Lit;
use crate::checker::proofs::weighting::Terms;
use crate::checker::regions::Atlas;
use crate::engine::Settings;
use crate::export::{Export, Request, Target};
use crate::puzzle::{Goal, Status};
use crate::sat::formats::linear::Linear;
use crate::support::{Error, Result, Watch};

pub(super) const PROOF: &str = "bound.pbp";
/// Past this the two files run to hundreds of megabytes.
const MAX_PLACEMENTS: usize = 500_000;

/// Adds the model and the proof to the draft, if the manifest claims a bound or that there is no
/// solution. If they are left out all the same, returns a phrase that says why.
pub(super) fn attach(
    task: &Task,
    draft: &Draft,
    manifest: &Manifest<Pieces>,
    atlas: &Atlas,
) -> Result<Option<String>> {
    let bounds_a_value = task.problem.goal() != Goal::Tile && manifest.claim.bound().is_some();
    if manifest.claim.status != Status::Infeasible && !bounds_a_value {
        return Ok(None);
    }
    let why = match task.with_overtime(|watch| write(draft, manifest, atlas, watch)) {
        Err(Error::Stopped) => "the run was stopped or its time ran out".into(),
        Err(Error::TooLarge(why)) => why,
        written => return written.map(|()| None),
    };
    draft.take_back(&[MODEL, PROOF])?;
    Ok(Some(format!("the VeriPB proof is left out: {why}")))
}

/// May leave parts after an error.
fn write(draft: &Draft, manifest: &Manifest<Pieces>, atlas: &Atlas, watch: &Watch) -> Result<()> {
    if atlas.regions.iter().map(|region| region.placements.len()).sum::<usize>() > MAX_PLACEMENTS {
        return Err(Error::TooLarge(format!("there are over {MAX_PLACEMENTS} placements")));
    }
    for own in &manifest.regions {
        let what = match own.argument {
            Argument::Windows { .. } => "a bound by windows",
            Argument::Tree { .. } => "a tree of cases",
            Argument::Cubes { .. } => "a refutation in cubes",
            _ => continue,
        };
        return Err(Error::TooLarge(format!("{what} has none")));
    }
    let request =
        Request { settings: Settings::plain(), case: manifest.case, ..Request::new(Target::Opb) };
    let mut export = Export::within(atlas.problem, &request, watch)?;
    export.restate(&manifest.problem);
    let (linear, placements) = export.linear().ok_or_else(mismatch)?;
    let mut variables = Vec::from_iter(atlas.regions.iter().map(|it| vec![0; it.placements.len()]));
    for (placement, variable) in placements.iter().zip(0..) {
        watch.check_at(variable as usize)?;
        let (region, index) = atlas.locate(placement).ok_or_else(mismatch)?;
        variables[region][index as usize] = variable;
    }

    let rows = Rows::new(linear);
    let mut proof = Derivation::new(linear.variables, rows.count, watch);
    let mut sum = Sum::of(proof.nothing);
    if let Some(zero) = linear.zero.filter(|&zero| linear.objective == Some(vec![(1, zero)])) {
        sum.add(1, proof.propagate(&clause([Lit::new(zero as usize, false)])));
    }
    for own in &manifest.regions {
        watch.check()?;
        let (region, variables) = (&atlas.regions[own.region - 1], &variables[own.region - 1]);
        let model = Model { region, users: region.users(watch)?, variables, rows: &rows };
        let first = proof.next_id();
        proof.line(format_args!("% region {} is worth at most {}", own.region, own.bound));
        sum.add(1, bound(&model, own, draft, &mut proof)?);
        proof.keep_only_latest(first);
    }
    let sum = proof.sum(sum);
    // The objective is the negated worth.
    let low = -manifest.regions.iter().map(|own| i128::from(own.bound)).sum::<i128>();
    let conclusion = match (manifest.claim.bound(), &manifest.pieces) {
        (None, _) if linear.objective.is_none() => format!("UNSAT : {sum}"),
        (None, _) => format!("BOUNDS INF : {sum} INF"),
        (Some(_), None) => format!("BOUNDS {low} : {sum} INF"),
        (Some(_), Some(Pieces(_, packing))) => {
            let places = packing.placements().iter().filter_map(|made| atlas.locate(made));
            let made = places.map(|(region, index)| variables[region][index as usize]);
            let high = -i128::from(atlas.problem.worth_of(packing.placements()));
            format!("BOUNDS {low} : {sum} {high} :{}", assignment(linear, made))
        }
    };
    draft.write(MODEL, watch, |out| export.write(out))?;
    draft.write(PROOF, watch, |out| {
        out.write_all(proof.text.as_bytes())?;
        writeln!(out, "output NONE;\nconclusion {conclusion};\nend pseudo-Boolean proof;")
    })
}

/// Derives the region's bound, or a contradiction if it has no solution.
fn bound(model: &Model, own: &RegionProof, draft: &Draft, proof: &mut Derivation) -> Result<Id> {
    let (region, watch) = (model.region, proof.watch);
    if region.items.iter().zip(&model.users).any(|(item, users)| users.len() < item.min as usize) {
        return Ok(proof.propagate(">= 1"));
    }
    let bound = match &own.argument {
        Argument::Weights(weighting) => weigh(model, weighting.terms(region, watch)?, proof)?,
        Argument::Refutation(formula) => {
            let path = draft.path(&file_name(&[own.region], "drat"));
            let drat = File::open(&path).map_err(|error| Error::io(&path, error))?;
            refutation::derive(model, formula, BufReader::new(drat), proof)?
        }
        Argument::Sweep { target, order, weighting, .. } => {
            sweep::derive(model, weighting.terms(region, watch)?, order, *target, proof)?
        }
        Argument::Search { target, weighting } => {
            search::derive(model, &weighting.terms(region, watch)?, *target, proof)?
        }
        Argument::Residues { modulus, weights } => {
            return contradict(model, *modulus, weights, proof);
        }
        _ => return Err(mismatch()),
    };
    // Every worth is a multiple of the step. In a tiling, the cells' demands add up to the floor.
    let step = region.step().into();
    let mut sum = Sum::of(bound).divided(step, step);
    for item in region.items.iter().positions(|item| item.is_cell() && region.floor > 0) {
        sum = sum.plus(model.row(item, false)?);
    }
    Ok(proof.sum(sum))
}

/// A weight argument: each constraint times its weight, each placement's excess cancelled by a
/// literal axiom, and a division by the scale.
fn weigh(model: &Model, terms: Terms, proof: &mut Derivation) -> Result<Id> {
    let Terms { region, mut balance, sets, .. } = terms;
    let (mut sum, step) = (Sum::of(proof.nothing), region.step().into());
    for (at, set) in sets.iter().enumerate().filter(|(_, set)| set.weight != 0) {
        proof.watch.check_at(at)?;
        let size = i128::from(set.weight).abs();
        match model.limit(set, set.weight > 0, proof)? {
            Some(row) => sum.add(size, row),
            None => set.members.iter().for_each(|&at| balance.excess[at as usize] += size),
        }
    }
    balance.excess.iter().zip(0..).for_each(|(&excess, at)| sum.add(excess, Name(model.lit(at))));
    Ok(proof.sum(sum.divided(balance.scale * step, step)))
}

/// Derives a contradiction from residues: their sum, divided by `modulus`, rounds up as a lower limit
/// and down as an upper one.
fn contradict(model: &Model, modulus: u32, weights: &[u32], proof: &mut Derivation) -> Result<Id> {
    let mut both = Sum::of(proof.nothing);
    for is_upper in [false, true] {
        let mut sum = Sum::of(proof.nothing);
        for (item, &weight) in weights.iter().enumerate().filter(|&(_, &own)| own != 0) {
            model.row(item, is_upper)?.into_iter().for_each(|row| sum.add(weight.into(), row));
        }
        both.add(1, proof.sum(sum.divided(modulus.into(), 1)));
    }
    Ok(proof.sum(both))
}

/// Every variable of the model, when the placements with these variables are made.
fn assignment(linear: &Linear, made: impl Iterator<Item = u32>) -> String {
    let mut values = vec![false; linear.variables];
    made.for_each(|variable| values[variable as usize] = true);
    // A chosen option brings its colours' variables with it.
    for row in &linear.rows {
        if let [(1, option), (-1, colour)] = row.terms[..] {
            values[colour as usize] |= values[option as usize];
        }
    }
    values.iter().zip(0..).map(|(&value, at)| format!(" {}", Name(Lit::new(at, value)))).collect()
}
