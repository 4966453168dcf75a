//! `manifest.json`: what a certificate claims, and the argument for each region.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::statement::statement;
use crate::checker::proofs::formula::Formula;
use crate::checker::proofs::sweep::{Ahead, Window};
use crate::checker::proofs::tree::Step;
use crate::checker::proofs::weighting::Weighting;
use crate::checker::regions::Atlas;
use crate::checker::{Verified, name_of, verify_answer};
use crate::puzzle::{Cell, Goal, Placement, Problem, Status};
use crate::support::Result;

/// The newest format. A certificate is written in the first that can hold it.
pub(super) const VERSION: u32 = 4;

/// Its pieces are written straight from an answer, and read as a list.
#[derive(Serialize, Deserialize)]
pub(crate) struct Manifest<Pieces = Vec<Piece>> {
    pub(crate) polycover_certificate: u32,
    /// The program that wrote it.
    pub(crate) version: String,
    pub(crate) case: usize,
    #[serde(flatten)]
    pub(crate) claim: Claim,
    /// The problem's [`statement`], to the letter.
    pub(crate) problem: String,
    pub(crate) pieces: Option<Pieces>,
    /// All regions in order, or just one that has no solution. None for a tiling.
    pub(crate) regions: Vec<RegionProof>,
    /// Which proofs of an outside solver were set aside, and why. No claim rests on these.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) notes: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) struct Claim {
    pub(crate) status: Status,
    pub(crate) value: Option<u64>,
    pub(crate) upper_bound: Option<u64>,
    /// In its place, under a goal that minimises.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) lower_bound: Option<u64>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Piece<Name = String, Coordinates = Point> {
    pub(crate) piece: usize,
    pub(crate) name: Name,
    pub(crate) cells: Vec<Coordinates>,
}

#[derive(Deserialize)]
#[serde(try_from = "Vec<i32>")]
pub(crate) struct Point(pub(super) Cell);

impl TryFrom<Vec<i32>> for Point {
    type Error = &'static str;

    fn try_from(axes: Vec<i32>) -> Result<Self, Self::Error> {
        Cell::from_coordinates(&axes).map(Self).ok_or("a cell needs two or three coordinates")
    }
}

#[derive(Serialize, Deserialize)]
pub(crate) struct RegionProof {
    /// Counted from 1.
    pub(crate) region: usize,
    /// No solution is worth more in this region.
    pub(crate) bound: i64,
    #[serde(flatten)]
    pub(crate) argument: Argument,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Argument {
    Weights(Weighting),
    /// The formula has a refutation in the region's files.
    Refutation(Formula),
    /// Each formula has a list of cubes, and a refutation under each. Together they miss nothing.
    Cubes {
        formulas: Vec<Formula>,
    },
    /// A sweep over the cells in `order` meets no solution worth `target`.
    Sweep {
        target: i64,
        order: Vec<u32>,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        ahead: Vec<Ahead>,
        weighting: Weighting,
    },
    /// What the windows waste comes off the weights' total.
    Windows {
        windows: Vec<Window>,
        weighting: Weighting,
    },
    /// A search meets no solution worth `target`.
    Search {
        target: i64,
        weighting: Weighting,
    },
    /// No case of a tree has a solution worth `target`.
    Tree {
        target: i64,
        steps: Vec<Step>,
    },
    /// The items' equations have no solution modulo `modulus`.
    Residues {
        modulus: u32,
        weights: Vec<u32>,
    },
}

impl Manifest {
    pub(crate) fn is_for(&self, problem: &Problem) -> bool {
        self.problem == statement(problem)
    }

    /// Takes the packing out, and checks that it is a solution whose pieces bear their own names.
    pub(crate) fn take_packing(&mut self, problem: &Problem) -> Result<Option<Verified>> {
        let (Some(pieces), mut names) = (self.pieces.take(), BTreeSet::new()) else {
            return Ok(None);
        };
        let placements = pieces.into_iter().map(|Piece { piece, name, cells }| {
            names.insert((piece, name));
            Placement::new(piece, cells.into_iter().map(|point| point.0).collect())
        });
        let packing = verify_answer(problem, placements.collect())?;
        names.iter().try_for_each(|(piece, name)| check_name(problem, *piece, name))?;
        Ok(Some(packing))
    }
}

/// The names of options are no part of the statement, so an option may also go by its place there.
pub(super) fn check_name(problem: &Problem, piece: usize, name: &str) -> Result<()> {
    let own = name_of(problem, piece);
    let is_place = matches!(problem, Problem::Matrix(_)) && name == (piece + 1).to_string();
    ensure!(name == own || is_place, "it calls piece {piece} {name:?}, but its name is {own:?}");
    Ok(())
}

/// The first format that can hold these.
pub(crate) fn needed_version(problem: &Problem, proofs: &[RegionProof]) -> u32 {
    let version = |proof: &RegionProof| match proof.argument {
        Argument::Weights(_) | Argument::Refutation(_) => 1,
        Argument::Sweep { .. } | Argument::Windows { .. } | Argument::Search { .. } => 2,
        Argument::Tree { .. } | Argument::Residues { .. } => 3,
        Argument::Cubes { .. } => 4,
    };
    let for_problem = match (problem, problem.goal()) {
        (_, Goal::Cost) | (Problem::Matrix(_), Goal::Fewest) => 3,
        (Problem::Board(puzzle), _) if !puzzle.has_plain_rules() => 2,
        _ => 1,
    };
    proofs.iter().map(version).fold(for_problem, u32::max)
}

impl Claim {
    /// What follows from a packing's value and the regions' bounds. Without an atlas nothing is known
    /// of the regions.
    pub(crate) fn new(
        problem: &Problem,
        value: Option<u64>,
        atlas: Option<&Atlas>,
        proofs: &[RegionProof],
    ) -> Self {
        let is_hopeless =
            |proof: &RegionProof| Some(proof.bound < atlas?.region(proof.region)?.floor);
        let numbers = proofs.iter().map(|proof| proof.region);
        let covers_all = atlas.is_some_and(|atlas| numbers.eq(1..=atlas.regions.len()));
        // No bound is negative unless it is hopeless, and a sum that saturates is above every value.
        let worth =
            proofs.iter().map(|proof| proof.bound.unsigned_abs()).fold(0, u64::saturating_add);
        let bound = match problem.goal() {
            Goal::Tile => value,
            _ => covers_all.then(|| problem.value_for(worth)),
        };
        let (status, bound) = match value {
            _ if proofs.iter().any(|it| is_hopeless(it) == Some(true)) => {
                (Status::Infeasible, None)
            }
            None => (Status::Unknown, bound),
            Some(_) if value == bound => (Status::Optimal, bound),
            Some(_) => (Status::Feasible, bound),
        };
        let [upper_bound, lower_bound] =
            if problem.goal().minimises() { [None, bound] } else { [bound, None] };
        Self { status, value, upper_bound, lower_bound }
    }

    /// No answer has a better value.
    pub(crate) fn bound(self) -> Option<u64> {
        self.upper_bound.or(self.lower_bound)
    }
}
