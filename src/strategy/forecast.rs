//! A guess at the work that the complete search will take, for strategies to set their shares by.
//!
//! It goes by the part of the tree that was done lately, since an easy first branch says nothing of
//! the rest. Branch and bound speeds up greatly as its cutoff falls, so the guess is far below what
//! that pace would give.

use crate::tuning::FORECAST_EXPONENT;

#[derive(Debug, Default)]
pub(super) struct Forecast {
    /// The part that was done when the work last doubled, and the time before.
    newer: f64,
    older: f64,
    next_doubling: u64,
}

impl Forecast {
    /// Takes the work and the part done so far, and gives the guess. It is infinite if there has
    /// been no progress.
    pub fn update(&mut self, work: u64, done: f64) -> f64 {
        if work >= self.next_doubling {
            self.next_doubling = work.saturating_mul(2);
            self.older = std::mem::replace(&mut self.newer, done);
        }
        let lately = (done - self.older) / (1.0 - self.older);
        work.max(1) as f64 / lately.max(0.0).powf(FORECAST_EXPONENT)
    }
}

#[test]
fn an_easy_first_branch_is_soon_forgotten() {
    let mut forecast = Forecast::default();
    assert!(forecast.update(100, 0.5) < 200.0);
    forecast.update(200, 0.5);
    assert_eq!(forecast.update(400, 0.5), f64::INFINITY);
}
