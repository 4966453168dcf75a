//! The tables against a search without any.

use super::*;
use crate::bound::Weights;
use crate::cover::Item;
use crate::engine::exact::dlx::Search;
use crate::engine::{Census, Method, Settings};
use crate::support::Limits;

/// Tries every option on the first empty cell.
fn plainly(cover: &Cover, chosen: &mut Vec<u32>, found: &mut Vec<Vec<u32>>) {
    let used: Vec<u32> = chosen.iter().flat_map(|&it| &cover.options[it]).copied().collect();
    let lacks = |item: &u32| cover.items[*item as usize].min == 1 && !used.contains(item);
    let Some(item) = (0..cover.items.len() as u32).find(lacks) else {
        return found.push(chosen.clone());
    };
    for &option in &cover.users()[item] {
        if cover.options[option].iter().all(|item| !used.contains(item)) {
            chosen.push(option);
            plainly(cover, chosen, found);
            chosen.pop();
        }
    }
}

#[test]
fn stopped_and_split_it_finds_what_a_plain_search_does() {
    let (watch, mut solved) = (&Limits::default().start(), [0; 9]);
    for seed in 0..150 {
        let random = &mut Random::new(seed);
        let (cells, pieces) = (1 + random.below(9) as u32, random.pick(&[0, 6, 40, 55]));
        let kinds = (0..pieces).map(|at| Item::cell(at + 2 >= pieces && random.chance(0.5)));
        let mut cover = Cover::new(vec![Item::cell(true); cells as usize], kinds.collect());
        for anchor in 0..cells {
            for _ in 0..if anchor + 1 == cells { 64 } else { random.below(5) } {
                let mut items = vec![anchor];
                items.extend((anchor + 1..cells).filter(|_| random.chance(0.2)));
                items.extend((cells..cells + pieces).rev().take(6).filter(|_| random.chance(0.2)));
                cover.add_option(items, 0);
            }
        }
        let mut expected = Vec::new();
        plainly(&cover, &mut Vec::new(), &mut expected);
        expected.sort();
        let (cover, weights, settings) = (&cover, &Weights::area(&cover), &Settings::default());
        let census = Census { cover, weights, target: 0, is_floor: false, settings, watch };
        for is_interrupted in [false, true] {
            let (bytes, mut found) = (Ordered::new(cover).unwrap().bytes, vec![]);
            let mut parts = vec![Search::start(census, Method::Ordered).unwrap()];
            while let Some(mut part) = parts.pop() {
                let mut keep = |chosen: &[u32]| {
                    found.push(chosen.to_vec());
                    if is_interrupted && found.len() % 97 == 1 {
                        Err(Error::Stopped)
                    } else {
                        Ok(())
                    }
                };
                if part.run(watch, &mut keep).is_err() {
                    parts.extend(part.split(watch));
                    parts.push(part);
                }
            }
            found.sort();
            assert_eq!(found, expected, "seed {seed}");
            solved[bytes] += usize::from(!found.is_empty());
        }
    }
    assert!([5, 6, 8].iter().all(|&bytes| solved[bytes] > 10), "{solved:?}");
}
