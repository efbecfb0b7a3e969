//! Leaves: small sub-problems that a kernel searches by itself, with none of the search's
//! techniques and none of their overhead. Most nodes of most searches are in one.
//!
//! | Kernel | Options | Made for |
//! |---|---|---|
//! | `plain` | one `word` | at most 64 items, each taken once |
//! | `counted` | one `word` | multiplicities, or more items |
//! | `sparse` | up to 256 | items with a few options each, and so long chains of forced moves |
//! | `chain` | up to 2048 | the same, where the options have at most eight items |
//! | `dense` | up to 2048 | items with many options each, and `quotas` for multiplicities |

mod chain;
mod counted;
mod dense;
mod memo;
mod plain;
mod quotas;
mod sparse;
mod word;

use quadrille_base::Ledger;

use super::isa::{MOST_COLUMNS, MOST_MEMBERS, dispatch};
use super::packing::View;
use super::{Bitset, bits};
use crate::{Engine, LeafLimits, LeafSize};
use chain::ChainLeaf;
use counted::CountedLeaf;
use dense::DenseLeaf;
use plain::PlainLeaf;
use sparse::SparseLeaf;
use word::Options;

pub use dense::WIDE_LEAF_OPTIONS;
pub(super) use quotas::MOST_QUOTAS;
pub use word::LEAF_OPTIONS;

/// The most options that the mean item of a sparse leaf has: forcing in bulk, against scans.
const SPARSE_LEAF_COLUMN: usize = 6;

/// The solutions that a leaf has listed.
#[derive(Debug, Default)]
struct Listed {
    /// Sets of `width` words each.
    sets: Vec<u64>,
    width: usize,
    /// Per option of the leaf: its number in the base.
    origins: Vec<u16>,
}

/// The kernels' buffers. The larger ones are made on first use.
#[derive(Debug, Default)]
pub(super) struct Leaves {
    word: Options,
    plain: PlainLeaf,
    counted: CountedLeaf,
    sparse: Option<Box<SparseLeaf>>,
    chain: Option<Box<ChainLeaf>>,
    dense: DenseLeaf,
    solutions: Listed,
}

impl Leaves {
    /// Drops what earlier leaves have learned.
    #[inline]
    pub fn forget(&mut self) {
        self.chain.iter_mut().for_each(|chain| chain.forget());
    }

    /// A solution that the last search listed, as options of the base.
    #[inline]
    pub fn solution(&self, index: usize) -> impl Iterator<Item = usize> {
        let Listed {
            sets,
            width,
            origins,
        } = &self.solutions;
        bits::ones(&sets[index * width..][..*width]).map(|option| origins[option].into())
    }
}

impl Bitset {
    /// Counts the solutions of the top level, if a kernel suits it and keeps within the limits.
    #[inline]
    pub(super) fn try_leaf(&mut self, limits: LeafLimits, ledger: &mut Ledger) -> Option<u64> {
        let level = &self.levels[self.depth];
        let (options, items) = (level.live_count, level.open_count);
        self.leaves.solutions.sets.clear();
        if options <= LEAF_OPTIONS && limits.size != LeafSize::Chained {
            return self.search_word(limits, ledger);
        }
        if !self.suits_wide_leaves() {
            return None;
        }
        // The limit is for solutions of one word.
        let listed = |most| most * LEAF_OPTIONS as u64 / items.max(LEAF_OPTIONS) as u64;
        let limits = LeafLimits {
            listed: limits.listed.map(listed),
            ..limits
        };
        let is_sparse =
            self.base.plain && options * self.base.mean_needy <= SPARSE_LEAF_COLUMN * items;
        let is_small = options.max(items) <= limits.most_sparse.min(MOST_MEMBERS);
        match limits.size {
            LeafSize::Word => None,
            LeafSize::Chained if !is_sparse || items <= MOST_COLUMNS || !is_small => None,
            _ if is_sparse && is_small => self.search_sparse(limits, ledger),
            _ if is_sparse && self.problem.most_primaries <= chain::MOST_LANES => {
                self.search_chain(limits, ledger)
            }
            LeafSize::Wide => self.search_dense(limits, ledger),
            _ => None,
        }
    }

