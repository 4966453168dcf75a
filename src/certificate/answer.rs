//! A certificate of an answer alone, for a run whose bound is not one on all solutions.

use std::path::Path;

use super::store::Draft;
use crate::checker::certificates::audit;
use crate::checker::certificates::manifest::{Manifest, case_folder};
use crate::checker::{Verified, verify_answer};
use crate::puzzle::Problem;
use crate::support::Result;

/// Writes to `folder/case-N` a certificate that claims `answer` and no bound. Returns whether it did:
/// an earlier one for the same problem stays if it proves a bound, or has a better answer.
pub fn certify_answer(
    problem: &Problem,
    case: usize,
    folder: &Path,
    answer: &Verified,
) -> Result<bool> {
    let answer = verify_answer(problem, answer.placements().to_vec())?;
    let draft = Draft::new(folder, case)?;
    let manifest = Manifest::new(problem, case, Some(&answer), None, Vec::new(), Vec::new());
    let claims_more = audit::read_manifest(&case_folder(folder, case)).is_ok_and(|old| {
        let is_better = |value| problem.goal().prefers(value, answer.value());
        old.is_for(problem) && (!old.regions.is_empty() || old.value.is_some_and(is_better))
    });
    if claims_more { Ok(false) } else { draft.publish(&manifest).map(|()| true) }
}
