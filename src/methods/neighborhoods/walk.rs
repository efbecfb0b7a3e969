//! From one solution to the next, by one neighborhood at a time.

use std::sync::Arc;

use fastrand::Rng;
use quadrille_base::{Limits, OptionId, Problem, Question, Sort, Verdict};
use quadrille_search::{Context, Settings};

use super::arms::Arms;
use super::choice::Choice;
use super::layout::Layout;
use super::part::{Loads, Part};
use crate::learning;
use crate::schedule::{Solo, Turn};

/// The least work of a search, and its part of the work so far and of that since the last gain:
/// large neighborhoods, against many.
const LEAST_BUDGET: u64 = 4_000_000;
const BUDGET_PARTS: (u64, u64) = (200, 40);
/// Searches in vain after which every other one looks for a different solution of the same cost.
const LEVEL_AFTER: u64 = 10;
/// The options that the first repair releases beyond those of broken items. Each further one releases
/// half as many again, and after so many it takes another method's solution, if there is one.
const FIRST_REPAIR: u64 = 8;
const MOST_REPAIRS: u64 = 16;

/// The bytes that it needs beside those of a search.
pub(super) fn own_bytes(problem: &Problem) -> usize {
    8 * problem.size() + 80 * problem.item_count() + 60 * problem.option_count()
}

/// A neighborhood that is being searched.
#[derive(Debug)]
struct Trial {
    /// There is none for a repair.
    arm: Option<usize>,
    part: Part,
    solo: Solo,
    /// The work of making it, and the most for its search.
    set_up: u64,
    budget: u64,
}

#[derive(Debug)]
pub(super) struct Walk {
    layout: Layout,
    random: Rng,
    arms: Arms,
    /// Where it stands, and what that costs if it is a solution.
    options: Vec<u32>,
    cost: Option<i128>,
    /// Those that its last move brought in.
    recent: Vec<u32>,
    trial: Option<Trial>,
    /// The searches since its cost last fell, and its work when it last beat the best solution.
    failures: u64,
    pub last_gain: u64,
}

impl Walk {
    pub fn new(turn: &Turn, layout: Layout, thread: usize) -> Walk {
        let context = turn.context;
        let start = context.start.iter().flatten();
        Walk {
            arms: Arms::new(context, &layout),
            layout,
            random: Rng::with_seed(context.seed_for(thread)).fork(),
            options: start.map(|option| option.0).collect(),
            cost: None,
            recent: Vec::new(),
            trial: None,
            failures: 0,
            last_gain: turn.standing.own,
        }
    }

    pub fn advance(&mut self, turn: &mut Turn) -> Verdict {
        let Some(trial) = &mut self.trial else {
            return self.begin(turn);
        };
        let before = *trial.solo.ledger();
        let verdict = trial.solo.advance();
        let ledger = trial.solo.ledger();
        turn.ledger.work += ledger.work - before.work;
        turn.ledger.nodes += ledger.nodes - before.nodes;
        let is_finished =
            verdict == Verdict::Exhausted || trial.solo.context.incumbents().is_proven();
        if !is_finished && verdict == Verdict::Undecided && ledger.work < trial.budget {
            return Verdict::Undecided;
        }
        let trial = self.trial.take().expect("there was one");
        self.conclude(&trial, is_finished, turn);
        match turn.context.question {
            Question::Find if self.cost.is_some() => Verdict::GaveUp,
            _ if is_finished && trial.part.is_whole => Verdict::Exhausted,
            _ => Verdict::Undecided,
        }
    }

    fn move_to(&mut self, mut options: Vec<u32>) {
        options.arrange();
        let is_new = |option: &&u32| self.options.binary_search(option).is_err();
        self.recent = options.iter().filter(is_new).copied().collect();
        self.options = options;
    }

    /// Moves to the best solution if that is cheaper, unless a start is still to be repaired.
    fn catch_up(&mut self, context: &Context) {
        let incumbents = context.incumbents();
        let Some((cost, best)) = incumbents.best() else {
            return;
        };
        let is_better = match self.cost {
            Some(own) => *cost < own,
            None => self.failures >= MOST_REPAIRS || context.start.iter().all(|it| it == best),
        };
        if is_better {
            self.move_to(best.iter().map(|option| option.0).collect());
            self.cost = Some(*cost);
            self.failures = 0;
        }
    }

    /// The part that an arm leaves open, and the work of choosing it. It has every broken item.
    fn choose(
        &mut self,
        context: &Context,
        mut settled: Vec<Option<bool>>,
        arm: Option<usize>,
        is_level: bool,
    ) -> (Part, u64) {
        let problem = &*context.problem;
        let mut broken = Vec::new();
        if self.cost.is_none() {
            let mut states = settled.clone();
            for &option in &self.options {
                states[option as usize].get_or_insert(true);
            }
            let taken = (0..).zip(states).filter(|it| it.1 == Some(true));
            self.options = taken.map(|it| it.0).collect();
            broken = Loads::of(problem, &mut self.options.iter().copied()).broken(problem);
        }
        let mut choice = Choice::new(problem, &self.layout, &self.options, self.random.fork());
        self.random.shuffle(&mut self.recent);
        choice.recent.clone_from(&self.recent);
        for item in broken {
            choice.release_broken(item);
        }
        let first = context.settings.pace.wait(FIRST_REPAIR).max(1) as f64;
        let arm = arm.map(|arm| &self.arms.0[arm]);
        let size = arm.map_or(first * 1.5f64.powi(self.failures.min(99) as i32), |it| {
            it.size
        });
        let size = choice.released.len().saturating_add(size as usize);
        if size >= choice.leaders.len() {
            return (Part::whole(&settled), 0);
        }
        match arm {
            Some(arm) => choice.grow(arm.kind, size),
            None => choice.spread(size),
        }
        if let Some(&option) = self.random.choice(&choice.released).filter(|_| is_level) {
            settled[option as usize].get_or_insert(false);
        }
        let work = choice.work as u64;
        (Part::new(problem, &self.layout, choice, &settled), work)
    }

