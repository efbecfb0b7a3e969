//! What every part of quadrille is built on. Nothing here knows an engine or a method.
//!
//! A model is held twice. [`Declared`] is what its author said, and [`Problem`] is the same thing
//! renumbered for the engines. Options have the same numbers in both.

#![warn(clippy::disallowed_types)]

mod count;
mod fingerprint;
pub mod limbs;
mod lists;
#[cfg(feature = "serde")]
mod serde;
mod sort;
mod texts;
mod union_find;

/// The frozen model, and a verifier that shares no code with the search.
mod model {
    pub mod choice;
    pub mod constraint;
    pub mod declared;
    mod groups;
    pub mod handles;
    mod identity;
    pub mod integers;
    pub mod penalty;
    pub mod problem;
    pub mod propagation;
    pub mod rule;
    pub mod sum;
    pub mod ties;
    pub mod verify;
    pub mod wording;
}

/// What any search runs on, whatever its method.
mod runtime {
    pub mod budget;
    pub mod clock;
    pub mod cubes;
    pub mod forecast;
    pub mod ledger;
    pub mod limits;
    pub mod luby;
    pub mod memory;
    pub mod pace;
    pub mod pool;
    pub mod question;
    pub mod task;
    pub mod threads;
}

pub use count::{Count, ParseCountError};
pub use fingerprint::Fingerprint;
pub use lists::Lists;
pub use model::choice::Choice;
pub use model::constraint::{Constraint, Constraints, Implication, Objections, Partial};
pub use model::declared::{Declared, Entries, bounds_of};
pub use model::handles::{Entry, Item, OptionId, Solution};
pub use model::integers::{
    Addend, Inequality, Integer, Integers, LinearCost, Pick, Stage, Style, Target,
};
pub use model::penalty::Penalty;
pub use model::problem::{Bounds, Problem, UNCOLORED};
pub use model::propagation::{Broken, Forced, Propagation};
pub use model::rule::{
    Demand, Fate, Form, Machine, Propagate, Rule, Separable, Separation, Sketch, Sweepable, Tie,
    Tracker, Value, pack_states,
};
pub use model::sum::{Sum, SumBounds, Term, TermGroup, common_divisor};
pub use model::ties::Tied;
pub use model::verify::{VerifyError, verify, verify_in};
pub use model::wording::Wording;
pub use runtime::budget::Budget;
pub use runtime::clock::Instant;
pub use runtime::cubes::{Cube, Cubes, Portion};
pub use runtime::forecast::Forecast;
pub use runtime::ledger::{Counters, Ledger};
pub use runtime::limits::{Cancel, Limits, StopReason};
pub use runtime::luby::luby;
pub use runtime::memory::Memory;
pub use runtime::pace::Pace;
pub use runtime::pool::{Agenda, EndOnDrop, Pool};
pub use runtime::question::{Question, Verdict};
pub use runtime::{clock, task, threads};
pub use sort::Sort;
pub use texts::Texts;
pub use union_find::UnionFind;
