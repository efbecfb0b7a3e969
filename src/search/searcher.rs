//! The depth-first loop: one cube at a time, on one thread, in slices of work.
//!
//! Every open node goes through these stages, and each technique attaches at the one named:
//!
//! | Stage | What happens |
//! |---|---|
//! | check | *constraints* reject the node, or take and remove options |
//! | decide | the *tuner* says which techniques to use here |
//! | recall | the *memo* may know the count |
//! | narrow | the goal's *bound*, then *look-ahead*, remove options; a *leaf* may finish the node |
//! | divide | *re-packing*; then a *product*, or a branch by *failure rates* in the goal's order |
//! | finish | the tuner hears of the subtree's work, and the memo of its count, if it is whole |

use std::sync::Arc;

use foldhash::HashSet;
use quadrille_base::{Choice, Count, Ledger};
use quadrille_engine::{Engine, LEAF_OPTIONS, LeafLimits, LeafSize, Order, Status};

use super::constraints::Checker;
use super::failures::FailureRates;
use super::goal::{Goal, LeafUse};
use super::memo::{Keys, Recall};
use super::path::{Kind, Path, Step, Visit};
use super::tuner::{Decision, Tuner};
use super::{BranchOrder, Context, Tuning, TuningSummary};

/// Below a wide leaf that gave up, the next has at most this part of its options: the leaves' speed,
/// against giving up again and again.
const WIDE_LEAF_RETREAT: f32 = 0.8;

/// The most that one call of [`Searcher::run`] does.
#[derive(Clone, Copy, Debug)]
pub struct Slice {
    pub work: u64,
    pub nodes: u64,
    /// The size of outbox at which to pause.
    pub outbox: usize,
}

/// What came of entering a node.
enum Outcome {
    /// It failed with no branch.
    DeadEnd,
    Counted(Count),
    /// It has a frame now, and so many live options.
    Divided(usize),
}

#[derive(Debug)]
pub struct Searcher<E> {
    engine: E,
    pub path: Path,
    pub ledger: Ledger,
    pub(super) tuner: Tuner,
    failures: FailureRates,
    keys: Keys,
    /// Made at the first node of a problem that has constraints.
    checker: Option<Box<Checker>>,
    /// Shuffles each branch.
    pub random: Option<fastrand::Rng>,
}

impl<E: Engine> Searcher<E> {
    pub fn new(engine: E, context: &Context) -> Searcher<E> {
        let mut searcher = Searcher {
            engine,
            path: Path::default(),
            ledger: Ledger::default(),
            tuner: Tuner::new(context),
            failures: FailureRates::default(),
            keys: Keys::default(),
            checker: None,
            random: None,
        };
        searcher.reset(context);
        searcher
    }

    /// Forgets all that it has learned and done, but keeps its buffers.
    pub fn reset(&mut self, context: &Context) {
        self.path.abandon();
        if self.path.pairs.take().is_some() {
            self.engine.adopt_pairs(None);
        }
        self.ledger = Ledger::default();
        self.tuner = Tuner::new(context);
        self.failures.reset(context.problem.primary_count());
        self.random = context.settings.seed.map(fastrand::Rng::with_seed);
    }

    /// Goes by the context's latest pairs. That waits for the end of a component, whose keys depend
    /// on whether there are any.
    pub fn adopt_pairs(&mut self, context: &Context) {
        let pairs = context.pairs();
        let is_new = pairs.as_ref().map(Arc::as_ptr) != self.path.pairs.as_ref().map(Arc::as_ptr);
        if is_new && !self.path.is_in_component() {
            self.path.pairs.clone_from(&pairs);
            self.engine.adopt_pairs(pairs.clone());
        }
    }

    pub fn tuning(&self) -> Tuning {
        Tuning {
            tuner: self.tuner.warmed_up(),
            failures: self.failures.clone(),
        }
    }

    /// Goes on from the tuning of any searcher of the same problem.
    pub fn adopt(&mut self, context: &Context, tuning: &Tuning) {
        self.tuner.clone_from(&tuning.tuner);
        self.tuner.keep_to(context.settings.techniques);
        self.failures.clone_from(&tuning.failures);
        self.keep_to_order();
    }

