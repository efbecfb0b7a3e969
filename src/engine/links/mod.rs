//! Algorithm X on dancing links, with secondary items, colors and multiplicities.
//!
//! - `matrix` has the links and Knuth's operations on them. Start there;
//! - `items` has the list of needy items;
//! - `propagate` takes options, and all that they force, with a trail to undo them by;
//! - `component` finds independent options.
//!
//! Memory is linear in the model, and a step costs only what it changes.

#[cfg(debug_assertions)]
mod audit;
mod component;
mod index;
mod items;
mod matrix;
mod propagate;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use quadrille_base::{Bounds, Choice, Ledger, Problem};

use super::{Branch, Engine, Move, Order, Status};
use index::ItemIndex;
use items::ItemList;
use matrix::Matrix;
use propagate::Change;

/// Work to take one link out and put it back: links' share of time, against the other methods'.
const LINK_WORK: u64 = 14;

/// Items that are compared for a branch: a better one, against scanning a huge model each time.
const SCAN_WINDOW: usize = 2048;

/// More items compared for each link that the last move took out, so scans keep in step with moves.
const SCAN_PER_UNLINK: u64 = 64;

#[derive(Debug)]
pub struct Links {
    problem: Arc<Problem>,
    matrix: Matrix,
    needy: ItemList,
    /// Per primary item: how many taken options hold it.
    used: Vec<u32>,
    /// Per item: whether it is full or has its color, so that no two live options can clash on it.
    committed: Vec<bool>,
    trail: Vec<Change>,
    levels: Vec<Mark>,
    /// For each level that has covered its branch item, end to end: the items that this left with
    /// no surplus. The option taken may yet serve them, so they are judged in each child.
    squeezed: Vec<ItemIndex>,
    /// The links that the last moves took out.
    last_unlinked: u64,
}

/// What it takes to undo a level.
#[derive(Clone, Copy, Debug, Default)]
struct Mark {
    /// The lengths of the trail and of `squeezed` when it was pushed.
    trail: usize,
    squeezed: usize,
    /// Whether it has covered its branch item, once for all the options tried above it.
    has_covered_branch: bool,
    /// No option before this one is live.
    first_live: usize,
    /// How much of the trail `report_losses` has been through.
    reported: usize,
}

impl Links {
    pub fn new(problem: Arc<Problem>) -> Links {
        let mut matrix = Matrix::new(&problem);
        for (length, bounds) in matrix.lengths.iter_mut().zip(&problem.bounds) {
            length.enough = propagate::enough_for(bounds.lower);
        }
        let primaries = (0..problem.primary_count() as u32).map(ItemIndex);
        let needy = primaries.filter(|&item| matrix.lengths[item].enough > 0);
        Links {
            needy: ItemList::new(problem.primary_count(), needy),
            matrix,
            used: vec![0; problem.primary_count()],
            committed: vec![false; problem.item_count()],
            trail: Vec::new(),
            levels: Vec::new(),
            squeezed: Vec::new(),
            last_unlinked: 0,
            problem,
        }
    }

    /// What a primary item still needs and allows.
    pub fn bounds(&self, item: u32) -> Bounds {
        self.problem.bounds[item as usize].after(self.used[item as usize])
    }

    pub fn is_live(&self, option: usize) -> bool {
        self.matrix.live[option]
    }

    /// Calls `lose` with each option that has left the live ones since the last call on this path,
    /// and perhaps with some that left before.
    pub fn report_losses(&mut self, mut lose: impl FnMut(u32)) {
        let reported = self.levels.last().expect("a level is pushed").reported;
        for &change in &self.trail[reported..] {
            match change {
                Change::Tweaked(link) => lose(self.matrix.option(link)),
                // A committed item's list keeps the options that it hid.
                Change::Committed(item, _) | Change::Covered(item, _) => {
                    let options = self.matrix.options_of(item);
                    options
                        .filter(|&option| !self.matrix.live[option as usize])
                        .for_each(&mut lose);
                }
                Change::Used(..) | Change::Excused(..) => {}
            }
        }
        self.forget_losses();
    }

    /// Leaves the losses so far out of the next report.
    pub fn forget_losses(&mut self) {
        self.levels.last_mut().expect("a level is pushed").reported = self.trail.len();
    }

    /// The surplus of a needy item at a settled level.
    fn surplus(&self, item: ItemIndex) -> u32 {
        let length = self.matrix.lengths[item];
        length.links + 1 - length.enough
    }

