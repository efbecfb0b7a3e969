//! The engine of quadrille, a fast exact-cover solver: a [`Model`] of items and options, and a
//! [`Solver`] that asks it questions. The `quadrille` crate re-exports all of this, and adds
//! built-in rules, variables, puzzle kits, files and the program.
//!
//! ```
//! let mut builder = quadrille_core::Model::builder().keyed();
//! builder.option("tea").primaries(["drink"]);
//! builder.option("cake").primaries(["food"]);
//! builder.option("soup").primaries(["drink", "food"]);
//! assert_eq!(builder.build()?.count(), 2);
//! # Ok::<(), quadrille_core::BuildError>(())
//! ```
//!
//! The `serde` feature adds `Serialize` and `Deserialize` for counts, solutions and checkpoints.

#![warn(missing_docs, clippy::disallowed_types)]

mod model;
mod solver;

#[doc(inline)]
pub use quadrille_base::{
    Constraint, Count, Entries, Entry, Item, OptionId, ParseCountError, Partial, Penalty, Solution,
    StopReason, VerifyError,
};

pub use model::{
    BuildError, Items, KeyedBuilder, KeyedModel, Labels, Model, ModelBuilder, OptionBuilder,
    OptionIds,
};
pub use solver::{
    Approximation, BadGenerator, Breakdown, Certificate, Checkpoint, CheckpointMismatch,
    CostedSolution, DistinctSolutions, Engine, Error, Estimate, Explanation, Forced, Improving,
    Progress, Puzzle, Samples, SolutionSet, Solutions, Solver, Statistics, Stopped, Storage,
    TrySolutions, Uniqueness,
};
