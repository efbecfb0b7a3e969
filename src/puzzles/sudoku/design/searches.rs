//! The searches of one design, each under the caller's limits.

use quadrille_base::{OptionId, Solution, StopReason};
use quadrille_core::{Error, Solver, Statistics};

/// Nodes of one trial of new regions or cages: bolder puzzles, against the time to solve them.
const MOST_NODES: u64 = 500;

pub(super) enum Trial {
    Solved(Solution),
    Unsolvable,
    TooHard,
}

pub(super) struct Searches<'a> {
    pub configure: &'a mut dyn FnMut(Solver<'_>) -> Solver<'_>,
    pub statistics: &'a mut Statistics,
}

impl Searches<'_> {
    fn ask<T>(&mut self, solver: Solver<'_>, question: impl FnOnce(&mut Solver<'_>) -> T) -> T {
        let mut solver = (self.configure)(solver);
        let answer = question(&mut solver);
        *self.statistics += solver.statistics();
        answer
    }

    pub fn first(&mut self, solver: Solver<'_>) -> Result<Option<Solution>, Error> {
        self.ask(solver, |solver| solver.first())
    }

    /// One that is given up if it is hard.
    pub fn attempt(&mut self, solver: Solver<'_>) -> Result<Trial, Error> {
        match self.first(solver.node_limit(MOST_NODES)) {
            Ok(found) => Ok(found.map_or(Trial::Unsolvable, Trial::Solved)),
            Err(Error::Stopped(stopped)) if stopped.reason() == StopReason::NodeLimit => {
                Ok(Trial::TooHard)
            }
            Err(error) => Err(error),
        }
    }

    pub fn clues(
        &mut self,
        solver: Solver<'_>,
        places: &[Vec<OptionId>],
    ) -> Result<Option<Vec<OptionId>>, Error> {
        let puzzle = self.ask(solver, |solver| solver.generate(places))?;
        Ok(puzzle.map(|puzzle| puzzle.clues().to_vec()))
    }
}
