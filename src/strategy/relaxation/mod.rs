//! The strategies that rest on a linear relaxation: refutation, branch and bound, and the search of
//! neighborhoods.

mod branching;
mod greedy;
mod heuristics;
mod neighborhoods;
mod quest;
mod refutation;
mod root;
#[cfg(test)]
mod tests;
mod tree;

pub(super) use neighborhoods::METHOD as NEIGHBORHOODS;

pub(super) use refutation::METHOD as REFUTATION;
// A heuristic searches its core by the same method that called it.
pub(super) use root::METHOD as BRANCH_AND_BOUND;
use root::minimize;
