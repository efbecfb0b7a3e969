//! The options that are in every solution, and those in none.
//!
//! Two methods share the work. One compiles the solutions, which is quick where they can be
//! counted. The other looks for a solution with each option and one without it, which is quick
//! where finding is, and learns of many options from each solution.

use fixedbitset::FixedBitSet;
use quadrille_base::{Choice, Counters, Instant, Ledger, Limits, OptionId, Question, StopReason};
use quadrille_engine::{Engine, Hybrid};
use quadrille_methods::schedule::Position;
use quadrille_search::{Context, Settings};

use super::breakdown::{self, Breakdown};
use super::compile::Compilation;
use super::run::Run;
use super::{Error, Solver, Statistics};

/// Work of one turn of finding, before compiling has its own: even shares, against more turns.
const FORCED_TURN: u64 = 30_000_000;

/// What all the solutions agree on, from [`Solver::forced`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Forced {
    always: Vec<OptionId>,
    never: Vec<OptionId>,
}

impl Forced {
    /// The options that are in every solution, in increasing order.
    pub fn always(&self) -> &[OptionId] {
        &self.always
    }

    /// The options that are in no solution, in increasing order.
    pub fn never(&self) -> &[OptionId] {
        &self.never
    }

    pub(super) fn of(by_option: &Breakdown<OptionId>) -> Option<Forced> {
        let with = |wanted| {
            by_option
                .iter()
                .filter(|&(_, count)| count == wanted)
                .map(|(option, _)| option)
                .collect()
        };
        let none = quadrille_base::Count::ZERO;
        (*by_option.total() != none).then(|| Forced {
            always: with(by_option.total()),
            never: with(&none),
        })
    }
}

/// The search for solutions that differ from those seen.
struct Witnessing {
    limits: Limits,
    settings: Settings,
    /// The assumptions, and all that has been shown to follow from them.
    known: Vec<Choice>,
    /// The options that some solution has been seen to take, and to leave.
    taken: FixedBitSet,
    left: FixedBitSet,
    /// The options that propagation decides. All before `next` are settled, one way or the other.
    decided: FixedBitSet,
    next: usize,
    /// The present search, and the choice that it tries, unless it is the first.
    run: Option<(Run, Option<Choice>)>,
    searches: u64,
    counters: Counters,
    work: u64,
}

/// What a step of witnessing came to.
enum Step {
    More,
    Done(Option<Forced>),
}

impl Witnessing {
    fn new(solver: &Solver<'_>, limits: Limits, assumptions: Vec<Choice>) -> Witnessing {
        let problem = &solver.frozen.problem;
        let mut links = Hybrid::of_links(problem);
        let mut moves = Vec::new();
        links.start(
            assumptions.iter().copied(),
            &mut moves,
            &mut Vec::new(),
            &mut Ledger::default(),
        );
        moves.clear();
        links.live_options(&mut moves);
        let none = FixedBitSet::with_capacity(problem.option_count());
        let mut decided = none.clone();
        decided.insert_range(..);
        moves
            .iter()
            .for_each(|live| decided.remove(live.option() as usize));
        Witnessing {
            limits,
            settings: solver.settings,
            known: assumptions,
            taken: none.clone(),
            left: none,
            decided,
            next: 0,
            run: None,
            searches: 0,
            counters: Counters::default(),
            work: 0,
        }
    }

    /// A choice that no solution has been seen to make, and that may yet be possible.
    fn next_doubt(&mut self) -> Option<Choice> {
        let is_doubtful =
            |&option: &usize| !self.decided[option] && self.taken[option] != self.left[option];
        self.next = (self.next..self.decided.len()).find(is_doubtful)?;
        Some(if self.taken[self.next] {
            Choice::skip(self.next as u32)
        } else {
            Choice::take(self.next as u32)
        })
    }

