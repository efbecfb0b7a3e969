//! The tuning that a search takes from its settings, so that small problems can be made to reach
//! the paths that only large ones would. None of it can change an answer.
//!
//! *Work* is effort in units of about one processor cycle, as the code that does it reckons it up.
//! It stands in for the clock in every decision, so that a search on one thread is repeatable.

#[derive(Clone, Copy, Debug)]
pub struct Pace {
    /// Work between looks at the limits and the other methods: their delay, against the looking.
    pub slice: u64,
    /// Scales each wait before something dear is begun: small queries' time, against large ones'.
    pub patience: f64,
    /// The part of the work that a method has whatever its forecast: the cost of a wrong forecast,
    /// against that of a right one.
    pub least_share: f64,
    /// Scales the forecast of the depth-first search: its speed, against the other methods'.
    pub pessimism: f64,
    /// Nodes before a leaf is left to the search: the leaf's speed, against the memo and the
    /// limits.
    pub leaf_nodes: u64,
    /// The most options and items of a sparse leaf, past which a chain leaf takes over: counting
    /// all items at once, against only those that change.
    pub sparse_leaf: usize,
    /// Options of undelivered solutions that one of several threads holds: memory, against rounds.
    pub largest_outbox: usize,
    /// New states in a batch for each thread of a sweep: starting the threads, against their
    /// caches.
    pub threaded_batch: usize,
}

impl Pace {
    pub const DEFAULT: Pace = Pace {
        slice: 300_000,
        patience: 1.0,
        least_share: 1.0 / 64.0,
        pessimism: 1.0,
        leaf_nodes: 1 << 16,
        sparse_leaf: 256,
        largest_outbox: 1 << 20,
        threaded_batch: 1 << 16,
    };

    /// A wait, at this patience.
    pub fn wait(self, usual: u64) -> u64 {
        (usual as f64 * self.patience) as u64
    }
}
