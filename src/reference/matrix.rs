//! Plain exact-cover search: take or refuse one option at a time, serving needy items first.

use super::{Budget, Next, Visitor};
use crate::puzzle::{Entry, Matrix, Placement};
use crate::support::Result;

struct State<'a> {
    matrix: &'a Matrix,
    options_of: Vec<Vec<usize>>,
    decided: Vec<bool>,
    uses: Vec<u32>,
    colours: Vec<Option<u32>>,
}

pub(super) fn search(matrix: &Matrix, mut budget: Budget, visit: Visitor) -> Result<()> {
    let mut state = State::new(matrix);
    // Each entry is an option, and whether it was taken.
    let mut path: Vec<(usize, bool)> = Vec::new();
    loop {
        budget.spend()?;
        let needy = (0..matrix.items.len()).find(|&item| state.is_needy(item));
        let next = match needy {
            Some(item) => state.options_of[item].iter().copied().find(|&o| state.allows(o)),
            None => (0..matrix.options.len()).find(|&option| state.allows(option)),
        };
        if let Some(option) = next {
            state.take(option);
            path.push((option, true));
            continue;
        }
        if needy.is_none() {
            let taken = path.iter().filter(|(_, taken)| *taken);
            let answer: Vec<_> = taken.map(|&(option, _)| Placement::new(option, vec![])).collect();
            let value = answer.len() as u64;
            if let Next::Stop = visit(answer, value) {
                return Ok(());
            }
        }
        loop {
            match path.pop() {
                None => return Ok(()),
                Some((option, false)) => state.decided[option] = false,
                Some((option, true)) => {
                    state.give_back(option);
                    path.push((option, false));
                    break;
                }
            }
        }
    }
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
        Self { matrix, options_of, decided, uses: vec![0; items], colours: vec![None; items] }
    }

    fn is_needy(&self, item: usize) -> bool {
        self.matrix.items[item].uses.as_ref().is_some_and(|range| self.uses[item] < *range.start())
    }

    fn allows(&self, option: usize) -> bool {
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
        for entry in &self.matrix.options[option] {
            self.uses[entry.item as usize] += 1;
            self.colours[entry.item as usize] = entry.colour;
        }
    }

    fn give_back(&mut self, option: usize) {
        for entry in &self.matrix.options[option] {
            self.uses[entry.item as usize] -= 1;
        }
    }
}
