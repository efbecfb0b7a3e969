//! Branching that learns where the trouble is.
//!
//! Plain Algorithm X branches on the item with the fewest options, and can spend for ever on an
//! easy part of a problem whose hard part has no solution. So each item is weighted by how seldom
//! its options have failed at once (failure-rate branching: Li, Yin and Li, CP 2021), and the
//! search is drawn to the items that fail.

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

/// Records are halved at this many tries, so that they follow the search as it moves on.
const MEMORY: f32 = 4096.0;

/// Weights past the last item, so that an engine can read them in whole vectors.
const PADDING: usize = 32;

#[derive(Clone, Debug, Default)]
pub(super) struct Failures {
    records: Vec<Record>,
    /// Per primary item: tries per failure.
    weights: Vec<f32>,
    touched: bool,
}

impl Failures {
    /// Forgets everything.
    pub fn reset(&mut self, items: usize) {
        if std::mem::take(&mut self.touched) {
            self.records.clear();
            self.weights.clear();
        }
        self.records.resize(items, PRIOR);
        self.weights
            .resize(items + PADDING, PRIOR.tries / PRIOR.failures);
    }

    pub fn weights(&self) -> &[f32] {
        &self.weights
    }

    /// Notes how taking an option of `item` turned out.
    #[inline]
    pub fn record(&mut self, item: u32, failed: bool) {
        let record = &mut self.records[item as usize];
        record.tries += 1.0;
        record.failures += f32::from(failed);
        if record.tries >= MEMORY {
            *record = Record {
                tries: record.tries / 2.0,
                failures: (record.failures / 2.0).max(PRIOR.failures),
            };
        }
        self.weights[item as usize] = record.tries / record.failures;
        self.touched = true;
    }
}
