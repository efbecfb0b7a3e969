//! A long computation that is written straight through, and run a slice at a time.
//!
//! The computation is an `async` block that books its work on a [`Meter`], and is suspended there
//! when its slice is spent. It waits for nothing else, so there is no executor.

use std::fmt;
use std::future::poll_fn;
use std::pin::Pin;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize};
use std::task::{Context, Poll, Waker};

/// A task's accounts of work and memory. The fields are atomic only so that the task can move to
/// another thread between slices.
#[derive(Debug, Default)]
pub struct Meter {
    spent: AtomicU64,
    slice_end: AtomicU64,
    held: AtomicUsize,
    most_held: AtomicUsize,
    was_refused: AtomicBool,
}

impl Meter {
    /// All the work so far.
    pub fn spent(&self) -> u64 {
        self.spent.load(Relaxed)
    }

    /// Books work without pausing.
    pub fn book(&self, work: usize) {
        self.spent.store(self.spent() + work as u64, Relaxed);
    }

    /// Books work, and pauses if that ends the slice.
    pub async fn spend(&self, work: usize) {
        self.book(work);
        if self.spent() >= self.slice_end.load(Relaxed) {
            self.pause().await;
        }
    }

    /// Ends the slice.
    pub async fn pause(&self) {
        let mut has_paused = false;
        poll_fn(|_| match std::mem::replace(&mut has_paused, true) {
            true => Poll::Ready(()),
            false => Poll::Pending,
        })
        .await;
    }

    /// The bytes of all its holds.
    pub fn held(&self) -> usize {
        self.held.load(Relaxed)
    }

    /// Sets bytes aside until the result is dropped, if the task may have so many.
    pub fn hold(&self, bytes: usize) -> Option<Hold<'_>> {
        let held = self.held().saturating_add(bytes);
        let fits = held <= self.most_held.load(Relaxed);
        self.was_refused.store(!fits, Relaxed);
        fits.then(|| {
            self.held.store(held, Relaxed);
            Hold { meter: self, bytes }
        })
    }

    /// Whether the last hold that was asked for did not fit.
    pub fn was_refused(&self) -> bool {
        self.was_refused.load(Relaxed)
    }
}

#[derive(Debug)]
pub struct Hold<'a> {
    meter: &'a Meter,
    bytes: usize,
}

impl Drop for Hold<'_> {
    fn drop(&mut self) {
        self.meter.held.fetch_sub(self.bytes, Relaxed);
    }
}

pub struct Task<T> {
    meter: Arc<Meter>,
    future: Pin<Box<dyn Future<Output = T> + Send>>,
}

impl<T> Task<T> {
    pub fn new(meter: Arc<Meter>, future: impl Future<Output = T> + Send + 'static) -> Task<T> {
        let future = Box::pin(future);
        Task { meter, future }
    }

    pub fn meter(&self) -> &Meter {
        &self.meter
    }

    /// Runs for about `work`, holding at most `bytes` in all. Gives the result if it ends, and must
    /// not be called after that.
    pub fn resume(&mut self, work: u64, bytes: usize) -> Option<T> {
        let slice_end = self.meter.spent().saturating_add(work);
        self.meter.slice_end.store(slice_end, Relaxed);
        self.meter.most_held.store(bytes, Relaxed);
        let mut context = Context::from_waker(Waker::noop());
        match self.future.as_mut().poll(&mut context) {
            Poll::Ready(result) => Some(result),
            Poll::Pending => None,
        }
    }
}

impl<T> fmt::Debug for Task<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.meter.fmt(f)
    }
}
