//! The options of a matrix, end to end in one list: a list for each would cost many times more
//! than a short option itself.

use std::ops::Index;

use super::Entry;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Options {
    entries: Vec<Entry>,
    ends: Vec<usize>,
}

impl Options {
    pub(super) fn push(&mut self, option: &[Entry]) {
        self.entries.extend_from_slice(option);
        self.ends.push(self.entries.len());
    }

    pub(crate) fn len(&self) -> usize {
        self.ends.len()
    }

    /// The entries of all options together.
    pub(crate) fn size(&self) -> usize {
        self.entries.len()
    }

    pub(crate) fn get(&self, option: usize) -> Option<&[Entry]> {
        (option < self.len()).then(|| &self[option])
    }

    pub(crate) fn iter(&self) -> impl ExactSizeIterator<Item = &[Entry]> + Clone {
        (0..self.len()).map(|option| &self[option])
    }
}

impl Index<usize> for Options {
    type Output = [Entry];

    fn index(&self, option: usize) -> &[Entry] {
        let start = option.checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.entries[start..self.ends[option]]
    }
}