    fn step(&mut self, solver: &mut Solver<'_>) -> Result<Step, Error> {
        let problem = &solver.frozen.clone().problem;
        if self.run.is_none() {
            let doubt = if self.searches == 0 {
                None
            } else {
                self.next_doubt()
            };
            if self.searches > 0 && doubt.is_none() {
                let ids = |set: &FixedBitSet| set.zeroes().map(OptionId::from_index).collect();
                return Ok(Step::Done(Some(Forced {
                    always: ids(&self.left),
                    never: ids(&self.taken),
                })));
            }
            // Shuffled searches give solutions that differ in many options.
            let settings = Settings {
                seed: (self.searches > 0).then_some(self.searches),
                ..self.settings
            };
            let assumptions = self.known.iter().copied().chain(doubt).collect();
            let limits = self.limits.after(self.counters.nodes);
            let run = Run::part_of_query(
                solver,
                Context::new(problem, Question::Find, settings, limits, assumptions),
                Position::start(),
            );
            self.run = Some((run, doubt));
            self.searches += 1;
            self.work += 20 * (problem.option_count() + problem.item_count()) as u64;
        }
        let (run, doubt) = self.run.as_mut().expect("a search has begun");
        let before = run.schedule.work();
        run.advance_by(solver, None, FORCED_TURN)?;
        self.work += run.schedule.work() - before;
        let is_finished = run.schedule.is_finished();
        match (run.schedule.deliver(), *doubt) {
            (Some(solution), _) => {
                let mut others = FixedBitSet::with_capacity(self.taken.len());
                others.extend(solution.iter().map(|option| option.index()));
                self.taken.union_with(&others);
                others.toggle_range(..);
                self.left.union_with(&others);
            }
            (None, _) if !is_finished => return Ok(Step::More),
            (None, None) => return Ok(Step::Done(None)),
            (None, Some(doubt)) => {
                self.known.push(doubt.opposite());
                self.next += 1;
            }
        }
        self.counters = self.counters();
        self.run = None;
        Ok(Step::More)
    }

    fn counters(&self) -> Counters {
        let mut counters = self.counters;
        self.run
            .iter()
            .for_each(|(run, _)| counters += run.schedule.counters());
        counters
    }
}

impl Solver<'_> {
    /// The options that are in every solution and those in none, or `None` if there is no solution.
    ///
    /// It does not need a count, so it also works where solutions can only be found.
    ///
    /// ```
    /// let mut builder = quadrille::Model::builder();
    /// let (day, night) = (builder.primary(), builder.primary());
    /// let busy = builder.secondary();
    /// let ada_by_night = builder.option("Ada by night", [night, busy]);
    /// let ada_by_day = builder.option("Ada by day", [day, busy]);
    /// builder.option("Ben by day", [day]);
    /// builder.option("Cy by day", [day]);
    /// let model = builder.build()?;
    ///
    /// let forced = model.solver().forced()?.expect("the shifts can be filled");
    /// assert_eq!((forced.always(), forced.never()), (&[ada_by_night][..], &[ada_by_day][..]));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`count`](Self::count).
    pub fn forced(&mut self) -> Result<Option<Forced>, Error> {
        let memory = self.settings.memory;
        self.settings.memory = memory / 2;
        let forced = self.race_to_forced();
        self.settings.memory = memory;
        forced
    }

    fn race_to_forced(&mut self) -> Result<Option<Forced>, Error> {
        let started = Instant::now();
        let mut limits = self.limits();
        limits.nodes = limits.nodes.map(|nodes| nodes / 2);
        let mut witnessing = Witnessing::new(self, limits.clone(), self.fresh_assumptions()?);
        let mut compilation = Some(Compilation::new(self, false, limits)?);
        let mut compiled = Counters::default();
        loop {
            let step = match compilation
                .as_mut()
                .filter(|compilation| compilation.work() < witnessing.work)
            {
                Some(rival) => {
                    let piece = rival.advance(self, witnessing.work - rival.work());
                    compiled = rival.statistics().counters;
                    piece.and_then(|piece| match piece {
                        Some(piece) => compilation
                            .take()
                            .map_or(Ok(Step::More), |rival| read_off(self, &rival, &piece)),
                        None => Ok(Step::More),
                    })
                }
                None => witnessing.step(self),
            };
            let mut counters = witnessing.counters();
            counters += compiled;
            self.statistics = Statistics::new(counters, started.elapsed());
            if let Step::Done(forced) = step? {
                return Ok(forced);
            }
        }
    }
}

/// The answer from the first piece, unless that or its tally does not fit in memory.
fn read_off(
    solver: &Solver<'_>,
    compilation: &Compilation,
    piece: &quadrille_sweep::diagram::Family,
) -> Result<Step, Error> {
    if !compilation.is_finished() {
        return Ok(Step::More);
    }
    match breakdown::by_option(&solver.frozen.problem, &mut |each| {
        each(piece, &mut compilation.budget(piece))
    }) {
        Err(Error::Stopped(stopped)) if stopped.reason() == StopReason::MemoryLimit => {
            Ok(Step::More)
        }
        by_option => Ok(Step::Done(Forced::of(&by_option?))),
    }
}
