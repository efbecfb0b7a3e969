//! Looks into a search tree without searching it all: one branch at a time, or by random probes.
//!
//! A probe is Knuth's estimator. It follows one random move from each node, and divides what it
//! finds by the chance of having come that way. Once few options are live it searches the whole
//! subtree with every speed-up, which both lowers the variance and measures the work that a real
//! count does there. How few is adapted from probe to probe.

use std::sync::Arc;
use std::time::Instant;

use super::agenda::{Agenda, Weight};
use super::settings::{Goal, Limits, Settings, StopReason};
use super::shared::Shared;
use super::walker::Walker;
use super::worker::SLICE;
use crate::Count;
use crate::engine::{Choice, Counters};
use crate::model::Problem;

/// The natural logarithms of one probe's unbiased estimates, which may be far too large for a
/// float.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Probe {
    pub ln_solutions: f64,
    pub ln_work: f64,
}

#[derive(Debug)]
pub(crate) struct Prober {
    shared: Shared,
    walker: Box<Walker>,
    random: fastrand::Rng,
    /// Subtrees with at most this many live options are searched in full.
    threshold: f64,
}

/// `ln(exp(a) + exp(b))`.
fn ln_sum(a: f64, b: f64) -> f64 {
    let (small, large) = (a.min(b), a.max(b));
    if small == f64::NEG_INFINITY {
        large
    } else {
        large + (small - large).exp().ln_1p()
    }
}

impl Prober {
    pub fn new(
        problem: &Arc<Problem>,
        settings: Settings,
        limits: Limits,
        assumptions: Vec<Choice>,
        seed: u64,
    ) -> Prober {
        let shared = Shared::new(
            Arc::clone(problem),
            Goal::Count,
            Settings {
                seed: None,
                ..settings
            },
            limits,
            assumptions,
        );
        Prober {
            walker: shared.walker(),
            shared,
            random: fastrand::Rng::with_seed(seed),
            threshold: 32.0,
        }
    }

    pub fn counters(&self) -> Counters {
        self.walker.ledger.counters
    }

    /// The work of everything so far.
    pub fn work(&self) -> u64 {
        self.walker.ledger.work
    }

    /// The cubes that the first branch under `cube` divides it into, or its count if it needs no
    /// branch.
    pub fn branch(&mut self, cube: &[Choice]) -> Result<Agenda, Count> {
        self.start(cube, 0);
        let mut agenda = Agenda::default();
        self.walker.stack.remaining(&mut agenda);
        if agenda.is_empty() {
            Err(self.walker.finished.clone())
        } else {
            Ok(agenda)
        }
    }

    /// The options taken at the end of the last `branch`, which are its solution if its count was
    /// one.
    pub fn taken(&self) -> &[u32] {
        &self.walker.ledger.taken
    }

    /// One probe under `cube`, whose final subtree should take about `effort` in work. Gives
    /// nothing if `give_up` passes first.
    pub fn probe(
        &mut self,
        cube: &[Choice],
        effort: u64,
        give_up: Option<Instant>,
    ) -> Result<Option<Probe>, StopReason> {
        let threshold = self.threshold as usize;
        let (mut ln_scale, mut ln_work, mut work_before) = (0.0, f64::NEG_INFINITY, self.work());
        self.start(cube, threshold);
        let mut next_check = self.work() + SLICE;
        let mut depth = 0;
        // The levels pushed so far all have one move, so they are gone together as soon as a child
        // is decided.
        while self.walker.stack.levels.len() > depth && self.walker.last_size > threshold {
            ln_work = ln_sum(
                ln_work,
                ln_scale + ((self.work() - work_before) as f64).ln(),
            );
            ln_scale -= self.walker.stack.keep_random_move(&mut self.random).ln();
            (depth, work_before) = (depth + 1, self.work());
            self.walker.step(&self.shared);
            if self.work() >= next_check && self.must_give_up(give_up, &mut next_check)? {
                return Ok(None);
            }
        }
        while self.walker.is_busy() {
            self.walker.run(&self.shared, SLICE, u64::MAX, usize::MAX);
            if self.walker.is_busy() && self.must_give_up(give_up, &mut next_check)? {
                self.threshold *= 0.5;
                return Ok(None);
            }
        }
        let work = self.work() - work_before;
        self.threshold = (self.threshold * if work > effort { 0.8 } else { 1.03 })
            .clamp(8.0, self.shared.problem.option_count() as f64 + 8.0);
        let ln_work = ln_sum(ln_work, ln_scale + (work as f64).ln());
        Ok(Some(Probe {
            ln_solutions: ln_scale + self.walker.finished.ln(),
            ln_work,
        }))
    }

    pub fn limit_reached(&self) -> Option<StopReason> {
        self.shared.limits.reached(self.counters().nodes)
    }

    fn must_give_up(
        &self,
        give_up: Option<Instant>,
        next_check: &mut u64,
    ) -> Result<bool, StopReason> {
        *next_check = self.work() + SLICE;
        self.limit_reached()
            .map_or(Ok(give_up.is_some_and(|time| Instant::now() >= time)), Err)
    }

    fn start(&mut self, cube: &[Choice], branch_above: usize) {
        self.walker.abandon();
        self.walker.branch_above = branch_above;
        cube.clone_into(&mut self.walker.stack.cube);
        self.walker.stack.weight = Weight::default();
        self.walker.start(&self.shared);
    }
}
