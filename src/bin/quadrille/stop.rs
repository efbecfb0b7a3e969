//! Whether the run should stop: its clock, its time limit and the flag that signals set.
//!
//! Searches are given these and stop by themselves. Nothing else has to look at them, since
//! `ending` ends a run that goes on for long after. Code that must not be ended that way, because
//! it has something to save or to clean up, calls [`protect`] and then stops by itself.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, OnceLock};
use std::time::{Duration, Instant};

use crate::exit::{Failure, Status};
use crate::{lock, signals};

static STARTED: LazyLock<Instant> = LazyLock::new(Instant::now);
static TIME_LIMIT: OnceLock<Option<Duration>> = OnceLock::new();
static INTERRUPTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);
static ANSWER: OnceLock<&str> = OnceLock::new();
static PROTECTED: Mutex<bool> = Mutex::new(false);

/// Starts the clock, and listens for signals.
pub fn start(time_limit: Option<Duration>) {
    LazyLock::force(&STARTED);
    TIME_LIMIT.get_or_init(|| time_limit);
    signals::forward_to(&INTERRUPTED);
}

pub fn elapsed() -> Duration {
    STARTED.elapsed()
}

/// The flag that signals set.
pub fn flag() -> Arc<AtomicBool> {
    Arc::clone(&INTERRUPTED)
}

pub fn is_due() -> bool {
    let limit = TIME_LIMIT.get().copied().flatten();
    INTERRUPTED.load(Ordering::Relaxed) || limit.is_some_and(|limit| elapsed() >= limit)
}

/// What to say once a stop is due.
pub fn failure() -> Failure {
    let cause = if INTERRUPTED.load(Ordering::Relaxed) {
        "interrupted"
    } else {
        "stopped by the time limit"
    };
    let message = format!("{cause} before the answer was complete");
    Failure::new(Status::Stopped, message)
}

/// Makes a stop that the command does not see to no failure: it prints this, and has finished.
pub fn answer_with(text: &'static str) {
    ANSWER.get_or_init(|| text);
}

pub fn answer() -> Option<&'static str> {
    ANSWER.get().copied()
}

/// Leaves it to the command to stop, until [`release`].
pub fn protect() {
    *protection() = true;
}

pub fn release() {
    *protection() = false;
}

/// Whether the command is protected. While this is held, that cannot change.
pub fn protection() -> MutexGuard<'static, bool> {
    lock(&PROTECTED)
}
