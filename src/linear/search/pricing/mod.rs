//! Branch and price: a branch and bound whose relaxation knows the whole solutions of each block.
//!
//! It branches on columns, the node of least bound first. Once a bound leaves few lines, they are
//! listed, and the ordinary branch and bound finishes the node. Solutions come from dives that take
//! whole lines, and from searches that keep most blocks as the best solution has them.

mod master;

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use quadrille_base::task::{Hold, Task};
use quadrille_base::{Sort, Verdict};

use super::Job;
use super::scope::{Effort, Scope};
use crate::domain::State;
use crate::presolve;
use crate::relaxation::{Start, is_fraction};
use master::{Heritage, Master, Node};

/// The most lines that are listed to finish a node: a search with cuts, against its size.
const MOST_LISTED: u64 = 2000;
/// The heuristics' work for each unit of the tree's: early solutions, against the proof.
const HEURISTIC_SHARE: u64 = 2;

pub fn branch_and_price(job: Job) -> Task<Verdict> {
    job.into_task(|job| async move {
        let program = job.program(true).await?;
        let _memory = job.hold(8 * program.size())?;
        let (master, root) = Master::new(&program, &job.problem, &job.meter).await?;
        job.board().counters.blocks += master.blocks.len() as u64;
        let mut search = Search {
            scope: Scope::whole(&job),
            random: fastrand::Rng::with_seed(job.seed),
            freed: 0.3,
            master,
        };
        Err(search.run(root).await)
    })
}

fn state_of(is_taken: bool) -> State {
    if is_taken { State::Taken } else { State::Dead }
}

struct Search<'a> {
    scope: Scope<'a>,
    master: Master<'a>,
    random: fastrand::Rng,
    /// The part of the blocks that a search near the best solution frees.
    freed: f64,
}

/// A node that waits, with its part of the tree.
type Waiting<'a> = (Vec<State>, Heritage, f64, Hold<'a>);

/// The nodes below a root, by floor and then the latest first.
struct Tree<'a> {
    root: Node,
    open: BinaryHeap<(Reverse<i128>, usize)>,
    /// By their numbers in `open`.
    waiting: Vec<Option<Box<Waiting<'a>>>>,
    done: f64,
}

impl<'a> Search<'a> {
    async fn run(&mut self, mut root: Node) -> Verdict {
        let (job, meter) = (self.scope.job, &*self.scope.job.meter);
        let began = meter.spent();
        if self.bound(&mut root, 0).await.is_none() {
            return Verdict::Exhausted;
        }
        let unpriced = root.floor;
        // A long solve is interrupted, for a first solution or to mend a start.
        let mut installment = began;
        loop {
            let deadline = meter.spent() + installment;
            match self.bound(&mut root, deadline).await {
                None => return Verdict::Exhausted,
                Some(false) if meter.spent() >= deadline => {}
                Some(_) => break,
            }
            while job.has_start && meter.spent() < deadline + HEURISTIC_SHARE * installment {
                self.improve(&root, installment, true).await;
            }
            installment += installment / 2 + 1;
        }
        job.board().has_gained = root.floor > unpriced;
        let mut turn = (meter.spent() - began).max(1);
        self.advance(root.floor, 0.0);
        if job.has_start {
            let deadline = meter.spent() + turn;
            while meter.spent() < deadline && self.scope.cutoff() > Some(root.floor) {
                self.improve(&root, turn, true).await;
            }
        }
        self.dive(root.clone(), u64::MAX).await;
        let Some(mut tree) = self.tree(root) else {
            return Verdict::GaveUp;
        };
        loop {
            // The other threads only look for solutions.
            let deadline = if job.thread == 0 {
                meter.spent() + turn
            } else {
                0
            };
            match self.grow(&mut tree, deadline).await {
                Some(true) => return Verdict::Exhausted,
                Some(false) => {}
                None => return Verdict::GaveUp,
            }
            let deadline = meter.spent() + HEURISTIC_SHARE * turn;
            while meter.spent() < deadline {
                let stays_near = self.random.u8(..6) > 0;
                self.improve(&tree.root, turn, stays_near).await;
            }
            // Without a root that is narrowed in turn, each node would begin with all the lines.
            if self.bound(&mut tree.root, 0).await.is_none() {
                return Verdict::Exhausted;
            }
            self.master
                .narrow(&mut tree.root, self.scope.cutoff())
                .await;
            turn += turn / 8 + 1;
        }
    }

