//! The bitset engine: the live options are a set of bits, and taking one is `live &= row[option]`.
//!
//! Each level owns a copy of its [`State`], so undoing is free. The parts:
//!
//! - `base` renumbers the sub-problem and knows which options conflict;
//! - `frame` holds columns and conflict rows, and has `packer` re-pack them as the live options
//!   dwindle;
//! - `settle` makes moves, recounts the items and applies what is forced;
//! - `lookahead` removes options that would starve an item;
//! - `components` finds independent parts;
//! - `leaf` searches sub-problems of one word by itself.

mod base;
mod components;
mod frame;
mod leaf;
mod lookahead;
mod packer;
mod scan;
mod settle;

use std::sync::Arc;

use super::bits;
use super::cpu::{Cpu, dispatch};
use super::{Branch, Engine, Ledger, Move, Node, Order, take_or_skip};
use crate::model::{Bounds, Problem};
use base::{Base, FILLERS};
use frame::{Frame, View};
pub(crate) use leaf::LEAF_OPTIONS;
use leaf::Leaf;
use settle::Level;

/// Local numbers and spares are held in 16 bits, one of them a sign.
pub(super) const MOST_OPTIONS: usize = i16::MAX as usize;
pub(super) const MOST_ITEMS: usize = u16::MAX as usize - 2 * bits::WORD;

/// The spare of an item that needs nothing more. Tallies take it lower, but never round to zero.
const CONTENT: i16 = -1;

/// The search for a branch looks at this many items at a time.
const LANES: usize = 16;

#[derive(Debug, Default)]
struct State {
    /// The frame that `live` is numbered in.
    frame: usize,
    live: Vec<u64>,
    live_count: usize,
    /// The items that still need options.
    open: Vec<u64>,
    /// Like `live_count`, it is right whenever the level is settled.
    open_count: usize,
    /// Per needy item: its live options less the number that it needs. Then, in a second half, the
    /// spare below which look-ahead examines it again. Each half is padded to whole groups of 64
    /// with content items.
    spares: Vec<i16>,
    /// Whether `spares` must be counted afresh: they may be wrong, or hide a forced item.
    stale: bool,
    /// The length of `Uses::trail` when the level was pushed.
    trail_start: usize,
}

/// How much of the counted items is used up. There may be thousands of them, so this is undone and
/// not copied.
#[derive(Debug, Default)]
struct Uses {
    /// Per item: how many options it still needs, or below zero if it has had more than that. Exact
    /// items stay at 1.
    need: Vec<i32>,
    /// Per item: the value of `need` at which it is full.
    full_at: Vec<i32>,
    /// The taken options, in the base's numbering.
    trail: Vec<u16>,
}

/// Buffers that are reused from node to node.
#[derive(Debug, Default)]
struct Scratch {
    /// The live options as of which `spares` are right.
    counted: Vec<u64>,
    set: Vec<u64>,
    /// The counted items that an option has just filled.
    full: Vec<usize>,
    /// The members of a set.
    options: Vec<u16>,
    /// Per needy item, where the base's order is not the model's.
    weights: Vec<f32>,
}

#[derive(Debug)]
pub(super) struct Bitset {
    problem: Arc<Problem>,
    cpu: Cpu,
    base: Base,
    /// Those past the top state's frame are spare buffers.
    frames: Vec<Frame>,
    /// Those past `depth` are spare buffers. The first is the untouched base.
    states: Vec<State>,
    depth: usize,
    uses: Uses,
    scratch: Scratch,
    leaf: Leaf,
}

/// Evaluates `$body` on the top level, in a copy compiled for the processor and for the frame's
/// width.
macro_rules! at_top {
    ($engine:expr, $ledger:expr, |$level:ident| $body:expr) => {
        dispatch!($engine.cpu, |isa| match $engine.states[$engine.depth].live.len() {
            1 => at_top!(@width 1, isa, $engine, $ledger, $level, $body),
            2 => at_top!(@width 2, isa, $engine, $ledger, $level, $body),
            3 => at_top!(@width 3, isa, $engine, $ledger, $level, $body),
            4 => at_top!(@width 4, isa, $engine, $ledger, $level, $body),
            8 => at_top!(@width 8, isa, $engine, $ledger, $level, $body),
            12 => at_top!(@width 12, isa, $engine, $ledger, $level, $body),
            16 => at_top!(@width 16, isa, $engine, $ledger, $level, $body),
            _ => at_top!(@width 0, isa, $engine, $ledger, $level, $body),
        })
    };
    (@width $width:literal, $isa:ident, $engine:expr, $ledger:expr, $level:ident, $body:expr) => {{
        let mut $level = $engine.level::<_, $width>($isa, $ledger);
        let result = $body;
        $level.ledger.work += $level.view.work;
        result
    }};
}

impl Bitset {
    pub fn new(problem: Arc<Problem>, cpu: Cpu) -> Bitset {
        Bitset {
            problem,
            cpu,
            base: Base::default(),
            frames: vec![Frame::default()],
            states: vec![State::default()],
            depth: 0,
            uses: Uses::default(),
            scratch: Scratch::default(),
            leaf: Leaf::default(),
        }
    }

