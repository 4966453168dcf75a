//! Groups of options that share nothing with any other group.

use crate::cover::{Cover, Lists};
use crate::support::{Result, Watch};

/// Splits `options` where they share no item and no palette.
pub(super) fn group(cover: &Cover, options: &[u32], watch: &Watch) -> Result<Lists> {
    let mut sets = Sets::new(cover.items.len());
    for (step, &option) in options.iter().enumerate() {
        watch.check_at(step)?;
        sets.join_all(&cover.options[option]);
    }
    for palette in cover.palettes() {
        let anchors: Vec<u32> = palette.iter().map(|tint| cover.options[tint.option][0]).collect();
        sets.join_all(&anchors);
    }
    Ok(sets.partition(options.iter().copied(), |option| cover.options[option][0]))
}

/// Disjoint sets of indices, with path halving.
pub(super) struct Sets(Vec<u32>);

impl Sets {
    pub(super) fn new(count: usize) -> Self {
        Self((0..count as u32).collect())
    }

    fn root(&mut self, mut member: u32) -> u32 {
        while self.0[member as usize] != member {
            self.0[member as usize] = self.0[self.0[member as usize] as usize];
            member = self.0[member as usize];
        }
        member
    }

    pub(super) fn join_all(&mut self, members: &[u32]) {
        for pair in members.windows(2) {
            let (a, b) = (self.root(pair[0]), self.root(pair[1]));
            self.0[a.max(b) as usize] = a.min(b);
        }
    }

    /// Groups `things` by the set of their member, in order of first appearance.
    pub(super) fn partition(
        &mut self,
        things: impl Iterator<Item = u32> + Clone,
        member: impl Fn(u32) -> u32,
    ) -> Lists {
        const UNSEEN: u32 = u32::MAX;
        let (mut group_of, mut groups) = (vec![UNSEEN; self.0.len()], 0);
        for member in things.clone().map(&member) {
            let root = self.root(member) as usize;
            if group_of[root] == UNSEEN {
                (group_of[root], groups) = (groups, groups + 1);
            }
            group_of[member as usize] = group_of[root];
        }
        Lists::grouped(
            things.map(|thing| (group_of[member(thing) as usize], thing)),
            groups as usize,
        )
    }
}
