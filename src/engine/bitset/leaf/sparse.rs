//! The search of a leaf whose items have a few options each, so that most moves are forced.
//!
//! A node is one cache line: the live options, and the open items. A *round* counts the options of
//! every item afresh, 64 items at a time, and takes all that are forced at once, with one AND each.
//! A taken option stays live. So two forced options that clash kill each other, which starves their
//! items, and the live options of a node with no open item are its solution.
//!
//! Of the items with the fewest options, the branch is on the one that has most often been starved
//! or forced. That halves the nodes of hard Sudokus.

use quadrille_base::Ledger;

use super::Listed;
use super::memo::{LeafMemo, MOST_COUNT};
use crate::LeafLimits;
use crate::bitset::bits::{self, WORD};
use crate::bitset::isa::{
    Bytes, Isa, LONGEST_SPARSE_COLUMN, MOST_MEMBERS as MOST, Set, Survey, Table,
};
use crate::bitset::level::Level;
use crate::bitset::packer::Packer;
use crate::bitset::packing::View;

/// The activity for starving, where being forced adds one: following dead ends, against moves.
const STARVING_ACTIVITY: u8 = 4;

/// The live options, and then the open items. Also what an option leaves of them.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(64))]
pub(super) struct SparseNode([Set; 2]);

impl SparseNode {
    #[inline(always)]
    fn after(mut self, row: &SparseNode) -> SparseNode {
        for (own, row) in self
            .0
            .as_flattened_mut()
            .iter_mut()
            .zip(row.0.as_flattened())
        {
            *own &= row;
        }
        self
    }
}

#[derive(Debug)]
pub(super) struct SparseLeaf {
    table: Table,
    rows: [SparseNode; MOST],
    /// The nodes that wait. Each is for another option, so they are few.
    stack: Vec<SparseNode>,
    /// Per needy item of the base: its number here.
    numbers: Vec<u8>,
    /// Some options or items, with room for a word more.
    members: [u16; MOST + WORD],
    packer: Packer,
    memo: LeafMemo,
    /// Whether the open items of a node say all about it.
    is_exact: bool,
}

impl Default for SparseLeaf {
    fn default() -> SparseLeaf {
        SparseLeaf {
            table: Table::default(),
            rows: [SparseNode::default(); MOST],
            stack: Vec::new(),
            numbers: Vec::new(),
            members: [0; MOST + WORD],
            packer: Packer::default(),
            memo: LeafMemo::default(),
            is_exact: false,
        }
    }
}

impl SparseLeaf {
    /// Takes in a settled level of a plain base, and gives its node, unless an item has too many
    /// options.
    #[inline(always)]
    pub fn load(
        &mut self,
        isa: impl Isa,
        view: &mut View<'_>,
        level: &Level,
        solutions: &mut Listed,
    ) -> Option<SparseNode> {
        let item_count = isa.list(&level.open, 0, &mut self.members);
        self.numbers.resize(view.base.needy_count, 0);
        let numbers = &mut self.numbers[..];
        let surpluses = &level.surpluses[..numbers.len()];
        self.table.clear();
        view.work += 200 + 6 * item_count as u64;
        for (index, items) in self.members[..item_count].chunks(WORD).enumerate() {
            let mut most = 0;
            for (number, &item) in (index * WORD..).zip(items) {
                numbers[usize::from(item)] = number as u8;
                most = most.max(surpluses[usize::from(item)]);
            }
            let longest = most as usize + 1;
            if longest > LONGEST_SPARSE_COLUMN {
                return None;
            }
            self.table.add_group(items.len(), longest);
        }

        let count = isa.list(&level.live, 0, &mut self.members);
        let places = &self.members[..count];
        let origins = &mut solutions.origins;
        solutions.width = MOST / WORD;
        origins.clear();
        let all = &view.packing.origins[..];
        origins.extend(places.iter().map(|&place| all[usize::from(place)]));
        let items_of = view.base.exact_lists();
        for (option, (row, &origin)) in self.rows.iter_mut().zip(&*origins).enumerate() {
            let mut served = Set::default();
            each(
                items_of(origin),
                #[inline(always)]
                |item| {
                    self.table.add(numbers[item], option as u8);
                    served = union(served, &SINGLETONS[usize::from(numbers[item])]);
                },
            );
            row.0[1] = complement(served);
        }
        for (option, (row, &origin)) in self.rows.iter_mut().zip(&*origins).enumerate() {
            let mut rivals = Set::default();
            each(
                items_of(origin),
                #[inline(always)]
                |item| {
                    rivals = union(rivals, &self.table.columns[usize::from(numbers[item])]);
                },
            );
            row.0[0] = union(complement(rivals), &SINGLETONS[option]);
        }
        view.work += (count * (15 + 12 * view.base.mean_needy)) as u64;

        if view.base.has_optional_items || view.base.pairs.is_some() {
            self.packer.select(isa, &level.live);
            view.fill_rows(isa, &level.live);
            for (option, (row, &place)) in self.rows.iter_mut().zip(places).enumerate() {
                let source = view.row(isa, place.into(), level.live.len());
                self.packer.pack(isa, source, &mut row.0[0]);
                bits::insert(&mut row.0[0], option);
            }
            view.work += count as u64 * self.packer.work();
        }
        self.is_exact = !view.base.has_optional_items;
        let live = bits::lanes(|word| bits::word_below(count, word));
        Some(SparseNode([live, self.table.items]))
    }

