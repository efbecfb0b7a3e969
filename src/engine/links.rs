//! Algorithm X on dancing links (Knuth, *The Art of Computer Programming*, section 7.2.2.1).
//!
//! Each item heads a circular list of the live options that hold it. Hiding an option unlinks its nodes but leaves
//! their own links alone, so hidden options can be put back, in reverse order, by two stores a node. Everything else
//! is hiding:
//!
//! - Taking an option hides it and uses up one unit of room in each of its primary items.
//! - A primary item with no room left, or a secondary item used without a color, hides all its options.
//! - A secondary item given a color hides the options that disagree.
//!
//! Each primary item keeps its *spare*: its live options less the number that it still needs. Hiding counts spares
//! down, and so notices at once an item whose options have all become forced (0) or too few (−1).
//!
//! Memory is linear in the model, and a step costs only what it changes.

use std::sync::Arc;

use fixedbitset::FixedBitSet;

use super::{Branch, Engine, Ledger, Move, Node, Starved, take_or_skip};
use crate::model::{Bounds, Problem, UNCOLORED};

/// Added to the spare of an item that needs nothing, to keep it from ever counting down to zero.
const CONTENT: i32 = 1 << 30;

/// A branch settles for a two-way item after looking at this many, so that huge models are not scanned at every node.
const SCAN_WINDOW: usize = 2048;

/// Work to unlink one node and later link it again.
const WORK_PER_NODE: u64 = 8;

/// An entry of an option, or the head of an item's list.
#[derive(Clone, Copy, Debug)]
struct Link {
    up: u32,
    down: u32,
    item: u32,
    option: u32,
}

/// An item's neighbors in the circular list of the items that still need options.
#[derive(Clone, Copy, Debug)]
struct Neighbors {
    left: u32,
    right: u32,
}

/// One change, recorded so that it can be undone.
#[derive(Clone, Copy, Debug)]
enum Change {
    Hid { option: u32 },
    Used { item: u32 },
    Excused { item: u32 },
    Colored { item: u32 },
}

#[derive(Debug)]
pub(super) struct Links {
    problem: Arc<Problem>,
    /// A node for each of the problem's entries, at the same position, and then a head for each item.
    links: Vec<Link>,
    /// Per primary item, and last the head of their list.
    needy: Vec<Neighbors>,
    /// Per item.
    spare: Vec<i32>,
    /// Per primary item: how many taken options hold it.
    used: Vec<u32>,
    /// Per item: whether it is secondary and has its color, so that all its live options agree.
    colored: FixedBitSet,
    live: FixedBitSet,
    live_count: usize,
    /// Items whose spare has reached zero. They may have become content since.
    forced: Vec<u32>,
    trail: Vec<Change>,
    /// Per level: the length of the trail when it was pushed.
    levels: Vec<usize>,
}

impl Links {
    pub fn new(problem: Arc<Problem>) -> Links {
        let (entries, items, primaries) = (problem.items.len(), problem.item_count(), problem.primary_count());
        let mut links = Vec::with_capacity(entries + items);
        for option in 0..problem.option_count() as u32 {
            links.extend(problem.items[problem.span(option)].iter().map(|&item| Link { up: 0, down: 0, item, option }));
        }
        links.extend((0..items as u32).map(|item| {
            let head = entries as u32 + item;
            Link { up: head, down: head, item, option: u32::MAX }
        }));
        let mut spare = vec![CONTENT; items];
        let end = primaries as u32;
        let mut needy = vec![Neighbors { left: end, right: end }; primaries + 1];
        for (item, bounds) in problem.bounds.iter().enumerate().filter(|(_, bounds)| bounds.lower > 0) {
            let last = std::mem::replace(&mut needy[primaries].left, item as u32);
            needy[last as usize].right = item as u32;
            needy[item].left = last;
            spare[item] = -(bounds.lower as i32);
        }
        for node in 0..entries {
            let item = links[node].item as usize;
            let last = std::mem::replace(&mut links[entries + item].up, node as u32);
            links[last as usize].down = node as u32;
            (links[node].up, links[node].down) = (last, (entries + item) as u32);
            spare[item] += 1;
        }
        let mut live = FixedBitSet::with_capacity(problem.option_count());
        live.insert_range(..);
        Links {
            links,
            needy,
            spare,
            used: vec![0; primaries],
            colored: FixedBitSet::with_capacity(items),
            live_count: live.len(),
            live,
            forced: Vec::new(),
            trail: Vec::new(),
            levels: Vec::new(),
            problem,
        }
    }

    /// What a primary item still needs and allows.
    pub fn bounds(&self, item: u32) -> Bounds {
        self.problem.bounds[item as usize].after(self.used[item as usize])
    }

