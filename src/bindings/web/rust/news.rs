//! Tells JavaScript how a search stands, often enough to watch and seldom enough to cost little.

use std::cell::RefCell;

use polycover::input::Case;
use polycover::{Goal, Limits, Pieces, Progress, Verified};
use serde_json::{Value, json};
use wasm_bindgen::prelude::wasm_bindgen;

#[wasm_bindgen]
extern "C" {
    /// The worker defines it.
    #[wasm_bindgen(js_name = polycoverNews)]
    fn post(json: &str);

    #[wasm_bindgen(js_namespace = performance)]
    fn now() -> f64;
}

const PAUSE_MILLISECONDS: f64 = 60.0;
/// The search gets at least this many times as long as the last report took.
const SEARCH_SHARE: f64 = 10.0;

pub fn tell(news: &Value) {
    post(&news.to_string());
}

/// What was not told yet.
#[derive(Default)]
struct Latest {
    packing: Option<Verified>,
    bound: Option<u64>,
    solutions: Option<u64>,
    due: f64,
}

thread_local!(static LATEST: RefCell<Latest> = RefCell::default());

pub fn show(packing: Verified) {
    LATEST.with_borrow_mut(|latest| latest.packing = Some(packing));
}

/// Limits under which a search of `case` is reported.
pub fn watching(case: &Case, limits: &Limits) -> Limits {
    LATEST.take();
    let case = case.clone();
    limits.clone().on_progress(move |news| LATEST.with_borrow_mut(|it| it.hear(&case, news)))
}

impl Latest {
    fn hear(&mut self, case: &Case, progress: Progress) {
        match progress {
            Progress::Bounds { bound, .. } if case.problem.goal() != Goal::Tile => {
                self.bound = Some(bound);
            }
            Progress::Solutions(count) => self.solutions = Some(count),
            _ => {}
        }
        let has_news = self.packing.is_some() || self.bound.or(self.solutions).is_some();
        let started = if has_news { now() } else { return };
        if started < self.due {
            return;
        }
        let mut news = json!({ "case": case.number });
        if let Some(packing) = self.packing.take() {
            news["value"] = packing.value().into();
            news["pieces"] = json!(Pieces::new(&case.problem, Some(&packing)));
        }
        for (key, number) in [("bound", &mut self.bound), ("solutions", &mut self.solutions)] {
            number.take().into_iter().for_each(|number| news[key] = number.into());
        }
        tell(&news);
        self.due = started + PAUSE_MILLISECONDS.max(SEARCH_SHARE * (now() - started));
    }
}
