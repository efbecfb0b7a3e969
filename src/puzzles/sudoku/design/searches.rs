//! The searches of one design, each under the caller's limits.

use quadrille_base::{Solution, StopReason};
use quadrille_core::{Error, Solver};

/// Nodes of one trial of new regions or cages: bolder puzzles, against the time to solve them.
const MOST_NODES: u64 = 500;

pub(super) enum Trial {
    Solved(Solution),
    Unsolvable,
    TooHard,
}

pub(super) struct Searches<'a>(pub &'a mut First<'a>);

type First<'a> = dyn FnMut(Solver<'_>) -> Result<Option<Solution>, Error> + 'a;

impl Searches<'_> {
    pub fn first(&mut self, solver: Solver<'_>) -> Result<Option<Solution>, Error> {
        self.0(solver)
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
}
