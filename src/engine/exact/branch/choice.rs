//! Chooses where to split a node: by how far both cases lower the relaxation.
//!
//! A split is tried out for a few pivots until its record can be trusted. One without a record is
//! judged by the others of its kind, so the search finds out which kind suits the cover.

use rustc_hash::FxHashMap;

use crate::bound::simplex::{Progress, Scope, Simplex};
use crate::checker::proofs::tree::Split;
use crate::cover::Cover;
use crate::engine::exact::bits::{Bits, ones};
use crate::support::{Random, Result, Watch};

/// A share that is further than this from a whole number is a fraction.
pub(super) const WHOLE: f64 = 1e-5;
const TRUSTED_AFTER: f64 = 2.0;
const MAX_TRIALS: usize = 8;
/// The trials end once this many in a row were no better.
const LOOKAHEAD: usize = 2;
const TRIAL_PIVOTS: usize = 20;

/// The sums of the drops in each case, for each unit that the share had to move.
#[derive(Clone, Copy, Default)]
struct Record {
    drops: [f64; 2],
    counts: [f64; 2],
}

impl Record {
    fn add(&mut self, case: usize, drop: f64) {
        self.drops[case] += drop;
        self.counts[case] += 1.0;
    }

    fn mean(&self, case: usize) -> Option<f64> {
        (self.counts[case] > 0.0).then(|| self.drops[case] / self.counts[case])
    }
}

/// A split, with the share of the relaxation that lies in its first case.
#[derive(Clone, Copy)]
pub(super) struct Choice {
    pub(super) split: Split,
    pub(super) share: f64,
}

impl Choice {
    fn distance(self, case: usize) -> f64 {
        [1.0 - self.share, self.share][case].max(WHOLE)
    }

    fn kind(self) -> usize {
        match self.split {
            Split::Placement(_) => 0,
            Split::Uses(..) => 1,
            Split::Pair(..) => 2,
        }
    }
}

pub(super) struct Chooser<'a> {
    cover: &'a Cover,
    records: FxHashMap<Split, Record>,
    kinds: [Record; 3],
    random: Random,
    /// The least drop that counts.
    floor: f64,
}

impl<'a> Chooser<'a> {
    pub(super) fn new(cover: &'a Cover) -> Self {
        let ((records, kinds), floor) = (Default::default(), 1e-3 * cover.value_step() as f64);
        Self { cover, records, kinds, random: Random::new(1), floor }
    }

    pub(super) fn learn(&mut self, choice: Choice, case: usize, drop: f64) {
        let drop = drop.max(0.0) / choice.distance(case);
        self.records.entry(choice.split).or_default().add(case, drop);
        self.kinds[choice.kind()].add(case, drop);
    }

    fn score(&self, drops: [f64; 2]) -> f64 {
        drops[0].max(self.floor) * drops[1].max(self.floor)
    }

    fn forecast(&self, choice: Choice) -> [f64; 2] {
        let own = self.records.get(&choice.split);
        [0, 1].map(|case| {
            let mean = own.and_then(|own| own.mean(case)).or(self.kinds[choice.kind()].mean(case));
            mean.unwrap_or(1e12) * choice.distance(case)
        })
    }

    /// The best split of a solved node, and the drops expected of it. `None` if no share is a
    /// fraction. A drop beyond `room` ends a case.
    pub(super) fn choose(
        &mut self,
        (lp, scope): (&mut Simplex, &Scope),
        shares: &[(u32, f64)],
        room: f64,
        watch: &Watch,
    ) -> Result<Option<(Choice, [f64; 2])>> {
        let choices = self.choices(scope, shares).into_iter();
        let mut ranked = Vec::from_iter(choices.map(|it| (self.score(self.forecast(it)), it)));
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
        // Every kind gets a hearing, or one bad start would silence it.
        let mut seen = [false; 3];
        ranked.sort_by_cached_key(|(_, it)| std::mem::replace(&mut seen[it.kind()], true));
        let (objective, mut best) = (lp.objective(), None::<(f64, Choice, [f64; 2])>);
        let (mut trials, mut failures) = (0, 0);
        for (_, choice) in ranked {
            let counts = self.records.get(&choice.split).map_or([0.0; 2], |it| it.counts);
            let mut drops = self.forecast(choice).map(|drop| drop.min(room));
            let is_tried = counts[0].min(counts[1]) < TRUSTED_AFTER;
            if is_tried {
                watch.check()?;
                if trials == 0 {
                    lp.save();
                }
                trials += 1;
                for (case, drop) in drops.iter_mut().enumerate() {
                    let scope = scope.case(self.cover, choice.split, case == 0);
                    *drop = objective - trial(lp, &scope, objective - room);
                    self.learn(choice, case, *drop);
                }
            }
            // A case that ends costs almost nothing.
            let worth =
                |drop: f64| if is_tried && drop >= 0.999 * room { 4.0 * drop } else { drop };
            let score = self.score(drops.map(worth));
            failures += 1;
            if best.is_none_or(|best| score > best.0) {
                (best, failures) = (Some((score, choice, drops)), 0);
            }
            if failures >= LOOKAHEAD || trials >= MAX_TRIALS {
                break;
            }
        }
        Ok(best.map(|(_, choice, drops)| (choice, drops)))
    }

