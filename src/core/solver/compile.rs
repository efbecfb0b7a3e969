//! Compiling the solutions into diagrams: in one piece, or in several that each fit in memory.

use quadrille_base::{Budget, Choice, Counters, Cubes, Instant, Limits, Question, StopReason};
use quadrille_methods::schedule::Position;
use quadrille_search::Context;
use quadrille_search::symmetry::Reduction;
use quadrille_sweep::diagram::Family;

use super::run::Run;
use super::{Error, Solver, Statistics, Stopped};

/// The most pieces that compiling may expect to need: an answer some day, against an error now.
const MOST_PIECES: f64 = 1e9;

/// One pass through the solutions, a piece at a time.
#[derive(Debug)]
pub(super) struct Compilation {
    question: Question,
    assumptions: Vec<Choice>,
    pub limits: Limits,
    memory: usize,
    started: Instant,
    /// Those of the finished pieces.
    counters: Counters,
    pieces: usize,
    /// The work before which a piece does not end. It grows until a piece gets something done.
    least_work: u64,
    run: Option<Run>,
    /// The work that no piece has finished, and the symmetries that its cubes stand for.
    cubes: Cubes,
    reduction: Option<Reduction>,
}

impl Compilation {
    /// `keeps_costs` is whether the solutions' costs will be asked about.
    pub fn new(
        solver: &Solver<'_>,
        keeps_costs: bool,
        limits: Limits,
    ) -> Result<Compilation, Error> {
        Ok(Compilation {
            question: Question::Compile { keeps_costs },
            assumptions: solver.fresh_assumptions()?,
            limits,
            memory: solver.settings.memory,
            started: Instant::now(),
            counters: Counters::default(),
            pieces: 0,
            least_work: 0,
            run: None,
            cubes: Cubes::of(&[]),
            reduction: None,
        })
    }

    /// Whether every solution is in a piece that has been given.
    pub fn is_finished(&self) -> bool {
        self.run.is_none() && self.cubes.is_empty()
    }

    /// The work of the present piece so far.
    pub fn work(&self) -> u64 {
        self.run.as_ref().map_or(0, |run| run.schedule.work())
    }

    pub fn statistics(&self) -> Statistics {
        let mut counters = self.counters;
        self.run
            .iter()
            .for_each(|run| counters += run.schedule.counters());
        Statistics::new(counters, self.started.elapsed())
    }

    /// The limits of a pass over a piece.
    pub fn budget(&self, piece: &Family) -> Budget {
        budget(&self.limits, self.memory, piece)
    }

    /// The next piece, unless there are no more.
    pub fn next_piece(&mut self, solver: &mut Solver<'_>) -> Result<Option<Family>, Error> {
        while !self.is_finished() {
            if let Some(piece) = self.advance(solver, u64::MAX)? {
                return Ok(Some(piece));
            }
        }
        Ok(None)
    }

    /// Runs one round, of about `most_work` at most. Gives a piece if that ended one.
    pub fn advance(
        &mut self,
        solver: &mut Solver<'_>,
        most_work: u64,
    ) -> Result<Option<Family>, Error> {
        if self.run.is_none() {
            self.run = Some(self.begin_piece(solver)?);
        }
        let run = self.run.as_mut().expect("a piece has begun");
        let advanced = run.advance_by(solver, None, most_work);
        let is_over = run.schedule.is_finished()
            || run.schedule.is_full() && run.schedule.work() >= self.least_work;
        solver.statistics = self.statistics();
        advanced?;
        let Some(mut run) = self.run.take_if(|_| is_over) else {
            return Ok(None);
        };
        self.counters += run.schedule.counters();
        self.pieces += 1;
        let (piece, cubes) = run.schedule.take_piece(&mut self.reduction);
        self.counters.pieces += u64::from(!cubes.is_empty());
        if cubes.iter().eq(self.cubes.iter()) {
            self.least_work = 2 * run.schedule.work();
        }
        self.cubes = cubes;
        Ok(Some(piece))
    }

    fn begin_piece(&mut self, solver: &mut Solver<'_>) -> Result<Run, Error> {
        let mut settings = solver.settings;
        if self.pieces > 0 {
            // The first piece has divided the work by symmetry, and the other methods have had
            // their try.
            settings.techniques.methods = 0;
            // Pieces share nothing, so a count that depends on sharing would never end.
            if self.pieces >= 16 && (1.0 - self.cubes.share()) * MOST_PIECES < self.pieces as f64 {
                return Err(Stopped::new(StopReason::MemoryLimit).into());
            }
        }
        let limits = self.limits.after(self.counters.nodes);
        let context = Context::new(
            &solver.frozen.problem,
            self.question,
            settings,
            limits,
            self.assumptions.clone(),
        );
        let position = Position {
            cubes: self.cubes.clone(),
            ..Position::default()
        };
        Ok(Run::part_of_query(solver, context, position))
    }
}

/// The limits of a pass over a family, out of memory that the family is part of.
pub(super) fn budget(limits: &Limits, memory: usize, family: &Family) -> Budget {
    let room = memory.saturating_sub(family.bytes());
    Budget::new(limits, room.saturating_add(Budget::LEAST_BYTES), u64::MAX)
}