    /// The live options connected to the first needy item through shared items, unless they are more than `most`.
    pub fn component(&self, most: usize, ledger: &mut Ledger) -> Option<Vec<u32>> {
        let mut seen_items = std::collections::HashSet::from([self.needy_items().next()?]);
        let mut pending = Vec::from_iter(seen_items.iter().copied());
        let mut options = std::collections::BTreeSet::new();
        while let Some(item) = pending.pop() {
            for option in self.options_of(item) {
                if options.insert(option) {
                    let items = &self.problem.items[self.problem.span(option)];
                    let binding = items.iter().filter(|&&item| !self.colored[item as usize]);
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
        let hidden = options.iter().try_for_each(|&option| self.hide(option, ledger));
        self.conclude(hidden)
    }

    fn head(&self, item: u32) -> u32 {
        self.problem.items.len() as u32 + item
    }

    fn options_of(&self, item: u32) -> impl Iterator<Item = u32> {
        let head = self.head(item);
        let below = move |node: u32| Some(self.links[node as usize].down).filter(|&down| down != head);
        std::iter::successors(below(head), move |&node| below(node)).map(|node| self.links[node as usize].option)
    }

    fn needy_items(&self) -> impl Iterator<Item = u32> {
        let end = self.used.len() as u32;
        let after = move |item: u32| Some(self.needy[item as usize].right).filter(|&right| right != end);
        std::iter::successors(after(end), move |&item| after(item))
    }

    fn is_needy(&self, item: u32) -> bool {
        self.spare[item as usize] < CONTENT
    }

    /// Unlinks an option from all its items.
    #[inline(always)]
    fn hide(&mut self, option: u32, ledger: &mut Ledger) -> Result<(), Starved> {
        let span = self.problem.span(option);
        ledger.work += WORK_PER_NODE * span.len() as u64;
        let (links, spares) = (&mut self.links[..], &mut self.spare[..]);
        let mut outcome = Ok(());
        for node in span {
            let Link { up, down, item, .. } = links[node];
            links[up as usize].down = down;
            links[down as usize].up = up;
            let spare = &mut spares[item as usize];
            *spare -= 1;
            if *spare == 0 {
                self.forced.push(item);
            } else if *spare < 0 {
                outcome = Err(Starved);
            }
        }
        self.live.remove(option as usize);
        self.live_count -= 1;
        self.trail.push(Change::Hid { option });
        outcome
    }

    /// The dance: each node still knows the neighbors that it had.
    #[inline(always)]
    fn unhide(&mut self, option: u32) {
        let (links, spares) = (&mut self.links[..], &mut self.spare[..]);
        for node in self.problem.span(option) {
            let Link { up, down, item, .. } = links[node];
            links[up as usize].down = node as u32;
            links[down as usize].up = node as u32;
            spares[item as usize] += 1;
        }
        self.live.insert(option as usize);
        self.live_count += 1;
    }

    /// Hides the options of an item, except those that give it `color`.
    fn hide_rivals(&mut self, item: u32, color: u32, ledger: &mut Ledger) -> Result<(), Starved> {
        let head = self.head(item);
        let mut node = self.links[head as usize].down;
        while node != head {
            let Link { down, option, .. } = self.links[node as usize];
            if color == UNCOLORED || self.problem.colors[node as usize] != color {
                self.hide(option, ledger)?;
            }
            node = down;
        }
        Ok(())
    }

    /// Takes an item off the needy list, if it is on it.
    fn excuse(&mut self, item: u32) {
        if self.is_needy(item) {
            let Neighbors { left, right } = self.needy[item as usize];
            self.needy[left as usize].right = right;
            self.needy[right as usize].left = left;
            self.spare[item as usize] += CONTENT;
            self.trail.push(Change::Excused { item });
        }
    }

    /// Counts one more use of a primary item.
    fn use_item(&mut self, item: u32) {
        let need = self.bounds(item).lower;
        self.spare[item as usize] += i32::from(need > 0);
        self.used[item as usize] += 1;
        self.trail.push(Change::Used { item });
        if need == 1 {
            self.excuse(item);
        }
    }

    /// Adds a live option to the solution, and hides everything that cannot stand beside it.
    fn take(&mut self, option: u32, ledger: &mut Ledger) -> Result<(), Starved> {
        ledger.taken.push(option);
        let span = self.problem.span(option);
        let primaries = span.start..span.start + self.problem.primaries(option).len();
        // The items are served first, so that none is thought starved for losing the options that it no longer needs.
        primaries.clone().for_each(|node| self.use_item(self.links[node].item));
        self.hide(option, ledger)?;
        for node in primaries.clone() {
            let item = self.links[node].item;
            if self.bounds(item).upper == 0 {
                self.hide_rivals(item, UNCOLORED, ledger)?;
            }
        }
        for node in primaries.end..span.end {
            let item = self.links[node].item;
            if !self.colored.put(item as usize) {
                self.trail.push(Change::Colored { item });
                self.hide_rivals(item, self.problem.colors[node], ledger)?;
            }
        }
        Ok(())
    }

    fn undo(&mut self, change: Change) {
        match change {
            Change::Hid { option } => self.unhide(option),
            Change::Used { item } => {
                self.used[item as usize] -= 1;
                self.spare[item as usize] -= i32::from(self.bounds(item).lower > 0);
            }
            Change::Excused { item } => {
                let Neighbors { left, right } = self.needy[item as usize];
                self.needy[left as usize].right = item;
                self.needy[right as usize].left = item;
                self.spare[item as usize] -= CONTENT;
            }
            Change::Colored { item } => self.colored.remove(item as usize),
        }
    }

    /// Does for the untouched problem what hiding does later: finds the items that are starved, forced or full.
    fn survey(&mut self, ledger: &mut Ledger) -> Result<(), Starved> {
        ledger.work += 2 * self.used.len() as u64;
        if self.spare.iter().any(|&spare| spare < 0) {
            return Err(Starved);
        }
        for item in 0..self.used.len() as u32 {
            if self.spare[item as usize] == 0 {
                self.forced.push(item);
            } else if self.bounds(item).upper == 0 {
                self.hide_rivals(item, UNCOLORED, ledger)?;
            }
        }
        Ok(())
    }

    fn make_moves(&mut self, moves: &[Move], ledger: &mut Ledger) -> Result<(), Starved> {
        if self.levels.len() == 1 && self.trail.is_empty() {
            self.survey(ledger)?;
        }
        for &Move { choice, .. } in moves {
            match (self.live[choice.option() as usize], choice.is_skip()) {
                (true, true) => self.hide(choice.option(), ledger)?,
                (true, false) => self.take(choice.option(), ledger)?,
                (false, true) => {}
                (false, false) => return Err(Starved),
            }
        }
        while let Some(item) = self.forced.pop() {
            while self.is_needy(item) {
                let first = self.links[self.head(item) as usize].down;
                self.take(self.links[first as usize].option, ledger)?;
            }
        }
        Ok(())
    }

    fn conclude(&mut self, outcome: Result<(), Starved>) -> Node {
        self.forced.clear();
        match outcome {
            Err(Starved) => Node::Dead,
            Ok(()) if self.live_count == 0 => Node::Solved,
            Ok(()) => Node::Open,
        }
    }

    /// The needy item with the fewest ways to go on, by weight.
    fn scarcest(&self, weights: Option<&[f32]>, ledger: &mut Ledger) -> Option<u32> {
        let window = if weights.is_some() { SCAN_WINDOW } else { 0 };
        let mut best = (f32::INFINITY, None);
        for (looked_at, item) in self.needy_items().enumerate() {
            let spare = self.spare[item as usize];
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
        self.levels.push(self.trail.len());
    }

    fn pop(&mut self) {
        let start = self.levels.pop().expect("every pop follows a push");
        for position in (start..self.trail.len()).rev() {
            self.undo(self.trail[position]);
        }
        self.trail.truncate(start);
    }

    fn restrict(&mut self, moves: &[Move], ledger: &mut Ledger) -> Node {
        ledger.counters.links_nodes += 1;
        let outcome = self.make_moves(moves, ledger);
        self.conclude(outcome)
    }

    fn branch(&mut self, weights: Option<&[f32]>, moves: &mut Vec<Move>, ledger: &mut Ledger) -> Branch {
        let take = |option: u32| Move::take(option, option as usize);
        let Some(item) = self.scarcest(weights, ledger) else {
            let first = self.live.minimum().expect("an open level has a live option");
            take_or_skip(take(first as u32), moves);
            return Branch { item: None, ways: 2 };
        };
        let mut options = self.options_of(item).map(take);
        if self.bounds(item) == Bounds::ONCE {
            moves.extend(options);
        } else {
            take_or_skip(options.next().expect("a needy item of a settled level has options"), moves);
        }
        Branch { item: Some(item), ways: self.spare[item as usize] as u32 + 1 }
    }

    fn live_count(&self) -> usize {
        self.live_count
    }

    fn live_options(&self, moves: &mut Vec<Move>) {
        moves.extend(self.live.ones().map(|option| Move::take(option as u32, option)));
    }
}
