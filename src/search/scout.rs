//! Seeded restarts, for when a solution or two are wanted.
//!
//! One bad choice near the root can cost a depth-first search for ever, even where solutions are
//! common. So beside the complete search runs a scout, which starts from the root again and again
//! in shuffled order, each time for a number of dead ends from Luby's sequence. It keeps its
//! failure rates, so later runs branch better. The complete search is never interrupted, so proving
//! that there is no solution takes only a little longer.

use super::shared::Shared;
use super::walker::Walker;

/// Dead ends of the complete search before a scout is sent.
const PATIENCE: u64 = 600;

/// Dead ends to each unit of Luby's sequence.
const RUN_UNIT: u64 = 100;

/// The scout gets as much work as the complete search up to this much, and an eighth as much
/// beyond.
const EQUAL_WORK: u64 = 1 << 32;

#[derive(Debug)]
pub(super) struct Scout {
    pub walker: Box<Walker>,
    /// The count of dead ends at which the present run is given up.
    deadline: u64,
}

/// The `index`th of 1, 1, 2, 1, 1, 2, 4, 1, …, counting from 1.
fn luby(mut index: u64) -> u64 {
    while !(index + 1).is_power_of_two() {
        index -= (1 << index.ilog2()) - 1;
    }
    index.div_ceil(2)
}

impl Scout {
    /// Whether the next slice belongs to the scout, rather than to `main`.
    pub fn is_due(scout: Option<&Scout>, main: &Walker, shared: &Shared) -> bool {
        let patience = if shared.settings.stress.is_some() {
            1
        } else {
            PATIENCE
        };
        let allowance = main.ledger.work.min(EQUAL_WORK) + main.ledger.work / 8;
        shared.settings.techniques.restarts
            && main.ledger.counters.dead_ends >= patience
            && scout.is_none_or(|scout| scout.walker.ledger.work < allowance)
    }

    pub fn new(shared: &Shared, thread: usize) -> Scout {
        let mut walker = shared.walker();
        let seed = shared
            .settings
            .seed
            .unwrap_or(0)
            .wrapping_add(thread as u64);
        walker.random = Some(fastrand::Rng::with_seed(seed).fork());
        walker.stack.cube.clear();
        Scout {
            walker,
            deadline: 0,
        }
    }

    /// Runs for a slice. Says whether a run has finished, and so has reported every solution that
    /// there is.
    pub fn run(&mut self, shared: &Shared, work: u64) -> bool {
        let counters = &mut self.walker.ledger.counters;
        if counters.dead_ends >= self.deadline {
            counters.restarts += 1;
            let unit = if shared.settings.stress.is_some() {
                1
            } else {
                RUN_UNIT
            };
            self.deadline = counters.dead_ends + unit * luby(counters.restarts);
            self.walker.start(shared);
        }
        self.walker.run(shared, work, shared.nodes_left(), 1);
        !self.walker.is_busy()
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn run_lengths_follow_lubys_sequence() {
        assert_eq!(
            (1..=15).map(super::luby).collect::<Vec<_>>(),
            [1, 1, 2, 1, 1, 2, 4, 1, 1, 2, 1, 1, 2, 4, 8]
        );
    }
}
