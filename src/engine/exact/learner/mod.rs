//! A search for one solution that learns where to branch.
//!
//! An item gains weight each time that it runs out of options, and the search branches where the
//! options are fewest for the weight. It only takes options that some item still needs. From a dead
//! end it jumps back to the last choice that had a part in it, so that a flaw in one corner is not
//! found again for every way to fill another. It does not restart by itself: frequent restarts make
//! hard tilings two to four times slower.
//!
//! Each item's live options are a prefix of its set. Removing one swaps it past the end, so
//! putting the sizes back undoes it. The set of an item without room is left as it stands.

mod blame;
#[cfg(test)]
mod tests;

use self::blame::Trail;
use crate::cover::{Cover, Lists};
use crate::support::{Random, Result, Watch, Work};

const STEPS_PER_CHECK: usize = 1 << 18;
/// What removing an option from one set costs.
const STEPS_PER_NODE: usize = 2;
const NO_COLOUR: u32 = u32::MAX;

pub(crate) enum Outcome {
    Found(Vec<u32>),
    Paused,
    Exhausted,
}

#[derive(Clone, Copy)]
struct Slot {
    /// Where its set's live options end.
    end: u32,
    /// Where they must reach to meet its minimum.
    floor: u32,
    room: u32,
}

/// One use of an item, or of a palette.
#[derive(Clone, Copy)]
struct Node {
    item: u32,
    place: u32,
}

pub(crate) struct Learner {
    nodes: Vec<Node>,
    /// Each node's option and colour.
    owners: Vec<(u32, u32)>,
    first_nodes: Vec<u32>,
    sets: Vec<u32>,
    starts: Vec<u32>,
    slots: Vec<Slot>,
    weights: Vec<f32>,
    /// The slots from before each option in `chosen`.
    saved: Vec<Slot>,
    chosen: Vec<u32>,
    trail: Trail,
    /// When each option was last removed, among all `moves` and on the trail.
    removed: Vec<(u64, u32)>,
    moves: u64,
    closing: Vec<u32>,
    is_stuck: bool,
    random: Random,
    steps: usize,
}

impl Learner {
    pub(crate) fn new(cover: &Cover, watch: &Watch) -> Result<Self> {
        let _claim = watch.claim(6 * cover.bytes(), "the search")?;
        let (mut nodes, mut owners, mut first_nodes) = (Vec::new(), Vec::new(), vec![0]);
        let mut count = cover.items.len();
        for (items, option) in cover.options.iter().zip(0..) {
            watch.check_at(option as usize)?;
            let tints = cover.tints_of(option).iter();
            let tints = tints.map(|tint| (cover.items.len() as u32 + tint.palette, tint.colour));
            for (item, colour) in items.iter().map(|&item| (item, NO_COLOUR)).chain(tints) {
                count = count.max(item as usize + 1);
                nodes.push(Node { item, place: 0 });
                owners.push((option, colour));
            }
            first_nodes.push(nodes.len() as u32);
        }
        let (mut sets, mut starts, mut slots) = (Vec::new(), Vec::new(), Vec::new());
        let users = Lists::grouped(nodes.iter().map(|node| node.item).zip(0..), count);
        for (item, users) in users.iter().enumerate() {
            let (min, room) = cover.items.get(item).map_or((0, 1), |item| (item.min, item.max));
            let start = sets.len() as u32;
            users.iter().zip(start..).for_each(|(&node, at)| nodes[node as usize].place = at);
            sets.extend(users);
            starts.push(start);
            slots.push(Slot { end: sets.len() as u32, floor: start.saturating_add(min), room });
        }
        starts.push(sets.len() as u32);
        let mut learner = Self {
            is_stuck: slots.iter().any(|slot| slot.end < slot.floor),
            weights: vec![1.0; count],
            trail: Trail::default(),
            removed: vec![(0, 0); cover.option_count()],
            steps: 4 * nodes.len(),
            nodes,
            owners,
            first_nodes,
            sets,
            starts,
            slots,
            saved: Vec::new(),
            chosen: Vec::new(),
            moves: 1,
            closing: Vec::new(),
            random: Random::new(0),
        };
        learner.trail.refuse();
        for item in (0..count).filter(|&item| cover.items.get(item).is_some_and(|it| it.max == 0)) {
            learner.is_stuck |= !learner.clear(item, NO_COLOUR);
        }
        Ok(learner)
    }

    /// Goes on for about `work`, and tells how much it took.
    pub(crate) fn run(&mut self, work: Work, watch: &Watch) -> Result<(Outcome, Work)> {
        let mut checked = 0;
        let outcome = loop {
            if Work::steps(self.steps) >= work {
                break Outcome::Paused;
            } else if self.steps > checked + STEPS_PER_CHECK {
                checked = self.steps;
                watch.check()?;
                drop(watch.claim(size_of_val(&self.saved[..]) + self.trail.bytes(), "the search")?);
            }
            self.moves += 1;
            if self.is_stuck {
                let Some(level) = self.trail.culprit() else { break Outcome::Exhausted };
                let option = self.leave(level);
                self.trail.refuse();
                self.is_stuck = !self.remove(option);
            } else if let Some(option) = self.choose() {
                self.saved.extend_from_slice(&self.slots);
                self.chosen.push(option);
                self.is_stuck = !self.take(option);
            } else {
                self.is_stuck = true;
                self.trail.blame_all();
                break Outcome::Found(self.chosen.clone());
            }
        };
        Ok((outcome, Work::steps(std::mem::take(&mut self.steps) + 1)))
    }

