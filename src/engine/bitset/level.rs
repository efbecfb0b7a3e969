//! What the bitset engine keeps for each level, and what all its levels share.

use super::aligned::Aligned;
use super::bits;
use super::isa::Planes;

/// The surplus of an item that needs nothing more. Tallies take it lower, but never round to zero.
pub(super) const CLOSED: i16 = -1;

/// For comparing surpluses with one number alone.
pub(super) const NO_LIMITS: [i16; bits::WORD] = [i16::MAX; bits::WORD];

/// Each level owns a copy of this, so undoing is free.
#[derive(Debug, Default)]
pub(super) struct Level {
    /// The packing that `live` is numbered in.
    pub packing: usize,
    pub live: Vec<u64>,
    pub live_count: usize,
    /// The items that still need options.
    pub open: Vec<u64>,
    /// Like `live_count`, it is right whenever the level is settled.
    pub open_count: usize,
    /// Per needy item: its surplus. Then, in a second half, the surplus below which look-ahead
    /// examines it again. Each half is padded to whole groups of 64 with closed items.
    pub surpluses: Vec<i16>,
    /// Whether `surpluses` must be counted afresh: they may be wrong, or hide a forced item.
    pub stale: bool,
    /// The length of `Uses::trail` when the level was pushed.
    pub trail_start: usize,
}

impl Level {
    /// Makes this a copy of `below`, in the buffers that it has.
    #[inline(always)]
    pub fn copy(&mut self, below: &Level, trail_start: usize) {
        self.live.clone_from(&below.live);
        self.open.clone_from(&below.open);
        self.surpluses.clone_from(&below.surpluses);
        self.packing = below.packing;
        self.stale = below.stale;
        self.live_count = below.live_count;
        self.open_count = below.open_count;
        self.trail_start = trail_start;
    }
}

/// Marks an open item as needing nothing more.
#[inline(always)]
pub(super) fn close(open: &mut [u64], surpluses: &mut [i16], item: usize) {
    bits::remove(open, item);
    surpluses[item] = CLOSED;
}

/// How much of the counted items is used up. There may be thousands of them, so this is undone and
/// not copied.
#[derive(Debug, Default)]
pub(super) struct Uses {
    /// Per item: how many options it still needs, or below zero if it has had more than that. Exact
    /// items stay at 1.
    pub need: Vec<i32>,
    /// Per item: the value of `need` at which it is full.
    pub full_at: Vec<i32>,
    /// The taken options, in the base's numbering.
    pub trail: Vec<u16>,
}

/// Buffers that are reused from node to node.
#[derive(Debug, Default)]
pub(super) struct Scratch {
    /// The live options as of which the surpluses are right.
    pub counted: Vec<u64>,
    pub set: Aligned,
    /// The columns of the first packing, if it is small and plain and they are short.
    pub planes: Planes,
    /// The live options as of the last report of losses.
    pub noted: Vec<u64>,
    /// Some items: those that an option has just filled, or that tie for a branch.
    pub items: Vec<usize>,
    /// The members of a set of options or of items, with room for a word more.
    pub options: Vec<u16>,
    /// The items that look-ahead is to examine, with the same room.
    pub due: Vec<u16>,
    /// Per needy item, where the base's order is not the model's.
    pub penalties: Vec<f32>,
}