    /// Starts from the tuning of an earlier run.
    pub fn adopt_summary(&mut self, context: &Context, summary: &TuningSummary) {
        self.tuner.adopt(&summary.bands);
        self.failures.adopt(&summary.rates);
        if let Some(order) = summary.order {
            self.failures.set_order(&context.problem, order);
        }
        self.keep_to_order();
    }

    fn keep_to_order(&mut self) {
        self.tuner.has_order = self.failures.order().unwrap_or_default() != BranchOrder::Usual;
    }

    /// Enters the path's cube.
    pub fn start(&mut self, goal: &mut impl Goal, context: &Context) {
        let path = &mut self.path;
        debug_assert!(!path.is_busy());
        let given = context.assumptions.iter().chain(&path.cube).copied();
        let mut fixed = context.fixed().clone();
        if !fixed.is_empty() {
            // Taking an option twice would be a dead end.
            let given = HashSet::from_iter(given.clone());
            fixed.retain(|choice| !given.contains(choice));
        }
        let choices = given.chain(fixed.iter().copied());
        path.skipped.clear();
        path.skipped.extend(
            choices
                .clone()
                .filter(|choice| choice.is_skip())
                .map(Choice::option),
        );
        let status = self
            .engine
            .start(choices, &mut path.moves, &mut path.taken, &mut self.ledger);
        path.moves.clear();
        self.keys.clear();
        goal.cube_entered(context, &self.path);
        self.arrive(goal, context, status, false);
    }

    /// Steps until the cube is finished or the slice is spent.
    pub fn run(&mut self, goal: &mut impl Goal, context: &Context, slice: Slice) {
        let work = self.ledger.work.saturating_add(slice.work);
        let nodes = self.ledger.nodes.saturating_add(slice.nodes);
        while self.path.is_busy()
            && self.ledger.work < work
            && self.ledger.nodes < nodes
            && goal.waiting() < slice.outbox
        {
            self.step(goal, context);
        }
    }

    /// Visits the next child of the top frame.
    #[inline]
    pub(super) fn step(&mut self, goal: &mut impl Goal, context: &Context) {
        debug_assert_eq!(self.engine.depth(), self.path.depth());
        self.engine.push();
        let step = self.path.advance();
        let is_skip = matches!(step, Step::Alternative(_, next) if next.choice.is_skip());
        let (status, item) = match step {
            Step::Alternative(branch, next) => {
                let status = self
                    .engine
                    .apply(&[next], &mut self.path.taken, &mut self.ledger);
                (status, branch.item.filter(|_| !next.choice.is_skip()))
            }
            Step::Factor(factor) => {
                self.keys
                    .enter_factor(context, &self.path, factor, &mut self.ledger);
                (
                    self.engine
                        .focus(self.path.component(), factor, &mut self.ledger),
                    None,
                )
            }
        };
        let before = self.path.top().map_or(1, |frame| frame.visit.live_count);
        let remaining = self.arrive(goal, context, status, is_skip);
        // A search is seldom near its root, so probes must not teach the rates what happens there.
        if let Some(item) = item.filter(|_| before <= self.tuner.branch_above) {
            let remains = remaining.map_or(1.0, |live| live as f32 / before as f32);
            self.failures.record(item, before, remains);
        }
    }

    /// Deals with the node that the engine has just entered: pushes a frame for it, or finishes it
    /// and every frame that this completes. Returns the live options that it came to, which are
    /// none at a dead end, unless it was counted at once. `is_skip` says how it was reached.
    #[inline]
    fn arrive(
        &mut self,
        goal: &mut impl Goal,
        context: &Context,
        status: Status,
        is_skip: bool,
    ) -> Option<usize> {
        self.ledger.nodes += 1;
        let status = self.check(context, status);
        let outcome = match self.conclude(goal, context, status) {
            Some(outcome) => outcome,
            None => self.examine(goal, context, is_skip),
        };
        let (count, remaining) = match outcome {
            Outcome::DeadEnd => (Count::ZERO, Some(0)),
            Outcome::Counted(count) => (count, None),
            Outcome::Divided(live_count) => return Some(live_count),
        };
        self.ledger.dead_ends += u64::from(remaining == Some(0));
        self.backtrack(goal, context, count);
        remaining
    }

