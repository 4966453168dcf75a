//! Jumping back must skip no solution, so the learner is made to list them all.

use super::*;
use crate::bound::Weights;
use crate::cover::{Item, Tint};
use crate::engine::exact::dlx::Search;
use crate::support::Limits;

/// Options reach only a few cells ahead, so most dead ends have nothing to do with most choices.
/// The first `forced` cells have one option each, which makes the levels run past one word.
fn random_cover(random: &mut Random, forced: u32) -> Cover {
    let cells = forced + 12 + random.below(10) as u32;
    let tally = |_| {
        let min = random.below(3) as u32;
        Item { min, max: min + random.below(3) as u32 }
    };
    let mut cover = Cover::new(vec![Item::cell(true); cells as usize], (0..3).map(tally).collect());
    (0..forced).for_each(|cell| cover.add_option([cell], 0));
    for anchor in forced..cells {
        for _ in 0..1 + random.below(5) {
            let mut items = vec![anchor];
            items.extend((anchor + 1..cells.min(anchor + 4)).filter(|_| random.chance(0.4)));
            items.extend((cells..cells + 3).filter(|_| random.chance(0.15)));
            let option = cover.option_count() as u32;
            cover.add_option(items, 0);
            if random.chance(0.3) {
                let (palette, colour) = (random.below(3) as u32, random.below(2) as u32);
                cover.tints.push(Tint { option, palette, colour });
            }
        }
    }
    cover
}

#[test]
fn it_lists_what_the_plain_search_does() {
    let (watch, mut solvable) = (&Limits::default().start(), 0);
    let sorted = |mut chosen: Vec<u32>| {
        chosen.sort_unstable();
        chosen
    };
    for seed in 0..200 {
        let cover = &random_cover(&mut Random::new(seed), if seed % 4 == 0 { 60 } else { 0 });
        let (mut expected, mut found) = (Vec::new(), Vec::new());
        let mut keep = |chosen: &[u32]| {
            expected.push(sorted(chosen.to_vec()));
            Ok(())
        };
        Search::new(cover, &Weights::area(cover), 0, watch).unwrap().run(watch, &mut keep).unwrap();
        let mut learner = Learner::new(cover, watch).unwrap();
        while let (Outcome::Found(chosen), _) = learner.run(Work::ENDLESS, watch).unwrap() {
            found.push(sorted(chosen));
        }
        expected.sort();
        found.sort();
        assert_eq!(found, expected, "seed {seed}");
        solvable += usize::from(!found.is_empty());

        let mut learner = Learner::new(cover, watch).unwrap();
        let mut attempt = |work| {
            learner.restart();
            match learner.run(Work(work), watch).unwrap().0 {
                Outcome::Found(chosen) => Some(Some(sorted(chosen))),
                Outcome::Exhausted => Some(None),
                Outcome::Paused => None,
            }
        };
        let first = (1..).find_map(&mut attempt).flatten();
        assert!(first.map_or(found.is_empty(), |first| found.contains(&first)), "seed {seed}");
    }
    assert!((50..195).contains(&solvable), "{solvable}");
}
