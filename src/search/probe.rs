//! Looks into a search tree without searching it all: one branch at a time, or by random probes.
//!
//! A probe is Knuth's estimator. It follows one random move from each node, and divides what it
//! finds by the chance of having come that way. Once few options are live it searches the whole
//! subtree with every speed-up, which both lowers the variance and measures the work that a real
//! count does there. How few is adapted from probe to probe.

use std::sync::Arc;

use quadrille_base::{
    Choice, Count, Counters, Cubes, Instant, Ledger, Limits, Portion, Problem, Question, StopReason,
};
use quadrille_engine::Hybrid;

use super::goal::Counting;
use super::{Context, Searcher, Settings, Slice, Tuning};

/// The work of the subtree that ends a probe: each probe's variance, against their number.
const SUBTREE_WORK: u64 = 200_000;
/// A probe starts again if that subtree takes this much: no bias, against a probe that is a whole
/// count.
const LONGEST_PROBE_WORK: u64 = 75 * SUBTREE_WORK;

/// The natural logarithms of one probe's unbiased estimates, which may be far too large for a
/// float.
#[derive(Clone, Copy, Debug)]
pub struct Probe {
    pub ln_solutions: f64,
    pub ln_work: f64,
}

#[derive(Debug)]
pub struct Prober {
    context: Context,
    searcher: Box<Searcher<Hybrid>>,
    random: fastrand::Rng,
    /// Subtrees with at most this many live options are searched in full.
    threshold: f64,
    /// The searcher's ledger when the limits were last charged.
    charged: Ledger,
}

/// `ln(exp(a) + exp(b))`.
pub fn ln_sum(a: f64, b: f64) -> f64 {
    let small = a.min(b);
    let large = a.max(b);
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
        let settings = Settings {
            seed: None,
            ..settings
        };
        let context = Context::new(problem, Question::Count, settings, limits, assumptions);
        Prober {
            searcher: Box::new(Searcher::new(context.new_engine(), &context)),
            context,
            random: fastrand::Rng::with_seed(seed),
            threshold: 32.0,
            charged: Ledger::default(),
        }
    }

    pub fn counters(&self) -> Counters {
        self.searcher.ledger.report()
    }

    /// The work of everything so far.
    pub fn work(&self) -> u64 {
        self.searcher.ledger.work
    }

    pub fn ledger(&self) -> Ledger {
        self.searcher.ledger
    }

    pub fn tuning(&self) -> Tuning {
        self.searcher.tuning()
    }

    pub fn adopt(&mut self, tuning: &Tuning) {
        self.searcher.adopt(&self.context, tuning);
    }

    /// The cubes that the first branch under `cube` divides it into, or its count if it needs none.
    pub fn branch(&mut self, cube: &[Choice]) -> Result<Cubes, Count> {
        self.start(cube, 0);
        let mut cubes = Cubes::default();
        self.searcher.path.remaining(&mut cubes);
        if cubes.is_empty() {
            Err(self.searcher.path.found())
        } else {
            Ok(cubes)
        }
    }

    /// One probe under `cube`. Gives nothing if its final subtree takes far more than it should,
    /// or if `give_up` passes first.
    pub fn probe(
        &mut self,
        cube: &[Choice],
        give_up: Option<Instant>,
    ) -> Result<Option<Probe>, StopReason> {
        let threshold = self.threshold as usize;
        let slice = Slice {
            work: self.context.settings.pace.slice,
            nodes: u64::MAX,
            outbox: usize::MAX,
        };
        let mut ln_scale = 0.0;
        let mut ln_work = f64::NEG_INFINITY;
        let mut work_before = self.work();
        self.start(cube, threshold);
        // The frames pushed so far all have one move, so they are gone together once a child is
        // decided.
        while self
            .searcher
            .path
            .top()
            .is_some_and(|frame| frame.visit.live_count > threshold)
        {
            ln_work = ln_sum(
                ln_work,
                ln_scale + ((self.work() - work_before) as f64).ln(),
            );
            ln_scale -= self.searcher.path.keep_random_move(&mut self.random).ln();
            work_before = self.work();
            self.searcher.step(&mut Counting, &self.context);
            if self.work() - self.charged.work >= slice.work && self.must_give_up(give_up)? {
                return Ok(None);
            }
        }
        let live_count = self
            .searcher
            .path
            .top()
            .map_or(0, |frame| frame.visit.live_count);
        while self.searcher.path.is_busy() {
            self.searcher.run(&mut Counting, &self.context, slice);
            let is_long = self.work() - work_before > LONGEST_PROBE_WORK;
            if self.searcher.path.is_busy() && (self.must_give_up(give_up)? || is_long) {
                self.threshold = self.threshold.min(live_count as f64) * 0.8;
                return Ok(None);
            }
        }
        let work = self.work() - work_before;
        let effort = self.context.settings.pace.wait(SUBTREE_WORK);
        self.threshold *= if work > effort { 0.8 } else { 1.03 };
        self.threshold = self
            .threshold
            .clamp(8.0, self.context.problem.option_count() as f64 + 8.0);
        Ok(Some(Probe {
            ln_solutions: ln_scale + self.searcher.path.found().ln(),
            ln_work: ln_sum(ln_work, ln_scale + (work as f64).ln()),
        }))
    }

    /// Fails if a limit has been reached.
    pub fn check_limits(&mut self) -> Result<(), StopReason> {
        let now = self.searcher.ledger;
        self.context
            .charge(now.work - self.charged.work, now.nodes - self.charged.nodes);
        self.charged = now;
        self.context.check_limits()
    }

    fn must_give_up(&mut self, give_up: Option<Instant>) -> Result<bool, StopReason> {
        self.check_limits()?;
        Ok(give_up.is_some_and(|time| Instant::now() >= time))
    }

    fn start(&mut self, cube: &[Choice], branch_above: usize) {
        self.searcher.tuner.branch_above = branch_above;
        self.searcher.path.abandon();
        self.searcher.path.set_cube(cube, Portion::default());
        self.searcher.start(&mut Counting, &self.context);
    }
}