    fn begin(&mut self, turn: &mut Turn) -> Verdict {
        let context = turn.context;
        let problem = &context.problem;
        let mut settled = vec![None; problem.option_count()];
        for choice in context.assumptions.iter().chain(&*context.fixed()) {
            if settled[choice.option() as usize].replace(!choice.is_skip())
                == Some(choice.is_skip())
            {
                return Verdict::Exhausted;
            }
        }
        self.catch_up(context);
        turn.ledger.counters.neighborhoods += 1;
        let arm = self.cost.map(|_| self.arms.next());
        let is_level = self.failures >= LEVEL_AFTER && self.cost.is_some() && self.random.bool();
        let (mut part, choosing) = self.choose(context, settled, arm, is_level);

        let in_start = |option| {
            context
                .start
                .iter()
                .any(|it| it.binary_search(&OptionId(option)).is_ok())
        };
        let cost = |option: u32| match context.question {
            Question::Find => 1 - 2 * i64::from(in_start(option)),
            _ => problem.costs[option as usize],
        };
        // Rules and integers know the options by their numbers in the whole.
        let (own, assumptions) = match context.has_constraints() || problem.integers.is_some() {
            true => (Some(Arc::clone(problem)), part.take_assumptions(problem)),
            false => (part.problem(problem, &cost), Vec::new()),
        };
        let size = own.as_ref().map_or(0, |own| own.size());
        let set_up = choosing + (20 * problem.size() + 100 * size) as u64 + 10_000;
        turn.ledger.work += set_up;
        let Some(own) = own else {
            self.failures += 1;
            arm.inspect(|&arm| self.arms.learn(arm, set_up, 0.0, 1.2));
            return if part.is_whole {
                Verdict::Exhausted
            } else {
                Verdict::Undecided
            };
        };

        turn.reserve(own_bytes(problem));
        let memory = (2000 * size + (1 << 24))
            .min(context.free_memory() / 2)
            .max(200 * size);
        if !turn.reserve(own_bytes(problem) + memory) {
            return Verdict::OutOfMemory;
        }
        let settings = Settings {
            threads: 1,
            memory,
            seed: Some(self.random.u64(..)),
            handoff: 0,
            ..context.settings
        };
        let (count, cap) = match (context.question, self.cost) {
            (Question::Minimize(count), _) if part.is_whole => {
                (count, context.incumbents().cutoff())
            }
            (_, Some(cost)) => (1, Some(cost + i128::from(is_level))),
            _ => (1, None),
        };
        let question = Question::Minimize(count);
        let mut inner = Context::new(&own, question, settings, Limits::default(), assumptions);
        let places = self
            .options
            .iter()
            .filter_map(|it| part.free.binary_search(it).ok());
        inner.start = Some(Vec::from_iter(places.map(OptionId::from_index)).into());
        let kept_cost = problem.total_cost(part.kept.iter().copied());
        inner.incumbents().cap = cap.map(|cap| cap - kept_cost);
        let spent = turn.standing.own;
        let grown = spent / BUDGET_PARTS.0 + (spent - self.last_gain) / BUDGET_PARTS.1;
        let method = arm.map_or(&learning::ENTRY, |arm| self.arms.0[arm].method);
        self.trial = Some(Trial {
            solo: Solo::new(method, inner),
            arm,
            part,
            set_up,
            budget: LEAST_BUDGET + grown + 3 * set_up,
        });
        Verdict::Undecided
    }

    fn conclude(&mut self, trial: &Trial, is_finished: bool, turn: &mut Turn) {
        let context = turn.context;
        let cutoff = context.incumbents().cutoff();
        let mut gain = 0.0;
        self.failures += 1;
        for (_, found) in trial.solo.context.incumbents().sorted().iter().rev() {
            let found = found.iter().map(|option| trial.part.free[option.index()]);
            self.move_to(found.chain(trial.part.kept.iter().copied()).collect());
            turn.report(self.options.iter().copied());
            let cost = context.problem.total_cost(self.options.iter().copied());
            gain = 0.1;
            if self.cost.replace(cost).is_none_or(|before| cost < before) {
                gain = 1.0;
                self.failures = 0;
            }
            if cutoff.is_none_or(|cutoff| cost < cutoff) {
                self.last_gain = turn.standing.own;
            }
        }
        let work = trial.solo.ledger().work;
        let growth = match is_finished {
            true if work < trial.budget / 8 => 1.3,
            true => 1.07,
            false => 0.85,
        };
        if let Some(arm) = trial.arm {
            self.arms.learn(arm, trial.set_up + work, gain, growth);
        }
    }
}
