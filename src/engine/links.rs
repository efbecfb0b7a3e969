//! Algorithm X on the dancing links of [`Web`], with secondary items, colors and multiplicities. It
//! is all hiding:
//!
//! - Taking an option hides it and uses up one unit of room in each of its primary items.
//! - A primary item with no room left, or a secondary item used without a color, is covered: all
//!   its options hide.
//! - A secondary item given a color hides the options that disagree.
//! - An item with no options to spare takes them all.
//!
//! Every change goes on a trail, and popping a level undoes them in reverse. Memory is linear in
//! the model, and a step costs only what it changes.

use std::sync::Arc;

use super::web::Web;
use super::{Branch, Engine, Ledger, Move, Node, Order, Starved, take_or_skip};
use crate::model::{Bounds, Problem, UNCOLORED};

/// Added to the spare of an item that needs nothing, to keep it from ever counting down to zero.
const CONTENT: i32 = 1 << 30;

/// A branch settles for a two-way item after looking at this many, so that huge models are not
/// scanned at every node.
const SCAN_WINDOW: usize = 2048;

/// The place of a move whose option is hidden already, because its branch item was covered once for
/// all its options.
const OF_COVERED_ITEM: u32 = u32::MAX;

/// Work to unlink one node and later link it again.
const WORK_PER_NODE: u64 = 14;

/// An item's neighbors in the circular list of the items that still need options.
#[derive(Clone, Copy, Debug)]
struct Neighbors {
    left: u32,
    right: u32,
}

/// One change, recorded so that it can be undone.
#[derive(Clone, Copy, Debug)]
enum Change {
    Hid { node: u32 },
    Covered { item: u32, color: u32 },
    Used { item: u32 },
    Excused { item: u32 },
}

#[derive(Debug)]
pub(super) struct Links {
    problem: Arc<Problem>,
    web: Web,
    /// Per primary item, and last the head of their list.
    needy: Vec<Neighbors>,
    /// Per primary item: how many taken options hold it.
    used: Vec<u32>,
    /// Per item: whether it is full or has its color, so that no two live options can clash on it.
    covered: Vec<bool>,
    trail: Vec<Change>,
    levels: Vec<Level>,
    /// For each level that has covered its branch item, end to end: the items that this left with
    /// none to spare.
    squeezed: Vec<u32>,
}

#[derive(Clone, Copy, Debug)]
struct Level {
    /// The lengths of the trail and of `squeezed` when it was pushed.
    trail: usize,
    squeezed: usize,
}

impl Links {
    pub fn new(problem: Arc<Problem>) -> Links {
        let (items, primaries) = (problem.item_count(), problem.primary_count());
        let (mut spares, end) = (vec![CONTENT; items], primaries as u32);
        let mut needy = vec![
            Neighbors {
                left: end,
                right: end
            };
            primaries + 1
        ];
        for (item, bounds) in problem
            .bounds
            .iter()
            .enumerate()
            .filter(|(_, bounds)| bounds.lower > 0)
        {
            let last = std::mem::replace(&mut needy[primaries].left, item as u32);
            needy[last as usize].right = item as u32;
            needy[item].left = last;
            spares[item] = -(bounds.lower as i32);
        }
        let (web, used, covered) = (
            Web::new(&problem, spares),
            vec![0; primaries],
            vec![false; items],
        );
        Links {
            problem,
            web,
            needy,
            used,
            covered,
            trail: Vec::new(),
            levels: Vec::new(),
            squeezed: Vec::new(),
        }
    }

    /// What a primary item still needs and allows.
    pub fn bounds(&self, item: u32) -> Bounds {
        self.problem.bounds[item as usize].after(self.used[item as usize])
    }

    /// The live options connected to the first needy item through shared items, unless they are
    /// more than `most`.
    pub fn component(&self, most: usize, ledger: &mut Ledger) -> Option<Vec<u32>> {
        let mut seen_items = std::collections::HashSet::from([self.needy_items().next()?]);
        let mut pending = Vec::from_iter(seen_items.iter().copied());
        let mut options = std::collections::BTreeSet::new();
        while let Some(item) = pending.pop() {
            for option in self.web.options_of(item) {
                if options.insert(option) {
                    let items = &self.problem.items[self.problem.span(option)];
                    let binding = items.iter().filter(|&&item| !self.covered[item as usize]);
                    pending.extend(binding.filter(|&&item| seen_items.insert(item)));
                    ledger.work += 100 * items.len() as u64;
                }
                if options.len() > most {
                    return None;
                }
            }
        }
        Some(options.into_iter().collect())
    }

