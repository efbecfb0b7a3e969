//! The counts of the latest sub-problems of one leaf.
//!
//! Where solutions are many, most differ from another in a few options, and what is left after
//! those is the same. A slot goes to the last node that asked for it.

use std::hash::{BuildHasher, Hasher};

use foldhash::fast::FixedState;

/// Hits on older nodes, against the nearest caches.
const SLOTS: usize = 512;

/// A leaf gives up past this count, so that no sum overflows.
pub(super) const MOST_COUNT: u64 = u64::MAX / 4;

/// A node whose subtree is not finished.
#[derive(Clone, Copy, Debug)]
struct Pending {
    slot: usize,
    ticket: u64,
    /// The kernel's untried moves and its count when it came to the node.
    untried: usize,
    count: u64,
}

#[derive(Debug, Default)]
pub(super) struct LeafMemo {
    /// Per slot: its key; and the ticket of its node, with the count once that is finished.
    keys: Vec<u64>,
    entries: Vec<(u64, u64)>,
    pending: Vec<Pending>,
    /// The last ticket, and the last before this leaf.
    ticket: u64,
    expired: u64,
    pub hits: u64,
}

impl LeafMemo {
    #[inline]
    pub fn clear(&mut self) {
        self.expired = self.ticket;
        self.pending.clear();
    }

    /// The count of a node, if one with this key has been finished. Otherwise the kernel must go on to
    /// branch there. The keys of a leaf are all as long, and those on a path all differ.
    #[inline(never)]
    pub fn recall(&mut self, key: &[u64], untried: usize, count: u64) -> Option<u64> {
        if self.keys.len() < SLOTS * key.len() {
            self.keys.resize(SLOTS * key.len(), 0);
            self.entries.resize(SLOTS, (0, 0));
        }
        let mut hasher = FixedState::default().build_hasher();
        key.iter().for_each(|&word| hasher.write_u64(word));
        let slot = hasher.finish() as usize % SLOTS;
        let known = &mut self.keys[slot * key.len()..][..key.len()];
        let (ticket, known_count) = &mut self.entries[slot];
        if *ticket > self.expired && known == key {
            self.hits += 1;
            return Some(*known_count);
        }
        known.copy_from_slice(key);
        self.ticket += 1;
        *ticket = self.ticket;
        self.pending.push(Pending {
            slot,
            ticket: self.ticket,
            untried,
            count,
        });
        None
    }

    /// Stores the counts of the nodes that end with one that has no branch.
    #[inline(always)]
    pub fn retreat(&mut self, untried: usize, count: u64) {
        while let Some(node) = self.pending.pop_if(|node| node.untried == untried) {
            if self.entries[node.slot].0 == node.ticket {
                self.entries[node.slot].1 = count - node.count;
            }
        }
    }
}
