//! Counts varisat's conflicts in its proof, since it has no statistics.
//!
//! Each conflict derives one clause: the empty one, or one that takes several others. The only
//! other derived clauses are those shortened by units, which are not empty and take just one. The
//! proof is a stream of numbers: a step's code, then single numbers or lists led by their length.

/// The codes of a derived clause, whose lists are its literals and the clauses that it takes.
const DERIVED: [u64; 2] = [7, 8];
/// No number takes more bytes.
const WIDEST: usize = 10;

#[derive(Default)]
pub(super) struct Conflicts {
    count: u64,
    /// The start of a number whose end has not come yet.
    unread: Vec<u8>,
    /// How many numbers to pass over.
    skip: u64,
    /// For each list that the step still has, how many numbers make an entry.
    lists: &'static [u64],
    is_derivation: bool,
    previous_length: u64,
}

impl Conflicts {
    /// The conflicts since the last time.
    pub(super) fn take(&mut self) -> u64 {
        std::mem::take(&mut self.count)
    }

    pub(super) fn feed(&mut self, bytes: &[u8]) {
        let mut unread = std::mem::take(&mut self.unread);
        unread.extend(bytes);
        let mut rest = &unread[..];
        while let Some((number, after)) = split_number(rest) {
            rest = after;
            match self.skip.checked_sub(1) {
                Some(left) => self.skip = left,
                None => self.read(value(number)),
            }
        }
        unread.drain(..unread.len() - rest.len());
        self.unread = unread;
    }

    fn read(&mut self, number: u64) {
        if let Some((width, later)) = self.lists.split_first() {
            (self.skip, self.lists) = (number * width, later);
            if self.is_derivation && later.is_empty() {
                self.count += u64::from(number > 1 || self.previous_length == 0);
            }
            self.previous_length = number;
            return;
        }
        self.is_derivation = DERIVED.contains(&number);
        match number {
            0 | 2 => self.skip = 2,
            1 | 3..=6 | 13 => self.skip = 1,
            7 | 8 | 17 => self.lists = &[1, 1],
            9 => self.lists = &[2],
            10..=12 | 14..=16 => self.lists = &[1],
            _ => {}
        }
    }
}

/// A number starts with a zero bit for each byte after its first, and then a one.
fn split_number(bytes: &[u8]) -> Option<(&[u8], &[u8])> {
    let start = u16::from_le_bytes([*bytes.first()?, bytes.get(1).copied().unwrap_or(0)]);
    bytes.split_at_checked((start.trailing_zeros() as usize + 1).min(WIDEST))
}

fn value(number: &[u8]) -> u64 {
    (number.iter().rev().fold(0, |bits, &byte| bits << 8 | u128::from(byte)) >> number.len()) as u64
}
