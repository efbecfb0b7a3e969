//! The frontier sweep: counting, or compiling, a model whose options can be decided in an order
//! that leaves few items half done at any time.
//!
//! Those items are the *front*, and a *state* says how each has been used. Partial solutions with
//! the same state have the same completions, so the sweep keeps each state once. Its cost grows
//! with the width of the front, and not with the number of solutions (frontier-based search:
//! Kawahara, Inoue, Iwashita and Minato, 2017).
//!
//! | Module | Job |
//! |---|---|
//! | `residue` | what is left under a cube |
//! | `greedy`, `elimination`, `planner` | find a narrow line or tree |
//! | `route`, `fields`, `program` | turn that into steps, and those into masks |
//! | `rules` | the states of loops, trees and other rules, beside those of the items |
//! | `counting`, `tracing` | carry the states along, with counts or into a diagram |
//! | `pass` | all that for one cube |
//! | `diagram` | compiled sets of solutions, and the passes that answer questions about them |

#![warn(clippy::disallowed_types)]

mod counting;
pub mod diagram;
mod elimination;
mod fields;
mod front;
mod greedy;
mod pass;
mod planner;
mod program;
mod residue;
mod route;
#[cfg(test)]
mod rule_tests;
mod rules;
mod states;
mod tape;
#[cfg(test)]
mod tests;
mod tracing;

use quadrille_base::Problem;

pub use front::{Stride, Swept};
pub use pass::{Pass, Prospect, Setting};
pub use residue::Residue;
pub use rules::can_carry;
pub use tape::{Reader, Writer};

/// The work to find which items share an option.
fn neighbor_work(problem: &Problem) -> u64 {
    let entries = problem.items.len() as u64;
    4 * entries * (1 + entries / problem.option_count().max(1) as u64)
}

/// About the work of a pass before its first step.
pub fn set_up_work(problem: &Problem) -> u64 {
    300_000 + neighbor_work(problem) + 400 * problem.size() as u64
}