    /// Goes back to the root, and keeps only what was refuted there. The old weights would lead
    /// to the same place again.
    pub(crate) fn restart(&mut self) {
        self.weights.fill(1.0);
        if !self.chosen.is_empty() {
            self.leave(0);
            self.trail.forgive();
            self.is_stuck = false;
        }
    }

    /// Takes back the option of `level`, which it returns, and all after it.
    fn leave(&mut self, level: usize) -> u32 {
        let (option, count) = (self.chosen[level], self.slots.len());
        self.slots.copy_from_slice(&self.saved[level * count..][..count]);
        self.saved.truncate(level * count);
        self.chosen.truncate(level);
        self.trail.leave(level);
        option
    }

    /// Blames the last move, and those that removed the other options of an item that has run out.
    fn blame(&mut self, item: usize) {
        self.trail.blame_move(self.trail.last());
        let mut place = self.slots[item].end;
        while place < self.starts[item + 1] {
            let (option, _) = self.owners[self.sets[place as usize] as usize];
            self.steps += STEPS_PER_NODE;
            // What one move removed lies together.
            place = match self.trail.blame_move(self.removed[option as usize].1) {
                Some(level) => self.saved[level * self.slots.len() + item].end,
                None => place + 1,
            };
        }
    }

    /// Blames the levels that used some of an item's room.
    fn blame_users(&mut self, item: usize) {
        let room = |level: usize| self.saved[level * self.slots.len() + item].room;
        if room(0) > room(self.chosen.len() - 1) {
            self.steps += self.chosen.len();
            for level in (1..self.chosen.len()).filter(|&level| room(level - 1) > room(level)) {
                self.trail.blame_level(level - 1);
            }
        }
    }

    fn choose(&mut self) -> Option<u32> {
        self.steps += self.slots.len() / 2 + 20;
        let (mut best, mut least) = (None, f32::INFINITY);
        for (item, (slot, &start)) in self.slots.iter().zip(&self.starts).enumerate() {
            if slot.floor == start {
                continue;
            } else if slot.end == slot.floor {
                best = Some(item);
                break;
            }
            let ways = (slot.end - slot.floor + 1) as f32;
            if ways < least * self.weights[item] {
                (best, least) = (Some(item), ways / self.weights[item]);
            }
        }
        let live = &self.sets[self.starts[best?] as usize..self.slots[best?].end as usize];
        // Small options fit in anywhere, so they are kept for the end.
        let (after, before) = live.split_at(self.random.below(live.len()));
        let options = before.iter().chain(after).map(|&node| self.owners[node as usize].0);
        options.max_by_key(|&option| self.nodes_of(option).len())
    }

    fn nodes_of(&self, option: u32) -> std::ops::Range<usize> {
        self.first_nodes[option as usize] as usize..self.first_nodes[option as usize + 1] as usize
    }

    /// This and the next two are false at a dead end.
    fn take(&mut self, option: u32) -> bool {
        self.closing.clear();
        for node in self.nodes_of(option) {
            let item = self.nodes[node].item as usize;
            let slot = &mut self.slots[item];
            match slot.room {
                0 if self.owners[node].1 == NO_COLOUR => {
                    self.trail.take();
                    self.trail.blame_all();
                    return false;
                }
                0 => continue,
                1 => self.closing.push(node as u32),
                _ => {}
            }
            slot.room -= 1;
            slot.floor -= u32::from(slot.floor > self.starts[item]);
        }
        (0..self.closing.len()).for_each(|index| {
            self.blame_users(self.nodes[self.closing[index] as usize].item as usize)
        });
        self.trail.take();
        self.remove(option)
            && (0..self.closing.len()).all(|index| {
                let node = self.closing[index] as usize;
                self.clear(self.nodes[node].item as usize, self.owners[node].1)
            })
    }

    /// Removes the options of an item that has no room, but for those that agree with `colour`.
    fn clear(&mut self, item: usize, colour: u32) -> bool {
        (self.starts[item]..self.slots[item].end).all(|place| {
            let (option, own) = self.owners[self.sets[place as usize] as usize];
            self.steps += 1;
            (own == colour && own != NO_COLOUR)
                || self.removed[option as usize].0 == self.moves
                || self.remove(option)
        })
    }

    fn remove(&mut self, option: u32) -> bool {
        self.removed[option as usize] = (self.moves, self.trail.last());
        let nodes = self.nodes_of(option);
        self.steps += STEPS_PER_NODE * nodes.len();
        for node in nodes {
            let Node { item, place } = self.nodes[node];
            let slot = &mut self.slots[item as usize];
            if slot.room == 0 {
                continue;
            } else if slot.end <= slot.floor {
                self.weights[item as usize] += 1.0;
                self.blame(item as usize);
                return false;
            }
            slot.end -= 1;
            let last = std::mem::replace(&mut self.sets[slot.end as usize], node as u32);
            self.sets[place as usize] = last;
            self.nodes[last as usize].place = place;
            self.nodes[node].place = slot.end;
        }
        true
    }
}
