//! Hands out labels, each of them once: letters of a name while they last, then any letter, then
//! pairs of letters.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use crate::puzzle::{Grid, Piece};

const LETTERS: &[u8] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";

pub(super) struct Letters {
    taken: FxHashSet<String>,
    /// No label before this one in the order of [`spell`] is free.
    next: usize,
}

impl Letters {
    pub(super) fn new(grid: Grid) -> Self {
        // It draws an empty triangle.
        let taken = (grid == Grid::Triangle).then(|| "v".into()).into_iter().collect();
        Self { taken, next: 0 }
    }

    /// How many labels of one letter are free.
    pub(super) fn spare(&self) -> usize {
        (0..LETTERS.len()).filter(|&number| !self.taken.contains(&spell(number))).count()
    }

    /// A label for each kind. It depends on the puzzle alone, so it is the same in every answer.
    pub(super) fn for_kinds(&mut self, pieces: &[Piece]) -> Vec<String> {
        // Where labels have to be wide anyway, a short name is the best one.
        let longest = if pieces.len() > self.spare() { 3 } else { 1 };
        let is_label =
            |name: &str| name.len() <= longest && name.bytes().all(|c| c.is_ascii_alphanumeric());
        let names = || pieces.iter().map(|piece| piece.name.as_str());
        let mut labels: Vec<_> =
            names().map(|name| is_label(name).then(|| self.take(name.into())).flatten()).collect();
        // Every initial goes to a name that starts with it before any other name may have it. Its
        // lower case goes to the next such name, unless copies have more need of it.
        let has_copies = pieces.iter().any(|piece| piece.copies.max.is_none_or(|max| max > 1));
        for (tries, step) in
            [(1, 1), if has_copies { (usize::MAX, 2) } else { (2, 1) }, (usize::MAX, 1)]
        {
            for (label, name) in labels.iter_mut().zip(names()).filter(|it| it.0.is_none()) {
                *label = self.first_of(cased(name).take(tries).step_by(step));
            }
        }
        labels.into_iter().map(|label| label.unwrap_or_else(|| self.any())).collect()
    }

    pub(super) fn like(&mut self, name: &str) -> String {
        self.first_of(cased(name)).unwrap_or_else(|| self.any())
    }

    pub(super) fn any(&mut self) -> String {
        loop {
            self.next += 1;
            if let Some(label) = self.take(spell(self.next - 1)) {
                return label;
            }
        }
    }

    pub(super) fn other_case(&mut self, label: &str) -> Option<String> {
        self.first_of(cased(label).take(2))
    }

    fn first_of(&mut self, mut letters: impl Iterator<Item = char>) -> Option<String> {
        letters.find_map(|letter| self.take(letter.into()))
    }

    fn take(&mut self, label: String) -> Option<String> {
        self.taken.insert(label.clone()).then_some(label)
    }
}

/// The initials of the words of `name`, and then all its letters, each in upper and in lower case.
fn cased(name: &str) -> impl Iterator<Item = char> {
    let initials = name.split(|c: char| !c.is_alphabetic()).filter_map(|word| word.chars().next());
    let letters = initials.chain(name.chars()).filter(char::is_ascii_alphabetic);
    letters.flat_map(|letter| [letter.to_ascii_uppercase(), letter.to_ascii_lowercase()])
}

/// `A` to `z`, then `AA` and so on.
pub(super) fn spell(number: usize) -> String {
    let mut word = (number / LETTERS.len()).checked_sub(1).map_or_else(String::new, spell);
    word.push(LETTERS[number % LETTERS.len()].into());
    word
}

/// The labels in a line, with `A-D` for a run of four letters or more.
pub(super) fn listed(labels: &[String]) -> String {
    let follows =
        |a: &String, b: &String| matches!((a.as_bytes(), b.as_bytes()), ([a], [b]) if a + 1 == *b);
    let mut runs = labels.chunk_by(follows).map(|run| match run {
        [first, _, _, .., last] => format!("{first}-{last}"),
        _ => run.join(", "),
    });
    runs.join(", ")
}
