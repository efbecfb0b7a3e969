//! What all the walkers of one search have in common.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use super::bound::Incumbents;
use super::key::Layout;
use super::memo::Memo;
use super::settings::{Goal, Limits, Settings};
use super::walker::Walker;
use crate::engine::{Capacity, Choice};
use crate::model::Problem;

/// The bitset engine may always have this much, since links alone takes as much on a problem of any
/// interest.
const LEAST_ENGINE_BYTES: usize = 1 << 18;

/// A walker is kept for later queries only if its problem has at most this many entries and its
/// bitsets this many bytes. Larger ones would hold much memory to save a set-up that is small
/// beside their searches.
const SPARE_ENTRIES: usize = 1 << 18;
const SPARE_BYTES: usize = 1 << 27;

#[derive(Debug)]
pub(super) struct Shared {
    pub problem: Arc<Problem>,
    pub goal: Goal,
    pub settings: Settings,
    pub limits: Limits,
    /// The choices that precede every cube.
    pub assumptions: Vec<Choice>,
    /// The nodes of all walkers, as of their last slices.
    pub nodes: AtomicU64,
    capacity: Capacity,
    memo_bytes: usize,
    memo: OnceLock<Option<(Memo, Layout)>>,
    scopes: AtomicU64,
    incumbents: Mutex<Incumbents>,
}

impl Shared {
    pub fn new(
        problem: Arc<Problem>,
        goal: Goal,
        mut settings: Settings,
        limits: Limits,
        assumptions: Vec<Choice>,
    ) -> Shared {
        let (techniques, mut incumbents) = (&mut settings.techniques, Incumbents::default());
        techniques.components &= goal == Goal::Count;
        techniques.symmetry &= goal == Goal::Count;
        techniques.restarts &= goal == Goal::Few;
        // A leaf finds its solutions in an order of its own, whatever the seed.
        techniques.leaf &= settings.seed.is_none();
        if let Goal::Cheapest(wanted) = goal {
            // A subtree that was cut off by cost has no count to remember.
            (techniques.memo, techniques.leaf, incumbents.wanted) = (false, false, wanted);
        }
        let walkers = settings.threads * if techniques.restarts { 2 } else { 1 };
        let engine_bytes = (settings.memory / 2 / walkers).max(LEAST_ENGINE_BYTES);
        let capacity = Capacity::within(&problem, settings.handoff, engine_bytes);
        Shared {
            memo_bytes: settings
                .memory
                .saturating_sub(capacity.bytes.saturating_mul(walkers)),
            problem,
            goal,
            settings,
            limits,
            assumptions,
            nodes: AtomicU64::new(0),
            capacity,
            memo: OnceLock::new(),
            scopes: AtomicU64::new(1),
            incumbents: Mutex::new(incumbents),
        }
    }

    /// The memo and its keys' layout, set up on first use, unless this search has none.
    #[inline]
    pub fn memo(&self) -> Option<&(Memo, Layout)> {
        let set_up = || {
            let layout = self
                .settings
                .techniques
                .memo
                .then(|| Layout::new(&self.problem))??;
            Some((Memo::new(self.memo_bytes), layout))
        };
        self.memo.get_or_init(set_up).as_ref()
    }

    /// A scope that no key has had.
    pub fn new_scope(&self) -> u64 {
        self.scopes.fetch_add(1, Ordering::Relaxed)
    }

    pub fn incumbents(&self) -> MutexGuard<'_, Incumbents> {
        self.incumbents
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
    }

    /// The nodes that the limit still allows, at least one.
    pub fn nodes_left(&self) -> u64 {
        self.limits.nodes.map_or(u64::MAX, |limit| {
            limit
                .saturating_sub(self.nodes.load(Ordering::Relaxed))
                .max(1)
        })
    }

    /// The nodes that a leaf may take, of the `usual` number.
    #[inline]
    pub fn leaf_nodes(&self, usual: u64) -> u64 {
        if self.settings.stress.is_some() {
            40
        } else {
            usual.min(self.nodes_left())
        }
    }

    /// A walker with nothing learned: one that an earlier query left, or else a new one.
    pub fn walker(&self) -> Box<Walker> {
        let spare = self
            .problem
            .spare
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .pop();
        match spare.and_then(|spare| spare.downcast::<Walker>().ok()) {
            Some(mut walker) if walker.made_for == (self.capacity, self.settings.cpu) => {
                walker.reset(&self.problem, &self.settings);
                walker
            }
            _ => Box::new(Walker::new(&self.problem, self.capacity, &self.settings)),
        }
    }

    /// Leaves a walker for later queries.
    pub fn retire(&self, walker: Box<Walker>) {
        if self.problem.items.len() <= SPARE_ENTRIES
            && self.capacity.bytes <= SPARE_BYTES
            && !std::thread::panicking()
        {
            self.problem
                .spare
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
                .push(walker);
        }
    }
}
