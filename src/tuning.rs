//! Every constant that trades one kind of work for another, and what it trades. None of them can
//! change an answer.
//!
//! *Work* is effort in units of about one processor cycle, as the code that does it reckons it up.
//! It stands in for the clock in every decision, so that a search on one thread is repeatable.

use std::ops::RangeInclusive;
use std::time::Duration;

/// The values that a search takes from its settings, so that small problems can be made to reach
/// the paths that only large ones would.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pace {
    /// Work between looks at the limits and the other threads: their delay, against the looking.
    pub slice: u64,
    /// Scales each wait before something dear is begun: small queries' time, against large ones'.
    pub patience: f64,
    /// Nodes before a leaf is left to the search: the leaf's speed, against the memo and the
    /// limits.
    pub leaf_nodes: u64,
    /// The most options and items of a sparse leaf, past which a chain leaf takes over: counting
    /// all items at once, against only those that change.
    pub sparse_leaf: usize,
    /// Dead ends to each unit of Luby's sequence: how far a restart gets, against how many there
    /// are.
    pub restart_unit: u64,
    /// Options of undelivered solutions that one of several threads holds: memory, against rounds.
    pub largest_outbox: usize,
    /// New states in a batch for each thread of a sweep: starting the threads, against their
    /// caches.
    pub threaded_batch: usize,
    /// Scales the shares of the sweep and the rehearsal: their speed, against the complete
    /// search's.
    pub side_share: f64,
}

impl Pace {
    pub const DEFAULT: Pace = Pace {
        slice: 300_000,
        patience: 1.0,
        leaf_nodes: 1 << 14,
        sparse_leaf: 256,
        restart_unit: 100,
        largest_outbox: 1 << 20,
        threaded_batch: 1 << 16,
        side_share: 1.0,
    };

    /// A wait, at this patience.
    pub fn wait(self, usual: u64) -> u64 {
        (usual as f64 * self.patience) as u64
    }
}

/// The work that a strategy gets for each unit of the complete search's, by how far off the end of
/// that looks.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Shares {
    pub least: f64,
    /// When it looks half done.
    pub halfway: f64,
    pub most: f64,
}

// ---- Threads and rounds ----

/// Work on the calling thread before others start: small queries' time, against large ones'
/// speed-up.
pub(crate) const SOLO_WORK: u64 = 3_000_000;
/// The longest round of several threads: how soon callbacks run, against starting the threads.
pub(crate) const LONGEST_ROUND: Duration = Duration::from_millis(100);
/// Options of undelivered solutions on one thread: solutions found in vain, against rounds.
pub(crate) const LARGEST_SOLO_OUTBOX: usize = 1 << 12;
/// Work to a second, where there is no clock: time limits that come early, against late.
#[cfg(all(target_family = "wasm", target_os = "unknown"))]
pub(crate) const WORK_PER_SECOND: u64 = 1_500_000_000;

// ---- Engines ----

/// With more primary items than this, links is kept until this few options are live: copying every
/// item's state at each node, against following links.
pub(crate) const SPARSE: usize = 4096;

/// Bytes that a bitset engine may always have: keeping to a tiny budget, against links' slowness.
pub(crate) const LEAST_ENGINE_BYTES: usize = 1 << 18;
/// The most entries of a model whose engine is kept for later queries: memory, against set-up.
pub(crate) const KEPT_ENTRIES: usize = 1 << 18;
/// The most engines that are kept, and their most bytes in all: memory, against set-up.
pub(crate) const KEPT_ENGINES: usize = 256;
pub(crate) const KEPT_BYTES: usize = 1 << 28;
/// Work to take one link out and put it back: links' share of time, against the other methods'.
pub(crate) const LINK_WORK: u64 = 14;
/// Items that links compares for a branch, and more for each link that the last move took out: a
/// better branch, against scanning a huge model at every node.
pub(crate) const SCAN_WINDOW: usize = 2048;
pub(crate) const SCAN_PER_UNLINK: u64 = 64;
/// The largest component that links looks for: products found, against the cost of finding none.
pub(crate) const LARGEST_LINKS_COMPONENT: usize = 4096;
/// How many times the fewest ways the earliest item may have: memo hits, against wide branches.
pub(crate) const EARLIEST_LENIENCE: u32 = 4;
/// Look-ahead begins with items of this few options, and doubles that while it is at most the
/// second number: cheap items first, against more passes.
pub(crate) const FIRST_REACH: u16 = 3;
pub(crate) const LAST_DOUBLED_REACH: u16 = 100;
/// In a wide packing, it asks the options that are left under suspicion once it has this many rows
/// to go for each: their own rows, against those of the item's options.
pub(crate) const ROWS_PER_SUSPECT: usize = 4;
/// Nodes that a leaf works on together: hiding a scan's latency, against the nearest cache.
pub(crate) const LEAF_BATCH: usize = 64;
/// The same for a dense leaf, in children.
pub(crate) const DENSE_LEAF_BATCH: usize = 32;
/// The work of scanning a stripe there. It is less with AVX-512 and more with AVX2, but one value
/// makes the search the same on both.
pub(crate) const STRIPE_WORK: usize = 10;
/// A leaf is sparse if its items have at most this many options on average, and none has more than
/// the second number: rounds that take many forced options, against scans that overlap.
pub(crate) const SPARSE_LEAF_COLUMN: usize = 6;
pub(crate) const LONGEST_SPARSE_COLUMN: usize = 32;
/// What starving adds to an item's activity there, where being forced adds one: following the dead
/// ends, against following the moves.
pub(crate) const STARVING_ACTIVITY: u8 = 4;
/// In a chain leaf: what being forced adds, where starving adds one, and how much more each dead
/// end counts than the last: the same trade, and following the search against steadiness.
pub(crate) const FORCED_ACTIVITY: f32 = 0.25;
pub(crate) const ACTIVITY_GROWTH: f32 = 1.01;
/// A leaf with multiplicities judges its progress once it has had one in this many of its nodes,
/// and gives up if it looks like needing this many times as many: leaves given up in error, against
/// nodes in vain.
pub(crate) const LEAF_TRIAL: u64 = 16;
pub(crate) const LEAF_DOUBT: f32 = 4.0;
/// Classes have rows of their own if there are this many options to each: rows that are quick to
/// make, against memory. `Bitset::footprint` allows for it.
pub(crate) const OPTIONS_PER_CLASS: usize = 4;
/// The most options that one leaf's solutions add to the outbox: the leaf's speed, against memory.
pub(crate) const LEAF_OUTPUT: u64 = 1 << 20;

