//! The depth-first search of one cube at a time, on one thread, in slices of work.

use std::sync::Arc;

use super::bound::{Pricer, total_cost};
use super::failures::Failures;
use super::key::Keys;
use super::memo;
use super::outbox::Outbox;
use super::settings::{Goal, Settings};
use super::shared::Shared;
use super::stack::{Kind, Level, Stack};
use super::tuner::{Plan, Tuner};
use crate::Count;
use crate::engine::{Capacity, Choice, Cpu, Hybrid, LEAF_OPTIONS, Ledger, Move, Node, Order};
use crate::model::{OptionId, Problem};

/// A leaf that needs more nodes than this is left to the walker, which has the memo and can be
/// interrupted.
const LEAF_NODES: u64 = 1 << 14;

/// The most options that the solutions of one leaf may add to the outbox. Each repeats the whole
/// path.
const LEAF_OUTPUT: u64 = 1 << 20;

/// Work to look in the memo, and to store in it. Both are mostly cache misses.
const MEMO_WORK: u64 = 200;

#[derive(Debug)]
pub(super) struct Walker {
    engine: Hybrid,
    /// What the engine was made for.
    pub made_for: (Capacity, Cpu),
    pub ledger: Ledger,
    pub stack: Stack,
    /// The options skipped on the way to the top level.
    skipped: Vec<u32>,
    keys: Keys,
    pub tuner: Tuner,
    pub failures: Failures,
    pricer: Pricer,
    scratch: Vec<Move>,
    /// Shuffles each branch.
    pub random: Option<fastrand::Rng>,
    /// Nodes with more live options than this only branch: they use no memo, product or leaf.
    pub branch_above: usize,
    /// The live options of the last open node.
    pub last_size: usize,
    /// The solutions of the cubes that it has finished.
    pub finished: Count,
    pub outbox: Outbox,
}

impl Walker {
    pub fn new(problem: &Arc<Problem>, capacity: Capacity, settings: &Settings) -> Walker {
        let mut walker = Walker {
            engine: Hybrid::new(problem, capacity, settings.cpu),
            made_for: (capacity, settings.cpu),
            ledger: Ledger::default(),
            stack: Stack::default(),
            skipped: Vec::new(),
            keys: Keys::default(),
            tuner: Tuner::new(settings.techniques, None, 0),
            failures: Failures::default(),
            pricer: Pricer::default(),
            scratch: Vec::new(),
            random: None,
            branch_above: 0,
            last_size: 0,
            finished: Count::ZERO,
            outbox: Outbox::default(),
        };
        walker.reset(problem, settings);
        walker
    }

    /// Forgets all that it has learned and done, but keeps its buffers.
    pub fn reset(&mut self, problem: &Problem, settings: &Settings) {
        (self.ledger.work, self.ledger.counters) = Default::default();
        self.tuner = Tuner::new(settings.techniques, settings.stress, problem.items.len());
        self.failures.reset(problem.primary_count());
        self.random = settings.seed.map(fastrand::Rng::with_seed);
        self.branch_above = usize::MAX;
        self.abandon();
        self.outbox.clear();
    }

    /// Drops the cube in hand, and the count so far.
    pub fn abandon(&mut self) {
        self.stack.levels.clear();
        self.finished = Count::ZERO;
    }

    /// Whether it has a cube in hand.
    pub fn is_busy(&self) -> bool {
        !self.stack.levels.is_empty()
    }

    /// Takes the first step in `stack.cube`.
    pub fn start(&mut self, shared: &Shared) {
        let choices = shared.assumptions.iter().chain(&self.stack.cube).copied();
        self.skipped.clear();
        self.skipped.extend(
            choices
                .clone()
                .filter(|choice| choice.is_skip())
                .map(Choice::option),
        );
        self.stack.levels.clear();
        self.stack.moves.clear();
        self.keys.truncate(0);
        let node = self.engine.start(choices, &mut self.ledger);
        self.arrive(shared, node);
    }

    /// Steps until the cube is finished, or `work` or `nodes` are spent, or the outbox has grown to
    /// `outbox_size`.
    pub fn run(&mut self, shared: &Shared, work: u64, nodes: u64, outbox_size: usize) {
        let (work, nodes) = (
            self.ledger.work.saturating_add(work),
            self.ledger.counters.nodes.saturating_add(nodes),
        );
        while self.is_busy()
            && self.ledger.work < work
            && self.ledger.counters.nodes < nodes
            && self.outbox.size() < outbox_size
        {
            self.step(shared);
        }
    }

