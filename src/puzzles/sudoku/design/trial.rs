//! Searches that are given up if they are hard.

use quadrille_base::{Solution, StopReason};
use quadrille_core::{Error, Solver};

use crate::sudoku::generate::First;

/// Nodes of one trial of new regions or cages: bolder puzzles, against the time to solve them.
const MOST_NODES: u64 = 500;

pub(super) enum Trial {
    Solved(Solution),
    Unsolvable,
    TooHard,
}

pub(super) fn attempt(solver: Solver<'_>, first: First<'_>) -> Result<Trial, Error> {
    match first(solver.node_limit(MOST_NODES)) {
        Ok(found) => Ok(found.map_or(Trial::Unsolvable, Trial::Solved)),
        Err(Error::Stopped(stopped)) if stopped.reason() == StopReason::NodeLimit => {
            Ok(Trial::TooHard)
        }
        Err(error) => Err(error),
    }
}
