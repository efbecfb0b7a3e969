//! What work on a group may spend.

use quadrille_base::{Limits, StopReason, Watch};

/// The memory that a group may take whatever the limit, so that small models never stop for it.
const LEAST_BYTES: usize = 1 << 20;

#[derive(Debug)]
pub struct GroupBudget {
    watch: Watch,
    work_left: u64,
    /// The bytes that are held. Whoever drops what they made sets it back.
    pub bytes: usize,
}

impl GroupBudget {
    pub fn new(limits: &Limits, memory: usize, work: u64) -> GroupBudget {
        GroupBudget {
            watch: Watch::new(limits, memory.max(LEAST_BYTES)),
            work_left: work,
            bytes: 0,
        }
    }

    pub fn work_left(&self) -> u64 {
        self.work_left
    }

    /// Books some work. Running out of it reads as a node limit.
    #[inline]
    pub fn spend(&mut self, work: usize) -> Result<(), StopReason> {
        self.work_left = self.work_left.saturating_sub(work as u64);
        if self.work_left == 0 {
            return Err(StopReason::NodeLimit);
        }
        self.watch.note(work, self.bytes)
    }

    /// Lets a task that may be left unfinished spend half of the work.
    pub fn with_half(&mut self, task: impl FnOnce(&mut GroupBudget) -> Result<(), StopReason>) {
        let kept = self.work_left / 2;
        self.work_left -= kept;
        // Any other limit that stopped it will stop what comes next.
        let _ = task(self);
        self.work_left += kept;
    }

    /// Books some more bytes, and the work of filling them.
    pub fn hold(&mut self, bytes: usize) -> Result<(), StopReason> {
        self.bytes += bytes;
        self.spend(bytes / 4)
    }
}
