//! The complete search: one depth-first loop, over any engine and toward any goal.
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
//! learned.

mod branch_order;
mod constraints;
mod context;
mod failures;
pub(crate) mod goal;
mod memo;
mod path;
mod probe;
mod search;
mod searcher;
mod settings;
mod spares;
pub(crate) mod symmetry;
#[cfg(test)]
mod tests;
mod tuner;
mod tuning;

pub(crate) use crate::runtime::Question;
pub(crate) use branch_order::BranchOrder;
pub(crate) use context::Context;
pub(crate) use probe::{Probe, Prober, ln_sum};
pub(crate) use search::Search;
pub(crate) use searcher::{Searcher, Slice};
pub(crate) use settings::{Policy, Settings, Techniques};
pub(crate) use spares::Spares;
pub(crate) use tuning::{Tuning, TuningSummary};