    /// Books the work of the last moves, and says what they came to.
    fn conclude(&mut self, has_starved: bool, ledger: &mut Ledger) -> Status {
        self.last_unlinked = std::mem::take(&mut self.matrix.unlinked);
        ledger.work += 100 + LINK_WORK * self.last_unlinked;
        self.matrix.shortages.forced.clear();
        self.matrix.shortages.has_starved = false;
        match self.matrix.live_count {
            _ if has_starved => Status::Dead,
            0 => Status::Solved,
            _ => Status::Open,
        }
    }

    /// The needy item with the least surplus, times its penalty. Of a huge model it looks only at
    /// so many that a node's scan stays in proportion to its moves.
    fn scarcest(&self, penalties: Option<&[f32]>, ledger: &mut Ledger) -> Option<ItemIndex> {
        let most = SCAN_WINDOW + (SCAN_PER_UNLINK * self.last_unlinked) as usize;
        // Without penalties, nothing beats an item that has two ways to go on.
        let least = if penalties.is_some() { SCAN_WINDOW } else { 0 };
        let mut best = None;
        let mut best_score = f32::INFINITY;
        for (looked_at, item) in self.needy.iter().take(most).enumerate() {
            let surplus = self.surplus(item);
            let penalty = penalties.map_or(1.0, |penalties| penalties[item.0 as usize]);
            let score = (surplus + 1) as f32 * penalty;
            if score < best_score {
                best = Some(item);
                best_score = score;
            }
            ledger.work += 5;
            if surplus == 1 && looked_at >= least {
                break;
            }
        }
        best
    }

    fn first_live_option(&mut self) -> u32 {
        let level = self.levels.last_mut().expect("a level is pushed");
        while !self.matrix.live[level.first_live] {
            level.first_live += 1;
        }
        level.first_live as u32
    }

    /// Covers the branch item once for all its options, as Algorithm X does.
    fn cover_branch(&mut self, item: ItemIndex) {
        self.commit(item, None);
        self.matrix.shortages.has_starved = false;
        self.squeezed.append(&mut self.matrix.shortages.forced);
        self.levels
            .last_mut()
            .expect("a level is pushed")
            .has_covered_branch = true;
    }
}

fn taking(option: u32) -> Move {
    Move::at_root(Choice::take(option))
}

impl Engine for Links {
    fn depth(&self) -> usize {
        self.levels.len()
    }

    fn push(&mut self) {
        self.levels.push(Mark {
            trail: self.trail.len(),
            squeezed: self.squeezed.len(),
            has_covered_branch: false,
            ..self.levels.last().copied().unwrap_or_default()
        });
    }

    fn pop(&mut self) {
        let level = self.levels.pop().expect("every pop follows a push");
        self.squeezed.truncate(level.squeezed);
        self.undo_to(level.trail);
    }

    fn apply(&mut self, moves: &[Move], taken: &mut Vec<u32>, ledger: &mut Ledger) -> Status {
        ledger.counters.links_nodes += 1;
        let outcome = self.propagate(moves, taken, ledger);
        self.conclude(outcome.is_err(), ledger)
    }

    fn branch(&mut self, order: Order<'_>, moves: &mut Vec<Move>, ledger: &mut Ledger) -> Branch {
        let Some(scarcest) = self.scarcest(order.penalties(), ledger) else {
            moves.extend(taking(self.first_live_option()).or_skip());
            return Branch {
                item: None,
                ways: 2,
                need: 1,
            };
        };
        let item = order.pick(
            scarcest,
            || self.needy.iter().next(),
            |item| self.surplus(item),
        );
        let ways = self.surplus(item) + 1;
        if self.bounds(item.0) == Bounds::ONCE {
            moves.extend(self.matrix.options_of(item).map(taking));
            self.cover_branch(item);
        } else {
            let first = self
                .matrix
                .options_of(item)
                .next()
                .expect("a needy item has options");
            moves.extend(taking(first).or_skip());
        }
        Branch {
            item: Some(item.0),
            ways,
            need: self.bounds(item.0).lower,
        }
    }

    fn live_count(&self) -> usize {
        self.matrix.live_count
    }

    fn live_options(&self, moves: &mut Vec<Move>) {
        moves.extend(self.matrix.live.ones().map(|option| taking(option as u32)));
    }

    #[cfg(debug_assertions)]
    fn audit(&self, taken: &[u32], status: Status) {
        audit::check(self, taken, status);
    }
}