    /// The splits that cut the relaxation's solution off. Of the pairs, only some.
    fn choices(&mut self, scope: &Scope, shares: &[(u32, f64)]) -> Vec<Choice> {
        let cover = self.cover;
        let fractions = Vec::from_iter(shares.iter().filter(|(_, share)| *share < 1.0 - WHOLE));
        // For each item, a bit for each fractional option that uses it.
        let words = fractions.len().div_ceil(64).max(1);
        let mut users = vec![0_u64; words * cover.items.len()];
        let mut uses = vec![0.0; cover.items.len()];
        for (option, share) in shares.iter().copied().chain(scope.taken.iter().map(|&it| (it, 1.0)))
        {
            cover.options[option].iter().for_each(|&item| uses[item as usize] += share);
        }
        let mut pairs = Vec::new();
        for (index, &&(option, _)) in fractions.iter().enumerate() {
            let cells = cover.cells_of(option);
            cells.iter().for_each(|&cell| users.set(64 * words * cell as usize + index));
            for _ in 0..cells.len().min(8) - 1 {
                let at = self.random.below(cells.len() - 1);
                let later = at + 1 + self.random.below(cells.len() - at - 1);
                pairs.extend([(cells[at], cells[at + 1]), (cells[at], cells[later])]);
            }
        }
        pairs.sort_unstable();
        pairs.dedup();
        let users = |item: u32| &users[item as usize * words..][..words];
        let together = |(a, b): (u32, u32)| {
            let words = users(a).iter().zip(users(b)).zip(fractions.chunks(64));
            let share = words.flat_map(|((a, b), own)| ones(a & b).map(|bit| own[bit].1)).sum();
            Choice { split: Split::Pair(a, b), share }
        };
        let counted =
            uses.iter().zip(&scope.ranges).zip(0..).filter_map(|((&uses, range), item)| {
                let choice = Choice { split: Split::Uses(item, uses as u32), share: uses.fract() };
                (range.min..range.max).contains(&(uses as u32)).then_some(choice)
            });
        let single =
            fractions.iter().map(|&&(it, share)| Choice { split: Split::Placement(it), share });
        let all = counted.chain(pairs.into_iter().map(together)).chain(single);
        let mut all = Vec::from_iter(all.filter(|it| (WHOLE..1.0 - WHOLE).contains(&it.share)));
        // Neighbouring cells often give the same split, and then the same share.
        all.sort_by(|a, b| a.kind().cmp(&b.kind()).then(a.share.total_cmp(&b.share)));
        all.dedup_by(|a, b| match (a.split, b.split) {
            (Split::Uses(a, _), Split::Uses(b, _)) => {
                (a.max(b) as usize) < cover.cells && users(a) == users(b)
            }
            _ => false,
        });
        all
    }
}

/// The objective after a few pivots in `scope`, but no less than `floor`.
fn trial(lp: &mut Simplex, scope: &Scope, floor: f64) -> f64 {
    lp.load(scope);
    let mut objective = lp.objective();
    for _ in 0..TRIAL_PIVOTS {
        match (objective > floor).then(|| lp.pivot(scope)) {
            Some(Progress::Pivoted) => objective = lp.objective(),
            Some(Progress::Infeasible(_)) => objective = floor,
            Some(Progress::Optimal) | None => break,
        }
    }
    lp.undo();
    objective.max(floor)
}