    fn search_chain(&mut self, limits: LeafLimits, ledger: &mut Ledger) -> Option<u64> {
        if self.levels[self.depth].open_count > chain::MOST_ITEMS {
            return None;
        }
        self.prepare_in_place(limits, ledger);
        let level = &self.levels[self.depth];
        let packings = &mut self.packings[..=level.packing];
        let mut view = View::of(&self.problem, &mut self.base, packings);
        let leaf = self.leaves.chain.get_or_insert_default();
        let sets = &mut self.leaves.solutions.sets;
        dispatch!(self.cpu, |isa| leaf.load(isa, &view, level));
        let lanes = self.problem.most_primaries;
        let count = dispatch!(
            self.cpu,
            match lanes { 0..=3 => 3, 4 => 4, _ => 8 } or fallback 8,
            |isa, LANES| leaf.search::<LANES>(isa, &mut view, level, limits, sets, ledger)
        );
        ledger.work += view.work;
        ledger.counters.chain_leaves += 1;
        count
    }

    /// Readies the top level for a kernel that works in its packing.
    fn prepare_in_place(&mut self, limits: LeafLimits, ledger: &mut Ledger) {
        if limits.may_repack
            || self.levels[self.depth].live.len() * bits::WORD > 2 * WIDE_LEAF_OPTIONS
        {
            self.repack(ledger);
        }
        if limits.listed.is_some() {
            let packing = &self.packings[self.levels[self.depth].packing];
            self.leaves.solutions.width = packing.width;
            self.leaves.solutions.origins.clone_from(&packing.origins);
        }
    }

    fn search_word(&mut self, limits: LeafLimits, ledger: &mut Ledger) -> Option<u64> {
        let level = &self.levels[self.depth];
        let is_plain = self.base.plain && level.open_count <= MOST_COLUMNS;
        let packings = &mut self.packings[..=level.packing];
        let mut view = View::of(&self.problem, &mut self.base, packings);
        let Leaves {
            word,
            plain,
            counted,
            solutions,
            ..
        } = &mut self.leaves;
        dispatch!(self.cpu, |isa| {
            word.load(isa, &mut view, level);
            match is_plain {
                true => plain.load(isa, &view, level, word),
                false => counted.load(isa, &mut view, (level, &self.uses), word),
            }
        });
        ledger.work += view.work;
        ledger.counters.leaves += 1;
        if limits.listed.is_some() {
            solutions.width = 1;
            word.origins[..].clone_into(&mut solutions.origins);
        }
        let sets = &mut solutions.sets;
        match is_plain {
            true => plain.search(self.cpu, word, limits, sets, ledger),
            false => dispatch!(self.cpu, |_isa| counted.search(word, limits, sets, ledger)),
        }
    }

    fn search_sparse(&mut self, limits: LeafLimits, ledger: &mut Ledger) -> Option<u64> {
        let level = &self.levels[self.depth];

        let packings = &mut self.packings[..=level.packing];
        let mut view = View::of(&self.problem, &mut self.base, packings);
        let leaf = self.leaves.sparse.get_or_insert_default();
        let solutions = &mut self.leaves.solutions;
        let root = dispatch!(self.cpu, |isa| leaf.load(isa, &mut view, level, solutions));
        ledger.work += view.work;
        let root = root?;
        ledger.counters.sparse_leaves += 1;
        dispatch!(self.cpu, |isa| leaf.search(
            isa,
            root,
            limits,
            &mut solutions.sets,
            ledger
        ))
    }

    fn search_dense(&mut self, limits: LeafLimits, ledger: &mut Ledger) -> Option<u64> {
        let level = &self.levels[self.depth];
        if level.live_count > WIDE_LEAF_OPTIONS || level.open_count > dense::MOST_ITEMS {
            return None;
        }
        self.prepare_in_place(limits, ledger);
        let level = &self.levels[self.depth];
        let packings = &mut self.packings[..=level.packing];
        let mut view = View::of(&self.problem, &mut self.base, packings);
        let Leaves {
            dense, solutions, ..
        } = &mut self.leaves;
        let width = level.live.len();
        let sets = &mut solutions.sets;
        dispatch!(self.cpu, |_isa| dense.load(&mut view, (level, &self.uses)));
        let count = dispatch!(
            self.cpu,
            match width { 2 => 2, 4 => 4, 8 => 8, _ => 0 } or fallback 0,
            |isa, WIDTH| dense.search::<WIDTH>(isa, &mut view, level, limits, sets, ledger)
        );
        ledger.work += view.work;
        ledger.counters.dense_leaves += 1;
        ledger.counters.quota_leaves += u64::from(self.base.counted);
        count
    }
}
