//! Limits for work that is no search.

use crate::{Limits, StopReason, clock};

/// Words of arithmetic between looks at the limits: their delay, against the looking.
const WATCH_INTERVAL: usize = 1 << 18;

/// The limits of one pass, over a diagram or a group.
#[derive(Debug)]
pub struct Watch {
    limits: Limits,
    /// The bytes that the pass may hold.
    memory: usize,
    /// Work until the limits are next looked at.
    countdown: usize,
}

impl Watch {
    /// A pass visits no node of a search tree, so it has no node limit.
    pub fn new(limits: &Limits, memory: usize) -> Watch {
        Watch {
            limits: Limits {
                nodes: None,
                ..limits.clone()
            },
            memory,
            countdown: 0,
        }
    }

    /// Notes about so many words of arithmetic, after which the pass holds so many bytes.
    #[inline]
    pub fn note(&mut self, words: usize, bytes: usize) -> Result<(), StopReason> {
        if bytes > self.memory {
            return Err(StopReason::MemoryLimit);
        }
        self.countdown = self.countdown.saturating_sub(words + 1);
        if self.countdown > 0 {
            return Ok(());
        }
        self.countdown = WATCH_INTERVAL;
        clock::charge(self.countdown as u64);
        self.limits.check(0)
    }
}
