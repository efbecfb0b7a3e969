//! Solutions that count as one if they agree on some chosen options.
//!
//! The chosen options that a solution takes are its *projection*. Solutions are listed, and those
//! whose projection has been seen are dropped. If most are, or too many have been seen, the part
//! that is being listed is split on chosen options. So the time goes with the number of projections,
//! however many solutions each has.

use std::borrow::Borrow;

use fixedbitset::FixedBitSet;
use foldhash::{HashMap, HashSet};
use quadrille_base::{
    Choice, Count, Instant, Limits, OptionId, Problem, Question, Solution, Sort, StopReason,
    UNCOLORED,
};
use quadrille_methods::schedule::Position;

use super::run::Run;
use super::{Error, Solver, Statistics};

/// Repeats that are listed for each projection before a split: listing them, against new searches.
const REPEATS: usize = 64;
/// The bytes of the projections of one part, as a share of the memory limit and at the least.
const SEEN_BYTES: (usize, usize) = (32, 1 << 16);

impl Solver<'_> {
    /// Takes solutions that agree on these options for one and the same, in place of any that
    /// the [model has chosen](crate::ModelBuilder::choose).
    ///
    /// [`count`](Self::count), [`unique`](Self::unique), [`samples`](Self::samples) and listing
    /// then go by these options, and give one whole solution for each way to take them. They take
    /// time for each such way. The queries that have no such form give [`Error::NotOverChosen`].
    ///
    /// ```
    /// let mut builder = quadrille::Model::builder().keyed();
    /// let dishes = ["fish", "beef"].map(|dish| builder.option(dish).primary("dish").id());
    /// for wine in ["red", "white", "none"] {
    ///     builder.option(wine).primary("wine");
    /// }
    /// let model = builder.build()?;
    ///
    /// assert_eq!(model.count(), 6);
    /// assert_eq!(model.solver().over(dishes).count()?, 2);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn over(mut self, options: impl IntoIterator<Item = impl Borrow<OptionId>>) -> Self {
        self.chosen = Some(options.into_iter().map(|it| *it.borrow()).collect());
        self
    }

    /// Refuses a query that cannot go by chosen options.
    pub(super) fn refuse_chosen(&self, query: &'static str) -> Result<(), Error> {
        match self.chosen {
            Some(_) => Err(Error::NotOverChosen(query)),
            None => Ok(()),
        }
    }
}

/// The solutions with some choices, and their projections that have been given.
#[derive(Debug, Default)]
struct Part {
    choices: Vec<Choice>,
    seen: HashSet<Box<[u32]>>,
}

/// Gives one solution for each projection.
#[derive(Debug)]
pub(super) struct Projections {
    is_chosen: FixedBitSet,
    pending: Vec<Part>,
    limits: Limits,
    started: Instant,
    found: u64,
    /// Of the runs that have ended.
    spent: Statistics,
    part: Part,
    /// Finding comes first, since it is far better at a part that has no solution or only one.
    run: Option<Run>,
    first: Option<Solution>,
    repeats: usize,
}

impl Projections {
    /// There are none unless options are chosen.
    pub fn new(solver: &mut Solver<'_>) -> Result<Option<Projections>, Error> {
        let Some(chosen) = &solver.chosen else {
            return Ok(None);
        };
        let mut is_chosen = FixedBitSet::with_capacity(solver.frozen.problem.option_count());
        for &option in chosen.iter() {
            if option.index() >= is_chosen.len() {
                return Err(Error::UnknownOption(option));
            }
            is_chosen.insert(option.index());
        }
        if solver.resume.is_some() || solver.on_checkpoint.is_some() {
            solver.refuse_chosen("a checkpoint")?;
        }
        solver.wind_up_progress();
        Ok(Some(Projections {
            is_chosen,
            pending: vec![Part {
                choices: solver.assumptions()?,
                ..Part::default()
            }],
            limits: solver.limits(),
            started: Instant::now(),
            found: 0,
            spent: Statistics::default(),
            part: Part::default(),
            run: None,
            first: None,
            repeats: 0,
        }))
    }

    pub fn count(mut self, solver: &mut Solver<'_>) -> Result<Count, Error> {
        while self.next(solver)?.is_some() {}
        Ok(self.found.into())
    }

    /// All of them, if they fit in half the memory.
    pub fn collect(mut self, solver: &mut Solver<'_>) -> Result<Vec<Solution>, Error> {
        let (mut all, mut bytes) = (Vec::new(), 0);
        while let Some(solution) = self.next(solver)? {
            bytes += size_of_val(&*solution) + 48;
            if bytes > SEEN_BYTES.1.max(solver.settings.memory / 2) {
                return Err(StopReason::MemoryLimit.into());
            }
            all.push(solution);
        }
        Ok(all)
    }

