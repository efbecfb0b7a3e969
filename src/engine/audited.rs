//! An engine that audits another after every change, and checks that popping restores each level.

use quadrille_base::Ledger;

use super::{Branch, Engine, Factor, LeafLimits, Move, Order, Status};

/// What the top level was when another was pushed on it.
#[derive(Debug)]
struct Below {
    taken: usize,
    status: Status,
    live: Vec<u32>,
}

#[derive(Debug)]
pub struct Audited<E> {
    inner: E,
    taken: Vec<u32>,
    status: Status,
    below: Vec<Below>,
}

impl<E: Engine> Audited<E> {
    pub fn new(inner: E) -> Audited<E> {
        // The untouched problem is not settled, which is all that an audit asks of a status.
        Audited {
            inner,
            taken: Vec::new(),
            status: Status::Dead,
            below: Vec::new(),
        }
    }

    fn live(&self) -> Vec<u32> {
        let mut moves = Vec::new();
        self.inner.live_options(&mut moves);
        moves.into_iter().map(Move::option).collect()
    }

    fn changed(&mut self, status: Status) -> Status {
        self.status = status;
        self.inner.audit(&self.taken, status);
        status
    }
}

impl<E: Engine> Engine for Audited<E> {
    fn depth(&self) -> usize {
        self.inner.depth()
    }

    fn push(&mut self) {
        self.below.push(Below {
            taken: self.taken.len(),
            status: self.status,
            live: self.live(),
        });
        self.inner.push();
        assert_eq!(self.inner.depth(), self.below.len());
    }

    fn pop(&mut self) {
        let below = self.below.pop().expect("every pop follows a push");
        self.inner.pop();
        self.taken.truncate(below.taken);
        self.changed(below.status);
        assert_eq!(self.live(), below.live, "popping restores the live options");
    }

    fn apply(&mut self, moves: &[Move], taken: &mut Vec<u32>, ledger: &mut Ledger) -> Status {
        assert_eq!(*taken, self.taken, "the caller cuts back what was taken");
        let status = self.inner.apply(moves, taken, ledger);
        self.taken.clone_from(taken);
        self.changed(status)
    }

    fn branch(&mut self, order: Order<'_>, moves: &mut Vec<Move>, ledger: &mut Ledger) -> Branch {
        assert_eq!(self.status, Status::Open);
        let branch = self.inner.branch(order, moves, ledger);
        // Branching may cover the item, and the level need not be settled after that.
        self.changed(Status::Dead);
        branch
    }

    fn live_count(&self) -> usize {
        self.inner.live_count()
    }

    fn live_options(&self, moves: &mut Vec<Move>) {
        self.inner.live_options(moves);
    }

    fn audit(&self, taken: &[u32], status: Status) {
        self.inner.audit(taken, status);
    }

    fn look_ahead(
        &mut self,
        reach: u16,
        taken: &mut Vec<u32>,
        ledger: &mut Ledger,
    ) -> Option<Status> {
        let before = self.live();
        let status = self.inner.look_ahead(reach, taken, ledger);
        assert_eq!(
            status.is_none(),
            before == self.live(),
            "look-ahead says whether it removed any"
        );
        self.taken.clone_from(taken);
        self.changed(status.unwrap_or(Status::Open));
        status
    }

    fn repack(&mut self, ledger: &mut Ledger) {
        let before = self.live();
        self.inner.repack(ledger);
        self.changed(self.status);
        assert_eq!(self.live(), before);
    }

    fn search_leaf(&mut self, limits: LeafLimits, ledger: &mut Ledger) -> Option<u64> {
        self.inner.search_leaf(limits, ledger)
    }

    fn leaf_solution(&self, index: usize) -> impl Iterator<Item = u32> {
        self.inner.leaf_solution(index)
    }

    fn find_component(&mut self, moves: &mut Vec<Move>, ledger: &mut Ledger) {
        self.inner.find_component(moves, ledger);
    }

    fn focus(&mut self, component: &[Move], factor: Factor, ledger: &mut Ledger) -> Status {
        let status = self.inner.focus(component, factor, ledger);
        self.changed(status)
    }
}