    /// Visits the next child of the top level.
    #[inline]
    pub fn step(&mut self, shared: &Shared) {
        let level = self
            .stack
            .levels
            .last_mut()
            .expect("a busy walker has a level");
        let Kind::Sum(branch) = level.kind else {
            return self.step_into_factor(shared);
        };
        let next = self.stack.moves[level.next];
        level.next += 1;
        if next.choice.is_skip() {
            self.skipped.push(next.choice.option());
        }
        let dead_ends = self.ledger.counters.dead_ends;
        let node = self.engine.descend(&[next], &mut self.ledger);
        self.arrive(shared, node);
        if let Some(item) = branch.item.filter(|_| !next.choice.is_skip()) {
            self.failures
                .record(item, self.ledger.counters.dead_ends > dead_ends);
        }
    }

    fn step_into_factor(&mut self, shared: &Shared) {
        let level = self
            .stack
            .levels
            .last_mut()
            .expect("a busy walker has a level");
        let is_first = matches!(level.kind, Kind::Product { factors_begun: 0 });
        level.kind = Kind::Product {
            factors_begun: if is_first { 1 } else { 2 },
        };
        let part = &self.stack.moves[level.moves.clone()];
        if let Some((_, layout)) = shared.memo() {
            let options = part.iter().map(|member| member.choice.option());
            self.ledger.work +=
                self.keys
                    .push(&shared.problem, layout, &self.ledger.taken, &self.skipped);
            self.ledger.work += self.keys.focus(
                &shared.problem,
                layout,
                options,
                is_first,
                level.pruned,
                || shared.new_scope(),
            );
        }
        let node = self.engine.focus(part, is_first, &mut self.ledger);
        self.arrive(shared, node);
    }

    /// Deals with the node that the engine has just entered: pushes a level for it, or finishes it
    /// and every level that this completes.
    #[inline]
    fn arrive(&mut self, shared: &Shared, node: Node) {
        self.ledger.counters.nodes += 1;
        let known = if node == Node::Open {
            self.examine(shared)
        } else {
            Some(self.conclude(shared, node))
        };
        let Some(mut count) = known else { return };
        while let Some(level) = self.stack.levels.last_mut() {
            self.engine.pop();
            self.ledger.taken.truncate(level.taken);
            self.skipped.truncate(level.skipped);
            self.keys.truncate(level.keys);
            level.absorb(&count);
            if !level.is_finished() {
                return;
            }
            let Level {
                total,
                moves,
                whole,
                plan,
                keyed,
                work_before,
                ..
            } = self.stack.levels.pop().expect("it is the last");
            self.stack.moves.truncate(moves.start);
            count = total;
            if whole {
                self.learn_from(shared, plan, keyed, work_before, &count);
            }
        }
        self.finished += self.stack.weigh(count);
    }

    /// The count of a node that is dead or solved.
    #[inline]
    fn conclude(&mut self, shared: &Shared, node: Node) -> Count {
        if node == Node::Dead {
            self.ledger.counters.dead_ends += 1;
            return Count::ZERO;
        }
        let taken = self.ledger.taken.iter().copied();
        match shared.goal {
            Goal::Count => {}
            Goal::List | Goal::Few => self.outbox.push(taken),
            Goal::Cheapest(_) => shared
                .incumbents()
                .offer(&shared.problem, Vec::from_iter(taken.map(OptionId)).into()),
        }
        Count::from(1u64)
    }

    /// Returns the count of an open node if there is a short way to it, and otherwise pushes a
    /// level.
    fn examine(&mut self, shared: &Shared) -> Option<Count> {
        let live_count = self.engine.live_count();
        self.last_size = live_count;
        let mut plan = self
            .tuner
            .plan(live_count, self.ledger.work, &self.ledger.counters);
        if live_count > self.branch_above {
            (plan.memo, plan.components, plan.tactic.leaf) = (false, false, false);
        }
        let mut keyed = false;
        if plan.memo
            && let Some((memo, layout)) = shared.memo()
        {
            let work = MEMO_WORK
                + self
                    .keys
                    .push(&shared.problem, layout, &self.ledger.taken, &self.skipped);
            let known = memo.get(self.keys.top());
            self.ledger.work += work;
            self.tuner
                .record_memo(plan, work + MEMO_WORK, known.is_some());
            if known.is_some() {
                self.ledger.counters.memo_hits += 1;
                return known;
            }
            keyed = true;
        }
        let (work_before, prunings) = (self.ledger.work, self.ledger.counters.prunings);
        if let Some(count) = self.shrink(shared, plan) {
            self.learn_from(shared, plan, keyed, work_before, &count);
            return Some(count);
        }
        let start = self.stack.moves.len();
        let kind = self.divide(shared, plan);
        self.ledger.work += 100;
        self.stack.levels.push(Level {
            kind,
            moves: start..self.stack.moves.len(),
            next: start,
            total: Count::ZERO,
            whole: true,
            keyed,
            pruned: self.ledger.counters.prunings > prunings
                || self.stack.levels.last().is_some_and(|level| level.pruned),
            plan,
            work_before,
            taken: self.ledger.taken.len(),
            skipped: self.skipped.len(),
            keys: self.keys.len(),
        });
        None
    }

