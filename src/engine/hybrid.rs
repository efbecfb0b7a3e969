//! The two engines as one. Links holds what is too large for bitsets, and hands each sub-problem
//! over once it fits. The sums of weighted items are kept beside both.

use std::sync::Arc;

use quadrille_base::{Choice, Ledger, Problem};

use super::bitset::{MOST_ITEMS, MOST_OPTIONS};
use super::links::Links;
use super::sums::Sums;
use super::{Bitset, Branch, Cpu, Engine, Factor, LeafLimits, Move, Order, Pairs, Status};

/// The largest component that links looks for: products found, against the cost of finding none.
const LARGEST_LINKS_COMPONENT: usize = 4096;

/// The largest sub-problem that the bitset engine is given.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Capacity {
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
        let mut options = problem.option_count().min(MOST_OPTIONS).min(most_options);
        while options > 0 {
            let items = problem
                .primary_count()
                .min(options.saturating_mul(problem.most_primaries));
            if items <= MOST_ITEMS {
                let depth = if problem.all_once {
                    items.min(options)
                } else {
                    options
                };
                let bytes = Bitset::footprint(options, items, 2 * depth + 2);
                if bytes <= budget as u64 {
                    return Capacity {
                        options,
                        bytes: bytes as usize,
                    };
                }
            }
            options = options * 3 / 4;
        }
        Capacity::NONE
    }
}

/// Links holds the lower levels and the bitset engine the upper ones. The level at which a
/// sub-problem is handed over is both the top one of links and the first of the bitset engine.
#[derive(Debug)]
pub struct Hybrid {
    /// Absent if the bitset engine holds the whole problem.
    links: Option<Links>,
    bitset: Bitset,
    /// The most live options to hand over.
    capacity: usize,
    /// Absent if no weights matter.
    sums: Option<Box<Sums>>,
}

impl Hybrid {
    pub fn new(problem: &Arc<Problem>, capacity: Capacity, cpu: Cpu) -> Hybrid {
        let fits = problem.option_count() <= capacity.options;
        let whole = fits.then(|| Bitset::whole(problem, cpu)).flatten();
        Hybrid {
            links: whole.is_none().then(|| Links::new(Arc::clone(problem))),
            bitset: whole.unwrap_or_else(|| Bitset::empty(problem, cpu)),
            capacity: capacity.options,
            sums: Sums::new(problem),
        }
    }

    /// An engine that leaves everything to links, which is quickest to set up.
    pub fn of_links(problem: &Arc<Problem>) -> Hybrid {
        Hybrid::new(problem, Capacity::NONE, Cpu::detect())
    }

    /// One that never hands over, so that a place is an option's number until it is re-packed. It is of
    /// bitsets, which are far quicker on long options, if those fit in `bytes`.
    pub fn with_fixed_places(problem: &Arc<Problem>, bytes: usize) -> Hybrid {
        let capacity = Capacity::within(problem, usize::MAX, bytes);
        Hybrid {
            capacity: 0,
            ..Hybrid::new(problem, capacity, Cpu::detect())
        }
    }

    /// Whether the option at a place of the top level is live.
    pub fn is_live_place(&self, place: usize) -> bool {
        match self.links_on_top() {
            Some(links) => links.is_live(place),
            None => self.bitset.is_live(place),
        }
    }

    /// Has the engine on top make a `change`, and then whatever the sums force, in turn.
    #[inline(never)]
    fn weigh(
        &mut self,
        taken: &mut Vec<u32>,
        ledger: &mut Ledger,
        change: impl FnOnce(&mut Hybrid, &mut Vec<u32>, &mut Ledger) -> Option<Status>,
    ) -> Option<Status> {
        let mut sums = self.sums.take().expect("weights matter");
        let mut heard = taken.len();
        self.bitset.note_live();
        let mut status = change(self, taken, ledger);
        let mut forced = Vec::new();
        while status.is_some_and(|status| status != Status::Dead) {
            for &option in &taken[heard..] {
                sums.decide(Choice::take(option));
            }
            heard = taken.len();
            let lose = |option| sums.decide(Choice::skip(option));
            match self.links_on_top_mut() {
                Some(links) => links.report_losses(lose),
                None => self.bitset.report_losses(lose),
            }
            if sums.force(&mut forced).is_err() {
                status = Some(Status::Dead);
            } else if forced.is_empty() {
                break;
            } else {
                ledger.counters.weighings += 1;
                let moves = Vec::from_iter(forced.drain(..).map(|choice| self.move_for(choice)));
                status = Some(self.apply_on_top(&moves, taken, ledger));
            }
        }
        ledger.work += 100 + std::mem::take(&mut sums.work);
        self.sums = Some(sums);
        status
    }

