//! A weight argument in the form that is drawn for a reader.

use num_integer::Integer;

use crate::checker::certificates::manifest::{Argument, RegionProof};
use crate::checker::regions::{Atlas, Subject};
use crate::puzzle::{Cell, Goal, Problem};
use crate::support::Watch;

/// An argument that a person can follow: cell weights under which no placement is light.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Colouring {
    /// The cells that have a weight.
    pub weights: Vec<(Cell, i64)>,
    /// The argument as a sentence.
    pub caption: String,
}

/// `None` unless weights alone prove something on a board, and there is time to add them up.
pub(super) fn describe(atlas: &Atlas, proofs: &[RegionProof], watch: &Watch) -> Option<Colouring> {
    // What a placement is worth where the goal minimises takes more than a caption to explain.
    let goal = atlas.problem.goal();
    if goal.minimises() || !matches!(atlas.problem, Problem::Board(_)) {
        return None;
    }
    let weightings = proofs.iter().map(|proof| match &proof.argument {
        Argument::Weights(weighting) => Some((atlas.region(proof.region)?, weighting)),
        _ => None,
    });
    let weightings: Vec<_> = weightings.collect::<Option<_>>()?;
    let scale = weightings.iter().map(|(_, weighting)| weighting.scale).reduce(|a, b| a.lcm(&b))?;
    let (mut weights, mut total, mut others) = (Vec::new(), 0, 0);
    for (region, weighting) in &weightings {
        let factor = scale / weighting.scale;
        total += weighting.check(region, watch).ok()?.total * i128::from(factor);
        others += weighting.cliques.len();
        for (item, &weight) in region.items.iter().zip(&weighting.weights) {
            match item.subject {
                Subject::Cell(cell) => weights.push((cell, weight.checked_mul(factor)?)),
                _ => others += usize::from(weight != 0),
            }
        }
    }
    let each = match goal {
        Goal::Pack => "",
        Goal::Value => " times its value",
        _ => " for each cell",
    };
    let with = (others > 0).then(|| format!(", with {others} cliques or pieces not drawn,"));
    let with = with.unwrap_or_default();
    let bound: i64 = proofs.iter().map(|proof| proof.bound).sum();
    let apart = if proofs.len() > 1 { ", region by region" } else { "" };
    let floor = weightings[0].0.floor;
    let conclusion = match goal {
        _ if bound < 0 => "there is no solution".into(),
        Goal::Tile if bound >= floor => return None,
        Goal::Tile => format!("at most {bound} of {floor} cells are covered"),
        _ => format!("at most {bound}{apart}"),
    };
    let caption = format!(
        "Every placement weighs at least {scale}{each}, and the board{with} {total}: {conclusion}"
    );
    Some(Colouring { weights, caption })
}
