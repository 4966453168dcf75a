//! Groups of options that share nothing with any other group.

use crate::cover::Cover;

/// Splits `options` where they share no item and no palette.
pub(super) fn group(cover: &Cover, options: Vec<u32>) -> Vec<Vec<u32>> {
    let mut sets = Sets::new(cover.items.len());
    for &option in &options {
        sets.join_all(&cover.options[option]);
    }
    for palette in cover.palettes() {
        let anchors: Vec<u32> = palette.iter().map(|tint| cover.options[tint.option][0]).collect();
        sets.join_all(&anchors);
    }
    sets.partition(options, |option| cover.options[option][0])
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
        things: impl IntoIterator<Item = u32>,
        member: impl Fn(u32) -> u32,
    ) -> Vec<Vec<u32>> {
        let mut group_of = vec![None; self.0.len()];
        let mut groups: Vec<Vec<u32>> = Vec::new();
        for thing in things {
            let group = *group_of[self.root(member(thing)) as usize].get_or_insert_with(|| {
                groups.push(Vec::new());
                groups.len() as u32 - 1
            });
            groups[group as usize].push(thing);
        }
        groups
    }
}