    /// The status of a node once the constraints have had their say.
    #[inline(always)]
    fn check(&mut self, context: &Context, status: Status) -> Status {
        if !context.has_constraints() {
            return status;
        }
        let taken = &mut self.path.taken;
        let checker =
            (self.checker).get_or_insert_with(|| Box::new(Checker::new(&context.problem)));
        checker.enforce(context, &mut self.engine, status, taken, &mut self.ledger)
    }

    /// Passes a node's count up, as far as the first frame that has more to do.
    #[inline]
    fn backtrack(&mut self, goal: &mut impl Goal, context: &Context, mut count: Count) {
        while self.path.is_busy() {
            self.engine.pop();
            self.keys.retreat(self.path.depth());
            goal.child_finished(context, &self.path);
            let Some(frame) = self.path.retreat(&count) else {
                return;
            };
            goal.frame_finished(context, self.path.depth(), frame.kind);
            count = frame.total;
            if frame.is_whole {
                self.finish(goal, context, frame.visit, &count);
            }
        }
        goal.cube_finished(context, &self.path);
        self.path.finish_cube(count);
    }

    /// The outcome of a node that is not open.
    #[inline]
    fn conclude(
        &mut self,
        goal: &mut impl Goal,
        context: &Context,
        status: Status,
    ) -> Option<Outcome> {
        match status {
            Status::Open => None,
            Status::Dead => Some(Outcome::DeadEnd),
            Status::Solved => {
                goal.solved(context, &self.path.taken);
                Some(Outcome::Counted(Count::from(1u64)))
            }
        }
    }

    /// Takes an open node through the stages.
    fn examine(&mut self, goal: &mut impl Goal, context: &Context, is_skip: bool) -> Outcome {
        let live_count = self.engine.live_count();
        let widest = self
            .path
            .top()
            .map_or(usize::MAX, |it| it.visit.widest_leaf);
        let mut decision = self.tuner.decide(live_count, widest, &self.ledger);
        // A skip leaves most of its parent, and a leaf would give up all along a chain of them.
        let outgrows_leaf = is_skip && self.path.top().is_some_and(|it| it.visit.outgrows_leaf);
        if outgrows_leaf {
            decision.tactic.leaf = LeafSize::None;
        }
        let is_keyed = match self.recall(context, decision) {
            Recall::Known(entry) => return Outcome::Counted(goal.recalled(context, entry)),
            Recall::Unknown => true,
            Recall::NoKey => false,
        };
        let mut visit = Visit {
            decision,
            is_keyed,
            work_before: self.ledger.work,
            live_count,
            widest_leaf: widest,
            outgrows_leaf,
            taken: self.path.taken.len(),
        };

        let (status, has_pruned) = self.narrow(goal, context, decision);
        // Narrowing may have taken the last options.
        let status = match status {
            Status::Solved => self.check(context, status),
            _ => status,
        };
        let decided = self
            .conclude(goal, context, status)
            .or_else(|| self.search_leaf(goal, context, decision));
        if let Some(outcome) = decided {
            let count = if let Outcome::Counted(count) = &outcome {
                count
            } else {
                &Count::ZERO
            };
            self.finish(goal, context, visit, count);
            return outcome;
        }

        // A leaf that gave up here would most likely do so in the children too.
        if decision.tactic.leaf == LeafSize::Wide {
            visit.widest_leaf = (WIDE_LEAF_RETREAT * live_count as f32) as usize;
        }
        let narrowed = self.engine.live_count();
        visit.outgrows_leaf |= narrowed <= LEAF_OPTIONS
            && matches!(decision.tactic.leaf, LeafSize::Word | LeafSize::Wide);
        let first_move = self.path.moves.len();
        let kind = self.divide(goal, context, decision);
        self.ledger.work += 100;
        self.path.push(kind, first_move, visit, has_pruned);
        Outcome::Divided(narrowed)
    }

    #[inline]
    fn recall(&mut self, context: &Context, decision: Decision) -> Recall {
        let rules = self.checker.as_ref().map(|it| &it.propagation);
        if !decision.memo || self.checker.as_ref().is_some_and(|it| it.is_behind) {
            return Recall::NoKey;
        }
        let work_before = self.ledger.work;
        let recall = self
            .keys
            .recall(context, &self.path, rules, &mut self.ledger);
        if !matches!(recall, Recall::NoKey) {
            let is_hit = matches!(recall, Recall::Known(_));
            self.tuner
                .record_memo(decision, self.ledger.work - work_before, is_hit);
        }
        recall
    }

