//! A region's tree of cubes. How a cube splits depends on the region alone, so runs agree on the
//! tree without a word, whatever their packings, weights, solvers and numbers of shards.

use std::collections::{BTreeMap, VecDeque};
use std::fs;
use std::time::Duration;

use itertools::Itertools;

use super::facts::{Facts, Part};
use crate::certificate::store::Draft;
use crate::checker::certificates::folder::file_name;
use crate::checker::proofs::clauses::Lit;
use crate::checker::proofs::cubes::{Cube, line};
use crate::checker::proofs::formula::{Encoding, Formula};
use crate::cover::branches;
use crate::prover::above;
use crate::run::Shard;
use crate::run::digest::digest;
use crate::run::shard::owns;
use crate::support::{Error, Result, Watch};

/// More cubes even out the shards' work, and add to its total.
const CUBES_PER_SHARD: usize = 4;
const MAX_FIRST_CUBES: usize = 1 << 16;

/// The leaves below some cubes.
#[derive(Default)]
pub(super) struct Leaves {
    pub(super) refuted: Vec<(Cube, Part)>,
    pub(super) open: Vec<Cube>,
    /// Of all runs, on these cubes and on those that they were split from.
    pub(super) time: Duration,
}

impl Facts<'_> {
    /// Each child takes one option and leaves out those before it, and the last leaves out all.
    /// That makes the leaves those of a binary tree, as the checker wants them.
    pub(super) fn children(&self, cube: &[Lit]) -> Vec<Cube> {
        let decided = cube.iter().map(|lit| (lit.variable(), lit.is_positive()));
        let (mut children, mut rest) = (Vec::new(), cube.to_vec());
        for option in branches(&self.cover, decided) {
            let taken = Lit::new(option as usize, true);
            children.push([&rest[..], &[taken]].concat());
            rest.push(!taken);
        }
        children.extend((!children.is_empty()).then_some(rest));
        children
    }

    /// The cubes that a run starts from: its share of some for each shard, or one for each thread.
    pub(super) fn first_cubes(&self, shard: Option<Shard>, watch: &Watch) -> Result<Vec<Cube>> {
        let wanted = shard.map_or(watch.threads, |it| it.count().saturating_mul(CUBES_PER_SHARD));
        let (mut growing, mut all) = (VecDeque::from([Cube::new()]), Vec::new());
        while growing.len() + all.len() < wanted.min(MAX_FIRST_CUBES)
            && let Some(cube) = growing.pop_front()
        {
            watch.check()?;
            let children = self.children(&cube);
            all.extend(children.is_empty().then_some(cube));
            growing.extend(children);
        }
        // A shuffle that all runs repeat, so that each shard is a fair sample of the whole.
        all.extend(growing);
        all.sort_by_cached_key(|cube| digest(line(cube)));
        let own = all.into_iter().enumerate().filter(|&(at, _)| owns(shard, &self.name, at));
        Ok(own.map(|(_, cube)| cube).collect())
    }

    /// A proof in any of `formulas` closes a cube, and all that lies within it.
    pub(super) fn leaves(
        &self,
        tops: &[Cube],
        formulas: &BTreeMap<String, Formula>,
        watch: &Watch,
    ) -> Result<Leaves> {
        let (mut leaves, mut waiting) = (Leaves::default(), VecDeque::new());
        for top in tops {
            let mut wider = (0..top.len()).map(|length| self.part(&top[..length], formulas, watch));
            if wider.find_map(Result::transpose).transpose()?.is_none() {
                waiting.push_back(top.clone());
            }
        }
        while let Some(cube) = waiting.pop_front() {
            watch.check()?;
            if let Some(part) = self.part(&cube, formulas, watch)? {
                leaves.time += part.time;
                leaves.refuted.push((cube, part));
            } else if let Some(lost) = self.split(&cube)
                && let children @ [_, ..] = &self.children(&cube)[..]
            {
                leaves.time += lost;
                waiting.extend(children.iter().cloned());
            } else {
                leaves.open.push(cube);
            }
        }
        Ok(leaves)
    }

    /// The formulas that prove `goal`, if every cube of every shard is refuted. Their files go to
    /// `draft`, if there is one.
    pub(super) fn join(
        &self,
        goal: i64,
        draft: Option<&Draft>,
        watch: &Watch,
    ) -> Result<Option<Vec<Formula>>> {
        let (region, mut known) = (self.region, self.formulas(above(self.region, goal)));
        let Leaves { refuted, open, .. } = self.leaves(&[Cube::new()], &known, watch)?;
        if !open.is_empty() {
            return Ok(None);
        }
        let groups = refuted.iter().into_group_map_by(|(_, part)| &part.formula);
        known.retain(|name, _| groups.contains_key(name));
        let mut names = Vec::new();
        let mut name = |numbers: &[usize], extension| {
            names.push(file_name(numbers, extension));
            file_name(numbers, extension)
        };
        let write = |draft: &Draft| {
            for ((key, formula), number) in known.iter().zip(1..) {
                let (encoding, leaves) = (Encoding::new(region, formula, watch)?, &groups[key]);
                draft.write(&name(&[region.number, number], "cnf"), watch, |out| {
                    encoding.write(out)
                })?;
                draft.write(&name(&[region.number, number], "cubes"), watch, |out| {
                    leaves.iter().try_for_each(|(cube, _)| writeln!(out, "{}", line(cube)))
                })?;
                for ((_, Part { file, .. }), cube) in leaves.iter().zip(1..) {
                    watch.check()?;
                    // The proofs may fill most of the disk, and no file is ever changed in place.
                    let path = draft.path(&name(&[region.number, number, cube], "drat"));
                    let linked =
                        fs::hard_link(file, &path).or_else(|_| fs::copy(file, &path).map(drop));
                    linked.map_err(|error| Error::io(&path, error))?;
                }
            }
            Ok(())
        };
        if let Some((draft, Err(error))) = draft.zip(draft.map(write)) {
            return draft.take_back(&names).and(Err(error));
        }
        Ok(Some(known.into_values().collect()))
    }
}
