//! The depth-first search: one depth-first loop, over any engine and toward any goal.
//!
//! `searcher` has the loop and says where each technique attaches. `path` owns the current path.
//! `goal` has what differs from one question to another. Each technique owns its state:
//!
//! | Module | Technique |
//! |---|---|
//! | `memo` | the counts of finished sub-problems |
//! | `failures` | branching on the items that fail |
//! | `branch_order` | branching first, or last, on the items with multiplicities |
//! | `constraints` | the user's own rules |
//! | `tuner` | which techniques to use at each node |
//! | `symmetry` | one cube in place of several that are alike |
//!
//! `probe` looks into a tree without searching it all, and `tuning` passes on what a search has
//! learned. `domains` is another search, for problems of a few small variables.

#![warn(clippy::disallowed_types)]

mod branch_order;
mod constraints;
mod context;
mod domains;
mod failures;
mod first_fit;
pub mod goal;
mod memo;
mod path;
mod probe;
mod search;
mod searcher;
mod settings;
mod spares;
pub mod symmetry;
mod tuner;
mod tuning;

pub use branch_order::BranchOrder;
pub use context::Context;
pub use domains::DomainSearch;
pub use first_fit::FirstFit;
pub use probe::{Probe, Prober, ln_sum};
pub use quadrille_engine::{Assignment, Halves, Joiner, Outlook, Tables, TooLarge};
pub use search::Search;
pub use searcher::{Searcher, Slice};
pub use settings::{Policy, Settings, Techniques};
pub use spares::Spares;
pub use tuning::{Tuning, TuningSummary};