    fn advance(&self, floor: i128, done: f64) {
        let job = self.scope.job;
        let mut board = job.board();
        board.floor = Some(floor);
        board.forecast.update(job.meter.spent(), done, 1.0 - done);
    }

    /// Bounds a node. Gives nothing if it is closed, and otherwise whether its relaxation is solved.
    async fn bound(&mut self, node: &mut Node, deadline: u64) -> Option<bool> {
        let job = self.scope.job;
        job.board().counters.pricings += 1;
        let cutoff = || job.board().cutoff;
        let is_solved = self.master.bound(node, &cutoff, deadline).await?;
        let is_fixed = node.domain.free_count() == 0;
        let is_whole = |column: usize| !is_fraction(self.master.fractions[column]);
        if is_fixed || cutoff().is_none() || self.master.major_columns().all(is_whole) {
            self.round(node).await;
        }
        (!is_fixed && cutoff().is_none_or(|cutoff| node.floor < cutoff)).then_some(is_solved)
    }

    /// Takes the line of each major block that the relaxation has most of, and searches the rest.
    async fn round(&mut self, node: &Node) {
        let (program, meter) = (self.master.program, &*self.scope.job.meter);
        let mut rounded = node.clone();
        let mut lines = Vec::from_iter(&node.heritage.lines);
        lines.arrange_by_key(|(line, value)| (line.block, Reverse(value.max(0.0).to_bits())));
        lines.dedup_by_key(|(line, _)| line.block);
        for (line, _) in lines
            .into_iter()
            .filter(|it| it.0.block < self.master.major_count)
        {
            self.keep(&mut rounded, line.block, &|it| line.columns.contains(&it));
        }
        match presolve::restrict(program, rounded.domain, meter).await {
            Some(rest) if rest.column_count() == 0 => _ = self.scope.report(rest.taken).await,
            Some(rest) => {
                let effort = Effort::Until(meter.spent() + 1000 * program.size() as u64);
                super::minimize(rest, Start::default(), &mut self.scope, effort).await;
            }
            None => {}
        }
    }

    /// Takes a line that the relaxation has much of, and so on until the node is closed.
    async fn dive(&mut self, mut node: Node, deadline: u64) {
        let meter = &*self.scope.job.meter;
        loop {
            self.master.narrow(&mut node, self.scope.cutoff()).await;
            let mut best = (0.0, None);
            for (line, value) in &node.heritage.lines {
                let score = value * (1.0 + 0.2 * self.random.f64());
                if line.block < self.master.major_count && is_fraction(*value) && score > best.0 {
                    best = (score, Some(line.clone()));
                }
            }
            let Some(line) = best.1 else { return };
            self.keep(&mut node, line.block, &|it| line.columns.contains(&it));
            if meter.spent() > deadline || self.bound(&mut node, deadline).await != Some(true) {
                return;
            }
        }
    }

    /// Fixes all the columns of a block.
    fn keep(&self, node: &mut Node, block: usize, is_taken: &dyn Fn(u32) -> bool) {
        for &column in &self.master.blocks[block] {
            node.domain.fix(
                self.master.program,
                column as usize,
                state_of(is_taken(column)),
            );
        }
    }