// ---- Failure rates ----

/// An option that does not fail counts as this much of a failure, times the part of the live
/// options that it rules out: rates that mean something far from the leaves, against those near
/// them.
pub(crate) const IMPACT: f32 = 0.1;
/// An item's record is halved at this many tries: steadiness, against following the search.
pub(crate) const FAILURE_HORIZON: f32 = 4096.0;

/// A checkpoint carries the rates of at most this many items, and each then counts as this many
/// tries: a good start, against the size of the file and following the search.
pub(crate) const MOST_CARRIED_RATES: usize = 4096;
pub(crate) const CARRIED_TRIES: f32 = 256.0;
/// Work before a checkpoint carries what was learned: the same trade.
pub(crate) const LESSON_WORK: u64 = 100_000_000;

// ---- The rehearsal ----

/// What an emphasis multiplies or divides penalties by, and the most sets of items that are tried
/// first: a firm order, against one that yields to an item about to starve; more orders, against
/// fewer probes of each.
pub(crate) const EMPHASIS: f32 = 4096.0;
pub(crate) const MOST_EMPHASES: usize = 3;
/// Work of the complete search before it begins, and its share: searches that need no other order,
/// against those that never end without.
pub(crate) const REHEARSAL_PATIENCE: u64 = 300_000_000;
pub(crate) const REHEARSAL_SHARES: Shares = Shares {
    least: 0.03,
    halfway: 0.01,
    most: 2.0,
};
/// The work of the subtree that ends a probe, the probes of one turn, and the most of each
/// candidate: a sure verdict, against an early one.
pub(crate) const REHEARSAL_PROBE_WORK: u64 = 200_000;
pub(crate) const REHEARSAL_TURN: usize = 16;
pub(crate) const REHEARSAL_PROBES: u64 = 2048;
/// After that many, a candidate wins if it looks this many times quicker than the even emphasis,
/// and drops out if it looks the second number of times slower than the best: the same trade.
pub(crate) const CLEAR_GAIN: f64 = 1.7;
pub(crate) const HOPELESS_LOSS: f64 = 1.5;

// ---- The memo ----

/// Work to look in the memo or store in it, which is mostly cache misses: use, against disuse.
pub(crate) const MEMO_WORK: u64 = 200;
/// The most shards: threads that seldom meet and thinning in small steps, against set-up.
pub(crate) const MOST_SHARDS: usize = 256;
/// The least bytes of a shard: a useful number of records in each, against the number of shards.
pub(crate) const LEAST_SHARD_BYTES: usize = 1 << 18;
/// Each power of two that divides a depth, up to the second number, is worth the first number of
/// doublings of work: keeping whole layers, against keeping costly counts.
pub(crate) const LAYER_WORTH: u32 = 3;
pub(crate) const MOST_LAYER_POWERS: u32 = 6;
/// The longest key, in words: hits on huge models, against keys that cost more than a node.
pub(crate) const MOST_KEY_WORDS: usize = 1024;
/// The words of all the keys on one path: hits deep down, against memory beyond the budget.
pub(crate) const MOST_PATH_KEY_WORDS: usize = 1 << 20;
/// Guards are chosen among this many primary items of an option: shared keys, against set-up.
pub(crate) const GUARD_CANDIDATES: usize = 8;

// ---- The tuner ----

