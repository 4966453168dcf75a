use super::*;
use crate::cover::Item;
use crate::engine::{Settings, Standing, work_on};
use crate::support::Limits;

/// Only rounding errors have a case solved twice, so the test loads one by hand.
#[test]
fn a_case_that_is_solved_again_bounds_only_itself() {
    let mut cover = Cover::new(vec![Item::cell(false)], Vec::new());
    cover.add_option([0], 1);
    cover.add_option([0], 5);
    let (settings, watch) = (Settings::default(), Limits::default().start());
    let standing = work_on(&cover, &settings, Standing::new(&cover), None, &watch, |task| {
        let mut brancher = Brancher::new(task).unwrap();
        let scope = brancher.lp.whole().case(&cover, Split::Placement(0), true);
        brancher.load(scope, i64::MAX, Role::Case(1, None));
        let (node, pivots) = brancher.current.take().unwrap();
        brancher.solve(node, pivots, 0, Work::ENDLESS).map(drop)
    });
    let standing = standing.unwrap();
    assert_eq!((standing.value(), standing.bound), (1, 5));
}
