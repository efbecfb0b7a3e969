//! The search of a leaf that has multiplicities, or options that no item needs.
//!
//! It works as the plain leaf does, on batches of nodes. A node has the live options and the taken
//! ones. No counter has to be undone: an item's uses are the taken options in its column.

use std::hint::select_unpredictable;

use quadrille_base::Ledger;

use super::word::{LEAF_OPTIONS, Options};
use crate::LeafLimits;
use crate::bitset::bits::{self, LINE};
use crate::bitset::isa::Isa;
use crate::bitset::level::{Level, Uses};
use crate::bitset::packing::View;

/// Nodes that are worked on together: hiding a scan's latency, against the nearest cache.
const BATCH: usize = 32;

/// Room for a batch at every depth: a power of two, so that an index is masked, not checked.
const STACK: usize = 2 * BATCH * LEAF_OPTIONS;

#[derive(Clone, Copy, Debug, Default)]
struct CountedNode {
    live: u64,
    taken: u64,
    /// The options of the branch that have not been tried. Each is skipped once it has been.
    untried: u64,
    /// How many of those must be left, since the item needs that many more than the one tried.
    spared: u64,
}

#[derive(Debug, Default)]
pub(super) struct CountedLeaf {
    /// The columns of the needy items, and their keys, a line at a time. A key has an item's
    /// surplus in its high half, then its place, and its need in the low byte. These count no options.
    needy: Vec<[[u64; LINE]; 2]>,
    /// The columns of items that allow several options but not all, and how many they allow. Each
    /// option has those of its own in a range of lines, which are filled up with empty ones.
    limited: Vec<[u64; LINE]>,
    limits: Vec<[u64; LINE]>,
    limit_ends: Vec<usize>,
    /// Per item of the base: zero, but while loading.
    columns: Vec<u64>,
    stack: Vec<CountedNode>,
}

impl CountedLeaf {
    /// Takes in the items of a settled level, whose `options` are packed.
    #[inline(always)]
    pub fn load(
        &mut self,
        isa: impl Isa,
        view: &mut View<'_>,
        (level, uses): (&Level, &Uses),
        options: &mut Options,
    ) {
        self.needy.clear();
        self.needy
            .resize(level.open_count.div_ceil(LINE), [[0; LINE]; 2]);
        for (place, item) in bits::ones(&level.open).enumerate() {
            let [columns, keys] = &mut self.needy[place / LINE];
            columns[place % LINE] = options.pack(isa, view.packing.column(item, level.live.len()));
            let need = i64::from(uses.need[item]);
            keys[place % LINE] = (-need << 32 | (place as i64) << 8 | need) as u64;
        }
        let base = &*view.base;
        self.columns.resize(base.items.len(), 0);
        let origins = &options.origins[..level.live_count];
        let items_of = |origin: &u16| base.counted_items(usize::from(*origin)).iter();
        let columns = &mut self.columns[..];
        let mut lines = 0;
        for (index, origin) in origins.iter().enumerate() {
            items_of(origin).for_each(|&item| columns[usize::from(item)] |= 1 << index);
            lines += items_of(origin).len() / LINE + 2;
            view.work += 6 * items_of(origin).len() as u64;
        }
        self.limited
            .resize(lines.max(self.limited.len()), [0; LINE]);
        self.limits.resize(self.limited.len(), [0; LINE]);
        let limited = self.limited.as_flattened_mut();
        let limits = &mut self.limits.as_flattened_mut()[..limited.len()];
        let (needs, full_at) = (&uses.need[..columns.len()], &uses.full_at[..columns.len()]);
        self.limit_ends.clear();
        self.limit_ends.push(0);
        let mut end = 0;
        for (origin, row) in origins.iter().zip(&mut options.rows) {
            let mut rivals = 0;
            for item in items_of(origin).map(|&item| usize::from(item)) {
                let (column, limit) = (columns[item], (needs[item] - full_at[item]) as u64);
                rivals |= select_unpredictable(limit == 1, column, 0);
                (limited[end], limits[end]) = (column, limit);
                end += usize::from((limit > 1) & (limit < column.count_ones().into()));
            }
            *row &= !rivals;
            limited[end..][..LINE].fill(0);
            end = end.next_multiple_of(LINE);
            self.limit_ends.push(end / LINE);
        }
        for origin in origins {
            items_of(origin).for_each(|&item| columns[usize::from(item)] = 0);
        }
        self.stack.resize(STACK, CountedNode::default());
    }

