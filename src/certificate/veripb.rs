//! A weight argument as a VeriPB proof against the plain OPB export.
//!
//! The proof adds up each constraint times its weight, cancels each placement's excess with a
//! literal axiom, and divides by the scale. A clique is built up one member at a time.

use std::collections::HashMap;
use std::fmt::Write as _;

use super::stopping;
use super::store::Draft;
use crate::checker::certificates::manifest::{Argument, Manifest, RegionProof};
use crate::checker::proofs::weighting::Weighting;
use crate::checker::regions::atlas::Atlas;
use crate::checker::regions::listing::Region;
use crate::engine::Settings;
use crate::export::{Export, Request, Target};
use crate::puzzle::{Goal, Problem, Status};
use crate::run::Solution;
use crate::sat::formats::linear::{Linear, Relation};
use crate::support::{Error, Result, Watch};

pub(super) const FORMULA: &str = "problem.opb";
pub(super) const PROOF: &str = "bound.pbp";
/// Past this the two files run to hundreds of megabytes.
const MAX_PLACEMENTS: usize = 500_000;

/// Writes nothing unless weights alone prove a bound, and may leave parts after an error.
pub(super) fn write(
    problem: &Problem,
    manifest: &Manifest,
    atlas: &Atlas,
    solution: &Solution,
    draft: &Draft,
    watch: &Watch,
) -> Result<()> {
    let is_impossible = manifest.status == Status::Infeasible;
    let bounds_a_value = problem.goal() != Goal::Tile && manifest.upper_bound.is_some();
    let placements: usize = atlas.regions.iter().map(|region| region.placements.len()).sum();
    let is_by_weights = manifest.regions.iter().all(RegionProof::is_weights);
    if !(is_impossible || bounds_a_value) || !is_by_weights || placements > MAX_PLACEMENTS {
        return Ok(());
    }
    let request =
        Request { settings: Settings::plain(), case: manifest.case, ..Request::new(Target::Opb) };
    let export = Export::within(problem, &request, watch)?;
    let mismatch =
        || Error::Rejected("the export and the verifier list different placements".into());
    let (linear, placements) = export.linear().ok_or_else(mismatch)?;
    let mut variables: Vec<Vec<u32>> =
        atlas.regions.iter().map(|r| vec![0; r.placements.len()]).collect();
    for (placement, variable) in placements.iter().zip(0..) {
        watch.check_at(variable as usize)?;
        let (region, index) = atlas.locate(placement).ok_or_else(mismatch)?;
        variables[region][index as usize] = variable;
    }

    let mut proof = Derivation::new(linear);
    let mut sum = proof.add("rup >= 0".into());
    if let Some(zero) = linear.zero.filter(|&zero| linear.objective == Some(vec![(1, zero)])) {
        sum = proof.add(format!("rup 1 ~x{} >= 1", zero + 1));
    }
    for own in &manifest.regions {
        if let Argument::Weights(weighting) = &own.argument {
            let (region, variables) = (&atlas.regions[own.region - 1], &variables[own.region - 1]);
            let bound = proof.region(region, variables, weighting, watch);
            watch.check()?;
            let bound = bound.ok_or_else(mismatch)?;
            sum = proof.add(format!("pol {sum} {bound} +"));
        }
    }
    let conclusion = match (manifest.upper_bound, &solution.packing) {
        (None, _) if linear.objective.is_none() => format!("UNSAT : {sum}"),
        (None, _) => format!("BOUNDS INF : {sum} INF"),
        (Some(bound), None) => format!("BOUNDS {} : {sum} INF", -i128::from(bound)),
        (Some(bound), Some(packing)) => {
            let mut signs = vec!["~"; linear.variables];
            for (region, index) in
                packing.placements().iter().filter_map(|placement| atlas.locate(placement))
            {
                signs[variables[region][index as usize] as usize] = "";
            }
            // A chosen option brings its colours' variables with it.
            for row in &linear.rows {
                if let [(1, option), (-1, colour)] = row.terms[..]
                    && signs[option as usize].is_empty()
                {
                    signs[colour as usize] = "";
                }
            }
            let model = signs.iter().zip(1..).map(|(sign, number)| format!("{sign}x{number}"));
            let (low, high) = (-i128::from(bound), -i128::from(packing.value()));
            format!("BOUNDS {low} : {sum} {high} : {}", model.collect::<Vec<_>>().join(" "))
        }
    };
    stopping::write(draft, FORMULA, watch, |out| export.write(out))?;
    stopping::write(draft, PROOF, watch, |out| {
        writeln!(out, "pseudo-Boolean proof version 3.0\nf {};", proof.given)?;
        writeln!(
            out,
            "{}output NONE;\nconclusion {conclusion};\nend pseudo-Boolean proof;",
            proof.text
        )
    })
}