/// Work before speed-ups with a start-up cost are used, and more for each entry: small queries'
/// time, against large ones'.
pub(crate) const WARM_UP: u64 = 1_500_000;
pub(crate) const WARM_UP_PER_ENTRY: u64 = 20;
/// The reach of look-ahead at each effort: finer tuning, against more trials.
pub(crate) const REACHES: [u16; 5] = [0, 3, 10, 40, u16::MAX];
/// A technique that costs less than this part of a subtree is just used: overhead, against trials.
pub(crate) const NEGLIGIBLE: f32 = 1.0 / 40.0;
/// Standard errors that end a trial early: wrong verdicts, against time under the worse tactic.
pub(crate) const CONVINCING: f64 = 2.5;
/// The fewest and the most subtrees of a trial: the same trade.
pub(crate) const SHORTEST_TRIAL: u32 = 24;
pub(crate) const LONGEST_TRIAL: u32 = 4096;
/// A band's work before it tries doing without leaves: a rare gain, against a tenfold loss.
pub(crate) const LEAF_PATIENCE: f32 = 5e7;
/// A band tries wide leaves once it has had this many subtrees, if their mean work is at most the
/// second number: the leaves' speed, against trials in vain.
pub(crate) const WIDE_LEAF_PATIENCE: u64 = 48;
pub(crate) const LARGEST_WIDE_LEAF: f32 = 2e6;
/// A wide leaf gives up at this many times that mean, on trial and after, and at this much work
/// during the warm-up: leaves given up in error, against work in vain.
pub(crate) const WIDE_LEAF_TRIAL_LIMIT: f32 = 6.0;
pub(crate) const WIDE_LEAF_LIMIT: f32 = 12.0;
pub(crate) const WARM_UP_LEAF_WORK: u64 = 1_000_000;
/// Below a wide leaf that gave up, the next has at most this part of its options: the leaves' speed,
/// against giving up again and again.
pub(crate) const WIDE_LEAF_RETREAT: f32 = 0.8;
/// In a trial, a wide leaf's work is raised by this many times its band's hit rate: the leaves'
/// speed, against the entries that their nodes would have left in the memo.
pub(crate) const WIDE_LEAF_TOLL: f32 = 8.0;
/// A rival that takes this many times the work loses at once: the same trade as `CONVINCING`.
pub(crate) const ROUT: f64 = 1.5;
/// Values that a band's means follow, and that the memo's whole hit rate does: steadiness, against
/// following the search.
pub(crate) const BAND_HORIZON: f32 = 256.0;
pub(crate) const HIT_HORIZON: f32 = 16_384.0;
/// The hit rate above which branches go to the earliest item: recurring sub-problems, against
/// narrow branches.
pub(crate) const EARLIEST_HIT_RATE: f32 = 0.15;
/// Components are looked for at one node in this many even where that has not paid, and at so many
/// before a band knows anything: products missed, against floods in vain.
pub(crate) const COMPONENT_RETRY: u32 = 128;

// ---- Symmetry ----

/// Work of a search before symmetry is looked for, and more for each entry: short ones' time,
/// against work that is thrown away.
pub(crate) const SYMMETRY_PATIENCE: u64 = 2_000_000;
pub(crate) const SYMMETRY_PATIENCE_PER_ENTRY: u64 = 100;
/// Solutions that a listing gives before that wait is over: how soon they come, against taking each
/// out of the cubes.
pub(crate) const EARLY_SOLUTIONS: usize = 8;
/// The work for each option listed below which a listing does not look: its speed, against holding
/// many solutions back only to drop them.
pub(crate) const SYMMETRY_WORK_PER_OPTION: u64 = 24;
/// The most images of a cube whose solutions are listed, and the most choices in those of all
/// cubes: searching less, against the size of a checkpoint.
pub(crate) const MOST_IMAGES: u64 = 128;
pub(crate) const MOST_IMAGE_CHOICES: u64 = 1 << 20;
/// A count tries doing without patterns after this much work, if it expects so many times as much
/// again, and goes on without them once they look so many times longer: patterns that cost more
/// than they save, against the trial and a wrong verdict.
pub(crate) const SECOND_OPINION_WORK: u64 = 2_000_000_000;
pub(crate) const SECOND_OPINION_OUTLOOK: f64 = 8.0;
pub(crate) const SECOND_OPINION_GAIN: f64 = 5.0;
/// The part of the undivided search that the trial must get through: the same trade.
pub(crate) const SECOND_OPINION_EVIDENCE: f64 = 0.01;
/// The order of group from which a simple plan comes before patterns, and the least that earns
/// patterns below a simple plan: their gain, against their cubes.
pub(crate) const LARGEST_PATTERN_GROUP: f64 = 4096.0;
pub(crate) const LEAST_DEEP_PATTERN_GROUP: f64 = 4.0;
/// A pattern's part of the work, times the symmetries that it may keep, that earns it a look of its
/// own: deeper symmetry, against a graph for each.
pub(crate) const PROMISING_PATTERN: f64 = 0.05;
/// The most entries of a model that is examined: symmetry, against a graph several times its size.
pub(crate) const MOST_SYMMETRY_ENTRIES: usize = 1 << 22;
/// Work to spend on it, more for each entry, and at most: symmetries found, against the search
/// where there are none.
pub(crate) const SYMMETRY_WORK: u64 = 30_000_000;
pub(crate) const SYMMETRY_WORK_PER_ENTRY: u64 = 2000;
pub(crate) const MOST_SYMMETRY_WORK: u64 = 1 << 30;
/// Cubes examined in vain, at first and for each success: deeper symmetry, against wasted graphs.
pub(crate) const SYMMETRY_TRIES: u32 = 2;
/// A cube is not examined if the search has finished so many nodes of its size already, and it has
/// at most this part of the first cube's options: the same trade.
pub(crate) const SEVERAL_SUBTREES: u64 = 4;
pub(crate) const QUICK_CUBE_PART: f64 = 0.75;
/// Cubes are not divided once there are this many: deeper symmetry, against starting each cube.
pub(crate) const MOST_SYMMETRY_CUBES: usize = 1024;
/// The largest group whose classes are counted by Burnside's lemma, at once and below the root:
/// not visiting the classes, against sorting the elements by conjugacy.
pub(crate) const MOST_BURNSIDE_ELEMENTS: u64 = 50_000;
pub(crate) const MOST_INNER_BURNSIDE_ELEMENTS: u64 = 128;
/// The memory that the sorting takes.
pub(crate) const BURNSIDE_BYTES_PER_ELEMENT: u64 = 32;
/// The most terms that are as hard as the plain count, if the lemma is to be used at once.
pub(crate) const MOST_HARD_TERMS: usize = 8;
/// The memory that a group may take whatever the limit, so that small models never stop for it.
pub(crate) const LEAST_GROUP_BYTES: usize = 1 << 20;

