//! The tree of a branch and bound: the node of least bound first, and from each a plunge.
//!
//! A node is closed only by an exact proof, or once all its columns are fixed. If the simplex
//! method fails, or finds a solution that the bound does not yet match, it is divided like any
//! other.

use std::cmp::{Ordering, Reverse};
use std::collections::BinaryHeap;

use quadrille_base::task::{Hold, Meter};
use quadrille_base::threads::lock;

use super::branching::{Brancher, Child, Decision};
use super::crew::Piece;
use super::heuristics::Heuristics;
use super::scope::{Effort, Scope};
use crate::domain::State;
use crate::presolve;
use crate::program::Program;
use crate::proof::Proof;
use crate::relaxation::{Outcome, Relaxation, Snapshot, Tightening};

/// A plunge goes on within this part of the gap: warm starts, against nodes searched in vain.
const PLUNGE: f64 = 0.5;
/// Bytes of waiting nodes before it goes depth first: a better order, against memory.
const MOST_TREE_BYTES: usize = 1 << 28;

#[derive(Debug)]
pub(super) enum Ending {
    /// Every solution that matters has been reported.
    Finished,
    /// It ran out of work or memory.
    Unfinished,
    /// The rest of them are solutions of this smaller program.
    Reduced(Box<Program>),
}

/// Ends with the program of the free columns.
pub(super) async fn reduce(relaxation: &Relaxation<'_>, meter: &Meter) -> Ending {
    let rest = presolve::restrict(&relaxation.program, relaxation.domain.clone(), meter).await;
    rest.map_or(Ending::Finished, |rest| Ending::Reduced(Box::new(rest)))
}

/// A node that waits for its turn.
#[derive(Debug)]
struct Node<'a> {
    parent: Snapshot,
    child: Child,
    place: Place,
    /// Counts the nodes as they are made.
    serial: u64,
    _memory: Hold<'a>,
}

#[derive(Clone, Copy, Debug)]
struct Place {
    /// No solution below costs less.
    floor: i128,
    /// The part of the tree that it is taken to be.
    share: f64,
}

impl Ord for Node<'_> {
    fn cmp(&self, other: &Self) -> Ordering {
        let key = |node: &Self| (Reverse(node.place.floor), node.serial);
        key(self).cmp(&key(other))
    }
}

impl PartialOrd for Node<'_> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Node<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.serial == other.serial
    }
}

impl Eq for Node<'_> {}

struct Tree<'a, 'q, 'l> {
    relaxation: Relaxation<'a>,
    scope: &'q mut Scope<'l>,
    heuristics: &'q mut Heuristics,
    effort: Effort,
    brancher: Brancher,
    open: BinaryHeap<Node<'l>>,
    /// While memory is short, nodes wait here instead, and the search is depth first.
    stack: Vec<Node<'l>>,
    serial: u64,
    done: f64,
}

/// Searches below a root whose fixings are permanent, and whose proof is in hand.
pub(super) async fn search(
    relaxation: Relaxation<'_>,
    scope: &mut Scope<'_>,
    effort: Effort,
    heuristics: &mut Heuristics,
) -> Ending {
    let root_proof = relaxation.proof.clone();
    let mut root_cutoff = None;
    let mut place = Place {
        floor: relaxation.floor(),
        share: 1.0,
    };
    let mut child = None;
    let mut tree = Tree {
        relaxation,
        scope,
        heuristics,
        effort,
        brancher: Brancher::new(effort),
        open: BinaryHeap::new(),
        stack: Vec::new(),
        serial: 0,
        done: 0.0,
    };
    loop {
        if !tree.plunge(place, child).await {
            return Ending::Unfinished;
        }
        let cutoff = tree.scope.cutoff();
        let is_new = std::mem::replace(&mut root_cutoff, cutoff) != cutoff;
        if is_new && !tree.fix_at_root(&root_proof, cutoff) {
            return Ending::Finished;
        }
        tree.give_away().await;
        let Some(node) = tree.enter_next().await else {
            return Ending::Finished;
        };
        place = node.place;
        child = Some(node.child);
    }
}

impl<'l> Tree<'_, '_, 'l> {
    /// Fixes for good the columns that the root's proof now decides, and drops the nodes that the
    /// cutoff closes. Says false if that leaves no solution.
    fn fix_at_root(&mut self, proof: &Proof, cutoff: Option<i128>) -> bool {
        self.open.retain(|node| {
            let is_open = cutoff.is_none_or(|cutoff| node.place.floor < cutoff);
            self.done += if is_open { 0.0 } else { node.place.share };
            is_open
        });
        self.relaxation.fix_for_good(proof, cutoff)
    }

    /// Gives nodes to the threads that wait, as long as one is left.
    async fn give_away(&mut self) {
        let job = self.scope.job;
        while let (Some((_, share)), Effort::Proof) = (self.scope.share, self.effort)
            && self.open.len() + self.stack.len() > 1
            && lock(&job.crew).wants_piece()
            && let Some(node) = self.enter_next().await
            && let Ending::Reduced(program) = reduce(&self.relaxation, &job.meter).await
        {
            job.board().counters.given_nodes += 1;
            let piece = Piece {
                program: *program,
                start: self.relaxation.start(),
                floor: node.place.floor,
                share: share * node.place.share,
            };
            lock(&job.crew).give(piece);
        }
    }

