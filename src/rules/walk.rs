//! A graph's links in the order of a sweep, with a *slot* of the state for each point from its first
//! link to its last.

use std::hash::BuildHasher;
use std::ops::{Add, BitAnd, BitOr, BitXor, Mul, Not, Shl, Shr, Sub};

use quadrille_base::{Fate, Lists, Machine, Sort};

use super::graph::Graph;

/// What holds a state. One word is quicker, where it is enough.
pub(super) trait State:
    Copy
    + Ord
    + From<u32>
    + Into<u128>
    + Not<Output = Self>
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Shl<u32, Output = Self>
    + Shr<u32, Output = Self>
{
    fn cut(bits: u128) -> Self;
}

impl State for u64 {
    #[inline(always)]
    fn cut(bits: u128) -> u64 {
        bits as u64
    }
}

impl State for u128 {
    #[inline(always)]
    fn cut(bits: u128) -> u128 {
        bits
    }
}

/// A link comes to one of its points.
#[derive(Clone, Copy, Debug, Hash)]
pub(super) struct Visit {
    pub slot: u32,
    /// How many ends of links the point has still to see, before this link and after it.
    pub before: u32,
    pub after: u32,
    pub is_first: bool,
    pub is_needed: bool,
}

/// What a rule does at a link.
pub(super) trait Step: std::fmt::Debug + Send + Sync + 'static {
    /// How many values a slot takes beside the number of any slot.
    const SPARE_VALUES: u32;

    /// Whether the last link of a point has to be taken or left, as the state says.
    const IS_LAST_FORCED: bool;

    fn link<S: State>(&self, walk: &Walk, link: usize, state: S, is_taken: bool) -> Option<S>;

    /// Whether a solution may end in this state.
    fn accepts(&self, walk: &Walk, state: u128) -> bool;
}

#[derive(Debug, Default)]
pub(super) struct Walk {
    pub slots: u32,
    /// The bits of a slot.
    pub width: u32,
    /// Per link in order: its option, unless it is always taken, and its points, each once.
    options: Vec<Option<u32>>,
    pub visits: Lists<Visit>,
    /// Per link and slot: a number that is higher for the point that leaves later.
    pub stays: Lists<u32>,
    /// Per turn: its step, and where its links start, with one more for the end.
    steps: Vec<u32>,
    starts: Vec<u32>,
}

impl Walk {
    #[inline(always)]
    pub fn get<S: State>(&self, state: S, slot: u32) -> u32 {
        (state >> (slot * self.width)).into() as u32 & self.ones()
    }

    #[inline(always)]
    pub fn set<S: State>(&self, state: S, slot: u32, value: u32) -> S {
        state ^ S::from(self.get(state, slot) ^ value) << (slot * self.width)
    }

    /// The highest value of a slot.
    #[inline(always)]
    pub fn ones(&self) -> u32 {
        (1 << self.width) - 1
    }

    /// The bit above all slots, which says that no more links may be taken.
    #[inline(always)]
    pub fn closed<S: State>(&self) -> S {
        S::from(1) << (self.slots * self.width)
    }

    pub fn machine<S: Step>(
        graph: &Graph,
        fates: &[Fate],
        is_needed: &[bool],
        step: impl FnOnce(&Walk) -> S,
    ) -> Option<Box<dyn Machine>> {
        let mut walk = Walk::default();
        let order = walk.order(graph, fates);
        walk.allot(graph, &order, is_needed, S::SPARE_VALUES)?;
        let step = step(&walk);
        Some(Box::new(Walker { walk, step }))
    }

    /// The links that are not skipped. One that is always taken follows the first that touches it.
    fn order(&mut self, graph: &Graph, fates: &[Fate]) -> Vec<usize> {
        let fate = |link: usize| match graph.options.get(link) {
            Some(option) => fates[option.index()],
            None => Fate::Taken,
        };
        let links = 0..graph.points.len();
        let mut live = Vec::from_iter(links.clone().filter_map(|link| match fate(link) {
            Fate::At(step) => Some((step, link)),
            _ => None,
        }));
        live.arrange();
        let last_step = live.last().expect("some option is at a step").0;
        let taken = links.filter(|&link| fate(link) == Fate::Taken);
        let mut is_placed = vec![false; graph.points.len()];
        let mut is_reached = vec![false; graph.links.len()];
        let (mut order, mut pending) = (Vec::new(), Vec::new());
        for (step, link) in live.into_iter().chain(taken.map(|link| (last_step, link))) {
            if self.steps.last() != Some(&step) {
                self.steps.push(step);
                self.starts.push(order.len() as u32);
            }
            pending.push(link);
            while let Some(link) = pending.pop() {
                if std::mem::replace(&mut is_placed[link], true) {
                    continue;
                }
                order.push(link);
                let option = graph
                    .options
                    .get(link)
                    .filter(|_| fate(link) != Fate::Taken);
                self.options.push(option.map(|it| it.index() as u32));
                for &point in &graph.points[link] {
                    if !std::mem::replace(&mut is_reached[point], true) {
                        let links = graph.links[point].iter();
                        pending.extend(links.filter(|&&other| fate(other) == Fate::Taken));
                    }
                }
            }
        }
        self.starts.push(order.len() as u32);
        order
    }

