//! The bitset engine: the live options are a set of bits, and taking one is `live &= row[option]`.
//!
//! - `base` renumbers the sub-problem and knows which options conflict;
//! - `level` has what each level owns a copy of, so that undoing is free;
//! - `packing` holds columns and conflict `rows`, and has `packer` re-pack them as options die;
//! - `settle` makes moves, recounts the items and applies what is forced;
//! - `choose` picks the branch;
//! - `lookahead` removes options that would starve an item;
//! - `pairs` does that from each option in turn, and keeps the outcome in its row;
//! - `components` finds independent options;
//! - `leaf` has kernels that search a small sub-problem by themselves;
//! - `join` counts an assignment by its halves, apart from any level;
//! - `isa` has the primitives of each instruction set.

mod aligned;
#[cfg(debug_assertions)]
mod audit;
mod base;
mod bits;
mod choose;
mod components;

mod isa;
mod join;
mod leaf;
mod level;
mod lookahead;
mod packer;
mod packing;
mod pairs;
mod rows;
mod settle;

use std::sync::Arc;

use quadrille_base::{Bounds, Choice, Ledger, Problem};

use super::{Branch, Engine, Factor, LeafLimits, Move, Order, Status};
use base::{Base, FILLERS};
use isa::{MOST_PLANE_WORDS, dispatch};
use leaf::Leaves;
use level::{CLOSED, Level, Scratch, Uses};
use lookahead::{BATCH, FIRST_REACH};
use packing::{Packing, View};
use settle::Kernel;

pub use isa::Cpu;
pub use join::{Assignment, Halves, Joiner, Outlook, Tables, TooLarge};
pub use leaf::{LEAF_OPTIONS, WIDE_LEAF_OPTIONS};
pub use pairs::{Pairs, Pruner};

/// The most options: a surplus has 16 bits, one of them a sign.
pub(super) const MOST_OPTIONS: usize = i16::MAX as usize;

/// The most items: their numbers have 16 bits, with room for fillers and padding.
pub(super) const MOST_ITEMS: usize = u16::MAX as usize - 2 * bits::WORD;

#[derive(Debug)]
pub struct Bitset {
    problem: Arc<Problem>,
    cpu: Cpu,
    base: Base,
    /// Those past the top level's packing are unused buffers.
    packings: Vec<Packing>,
    /// Those past `depth` are unused buffers. The first is the untouched base.
    levels: Vec<Level>,
    depth: usize,
    uses: Uses,
    scratch: Scratch,
    leaves: Leaves,
}

/// Evaluates `$body` on the top level, in a copy compiled for the processor and the level's width.
macro_rules! at_top {
    ($engine:expr, $taken:expr, $ledger:expr, |$kernel:ident| $body:expr) => {{
        let width = $engine.levels[$engine.depth].live.len();
        dispatch!(
            $engine.cpu,
            match width { 2 => 2, 4 => 4, 8 => 8, 12 => 12, 16 => 16, _ => 0 }
            or fallback 0,
            |isa, WIDTH| {
                let mut $kernel = $engine.kernel::<_, WIDTH>(isa, $taken, $ledger);
                let result = $body;
                $kernel.book_work();
                result
            }
        )
    }};
}

impl Bitset {
    /// An engine that is good for nothing until it is loaded.
    pub(super) fn empty(problem: &Arc<Problem>, cpu: Cpu) -> Bitset {
        Bitset {
            problem: Arc::clone(problem),
            cpu,
            base: Base::default(),
            packings: vec![Packing::default()],
            levels: vec![Level::default()],
            depth: 0,
            uses: Uses::default(),
            scratch: Scratch::default(),
            leaves: Leaves::default(),
        }
    }

    /// An engine for a whole problem, unless that is too large, or has an item that has no option
    /// or allows none. Links deals with those, and so this engine need not.
    pub fn whole(problem: &Arc<Problem>, cpu: Cpu) -> Option<Bitset> {
        let fits = (1..=MOST_OPTIONS).contains(&problem.option_count());
        (fits && !problem.has_void_item).then(|| {
            let mut bitset = Bitset::empty(problem, cpu);
            bitset.load(0..problem.option_count() as u32, |item| {
                problem.bounds[item as usize]
            });
            bitset
        })
    }

    /// An upper bound on the bytes that a sub-problem of this size takes, apart from what is linear
    /// in it. `depth` bounds the levels of a search.
    pub(super) fn footprint(options: usize, items: usize, depth: usize) -> u64 {
        let set = (bits::width_for(options) * size_of::<u64>()) as u64;
        // Narrower packings add up to as much again as the first, and classes to a quarter of each.
        let rows = options as u64 * set * 5 / 2;
        let columns = 2 * items as u64 * set * 3;
        let level = set + (5 * items + size_of::<Level>()) as u64;
        rows + columns + depth as u64 * level
    }