    /// Searches for about so much work, with most blocks as the best solution has them.
    async fn improve(&mut self, root: &Node, work: u64, stays_near: bool) {
        let (program, meter) = (self.master.program, &*self.scope.job.meter);
        let deadline = meter.spent() + work;
        let mut node = root.clone();
        let best = self.scope.best().filter(|_| stays_near);
        let is_near = best.is_some();
        if let Some((_, options)) = best {
            let is_taken = |column: u32| {
                options
                    .binary_search(&program.options[column as usize])
                    .is_ok()
            };
            for block in 0..self.master.major_count {
                let states = root.domain.states();
                let is_barred = |&it: &u32| states[it as usize] == state_of(!is_taken(it));
                if self.random.f64() > self.freed
                    && !self.master.blocks[block].iter().any(is_barred)
                {
                    self.keep(&mut node, block, &is_taken);
                }
            }
        }
        let outcome = self.bound(&mut node, deadline).await;
        if outcome == Some(true) {
            self.dive(node, deadline + work).await;
        }
        if is_near {
            self.freed = (self.freed * if outcome.is_none() { 1.05 } else { 0.95 }).min(1.0);
        }
    }

    fn tree(&self, root: Node) -> Option<Tree<'a>> {
        let mut tree = Tree {
            root: root.clone(),
            open: BinaryHeap::new(),
            waiting: Vec::new(),
            done: 0.0,
        };
        self.put_off(&mut tree, &root, None, 1.0)?;
        Some(tree)
    }

    /// Gives nothing if there is not the memory.
    fn put_off(
        &self,
        tree: &mut Tree<'a>,
        node: &Node,
        dead: Option<usize>,
        share: f64,
    ) -> Option<()> {
        let mut states = node.domain.states().to_vec();
        dead.into_iter()
            .for_each(|column| states[column] = State::Dead);
        let bytes = states.len() + 200 * node.heritage.lines.len();
        let memory = self.scope.job.meter.hold(bytes)?;
        let waiting = (states, node.heritage.clone(), share, memory);
        tree.open.push((Reverse(node.floor), tree.waiting.len()));
        tree.waiting.push(Some(Box::new(waiting)));
        Some(())
    }

    /// The free column whose fraction is nearest a half, in a major block if any there has one.
    fn branch(&self, node: &Node) -> Option<usize> {
        let fractions = &self.master.fractions;
        let score = |&column: &usize| {
            (fractions[column] * (1.2 - fractions[column]))
                .max(0.0)
                .to_bits()
        };
        let columns = self.master.major_columns();
        let split = columns.filter(|&it| node.domain.is_free(it) && is_fraction(fractions[it]));
        split
            .max_by_key(score)
            .or_else(|| node.domain.columns(State::Free).max_by_key(score))
    }

    /// Plunges from the best nodes until the meter has a reading. Says whether the tree is finished,
    /// or nothing if there is not the memory.
    async fn grow(&mut self, tree: &mut Tree<'a>, deadline: u64) -> Option<bool> {
        let (program, meter) = (self.master.program, &*self.scope.job.meter);
        let most = 12 + self.scope.job.pace.wait(MOST_LISTED) as usize;
        while meter.spent() <= deadline {
            let Some((Reverse(floor), number)) = tree.open.pop() else {
                return Some(true);
            };
            let (states, heritage, mut share, _) =
                *tree.waiting[number].take().expect("it is open");
            self.advance(floor.max(tree.root.floor), tree.done);
            let mut node = tree.root.clone();
            (node.heritage, node.floor) = (heritage, floor);
            for (column, state) in states
                .into_iter()
                .enumerate()
                .filter(|it| it.1 != State::Free)
            {
                node.domain.fix(program, column, state);
            }
            while self.bound(&mut node, u64::MAX).await.is_some() {
                let cutoff = self.scope.cutoff();
                if let Some((whole, domain, spelled)) = self.master.whole(&node, cutoff, most).await
                {
                    if let Some(whole) = presolve::restrict(&whole, domain, meter).await {
                        let mut scope = Scope::of_lines(self.scope.job, &spelled);
                        let start = Start::default();
                        super::minimize(whole, start, &mut scope, Effort::Proof)
                            .await
                            .then_some(())?;
                    }
                    break;
                }
                self.master.narrow(&mut node, cutoff).await;
                if let Some(column) = self.branch(&node) {
                    share /= 2.0;
                    self.put_off(tree, &node, Some(column), share)?;
                    node.domain.fix(program, column, State::Taken);
                }
            }
            tree.done += share;
        }
        Some(false)
    }
}
