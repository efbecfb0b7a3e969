//! Starting threads, on systems that may refuse them.

use std::sync::{Mutex, MutexGuard, PoisonError};

/// How many threads can really run at once.
pub fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

/// A panic on another thread is passed on when that is joined, so its poison needs no handling.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Calls `work` with each of `states` and its position, all at once, the first on this thread.
/// Before that begins, it calls `refused` with each position that the system gave no thread for.
pub fn run_each<T: Send>(
    states: &mut [T],
    work: impl Fn(usize, &mut T) + Sync,
    mut refused: impl FnMut(usize),
) {
    let Some((own, others)) = states.split_first_mut() else {
        return;
    };
    if others.is_empty() {
        return work(0, own);
    }
    let work = &work;
    std::thread::scope(|scope| {
        for (position, state) in (1..).zip(others) {
            if std::thread::Builder::new()
                .spawn_scoped(scope, move || work(position, state))
                .is_err()
            {
                refused(position);
            }
        }
        work(0, own);
    });
}

/// Calls `work` with each of `states` and its position: at once if `is_threaded`, as far as the
/// system allows, and otherwise in turn.
pub fn run_all<T: Send>(states: &mut [T], is_threaded: bool, work: impl Fn(usize, &mut T) + Sync) {
    if !is_threaded {
        return states
            .iter_mut()
            .enumerate()
            .for_each(|(position, state)| work(position, state));
    }
    let mut refused = Vec::new();
    run_each(states, &work, |position| refused.push(position));
    refused
        .into_iter()
        .for_each(|position| work(position, &mut states[position]));
}
