//! The only way to the time. Bare WebAssembly has no clock, so there time is reckoned from work.

#[cfg(not(all(target_family = "wasm", target_os = "unknown")))]
pub use real::{Instant, charge};
#[cfg(all(target_family = "wasm", target_os = "unknown"))]
pub use reckoned::{Instant, charge};

#[cfg(not(all(target_family = "wasm", target_os = "unknown")))]
mod real {
    #[allow(clippy::disallowed_types, reason = "this is the one place")]
    pub type Instant = std::time::Instant;

    /// Says that some work has been done.
    #[inline(always)]
    pub fn charge(_work: u64) {}
}

#[cfg(all(target_family = "wasm", target_os = "unknown"))]
mod reckoned {
    use std::sync::atomic::{AtomicU64, Ordering};
    use std::time::Duration;

    /// Work to a second, where there is no clock: time limits that come early, against late.
    const WORK_PER_SECOND: u64 = 1_500_000_000;

    static WORK: AtomicU64 = AtomicU64::new(0);

    #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
    pub struct Instant(Duration);

    impl Instant {
        pub fn now() -> Instant {
            let seconds = WORK.load(Ordering::Relaxed) as f64 / WORK_PER_SECOND as f64;
            Instant(Duration::from_secs_f64(seconds))
        }

        pub fn checked_add(&self, time: Duration) -> Option<Instant> {
            self.0.checked_add(time).map(Instant)
        }

        pub fn elapsed(&self) -> Duration {
            Instant::now().0.saturating_sub(self.0)
        }
    }

    /// Says that some work has been done.
    pub fn charge(work: u64) {
        WORK.fetch_add(work, Ordering::Relaxed);
    }
}