    /// Removes what options it can. Returns the status then, and whether look-ahead removed any.
    #[inline]
    fn narrow(
        &mut self,
        goal: &mut impl Goal,
        context: &Context,
        decision: Decision,
    ) -> (Status, bool) {
        let status = goal.narrow(context, &mut self.engine, &mut self.path, &mut self.ledger);
        let reach = decision.tactic.reach();
        if status != Status::Open || reach == 0 {
            return (status, false);
        }
        let work_before = self.ledger.work;
        let pruned = self
            .engine
            .look_ahead(reach, &mut self.path.taken, &mut self.ledger);
        self.tuner
            .record_look_ahead(decision, self.ledger.work - work_before);
        (pruned.unwrap_or(Status::Open), pruned.is_some())
    }

    #[inline]
    fn search_leaf(
        &mut self,
        goal: &mut impl Goal,
        context: &Context,
        decision: Decision,
    ) -> Option<Outcome> {
        let size = decision.tactic.leaf;
        // A seed shuffles the branches, and a short search that is all one leaf would have none.
        let is_shuffled = self.random.is_some();
        if !size.admits(self.engine.live_count()) || is_shuffled && size == LeafSize::Chained {
            return None;
        }
        let listed = match goal.leaf_use(&self.path.taken) {
            LeafUse::None => return None,
            LeafUse::Count => None,
            LeafUse::List(most) => Some(most),
        };
        let limits = LeafLimits {
            size,
            may_repack: decision.tactic.repack,
            most_sparse: context.settings.pace.sparse_leaf,
            nodes: context.settings.pace.leaf_nodes.min(context.nodes_left()),
            work: decision.leaf_work,
            listed,
            enough: if is_shuffled {
                u64::MAX
            } else {
                context.enough
            },
        };
        let count = self.engine.search_leaf(limits, &mut self.ledger)?;
        if count == 0 {
            return Some(Outcome::DeadEnd);
        }
        goal.leaf_solved(
            context,
            &self.engine,
            count as usize,
            &self.path.taken,
            self.random.as_mut(),
        );
        Some(Outcome::Counted(count.into()))
    }

    /// Splits an open node into factors or alternatives, and appends their moves to the path's.
    #[inline]
    fn divide(&mut self, goal: &mut impl Goal, context: &Context, decision: Decision) -> Kind {
        let moves = &mut self.path.moves;
        let ledger = &mut self.ledger;
        let first_move = moves.len();
        if decision.tactic.repack {
            self.engine.repack(ledger);
        }
        if decision.product {
            let work_before = ledger.work;
            self.engine.find_component(moves, ledger);
            let is_found = moves.len() > first_move;
            self.tuner
                .record_product(decision, ledger.work - work_before, is_found);
            if is_found {
                ledger.counters.products += 1;
                return Kind::Product(None);
            }
        }
        let penalties = decision
            .tactic
            .failure_rates
            .then(|| self.failures.penalties());
        let order = match decision {
            Decision { earliest: true, .. } => Order::Earliest,
            _ => penalties.map_or(Order::Fewest, Order::Scaled),
        };
        let branch = self.engine.branch(order, moves, ledger);

        goal.order(
            context,
            branch,
            &mut moves[first_move..],
            self.random.as_mut(),
        );
        Kind::Sum(branch)
    }

    /// Tells the tuner and the memo of a node whose whole subtree is finished.
    #[inline]
    fn finish(&mut self, goal: &mut impl Goal, context: &Context, visit: Visit, count: &Count) {
        let work = self.ledger.work - visit.work_before;
        let may_be_wide = self.engine.suits_wide_leaves();
        self.tuner.record_subtree(visit.decision, work, may_be_wide);
        if visit.is_keyed
            && let Some(entry) = goal.memo_entry(context, count, &self.path.taken[visit.taken..])
        {
            self.keys
                .store(context, &self.path, &entry, work, &mut self.ledger);
        }
    }
}
