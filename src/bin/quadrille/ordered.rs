//! Work on a stream from several threads, with the results in the stream's order and in bounded
//! memory.

use std::collections::BTreeMap;
use std::sync::{Condvar, Mutex, PoisonError};

use crate::lock;

/// How many batches each thread may finish ahead of one that is slow.
const LEAD: usize = 256;

struct Output<U, F, E> {
    /// The number of the batch that is due next.
    next: usize,
    early: BTreeMap<usize, Vec<U>>,
    waiting: usize,
    deliver: F,
    outcome: Result<(), E>,
}

/// Calls `work` on each item and `deliver` on each result, until `deliver` fails.
pub fn map<T, U: Send, E: Send>(
    items: impl Iterator<Item = T> + Send,
    threads: usize,
    batch: usize,
    work: impl Fn(T) -> U + Sync,
    deliver: impl FnMut(U) -> Result<(), E> + Send,
) -> Result<(), E> {
    let input = Mutex::new((items.fuse(), 0..));
    let turn = Condvar::new();
    let output = Mutex::new(Output {
        next: 0,
        early: BTreeMap::new(),
        waiting: 0,
        deliver,
        outcome: Ok(()),
    });
    let next_batch = || {
        let (items, numbers) = &mut *lock(&input);
        let items = Vec::from_iter(items.take(batch));
        (!items.is_empty()).then_some(items).zip(numbers.next())
    };
    let run = || {
        while let Some((items, number)) = next_batch() {
            let results = items.into_iter().map(&work).collect();
            let mut guard = lock(&output);
            let output = &mut *guard;
            output.early.insert(number, results);
            while output.outcome.is_ok()
                && let Some(due) = output.early.remove(&output.next)
            {
                output.outcome = due.into_iter().try_for_each(&mut output.deliver);
                output.next += 1;
            }
            if output.waiting > 0 {
                turn.notify_all();
            }
            output.waiting += 1;
            let is_far_ahead = |output: &mut Output<U, _, E>| {
                output.outcome.is_ok() && number >= output.next + LEAD * threads
            };
            let mut output = turn
                .wait_while(guard, is_far_ahead)
                .unwrap_or_else(PoisonError::into_inner);
            output.waiting -= 1;
            if output.outcome.is_err() {
                return;
            }
        }
    };
    std::thread::scope(|scope| {
        // If the system refuses a thread, the others do its share.
        (1..threads).for_each(|_| drop(std::thread::Builder::new().spawn_scoped(scope, run)));
        run();
    });
    output
        .into_inner()
        .unwrap_or_else(PoisonError::into_inner)
        .outcome
}

#[cfg(test)]
mod tests {
    #[test]
    fn results_come_in_order_and_an_error_ends_an_endless_stream() {
        let mut seen = Vec::new();
        let work = |number: u64| {
            if number == 5 {
                std::thread::sleep(std::time::Duration::from_millis(50));
            }
            number
        };
        let deliver = |number| (number < 5000).then(|| seen.push(number)).ok_or(number);
        assert_eq!(super::map(0.., 3, 2, work, deliver), Err(5000));
        assert!(seen.into_iter().eq(0..5000));
    }
}
