//! Rules that items cannot state: the hook for writing one, and two that are ready to use.
//!
//! A constraint is part of its model, so every query obeys it, on any number of threads. The
//! speed-ups that never look at each solution are off for such a model, so a count visits them all.
//! It cannot be exported to a file. The modeling guide has more.

#![warn(missing_docs, clippy::disallowed_types)]

mod connected;
mod graph;
mod single_loop;

pub use connected::Connected;
pub use quadrille_base::{Constraint, Partial};
pub use single_loop::SingleLoop;
