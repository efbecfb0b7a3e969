//! The complete search: one depth-first loop, over any engine and toward any goal.
//!
//! `searcher` has the loop and says where each technique attaches. `path` owns the current path.
//! `goal` has what differs from one question to another. Each technique owns its state:
//!
//! | Module | Technique |
//! |---|---|
//! | `memo` | the counts of finished sub-problems |
//! | `failures` | branching on the items that fail |
//! | `constraints` | the user's own rules |
//! | `tuner` | which techniques to use at each node |
//! | `symmetry` | one cube in place of several that are alike |
//!
//! `probe` looks into a tree without searching it all.

mod constraints;
mod context;
mod failures;
pub(crate) mod goal;
mod memo;
mod origin;
mod path;
mod probe;
mod searcher;
mod settings;
pub(crate) mod symmetry;
#[cfg(test)]
mod tests;
mod tuner;

pub(crate) use context::Context;
pub(crate) use origin::Origin;
pub(crate) use probe::{Probe, Prober};
pub(crate) use searcher::{Searcher, Slice};
pub(crate) use settings::{Policy, Question, Settings, Techniques};
