//! The two engines as one. Links holds what is too large for bitsets, and hands each sub-problem
//! over once it fits.

use std::sync::Arc;

use super::bitset::{Bitset, MOST_ITEMS, MOST_OPTIONS};
use super::links::Links;
use super::{Branch, Choice, Cpu, Engine, Ledger, Move, Node, Order};
use crate::model::{Bounds, Problem};

/// Links looks for an independent part of at most this many options, which bounds the cost of
/// finding none.
const LARGEST_PART: usize = 4096;

/// The largest sub-problem that the bitset engine is given.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Capacity {
    /// Live options. Zero leaves everything to links.
    pub options: usize,
    /// The most that the bitset engine may then allocate.
    pub bytes: usize,
}

impl Capacity {
    pub const NONE: Capacity = Capacity {
        options: 0,
        bytes: 0,
    };

    /// The most that fits in `budget` bytes, up to `most_options`.
    pub fn within(problem: &Problem, most_options: usize, budget: usize) -> Capacity {
        let bytes = |options: usize| {
            let items = problem
                .primary_count()
                .min(options.saturating_mul(problem.most_primaries));
            let depth = if problem.all_once {
                items.min(options)
            } else {
                options
            };
            (items <= MOST_ITEMS).then(|| Bitset::footprint(options, items, 2 * depth + 2))
        };
        let sizes = std::iter::successors(
            Some(problem.option_count().min(MOST_OPTIONS).min(most_options)),
            |&options| (options > 0).then_some(options * 3 / 4),
        );
        let mut fitting = sizes.filter_map(|options| {
            Some(Capacity {
                options,
                bytes: bytes(options)?,
            })
        });
        fitting
            .find(|capacity| capacity.bytes <= budget)
            .unwrap_or(Capacity::NONE)
    }
}

#[derive(Debug)]
pub(crate) struct Hybrid {
    /// Absent if the bitset engine holds the whole problem.
    links: Option<Links>,
    /// In charge while it has a level pushed, and always if there are no links.
    bitset: Bitset,
    capacity: Capacity,
    /// Whether the bitset engine's first level continues the top level of links, so that they are
    /// popped together.
    shares_level: bool,
    depth: usize,
    moves: Vec<Move>,
}

/// Calls a method of whichever engine is in charge.
macro_rules! in_charge {
    ($hybrid:ident, $($borrow:ident)?, $method:ident($($argument:expr),*)) => {
        match &$($borrow)? $hybrid.links {
            Some(links) if $hybrid.bitset.depth() == 0 => links.$method($($argument),*),
            _ => $hybrid.bitset.$method($($argument),*),
        }
    };
}

impl Hybrid {
    pub fn new(problem: &Arc<Problem>, capacity: Capacity, cpu: Cpu) -> Hybrid {
        let mut bitset = Bitset::new(Arc::clone(problem), cpu);
        let mut links = None;
        // Links deals with items that have no option or allow none, and so the bitset engine need
        // not.
        if (1..=capacity.options).contains(&problem.option_count()) && !problem.has_void_item {
            let options: Vec<u32> = (0..problem.option_count() as u32).collect();
            bitset.load(&options, |item| problem.bounds[item as usize]);
        } else {
            links = Some(Links::new(Arc::clone(problem)));
        }
        Hybrid {
            links,
            bitset,
            capacity,
            shares_level: false,
            depth: 0,
            moves: Vec::new(),
        }
    }

    /// Drops all levels, and opens one that is the whole problem under `choices`.
    pub fn start(
        &mut self,
        choices: impl Iterator<Item = Choice> + Clone,
        ledger: &mut Ledger,
    ) -> Node {
        (0..self.depth).for_each(|_| self.pop());
        ledger.taken.clear();
        let mut moves = std::mem::take(&mut self.moves);
        moves.clear();
        // Skips go first, so that taking a skipped option is a dead end whichever was named first.
        let in_order = choices
            .clone()
            .filter(|choice| choice.is_skip())
            .chain(choices.filter(|choice| !choice.is_skip()));
        moves.extend(in_order.map(|choice| Move {
            choice,
            place: choice.option(),
        }));
        let node = self.descend(&moves, ledger);
        self.moves = moves;
        node
    }

    /// Pushes a level, and makes moves in it.
    #[inline]
    pub fn descend(&mut self, moves: &[Move], ledger: &mut Ledger) -> Node {
        self.depth += 1;
        in_charge!(self, mut, push());
        self.restrict(moves, ledger)
    }