    /// An upper bound on the bytes that a sub-problem of this size takes, apart from what is linear
    /// in it. `depth` bounds the levels of a search.
    pub fn footprint(options: usize, items: usize, depth: usize) -> usize {
        let set = bits::width_for(options) * size_of::<u64>();
        // Narrower frames add up to as much again as the first, and stored classes to a quarter.
        let (rows, columns) = (options * set * 9 / 4, 2 * items * set * 3);
        rows + columns + depth * (set + 5 * items + size_of::<State>())
    }

    /// Starts over on a sub-problem: these options, whose items have these remaining bounds. An
    /// item that none of them holds is taken to need nothing.
    pub fn load(&mut self, options: &[u32], bounds: impl Fn(u32) -> Bounds) {
        self.base.load(&self.problem, options, bounds);
        let (base, frame, needy) = (&self.base, &mut self.frames[0], self.base.needy_count);
        frame.cover(base);
        self.uses.need = base
            .bounds
            .iter()
            .map(|bounds| bounds.lower as i32)
            .collect();
        self.uses.full_at = base
            .bounds
            .iter()
            .map(|bounds| bounds.lower as i32 - bounds.upper as i32)
            .collect();
        self.uses.trail.clear();
        self.scratch.counted.resize(frame.width, 0);
        self.scratch.set.resize(frame.width, 0);
        let padded = (needy + FILLERS).next_multiple_of(bits::WORD);
        self.uses.need.resize(padded.max(base.bounds.len()), 0);
        self.scratch.weights.resize(padded, 1.0);
        self.scratch.options.resize(options.len(), 0);

        self.depth = 0;
        let state = &mut self.states[0];
        bits::fill(&mut state.live, options.len(), frame.width);
        bits::fill(&mut state.open, needy, needy.div_ceil(bits::WORD));
        (state.live_count, state.open_count) = (options.len(), needy);
        state.spares.clear();
        state.spares.extend(
            (0..needy).map(|item| {
                (base.column(item).count() as i32 - self.uses.need[item]).max(-1) as i16
            }),
        );
        state.stale = state.spares.iter().any(|&spare| spare <= 0);
        state.spares.resize(padded, CONTENT);
        state.spares.resize(2 * padded, i16::MAX);
    }

    /// How many levels are pushed.
    pub fn depth(&self) -> usize {
        self.depth
    }

    /// Removes the options that would starve an item of at most `reach` options, and settles again.
    pub fn look_ahead(&mut self, reach: u16, ledger: &mut Ledger) -> Node {
        at_top!(self, ledger, |level| level.look_ahead(reach))
    }

    /// Moves the top level to a narrower frame, if its live options fit in one.
    pub fn repack(&mut self, ledger: &mut Ledger) {
        let state = &mut self.states[self.depth];
        if 3 * bits::width_for(state.live_count) > 2 * state.live.len() {
            return;
        }
        state.frame += 1;
        if self.frames.len() == state.frame {
            self.frames.push(Frame::default());
        }
        let [.., parent, frame] = &mut self.frames[..=state.frame] else {
            unreachable!("a frame was just added")
        };
        ledger.work += dispatch!(self.cpu, |isa| frame.narrow(
            isa,
            &self.base,
            parent,
            &state.live,
            &state.open
        ));
        ledger.counters.repacks += 1;
        bits::fill(&mut state.live, state.live_count, frame.width);
    }

    /// Searches the whole top level if it is small and plain enough, and takes at most about
    /// `most_nodes`. Returns its number of solutions. If it is to `list` up to about so many,
    /// `leaf_solutions` then has them.
    pub fn search_leaf(
        &mut self,
        list: Option<u64>,
        most_nodes: u64,
        ledger: &mut Ledger,
    ) -> Option<u64> {
        let state = &self.states[self.depth];
        if !self.base.plain || !Leaf::fits(state) {
            return None;
        }
        let mut view = View::of(
            &self.problem,
            &mut self.base,
            &mut self.frames[..=state.frame],
        );
        dispatch!(self.cpu, |isa| self.leaf.load(isa, &mut view, state));
        ledger.work += view.work;
        ledger.counters.leaves += 1;
        self.leaf.search(self.cpu, list, most_nodes, ledger)
    }

    /// The options that each solution of the last leaf adds to those taken.
    pub fn leaf_solutions(&self) -> impl Iterator<Item = impl Iterator<Item = u32>> {
        self.leaf
            .solutions()
            .map(|solution| solution.map(|origin| self.base.options[origin]))
    }

    /// If the live options fall into independent parts, appends a move for each option of one part
    /// or several, no more than half of them.
    pub fn component(&mut self, moves: &mut Vec<Move>, ledger: &mut Ledger) {
        at_top!(self, ledger, |level| level.component(moves));
    }

    /// Cuts the top level down to the part that `component` gave, or to the rest.
    pub fn focus(&mut self, part: &[Move], keep_part: bool, ledger: &mut Ledger) -> Node {
        at_top!(self, ledger, |level| level.focus(part, keep_part))
    }

