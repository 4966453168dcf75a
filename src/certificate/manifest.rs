//! `manifest.json`: what a certificate claims, and the argument for each region.

use serde::{Deserialize, Serialize};

use super::atlas::Atlas;
use super::packing::Packing;
use crate::error::Result;
use crate::input;
use crate::puzzle::{Goal, Problem};
use crate::solution::{Solution, Status};
use crate::verify::formula::Budget;
use crate::verify::weighting::Weighting;

pub(super) const VERSION: u32 = 1;
pub(super) const FILE_NAME: &str = "manifest.json";

#[derive(Serialize, Deserialize)]
pub(super) struct Manifest<'a> {
    pub(super) polycover_certificate: u32,
    /// The program that wrote it.
    pub(super) version: String,
    pub(super) case: usize,
    pub(super) status: Status,
    pub(super) value: Option<u64>,
    pub(super) upper_bound: Option<u64>,
    /// As an input file.
    pub(super) problem: String,
    pub(super) pieces: Option<Packing<'a>>,
    /// All regions in order, or just one that has no solution. None for a tiling.
    pub(super) regions: Vec<RegionProof>,
    /// Which proofs of an outside solver were set aside, and why. No claim rests on these.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) notes: Vec<String>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct RegionProof {
    /// Counted from 1.
    pub(super) region: usize,
    /// No solution is worth more in this region.
    pub(super) bound: i64,
    #[serde(flatten)]
    pub(super) argument: Argument,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Argument {
    Weights(Weighting),
    /// The formula for `target` with these budgets has a refutation in the region's files.
    Refutation {
        target: i64,
        budgets: Vec<Budget>,
    },
}

impl RegionProof {
    pub(super) fn is_weights(&self) -> bool {
        matches!(self.argument, Argument::Weights(_))
    }
}

/// The names of a region's formula and refutation.
pub(super) fn region_files(region: usize) -> [String; 2] {
    ["cnf", "drat"].map(|extension| format!("region-{region}.{extension}"))
}

impl<'a> Manifest<'a> {
    pub(super) fn is_for(&self, problem: &Problem) -> bool {
        let stated = input::read(self.problem.as_bytes(), None);
        stated.is_ok_and(|input| input.cases == std::slice::from_ref(problem))
    }

    /// How much of the question it leaves open. Less is better.
    pub(super) fn gap(&self) -> (bool, u64) {
        let open = self.upper_bound.unwrap_or(u64::MAX).saturating_sub(self.value.unwrap_or(0));
        if self.status.is_final() { (false, 0) } else { (self.value.is_none(), open) }
    }

    /// Whether its claim rests on the list of regions, which is costly to make for a large board.
    pub(super) fn needs_atlas(&self, problem: &Problem) -> bool {
        !self.regions.is_empty() || self.upper_bound.is_some() && problem.goal() != Goal::Tile
    }

    pub(super) fn new(
        problem: &'a Problem,
        case: usize,
        solution: &'a Solution,
        atlas: Option<&Atlas>,
        regions: Vec<RegionProof>,
        notes: Vec<String>,
    ) -> Result<Self> {
        let (status, upper_bound) = conclusion(problem, solution.value(), atlas, &regions);
        Ok(Self {
            polycover_certificate: VERSION,
            version: env!("CARGO_PKG_VERSION").into(),
            case,
            status,
            value: solution.value(),
            upper_bound,
            problem: input::write(std::slice::from_ref(problem))?.1,
            pieces: solution.packing.as_ref().map(|packing| Packing::Found(problem, packing)),
            regions,
            notes,
        })
    }
}

/// The status and upper bound that follow from a packing's value and the regions' bounds. Without
/// an atlas nothing is known of the regions.
pub(super) fn conclusion(
    problem: &Problem,
    value: Option<u64>,
    atlas: Option<&Atlas>,
    proofs: &[RegionProof],
) -> (Status, Option<u64>) {
    let is_hopeless = |proof: &RegionProof| Some(proof.bound < atlas?.region(proof.region)?.floor);
    if proofs.iter().any(|proof| is_hopeless(proof) == Some(true)) {
        return (Status::Infeasible, None);
    }
    let numbers = || proofs.iter().map(|proof| proof.region);
    let covers_all = atlas.is_some_and(|atlas| numbers().eq(1..=atlas.regions.len()));
    let bound = match problem.goal() {
        Goal::Tile => value,
        // No bound is negative here, and a sum that saturates is still above every value.
        _ => covers_all.then(|| {
            proofs.iter().fold(0_u64, |sum, proof| sum.saturating_add(proof.bound.unsigned_abs()))
        }),
    };
    match value {
        None => (Status::Unknown, bound),
        Some(_) if value == bound => (Status::Optimal, bound),
        Some(_) => (Status::Feasible, bound),
    }
}
