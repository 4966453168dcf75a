//! `manifest.json`: what a certificate claims, and the argument for each region.

use serde::{Deserialize, Serialize};

use super::atlas::Atlas;
use crate::error::Result;
use crate::input;
use crate::puzzle::{Goal, Placement, Problem};
use crate::solution::{Solution, Status};
use crate::verify::formula::Budget;
use crate::verify::weighting::Weighting;

pub(super) const VERSION: u32 = 1;
pub(super) const FILE_NAME: &str = "manifest.json";

#[derive(Serialize, Deserialize)]
pub(super) struct Manifest {
    pub(super) polycover_certificate: u32,
    /// The program that wrote it.
    pub(super) version: String,
    pub(super) case: usize,
    pub(super) status: Status,
    pub(super) value: Option<u64>,
    pub(super) upper_bound: Option<u64>,
    /// As an input file.
    pub(super) problem: String,
    pub(super) pieces: Option<Vec<Piece>>,
    /// All regions in order, or just one that has no solution. None for a tiling.
    pub(super) regions: Vec<RegionProof>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Piece {
    pub(super) piece: usize,
    pub(super) name: String,
    pub(super) cells: Vec<Vec<i32>>,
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

impl Manifest {
    pub(super) fn new(
        problem: &Problem,
        case: usize,
        solution: &Solution,
        atlas: &Atlas,
        regions: Vec<RegionProof>,
    ) -> Result<Self> {
        let piece = |(name, Placement { piece, cells }): (&str, &Placement)| {
            let cells = cells.iter().filter_map(|&cell| Some(problem.board()?.coordinates(cell)));
            Piece { piece: *piece, name: name.into(), cells: cells.collect() }
        };
        let (status, upper_bound) = conclusion(problem, solution.value(), atlas, &regions);
        Ok(Self {
            polycover_certificate: VERSION,
            version: env!("CARGO_PKG_VERSION").into(),
            case,
            status,
            value: solution.value(),
            upper_bound,
            problem: input::write(std::slice::from_ref(problem))?.1,
            pieces: solution.packing.as_ref().map(|packing| packing.named().map(piece).collect()),
            regions,
        })
    }
}

/// The status and upper bound that follow from a packing's value and the regions' bounds.
pub(super) fn conclusion(
    problem: &Problem,
    value: Option<u64>,
    atlas: &Atlas,
    proofs: &[RegionProof],
) -> (Status, Option<u64>) {
    let is_hopeless =
        |proof: &RegionProof| atlas.region(proof.region).is_some_and(|r| proof.bound < r.floor);
    if proofs.iter().any(is_hopeless) {
        return (Status::Infeasible, None);
    }
    let covers_all = proofs.iter().map(|proof| proof.region).eq(1..=atlas.regions.len());
    let bound = match problem.goal() {
        Goal::Tile => value,
        _ => covers_all.then(|| {
            proofs.iter().fold(0_u64, |sum, proof| sum.saturating_add(proof.bound as u64))
        }),
    };
    match value {
        None => (Status::Unknown, bound),
        Some(_) if value == bound => (Status::Optimal, bound),
        Some(_) => (Status::Feasible, bound),
    }
}