// ---- The Lagrangian bound ----

/// Passes over the items at the first node of a cube, and at later ones: a tight bound, against its
/// cost.
pub(crate) const FIRST_PASSES: usize = 100;
pub(crate) const LATER_PASSES: usize = 12;
/// Passes go on while the last closed this part of the gap: the same trade.
pub(crate) const WORTHWHILE_PASS: f64 = 0.04;
/// Where depth times live options is above the first number, a node is priced only once one option
/// in the second has died: a tight bound, against quadratic time and memory on a long path.
pub(crate) const DEEP_PRICING: usize = 1 << 20;
pub(crate) const REPRICE_LOSS: usize = 16;

// ---- Restarts ----

/// Dead ends of the complete search before restarts begin: easy queries' time, against hard ones'.
pub(crate) const RESTART_PATIENCE: u64 = 600;
/// When minimizing, they also begin after this much work with no solution, and more for each entry:
/// an early first solution, against a good one.
pub(crate) const FIRST_SOLUTION_PATIENCE: u64 = 20_000_000;
pub(crate) const FIRST_SOLUTION_PATIENCE_PER_ENTRY: u64 = 200;
/// Their share until they have had this much work, and after that: luck, against proving that there
/// is no solution.
pub(crate) const RESTART_TRIAL_SHARES: Shares = Shares {
    least: 1.0,
    halfway: 0.125,
    most: 8.0,
};
pub(crate) const RESTART_TRIAL_WORK: u64 = 300_000_000;
pub(crate) const RESTART_SHARES: Shares = Shares {
    least: 0.125,
    halfway: 0.06,
    most: 4.0,
};

// ---- The conflict-driven search ----

