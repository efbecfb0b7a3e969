//! What work that is no search may spend: a pass over a diagram, or finding and using a group.

use std::panic::RefUnwindSafe;
use std::sync::Arc;

use crate::{Cancel, Limits, StopReason, clock};

/// Work between looks at the limits: their delay, against the looking.
const CHECK_INTERVAL: usize = 1 << 18;

#[derive(Clone, Debug)]
pub struct Budget {
    limits: Limits,
    memory: usize,
    work_left: u64,
    /// Work until the limits are next looked at.
    countdown: usize,
    /// The bytes that are held. Whoever drops what they made sets it back.
    pub bytes: usize,
}

/// It has no limit.
impl Default for Budget {
    fn default() -> Budget {
        Budget::new(&Limits::default(), usize::MAX, u64::MAX)
    }
}

impl Budget {
    /// The memory that there is whatever the limit, so that small models never stop for it.
    pub const LEAST_BYTES: usize = 1 << 20;

    /// Such work visits no node of a search tree, so it has no node limit.
    pub fn new(limits: &Limits, memory: usize, work: u64) -> Budget {
        Budget {
            limits: Limits {
                nodes: None,
                ..limits.clone()
            },
            memory: memory.max(Budget::LEAST_BYTES),
            work_left: work,
            countdown: 0,
            bytes: 0,
        }
    }

    pub fn until(
        memory: usize,
        stop: impl Fn() -> bool + Send + Sync + RefUnwindSafe + 'static,
    ) -> Budget {
        let limits = Limits {
            cancel: Some(Cancel(Arc::new(stop))),
            ..Limits::default()
        };
        Budget::new(&limits, memory, u64::MAX)
    }

    /// Raises the limit on memory to at least this.
    pub fn allow(&mut self, bytes: usize) {
        self.memory = self.memory.max(bytes);
    }

    pub fn work_left(&self) -> u64 {
        self.work_left
    }

    /// Books some work. Running out of it reads as a node limit.
    #[inline]
    pub fn spend(&mut self, work: usize) -> Result<(), StopReason> {
        self.note(work, self.bytes)
    }

    /// Books some more bytes, and the work of filling them.
    pub fn hold(&mut self, bytes: usize) -> Result<(), StopReason> {
        self.bytes += bytes;
        self.spend(bytes / 4)
    }

    /// Books some work for a caller that keeps its own account of the `bytes` that it holds.
    #[inline]
    pub fn note(&mut self, work: usize, bytes: usize) -> Result<(), StopReason> {
        self.work_left = self.work_left.saturating_sub(work as u64);
        if self.work_left == 0 {
            return Err(StopReason::NodeLimit);
        } else if bytes > self.memory {
            return Err(StopReason::MemoryLimit);
        }
        self.countdown = self.countdown.saturating_sub(work + 1);
        if self.countdown > 0 {
            return Ok(());
        }
        self.countdown = CHECK_INTERVAL;
        clock::charge(self.countdown as u64);
        self.limits.check(0)
    }

    /// Lets a task that may be left unfinished spend half of the work.
    pub fn with_half(&mut self, task: impl FnOnce(&mut Budget) -> Result<(), StopReason>) {
        let kept = self.work_left / 2;
        self.work_left -= kept;
        // Any other limit that stopped it will stop what comes next.
        let _ = task(self);
        self.work_left += kept;
    }
}
