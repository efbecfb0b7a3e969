//! Branching that learns where the trouble is.
//!
//! Plain Algorithm X branches on the item with the fewest options, and can spend for ever on an
//! easy part of a problem whose hard part has no solution. So each item is penalized by how seldom
//! its options have failed at once (failure-rate branching: Li, Yin and Li, CP 2021), and the
//! search is drawn to the items that fail. An option that does not fail counts as that part of a
//! failure which it rules out of the live options, so the rates mean something far from the leaves
//! too.

use crate::tuning::FAILURE_HORIZON;

#[derive(Clone, Copy, Debug)]
struct Record {
    tries: f32,
    failures: f32,
}

/// An untried item counts as failing half the time.
const PRIOR: Record = Record {
    tries: 1.0,
    failures: 0.5,
};

/// Penalties past the last item, so that an engine can read them in whole vectors.
const PADDING: usize = 32;

#[derive(Clone, Debug, Default)]
pub(super) struct FailureRates {
    records: Vec<Record>,
    /// Per primary item: tries per failure.
    penalties: Vec<f32>,
    touched: bool,
}

impl FailureRates {
    /// Forgets everything.
    pub fn reset(&mut self, items: usize) {
        if std::mem::take(&mut self.touched) {
            self.records.clear();
            self.penalties.clear();
        }
        self.records.resize(items, PRIOR);
        self.penalties
            .resize(items + PADDING, PRIOR.tries / PRIOR.failures);
    }

    pub fn penalties(&self) -> &[f32] {
        &self.penalties
    }

    /// Notes what part of the live options `remains` once an option of `item` is taken.
    #[inline]
    pub fn record(&mut self, item: u32, remains: f32) {
        let record = &mut self.records[item as usize];
        record.tries += 1.0;
        record.failures += 1.0 - remains;
        if record.tries >= FAILURE_HORIZON {
            *record = Record {
                tries: record.tries / 2.0,
                failures: (record.failures / 2.0).max(PRIOR.failures),
            };
        }
        self.penalties[item as usize] = record.tries / record.failures;
        self.touched = true;
    }
}

#[cfg(test)]
mod tests {
    use super::FailureRates;

    #[test]
    fn items_that_fail_get_the_least_penalty_until_a_reset() {
        let mut rates = FailureRates::default();
        rates.reset(3);
        for _ in 0..10_000 {
            rates.record(0, 1.0);
            rates.record(2, 0.0);
        }
        let penalties = rates.penalties();
        assert!(penalties[0] > 100.0 * penalties[1] && penalties[1] > 1.9 * penalties[2]);
        rates.reset(3);
        assert_eq!(rates.penalties()[..3], [2.0; 3]);
    }
}
