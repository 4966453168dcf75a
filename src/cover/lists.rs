//! Many short lists of indices in one allocation.

use std::ops::Index;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Lists {
    starts: Vec<u32>,
    entries: Vec<u32>,
}

impl Default for Lists {
    fn default() -> Self {
        Self { starts: vec![0], entries: Vec::new() }
    }
}

impl Lists {
    pub(crate) fn push(&mut self, list: impl IntoIterator<Item = u32>) {
        self.entries.extend(list);
        self.starts.push(self.entries.len() as u32);
    }

    pub(crate) fn push_sorted(&mut self, list: impl IntoIterator<Item = u32>) {
        let start = self.entries.len();
        self.push(list);
        self.entries[start..].sort_unstable();
    }

    /// The lists of `things` that have the same label, which is below `count`.
    pub(crate) fn grouped(things: impl Iterator<Item = (u32, u32)> + Clone, count: usize) -> Self {
        let mut starts = vec![0_u32; count + 1];
        things.clone().for_each(|(label, _)| starts[label as usize + 1] += 1);
        for index in 0..count {
            starts[index + 1] += starts[index];
        }
        let mut next = starts.clone();
        let mut entries = vec![0; starts[count] as usize];
        things.for_each(|(label, thing)| {
            entries[next[label as usize] as usize] = thing;
            next[label as usize] += 1;
        });
        Self { starts, entries }
    }

    pub(crate) fn len(&self) -> usize {
        self.starts.len() - 1
    }

    /// The entries of all lists together.
    pub(crate) fn size(&self) -> usize {
        self.entries.len()
    }

    pub(crate) fn iter(&self) -> impl ExactSizeIterator<Item = &[u32]> + Clone {
        self.starts.windows(2).map(|ends| &self.entries[ends[0] as usize..ends[1] as usize])
    }

    /// For each index below `count`, the lists that hold it, in ascending order.
    pub(crate) fn transposed(&self, count: usize) -> Self {
        let lists = self.iter().zip(0..);
        Self::grouped(
            lists.flat_map(|(members, list)| members.iter().map(move |&entry| (entry, list))),
            count,
        )
    }
}

impl<L: IntoIterator<Item = u32>> Extend<L> for Lists {
    fn extend<I: IntoIterator<Item = L>>(&mut self, lists: I) {
        lists.into_iter().for_each(|list| self.push(list));
    }
}

impl Index<usize> for Lists {
    type Output = [u32];

    #[inline]
    fn index(&self, list: usize) -> &[u32] {
        &self.entries[self.starts[list] as usize..self.starts[list + 1] as usize]
    }
}

impl Index<u32> for Lists {
    type Output = [u32];

    #[inline]
    fn index(&self, list: u32) -> &[u32] {
        &self[list as usize]
    }
}
