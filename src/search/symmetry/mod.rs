//! Searching only one of several parts that a symmetry exchanges.
//!
//! It attaches before the loop, to the cubes. `division` divides a cube into classes of parts, and
//! one part of each class becomes a cube that stands for them all. Those are then treated in the
//! same way, for as long as the budget lasts. A count multiplies, and other questions take what
//! they find through the `images`.

mod division;
mod images;
mod reduction;

use std::sync::Arc;

use quadrille_base::{Choice, Limits, Problem, Question};

pub use images::{Images, Steps};
pub use reduction::{Reduced, Reduction};

/// What symmetry is looked for in, and what for.
#[derive(Clone, Copy, Debug)]
pub struct Reducer<'a> {
    pub problem: &'a Arc<Problem>,
    pub question: Question,
    pub assumptions: &'a [Choice],
    pub limits: &'a Limits,
    pub memory: usize,
    /// Whether the search lives on its memo. Cubes that skip options would share little of that.
    pub is_steady: bool,
    /// The most live options of the nodes that the search has been finishing so far.
    pub quick_size: usize,
}
