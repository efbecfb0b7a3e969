//! The search of a leaf of several words, whose items have many options each.
//!
//! It works as the plain leaf does, on batches of nodes, but in the packing's own numbering. A scan
//! of all the columns costs less than keeping their counts, and looks no further ahead than that.
//! Items with multiplicities are kept apart, in `quotas`.

use std::hint::select_unpredictable;

use quadrille_base::{Bounds, Ledger};

use super::LEAF_OPTIONS;
use super::quotas::Quotas;
use crate::LeafLimits;
use crate::bitset::aligned::Aligned;
use crate::bitset::bits::{self, WORD};
use crate::bitset::isa::{Isa, STRIPE, Stripes};
use crate::bitset::level::{Level, Uses};
use crate::bitset::packing::View;

/// Children that are made together: hiding a scan's latency, against the nearest cache.
const BATCH: usize = 32;

/// The most live options of a leaf that is wider than a word.
pub const WIDE_LEAF_OPTIONS: usize = 32 * LEAF_OPTIONS;

/// The most open items of a dense leaf.
pub(super) const MOST_ITEMS: usize = 512;

/// The words of the sets of all the nodes that it holds at once.
const STACK_WORDS: usize = 1 << 14;

#[derive(Clone, Copy, Debug, Default)]
struct DenseNode {
    /// How many exact items are open.
    items: u16,
    /// The item to branch on.
    branch: u16,
    /// The options of that to try, or else the size of their fold.
    ways: u32,
    /// The sum of the counted items' needs.
    wanted: u32,
}

#[derive(Debug, Default)]
pub(super) struct DenseLeaf {
    stripes: Stripes,
    /// Per column: its item, which is exact.
    items: Vec<u16>,
    quotas: Quotas,
    stack: Vec<DenseNode>,
    /// Per node of the stack: its live options, and then those taken if solutions are listed.
    sets: Aligned,
    /// The options of a batch's branches: a set for each, and the members of them all.
    branches: Aligned,
    options: Vec<u16>,
    /// What the scans of a batch's children have found.
    scans: Vec<[(u32, u32); 2]>,
}

