//! The memory of a query. Engines and methods reserve from it, and the memo has what is left.

use std::sync::atomic::{AtomicUsize, Ordering};

#[derive(Debug)]
pub struct Memory {
    free: AtomicUsize,
}

impl Memory {
    pub fn new(bytes: usize) -> Memory {
        Memory {
            free: AtomicUsize::new(bytes),
        }
    }

    /// The bytes that no one has reserved.
    pub fn free(&self) -> usize {
        self.free.load(Ordering::Relaxed)
    }

    /// Says whether there was that much.
    pub fn reserve(&self, bytes: usize) -> bool {
        let take = |free: usize| free.checked_sub(bytes);
        self.free
            .fetch_update(Ordering::Relaxed, Ordering::Relaxed, take)
            .is_ok()
    }

    pub fn release(&self, bytes: usize) {
        self.free.fetch_add(bytes, Ordering::Relaxed);
    }
}