    /// Starts over on a sub-problem: these options, whose items have these remaining bounds. An
    /// item that none of them holds is taken to need nothing.
    pub(super) fn load(
        &mut self,
        options: impl Iterator<Item = u32>,
        bounds: impl Fn(u32) -> Bounds,
    ) {
        self.base.load(&self.problem, options, bounds);
        self.reset();
    }

    /// Makes the base the only level.
    fn reset(&mut self) {
        let base = &self.base;
        let needy = base.needy_count;
        let padded = (needy + FILLERS).next_multiple_of(bits::WORD);
        let packing = &mut self.packings[0];
        packing.fill_from(base);

        let lower = |bounds: &Bounds| bounds.lower as i32;
        self.uses.need = base.bounds.iter().map(lower).collect();
        self.uses.need.resize(padded.max(base.bounds.len()), 0);
        self.uses.full_at = base
            .bounds
            .iter()
            .map(|bounds| lower(bounds) - bounds.upper as i32)
            .collect();
        self.uses.trail.clear();
        self.scratch.counted.resize(packing.width, 0);
        self.scratch
            .set
            .make_room(2 * packing.width.max(BATCH * bits::WIDEST_FIXED));
        self.scratch.penalties.resize(padded, 1.0);
        self.scratch.due.resize(padded + bits::WORD, 0);
        let members = base.options.len().max(needy);
        let members = members.max(BATCH * base.options.len().min(bits::WIDEST_FIXED * bits::WORD));
        self.scratch.options.resize(members + bits::WORD, 0);

        self.scratch.planes.clear();
        if base.plain
            && (bits::BLOCK..=MOST_PLANE_WORDS).contains(&packing.width)
            && self.cpu.has_fast_look_up()
        {
            self.scratch.planes.load(needy, |item| base.column(item));
        }

        self.depth = 0;
        let level = &mut self.levels[0];
        bits::fill(&mut level.live, base.options.len(), packing.width);
        bits::fill(&mut level.open, needy, needy.div_ceil(bits::WORD));
        level.live_count = base.options.len();
        level.open_count = needy;
        let surplus =
            |item| (base.column(item).count() as i32 - self.uses.need[item]).max(-1) as i16;
        level.surpluses.clear();
        level.surpluses.extend((0..needy).map(surplus));
        level.stale = level.surpluses.iter().any(|&surplus| surplus <= 0);
        level.surpluses.resize(padded, CLOSED);
        level.surpluses.resize(2 * padded, i16::MAX);
    }

    #[inline(always)]
    fn kernel<'a, I, const WIDTH: usize>(
        &'a mut self,
        isa: I,
        taken: &'a mut Vec<u32>,
        ledger: &'a mut Ledger,
    ) -> Kernel<'a, I, WIDTH> {
        let level = &mut self.levels[self.depth];
        let view = View::of(
            &self.problem,
            &mut self.base,
            &mut self.packings[..=level.packing],
        );
        Kernel {
            isa,
            view,
            level,
            uses: &mut self.uses,
            scratch: &mut self.scratch,
            taken,
            ledger,
        }
    }

    /// Moves and look-ahead both end here, so that they share the instances of the largest kernel.
    fn settle(
        &mut self,
        moves: Option<&[Move]>,
        taken: &mut Vec<u32>,
        ledger: &mut Ledger,
    ) -> Status {
        at_top!(self, taken, ledger, |kernel| kernel.apply(moves))
    }

    pub(super) fn is_live(&self, place: usize) -> bool {
        bits::contains(&self.levels[self.depth].live, place)
    }

    /// Makes `report_losses` go by the options that are live now.
    pub(super) fn note_live(&mut self) {
        self.scratch.noted.clone_from(&self.levels[self.depth].live);
    }

    /// Calls `lose` with each option that has left the live ones since those were noted, and notes
    /// them again.
    pub(super) fn report_losses(&mut self, mut lose: impl FnMut(u32)) {
        let words = self.scratch.noted.iter().zip(&self.levels[self.depth].live);
        for place in bits::members(words.map(|(was, is)| was & !is)) {
            lose(self.taking(place).option());
        }
        self.note_live();
    }

    /// The move that makes a choice about a live option of the top level.
    pub(super) fn move_for(&self, choice: Choice) -> Move {
        let origins = &self.packings[self.levels[self.depth].packing].origins;
        let place =
            origins.partition_point(|&origin| self.base.options[origin as usize] < choice.option());
        debug_assert!(
            self.taking(place).option() == choice.option() && self.is_live(place),
            "the option is live"
        );
        Move {
            choice,
            place: place as u32,
        }
    }

    /// The move that takes the option at a place of the top level.
    #[inline(always)]
    fn taking(&self, place: usize) -> Move {
        let origin = self.packings[self.levels[self.depth].packing].origins[place];
        Move::take(self.base.options[origin as usize], place)
    }
}