    /// Removes a whole component from the top level: its options, and its items' needs.
    pub fn remove_component(&mut self, options: &[u32], ledger: &mut Ledger) -> Node {
        let problem = Arc::clone(&self.problem);
        for &item in options.iter().flat_map(|&option| problem.primaries(option)) {
            self.excuse(item);
        }
        let hidden = options.iter().try_for_each(|&option| self.hide(option));
        self.conclude(hidden, ledger)
    }

    fn needy_items(&self) -> impl Iterator<Item = u32> {
        let end = self.used.len() as u32;
        let after =
            move |item: u32| Some(self.needy[item as usize].right).filter(|&right| right != end);
        std::iter::successors(after(end), move |&item| after(item))
    }

    fn is_needy(&self, item: u32) -> bool {
        self.web.spares[item as usize] < CONTENT
    }

    fn hide(&mut self, option: u32) -> Result<(), Starved> {
        let node = self.problem.span(option).start as u32;
        self.trail.push(Change::Hid { node });
        self.web.hide(node)
    }

    #[inline]
    fn cover(&mut self, item: u32, color: u32) -> Result<(), Starved> {
        if std::mem::replace(&mut self.covered[item as usize], true) {
            return Ok(());
        }
        self.trail.push(Change::Covered { item, color });
        self.web.cover(item, color, &self.problem.colors)
    }

    /// Takes an item off the needy list, if it is on it.
    fn excuse(&mut self, item: u32) {
        if self.is_needy(item) {
            let Neighbors { left, right } = self.needy[item as usize];
            self.needy[left as usize].right = right;
            self.needy[right as usize].left = left;
            self.web.spares[item as usize] += CONTENT + 1;
            self.trail.push(Change::Excused { item });
        }
    }

    /// Counts one more use of a primary item.
    fn use_item(&mut self, item: u32) {
        if self.problem.all_once {
            // No live option will hold it again, so nothing will ask how often it is used.
            return self.excuse(item);
        }
        let need = self.bounds(item).lower;
        self.web.spares[item as usize] += i32::from(need > 0);
        self.used[item as usize] += 1;
        self.trail.push(Change::Used { item });
        if need == 1 {
            self.excuse(item);
        }
    }

    /// Adds an option to the solution, and hides everything that cannot stand beside it.
    fn take(&mut self, option: u32, ledger: &mut Ledger) -> Result<(), Starved> {
        ledger.taken.push(option);
        let span = self.problem.span(option);
        let primaries = span.start..span.start + self.problem.primaries(option).len();
        // The items are served first, so that none is thought starved for losing the options that
        // it no longer needs.
        for node in primaries.clone() {
            self.use_item(self.problem.items[node]);
        }
        if self.web.live[option as usize] {
            self.hide(option)?;
        }
        for node in span {
            let item = self.problem.items[node];
            if node >= primaries.end || self.problem.all_once || self.bounds(item).upper == 0 {
                self.cover(item, self.problem.colors[node])?;
            }
        }
        Ok(())
    }

    fn undo(&mut self, change: Change) {
        match change {
            Change::Hid { node } => self.web.unhide(node),
            Change::Covered { item, color } => {
                self.covered[item as usize] = false;
                self.web.uncover(item, color, &self.problem.colors);
            }
            Change::Used { item } => {
                self.used[item as usize] -= 1;
                self.web.spares[item as usize] -= i32::from(self.bounds(item).lower > 0);
            }
            Change::Excused { item } => {
                let Neighbors { left, right } = self.needy[item as usize];
                self.needy[left as usize].right = item;
                self.needy[right as usize].left = item;
                self.web.spares[item as usize] -= CONTENT + 1;
            }
        }
    }

    /// Does for the untouched problem what hiding does later: finds the items that are starved,
    /// forced or full.
    fn survey(&mut self, ledger: &mut Ledger) -> Result<(), Starved> {
        ledger.work += 2 * self.used.len() as u64;
        if self.web.spares.iter().any(|&spare| spare < 0) {
            return Err(Starved);
        }
        for item in 0..self.used.len() as u32 {
            if self.web.spares[item as usize] == 0 {
                self.web.forced.push(item);
            } else if self.bounds(item).upper == 0 {
                self.cover(item, UNCOLORED)?;
            }
        }
        Ok(())
    }