/// Work of the complete search before it begins, and more for each entry, which is about what its
/// set-up takes: easy queries' time, against hard ones'.
pub(crate) const CONFLICT_PATIENCE: u64 = 6_000_000;
pub(crate) const CONFLICT_WORK_PER_ENTRY: u64 = 300;
/// Its share: the loss where one method is the better, against the loss where the other is.
pub(crate) const CONFLICT_SHARES: Shares = Shares {
    least: 0.125,
    halfway: 0.75,
    most: 32.0,
};
/// The same until it has had this much work, since a search often looks nearer its end than it is.
pub(crate) const CONFLICT_TRIAL_SHARES: Shares = Shares {
    least: 6.0,
    halfway: 0.75,
    most: 20.0,
};
pub(crate) const CONFLICT_TRIAL_WORK: u64 = 1_500_000_000;
/// Scales its share of a listing, and the most solutions and options of solutions that it lists:
/// listings that get started, against the speed of long ones and their number of cubes.
pub(crate) const LISTING_DISCOUNT: f64 = 0.04;
pub(crate) const MOST_LISTED_SOLUTIONS: u64 = 1000;
pub(crate) const MOST_LISTED_OPTIONS: usize = 1 << 18;
/// Scales its share while minimizing has no solution: a first one, against the relaxation.
pub(crate) const MINIMIZING_DISCOUNT: f64 = 0.1;
/// Primary items from each of which a color needs an option: colors ruled out early, against
/// clauses.
pub(crate) const MOST_DECIDERS: usize = 4;
/// Reasons that are followed to drop a literal: shorter clauses, against the stack.
pub(crate) const DEEPEST_MINIMIZATION: u32 = 100;
/// Clauses of up to the first glue are kept, and those up to the second are kept longer than the
/// rest: what is known, against the speed of propagation.
pub(crate) const CORE_GLUE: u16 = 2;
pub(crate) const MIDDLE_GLUE: u16 = 4;
/// Conflicts before the first reduction, and the percentage of idle clauses that each drops: the
/// same trade.
pub(crate) const REDUCTION_CONFLICTS: u64 = 400;
pub(crate) const FORGOTTEN_PERCENT: usize = 75;
/// It gives up if memory runs out twice within this many conflicts: its chance, against thrashing.
pub(crate) const LEAST_PRESSED_CONFLICTS: u64 = 50;
/// Vivifying gets one part in this many of the work, on clauses of up to this glue: short clauses,
/// against new ones.
pub(crate) const VIVIFY_SHARE: u64 = 10;
pub(crate) const VIVIFIED_GLUE: u16 = 8;
/// Work for conjectures about colors, beyond a share like that: strong propagation from the start,
/// against easy problems' time.
pub(crate) const CONJECTURE_WORK: u64 = 100_000_000;
/// Probing gets one part in this many, and each success earns it this many times its work: fixed
/// literals, against probes in vain.
pub(crate) const PROBE_SHARE: u64 = 40;
pub(crate) const PROBE_REWARD: u64 = 20;
/// Work of a mode's first turn: trying each soon, against letting each settle.
pub(crate) const MODE_WORK: u64 = 45_000_000;
/// How far the first order of variables is shuffled: varied searches, against the model's own
/// order.
pub(crate) const ORDER_NOISE: f64 = 0.05;
/// What each conflict leaves of earlier activity, and the weight of a variable's latest learning
/// rate: following the latest conflicts, against steadiness.
pub(crate) const ACTIVITY_FADING: f64 = 0.95;
pub(crate) const RATE_STEP: f64 = 0.03;
/// The fewest conflicts of a run, and the unit of a stable one: leaving a bad start, against
/// rebuilding the trail.
pub(crate) const SHORTEST_RUN: u64 = 50;
pub(crate) const STABLE_CONFLICTS: u64 = 512;
/// Any other run ends when the mean glue over the first number of conflicts is above that over the
/// second by this factor: the same trade.
pub(crate) const FAST_GLUE_HORIZON: f64 = 32.0;
pub(crate) const SLOW_GLUE_HORIZON: f64 = 8192.0;
pub(crate) const RESTART_MARGIN: f64 = 1.1;
/// Stable conflicts before the phases are first reset: getting further, against looking elsewhere.
pub(crate) const REPHASE_CONFLICTS: u64 = 1000;
/// The mean glue in proving at which each other mode gets as much work, and the least and most that
/// it gets: luck, against proofs.
pub(crate) const EVEN_GLUE: f64 = 16.0;
pub(crate) const LUCK_SHARES: RangeInclusive<f64> = 0.1..=2.0;
/// Scales the turns of a thread's favorite mode: threads that differ, against a poor favorite.
pub(crate) const FAVORITE_SHARE: f64 = 8.0;
/// The unit of the conflicts spent around a dive: mending its late choices, against fresh dives.
pub(crate) const ANCHORED_CONFLICTS: u64 = 32;
/// Passes over the beliefs at the start of a dive, and after each choice: good choices, against
/// their cost.
pub(crate) const FIRST_BELIEF_PASSES: u32 = 8;
pub(crate) const LATER_BELIEF_PASSES: u32 = 3;
/// 1 is belief propagation, and 0 is matrix scaling: sharp beliefs, against false certainty.
pub(crate) const BELIEF_BOLDNESS: f64 = 0.85;
/// How much odds are raised at random: varied dives, against good ones.
pub(crate) const BELIEF_NOISE: f64 = 0.5;

// ---- Constraints of the user's own ----

/// The work that is booked for a check, and for each look at an option in it: the share of methods
/// that check often, against that of the others.
pub(crate) const CHECK_WORK: u64 = 300;
pub(crate) const LOOK_WORK: u64 = 60;
/// The literals of the clauses that are made of one check: options ruled out at once, against a
/// long reason repeated for each of very many.
pub(crate) const MOST_LEMMA_LITERALS: usize = 1 << 16;

// ---- The sweep ----

