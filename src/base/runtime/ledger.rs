//! The accounts of one search on one thread.

/// What has been spent. Limits, tuning and the sharing of time go by the first three fields.
#[derive(Clone, Copy, Debug, Default)]
pub struct Ledger {
    /// In units of about one processor cycle.
    pub work: u64,
    pub nodes: u64,
    pub dead_ends: u64,

    /// For show. A search writes these and never reads them.
    pub counters: Counters,
}

impl Ledger {
    pub fn report(&self) -> Counters {
        Counters {
            nodes: self.nodes,
            ..self.counters
        }
    }

    /// What was spent since it was `before`. The counters go with that, and leave this one.
    pub fn take_since(&mut self, before: &Ledger) -> Ledger {
        Ledger {
            work: self.work - before.work,
            nodes: self.nodes - before.nodes,
            dead_ends: self.dead_ends - before.dead_ends,
            counters: std::mem::take(&mut self.counters),
        }
    }

    pub fn absorb(&mut self, other: Ledger) {
        self.work += other.work;
        self.nodes += other.nodes;
        self.dead_ends += other.dead_ends;
        self.counters += other.counters;
    }
}

/// Declares `Counters` with a sum over all its fields.
macro_rules! counters {
    ($($(#[$doc:meta])* $field:ident),* $(,)?) => {
        /// How often each technique came into play.
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
        pub struct Counters {
            $($(#[$doc])* pub $field: u64,)*
        }

        impl std::ops::AddAssign for Counters {
            fn add_assign(&mut self, other: Counters) {
                $(self.$field += other.$field;)*
            }
        }
    };
}

counters! {
    /// Filled in by `Ledger::report`.
    nodes,
    /// Nodes of the links engine.
    links_nodes,
    /// Nodes in packings of more than four words.
    wide_nodes,
    /// Nodes in packings too wide for a kernel of fixed width.
    widest_nodes,
    /// Counts of all items by byte shuffles. This alone depends on the processor.
    look_ups,
    /// Look-aheads that removed an option, and items that need several and did so.
    prunings,
    crowdings,
    /// Times that look-ahead in a wide packing went by the rows of its suspects.
    suspicions,
    /// Passes that pruned enough pairs of options to be adopted.
    pair_passes,
    repacks,
    /// Re-packings whose rows are made from their columns.
    composed_packings,
    /// Leaves of one word, those of them that are not plain, and wider ones of each kind.
    leaves,
    counted_leaves,
    sparse_leaves,
    chain_leaves,
    dense_leaves,
    /// The dense ones that have multiplicities.
    quota_leaves,
    handoffs,
    products,
    memo_hits,
    leaf_memo_hits,
    /// Times that the sums of weighted items forced a move.
    weighings,
    /// Nodes that the cost bound cut off, and options that it skipped.
    cutoffs,
    dear_options,
    /// Times that work was given to another thread.
    donations,
    restarts,
    /// Clauses learned, times that some were forgotten, and clauses shortened.
    conflicts,
    reductions,
    vivified,
    /// Sets of dear literals of which one must hold.
    cores,
    /// Clauses about colors that propagation proved.
    conjectures,
    /// Partial solutions that the user's constraints objected to.
    objections,
    /// Searches that were cut down by symmetry, and their cubes that skip options.
    symmetries,
    patterns,
    /// Counts that were ended, or started over, by a search without those.
    undivided,
    /// Methods that were dropped for lack of memory.
    shortages,
    /// Terms of Burnside's lemma, and solutions that were not the first of their class.
    quotients,
    repeats,
    /// Sweeps that gave the answer, and that outgrew their memory.
    sweeps,
    sweep_overflows,
    /// States of a sweep that divided among the branches of a tree.
    sweep_products,
    /// Batches of a sweep that ran on several threads.
    threaded_batches,
    /// Diagrams that were cut short to fit in memory.
    pieces,
    /// Models that elimination or a relaxation refuted, and options that elimination fixed.
    refutations,
    fixed_options,
    /// Items that were made the objective of a branch and bound.
    budgets,
    /// Nodes of branch and bound on the relaxation, its cuts, and the neighborhoods searched.
    relaxations,
    cuts,
    /// Its nodes that one thread gave to another.
    given_nodes,
    /// The cuts from sums of rows, and those that rules gave.
    roundings,
    rule_cuts,
    neighborhoods,
    /// Blocks that were compiled, and nodes that were bounded by their prices.
    blocks,
    pricings,
    /// Times that probes changed the branch order.
    reorderings,
    /// Times that two halves were matched to the end.
    meetings,
    /// Counts that were ended by joining the halves of an assignment.
    joins,
    /// Runs of local search.
    repairs,
    /// Solutions that it found by reflections, and by chains.
    reflections,
    chains,
}
