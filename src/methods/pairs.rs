//! Pruning the pairs of options that are in no solution together, for the depth-first searches.
//!
//! A pass tries the options in random order, so the first few tell what all will cost and gain.

use std::sync::Arc;

use quadrille_base::Verdict;
use quadrille_engine::{Pruner, Status};
use quadrille_search::Context;

use crate::schedule::{Entry, Method, Standing, Threads, Turn, Wait};

/// The most options. Pruned rows must be packed from the first ones and cannot be composed, which is
/// slow once those outgrow the caches.
const MOST_OPTIONS: usize = 4096;
/// Work on the cubes before it begins, and more for each entry: short searches' time, against long ones'.
const WAIT: Wait = (8_000_000, 300);
/// The reach of the first pass, which finds most of the pairs for a tenth of the work.
const FIRST_REACH: u16 = 10;
/// The options that stand for a pass: sure figures, against work in vain.
const SAMPLE: usize = 32;
/// The least part of the pairs that a pass must prune: fewer nodes, against slower rows.
const LEAST_GAIN: f64 = 0.015;
/// A pass is taken to save this many times that part of the search, and at most the second part.
const SAVING: (f64, f64) = (4.0, 0.2);

pub(super) const ENTRY: Entry = Entry {
    threads: Threads::One,
    heeds_constraints: true,
    start: |context, _, _| {
        let is_suited = context.problem.option_count()
            <= context.capacity.options.min(MOST_OPTIONS)
            && context.settings.techniques.look_ahead.is_on();
        is_suited.then(|| Box::new(Pruning::default()) as _)
    },
};

#[derive(Debug, Default)]
struct Pruning {
    /// Made in the first slice, and dropped after the last pass.
    pruner: Option<Box<Pruner>>,
    passes: u64,
    pass: Pass,
}

#[derive(Debug, Default)]
struct Pass {
    untried: Vec<u32>,
    tried: usize,
    work: u64,
    /// The pairs of the options tried, and those of them that were pruned.
    pairs: u64,
    pruned: u64,
}

impl Pass {
    fn gain(&self) -> f64 {
        self.pruned as f64 / self.pairs.max(1) as f64
    }

    fn is_over(&self) -> bool {
        self.untried.is_empty() || self.tried >= SAMPLE && self.gain() < LEAST_GAIN
    }

    /// Whether it should be hurried. The search's forecast can be far too high, and is only put right by
    /// searching, so that has at least half of the work.
    fn pays(&self, standing: Standing) -> bool {
        let search = standing.rival;
        let work_left = self.work as f64 * self.untried.len() as f64 / self.tried as f64;
        let saving = search * (SAVING.0 * self.gain()).min(SAVING.1);
        let is_due = standing.own <= standing.on_cubes;
        self.tried < SAMPLE || is_due && search.is_finite() && work_left <= saving
    }
}

impl Method for Pruning {
    fn forecast(&self, context: &Context, standing: Standing) -> Option<f64> {
        let on_cubes = Standing {
            all: standing.on_cubes,
            ..standing
        };
        // After the last pass it only holds the memory of the rows.
        let is_over = self.passes > 0 && self.pruner.is_none();
        let forecast = if self.pass.pays(standing) {
            -1.0
        } else {
            f64::INFINITY
        };
        (on_cubes.has_waited(context, WAIT) && !is_over).then_some(forecast)
    }

    fn advance(&mut self, turn: &mut Turn) -> Verdict {
        let context = turn.context;
        if !turn.reserve(context.capacity.bytes) {
            return Verdict::OutOfMemory;
        }
        if self.pruner.is_none() {
            let (problem, cpu) = (&context.problem, context.settings.cpu);
            let pruner = Pruner::new(problem, cpu, &context.assumptions, &mut turn.ledger);
            self.pruner = pruner.map(Box::new);
        }
        let Some(pruner) = &mut self.pruner else {
            return Verdict::GaveUp;
        };
        let pass = &mut self.pass;
        if pass.tried == 0 {
            pass.untried = pruner.live_options();
            fastrand::Rng::with_seed(self.passes).shuffle(&mut pass.untried);
        }
        let reach = if self.passes == 0 {
            FIRST_REACH
        } else {
            u16::MAX
        };
        let before = turn.ledger.work;
        while pruner.status == Status::Open
            && !pass.is_over()
            && turn.ledger.work - before < context.settings.pace.slice
            && let Some(option) = pass.untried.pop()
        {
            let (pairs, pruned) = pruner.try_option(option, reach, &mut turn.ledger);
            pass.tried += 1;
            pass.pairs += pairs;
            pass.pruned += pruned;
        }
        pass.work += turn.ledger.work - before;
        match pruner.status {
            Status::Dead => return Verdict::Exhausted,
            Status::Open if !pass.is_over() => return Verdict::Undecided,
            _ => {}
        }
        let has_gained = std::mem::take(pass).gain() >= LEAST_GAIN;
        if has_gained {
            turn.ledger.counters.pair_passes += 1;
            *context.pairs() = Some(Arc::new(pruner.pairs(&mut turn.ledger)));
        }
        self.passes += 1;
        if pruner.status != Status::Open || self.passes > 1 && !has_gained {
            self.pruner = None;
        }
        Verdict::Undecided
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use quadrille_base::{Question, Verdict};
    use quadrille_search::Policy;
    use quadrille_testing::{Instance, check, settings, tight, tiny};

    use crate::schedule::testing::alone;

    #[test]
    fn alone_it_keeps_every_pair_of_a_solution() {
        let cases = (prop_oneof![tiny(), tight()], settings());
        let reached = check(1500, cases, |(case, mut settings)| {
            settings.techniques.look_ahead = Policy::Tuned;
            let instance = Instance::new(&case);
            let all = instance.solutions();
            let run = alone(&super::ENTRY, &instance, Question::Count, settings, 1000);
            assert!(run.verdict != Verdict::Exhausted || all.is_empty());
            if let Some(pairs) = &run.pairs {
                for solution in &all {
                    for one in solution.iter() {
                        for other in solution.iter() {
                            assert_eq!(pairs.allows(one.0, other.0), one != other);
                        }
                    }
                }
            }
            run.counters
        });
        assert!(reached.pair_passes > 100, "{reached:?}");
    }
}
