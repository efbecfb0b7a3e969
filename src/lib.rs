//! A fast exact-cover solver.

mod count;
mod engine;
#[cfg(feature = "files")]
pub mod format;
mod model;
pub mod puzzles;
mod search;
mod solver;
#[cfg(feature = "files")]
pub mod store;
pub mod variables;

pub use count::{Count, ParseCountError};
pub use model::{
    BuildError, Entries, Entry, Item, Items, Labels, Model, ModelBuilder, OptionId, Options, Solution, Violation,
};
pub use search::StopReason;
pub use solver::{
    Approximation, Checkpoint, CostedSolution, Engine, Error, Estimate, Mismatch, Progress, Samples, Solutions, Solver,
    Statistics, Stopped, TrySolutions, Uniqueness,
};
