//! How far a search has come, in a form that any other search of the same problem can go on from.

use std::sync::Arc;

use quadrille_base::{Count, Cubes, Solution};
use quadrille_search::TuningSummary;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Position {
    /// The solutions counted or delivered.
    pub found: Count,
    /// Solutions that were found but not delivered, or the cheapest so far.
    pub held: Vec<Solution>,
    pub cubes: Cubes,
    pub origin: Option<Box<Origin>>,
    /// That of a long search.
    pub tuning: Option<Arc<TuningSummary>>,
}

impl Position {
    /// All the work is still to do.
    pub fn start() -> Position {
        Position {
            cubes: Cubes::of(&[]),
            ..Position::default()
        }
    }

    /// Whether a count from here is one of the whole problem.
    pub fn is_whole(&self) -> bool {
        self.cubes == Position::start().cubes && self.found.is_zero()
    }
}

/// Where a count began. A method that counts by itself goes on from there, and not from the many
/// cubes that have been made of it since. It describes the same total as its position does.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Origin {
    pub found: Count,
    pub cubes: Cubes,
    /// What the method saved of its own work.
    pub progress: Arc<Vec<u8>>,
    /// Whether it was expected to finish first.
    pub is_leading: bool,
}
