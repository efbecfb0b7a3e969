//! When a query must stop.

use std::fmt;
use std::panic::RefUnwindSafe;
use std::sync::Arc;

use crate::Instant;

/// Why a search stopped before its answer was complete.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum StopReason {
    /// The time limit passed.
    TimeLimit,
    /// The node limit was reached.
    NodeLimit,
    /// The cancellation flag was set, or the test for canceling held.
    Canceled,
    /// The question needs more memory than the limit allows. Counting, finding, listing and
    /// minimizing for one solution never stop for this.
    MemoryLimit,
}

impl fmt::Display for StopReason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            StopReason::TimeLimit => "stopped by the time limit",
            StopReason::NodeLimit => "stopped by the node limit",
            StopReason::Canceled => "interrupted",
            StopReason::MemoryLimit => "stopped by the memory limit",
        })
    }
}

/// The user's test of whether to cancel.
#[derive(Clone)]
pub struct Cancel(pub Arc<dyn Fn() -> bool + Send + Sync + RefUnwindSafe>);

impl fmt::Debug for Cancel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Cancel")
    }
}

#[derive(Clone, Debug, Default)]
pub struct Limits {
    pub deadline: Option<Instant>,
    pub nodes: Option<u64>,
    pub cancel: Option<Cancel>,
}

impl Limits {
    /// Fails if a limit has been reached after `nodes` nodes.
    pub fn check(&self, nodes: u64) -> Result<(), StopReason> {
        if self.cancel.as_ref().is_some_and(|Cancel(test)| test()) {
            Err(StopReason::Canceled)
        } else if self.nodes.is_some_and(|limit| nodes >= limit) {
            Err(StopReason::NodeLimit)
        } else if self
            .deadline
            .is_some_and(|deadline| Instant::now() >= deadline)
        {
            Err(StopReason::TimeLimit)
        } else {
            Ok(())
        }
    }

    /// What is left of the limits for a later search of the same query.
    pub fn after(&self, nodes: u64) -> Limits {
        Limits {
            nodes: self.nodes.map(|limit| limit.saturating_sub(nodes)),
            ..self.clone()
        }
    }
}