impl DenseLeaf {
    #[inline(always)]
    pub fn load(&mut self, view: &mut View<'_>, (level, uses): (&Level, &Uses)) {
        let width = level.live.len();
        let live = view.packing.words_in_use(&level.live);
        self.items.clear();
        let exact = bits::ones(&level.open).filter(|&item| view.base.bounds[item] == Bounds::ONCE);
        self.items.extend(exact.map(|item| item as u16));
        self.stripes.clear();
        for items in self.items.chunks(STRIPE) {
            let columns = items
                .iter()
                .map(|&item| view.packing.column(item.into(), width));
            self.stripes.push(columns, live);
        }
        self.sets.make_room(STACK_WORDS);
        self.branches.make_room(BATCH * width);
        let most = BATCH * width + WIDE_LEAF_OPTIONS + WORD;
        self.options.resize(most.max(self.options.len()), 0);
        self.scans
            .resize(self.options.len().div_ceil(2), [(0, 0); 2]);
        view.work += 200 + (self.items.len() * (8 + 2 * live.len())) as u64;
        let room = STACK_WORDS / width;
        self.stack
            .resize(room.max(self.stack.len()), DenseNode::default());
        self.stack[0] = DenseNode {
            items: self.items.len() as u16,
            ..DenseNode::default()
        };
        if view.base.counted {
            self.stack[0].wanted = self.quotas.load(view, (level, uses));
        }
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
        let mut quotas = view.base.counted.then_some(&mut self.quotas);
        let room = (STACK_WORDS / stride).min(quotas.as_ref().map_or(usize::MAX, |it| it.room()));
        let stack = &mut self.stack[..room];
        let sets = &mut self.sets[..STACK_WORDS];
        sets[..width].copy_from_slice(&level.live);
        sets[width..stride].fill(0);
        // The members of a batch's branches are numbered in 16 bits.
        let batch = BATCH.min((1 << 16) / (width * WORD)) as u32;
        let mut children = 0..1;
        let mut height = 0;
        let (mut nodes, mut work, mut count) = (0, 0, 0);
        let scan_work = 25 + self.stripes.folding_work() + self.items.len() / 4;
        let scan_work = scan_work + quotas.as_ref().map_or(0, |quotas| quotas.work());
        let outcome = loop {
            work += children.len() * scan_work;
            for pair in 0..children.len().div_ceil(2) {
                let first = children.start + 2 * pair;
                let second = (first + 1).min(children.end - 1);
                let lives = [&sets[first * stride..], &sets[second * stride..]];
                self.scans[pair] = isa.scan_for_two::<WIDTH>(&self.stripes, lives);
            }
            for (child, &(nonempty, key)) in children.zip(self.scans.as_flattened()) {
                let live = &sets[child * stride..];
                let mut node = stack[child];
                node.branch = self.items.get(key as u16 as usize).copied().unwrap_or(0);
                node.ways = (key >> 16) + 1;
                let mut is_alive = nonempty == u32::from(node.items);
                if let Some(quotas) = &mut quotas {
                    if !is_alive {
                        continue;
                    }
                    if let Some((surplus, item)) = quotas.scarcest::<WIDTH>(child, live) {
                        is_alive = surplus >= 0;
                        let is_scarcer = surplus < (key >> 16) as i32;
                        node.branch = select_unpredictable(is_scarcer, item, node.branch);
                        node.ways = node.ways.min((surplus + 1) as u32);
                    }
                    quotas.copy(child, height);
                }
                stack[height] = node;
                copy::<WIDTH>(sets, child * stride, height * stride, width);
                if is_listing {
                    copy::<WIDTH>(sets, child * stride + width, height * stride + width, width);
                }
                height += usize::from(is_alive);
            }
            if height == 0 || count >= limits.enough {
                break Some(count);
            }

            let top = height;
            let mut ways = 0;
            let mut wanted = [0; 2 * WIDE_LEAF_OPTIONS / WORD];
            let wanted = &mut wanted[..width];
            let branches = &mut self.branches[..BATCH * width];
            while height > 0 && ways < batch {
                let branch = &mut branches[(top - height) * width..][..width];
                height -= 1;
                let item = stack[height].branch;
                let column = view.packing.column(item.into(), width);
                bits::set_to_common(branch, &sets[height * stride..], column);
                if let Some(quotas) = &quotas
                    && view.base.bounds[usize::from(item)] != Bounds::ONCE
                {
                    // The last few of its options cannot be the first to be taken.
                    (1..quotas.need(height, item)).for_each(|_| remove_last(branch));
                }
                bits::add(wanted, branch);
                ways += stack[height].ways;
            }
            let length = isa.list(&branches[..(top - height) * width], 0, &mut self.options);
            work += (top - height) * (15 + 4 * width) + length * (15 + width);
            if top + length > room || limits.are_passed(nodes, work as u64, count) {
                break None;
            }
            nodes += length as u64;

            view.fill_rows(isa, wanted);
            let mut end = top;
            for &option in &self.options[..length] {
                let span = (width * WORD) as u16;
                let (parent, option) = (
                    top - 1 - usize::from(option / span),
                    usize::from(option % span),
                );
                let size = view.base.exact_items(view.origin(option)).len();
                let mut node = stack[parent];
                node.items -= size as u16;
                let row = &view.packing.rows.all(width)[option * width..][..width];
                let (below, above) = sets.split_at_mut(end * stride);
                let (live, taken) = above[..stride].split_at_mut(width);
                let parents = &mut below[parent * stride..][..stride];
                bits::set_to_common(live, parents, row);
                if let Some(quotas) = &mut quotas {
                    // Later children skip it, so that no set is reached twice.
                    bits::remove(parents, option);
                    quotas.copy(parent, end);
                    node.wanted -= quotas.take(isa, view, (end, option), live);
                }
                let is_solved = (node.items == 0) & (node.wanted == 0);
                let is_open = isa.meet(live, live) & !is_solved;
                if is_listing {
                    bits::copy(&mut taken[..width], &parents[width..]);
                    bits::insert(taken, option);
                    if is_solved {
                        solutions.extend_from_slice(taken);
                    }
                }
                stack[end] = node;
                end += usize::from(is_open);
                count += u64::from(is_solved);
            }
            children = top..end;
        };
        ledger.nodes += nodes;
        ledger.work += work as u64;
        outcome
    }
}

#[inline(always)]
fn remove_last(set: &mut [u64]) {
    if let Some(word) = set.iter_mut().rfind(|word| **word != 0) {
        *word ^= 1 << word.ilog2();
    }
}

/// Copies a set within a buffer.
#[inline(always)]
fn copy<const WIDTH: usize>(sets: &mut [u64], from: usize, to: usize, width: usize) {
    let length = if WIDTH == 0 { width } else { WIDTH };
    sets.copy_within(from..from + length, to);
}