    fn make_moves(&mut self, moves: &[Move], ledger: &mut Ledger) -> Result<(), Starved> {
        if self.levels.len() == 1 && self.trail.is_empty() {
            self.survey(ledger)?;
        }
        for &Move { choice, place } in moves {
            match (self.web.live[choice.option() as usize], choice.is_skip()) {
                (true, true) => self.hide(choice.option())?,
                (true, false) => self.take(choice.option(), ledger)?,
                (false, true) => {}
                (false, false) if place == OF_COVERED_ITEM => {
                    self.web
                        .forced
                        .extend(&self.squeezed[self.levels[self.levels.len() - 2].squeezed..]);
                    self.take(choice.option(), ledger)?;
                }
                (false, false) => return Err(Starved),
            }
        }
        while let Some(item) = self.web.forced.pop() {
            while self.web.spares[item as usize] <= 0 {
                let first = self
                    .web
                    .options_of(item)
                    .next()
                    .filter(|_| self.web.spares[item as usize] == 0)
                    .ok_or(Starved)?;
                self.take(first, ledger)?;
            }
        }
        Ok(())
    }

    fn conclude(&mut self, outcome: Result<(), Starved>, ledger: &mut Ledger) -> Node {
        ledger.work += 100 + WORK_PER_NODE * std::mem::take(&mut self.web.unlinked);
        self.web.forced.clear();
        match outcome {
            Err(Starved) => Node::Dead,
            Ok(()) if self.web.live_count == 0 => Node::Solved,
            Ok(()) => Node::Open,
        }
    }

    /// The needy item with the fewest ways to go on, by weight.
    fn scarcest(&self, weights: Option<&[f32]>, ledger: &mut Ledger) -> Option<u32> {
        let window = if weights.is_some() { SCAN_WINDOW } else { 0 };
        let mut best = (f32::INFINITY, None);
        for (looked_at, item) in self.needy_items().enumerate() {
            let spare = self.web.spares[item as usize];
            let score = (spare + 1) as f32 * weights.map_or(1.0, |weights| weights[item as usize]);
            if score < best.0 {
                best = (score, Some(item));
            }
            ledger.work += 5;
            if spare == 1 && looked_at >= window {
                break;
            }
        }
        best.1
    }
}

impl Engine for Links {
    fn push(&mut self) {
        self.levels.push(Level {
            trail: self.trail.len(),
            squeezed: self.squeezed.len(),
        });
    }

    fn pop(&mut self) {
        let Level {
            trail: start,
            squeezed,
        } = self.levels.pop().expect("every pop follows a push");
        self.squeezed.truncate(squeezed);
        for position in (start..self.trail.len()).rev() {
            self.undo(self.trail[position]);
        }
        self.trail.truncate(start);
    }

    fn restrict(&mut self, moves: &[Move], ledger: &mut Ledger) -> Node {
        ledger.counters.links_nodes += 1;
        let outcome = self.make_moves(moves, ledger);
        self.conclude(outcome, ledger)
    }

    fn branch(&mut self, order: Order<'_>, moves: &mut Vec<Move>, ledger: &mut Ledger) -> Branch {
        let take = |option: u32| Move::take(option, option as usize);
        let Some(item) = self.scarcest(order.weights(), ledger) else {
            let first = self
                .web
                .live
                .minimum()
                .expect("an open level has a live option");
            take_or_skip(take(first as u32), moves);
            return Branch {
                item: None,
                ways: 2,
            };
        };
        let item = order.pick(
            item,
            || self.needy_items().next(),
            |item| self.web.spares[item as usize],
        );
        if self.bounds(item) == Bounds::ONCE {
            moves.extend(
                self.web
                    .options_of(item)
                    .map(|option| Move::take(option, OF_COVERED_ITEM as usize)),
            );
            // Items that this starves may yet be served by the option taken, so they are judged in
            // each child.
            let _ = self.cover(item, UNCOLORED);
            self.squeezed.append(&mut self.web.forced);
        } else {
            take_or_skip(
                take(
                    self.web
                        .options_of(item)
                        .next()
                        .expect("a needy item has options"),
                ),
                moves,
            );
        }
        Branch {
            item: Some(item),
            ways: self.web.spares[item as usize] as u32 + 1,
        }
    }

    fn live_count(&self) -> usize {
        self.web.live_count
    }

    fn live_options(&self, moves: &mut Vec<Move>) {
        moves.extend(
            self.web
                .live
                .ones()
                .map(|option| Move::take(option as u32, option)),
        );
    }
}