    /// The move that makes a choice about a live option.
    fn move_for(&self, choice: Choice) -> Move {
        match self.links_on_top() {
            Some(_) => Move::at_root(choice),
            None => self.bitset.move_for(choice),
        }
    }

    #[inline(always)]
    fn apply_on_top(
        &mut self,
        moves: &[Move],
        taken: &mut Vec<u32>,
        ledger: &mut Ledger,
    ) -> Status {
        match self.links_on_top_mut() {
            Some(links) => links.apply(moves, taken, ledger),
            None => self.bitset.apply(moves, taken, ledger),
        }
    }

    /// Makes a two-way branch on a weighted item decide its heaviest option, which says the most.
    fn prefer_heaviest(&mut self, item: u32, moves: &mut [Move]) -> Option<()> {
        let [_, last] = moves else { return None };
        let sums = self.sums.as_mut().filter(|_| last.choice.is_skip())?;
        let heaviest = sums.heaviest_of(item)?;
        moves.copy_from_slice(&self.move_for(Choice::take(heaviest)).or_skip());
        Some(())
    }

    /// Links, if the top level is its alone.
    #[inline(always)]
    fn links_on_top(&self) -> Option<&Links> {
        self.links.as_ref().filter(|_| self.bitset.depth() == 0)
    }

    #[inline(always)]
    fn links_on_top_mut(&mut self) -> Option<&mut Links> {
        self.links.as_mut().filter(|_| self.bitset.depth() == 0)
    }

    /// The bitset engine, if the top level is its.
    #[inline(always)]
    fn bitset_on_top(&mut self) -> Option<&mut Bitset> {
        (self.bitset.depth() > 0).then_some(&mut self.bitset)
    }

    /// Hands the top level of links over, if it is open and small enough.
    fn hand_off_if_small(&mut self, status: Status, ledger: &mut Ledger) {
        if status == Status::Open && self.live_count() <= self.capacity {
            let mut live = Vec::new();
            self.live_options(&mut live);
            self.hand_off(&live, ledger);
        }
    }

    /// Gives the bitset engine some options of a settled level of links, which leaves it settled
    /// too.
    fn hand_off(&mut self, options: &[Move], ledger: &mut Ledger) {
        let links = self.links.as_ref().expect("only links hands over");
        ledger.counters.handoffs += 1;
        ledger.work += 2000 + 200 * options.len() as u64;
        self.bitset
            .load(options.iter().map(|live| live.option()), |item| {
                links.bounds(item)
            });
        self.bitset.push();
    }
}

impl Engine for Hybrid {
    fn depth(&self) -> usize {
        match &self.links {
            Some(links) => links.depth() + self.bitset.depth().saturating_sub(1),
            None => self.bitset.depth(),
        }
    }

    #[inline]
    fn push(&mut self) {
        if let Some(sums) = &mut self.sums {
            sums.push();
        }
        match self.links_on_top_mut() {
            Some(links) => links.push(),
            None => self.bitset.push(),
        }
    }

    #[inline]
    fn pop(&mut self) {
        if let Some(sums) = &mut self.sums {
            sums.pop();
        }
        if let Some(bitset) = self.bitset_on_top() {
            bitset.pop();
        }
        if let Some(links) = self.links_on_top_mut() {
            links.pop();
        }
    }

    #[inline]
    fn apply(&mut self, moves: &[Move], taken: &mut Vec<u32>, ledger: &mut Ledger) -> Status {
        let status = match self.sums {
            None => self.apply_on_top(moves, taken, ledger),
            Some(_) => {
                let apply = |engine: &mut Hybrid, taken: &mut _, ledger: &mut _| {
                    Some(engine.apply_on_top(moves, taken, ledger))
                };
                self.weigh(taken, ledger, apply)
                    .expect("moves have a status")
            }
        };
        if self.links_on_top().is_some() {
            self.hand_off_if_small(status, ledger);
        }
        status
    }

