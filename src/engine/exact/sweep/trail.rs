//! The choices that led to each frontier, as a tree that shares common beginnings.

/// The root of the tree, and "no option".
pub(super) const NONE: u32 = u32::MAX;

/// An earlier step, and the option taken after it.
#[derive(Clone, Copy)]
pub(super) struct Step {
    pub(super) parent: u32,
    pub(super) option: u32,
}

impl Step {
    pub(super) const ROOT: Self = Self { parent: NONE, option: NONE };
}

pub(super) struct Trail {
    /// Parents come before their children. A frontier's last step joins only if it is kept.
    steps: Vec<Step>,
    tidy_at: usize,
}

impl Trail {
    pub(super) fn new() -> Self {
        Self { steps: Vec::new(), tidy_at: 1 << 22 }
    }

    /// The options from the root to `last`.
    pub(super) fn options(&self, last: Step) -> Vec<u32> {
        let before = |step: &Step| self.steps.get(step.parent as usize).copied();
        let backwards = std::iter::successors(Some(last), before).map(|step| step.option);
        Vec::from_iter(backwards.filter(|&option| option != NONE)).into_iter().rev().collect()
    }

    /// Steps are numbered in 32 bits, so more of them must not fit any limit.
    pub(super) fn bytes(&self) -> usize {
        if self.steps.len() < (NONE / 2) as usize { 12 * self.steps.len() } else { usize::MAX / 4 }
    }

    /// Called once on a frontier that is kept, before its choices.
    #[inline]
    pub(super) fn keep(&mut self, last: &mut Step) {
        if last.option != NONE {
            self.steps.push(*last);
            *last = Step { parent: self.steps.len() as u32 - 1, option: NONE };
        }
    }

    /// Now and then, forgets the steps that lead to no waiting frontier.
    pub(super) fn tidy<'a>(&mut self, waiting: impl Iterator<Item = &'a mut Step>) {
        if self.steps.len() <= self.tidy_at {
            return;
        }
        let ends: Vec<&mut Step> = waiting.collect();
        let mut renamed = vec![NONE; self.steps.len()];
        for end in &ends {
            let mut step = end.parent;
            while step != NONE && std::mem::replace(&mut renamed[step as usize], 0) == NONE {
                step = self.steps[step as usize].parent;
            }
        }
        let rename =
            |renamed: &[u32], step: u32| renamed.get(step as usize).copied().unwrap_or(NONE);
        let mut kept = 0;
        for index in 0..self.steps.len() {
            if renamed[index] != NONE {
                let step = self.steps[index];
                self.steps[kept] = Step { parent: rename(&renamed, step.parent), ..step };
                renamed[index] = kept as u32;
                kept += 1;
            }
        }
        self.steps.truncate(kept);
        self.tidy_at = self.tidy_at.max(3 * kept.max(ends.len()));
        ends.into_iter().for_each(|end| end.parent = rename(&renamed, end.parent));
    }
}
