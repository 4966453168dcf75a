//! A MaxSAT, pseudo-Boolean or ILP solver's run on a file, judged as in those competitions: its
//! model must hold, and be worth what the solver last said.

use std::time::Duration;

use bigdecimal::{BigDecimal, ToPrimitive, Zero};

use super::{Allowance, Attempt, Formula, Offer};
use crate::lab::trial::{Reply, false_model, started};
use crate::sat::formats::Constraints;
use crate::sat::formats::program::{Call, Posed, Ran};
use crate::sat::formats::tools::Tool;
use crate::sat::output::Output;
use crate::support::child::{Terms, Usage};
use crate::support::{Error, Limits, Result, Watch};

/// The share by which the objective in a solution file may be off, as it is printed rounded.
const ROUNDING: f64 = 1e-4;

impl Formula {
    pub(super) fn optimise(
        &self,
        found: &Constraints,
        solver: &[String],
        allowance: Allowance,
        terms: Terms,
        must_end: impl Fn(Usage) -> bool,
    ) -> Result<Attempt> {
        let watch = &Limits::default().start();
        let posed = &Posed::new(self.format, |out| out.write_all(self.text.as_bytes()), watch)?;
        // An ILP solver writes its solution only if it ends by itself, which it does a little late.
        let time = allowance.time.filter(|_| Tool::of(solver).is_ilp());
        let late = time.map_or(Duration::ZERO, |it| it / 10 + Duration::from_secs(1));
        let must_end = |usage: Usage| {
            let [wall, cpu] = [usage.wall, usage.cpu].map(|time| time.saturating_sub(late));
            must_end(Usage { wall, cpu, ..usage })
        };
        let call = Call { command: solver, posed, shape: found.shape(), proof: None };
        let Ran { said, effort, ended, .. } = started(call.run(allowance, terms, must_end)?)?;
        let told = effort.told.as_ref().map(|it| &it.0);
        let (reply, mut offer) = match said.and_then(|it| judge(found, &it, told, watch)) {
            Ok(judged) => judged,
            Err(Error::Rejected(why)) => (false_model(&ended, &why), Offer::default()),
            Err(fault @ Error::Outside(_)) => (Reply::Crashed(fault.to_string()), Offer::default()),
            Err(other) => return Err(other),
        };
        // No MaxSAT cost is below 0, so such a model needs no claim.
        if self.format.has_soft_clauses() && offer.value.as_ref().is_some_and(Zero::is_zero) {
            (offer.is_final, offer.is_doubted) = (true, false);
        }
        offer.time = effort.told.filter(|it| Some(&it.0) == offer.value.as_ref()).map(|it| it.1);
        Ok(Attempt { reply, offer, effort: effort.stats, exit: ended })
    }
}

/// A false model is [`Error::Rejected`]. `told` is the value in the last `o` line.
fn judge(
    found: &Constraints,
    output: &Output,
    told: Option<&BigDecimal>,
    watch: &Watch,
) -> Result<(Reply, Offer)> {
    let is_final = output.doubted.unwrap_or(output.claim).is_final();
    let offer = Offer { is_final, is_doubted: output.doubted.is_some(), ..Offer::default() };
    let assess = |model| found.assess(model, output.integers.as_deref(), watch);
    let Some(model) = &output.values else {
        // The last model of a stopped solver may be cut off, so a false one is passed over.
        let values = output.unsure.iter().filter_map(|model| assess(model).ok()?.ok());
        let is_maximum = found.objective.as_ref().is_some_and(|it| it.maximises);
        return Ok(match if is_maximum { values.max() } else { values.min() } {
            Some(value) => (Reply::Model, Offer { value, ..offer }),
            None => (if is_final { Reply::Unsatisfiable } else { Reply::Unknown }, offer),
        });
    };
    let value = assess(model)?.map_err(Error::Rejected)?;
    if let Some(value) = &value
        && let Some(stated) = match output.objective {
            Some(stated) => is_off(found, value, stated).then(|| stated.to_string()),
            None => told.filter(|&told| told != value).map(BigDecimal::to_plain_string),
        }
    {
        let value = value.to_plain_string();
        return Err(Error::Rejected(format!("it is worth {value}, and not the stated {stated}")));
    }
    Ok((Reply::Model, Offer { value, ..offer }))
}

/// Solution files differ in the objective's sign, and in that of its constant or whether they add it.
fn is_off(found: &Constraints, value: &BigDecimal, stated: f64) -> bool {
    let terms = found.objective.iter().flat_map(|objective| &objective.terms);
    let constant: BigDecimal = terms.filter(|term| term.1.is_empty()).map(|term| &term.0).sum();
    let [value, constant] = [value, &constant].map(|it| it.to_f64().unwrap_or(f64::INFINITY));
    let misses =
        |times: &f64| ((value - times * constant).abs() - stated).abs() > ROUNDING * (1.0 + stated);
    [0.0, 1.0, 2.0].iter().all(misses)
}
