//! The search of a leaf that has multiplicities, or options that no item needs.
//!
//! A node is two words, the live options and the taken ones, and a list of the items that still
//! need something. No counter has to be undone: an item's uses are the taken options in its column.

use quadrille_base::Ledger;

use super::word::{LEAF_OPTIONS, Options};
use crate::LeafLimits;
use crate::bitset::bits;
use crate::bitset::isa::Isa;
use crate::bitset::level::{Level, Uses};
use crate::bitset::packing::View;

/// An item's options, with how many more of them it needs or allows.
#[derive(Clone, Copy, Debug, Default)]
struct Column {
    options: u64,
    number: i32,
}

#[derive(Clone, Copy, Debug, Default)]
struct CountedNode {
    live: u64,
    taken: u64,
    /// The options of the branch that have not been tried. Each is skipped once it has been.
    untried: u64,
    /// Where its needy items are in the stack of them.
    start: usize,
    end: usize,
}

#[derive(Debug, Default)]
pub(super) struct CountedLeaf {
    /// The needy items of each node on the path, end to end.
    needy: Vec<Column>,
    root_count: usize,
    /// Per option: those of its items that allow several options, but not all, as a range of
    /// `limits`.
    limit_ends: Vec<usize>,
    limits: Vec<Column>,
    /// Per item of the base: zero, but while loading.
    columns: Vec<u64>,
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
        self.root_count = level.open_count;
        let room = (LEAF_OPTIONS + 2) * self.root_count + 1;
        self.needy
            .resize(room.max(self.needy.len()), Column::default());
        for (column, item) in self.needy.iter_mut().zip(bits::ones(&level.open)) {
            column.options = options.pack(isa, view.packing.column(item, level.live.len()));
            column.number = uses.need[item];
        }
        let base = &*view.base;
        self.columns.resize(base.items.len(), 0);
        let origins = &options.origins[..level.live_count];
        let items_of = |origin: &u16| base.counted_items(usize::from(*origin)).iter();
        for (index, origin) in origins.iter().enumerate() {
            items_of(origin).for_each(|&item| self.columns[usize::from(item)] |= 1 << index);
        }
        self.limits.clear();
        self.limit_ends.clear();
        self.limit_ends.push(0);
        for (origin, row) in origins.iter().zip(&mut options.rows) {
            for item in items_of(origin).map(|&item| usize::from(item)) {
                let column = Column {
                    options: self.columns[item],
                    number: uses.need[item] - uses.full_at[item],
                };
                if column.number == 1 {
                    *row &= !column.options;
                } else if column.number < column.options.count_ones() as i32 {
                    self.limits.push(column);
                }
                view.work += 12;
            }
            self.limit_ends.push(self.limits.len());
        }
        for &item in origins.iter().flat_map(items_of) {
            self.columns[usize::from(item)] = 0;
        }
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
        let mut path = [CountedNode::default(); LEAF_OPTIONS + 1];
        let mut depth = 0;
        let mut child = CountedNode {
            live: options.all,
            end: self.root_count,
            ..CountedNode::default()
        };
        let mut option = 0;
        let mut count = 0;
        let mut nodes = 0;
        let mut work = 200;
        let outcome = 'search: loop {
            let is_alive = self.examine(&mut child, option, &mut work);
            if is_alive && child.start == child.end {
                count += 1;
                if let Some(most) = limits.listed {
                    solutions.push(child.taken);
                    if count > most {
                        break None;
                    }
                }
            }
            if is_alive && child.untried != 0 {
                path[depth] = child;
                depth += 1;
            }
            let parent = loop {
                match path[..depth].last_mut() {
                    None => break 'search Some(count),
                    Some(parent) if parent.untried != 0 => break parent,
                    Some(_) => depth -= 1,
                }
            };
            if nodes > limits.nodes {
                break None;
            }
            nodes += 1;
            let index = parent.untried.trailing_zeros() as usize % LEAF_OPTIONS;
            option = 1 << index;
            parent.untried ^= option;
            parent.live ^= option;
            child = CountedNode {
                live: parent.live & options.rows[index],
                taken: parent.taken | option,
                ..*parent
            };
            let limited = &self.limits[self.limit_ends[index]..self.limit_ends[index + 1]];
            for column in limited {
                let is_full = (child.taken & column.options).count_ones() as i32 == column.number;
                child.live &= !(column.options * u64::from(is_full));
                bits::keep_loop_simple();
            }
            work += 60 + 3 * limited.len() as u64;
        };
        ledger.counters.counted_leaves += 1;
        ledger.nodes += nodes;
        ledger.work += work;
        outcome
    }

    /// Gives a node that has its parent's needy items its own, once `option` is taken, and its
    /// branch. Says whether none of them starves.
    #[inline(always)]
    fn examine(&mut self, node: &mut CountedNode, option: u64, work: &mut u64) -> bool {
        let (below, above) = self.needy.split_at_mut(node.end);
        let parents = &below[node.start..];
        let above = &mut above[..=parents.len()];
        let mut length = 0;
        // The least surplus, and then the place of the item that has it.
        let mut scarcest = u64::MAX;
        for (place, column) in parents.iter().enumerate() {
            let number = column.number - i32::from(column.options & option != 0);
            let options = column.options & node.live;
            let surplus = options.count_ones() as i32 - number;
            if surplus < 0 {
                *work += 4 * place as u64;
                return false;
            }
            above[length] = Column { options, number };
            let key = (surplus as u64) << 32 | length as u64;
            scarcest = scarcest.min(key | u64::from(number == 0).wrapping_neg());
            length += usize::from(number > 0);
        }
        *work += 4 * parents.len() as u64;
        node.start = node.end;
        node.end += length;
        node.untried = match above.get(scarcest as u32 as usize) {
            // The last few of its options cannot be the first to be taken.
            Some(column) => {
                (1..column.number).fold(column.options, |options, _| options ^ 1 << options.ilog2())
            }
            None => node.live,
        };
        true
    }
}
