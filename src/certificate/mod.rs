//! Certificates: a packing, and a proof of its bound that can be checked without any search.
//!
//! ```
//! use polycover::{Limits, Problem, Puzzle, Settings, certificate, input};
//!
//! let problem: Problem = Puzzle::new(input::board("6x6")?, input::pieces(&["I4".into()])?)?.into();
//! let folder = tempfile::tempdir().unwrap();
//! certificate::certify(&problem, 1, folder.path(), &Settings::default(), &Limits::default())?;
//! let audit = certificate::verify(&problem, 1, folder.path(), &Limits::default())?;
//! assert_eq!((audit.value, audit.upper_bound), (Some(8), Some(8)));
//! # Ok::<(), polycover::Error>(())
//! ```

mod atlas;
mod audit;
mod manifest;
mod prove;
mod store;
mod veripb;
mod weights;

pub use audit::{Audit, verify};

use std::path::Path;

use num_integer::Integer;

use self::atlas::Atlas;
use self::manifest::{Argument, Manifest, RegionProof};
use self::prove::Prover;
use self::store::Draft;
use crate::engine::Proof;
use crate::error::Result;
use crate::limits::Limits;
use crate::puzzle::{Cell, Goal, Problem};
use crate::settings::{Settings, Shortcut};
use crate::solution::{Solution, Status};
use crate::solve::solve_with_weights;
use crate::verify::listing::Subject;

/// The share of a time limit that solving gets. The proof has the rest.
const SOLVING_SHARE: f64 = 0.6;

/// The result of [`certify`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Certified {
    /// As from [`solve`](crate::solve).
    pub solution: Solution,
    /// Why the certificate proves less than the solution claims, if it does.
    pub shortfall: Option<String>,
    /// The weights, where they alone prove a bound on a board.
    pub colouring: Option<Colouring>,
}

/// An argument that a person can follow: cell weights under which no placement is light.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Colouring {
    /// The cells that have a weight.
    pub weights: Vec<(Cell, i64)>,
    /// The argument as a sentence.
    pub caption: String,
}

/// Solves `problem` and writes its certificate to `folder/case-N`, whole or not at all.
pub fn certify(
    problem: &Problem,
    case: usize,
    folder: &Path,
    settings: &Settings,
    limits: &Limits,
) -> Result<Certified> {
    let watch = limits.start();
    let draft = Draft::new(folder, case)?;
    // Weights found without the dominated placements would not hold for them.
    let settings = &settings.clone().with(Shortcut::Dominance, false);
    let (mut solution, found) = solve_with_weights(problem, settings, &watch.share(SOLVING_SHARE))?;

    let atlas = Atlas::new(problem);
    let prover = Prover { atlas: &atlas, draft: &draft, settings, watch: &watch };
    let (proofs, obstacle) = match solution.status {
        Status::Optimal if problem.goal() == Goal::Tile => (Vec::new(), None),
        _ => prover.prove(&solution, found.as_ref())?,
    };
    let manifest = Manifest::new(problem, case, &solution, &atlas, proofs)?;
    veripb::write(problem, &manifest, &atlas, &solution, &draft, limits)?;
    let colouring = colouring(problem, &atlas, &manifest.regions);
    let (certified, is_impossible) = (manifest.upper_bound, manifest.status == Status::Infeasible);
    draft.publish(&manifest)?;

    let why = obstacle.unwrap_or_else(|| "the time ran out".into());
    let shortfall = match (solution.status, certified.zip(solution.upper_bound)) {
        (Status::Infeasible, _) if !is_impossible => {
            Some(format!("that there is no solution is not certified: {why}"))
        }
        (_, Some((proved, claimed))) if proved > claimed => {
            Some(format!("the bound {claimed} is not certified, only {proved}: {why}"))
        }
        _ => None,
    };
    if is_impossible && solution.status == Status::Unknown
        || certified.is_some_and(|b| Some(b) < solution.upper_bound)
    {
        solution.upper_bound = certified;
        solution.status = manifest.status;
        solution.proof = if manifest.regions.iter().all(RegionProof::is_weights) {
            Proof::Cliques
        } else {
            Proof::Unsat
        };
    }
    Ok(Certified { solution, shortfall, colouring })
}

fn colouring(problem: &Problem, atlas: &Atlas, proofs: &[RegionProof]) -> Option<Colouring> {
    let weighting = |proof| match proof {
        &RegionProof { argument: Argument::Weights(ref weighting), .. } => {
            Some((atlas.region(proof.region)?, weighting))
        }
        _ => None,
    };
    let weightings: Vec<_> = proofs.iter().map(weighting).collect::<Option<_>>()?;
    let scale = weightings.iter().map(|(_, weighting)| weighting.scale).reduce(|a, b| a.lcm(&b))?;
    let (mut weights, mut total, mut others) = (Vec::new(), 0, 0);
    for (region, weighting) in &weightings {
        let factor = scale / weighting.scale;
        total += weighting.check(region).ok()?.total * i128::from(factor);
        others += weighting.cliques.len();
        for (item, &weight) in region.items.iter().zip(&weighting.weights) {
            match item.subject {
                Subject::Cell(cell) => weights.push((cell, weight * factor)),
                _ => others += usize::from(weight != 0),
            }
        }
    }
    let Problem::Board(puzzle) = problem else { return None };
    let each = match puzzle.goal() {
        Goal::Pack => "",
        Goal::Value => " times its value",
        _ => " for each cell",
    };
    let with = if others > 0 {
        format!(", with {others} cliques or pieces not drawn,")
    } else {
        String::new()
    };
    let bound: i64 = proofs.iter().map(|proof| proof.bound).sum();
    let apart = if proofs.len() > 1 { ", region by region" } else { "" };
    let conclusion = match (puzzle.goal(), weightings[0].0.floor) {
        (Goal::Tile, floor) if bound >= floor => return None,
        (Goal::Tile, floor) if bound >= 0 => {
            format!("at most {bound} of {floor} cells are covered")
        }
        _ if bound < 0 => "there is no solution".into(),
        _ => format!("at most {bound}{apart}"),
    };
    let caption = format!(
        "Every placement weighs at least {scale}{each}, and the board{with} {total}: {conclusion}"
    );
    Some(Colouring { weights, caption })
}
