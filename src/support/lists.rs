//! Many short lists in one allocation: one for each would cost many times more than its entries.

use std::ops::Index;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Lists<T = u32> {
    starts: Vec<u32>,
    entries: Vec<T>,
}

impl<T> Default for Lists<T> {
    fn default() -> Self {
        Self { starts: vec![0], entries: Vec::new() }
    }
}

impl<T> Lists<T> {
    pub(crate) fn push(&mut self, list: impl IntoIterator<Item = T>) {
        self.entries.extend(list);
        self.starts.push(self.entries.len() as u32);
    }

    pub(crate) fn len(&self) -> usize {
        self.starts.len() - 1
    }

    /// The entries of all lists together.
    pub(crate) fn size(&self) -> usize {
        self.entries.len()
    }

    pub(crate) fn get(&self, list: usize) -> Option<&[T]> {
        (list < self.len()).then(|| &self[list])
    }

    pub(crate) fn iter(&self) -> impl ExactSizeIterator<Item = &[T]> + Clone {
        self.starts.windows(2).map(|ends| &self.entries[ends[0] as usize..ends[1] as usize])
    }
}

impl Lists {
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

impl<T> Index<usize> for Lists<T> {
    type Output = [T];

    #[inline]
    fn index(&self, list: usize) -> &[T] {
        &self.entries[self.starts[list] as usize..self.starts[list + 1] as usize]
    }
}

impl<T> Index<u32> for Lists<T> {
    type Output = [T];

    #[inline]
    fn index(&self, list: u32) -> &[T] {
        &self[list as usize]
    }
}
