//! A search that learns a clause from each conflict, with items as constraints of their own.
//!
//! | Module | Job |
//! |---|---|
//! | `formula`, `equivalence` | the problem as groups, clauses and sums of literals |
//! | `trail`, `clauses`, `propagate` | what holds, and why |
//! | `analyze` | the clause that a conflict teaches |
//! | `decide`, `modes`, `scores`, `ranking`, `phases` | what to try next, and when to restart |
//! | `guide`, `beliefs` | dives toward likely solutions |
//! | `simplify` | forgetting, vivifying and probing |
//! | `rules`, `lemmas` | the constraints that propagate, and what the others teach |
//! | `objective` | a limit on the cost, and cores that raise its bound |
//! | `plan` | decisions as a model's author has hinted |
//! | `integers`, `bounds`, `alternatives` | bounds as literals, and the inequalities that move them |
//! | `learner` | the loop |

#![warn(clippy::disallowed_types)]

mod alternatives;
mod analyze;
mod beliefs;
mod bounds;
mod clauses;
mod decide;
mod equivalence;
mod formula;
mod guide;
mod integers;
mod learner;
mod lemmas;
mod literal;
mod modes;
mod objective;
mod phases;
mod plan;
mod propagate;
mod ranking;
mod rules;
mod scores;
mod simplify;
#[cfg(test)]
mod tests;
mod trail;

pub use learner::{Learner, Step};