impl Engine for Bitset {
    #[inline]
    fn depth(&self) -> usize {
        self.depth
    }

    #[inline]
    fn push(&mut self) {
        if self.depth == 0 {
            // A query must not depend on earlier ones.
            self.leaves.forget();
        }
        self.depth += 1;
        if self.levels.len() == self.depth {
            self.levels.push(Level::default());
        }
        let [.., below, level] = &mut self.levels[..=self.depth] else {
            unreachable!("a level was just added")
        };
        level.copy(below, self.uses.trail.len());
    }

    #[inline]
    fn pop(&mut self) {
        debug_assert!(self.depth > 0, "every pop follows a push");
        if self.base.counted {
            let need = &mut self.uses.need[..];
            for option in self.uses.trail.drain(self.levels[self.depth].trail_start..) {
                self.base
                    .counted_items(option as usize)
                    .iter()
                    .for_each(|&item| need[item as usize] += 1);
            }
        }
        self.depth -= 1;
    }

    #[inline]
    fn apply(&mut self, moves: &[Move], taken: &mut Vec<u32>, ledger: &mut Ledger) -> Status {
        self.settle(Some(moves), taken, ledger)
    }

    fn branch(&mut self, order: Order<'_>, moves: &mut Vec<Move>, ledger: &mut Ledger) -> Branch {
        let branch = dispatch!(self.cpu, |isa| self.choose(isa, order, moves));
        ledger.work += 120 + self.levels[self.depth].surpluses.len() as u64 / 6;
        branch
    }

    #[inline]
    fn live_count(&self) -> usize {
        self.levels[self.depth].live_count
    }

    fn live_options(&self, moves: &mut Vec<Move>) {
        moves.extend(bits::ones(&self.levels[self.depth].live).map(|place| self.taking(place)));
    }

    #[cfg(debug_assertions)]
    fn audit(&self, taken: &[u32], status: Status) {
        audit::check(self, taken, status);
    }

    fn look_ahead(
        &mut self,
        reach: u16,
        taken: &mut Vec<u32>,
        ledger: &mut Ledger,
    ) -> Option<Status> {
        let mut outcome = None;
        let mut now = FIRST_REACH.min(reach);
        while at_top!(self, taken, ledger, |kernel| kernel.prune(&mut now, reach)) {
            match self.settle(None, taken, ledger) {
                Status::Open => outcome = Some(Status::Open),
                decided => return Some(decided),
            }
        }
        outcome
    }

    fn adopt_pairs(&mut self, pairs: Option<Arc<Pairs>>) {
        self.base.pairs = pairs;
        for packing in &mut self.packings {
            packing.rows.forget();
        }
    }

    /// Moves the top level to a narrower packing, if its live options fit in two thirds of the
    /// words.
    fn repack(&mut self, ledger: &mut Ledger) {
        let level = &mut self.levels[self.depth];
        if 3 * bits::width_for(level.live_count) > 2 * level.live.len() {
            return;
        }
        level.packing += 1;
        if self.packings.len() == level.packing {
            self.packings.push(Packing::default());
        }
        let [.., parent, packing] = &mut self.packings[..=level.packing] else {
            unreachable!("a packing was just added")
        };
        ledger.work += dispatch!(self.cpu, |isa| {
            packing.narrow(isa, &self.base, parent, &level.live, &level.open)
        });
        ledger.counters.repacks += 1;
        ledger.counters.composed_packings += u64::from(packing.is_composed);
        bits::fill(&mut level.live, level.live_count, packing.width);
    }

    fn search_leaf(&mut self, limits: LeafLimits, ledger: &mut Ledger) -> Option<u64> {
        self.try_leaf(limits, ledger)
    }

    #[inline]
    fn suits_wide_leaves(&self) -> bool {
        self.base.is_anchored && self.base.multiples.len() <= leaf::MOST_QUOTAS
    }

    #[inline]
    fn leaf_solution(&self, index: usize) -> impl Iterator<Item = u32> {
        self.leaves
            .solution(index)
            .map(|origin| self.base.options[origin])
    }

    /// It gives one component or several, and no more than half of the live options.
    fn find_component(&mut self, moves: &mut Vec<Move>, ledger: &mut Ledger) {
        let none_taken = &mut Vec::new();
        dispatch!(self.cpu, |isa| {
            let mut kernel = self.kernel(isa, none_taken, ledger);
            kernel.find_component(moves);
            kernel.book_work();
        });
    }

    fn focus(&mut self, component: &[Move], factor: Factor, ledger: &mut Ledger) -> Status {
        let none_taken = &mut Vec::new();
        dispatch!(self.cpu, |isa| {
            let mut kernel = self.kernel(isa, none_taken, ledger);
            kernel.focus(component, factor);
            kernel.book_work();
        });
        Status::Open
    }
}
