//! Branching that learns where the trouble is.
//!
//! Plain Algorithm X branches on the item with the fewest options, and can spend for ever on an
//! easy part of a problem whose hard part has no solution. So each item is penalized by how seldom
//! its options have failed at once (failure-rate branching: Li, Yin and Li, CP 2021), and the
//! search is drawn to the items that fail. An option that does not fail counts in part, by the share
//! of the pairs of live options that it rules out, so the rates mean something far from the leaves too.
//!
//! Every item fails more often deep in the tree. So a failure is measured against the mean at nodes of
//! its size, or the items that are tried near the root would look the worst for it.

use quadrille_base::Problem;

use super::BranchOrder;

/// An item's record is halved at this many tries: steadiness, against following the search.
const FAILURE_HORIZON: f32 = 4096.0;
/// A checkpoint carries the rates of at most this many items, and each then counts as this many
/// tries: a good start, against the size of the file and following the search.
const MOST_CARRIED_RATES: usize = 4096;
const CARRIED_TRIES: f32 = 256.0;

#[derive(Clone, Copy, Debug)]
struct Record {
    tries: f32,
    failures: f32,
    /// That of the branch order.
    factor: f32,
}

impl Record {
    #[inline]
    fn penalty(self) -> f32 {
        let tries_per_failure = self.tries / self.failures;
        self.factor * tries_per_failure * tries_per_failure
    }

    #[inline]
    fn add(&mut self, failure: f32) {
        self.tries += 1.0;
        self.failures += failure;
        if self.tries >= FAILURE_HORIZON {
            self.tries /= 2.0;
            self.failures = (self.failures / 2.0).max(PRIOR.failures);
        }
    }
}

const PER_MILLE: f32 = 1000.0;

/// An untried item counts as failing half the time, as an average one does.
const PRIOR: Record = Record {
    tries: 1.0,
    failures: 0.5,
    factor: 1.0,
};

/// Penalties past the last item, so that an engine can read them in whole vectors.
const PADDING: usize = 32;

#[derive(Clone, Debug, Default)]
pub(super) struct FailureRates {
    records: Vec<Record>,
    /// Per doubling of the live options: the record of all the items there.
    by_size: Vec<Record>,
    /// Per primary item: the square of its tries per failure.
    penalties: Vec<f32>,
    order: Option<BranchOrder>,
    touched: bool,
}

impl FailureRates {
    /// Forgets everything.
    pub fn reset(&mut self, items: usize) {
        if std::mem::take(&mut self.touched) {
            self.records.clear();
            self.by_size.clear();
            self.penalties.clear();
            self.order = None;
        }
        self.records.resize(items, PRIOR);
        self.penalties.resize(items + PADDING, PRIOR.penalty());
    }

    pub fn order(&self) -> Option<BranchOrder> {
        self.order
    }

    /// Scales the penalties from now on.
    pub fn set_order(&mut self, problem: &Problem, order: BranchOrder) {
        self.order = Some(order);
        self.touched = true;
        for (item, bounds) in problem.bounds.iter().enumerate() {
            self.records[item].factor = order.factor(bounds);
            self.penalties[item] = self.records[item].penalty();
        }
    }

    pub fn summary(&self) -> Vec<u32> {
        let rate = |record: &Record| (PER_MILLE * record.failures / record.tries).round() as u32;
        match self.records.len() {
            ..=MOST_CARRIED_RATES => self.records.iter().map(rate).collect(),
            _ => Vec::new(),
        }
    }

    /// Starts from the rates of another search, as if it had seen some tries of each item.
    pub fn adopt(&mut self, rates: &[u32]) {
        self.touched = true;
        for ((record, penalty), &rate) in
            self.records.iter_mut().zip(&mut self.penalties).zip(rates)
        {
            record.tries = CARRIED_TRIES;
            record.failures = CARRIED_TRIES * (rate as f32).clamp(1.0, PER_MILLE) / PER_MILLE;
            *penalty = record.penalty();
        }
    }

    pub fn penalties(&self) -> &[f32] {
        &self.penalties
    }

    /// Notes what part of so many `live` options `remains` once an option of `item` is taken.
    #[inline]
    pub fn record(&mut self, item: u32, live: usize, remains: f32) {
        let size = live.max(1).ilog2() as usize;
        self.by_size.resize(self.by_size.len().max(size + 1), PRIOR);
        let all = &mut self.by_size[size];
        let failure = 1.0 - remains * remains;
        all.add(failure);
        let record = &mut self.records[item as usize];
        record.add(PRIOR.failures * failure * all.tries / all.failures);
        self.penalties[item as usize] = record.penalty();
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
            rates.record(0, 50, 1.0);
            rates.record(2, 50, 0.0);
        }
        let penalties = rates.penalties();
        assert!(penalties[0] > 100.0 * penalties[1] && penalties[1] > 1.9 * penalties[2]);
        rates.reset(3);
        assert_eq!(rates.penalties()[..3], [4.0; 3]);
    }

    #[test]
    fn an_item_is_not_penalized_for_being_tried_near_the_root() {
        let mut rates = FailureRates::default();
        rates.reset(2);
        for _ in 0..10_000 {
            rates.record(0, 5000, 0.95);
            rates.record(1, 50, 0.0);
        }
        let penalties = rates.penalties();
        assert!((penalties[0] / penalties[1] - 1.0).abs() < 0.1);
    }
}
