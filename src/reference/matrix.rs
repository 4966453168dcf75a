//! Plain exact-cover search: take or refuse one option at a time, serving needy items first.

use std::cell::Cell;

use super::{Search, Steps};
use crate::puzzle::{Entry, Matrix, Placement};

struct State<'a> {
    matrix: &'a Matrix,
    decided: Vec<bool>,
    /// How often each item is used, and in which colour.
    uses: Vec<(u32, Option<u32>)>,
    value: u64,
    /// The items and options that this step has looked at.
    looks: Cell<usize>,
}

/// With a `budget`, values are costs, and a solution is worth what it leaves of that.
pub(super) fn search<'a>(
    matrix: &'a Matrix,
    budget: Option<u64>,
    mut steps: Steps<'a>,
) -> Search<'a> {
    let (items, options) = (matrix.items.len(), matrix.options.len());
    let mut options_of = vec![Vec::new(); items];
    for (option, entries) in matrix.options.iter().enumerate() {
        entries.iter().for_each(|entry| options_of[entry.item as usize].push(option));
    }
    let (decided, uses) = (vec![false; options], vec![(0, None); items]);
    let mut state = State { matrix, decided, uses, value: 0, looks: Cell::new(0) };
    // Each entry is an option, and whether it was taken.
    let (mut path, mut has_shown) = (Vec::new(), false);
    Box::new(move |floor| {
        loop {
            steps.spend(state.looks.take())?;
            let is_new = !std::mem::take(&mut has_shown);
            let needy = (0..items).find(|&item| state.is_needy(item));
            let left = budget.map(|budget| budget.checked_sub(state.value));
            let can_reach_floor =
                left.map_or_else(|| state.can_reach(floor), |it| it >= Some(floor));
            let next = match needy {
                _ if !can_reach_floor => None,
                Some(item) => options_of[item].iter().copied().find(|&it| state.allows(it)),
                None => (0..options).find(|&option| state.allows(option)),
            };
            if let Some(option) = next {
                state.take(option);
                path.push((option, true));
                continue;
            }
            if can_reach_floor && is_new && needy.is_none() {
                let taken = path.iter().filter(|(_, taken)| *taken);
                let answer = taken.map(|&(option, _)| Placement::new(option, vec![])).collect();
                has_shown = true;
                return Ok(Some((answer, left.flatten().unwrap_or(state.value))));
            }
            while let Some((refused, _)) = path.pop_if(|(_, taken)| !*taken) {
                state.decided[refused] = false;
            }
            let Some((option, _)) = path.pop() else { return Ok(None) };
            state.give_back(option);
            path.push((option, false));
        }
    })
}

impl State<'_> {
    fn value_of(&self, option: usize) -> u64 {
        self.matrix.value_of(option).into()
    }

    /// Whether taking every option that is still allowed would be enough.
    fn can_reach(&self, floor: u64) -> bool {
        let open = (0..self.matrix.options.len()).filter(|&option| self.allows(option));
        self.value >= floor
            || self.value + open.map(|option| self.value_of(option)).sum::<u64>() >= floor
    }

    fn is_needy(&self, item: usize) -> bool {
        self.looks.update(|looks| looks + 1);
        self.matrix.items[item].uses.as_ref().is_some_and(|it| self.uses[item].0 < *it.start())
    }

    fn allows(&self, option: usize) -> bool {
        self.looks.update(|looks| looks + 1);
        let has_room = |entry: &Entry| {
            let (used, colour) = self.uses[entry.item as usize];
            match &self.matrix.items[entry.item as usize].uses {
                Some(range) => used < *range.end(),
                None => used == 0 || entry.colour.is_some() && entry.colour == colour,
            }
        };
        !self.decided[option] && self.matrix.options[option].iter().all(has_room)
    }

    fn take(&mut self, option: usize) {
        self.decided[option] = true;
        self.value += self.value_of(option);
        for entry in &self.matrix.options[option] {
            self.uses[entry.item as usize] = (self.uses[entry.item as usize].0 + 1, entry.colour);
        }
    }

    fn give_back(&mut self, option: usize) {
        self.value -= self.value_of(option);
        self.matrix.options[option].iter().for_each(|entry| self.uses[entry.item as usize].0 -= 1);
    }
}