    /// Counts the solutions, and appends them if it is to list some. Gives up at the limits.
    #[inline(always)]
    pub fn search(
        &mut self,
        options: &Options,
        limits: LeafLimits,
        solutions: &mut Vec<u64>,
        ledger: &mut Ledger,
    ) -> Option<u64> {
        let stack: &mut [CountedNode; STACK] = self.stack.first_chunk_mut()?;
        let (limited, allowed) = (&self.limited[..], &self.limits[..self.limited.len()]);
        // The live options and the taken ones.
        let mut children = [(0, 0); BATCH];
        let mut solved = [0; BATCH];
        children[0].0 = options.all;
        let (mut height, mut child_count) = (0, 1);
        let (mut nodes, mut work, mut count) = (0, 200, 0);
        loop {
            let mut solved_count = 0;
            for &(live, taken) in &children[..child_count] {
                let (node, is_solved) = examine(&self.needy, live, taken);
                stack[height % STACK] = node;
                height += usize::from(node.untried != 0);
                solved[solved_count % BATCH] = taken;
                solved_count += usize::from(is_solved);
            }
            count += solved_count as u64;
            if limits.listed.is_some() {
                solutions.extend(&solved[..solved_count]);
            }
            if height == 0 || limits.are_passed(nodes, 0, count) || height + BATCH > STACK {
                break;
            }
            let batch = height.saturating_sub(BATCH)..height;
            (height, child_count) = (batch.start, batch.len());
            nodes += batch.len() as u64;
            work += 50 + batch.len() * (25 + 5 * self.needy.len());
            for (position, child) in batch.zip(&mut children) {
                let mut parent = stack[position % STACK];
                let index = parent.untried.trailing_zeros() as usize % LEAF_OPTIONS;
                parent.untried ^= 1 << index;
                parent.live ^= 1 << index;
                stack[height % STACK] = parent;
                height += usize::from(u64::from(parent.untried.count_ones()) > parent.spared);

                let taken = parent.taken | 1 << index;
                let lines = self.limit_ends[index]..self.limit_ends[index + 1];
                work += 4 * lines.len();
                let mut full = [0; LINE];
                for (columns, limits) in limited[lines.clone()].iter().zip(&allowed[lines]) {
                    full = bits::lanes(|lane| {
                        let uses = u64::from((taken & columns[lane]).count_ones());
                        full[lane] | columns[lane] & u64::from(uses == limits[lane]).wrapping_neg()
                    });
                    bits::keep_loop_simple();
                }
                let rivals = full.into_iter().fold(0, |all, column| all | column);
                *child = (parent.live & options.rows[index] & !rivals, taken);
            }
        }
        ledger.counters.counted_leaves += 1;
        ledger.nodes += nodes;
        ledger.work += work as u64;
        (height == 0).then_some(count)
    }
}

/// A node with its branch, which is empty if an item starves. Also whether it is a solution.
#[inline(always)]
fn examine(needy: &[[[u64; LINE]; 2]], live: u64, taken: u64) -> (CountedNode, bool) {
    const NONE: i64 = 1 << 62 | 1;
    let mut least = [NONE; LINE];
    for [columns, keys] in needy {
        least = bits::lanes(|lane| {
            let size = |set: u64| i64::from((columns[lane] & set).count_ones());
            let key = keys[lane] as i64 + (size(live | taken) << 32) - size(taken);
            let is_needy = size(taken) < keys[lane] as i64 & 0xff;
            least[lane].min(if is_needy { key } else { NONE })
        });
        bits::keep_loop_simple();
    }
    let least = least.into_iter().fold(NONE, i64::min);
    let place = least as u32 as usize >> 8;
    let column = needy
        .get(place / LINE)
        .map_or(0, |line| line[0][place % LINE]);
    let branch = select_unpredictable(least == NONE, u64::MAX, column);
    let node = CountedNode {
        live,
        taken,
        untried: select_unpredictable(least < 0, 0, branch & live),
        spared: u64::from(least as u8).wrapping_sub(1),
    };
    (node, least == NONE)
}