/// The most work between reviews of the strategies that use all threads, and the least on each of
/// several threads: how soon shares follow the facts, against stopping every thread.
pub(crate) const LONGEST_REVIEW_GAP: u64 = 300_000_000;
pub(crate) const THREADED_REVIEW_GAP: u64 = 10_000_000;
/// The sweep is set up once that is this share of the search, which is taken to last at most the
/// second number times its work so far: searches that do not need it, against those that do.
pub(crate) const SWEEP_SET_UP_SHARE: f64 = 0.01;
pub(crate) const MOST_OUTLOOK: f64 = 400.0;
/// A search that expects more work than this saves its origin even before the sweep has begun: very
/// short runs that still finish, against longer checkpoints.
pub(crate) const HOPELESS_WORK: f64 = 1e13;
/// The sweep's work to each of the complete search's, when it expects to finish first, and last:
/// the cost of a wrong forecast, against that of a right one.
pub(crate) const LEADING_SHARE: f64 = 12.0;
pub(crate) const TRAILING_SHARE: f64 = 0.01;
/// The same, when the search has made no progress that can be measured.
pub(crate) const SOLE_SHARE: f64 = 40.0;
/// A finished component of this many options counts as progress: models of many hard parts, which
/// the search does better, against those of countless easy ones.
pub(crate) const TELLING_COMPONENT: usize = 32;
/// The same trade as the first two, when neither method is clearly ahead.
pub(crate) const EVEN_SHARE: f64 = 0.25;
/// What the sweep's forecast is multiplied by while its front still widens, and after: counts that
/// it slows, against those that it would have won.
pub(crate) const EARLY_CAUTION: f64 = 60.0;
pub(crate) const STEADY_CAUTION: f64 = 3.0;
/// States at one step, after which a forecast is believed: giving up too soon, against too late.
pub(crate) const SWEEP_EVIDENCE: usize = 20_000;
/// Bits' worth of states to each bit of a front's entropy, until that is measured: planning too
/// long, against too little.
pub(crate) const FIRST_SLOPE: f64 = 0.85;
/// The share of a sweep's promised work that goes to finding a better route, and the most lines and
/// trees that are tried: a narrower front, against the trying.
pub(crate) const PLANNING_SHARE: f64 = 0.15;
pub(crate) const MOST_LINES: usize = 60;
pub(crate) const MOST_TREES: usize = 30;
/// The most edges of a graph that is decomposed, and the most neighbors of a vertex that is
/// eliminated: wide trees, against time spent on dense models.
pub(crate) const MOST_TREE_EDGES: usize = 1 << 22;
pub(crate) const WIDEST_TREE: usize = 32;
/// The fill of a vertex with more neighbors than this is only guessed: a narrower tree, against the
/// time to find it.
pub(crate) const EXACT_FILL: usize = 14;
/// The work to expect of one tree, for each primary item: trees missed, against trees in vain.
pub(crate) const TREE_WORK_PER_ITEM: f64 = 20_000.0;
/// The most work on trees after the first: the same trade.
pub(crate) const MOST_TREE_WORK: u64 = 100_000_000;
/// The bits that a vertex adds to a front, and how many times cheaper than the line a tree must
/// then look: a tree's narrowness, against its keeping every state on one thread.
pub(crate) const WIDTH_BITS: f64 = 1.3;
pub(crate) const TREE_ADVANTAGE: f64 = 3.0;
/// A line of more steps than this gives way to a shallow tree up to this wide: numbers that grow
/// with the line, against a wider front.
pub(crate) const LONG_LINE: usize = 8192;
pub(crate) const LONG_LINE_WIDTH: usize = 6;
/// A step of this many options finds them by a color: a binary search, against a scan.
pub(crate) const INDEXED_STEP: usize = 16;
/// New states in a batch on one thread: cache misses that overlap, against the nearest cache.
pub(crate) const SWEEP_BATCH: usize = 2048;
/// The most threads of a sweep: more cores, against a list for each pair of them.
pub(crate) const MOST_SWEEP_SHARDS: usize = 64;
/// Bytes that a sweep may always have: keeping to a tiny budget, against a count that never ends.
pub(crate) const LEAST_SWEEP_BYTES: u64 = 1 << 19;

// ---- Diagrams ----

/// Bytes that a diagram, and a pass over it, may always have: the same trade.
pub(crate) const LEAST_DIAGRAM_BYTES: u64 = 1 << 20;
/// The most pieces that compiling may expect to need: an answer some day, against an error now.
pub(crate) const MOST_PIECES: f64 = 1e9;
/// Words of arithmetic between looks at the limits: their delay, against the looking.
pub(crate) const WATCH_INTERVAL: usize = 1 << 18;
/// Options of the draws that are made in the first pass through several pieces, and how many times
/// more in each later one: draws never asked for, against more passes.
pub(crate) const FIRST_DRAWN_OPTIONS: usize = 1 << 18;
pub(crate) const DRAW_GROWTH: usize = 8;
/// Work of one turn of finding, before compiling has its own: even shares, against more turns.
pub(crate) const FORCED_TURN: u64 = 30_000_000;

// ---- Estimates and splitting ----

/// The part of an estimate's time that goes to a real count: exact answers, against more probes.
pub(crate) const ESTIMATE_COUNTING_SHARE: f64 = 0.3;
/// The work of the subtree that ends a probe, for an estimate and for a split: each probe's
/// variance, against their number.
pub(crate) const ESTIMATE_PROBE_WORK: u64 = 400_000;
pub(crate) const SPLIT_PROBE_WORK: u64 = 150_000;
/// A probe starts again if that subtree takes this much: no bias, against a probe that
/// is a whole count.
pub(crate) const LONGEST_PROBE_WORK: u64 = 15_000_000;
/// Memo hits at one node in this many mean that probes overrate the time: warnings, against none.
pub(crate) const TELLING_HITS: u64 = 200;
/// The fewest cubes of a part, and the most on average: even parts, against starting each cube.
pub(crate) const LEAST_CUBES_PER_PART: usize = 16;
pub(crate) const MOST_CUBES_PER_PART: usize = 256;
/// The largest share of a part that one cube should be: the same trade.
pub(crate) const LARGEST_CUBE: f64 = 0.125;
/// The share of the estimated count that probing takes, and its most work: even parts, against the
/// time to split.
pub(crate) const PROBING_SHARE: f64 = 0.01;
pub(crate) const MOST_PROBING_WORK: f64 = 1e11;
/// The share of it that is counted first, to learn how, and the most work of that: quicker parts,
/// against the time to split.
pub(crate) const LEARNING_SHARE: f64 = 0.01;
pub(crate) const MOST_LEARNING_WORK: f64 = 1e10;
/// The most numbers in the lessons of all parts together: quicker parts, against the plan's size.
pub(crate) const MOST_LESSON_NUMBERS: usize = 1 << 22;
/// The most probes of one cube, and the probes of a look at the whole count: the same trade.
pub(crate) const MOST_PROBES: f64 = 500.0;
pub(crate) const SURVEY_PROBES: usize = 64;
/// A count is left whole if the sweep, after the first amount of work, expects to need this part of
/// the probes' estimate: a sweep for each part, against one part with all the work.
pub(crate) const SWEEP_TRIAL_WORK: u64 = 400_000_000;
pub(crate) const SWEEP_LEAD: f64 = 0.1;
/// Work that a split may always take before it tries the count itself: small counts that are
/// really divided, against a split that costs more than its count.
pub(crate) const SPLIT_PATIENCE: u64 = 100_000_000;

