//! The search of a leaf that has multiplicities, or options that no item needs.
//!
//! A node is two words, the live options and the taken ones. No counter has to be undone: an item's
//! uses are the taken options in its column.

use quadrille_base::Ledger;

use super::word::{LEAF_OPTIONS, Options};
use crate::LeafLimits;
use crate::bitset::bits::{self, LINE};
use crate::bitset::isa::Isa;
use crate::bitset::level::{Level, Uses};
use crate::bitset::packing::View;

/// An item's options, with how many more of them it allows.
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
}

#[derive(Debug, Default)]
pub(super) struct CountedLeaf {
    /// The columns of the needy items, and their needs, a line at a time.
    needy: Vec<[[u64; LINE]; 2]>,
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
        self.needy.clear();
        self.needy
            .resize(level.open_count.div_ceil(LINE), [[0; LINE]; 2]);
        for (place, item) in bits::ones(&level.open).enumerate() {
            let [columns, needs] = &mut self.needy[place / LINE];
            columns[place % LINE] = options.pack(isa, view.packing.column(item, level.live.len()));
            needs[place % LINE] = uses.need[item] as u64;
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
            ..CountedNode::default()
        };
        let mut count = 0;
        let mut nodes = 0;
        let mut work = 200;
        let outcome = 'search: loop {
            if self.examine(&mut child) {
                count += 1;
                if let Some(most) = limits.listed {
                    solutions.push(child.taken);
                    if count > most {
                        break None;
                    }
                }
            }
            if child.untried != 0 {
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
            let option = 1 << index;
            parent.untried ^= option;
            parent.live ^= option;
            child = CountedNode {
                live: parent.live & options.rows[index],
                taken: parent.taken | option,
                untried: 0,
            };
            let limited = &self.limits[self.limit_ends[index]..self.limit_ends[index + 1]];
            for column in limited {
                let is_full = (child.taken & column.options).count_ones() as i32 == column.number;
                child.live &= !(column.options * u64::from(is_full));
                bits::keep_loop_simple();
            }
            work += (60 + 3 * limited.len() + 8 * self.needy.len()) as u64;
        };
        ledger.counters.counted_leaves += 1;
        ledger.nodes += nodes;
        ledger.work += work;
        outcome
    }

    /// Gives a node its branch, unless an item starves. Says whether it is a solution.
    #[inline(always)]
    fn examine(&self, node: &mut CountedNode) -> bool {
        // The least surplus, and then the place and the need of the item that has it.
        let mut least = [i64::MAX; LINE];
        for (line, [columns, needs]) in self.needy.iter().enumerate() {
            least = bits::lanes(|lane| {
                let size = |set: u64| i64::from((columns[lane] & set).count_ones());
                let need = needs[lane] as i64 - size(node.taken);
                let key =
                    (size(node.live) - need) << 32 | ((line * LINE + lane) << 8) as i64 | need;
                least[lane].min(if need > 0 { key } else { i64::MAX })
            });
            bits::keep_loop_simple();
        }
        let least = least.into_iter().fold(i64::MAX, i64::min);
        if least == i64::MAX {
            node.untried = node.live;
        } else if least >= 0 {
            let place = least as u32 as usize >> 8;
            let options = self.needy[place / LINE][0][place % LINE] & node.live;
            // The last few of its options cannot be the first to be taken.
            node.untried =
                (1..least as u8).fold(options, |options, _| options ^ 1 << options.ilog2());
        }
        least == i64::MAX
    }
}
