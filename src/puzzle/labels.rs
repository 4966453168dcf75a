//! What the user calls the options of a matrix. It is no part of the question.

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Labels {
    names: String,
    /// Up to the last option that has a name.
    name_ends: Vec<usize>,
    /// Each option at which the numbers jump, with its number.
    jumps: Vec<(usize, usize)>,
}

impl Labels {
    /// For the last option. Numbers only rise, so a lower one changes nothing.
    pub(super) fn push(&mut self, option: usize, number: usize, name: &str) {
        if number > self.number(option) {
            self.jumps.push((option, number));
        }
        if !name.is_empty() {
            self.name_ends.resize(option, self.names.len());
            self.names += name;
            self.name_ends.push(self.names.len());
        }
    }

    pub(super) fn name(&self, option: usize) -> Option<&str> {
        let end = *self.name_ends.get(option)?;
        let start = option.checked_sub(1).map_or(0, |before| self.name_ends[before]);
        (start < end).then(|| &self.names[start..end])
    }

    pub(super) fn number(&self, option: usize) -> usize {
        let passed = &self.jumps[..self.jumps.partition_point(|&(at, _)| at <= option)];
        let &(at, number) = passed.last().unwrap_or(&(0, 1));
        number.saturating_add(option - at)
    }
}