    #[inline]
    fn branch(&mut self, order: Order<'_>, moves: &mut Vec<Move>, ledger: &mut Ledger) -> Branch {
        let first = moves.len();
        let branch = match self.links_on_top_mut() {
            Some(links) => links.branch(order, moves, ledger),
            None => self.bitset.branch(order, moves, ledger),
        };
        if self.sums.is_some()
            && let Some(item) = branch.item
        {
            self.prefer_heaviest(item, &mut moves[first..]);
        }
        branch
    }

    #[inline]
    fn live_count(&self) -> usize {
        match self.links_on_top() {
            Some(links) => links.live_count(),
            None => self.bitset.live_count(),
        }
    }

    fn live_options(&self, moves: &mut Vec<Move>) {
        match self.links_on_top() {
            Some(links) => links.live_options(moves),
            None => self.bitset.live_options(moves),
        }
    }

    #[cfg(debug_assertions)]
    fn audit(&self, taken: &[u32], status: Status) {
        match self.links_on_top() {
            Some(links) => links.audit(taken, status),
            None => self.bitset.audit(taken, status),
        }
        if let Some(sums) = self.sums.as_ref().filter(|_| status != Status::Dead) {
            let mut live = Vec::new();
            self.live_options(&mut live);
            sums.audit(taken, &Vec::from_iter(live.into_iter().map(Move::option)));
        }
    }

    #[inline]
    fn look_ahead(
        &mut self,
        reach: u16,
        taken: &mut Vec<u32>,
        ledger: &mut Ledger,
    ) -> Option<Status> {
        let look = |engine: &mut Hybrid, taken: &mut _, ledger: &mut _| {
            engine.bitset_on_top()?.look_ahead(reach, taken, ledger)
        };
        match self.sums {
            None => look(self, taken, ledger),
            Some(_) => self.weigh(taken, ledger, look),
        }
    }

    fn adopt_pairs(&mut self, pairs: Option<Arc<Pairs>>) {
        if self.links.is_none() {
            self.bitset.adopt_pairs(pairs);
        }
    }

    #[inline]
    fn repack(&mut self, ledger: &mut Ledger) {
        if let Some(bitset) = self.bitset_on_top() {
            bitset.repack(ledger);
        }
    }

    #[inline]
    fn search_leaf(&mut self, limits: LeafLimits, ledger: &mut Ledger) -> Option<u64> {
        if self.sums.as_mut().is_some_and(|sums| !sums.are_all_met()) {
            return None;
        }
        self.bitset_on_top()?.search_leaf(limits, ledger)
    }

    #[inline]
    fn suits_wide_leaves(&self) -> bool {
        self.sums.is_none() && self.bitset.suits_wide_leaves()
    }

    #[inline]
    fn leaf_solution(&self, index: usize) -> impl Iterator<Item = u32> {
        self.bitset.leaf_solution(index)
    }

    /// Links looks only for a component that it can hand over whole.
    fn find_component(&mut self, moves: &mut Vec<Move>, ledger: &mut Ledger) {
        let Some(links) = self.links_on_top() else {
            return self.bitset.find_component(moves, ledger);
        };
        let most = self
            .capacity
            .min(LARGEST_LINKS_COMPONENT)
            .min(links.live_count() / 2);
        let options = links.component(most, ledger).into_iter().flatten();
        moves.extend(options.map(Choice::take).map(Move::at_root));
    }

    /// The sums hear nothing of the other factor: those of its options stay as they are.
    fn focus(&mut self, component: &[Move], factor: Factor, ledger: &mut Ledger) -> Status {
        let Some(links) = self.links_on_top_mut() else {
            return self.bitset.focus(component, factor, ledger);
        };
        if factor == Factor::Component {
            self.hand_off(component, ledger);
            return Status::Open;
        }
        let options = Vec::from_iter(component.iter().map(|member| member.option()));
        let status = links.remove_component(&options, ledger);
        links.forget_losses();
        self.hand_off_if_small(status, ledger);
        status
    }
}
