//! Plain exact-cover search: take or refuse one option at a time, serving needy items first.

use std::cell::Cell;

use super::{Search, Steps};
use crate::puzzle::{Entry, Matrix, Placement};

struct State<'a> {
    matrix: &'a Matrix,
    options_of: Vec<Vec<usize>>,
    decided: Vec<bool>,
    uses: Vec<u32>,
    colours: Vec<Option<u32>>,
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
    let mut state = State::new(matrix);
    // Each entry is an option, and whether it was taken.
    let mut path: Vec<(usize, bool)> = Vec::new();
    let mut has_shown = false;
    Box::new(move |floor| {
        loop {
            steps.spend(state.looks.take())?;
            let is_new = !std::mem::take(&mut has_shown);
            let needy = (0..matrix.items.len()).find(|&item| state.is_needy(item));
            let left = budget.map(|budget| budget.checked_sub(state.value));
            let can_reach_floor =
                left.map_or_else(|| state.can_reach(floor), |it| it >= Some(floor));
            let next = match needy {
                _ if !can_reach_floor => None,
                Some(item) => state.options_of[item].iter().copied().find(|&o| state.allows(o)),
                None => (0..matrix.options.len()).find(|&option| state.allows(option)),
            };
            if let Some(option) = next {
                state.take(option);
                path.push((option, true));
                continue;
            }
            if can_reach_floor && is_new && needy.is_none() {
                let taken = path.iter().filter(|(_, taken)| *taken);
                let answer: Vec<_> =
                    taken.map(|&(option, _)| Placement::new(option, vec![])).collect();
                has_shown = true;
                return Ok(Some((answer, left.flatten().unwrap_or(state.value))));
            }
            loop {
                match path.pop() {
                    None => return Ok(None),
                    Some((option, false)) => state.decided[option] = false,
                    Some((option, true)) => {
                        state.give_back(option);
                        path.push((option, false));
                        break;
                    }
                }
            }
        }
    })
}

impl<'a> State<'a> {
    fn new(matrix: &'a Matrix) -> Self {
        let items = matrix.items.len();
        let mut options_of = vec![Vec::new(); items];
        for (option, entries) in matrix.options.iter().enumerate() {
            for entry in entries {
                options_of[entry.item as usize].push(option);
            }
        }
        let decided = vec![false; matrix.options.len()];
        Self {
            matrix,
            options_of,
            decided,
            uses: vec![0; items],
            colours: vec![None; items],
            value: 0,
            looks: Cell::new(0),
        }
    }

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
        self.matrix.items[item].uses.as_ref().is_some_and(|range| self.uses[item] < *range.start())
    }

    fn allows(&self, option: usize) -> bool {
        self.looks.update(|looks| looks + 1);
        let has_room = |entry: &Entry| {
            let (item, used) = (entry.item as usize, self.uses[entry.item as usize]);
            match &self.matrix.items[item].uses {
                Some(range) => used < *range.end(),
                None => used == 0 || entry.colour.is_some() && entry.colour == self.colours[item],
            }
        };
        !self.decided[option] && self.matrix.options[option].iter().all(has_room)
    }

    fn take(&mut self, option: usize) {
        self.decided[option] = true;
        self.value += self.value_of(option);
        for entry in &self.matrix.options[option] {
            self.uses[entry.item as usize] += 1;
            self.colours[entry.item as usize] = entry.colour;
        }
    }

    fn give_back(&mut self, option: usize) {
        self.value -= self.value_of(option);
        for entry in &self.matrix.options[option] {
            self.uses[entry.item as usize] -= 1;
        }
    }
}