    /// Counts the solutions, and appends them if it is to list some. Gives up at the limits.
    #[inline(always)]
    pub fn search(
        &mut self,
        isa: impl Isa,
        mut node: SparseNode,
        limits: LeafLimits,
        solutions: &mut Vec<u64>,
        ledger: &mut Ledger,
    ) -> Option<u64> {
        let table = &mut self.table;
        let round_work = 50 + (16 * table.groups + 4 * table.plane_count()) as u64;
        let (mut nodes, mut work, mut count) = (0, 0, 0);
        self.stack.clear();
        self.memo.clear();
        let recalls = self.is_exact && limits.listed.is_none();
        let outcome = loop {
            let SparseNode([live, open]) = node;
            let survey = isa.survey(
                table,
                [live, open],
                #[inline(always)]
                |option| node = node.after(&self.rows[usize::from(option)]),
            );
            work += round_work;
            if survey == Survey::Starved {
                blame(table);
            } else if survey == Survey::Forced {
                continue;
            } else if open == Set::default() {
                count += 1;
                if limits.listed.is_some() {
                    solutions.extend(live);
                }
            } else if recalls
                && count > 0
                && let Some(known) = self.memo.recall(&open, self.stack.len(), count)
            {
                count += known;
            } else {
                let column = choose(isa, table);
                let options: Set = bits::lanes(|word| column[word] & live[word]);
                let length = isa.list(&options, 0, &mut self.members);
                for &option in self.members[..length].iter().rev() {
                    self.stack
                        .push(node.after(&self.rows[usize::from(option) % MOST]));
                }
            }
            self.memo.retreat(self.stack.len(), count);
            match self.stack.pop() {
                Some(_) if count >= limits.enough => break Some(count),
                Some(_) if limits.are_passed(nodes, work, count) || count > MOST_COUNT => {
                    break None;
                }
                Some(next) => node = next,
                None => break Some(count),
            }
            nodes += 1;
            work += 60;
        };
        ledger.nodes += nodes;
        ledger.counters.leaf_memo_hits += std::mem::take(&mut self.memo.hits);
        ledger.work += work;
        outcome
    }
}

/// Per member: the set of that alone.
static SINGLETONS: [Set; MOST] = {
    let mut sets = [[0; MOST / WORD]; MOST];
    let mut member = 0;
    while member < MOST {
        sets[member][member / WORD] = 1 << (member % WORD);
        member += 1;
    }
    sets
};

/// Visits some items, four in each turn of the loop.
#[inline(always)]
fn each(items: &[u16], mut visit: impl FnMut(usize)) {
    let (quads, rest) = items.as_chunks::<4>();
    for quad in quads {
        for &item in quad {
            visit(item.into());
        }
        bits::keep_loop_simple();
    }
    for &item in rest {
        visit(item.into());
        bits::keep_loop_simple();
    }
}

#[inline(always)]
fn union(set: Set, other: &Set) -> Set {
    bits::lanes(|word| set[word] | other[word])
}

#[inline(always)]
fn complement(set: Set) -> Set {
    bits::lanes(|word| !set[word])
}

/// Raises the activity of the items that have starved.
#[inline(always)]
fn blame(table: &mut Table) {
    for (activities, counts) in table.activities.iter_mut().zip(&table.counts) {
        for (activity, &count) in activities.iter_mut().zip(counts) {
            *activity = activity.saturating_add(if count == 0 { STARVING_ACTIVITY } else { 0 });
        }
    }
}

/// The column to branch on at a settled node. There, just the open items have two options or more.
#[inline(always)]
fn choose(isa: impl Isa, table: &mut Table) -> Set {
    let groups = || {
        table
            .counts
            .iter()
            .zip(&table.activities)
            .take(table.groups)
    };
    let mut least: Bytes = [u8::MAX; WORD];
    for (counts, _) in groups() {
        least = bits::lanes(|item| least[item].min(counts[item].wrapping_sub(2)));
        bits::keep_loop_simple();
    }
    let least = isa.least(&least) + 2;
    let mut most: Bytes = [0; WORD];
    for (counts, activities) in groups() {
        let activity =
            |item: usize| activities[item] & u8::from(counts[item] == least).wrapping_neg();
        most = bits::lanes(|item| most[item].max(activity(item)));
        bits::keep_loop_simple();
    }
    let most = !isa.least(&bits::lanes(|item| !most[item]));
    let mut chosen = 0;
    for (group, (counts, activities)) in groups().enumerate().rev() {
        let best = isa.equal(counts, least) & isa.equal(activities, most);
        let first = group * WORD + best.trailing_zeros() as usize;
        chosen = std::hint::select_unpredictable(best != 0, first, chosen);
    }
    if most == u8::MAX {
        table
            .activities
            .as_flattened_mut()
            .iter_mut()
            .for_each(|activity| *activity /= 2);
    }
    table.columns[chosen]
}
