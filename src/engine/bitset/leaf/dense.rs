//! The search of a leaf of several words, whose items have many options each.
//!
//! It works as the plain leaf does, on batches of nodes, but in the packing's own numbering. A scan
//! of all the columns costs less than keeping their counts, and looks no further ahead than that.

use super::LEAF_OPTIONS;
use crate::engine::LeafLimits;
use crate::engine::bitset::aligned::Aligned;
use crate::engine::bitset::bits::{self, WORD};
use crate::engine::bitset::isa::{Isa, STRIPE, Stripes};
use crate::engine::bitset::level::Level;
use crate::engine::bitset::packing::View;
use crate::runtime::Ledger;
use crate::tuning::DENSE_LEAF_BATCH;

/// The most live options and open items that it takes.
pub(crate) const WIDE_LEAF_OPTIONS: usize = 32 * LEAF_OPTIONS;
pub(super) const MOST_ITEMS: usize = 512;

/// The words of the sets of all the nodes that it holds at once.
const STACK_WORDS: usize = 1 << 14;

/// Marks the first option of each node in a batch.
const FIRST: u16 = 1 << 15;

#[derive(Clone, Copy, Debug, Default)]
struct Node {
    /// How many items are open.
    items: u16,
    /// The item to branch on.
    branch: u16,
}

#[derive(Debug, Default)]
pub(super) struct DenseLeaf {
    stripes: Stripes,
    /// Per column: its item.
    items: Vec<u16>,
    stack: Vec<Node>,
    /// Per node of the stack: its live options, and then those taken if solutions are listed.
    sets: Aligned,
    /// The options of a batch's branches, end to end.
    options: Vec<u16>,
}

impl DenseLeaf {
    #[inline(always)]
    pub fn load(&mut self, view: &mut View<'_>, level: &Level) {
        let width = level.live.len();
        let live = &level.live[..view.packing.origins.len().div_ceil(WORD)];
        self.items.clear();
        self.items
            .extend(bits::ones(&level.open).map(|item| item as u16));
        self.stripes.clear();
        for items in self.items.chunks(STRIPE) {
            let columns = items
                .iter()
                .map(|&item| view.packing.column(item.into(), width));
            self.stripes.push(columns, live);
        }
        self.sets.make_room(STACK_WORDS);
        self.options
            .resize(DENSE_LEAF_BATCH + WIDE_LEAF_OPTIONS + WORD, 0);
        view.work += 200 + (self.items.len() * (8 + 2 * live.len())) as u64;
    }

    /// Counts the solutions, and appends them if it is to list some. Gives up at the limits.
    /// `WIDTH` is the packing's, or 0 where that is known only at run time.
    #[inline(always)]
    pub fn search<const WIDTH: usize>(
        &mut self,
        isa: impl Isa,
        view: &mut View<'_>,
        level: &Level,
        limits: LeafLimits,
        solutions: &mut Vec<u64>,
        ledger: &mut Ledger,
    ) -> Option<u64> {
        let width = if WIDTH == 0 { level.live.len() } else { WIDTH };
        let is_listing = limits.listed.is_some();
        let stride = width << usize::from(is_listing);
        let room = STACK_WORDS / stride;
        self.stack
            .resize(room.max(self.stack.len()), Node::default());
        let stack = &mut self.stack[..room];
        let sets = &mut self.sets[..STACK_WORDS];
        sets[..width].copy_from_slice(&level.live);
        sets[width..stride].fill(0);
        stack[0].items = self.items.len() as u16;
        let mut children = 0..1;
        let mut height = 0;
        let (mut nodes, mut work, mut count) = (0, 0, 0);
        let scan_work = 25 + 4 * self.stripes.len() + self.items.len() / 4;
        let outcome = loop {
            work += children.len() * scan_work;
            for child in children {
                let (nonempty, column) = isa.scan_stripes(&self.stripes, &sets[child * stride..]);
                let items = stack[child].items;
                let branch = self.items.get(column).copied().unwrap_or(0);
                stack[height] = Node { items, branch };
                copy::<WIDTH>(sets, child * stride, height * stride, width);
                if is_listing {
                    copy::<WIDTH>(sets, child * stride + width, height * stride + width, width);
                }
                height += usize::from(nonempty == u32::from(items));
            }
            if height == 0 || count >= limits.enough {
                break Some(count);
            }

            let top = height;
            let mut length = 0;
            while height > 0 && length < DENSE_LEAF_BATCH {
                height -= 1;
                let live = &sets[height * stride..][..width];
                let column = view.packing.column(stack[height].branch.into(), width);
                let first = length;
                for word in 0..width {
                    let options = &mut self.options[length..];
                    length += isa.list_word(live[word] & column[word], word * WORD, options);
                }
                self.options[first] |= FIRST;
            }
            work += (top - height) * (15 + 4 * width) + length * (15 + width);
            if top + length > room || limits.are_passed(nodes, work as u64, count) {
                break None;
            }
            nodes += length as u64;

            let mut parent = top;
            let mut end = top;
            for &option in &self.options[..length] {
                parent -= usize::from(option & FIRST != 0);
                let option = usize::from(option & !FIRST);
                let size = view.base.exact_items(view.origin(option)).len();
                let items = stack[parent].items - size as u16;
                let row = view.row(isa, option, width);
                let (below, above) = sets.split_at_mut(end * stride);
                let (live, taken) = above[..stride].split_at_mut(width);
                let parents = &below[parent * stride..][..stride];
                bits::combine(live, parents, |_, live| live);
                let is_open = isa.leaves_any(live, row, |live, row| live & row);
                if is_listing {
                    bits::combine(&mut taken[..width], &parents[width..], |_, taken| taken);
                    bits::insert(taken, option);
                    if items == 0 {
                        solutions.extend_from_slice(taken);
                    }
                }
                stack[end].items = items;
                end += usize::from(is_open);
                count += u64::from(items == 0);
            }
            children = top..end;
        };
        ledger.nodes += nodes;
        ledger.work += work as u64;
        outcome
    }
}

/// Copies a set within a buffer.
#[inline(always)]
fn copy<const WIDTH: usize>(sets: &mut [u64], from: usize, to: usize, width: usize) {
    let length = if WIDTH == 0 { width } else { WIDTH };
    sets.copy_within(from..from + length, to);
}