    #[inline(always)]
    fn level<'a, I, const WIDTH: usize>(
        &'a mut self,
        isa: I,
        ledger: &'a mut Ledger,
    ) -> Level<'a, I, WIDTH> {
        let state = &mut self.states[self.depth];
        let view = View::of(
            &self.problem,
            &mut self.base,
            &mut self.frames[..=state.frame],
        );
        Level {
            isa,
            view,
            state,
            uses: &mut self.uses,
            scratch: &mut self.scratch,
            ledger,
        }
    }

    #[inline(always)]
    fn taking(&self, option: usize) -> Move {
        let origin = self.frames[self.states[self.depth].frame].origins[option];
        Move::take(self.base.options[origin as usize], option)
    }

    #[inline(always)]
    fn scarcest(&mut self, weights: Option<&[f32]>) -> Option<usize> {
        let state = &self.states[self.depth];
        let spares = state.spares[..self.base.needy_count.next_multiple_of(LANES)]
            .as_chunks::<LANES>()
            .0;
        let weights = match weights {
            Some(weights) if self.base.in_model_order && weights.len() >= spares.len() * LANES => {
                Some(weights)
            }
            Some(weights) => {
                bits::ones(&state.open).for_each(|item| {
                    self.scratch.weights[item] = weights[self.base.items[item] as usize]
                });
                Some(&self.scratch.weights[..])
            }
            None => None,
        };
        // Positive floats order as their bits do, and negative ones, of content items, come after
        // them. So the high half of a score and an item's number make one key, and the loop needs
        // no branch.
        let mut best = [u32::MAX; LANES];
        for (group, spares) in spares.iter().enumerate() {
            let weights = weights.map_or([1.0; LANES], |weights| {
                weights.as_chunks::<LANES>().0[group]
            });
            for lane in 0..LANES {
                let score = (f32::from(spares[lane]) + 0.999) * weights[lane];
                best[lane] =
                    best[lane].min(score.to_bits() & 0xffff_0000 | (group * LANES + lane) as u32);
            }
            bits::keep_loop_simple();
        }
        (state.open_count > 0).then(|| best.into_iter().fold(u32::MAX, u32::min) as u16 as usize)
    }

    #[inline(always)]
    fn choose(&mut self, order: Order<'_>, moves: &mut Vec<Move>) -> Branch {
        let (scarcest, state) = (self.scarcest(order.weights()), &self.states[self.depth]);
        let Some(item) = scarcest else {
            take_or_skip(
                self.taking(
                    bits::ones(&state.live)
                        .next()
                        .expect("an open level has a live option"),
                ),
                moves,
            );
            return Branch {
                item: None,
                ways: 2,
            };
        };
        let item = order.pick(
            item,
            || bits::ones(&state.open).next(),
            |item| state.spares[item].into(),
        );
        let count = self.frames[state.frame].list_column(
            item,
            &state.live,
            &mut self.scratch.set,
            &mut self.scratch.options,
        );
        let options = &self.scratch.options[..count];
        if self.uses.need[item] == 1 && self.uses.full_at[item] == 0 {
            moves.extend(options.iter().map(|&option| self.taking(option.into())));
        } else {
            take_or_skip(self.taking(options[0].into()), moves);
        }
        Branch {
            item: Some(self.base.items[item]),
            ways: state.spares[item] as u32 + 1,
        }
    }
}

impl Engine for Bitset {
    #[inline]
    fn push(&mut self) {
        self.depth += 1;
        if self.states.len() == self.depth {
            self.states.push(State::default());
        }
        let [.., parent, state] = &mut self.states[..=self.depth] else {
            unreachable!("a state was just added")
        };
        state.live.clone_from(&parent.live);
        state.open.clone_from(&parent.open);
        state.spares.clone_from(&parent.spares);
        (state.frame, state.stale) = (parent.frame, parent.stale);
        (state.live_count, state.open_count) = (parent.live_count, parent.open_count);
        state.trail_start = self.uses.trail.len();
    }

    #[inline]
    fn pop(&mut self) {
        if self.base.counted {
            let need = &mut self.uses.need[..];
            for option in self.uses.trail.drain(self.states[self.depth].trail_start..) {
                self.base
                    .counted_items(option as usize)
                    .iter()
                    .for_each(|&item| need[item as usize] += 1);
            }
        }
        self.depth -= 1;
    }

    #[inline]
    fn restrict(&mut self, moves: &[Move], ledger: &mut Ledger) -> Node {
        at_top!(self, ledger, |level| level.restrict(moves))
    }

    #[inline]
    fn branch(&mut self, order: Order<'_>, moves: &mut Vec<Move>, ledger: &mut Ledger) -> Branch {
        let branch = dispatch!(self.cpu, |_isa| self.choose(order, moves));
        ledger.work += 120 + self.states[self.depth].spares.len() as u64 / 6;
        branch
    }

    #[inline]
    fn live_count(&self) -> usize {
        self.states[self.depth].live_count
    }

    fn live_options(&self, moves: &mut Vec<Move>) {
        moves.extend(bits::ones(&self.states[self.depth].live).map(|option| self.taking(option)));
    }
}