    #[inline]
    pub fn pop(&mut self) {
        self.depth -= 1;
        let was_shared = self.shares_level && self.bitset.depth() == 1;
        in_charge!(self, mut, pop());
        if was_shared {
            self.shares_level = false;
            in_charge!(self, mut, pop());
        }
    }

    #[inline]
    pub fn restrict(&mut self, moves: &[Move], ledger: &mut Ledger) -> Node {
        let node = in_charge!(self, mut, restrict(moves, ledger));
        self.hand_off_if_small(node, ledger)
    }

    #[inline]
    pub fn branch(
        &mut self,
        order: Order<'_>,
        moves: &mut Vec<Move>,
        ledger: &mut Ledger,
    ) -> Branch {
        in_charge!(self, mut, branch(order, moves, ledger))
    }

    #[inline]
    pub fn live_count(&self) -> usize {
        in_charge!(self,, live_count())
    }

    pub fn live_options(&self, moves: &mut Vec<Move>) {
        in_charge!(self,, live_options(moves));
    }

    /// See [`Bitset::look_ahead`]. Links does not look ahead.
    #[inline]
    pub fn look_ahead(&mut self, reach: u16, ledger: &mut Ledger) -> Node {
        if self.bitset.depth() == 0 {
            Node::Open
        } else {
            self.bitset.look_ahead(reach, ledger)
        }
    }

    /// See [`Bitset::repack`]. Moves listed before are void afterward.
    #[inline]
    pub fn repack(&mut self, ledger: &mut Ledger) {
        if self.bitset.depth() > 0 {
            self.bitset.repack(ledger);
        }
    }

    /// See [`Bitset::search_leaf`].
    #[inline]
    pub fn search_leaf(
        &mut self,
        list: Option<u64>,
        most_nodes: u64,
        ledger: &mut Ledger,
    ) -> Option<u64> {
        if self.bitset.depth() == 0 {
            None
        } else {
            self.bitset.search_leaf(list, most_nodes, ledger)
        }
    }

    pub fn leaf_solutions(&self) -> impl Iterator<Item = impl Iterator<Item = u32>> {
        self.bitset.leaf_solutions()
    }

    /// If it finds live options that are independent of all the others, appends a move for each.
    pub fn component(&mut self, moves: &mut Vec<Move>, ledger: &mut Ledger) {
        match &self.links {
            Some(links) if self.bitset.depth() == 0 => {
                let part = links.component(
                    self.capacity
                        .options
                        .min(LARGEST_PART)
                        .min(links.live_count() / 2),
                    ledger,
                );
                moves.extend(
                    part.into_iter()
                        .flatten()
                        .map(|option| Move::take(option, option as usize)),
                );
            }
            _ => self.bitset.component(moves, ledger),
        }
    }

    /// Pushes a level that is only the `part` found by `component`, or only the rest.
    pub fn focus(&mut self, part: &[Move], keep_part: bool, ledger: &mut Ledger) -> Node {
        self.depth += 1;
        in_charge!(self, mut, push());
        let Some(links) = self.links.as_mut().filter(|_| self.bitset.depth() == 0) else {
            return self.bitset.focus(part, keep_part, ledger);
        };
        let options: Vec<u32> = part.iter().map(|member| member.choice.option()).collect();
        if keep_part {
            self.shares_level = true;
            return hand_off(
                &mut self.bitset,
                &options,
                |item| links.bounds(item),
                ledger,
            );
        }
        let node = links.remove_component(&options, ledger);
        self.hand_off_if_small(node, ledger)
    }

    #[inline]
    fn hand_off_if_small(&mut self, node: Node, ledger: &mut Ledger) -> Node {
        match &self.links {
            Some(links)
                if node == Node::Open
                    && self.bitset.depth() == 0
                    && links.live_count() <= self.capacity.options =>
            {
                let mut live = Vec::new();
                links.live_options(&mut live);
                let options: Vec<u32> = live.iter().map(|live| live.choice.option()).collect();
                self.shares_level = true;
                hand_off(
                    &mut self.bitset,
                    &options,
                    |item| links.bounds(item),
                    ledger,
                )
            }
            _ => node,
        }
    }
}

/// Gives the bitset engine some options of a settled level of links, which leaves it settled too.
fn hand_off(
    bitset: &mut Bitset,
    options: &[u32],
    bounds: impl Fn(u32) -> Bounds,
    ledger: &mut Ledger,
) -> Node {
    ledger.counters.handoffs += 1;
    ledger.work += 2000 + 200 * options.len() as u64;
    bitset.load(options, bounds);
    bitset.push();
    Node::Open
}
