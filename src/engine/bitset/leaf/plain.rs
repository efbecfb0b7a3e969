//! The search of a sub-problem whose options fit in one word, and whose items are each taken once.
//!
//! At this size a depth-first search spends its time on mispredicted branches. So this one keeps a
//! stack of open nodes and works on a batch of them at a time, in two loops that have no branch but
//! their own: one tries the next option of each node, and one scans the columns of each child. The
//! processor overlaps the nodes of a batch.
//!
//! A node does not record which items are open, only how many. A covered item has no live option,
//! so the node is alive exactly when that many columns are not empty.

use quadrille_base::Ledger;

use super::word::{LEAF_OPTIONS, Options};
use crate::LeafLimits;
use crate::bitset::bits;
use crate::bitset::isa::{Columns, Cpu, Isa, dispatch};
use crate::bitset::level::Level;
use crate::bitset::packing::View;

/// Nodes that are worked on together: hiding a scan's latency, against the nearest cache.
const BATCH: usize = 64;

/// Room for a batch at every depth: a power of two, so that an index is masked, not checked.
const STACK: usize = 2 * BATCH * LEAF_OPTIONS;

#[derive(Clone, Copy, Debug, Default)]
struct Open {
    live: u64,
    /// The options of the branch item that have not been tried.
    untried: u64,
    taken: u64,
    /// How many items are open.
    items: u32,
}

#[derive(Debug)]
pub(super) struct PlainLeaf {
    columns: Columns,
    /// Per option: how many items it covers.
    sizes: [u32; LEAF_OPTIONS],
    root: Open,
    stack: Vec<Open>,
}

impl Default for PlainLeaf {
    fn default() -> PlainLeaf {
        PlainLeaf {
            columns: Columns::default(),
            sizes: [0; LEAF_OPTIONS],
            root: Open::default(),
            stack: Vec::new(),
        }
    }
}

impl PlainLeaf {
    /// Takes in the items of a settled level, whose `options` are packed.
    #[inline(always)]
    pub fn load(&mut self, isa: impl Isa, view: &View<'_>, level: &Level, options: &Options) {
        self.columns.clear();
        for item in bits::ones(&level.open) {
            let column = view.packing.column(item, level.live.len());
            self.columns.push(options.pack(isa, column));
        }
        self.columns.finish();
        let origins = &options.origins[..level.live_count];
        for (size, &origin) in self.sizes.iter_mut().zip(origins) {
            *size = view.base.exact_items(origin.into()).len() as u32;
        }
        self.root = Open {
            live: options.all,
            untried: 0,
            taken: 0,
            items: level.open_count as u32,
        };
    }

    /// Counts the solutions, and appends them if it is to list some. Gives up at the limits.
    pub fn search(
        &mut self,
        cpu: Cpu,
        options: &Options,
        limits: LeafLimits,
        solutions: &mut Vec<u64>,
        ledger: &mut Ledger,
    ) -> Option<u64> {
        self.stack.resize(STACK, Open::default());
        match limits.listed {
            Some(_) => self.run_on::<true>(cpu, options, limits, solutions, ledger),
            None => self.run_on::<false>(cpu, options, limits, solutions, ledger),
        }
    }

    /// Runs the narrowest instance that holds all the items.
    fn run_on<const LIST: bool>(
        &mut self,
        cpu: Cpu,
        options: &Options,
        limits: LeafLimits,
        solutions: &mut Vec<u64>,
        ledger: &mut Ledger,
    ) -> Option<u64> {
        let quads = self.root.items.div_ceil(4);
        dispatch!(
            cpu,
            match quads {
                0..=2 => 2, 3 => 3, 4 => 4, 5 => 5, 6 => 6, 7..=8 => 8, 9..=12 => 12, _ => 16
            }
            or fallback 16,
            |isa, QUADS| self.run::<QUADS, LIST>(isa, options, limits, solutions, ledger)
        )
    }

    /// `QUADS` groups of four columns hold all the items.
    #[inline(always)]
    fn run<const QUADS: usize, const LIST: bool>(
        &mut self,
        isa: impl Isa,
        options: &Options,
        limits: LeafLimits,
        solutions: &mut Vec<u64>,
        ledger: &mut Ledger,
    ) -> Option<u64> {
        let stack: &mut [Open; STACK] = self.stack.first_chunk_mut()?;
        let most_nodes = limits.nodes;
        let most_listed = limits.listed.unwrap_or(0);
        let mut children = [Open::default(); BATCH];
        let mut solved = [0; BATCH];
        children[0] = self.root;
        let mut height = 0;
        let mut child_count = 1;
        let mut nodes = 0;
        let mut rounds = 0;
        let mut count = 0;
        loop {
            for child in &children[..child_count] {
                let (nonempty, scarcest) = isa.scan::<QUADS>(&self.columns, child.live);
                stack[height % STACK] = Open {
                    untried: scarcest & child.live,
                    ..*child
                };
                height += usize::from(nonempty == child.items);
            }
            let is_over_limits = nodes > most_nodes || LIST && count > most_listed;
            if height == 0 || is_over_limits || height + BATCH > STACK {
                break;
            }
            let batch = height.saturating_sub(BATCH)..height;
            nodes += batch.len() as u64;
            rounds += 1;
            height = batch.start;
            child_count = 0;
            let mut solved_count = 0;
            for position in batch {
                let parent = stack[position % STACK];
                let option = parent.untried.trailing_zeros() as usize % LEAF_OPTIONS;
                let untried = parent.untried & parent.untried.wrapping_sub(1);
                stack[height % STACK] = Open { untried, ..parent };
                height += usize::from(untried != 0);

                let live = parent.live & options.rows[option];
                let items = parent.items - self.sizes[option];
                let taken = if LIST { parent.taken | 1 << option } else { 0 };
                children[child_count % BATCH] = Open {
                    live,
                    untried: 0,
                    taken,
                    items,
                };
                child_count += usize::from(live != 0);
                if LIST {
                    solved[solved_count % BATCH] = taken;
                }
                solved_count += usize::from(items == 0);
            }
            count += solved_count as u64;
            if LIST {
                solutions.extend(&solved[..solved_count]);
            }
        }
        ledger.nodes += nodes;
        ledger.work += 100 + 50 * rounds + (16 + u64::from(self.root.items) / 2) * nodes;
        (height == 0).then_some(count)
    }
}