    /// Gives each point a slot, unless that takes too many bits.
    fn allot(
        &mut self,
        graph: &Graph,
        order: &[usize],
        is_needed: &[bool],
        spare_values: u32,
    ) -> Option<()> {
        let distinct = |&link: &usize| {
            let mut points = graph.points[link].clone();
            points.arrange();
            points.dedup();
            points
        };
        let mut ends_left = vec![0; graph.links.len()];
        for &point in order.iter().flat_map(|&link| &graph.points[link]) {
            ends_left[point] += 1;
        }
        let mut stays = vec![0; graph.links.len()];
        for (stay, point) in (1..).zip(order.iter().flat_map(distinct)) {
            stays[point] = stay;
        }
        let mut slots = vec![None; graph.links.len()];
        // Per slot: the stay of its point, or zero if it is free.
        let mut held = Vec::new();
        for link in order {
            let points = distinct(link);
            let mut visits = Vec::new();
            for &point in &points {
                let is_first = slots[point].is_none();
                let slot = *slots[point].get_or_insert_with(|| {
                    held.iter()
                        .position(|&stay| stay == 0)
                        .unwrap_or(held.len())
                });
                held.resize(held.len().max(slot + 1), 0);
                held[slot] = stays[point];
                self.slots = held.len() as u32;
                self.width = (self.slots + spare_values - 1).ilog2() + 1;
                (self.slots * self.width < <dyn Machine>::MOST_BITS).then_some(())?;
                visits.push(Visit {
                    slot: slot as u32,
                    before: ends_left[point],
                    after: 0,
                    is_first,
                    is_needed: is_needed[point],
                });
            }
            self.stays.push(held.iter().copied());
            graph.points[*link]
                .iter()
                .for_each(|&it| ends_left[it] -= 1);
            for (visit, &point) in visits.iter_mut().zip(&points) {
                visit.after = ends_left[point];
                if visit.after == 0 {
                    held[visit.slot as usize] = 0;
                }
            }
            self.visits.push(visits);
        }
        Some(())
    }
}

#[derive(Debug)]
struct Walker<S> {
    walk: Walk,
    step: S,
}

impl<S: Step> Walker<S> {
    #[inline(always)]
    fn take_turn(&self, turn: usize, mut state: impl State, taken: Option<u32>) -> Option<u128> {
        let Walker { walk, step } = self;
        for link in walk.starts[turn] as usize..walk.starts[turn + 1] as usize {
            let option = walk.options[link];
            state = step.link(walk, link, state, option.is_none() || option == taken)?;
        }
        Some(state.into()).filter(|&state| turn + 1 < walk.steps.len() || step.accepts(walk, state))
    }
}

impl<S: Step> Machine for Walker<S> {
    fn bits(&self) -> u32 {
        self.walk.slots * self.walk.width + 1
    }

    fn steps(&self) -> &[u32] {
        &self.walk.steps
    }

    fn advance(&self, turn: usize, state: u128, taken: Option<u32>) -> Option<u128> {
        match self.bits() <= u64::BITS {
            true => self.take_turn(turn, state as u64, taken),
            false => self.take_turn(turn, state, taken),
        }
    }

    fn is_forced(&self, turn: usize) -> bool {
        let first = self.walk.starts[turn] as usize;
        let visits = &self.walk.visits[first];
        let is_last = |visit: &Visit| visit.before == 1;
        S::IS_LAST_FORCED && visits.iter().any(is_last)
    }

    fn checksum(&self) -> u64 {
        let visits = Vec::from_iter(self.walk.visits.iter());
        foldhash::quality::FixedState::default().hash_one((visits, &self.walk.options))
    }
}