// ---- Refutation ----

/// Work of the complete search before a refutation is tried, and more for each entry: easy queries'
/// time, against impossible ones'.
pub(crate) const REFUTATION_PATIENCE: u64 = 3_000_000;
pub(crate) const REFUTATION_PATIENCE_PER_ENTRY: u64 = 100;
/// A refutation's share is 1 when it has done this much work, or a twelfth of it in a count or a
/// listing, or a quarter of that in a count that expects to end. It falls from the most to the
/// least: late refutations, against searches that have a solution to find.
pub(crate) const REFUTATION_EQUAL_WORK: u64 = 80_000_000;
pub(crate) const REFUTATION_SHARES: (f64, f64) = (1.0 / 100.0, 12.0);
/// Rounds of cuts before linear refutation gives up: the same trade.
pub(crate) const REFUTATION_CUT_ROUNDS: usize = 5;
/// The moduli of algebraic refutation, in order: the same trade.
pub(crate) const PRIMES: [u8; 4] = [2, 3, 5, 7];
/// The most words of an elimination: large models refuted, against memory and cubic time.
pub(crate) const MOST_ELIMINATION_WORDS: usize = 1 << 23;
/// Equations that are combined to shorten a certificate: a plainer one, against the time.
pub(crate) const MOST_THINNING_EQUATIONS: usize = 64;
/// Work that `explain` may spend on a certificate beyond what its searches took: certificates
/// missed, against time in vain.
pub(crate) const CERTIFICATE_WORK: u64 = 300_000_000;
/// The times that `explain` tries to mend its last near-solution before it searches afresh, and the
/// nodes of each try: searches saved, against time in vain.
pub(crate) const REPAIR_TRIES: usize = 12;
pub(crate) const REPAIR_NODES: u64 = 5000;

// ---- The linear relaxation ----

/// Bytes that are set aside for each entry of a program, and of a relaxation with its factors.
pub(crate) const PROGRAM_BYTES: usize = 32;
pub(crate) const RELAXATION_BYTES: usize = 96;
/// Bytes that must be free for each entry that factoring adds.
pub(crate) const FILL_BYTES: usize = 100;
/// Pivots for each row before the simplex method is taken to cycle: hard solves, against a stall.
pub(crate) const PIVOTS_PER_ROW: usize = 100;
/// About the most that perturbing adds to a solution, in units of cost: stalling, against a weaker
/// bound.
pub(crate) const PERTURBATION: f64 = 0.05;
/// Work on extending cliques, for each entry: a tighter bound, against the time to start.
pub(crate) const EXTENSION_WORK_PER_ENTRY: u64 = 1000;
/// The columns among which cliques are looked for, the most that one is extended by, the largest
/// bound of a lifted cover, and the divisors tried on a row: stronger cuts, against the time.
pub(crate) const MOST_CLIQUE_VERTICES: usize = 4096;
pub(crate) const MOST_LIFTED: usize = 256;
pub(crate) const MOST_CUT_SCORE: i128 = 400;
pub(crate) const ROUNDING_DIVISORS: usize = 6;
/// The most fractions of a row whose facet is looked for, the pivots for each, the nodes of a
/// search for a set that fits, and the largest score of a whole term: the same trade.
pub(crate) const MOST_FACET_TERMS: usize = 24;
pub(crate) const FACET_PIVOTS_PER_TERM: usize = 6;
pub(crate) const FACET_SEARCH_NODES: usize = 2000;
pub(crate) const LARGEST_FACET_SCALE: i128 = 30;
/// The distance by which a cut from a row with weights must miss the values: the same trade.
pub(crate) const LEAST_EFFICACY: f64 = 0.002;
/// The neighbors of each column that a clique is grown from: cuts found, against the time.
pub(crate) const CLIQUE_TURNS: usize = 8;
/// By how much a cut must be violated, the cuts of a round, the rounds, and the part of the gap or,
/// with weights, of their gain so far that a round must add for another to follow: a tighter bound,
/// against slower pivots.
pub(crate) const LEAST_VIOLATION: f64 = 0.02;
pub(crate) const CUTS_PER_ROUND: usize = 20;
pub(crate) const CUT_ROUNDS: usize = 60;
pub(crate) const WORTHWHILE_CUTS: f64 = 0.01;
/// Cuts go on regardless until the search has done this much work: the same trade.
pub(crate) const CHEAP_CUTS_WORK: u64 = 40_000_000;

// ---- Branch and bound on the relaxation ----