    /// The least floor of the waiting nodes.
    fn least_floor(&self) -> Option<i128> {
        let waiting = self.open.peek().into_iter().chain(&self.stack);
        waiting.map(|node| node.place.floor).min()
    }

    /// Loads the next node that is still open.
    async fn enter_next(&mut self) -> Option<Node<'l>> {
        while let Some(node) = self.stack.pop().or_else(|| self.open.pop()) {
            let is_open = self
                .scope
                .cutoff()
                .is_none_or(|cutoff| node.place.floor < cutoff);
            if is_open
                && self
                    .relaxation
                    .load(&node.parent, &node.child.fixings)
                    .await
            {
                return Some(node);
            }
            self.done += node.place.share;
        }
        None
    }

    /// Goes down from the present node for as long as that looks as good as any other. Says false
    /// if it runs out of work or memory.
    async fn plunge(&mut self, mut place: Place, mut child: Option<Child>) -> bool {
        let job = self.scope.job;
        loop {
            if job.meter.spent() > self.effort.deadline() || self.scope.has_enough() {
                return false;
            }
            job.board().counters.relaxations += 1;
            let Some([first, second]) = self.examine(&mut place, child).await else {
                self.done += place.share;
                return true;
            };
            place.share /= 2.0;
            let parent = self.relaxation.snapshot();
            if !self.is_worth_plunging(&first) {
                return self.put_off(parent.clone(), second, place)
                    && self.put_off(parent, first, place);
            }
            if !self.put_off(parent, second, place) {
                return false;
            }
            for &(column, state) in &first.fixings {
                self.relaxation.fix(column, state);
            }
            child = Some(first);
        }
    }

    fn is_worth_plunging(&self, child: &Child) -> bool {
        let Some(least) = self.least_floor().filter(|_| self.stack.is_empty()) else {
            return true;
        };
        let program = &self.relaxation.program;
        let above_least = child.objective + (program.base_cost - least) as f64;
        let gap = self
            .scope
            .cutoff()
            .map_or(f64::INFINITY, |cutoff| (cutoff - least) as f64);
        above_least <= PLUNGE * gap
    }

    /// Says false if there is not the memory.
    fn put_off(&mut self, parent: Snapshot, child: Child, place: Place) -> bool {
        let meter = &*self.scope.job.meter;
        let bytes = 2 * size_of::<Node<'_>>() + parent.bytes() + size_of_val(&child.fixings[..]);
        let Some(memory) = meter.hold(bytes) else {
            return false;
        };
        self.serial += 1;
        let node = Node {
            parent,
            child,
            place,
            serial: self.serial,
            _memory: memory,
        };
        let is_short =
            meter.hold(meter.held()).is_none() || self.open.len() * bytes > MOST_TREE_BYTES;
        if is_short || !self.stack.is_empty() {
            self.stack.push(node);
        } else {
            self.open.push(node);
        }
        true
    }

    /// Bounds the present node. Gives its children, the better first, unless it is closed.
    async fn examine(&mut self, place: &mut Place, mut child: Option<Child>) -> Option<[Child; 2]> {
        let mut has_searched = false;
        loop {
            let cutoff = self.scope.cutoff();
            let outcome = self.relaxation.bound(cutoff).await;
            if let Some(child) = child.take() {
                self.brancher
                    .learn(&child, outcome, &self.relaxation, cutoff);
            }
            if outcome == Outcome::Closed {
                return None;
            }
            place.floor = place.floor.max(self.relaxation.floor());
            let least = self
                .least_floor()
                .map_or(place.floor, |least| least.min(place.floor));
            self.scope.advance(self.effort, least, self.done);

            let is_solved = outcome == Outcome::Solved;
            if is_solved {
                match self
                    .scope
                    .separators
                    .tighten(&mut self.relaxation, self.scope.job)
                    .await
                {
                    Tightening::Unchanged => {}
                    Tightening::Tighter => continue,
                    Tightening::Closed => return None,
                    Tightening::Exhausted => {
                        self.open.clear();
                        self.stack.clear();
                        return None;
                    }
                }
            }
            if is_solved
                && self.relaxation.fractions().is_empty()
                && let Some(solution) = self.relaxation.rounded_solution()
            {
                self.scope.report(solution).await;
            }
            let cutoff = self.scope.cutoff();
            if cutoff.is_some_and(|cutoff| place.floor >= cutoff) {
                return None;
            }
            self.relaxation.fix_by_cost(cutoff);
            if !self.relaxation.settle() {
                return None;
            }
            if self.relaxation.domain.free_count() == 0 {
                let chosen = Vec::from_iter(self.relaxation.domain.columns(State::Taken));
                let solution = self.relaxation.program.solution(&chosen);
                self.scope.report_leaf(solution, self.effort).await;
                return None;
            }
            if is_solved && self.relaxation.is_outdated() {
                continue;
            }
            if is_solved
                && !std::mem::replace(&mut has_searched, true)
                && self
                    .heuristics
                    .search_node(&mut self.relaxation, self.scope)
                    .await
            {
                continue;
            }
            let meter = &self.scope.job.meter;
            match self
                .brancher
                .decide(&mut self.relaxation, is_solved, cutoff, meter)
                .await
            {
                Decision::Divide(children) => return Some(children),
                Decision::Narrow(fixings) => {
                    for (column, state) in fixings {
                        self.relaxation.fix(column, state);
                    }
                }
            }
        }
    }
}
