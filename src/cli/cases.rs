//! Works on the cases of a file in parallel, and hands over their results in order.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;

use polycover::{Cancel, Limits, Result};

use super::progress::Job;
use super::source::Case;

/// The threads of `limits` are shared out between the cases. The first error cancels the rest.
pub fn in_order<T: Send>(
    cases: &[Case],
    limits: &Limits,
    cancel: &Cancel,
    work: impl Fn(&Case, &Limits) -> Result<T> + Sync,
    mut receive: impl FnMut(&Case, T) -> Result<()>,
) -> Result<()> {
    let workers = limits.thread_count().min(cases.len()).max(1);
    let limits = limits.clone().threads(limits.thread_count() / workers);
    let run = |case: &Case| {
        let (_job, limits) = Job::for_case(case.number, &limits);
        work(case, &limits).map_err(|error| case.blame(error))
    };
    if workers == 1 {
        return cases.iter().try_for_each(|case| receive(case, run(case)?));
    }
    let next = AtomicUsize::new(0);
    let (sender, results) = mpsc::channel();
    std::thread::scope(|scope| {
        for sender in std::iter::repeat_n(sender, workers) {
            let (run, next) = (&run, &next);
            scope.spawn(move || {
                let claims = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
                let mut claimed = claims.map_while(|index| Some((index, cases.get(index)?)));
                claimed.try_for_each(|(index, case)| sender.send((index, run(case))).ok())
            });
        }
        let (mut waiting, mut due) = (BTreeMap::new(), 0);
        let received = results.into_iter().try_for_each(|(index, result)| {
            waiting.insert(index, result);
            while let Some(result) = waiting.remove(&due) {
                receive(&cases[due], result?)?;
                due += 1;
            }
            Ok(())
        });
        received.inspect_err(|_| cancel.cancel())
    })
}