    pub fn next(&mut self, solver: &mut Solver<'_>) -> Result<Option<Solution>, Error> {
        let mut next = self.search(solver);
        if let Err(Error::Stopped(stopped)) = &mut next {
            stopped.found = self.found.into();
        }
        solver.statistics = self.statistics();
        next
    }

    pub fn statistics(&self) -> Statistics {
        let mut statistics = self.spent;
        self.run
            .iter()
            .for_each(|run| statistics += run.statistics());
        Statistics::new(statistics.counters, self.started.elapsed())
    }

    fn search(&mut self, solver: &mut Solver<'_>) -> Result<Option<Solution>, Error> {
        loop {
            let Some(run) = &mut self.run else {
                let Some(part) = self.pending.pop() else {
                    return Ok(None);
                };
                (self.part, self.first, self.repeats) = (part, None, 0);
                self.start(solver, Question::Find);
                continue;
            };
            run.known = Some(self.found);
            let is_finding = run.schedule.context.question == Question::Find;
            let Some(solution) = run.next_solution(solver)?.map(Solution::from) else {
                self.end_run();
                continue;
            };
            let options = solution.iter().map(|option| option.0);
            let projection = options.filter(|&option| self.is_chosen[option as usize]);
            let projection = Box::from_iter(projection);
            let bytes = (size_of_val(&*projection) + 48) * self.part.seen.len();
            let is_new = self.part.seen.insert(projection);
            self.repeats += usize::from(!is_new);
            let is_full = bytes > SEEN_BYTES.1.max(solver.settings.memory / SEEN_BYTES.0);
            if is_finding {
                if *self.first.get_or_insert_with(|| solution.clone()) != solution {
                    match self.part.seen.len() {
                        1 => self.split(&solver.frozen.problem),
                        _ => self.start(solver, Question::Visit),
                    }
                }
            } else if is_full || self.repeats > REPEATS * self.part.seen.len() {
                self.split(&solver.frozen.problem);
            }
            if is_new {
                self.found += 1;
                return Ok(Some(solution));
            }
        }
    }

    fn start(&mut self, solver: &Solver<'_>, question: Question) {
        self.end_run();
        self.part.choices.arrange();
        self.part.choices.dedup();
        let mut context = solver.context(question, self.part.choices.clone());
        context.limits = self.limits.after(self.spent.nodes());
        self.run = Some(Run::new(solver, context, Position::start()));
    }

    fn end_run(&mut self) {
        self.spent = self.statistics();
        self.run = None;
    }

    /// Divides the part on the option that best divides what has been seen.
    fn split(&mut self, problem: &Problem) {
        self.end_run();
        let Part { choices, seen } = std::mem::take(&mut self.part);
        let mut tallies = HashMap::<u32, usize>::default();
        for &option in seen.iter().flatten() {
            *tallies.entry(option).or_default() += 1;
        }
        let dividing = tallies.into_iter().filter(|tally| tally.1 < seen.len());
        let best = dividing.map(|(option, tally)| ((2 * tally).abs_diff(seen.len()), option));
        let Some((_, option)) = best.min() else {
            let only = seen.into_iter().next().unwrap_or_default();
            return self.leave_out(problem, choices, &only);
        };
        let (with, without) = seen.into_iter().partition(|it| it.contains(&option));
        for (choice, seen) in [
            (Choice::skip(option), without),
            (Choice::take(option), with),
        ] {
            let choices = [&choices[..], &[choice]].concat();
            self.pending.push(Part { choices, seen });
        }
    }

    /// Makes a part of the solutions that first differ from a projection at each chosen option.
    fn leave_out(&mut self, problem: &Problem, mut choices: Vec<Choice>, projection: &[u32]) {
        let exclusive_items = |option: u32| {
            let is_exclusive = |&entry: &usize| {
                let bounds = problem.bounds.get(problem.items[entry] as usize);
                bounds.map_or(problem.colors[entry] == UNCOLORED, |it| it.upper == 1)
            };
            let entries = problem.span(option).filter(is_exclusive);
            entries.map(|entry| problem.items[entry] as usize)
        };
        let used = FixedBitSet::from_iter(projection.iter().flat_map(|&it| exclusive_items(it)));
        let others = self.is_chosen.ones().map(|it| it as u32).filter(|option| {
            projection.binary_search(option).is_err()
                && !exclusive_items(*option).any(|item| used.contains(item))
        });
        let assumed = HashSet::from_iter(choices.iter().map(|choice| choice.option()));
        let taken = projection.iter().map(|&option| Choice::take(option));
        for choice in taken.chain(others.map(Choice::skip)) {
            if !assumed.contains(&choice.option()) {
                self.pending.push(Part {
                    choices: [&choices[..], &[choice.opposite()]].concat(),
                    ..Part::default()
                });
                choices.push(choice);
            }
        }
    }
}
