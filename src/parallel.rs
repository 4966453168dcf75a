//! Spreads independent pieces of work over threads.

use std::sync::atomic::{AtomicUsize, Ordering};

/// Runs `work` once on each of `threads` threads, the caller's among them, with its number. If
/// the system has no more threads to give, the caller does their work too.
pub(crate) fn on_threads<T: Send>(threads: usize, work: impl Fn(usize) -> T + Sync) -> Vec<T> {
    std::thread::scope(|scope| {
        let work = &work;
        let spawn = |number| std::thread::Builder::new().spawn_scoped(scope, move || work(number));
        let helpers: Vec<_> = (1..threads).map(|number| (number, spawn(number))).collect();
        let mut results = vec![work(0)];
        results.extend(helpers.into_iter().map(|(number, helper)| match helper {
            Ok(helper) => helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
            Err(_) => work(number),
        }));
        results
    })
}

/// `work` for each index below `count`, in order. Each thread has a `state` of its own.
pub(crate) fn map<S, T: Send>(
    count: usize,
    threads: usize,
    state: impl Fn() -> S + Sync,
    work: impl Fn(&mut S, usize) -> T + Sync,
) -> Vec<T> {
    let next = AtomicUsize::new(0);
    let done = on_threads(threads.min(count), |_| {
        let mut state = state();
        let claims = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        let claims = claims.take_while(|&index| index < count);
        claims.map(|index| (index, work(&mut state, index))).collect::<Vec<_>>()
    });
    let mut done: Vec<(usize, T)> = done.into_iter().flatten().collect();
    done.sort_unstable_by_key(|&(index, _)| index);
    done.into_iter().map(|(_, result)| result).collect()
}