struct Derivation {
    /// The number of each constraint, by its variables, whether it is an upper limit, and the limit.
    rows: HashMap<(Vec<u32>, bool, i64), usize>,
    given: usize,
    last: usize,
    text: String,
}

impl Derivation {
    fn new(linear: &Linear) -> Self {
        let (mut rows, mut given) = (HashMap::new(), 0);
        for row in &linear.rows {
            // VeriPB reads an equation as two constraints.
            let sides: &[bool] = match row.relation {
                Relation::AtLeast => &[false],
                Relation::Exactly => &[false, true],
                Relation::AtMost => &[true],
            };
            for &is_upper in sides {
                given += 1;
                if row.terms.iter().all(|&(factor, _)| factor == 1) {
                    rows.insert(
                        (
                            row.terms.iter().map(|&(_, variable)| variable).collect(),
                            is_upper,
                            row.bound,
                        ),
                        given,
                    );
                }
            }
        }
        Self { rows, given, last: given, text: String::new() }
    }

    fn add(&mut self, rule: String) -> usize {
        self.text += &(rule + ";\n");
        self.last += 1;
        self.last
    }

    /// Derives the region's bound, or a contradiction if it has no solution. `None` also if stopped.
    fn region(
        &mut self,
        region: &Region,
        variables: &[u32],
        weighting: &Weighting,
        watch: &Watch,
    ) -> Option<usize> {
        let mut users = vec![Vec::new(); region.items.len()];
        for (listed, &variable) in region.placements.iter().zip(variables) {
            listed.items.iter().for_each(|&item| users[item as usize].push(variable));
        }
        users.iter_mut().for_each(|list| list.sort_unstable());
        if region.items.iter().zip(&users).any(|(item, users)| users.len() < item.min as usize) {
            return Some(self.add("rup >= 1".into()));
        }
        let balance = weighting.check(region, watch).ok()?;
        let mut sum = format!("pol {}", self.given + 1);
        for clique in weighting.cliques.iter().filter(|clique| !clique.placements.is_empty()) {
            watch.check().ok()?;
            let members: Vec<u32> =
                clique.placements.iter().map(|&at| variables[at as usize] + 1).collect();
            let at_most_one = self.clique(&members);
            write!(sum, " {at_most_one} {} * +", clique.weight).ok()?;
        }
        let row = |users: &Vec<u32>, is_upper: bool, limit: u32| {
            self.rows.get(&(users.clone(), is_upper, limit.into()))
        };
        let weighted = || {
            region
                .items
                .iter()
                .zip(&users)
                .zip(&weighting.weights)
                .filter(|((_, users), _)| !users.is_empty())
        };
        for ((item, users), &weight) in weighted().filter(|&(_, &weight)| weight != 0) {
            let row = row(users, weight > 0, if weight > 0 { item.max } else { item.min })?;
            write!(sum, " {row} {} * +", weight.unsigned_abs()).ok()?;
        }
        for (&excess, variable) in
            balance.excess.iter().zip(variables).filter(|&(&excess, _)| excess > 0)
        {
            write!(sum, " x{} {excess} * +", variable + 1).ok()?;
        }
        write!(sum, " {} d {} *", i128::from(weighting.scale) * balance.step, balance.step).ok()?;
        // In a tiling, the demands of the cells add up to the floor.
        for ((item, users), _) in
            weighted().filter(|((item, _), _)| region.floor > 0 && item.is_cell() && item.min > 0)
        {
            write!(sum, " {} +", row(users, false, item.min)?).ok()?;
        }
        Some(self.add(sum))
    }

    /// A new member excludes all earlier ones by propagation. That and the clique so far, added
    /// and divided, give the larger clique.
    fn clique(&mut self, members: &[u32]) -> usize {
        let mut so_far = self.add(format!("pol ~x{}", members[0]));
        let mut earlier = format!("1 ~x{}", members[0]);
        for (count, member) in members.iter().enumerate().skip(1) {
            let excludes = self.add(format!("rup {count} ~x{member} {earlier} >= {count}"));
            so_far = match count {
                1 => excludes,
                _ => self.add(format!("pol {so_far} {} * {excludes} + {count} d", count - 1)),
            };
            earlier += &format!(" 1 ~x{member}");
        }
        so_far
    }
}
