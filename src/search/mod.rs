//! The complete search: one depth-first loop, over any engine and toward any goal.
//!
//! `searcher` has the loop and says where each technique attaches. `path` owns the current path.
//! `goal` has what differs from one question to another. Each technique owns its state:
//!
//! | Module | Technique |
//! |---|---|
//! | `memo` | the counts of finished sub-problems |
//! | `failures` | branching on the items that fail |
//! | `emphasis` | branching first, or last, on the items with multiplicities |
//! | `constraints` | the user's own rules |
//! | `tuner` | which techniques to use at each node |
//! | `symmetry` | one cube in place of several that are alike |
//!
//! `probe` looks into a tree without searching it all, and `lessons` pass on what a search has
//! learned.

mod constraints;
mod context;
mod emphasis;
mod failures;
pub(crate) mod goal;
mod lessons;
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
pub(crate) use emphasis::Emphasis;
pub(crate) use lessons::{Experience, Lessons};
pub(crate) use origin::Origin;
pub(crate) use probe::{Probe, Prober, ln_sum};
pub(crate) use searcher::{Searcher, Slice};
pub(crate) use settings::{Policy, Question, Settings, Techniques};
