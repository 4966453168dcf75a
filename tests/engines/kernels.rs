//! The bit-set search on covers that are too wide for the other random problems to reach.

use std::collections::BTreeSet;

use oorandom::Rand32;
use polycover::{Distinct, Engine};

use crate::{count, engine, read};

/// Starts from one partition of the items, and again and again shares out two of its blocks anew.
fn options(seed: u64, items: u32, wanted: usize) -> Vec<u128> {
    let mut random = Rand32::new(seed);
    let mut blocks = [0_u128; 9];
    (0..items).for_each(|item| blocks[item as usize % 9] |= 1 << item);
    let mut options = BTreeSet::from(blocks);
    while options.len() < wanted {
        let (a, b) = (random.rand_range(0..9) as usize, random.rand_range(0..9) as usize);
        let coins = (0..4).fold(0, |coins, _| coins << 32 | u128::from(random.rand_u32()));
        let shares = [coins, !coins].map(|coins| (blocks[a] | blocks[b]) & coins);
        if a != b && shares.iter().all(|share| share.count_ones() > 4) {
            options.extend(shares);
            if random.rand_range(0..8) == 0 {
                [blocks[a], blocks[b]] = shares;
            }
        }
    }
    options.into_iter().collect()
}

fn covers(options: &[u128], uncovered: u128) -> u64 {
    let items = (0..128).map(|item| 1 << item).filter(|item| uncovered & item != 0);
    let users = |item: &u128| options.iter().filter(|&it| it & item != 0).count();
    let scarcest = items.min_by_key(users);
    let below = |&taken: &u128| {
        let rest = Vec::from_iter(options.iter().copied().filter(|other| other & taken == 0));
        covers(&rest, uncovered & !taken)
    };
    scarcest.map_or(1, |item| options.iter().filter(|&it| it & item != 0).map(below).sum())
}

#[test]
fn wide_covers_are_counted_as_by_plain_recursion() {
    let sizes = [(60, 250), (64, 900), (65, 500), (72, 1900), (100, 1000), (128, 2300)];
    for (seed, (items, wanted)) in (0..).zip(sizes) {
        let options = options(seed, items, wanted);
        // Every option has more than four items, and so a required one.
        let required = items - seed as u32 % 3 * 2;
        let names = |mask: u128| {
            let members = (0..items).filter(|item| mask >> item & 1 == 1);
            Vec::from_iter(members.map(|item| format!("i{item}"))).join(" ")
        };
        let needed = u128::MAX >> (128 - required);
        let bar = if required < items { "|" } else { "" };
        let lines = Vec::from_iter(options.iter().map(|&option| names(option))).join("\n");
        let problem = read(&format!("{} {bar} {}\n{lines}\n", names(needed), names(!needed)));
        let expected = covers(&options, needed);
        assert!(expected > 100);
        assert_eq!(count(&problem, Distinct::All, &engine(Engine::Dlx)), expected.to_string());
    }
}
