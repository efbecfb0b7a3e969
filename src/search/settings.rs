//! What a search is for, how it may go about it, and when it must stop.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use crate::engine::Cpu;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Goal {
    Count,
    /// Every solution, once.
    List,
    /// The first solution or two, soon. Restarts join in, so one may be reported again.
    Few,
    /// This many of the cheapest solutions.
    Cheapest(usize),
}

/// The speed-ups that a search may use. Only tests, and searches that must be predictable, turn any
/// off.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Techniques {
    pub look_ahead: bool,
    pub learn: bool,
    pub repack: bool,
    pub leaf: bool,
    pub memo: bool,
    pub components: bool,
    pub restarts: bool,
    pub symmetry: bool,
}

impl Techniques {
    pub const ALL: Techniques = Techniques::all(true);
    pub const NONE: Techniques = Techniques::all(false);

    const fn all(on: bool) -> Techniques {
        Techniques {
            look_ahead: on,
            learn: on,
            repack: on,
            leaf: on,
            memo: on,
            components: on,
            restarts: on,
            symmetry: on,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Settings {
    pub threads: usize,
    /// Bytes for the memo and the bitset engines together.
    pub memory: usize,
    /// Shuffles every branch.
    pub seed: Option<u64>,
    /// The most live options that links hands to the bitset engine, memory permitting.
    pub handoff: usize,
    pub cpu: Cpu,
    pub techniques: Techniques,
    /// For tests: a seed from which techniques are applied at random, from the first node on and in
    /// slices of a node or two, so that small problems reach the paths that only large ones would.
    pub stress: Option<u64>,
}

impl Default for Settings {
    fn default() -> Settings {
        Settings {
            threads: 1,
            memory: 1 << 30,
            seed: None,
            handoff: usize::MAX,
            cpu: Cpu::detect(),
            techniques: Techniques::ALL,
            stress: None,
        }
    }
}

/// Why a search stopped before its answer was complete.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum StopReason {
    /// The time limit passed.
    TimeLimit,
    /// The node limit was reached.
    NodeLimit,
    /// The cancellation flag was set.
    Canceled,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Limits {
    pub deadline: Option<Instant>,
    pub nodes: Option<u64>,
    pub cancel: Option<Arc<AtomicBool>>,
}

impl Limits {
    /// The limit that has been reached after `nodes` nodes, if any.
    pub fn reached(&self, nodes: u64) -> Option<StopReason> {
        if self
            .cancel
            .as_ref()
            .is_some_and(|flag| flag.load(Ordering::Relaxed))
        {
            Some(StopReason::Canceled)
        } else if self.nodes.is_some_and(|limit| nodes >= limit) {
            Some(StopReason::NodeLimit)
        } else {
            self.deadline
                .filter(|&deadline| Instant::now() >= deadline)
                .map(|_| StopReason::TimeLimit)
        }
    }
}