    /// Removes what options it can from an open node. Returns its count if that, or a leaf, decides
    /// it.
    #[inline]
    fn shrink(&mut self, shared: &Shared, plan: Plan) -> Option<Count> {
        let mut node = Node::Open;
        if matches!(shared.goal, Goal::Cheapest(_)) {
            node = self.apply_bound(shared);
        }
        if node == Node::Open && plan.tactic.reach() > 0 {
            let work_before = self.ledger.work;
            node = self
                .engine
                .look_ahead(plan.tactic.reach(), &mut self.ledger);
            self.tuner
                .record_look_ahead(plan, self.ledger.work - work_before);
        }
        if node != Node::Open {
            return Some(self.conclude(shared, node));
        }
        if !plan.tactic.leaf || self.engine.live_count() > LEAF_OPTIONS {
            return None;
        }
        let list = (shared.goal != Goal::Count)
            .then(|| LEAF_OUTPUT / (self.ledger.taken.len() + LEAF_OPTIONS) as u64);
        if list.is_some_and(|most| most < LEAF_OPTIONS as u64) {
            return None;
        }
        let count =
            self.engine
                .search_leaf(list, shared.leaf_nodes(LEAF_NODES), &mut self.ledger)?;
        for solution in self.engine.leaf_solutions() {
            self.outbox
                .push(self.ledger.taken.iter().copied().chain(solution));
        }
        self.ledger.counters.dead_ends += u64::from(count == 0);
        Some(count.into())
    }

    /// Cuts off a node that cannot beat the solutions in hand, or skips the options that cannot.
    fn apply_bound(&mut self, shared: &Shared) -> Node {
        let (problem, taken) = (&*shared.problem, &self.ledger.taken);
        let allowance = shared
            .incumbents()
            .cutoff()
            .map(|cutoff| cutoff - total_cost(problem, taken.iter().copied()));
        self.scratch.clear();
        self.engine.live_options(&mut self.scratch);
        let hopeful = self.pricer.bound(
            problem,
            self.stack.levels.len(),
            taken,
            &mut self.scratch,
            allowance,
        );
        self.ledger.work += std::mem::take(&mut self.pricer.work);
        if hopeful {
            self.engine.restrict(&self.scratch, &mut self.ledger)
        } else {
            Node::Dead
        }
    }

    /// Splits an open node into factors or alternatives, and appends their moves to the stack's.
    #[inline]
    fn divide(&mut self, shared: &Shared, plan: Plan) -> Kind {
        let (moves, ledger) = (&mut self.stack.moves, &mut self.ledger);
        let start = moves.len();
        if plan.tactic.repack {
            self.engine.repack(ledger);
        }
        if plan.components {
            let work_before = ledger.work;
            self.engine.component(moves, ledger);
            self.tuner
                .record_components(plan, ledger.work - work_before, moves.len() > start);
            if moves.len() > start {
                ledger.counters.products += 1;
                return Kind::Product { factors_begun: 0 };
            }
        }
        let order = match plan {
            Plan { sweep: true, .. } => Order::Sweep,
            _ if plan.tactic.learn => Order::Weighted(self.failures.weights()),
            _ => Order::Fewest,
        };
        let branch = self.engine.branch(order, moves, ledger);
        if matches!(shared.goal, Goal::Cheapest(_)) {
            self.pricer.order(&mut moves[start..]);
        } else if let Some(random) = &mut self.random {
            // Taking an option one time in `ways` is as if the item's options had been shuffled.
            match &mut moves[start..] {
                [take, skip] if skip.choice.is_skip() => {
                    if random.u32(..branch.ways) > 0 {
                        std::mem::swap(take, skip);
                    }
                }
                options => random.shuffle(options),
            }
        }
        Kind::Sum(branch)
    }

    /// Tells the tuner and the memo of a node whose whole subtree is finished.
    #[inline]
    fn learn_from(
        &mut self,
        shared: &Shared,
        plan: Plan,
        keyed: bool,
        work_before: u64,
        count: &Count,
    ) {
        let work = self.ledger.work - work_before;
        self.tuner.record_subtree(plan, work);
        // A search that lists solutions can skip only the sub-problems that have none.
        if keyed
            && (shared.goal == Goal::Count || count.is_zero())
            && let Some((memo, _)) = shared.memo()
        {
            let depths = (
                self.stack.levels.last().map_or(0, |parent| parent.taken),
                self.ledger.taken.len(),
            );
            memo.insert(self.keys.top(), count, memo::worth(work, depths));
            self.ledger.work += MEMO_WORK;
        }
    }
}