/// Work of the complete search before it starts, and more for each entry: small queries' time,
/// against large ones'.
pub(crate) const RELAXATION_PATIENCE: u64 = 3_000_000;
pub(crate) const RELAXATION_PATIENCE_PER_ENTRY: u64 = 30;
/// Its least and its most share: a wrong guess at which search will finish, against a right one.
pub(crate) const RELAXATION_SHARES: (f64, f64) = (1.0 / 64.0, 24.0);
/// After this much work the root reports its bound so far, and while there is no solution its share
/// is at most this: an early answer, against the proof.
pub(crate) const LONG_RELAXATION_WORK: u64 = 300_000_000;
pub(crate) const LONG_RELAXATION_SHARE: f64 = 3.0;
/// The power of its recent progress that the complete search's work is divided by to forecast it,
/// and the part of its own work that a method is always taken to have done: the same trade.
pub(crate) const FORECAST_EXPONENT: f64 = 0.4;
pub(crate) const LEAST_DONE: f64 = 1.0 / 200.0;
/// It starts again once this part of the columns is fixed, at the root and in a young tree: cheaper
/// nodes, against work thrown away.
pub(crate) const WORTHWHILE_RESTART: f64 = 0.25;
pub(crate) const WORTHWHILE_TREE_RESTART: f64 = 0.5;
/// A plunge goes on within this part of the gap: warm starts, against nodes searched in vain.
pub(crate) const PLUNGE: f64 = 0.5;
/// The part of the nodes that may be far above the least bound: solutions, against the proof.
pub(crate) const DEEP_NODES: f64 = 0.2;
/// Bytes of waiting nodes before it goes depth first: a better order, against memory.
pub(crate) const MOST_TREE_BYTES: usize = 1 << 28;
/// The most splits that are tried at a node, the most in a row that are no better, the pivots of a
/// trial, and the trials that make a record reliable: a smaller tree, against dearer nodes.
pub(crate) const TRIALS: usize = 12;
pub(crate) const TRIALS_IN_VAIN: usize = 6;
pub(crate) const TRIAL_PIVOTS: usize = 25;
pub(crate) const RELIABLE: u32 = 1;
/// The most splits that a heuristic's search tries at a node: the same trade.
pub(crate) const HEURISTIC_TRIALS: usize = 2;
/// The longest column whose rows are paired: even splits, against quadratic time.
pub(crate) const MOST_PAIRED_ROWS: usize = 32;
/// The heuristics' part of the work before there is a cutoff and after, and what one may always
/// take: early solutions, against the proof.
pub(crate) const EAGER_HEURISTIC_SHARE: f64 = 0.3;
pub(crate) const HEURISTIC_SHARE: f64 = 0.1;
pub(crate) const LEAST_HEURISTIC_WORK: u64 = 10_000_000;
/// The most work of the first dive and of the first core, for each unit before: the same trade.
pub(crate) const FIRST_DIVE_SHARE: f64 = 2.0;
pub(crate) const FIRST_CORE_SHARE: f64 = 0.5;
/// Work of a greedy solution for each entry, past which a failure ends it: the same trade.
pub(crate) const GREEDY_WORK_PER_ENTRY: u64 = 200;
/// Failures that a dive goes on from: solutions, against time.
pub(crate) const DIVE_RETREATS: usize = 10;
/// Columns of the first core for each tight row: better solutions, against a search that ends.
pub(crate) const CORE_PER_ROW: f64 = 2.5;

// ---- Local search ----

/// The columns of a row that are compared, and the most steps for which a changed one stays: better
/// steps, against more of them.
pub(crate) const REPAIR_CANDIDATES: usize = 50;
pub(crate) const REPAIR_TENURE: u64 = 8;
/// The first penalty of a broken row, as a part of a column's mean cost: staying near the
/// relaxation, against coming to a solution.
pub(crate) const REPAIR_PENALTY: f64 = 0.004;
/// Work of its first run from nothing, for each entry: runs that get somewhere, against fresh ones.
pub(crate) const LOCAL_RUN_PER_ENTRY: u64 = 20_000;
/// Its share is 1 when it has done this much work, and falls from the most to the least: late
/// solutions, against the other methods'.
pub(crate) const LOCAL_EQUAL_WORK: u64 = 400_000_000;
pub(crate) const LOCAL_SHARES: (f64, f64) = (0.25, 6.0);

// ---- Neighborhoods ----

/// Work of the complete search before they are searched, and more for each entry: queries that a
/// proof soon ends, against long ones' solutions.
pub(crate) const NEIGHBORHOOD_PATIENCE: u64 = 30_000_000;
pub(crate) const NEIGHBORHOOD_PATIENCE_PER_ENTRY: u64 = 100;
/// Their least share; their most, as a part of the relaxation's, at first; and the work over which
/// that rises by 1: better solutions, against the proof.
pub(crate) const LEAST_NEIGHBORHOOD_SHARE: f64 = 1.0 / 128.0;
pub(crate) const FIRST_NEIGHBORHOOD_PART: f64 = 1.0 / 6.0;
pub(crate) const NEIGHBORHOOD_RAMP: f64 = 1e9;
/// Work on one, at most and for each entry of the program: large ones, against many.
pub(crate) const NEIGHBORHOOD_WORK_PER_ENTRY: u64 = 1000;
pub(crate) const NEIGHBORHOOD_WORK: u64 = 20_000_000;
