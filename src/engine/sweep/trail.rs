//! The choices that led to each frontier, as a tree that shares common beginnings.

/// The root of the tree, and "no option".
pub(super) const NONE: u32 = u32::MAX;

pub(super) struct Trail {
    /// A parent and an option. Parents come before their children.
    steps: Vec<(u32, u32)>,
    tidy_at: usize,
}

impl Trail {
    pub(super) fn new() -> Self {
        Self { steps: Vec::new(), tidy_at: 1 << 22 }
    }

    #[inline]
    pub(super) fn extend(&mut self, parent: u32, option: u32) -> u32 {
        if option == NONE {
            return parent;
        }
        self.steps.push((parent, option));
        self.steps.len() as u32 - 1
    }

    /// The options from the root to `step`.
    pub(super) fn options(&self, step: u32) -> Vec<u32> {
        let at = |step: u32| self.steps.get(step as usize).copied();
        let backwards = std::iter::successors(at(step), |&(parent, _)| at(parent));
        let mut options: Vec<u32> = backwards.map(|(_, option)| option).collect();
        options.reverse();
        options
    }

    pub(super) fn is_cluttered(&self) -> bool {
        self.steps.len() > self.tidy_at
    }

    /// Forgets the steps that lead to none of `ends`, and renumbers those.
    pub(super) fn tidy(&mut self, ends: Vec<&mut u32>) {
        let mut renamed = vec![NONE; self.steps.len()];
        for end in &ends {
            let mut step = **end;
            while step != NONE && std::mem::replace(&mut renamed[step as usize], 0) == NONE {
                step = self.steps[step as usize].0;
            }
        }
        let mut kept = 0;
        for step in 0..self.steps.len() {
            if renamed[step] != NONE {
                let (parent, option) = self.steps[step];
                self.steps[kept] = (renamed.get(parent as usize).copied().unwrap_or(NONE), option);
                renamed[step] = kept as u32;
                kept += 1;
            }
        }
        self.steps.truncate(kept);
        self.tidy_at = self.tidy_at.max(3 * kept.max(ends.len()));
        ends.into_iter().filter(|end| **end != NONE).for_each(|end| *end = renamed[*end as usize]);
    }
}
